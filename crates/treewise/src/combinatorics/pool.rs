//! How many there are of each item.

use std::iter::repeat_n;

use crate::{Error, Result};

/// What a space draws from. A number converts to that many distinct items. For a list of your own
/// values, take [`Items::pool`](super::Items::pool).
#[doc(alias = "multiset")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(untagged))]
pub enum Pool {
    /// One each of the indices `0..n`.
    Distinct(usize),
    /// How many copies there are of each index, at least one. Copies cannot be told apart.
    Repeated(Vec<usize>),
}

impl Pool {
    /// The most items that a space takes, copies included. Arrangements of at most
    /// [`MAX_SPARSE_K`](Self::MAX_SPARSE_K) distinct items may draw from up to `u32::MAX`.
    pub const MAX_ITEMS: usize = 10_000_000;
    /// The most that can be drawn from more than [`MAX_ITEMS`](Self::MAX_ITEMS) items.
    pub const MAX_SPARSE_K: usize = 10_000;

    /// How many different items there are. O(1).
    pub fn kinds(&self) -> usize {
        match self {
            Self::Distinct(n) => *n,
            Self::Repeated(counts) => counts.len(),
        }
    }

    /// How many items there are, copies included. O(n).
    #[inline]
    pub fn total(&self) -> usize {
        match self {
            Self::Distinct(n) => *n,
            Self::Repeated(counts) => counts.iter().copied().fold(0, usize::saturating_add),
        }
    }
}

impl From<usize> for Pool {
    fn from(n: usize) -> Self {
        Self::Distinct(n)
    }
}

/// A pool seen as a row of all its items in order, copies side by side. Each different item is a
/// kind. Loops are compiled once for [`DistinctItems`], where every answer is free, and once for [`Multiset`].
pub(super) trait Multiplicities {
    /// The number of different items.
    fn kinds(&self) -> u32;
    /// The length of the row.
    fn total(&self) -> usize;
    /// Where the copies of `kind` start in the row. One past the last kind gives the row's end.
    fn start(&self, kind: u32) -> usize;
    /// The kind at `place` in the row.
    fn at(&self, place: usize) -> u32;

    #[inline(always)]
    fn copies(&self, kind: u32) -> usize {
        self.start(kind + 1) - self.start(kind)
    }
}

/// One each of so many items.
pub(super) struct DistinctItems(pub u32);

impl Multiplicities for DistinctItems {
    #[inline(always)]
    fn kinds(&self) -> u32 {
        self.0
    }

    #[inline(always)]
    fn total(&self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    fn start(&self, kind: u32) -> usize {
        kind as usize
    }

    #[inline(always)]
    fn at(&self, place: usize) -> u32 {
        place as u32
    }

    #[inline(always)]
    fn copies(&self, _: u32) -> usize {
        1
    }
}

/// A checked [`Pool`]. Without repeats its lists are empty, so billions of items cost nothing.
#[derive(Debug)]
pub(super) struct Multiset {
    kinds: u32,
    starts: Vec<u32>,
    row: Vec<u32>,
}

impl Multiset {
    /// Checks `pool`, from which arrangements of up to `longest` items will be drawn.
    #[inline]
    pub fn new(pool: &Pool, longest: usize) -> Result<Self> {
        let total = pool.total();
        let counts = match pool {
            Pool::Repeated(counts) if counts.iter().any(|&count| count != 1) => &counts[..],
            _ => &[],
        };
        if let Some(index) = counts.iter().position(|&count| count == 0) {
            return Err(Error::invalid(format!("index {index} has no copies; each needs one")));
        }
        let sparse =
            counts.is_empty() && longest <= Pool::MAX_SPARSE_K && u32::try_from(total).is_ok();
        if total > Pool::MAX_ITEMS && !sparse {
            return Err(Error::Limit(format!(
                "{total} items are past the limit of {} ({} distinct items where k is at most {})",
                Pool::MAX_ITEMS,
                u32::MAX,
                Pool::MAX_SPARSE_K
            )));
        }
        if counts.is_empty() {
            return Ok(Self { kinds: total as u32, starts: Vec::new(), row: Vec::new() });
        }
        let (mut starts, mut row) =
            (Vec::with_capacity(counts.len() + 1), Vec::with_capacity(total));
        starts.push(0);
        for (kind, &count) in (0..).zip(counts) {
            row.extend(repeat_n(kind, count));
            starts.push(row.len() as u32);
        }
        Ok(Self { kinds: counts.len() as u32, starts, row })
    }

    #[inline(always)]
    pub fn is_distinct(&self) -> bool {
        self.row.is_empty()
    }

    /// The copies of each kind.
    pub fn counts(&self) -> impl Iterator<Item = u32> {
        (0..self.kinds).map(|kind| self.copies(kind) as u32)
    }

    /// The copies of each kind that `arrangement` uses.
    pub fn tally(&self, arrangement: &[u32]) -> Vec<u32> {
        let mut used = vec![0; self.kinds as usize];
        arrangement.iter().for_each(|&kind| used[kind as usize] += 1);
        used
    }

    /// What `arrangement` leaves over, in order.
    pub fn unused(&self, arrangement: &[u32]) -> Vec<u32> {
        expand(self.counts().zip(self.tally(arrangement)).map(|(count, used)| count - used))
    }
}

/// Each kind in order, as often as `tally` says.
pub(super) fn expand(tally: impl IntoIterator<Item = u32>) -> Vec<u32> {
    let tally = tally.into_iter();
    let mut row = Vec::with_capacity(tally.size_hint().0);
    for (count, kind) in tally.zip(0..) {
        row.extend(repeat_n(kind, count as usize));
    }
    row
}

impl Multiplicities for Multiset {
    #[inline]
    fn kinds(&self) -> u32 {
        self.kinds
    }

    #[inline]
    fn total(&self) -> usize {
        self.start(self.kinds)
    }

    #[inline]
    fn start(&self, kind: u32) -> usize {
        self.starts.get(kind as usize).map_or(kind, |&start| start) as usize
    }

    #[inline]
    fn at(&self, place: usize) -> u32 {
        self.row.get(place).map_or(place as u32, |&kind| kind)
    }
}
