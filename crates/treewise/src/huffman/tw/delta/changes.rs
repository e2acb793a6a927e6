//! Which elements differ from their bases.
//!
//! A small move is rounded away in a large float, so small ones change far more often. The bitmap
//! is therefore split into classes by the base's magnitude, and each class has its own codes.

use crate::Result;
use crate::huffman::block::{MASKED, MaskedReader, MaskedWriter};
use crate::huffman::tw::array::{BlockReader, BlockWriter, invalid};
use crate::huffman::tw::select::{self, Background, OVERSHOOT, mark, pack};
use crate::huffman::tw::spare::Spare;
use crate::simd::{Simd, compiled_for, marks};

const CLASSES: usize = 4;
/// The elements that are sorted at a time.
const TILE: usize = 8 * MASKED;

/// The least magnitude in each class but the last, whose is 0.
#[derive(Clone, Copy)]
struct Classes([u8; CLASSES - 1]);

impl Classes {
    fn choose<const W: usize>(base: &[[u8; W]]) -> Self {
        const SAMPLE: usize = 256;
        // Fewer elements do not repay the tables of several classes.
        if base.len() < 16 * SAMPLE {
            return Self([0; _]);
        }
        // An odd stride falls in with no row length.
        let stride = (base.len() / SAMPLE - 1) | 1;
        let mut sample: [u8; SAMPLE] = std::array::from_fn(|at| magnitude(base[at * stride]));
        sample.sort_unstable();
        // The zeros of pruned weights stay, so they are kept apart.
        Self([65, 25, 8].map(|percent| sample[SAMPLE * percent / 100].max(1)))
    }

    /// A bitmap of each class in `tile`.
    #[inline(always)]
    fn sort<const W: usize>(self, tile: &[[u8; W]], bitmaps: &mut [[u8; MASKED]; CLASSES]) {
        let mut magnitudes = [0; TILE];
        magnitudes.iter_mut().zip(tile).for_each(|(to, base)| *to = magnitude(*base));
        for (index, group) in magnitudes.as_chunks().0.iter().enumerate() {
            let mut left = !u64::MAX.unbounded_shl(tile.len().saturating_sub(64 * index) as u32);
            for (class, bitmap) in bitmaps.iter_mut().enumerate() {
                let least = self.0.get(class).map_or(0, |least| *least);
                let word = left & marks(group, |magnitude| magnitude >= least);
                bitmap.as_chunks_mut().0[index] = word.to_le_bytes();
                left ^= word;
            }
        }
    }
}

/// The eight bits after the sign.
#[inline(always)]
fn magnitude<const W: usize>(value: [u8; W]) -> u8 {
    match value[..] {
        [.., low, high] => (u16::from_le_bytes([low, high]) >> 7) as u8,
        _ => value[0] << 1,
    }
}

/// A bit for each element, set if it changed, and the bases of those that did.
pub struct Changes {
    bitmap: Spare,
    base: Spare,
    len: usize,
}

impl Changes {
    fn room<const W: usize>(base: &[u8]) -> Self {
        let bitmap = Spare::new((base.len() / W).div_ceil(TILE) * MASKED);
        Self { bitmap, base: Spare::new(base.len() + OVERSHOOT), len: 0 }
    }

    pub fn bitmap(&self) -> &[select::Word] {
        self.bitmap.as_chunks().0
    }

    pub fn base(&self) -> &[u8] {
        &self.base[..self.len]
    }

    /// Writes which of `values` changed, and lists those at the front of `changed`, which has
    /// [`OVERSHOOT`] bytes more.
    pub fn encode<const W: usize>(
        simd: Simd,
        values: &[u8],
        base: &[u8],
        changed: &mut [u8],
        blocks: &mut BlockWriter<'_>,
    ) -> Option<Self> {
        let (classes, mut changes) =
            (Classes::choose::<W>(base.as_chunks().0), Self::room::<W>(base));
        let mut rooms = [(); CLASSES].map(|()| Spare::new(changes.bitmap.len() + 8));
        let mut writers = rooms.each_mut().map(|room| MaskedWriter::new(simd, room));
        let mut members = [[0; MASKED]; CLASSES];
        let tiles = values.chunks(TILE * W).zip(base.chunks(TILE * W));
        for ((values, base), bitmap) in tiles.zip(changes.bitmap.as_chunks_mut::<MASKED>().0) {
            bitmap.fill(0);
            let words = bitmap.as_chunks_mut().0;
            mark::<W>(simd, values, Background::of(base), words);
            pack::<W>(simd, values, words, &mut changed[changes.len..]);
            changes.len += pack::<W>(simd, base, words, &mut changes.base[changes.len..]);
            compiled_for(
                simd,
                #[inline(always)]
                || classes.sort::<W>(base.as_chunks().0, &mut members),
            );
            writers.iter_mut().zip(&members).for_each(|(to, members)| to.put(bitmap, members));
        }
        let lens = writers.map(|writer| writer.finish().expect("a class has room for all"));
        blocks.put(&classes.0)?;
        for (room, len) in rooms.iter().zip(lens) {
            blocks.field(len)?;
            blocks.bitmap(&room[..len])?;
        }
        Some(changes)
    }

    pub fn decode<const W: usize>(
        simd: Simd,
        blocks: &mut BlockReader<'_, '_>,
        base: &[u8],
    ) -> Result<Self> {
        let (classes, mut changes) = (Classes(blocks.take_array()?), Self::room::<W>(base));
        let wrong_length = || invalid("a delta's bitmap does not fit its base");
        let mut strings = Vec::with_capacity(CLASSES);
        for _ in 0..CLASSES {
            let len = Some(blocks.field()?).filter(|&len| len <= changes.bitmap.len());
            let mut string = Spare::new(len.ok_or_else(wrong_length)?);
            blocks.bytes(&mut string)?;
            strings.push(string);
        }
        let mut readers: [_; CLASSES] =
            std::array::from_fn(|class| MaskedReader::new(simd, &strings[class]));
        let (mut members, mut bits) = ([[0; MASKED]; CLASSES], [0; MASKED]);
        for (base, bitmap) in base.chunks(TILE * W).zip(changes.bitmap.as_chunks_mut::<MASKED>().0)
        {
            bitmap.fill(0);
            compiled_for(
                simd,
                #[inline(always)]
                || {
                    classes.sort::<W>(base.as_chunks().0, &mut members);
                    for (reader, members) in readers.iter_mut().zip(&members) {
                        reader.take(&mut bits, members);
                        bitmap.iter_mut().zip(&bits).for_each(|(all, bits)| *all |= bits);
                    }
                },
            );
            let list = &mut changes.base[changes.len..];
            changes.len += pack::<W>(simd, base, bitmap.as_chunks().0, list);
        }
        let is_read =
            readers.iter().zip(&strings).all(|(at, string)| at.bytes_read() == string.len());
        is_read.then_some(changes).ok_or_else(wrong_length)
    }
}
