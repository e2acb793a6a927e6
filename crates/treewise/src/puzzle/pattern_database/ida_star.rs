//! One iteration of IDA*: the alphabetically first solution of a given length, on all threads.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::expand::{Expander, MAX_BATCH};
use super::rules::{MAX_MOVES, Node, Rules};
use super::{PatternDatabases, Symmetry};
use crate::control::{Meter, Stop};
use crate::puzzle::Puzzle;
use crate::puzzle::board::Move;
use crate::simd::{Simd, compiled_for};
use crate::{Control, Result, parallel};

/// An iteration is split into tasks of about this many nodes, but no more than [`MAX_TASKS`].
const TASK_NODES: u64 = 4000;
const MAX_TASKS: u64 = 1 << 14;

/// Fewer tasks than this are not worth waking the threads.
const MIN_TASKS: u64 = 32;

/// The search for one puzzle.
pub struct IdaStar<'a> {
    rules: Rules<'a>,
    simd: Simd,
}

impl<'a> IdaStar<'a> {
    /// The highest bound of an iteration.
    pub const MAX_BOUND: usize = MAX_MOVES;

    /// `symmetry` leads from `puzzle`, which must be solvable, to the family of `tables`.
    pub fn new(
        tables: &'a PatternDatabases,
        puzzle: &Puzzle,
        symmetry: &Symmetry,
        simd: Simd,
    ) -> Result<Self> {
        Ok(Self { rules: Rules::new(tables, puzzle, symmetry)?, simd })
    }

    /// A lower bound on the length, with the parity of every solution.
    pub fn estimate(&self) -> usize {
        self.rules.estimate()
    }

    /// Looks for a solution of `bound` moves, which must be a lower bound of the right parity, and
    /// at least 1 and the estimate. Adds the boards tried to `nodes`; about `expected` are foreseen.
    pub fn iteration(
        &self,
        bound: usize,
        expected: u64,
        is_parallel: bool,
        nodes: &AtomicU64,
        control: &Control,
    ) -> Result<Option<Vec<Move>>, Stop> {
        let root = self.rules.root(bound);
        // Wide batches hide more waiting, but run further past the first solution.
        let batch = match expected {
            ..2000 => MAX_BATCH / 8,
            2000..20_000 => MAX_BATCH / 4,
            20_000..200_000 => MAX_BATCH / 2,
            _ => MAX_BATCH,
        };
        let wanted = (expected / TASK_NODES).min(MAX_TASKS);
        if wanted < MIN_TASKS {
            let mut worker = Worker::new(self, bound, batch, nodes, control);
            return Ok(worker.first_below(root, || false)?.map(|goal| goal.moves()));
        }

        let tasks = Worker::new(self, bound, batch, nodes, control).split(root, wanted as usize)?;
        let stage = format!("at least {bound} moves; trying {bound}");
        let (next, first_solved) = (AtomicUsize::new(0), AtomicUsize::new(usize::MAX));
        let work = |_| {
            let mut worker = Worker::new(self, bound, batch, nodes, control);
            loop {
                let task = next.fetch_add(1, Relaxed);
                let is_needless = || first_solved.load(Relaxed) < task;
                if task >= tasks.len() || is_needless() {
                    return Ok(None);
                }
                control.report(&stage, task as u64, Some(tasks.len() as u64));
                if let Some(goal) = worker.first_below(tasks[task], is_needless)? {
                    first_solved.fetch_min(task, Relaxed);
                    return Ok(Some((task, goal.moves())));
                }
            }
        };
        let threads = if is_parallel { parallel::threads() } else { 1 };
        let found: Vec<_> =
            parallel::map(0..threads, work).into_iter().collect::<Result<_, _>>()?;
        Ok(found.into_iter().flatten().min_by_key(|&(task, _)| task).map(|(_, moves)| moves))
    }
}

/// One thread's share of an iteration.
struct Worker<'a> {
    simd: Simd,
    bound: usize,
    batch: usize,
    expander: Expander<'a>,
    /// The nodes left to expand, the alphabetically first on top.
    stack: Vec<Node>,
    parents: Vec<Node>,
    meter: Meter<'a>,
    nodes: &'a AtomicU64,
}

impl<'a> Worker<'a> {
    fn new(
        search: &'a IdaStar<'a>,
        bound: usize,
        batch: usize,
        nodes: &'a AtomicU64,
        control: &'a Control,
    ) -> Self {
        let (stack, parents) = (Vec::with_capacity(4 * batch), Vec::with_capacity(batch));
        let (expander, meter) = (Expander::new(&search.rules), control.meter());
        Self { simd: search.simd, bound, batch, expander, stack, parents, meter, nodes }
    }

    /// Pushes the children of `self.parents`.
    fn expand(&mut self) -> Result<(), Stop> {
        let tried = compiled_for(
            self.simd,
            #[inline(always)]
            || self.expander.expand(&self.parents, &mut self.stack),
        );
        self.parents.clear();
        (0..tried).try_for_each(|_| self.meter.tick())
    }

    /// The first level of the tree that has `wanted` nodes, in alphabetical order, short of any goal.
    fn split(&mut self, root: Node, wanted: usize) -> Result<Vec<Node>, Stop> {
        self.stack.push(root);
        for _ in 1..self.bound {
            if self.stack.len() >= wanted {
                break;
            }
            for batch in std::mem::take(&mut self.stack).chunks(MAX_BATCH) {
                self.parents.extend_from_slice(batch);
                self.expand()?;
            }
        }
        self.stack.reverse();
        Ok(std::mem::take(&mut self.stack))
    }

    /// The alphabetically first goal below `root`, unless the search becomes needless.
    fn first_below(
        &mut self,
        root: Node,
        is_needless: impl Fn() -> bool,
    ) -> Result<Option<Node>, Stop> {
        let mut first = None;
        self.stack.push(root);
        while !self.stack.is_empty() && !is_needless() {
            let rest = self.stack.len().saturating_sub(self.batch);
            self.parents.extend_from_slice(&self.stack[rest..]);
            self.stack.truncate(rest);
            self.expand()?;
            // A node that has used every move has an estimate of 0. Only nodes above it can beat it.
            let is_goal = |node: &Node| usize::from(node.depth) == self.bound;
            if let Some(goal) = self.stack[rest..].iter().rposition(is_goal) {
                first = self.stack.drain(..=rest + goal).next_back();
            }
        }
        self.stack.clear();
        Ok(first)
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        self.nodes.fetch_add(self.meter.nodes(), Relaxed);
    }
}
