//! Raw Huffman blocks, for authors of other formats.
//!
//! A block records neither its own length nor that of its content, and has no checksum: the
//! format around it keeps those. `docs/block-format.md` specifies the bytes.
//!
//! ```
//! use treewise::huffman::block::{Decoder, Encoder, bound};
//!
//! let content = b"abracadabra".repeat(100);
//! let mut block = vec![0; bound(content.len())];
//! let size = Encoder::new().encode(&content, &mut block)?;
//! assert!(size < content.len() / 3);
//!
//! let mut restored = vec![0; content.len()];
//! Decoder::new().decode(&block[..size], &mut restored)?;
//! assert_eq!(restored, content);
//! # Ok::<(), treewise::Error>(())
//! ```

mod bits;
mod code;
mod decode;
mod encode;
mod histogram;
mod kernels;
mod masked;
mod plan;
mod planes;
mod split;

pub use decode::Decoder;
pub use encode::Encoder;
pub(crate) use histogram::{histogram, sample};
pub(crate) use masked::{MASKED, MaskedReader, MaskedWriter};

use crate::{Error, InputKind, Result};

/// The most bytes that one block holds.
pub const MAX_BLOCK: usize = 1 << 20;

/// The most sliced or split blocks that lie one within another.
const MAX_NESTING: usize = 8;

/// The most bytes that a block of `len` bytes of content takes.
pub const fn bound(len: usize) -> usize {
    len + 1
}

/// The first byte of a block.
mod tag {
    pub const STORED: u8 = 0;
    pub const SINGLE_BYTE: u8 = 1;
    pub const SLICED: u8 = 2;
    /// Sliced, with an escape and a nested block.
    pub const ESCAPING: u8 = 3;
    pub const SPLIT: u8 = 4;
}

/// How a block holds its content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// The bytes as they are, after one byte that says so.
    Stored,
    /// One byte, repeated.
    SingleByte,
    /// Huffman code words, sliced into their first bits, their second bits, and so on.
    Sliced,
    /// Four plain bits a byte, and a Huffman code for the rest. For almost evenly spread bytes.
    Split,
}

impl Layout {
    /// The layout of `block`, from its first byte. O(1).
    ///
    /// # Errors
    ///
    /// If it is empty or names no layout.
    pub fn of(block: &[u8]) -> Result<Self> {
        match block.first() {
            Some(&tag::STORED) => Ok(Self::Stored),
            Some(&tag::SINGLE_BYTE) => Ok(Self::SingleByte),
            Some(&(tag::SLICED | tag::ESCAPING)) => Ok(Self::Sliced),
            Some(&tag::SPLIT) => Ok(Self::Split),
            Some(other) => Err(damaged(&format!("there is no layout {other}"))),
            None => Err(damaged("it is empty")),
        }
    }

    /// Its name, for people.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Stored => "stored",
            Self::SingleByte => "single-byte",
            Self::Sliced => "sliced",
            Self::Split => "split",
        }
    }
}

/// The bytes of each number in the header of a block with `len` bytes of content.
fn field_size(len: usize) -> usize {
    1 + usize::from(len >= 1 << 8) + usize::from(len >= 1 << 16)
}

/// `scratch`, grown past `len` bytes if it is shorter.
#[inline]
fn at_least(scratch: &mut Vec<u8>, len: usize) -> &mut [u8] {
    if scratch.len() < len {
        scratch.resize(len + len / 2, 0);
    }
    scratch
}

fn damaged(cause: &str) -> Error {
    InputKind::Damaged.because(format!("damaged block: {cause}"))
}

fn too_long(len: usize) -> Error {
    Error::Limit(format!("a block holds at most {MAX_BLOCK} bytes, not {len}"))
}
