//! Shortest paths and backtracking over your own problem.
//!
//! For paths, describe the moves with [`moves`] or [`weighted_moves`], or implement [`Problem`], and
//! run a [`Search`]. For constraint problems, use [`choices`] or implement [`Choices`], and run a
//! [`Backtrack`].
//!
//! ```
//! use treewise::search::{Search, moves};
//!
//! let problem = moves(|&n: &u32| [("+1", n + 1), ("*2", n * 2)]).goal(|&n| n == 10);
//! let path = Search::new(&problem, 1).breadth_first()?.path.expect("10 can be reached");
//! assert_eq!(path.states, [1, 2, 4, 5, 10]);
//! assert_eq!(path.moves, ["+1", "*2", "+1", "*2"]);
//! # Ok::<(), treewise::Error>(())
//! ```

mod backtrack;
mod best_first;
mod breadth_first;
mod cost;
#[cfg(feature = "pictures")]
mod explain;
mod ida_star;
mod parallel_breadth_first;
mod problem;
mod radix_heap;
mod report;
pub(crate) mod step;
mod tree;
mod visited;

pub use backtrack::{Backtrack, Choices, Solution, Solutions, Tally, choices};
pub use cost::Cost;
#[cfg(feature = "pictures")]
pub use explain::Algorithm;
#[doc(hidden)]
pub use problem::too_many_successors;
pub use problem::{Closures, MAX_SUCCESSORS, Problem, moves, weighted_moves};
pub use report::{Distances, Path, Report, Statistics};
pub use visited::{Dense, Hashed, Visited};

use std::sync::LazyLock;

use crate::Control;

static UNLIMITED: LazyLock<Control> = LazyLock::new(Control::new);

/// A search of a [`Problem`] from one state. Set it up, then call one algorithm.
///
/// Every algorithm ends in one of three ways: a [`Report`] with a path, a `Report` without one (a
/// proof that there is none), or an error, which is [`GaveUp`](crate::Error::GaveUp) when the budget
/// ran out. Ties are broken the same way on every run, whichever visited set is used.
///
/// # Errors
/// Every algorithm fails with
/// - [`GaveUp`](crate::Error::GaveUp), when the budget or the machine's memory runs out;
/// - [`Input`](crate::Error::Input), for a negative or NaN cost or estimate, a bad rank, or moves
///   that change between calls;
/// - [`Limit`](crate::Error::Limit), when a cost overflows its type, or past 2³² − 2 states or
///   [`MAX_SUCCESSORS`];
/// - the first error of the [`Problem`]'s own methods.
pub struct Search<'a, P: Problem, V = Hashed> {
    problem: &'a P,
    start: P::State,
    visited: V,
    control: &'a Control,
}

impl<'a, P: Problem> Search<'a, P> {
    /// A search with a hashed visited set and no budget.
    pub fn new(problem: &'a P, start: P::State) -> Self {
        Self { problem, start, visited: Hashed::default(), control: &UNLIMITED }
    }

    /// Finds visited states in an array of four bytes a rank, without hashing. `rank` must give
    /// each state its own number below `ranks`.
    pub fn dense<R: Fn(&P::State) -> usize>(
        self,
        ranks: usize,
        rank: R,
    ) -> Search<'a, P, Dense<R>> {
        let Self { problem, start, control, .. } = self;
        Search { problem, start, visited: Dense::new(ranks, rank), control }
    }
}

impl<'a, P: Problem, V> Search<'a, P, V> {
    /// Sets the budget. A node is one expanded state.
    pub fn control(self, control: &'a Control) -> Self {
        Self { control, ..self }
    }
}
