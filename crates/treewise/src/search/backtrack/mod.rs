//! Backtracking: first, all or count, on all cores and by shard.
//!
//! The tree is cut at one depth into numbered tasks. Shards take tasks in turn. Every thread walks
//! the small top of the tree itself and claims tasks as it passes them, so none is ever stored.

#[cfg(feature = "pictures")]
mod explain;
mod problem;
mod solutions;
mod walk;

pub use problem::{Choices, choices};
pub use solutions::Solutions;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::UNLIMITED;
use crate::shard::Shard;
use crate::{Control, parallel};
use solutions::Pause;

/// These two define how shards divide a tree.
const TASKS_PER_SHARD: u64 = 256;
const MAX_SPLIT_DEPTH: usize = 256;
/// A job that ends within this many nodes is not worth splitting.
const SMALL_JOB: u64 = 4096;

/// A complete state, and the choices that built it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Solution<S, C> {
    /// The state.
    pub state: S,
    /// The choices, first to last.
    pub choices: Vec<C>,
}

/// The result of [`Backtrack::count`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Tally {
    /// How many solutions there are.
    pub count: u64,
    /// Nodes examined. Each thread repeats the top of the tree, so this grows a little with threads.
    pub nodes: u64,
}

/// A backtracking search of [`Choices`] from one state. Time is linear in the nodes of the tree, and
/// memory in the choices along one path. The depth is not limited by the call stack.
///
/// # Errors
/// A search fails with [`GaveUp`](crate::Error::GaveUp) when the budget runs out, and with the first
/// error of the problem's own methods.
#[doc(alias = "dfs", alias = "depth_first_search")]
pub struct Backtrack<'a, P: Choices> {
    problem: &'a P,
    start: P::State,
    shard: Shard,
    extends_solutions: bool,
    control: &'a Control,
}

type Found<P> = Solution<<P as Choices>::State, <P as Choices>::Choice>;

impl<'a, P: Choices<State: Clone>> Backtrack<'a, P> {
    /// A search of the whole tree, with no budget.
    pub fn new(problem: &'a P, start: P::State) -> Self {
        Self { problem, start, shard: Shard::WHOLE, extends_solutions: false, control: &UNLIMITED }
    }

    /// Sets the budget.
    pub fn control(self, control: &'a Control) -> Self {
        Self { control, ..self }
    }

    /// Goes on from each solution, to those that extend it. Without this, a solution is a leaf.
    ///
    /// ```
    /// use treewise::search::{Backtrack, choices};
    ///
    /// // Which amounts add up to 50? The state is the positions of those taken, ascending.
    /// let amounts = [50, 20, -20];
    /// let subsets = choices(
    ///     |taken: &Vec<usize>, offer| (taken.last().map_or(0, |last| last + 1)..3).for_each(offer),
    ///     |taken, &at| taken.push(at),
    ///     |taken, _| _ = taken.pop(),
    ///     |taken| taken.iter().map(|&at| amounts[at]).sum::<i32>() == 50,
    /// );
    /// assert_eq!(Backtrack::new(&subsets, vec![]).extend_solutions(true).count()?.count, 2);
    /// # Ok::<(), treewise::Error>(())
    /// ```
    pub fn extend_solutions(self, extends_solutions: bool) -> Self {
        Self { extends_solutions, ..self }
    }

    /// Searches one shard. Each solution is in exactly one of the shards `1/N` to `N/N`, on any
    /// machine and with any number of threads.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// The solutions in depth-first order, each found only when asked for, on this thread.
    ///
    /// # Errors
    /// See [`Backtrack`].
    pub fn solutions(&self) -> Result<Solutions<'a, P>, P::Error> {
        let split_depth =
            if self.shard == Shard::WHOLE { None } else { Some(self.split(self.shard.count())?.0) };
        Ok(Solutions::new(self, split_depth))
    }

    /// The least depth with enough tasks for `shares` shares, and its number of tasks.
    fn split(&self, shares: u64) -> Result<(usize, u64), P::Error> {
        let enough = shares.saturating_mul(TASKS_PER_SHARD);
        let mut depth = 0;
        loop {
            depth += 1;
            let (mut probe, mut goes_deeper) = (Solutions::new(self, Some(depth)), false);
            while probe.resume(false)? != Pause::Finished {
                goes_deeper |= probe.walk.depth() == depth;
            }
            let tasks = probe.tasks_passed;
            if tasks >= enough || !goes_deeper || depth == MAX_SPLIT_DEPTH {
                return Ok((depth, tasks));
            }
        }
    }
}

impl<P> Backtrack<'_, P>
where
    P: Choices<State: Clone + Send + Sync, Choice: Send, Error: Send> + Sync,
{
    /// The first solution in depth-first order, or `None` if there is none. Uses all threads.
    ///
    /// # Errors
    /// See [`Backtrack`].
    pub fn first(&self) -> Result<Option<Found<P>>, P::Error> {
        let shares = self.search(true)?;
        let earliest =
            shares.into_iter().filter_map(|share| share.first).min_by_key(|(task, _)| *task);
        Ok(earliest.map(|(_, solution)| solution))
    }

    /// The number of solutions. Uses all threads.
    ///
    /// # Errors
    /// See [`Backtrack`].
    pub fn count(&self) -> Result<Tally, P::Error> {
        let add = |sum: Tally, share: Share<P>| Tally {
            count: sum.count + share.tally.count,
            nodes: sum.nodes + share.tally.nodes,
        };
        Ok(self.search(false)?.into_iter().fold(Tally::default(), add))
    }

    fn search(&self, stop_at_first: bool) -> Result<Vec<Share<P>>, P::Error> {
        let team = |tasks| Team {
            stop_at_first,
            tasks,
            claimed: AtomicU64::new(0),
            last_needed: u64::MAX.into(),
        };
        let mut shares = self.shard.count();
        if self.shard == Shard::WHOLE {
            let is_large = |nodes| nodes >= SMALL_JOB && parallel::threads() > 1;
            if let Some(share) =
                team(None).work(Solutions::new(self, None), self.control, is_large)?
            {
                return Ok(vec![share]);
            }
            shares = parallel::threads() as u64;
        }
        let (depth, tasks) = self.split(shares)?;
        let team = team(Some(tasks));
        let work = |_| {
            team.work(Solutions::new(self, Some(depth)), self.control, |_| false)
                .inspect_err(|_| team.last_needed.store(0, Relaxed))
        };
        parallel::map(0..parallel::threads(), work)
            .into_iter()
            .filter_map(Result::transpose)
            .collect()
    }
}

/// What the threads of one search share.
struct Team {
    stop_at_first: bool,
    tasks: Option<u64>,
    /// One more than the highest task claimed.
    claimed: AtomicU64,
    /// Tasks from this number on, counted from 1, no longer matter.
    last_needed: AtomicU64,
}

/// What one thread found.
struct Share<P: Choices> {
    tally: Tally,
    first: Option<(u64, Found<P>)>,
}

impl Team {
    /// Does one thread's share, or returns `None` once `leaves_off` says so of its node count.
    fn work<P: Choices<State: Clone>>(
        &self,
        mut walk: Solutions<'_, P>,
        control: &Control,
        leaves_off: impl Fn(u64) -> bool,
    ) -> Result<Option<Share<P>>, P::Error> {
        let claims = |task| {
            let mine = self.claimed.fetch_max(task, Relaxed) < task;
            if mine {
                control.report("searching", task - 1, self.tasks);
            }
            mine
        };
        let mut first = None;
        while walk.tasks_passed < self.last_needed.load(Relaxed) {
            match walk.resume(self.stop_at_first)? {
                Pause::Solution => {
                    self.last_needed.fetch_min(walk.tasks_passed, Relaxed);
                    first = Some((walk.tasks_passed, walk.solution()));
                }
                Pause::Task => _ = walk.enter_if(claims),
                Pause::Node if leaves_off(walk.nodes()) => return Ok(None),
                Pause::Node => {}
                Pause::Finished => break,
            }
        }
        Ok(Some(Share { tally: Tally { count: walk.count, nodes: walk.nodes() }, first }))
    }
}
