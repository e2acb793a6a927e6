//! A radix heap with 64 buckets a level: O(1) for keys near the smallest.

const DIGIT_BITS: u32 = 6;
const LEVELS: usize = u64::BITS.div_ceil(DIGIT_BITS) as usize;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Entry {
    key: u64,
    node: u32,
    next: u32,
}

/// Gives the smallest key first, and the newest among equals. A key below the last one popped
/// counts as equal to it, which keeps A\* right under an inconsistent estimate.
pub(super) struct RadixHeap {
    floor: u64,
    /// An entry's level is the highest digit in which it differs from `floor`; that digit is its bucket.
    heads: [[u32; 64]; LEVELS],
    occupied: [u64; LEVELS],
    entries: Vec<Entry>,
    free: u32,
}

impl RadixHeap {
    pub fn new() -> Self {
        Self {
            floor: 0,
            heads: [[NONE; 64]; LEVELS],
            occupied: [0; LEVELS],
            entries: Vec::with_capacity(32),
            free: NONE,
        }
    }

    #[inline(always)]
    pub fn push(&mut self, key: u64, node: u32) {
        let key = key.max(self.floor);
        let slot = match self.entries.get(self.free as usize) {
            Some(unused) => std::mem::replace(&mut self.free, unused.next),
            None => {
                self.entries.push(Entry { key, node, next: NONE });
                self.entries.len() as u32 - 1
            }
        };
        self.link(slot, key, node);
    }

    #[inline(always)]
    fn link(&mut self, slot: u32, key: u64, node: u32) {
        let level = ((key ^ self.floor) | 1).ilog2() / DIGIT_BITS;
        let digit = (key >> (level * DIGIT_BITS)) as usize % 64;
        let next = std::mem::replace(&mut self.heads[level as usize][digit], slot);
        self.entries[slot as usize] = Entry { key, node, next };
        self.occupied[level as usize] |= 1 << digit;
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<u32> {
        if self.occupied[0] == 0 {
            self.refill()?;
        }
        let digit = self.occupied[0].trailing_zeros() as usize % 64;
        let slot = self.heads[0][digit];
        let entry = self.entries[slot as usize];
        self.heads[0][digit] = entry.next;
        self.occupied[0] &= !(u64::from(entry.next == NONE) << digit);
        self.entries[slot as usize].next = std::mem::replace(&mut self.free, slot);
        self.floor = entry.key;
        Some(entry.node)
    }

    /// Spreads the nearest bucket over the levels below it.
    fn refill(&mut self) -> Option<()> {
        let level = self.occupied.iter().position(|&digits| digits != 0)?;
        let digit = self.occupied[level].trailing_zeros() as usize;
        self.occupied[level] &= !(1 << digit);
        // Linking reverses a list, so reverse it once first, while looking for its smallest key.
        let mut slot = std::mem::replace(&mut self.heads[level][digit], NONE);
        let mut reversed = NONE;
        self.floor = u64::MAX;
        while let Some(entry) = self.entries.get_mut(slot as usize) {
            self.floor = self.floor.min(entry.key);
            (slot, entry.next, reversed) = (entry.next, reversed, slot);
        }
        while let Some(&Entry { key, node, next }) = self.entries.get(reversed as usize) {
            self.link(reversed, key, node);
            reversed = next;
        }
        Some(())
    }
}
