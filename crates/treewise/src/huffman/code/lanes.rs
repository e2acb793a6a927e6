//! Decodes one stream of bits at several places side by side, so that the CPU can overlap the
//! look-ups.
//!
//! A lane starts at a guess, most likely inside a word. Huffman codes fall back into step by
//! themselves, as a rule within a few words (Klein and Wiseman use this for parallel decoding). So
//! the true reading goes on word by word until it meets a lane's, and takes over the rest. Where
//! the two never meet, the lane's work is dropped, which costs time but not exactness.

use std::collections::VecDeque;
use std::ops::{Range, RangeInclusive};

use super::in_parts;
use super::prefix::{BATCH, Code, Reader};
use crate::arch::materialize;
use crate::memory::prefer_huge_pages;
use crate::simd::{Simd, compiled_for};
use crate::{Control, Error, Result};

const LANES: usize = 5;
/// The bits that one look-up sees, and the look-ups that one load serves.
const WIDTH: usize = 13;
const LOOKUPS: usize = 4;
const ROUND_BITS: usize = WIDTH * LOOKUPS;
const ROUNDS_UNCHECKED: usize = 12;
/// The most bytes that one look-up gives.
const RUN: usize = 4;
/// The bits that a lane takes on at a time. Stretches shrink towards the end of the stream.
const STRETCH: RangeInclusive<usize> = 1 << 11..=1 << 18;
/// The words after which two readings that have not met are given up on.
const PATIENCE: usize = 1 << 14;
/// Every stretch may start by reading the longest word, so that must be short beside a stretch.
pub const MAX_WORD: usize = *STRETCH.start();
const BITS_FOR_A_THREAD: usize = 1 << 21;

/// For each string of `WIDTH` bits: the bytes of the whole words that start it, how many those
/// are, and their bits. Both are 0 where no word fits.
#[derive(Clone, Debug)]
pub struct Table {
    bytes: [[u8; RUN]; 1 << WIDTH],
    counts: [u8; 1 << WIDTH],
    lengths: [u8; 1 << WIDTH],
    /// Words start only at multiples of this.
    stride: usize,
    shortest: usize,
}

impl Table {
    pub fn new(code: &Code, bytes: &[u8]) -> Box<Self> {
        let lengths = || code.lengths();
        let shortest = lengths().min().unwrap_or(1);
        let stride =
            (1..=shortest.min(64)).rfind(|&n| lengths().all(|len| len % n == 0)).unwrap_or(1);
        let mut first = [(0, u32::MAX / 2); 1 << WIDTH];
        for (&byte, symbol) in bytes.iter().zip(0..) {
            if let Some((word, len)) = code.short_word(symbol, WIDTH as u32) {
                let spare = WIDTH - len as usize;
                first[(word as usize) << spare..][..1 << spare].fill((byte, len));
            }
        }
        let (bytes, zeros) = ([[0; RUN]; 1 << WIDTH], [0; 1 << WIDTH]);
        let mut table = Box::new(Self { bytes, counts: zeros, lengths: zeros, stride, shortest });
        for index in 0..1 << WIDTH {
            let mut used = 0;
            for slot in &mut table.bytes[index] {
                let (byte, len) = first[(index << used) % (1 << WIDTH)];
                if used + len > WIDTH as u32 {
                    break;
                }
                (*slot, used) = (byte, used + len);
                table.counts[index] += 1;
            }
            table.lengths[index] = used as u8;
        }
        table
    }

    #[inline(always)]
    fn index(window: u64) -> usize {
        (window >> (64 - WIDTH)) as usize
    }

    #[inline(always)]
    fn lacks(&self, window: u64) -> bool {
        self.counts[Self::index(window)] == 0
    }
}

/// One lane's reading of a part of the stream.
#[derive(Default)]
struct Stretch {
    /// Its place in the order of stretches.
    number: usize,
    start: usize,
    /// It stops at its first word boundary from here on.
    end: usize,
    position: usize,
    buffer: Vec<u8>,
    len: usize,
}

/// Runs every lane until one reaches its end or a word that is not in the table.
#[inline(always)]
fn advance(table: &Table, input: &[u8], lanes: &mut [Stretch; LANES]) {
    let left = lanes.iter().map(|lane| lane.end - lane.position).min().unwrap_or(0);
    let mut rounds = left.div_ceil(ROUND_BITS);
    for lane in lanes.iter() {
        assert!((lane.position + rounds * ROUND_BITS) / 8 + 8 <= input.len());
        assert!(lane.len + rounds * LOOKUPS * RUN <= lane.buffer.len());
    }
    let window_at = |position: usize| {
        // SAFETY: a round moves a lane by at most `ROUND_BITS`, for which the input is checked.
        let eight = unsafe { input.as_ptr().add(position / 8).cast::<[u8; 8]>().read() };
        // The marker in the lowest bit counts how far the window moves.
        u64::from_be_bytes(eight) << (position % 8) | 1
    };
    let mut outputs: [*mut u8; LANES] =
        std::array::from_fn(|lane| lanes[lane].buffer.as_mut_ptr().wrapping_add(lanes[lane].len));
    while rounds > 0 {
        // A lane that is stuck stands still, so it is enough to look for one now and then.
        for _ in 0..rounds.min(ROUNDS_UNCHECKED) {
            let mut windows: [u64; LANES] =
                std::array::from_fn(|lane| window_at(lanes[lane].position));
            for _ in 0..LOOKUPS {
                for (window, output) in windows.iter_mut().zip(&mut outputs) {
                    let index = Table::index(*window);
                    // SAFETY: a look-up writes and moves by at most `RUN` bytes, for which the
                    // buffer is checked.
                    unsafe { output.cast::<[u8; RUN]>().write(table.bytes[index]) };
                    *window = window.wrapping_shl(table.lengths[index].into());
                    *output = output.wrapping_add(table.counts[index].into());
                    materialize(window, output);
                }
            }
            for (lane, window) in lanes.iter_mut().zip(windows) {
                lane.position += window.trailing_zeros() as usize;
            }
        }
        let stuck = lanes.iter().any(|lane| table.lacks(window_at(lane.position)));
        rounds = if stuck { 0 } else { rounds.saturating_sub(ROUNDS_UNCHECKED) };
    }
    for (lane, output) in lanes.iter_mut().zip(outputs) {
        lane.len = output.addr() - lane.buffer.as_ptr().addr();
    }
}

impl Stretch {
    /// Reads the next word the slow way. If there is none, the stretch ends: whether the bits are
    /// at fault, or only the guess, the true reading will tell.
    fn read_word(&mut self, source: Source) {
        match source.reader.read(&mut self.position) {
            Some(symbol) => {
                self.buffer[self.len] = source.alphabet[symbol as usize];
                self.len += 1;
            }
            None => self.end = self.position,
        }
    }
}

/// Bits to decode, and what decodes them.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub simd: Simd,
    pub table: &'a Table,
    pub reader: Reader<'a>,
    /// The byte of each symbol.
    pub alphabet: &'a [u8],
    pub control: &'a Control,
}

/// A reading without gaps. It is the true one if it starts at the first bit.
struct Reading<'a> {
    source: Source<'a>,
    start: usize,
    position: usize,
    bytes: Vec<u8>,
}

impl Reading<'_> {
    /// Reads to the first word boundary from `end` on.
    fn read_to(&mut self, end: usize) -> Result<()> {
        let Source { table, reader, alphabet, control, .. } = self.source;
        let mut next_check = self.position + BATCH;
        while self.position < end {
            if self.position >= next_check {
                control.check()?;
                next_check += BATCH;
            }
            let mut window = reader.bits.peek(self.position);
            if self.position + ROUND_BITS <= end && !table.lacks(window) {
                for _ in 0..LOOKUPS {
                    let index = Table::index(window);
                    let len = self.bytes.len() + usize::from(table.counts[index]);
                    self.bytes.extend_from_slice(&table.bytes[index]);
                    self.bytes.truncate(len);
                    window <<= table.lengths[index];
                    self.position += usize::from(table.lengths[index]);
                }
                continue;
            }
            let symbol =
                reader.read(&mut self.position).ok_or_else(|| reader.fault(self.position))?;
            self.bytes.push(alphabet[symbol as usize]);
        }
        Ok(())
    }

    /// Reads on until it meets another reading of `span` as `bytes`, and then takes the rest of that.
    fn join(&mut self, span: Range<usize>, bytes: &[u8]) -> Result<()> {
        let mut guess = span.start;
        for skipped in 0..bytes.len().min(PATIENCE) {
            self.read_to(guess)?;
            if self.position == guess {
                self.bytes.extend_from_slice(&bytes[skipped..]);
                self.position = span.end;
                break;
            }
            self.source.reader.read(&mut guess);
        }
        Ok(())
    }

    fn join_stretch(&mut self, stretch: &Stretch) -> Result<()> {
        self.join(stretch.start..stretch.position, &stretch.buffer[..stretch.len])
    }

    /// Allocates for reading to `end`, at a little above the rate so far.
    fn reserve(&mut self, end: usize) -> Result<()> {
        let rate = self.bytes.len() as f64 / (self.position - self.start + 1) as f64;
        let rest = (end.saturating_sub(self.position) as f64 * rate) as usize;
        self.source.control.check_memory(self.bytes.len() + rest)?;
        let lacks_room = self.bytes.capacity() - self.bytes.len() < rest;
        if lacks_room && self.bytes.try_reserve_exact(rest + rest / 4).is_ok() {
            prefer_huge_pages(&self.bytes);
        }
        Ok(())
    }

    /// Reads to about `end` in lanes, and keeps room for reading to `room_end`.
    fn read_in_lanes(&mut self, end: usize, room_end: usize) -> Result<()> {
        let source @ Source { simd, table, control, .. } = self.source;
        if end - self.position < 2 * LANES * STRETCH.start() {
            self.bytes.reserve(end / 3);
            return Ok(());
        }
        let bits = source.reader.bits;
        let (mut next_start, mut next_number) = (self.position, 0);
        let mut next_stretch = |mut buffer: Vec<u8>| {
            let size = ((end - next_start) / (2 * LANES)).clamp(*STRETCH.start(), *STRETCH.end());
            let (start, number) = (next_start, next_number);
            let end = end.min(start + size - size % table.stride);
            (next_start, next_number) = (end, number + 1);
            // Enough for all that it can decode, and for the most that `advance` may count on.
            let room = size / table.shortest + (size / ROUND_BITS + 2) * LOOKUPS * RUN;
            buffer.resize(buffer.len().max(room), 0);
            Stretch { number, start, end, position: start, buffer, len: 0 }
        };
        let mut lanes: [Stretch; LANES] = std::array::from_fn(|_| next_stretch(vec![]));
        // Finished stretches wait here, in order, for those before them.
        let (mut finished, mut joined) = (VecDeque::<Stretch>::new(), 0);
        let mut spare_buffers = vec![];
        while lanes.iter().all(|lane| lane.position < lane.end) {
            compiled_for(
                simd,
                #[inline(always)]
                || advance(table, bits.as_bytes(), &mut lanes),
            );
            for lane in &mut lanes {
                while lane.position < lane.end && table.lacks(bits.peek(lane.position)) {
                    lane.read_word(source);
                }
                if lane.position >= lane.end {
                    control.check()?;
                    let next = next_stretch(spare_buffers.pop().unwrap_or_default());
                    let place = finished.partition_point(|other| other.number < lane.number);
                    finished.insert(place, std::mem::replace(lane, next));
                }
            }
            while let Some(stretch) = finished.pop_front_if(|stretch| stretch.number == joined) {
                self.join_stretch(&stretch)?;
                self.reserve(room_end)?;
                spare_buffers.push(stretch.buffer);
                joined += 1;
            }
        }
        finished.extend(lanes);
        finished.make_contiguous().sort_by_key(|stretch| stretch.number);
        finished.iter().try_for_each(|stretch| self.join_stretch(stretch))
    }
}

/// Decodes all the bits. Threads take a part each, from a guess, just as lanes do.
pub fn decode(source: Source) -> Result<Vec<u8>> {
    let len = source.reader.bits.len();
    // Lanes overshoot by up to a round, and load eight bytes at a time.
    let lanes_end = len.saturating_sub(2 * ROUND_BITS + 128);
    let read_part = |part: Range<usize>| {
        let start = part.start - part.start % source.table.stride;
        let mut reading = Reading { source, start, position: start, bytes: vec![] };
        // A fault only ends the part early; the true reading meets it again if it is real.
        let outcome = reading.read_in_lanes(part.end, if start == 0 { len } else { part.end });
        if let Err(Error::GaveUp(stop)) = outcome { Err(Error::GaveUp(stop)) } else { Ok(reading) }
    };
    let mut parts = in_parts(lanes_end, BITS_FOR_A_THREAD, read_part).into_iter();
    let mut message = parts.next().expect("there is at least one part")?;
    for part in parts {
        let Reading { start, position, bytes, .. } = part?;
        message.join(start..position, &bytes)?;
    }
    message.read_to(len)?;
    Ok(message.bytes)
}
