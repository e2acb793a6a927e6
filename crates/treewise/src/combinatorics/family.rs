//! The kinds of space.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::{Error, InputKind, Result, Setting};

/// Which arrangements a space holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Family {
    /// Selections of any size, in this order.
    Subsets(SubsetOrder),
    /// Selections of `fewest` to `most` items, in [`SubsetOrder::Size`].
    SubsetsOfSizes {
        /// The smallest size.
        fewest: usize,
        /// The largest size.
        most: usize,
    },
    /// Selections of this many items, in lexicographic order.
    Combinations(usize),
    /// The same, where each different item can be taken any number of times.
    CombinationsWithReplacement(usize),
    /// Sequences of this many items, in lexicographic order.
    Permutations(usize),
    /// An item from each of this many axes, in lexicographic order. With a pool, every axis is its
    /// different items; [`Space::product`](super::Space::product) takes axes that differ.
    Product(usize),
}

impl Family {
    /// How many items each arrangement has, unless that varies.
    #[inline]
    pub fn length(self) -> Option<usize> {
        match self {
            Self::Subsets(_) | Self::SubsetsOfSizes { .. } => None,
            Self::Combinations(k)
            | Self::CombinationsWithReplacement(k)
            | Self::Permutations(k)
            | Self::Product(k) => Some(k),
        }
    }

    /// Whether an item can be taken any number of times.
    #[doc(hidden)]
    #[inline]
    pub fn replaces(self) -> bool {
        matches!(self, Self::CombinationsWithReplacement(_) | Self::Product(_))
    }

    /// The length of the longest arrangement of `total` items; 0 if there is none.
    pub(super) fn longest(self, total: usize) -> usize {
        match (self.sizes(total), self.length()) {
            (Some(sizes), _) => *sizes.end(),
            (_, Some(k)) if k > total && (total == 0 || !self.replaces()) => 0,
            (_, length) => length.unwrap_or(total),
        }
    }

    /// The sizes that `total` items allow, if it is ordered by size.
    pub(super) fn sizes(self, total: usize) -> Option<RangeInclusive<usize>> {
        match self {
            Self::Subsets(SubsetOrder::Size) => Some(0..=total),
            Self::SubsetsOfSizes { fewest, most } => Some(fewest..=most.min(total)),
            _ => None,
        }
    }

    pub(super) fn is_ordered(self) -> bool {
        matches!(self, Self::Permutations(_) | Self::Product(_))
    }
}

/// The order of subsets, each shown for the items 1, 2 and 3.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum SubsetOrder {
    /// ∅, 1, 12, 123, 13, 2, 23, 3: a subset, then those that extend it (the incremental method).
    #[default]
    Lexicographic,
    /// 123, 12, 13, 1, 23, 2, 3, ∅: decide on each item in turn, taking it before leaving it.
    BitVector,
    /// ∅, 1, 2, 12, 3, 13, 23, 123: count in binary, with the first item as the lowest bit.
    Binary,
    /// ∅, 1, 12, 2, 23, 123, 13, 3: the reflected Gray code, which adds or drops one item a step.
    Gray,
    /// ∅, 1, 2, 3, 12, 13, 23, 123: the combinations of each size in turn.
    #[doc(alias = "shortlex")]
    Size,
}

impl SubsetOrder {
    /// Every order.
    pub const ALL: [Self; 5] =
        [Self::Lexicographic, Self::BitVector, Self::Binary, Self::Gray, Self::Size];

    /// Its name, as [`FromStr`] reads it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Lexicographic => "lexicographic",
            Self::BitVector => "bit-vector",
            Self::Binary => "binary",
            Self::Gray => "gray",
            Self::Size => "size",
        }
    }
}

impl FromStr for SubsetOrder {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.to_ascii_lowercase().replace('_', "-");
        let name = if name == "incremental" { Self::Lexicographic.name() } else { &name };
        Self::ALL.into_iter().find(|order| order.name() == name).ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join(", ");
            Error::invalid(format!("{text:?} is not an order of subsets; use one of {names}"))
        })
    }
}

/// What to make of items that are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Equal {
    /// They are copies of one item, so arrangements that look the same occur once.
    Merge,
    /// Each is an item of its own, as in itertools. Tied measurements need this.
    Keep,
}

impl Equal {
    /// What holds if the user did not say, where `repeated` is one of `total` items and has an equal.
    /// Merging changes the odds of the outcomes, except in permutations of all the items.
    #[doc(hidden)]
    pub fn default_for(family: Family, total: usize, repeated: impl Display) -> Result<Self> {
        if family == Family::Permutations(total) {
            return Ok(Self::Merge);
        }
        Err(InputKind::Ambiguous
            .because(format!("the item {repeated} occurs more than once"))
            .remedy("to count each as an item of its own", "equal", Setting::Text("keep".into()))
            .remedy(
                "to get each distinct arrangement once",
                "equal",
                Setting::Text("merge".into()),
            ))
    }

    /// Why an arrangement that holds `item`, which was kept apart from its equals, has no one rank.
    #[doc(hidden)]
    pub fn has_no_rank(item: impl Display) -> Error {
        InputKind::Ambiguous.because(format!(
            "{item} could be any of several equal items, so the rank is not known; \
             give the items different names, or use their positions"
        ))
    }
}

impl FromStr for Equal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.to_ascii_lowercase().as_str() {
            "merge" => Ok(Self::Merge),
            "keep" => Ok(Self::Keep),
            _ => Err(Error::invalid(format!("equal items can merge or keep, not {text:?}"))),
        }
    }
}
