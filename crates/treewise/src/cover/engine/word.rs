//! The leaves of the tree, where the live options fit in one word and the counts in one vector.
//!
//! Most nodes are here, and most are dead ends. So a node's children are all counted without a
//! branch, from tables of the sums of each four options' rows, and only the others are stacked.

use std::ops::ControlFlow::{self, Continue};

use super::Walk;
use super::lanes::{COVERED, Kernel, LANES, Lanes, Vectors};
use super::squeeze::Subproblem;
use crate::simd::ones;

pub const MAX_OPTIONS: usize = 64;
pub const MAX_ITEMS: usize = LANES;
/// About the CPU cycles that a node takes.
pub const NODE_COST: u64 = 60;
/// The stacked options are all different, and one more frame may be written and dropped.
const STACK: usize = 2 * MAX_OPTIONS;

/// A node that is no dead end.
#[derive(Clone, Copy, Debug)]
struct Frame {
    counts: Lanes,
    live: u64,
    /// The option that led here, and its place in the path.
    option: u32,
    depth: u32,
}

#[derive(Debug)]
pub struct Word {
    /// For each four options, the sum of the rows of each subset of them.
    sums: [[Lanes; 16]; MAX_OPTIONS / 4],
    /// For each option, those that can be chosen with it.
    compatible: [u64; MAX_OPTIONS],
    /// For each item, its options.
    columns: [u64; MAX_ITEMS],
    stack: [Frame; STACK],
}

/// For each key of the whole problem: its options, which are none between calls, and its lane.
#[derive(Clone, Copy, Debug, Default)]
pub struct Column {
    options: u64,
    lane: u8,
}

/// The search of `rest`, which is what is left at `depth`.
pub struct Leaves<'l, 'a> {
    pub word: &'l mut Word,
    pub walk: &'l mut Walk<'a>,
    pub rest: &'l Subproblem,
    pub depth: usize,
}

impl Kernel for Leaves<'_, '_> {
    type Output = ControlFlow<()>;

    #[inline(always)]
    fn run(self, vectors: impl Vectors) -> ControlFlow<()> {
        self.word.search(vectors, self.walk, self.rest, self.depth)
    }
}

impl Word {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            sums: [[Lanes::ZERO; 16]; MAX_OPTIONS / 4],
            compatible: [0; MAX_OPTIONS],
            columns: [0; MAX_ITEMS],
            stack: [Frame { counts: Lanes::ZERO, live: 0, option: 0, depth: 0 }; STACK],
        })
    }

    #[inline(always)]
    fn load(&mut self, vectors: impl Vectors, walk: &mut Walk<'_>, rest: &Subproblem) {
        let (matrix, columns) = (walk.view.matrix, &mut walk.scratch.word_columns[..]);
        (0..).zip(&rest.items).for_each(|(lane, &item)| columns[item as usize].lane = lane);
        let primary = matrix.primary();
        for (local, &option) in rest.options.iter().enumerate() {
            let row = &mut self.sums[local / 4 % 16][1 << (local % 4)];
            *row = Lanes::ZERO;
            for entry in matrix.row(option) {
                let column = &mut columns[entry.item as usize];
                column.options |= 1 << local;
                if (entry.item as usize) < primary {
                    row.0[usize::from(column.lane) % MAX_ITEMS] = 1;
                } else {
                    columns[entry.key as usize].options |= 1 << local;
                }
            }
        }
        for (compatible, &option) in self.compatible.iter_mut().zip(&rest.options) {
            *compatible = !matrix.row(option).iter().fold(0, |clashing, entry| {
                let spared =
                    if entry.is_coloured() { columns[entry.key as usize].options } else { 0 };
                clashing | columns[entry.item as usize].options ^ spared
            });
        }
        for (column, &item) in self.columns.iter_mut().zip(&rest.items) {
            *column = std::mem::take(&mut columns[item as usize].options);
        }
        if matrix.items() > matrix.primary() {
            for entry in rest.options.iter().flat_map(|&option| matrix.row(option)) {
                columns[entry.item as usize].options = 0;
                columns[entry.key as usize].options = 0;
            }
        }
        for sums in &mut self.sums[..rest.options.len().div_ceil(4)] {
            for bit in [2, 4, 8] {
                let row = sums[bit];
                for others in 1..bit {
                    sums[bit + others] = vectors.plus(row, sums[others]);
                }
            }
        }
    }

    #[inline(always)]
    fn search(
        &mut self,
        vectors: impl Vectors,
        walk: &mut Walk<'_>,
        rest: &Subproblem,
        depth: usize,
    ) -> ControlFlow<()> {
        self.load(vectors, walk, rest);
        let place = |option: &u32| rest.options.partition_point(|other| other < option);
        let mut options = rest.first.iter().fold(0_u64, |bits, option| bits | 1 << place(option));
        let mut live =
            self.columns[..rest.items.len()].iter().fold(0, |live, column| live | column);
        // Without secondary items, options that are each the last of all their items cannot clash.
        let matrix = walk.view.matrix;
        let settled = if matrix.items() == matrix.primary() { 1 } else { COVERED };
        let (mut covered, mut depth, mut top) = (Lanes::open(rest.items.len()), depth as u32, 0);
        loop {
            let children = u64::from(options.count_ones());
            walk.tally.nodes += children;
            walk.tally.work += children;
            while options != 0 {
                let option = options.ilog2() as usize;
                options ^= 1 << option;
                let live = live & self.compatible[option];
                let mut counts = vectors.cover(covered, self.sums[option / 4][1 << (option % 4)]);
                for (group, sums) in self.sums.iter().enumerate() {
                    counts = vectors.plus(counts, sums[(live >> (4 * group) & 15) as usize]);
                }
                self.stack[top % STACK] = Frame { counts, live, option: option as u32, depth };
                top += usize::from(vectors.equal_to(counts, 0) == 0);
            }
            if top == 0 {
                return Continue(());
            }
            if let flow @ ControlFlow::Break(()) = walk.checkpoint() {
                let untried = self.stack[..top].iter().rev();
                let global = |frame: &Frame| (frame.depth, rest.options[frame.option as usize]);
                walk.tally.untried.extend(untried.map(global));
                return flow;
            }
            top -= 1;
            let frame = &self.stack[top % STACK];
            walk.scratch.path[frame.depth as usize] = rest.options[frame.option as usize];
            (live, covered, depth) = (frame.live, vectors.emptied(frame.counts), frame.depth + 1);
            let is_covered = vectors.equal_to(frame.counts, COVERED);
            if is_covered | vectors.equal_to(frame.counts, settled) == u32::MAX {
                walk.tally.nodes += u64::from(live.count_ones());
                if walk.keep > 0 {
                    let path = walk.scratch.path[depth as usize..].iter_mut();
                    path.zip(ones(live)).for_each(|(step, option)| *step = rest.options[option]);
                }
                walk.record((depth + live.count_ones()) as usize);
            } else {
                let least = vectors.least([frame.counts; 2]);
                let lane = vectors.equal_to(frame.counts, least).trailing_zeros() as usize;
                options = live & self.columns[lane % MAX_ITEMS];
            }
        }
    }
}
