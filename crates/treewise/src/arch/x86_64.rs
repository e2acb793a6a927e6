//! x86-64: SSE2, which every such CPU has, and the entries to AVX2 and AVX-512.

use std::arch::is_x86_feature_detected as has;
use std::arch::x86_64::*;

use crate::simd::Level;

/// Whether this CPU has the instructions of `level`.
pub fn runs(level: Level) -> bool {
    match level {
        Level::Portable => true,
        Level::Neon => false,
        Level::Avx2 => {
            has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt")
        }
        Level::Avx512 => {
            runs(Level::Avx2)
                && has!("avx512f")
                && has!("avx512bw")
                && has!("avx512dq")
                && has!("avx512vl")
                && has!("avx512vbmi")
                && has!("avx512vbmi2")
                && has!("avx512vpopcntdq")
                && has!("gfni")
        }
    }
}

/// Runs `kernel`, compiled for [`Level::Avx2`].
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub fn with_avx2<T>(kernel: impl FnOnce() -> T) -> T {
    kernel()
}

/// Runs `kernel`, compiled for [`Level::Avx512`].
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
#[target_feature(
    enable = "avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,avx512vbmi2,avx512vpopcntdq"
)]
pub fn with_avx512<T>(kernel: impl FnOnce() -> T) -> T {
    kernel()
}

/// Starts to load the cache line at `place`, which need not be valid.
#[inline(always)]
pub fn prefetch<T>(place: *const T) {
    // SAFETY: SSE is part of x86-64, and a prefetch never faults, whatever the address.
    unsafe { _mm_prefetch(place.cast(), _MM_HINT_T0) }
}

/// The high bit of each byte, the first byte's lowest.
#[inline(always)]
pub fn move_mask(bytes: [u8; 16]) -> u64 {
    // SAFETY: SSE2 is part of x86-64.
    unsafe { _mm_movemask_epi8(bytemuck::cast(bytes)) as u64 }
}

/// An optimisation barrier: both values are computed by now. The compiler would otherwise defer
/// their additions, and run out of x86's few registers.
#[inline(always)]
pub fn materialize(word: &mut u64, pointer: &mut *mut u8) {
    // SAFETY: it is only a comment.
    unsafe {
        std::arch::asm!(
            "/* {} {} */",
            inout(reg) * word,
            inout(reg) * pointer,
            options(nostack, preserves_flags)
        );
    }
}

/// For each byte, how many bytes of its half are `marked`, up to and with itself.
#[inline]
#[target_feature(enable = "avx2")]
pub fn running_counts(marked: __m256i) -> __m256i {
    const NONE: u8 = 0x80;
    let from_fourth = bytemuck::cast([[[NONE; 4], [3; 4], [NONE; 4], [11; 4]]; 2]);
    let from_eighth = bytemuck::cast([[[NONE; 8], [7; 8]]; 2]);
    // This counts within four bytes: a mark is 255, and 255 times the factor is 0x01010101.
    let counts = _mm256_mullo_epi32(marked, _mm256_set1_epi32(-0x0403_0201));
    let counts = _mm256_add_epi8(counts, _mm256_shuffle_epi8(counts, from_fourth));
    _mm256_add_epi8(counts, _mm256_shuffle_epi8(counts, from_eighth))
}

/// The entry of a `table` of 256 bytes for each byte of `keys`.
#[inline]
#[target_feature(enable = "avx512bw,avx512vbmi")]
pub fn look_up(table: &[__m512i; 4], keys: __m512i) -> __m512i {
    let low = _mm512_permutex2var_epi8(table[0], keys, table[1]);
    let high = _mm512_permutex2var_epi8(table[2], keys, table[3]);
    _mm512_mask_blend_epi8(_mm512_movepi8_mask(keys), low, high)
}

/// For each 64-bit lane, the sum of the lanes up to and with it.
#[inline]
#[target_feature(enable = "avx512f")]
pub fn running_sums(lanes: __m512i) -> __m512i {
    let zero = _mm512_setzero_si512();
    let sums = _mm512_add_epi64(lanes, _mm512_alignr_epi64::<7>(lanes, zero));
    let sums = _mm512_add_epi64(sums, _mm512_alignr_epi64::<6>(sums, zero));
    _mm512_add_epi64(sums, _mm512_alignr_epi64::<4>(sums, zero))
}
