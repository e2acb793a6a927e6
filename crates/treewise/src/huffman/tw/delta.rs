//! Elements as differences from those of a base.
//!
//! Training moves weights by like amounts whatever their size, so in units of the last place a
//! difference is twice as large for each step down in the base's exponent. Differences are sorted
//! into classes by that exponent, which the decoder knows too, and each class has its own codes.

use super::Element;
use super::array::{BlockReader, BlockWriter, invalid};
use super::select::{self, OVERSHOOT, Word, by_width, pack, unpack};
use super::spare::Spare;
use crate::Result;
use crate::simd::{Simd, compiled_for, marks};

const CLASSES: usize = 8;
/// This many elements are sorted at a time, while they are in the first cache.
const TILE: usize = 2048;

/// How a base element's class follows from its top 15 bits, without the sign.
#[derive(Clone, Copy)]
struct Classes {
    /// The bits below the exponent.
    shift: u8,
    /// The least exponent in class 0.
    top: u16,
}

impl Classes {
    fn choose<const W: usize>(element: Element, base: &[[u8; W]]) -> Self {
        const SAMPLE: usize = 256;
        // Fewer elements do not repay the tables of several classes.
        if base.len() < 8 * SAMPLE {
            return Self { shift: 0, top: 0 };
        }
        let shift = match element {
            Element::Byte => 11,
            Element::Bits16 => 10,
            Element::Bits32 | Element::Bf16 | Element::F32 => 7,
            Element::Bits64 => 4,
        };
        // An odd stride falls in with no row length.
        let stride = (base.len() / SAMPLE - 1) | 1;
        let mut sample: [u16; SAMPLE] = std::array::from_fn(|at| magnitude(base[at * stride]));
        Self { shift, top: *sample.select_nth_unstable(SAMPLE * 3 / 4).1 >> shift }
    }

    #[inline(always)]
    fn of<const W: usize>(self, base: [u8; W]) -> u8 {
        self.top.saturating_sub(magnitude(base) >> (self.shift % 16)).min(CLASSES as u16 - 1) as u8
    }

    #[inline(always)]
    fn of_group<const W: usize>(self, group: &[[u8; W]]) -> [u64; CLASSES] {
        let mut classes = [0; 64];
        for (class, base) in classes.iter_mut().zip(group) {
            *class = self.of(*base);
        }
        let low = marks(&classes, |class| class & 1 != 0);
        let middle = marks(&classes, |class| class & 2 != 0);
        let high = marks(&classes, |class| class & 4 != 0);
        let mut words = [u64::MAX >> (64 - group.len()); CLASSES];
        for (class, word) in words.iter_mut().enumerate() {
            *word &= (if class & 1 != 0 { low } else { !low })
                & (if class & 2 != 0 { middle } else { !middle })
                & (if class & 4 != 0 { high } else { !high });
        }
        words
    }
}

#[inline(always)]
fn magnitude<const W: usize>(value: [u8; W]) -> u16 {
    let top = match W {
        1 => u16::from(value[0]) << 8,
        4 => (u32::from_le_bytes(resized(value)) >> 16) as u16,
        _ => u16::from_le_bytes([value[W.saturating_sub(2)], value[W - 1]]),
    };
    top & 0x7fff
}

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

/// Which elements are in each class, and where the list of each class lies in one buffer.
struct Partition {
    /// For each tile, the bitmap of each class.
    bitmaps: Spare,
    lists: [std::ops::Range<usize>; CLASSES],
}

type TileBitmaps = [[Word; TILE / 64]; CLASSES];

impl Partition {
    fn new<const W: usize>(simd: Simd, classes: Classes, base: &[[u8; W]]) -> Self {
        let mut bitmaps = Spare::new(base.len().div_ceil(TILE) * size_of::<TileBitmaps>());
        let tiles: &mut [TileBitmaps] = bytemuck::cast_slice_mut(&mut bitmaps);
        let mut counts = [0; CLASSES];
        for (bitmaps, tile) in tiles.iter_mut().zip(base.chunks(TILE)) {
            if tile.len() < TILE {
                bitmaps.as_flattened_mut().fill([0; 8]);
            }
            let (groups, rest) = tile.as_chunks::<64>();
            compiled_for(
                simd,
                #[inline(always)]
                || {
                    for (index, group) in groups.iter().enumerate() {
                        for (bitmap, word) in bitmaps.iter_mut().zip(classes.of_group(group)) {
                            bitmap[index] = word.to_le_bytes();
                        }
                    }
                },
            );
            if !rest.is_empty() {
                for (bitmap, word) in bitmaps.iter_mut().zip(classes.of_group(rest)) {
                    bitmap[groups.len()] = word.to_le_bytes();
                }
            }
            for (count, bitmap) in counts.iter_mut().zip(bitmaps) {
                *count += select::count(simd, bitmap);
            }
        }
        let mut start = 0;
        let lists = counts.map(|count| {
            let list = start..start + count * W;
            start = list.end + OVERSHOOT;
            list
        });
        Self { bitmaps, lists }
    }

    fn room(&self) -> Spare {
        Spare::new(self.lists[CLASSES - 1].end + OVERSHOOT)
    }

    fn tiles(&self) -> &[TileBitmaps] {
        bytemuck::cast_slice(&self.bitmaps)
    }
}

/// Writes whole elements against as many of a base. Where they are the same, it writes nothing.
pub fn encode(
    element: Element,
    values: &[u8],
    base: &[u8],
    blocks: &mut BlockWriter<'_>,
) -> Option<()> {
    if values == base {
        return Some(());
    }
    by_width!(element.width(), encode_as(element, values, base, blocks))
}

fn encode_as<const W: usize>(
    element: Element,
    values: &[u8],
    base: &[u8],
    blocks: &mut BlockWriter<'_>,
) -> Option<()> {
    let (simd, values, base) = (Simd::active(), values.as_chunks::<W>().0, base.as_chunks::<W>().0);
    let classes = Classes::choose(element, base);
    blocks.put(&[classes.shift])?;
    blocks.put(&classes.top.to_le_bytes())?;
    let partition = Partition::new(simd, classes, base);
    let (mut room, mut free) = (partition.room(), partition.lists.clone());
    let mut differences = [[0; W]; TILE];
    let tiles = values.chunks(TILE).zip(base.chunks(TILE));
    for ((values, base), bitmaps) in tiles.zip(partition.tiles()) {
        compiled_for(
            simd,
            #[inline(always)]
            || {
                for ((to, value), base) in differences.iter_mut().zip(values).zip(base) {
                    *to = difference(*value, *base);
                }
            },
        );
        for (free, bitmap) in free.iter_mut().zip(bitmaps) {
            let list = &mut room[free.start..free.end + OVERSHOOT];
            free.start += pack::<W>(simd, differences.as_flattened(), bitmap, list);
        }
    }
    let mut lists = partition.lists.iter();
    lists.try_for_each(|list| blocks.array(element.unrotated(), &room[list.clone()], &mut |_| {}))
}

/// Fills `values`, which are whole elements, as are those of `base`.
pub fn decode(
    element: Element,
    blocks: &mut BlockReader<'_, '_>,
    base: &[u8],
    values: &mut [u8],
) -> Result<()> {
    if blocks.rest.is_empty() {
        values.copy_from_slice(base);
        return Ok(());
    }
    by_width!(element.width(), decode_as(element, blocks, base, values))
}

fn decode_as<const W: usize>(
    element: Element,
    blocks: &mut BlockReader<'_, '_>,
    base: &[u8],
    values: &mut [u8],
) -> Result<()> {
    let (simd, base) = (Simd::active(), base.as_chunks::<W>().0);
    let [shift, top @ ..] = blocks.take_array::<3>()?;
    if shift > 15 {
        return Err(invalid("a delta's exponent has no bits"));
    }
    let partition = Partition::new(simd, Classes { shift, top: u16::from_le_bytes(top) }, base);
    let (mut room, mut unread) = (partition.room(), partition.lists.clone());
    for list in &partition.lists {
        blocks.array(element.unrotated(), &mut room[list.clone()], &mut |_| {})?;
    }
    let mut differences = [[0; W]; TILE];
    let tiles = values.as_chunks_mut::<W>().0.chunks_mut(TILE).zip(base.chunks(TILE));
    for ((values, base), bitmaps) in tiles.zip(partition.tiles()) {
        for (unread, bitmap) in unread.iter_mut().zip(bitmaps) {
            let list = &room[unread.start..];
            unread.start += unpack::<W>(simd, list, bitmap, differences.as_flattened_mut());
        }
        compiled_for(
            simd,
            #[inline(always)]
            || {
                for ((to, difference), base) in values.iter_mut().zip(&differences).zip(base) {
                    *to = restore(*difference, *base);
                }
            },
        );
    }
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
