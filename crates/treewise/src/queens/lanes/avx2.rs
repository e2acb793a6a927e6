//! Four lanes in AVX2.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Kernel, Lanes};

/// # Safety
/// The CPU must have [`Level::Avx2`](crate::simd::Level::Avx2).
pub unsafe fn run<K: Kernel>(kernel: K) -> K::Output {
    // SAFETY: the caller's promise.
    unsafe {
        crate::simd::with_avx2(
            #[inline(always)]
            || kernel.run::<Avx2>(),
        )
    }
}

#[derive(Clone, Copy)]
struct Avx2(__m256i);

/// For each set of lanes, the 32-bit halves that bring them to the front.
static TO_FRONT: [[u32; 8]; 16] = {
    let mut table = [[0; 8]; 16];
    let mut entry = 0;
    while entry < 16 * 4 {
        let (set, lane) = (entry / 4, entry as u32 % 4);
        let before = (set & ((1usize << lane) - 1)).count_ones() as usize;
        (table[set][2 * before], table[set][2 * before + 1]) = (2 * lane, 2 * lane + 1);
        entry += 1;
    }
    table
};

macro_rules! with_avx2 {
    ($(fn $name:ident($($parameters:tt)*) -> $output:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name($($parameters)*) -> $output {
            // SAFETY: `Avx2` is private to this module, and only `run` hands it out.
            unsafe { $body }
        }
    )*};
}

impl Lanes<4> for Avx2 {
    #[inline(always)]
    fn new(lanes: [u64; 4]) -> Self {
        Self(cast(lanes))
    }

    #[inline(always)]
    fn get(self) -> [u64; 4] {
        cast(self.0)
    }

    with_avx2! {
        fn and(self, other: Self) -> Self { Self(_mm256_and_si256(self.0, other.0)) }
        fn and_not(self, other: Self) -> Self { Self(_mm256_andnot_si256(other.0, self.0)) }
        fn or(self, other: Self) -> Self { Self(_mm256_or_si256(self.0, other.0)) }
        fn xor(self, other: Self) -> Self { Self(_mm256_xor_si256(self.0, other.0)) }
        fn add(self, other: Self) -> Self { Self(_mm256_add_epi64(self.0, other.0)) }
        fn is_zero(self) -> bool { _mm256_testz_si256(self.0, self.0) == 1 }

        fn shift_left(self, bits: u32) -> Self {
            Self(_mm256_sll_epi64(self.0, _mm_cvtsi32_si128(bits as i32)))
        }

        fn shift_right(self, bits: u32) -> Self {
            Self(_mm256_srl_epi64(self.0, _mm_cvtsi32_si128(bits as i32)))
        }

        fn count_ones(self) -> Self {
            const ONES: [[u8; 16]; 2] = [[0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]; 2];
            let nibble = Self(_mm256_set1_epi8(0xf));
            let low = _mm256_shuffle_epi8(cast(ONES), self.and(nibble).0);
            let high = _mm256_shuffle_epi8(cast(ONES), self.shift_right(4).and(nibble).0);
            Self(_mm256_sad_epu8(_mm256_add_epi8(low, high), _mm256_setzero_si256()))
        }

        fn zero_lanes(self) -> usize {
            let zero = _mm256_cmpeq_epi64(self.0, _mm256_setzero_si256());
            _mm256_movemask_pd(_mm256_castsi256_pd(zero)) as usize
        }

        fn append(self, kept: usize, words: &mut [u64], end: usize) -> usize {
            let front = _mm256_permutevar8x32_epi32(self.0, cast(TO_FRONT[kept]));
            words[end..end + 4].copy_from_slice(&Self(front).get());
            end + kept.count_ones() as usize
        }
    }
}
