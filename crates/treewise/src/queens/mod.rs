//! N-Queens: `n` queens on a board of `n` by `n` squares, no two on a row, column or diagonal.
//!
//! | To | Call |
//! |---|---|
//! | Count the solutions | [`count`], or [`count_with`] for symmetry classes, shards and checkpoints |
//! | List them | [`Solutions`] |
//! | Count or list those of a [`Board`] with queens or blocked squares | [`count_completions`], [`Completions`] |
//! | Find one, or complete a [`Board`] | [`solve`] |
//! | Verify one | [`check`], [`Board::check`] |
//! | Watch the textbook search | [`backtrack`] |
//! | Draw these | [`explain_count`], [`explain_list`], [`explain_search`], [`explain_solve`], [`explain_check`] |
//!
//! Rows and columns count from 1. A solution is each row's column, from the top row down.

mod backtrack;
mod board;
mod check;
mod completions;
mod count;
#[cfg(feature = "pictures")]
mod explain;
mod lanes;
mod list;
#[cfg(feature = "readers")]
mod read;
mod solve;

pub use backtrack::{Effort, Step, backtrack};
pub use board::{Board, Line, MAX_QUEENS, Square};
pub use check::{Obstacle, Verdict, check};
pub use completions::{Completions, MAX_OPEN_ROWS, count_completions};
#[cfg(feature = "pictures")]
#[doc(hidden)]
pub use completions::{explain_completion_count, explain_completions};
#[cfg(feature = "files")]
#[doc(hidden)]
pub use count::Checkpoint;
pub use count::{CountOptions, MAX_COUNTED, count, count_with};
#[cfg(feature = "pictures")]
pub use explain::{
    explain_check, explain_count, explain_list, explain_search, explain_search_within,
    explain_solve,
};
#[doc(hidden)]
pub use list::LineFormat;
pub use list::{MAX_LISTED, Solutions};
#[cfg(feature = "readers")]
pub use read::read_placements;
pub use solve::{Completion, solve};
