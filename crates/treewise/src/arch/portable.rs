//! Plain code, for any CPU.

#![cfg_attr(target_arch = "aarch64", allow(dead_code))]

use crate::simd::Level;

/// Whether this CPU has the instructions of `level`.
pub fn runs(level: Level) -> bool {
    level == Level::Portable
}

/// A hint that has no portable form.
#[inline(always)]
pub fn prefetch<T>(_: *const T) {}

/// The high bit of each byte, the first byte's lowest.
#[inline(always)]
pub fn move_mask(bytes: [u8; 8]) -> u64 {
    // The product gathers the eight bits in its highest byte.
    (u64::from_le_bytes(bytes) & 0x8080_8080_8080_8080).wrapping_mul(0x0002_0408_1020_4081) >> 56
}

/// An optimisation barrier that only x86 needs.
#[inline(always)]
pub fn materialize(_: &mut u64, _: &mut *mut u8) {}
