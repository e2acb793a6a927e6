//! Floats as steps from their bases, on a grid that suits how far they moved.
//!
//! Training moves weights by like amounts whatever their size. So the number of steps has one
//! distribution, and one Huffman code. Where a float lies within its cell is noise, and is stored
//! plainly: the smaller the float, the more bits that takes.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod cells;

pub use self::cells::Floats;
use self::cells::{TILE, Tile};
use crate::Result;
use crate::huffman::block::{MASKED, MaskedReader, MaskedWriter};
use crate::huffman::tw::array::{BlockReader, BlockWriter, SPAN, invalid};
use crate::huffman::tw::spare::Spare;
use crate::memory::prefetch_later;
use crate::simd::{Simd, compiled_for};

/// The floats that are worked on at a time.
type Batch = [u8; MASKED];

/// `bytes` as a batch. If they are too few, they are repeated in `room`.
fn padded<'a>(bytes: &'a [u8], room: &'a mut Batch) -> &'a Batch {
    bytes.first_chunk().unwrap_or_else(|| {
        room.chunks_mut(bytes.len()).for_each(|part| part.copy_from_slice(&bytes[..part.len()]));
        room
    })
}

fn tiles<const W: usize>(bytes: &[u8]) -> &[Tile<W>] {
    bytes.as_chunks().0.as_chunks().0
}

fn tiles_mut<const W: usize>(bytes: &mut [u8]) -> &mut [Tile<W>] {
    bytes.as_chunks_mut().0.as_chunks_mut().0
}

impl<const W: usize, const M: u32> Floats<W, M> {
    const TILES: usize = MASKED / W / TILE;

    /// Room for the steps and the pitches of so many bytes, in whole batches.
    fn room(len: usize) -> (Spare, Spare) {
        let tiles = len.div_ceil(MASKED) * Self::TILES;
        (Spare::new(tiles * TILE), Spare::new(tiles))
    }

    /// Writes `values` against as many of a `base`. For `fineness`, see [`pitch`](Self::pitch).
    pub fn encode(
        simd: Simd,
        values: &[u8],
        base: &[u8],
        fineness: u32,
        blocks: &mut BlockWriter<'_>,
    ) -> Option<()> {
        let ((mut steps, mut pitches), count) = (Self::room(values.len()), values.len() / W);
        blocks.sized(|room| {
            let mut plain = MaskedWriter::new(simd, room);
            let [mut masks, mut last_values, mut last_base] = [[0; MASKED]; 3];
            let outputs = steps.chunks_mut(MASKED / W).zip(pitches.chunks_mut(Self::TILES));
            let inputs = values.chunks(MASKED).zip(base.chunks(MASKED));
            for ((steps, pitches), (values, base)) in outputs.zip(inputs) {
                let len = values.len();
                let pair = (padded(values, &mut last_values), padded(base, &mut last_base));
                [values, base].into_iter().for_each(prefetch_later);
                Self::measure_batch(simd, pair, fineness, pitches, steps, &mut masks);
                masks[len..].fill(0);
                plain.put(pair.0, &masks);
            }
            plain.finish()
        })?;
        blocks.bytes(&pitches[..count.div_ceil(TILE)])?;
        blocks.bytes(&steps[..count])
    }

    fn measure_batch(
        simd: Simd,
        (values, base): (&Batch, &Batch),
        fineness: u32,
        pitches: &mut [u8],
        steps: &mut [u8],
        masks: &mut Batch,
    ) {
        let (values, base, masks) = (tiles(values), tiles(base), tiles_mut(masks));
        let steps = steps.as_chunks_mut().0;
        compiled_for(
            simd,
            #[inline(always)]
            || {
                for tile in 0..Self::TILES {
                    pitches[tile] = Self::pitch(&values[tile], &base[tile], fineness);
                }
            },
        );
        for tile in 0..Self::TILES {
            let (pair, pitch) = ((&values[tile], &base[tile]), pitches[tile].into());
            match simd.level() {
                #[cfg(target_arch = "x86_64")]
                // SAFETY: `simd` proves that the CPU has the level.
                level if level >= crate::simd::Level::Avx2 => unsafe {
                    avx2::measure::<W, M>(pair, pitch, &mut steps[tile], &mut masks[tile]);
                },
                _ => Self::measure(pair, pitch, &mut steps[tile], &mut masks[tile]),
            }
        }
    }

    /// Fills `values`. `seen` is as in [`BlockWriter::array`].
    pub fn decode(
        simd: Simd,
        blocks: &mut BlockReader<'_, '_>,
        base: &[u8],
        values: &mut [u8],
        seen: &mut dyn FnMut(&[u8]),
    ) -> Result<()> {
        // What follows the plain bits lets vectors read past their end.
        let plain_len = blocks.field()?;
        let mut plain = MaskedReader::new(simd, blocks.rest);
        blocks.take(plain_len)?;
        let ((mut steps, mut pitches), count) = (Self::room(values.len()), values.len() / W);
        blocks.bytes(&mut pitches[..count.div_ceil(TILE)])?;
        blocks.bytes(&mut steps[..count])?;
        let moves = steps.chunks(MASKED / W).zip(pitches.chunks(Self::TILES));
        let mut inputs = moves.zip(base.chunks(MASKED));
        for span in values.chunks_mut(SPAN) {
            for (values, (moves, base)) in span.chunks_mut(MASKED).zip(&mut inputs) {
                [&*values, base].into_iter().for_each(prefetch_later);
                Self::restore_batch(simd, moves, base, &mut plain, values);
            }
            seen(span);
        }
        let adds_up = plain.bytes_read() == plain_len;
        adds_up.then_some(()).ok_or_else(|| invalid("a delta's plain bits do not add up"))
    }

    fn restore_batch(
        simd: Simd,
        (steps, pitches): (&[u8], &[u8]),
        base: &[u8],
        plain: &mut MaskedReader<'_>,
        values: &mut [u8],
    ) {
        let steps = steps.as_chunks().0;
        #[cfg(target_arch = "x86_64")]
        if simd.level() >= crate::simd::Level::Avx2
            && values.len() == MASKED
            && let Some((bits, start)) = plain.ahead()
        {
            let (base, values) = (tiles(base), tiles_mut(values));
            // SAFETY: `simd` proves that the CPU has the level.
            let end = unsafe { avx2::restore::<W, M>((steps, base), pitches, bits, start, values) };
            return plain.skip(end - start);
        }
        let _ = simd;
        let [mut last_base, mut corners, mut masks, mut bits] = [[0; MASKED]; 4];
        let base = tiles(padded(base, &mut last_base));
        let outputs = tiles_mut(&mut corners).iter_mut().zip(tiles_mut(&mut masks));
        for (tile, (corners, masks)) in outputs.enumerate() {
            Self::walk((&steps[tile], &base[tile]), pitches[tile].into(), corners, masks);
        }
        masks[values.len()..].fill(0);
        plain.take(&mut bits, &masks);
        for ((value, corner), bits) in values.iter_mut().zip(corners).zip(bits) {
            *value = corner | bits;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    /// Moves of all sizes, across zero, and to and from what is no number.
    fn check<const W: usize, const M: u32>(random: &mut Random, count: usize) {
        let (mut values, mut base) = (Vec::new(), Vec::new());
        let (centre, reach) = (random.bits() as u32, random.below(M as usize + 6));
        for _ in 0..count {
            let old = centre ^ random.bits() as u32 & (Floats::<W, M>::SIGN | ((8 << M) - 1));
            let old =
                [old, old, old, 0, random.bits() as u32][random.below(5).min(random.below(9))];
            let near = old.wrapping_add(random.below(2 << reach) as u32).wrapping_sub(1 << reach);
            let new = if random.below(300) == 0 { random.bits() as u32 } else { near };
            values.extend(&new.to_le_bytes()[..W]);
            base.extend(&old.to_le_bytes()[..W]);
        }
        let encode = |simd| {
            let mut payload = vec![0; 2 * values.len() + 100];
            let mut blocks = BlockWriter::new(&mut payload, 3, 0);
            Floats::<W, M>::encode(simd, &values, &base, 1, &mut blocks).unwrap();
            let free = blocks.free.len();
            payload[..payload.len() - free].to_vec()
        };
        let payload = encode(Simd::PORTABLE);
        for simd in Simd::available() {
            assert!(encode(simd) == payload);
            let (mut restored, observe) = (vec![0; values.len()], &mut |_, _: &[u8]| {});
            let mut blocks = BlockReader::new(&payload, 3, None, observe);
            Floats::<W, M>::decode(simd, &mut blocks, &base, &mut restored, &mut |_| {}).unwrap();
            assert!(restored == values && blocks.rest.is_empty());
        }
    }

    #[test]
    fn every_level_writes_the_portable_bytes_and_reads_them() {
        let mut random = Random::new(1);
        for count in [0, 1, 127, 128, 129, 512, 513].into_iter().chain([6000; 60]) {
            check::<2, 7>(&mut random, count);
            check::<2, 10>(&mut random, count);
            check::<4, 23>(&mut random, count);
        }
    }
}
