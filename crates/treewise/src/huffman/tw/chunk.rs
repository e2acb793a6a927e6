//! A chunk's payload: its content, cut into pieces, split into planes and coded as blocks.

use std::cell::Cell;

use twox_hash::XxHash3_64;

use super::Element;
use super::frame::{Header, Shape, damaged, read_field, write_field};
use super::planes::{self, MAX_PLANES};
use crate::huffman::block::{Decoder, Encoder, Layout};
use crate::huffman::machine::room;
use crate::simd::Simd;
use crate::{Error, Result};

/// The elements in a piece, and so the bytes in a block.
const PIECE: usize = 128 << 10;
/// Content is hashed in spans, each while it is in the cache for splitting or joining.
const SPAN: usize = 64 << 10;
/// The first byte of a block in [`Layout::Stored`].
const STORED: u8 = 0;

thread_local!(static PLANES: Cell<Vec<u8>> = Cell::default());

struct Checksum(u64);

impl Checksum {
    fn add(&mut self, content: &[u8]) {
        for span in content.chunks(SPAN) {
            self.0 = XxHash3_64::oneshot_with_seed(self.0, span);
        }
    }

    fn value(self) -> u32 {
        self.0 as u32
    }
}

fn block_count(shape: Shape) -> usize {
    let width = shape.element.width();
    (shape.len / width).div_ceil(PIECE) * width
}

/// Room for `width` planes of `len` bytes, which start in different sets of the cache.
fn plane_room(scratch: &mut Vec<u8>, width: usize, len: usize) -> [&mut [u8]; MAX_PLANES] {
    let stride = len.next_multiple_of(64) + 320;
    let scratch = room(scratch, width * stride + 64);
    let aligned = scratch.as_ptr().align_offset(64);
    let mut planes = scratch[aligned..].chunks_exact_mut(stride);
    std::array::from_fn(|_| planes.next().map_or(&mut [][..], |plane| &mut plane[..len]))
}

/// Writes the chunk for `content`, and returns its length and checksum.
pub fn encode(shape: Shape, content: &[u8], output: &mut [u8]) -> Result<(usize, u32)> {
    let (element, width) = (shape.element, shape.element.width());
    let (header, payload) = output.split_at_mut(shape.header_len());
    let (elements, tail) = content.split_at(content.len() / width * width);
    let room = payload.len();
    let mut blocks =
        BlockWriter { free: payload, field_len: shape.field_len(), left: block_count(shape) };
    blocks.take(tail.len()).copy_from_slice(tail);
    let mut checksum = Checksum(shape.seed());
    let mut encoder = Encoder::new();
    for piece in elements.chunks(PIECE * width) {
        if element == Element::Byte {
            blocks.push_coded(&mut encoder, piece)?;
            checksum.add(piece);
            continue;
        }
        let mut scratch = PLANES.take();
        let (len, noise) = (piece.len() / width, find_noise(element, piece));
        let mut planes = plane_room(&mut scratch, width, len);
        // Until a plane is coded, the place of each block is known, so noise goes straight there.
        let placed = noise[..width - 1].iter().take_while(|&&noise| noise).count();
        planes.iter_mut().take(placed).for_each(|plane| *plane = blocks.push_stored(len));
        for (index, span) in piece.chunks(SPAN).enumerate() {
            planes::split(Simd::active(), element, span, &mut planes, index * SPAN / width);
            checksum.add(span);
        }
        for (plane, noise) in planes.into_iter().zip(noise).take(width).skip(placed) {
            match noise {
                true => blocks.push_stored(len).copy_from_slice(plane),
                false => blocks.push_coded(&mut encoder, plane)?,
            }
        }
        PLANES.set(scratch);
    }
    checksum.add(tail);
    let (payload_len, checksum) = (room - blocks.free.len(), checksum.value());
    shape.write_header(payload_len, checksum, header);
    Ok((header.len() + payload_len, checksum))
}

/// For each plane of `piece`, whether a sample shows that coding it would save about 1% or less,
/// as with most mantissas. It counts equal pairs, which takes a far smaller sample than a code.
fn find_noise(element: Element, piece: &[u8]) -> [bool; MAX_PLANES] {
    const RUN: usize = 64;
    const SAMPLE: usize = 16 * RUN;
    const MAX_PAIRS: usize = SAMPLE * (SAMPLE - 1) / 2 / 256 * 9 / 8;
    let (width, mut noise) = (element.width(), [false; MAX_PLANES]);
    if piece.len() < SAMPLE * width {
        return noise;
    }
    let mut samples = [[0; SAMPLE]; MAX_PLANES];
    let mut planes = samples.each_mut().map(|sample| &mut sample[..]);
    for at in (0..SAMPLE).step_by(RUN) {
        let run =
            &piece[piece.len() / width / (SAMPLE / RUN) * (at / RUN) * width..][..RUN * width];
        planes::split(Simd::active(), element, run, &mut planes, at);
    }
    for (noise, sample) in noise.iter_mut().zip(&samples[..width]) {
        let (mut counts, mut pairs) = ([0u16; 256], 0);
        *noise = sample.chunks(RUN).all(|run| {
            for &byte in run {
                pairs += usize::from(counts[usize::from(byte)]);
                counts[usize::from(byte)] += 1;
            }
            pairs <= MAX_PAIRS
        });
    }
    noise
}

struct BlockWriter<'a> {
    free: &'a mut [u8],
    field_len: usize,
    left: usize,
}

impl<'a> BlockWriter<'a> {
    fn take(&mut self, len: usize) -> &'a mut [u8] {
        self.free.split_off_mut(..len).expect("the output has room for the bound")
    }

    /// The field for the next block's length. The last block runs to the end, so it has none.
    fn next_field(&mut self) -> &'a mut [u8] {
        self.left -= 1;
        self.take(if self.left == 0 { 0 } else { self.field_len })
    }

    fn push_coded(&mut self, encoder: &mut Encoder, bytes: &[u8]) -> Result<()> {
        let field = self.next_field();
        let len = encoder.encode(bytes, self.free)?;
        write_field(self.take(len).len(), field);
        Ok(())
    }

    /// Adds a stored block, and returns the room for its `len` bytes.
    fn push_stored(&mut self, len: usize) -> &'a mut [u8] {
        write_field(1 + len, self.next_field());
        self.take(1)[0] = STORED;
        self.take(len)
    }
}

struct BlockReader<'a> {
    rest: &'a [u8],
    field_len: usize,
    left: usize,
}

impl<'a> BlockReader<'a> {
    fn take(&mut self, len: usize) -> Result<&'a [u8]> {
        self.rest.split_off(..len).ok_or_else(|| Error::invalid("a block overruns its chunk"))
    }

    fn next(&mut self) -> Result<&'a [u8]> {
        self.left -= 1;
        let len = match self.left {
            0 => self.rest.len(),
            _ => read_field(self.take(self.field_len)?),
        };
        self.take(len)
    }
}

/// Fills `content`, which has the header's length, and checks it.
pub fn decode(header: &Header, payload: &[u8], content: &mut [u8]) -> Result<()> {
    decode_observed(header, payload, content, |_, _| {})
}

/// Like [`decode`], and shows `observe` each block with the bytes that it holds.
pub fn decode_observed(
    header: &Header,
    payload: &[u8],
    content: &mut [u8],
    observe: impl FnMut(Layout, &[u8]),
) -> Result<()> {
    let cause = match decode_blocks(header.shape, payload, content, observe) {
        Ok(checksum) if checksum == header.checksum => return Ok(()),
        Ok(_) => "the chunk's checksum is wrong".to_owned(),
        Err(error) => error.to_string(),
    };
    Err(damaged(header.position, cause))
}

fn decode_blocks(
    shape: Shape,
    payload: &[u8],
    content: &mut [u8],
    mut observe: impl FnMut(Layout, &[u8]),
) -> Result<u32> {
    let (element, width) = (shape.element, shape.element.width());
    let (elements, tail) = content.split_at_mut(shape.len / width * width);
    let mut blocks =
        BlockReader { rest: payload, field_len: shape.field_len(), left: block_count(shape) };
    tail.copy_from_slice(blocks.take(tail.len())?);
    let mut checksum = Checksum(shape.seed());
    let mut decoder = Decoder::new();
    for piece in elements.chunks_mut(PIECE * width) {
        if element == Element::Byte {
            let block = blocks.next()?;
            decoder.decode(block, piece)?;
            observe(Layout::of(block)?, piece);
            checksum.add(piece);
            continue;
        }
        let mut scratch = PLANES.take();
        let rooms = plane_room(&mut scratch, width, piece.len() / width);
        let mut planes = [&[][..]; MAX_PLANES];
        for (plane, room) in planes[..width].iter_mut().zip(rooms) {
            let block = blocks.next()?;
            *plane = match block {
                [STORED, bytes @ ..] if bytes.len() == room.len() => bytes,
                _ => decoder.decode(block, room).map(|()| room)?,
            };
            observe(Layout::of(block)?, plane);
        }
        for (index, span) in piece.chunks_mut(SPAN).enumerate() {
            planes::join(Simd::active(), element, &planes, index * SPAN / width, span);
            checksum.add(span);
        }
        PLANES.set(scratch);
    }
    if !blocks.rest.is_empty() {
        return Err(Error::invalid("the chunk is longer than its blocks"));
    }
    checksum.add(tail);
    Ok(checksum.value())
}
