//! Copying what is left of a problem into a smaller representation, and deciding when that pays.
//!
//! A copy costs time for each entry, and saves time at each node below it. How many nodes those
//! will be is learnt from the earlier copies of about the same size. None of this changes the tree.

use std::ops::ControlFlow;

use super::dense::{self, Dense};
use super::lanes::dispatch;
use super::word::{self, Word};
use super::{CYCLES_A_UNIT, View, Walk};
use crate::Unobserved;

/// The most bytes in the tables of a dense problem.
const MAX_DENSE_BYTES: usize = 4 << 20;
/// The most items of a dense problem, whose rows are as long.
const MAX_DENSE_ITEMS: usize = 1024;
/// A dense problem is copied again once this fraction of its options is left.
const SHRINKAGE: usize = 4;
/// A copy that saves nothing is followed by this many that are passed up.
const PATIENCE: i64 = 64;

/// The live options and open primary items of a node, and what holds them.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub options: usize,
    pub items: usize,
    /// The cycles that a node takes there. None in the sparse lists, where that varies.
    pub node_cost: Option<u64>,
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

/// A copy to make.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    size: Size,
    to_word: bool,
    account: usize,
}

/// The cycles that the latest copies of one kind and size have saved or lost.
#[derive(Clone, Copy, Debug, Default)]
struct Account {
    balance: i64,
    /// What each copy that is passed up makes good.
    refund: i64,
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
    accounts: Vec<Account>,
}

impl Scratch {
    pub fn path(&self) -> &[u32] {
        &self.path
    }

    pub(super) fn subproblem(&mut self) -> Subproblem {
        self.subproblems.pop().unwrap_or_default()
    }

    /// The copy to try at a node of this `size` with so many `choices`, if any.
    #[inline(always)]
    pub(super) fn plan(&mut self, view: View<'_>, size: Size, choices: usize) -> Option<Plan> {
        let Size { options, items, within, node_cost } = size;
        let to_word = options <= word::MAX_OPTIONS && items <= word::MAX_ITEMS;
        let has_shrunk = within > dense::BLOCK_BITS && options * SHRINKAGE <= within;
        if items > MAX_DENSE_ITEMS || !(to_word || has_shrunk || node_cost.is_none()) {
            return None;
        }
        // Four sizes to each doubling.
        let scale = (options + 4).ilog2() as usize - 2;
        let step = 4 * scale + ((options + 4) >> scale & 3);
        let kinds = [node_cost.is_none(), to_word, choices == 1];
        let place = kinds.into_iter().fold(step, |place, kind| 2 * place + usize::from(kind));
        if self.accounts.len() <= place {
            self.accounts.resize(place + 1, Account::default());
        }
        let account = &mut self.accounts[place];
        if account.balance < 0 {
            account.balance += account.refund;
            return None;
        }
        let plan = Plan { size, to_word, account: place };
        let length = view.matrix.entries() / view.matrix.options();
        let to_cost =
            if to_word { word::NODE_COST } else { dense::node_cost(options, items, length, 0) };
        if plan.saving(view, length * options, to_cost) > 0
            && (to_word || bytes(view, size, length * options) <= MAX_DENSE_BYTES)
        {
            return Some(plan);
        }
        *account = Account { balance: -PATIENCE, refund: 1 };
        None
    }
}

/// The most bytes in the tables of a dense problem with so many `entries`.
fn bytes(view: View<'_>, Size { options, items, .. }: Size, entries: usize) -> usize {
    let columns = view.matrix.keys().min(items + 2 * entries);
    options.saturating_mul(columns / 8 + items + 4) + 4 * entries
}

impl Plan {
    /// The cycles saved at each node by a copy with so many `entries`, whose nodes cost `to_cost`.
    fn saving(&self, View { matrix, .. }: View<'_>, entries: usize, to_cost: u64) -> i64 {
        let Size { options, items, node_cost, .. } = self.size;
        let from_cost = node_cost.unwrap_or_else(|| {
            let length = entries.div_ceil(options) as u64;
            let clashing = options as f64 * (length * length) as f64 / (2 * items) as f64;
            let removed = (clashing as u64 + 1).min(options as u64 / 2);
            let scanned = (matrix.entries() / matrix.items()) as u64;
            // The copy has to add the rows of what is removed, or of what remains.
            let rows = removed * items.div_ceil(dense::GROUP) as u64;
            (100 + length * (20 + 4 * removed + scanned)).saturating_sub(rows)
        });
        from_cost as i64 - to_cost as i64
    }
}

impl Walk<'_> {
    /// Searches `rest`, which is what is left at `depth`, in a copy; unless that turns out too
    /// large or too slow.
    #[inline(never)]
    pub(super) fn squeeze(
        &mut self,
        plan: Plan,
        mut rest: Subproblem,
        depth: usize,
    ) -> Option<ControlFlow<()>> {
        let (view, size) = (self.view, plan.size);
        let nodes_before = self.tally.nodes - self.nodes_in_copies;
        let entries = rest.options.iter().map(|&option| view.matrix.row(option).len()).sum();
        let finding = if size.node_cost.is_none() {
            size.within / 16 + view.matrix.primary()
        } else {
            size.within / 16
        };
        let mut cost = (600 + 5 * size.options + finding) as i64;
        let (mut saving, mut flow) = (0, None);
        if plan.to_word {
            let mut word = self.scratch.word.take().unwrap_or_else(Word::new);
            self.scratch.word_columns.resize(view.matrix.keys(), word::Column::default());
            cost += 10 * entries as i64;
            saving = plan.saving(view, entries, word::NODE_COST);
            flow = Some(dispatch(
                view.simd,
                word::Leaves { word: &mut word, walk: self, rest: &rest, depth },
            ));
            self.scratch.word = Some(word);
        } else if bytes(view, size, entries) <= MAX_DENSE_BYTES {
            let mut dense = self.scratch.dense.pop().unwrap_or_default();
            self.scratch.numbers.resize(view.matrix.keys(), dense::UNNUMBERED);
            let numbers = &mut self.scratch.numbers;
            dispatch(view.simd, dense::Loading { dense: &mut dense, view, rest: &rest, numbers });
            cost += (14 * entries + dense.bytes() / 8) as i64;
            saving = plan.saving(view, entries, dense.node_cost());
            if saving > 0 {
                rest.first.iter_mut().for_each(|option| *option = dense.local(*option));
                flow = Some(self.descend(
                    &mut dense,
                    depth,
                    rest.first.iter().copied(),
                    &mut Unobserved,
                ));
            }
            self.scratch.dense.push(dense);
        }
        self.tally.work += cost as u64 / CYCLES_A_UNIT;
        let own_nodes = self.tally.nodes - self.nodes_in_copies - nodes_before;
        self.nodes_in_copies += own_nodes;
        let account = &mut self.scratch.accounts[plan.account];
        // A copy that was cut short would have saved more.
        let gain = saving * own_nodes as i64
            - if flow.is_some_and(|flow| flow.is_break()) { 0 } else { cost };
        *account =
            Account { balance: (account.balance + gain).min(16 * cost), refund: cost / PATIENCE };
        for list in [&mut rest.options, &mut rest.items, &mut rest.first] {
            list.clear();
        }
        self.scratch.subproblems.push(rest);
        flow
    }
}
