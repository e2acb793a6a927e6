//! Packed bits, and their spelling as 0s and 1s.

use std::borrow::Cow;
use std::fmt;

use crate::huffman::packer::{End, MAX_WORD, Packer, STEP};
use crate::simd::Simd;
use crate::{Error, Result};

/// A string of bits, eight to a byte, the first in the highest place. It prints as 0s and 1s.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bits<'a> {
    bytes: Cow<'a, [u8]>,
    len: usize,
}

const ZEROS: u64 = u64::from_ne_bytes([b'0'; 8]);
const LOW_BITS: u64 = u64::from_ne_bytes([1; 8]);
/// Multiplying by this gathers the low bits of eight bytes in one byte, or spreads them back.
const DIAGONAL: u64 = 0x8040_2010_0804_0201;

impl<'a> Bits<'a> {
    /// The first `len` bits of `bytes`, which must be just long enough for them. O(1).
    ///
    /// # Errors
    ///
    /// If `bytes` has another length.
    pub fn new(bytes: impl Into<Cow<'a, [u8]>>, len: usize) -> Result<Self> {
        let bytes = bytes.into();
        let (needed, given) = (len.div_ceil(8), bytes.len());
        if needed != given {
            return Err(Error::invalid(format!("{len} bits take {needed} bytes, not {given}")));
        }
        Ok(Self { bytes, len })
    }

    /// Reads 0s and 1s from a text file, skipping white space. O(n).
    ///
    /// # Errors
    ///
    /// At any other character.
    pub fn parse(file: &[u8]) -> Result<Bits<'static>> {
        let text = crate::text::decode(file)?;
        let mut writer = Writer::new(vec![0; text.len() / 8 + 16]);
        let mut at = 0;
        while at < text.len() {
            let eight = text.as_bytes()[at..].first_chunk().map_or(0, |&b| u64::from_le_bytes(b));
            if eight & !LOW_BITS == ZEROS {
                writer.put((eight & LOW_BITS).wrapping_mul(DIAGONAL) >> 56, 8);
                at += 8;
                continue;
            }
            let character = text[at..].chars().next().unwrap_or_default();
            if let Some(bit) = character.to_digit(2) {
                writer.put(bit.into(), 1);
            } else if !character.is_whitespace() {
                return Err(error_in(&text, at, format_args!("{character:?} is not 0 or 1")));
            }
            at += character.len_utf8();
        }
        Ok(writer.finish())
    }

    /// How many bits there are.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The packed bytes. Encoders fill up the last one with zeros.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// At least 57 bits from `position` on, in the highest places, with zeros past the last byte.
    #[inline(always)]
    pub(super) fn peek(&self, position: usize) -> u64 {
        let rest = &self.bytes[position / 8..];
        let eight = rest
            .first_chunk()
            .copied()
            .unwrap_or_else(|| std::array::from_fn(|index| rest.get(index).copied().unwrap_or(0)));
        u64::from_be_bytes(eight) << (position % 8)
    }
}

impl fmt::Display for Bits<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let spell = |&byte: &u8| {
            ((u64::from(byte).wrapping_mul(DIAGONAL) >> 7) & LOW_BITS | ZEROS).to_le_bytes()
        };
        let mut left = self.len;
        for chunk in self.bytes.chunks(1 << 14) {
            let digits: Vec<_> = chunk.iter().map(spell).collect();
            let digits = &digits.as_flattened()[..left.min(8 * chunk.len())];
            formatter.write_str(str::from_utf8(digits).map_err(|_| fmt::Error)?)?;
            left -= digits.len();
        }
        Ok(())
    }
}

/// Bad input at byte `at` of `text`.
pub(super) fn error_in(text: &str, at: usize, cause: impl fmt::Display) -> Error {
    let line = text[..at].matches('\n').count() + 1;
    let column = text[..at].chars().rev().take_while(|&c| c != '\n').count() + 1;
    Error::at_line(line, cause).in_column(column)
}

/// The most bits that one [`Cursor::put`] takes.
pub(super) const MAX_PUT: u32 = 56;

/// The end of the bits written so far. Kernels copy it, to keep it in registers.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    /// The latest bits, in the lowest places.
    recent: u64,
    len: usize,
}

impl Cursor {
    /// Appends the low `len` bits of `word`, 1 to [`MAX_PUT`]. `bytes` needs 8 to spare.
    #[inline(always)]
    pub fn put(&mut self, bytes: &mut [u8], word: u64, len: u32) {
        let (at, unwritten) = (self.len / 8, self.len as u32 % 8 + len);
        self.recent = self.recent << len | word;
        bytes[at..at + 8]
            .copy_from_slice(&self.recent.wrapping_shl(unwritten.wrapping_neg()).to_be_bytes());
        self.len += len as usize;
    }
}

/// Bits being written.
pub(super) struct Writer {
    pub bytes: Vec<u8>,
    pub cursor: Cursor,
}

impl Writer {
    /// Starts at the front of `bytes`.
    pub fn new(bytes: Vec<u8>) -> Self {
        Self { bytes, cursor: Cursor::default() }
    }

    /// Makes room for `bits` more.
    #[inline(always)]
    pub fn reserve(&mut self, bits: usize) {
        let needed = (self.cursor.len + bits) / 8 + 8;
        if self.bytes.len() < needed {
            self.bytes.resize(needed + 256, 0);
        }
    }

    /// See [`Cursor::put`].
    #[inline(always)]
    pub fn put(&mut self, word: u64, len: u32) {
        self.reserve(0);
        self.cursor.put(&mut self.bytes, word, len);
    }

    /// Appends the words of as many of `bytes` as `packer` takes, and returns how many.
    pub fn pack(&mut self, simd: Simd, packer: &Packer<true>, bytes: &[u8]) -> usize {
        self.reserve((bytes.len() + STEP) * MAX_WORD as usize);
        let Cursor { recent, len } = self.cursor;
        let mut end = End { bits: len, last: (recent << (8 - len % 8)) as u8 };
        let done = packer.pack(simd, bytes, &mut self.bytes, &mut end);
        self.bytes[end.bits / 8] = end.last;
        self.cursor = Cursor { recent: u64::from(end.last) >> (8 - end.bits % 8), len: end.bits };
        done
    }

    /// Appends `bits`, after which nothing more may be [`put`](Self::put).
    #[inline(always)]
    pub fn append(&mut self, bits: &Bits) {
        let (source, at, used) = (bits.as_bytes(), self.cursor.len / 8, self.cursor.len % 8);
        self.reserve(bits.len() + 8);
        let (Some(first), Some(last)) = (source.first(), source.last()) else { return };
        let target = &mut self.bytes[at..=at + source.len()];
        target[0] = target[0] & !(0xff >> used) | first >> used;
        let straddling = |high: u8, low: u8| (u16::from_be_bytes([high, low]) >> used) as u8;
        for ((byte, &high), &low) in target[1..].iter_mut().zip(source).zip(&source[1..]) {
            *byte = straddling(high, low);
        }
        target[source.len()] = straddling(*last, 0);
        self.cursor.len += bits.len();
    }

    pub fn finish(mut self) -> Bits<'static> {
        self.bytes.truncate(self.cursor.len.div_ceil(8));
        Bits { bytes: self.bytes.into(), len: self.cursor.len }
    }
}
