//! Fast, exact tree and search algorithms that can explain their answers.
//!
//! | Module | For |
//! |---|---|
//! | [`huffman`] | Huffman codes, and a compressor for skewed bytes and model weights |
//! | [`graph`] | Dependency order, cycles, cuts, Euler trails and postman walks |
//! | [`combinatorics`] | Subsets, combinations and permutations, indexed by rank |
//! | [`search`] | Shortest paths and backtracking over your own problem |
//! | [`cover`] | Exact cover with colours: tilings, Sudoku, rosters |
//! | [`queens`], [`puzzle`] | N-Queens and sliding puzzles |
//! | [`picture`] | Steps and drawings of all of these |
//!
//! A proven "no" is an `Ok` value that carries its proof. Long calls take a [`Control`], and end
//! with [`Error::GaveUp`] when its budget runs out. Parallel calls use the current `rayon` pool.

// With some parts switched off, plumbing that only they use is left over.
#![cfg_attr(not(feature = "full"), allow(dead_code))]

#[cfg(feature = "combinatorics")]
pub mod combinatorics;
#[cfg(feature = "cover")]
pub mod cover;
#[cfg(feature = "graph")]
pub mod graph;
#[cfg(feature = "huffman")]
pub mod huffman;
#[cfg(feature = "pictures")]
pub mod picture;
#[cfg(feature = "puzzle")]
pub mod puzzle;
#[cfg(feature = "queens")]
pub mod queens;
#[cfg(feature = "search")]
pub mod search;

pub mod control;
pub mod shard;
pub mod simd;

// Plumbing that the command and the Python package share. It may change in any release.
#[cfg(feature = "files")]
#[doc(hidden)]
pub mod files;
#[doc(hidden)]
pub mod table;
#[doc(hidden)]
pub mod text;

mod arch;
mod error;
#[cfg(all(doctest, feature = "full"))]
mod manual;
mod memory;
mod observer;
mod parallel;
mod random;

pub use control::Control;
/// An unsigned integer of any size, for counts and ranks.
pub use dashu_int::UBig;
pub use error::{Error, InputError, InputKind, Place, Remedy, Result, Setting};
#[doc(hidden)]
pub use memory::prefer_huge_pages_for;
pub use observer::{Observer, Unobserved};
pub use random::Random;
