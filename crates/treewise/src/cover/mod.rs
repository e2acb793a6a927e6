//! Exact cover with colours: choose options so that each primary item is in exactly one, and each
//! secondary item in at most one, or in several that give it the same colour.
//!
//! | To | Call |
//! |---|---|
//! | State a problem | [`Problem::new`], or [`Problem::with_colours`] |
//! | Read one from DLX text or a 0/1 matrix | [`Problem::parse`] |
//! | Force options, or take a shard | [`Problem::search`], then [`Search::force`], [`Search::shard`] |
//! | Solve it | [`Search::solve`], [`Search::count`], [`Search::solutions`] |
//! | Learn how long that will take | [`Search::estimate`] |
//! | Watch or draw the search | [`Search::observe`], [`Problem::explain`] |
//!
//! The search is Knuth's Algorithm X. It branches on the first primary item with the fewest
//! options left, and tries those in the order they were added. That fixes the order of the
//! solutions, on every CPU and with any number of threads.
//!
//! ```
//! use treewise::cover::Problem;
//! let mut problem = Problem::new(["soup", "fish", "cake"], [])?;
//! problem.add_option("Ada", ["soup", "fish"])?;
//! problem.add_option("Bo", ["fish", "cake"])?;
//! problem.add_option("Cy", ["cake"])?;
//! let solution = problem.search().solutions().next().unwrap();
//! assert!(problem.labels(&solution).eq(&["Ada", "Cy"]));
//! # Ok::<(), treewise::Error>(())
//! ```

#![doc(alias("DLX", "XCC", "dancing links", "Algorithm X"))]

mod engine;
mod estimate;
#[cfg(feature = "pictures")]
mod explain;
mod matrix;
mod outcome;
mod problem;
#[cfg(feature = "readers")]
mod read;
mod schedule;
mod search;
mod solutions;
mod start;

pub use engine::Step;
pub use estimate::{Estimate, MAX_PROBES};
#[cfg(feature = "pictures")]
#[doc(hidden)]
pub use explain::Asked;
#[doc(hidden)]
pub use matrix::Matrix;
pub use matrix::{MAX_ENTRIES, MAX_ITEMS, MAX_OPTIONS};
#[doc(hidden)]
pub use outcome::Names;
pub use outcome::{Obstacle, Outcome};
pub use problem::Problem;
#[cfg(feature = "readers")]
pub use read::{Format, ReadOptions, TextProblem, option_number, read_batch};
pub use search::Search;
pub use solutions::Solutions;
#[doc(hidden)]
pub use solutions::write_numbers;
