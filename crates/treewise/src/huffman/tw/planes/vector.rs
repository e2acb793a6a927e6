//! Vector kernels for splitting and joining. They do whole vectors, and return how many elements
//! that was.
//!
//! Parting even bytes from odd ones, once for each bit of the width, sorts bytes into planes.
//! Interleaving as often undoes it.

use super::native::{self, Vector};
use crate::simd::Simd;

/// The bytes in a vector, and so the elements in one step.
const LEN: usize = size_of::<Vector>();

/// Asks for the `len` bytes that lie some way past `bytes`.
#[inline(always)]
fn prefetch_ahead(bytes: *const u8, len: usize) {
    const DISTANCE: usize = 2048;
    for line in (0..len).step_by(64) {
        crate::memory::prefetch(bytes.wrapping_add(DISTANCE + line));
    }
}

pub fn split<const WIDTH: usize, const ROTATE: bool>(
    simd: Simd,
    elements: &[[u8; WIDTH]],
    planes: &mut [&mut [u8]; WIDTH],
) -> usize {
    assert!(planes.iter().all(|plane| plane.len() == elements.len()));
    if simd.level() < native::LEVEL {
        return 0;
    }
    // SAFETY: `simd` proves that the CPU has the level, and the lengths were just checked.
    unsafe { split_vectors::<WIDTH, ROTATE>(elements, planes) }
}

pub fn join<const WIDTH: usize, const ROTATE: bool>(
    simd: Simd,
    planes: [&[u8]; WIDTH],
    elements: &mut [[u8; WIDTH]],
) -> usize {
    assert!(planes.iter().all(|plane| plane.len() == elements.len()));
    if simd.level() < native::LEVEL {
        return 0;
    }
    // SAFETY: `simd` proves that the CPU has the level, and the lengths were just checked.
    unsafe { join_vectors::<WIDTH, ROTATE>(planes, elements) }
}

/// # Safety
/// The CPU must run [`native::LEVEL`], and each plane must be as long as `elements`.
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
unsafe fn split_vectors<const WIDTH: usize, const ROTATE: bool>(
    elements: &[[u8; WIDTH]],
    planes: &mut [&mut [u8]; WIDTH],
) -> usize {
    let done = elements.len() / LEN * LEN;
    let planes = planes.each_mut().map(|plane| plane.as_mut_ptr());
    for at in (0..done).step_by(LEN) {
        // SAFETY: `at + LEN` is within the elements and every plane.
        unsafe {
            let source = elements.as_ptr().add(at).cast::<u8>();
            prefetch_ahead(source, WIDTH * LEN);
            let mut vectors = native::load_elements::<WIDTH>(source);
            for _ in 0..WIDTH.ilog2() {
                let pairs = vectors;
                for pair in 0..WIDTH / 2 {
                    [vectors[pair], vectors[WIDTH / 2 + pair]] =
                        native::unzip(pairs[2 * pair], pairs[2 * pair + 1]);
                }
            }
            if ROTATE {
                let (low, high) = (vectors[WIDTH - 2], vectors[WIDTH - 1]);
                vectors[WIDTH - 2] = native::shift_up(low, high);
                vectors[WIDTH - 1] = native::shift_up(high, low);
            }
            for plane in 0..WIDTH {
                planes[plane].add(at).cast::<Vector>().write_unaligned(vectors[plane]);
            }
        }
    }
    done
}

/// # Safety
/// As for [`split_vectors`].
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
unsafe fn join_vectors<const WIDTH: usize, const ROTATE: bool>(
    planes: [&[u8]; WIDTH],
    elements: &mut [[u8; WIDTH]],
) -> usize {
    let done = elements.len() / LEN * LEN;
    for at in (0..done).step_by(LEN) {
        // SAFETY: `at + LEN` is within the elements and every plane.
        unsafe {
            let mut vectors = [std::mem::zeroed::<Vector>(); WIDTH];
            for plane in 0..WIDTH {
                let source = planes[plane].as_ptr().add(at);
                prefetch_ahead(source, LEN);
                vectors[plane] = source.cast::<Vector>().read_unaligned();
            }
            if ROTATE {
                let (low, high) = (vectors[WIDTH - 2], vectors[WIDTH - 1]);
                vectors[WIDTH - 2] = native::shift_down(low, high);
                vectors[WIDTH - 1] = native::shift_down(high, low);
            }
            for _ in 0..WIDTH.ilog2() {
                let halves = vectors;
                for pair in 0..WIDTH / 2 {
                    [vectors[2 * pair], vectors[2 * pair + 1]] =
                        native::zip(halves[pair], halves[WIDTH / 2 + pair]);
                }
            }
            let target = elements.as_mut_ptr().add(at).cast::<u8>();
            prefetch_ahead(target, WIDTH * LEN);
            native::store_elements(vectors, target);
        }
    }
    done
}
