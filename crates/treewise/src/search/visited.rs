//! The two ways to find a state among those already seen.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;

use super::tree::{BATCH, no_memory};
use crate::memory::{prefer_huge_pages, prefetch};
use crate::{Control, Error, Result};

/// A visited set: [`Hashed`] or [`Dense`]. No other type can implement it.
pub trait Visited<S>: Index<S> {}

impl<S, V: Index<S>> Visited<S> for V {}

/// Maps states to their positions in a list that the search owns.
pub trait Index<S> {
    /// The bytes that it needs to hold `count` states.
    fn bytes_for(&self, count: usize) -> usize;

    /// Makes room for `count` states, of which `states` are already in.
    fn reserve(&mut self, states: &[S], count: usize, control: &Control) -> Result<()>;

    /// The hash or the rank of `state`.
    fn key(&self, state: &S) -> u64;

    /// All its slots, and the first to probe for `key`.
    fn slot(&self, key: u64) -> (&[u32], usize);

    /// Starts to load the first slot of `key`.
    #[inline(always)]
    fn prefetch(&self, key: u64) {
        let (slots, first) = self.slot(key);
        prefetch(slots.as_ptr().wrapping_add(first));
    }

    /// The key of `state`, whose first slot starts to load.
    #[inline(always)]
    fn prefetched_key(&self, state: &S) -> u64 {
        let key = self.key(state);
        self.prefetch(key);
        key
    }

    /// The position stored under `key` that `is_it` accepts; or `None`, after inserting `new`.
    fn find_or_insert(
        &mut self,
        key: u64,
        new: u32,
        is_it: impl Fn(usize) -> bool,
    ) -> Result<Option<u32>>;
}

#[inline(always)]
pub(super) fn hash_of(state: &impl Hash) -> u64 {
    // The last product carries every bit of the hash into the top ones, which pick the slot.
    FixedState::default().hash_one(state).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// While a table is rehashed, the budget is checked after this many slots or states.
const REHASH_STRIDE: usize = 1 << 16;

/// The default visited set, for any state that can be hashed. It takes 8 to 16 bytes a state.
#[derive(Default)]
#[doc(alias = "closed set", alias = "transposition table")]
pub struct Hashed {
    /// Probed linearly, and at most half full. A slot is 0, or holds one more than a position in
    /// the bits of `position_mask` and some of the state's hash in the others.
    slots: Vec<u32>,
    position_mask: u32,
    /// What a hash is shifted by to leave its first slot.
    shift: u32,
}

impl Hashed {
    /// Where the search for `state` begins in a table of so many `slots`.
    pub(crate) fn first_slot(state: &impl Hash, slots: usize) -> usize {
        (hash_of(state) >> Self::shift_for(slots)) as usize
    }

    fn shift_for(slots: usize) -> u32 {
        u64::BITS - slots.ilog2()
    }

    fn slots_for(count: usize) -> usize {
        count.checked_next_power_of_two().unwrap_or(usize::MAX).saturating_mul(2)
    }
}

impl<S: Hash + Eq> Index<S> for Hashed {
    fn bytes_for(&self, count: usize) -> usize {
        Self::slots_for(count).saturating_mul(size_of::<u32>())
    }

    fn reserve(&mut self, states: &[S], count: usize, control: &Control) -> Result<()> {
        // The table is rehashed from the states, so the old one can go first.
        let slots = Self::slots_for(count);
        self.slots = Vec::new();
        self.slots.try_reserve_exact(slots).map_err(no_memory)?;
        prefer_huge_pages(&self.slots);
        while self.slots.len() < slots {
            control.check()?;
            self.slots.resize(slots.min(self.slots.len() + REHASH_STRIDE), 0);
        }
        self.position_mask = u32::try_from(self.slots.len() - 1).unwrap_or(u32::MAX);
        self.shift = Self::shift_for(slots);
        let mut keys = [0; BATCH];
        for (first, batch) in (0..).step_by(BATCH).zip(states.chunks(BATCH)) {
            if first % REHASH_STRIDE == 0 {
                control.check()?;
            }
            keys.iter_mut().zip(batch).for_each(|(key, state)| *key = self.prefetched_key(state));
            for (position, &key) in (first..).zip(&keys[..batch.len()]) {
                Index::<S>::find_or_insert(self, key, position as u32, |_| false)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn key(&self, state: &S) -> u64 {
        hash_of(state)
    }

    #[inline(always)]
    fn slot(&self, key: u64) -> (&[u32], usize) {
        (&self.slots, (key >> self.shift) as usize)
    }

    #[inline(always)]
    fn find_or_insert(
        &mut self,
        key: u64,
        new: u32,
        is_it: impl Fn(usize) -> bool,
    ) -> Result<Option<u32>> {
        let Self { ref mut slots, position_mask, shift } = *self;
        let (mut at, tag) = ((key >> shift) as usize, key as u32 & !position_mask);
        loop {
            let Some(slot) = slots.get_mut(at) else {
                at = 0;
                continue;
            };
            if *slot == 0 {
                *slot = tag | (new + 1);
                return Ok(None);
            }
            let position = (*slot ^ tag).wrapping_sub(1);
            if position < position_mask && is_it(position as usize) {
                return Ok(Some(position));
            }
            at += 1;
        }
    }
}

/// The visited set of [`Search::dense`](super::Search::dense): an array indexed by rank.
pub struct Dense<R> {
    rank: R,
    ranks: usize,
    /// One more than each rank's position, so that untouched zero pages mean "not seen".
    positions: Vec<u32>,
}

impl<R> Dense<R> {
    pub(super) fn new(ranks: usize, rank: R) -> Self {
        Self { rank, ranks, positions: Vec::new() }
    }
}

#[cold]
fn bad_rank(rank: u64, ranks: usize) -> Error {
    Error::invalid(if rank < ranks as u64 {
        format!("two different states have the rank {rank}")
    } else {
        format!("a state has the rank {rank}, but ranks must be below {ranks}")
    })
}

impl<S: Eq, R: Fn(&S) -> usize> Index<S> for Dense<R> {
    fn bytes_for(&self, _: usize) -> usize {
        self.ranks.saturating_mul(size_of::<u32>())
    }

    fn reserve(&mut self, _: &[S], _: usize, _: &Control) -> Result<()> {
        if self.positions.is_empty() {
            self.positions = bytemuck::allocation::try_zeroed_vec(self.ranks).map_err(no_memory)?;
            prefer_huge_pages(&self.positions);
        }
        Ok(())
    }

    #[inline(always)]
    fn key(&self, state: &S) -> u64 {
        (self.rank)(state) as u64
    }

    #[inline(always)]
    fn slot(&self, key: u64) -> (&[u32], usize) {
        (&self.positions, key as usize)
    }

    #[inline(always)]
    fn find_or_insert(
        &mut self,
        key: u64,
        new: u32,
        is_it: impl Fn(usize) -> bool,
    ) -> Result<Option<u32>> {
        match self.positions.get_mut(key as usize) {
            Some(slot @ 0) => {
                *slot = new + 1;
                Ok(None)
            }
            Some(&mut slot) if is_it(slot as usize - 1) => Ok(Some(slot - 1)),
            _ => Err(bad_rank(key, self.ranks)),
        }
    }
}
