//! A monotone priority queue ordered by lengths.

use super::length::Length;

/// Keys are never below the last one taken, or zero. Equal keys leave in the order
/// in which they came, so that searches spread evenly through ties.
pub(super) struct RadixHeap<L> {
    last: L,
    /// Entries by the highest bit in which their key differs from `last`.
    buckets: Vec<Vec<(L, u32)>>,
    occupied: u128,
    /// How many entries have left bucket 0.
    taken: usize,
}

impl<L: Length> RadixHeap<L> {
    pub fn new() -> Self {
        let buckets = vec![Vec::new(); 8 * size_of::<L>()];
        Self { last: L::ZERO, buckets, occupied: 0, taken: 0 }
    }

    pub fn clear(&mut self) {
        while self.occupied != 0 {
            self.buckets[self.occupied.trailing_zeros() as usize].clear();
            self.occupied &= self.occupied - 1;
        }
        (self.last, self.taken) = (L::ZERO, 0);
    }

    #[inline]
    pub fn push(&mut self, key: L, item: u32) {
        debug_assert!(key >= self.last);
        let bucket = key.parting_bit(self.last);
        self.buckets[bucket].push((key, item));
        self.occupied |= 1 << bucket;
    }

    #[inline]
    pub fn pop(&mut self) -> Option<(L, u32)> {
        if self.taken == self.buckets[0].len() {
            self.advance()?;
        }
        self.taken += 1;
        Some(self.buckets[0][self.taken - 1])
    }

    fn advance(&mut self) -> Option<()> {
        self.buckets[0].clear();
        (self.taken, self.occupied) = (0, self.occupied & !1);
        let bucket = self.occupied.trailing_zeros() as usize;
        let mut entries = std::mem::take(self.buckets.get_mut(bucket)?);
        self.occupied &= self.occupied - 1;
        self.last = entries.iter().map(|&(key, _)| key).min()?;
        entries.drain(..).for_each(|(key, item)| self.push(key, item));
        self.buckets[bucket] = entries;
        Some(())
    }
}
