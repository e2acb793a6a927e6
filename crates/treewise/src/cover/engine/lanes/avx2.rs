//! The arithmetic on lanes in AVX2.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Lanes, Vectors};
use crate::simd::{Level, Simd};

/// Proof that the CPU has AVX2, which is all that the `unsafe` blocks below need.
#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    #[inline(always)]
    pub fn of(simd: Simd) -> Option<Self> {
        matches!(simd.level(), Level::Avx2 | Level::Avx512).then_some(Self(()))
    }
}

impl Vectors for Avx2 {
    #[inline(always)]
    fn plus(self, one: Lanes, other: Lanes) -> Lanes {
        // SAFETY: `self` proves AVX2.
        cast(unsafe { _mm256_add_epi8(cast(one), cast(other)) })
    }

    #[inline(always)]
    fn minus(self, one: Lanes, other: Lanes) -> Lanes {
        // SAFETY: `self` proves AVX2.
        cast(unsafe { _mm256_sub_epi8(cast(one), cast(other)) })
    }

    #[inline(always)]
    fn cover(self, counts: Lanes, row: Lanes) -> Lanes {
        // Here 0 - 1 wraps within its lane.
        self.minus(counts, row)
    }

    #[inline(always)]
    fn emptied(self, counts: Lanes) -> Lanes {
        // SAFETY: `self` proves AVX2.
        cast(unsafe { _mm256_cmpeq_epi8(cast(counts), _mm256_set1_epi8(-1)) })
    }

    #[inline(always)]
    fn least(self, [one, other]: [Lanes; 2]) -> u8 {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let both = _mm256_min_epu8(cast(one), cast(other));
            let half =
                _mm_min_epu8(_mm256_castsi256_si128(both), _mm256_extracti128_si256::<1>(both));
            let pairs = _mm_min_epu8(half, _mm_srli_epi16::<8>(half));
            _mm_cvtsi128_si32(_mm_minpos_epu16(pairs)) as u8
        }
    }

    #[inline(always)]
    fn equal_to(self, counts: Lanes, count: u8) -> u32 {
        // SAFETY: `self` proves AVX2.
        unsafe {
            _mm256_movemask_epi8(_mm256_cmpeq_epi8(cast(counts), _mm256_set1_epi8(count as i8)))
                as u32
        }
    }

    #[inline(always)]
    fn offset(self, values: [u16; 8], offset: u16) -> [u16; 8] {
        // SAFETY: `self` proves AVX2.
        cast(unsafe { _mm_add_epi16(cast(values), _mm_set1_epi16(offset as i16)) })
    }

    #[inline(always)]
    fn without(self, words: [u64; 4], others: [u64; 4]) -> [u64; 4] {
        // SAFETY: `self` proves AVX2.
        cast(unsafe { _mm256_andnot_si256(cast(others), cast(words)) })
    }
}
