//! The kinds of space.

use std::str::FromStr;

use crate::{Error, Result};

/// Which arrangements a space holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Family {
    /// Selections of any size, in this order.
    Subsets(SubsetOrder),
    /// Selections of this many items, in lexicographic order.
    Combinations(usize),
    /// Sequences of this many items, in lexicographic order.
    Permutations(usize),
}

impl Family {
    /// How many items each arrangement has, unless that varies.
    #[inline]
    pub fn length(self) -> Option<usize> {
        match self {
            Self::Subsets(_) => None,
            Self::Combinations(k) | Self::Permutations(k) => Some(k),
        }
    }

    pub(super) fn is_ordered(self) -> bool {
        matches!(self, Self::Permutations(_))
    }
}

/// The order of subsets, each shown for the items 1, 2 and 3.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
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
}

impl SubsetOrder {
    /// Every order.
    pub const ALL: [Self; 4] = [Self::Lexicographic, Self::BitVector, Self::Binary, Self::Gray];

    /// Its name, as [`FromStr`] reads it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Lexicographic => "lexicographic",
            Self::BitVector => "bit-vector",
            Self::Binary => "binary",
            Self::Gray => "gray",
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
