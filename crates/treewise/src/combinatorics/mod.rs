//! Subsets, combinations and permutations.
