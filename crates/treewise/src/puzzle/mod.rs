//! Sliding puzzles of any shape, from any start to any goal.
//!
//! ```
//! use treewise::Control;
//! use treewise::puzzle::{Method, Puzzle, Solver};
//!
//! let puzzle = Puzzle::parse("264137058", Some("815736402"), None)?;
//! let outcome = Solver::new(None).solve(&puzzle, Method::Auto, &Control::new())?;
//! let solution = outcome.solution().expect("it is solvable");
//! assert_eq!((solution.length, solution.optimal), (31, true));
//! assert!(puzzle.replay(&solution.moves, |_, _| {})?.solved);
//! # Ok::<(), treewise::Error>(())
//! ```

mod batch;
mod board;
mod breadth_first;
mod distances;
#[cfg(feature = "pictures")]
mod explain;
mod heuristics;
mod job;
mod level;
mod linear_conflict;
mod outcome;
#[cfg(feature = "readers")]
mod parse;
mod pattern_database;
mod problem;
mod quick;
mod rotation;
mod solver;

pub use batch::Outcomes;
pub use board::{Board, MAX_SIDE, Size};
#[doc(hidden)]
pub use breadth_first::MAX_VISITED_BYTES;
pub use breadth_first::Visited;
pub use distances::count_by_distance;
#[cfg(feature = "pictures")]
pub use explain::{explain, explain_distances};
pub use outcome::{Outcome, Solution};
#[cfg(feature = "readers")]
#[doc(hidden)]
pub use parse::{batch_lines, decode_batch, titles};
pub use problem::{Puzzle, Replay, Unsolvable};
#[cfg(feature = "files")]
pub use solver::default_cache;
pub use solver::{Method, Solver};
