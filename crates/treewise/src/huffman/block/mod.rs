//! Raw Huffman blocks, for authors of other formats.
//!
//! A block records neither its own length nor that of its content, and has no checksum: the
//! format around it keeps those.

mod histogram;

pub use histogram::histogram;

use crate::simd::Simd;
use crate::{Error, Result};

/// The most bytes that one block holds.
pub const MAX_BLOCK: usize = 1 << 20;

/// The most bytes that a block of `len` bytes of content takes.
pub const fn bound(len: usize) -> usize {
    len + 1
}

/// How a block holds its content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Layout {
    /// The bytes as they are.
    Stored,
    /// One byte, repeated.
    SingleByte,
}

impl Layout {
    /// The layout of `block`, from its first byte.
    pub fn of(block: &[u8]) -> Result<Self> {
        match block.first() {
            Some(0) => Ok(Self::Stored),
            Some(1) => Ok(Self::SingleByte),
            _ => Err(damaged("its layout is unknown")),
        }
    }

    /// Its name, for people.
    pub fn name(self) -> &'static str {
        match self {
            Self::Stored => "stored",
            Self::SingleByte => "single-byte",
        }
    }
}

fn damaged(cause: &str) -> Error {
    Error::Input(format!("damaged block: {cause}"))
}

/// Encodes blocks. It keeps scratch memory between calls, but blocks are independent.
#[derive(Default)]
pub struct Encoder {}

impl Encoder {
    /// An encoder on the best vector instructions of this CPU.
    pub fn new() -> Self {
        Self::with_simd(Simd::active())
    }

    /// An encoder on `simd`. Every level gives the same bytes.
    pub fn with_simd(_simd: Simd) -> Self {
        Self {}
    }

    /// Writes the block for `input` at the start of `output`, and returns its length. O(n).
    /// `output` needs [`bound`] bytes, and all of those may be overwritten.
    pub fn encode(&mut self, input: &[u8], output: &mut [u8]) -> Result<usize> {
        if input.len() > MAX_BLOCK || output.len() < bound(input.len()) {
            return Err(Error::Limit("the block is too long for its buffer".into()));
        }
        if input.len() > 1 && input[1..] == input[..input.len() - 1] {
            output[..2].copy_from_slice(&[1, input[0]]);
            return Ok(2);
        }
        output[0] = 0;
        output[1..=input.len()].copy_from_slice(input);
        Ok(input.len() + 1)
    }
}

/// Decodes blocks. It keeps scratch memory between calls.
#[derive(Default)]
pub struct Decoder {}

impl Decoder {
    /// A decoder on the best vector instructions of this CPU.
    pub fn new() -> Self {
        Self::with_simd(Simd::active())
    }

    /// A decoder on `simd`.
    pub fn with_simd(_simd: Simd) -> Self {
        Self {}
    }

    /// Fills `output`, which has the content's exact length, from the whole of `block`. O(n).
    /// A damaged block gives an error or wrong bytes.
    pub fn decode(&mut self, block: &[u8], output: &mut [u8]) -> Result<()> {
        match (Layout::of(block)?, &block[1..]) {
            (Layout::Stored, body) if body.len() == output.len() => output.copy_from_slice(body),
            (Layout::SingleByte, &[byte]) => output.fill(byte),
            _ => return Err(damaged("its length is wrong")),
        }
        Ok(())
    }
}
