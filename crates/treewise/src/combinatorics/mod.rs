//! Subsets, combinations, permutations and Cartesian products, as spaces to index, split and sample.
//!
//! A [`Space`] is a numbered list of arrangements that is never stored. An arrangement is a slice of
//! item indices, from 0; [`Items`] maps them to and from your own values. [`SubsetSum`] finds the
//! subsets that reach a total.
//!
//! ```
//! use treewise::{UBig, combinatorics::Space};
//!
//! let space = Space::permutations(30)?;
//! let rank = UBig::from(10u8).pow(30);
//! let arrangement = space.unrank(&rank)?;
//! assert_eq!(space.rank(&arrangement)?, rank);
//!
//! let pairs: Vec<_> = Space::combinations(3, 2)?.iter().collect();
//! assert_eq!(pairs, [[0, 1], [0, 2], [1, 2]]);
//! # Ok::<(), treewise::Error>(())
//! ```

mod bit_set;
mod cursor;
#[cfg(feature = "pictures")]
mod explain;
mod family;
mod index;
mod items;
mod masks;
#[cfg(feature = "serde")]
mod notation;
mod pool;
mod rank;
mod sample;
mod small;
mod space;
mod step;
mod subset_sum;
#[cfg(feature = "threads")]
mod threads;
#[cfg(feature = "serde")]
mod writer;

pub use bit_set::BitSet;
pub use cursor::Cursor;
pub use family::{Equal, Family, SubsetOrder};
pub use index::{Rank, Ranks};
pub use items::Items;
#[cfg(feature = "serde")]
pub use notation::Names;
pub use pool::Pool;
pub use sample::Sample;
pub use small::{rank_small, unrank_small};
pub use space::Space;
#[doc(hidden)]
pub use subset_sum::Scale;
#[cfg(feature = "readers")]
#[doc(hidden)]
pub use subset_sum::Sheet;
pub use subset_sum::{Matches, Nearest, SubsetSum};
#[cfg(feature = "threads")]
pub use threads::ParIter;
#[cfg(feature = "serde")]
#[doc(hidden)]
pub use {notation::Notation, writer::Writer};

/// Indices into the axes of [`Space::wide_product`].
#[doc(hidden)]
pub mod product {
    pub use super::rank::product::{cells, join_cells, split_cells};
}

/// A budget without limits. A new one would be an allocation in every call.
#[inline]
fn unlimited() -> &'static crate::Control {
    static UNLIMITED: std::sync::LazyLock<crate::Control> =
        std::sync::LazyLock::new(Default::default);
    &UNLIMITED
}
