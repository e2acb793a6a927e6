//! AVX2 and BMI2.

use std::arch::x86_64::*;
use std::sync::LazyLock;

use super::portable::BitTables;
use super::{ESCAPE_WINDOW, GROUP, Job, Kernels, Lane, SELECTED, bytes_by_word, words_of};
use crate::huffman::block::code::{Code, NARROW, WIDE, ones};
use crate::simd::{Level, Simd};

/// Calls intrinsics that touch no memory, from a method of [`Avx2`].
macro_rules! avx2 {
    ($($body:tt)*) => {
        // SAFETY: an `Avx2` exists only where the CPU has these instructions.
        unsafe { $($body)* }
    };
}

/// AMD's CPUs before Zen 3 take hundreds of cycles over `pdep` and `pext`.
pub(super) fn pdep_is_fast() -> bool {
    static FAST: LazyLock<bool> = LazyLock::new(|| {
        let vendor = __cpuid(0).ebx.to_le_bytes();
        let signature = __cpuid(1).eax;
        let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
        !matches!(&vendor, b"Auth" | b"Hygo") || family >= 0x19
    });
    *FAST
}

/// Without `PDEP`, tables stand in for `pdep` and `pext`.
#[derive(Clone, Copy)]
pub(in crate::huffman::block) struct Avx2<const PDEP: bool>(());

impl<const PDEP: bool> Avx2<PDEP> {
    pub fn new(simd: Simd) -> Option<Self> {
        (simd.level() >= Level::Avx2).then_some(Self(()))
    }

    pub fn run<J: Job>(self, job: J) -> J::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn enabled<J: Job>(job: J, kernels: impl Kernels) -> J::Output {
            job.run(kernels)
        }
        avx2!(enabled(job, self))
    }

    /// `row` in both halves, for shuffles to look up in.
    #[inline(always)]
    fn row(self, row: &[u8; 16]) -> __m256i {
        avx2!(_mm256_broadcastsi128_si256(bytemuck::cast(*row)))
    }

    /// The position of each wide word among all words. Longer words lie closer together, so the
    /// position is a convex function: the greatest of one straight line for each length.
    #[inline(always)]
    fn ranks(self, table: &ByteTable, mut words: __m256i) -> __m256i {
        let nibbles = self.and(self.shift_right(words, 4), self.splat(0x0f));
        avx2! {
            let mut ranks = _mm256_shuffle_epi8(self.row(&table.short_ranks), nibbles);
            for length in (NARROW + 1..=WIDE).rev() {
                let line = _mm256_subs_epu8(words, self.splat(table.offsets[length]));
                ranks = _mm256_max_epu8(ranks, line);
                // This rounds up, but only words that are not the first under their prefix.
                words = _mm256_avg_epu8(words, self.splat(0));
            }
            ranks
        }
    }

    /// XORs into `bytes` the `rows` up to the one of each key, or none for a negative key.
    #[inline(always)]
    fn add_rows(self, rows: &[[u8; 16]], mut keys: [__m256i; 4], bytes: &mut [__m256i; 4]) {
        for row in rows {
            for (bytes, keys) in bytes.iter_mut().zip(&mut keys) {
                *bytes = self.xor(*bytes, avx2!(_mm256_shuffle_epi8(self.row(row), *keys)));
                *keys = avx2!(_mm256_subs_epi8(*keys, self.splat(16)));
            }
        }
    }
}

pub(in crate::huffman::block) struct WordTable {
    /// The word of each byte, XORed with the escape's, so that a missing row gives the escape.
    rows: [[u8; 16]; 16],
    used_rows: u16,
    escape: u8,
}

pub(in crate::huffman::block) struct ByteTable {
    /// For a narrow code, the bytes by word. For a wide one, the bytes by rank, with each row
    /// XORed with the one before it in its half.
    rows: [[u8; 16]; 16],
    row_count: usize,
    /// For each length, a word less its rank.
    offsets: [u8; WIDE + 1],
    /// The rank by the first four bits, or a lower bound if the word is longer.
    short_ranks: [u8; 16],
}

impl<const PDEP: bool> Kernels for Avx2<PDEP> {
    type Vector = __m256i;
    type WordTable = WordTable;
    type ByteTable = ByteTable;

    #[inline(always)]
    fn load(self, lane: &Lane) -> __m256i {
        bytemuck::cast(*lane)
    }

    #[inline(always)]
    fn store(self, vector: __m256i, lane: &mut Lane) {
        *lane = bytemuck::cast(vector);
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> __m256i {
        avx2!(_mm256_set1_epi8(byte as i8))
    }

    #[inline(always)]
    fn and(self, a: __m256i, b: __m256i) -> __m256i {
        avx2!(_mm256_and_si256(a, b))
    }

    #[inline(always)]
    fn or(self, a: __m256i, b: __m256i) -> __m256i {
        avx2!(_mm256_or_si256(a, b))
    }

    #[inline(always)]
    fn xor(self, a: __m256i, b: __m256i) -> __m256i {
        avx2!(_mm256_xor_si256(a, b))
    }

    #[inline(always)]
    fn shift_left(self, vector: __m256i, bits: usize) -> __m256i {
        avx2!(_mm256_sll_epi64(vector, _mm_cvtsi32_si128(bits as i32)))
    }

    #[inline(always)]
    fn shift_right(self, vector: __m256i, bits: usize) -> __m256i {
        avx2!(_mm256_srl_epi64(vector, _mm_cvtsi32_si128(bits as i32)))
    }

    #[inline(always)]
    fn word_table(self, code: &Code) -> WordTable {
        let mut table = WordTable { rows: [[0; 16]; 16], used_rows: 0, escape: code.escape_word() };
        code.for_each_word(|byte, word| {
            table.rows.as_flattened_mut()[usize::from(byte)] = word ^ table.escape;
            table.used_rows |= 1 << (byte / 16);
        });
        table
    }

    #[inline(always)]
    fn words(self, table: &WordTable, bytes: &[u8; GROUP]) -> [__m256i; 8] {
        let mut words = [self.splat(table.escape); 8];
        for row in ones(table.used_rows.into()) {
            let (start, row) = (self.splat(16 * row as u8), self.row(&table.rows[row % 16]));
            for (words, lane) in words.iter_mut().zip(bytes.as_chunks().0) {
                // Bytes of other rows end with their top bit set, for which a shuffle gives zero.
                let keys =
                    avx2!(_mm256_adds_epu8(self.xor(self.load(lane), start), self.splat(0x70)));
                *words = self.xor(*words, avx2!(_mm256_shuffle_epi8(row, keys)));
            }
        }
        words
    }

    #[inline(always)]
    fn byte_table(self, code: &Code) -> ByteTable {
        let mut table =
            ByteTable { rows: [[0; 16]; 16], row_count: 1, offsets: [0; 9], short_ranks: [0; 16] };
        if code.width() == NARROW {
            table.rows = bytemuck::cast(bytes_by_word(code));
            return table;
        }
        let (thresholds, mut ranks) = (code.thresholds(), code.ranks());
        table.row_count = usize::from(ranks[WIDE]).div_ceil(16);
        table.offsets = std::array::from_fn(|length| (thresholds[length] - ranks[length]) as u8);
        for length in 1..=NARROW {
            for (nibble, rank) in (0u8..16).zip(&mut table.short_ranks) {
                let line = (nibble >> (NARROW - length)).saturating_sub(table.offsets[length]);
                *rank = line.max(*rank);
            }
        }
        for &(byte, length) in code.members() {
            let rank = &mut ranks[usize::from(length) - 1];
            table.rows.as_flattened_mut()[usize::from(*rank)] = byte;
            *rank += 1;
        }
        for row in (1..table.row_count).rev().filter(|&row| row != 8) {
            let before = u128::from_ne_bytes(table.rows[row - 1]);
            table.rows[row] = (u128::from_ne_bytes(table.rows[row]) ^ before).to_ne_bytes();
        }
        table
    }

    #[inline(always)]
    fn bytes<const WIDTH: usize>(self, table: &ByteTable, words: &[__m256i; 8]) -> [__m256i; 8] {
        let mut bytes = [self.splat(0); 8];
        if WIDTH == NARROW {
            for (bytes, &words) in bytes.iter_mut().zip(words) {
                *bytes = avx2!(_mm256_shuffle_epi8(self.row(&table.rows[0]), words));
            }
            return bytes;
        }
        let (low, high) = table.rows[..table.row_count].split_at(table.row_count.min(8));
        // Four vectors at a time fit the registers.
        for (bytes, words) in bytes.as_chunks_mut().0.iter_mut().zip(words.as_chunks().0) {
            let mut ranks: [__m256i; 4] = *words;
            for ranks in &mut ranks {
                *ranks = self.ranks(table, *ranks);
            }
            self.add_rows(low, ranks, bytes);
            for ranks in &mut ranks {
                *ranks = self.xor(*ranks, self.splat(0x80));
            }
            self.add_rows(high, ranks, bytes);
        }
        bytes
    }

    #[inline(always)]
    fn collect_escapes(
        self,
        bytes: &[u8; GROUP],
        words: &[__m256i; 8],
        escape: u8,
        list: &mut [u8; ESCAPE_WINDOW],
    ) -> usize {
        let mut count = 0;
        for (lane, &words) in bytes.as_chunks::<32>().0.iter().zip(words) {
            let masks = avx2!(_mm256_movemask_epi8(_mm256_cmpeq_epi8(words, self.splat(escape))));
            for (eight, mask) in lane.as_chunks::<8>().0.iter().zip(masks.to_le_bytes()) {
                let shuffle = &SELECTED[usize::from(mask)];
                // SAFETY: the CPU has AVX2. Each load has eight bytes, and `count` is at most the
                // number of bytes passed, so `list` has eight more.
                unsafe {
                    let eight = _mm_loadl_epi64(eight.as_ptr().cast());
                    let packed = _mm_shuffle_epi8(eight, _mm_loadl_epi64(shuffle.as_ptr().cast()));
                    _mm_storel_epi64(list.as_mut_ptr().add(count).cast(), packed);
                }
                count += mask.count_ones() as usize;
            }
        }
        count
    }

    #[inline(always)]
    fn fill_escapes(
        self,
        bytes: &mut [__m256i; 8],
        words: &[__m256i; 8],
        escape: u8,
        list: &[u8; ESCAPE_WINDOW],
    ) -> usize {
        const NONE: u8 = 0x80;
        let from_fourth = [[NONE; 4], [3; 4], [NONE; 4], [11; 4]];
        let from_eighth = [[NONE; 8], [7; 8]];
        let mut count = 0;
        for (bytes, &words) in bytes.iter_mut().zip(words) {
            // SAFETY: the CPU has AVX2. Each load starts at most the number of bytes passed into
            // `list`, which has 16 more.
            unsafe {
                let escaped = _mm256_cmpeq_epi8(words, self.splat(escape));
                // Running counts within four bytes: 255 times this factor is 0x01010101.
                let mut counts = _mm256_mullo_epi32(escaped, _mm256_set1_epi32(-0x0403_0201));
                for carry in [bytemuck::cast(from_fourth), bytemuck::cast(from_eighth)] {
                    counts = _mm256_add_epi8(counts, _mm256_shuffle_epi8(counts, self.row(&carry)));
                }
                let mask = _mm256_movemask_epi8(escaped) as u32;
                let low = list.as_ptr().add(count);
                let high = low.add((mask & 0xffff).count_ones() as usize);
                let next = _mm256_loadu2_m128i(high.cast(), low.cast());
                let spread = _mm256_shuffle_epi8(next, _mm256_add_epi8(counts, escaped));
                *bytes = _mm256_blendv_epi8(*bytes, spread, escaped);
                count += mask.count_ones() as usize;
            }
        }
        count
    }

    #[inline(always)]
    fn extract(self, lane: &Lane, mask: &Lane) -> [u64; 4] {
        if !PDEP {
            return BitTables::get().extract(lane, mask);
        }
        let mut packed = words_of(lane);
        for (bits, mask) in packed.iter_mut().zip(words_of(mask)) {
            *bits = avx2!(_pext_u64(*bits, mask));
        }
        packed
    }

    #[inline(always)]
    fn deposit(self, packed: [u64; 4], mask: &Lane, lane: &mut Lane) {
        if !PDEP {
            return BitTables::get().deposit(packed, mask, lane);
        }
        for ((slot, bits), mask) in
            lane.as_chunks_mut().0.iter_mut().zip(packed).zip(words_of(mask))
        {
            *slot = avx2!(_pdep_u64(bits, mask)).to_le_bytes();
        }
    }
}
