//! Subsets, combinations and permutations.

mod small;

pub use small::{MAX_SMALL, rank_small, unrank_small};
