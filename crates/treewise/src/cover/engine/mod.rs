//! Algorithm X on one thread.
//!
//! Three representations walk the same tree: [`sparse`] lists for a large problem, [`dense`] bit
//! sets once what is left of it is small, and one machine [`word`] at the leaves. Each copies what
//! is left into a smaller one where that [pays](squeeze). They may take items with one option in
//! different orders, but those lead to the same node or dead end, so the solutions keep their order.

mod dense;
mod lanes;
mod sparse;
mod squeeze;
mod word;

use std::ops::ControlFlow::{self, Break, Continue};

use self::lanes::{Kernel, Vectors, dispatch};
pub use self::sparse::Sparse;
pub use self::squeeze::Scratch;
use self::squeeze::{Size, Subproblem};
use super::matrix::{Index, Matrix};
use crate::simd::Simd;
use crate::{Observer, Unobserved};

/// About the CPU cycles in a unit of work, which is the cost of the cheapest node.
const CYCLES_A_UNIT: u64 = 64;
/// The work between looks at the budget.
const CHECK_INTERVAL: u64 = 1024;

/// What the search does next. Items and options are numbered from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// Picks an item that is not yet covered and has the fewest options left.
    Branch {
        /// The item.
        item: usize,
        /// Its options that clash with no chosen one, ascending.
        options: Vec<usize>,
    },
    /// Takes back all but `depth` of the chosen options, and chooses another.
    Choose {
        /// How many stay, forced ones included.
        depth: usize,
        /// The option.
        option: usize,
    },
    /// An item that is not yet covered has no option left.
    DeadEnd {
        /// The item.
        item: usize,
    },
    /// The chosen options cover every primary item.
    Solution,
}

/// What a choice leads to. Items are in the representation's own numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Node {
    /// This item has no option left.
    DeadEnd(u32),
    Solution,
    /// This item has one option left, or is the first with the fewest.
    Branch(u32),
}

/// Going back to `level`, and choosing `option` there.
struct Choice<'a> {
    level: usize,
    option: u32,
    /// Takes the whole problem's numbers of the options chosen, unless they lead to a dead end.
    path: &'a mut [u32],
    /// Whether to go on to choose options that are the last of an item.
    takes_units: bool,
}

/// The state of a search at each level below the node where it starts.
trait Engine {
    /// Makes a `choice`. Returns the node that it leads to, and how many options were chosen on the
    /// way, each of which is a level. Adds its cost to `work`.
    fn choose(
        &mut self,
        vectors: impl Vectors,
        view: View<'_>,
        choice: Choice<'_>,
        work: &mut u64,
    ) -> (Node, usize);

    /// Visits the live options of `item` at the latest `level`, ascending.
    fn options(&self, view: View<'_>, level: usize, item: u32, visit: impl FnMut(u32));

    /// The number that the whole problem has for `option`.
    fn global(&self, option: u32) -> u32;

    /// How much is left at the latest `level`.
    fn size(&self, level: usize) -> Size;

    /// Lists what is left at the latest `level`.
    fn gather(&self, vectors: impl Vectors, level: usize, into: &mut Subproblem);
}

/// The whole problem.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub matrix: &'a Matrix,
    pub index: &'a Index,
    pub simd: Simd,
}

/// What a walk has done so far.
#[derive(Debug, Default)]
pub struct Tally {
    /// Options tried.
    pub nodes: u64,
    pub work: u64,
    pub solutions: u64,
    /// If they are kept: each solution's length, then its options, ascending.
    pub found: Vec<u32>,
    /// After a pause: each option still to try, and how much of the path is above it, in order.
    pub untried: Vec<(u32, u32)>,
}

struct Descent<'d, 'a, E, O> {
    walk: &'d mut Walk<'a>,
    engine: &'d mut E,
    depth: usize,
    pending: &'d mut Vec<(u32, u32)>,
    observer: &'d mut O,
}

impl<E: Engine, O: Observer<Step>> Kernel for Descent<'_, '_, E, O> {
    type Output = ControlFlow<()>;

    #[inline(always)]
    fn run(self, vectors: impl Vectors) -> ControlFlow<()> {
        self.walk.try_all(vectors, self.engine, self.depth, self.pending, self.observer)
    }
}

/// One depth-first walk, which can pause and say what it left untried.
pub struct Walk<'a> {
    view: View<'a>,
    scratch: &'a mut Scratch,
    /// Solutions are kept up to this many, and the walk asks whether to pause at the last.
    keep: u64,
    must_pause: &'a mut dyn FnMut(&Tally) -> bool,
    next_check: u64,
    /// Of the nodes so far, those in copies that are finished.
    nodes_in_copies: u64,
    tally: Tally,
}

impl<'a> Walk<'a> {
    /// Keeps the solutions unless `keep` is 0, and asks `must_pause` from time to time.
    pub fn new(
        view: View<'a>,
        scratch: &'a mut Scratch,
        keep: u64,
        must_pause: &'a mut dyn FnMut(&Tally) -> bool,
    ) -> Self {
        let (next_check, tally) = (CHECK_INTERVAL, Tally::default());
        Self { view, scratch, keep, must_pause, next_check, nodes_in_copies: 0, tally }
    }

    /// Tries `options`, which are some of one item's, after what `sparse` has chosen.
    pub fn run(mut self, sparse: &mut Sparse, options: &[u32]) -> Tally {
        let depth = self.start(sparse);
        let size = sparse.size(0);
        let copied = self.scratch.plan(self.view, size, options.len()).and_then(|plan| {
            let mut rest = self.scratch.subproblem();
            sparse.list_rest(&mut rest);
            rest.first.extend(options);
            self.squeeze(plan, rest, depth)
        });
        if copied.is_none() {
            let _ = self.descend(sparse, depth, options.iter().copied(), &mut Unobserved);
        }
        self.tally
    }

    /// As [`run`](Self::run), all in `sparse`, and telling `observer` each step.
    pub fn observed(
        mut self,
        sparse: &mut Sparse,
        options: &[u32],
        observer: &mut impl Observer<Step>,
    ) -> Tally {
        let depth = self.start(sparse);
        let _ = self.descend(sparse, depth, options.iter().copied(), observer);
        self.tally
    }

    fn start(&mut self, sparse: &mut Sparse) -> usize {
        let (path, depth) = (&mut self.scratch.path, sparse.root_here());
        path.resize(path.len().max(depth + sparse.size(0).items + 1), 0);
        // After a pause, many short walks start along one path, which may be long.
        let kept = sparse.take_unchanged();
        path[kept..depth].copy_from_slice(&sparse.chosen()[kept..]);
        depth
    }

    /// Searches below the node at `depth` where `engine` starts, from its `options`.
    fn descend<E: Engine, O: Observer<Step>>(
        &mut self,
        engine: &mut E,
        depth: usize,
        options: impl DoubleEndedIterator<Item = u32>,
        observer: &mut O,
    ) -> ControlFlow<()> {
        let mut pending = self.scratch.stacks.pop().unwrap_or_default();
        pending.extend(options.rev().map(|option| (0, option)));
        let descent = Descent { walk: self, engine, depth, pending: &mut pending, observer };
        let flow = dispatch(descent.walk.view.simd, descent);
        let untried = pending.drain(..).rev();
        self.tally
            .untried
            .extend(untried.map(|(at, option)| (depth as u32 + at, engine.global(option))));
        self.scratch.stacks.push(pending);
        flow
    }

    /// `pending` holds the options to try and their levels, the next one last.
    #[inline(always)]
    fn try_all<E: Engine, O: Observer<Step>>(
        &mut self,
        vectors: impl Vectors,
        engine: &mut E,
        base: usize,
        pending: &mut Vec<(u32, u32)>,
        observer: &mut O,
    ) -> ControlFlow<()> {
        let view = self.view;
        while let Some(&(level, option)) = pending.last() {
            self.checkpoint()?;
            pending.pop();
            let (level, depth) = (level as usize, base + level as usize);

            observer.observe(Step::Choose { depth, option: option as usize });
            let choice = Choice {
                level,
                option,
                path: &mut self.scratch.path[depth..],
                takes_units: !O::LISTENS,
            };
            let (node, steps) = engine.choose(vectors, view, choice, &mut self.tally.work);
            self.tally.nodes += steps as u64;
            let item = match node {
                Node::Branch(item) => item,
                Node::DeadEnd(item) => {
                    observer.observe(Step::DeadEnd { item: item as usize });
                    continue;
                }
                Node::Solution => {
                    observer.observe(Step::Solution);
                    self.record(depth + steps);
                    if O::LISTENS {
                        self.next_check = 0;
                    }
                    continue;
                }
            };
            let (level, first) = (level + steps, pending.len());
            engine.options(view, level, item, |option| pending.push((level as u32, option)));
            let choices = pending.len() - first;
            if O::LISTENS {
                let options = pending[first..].iter().map(|&(_, option)| option as usize).collect();
                observer.observe(Step::Branch { item: item as usize, options });
            } else if let Some(plan) = self.scratch.plan(view, engine.size(level), choices) {
                let mut rest = self.scratch.subproblem();
                engine.gather(vectors, level, &mut rest);
                rest.first
                    .extend(pending[first..].iter().map(|&(_, option)| engine.global(option)));
                if let Some(flow) = self.squeeze(plan, rest, depth + steps) {
                    pending.truncate(first);
                    flow?;
                    continue;
                }
            }
            pending[first..].reverse();
        }
        Continue(())
    }

    #[inline(always)]
    fn checkpoint(&mut self) -> ControlFlow<()> {
        if self.tally.work >= self.next_check {
            self.next_check = self.tally.work + CHECK_INTERVAL;
            if (self.must_pause)(&self.tally) {
                return Break(());
            }
        }
        Continue(())
    }

    /// The first `length` options of the path are a solution.
    #[inline(always)]
    fn record(&mut self, length: usize) {
        self.tally.solutions += 1;
        if self.keep > 0 {
            self.keep_solution(length);
        }
    }

    #[inline(never)]
    fn keep_solution(&mut self, length: usize) {
        let Tally { found, work, solutions, .. } = &mut self.tally;
        found.push(length as u32);
        let start = found.len();
        found.extend_from_slice(&self.scratch.path[..length]);
        found[start..].sort_unstable();
        *work += length as u64 / 2;
        if *solutions >= self.keep {
            self.next_check = 0;
        }
    }
}
