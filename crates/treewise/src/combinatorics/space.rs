//! The numbered list of arrangements, and slices of it.

use std::borrow::Cow;
use std::ops::{Bound, RangeBounds};
use std::sync::Arc;

use dashu_int::IBig;
use dashu_int::ops::{BitTest, DivRem};

use super::cursor::write_tally;
use super::pool::{Multiplicities, Multiset};
use super::rank::{Axes, Ranking, Short};
use super::{Cursor, Family, Pool, Rank, Ranks, Sample, SubsetOrder, unlimited};
use crate::shard::Shard;
use crate::{Control, Error, InputKind, Result, UBig};

/// All subsets, combinations or permutations of some items, or a Cartesian product, or a slice of
/// one of these, numbered from 0.
///
/// All but subsets stand in lexicographic order of their item indices, as in Python's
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
    multiset: Multiset,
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
    /// The arrangements of `family` that `pool` allows.
    ///
    /// # Errors
    ///
    /// Past the limits of [`Pool`], or when the budget runs out.
    #[inline]
    pub fn new(family: Family, pool: impl Into<Pool>, control: &Control) -> Result<Self> {
        let mut pool = pool.into();
        if family.replaces() {
            pool = Pool::Distinct(pool.kinds());
        }
        let longest = family.longest(pool.total());
        if let Family::CombinationsWithReplacement(_) = family {
            // They are ranked as combinations of so many items.
            let spread = pool.total().saturating_add(longest.saturating_sub(1));
            Multiset::new(&spread.into(), longest)?;
        }
        let multiset = Multiset::new(&pool, longest)?;
        let ranking = Ranking::new(family, &multiset, control)?;
        Ok(Self { whole: Arc::new(Whole { family, multiset, ranking }), part: None })
    }

    /// Every subset of `pool`.
    ///
    /// # Errors
    ///
    /// Past the limits of [`Pool`].
    #[doc(alias = "powerset", alias = "power set")]
    pub fn subsets(pool: impl Into<Pool>, order: SubsetOrder) -> Result<Self> {
        Self::new(Family::Subsets(order), pool, unlimited())
    }

    /// Every subset of `pool` that has one of these `sizes`, smallest first.
    ///
    /// # Errors
    ///
    /// Past the limits of [`Pool`].
    pub fn subsets_of_sizes(pool: impl Into<Pool>, sizes: impl RangeBounds<usize>) -> Result<Self> {
        let (fewest, most) = inclusive(sizes);
        Self::new(Family::SubsetsOfSizes { fewest, most }, pool, unlimited())
    }

    /// Every selection of `k` items of `pool`.
    ///
    /// # Errors
    ///
    /// Past the limits of [`Pool`].
    #[doc(alias = "choose", alias = "k-subsets")]
    pub fn combinations(pool: impl Into<Pool>, k: usize) -> Result<Self> {
        Self::new(Family::Combinations(k), pool, unlimited())
    }

    /// Every selection of `k` of `n` items, where each can be taken any number of times.
    ///
    /// # Errors
    ///
    /// If n + k − 1 items are past the limits of [`Pool`].
    #[doc(alias = "multichoose", alias = "multisets", alias = "stars and bars")]
    pub fn combinations_with_replacement(n: usize, k: usize) -> Result<Self> {
        Self::new(Family::CombinationsWithReplacement(k), n, unlimited())
    }

    /// Every order of all of `pool`.
    ///
    /// # Errors
    ///
    /// Past the limits of [`Pool`].
    #[doc(alias = "anagrams")]
    pub fn permutations(pool: impl Into<Pool>) -> Result<Self> {
        let pool = pool.into();
        Self::new(Family::Permutations(pool.total()), pool, unlimited())
    }

    /// Every sequence of `k` items of `pool`.
    ///
    /// # Errors
    ///
    /// Past the limits of [`Pool`].
    #[doc(alias = "partial permutations", alias = "variations")]
    pub fn k_permutations(pool: impl Into<Pool>, k: usize) -> Result<Self> {
        Self::new(Family::Permutations(k), pool, unlimited())
    }

    /// The Cartesian product of axes that have these `lengths`. Each place holds an index into its
    /// axis, and the last place changes fastest.
    ///
    /// ```
    /// let grid = treewise::combinatorics::Space::product([2, 3])?;
    /// assert_eq!(grid.unrank(4)?, [1, 1]);
    /// # Ok::<(), treewise::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Past 1,000,000 axes.
    #[doc(alias = "cartesian_product", alias = "multi_cartesian_product", alias = "grid")]
    pub fn product(lengths: impl IntoIterator<Item = u32>) -> Result<Self> {
        Self::wide_product(lengths.into_iter().map(UBig::from), unlimited())
    }

    /// A product in which an axis longer than `u32::MAX` takes several places: see [`cells`].
    ///
    /// [`cells`]: super::product::cells
    #[doc(hidden)]
    pub fn wide_product(
        lengths: impl IntoIterator<Item = UBig>,
        control: &Control,
    ) -> Result<Self> {
        let axes = Axes::new(lengths, control)?;
        let longest = axes.lengths().iter().map(|n| u32::try_from(n).unwrap_or(u32::MAX)).max();
        let multiset = Multiset::new(&Pool::Distinct(longest.unwrap_or(0) as usize), 0)?;
        let (family, ranking) = (Family::Product(axes.width()), Ranking::Product(axes));
        Ok(Self { whole: Arc::new(Whole { family, multiset, ranking }), part: None })
    }

    /// Which arrangements it holds.
    #[inline]
    pub fn family(&self) -> Family {
        self.whole.family
    }

    /// What it draws from: for a product, its longest axis. O(1), or O(n) with repeated items.
    pub fn pool(&self) -> Pool {
        match self.multiset() {
            multiset if multiset.is_distinct() => Pool::Distinct(multiset.total()),
            multiset => Pool::Repeated(multiset.counts().map(|copies| copies as usize).collect()),
        }
    }

    /// How many arrangements it holds. O(1) once it has been worked out, which for a large space
    /// is when it is first needed.
    #[inline]
    pub fn size(&self) -> &UBig {
        self.size_within(unlimited()).expect("there is no budget to run out of")
    }

    /// [`size`](Self::size) under a budget.
    ///
    /// # Errors
    ///
    /// When the budget runs out.
    #[inline]
    pub fn size_within(&self, control: &Control) -> Result<&UBig> {
        match &self.part {
            Some(part) => Ok(&part.size),
            None => Ok(self.ranking(control)?.size()),
        }
    }

    /// The cells in a row of [`Cursor::fill`]: k, or for subsets the number of different items.
    pub fn width(&self) -> usize {
        self.family().length().unwrap_or(self.multiset().kinds() as usize)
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
        let refuse = |cause| Err(InputKind::NotFound.because(format!("not in the space: {cause}")));
        let (multiset, length) = (self.multiset(), arrangement.len());
        if let Some(k) = self.family().length().filter(|&k| k != length) {
            return refuse(format!("its length is {length}, and must be {k}"));
        }
        if let Some(sizes) = self.family().sizes(multiset.total())
            && !sizes.contains(&length)
        {
            let (fewest, most) = sizes.into_inner();
            return refuse(format!("its size is {length}, and must be from {fewest} to {most}"));
        }
        if let Some(axes) = self.axes() {
            let overrun = axes.first_overrun(arrangement);
            return overrun.map_or(Ok(()), |axis| refuse(format!("axis {} is shorter", axis + 1)));
        }
        if let Some(stranger) = arrangement.iter().find(|&&item| item >= multiset.kinds()) {
            return refuse(format!("there is no item with the index {stranger}"));
        } else if self.family().replaces() {
            return Ok(());
        }
        // Few kinds are counted, which is quicker than sorting.
        let mut used = [0u32; 64];
        let is_there = |&item: &u32| {
            used.get_mut(item as usize).is_some_and(|used| {
                *used += 1;
                *used as usize <= multiset.copies(item)
            })
        };
        if arrangement.iter().all(is_there) {
            return Ok(());
        }
        match sorted(arrangement).chunk_by(u32::eq).find(|run| run.len() > multiset.copies(run[0]))
        {
            Some(run) => refuse(format!(
                "{} occurs {} times, and the items hold only {}",
                name(run[0]),
                run.len(),
                multiset.copies(run[0])
            )),
            None => Ok(()),
        }
    }

    /// The position of `arrangement`. A subset or combination may give its items in any order.
    ///
    /// # Errors
    ///
    /// If it is not in the space.
    #[doc(alias = "index", alias = "lehmer", alias = "combinadic")]
    #[inline]
    pub fn rank(&self, arrangement: &[u32]) -> Result<UBig> {
        match self.short().and_then(|short| short.rank(arrangement)) {
            Some(rank) => Ok(rank.into()),
            None => self.rank_within(arrangement, unlimited()),
        }
    }

    /// [`rank`](Self::rank) under a budget.
    ///
    /// # Errors
    ///
    /// Also when the budget runs out.
    pub fn rank_within(&self, arrangement: &[u32], control: &Control) -> Result<UBig> {
        self.check(arrangement, |item| format!("index {item}"))?;
        let arrangement =
            if self.family().is_ordered() { arrangement.into() } else { sorted(arrangement) };
        let rank = self.ranking(control)?.rank(self.multiset(), &arrangement, control)?;
        let Some(part) = &self.part else { return Ok(rank) };
        let (strides, between) = (IBig::from(rank) - &part.first).div_rem(&part.stride);
        let rank =
            UBig::try_from(strides).ok().filter(|rank| between.is_zero() && *rank < part.size);
        rank.ok_or_else(|| {
            InputKind::NotFound.because("not in the space: it lies outside this slice")
        })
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

    /// The arrangement at `rank`.
    ///
    /// # Errors
    ///
    /// If `rank` is negative or past the end.
    #[doc(alias = "nth_permutation", alias = "nth_combination", alias = "nth_product")]
    #[inline]
    pub fn unrank(&self, rank: impl Rank) -> Result<Vec<u32>> {
        self.unrank_within(rank, unlimited())
    }

    /// [`unrank`](Self::unrank) under a budget.
    ///
    /// # Errors
    ///
    /// Also when the budget runs out.
    #[inline]
    pub fn unrank_within(&self, rank: impl Rank, control: &Control) -> Result<Vec<u32>> {
        let rank = rank.to_rank().ok_or_else(|| Error::invalid("a rank cannot be negative"))?;
        match self.short().zip(u64::try_from(&*rank).ok()) {
            Some((short, rank)) if rank < short.size => Ok(short.unrank(rank)),
            _ => self.unrank_big(&rank, control),
        }
    }

    fn unrank_big(&self, rank: &UBig, control: &Control) -> Result<Vec<u32>> {
        let ranking = self.ranking(control)?;
        self.check_rank(rank)?;
        ranking.unrank(self.multiset(), &self.rank_in_whole(rank), control)
    }

    /// A cursor before the first arrangement. To start at another, [`slice`](Self::slice) first.
    /// Costs one [`unrank`](Self::unrank).
    pub fn iter(&self) -> Cursor {
        self.iter_within(unlimited()).expect("there is no budget to run out of")
    }

    /// [`iter`](Self::iter) with a budget for finding the first arrangement.
    ///
    /// # Errors
    ///
    /// When the budget runs out.
    pub fn iter_within(&self, control: &Control) -> Result<Cursor> {
        Cursor::new(self, control)
    }

    /// The arrangements with these ranks, numbered from 0 again. A range past the end is cut short.
    /// Like the other ways to slice, it costs a few operations on ranks.
    pub fn slice(&self, ranks: impl Ranks) -> Self {
        let ranks = ranks.below(self.size());
        match ranks.end - &ranks.start {
            size if size == *self.size() => self.clone(),
            size => self.select(ranks.start.into(), IBig::ONE, size),
        }
    }

    /// The first arrangement and every `stride`-th after it.
    ///
    /// # Errors
    ///
    /// Unless `stride` is positive.
    pub fn step_by(&self, stride: impl Rank) -> Result<Self> {
        let stride = stride.to_rank().filter(|stride| !stride.is_zero());
        let stride = &*stride.ok_or_else(|| Error::invalid("a step cannot be 0 or negative"))?;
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
    /// gives the same list in every release, and a larger count only extends it.
    ///
    /// # Errors
    ///
    /// If the space is smaller than `count`, or if that is more than 50,000,000.
    pub fn sample(&self, count: usize, seed: u64) -> Result<Sample> {
        Sample::new(self, count, seed)
    }

    /// Writes the arrangements at `ranks` into `table`, in rows as [`Cursor::fill`] does, until either
    /// runs out. Each costs an [`unrank`](Self::unrank).
    ///
    /// # Errors
    ///
    /// At a rank past the end, or when the budget runs out.
    pub fn fill_ranks<T>(
        &self,
        ranks: impl IntoIterator<Item = impl Rank>,
        table: &mut [T],
        convert: impl Fn(u32) -> T,
        control: &Control,
    ) -> Result<()> {
        let mut meter = control.meter();
        for (row, rank) in table.chunks_exact_mut(self.width().max(1)).zip(ranks) {
            meter.tick()?;
            let arrangement = self.unrank_within(rank, control)?;
            match self.family().length() {
                Some(_) => row.iter_mut().zip(arrangement).for_each(|(cell, x)| *cell = convert(x)),
                None => write_tally(&arrangement, row, &convert),
            }
        }
        Ok(())
    }

    /// The length of its longest arrangement.
    pub(super) fn longest(&self) -> usize {
        self.axes().map_or_else(|| self.family().longest(self.multiset().total()), |_| self.width())
    }

    pub(super) fn axes(&self) -> Option<&Axes> {
        match &self.whole.ranking {
            Ranking::Product(axes) => Some(axes),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn multiset(&self) -> &Multiset {
        &self.whole.multiset
    }

    #[inline]
    fn ranking(&self, control: &Control) -> Result<&Ranking> {
        let Whole { family, multiset, ranking } = &*self.whole;
        ranking.ready(*family, multiset, control)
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
        let exceeds_word = matches!(self.whole.ranking, Ranking::Lazy(_)) && self.is_whole();
        if exceeds_word { None } else { self.size().try_into().ok() }
    }

    /// Whether it is no slice.
    #[doc(hidden)]
    pub fn is_whole(&self) -> bool {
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

impl IntoIterator for Space {
    type Item = Vec<u32>;
    type IntoIter = Cursor;

    fn into_iter(self) -> Cursor {
        self.iter()
    }
}

/// The first and last of `sizes`. The first is larger if there are none.
pub(super) fn inclusive(sizes: impl RangeBounds<usize>) -> (usize, usize) {
    let fewest = match sizes.start_bound() {
        Bound::Included(&fewest) => fewest,
        Bound::Excluded(before) => before.saturating_add(1),
        Bound::Unbounded => 0,
    };
    match sizes.end_bound() {
        Bound::Included(&most) => (fewest, most),
        Bound::Excluded(0) => (1, 0),
        Bound::Excluded(end) => (fewest, end - 1),
        Bound::Unbounded => (fewest, usize::MAX),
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
