//! The two ways to find a state among those already seen.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;

use crate::memory::{prefer_huge_pages, prefetch};
use crate::{Error, Result};

/// A visited set: [`Hashed`] or [`Dense`].
pub trait Visited<S>: Index<S> {}

impl<S, V: Index<S>> Visited<S> for V {}

/// Maps states to their positions in a list that the search owns.
pub trait Index<S> {
    /// The bytes that it needs to hold `count` states.
    fn bytes_for(&self, count: usize) -> usize;

    /// Makes room for `count` states, of which `states` are already in.
    fn reserve(&mut self, states: &[S], count: usize) -> Result<()>;

    /// Where to look for `state`. Starts to fetch that place.
    fn key(&self, state: &S) -> u64;

    /// The position of `state`; or `None`, after noting that it comes next in `states`.
    fn find_or_note(&mut self, key: u64, state: &S, states: &[S]) -> Result<Option<u32>>;
}

#[inline(always)]
pub(super) fn hash_of(state: &impl Hash) -> u64 {
    // The last product carries every bit of the hash into the top ones, which pick the bucket.
    FixedState::default().hash_one(state).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

const SLOTS: usize = 12;
const MEAN_LOAD: usize = 8;
static ONLY_SLOT: [[u8; 16]; SLOTS] = {
    let mut masks = [[0; 16]; SLOTS];
    let mut slot = 0;
    while slot < SLOTS {
        masks[slot][slot] = 0xff;
        slot += 1;
    }
    masks
};

/// One cache line, so that one prefetch serves a whole look-up.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct Bucket {
    /// Seven hash bits for each used slot, with the top bit set.
    tags: [u8; 16],
    positions: [u32; SLOTS],
}

impl Bucket {
    /// A bit for each slot that has `tag`.
    #[inline(always)]
    fn matches(&self, tag: u8) -> u32 {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: SSE2 is part of x86-64.
        unsafe {
            use std::arch::x86_64::*;
            _mm_movemask_epi8(_mm_cmpeq_epi8(bytemuck::cast(self.tags), _mm_set1_epi8(tag as i8)))
                as u32
        }
        #[cfg(not(target_arch = "x86_64"))]
        (0..SLOTS).fold(0, |mask, slot| mask | u32::from(self.tags[slot] == tag) << slot)
    }

    #[inline(always)]
    fn try_push(&mut self, tag: u8, position: u32) -> bool {
        let used = self.matches(0).trailing_zeros() as usize;
        if used < SLOTS {
            // All tags are stored at once: a look-up that follows a one-byte store would stall.
            self.tags = std::array::from_fn(|slot| self.tags[slot] | ONLY_SLOT[used][slot] & tag);
            self.positions[used] = position;
        }
        used < SLOTS
    }
}

/// The default visited set, for any state that can be hashed. It takes 8 to 16 bytes a state.
#[derive(Default)]
pub struct Hashed {
    buckets: Vec<Bucket>,
}

impl Hashed {
    #[inline(always)]
    fn home(&self, key: u64) -> usize {
        (((key >> 32) * self.buckets.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    fn after(&self, bucket: usize) -> usize {
        if bucket + 1 == self.buckets.len() { 0 } else { bucket + 1 }
    }

    #[inline(always)]
    fn tag(key: u64) -> u8 {
        (key >> 24) as u8 | 0x80
    }
}

impl<S: Hash + Eq> Index<S> for Hashed {
    fn bytes_for(&self, count: usize) -> usize {
        count.div_ceil(MEAN_LOAD) * size_of::<Bucket>()
    }

    fn reserve(&mut self, states: &[S], count: usize) -> Result<()> {
        // The table is rebuilt from the states, so the old one can go first.
        self.buckets = Vec::new();
        self.buckets
            .try_reserve_exact(count.div_ceil(MEAN_LOAD))
            .map_err(super::tree::no_memory)?;
        prefer_huge_pages(&self.buckets);
        self.buckets.resize(count.div_ceil(MEAN_LOAD), Bucket::default());
        let mut keys = [0; 32];
        let mut position = 0;
        for batch in states.chunks(keys.len()) {
            keys.iter_mut().zip(batch).for_each(|(key, state)| *key = self.key(state));
            for &key in &keys[..batch.len()] {
                let mut bucket = self.home(key);
                while !self.buckets[bucket].try_push(Self::tag(key), position) {
                    bucket = self.after(bucket);
                }
                position += 1;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn key(&self, state: &S) -> u64 {
        let key = hash_of(state);
        prefetch(self.buckets.as_ptr().wrapping_add(self.home(key)));
        key
    }

    #[inline(always)]
    fn find_or_note(&mut self, key: u64, state: &S, states: &[S]) -> Result<Option<u32>> {
        let mut at = self.home(key);
        loop {
            let bucket = &mut self.buckets[at];
            let mut matches = bucket.matches(Self::tag(key));
            while matches != 0 {
                let position = bucket.positions[matches.trailing_zeros() as usize];
                if states[position as usize] == *state {
                    return Ok(Some(position));
                }
                matches &= matches - 1;
            }
            if bucket.try_push(Self::tag(key), states.len() as u32) {
                return Ok(None);
            }
            at = self.after(at);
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
    Error::Input(if rank < ranks as u64 {
        format!("two different states have the rank {rank}")
    } else {
        format!("a state has the rank {rank}, but ranks must be below {ranks}")
    })
}

impl<S: Eq, R: Fn(&S) -> usize> Index<S> for Dense<R> {
    fn bytes_for(&self, _: usize) -> usize {
        self.ranks.saturating_mul(size_of::<u32>())
    }

    fn reserve(&mut self, _: &[S], _: usize) -> Result<()> {
        if self.positions.is_empty() {
            self.positions =
                bytemuck::allocation::try_zeroed_vec(self.ranks).map_err(super::tree::no_memory)?;
            prefer_huge_pages(&self.positions);
        }
        Ok(())
    }

    #[inline(always)]
    fn key(&self, state: &S) -> u64 {
        let rank = (self.rank)(state);
        prefetch(self.positions.as_ptr().wrapping_add(rank));
        rank as u64
    }

    #[inline(always)]
    fn find_or_note(&mut self, key: u64, state: &S, states: &[S]) -> Result<Option<u32>> {
        match self.positions.get_mut(key as usize) {
            Some(entry @ 0) => {
                *entry = states.len() as u32 + 1;
                Ok(None)
            }
            Some(&mut entry) if states[entry as usize - 1] == *state => Ok(Some(entry - 1)),
            _ => Err(bad_rank(key, self.ranks)),
        }
    }
}
