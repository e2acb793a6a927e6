//! What the compressors ask of the CPU and the operating system.

use crate::simd::Simd;
use crate::{Control, Error, Result};

/// Runs `kernel`, compiled for the instructions of `simd`. It and all that it calls must be
/// `#[inline(always)]`. NEON needs no copy of its own, since every 64-bit Arm build assumes it.
#[inline(always)]
pub fn compiled_for<T>(simd: Simd, kernel: impl FnOnce() -> T) -> T {
    match simd.level() {
        #[cfg(target_arch = "x86_64")]
        level if level >= crate::simd::Level::Avx2 => {
            #[target_feature(enable = "avx2,bmi1,bmi2")]
            fn with_avx2<T>(kernel: impl FnOnce() -> T) -> T {
                kernel()
            }
            // SAFETY: `simd` proves that this CPU has these instructions.
            unsafe { with_avx2(kernel) }
        }
        _ => kernel(),
    }
}

/// Asks the CPU to bring the memory at `address` into its cache. Any address will do.
#[inline(always)]
pub fn prefetch(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has the instruction, and it never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// A new buffer for a result, within the memory budget. Its pages cost nothing until written.
pub fn result_buffer(len: u64, control: &Control) -> Result<Vec<u8>> {
    let too_large = || Error::Limit(format!("{len} bytes do not fit in memory"));
    let len = usize::try_from(len).map_err(|_| too_large())?;
    control.check_memory(len)?;
    let buffer = bytemuck::try_zeroed_vec(len).map_err(|()| too_large())?;
    prefer_huge_pages(&buffer);
    Ok(buffer)
}

/// Asks the operating system to back a large, still untouched `buffer` with huge pages. Faulting
/// in small ones takes longer than decoding into them. Only Linux takes such advice. O(1).
pub fn prefer_huge_pages<T>(buffer: &[T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = buffer.as_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let len = size_of_val(buffer).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if len > 0 {
        #[cfg(target_os = "linux")]
        // SAFETY: the range lies inside `buffer`, and this advice changes no content.
        let _ = unsafe {
            let advice = rustix::mm::Advice::LinuxHugepage;
            rustix::mm::madvise(start.add(skipped).cast_mut().cast(), len, advice)
        };
    }
}

/// The first `len` bytes of a scratch `buffer`, which loses its content if it has to grow.
pub fn room(buffer: &mut Vec<u8>, len: usize) -> &mut [u8] {
    if buffer.len() < len {
        *buffer = vec![0; len];
    }
    &mut buffer[..len]
}
