//! The header of a safetensors file: a 64-bit length, then JSON that places each tensor.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;

use serde::de::{DeserializeOwned, Deserializer, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Serialize};

use super::Element;
use crate::{InputKind, Result};

/// A longer header is just data, so that streams stay within their memory. About 150,000 tensors.
pub const MAX_HEADER: usize = 16 << 20;
/// The bytes that tell whether a header may follow.
pub const SIGNATURE_LEN: usize = 9;

/// A tensor of a safetensors file. Its values are little-endian, in row-major order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tensor {
    /// Its name.
    pub name: String,
    /// Its type, as the file spells it: `BF16`, `F32`, `I64` and so on.
    pub dtype: String,
    /// Its extent along each axis.
    pub shape: Vec<u64>,
    /// Where its bytes lie in the uncompressed file.
    pub range: Range<u64>,
}

impl Tensor {
    pub(super) fn element(&self) -> Element {
        element_of(&self.dtype)
    }

    /// Fails unless it lies within `content_len` bytes, and has the length that it should.
    #[doc(hidden)]
    pub fn check(&self, content_len: u64) -> Result<()> {
        let name = &self.name;
        let cause = if self.range.end > content_len {
            format!("tensor {name:?} runs past the end of the file that was compressed")
        } else if !self.fits_its_shape() {
            format!("the bytes of tensor {name:?} do not fit its dtype and shape")
        } else {
            return Ok(());
        };
        Err(InputKind::Malformed.because(cause))
    }

    /// Whether the range has the length that the shape asks for. An unknown dtype fits any.
    fn fits_its_shape(&self) -> bool {
        Element::of_dtype(&self.dtype).is_none_or(|(_, bits)| {
            let product = |product: u128, &extent: &u64| product.saturating_mul(extent.into());
            let bits = self.shape.iter().fold(u128::from(bits), product);
            bits == 8 * u128::from(self.range.end - self.range.start)
        })
    }
}

/// Where the tensors start, if `prefix` begins as a safetensors file does.
pub fn header_end(prefix: &[u8]) -> Option<usize> {
    let (len, [b'{', ..]) = prefix.split_first_chunk()? else { return None };
    let len = usize::try_from(u64::from_le_bytes(*len)).ok()?;
    (2..=MAX_HEADER).contains(&len).then(|| 8 + len)
}

/// How long `prefix` must grow before the header is whole, or known to be absent.
pub fn prefix_needed(prefix: &[u8]) -> usize {
    header_end(prefix).unwrap_or(SIGNATURE_LEN)
}

/// The tensors in the order of their data, or `None` if `prefix` has no well-formed header.
pub fn tensors(prefix: &[u8]) -> Option<Vec<Tensor>> {
    let tensor = |name, dtype, shape| (name, dtype, shape);
    let tensors = entries(prefix, tensor)?.into_iter();
    Some(
        tensors.map(|(range, (name, dtype, shape))| Tensor { name, dtype, shape, range }).collect(),
    )
}

/// Like [`tensors`], with only what compression needs.
pub fn elements(prefix: &[u8]) -> Option<Vec<(Range<u64>, Element)>> {
    entries(prefix, |_, dtype, IgnoredAny| element_of(&dtype))
}

/// The tensors, if any, of `size` bytes of content whose first bytes `read_prefix` gives.
pub fn read_tensors(
    size: u64,
    read_prefix: impl Fn(u64) -> Result<Vec<u8>>,
) -> Result<Vec<Tensor>> {
    match header_end(&read_prefix(size.min(SIGNATURE_LEN as u64))?) {
        Some(end) => Ok(tensors(&read_prefix(size.min(end as u64))?).unwrap_or_default()),
        None => Ok(Vec::new()),
    }
}

fn element_of(dtype: &str) -> Element {
    Element::of_dtype(dtype).map_or(Element::Byte, |(element, _)| element)
}

fn entries<Shape: DeserializeOwned, Kept>(
    prefix: &[u8],
    keep: impl Fn(String, String, Shape) -> Kept,
) -> Option<Vec<(Range<u64>, Kept)>> {
    let base = header_end(prefix)?;
    let mut json = serde_json::Deserializer::from_slice(prefix.get(8..base)?);
    let mut entries = json.deserialize_map(Entries(keep, PhantomData)).ok()?;
    json.end().ok()?;
    entries.sort_by_key(|(range, _)| (range.start, range.end));
    let mut end = 0;
    for (range, _) in &mut entries {
        if range.start < end || range.end < range.start {
            return None;
        }
        end = range.end;
        *range = range.start.checked_add(base as u64)?..end.checked_add(base as u64)?;
    }
    Some(entries)
}

#[derive(Deserialize)]
struct Entry<Shape> {
    dtype: String,
    shape: Shape,
    data_offsets: [u64; 2],
}

struct Entries<Keep, Shape>(Keep, PhantomData<Shape>);

impl<'de, Keep, Shape, Kept> Visitor<'de> for Entries<Keep, Shape>
where
    Keep: Fn(String, String, Shape) -> Kept,
    Shape: DeserializeOwned,
{
    type Value = Vec<(Range<u64>, Kept)>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("tensors by name")
    }

    fn visit_map<Map: MapAccess<'de>>(self, mut map: Map) -> Result<Self::Value, Map::Error> {
        let mut entries = Vec::new();
        while let Some(name) = map.next_key::<String>()? {
            if name == "__metadata__" {
                map.next_value::<IgnoredAny>()?;
            } else {
                let Entry { dtype, shape, data_offsets: [start, end] } = map.next_value()?;
                entries.push((start..end, self.0(name, dtype, shape)));
            }
        }
        Ok(entries)
    }
}
