//! The solver and its settings.

use std::fmt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Outcomes;
use super::heuristics::HeuristicStore;
use super::job::{Job, Progress};
use super::level::Level;
use super::pattern_database::MAX_TILES;
use super::{Outcome, Puzzle, Size, Visited};
use crate::simd::Simd;
use crate::{Control, Error, Observer, Result, Unobserved};

/// How to solve. Every search that proves gives the same moves: of all shortest solutions, the
/// first in alphabetical order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// [`Optimal`](Self::Optimal) for up to 15 cells and for 4x4, else [`Quick`](Self::Quick).
    #[default]
    Auto,
    /// A proven shortest solution, by IDA\* on additive pattern databases. Time grows exponentially with its length.
    Optimal,
    /// A short solution with a lower bound, in O(cells × longer side).
    Quick,
    /// A proven shortest solution, by breadth-first search. O(cells!) time and memory.
    BreadthFirst(Visited),
}

impl Method {
    pub(super) fn proves(self, size: Size) -> bool {
        match self {
            Self::Auto => size.cells() <= 15 || (size.rows, size.columns) == (4, 4),
            method => method != Self::Quick,
        }
    }
}

/// The folder for tables that the command uses: `TREEWISE_CACHE` if that is set, else `treewise` in
/// the user's cache folder.
#[cfg(feature = "files")]
pub fn default_cache() -> Option<PathBuf> {
    let named = std::env::var_os("TREEWISE_CACHE").filter(|folder| !folder.is_empty());
    named.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("treewise")))
}

/// Solves puzzles of any size and goal. It gets larger pattern databases (*tables*) as its work
/// comes to pay for them, and keeps them, so use one solver for many boards. Threads can share it.
#[doc(alias = "pattern database", alias = "ida_star")]
pub struct Solver {
    pub(super) store: HeuristicStore,
    pub(super) nodes: AtomicU64,
    /// Whether one puzzle may use all threads. On one, its node counts are reproducible.
    pub(super) is_parallel: bool,
}

impl Solver {
    /// A solver that stores large tables in the folder `cache`, such as [`default_cache`], or
    /// nowhere. O(1): tables are built or loaded when a board needs them. Without the feature
    /// `files`, nothing is stored.
    pub fn new(cache: Option<PathBuf>) -> Self {
        Self {
            store: HeuristicStore::new(cache, None, Simd::active()),
            nodes: AtomicU64::new(0),
            is_parallel: true,
        }
    }

    /// Always uses patterns of up to `tiles` tiles, from 1 to 8, whether they pay or not.
    ///
    /// # Errors
    /// For any other number.
    pub fn table_tiles(self, tiles: usize) -> Result<Self> {
        if !(1..=MAX_TILES).contains(&tiles) {
            return Err(Error::invalid(format!("a table has 1 to {MAX_TILES} tiles, not {tiles}")));
        }
        Ok(Self {
            store: HeuristicStore::new(self.store.cache, Some(tiles), self.store.simd),
            ..self
        })
    }

    /// Uses the instructions of `simd` in place of the best that the CPU has.
    #[doc(hidden)]
    pub fn simd(mut self, simd: Simd) -> Self {
        self.store.simd = simd;
        self
    }

    /// Solves one puzzle; a hard one uses all threads. The moves do not depend on the tables, the
    /// threads or earlier calls. When the budget of `control` ends, the answer is
    /// [`Outcome::GaveUp`], with the bound that was proven by then.
    ///
    /// An unsolvable puzzle takes O(cells), and a proof time exponential in the solution's length.
    /// Of all shortest solutions, a proof gives the first in alphabetical order.
    ///
    /// # Errors
    /// If the board is too large for breadth-first search or for the chosen tables, or a cached table
    /// is wrong.
    pub fn solve(&self, puzzle: &Puzzle, method: Method, control: &Control) -> Result<Outcome> {
        self.solve_observed(puzzle, method, control, &mut Unobserved)
    }

    pub(super) fn solve_observed(
        &self,
        puzzle: &Puzzle,
        method: Method,
        control: &Control,
        observer: &mut impl Observer<Level>,
    ) -> Result<Outcome> {
        let mut job = Job::new(self, puzzle, method, control);
        loop {
            let answer = match job.advance(0, observer) {
                Progress::Done(answer) => Some(answer),
                Progress::Paused(pause) => job.upgrade(pause),
            };
            if let Some(answer) = answer {
                return answer;
            }
        }
    }

    /// What [`solve`](Self::solve) answers for each of `puzzles`, in their order. They are solved
    /// side by side as the answers are taken, with tables that suit the whole batch.
    pub fn solve_all<'a>(
        &'a self,
        puzzles: &'a [Puzzle],
        method: Method,
        control: &'a Control,
    ) -> Outcomes<'a> {
        Outcomes::new(self, puzzles, method, control)
    }

    /// How many boards its iterations of IDA\* have generated so far. Unlike the answers, this depends
    /// on the tables and the threads.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").field("cache", &self.store.cache).finish_non_exhaustive()
    }
}
