//! The saved form of a codebook.

use std::fmt::{Debug, Display};
use std::hash::Hash;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::prefix::{check_bits, check_symbols};
use super::{Code, Codebook, Decimal};
use crate::{Error, InputKind, Result};

const VERSION: u64 = 1;
/// The largest file of a saved code.
pub const MAX_SAVED_BYTES: u64 = 1 << 28;

#[derive(Serialize, Deserialize)]
#[serde(expecting = "a saved code")]
struct Saved<Codes, Wpl> {
    #[serde(default, deserialize_with = "known_version")]
    version: u64,
    codes: Codes,
    /// Derived from the rest, so never read.
    #[serde(skip_deserializing)]
    wpl: Option<Wpl>,
}

#[derive(Serialize, Deserialize)]
#[serde(expecting = "a symbol with its code")]
struct Entry<S, Weight, Word> {
    symbol: S,
    #[serde(default)]
    weight: Weight,
    code: Word,
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    match u64::deserialize(deserializer)? {
        VERSION => Ok(VERSION),
        other => Err(de::Error::custom(format!(
            "this code has version {other}, and only {VERSION} is known"
        ))),
    }
}

impl<S: Serialize> Serialize for Codebook<S> {
    fn serialize<T: Serializer>(&self, serializer: T) -> Result<T::Ok, T::Error> {
        let rows = self.symbols().iter().zip(self.weights()).zip(self.code().words());
        let codes: Vec<_> =
            rows.map(|((symbol, weight), code)| Entry { symbol, weight, code }).collect();
        Saved { version: VERSION, codes, wpl: Some(self.wpl()) }.serialize(serializer)
    }
}

type Loaded<S> = Saved<Vec<Entry<S, Decimal, String>>, ()>;

impl<S: Clone + Eq + Hash + Debug> Loaded<S> {
    fn checked(self) -> Result<Codebook<S>> {
        let columns = self.codes.into_iter().map(|entry| (entry.symbol, entry.weight, entry.code));
        let (symbols, weights, words) = columns.collect();
        Codebook::assemble(symbols, weights, Code::new(words)?)
    }
}

impl<'de, S: Deserialize<'de> + Clone + Eq + Hash + Debug> Deserialize<'de> for Codebook<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Loaded::deserialize(deserializer)?.checked().map_err(de::Error::custom)
    }
}

/// Refuses too many words or bits, before parsing `json` takes time and memory.
fn check_size(json: &[u8]) -> Result<()> {
    const KEY: &str = r#""code""#;
    let word_len = |at: usize| {
        let value = json[at + KEY.len()..].trim_ascii_start().strip_prefix(b":")?;
        memchr::memchr(b'"', value.trim_ascii_start().strip_prefix(b"\"")?)
    };
    let mut bits = 0;
    for (len, count) in memchr::memmem::find_iter(json, KEY).filter_map(word_len).zip(1..) {
        bits += len;
        check_symbols(count).and(check_bits(bits))?;
    }
    Ok(())
}

#[doc(hidden)]
impl<S: de::DeserializeOwned + Clone + Eq + Hash + Debug> Codebook<S> {
    /// Reads and checks a saved code, which is JSON. O(n).
    pub fn load(file: &[u8]) -> Result<Self> {
        let text = crate::text::decode(file)?;
        check_size(text.as_bytes())?;
        let invalid = |cause: &dyn Display| {
            InputKind::Malformed.because(format!("not a saved code: {cause}"))
        };
        match serde_json::from_str(&text).map(Loaded::checked) {
            Ok(Err(Error::Input(cause))) => Err(invalid(&cause)),
            loaded => loaded.map_err(|cause| invalid(&cause))?,
        }
    }
}
