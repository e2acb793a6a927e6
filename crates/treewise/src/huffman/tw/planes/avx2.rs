//! AVX2. Its shuffles stay within halves of 16 bytes, so each half works on its own 16 elements.

use std::arch::x86_64::*;

pub type Vector = __m256i;
pub const LEVEL: crate::simd::Level = crate::simd::Level::Avx2;

/// # Safety
/// `source` must hold `WIDTH` vectors.
#[inline]
#[target_feature(enable = "avx2")]
pub unsafe fn load_elements<const WIDTH: usize>(source: *const u8) -> [Vector; WIDTH] {
    let (halves, mut vectors) = (source.cast::<__m128i>(), [_mm256_setzero_si256(); WIDTH]);
    for (index, vector) in vectors.iter_mut().enumerate() {
        // SAFETY: there are `2 * WIDTH` halves.
        *vector = unsafe { _mm256_loadu2_m128i(halves.add(WIDTH + index), halves.add(index)) };
    }
    vectors
}

/// # Safety
/// `target` must have room for `WIDTH` vectors.
#[inline]
#[target_feature(enable = "avx2")]
pub unsafe fn store_elements<const WIDTH: usize>(vectors: [Vector; WIDTH], target: *mut u8) {
    let mut ordered = vectors;
    for pair in 0..WIDTH / 2 {
        let (first, second) = (vectors[2 * pair], vectors[2 * pair + 1]);
        ordered[pair] = _mm256_permute2x128_si256::<0x20>(first, second);
        ordered[WIDTH / 2 + pair] = _mm256_permute2x128_si256::<0x31>(first, second);
    }
    // SAFETY: the caller gave the room.
    unsafe { target.cast::<[Vector; WIDTH]>().write_unaligned(ordered) };
}

/// The even bytes of both, and the odd ones.
#[inline]
#[target_feature(enable = "avx2")]
pub fn unzip(first: Vector, second: Vector) -> [Vector; 2] {
    let even = _mm256_set1_epi16(0xff);
    [
        _mm256_packus_epi16(_mm256_and_si256(first, even), _mm256_and_si256(second, even)),
        _mm256_packus_epi16(_mm256_srli_epi16::<8>(first), _mm256_srli_epi16::<8>(second)),
    ]
}

#[inline]
#[target_feature(enable = "avx2")]
pub fn zip(even: Vector, odd: Vector) -> [Vector; 2] {
    [_mm256_unpacklo_epi8(even, odd), _mm256_unpackhi_epi8(even, odd)]
}

/// In each byte, `bytes << 1 | carry >> 7`.
#[inline]
#[target_feature(enable = "avx2")]
pub fn shift_up(bytes: Vector, carry: Vector) -> Vector {
    let minus_carry = _mm256_cmpgt_epi8(_mm256_setzero_si256(), carry);
    _mm256_sub_epi8(_mm256_add_epi8(bytes, bytes), minus_carry)
}

/// In each byte, `bytes >> 1 | carry << 7`.
#[inline]
#[target_feature(enable = "avx2")]
pub fn shift_down(bytes: Vector, carry: Vector) -> Vector {
    let top = _mm256_set1_epi8(i8::MIN);
    let shifted = _mm256_andnot_si256(top, _mm256_srli_epi16::<1>(bytes));
    _mm256_or_si256(shifted, _mm256_and_si256(top, _mm256_slli_epi16::<7>(carry)))
}
