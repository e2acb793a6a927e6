//! AVX2 and BMI2.

use std::arch::x86_64::*;
use std::sync::LazyLock;

use super::{GROUP, Job, Kernels, Lane, OVERSHOOT, eights, packing, portable, words_by_byte};
use crate::arch::running_counts;
use crate::huffman::block::bits::{Reader, Writer};
use crate::huffman::block::code::{Code, NARROW, WIDE};
use crate::simd::{Level, Simd, with_avx2};

/// Calls intrinsics that touch no memory, from a method of [`Avx2`].
macro_rules! avx2 {
    ($($body:tt)*) => {
        // SAFETY: an `Avx2` exists only where the CPU has these instructions.
        unsafe { $($body)* }
    };
}

mod tables;

use tables::{ByteTable, DIRECT, FEW_ROWS, Table, WordTable};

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

/// Without `PDEP`, shifts and masks stand in for `pdep` and `pext`.
#[derive(Clone, Copy)]
pub(in crate::huffman::block) struct Avx2<const PDEP: bool>(());

impl<const PDEP: bool> Avx2<PDEP> {
    pub fn new(simd: Simd) -> Option<Self> {
        (simd.level() >= Level::Avx2).then_some(Self(()))
    }

    pub fn run<J: Job>(self, job: J) -> J::Output {
        avx2!(with_avx2(
            #[inline(always)]
            || job.run(self)
        ))
    }

    /// `row` in both halves, for shuffles to look up in.
    #[inline(always)]
    fn row(self, row: &[u8; 16]) -> __m256i {
        avx2!(_mm256_broadcastsi128_si256(bytemuck::cast(*row)))
    }
}

impl<const PDEP: bool> Kernels for Avx2<PDEP> {
    type Vector = __m256i;
    type WordTable = WordTable;
    type ByteTable = ByteTable;
    type Table = Table;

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
    fn table(self, values: &[u8; 256]) -> Table {
        self.short_table(values, 256)
    }

    #[inline(always)]
    fn look_up(self, table: &Table, keys: &[__m256i; 8]) -> [__m256i; 8] {
        if table.row_count <= FEW_ROWS {
            let (rows, [first, second]) = (&table.rows[..table.row_count], bytemuck::cast(*keys));
            return bytemuck::cast([
                self.look_up_in_few(rows, first),
                self.look_up_in_few(rows, second),
            ]);
        }
        let mut values = *keys;
        for pair in values.as_chunks_mut().0 {
            *pair = self.look_up_in_all(&table.rows, *pair);
        }
        values
    }

    #[inline(always)]
    fn word_table(self, code: &Code) -> WordTable {
        let escape = code.escape_word();
        let mut table =
            WordTable { rows: [(self.splat(0), self.splat(0)); 16], row_count: 0, escape };
        for (start, row) in (0..=u8::MAX).step_by(16).zip(words_by_byte(code).as_chunks().0) {
            if *row != [escape; 16] {
                let row = self.xor(self.row(row), self.splat(escape));
                table.rows[table.row_count] = (self.splat(start), row);
                table.row_count += 1;
            }
        }
        table
    }

    #[inline(always)]
    fn words(self, table: &WordTable, bytes: &[u8; GROUP]) -> [__m256i; 8] {
        let mut words = [self.splat(table.escape); 8];
        let bytes: &[Lane; 8] = bytemuck::cast_ref(bytes);
        for half in 0..2 {
            let mut four = [self.splat(table.escape); 4];
            for &(start, row) in &table.rows[..table.row_count] {
                for at in 0..4 {
                    // Bytes of other rows end with their top bit set, for which a shuffle gives zero.
                    let keys = self.xor(self.load(&bytes[4 * half + at]), start);
                    let keys = avx2!(_mm256_adds_epu8(keys, self.splat(0x70)));
                    four[at] = self.xor(four[at], avx2!(_mm256_shuffle_epi8(row, keys)));
                }
            }
            words.as_chunks_mut().0[half] = four;
        }
        words
    }

    #[inline(always)]
    fn byte_table(self, code: &Code) -> ByteTable {
        let (mut long_offsets, mut short_ranks) = ([self.splat(0); 4], [0; 16]);
        let (longest, mut bytes) = (code.longest(), [code.stand_in(); 256]);
        if longest <= DIRECT {
            let padding = if longest > NARROW { WIDE - longest } else { 0 };
            code.for_each_word(|byte, word| bytes[usize::from(word >> padding)] = byte);
            let bytes = self.short_table(&bytes, 1 << longest);
            return ByteTable { bytes, longest, long_offsets, short_ranks };
        }
        let (thresholds, mut ranks) = (code.thresholds(), code.ranks());
        let offset = |length: usize| (thresholds[length] - ranks[length]) as u8;
        for (shorter, long_offset) in long_offsets.iter_mut().enumerate() {
            *long_offset = self.splat(offset(WIDE - shorter));
        }
        for length in 1..NARROW + 1 {
            for (nibble, rank) in (0u8..16).zip(&mut short_ranks) {
                *rank = (nibble >> (NARROW - length)).saturating_sub(offset(length)).max(*rank);
            }
        }
        for &(byte, length) in code.members() {
            let rank = &mut ranks[usize::from(length) - 1];
            bytes[usize::from(*rank)] = byte;
            *rank += 1;
        }
        ByteTable {
            bytes: self.short_table(&bytes, ranks[WIDE].into()),
            longest,
            long_offsets,
            short_ranks,
        }
    }

    #[inline(always)]
    fn bytes<const WIDTH: usize>(self, table: &ByteTable, words: &[__m256i; 8]) -> [__m256i; 8] {
        let mut found = *words;
        if WIDTH <= NARROW {
            for vector in &mut found {
                *vector = avx2!(_mm256_shuffle_epi8(table.bytes.rows[0], *vector));
            }
            return found;
        }
        if table.longest <= DIRECT {
            // Only padding passes from one byte to the next.
            for vector in &mut found {
                *vector = self.shift_right(*vector, WIDE - table.longest);
            }
        } else {
            for vector in &mut found {
                *vector = self.ranks(table, *vector);
            }
        }
        self.look_up(&table.bytes, &found)
    }

    #[inline(always)]
    fn find_escapes(self, words: &[__m256i; 8], escape: u8) -> Lane {
        let mut marks = [0; 8];
        for at in 0..8 {
            marks[at] =
                avx2!(_mm256_movemask_epi8(_mm256_cmpeq_epi8(words[at], self.splat(escape))));
        }
        bytemuck::cast(marks)
    }

    #[inline(always)]
    fn collect(self, groups: &[[u8; GROUP]], marks: &[Lane], list: &mut [u8]) -> usize {
        assert!(list.len() >= size_of_val(groups) + OVERSHOOT);
        let mut count = 0;
        for (bytes, marks) in groups.as_flattened().as_chunks::<64>().0.iter().zip(eights(marks)) {
            let bytes: &[[u8; 16]; 4] = bytemuck::cast_ref(bytes);
            for at in 0..4 {
                let [low, high] = packing::halves(marks[2 * at], marks[2 * at + 1]);
                // SAFETY: the CPU has AVX2. `count` is at most the number of bytes passed, and
                // `list` has room for 16 more.
                unsafe {
                    let shuffle = _mm_or_si128(bytemuck::cast(low), bytemuck::cast(high));
                    let packed = _mm_shuffle_epi8(bytemuck::cast(bytes[at]), shuffle);
                    _mm_storeu_si128(list.as_mut_ptr().add(count).cast(), packed);
                }
                count += marks[2 * at].count_ones() as usize;
                count += marks[2 * at + 1].count_ones() as usize;
            }
        }
        count
    }

    #[inline(always)]
    fn fill(self, groups: &mut [[u8; GROUP]], stand_in: u8, list: &[u8]) -> Option<usize> {
        let mut rest = list;
        for group in groups {
            let window: &[u8; GROUP + OVERSHOOT] = rest.first_chunk()?;
            let mut count = 0;
            for lane in bytemuck::cast_mut::<_, [Lane; 8]>(group) {
                // SAFETY: the CPU has AVX2. Each load starts at most the number of bytes passed
                // into `window`, which has 16 more.
                unsafe {
                    let bytes = self.load(lane);
                    let escaped = _mm256_cmpeq_epi8(bytes, self.splat(stand_in));
                    let marks = _mm256_movemask_epi8(escaped) as u32;
                    let low = window.as_ptr().add(count);
                    let high = low.add((marks & 0xffff).count_ones() as usize);
                    let next = _mm256_loadu2_m128i(high.cast(), low.cast());
                    let before = _mm256_add_epi8(running_counts(escaped), escaped);
                    let spread = _mm256_shuffle_epi8(next, before);
                    self.store(_mm256_blendv_epi8(bytes, spread, escaped), lane);
                    count += marks.count_ones() as usize;
                }
            }
            rest = &rest[count..];
        }
        Some(list.len() - rest.len())
    }

    fn extract(self, lanes: &[Lane], masks: &[Lane], writer: &mut Writer) {
        // Out of line, this loop keeps all of its values in registers.
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        #[inline(never)]
        fn enabled<const PDEP: bool>(lanes: &[Lane], masks: &[Lane], writer: &mut Writer) {
            match PDEP {
                true => writer.drain(lanes, masks, |bits, mask| _pext_u64(bits, mask)),
                false => portable::extract(lanes, masks, writer),
            }
        }
        avx2!(enabled::<PDEP>(lanes, masks, writer));
    }

    fn deposit(self, lanes: &mut [Lane], masks: &[Lane], reader: &mut Reader) {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        #[inline(never)]
        fn enabled<const PDEP: bool>(lanes: &mut [Lane], masks: &[Lane], reader: &mut Reader) {
            match PDEP {
                true => reader.feed(lanes, masks, |bits, mask| _pdep_u64(bits, mask)),
                false => portable::deposit(lanes, masks, reader),
            }
        }
        avx2!(enabled::<PDEP>(lanes, masks, reader));
    }
}
