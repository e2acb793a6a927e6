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
    ($width:expr, $function:ident($($argument:expr),*)) => {
        match $width {
            1 => $function::<1>($($argument),*),
            2 => $function::<2>($($argument),*),
            4 => $function::<4>($($argument),*),
            _ => $function::<8>($($argument),*),
        }
    };
}
pub(super) use by_width;

/// Sets the bit of each element of `values` that is not `fill`.
pub fn mark_others<const W: usize>(simd: Simd, values: &[u8], fill: &[u8], bitmap: &mut [Word]) {
    let fill: [u8; W] = fill.try_into().expect("the fill is one element");
    let (groups, rest) = values.as_chunks::<W>().0.as_chunks::<64>();
    compiled_for(
        simd,
        #[inline(always)]
        || {
            for (word, group) in bitmap.iter_mut().zip(groups) {
                let mut flags = [0; 64];
                for (flag, value) in flags.iter_mut().zip(group) {
                    *flag = u8::MAX * u8::from(*value != fill);
                }
                *word = marks(&flags, |flag| flag > 127).to_le_bytes();
            }
        },
    );
    if !rest.is_empty() {
        let word = rest.iter().rev().fold(0, |word, value| word << 1 | u64::from(*value != fill));
        bitmap[groups.len()] = word.to_le_bytes();
    }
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

/// Replaces the selected `values` with the front of `list`, and returns how many bytes that took.
pub fn unpack<const W: usize>(
    simd: Simd,
    list: &[u8],
    bitmap: &[Word],
    values: &mut [u8],
) -> usize {
    let (words, mut len) = match simd.level() {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: `simd` proves that the CPU has the level.
        level if level >= crate::simd::Level::Avx2 => unsafe {
            avx2::unpack::<W>(list, bitmap, values)
        },
        _ => (0, 0),
    };
    for (index, word) in bitmap.iter().enumerate().skip(words) {
        for bit in ones(u64::from_le_bytes(*word)) {
            values[(64 * index + bit) * W..][..W].copy_from_slice(&list[len..][..W]);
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
                by_width!(width, mark_others(simd, &values, fill, &mut bitmap));
                assert_eq!(count(simd, &bitmap), kept.len());
                let mut list = vec![0; kept.len() * width + OVERSHOOT];
                let packed = by_width!(width, pack(simd, &values, &bitmap, &mut list));
                assert_eq!(list[..packed], kept.concat());
                let mut restored = fill.repeat(len);
                assert_eq!(by_width!(width, unpack(simd, &list, &bitmap, &mut restored)), packed);
                assert_eq!(restored, values);
            }
        }
    }
}
