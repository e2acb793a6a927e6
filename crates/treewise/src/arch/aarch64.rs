//! 64-bit Arm.

#[cfg_attr(not(feature = "full"), allow(unused_imports))]
pub use super::portable::{materialize, move_mask};
use crate::simd::Level;

/// Whether this CPU has the instructions of `level`.
pub fn runs(level: Level) -> bool {
    level == Level::Portable
        || level == Level::Neon && std::arch::is_aarch64_feature_detected!("neon")
}

/// Starts to load the cache line at `place`, which need not be valid.
#[inline(always)]
pub fn prefetch<T>(place: *const T) {
    // SAFETY: a prefetch never faults, whatever the address.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) place, options(nostack, readonly, preserves_flags));
    }
}
