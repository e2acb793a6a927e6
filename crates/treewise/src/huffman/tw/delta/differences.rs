//! Elements of any type as plain differences from their bases.

use crate::Result;
use crate::huffman::tw::Element;
use crate::huffman::tw::array::{BlockReader, BlockWriter};
use crate::huffman::tw::spare::Spare;
use crate::simd::{Simd, compiled_for};

#[inline(always)]
fn resized<const FROM: usize, const TO: usize>(bytes: [u8; FROM]) -> [u8; TO] {
    *bytes.first_chunk().expect("only the arm of the right width runs")
}

/// Evaluates `body` on `a` and `b` as signed integers of `W` bytes. In it, `convert` turns sign and
/// magnitude into two's complement and back.
macro_rules! as_integers {
    ($a:ident, $b:ident, $convert:ident, $body:expr) => {
        match W {
            1 => as_integers!(i8, $a, $b, $convert, $body),
            2 => as_integers!(i16, $a, $b, $convert, $body),
            4 => as_integers!(i32, $a, $b, $convert, $body),
            _ => as_integers!(i64, $a, $b, $convert, $body),
        }
    };
    ($int:ty, $a:ident, $b:ident, $convert:ident, $body:expr) => {{
        let ($a, $b) = (<$int>::from_le_bytes(resized($a)), <$int>::from_le_bytes(resized($b)));
        let $convert = |value: $int| value.wrapping_abs() | value & <$int>::MIN;
        resized($body.to_le_bytes())
    }};
}

/// How many floats lie from `base` to `value`: twice that number, plus one if it is downwards.
#[inline(always)]
fn difference<const W: usize>(value: [u8; W], base: [u8; W]) -> [u8; W] {
    as_integers!(value, base, convert, {
        convert(convert(value).wrapping_sub(convert(base))).rotate_left(1)
    })
}

#[inline(always)]
fn restore<const W: usize>(difference: [u8; W], base: [u8; W]) -> [u8; W] {
    as_integers!(difference, base, convert, {
        convert(convert(difference.rotate_right(1)).wrapping_add(convert(base)))
    })
}

pub fn encode<const W: usize>(
    simd: Simd,
    element: Element,
    values: &[u8],
    base: &[u8],
    blocks: &mut BlockWriter<'_>,
) -> Option<()> {
    let mut differences = Spare::new(values.len());
    let pairs = values.as_chunks::<W>().0.iter().zip(base.as_chunks().0);
    compiled_for(
        simd,
        #[inline(always)]
        || {
            for (to, (value, base)) in differences.as_chunks_mut().0.iter_mut().zip(pairs) {
                *to = difference(*value, *base);
            }
        },
    );
    blocks.array(element, &differences, &mut |_| {})
}

pub fn decode<const W: usize>(
    simd: Simd,
    element: Element,
    blocks: &mut BlockReader<'_, '_>,
    base: &[u8],
    values: &mut [u8],
) -> Result<()> {
    blocks.array(element, values, &mut |_| {})?;
    compiled_for(
        simd,
        #[inline(always)]
        || {
            for (value, base) in values.as_chunks_mut::<W>().0.iter_mut().zip(base.as_chunks().0) {
                *value = restore(*value, *base);
            }
        },
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_counts_floats_and_is_undone() {
        let steps = |value: f32, base: f32| {
            u32::from_le_bytes(difference(value.to_le_bytes(), base.to_le_bytes()))
        };
        assert_eq!([steps(1.0, 1.0), steps(1f32.next_up(), 1.0)], [0, 2]);
        assert_eq!([steps(-1.0, (-1f32).next_up()), steps(-0.0, 0.0)], [3, 1]);
        assert_eq!(steps(0f32.next_up(), 0f32.next_down()), 4);
        for [value, base] in (0..=u16::MAX).map(u16::to_le_bytes) {
            assert_eq!(restore(difference([value], [base]), [base]), [value]);
        }
    }
}
