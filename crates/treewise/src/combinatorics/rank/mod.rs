//! Size, rank and unrank of whole spaces. Arrangements and ranks arrive here already checked, but
//! for [`Short::rank`].

mod arithmetic;
mod combinations;
mod lehmer;
mod multiset;
mod partial;
pub(super) mod product;
mod radix;
mod short;
mod sizes;
mod subsets;

use std::iter::repeat_n;
use std::sync::OnceLock;

use super::pool::{Multiplicities, Multiset};
use super::{Family, Pool, SubsetOrder};
use crate::{Control, Result, UBig};
use combinations::Combinations;
use partial::Partial;
pub(super) use product::Axes;
use radix::MixedRadix;
pub(super) use short::Short;
use sizes::BySize;

/// The method that numbers a space, with what it has prepared.
#[derive(Debug)]
pub(super) enum Ranking {
    Empty,
    /// Put off, where the size exceeds a word, until it is needed: walking and sampling do without.
    Lazy(OnceLock<Box<Ranking>>),
    /// Few arrangements, and how many.
    Short(UBig, Short),
    Subsets(SubsetOrder, MixedRadix),
    BySize(BySize),
    Combinations(Combinations),
    /// Stars and bars: adding its place to each item gives a combination of these n + k − 1 items.
    WithReplacement(Multiset, Box<Ranking>),
    Product(Axes),
    /// Permutations of some or all of distinct items.
    Lehmer(MixedRadix),
    /// Permutations of all of repeated items, and how many there are.
    Multiset(UBig),
    /// Permutations of some of repeated items.
    Partial(Partial),
}

impl Ranking {
    /// Whether a space is sure to be too large for its size to fit a word.
    fn exceeds_word(family: Family, multiset: &Multiset) -> bool {
        let (n, kinds) = (multiset.total(), multiset.kinds() as usize);
        match family {
            // These can be past a limit, which is best known at once.
            Family::Subsets(SubsetOrder::Size) | Family::SubsetsOfSizes { .. } => false,
            Family::Product(_) => false,
            Family::Subsets(_) => kinds >= 64,
            Family::Combinations(k) => kinds == n && k.min(n.saturating_sub(k)) >= 34,
            Family::CombinationsWithReplacement(k) => k.min(kinds.saturating_sub(1)) >= 34,
            Family::Permutations(k) => k <= n && k.min(kinds) > 20 && (kinds == n || k == n),
        }
    }

    #[inline]
    pub fn new(family: Family, multiset: &Multiset, control: &Control) -> Result<Self> {
        let n = multiset.total();
        let lacks_items = family.length() > Some(family.longest(n));
        if lacks_items || family.sizes(n).is_some_and(|sizes| sizes.is_empty()) {
            Ok(Self::Empty)
        } else if Self::exceeds_word(family, multiset) {
            Ok(Self::Lazy(OnceLock::new()))
        } else {
            Self::prepare(family, multiset, control)
        }
    }

    /// The method itself, which a lazy one prepares now.
    #[inline]
    pub fn ready(&self, family: Family, multiset: &Multiset, control: &Control) -> Result<&Self> {
        match self {
            Self::Lazy(lazy) => Self::once(lazy, family, multiset, control),
            ready => Ok(ready),
        }
    }

    fn once<'a>(
        cell: &'a OnceLock<Box<Self>>,
        family: Family,
        multiset: &Multiset,
        control: &Control,
    ) -> Result<&'a Self> {
        match cell.get() {
            Some(ready) => Ok(ready),
            None => Self::prepare(family, multiset, control)
                .map(|new| &**cell.get_or_init(|| new.into())),
        }
    }

    fn prepare(family: Family, multiset: &Multiset, control: &Control) -> Result<Self> {
        let n = multiset.total();
        if let Some(short) = Short::of(family, multiset) {
            return Ok(Self::Short(short.size.into(), short));
        }
        Ok(match family {
            Family::Subsets(SubsetOrder::Size) | Family::SubsetsOfSizes { .. } => {
                let sizes = family.sizes(n).expect("it is ordered by size");
                Self::BySize(BySize::new(multiset, sizes, control)?)
            }
            Family::CombinationsWithReplacement(k) => {
                let spread = Pool::Distinct((n + k).saturating_sub(1));
                let spread = Multiset::new(&spread, k)?;
                let ranking = Self::prepare(Family::Combinations(k), &spread, control)?;
                Self::WithReplacement(spread, ranking.into())
            }
            Family::Product(k) => Self::Product(Axes::new(repeat_n(n.into(), k), control)?),
            Family::Subsets(order) => {
                Self::Subsets(order, MixedRadix::new(subsets::radices(order, multiset), control)?)
            }
            Family::Combinations(k) => Self::Combinations(Combinations::new(multiset, k, control)?),
            Family::Permutations(k) if multiset.is_distinct() => {
                let radices = (0..k).map(|place| (n - place) as u32).collect();
                Self::Lehmer(MixedRadix::new(radices, control)?)
            }
            Family::Permutations(k) if k == n => {
                Self::Multiset(arithmetic::multinomial(multiset.counts(), control)?)
            }
            Family::Permutations(k) => Self::Partial(Partial::new(multiset, k, control)?),
        })
    }

    #[inline]
    pub fn size(&self) -> &UBig {
        static NONE: UBig = UBig::ZERO;
        match self {
            Self::Empty => &NONE,
            Self::Subsets(_, radix) | Self::Lehmer(radix) => radix.size(),
            Self::Combinations(combinations) => combinations.size(),
            Self::Lazy(_) => unreachable!("it is made ready first"),
            Self::Short(size, _) | Self::Multiset(size) => size,
            Self::Partial(partial) => partial.size(),
            Self::BySize(by_size) => by_size.size(),
            Self::WithReplacement(_, ranking) => ranking.size(),
            Self::Product(axes) => axes.size(),
        }
    }

    /// Selections must be in rising order.
    pub fn rank(
        &self,
        multiset: &Multiset,
        arrangement: &[u32],
        control: &Control,
    ) -> Result<UBig> {
        match self {
            Self::Empty | Self::Lazy(_) => unreachable!("it is ready, and has this arrangement"),
            Self::Short(_, short) => Ok(short.rank(arrangement).expect("it is checked").into()),
            Self::Subsets(order, radix) => {
                subsets::rank(*order, radix, multiset, arrangement, control)
            }
            Self::Combinations(combinations) => combinations.rank(multiset, arrangement, control),
            Self::Lehmer(radix) => radix.value(&lehmer::encode(arrangement), control),
            Self::Multiset(_) => multiset::rank(multiset.counts(), arrangement, control),
            Self::Partial(partial) => partial.rank(multiset, arrangement, control),
            Self::BySize(by_size) => by_size.rank(multiset, arrangement, control),
            Self::WithReplacement(spread, ranking) => {
                let rising = arrangement.iter().zip(0..).map(|(item, place)| item + place);
                ranking.rank(spread, &Vec::from_iter(rising), control)
            }
            Self::Product(axes) => axes.rank(arrangement, control),
        }
    }

    pub fn unrank(&self, multiset: &Multiset, rank: &UBig, control: &Control) -> Result<Vec<u32>> {
        match self {
            Self::Empty | Self::Lazy(_) => unreachable!("it is ready, and has this rank"),
            Self::Short(_, short) => Ok(short.unrank(rank.try_into().expect("below the size"))),
            Self::Subsets(order, radix) => {
                Ok(subsets::from_digits(*order, radix, multiset, radix.digits(rank, control)?))
            }
            Self::Combinations(combinations) => combinations.unrank(multiset, rank, control),
            Self::Lehmer(radix) => Ok(lehmer::decode(radix.digits(rank, control)?)),
            Self::Multiset(size) => multiset::unrank(multiset.counts(), size, rank, control),
            Self::Partial(partial) => partial.unrank(multiset, rank, control),
            Self::BySize(by_size) => by_size.unrank(multiset, rank, control),
            Self::WithReplacement(spread, ranking) => {
                let mut rising = ranking.unrank(spread, rank, control)?;
                rising.iter_mut().zip(0..).for_each(|(item, place)| *item -= place);
                Ok(rising)
            }
            Self::Product(axes) => axes.unrank(rank, control),
        }
    }
}
