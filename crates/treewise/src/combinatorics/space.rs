//! The numbered list of arrangements, and slices of it.

use std::borrow::Cow;
use std::ops::{Bound, RangeBounds};
use std::sync::Arc;

use dashu_int::IBig;
use dashu_int::ops::{BitTest, DivRem};
#[cfg(feature = "threads")]
use rayon::prelude::*;

use super::pool::{Stock, Supply};
use super::rank::{Ranking, Short};
use super::{Cursor, Family, Pool, Sample, SubsetOrder};
use crate::shard::Shard;
use crate::{Control, Error, Result, UBig};

/// All subsets, combinations or permutations of some items, or a slice of them, numbered from 0.
///
/// Combinations and permutations stand in lexicographic order of their item indices, as in Python's
/// itertools. Subsets and combinations list their items in rising order. With repeated items, each
/// distinct arrangement occurs once. Clones and slices share their data.
///
/// Its [`size`](Self::size), [`rank`](Self::rank) and [`unrank`](Self::unrank) work in machine words where those
/// suffice, and otherwise cost O(M log n), where M is the time to multiply numbers of n log n bits.
/// Two cases with repeated items cost more: combinations take O(nk) big additions, and permutations of
/// only k of the items O(nk²) big multiplications.
#[derive(Clone, Debug)]
pub struct Space {
    whole: Arc<Whole>,
    part: Option<Arc<Part>>,
}

#[derive(Debug)]
struct Whole {
    family: Family,
    stock: Stock,
    ranking: Ranking,
}

/// The ranks `first`, `first + stride` and so on of the whole, `size` in all.
#[derive(Debug)]
struct Part {
    first: IBig,
    stride: IBig,
    size: UBig,
}

impl Space {
    /// The arrangements of `family` that `pool` allows. Fails past the limits of [`Pool`].
    #[inline]
    pub fn new(family: Family, pool: impl Into<Pool>, control: &Control) -> Result<Self> {
        let pool = pool.into();
        let longest = match family.length() {
            Some(k) if k > pool.total() => 0,
            length => length.unwrap_or(usize::MAX),
        };
        let stock = Stock::new(&pool, longest)?;
        let ranking = Ranking::new(family, &stock, control)?;
        Ok(Self { whole: Arc::new(Whole { family, stock, ranking }), part: None })
    }

    /// Every subset of `pool`.
    pub fn subsets(pool: impl Into<Pool>, order: SubsetOrder) -> Result<Self> {
        Self::new(Family::Subsets(order), pool, &Control::new())
    }

    /// Every selection of `k` items of `pool`.
    pub fn combinations(pool: impl Into<Pool>, k: usize) -> Result<Self> {
        Self::new(Family::Combinations(k), pool, &Control::new())
    }

    /// Every order of all of `pool`.
    pub fn permutations(pool: impl Into<Pool>) -> Result<Self> {
        let pool = pool.into();
        Self::new(Family::Permutations(pool.total()), pool, &Control::new())
    }

    /// Every sequence of `k` items of `pool`.
    pub fn k_permutations(pool: impl Into<Pool>, k: usize) -> Result<Self> {
        Self::new(Family::Permutations(k), pool, &Control::new())
    }

    /// Which arrangements it holds.
    #[inline]
    pub fn family(&self) -> Family {
        self.whole.family
    }

    /// What it draws from. O(1), or O(n) with repeated items.
    pub fn pool(&self) -> Pool {
        match self.stock() {
            stock if stock.is_distinct() => Pool::Distinct(stock.total()),
            stock => Pool::Repeated(stock.counts().map(|copies| copies as usize).collect()),
        }
    }

    /// How many arrangements it holds. O(1) once it has been worked out, which for a large space
    /// is when it is first needed.
    #[inline]
    pub fn size(&self) -> &UBig {
        self.size_within(&Control::new()).expect("there is no budget to run out of")
    }

    /// [`size`](Self::size) under a budget.
    #[inline]
    pub fn size_within(&self, control: &Control) -> Result<&UBig> {
        match &self.part {
            Some(part) => Ok(&part.size),
            None => Ok(self.ranking(control)?.size()),
        }
    }

    /// The cells in a row of [`Cursor::fill`]: k, or for subsets the number of different items.
    pub fn width(&self) -> usize {
        self.family().length().unwrap_or(self.stock().kinds() as usize)
    }

    /// Whether `arrangement` is in this space. O(k log k), and a [`rank`](Self::rank) in a slice.
    pub fn contains(&self, arrangement: &[u32]) -> bool {
        match self.part {
            None => self.check(arrangement, |_| String::new()).is_ok(),
            Some(_) => self.rank(arrangement).is_ok(),
        }
    }

    /// Fails, with the cause, unless `arrangement` has the right length and uses only items that are
    /// there. The message calls an item what `name` does. O(k log k).
    #[doc(hidden)]
    pub fn check(&self, arrangement: &[u32], name: impl Fn(u32) -> String) -> Result<()> {
        let refuse = |cause| Err(Error::invalid(format!("not in the space: {cause}")));
        let (stock, length) = (self.stock(), arrangement.len());
        if let Some(k) = self.family().length().filter(|&k| k != length) {
            return refuse(format!("its length is {length}, and must be {k}"));
        }
        if let Some(stranger) = arrangement.iter().find(|&&item| item >= stock.kinds()) {
            return refuse(format!("there is no item with the index {stranger}"));
        }
        // Few kinds are counted, which is quicker than sorting.
        let mut used = [0u32; 64];
        let is_there = |&item: &u32| {
            used.get_mut(item as usize).is_some_and(|used| {
                *used += 1;
                *used as usize <= stock.copies(item)
            })
        };
        if arrangement.iter().all(is_there) {
            return Ok(());
        }
        match sorted(arrangement).chunk_by(u32::eq).find(|run| run.len() > stock.copies(run[0])) {
            Some(run) => refuse(format!(
                "{} occurs {} times, and the items hold only {}",
                name(run[0]),
                run.len(),
                stock.copies(run[0])
            )),
            None => Ok(()),
        }
    }

    /// The position of `arrangement`. A subset or combination may give its items in any order.
    #[inline]
    pub fn rank(&self, arrangement: &[u32]) -> Result<UBig> {
        match self.short().and_then(|short| short.rank(arrangement)) {
            Some(rank) => Ok(rank.into()),
            None => self.rank_within(arrangement, &Control::new()),
        }
    }

    /// [`rank`](Self::rank) under a budget.
    pub fn rank_within(&self, arrangement: &[u32], control: &Control) -> Result<UBig> {
        self.check(arrangement, |item| format!("index {item}"))?;
        let arrangement =
            if self.family().is_ordered() { arrangement.into() } else { sorted(arrangement) };
        let rank = self.ranking(control)?.rank(self.stock(), &arrangement, control)?;
        let Some(part) = &self.part else { return Ok(rank) };
        let (strides, between) = (IBig::from(rank) - &part.first).div_rem(&part.stride);
        let rank =
            UBig::try_from(strides).ok().filter(|rank| between.is_zero() && *rank < part.size);
        rank.ok_or_else(|| Error::invalid("not in the space: it lies outside this slice"))
    }

    /// Fails, naming the size, if `rank` is past the end.
    #[doc(hidden)]
    pub fn check_rank(&self, rank: &UBig) -> Result<()> {
        if rank < self.size() {
            return Ok(());
        }
        Err(Error::invalid(format!(
            "rank {} is past the end: the size of the space is {}, and ranks start at 0",
            brief(rank),
            brief(self.size())
        )))
    }

    /// The arrangement at `rank`. Fails past the end.
    #[inline]
    pub fn unrank(&self, rank: &UBig) -> Result<Vec<u32>> {
        match self.short().zip(u64::try_from(rank).ok()) {
            Some((short, rank)) if rank < short.size => Ok(short.unrank(rank)),
            _ => self.unrank_within(rank, &Control::new()),
        }
    }

    /// [`unrank`](Self::unrank) under a budget.
    pub fn unrank_within(&self, rank: &UBig, control: &Control) -> Result<Vec<u32>> {
        let ranking = self.ranking(control)?;
        if rank >= self.part.as_ref().map_or(ranking.size(), |part| &part.size) {
            self.check_rank(rank)?;
        }
        ranking.unrank(self.stock(), &self.rank_in_whole(rank), control)
    }

    /// A cursor before the first arrangement. To start at another, [`slice`](Self::slice) first.
    /// Costs one [`unrank`](Self::unrank).
    pub fn iter(&self) -> Cursor {
        self.iter_within(&Control::new()).expect("there is no budget to run out of")
    }

    /// [`iter`](Self::iter) with a budget for finding the first arrangement.
    pub fn iter_within(&self, control: &Control) -> Result<Cursor> {
        Cursor::new(self, control)
    }

    /// The arrangements with these ranks, numbered from 0 again. A range past the end is cut short.
    /// Like the other ways to slice, it costs a few operations on ranks.
    pub fn slice(&self, ranks: impl RangeBounds<UBig>) -> Self {
        let end = match ranks.end_bound() {
            Bound::Included(last) => (last + 1u8).min(self.size().clone()),
            Bound::Excluded(end) => end.min(self.size()).clone(),
            Bound::Unbounded => self.size().clone(),
        };
        let start = match ranks.start_bound() {
            Bound::Included(start) => start.min(&end).clone(),
            Bound::Excluded(before) => (before + 1u8).min(end.clone()),
            Bound::Unbounded => UBig::ZERO,
        };
        let size = end - &start;
        if size == *self.size() { self.clone() } else { self.select(start.into(), IBig::ONE, size) }
    }

    /// The first arrangement and every `stride`-th after it. Fails if `stride` is 0.
    pub fn step_by(&self, stride: &UBig) -> Result<Self> {
        if stride.is_zero() {
            return Err(Error::invalid("the step of a slice cannot be 0"));
        }
        Ok(self.select(IBig::ZERO, stride.clone().into(), (self.size() + stride - 1u8) / stride))
    }

    /// The same arrangements, last first.
    pub fn reversed(&self) -> Self {
        self.select(self.size().as_ibig() - 1, IBig::NEG_ONE, self.size().clone())
    }

    /// The consecutive share of `shard`. Shares differ in size by at most one.
    pub fn shard(&self, shard: Shard) -> Self {
        self.slice(shard.range(self.size()))
    }

    /// `count` different arrangements in random order, every such list as likely as any other. A seed
    /// gives the same list in every release, and a larger count only extends it. Fails if the space is
    /// smaller than `count`, or if that is more than 50,000,000.
    pub fn sample(&self, count: usize, seed: u64) -> Result<Sample> {
        Sample::new(self, count, seed)
    }

    /// Consecutive slices that cover the space, split as rayon's threads ask for work. Walk each with
    /// [`Cursor::visit`].
    ///
    /// ```
    /// use rayon::prelude::*;
    ///
    /// let space = treewise::combinatorics::Space::permutations(8)?;
    /// let derangements = space.par_slices().map(|slice| {
    ///     let mut found = 0;
    ///     slice.iter().visit(|order| found += u64::from((0..).zip(order).all(|(i, &x)| i != x)));
    ///     found
    /// });
    /// assert_eq!(derangements.sum::<u64>(), 14833);
    /// # Ok::<(), treewise::Error>(())
    /// ```
    #[cfg(feature = "threads")]
    pub fn par_slices(&self) -> impl ParallelIterator<Item = Self> + use<> {
        rayon::iter::split(self.clone(), |space| match space.size() >> 1 {
            half if half.is_zero() => (space, None),
            half => (space.slice(..&half), Some(space.slice(half..))),
        })
    }

    /// Every arrangement, on rayon's threads. `collect` keeps the order.
    #[cfg(feature = "threads")]
    pub fn par_iter(&self) -> impl ParallelIterator<Item = Vec<u32>> + use<> {
        self.par_slices().flat_map_iter(|slice| slice.iter())
    }

    #[inline]
    pub(super) fn stock(&self) -> &Stock {
        &self.whole.stock
    }

    #[inline]
    fn ranking(&self, control: &Control) -> Result<&Ranking> {
        let Whole { family, stock, ranking } = &*self.whole;
        ranking.ready(*family, stock, control)
    }

    /// Its ranking in machine words, if it has one and is no slice.
    #[inline]
    pub(super) fn short(&self) -> Option<&Short> {
        match (&self.whole.ranking, &self.part) {
            (Ranking::Short(_, short), None) => Some(short),
            _ => None,
        }
    }

    /// Its size, if that fits a word. O(1).
    pub(super) fn word_size(&self) -> Option<u64> {
        let is_vast = matches!(self.whole.ranking, Ranking::Late(_)) && self.is_whole();
        if is_vast { None } else { self.size().try_into().ok() }
    }

    pub(super) fn is_whole(&self) -> bool {
        self.part.is_none()
    }

    /// The space that it is a slice of.
    pub(super) fn whole(&self) -> Self {
        Self { whole: self.whole.clone(), part: None }
    }

    /// How far apart its neighbours are in the whole space.
    pub(super) fn stride(&self) -> IBig {
        self.part.as_ref().map_or(IBig::ONE, |part| part.stride.clone())
    }

    /// Where its arrangement number `rank` stands in the whole space.
    #[inline]
    pub(super) fn rank_in_whole<'a>(&self, rank: &'a UBig) -> Cow<'a, UBig> {
        self.part.as_ref().map_or(Cow::Borrowed(rank), |part| {
            Cow::Owned((&part.first + &part.stride * rank).try_into().expect("inside the whole"))
        })
    }

    fn select(&self, first: IBig, stride: IBig, size: UBig) -> Self {
        let part = match &self.part {
            None => Part { first, stride, size },
            Some(outer) => Part {
                first: &outer.first + &outer.stride * first,
                stride: &outer.stride * stride,
                size,
            },
        };
        Self { whole: self.whole.clone(), part: Some(Arc::new(part)) }
    }
}

impl IntoIterator for &Space {
    type Item = Vec<u32>;
    type IntoIter = Cursor;

    fn into_iter(self) -> Cursor {
        self.iter()
    }
}

fn sorted(arrangement: &[u32]) -> Cow<'_, [u32]> {
    let mut sorted = Cow::Borrowed(arrangement);
    if !sorted.is_sorted() {
        sorted.to_mut().sort_unstable();
    }
    sorted
}

/// `number` for a message: in full, unless it would fill the line.
pub(super) fn brief(number: &UBig) -> String {
    match number.bit_len() {
        0..=128 => number.to_string(),
        bits => {
            let leading = (number >> (bits - 64)).to_f64().value();
            let log = leading.log10() + (bits - 64) as f64 * std::f64::consts::LOG10_2 + 1e-9;
            format!("about {:.3}e{}", (10f64.powf(log.fract()) * 1e3).floor() / 1e3, log.trunc())
        }
    }
}
