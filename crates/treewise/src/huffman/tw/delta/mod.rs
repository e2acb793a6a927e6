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

/// The first byte of a delta: every element is stored, or a bitmap and those that changed.
const ALL: u8 = 0;
const CHANGED: u8 = 1;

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
    if !by_width!(width, bitmap_pays(values, base)) {
        blocks.put(&[ALL])?;
        return encode_moves(simd, element, values, base, 1, blocks);
    }
    blocks.put(&[CHANGED])?;
    let mut changed = Spare::new(values.len() + OVERSHOOT);
    let changes = by_width!(width, Changes::encode(simd, values, base, &mut changed, blocks))?;
    // Rounding makes the moves that remain look larger than they were, so their grid is finer.
    encode_moves(simd, element, &changed[..changes.base().len()], changes.base(), 2, blocks)
}

/// Whether a sample has enough elements that stayed the same.
fn bitmap_pays<const W: usize>(values: &[u8], base: &[u8]) -> bool {
    const RUN: usize = 16;
    const RUNS: usize = 32;
    let (values, base) = (values.as_chunks::<W>().0, base.as_chunks::<W>().0);
    let (mut sampled, mut weight) = (0, 0);
    for start in (0..values.len()).step_by((values.len() / RUNS).max(RUN)) {
        for (value, base) in values[start..].iter().zip(&base[start..]).take(RUN) {
            // Without a bitmap, a wide element or a zero takes many bits to say that it stayed.
            let is_costly = W > 2 || W == 2 && value[0] | value[W - 1] << 1 == 0;
            weight += usize::from(value == base) * if is_costly { 32 } else { 1 };
            sampled += 1;
        }
    }
    4 * weight > sampled
}

fn encode_moves(
    simd: Simd,
    element: Element,
    values: &[u8],
    base: &[u8],
    fineness: u32,
    blocks: &mut BlockWriter<'_>,
) -> Option<()> {
    match element {
        Element::Bf16 => Floats::<2, 7>::encode(simd, values, base, fineness, blocks),
        Element::Bits16 => Floats::<2, 10>::encode(simd, values, base, fineness, blocks),
        Element::F32 => Floats::<4, 23>::encode(simd, values, base, fineness, blocks),
        _ => by_width!(element.width(), differences::encode(simd, element, values, base, blocks)),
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
    let changes = match blocks.take_array()? {
        [ALL] => return decode_moves(simd, element, blocks, base, values, seen),
        [CHANGED] => by_width!(width, Changes::decode(simd, blocks, base))?,
        _ => return Err(invalid("a delta is of no known kind")),
    };
    let mut changed = Spare::new(changes.base().len() + OVERSHOOT);
    let list = &mut changed[..changes.base().len()];
    decode_moves(simd, element, blocks, changes.base(), list, &mut |_| {})?;
    let (mut unread, bitmaps) = (&changed[..], changes.bitmap().chunks(SPAN / width / 64));
    for ((span, base), bitmap) in values.chunks_mut(SPAN).zip(base.chunks(SPAN)).zip(bitmaps) {
        unread =
            &unread[by_width!(width, unpack(simd, unread, bitmap, Background::of(base), span))..];
        seen(span);
    }
    Ok(())
}

fn decode_moves(
    simd: Simd,
    element: Element,
    blocks: &mut BlockReader<'_, '_>,
    base: &[u8],
    values: &mut [u8],
    seen: &mut dyn FnMut(&[u8]),
) -> Result<()> {
    match element {
        Element::Bf16 => Floats::<2, 7>::decode(simd, blocks, base, values, seen),
        Element::Bits16 => Floats::<2, 10>::decode(simd, blocks, base, values, seen),
        Element::F32 => Floats::<4, 23>::decode(simd, blocks, base, values, seen),
        _ => by_width!(element.width(), differences::decode(simd, element, blocks, base, values))
            .map(|()| seen(values)),
    }
}
