//! NEON, with the operations that `avx2.rs` describes.

use std::arch::aarch64::*;

pub type Vector = uint8x16_t;
pub const LEVEL: crate::simd::Level = crate::simd::Level::Neon;

/// # Safety
/// `source` must hold `WIDTH` vectors.
#[inline]
pub unsafe fn load_elements<const WIDTH: usize>(source: *const u8) -> [Vector; WIDTH] {
    // SAFETY: the caller gave the bytes.
    unsafe { source.cast::<[Vector; WIDTH]>().read_unaligned() }
}

/// # Safety
/// `target` must have room for `WIDTH` vectors.
#[inline]
pub unsafe fn store_elements<const WIDTH: usize>(vectors: [Vector; WIDTH], target: *mut u8) {
    // SAFETY: the caller gave the room.
    unsafe { target.cast::<[Vector; WIDTH]>().write_unaligned(vectors) };
}

#[inline]
#[target_feature(enable = "neon")]
pub fn unzip(first: Vector, second: Vector) -> [Vector; 2] {
    [vuzp1q_u8(first, second), vuzp2q_u8(first, second)]
}

#[inline]
#[target_feature(enable = "neon")]
pub fn zip(even: Vector, odd: Vector) -> [Vector; 2] {
    [vzip1q_u8(even, odd), vzip2q_u8(even, odd)]
}

#[inline]
#[target_feature(enable = "neon")]
pub fn shift_up(bytes: Vector, carry: Vector) -> Vector {
    vsriq_n_u8::<7>(vshlq_n_u8::<1>(bytes), carry)
}

#[inline]
#[target_feature(enable = "neon")]
pub fn shift_down(bytes: Vector, carry: Vector) -> Vector {
    vsliq_n_u8::<7>(vshrq_n_u8::<1>(bytes), carry)
}
