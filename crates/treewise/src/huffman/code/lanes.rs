//! Decodes one stream of bits at several places side by side, so that the CPU can overlap the
//! look-ups.
//!
//! A lane starts at a guess, most likely inside a word. Huffman codes fall back into step by
//! themselves, as a rule within a few words (Klein and Wiseman use this for parallel decoding). So
//! the true reading goes on word by word until it meets a lane's, and takes over the rest. Where
//! the two never meet, the lane's work is dropped, which costs time but not exactness.

use std::collections::VecDeque;

use super::prefix::{Code, Reader};
use crate::huffman::machine::compiled_for;
use crate::memory::prefer_huge_pages;
use crate::simd::Simd;
use crate::{Control, Result};

const LANES: usize = 5;
/// The bits that one look-up sees, and the look-ups that one load serves.
const WIDTH: usize = 12;
const LOOKUPS: usize = 4;
const ROUND_BITS: usize = WIDTH * LOOKUPS;
/// The most bytes that one look-up gives.
const RUN: usize = 4;
/// The bits that a lane takes on at a time. Stretches shrink towards the end of the stream.
const STRETCH: std::ops::RangeInclusive<usize> = 1 << 11..=1 << 17;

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
        let lengths = || code.words().iter().map(String::len);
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
    let rounds = left.div_ceil(ROUND_BITS);
    for lane in lanes.iter() {
        assert!((lane.position + rounds * ROUND_BITS) / 8 + 8 <= input.len());
        assert!(lane.len + rounds * LOOKUPS * RUN <= lane.buffer.len());
    }
    let mut positions: [usize; LANES] = std::array::from_fn(|lane| lanes[lane].position);
    let starts: [*mut u8; LANES] = std::array::from_fn(|lane| lanes[lane].buffer.as_mut_ptr());
    let mut outputs: [*mut u8; LANES] =
        std::array::from_fn(|lane| starts[lane].wrapping_add(lanes[lane].len));
    for _ in 0..rounds {
        let mut windows = positions.map(
            #[inline(always)]
            |position| {
                // SAFETY: a round moves a lane by at most `ROUND_BITS`, for which the input is checked.
                let eight = unsafe { input.as_ptr().add(position / 8).cast::<[u8; 8]>().read() };
                // The marker in the lowest bit counts how far the window moves.
                u64::from_be_bytes(eight) << (position % 8) | 1
            },
        );
        let mut stuck = false;
        for lookup in 0..LOOKUPS {
            for (window, output) in windows.iter_mut().zip(&mut outputs) {
                let index = (*window >> (64 - WIDTH)) as usize;
                let count = table.counts[index];
                // SAFETY: a look-up writes and moves by at most `RUN` bytes, for which the buffer
                // is checked.
                unsafe {
                    output.cast::<[u8; RUN]>().write(table.bytes[index]);
                    *output = output.add(count.into());
                }
                *window = window.wrapping_shl(table.lengths[index].into());
                stuck |= lookup == LOOKUPS - 1 && count == 0;
            }
        }
        for (position, window) in positions.iter_mut().zip(windows) {
            *position += window.trailing_zeros() as usize;
        }
        if stuck {
            break;
        }
    }
    for (index, lane) in lanes.iter_mut().enumerate() {
        (lane.position, lane.len) =
            (positions[index], outputs[index].addr() - starts[index].addr());
    }
}

/// The true reading.
struct Message<'a> {
    reader: Reader<'a>,
    alphabet: &'a [u8],
    position: usize,
    bytes: Vec<u8>,
}

impl Message<'_> {
    #[inline(always)]
    fn read_word(&mut self) -> Result<()> {
        let symbol =
            self.reader.read(&mut self.position).ok_or_else(|| self.reader.fault(self.position))?;
        self.bytes.push(self.alphabet[symbol as usize]);
        Ok(())
    }

    /// Reads on until it meets `stretch`, and then takes the rest of that.
    fn join(&mut self, stretch: &Stretch) -> Result<()> {
        let mut guess = stretch.start;
        for skipped in 0..stretch.len {
            while self.position < guess {
                self.read_word()?;
            }
            if self.position == guess {
                self.bytes.extend_from_slice(&stretch.buffer[skipped..stretch.len]);
                self.position = stretch.position;
                break;
            }
            self.reader.read(&mut guess);
        }
        Ok(())
    }

    /// Allocates for the whole message, at a little above the rate so far.
    fn reserve(&mut self) {
        let rate = self.bytes.len() as f64 / self.position as f64;
        let rest = ((self.reader.bits.len() - self.position) as f64 * rate * 1.25) as usize;
        if self.bytes.try_reserve(rest).is_ok() {
            prefer_huge_pages(&self.bytes);
        }
    }
}

/// Decodes all the bits of `reader`, where symbol `i` stands for `alphabet[i]`.
pub fn decode(
    simd: Simd,
    table: &Table,
    reader: Reader,
    alphabet: &[u8],
    control: &Control,
) -> Result<Vec<u8>> {
    let bits = reader.bits;
    // Lanes overshoot by up to a round, and load eight bytes at a time.
    let lanes_end = bits.len().saturating_sub(2 * ROUND_BITS + 128);
    let (mut next_start, mut next_number) = (0, 0);
    let mut next_stretch = |mut buffer: Vec<u8>| {
        let size = ((lanes_end - next_start) / (2 * LANES)).clamp(*STRETCH.start(), *STRETCH.end());
        let (start, number) = (next_start, next_number);
        let end = lanes_end.min(start + size - size % table.stride);
        (next_start, next_number) = (end, number + 1);
        // Enough for all that it can decode, and for the most that `advance` may count on.
        let room = size / table.shortest + (size / ROUND_BITS + 2) * LOOKUPS * RUN;
        buffer.resize(buffer.len().max(room), 0);
        Stretch { number, start, end, position: start, buffer, len: 0 }
    };
    let mut message = Message { reader, alphabet, position: 0, bytes: vec![] };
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
            if table.counts[(bits.peek(lane.position) >> (64 - WIDTH)) as usize] == 0 {
                match reader.read(&mut lane.position) {
                    Some(symbol) => {
                        lane.buffer[lane.len] = alphabet[symbol as usize];
                        lane.len += 1;
                    }
                    // Whether the bits are at fault, or only the guess, the true reading will tell.
                    None => lane.end = lane.position,
                }
            }
            if lane.position < lane.end {
                continue;
            }
            control.check()?;
            let done =
                std::mem::replace(lane, next_stretch(spare_buffers.pop().unwrap_or_default()));
            finished.insert(finished.partition_point(|other| other.number < done.number), done);
            while let Some(stretch) = finished.pop_front_if(|stretch| stretch.number == joined) {
                message.join(&stretch)?;
                if joined % 64 == 0 && message.position > 0 {
                    message.reserve();
                }
                spare_buffers.push(stretch.buffer);
                joined += 1;
            }
        }
    }
    finished.extend(lanes);
    finished.make_contiguous().sort_by_key(|stretch| stretch.number);
    finished.iter().try_for_each(|stretch| message.join(stretch))?;
    while message.position < bits.len() {
        message.read_word()?;
    }
    Ok(message.bytes)
}
