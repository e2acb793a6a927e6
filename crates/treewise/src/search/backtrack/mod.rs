//! Backtracking: first, all or count, on all cores and by shard.
//!
//! The tree is cut at one depth into numbered tasks. Shards take tasks in turn. Every thread walks
//! the small top of the tree itself and claims tasks as it passes them, so none is ever stored.

mod problem;
mod walk;

pub use problem::{Choices, choices};

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::UNLIMITED;
use crate::control::Meter;
use crate::shard::Shard;
use crate::{Control, parallel};
use walk::{Pause, Walk};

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
pub struct Backtrack<'a, P: Choices> {
    problem: &'a P,
    start: P::State,
    shard: Shard,
    control: &'a Control,
}

type Found<P> = Solution<<P as Choices>::State, <P as Choices>::Choice>;

impl<'a, P: Choices<State: Clone>> Backtrack<'a, P> {
    /// A search of the whole tree, with no budget.
    pub fn new(problem: &'a P, start: P::State) -> Self {
        Self { problem, start, shard: Shard::WHOLE, control: &UNLIMITED }
    }

    /// Sets the budget.
    pub fn control(self, control: &'a Control) -> Self {
        Self { control, ..self }
    }

    /// Searches one shard. Each solution is in exactly one of the shards `1/N` to `N/N`, on any
    /// machine and with any number of threads.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// The solutions in depth-first order, each found only when asked for, on this thread.
    pub fn solutions(&self) -> Result<Solutions<'a, P>, P::Error> {
        let split_depth =
            if self.shard == Shard::WHOLE { None } else { Some(self.split(self.shard.count())?.0) };
        Ok(self.walk(split_depth))
    }

    fn walk(&self, split_depth: Option<usize>) -> Solutions<'a, P> {
        let &Self { problem, shard, control, .. } = self;
        let walk = Walk::new(self.start.clone(), split_depth);
        Solutions { problem, shard, control, walk, meter: control.meter(), tasks_passed: 0 }
    }

    /// The least depth with enough tasks for `shares` shares, and its number of tasks.
    fn split(&self, shares: u64) -> Result<(usize, u64), P::Error> {
        let enough = shares.saturating_mul(TASKS_PER_SHARD);
        let mut depth = 0;
        loop {
            depth += 1;
            let mut probe = self.walk(Some(depth));
            let (mut tasks, mut goes_deeper) = (0, false);
            loop {
                match probe.walk.resume(self.problem, self.control, &mut probe.meter, || false)? {
                    Pause::Task => {
                        (tasks, goes_deeper) =
                            (tasks + 1, goes_deeper || probe.walk.depth() == depth)
                    }
                    Pause::Finished => break,
                    _ => {}
                }
            }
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
    pub fn first(&self) -> Result<Option<Found<P>>, P::Error> {
        let shares = self.search(true)?;
        let earliest =
            shares.into_iter().filter_map(|share| share.first).min_by_key(|(task, _)| *task);
        Ok(earliest.map(|(_, solution)| solution))
    }

    /// The number of solutions. Uses all threads.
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
            let crowded = |nodes| nodes >= SMALL_JOB && parallel::threads() > 1;
            if let Some(share) = self.walk(None).work(&team(None), crowded)? {
                return Ok(vec![share]);
            }
            shares = parallel::threads() as u64;
        }
        let (depth, tasks) = self.split(shares)?;
        let team = team(Some(tasks));
        let work = |_| {
            self.walk(Some(depth))
                .work(&team, |_| false)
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

/// The iterator of [`Backtrack::solutions`]. It ends after an error.
pub struct Solutions<'a, P: Choices> {
    problem: &'a P,
    shard: Shard,
    control: &'a Control,
    walk: Walk<P>,
    meter: Meter<'a>,
    tasks_passed: u64,
}

impl<P: Choices<State: Clone>> Solutions<'_, P> {
    /// Nodes examined so far.
    pub fn nodes(&self) -> u64 {
        self.meter.nodes()
    }

    /// Walks on, entering the shard's tasks that `claims` takes.
    #[inline(always)]
    fn resume(
        &mut self,
        claims: impl FnOnce(u64) -> bool,
        is_wanted: impl FnMut() -> bool,
    ) -> Result<Pause, P::Error> {
        let pause = self.walk.resume(self.problem, self.control, &mut self.meter, is_wanted)?;
        if pause == Pause::Task {
            self.tasks_passed += 1;
            if self.shard.is_dealt(self.tasks_passed - 1) && claims(self.tasks_passed) {
                self.walk.enter();
            }
        }
        Ok(pause)
    }

    fn solution(&self) -> Found<P> {
        Solution { state: self.walk.state.clone(), choices: self.walk.choices() }
    }

    /// Does one thread's share, or returns `None` once `leaves_off` says so of its node count.
    fn work(
        mut self,
        team: &Team,
        leaves_off: impl Fn(u64) -> bool,
    ) -> Result<Option<Share<P>>, P::Error> {
        let control = self.control;
        let claims = |task| {
            let mine = team.claimed.fetch_max(task, Relaxed) < task;
            if mine {
                control.report("searching", task - 1, team.tasks);
            }
            mine
        };
        let (mut count, mut first) = (0, None);
        while self.tasks_passed < team.last_needed.load(Relaxed) {
            let is_wanted = || {
                count += 1;
                team.stop_at_first
            };
            match self.resume(claims, is_wanted)? {
                Pause::Solution => {
                    team.last_needed.fetch_min(self.tasks_passed, Relaxed);
                    first = Some((self.tasks_passed, self.solution()));
                }
                Pause::Finished => break,
                _ => {}
            }
            if first.is_none() && leaves_off(self.nodes()) {
                return Ok(None);
            }
        }
        Ok(Some(Share { tally: Tally { count, nodes: self.nodes() }, first }))
    }
}

impl<P: Choices<State: Clone>> Iterator for Solutions<'_, P> {
    type Item = Result<Found<P>, P::Error>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self.resume(|_| true, || true) {
                Ok(Pause::Solution) => return Some(Ok(self.solution())),
                Ok(Pause::Finished) => return None,
                Ok(_) => {}
                Err(error) => return Some(Err(error)),
            }
        }
    }
}
