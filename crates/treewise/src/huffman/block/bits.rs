//! Streams of bits, the lowest bit of each byte first.

use std::hint::select_unpredictable;

/// Writes whole words, and drops what does not fit: [`Writer::finish`] tells.
pub(super) struct Writer<'a> {
    words: &'a mut [[u8; 8]],
    position: usize,
    /// The bits so far of the word that holds `position`.
    word: u64,
}

impl<'a> Writer<'a> {
    pub fn new(output: &'a mut [u8]) -> Self {
        Self { words: output.as_chunks_mut().0, position: 0, word: 0 }
    }

    /// Appends `count` bits, at most 64. The higher ones of `bits` must be zero.
    #[inline(always)]
    pub fn put(&mut self, bits: u64, count: u32) {
        let (index, used) = (self.position / 64, self.position % 64);
        let word = self.word | bits << used;
        if let Some(slot) = self.words.get_mut(index) {
            *slot = word.to_le_bytes();
        }
        self.position += count as usize;
        self.word = select_unpredictable(self.position / 64 == index, word, spill(bits, used));
    }

    /// Appends every bit of `words`.
    #[inline(always)]
    pub fn put_words(&mut self, words: &[[u8; 8]]) {
        let (Some(first), Some(last)) = (words.first(), words.last()) else { return };
        let (index, used) = (self.position / 64, self.position % 64);
        if let Some(slots) = self.words.get_mut(index..index + words.len()) {
            slots[0] = (self.word | u64::from_le_bytes(*first) << used).to_le_bytes();
            for ((slot, before), word) in slots[1..].iter_mut().zip(words).zip(&words[1..]) {
                let (before, word) = (u64::from_le_bytes(*before), u64::from_le_bytes(*word));
                *slot = (spill(before, used) | word << used).to_le_bytes();
            }
        }
        self.position += 64 * words.len();
        self.word = spill(u64::from_le_bytes(*last), used);
    }

    /// The number of bytes written, or `None` if they did not fit.
    #[inline(always)]
    pub fn finish(self) -> Option<usize> {
        *self.words.get_mut(self.position / 64)? = self.word.to_le_bytes();
        Some(self.position.div_ceil(8))
    }
}

/// The bits that `bits << used` loses.
#[inline(always)]
fn spill(bits: u64, used: usize) -> u64 {
    bits >> 1 >> (63 - used)
}

/// Reads zeros past the end: compare [`Reader::bytes_read`] with the length afterwards.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    bytes: &'a [u8],
    position: usize,
    /// The last eight bytes, or all if there are fewer.
    tail: u64,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let last = &bytes[bytes.len().saturating_sub(8)..];
        Self { bytes, position: 0, tail: little_endian(last) }
    }

    /// The next 64 bits, of which `count` are consumed.
    #[inline(always)]
    pub fn take_unmasked(&mut self, count: u32) -> u64 {
        let (at, skip) = (self.position / 8, self.position % 8);
        let tail_start = self.bytes.len().saturating_sub(8);
        let bits = if at < tail_start {
            // SAFETY: `at` lies before the last eight bytes, so nine bytes start there.
            let nine = unsafe { self.bytes.get_unchecked(at..at + 9) };
            word(&nine[..8]) >> skip | word(&nine[1..]) << (8 - skip)
        } else {
            self.tail.unbounded_shr((self.position - 8 * tail_start) as u32)
        };
        self.position += count as usize;
        bits
    }

    /// The next `count` bits, fewer than 64.
    #[inline(always)]
    pub fn take(&mut self, count: u32) -> u64 {
        self.take_unmasked(count) & ((1 << count) - 1)
    }

    /// Fills `words` with the next bits.
    #[inline(always)]
    pub fn take_words(&mut self, words: &mut [[u8; 8]]) {
        let (at, skip) = (self.position / 8, self.position % 8);
        let Some(bytes) = self.bytes.get(at..at + 8 * words.len() + 1) else {
            return words.iter_mut().for_each(|word| *word = self.take_unmasked(64).to_le_bytes());
        };
        self.position += 64 * words.len();
        let pairs = bytes.as_chunks::<8>().0.iter().zip(bytes[1..].as_chunks::<8>().0);
        for (slot, (low, high)) in words.iter_mut().zip(pairs) {
            *slot = (word(low) >> skip | word(high) << (8 - skip)).to_le_bytes();
        }
    }

    pub fn bytes_read(&self) -> usize {
        self.position.div_ceil(8)
    }
}

#[inline(always)]
fn word(bytes: &[u8]) -> u64 {
    u64::from_le_bytes(bytes.try_into().expect("a word has eight bytes"))
}

/// The number in at most eight `bytes`.
pub(super) fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}
