//! Writes the code words of 64 bytes at a time, with AVX-512.
//!
//! Four words are joined in each 64-bit lane. A running sum of their lengths shifts each lane to its
//! place within a byte, and one instruction then packs the lanes' whole bytes together.

#[cfg(target_arch = "x86_64")]
mod avx512;

use crate::simd::{Level, Simd};

/// The bytes of one step.
pub const STEP: usize = 64;
/// The most bits in a word that it writes.
pub const MAX_WORD: u32 = 16;
/// The most bits of a lane, beside the seven that it may start with.
const MAX_LANE: u8 = 56;

/// The end of a stream of bits.
#[derive(Clone, Copy)]
pub struct End {
    /// The length of the stream.
    pub bits: usize,
    /// The byte that holds the next bit, with zeros from that bit on.
    pub last: u8,
}

/// Whether a [`Packer`] works at this level.
pub fn runs_at(simd: Simd) -> bool {
    cfg!(target_arch = "x86_64") && simd.level() >= Level::Avx512
}

/// A code for bytes. With `HIGH_FIRST`, the first bit of each byte of the stream is its highest.
#[derive(Clone, Debug)]
pub struct Packer<const HIGH_FIRST: bool> {
    /// The low byte of each word, its high byte and its length. A word's first bit is its lowest.
    tables: [[u8; 256]; 3],
}

impl<const HIGH_FIRST: bool> Packer<HIGH_FIRST> {
    /// Each of `words` is a byte, its bits with the first one lowest, and how many those are, from 1
    /// to [`MAX_WORD`].
    pub fn new(words: impl Iterator<Item = (u8, u16, u32)>) -> Self {
        let [mut low, mut high, mut lengths] = [[0; 256], [0; 256], [MAX_LANE + 1; 256]];
        for (byte, word, len) in words {
            let at = usize::from(byte);
            ([low[at], high[at]], lengths[at]) = (word.to_le_bytes(), len as u8);
        }
        Self { tables: [low, high, lengths] }
    }

    /// Appends the words of whole steps of `bytes` to `stream`, and returns how many bytes that was.
    /// It stops at a step that has a byte with no word or four long words in a lane, or when
    /// `stream` has room for less than two steps. Panics unless it [`runs_at`] `simd`.
    pub fn pack(&self, simd: Simd, bytes: &[u8], stream: &mut [u8], end: &mut End) -> usize {
        match (&self.tables, bytes, stream, end) {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `simd` proves that the CPU has these instructions.
            (tables, bytes, stream, end) if runs_at(simd) => unsafe {
                avx512::pack::<HIGH_FIRST>(tables, bytes, stream, end)
            },
            _ => panic!("there is no packer for {simd:?}"),
        }
    }
}
