//! Stream compaction and its inverse: the elements that a bitmap selects, packed into a list.
//!
//! A bitmap has a word for each 64 elements, and no bit set past the last element.

#[cfg(target_arch = "x86_64")]
mod avx2;

use crate::simd::{Simd, compiled_for, marks, ones};

/// The bits for 64 elements, little-endian.
pub type Word = [u8; 8];

/// A list needs this much room after its end, for vectors that overshoot it.
pub const OVERSHOOT: usize = 32;

/// Calls a function whose first generic parameter is the width of an element.
macro_rules! by_width {
    ($width:expr, $($function:ident)::+($($argument:expr),*)) => {
        match $width {
            1 => $($function)::+::<1>($($argument),*),
            2 => $($function)::+::<2>($($argument),*),
            4 => $($function)::+::<4>($($argument),*),
            _ => $($function)::+::<8>($($argument),*),
        }
    };
}
pub(super) use by_width;

/// What the elements that a bitmap does not select are equal to.
#[derive(Clone, Copy)]
pub struct Background<'a> {
    bytes: &'a [u8],
    /// How far each word's elements lie from the last's, in elements.
    stride: usize,
}

impl<'a> Background<'a> {
    /// These elements, each in its place.
    pub fn of(elements: &'a [u8]) -> Self {
        Self { bytes: elements, stride: 64 }
    }

    /// One element, which `room` is filled with.
    pub fn filled(element: &[u8], room: &'a mut [u8; 64 * 8]) -> Self {
        room.chunks_exact_mut(element.len()).for_each(|place| place.copy_from_slice(element));
        Self { bytes: room, stride: 0 }
    }

    /// The elements from those of word `index` on.
    #[inline(always)]
    fn at<const W: usize>(self, index: usize) -> &'a [u8] {
        &self.bytes[index * self.stride * W..]
    }
}

/// Sets the bit of each element of `values` that is not that of the `background`.
pub fn mark<const W: usize>(
    simd: Simd,
    values: &[u8],
    background: Background<'_>,
    bitmap: &mut [Word],
) {
    #[inline(always)]
    fn unequal<const W: usize>(values: &[[u8; W]], others: &[[u8; W]]) -> Word {
        let mut flags = [0; 64];
        for ((flag, value), other) in flags.iter_mut().zip(values).zip(others) {
            *flag = u8::MAX * u8::from(value != other);
        }
        marks(&flags, |flag| flag > 127).to_le_bytes()
    }
    let groups = values.as_chunks::<W>().0.chunks(64).enumerate();
    compiled_for(
        simd,
        #[inline(always)]
        || {
            for (word, (index, values)) in bitmap.iter_mut().zip(groups) {
                let others = background.at::<W>(index).as_chunks::<W>().0;
                // Whole groups get a loop of fixed length.
                *word = match values.first_chunk::<64>().zip(others.first_chunk::<64>()) {
                    Some((values, others)) => unequal(values, others),
                    None => unequal(values, others),
                };
            }
        },
    );
}

/// How many bits are set.
pub fn count(simd: Simd, bitmap: &[Word]) -> usize {
    compiled_for(
        simd,
        #[inline(always)]
        || {
            let mut count = 0;
            for word in bitmap {
                count += u64::from_le_bytes(*word).count_ones() as usize;
            }
            count
        },
    )
}

/// Copies the selected `values` to the front of `list`, and returns their length in bytes. It may
/// change the next [`OVERSHOOT`] bytes too.
pub fn pack<const W: usize>(simd: Simd, values: &[u8], bitmap: &[Word], list: &mut [u8]) -> usize {
    let (words, mut len) = match simd.level() {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: `simd` proves that the CPU has the level.
        level if level >= crate::simd::Level::Avx2 => unsafe {
            avx2::pack::<W>(values, bitmap, list)
        },
        _ => (0, 0),
    };
    for (index, word) in bitmap.iter().enumerate().skip(words) {
        for bit in ones(u64::from_le_bytes(*word)) {
            list[len..][..W].copy_from_slice(&values[(64 * index + bit) * W..][..W]);
            len += W;
        }
    }
    len
}

/// Fills the selected `values` from the front of `list`, and the others from the `background`.
/// Returns how many bytes of the list that took.
pub fn unpack<const W: usize>(
    simd: Simd,
    list: &[u8],
    bitmap: &[Word],
    background: Background<'_>,
    values: &mut [u8],
) -> usize {
    let (words, mut len) = match simd.level() {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: `simd` proves that the CPU has the level.
        level if level >= crate::simd::Level::Avx2 => unsafe {
            avx2::unpack::<W>(list, bitmap, background, values)
        },
        _ => (0, 0),
    };
    for (index, (group, word)) in values.chunks_mut(64 * W).zip(bitmap).enumerate().skip(words) {
        group.copy_from_slice(&background.at::<W>(index)[..group.len()]);
        for bit in ones(u64::from_le_bytes(*word)) {
            group[bit * W..][..W].copy_from_slice(&list[len..][..W]);
            len += W;
        }
    }
    len
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn every_level_packs_what_a_filter_keeps_and_puts_it_back() {
        let mut random = Random::new(1);
        for (simd, width) in Simd::available().flat_map(|simd| [1, 2, 4, 8].map(|w| (simd, w))) {
            for (len, percent) in (0..140).chain([1000, 4097]).zip([0, 3, 50, 100].iter().cycle()) {
                let fill = &random.bits().to_le_bytes()[..width];
                let mut values = fill.repeat(len);
                for value in values.chunks_mut(width) {
                    value[random.below(width)] ^= u8::from(random.below(100) < *percent);
                }
                let kept: Vec<_> = values.chunks(width).filter(|value| *value != fill).collect();
                let mut bitmap = vec![[9; 8]; len.div_ceil(64)];
                let room = &mut [0; _];
                let background = Background::filled(fill, room);
                by_width!(width, mark(simd, &values, background, &mut bitmap));
                assert_eq!(count(simd, &bitmap), kept.len());
                let mut list = vec![0; kept.len() * width + OVERSHOOT];
                let packed = by_width!(width, pack(simd, &values, &bitmap, &mut list));
                assert_eq!(list[..packed], kept.concat());
                let mut restored = vec![7; len * width];
                assert_eq!(
                    by_width!(width, unpack(simd, &list, &bitmap, background, &mut restored)),
                    packed
                );
                assert_eq!(restored, values);
            }
        }
    }
}
