//! Tables of up to 256 bytes, read by shuffles that reach 16 each.

use std::arch::x86_64::*;

use super::{Avx2, Kernels};
use crate::huffman::block::code::{NARROW, WIDE};

/// Up to this many rows, a look-up goes through them all in one run.
pub(super) const FEW_ROWS: usize = 8;
/// Up to this length, a table of all words is quicker than finding their ranks.
pub(super) const DIRECT: usize = 6;

pub(in crate::huffman::block) struct Table {
    /// Rows of 16 values, each XORed with the one before it, but the first of a quarter if there
    /// are more than [`FEW_ROWS`].
    pub rows: [__m256i; 16],
    pub row_count: usize,
}

pub(in crate::huffman::block) struct WordTable {
    /// The first byte of each row of 16 that has members, and the row's words. These are XORed
    /// with the escape's, so that a missing row gives the escape.
    pub rows: [(__m256i, __m256i); 16],
    pub row_count: usize,
    pub escape: u8,
}

pub(in crate::huffman::block) struct ByteTable {
    /// The bytes by unpadded word if the longest has at most [`DIRECT`] bits, and else by rank.
    pub bytes: Table,
    pub longest: usize,
    /// A word less its rank, for words of eight bits down to five.
    pub long_offsets: [__m256i; WIDE - NARROW],
    /// The rank by the first four bits, or a lower bound if the word is longer.
    pub short_ranks: [u8; 16],
}

impl<const PDEP: bool> Avx2<PDEP> {
    /// The position of each wide word among all words. Longer words lie closer together, so the
    /// position is a convex function: the greatest of one straight line for each length.
    #[inline(always)]
    pub(super) fn ranks(self, table: &ByteTable, mut words: __m256i) -> __m256i {
        let nibbles = self.and(self.shift_right(words, 4), self.splat(0x0f));
        avx2! {
            let mut ranks = _mm256_shuffle_epi8(self.row(&table.short_ranks), nibbles);
            for offset in table.long_offsets {
                let line = _mm256_subs_epu8(words, offset);
                ranks = _mm256_max_epu8(ranks, line);
                // This rounds up, but only words that are not the first under their prefix.
                words = _mm256_avg_epu8(words, self.splat(0));
            }
            ranks
        }
    }

    /// A table of the first `len` of `values`.
    #[inline(always)]
    pub(super) fn short_table(self, values: &[u8; 256], len: usize) -> Table {
        let mut table = Table { rows: [self.splat(0); 16], row_count: len.div_ceil(16) };
        let run = if table.row_count <= FEW_ROWS { FEW_ROWS } else { 4 };
        let mut before = self.splat(0);
        for (index, row) in values.as_chunks().0[..table.row_count].iter().enumerate() {
            let row = self.row(row);
            table.rows[index] = if index & (run - 1) == 0 { row } else { self.xor(row, before) };
            before = row;
        }
        table
    }

    /// XORs together the `rows` up to the one of each key. Four vectors fit the registers.
    #[inline(always)]
    pub(super) fn look_up_in_few(self, rows: &[__m256i], mut keys: [__m256i; 4]) -> [__m256i; 4] {
        let mut values = [self.splat(0); 4];
        for &row in rows {
            for at in 0..4 {
                // A shuffle gives zero for a negative key.
                values[at] = self.xor(values[at], avx2!(_mm256_shuffle_epi8(row, keys[at])));
                keys[at] = avx2!(_mm256_sub_epi8(keys[at], self.splat(16)));
            }
        }
        values
    }

    /// Does the same in each quarter of `rows`, and lets the top two bits of a key pick one.
    #[inline(always)]
    pub(super) fn look_up_in_all(
        self,
        rows: &[__m256i; 16],
        mut keys: [__m256i; 2],
    ) -> [__m256i; 2] {
        let mut values = [[self.splat(0); 4]; 2];
        // Hidden, so that the rows are read where they lie instead of being copied to the stack.
        let rows = std::hint::black_box(rows);
        avx2! {
            for row in 0..4 {
                for quarter in 0..4 {
                    for at in 0..2 {
                        let within = self.and(keys[at], self.splat(0x3f));
                        let within = _mm256_sub_epi8(within, self.splat(16 * row as u8));
                        let found = _mm256_shuffle_epi8(rows[4 * quarter + row], within);
                        values[at][quarter] = self.xor(values[at][quarter], found);
                    }
                }
            }
            for (key, [first, second, third, fourth]) in keys.iter_mut().zip(values) {
                let doubled = _mm256_add_epi8(*key, *key);
                let low = _mm256_blendv_epi8(first, second, doubled);
                *key = _mm256_blendv_epi8(low, _mm256_blendv_epi8(third, fourth, doubled), *key);
            }
        }
        keys
    }
}
