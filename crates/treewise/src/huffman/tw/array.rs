//! Arrays as blocks: byte planes, or a bitmap of the elements that differ from a common one.

use twox_hash::XxHash3_64;

use super::Element;
use super::frame::{read_field, write_field};
use super::planes::{self, MAX_PLANES};
use super::sample::{Threshold, common_value, find_noise};
use super::select::{self, Background, OVERSHOOT, by_width, mark, pack, unpack};
use super::spare::Spare;
use crate::huffman::block::{Decoder, Encoder, Layout};
use crate::simd::Simd;
use crate::{Error, InputKind, Result};

/// Content is hashed in spans, each while it is in the cache for splitting or joining.
pub const SPAN: usize = 64 << 10;
/// The first byte of a block in [`Layout::Stored`].
const STORED: u8 = 0;
/// Plus the width, the first byte of the block that opens a sparse array.
const SPARSE: u8 = 0x80;
/// The most sparse arrays that lie one within another.
pub const MAX_NESTING: usize = 8;

pub struct Checksum(pub u64);

impl Checksum {
    pub fn add(&mut self, content: &[u8]) {
        for span in content.chunks(SPAN) {
            self.0 = XxHash3_64::oneshot_with_seed(self.0, span);
        }
    }

    pub fn value(self) -> u32 {
        self.0 as u32
    }
}

/// Room for `width` planes of `len` bytes, which start in different sets of the cache.
struct PlaneRoom(Spare, usize);

impl PlaneRoom {
    fn stride(len: usize) -> usize {
        len.next_multiple_of(64) + 320
    }

    fn new(width: usize, len: usize) -> Self {
        Self(Spare::new(width * Self::stride(len)), len)
    }

    fn planes(&mut self) -> [&mut [u8]; MAX_PLANES] {
        let (len, mut planes) = (self.1, self.0.chunks_exact_mut(Self::stride(self.1)));
        std::array::from_fn(|_| planes.next().map_or(&mut [][..], |plane| &mut plane[..len]))
    }
}

/// Writes a payload. Each method gives `None` once the room runs out.
pub struct BlockWriter<'a> {
    pub free: &'a mut [u8],
    field_len: usize,
    /// How many more sparse arrays may nest.
    nesting: usize,
    encoder: Encoder,
}

impl<'a> BlockWriter<'a> {
    pub fn new(free: &'a mut [u8], field_len: usize, nesting: usize) -> Self {
        Self { free, field_len, nesting, encoder: Encoder::new() }
    }

    /// Adds bytes that are no block.
    pub fn put(&mut self, bytes: &[u8]) -> Option<()> {
        self.free.split_off_mut(..bytes.len()).map(|room| room.copy_from_slice(bytes))
    }

    /// Adds an array. `seen` gets all of `values`, in order and in multiples of a span.
    pub fn array(
        &mut self,
        element: Element,
        values: &[u8],
        seen: &mut dyn FnMut(&[u8]),
    ) -> Option<()> {
        if values.is_empty() {
            return Some(());
        }
        if element != Element::Byte && !self.sparse(element, values, Threshold::WIDE)? {
            return self.planes(element, values, seen);
        }
        if element == Element::Byte {
            self.bytes(values)?;
        }
        seen(values);
        Some(())
    }

    pub fn bytes(&mut self, values: &[u8]) -> Option<()> {
        self.sparse_or_coded(values, Threshold::BYTES)
    }

    /// Adds `bits` as an array of bytes.
    pub fn bitmap(&mut self, bits: &[u8]) -> Option<()> {
        self.sparse_or_coded(bits, Threshold::BITMAP)
    }

    fn sparse_or_coded(&mut self, values: &[u8], threshold: Threshold) -> Option<()> {
        if values.is_empty() || self.sparse(Element::Byte, values, threshold)? {
            return Some(());
        }
        let encoder = &mut self.encoder;
        sized(&mut self.free, self.field_len, |room| encoder.encode(values, room).ok())
    }

    /// Adds what `fill` writes, after its length, which `fill` returns.
    pub fn sized(&mut self, fill: impl FnOnce(&mut [u8]) -> Option<usize>) -> Option<()> {
        sized(&mut self.free, self.field_len, fill)
    }

    /// Adds a length.
    pub fn field(&mut self, len: usize) -> Option<()> {
        self.free.split_off_mut(..self.field_len).map(|field| write_field(len, field))
    }

    fn planes(
        &mut self,
        element: Element,
        values: &[u8],
        seen: &mut dyn FnMut(&[u8]),
    ) -> Option<()> {
        let (width, noise) = (element.width(), find_noise(element, values));
        let len = values.len() / width;
        let mut room = PlaneRoom::new(width, len);
        let mut planes = room.planes();
        // Until a plane is coded, the place of each block is known, so noise goes straight there.
        let placed = noise[..width].iter().take_while(|&&noise| noise).count();
        for plane in &mut planes[..placed] {
            *plane = self.block(STORED, len)?;
        }
        for (index, span) in values.chunks(SPAN).enumerate() {
            planes::split(Simd::active(), element, span, &mut planes, index * SPAN / width);
            seen(span);
        }
        for (plane, noise) in planes.into_iter().zip(noise).take(width).skip(placed) {
            match noise {
                true => self.block(STORED, len)?.copy_from_slice(plane),
                false => self.bytes(plane)?,
            }
        }
        Some(())
    }

    /// Adds `values` as a sparse array if that pays, and says whether it did.
    fn sparse(&mut self, element: Element, values: &[u8], threshold: Threshold) -> Option<bool> {
        let (simd, width) = (Simd::active(), element.width());
        let Some(fill) = common_value(width, values, threshold).filter(|_| self.nesting > 0) else {
            return Some(false);
        };
        let (fill, len) = (&fill[..width], values.len() / width);
        let mut bitmap = Spare::new(8 * len.div_ceil(64));
        let words = bitmap.as_chunks_mut().0;
        by_width!(width, mark(simd, values, Background::filled(fill, &mut [0; _]), words));
        let others = select::count(simd, words);
        if !threshold.is_met(len, len - others) || width == 1 && others == 0 {
            return Some(false);
        }
        let mut list = Spare::new(others * width + OVERSHOOT);
        by_width!(width, pack(simd, values, words, &mut list));
        self.block(SPARSE + width as u8, width)?.copy_from_slice(fill);
        self.nesting -= 1;
        self.bitmap(&bitmap[..len.div_ceil(8)])?;
        self.array(element, &list[..others * width], &mut |_| {})?;
        self.nesting += 1;
        Some(true)
    }

    /// Adds a block that starts with `tag`, and returns the room for its other `len` bytes.
    fn block(&mut self, tag: u8, len: usize) -> Option<&'a mut [u8]> {
        self.field(1 + len)?;
        self.put(&[tag])?;
        self.free.split_off_mut(..len)
    }
}

fn sized(
    free: &mut &mut [u8],
    field_len: usize,
    fill: impl FnOnce(&mut [u8]) -> Option<usize>,
) -> Option<()> {
    let field = free.split_off_mut(..field_len)?;
    let len = fill(free)?;
    write_field(free.split_off_mut(..len)?.len(), field);
    Some(())
}

/// Is shown the name of each block's layout, and the bytes that it holds.
pub type Observer<'a> = dyn FnMut(&'static str, &[u8]) + 'a;

/// Reads a payload.
pub struct BlockReader<'a, 'o> {
    pub rest: &'a [u8],
    field_len: usize,
    /// In version 1, the blocks that are left: the last has no length, and runs to the end.
    left: Option<usize>,
    nesting: usize,
    decoder: Decoder,
    observe: &'a mut Observer<'o>,
}

pub fn invalid(cause: &str) -> Error {
    InputKind::Damaged.because(cause)
}

impl<'a, 'o> BlockReader<'a, 'o> {
    pub fn new(
        rest: &'a [u8],
        field_len: usize,
        left: Option<usize>,
        observe: &'a mut Observer<'o>,
    ) -> Self {
        let nesting = if left.is_some() { 0 } else { MAX_NESTING };
        Self { rest, field_len, left, nesting, decoder: Decoder::new(), observe }
    }

    pub fn take(&mut self, len: usize) -> Result<&'a [u8]> {
        self.rest.split_off(..len).ok_or_else(|| invalid("a block overruns its chunk"))
    }

    pub fn take_array<const LEN: usize>(&mut self) -> Result<[u8; LEN]> {
        Ok(self.take(LEN)?.try_into().expect("that many were taken"))
    }

    /// Fills `values` from an array. `seen` is as in [`BlockWriter::array`].
    pub fn array(
        &mut self,
        element: Element,
        values: &mut [u8],
        seen: &mut dyn FnMut(&[u8]),
    ) -> Result<()> {
        if values.is_empty() {
            return Ok(());
        }
        if element != Element::Byte && !self.is_sparse(element.width()) {
            return self.planes(element, values, seen);
        }
        match element {
            Element::Byte => self.bytes(values)?,
            _ => self.sparse(element, values)?,
        }
        seen(values);
        Ok(())
    }

    pub fn bytes(&mut self, values: &mut [u8]) -> Result<()> {
        if let Some(stored) = self.plane(values)? {
            values.copy_from_slice(stored);
        }
        Ok(())
    }

    /// Fills `room` from an array of bytes, or gives them where they lie if they are stored.
    fn plane(&mut self, room: &mut [u8]) -> Result<Option<&'a [u8]>> {
        if room.is_empty() {
            return Ok(None);
        }
        if self.is_sparse(1) {
            return self.sparse(Element::Byte, room).map(|()| None);
        }
        let block = self.next()?;
        let stored = match block {
            [STORED, bytes @ ..] if bytes.len() == room.len() => Some(bytes),
            _ => self.decoder.decode(block, room).map(|()| None)?,
        };
        (self.observe)(Layout::of(block)?.name(), stored.unwrap_or(room));
        Ok(stored)
    }

    fn planes(
        &mut self,
        element: Element,
        values: &mut [u8],
        seen: &mut dyn FnMut(&[u8]),
    ) -> Result<()> {
        let width = element.width();
        let mut room = PlaneRoom::new(width, values.len() / width);
        let mut planes = [&[][..]; MAX_PLANES];
        for (plane, room) in planes[..width].iter_mut().zip(room.planes()) {
            *plane = self.plane(room)?.unwrap_or(room);
        }
        for (index, span) in values.chunks_mut(SPAN).enumerate() {
            planes::join(Simd::active(), element, &planes, index * SPAN / width, span);
            seen(span);
        }
        Ok(())
    }

    fn is_sparse(&self, width: usize) -> bool {
        self.nesting > 0 && self.rest.get(self.field_len) == Some(&(SPARSE + width as u8))
    }

    fn sparse(&mut self, element: Element, values: &mut [u8]) -> Result<()> {
        let (simd, width) = (Simd::active(), element.width());
        let fill = self.next()?.get(1..).filter(|fill| fill.len() == width);
        let fill = fill.ok_or_else(|| invalid("a sparse array's fill is not one element"))?;
        (self.observe)("sparse", &[]);
        self.nesting -= 1;
        let len = values.len() / width;
        let mut bitmap = Spare::new(8 * len.div_ceil(64));
        let (bits, padding) = bitmap.split_at_mut(len.div_ceil(8));
        self.bytes(bits)?;
        padding.fill(0);
        if bits.get(len / 8).is_some_and(|last| last >> (len % 8) != 0) {
            return Err(invalid("a bitmap selects elements past its end"));
        }
        let words = bitmap.as_chunks().0;
        let others = select::count(simd, words) * width;
        let mut list = Spare::new(others + OVERSHOOT);
        self.array(element, &mut list[..others], &mut |_| {})?;
        self.nesting += 1;
        by_width!(width, unpack(simd, &list, words, Background::filled(fill, &mut [0; _]), values));
        Ok(())
    }

    /// A length.
    pub fn field(&mut self) -> Result<usize> {
        self.take(self.field_len).map(read_field)
    }

    /// The bytes that follow their length.
    fn next(&mut self) -> Result<&'a [u8]> {
        self.left = self.left.map(|left| left - 1);
        let len = match self.left {
            Some(0) => self.rest.len(),
            _ => self.field()?,
        };
        self.take(len)
    }
}
