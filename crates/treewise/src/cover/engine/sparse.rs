//! Any problem, in linear memory: a flag for each option, a count for each item, and a trail to undo.

use super::lanes::Vectors;
use super::squeeze::{Size, Subproblem};
use super::{Engine, Node, View};
use crate::cover::matrix::{Cell, Index};
use crate::simd::{compiled_for, marks, ones};

/// Added to the count of a primary item while it is covered.
const COVERED: u32 = 1 << 31;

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
    /// Up to `unit_count`, items that have come down to one option since the last undoing.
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
        let counts: Vec<_> = matrix
            .primary_items()
            .map(|at| {
                index.column(at).iter().map(|cell| share(cell.option)).fold(0, u64::wrapping_add)
            })
            .collect();
        let mut units: Vec<_> = matrix.primary_items().rev().collect();
        units.retain(|&item| counts[item as usize] as u32 == 1);
        let unit_count = units.len();
        units.resize(primary + 1, 0);
        Self {
            live: vec![true; options],
            counts,
            least: vec![STALE; primary.div_ceil(BLOCK)],
            least_at: 0,
            users: vec![0; matrix.items() - primary],
            trail: vec![0; options + 1],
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
        self.counts.get(item).map(|&count| count as u32).filter(|&count| count < COVERED)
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
        let open = (0..).zip(&self.counts).filter(|&(_, &count)| (count as u32) < COVERED);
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
    pub fn push(&mut self, View { matrix, index, .. }: View<'_>, option: u32) -> Option<u32> {
        self.chosen.push(option);
        self.marks.push((self.removed as u32, self.open as u32));
        let (live, trail) = (&mut self.live[..], &mut self.trail[..]);
        let (counts, units) = (&mut self.counts[..], &mut self.units[..]);
        let (start, mut end) = (self.removed, self.removed + 1);
        (live[option as usize], trail[start]) = (false, option);
        for &entry in matrix.row(option) {
            let column = index.column(entry.item);
            if let Some(count) = counts.get_mut(entry.item as usize) {
                *count ^= u64::from(COVERED);
                self.open -= 1;
                if *count as u32 == COVERED + 1 {
                    continue;
                }
            } else {
                let users = &mut self.users[entry.item as usize - counts.len()];
                *users += 1;
                if *users > 1 {
                    continue;
                }
            }
            let spared = if entry.is_coloured() { entry.key } else { u32::MAX };
            for cells in column.chunks(64) {
                let clashes = |cell: &Cell| live[cell.option as usize] & (cell.key != spared);
                let clashing =
                    cells.iter().rev().fold(0, |bits, cell| 2 * bits + u64::from(clashes(cell)));
                for place in ones(clashing) {
                    let removed = cells[place].option;
                    (live[removed as usize], trail[end]) = (false, removed);
                    end += 1;
                }
            }
        }
        let (mut unit_count, mut uncoverable) = (self.unit_count, u32::MAX);
        for &removed in &trail[start..end] {
            for &item in index.primaries(removed) {
                let count = counts[item as usize].wrapping_sub(share(removed));
                counts[item as usize] = count;
                if count as u32 <= 1 {
                    units[unit_count] = item;
                    unit_count += (count & 1) as usize;
                    uncoverable =
                        std::hint::select_unpredictable(count as u32 == 0, item, uncoverable);
                }
            }
        }
        (self.removed, self.unit_count) = (end, unit_count);
        (uncoverable != u32::MAX).then_some(uncoverable)
    }

    /// Takes back all but the first `depth` chosen options.
    #[inline(always)]
    pub fn undo_to(&mut self, View { matrix, index, .. }: View<'_>, depth: usize) {
        let Some(&(removed, open)) = self.marks.get(depth) else { return };
        if self.least_at > removed as usize {
            self.date_least(index, removed as usize);
        }
        let (live, counts) = (&mut self.live[..], &mut self.counts[..]);
        for &option in &self.trail[removed as usize..self.removed] {
            live[option as usize] = true;
            for &item in index.primaries(option) {
                counts[item as usize] = counts[item as usize].wrapping_add(share(option));
            }
        }
        for entry in self.chosen[depth..].iter().flat_map(|&option| matrix.row(option)) {
            match counts.get_mut(entry.item as usize) {
                Some(count) => *count ^= u64::from(COVERED),
                None => self.users[entry.item as usize - counts.len()] -= 1,
            }
        }
        self.chosen.truncate(depth);
        self.marks.truncate(depth);
        (self.removed, self.open, self.unit_count) = (removed as usize, open as usize, 0);
        self.unchanged = self.unchanged.min(depth);
    }

    /// Makes `least` hold for the moment with so many options `removed`, by marking what differs.
    #[inline(always)]
    fn date_least(&mut self, index: &Index, removed: usize) {
        let changed = &self.trail[removed.min(self.least_at)..removed.max(self.least_at)];
        self.least_at = removed;
        if 32 * changed.len() > self.counts.len() {
            return self.least.fill(STALE);
        }
        for &item in changed.iter().flat_map(|&option| index.primaries(option)) {
            self.least[item as usize / BLOCK] = STALE;
        }
    }

    #[inline(always)]
    fn branch(&mut self, view: View<'_>) -> Node {
        if self.open == 0 {
            return Node::Solution;
        }
        while self.unit_count > 0 {
            self.unit_count -= 1;
            let item = self.units[self.unit_count];
            if self.counts[item as usize] as u32 == 1 {
                return Node::Branch(item);
            }
        }
        self.date_least(view.index, self.removed);
        let mut from = 0;
        while let Some(skipped) = position(&self.least[from..], STALE) {
            let block = from + skipped;
            let end = self.counts.len().min((block + 1) * BLOCK);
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
        level: usize,
        option: u32,
        work: &mut u64,
    ) -> Node {
        self.undo_to(view, self.root + level);
        let before = self.removed;
        let uncoverable = self.push(view, option);
        *work += 2 + (self.removed - before) as u64 / 4;
        match uncoverable {
            Some(item) => Node::DeadEnd(item),
            None => self.branch(view),
        }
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
