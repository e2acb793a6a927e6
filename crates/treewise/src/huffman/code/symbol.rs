//! Codes for files, read as bytes or as Unicode characters.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::bits::error_in;
use super::{Bits, ByteCode, Codebook};
use crate::huffman::block::histogram;
use crate::{Control, Error, Result, Setting};

/// A symbol of a file or of a list of weights. In JSON a byte is a number, and the rest are strings.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(untagged, expecting = "a symbol must be a string, or a byte from 0 to 255")]
pub enum Symbol {
    /// A byte.
    Byte(u8),
    /// A Unicode character.
    Character(char),
    /// A name that is not a single character.
    Name(String),
}

impl From<&str> for Symbol {
    fn from(name: &str) -> Self {
        name.parse().map_or_else(|_| Self::Name(name.into()), Self::Character)
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Byte(byte) => write!(formatter, "{byte:#04x}"),
            Self::Character(character) => write!(formatter, "{character}"),
            Self::Name(name) => write!(formatter, "{name}"),
        }
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Byte(_) => write!(formatter, "{self}"),
            _ => formatter.write_str(&crate::text::quoted(&self.to_string())),
        }
    }
}

fn byte_counts(file: &[u8], control: &Control) -> Result<impl Iterator<Item = (u8, u64)>> {
    let mut counts = [0; 256];
    for chunk in file.chunks(1 << 24) {
        control.check()?;
        counts.iter_mut().zip(histogram(chunk)).for_each(|(sum, count)| *sum += u64::from(count));
    }
    Ok((0..=u8::MAX).zip(counts).filter(|&(_, count)| count > 0))
}

/// How often each byte of `file` occurs, in ascending order of bytes. O(n).
pub fn count_bytes(file: &[u8], control: &Control) -> Result<Vec<(Symbol, u64)>> {
    Ok(byte_counts(file, control)?.map(|(byte, count)| (Symbol::Byte(byte), count)).collect())
}

/// How often each character of the UTF-8 `file` occurs, in order of code points. Line ends and a
/// byte order mark count too, so that decoding gives the file back exactly. O(n).
pub fn count_characters(file: &[u8], control: &Control) -> Result<Vec<(Symbol, u64)>> {
    if file.is_ascii() {
        let counts = byte_counts(file, control)?;
        return Ok(counts.map(|(byte, count)| (Symbol::Character(byte.into()), count)).collect());
    }
    let (mut counts, mut rest) = (vec![], utf8(file)?);
    while !rest.is_empty() {
        control.check()?;
        let chunk;
        (chunk, rest) = rest.split_at(rest.floor_char_boundary(1 << 22));
        for character in chunk.chars().map(|character| character as usize) {
            if character >= counts.len() {
                counts.resize(character + 1, 0);
            }
            counts[character] += 1;
        }
    }
    let used = counts.into_iter().zip(0..).filter(|&(count, _)| count > 0);
    let counted = |(count, at)| Some((Symbol::Character(char::from_u32(at)?), count));
    Ok(used.filter_map(counted).collect())
}

fn utf8(file: &[u8]) -> Result<&str> {
    str::from_utf8(file).map_err(|fault| {
        let valid = String::from_utf8_lossy(&file[..fault.valid_up_to()]);
        error_in(&valid, valid.len(), "this is not UTF-8 text").remedy(
            "to count its bytes instead",
            "bytes",
            Setting::On,
        )
    })
}

#[doc(hidden)]
impl Codebook<Symbol> {
    /// Whether it has symbols, and all of them are bytes.
    pub fn is_over_bytes(&self) -> bool {
        !self.symbols().is_empty()
            && self.symbols().iter().all(|symbol| matches!(symbol, Symbol::Byte(_)))
    }

    /// The fast coder, if each symbol is one byte of a file.
    fn byte_code(&self) -> Option<ByteCode> {
        let over_bytes = self.is_over_bytes();
        let byte = |symbol: &Symbol| match *symbol {
            Symbol::Byte(byte) if over_bytes => Some(byte),
            Symbol::Character(character) if character.is_ascii() => Some(character as u8),
            _ => None,
        };
        let bytes = self.symbols().iter().map(byte).collect::<Option<_>>()?;
        ByteCode::new(self.code().clone(), bytes).ok()
    }

    fn characters(&self) -> Result<Vec<char>> {
        let character = |symbol: &Symbol| match *symbol {
            Symbol::Character(character) => Ok(character),
            _ => Err(Error::invalid(format!(
                "the code's symbol {symbol:?} is not a character; a file needs a code of only \
                 characters or only bytes"
            ))),
        };
        self.symbols().iter().map(character).collect()
    }

    /// The words of the bytes or of the UTF-8 characters of `file`, whichever the code is over. O(n).
    pub fn encode_file(&self, file: &[u8], control: &Control) -> Result<Bits<'static>> {
        match self.byte_code().map(|code| code.encode(file, control)) {
            // For text, the way below names the character and its line.
            Some(Err(Error::Input(_))) if !self.is_over_bytes() => {}
            Some(result) => return result,
            None => {}
        }
        let (characters, text) = (self.characters()?, utf8(file)?);
        let mut numbers = vec![None; characters.iter().max().map_or(0, |&last| last as usize + 1)];
        characters
            .iter()
            .zip(0..)
            .for_each(|(&character, at)| numbers[character as usize] = Some(at));
        self.code().encode_each(text.char_indices(), control, |(at, character)| {
            let unknown =
                || error_in(text, at, format_args!("the code has no symbol {character:?}"));
            numbers.get(character as usize).copied().flatten().ok_or_else(unknown)
        })
    }

    /// The file that [`encode_file`](Self::encode_file) turned into `bits`. O(n).
    pub fn decode_file(&self, bits: &Bits, control: &Control) -> Result<Vec<u8>> {
        if let Some(code) = self.byte_code() {
            return code.decode(bits, control);
        }
        let (characters, mut text) = (self.characters()?, String::new());
        self.code().decode_each(bits, control, |number| text.push(characters[number as usize]))?;
        Ok(text.into_bytes())
    }
}
