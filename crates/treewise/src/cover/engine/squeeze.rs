//! Copying what is left of a problem into a smaller representation, and deciding when that pays.
//!
//! A copy costs time for each entry, and saves time at each node below it. How many nodes those
//! will be is learnt from the earlier copies of about the same size. None of this changes the tree.

use std::ops::ControlFlow;

use super::dense::{self, Dense};
use super::lanes::dispatch;
use super::word::{self, Word};
use super::{View, Walk};
use crate::Unobserved;

/// The most bytes in the tables of a dense problem.
const MAX_DENSE_BYTES: usize = 4 << 20;
/// The most items of a dense problem, whose rows are as long.
const MAX_DENSE_ITEMS: usize = 1024;
/// A dense problem is copied again once this fraction of its options is left.
const SHRINKAGE: usize = 4;
/// After copies that did not pay, the next is tried once this many times their loss is passed up.
const PATIENCE: i64 = 64;
/// About the CPU cycles in a unit of work.
const CYCLES_A_UNIT: i64 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Sparse,
    Dense,
    Word,
}

/// The live options and open primary items of a node, and what holds them.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub options: usize,
    pub items: usize,
    pub kind: Kind,
    /// The options at the root of that representation.
    pub within: usize,
}

/// What is left at a node, in the whole problem's numbers, ascending.
#[derive(Debug, Default)]
pub struct Subproblem {
    pub options: Vec<u32>,
    /// The primary items.
    pub items: Vec<u32>,
    /// The options to try at the node.
    pub first: Vec<u32>,
}

/// A copy to make, with its estimated cost and its saving at each node, in CPU cycles.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    kind: Kind,
    account: usize,
    cost: i64,
    saving: i64,
}

/// What one thread keeps from walk to walk of a problem.
#[derive(Debug, Default)]
pub struct Scratch {
    /// The chosen options, and room for more.
    pub(super) path: Vec<u32>,
    pub(super) stacks: Vec<Vec<(u32, u32)>>,
    pub(super) word_columns: Vec<word::Column>,
    numbers: Vec<u32>,
    subproblems: Vec<Subproblem>,
    dense: Vec<Dense>,
    word: Option<Box<Word>>,
    /// For each kind and size of copy, the cycles that the latest ones have saved or lost.
    balances: Vec<i64>,
}

impl Scratch {
    pub fn path(&self) -> &[u32] {
        &self.path
    }

    pub(super) fn subproblem(&mut self) -> Subproblem {
        self.subproblems.pop().unwrap_or_default()
    }

    /// The copy to make at a node of this `size` with so many `choices`, if any.
    #[inline(always)]
    pub(super) fn plan(&mut self, view: View<'_>, size: Size, choices: usize) -> Option<Plan> {
        let Size { options, items, kind, within } = size;
        let fits_word = options <= word::MAX_OPTIONS && items <= word::MAX_ITEMS;
        let has_shrunk = within > dense::BLOCK_BITS && options * SHRINKAGE <= within;
        if choices == 0
            || items > MAX_DENSE_ITEMS
            || !(fits_word || has_shrunk || kind == Kind::Sparse)
        {
            return None;
        }
        self.weigh(view, size, if fits_word { Kind::Word } else { Kind::Dense })
    }

    fn weigh(&mut self, View { matrix, .. }: View<'_>, size: Size, to: Kind) -> Option<Plan> {
        let Size { options, items, kind: from, within } = size;
        let length = (matrix.entries() as u32).div_ceil(matrix.options() as u32) as usize;
        let entries = options.saturating_mul(length);
        let columns = matrix.keys().min(items.saturating_add(entries));
        let bytes = options.saturating_mul(columns / 8 + items);
        if to == Kind::Dense && bytes > MAX_DENSE_BYTES {
            return None;
        }
        // A choice removes about this many options.
        let removed = (options / 2).min(entries * length / (2 * items + 1) + 1);
        let node_cost = |kind, within: usize| match kind {
            Kind::Sparse => 150 + 4 * removed * length,
            Kind::Dense => {
                let blocks = within.div_ceil(dense::BLOCK_BITS);
                150 + blocks * (30 + length) + (removed + 10) * items.div_ceil(dense::GROUP)
            }
            Kind::Word => 60,
        };
        let saving = node_cost(from, within) as i64 - node_cost(to, options) as i64;
        let finding =
            if from == Kind::Sparse { within / 2 + matrix.primary() } else { within / 16 };
        let cost = (600 + 12 * entries + bytes / 16 + finding) as i64;
        // Four accounts for each doubling.
        let scale = (options + 4).ilog2() as usize - 2;
        let step = 4 * scale + ((options + 4) >> scale & 3);
        let account =
            4 * step + 2 * usize::from(from == Kind::Sparse) + usize::from(to == Kind::Word);
        if self.balances.len() <= account {
            self.balances.resize(account + 1, 0);
        }
        let balance = &mut self.balances[account];
        if *balance < 0 {
            *balance += cost / PATIENCE;
            return None;
        }
        (saving > 0).then_some(Plan { kind: to, account, cost, saving })
    }
}

impl Walk<'_> {
    /// Searches `rest`, which is what is left at `depth`, in a copy.
    #[inline(never)]
    pub(super) fn squeeze(
        &mut self,
        plan: Plan,
        mut rest: Subproblem,
        depth: usize,
    ) -> ControlFlow<()> {
        let (view, nodes_before) = (self.view, self.tally.nodes - self.nodes_in_copies);
        let flow = if plan.kind == Kind::Word {
            let mut word = self.scratch.word.take().unwrap_or_else(Word::new);
            self.scratch.word_columns.resize(view.matrix.keys(), word::Column::default());
            let flow = dispatch(
                view.simd,
                word::Leaves { word: &mut word, walk: self, rest: &rest, depth },
            );
            self.scratch.word = Some(word);
            flow
        } else {
            let mut dense = self.scratch.dense.pop().unwrap_or_default();
            self.scratch.numbers.resize(view.matrix.keys(), dense::UNNUMBERED);
            let numbers = &mut self.scratch.numbers;
            dispatch(view.simd, dense::Loading { dense: &mut dense, view, rest: &rest, numbers });
            rest.first.iter_mut().for_each(|option| *option = dense.local(*option));
            let flow = self.descend(&mut dense, depth, rest.first.iter().copied(), &mut Unobserved);
            self.scratch.dense.push(dense);
            flow
        };
        self.tally.work += (plan.cost / CYCLES_A_UNIT) as u64;
        let own_nodes = self.tally.nodes - self.nodes_in_copies - nodes_before;
        self.nodes_in_copies += own_nodes;
        let saved = plan.saving.saturating_mul(own_nodes as i64);
        let balance = &mut self.scratch.balances[plan.account];
        *balance = balance.saturating_add(saved - plan.cost).min(16 * plan.cost);
        [&mut rest.options, &mut rest.items, &mut rest.first].into_iter().for_each(Vec::clear);
        self.scratch.subproblems.push(rest);
        flow
    }
}
