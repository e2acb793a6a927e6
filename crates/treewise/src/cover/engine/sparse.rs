//! Any problem, in linear memory: a flag for each option, a count for each item, and a trail to undo.

use std::hint::select_unpredictable;

use super::lanes::Vectors;
use super::squeeze::{Size, Subproblem};
use super::{Choice, Engine, Node, View};
use crate::cover::matrix::{Cell, Entry, Index, Matrix};
use crate::simd::{compiled_for, marks, ones};

/// Added to the count of a primary item while it is covered, and to a chosen option on the trail.
const COVERED: u32 = 1 << 31;

const NO_ITEM: u32 = u32::MAX;

/// The items whose least count is remembered together.
const BLOCK: usize = 256;
/// In place of a block's least count, after a change. At a branch, no count is 0.
const STALE: u32 = 0;

#[derive(Clone, Debug)]
pub struct Sparse {
    /// For each option, whether it clashes with no chosen one.
    live: Vec<bool>,
    /// For each primary item, the number of its live options, and in the high half their sum,
    /// which names the option when only one is left.
    counts: Vec<u64>,
    /// For each block of items, the least count when so many options were `removed`.
    least: Vec<u32>,
    least_at: usize,
    /// For each secondary item, the chosen options that have it.
    users: Vec<u32>,
    /// Up to `removed`, the options that are not live, in the order of their removal.
    trail: Vec<u32>,
    removed: usize,
    /// Up to `unit_count`, the items that have come down to one option since the last undoing.
    units: Vec<u32>,
    unit_count: usize,

    chosen: Vec<u32>,
    /// For each chosen option, the values of `removed` and `open` before it.
    marks: Vec<(u32, u32)>,
    /// The primary items that are not covered.
    open: usize,
    /// How many options were chosen at level 0.
    root: usize,
    /// How many have stayed since [`take_unchanged`](Self::take_unchanged).
    unchanged: usize,
}

impl Sparse {
    pub fn new(View { matrix, index, .. }: View<'_>) -> Self {
        let (primary, options) = (matrix.primary(), matrix.options());
        let mut counts: Vec<_> = matrix
            .primary_items()
            .map(|at| {
                index.column(at).iter().map(|cell| share(cell.option)).fold(0, u64::wrapping_add)
            })
            .collect();
        let mut units: Vec<_> = matrix.primary_items().rev().collect();
        units.retain(|&item| counts[item as usize] as u32 == 1);
        let unit_count = units.len();
        units.resize(primary + 1, 0);
        // The padding never runs out of options, however many are subtracted.
        counts.push(u64::from(COVERED / 2));
        Self {
            live: vec![true; options],
            counts,
            least: vec![STALE; (primary + 1).div_ceil(BLOCK)],
            least_at: 0,
            users: vec![0; matrix.items() - primary],
            trail: vec![0; options],
            removed: 0,
            units,
            unit_count,
            chosen: Vec::new(),
            marks: Vec::new(),
            open: primary,
            root: 0,
            unchanged: 0,
        }
    }

    pub fn chosen(&self) -> &[u32] {
        &self.chosen
    }

    pub fn is_live(&self, option: u32) -> bool {
        self.live[option as usize]
    }

    pub fn live_count(&self) -> usize {
        self.live.len() - self.removed
    }

    /// The live options of `item`, if it is primary and not covered.
    pub fn count(&self, item: usize) -> Option<u32> {
        self.items().get(item).map(|&count| count as u32).filter(|&count| count < COVERED)
    }

    /// The counts, without the padding.
    #[inline(always)]
    fn items(&self) -> &[u64] {
        &self.counts[..self.counts.len() - 1]
    }

    /// Makes the current node level 0, and returns its depth.
    pub(super) fn root_here(&mut self) -> usize {
        self.root = self.chosen.len();
        self.root
    }

    /// How many of the chosen options have stayed since the last call.
    pub(super) fn take_unchanged(&mut self) -> usize {
        std::mem::replace(&mut self.unchanged, self.chosen.len())
    }

    /// The first primary item that is not covered and has no live option.
    pub fn uncoverable(&self) -> Option<u32> {
        self.counts.iter().position(|&count| count as u32 == 0).map(|item| item as u32)
    }

    /// The live options of `item`, ascending.
    pub fn options_of(&self, view: View<'_>, item: u32) -> Vec<u32> {
        let mut options = Vec::with_capacity(self.counts[item as usize] as u32 as usize);
        self.options(view, 0, item, |option| options.push(option));
        options
    }

    pub(super) fn list_rest(&self, into: &mut Subproblem) {
        let (blocks, last) = bytemuck::cast_slice::<_, u8>(&self.live).as_chunks();
        for (block, flags) in blocks.iter().enumerate() {
            let live = ones(marks(flags, |flag| flag != 0));
            into.options.extend(live.map(|bit| (64 * block + bit) as u32));
        }
        let last = self.live.len() - last.len()..self.live.len();
        into.options.extend(last.filter(|&option| self.live[option]).map(|option| option as u32));
        let open = (0..).zip(self.items()).filter(|&(_, &count)| (count as u32) < COVERED);
        into.items.extend(open.map(|(item, _)| item));
    }

    /// Goes to the node that `path` leads to, of which the first `known` options are chosen already.
    pub fn go_to(&mut self, view: View<'_>, path: &[u32], known: usize) {
        let same = self.chosen[known..].iter().zip(&path[known..]).take_while(|(a, b)| a == b);
        let shared = known + same.count();
        self.undo_to(view, shared);
        path[shared..].iter().for_each(|&option| _ = self.push(view, option));
    }

    /// Chooses a live `option`, and says what that leads to.
    pub fn step(&mut self, view: View<'_>, option: u32) -> Node {
        self.push(view, option).map_or_else(|| self.node(view), Node::DeadEnd)
    }

    /// The current node, at which no item may be uncoverable.
    pub fn node(&mut self, view: View<'_>) -> Node {
        compiled_for(
            view.simd,
            #[inline(always)]
            || self.branch(view),
        )
    }

    /// Chooses a live `option`. Returns an item that this leaves without options, if any.
    #[inline(always)]
    pub fn push(&mut self, view: View<'_>, option: u32) -> Option<u32> {
        self.push_while(view, option, false)
    }

    /// As [`push`](Self::push), and then if it `takes_units`, for each item's last option in turn.
    #[inline(always)]
    fn push_while(
        &mut self,
        View { matrix, index, .. }: View<'_>,
        mut option: u32,
        takes_units: bool,
    ) -> Option<u32> {
        let Self { live, counts, users, trail, units, chosen, marks, .. } = self;
        let (removed, unit_count, mut open) = (self.removed, self.unit_count, self.open);
        let mut removal = Removal {
            index,
            live,
            counts,
            trail,
            removed,
            units,
            unit_count,
            uncoverable: NO_ITEM,
        };
        loop {
            chosen.push(option);
            marks.push((removal.removed as u32, open as u32));
            open -= removal.cover(option);
            if !users.is_empty() {
                removal.use_secondary(matrix, option, users);
            }
            if takes_units
                && removal.uncoverable == NO_ITEM
                && let Some((_, only)) =
                    next_unit(removal.units, &mut removal.unit_count, removal.counts)
            {
                option = only;
            } else {
                (self.removed, self.unit_count, self.open) =
                    (removal.removed, removal.unit_count, open);
                return Some(removal.uncoverable).filter(|&item| item != NO_ITEM);
            }
        }
    }

    /// Takes back all but the first `depth` chosen options.
    #[inline(always)]
    pub fn undo_to(&mut self, View { matrix, index, .. }: View<'_>, depth: usize) {
        let Some(&(removed, open)) = self.marks.get(depth) else { return };
        if self.least_at > removed as usize {
            self.date_least(index, removed as usize);
        }
        let (live, counts) = (&mut self.live[..], &mut self.counts[..]);
        for &entry in &self.trail[removed as usize..self.removed] {
            let option = entry & !COVERED;
            live[option as usize] = true;
            let change = share(option).wrapping_sub((entry & COVERED).into());
            for items in index.primaries(option) {
                for item in *items {
                    counts[item as usize] = counts[item as usize].wrapping_add(change);
                }
            }
        }
        if !self.users.is_empty() {
            for &option in &self.chosen[depth..] {
                secondary(matrix, option).for_each(|(place, _)| self.users[place] -= 1);
            }
        }
        self.chosen.truncate(depth);
        self.marks.truncate(depth);
        (self.removed, self.open) = (removed as usize, open as usize);
        self.unit_count = 0;
        self.unchanged = self.unchanged.min(depth);
    }

    /// Makes `least` hold for the moment with so many options `removed`, by marking what differs.
    #[inline(always)]
    fn date_least(&mut self, index: &Index, removed: usize) {
        let changed = &self.trail[removed.min(self.least_at)..removed.max(self.least_at)];
        self.least_at = removed;
        if 8 * changed.len() > self.counts.len() {
            return self.least.fill(STALE);
        }
        let least = &mut self.least[..];
        for &entry in changed {
            for items in index.primaries(entry & !COVERED) {
                items.iter().for_each(|&item| least[item as usize / BLOCK] = STALE);
            }
        }
    }

    #[inline(always)]
    fn branch(&mut self, view: View<'_>) -> Node {
        if self.open == 0 {
            return Node::Solution;
        }
        if let Some((item, _)) = next_unit(&self.units, &mut self.unit_count, &self.counts) {
            return Node::Branch(item);
        }
        self.date_least(view.index, self.removed);
        let mut from = 0;
        while let Some(skipped) = position(&self.least[from..], STALE) {
            let block = from + skipped;
            let end = self.items().len().min((block + 1) * BLOCK);
            self.least[block] =
                minimum(self.counts[block * BLOCK..end].iter().map(|&count| count as u32));
            from = block + 1;
        }
        let fewest = minimum(self.least.iter().copied());
        let start = BLOCK * position(&self.least, fewest).expect("it is the least of these");
        let item = start + position(&self.counts[start..], fewest).expect("it is in its block");
        Node::Branch(item as u32)
    }
}

/// An item with one option left, and that option.
#[inline(always)]
fn next_unit(units: &[u32], unit_count: &mut usize, counts: &[u64]) -> Option<(u32, u32)> {
    while let Some(&item) = units[..*unit_count].last() {
        *unit_count -= 1;
        let count = counts[item as usize];
        if count as u32 == 1 {
            return Some((item, (count >> 32) as u32));
        }
    }
    None
}

/// The secondary items of `option`, each with its place among all those.
#[inline(always)]
fn secondary(matrix: &Matrix, option: u32) -> impl Iterator<Item = (usize, Entry)> {
    let placed =
        |&entry: &Entry| Some(((entry.item as usize).checked_sub(matrix.primary())?, entry));
    matrix.row(option).iter().filter_map(placed)
}

/// The parts of a [`Sparse`] that removing options changes.
struct Removal<'a> {
    index: &'a Index,
    live: &'a mut [bool],
    counts: &'a mut [u64],
    trail: &'a mut [u32],
    removed: usize,
    units: &'a mut [u32],
    unit_count: usize,
    uncoverable: u32,
}

impl Removal<'_> {
    /// Covers the primary items of `option`, removes all their options, and says how many they are.
    #[inline(always)]
    fn cover(&mut self, option: u32) -> usize {
        (self.live[option as usize], self.trail[self.removed]) = (false, option | COVERED);
        self.removed += 1;
        let (pairs, change) =
            (self.index.primaries(option), share(option).wrapping_sub(COVERED.into()));
        for items in pairs {
            for item in *items {
                self.counts[item as usize] = self.counts[item as usize].wrapping_sub(change);
            }
        }
        let items = pairs.as_flattened();
        let is_padded = items.last() == Some(&(self.counts.len() as u32 - 1));
        let items = &items[..items.len() - usize::from(is_padded)];
        for &item in items {
            match self.counts[item as usize] {
                count if count as u32 == COVERED => {}
                count if count as u32 == COVERED + 1 => self.remove((count >> 32) as u32),
                _ => self.remove_all(item, |_| true),
            }
        }
        items.len()
    }

    /// Removes the options that clash with `option` in a secondary item.
    #[inline(always)]
    fn use_secondary(&mut self, matrix: &Matrix, option: u32, users: &mut [u32]) {
        for (place, entry) in secondary(matrix, option) {
            users[place] += 1;
            if users[place] == 1 {
                self.remove_all(entry.item, |key| key != entry.key || !entry.is_coloured());
            }
        }
    }

    #[inline(always)]
    fn remove(&mut self, option: u32) {
        (self.live[option as usize], self.trail[self.removed]) = (false, option);
        self.removed += 1;
        for items in self.index.primaries(option) {
            for item in *items {
                let count = self.counts[item as usize].wrapping_sub(share(option));
                self.counts[item as usize] = count;
                // Which items run low follows no pattern, so they are noted without a branch.
                self.units[self.unit_count] = item;
                self.unit_count += usize::from(count as u32 == 1);
                self.uncoverable = select_unpredictable(count as u32 == 0, item, self.uncoverable);
            }
        }
    }

    /// Removes the live options of `item` whose keys `clash`.
    #[inline(always)]
    fn remove_all(&mut self, item: u32, clash: impl Fn(u32) -> bool) {
        for cells in self.index.column(item).chunks(64) {
            // Which are live follows no pattern, so they are found without a branch.
            let goes = |cell: &Cell| self.live[cell.option as usize] & clash(cell.key);
            for place in
                ones(cells.iter().rev().fold(0, |bits, cell| 2 * bits + u64::from(goes(cell))))
            {
                self.remove(cells[place].option);
            }
        }
    }
}

#[inline(always)]
fn minimum(values: impl Iterator<Item = u32>) -> u32 {
    values.fold(u32::MAX, u32::min)
}

/// What a live option adds to the entry of each of its items in `counts`.
#[inline(always)]
fn share(option: u32) -> u64 {
    u64::from(option) << 32 | 1
}

/// The first value whose low half is `wanted`, skipping ahead by vectors.
#[inline(always)]
fn position<T: Copy + Into<u64>>(values: &[T], wanted: u32) -> Option<usize> {
    let is_wanted = |&value: &T| value.into() as u32 == wanted;
    let lacks = |group: &&[T; 16]| !group.iter().fold(false, |has, at| has | is_wanted(at));
    let start = 16 * values.as_chunks().0.iter().take_while(lacks).count();
    values[start..].iter().position(is_wanted).map(|place| start + place)
}

impl Engine for Sparse {
    #[inline(always)]
    fn choose(
        &mut self,
        _: impl Vectors,
        view: View<'_>,
        choice: Choice<'_>,
        work: &mut u64,
    ) -> (Node, usize) {
        let Choice { level, option, path, takes_units } = choice;
        let depth = self.root + level;
        self.undo_to(view, depth);
        let before = self.removed;
        let uncoverable = self.push_while(view, option, takes_units);
        let steps = self.chosen.len() - depth;
        *work += (steps + (self.removed - before) / 4) as u64;
        let node = match uncoverable {
            Some(item) => Node::DeadEnd(item),
            None => {
                path[..steps].copy_from_slice(&self.chosen[depth..]);
                self.branch(view)
            }
        };
        (node, steps)
    }

    #[inline(always)]
    fn options(&self, view: View<'_>, _: usize, item: u32, mut visit: impl FnMut(u32)) {
        let entry = self.counts[item as usize];
        if entry as u32 == 1 {
            return visit((entry >> 32) as u32);
        }
        let all = view.index.column(item).iter().map(|cell| cell.option);
        let live = all.filter(|&option| self.live[option as usize]);
        live.take(entry as u32 as usize).for_each(visit);
    }

    #[inline(always)]
    fn global(&self, option: u32) -> u32 {
        option
    }

    #[inline(always)]
    fn size(&self, _: usize) -> Size {
        let (options, within) = (self.live_count(), self.live.len());
        Size { options, items: self.open, within, node_cost: None }
    }

    fn gather(&self, _: impl Vectors, _: usize, into: &mut Subproblem) {
        self.list_rest(into);
    }
}
