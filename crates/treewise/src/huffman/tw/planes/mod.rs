//! Byte planes: plane `k` holds byte `k` of every element.
//!
//! In bf16 and f32 the top 16 bits are first rotated left by one. That moves the sign, which is
//! noise, in with the mantissa, and leaves the exponent alone in the last plane.

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[cfg_attr(target_arch = "x86_64", path = "avx2.rs")]
#[cfg_attr(target_arch = "aarch64", path = "neon.rs")]
mod native;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod vector;

/// A CPU without a kernel leaves every element to the portable loops.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod vector {
    use crate::simd::Simd;

    pub fn split<const WIDTH: usize, const ROTATE: bool>(
        _: Simd,
        _: &[[u8; WIDTH]],
        _: &mut [&mut [u8]; WIDTH],
    ) -> usize {
        0
    }

    pub fn join<const WIDTH: usize, const ROTATE: bool>(
        _: Simd,
        _: [&[u8]; WIDTH],
        _: &mut [[u8; WIDTH]],
    ) -> usize {
        0
    }
}

use super::Element;
use crate::simd::Simd;

/// The most planes that an element has.
pub const MAX_PLANES: usize = 8;

/// Spreads the elements of `content` over `planes`, starting at index `at` of each.
pub fn split(simd: Simd, element: Element, content: &[u8], planes: &mut [&mut [u8]], at: usize) {
    match element {
        Element::Byte => planes[0][at..][..content.len()].copy_from_slice(content),
        Element::Bits16 => split_as::<2, false>(simd, content, planes, at),
        Element::Bits32 => split_as::<4, false>(simd, content, planes, at),
        Element::Bits64 => split_as::<8, false>(simd, content, planes, at),
        Element::Bf16 => split_as::<2, true>(simd, content, planes, at),
        Element::F32 => split_as::<4, true>(simd, content, planes, at),
    }
}

/// Fills `content` with the elements that start at index `at` of `planes`.
pub fn join(simd: Simd, element: Element, planes: &[&[u8]], at: usize, content: &mut [u8]) {
    match element {
        Element::Byte => content.copy_from_slice(&planes[0][at..][..content.len()]),
        Element::Bits16 => join_as::<2, false>(simd, planes, at, content),
        Element::Bits32 => join_as::<4, false>(simd, planes, at, content),
        Element::Bits64 => join_as::<8, false>(simd, planes, at, content),
        Element::Bf16 => join_as::<2, true>(simd, planes, at, content),
        Element::F32 => join_as::<4, true>(simd, planes, at, content),
    }
}

fn split_as<const WIDTH: usize, const ROTATE: bool>(
    simd: Simd,
    content: &[u8],
    planes: &mut [&mut [u8]],
    at: usize,
) {
    let elements = content.as_chunks::<WIDTH>().0;
    let mut planes = planes.iter_mut().map(|plane| &mut plane[at..][..elements.len()]);
    let mut planes = [(); WIDTH].map(|()| planes.next().expect("a plane for each byte"));
    let done = vector::split::<WIDTH, ROTATE>(simd, elements, &mut planes);
    for index in done..elements.len() {
        let mut bytes = elements[index];
        if ROTATE {
            change_top(&mut bytes, |top| top.rotate_left(1));
        }
        planes.iter_mut().zip(bytes).for_each(|(plane, byte)| plane[index] = byte);
    }
}

fn join_as<const WIDTH: usize, const ROTATE: bool>(
    simd: Simd,
    planes: &[&[u8]],
    at: usize,
    content: &mut [u8],
) {
    let elements = content.as_chunks_mut::<WIDTH>().0;
    let planes: [&[u8]; WIDTH] =
        std::array::from_fn(|plane| &planes[plane][at..][..elements.len()]);
    let done = vector::join::<WIDTH, ROTATE>(simd, planes, elements);
    for (index, element) in elements.iter_mut().enumerate().skip(done) {
        *element = std::array::from_fn(|plane| planes[plane][index]);
        if ROTATE {
            change_top(element, |top| top.rotate_right(1));
        }
    }
}

fn change_top(element: &mut [u8], change: impl Fn(u16) -> u16) {
    let top = element.last_chunk_mut().expect("a float has 16 bits or more");
    *top = change(u16::from_le_bytes(*top)).to_le_bytes();
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn every_level_splits_as_the_format_says_and_joins_back() {
        let mut random = Random::new(1);
        for (simd, element) in Simd::available().flat_map(|simd| Element::ALL.map(|e| (simd, e))) {
            for count in (0..200).chain([4097]) {
                let width = element.width();
                let content: Vec<u8> = (0..count * width).map(|_| random.bits() as u8).collect();
                let mut rotated = content.clone();
                if matches!(element, Element::Bf16 | Element::F32) {
                    for top in rotated.chunks_mut(width).map(|e| e.last_chunk_mut().unwrap()) {
                        *top = u16::from_le_bytes(*top).rotate_left(1).to_le_bytes();
                    }
                }
                let mut scratch = vec![0; (count + 3) * width];
                let mut planes: Vec<&mut [u8]> = scratch.chunks_mut(count + 3).collect();
                split(simd, element, &content, &mut planes, 3);
                let planes: Vec<&[u8]> = scratch.chunks(count + 3).collect();
                for (at, &byte) in rotated.iter().enumerate() {
                    assert_eq!(planes[at % width][3 + at / width], byte);
                }
                let mut joined = vec![0; content.len()];
                join(simd, element, &planes, 3, &mut joined);
                assert_eq!(joined, content);
            }
        }
    }
}
