//! Huffman-only gzip, which every gzip reader opens, and a reader of any gzip data.
//!
//! ```
//! use treewise::{Control, huffman::gzip};
//!
//! let compressed = gzip::compress(b"abracadabra", &Control::new())?;
//! assert_eq!(gzip::decompress(&compressed, &Control::new())?, b"abracadabra");
//! # Ok::<(), treewise::Error>(())
//! ```

mod bits;
mod deflate;
mod literals;
mod read;
mod survey;

use std::io::{Read, Write};

use crc32fast::Hasher;

pub use read::{decompress, decompress_into, decompress_members, decompress_stream, likely_len};

use super::pipeline::MAX_STREAM_WORKERS;
use super::windows::{self, Digest, Format, Place, Sizes, WINDOW};
use crate::simd::Simd;
use crate::{Control, Result};
use bits::BitWriter;
use survey::{MAX_BLOCK, PART};

/// DEFLATE, with no name, no time and an unknown system, so that output depends on content alone.
const HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 255];
const TRAILER_LEN: usize = 8;

/// Whether `prefix` starts with the two bytes that mark gzip data. O(1).
pub fn is_gzip(prefix: &[u8]) -> bool {
    prefix.starts_with(&HEADER[..2])
}

/// The room that [`compress_into`] needs for `len` bytes. O(1).
pub fn bound(len: usize) -> usize {
    Gzip.bound(len)
}

/// Compresses `input` as one gzip member, in O(n), on the current rayon pool if it is large. The
/// bytes are the same on every CPU and thread count.
///
/// # Errors
/// If the budget runs out.
pub fn compress(input: &[u8], control: &Control) -> Result<Vec<u8>> {
    windows::pack(&Gzip, input, control)
}

/// Like [`compress`], to the start of `output`, and returns the length. `output` needs [`bound`]
/// bytes, and any of them may be overwritten.
///
/// # Errors
/// If `output` is shorter, or the budget runs out.
pub fn compress_into(input: &[u8], output: &mut [u8], control: &Control) -> Result<usize> {
    windows::pack_into(&Gzip, input, output, control)
}

/// Like [`compress`], from `reader` to `writer`, which it flushes, in under 64 MiB.
///
/// `expected` is the input's length, where known; only progress depends on it.
///
/// # Errors
/// If `reader` or `writer` fails, or the budget runs out.
pub fn compress_stream(
    reader: impl Read + Send,
    writer: impl Write + Send,
    expected: Option<u64>,
    control: &Control,
) -> Result<Sizes> {
    windows::pack_stream(&Gzip, reader, writer, MAX_STREAM_WORKERS, expected, control)
}

struct Gzip;

#[derive(Default)]
struct Trailer {
    crc: Hasher,
    len: u64,
}

impl Digest for Trailer {
    type Part = Self;

    fn append(&mut self, next: Self, _: &mut [u8]) {
        match self.len {
            0 => self.crc = next.crc,
            _ => self.crc.combine(&next.crc),
        }
        self.len += next.len;
    }

    fn trailer(&mut self) -> Vec<u8> {
        [self.crc.clone().finalize(), self.len as u32].map(u32::to_le_bytes).concat()
    }
}

impl Format for Gzip {
    type Digest = Trailer;

    fn digest(&self) -> Trailer {
        Trailer::default()
    }

    fn bound(&self, len: usize) -> usize {
        // No block stays larger than its stored form, but the attempt to code it needs room.
        let framing = HEADER.len() + (len / PART + 2) * 32 + TRAILER_LEN;
        len.saturating_add(framing + deflate::room_to_code(len.min(MAX_BLOCK)))
    }

    fn window_len(&self, _: u64) -> usize {
        WINDOW
    }

    fn pack(&self, window: &[u8], place: Place, output: &mut [u8]) -> Result<(usize, Trailer)> {
        let mut bits = BitWriter::new(output);
        if place.offset == 0 {
            bits.put_bytes(&HEADER);
        }
        let mut crc = Hasher::new();
        let mut left = window.len();
        for block in survey::blocks(window) {
            left -= block.content.len();
            deflate::write_block(Simd::active(), &block, place.last && left == 0, &mut bits)?;
            crc.update(block.content);
        }
        // An empty stored block ends a window on a byte boundary, where the next one can start.
        if !place.last || window.is_empty() {
            deflate::write_stored(&[], place.last, &mut bits);
        }
        bits.put_bytes(&[]);
        Ok((bits.mark().bits() / 8, Trailer { crc, len: window.len() as u64 }))
    }
}
