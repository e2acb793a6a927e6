//! Elements as their changes from those of a base.

mod changes;
mod differences;
mod grid;

use self::changes::Changes;
use self::grid::Floats;
use super::Element;
use super::array::{BlockReader, BlockWriter, SPAN, invalid};
use super::select::{Background, OVERSHOOT, by_width, unpack};
use super::spare::Spare;
use crate::Result;
use crate::simd::Simd;

/// In the first byte of a delta: a bitmap comes first, and only what it marks is stored.
const HAS_BITMAP: u8 = 1;
/// Likewise: the elements are not taken as floats.
const HAS_DIFFERENCES: u8 = 2;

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
    let (simd, width) = (Simd::active(), element.width());
    let has_bitmap = by_width!(width, bitmap_pays(values, base));
    let floats = Some(element).filter(|&element| are_floats(element, base));
    blocks
        .put(&[HAS_BITMAP * u8::from(has_bitmap) + HAS_DIFFERENCES * u8::from(floats.is_none())])?;
    let moves = |values: &[u8], base: &[u8], fineness, blocks: &mut BlockWriter<'_>| match floats {
        None => by_width!(width, differences::encode(simd, element, values, base, blocks)),
        Some(Element::Bf16) => Floats::<2, 7>::encode(simd, values, base, fineness, blocks),
        Some(Element::F32) => Floats::<4, 23>::encode(simd, values, base, fineness, blocks),
        Some(_) => Floats::<2, 10>::encode(simd, values, base, fineness, blocks),
    };
    if !has_bitmap {
        return moves(values, base, 1, blocks);
    }
    let mut changed = Spare::new(values.len() + OVERSHOOT);
    let changes = by_width!(width, Changes::encode(simd, values, base, &mut changed, blocks))?;
    // Rounding makes the moves that remain look larger than they were, so their grid is finer.
    moves(&changed[..changes.base().len()], changes.base(), 2, blocks)
}

/// A few hundred of `elements`, in short runs.
fn sample<const W: usize>(elements: &[u8]) -> impl Iterator<Item = &[u8; W]> {
    const RUN: usize = 16;
    const RUNS: usize = 32;
    let elements = elements.as_chunks().0;
    elements.chunks((elements.len() / RUNS).max(RUN)).flat_map(|stretch| stretch.iter().take(RUN))
}

/// Whether a sample has enough elements that stayed the same.
fn bitmap_pays<const W: usize>(values: &[u8], base: &[u8]) -> bool {
    let weight = |(value, base): (&[u8; W], _)| {
        // Without a bitmap, a wide element or a zero takes many bits to say that it stayed.
        let is_costly = W > 2 || W == 2 && value[0] | value[W - 1] << 1 == 0;
        i32::from(value == base) * if is_costly { 32 } else { 1 }
    };
    sample(values).zip(sample(base)).map(|pair| 4 * weight(pair) - 1).sum::<i32>() > 0
}

fn are_floats(element: Element, base: &[u8]) -> bool {
    match element {
        Element::Bf16 | Element::F32 => true,
        // As f16, a small negative integer is not a number.
        Element::Bits16 => sample::<2>(base).all(|value| u16::from_le_bytes(*value) <= 0xfc00),
        _ => false,
    }
}

/// Fills `values`, which are whole elements, as are those of `base`. `seen` is as in
/// [`BlockWriter::array`].
pub fn decode(
    element: Element,
    blocks: &mut BlockReader<'_, '_>,
    base: &[u8],
    values: &mut [u8],
    seen: &mut dyn FnMut(&[u8]),
) -> Result<()> {
    if blocks.rest.is_empty() {
        values.copy_from_slice(base);
        seen(values);
        return Ok(());
    }
    let (simd, width) = (Simd::active(), element.width());
    let [kind] = blocks.take_array()?;
    let moves = |blocks: &mut BlockReader<'_, '_>,
                 base: &[u8],
                 values: &mut [u8],
                 seen: &mut dyn FnMut(&[u8])| {
        match (kind & !HAS_BITMAP, element) {
            (0, Element::Bf16) => Floats::<2, 7>::decode(simd, blocks, base, values, seen),
            (0, Element::Bits16) => Floats::<2, 10>::decode(simd, blocks, base, values, seen),
            (0, Element::F32) => Floats::<4, 23>::decode(simd, blocks, base, values, seen),
            (HAS_DIFFERENCES, _) => {
                by_width!(width, differences::decode(simd, element, blocks, base, values))
                    .map(|()| seen(values))
            }
            _ => Err(invalid("a delta is of no known kind")),
        }
    };
    if kind & HAS_BITMAP == 0 {
        return moves(blocks, base, values, seen);
    }
    let changes = by_width!(width, Changes::decode(simd, blocks, base))?;
    let mut changed = Spare::new(changes.base().len() + OVERSHOOT);
    let list = &mut changed[..changes.base().len()];
    moves(blocks, changes.base(), list, &mut |_| {})?;
    let (mut unread, bitmaps) = (&changed[..], changes.bitmap().chunks(SPAN / width / 64));
    for ((span, base), bitmap) in values.chunks_mut(SPAN).zip(base.chunks(SPAN)).zip(bitmaps) {
        unread =
            &unread[by_width!(width, unpack(simd, unread, bitmap, Background::of(base), span))..];
        seen(span);
    }
    Ok(())
}
