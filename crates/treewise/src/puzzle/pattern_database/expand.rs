//! Expands many nodes at once, in short passes without branches, so that their look-ups overlap.

use super::database::bit_of;
use super::grid::MAX_CELLS;
use super::index::{Placement, Slide};
use super::plan::{MAX_PATTERNS, MAX_SPLITS};
use super::rules::{Lookup, Node, Rules};
use crate::memory::prefetch;

/// The most nodes in one batch: a child is then numbered by a byte, `4 * parent + move`.
pub const MAX_BATCH: usize = 64;
const MAX_CHILDREN: usize = 4 * MAX_BATCH;

/// For each set of moves, its members as bytes, the alphabetically last in the lowest.
const LISTS: [u32; 16] = {
    let (mut lists, mut set) = ([0; 16], 1_usize);
    while set < 16 {
        let last = set.ilog2();
        lists[set] = lists[set ^ 1 << last] << 8 | last;
        set += 1;
    }
    lists
};

/// A child while it is tested: what its move does to one group of each split.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Child<'a> {
    placements: [Placement; MAX_SPLITS],
    groups: [u8; MAX_SPLITS],
    slack: [u8; MAX_SPLITS],
    /// The blank's old and new cell, and the home of the tile that slides.
    blank: u8,
    cell: u8,
    home: u8,
    /// The look-ups in flight for the current split.
    slide: &'a Slide,
    word: &'a u64,
}

/// A batch of parents, and their children. Lists run from the alphabetically last path to the first.
pub struct Expander<'a> {
    rules: &'a Rules<'a>,
    lookups: [&'a Lookup<'a>; MAX_PATTERNS],
    children: [Child<'a>; MAX_CHILDREN],
    /// The numbers of the children that are still within the bound.
    alive: [u8; MAX_CHILDREN + 4],
}

impl<'a> Expander<'a> {
    pub fn new(rules: &'a Rules<'a>) -> Self {
        let child = Child {
            placements: [Placement::default(); _],
            groups: [0; _],
            slack: [0; _],
            blank: 0,
            cell: 0,
            home: 0,
            slide: &0,
            word: &0,
        };
        let lookups = std::array::from_fn(|group| &rules.lookups[group % rules.lookups.len()]);
        Self { rules, lookups, children: [child; _], alive: [0; _] }
    }

    /// Appends to `stack` the children of up to [`MAX_BATCH`] `parents` that stay within the bound,
    /// and returns how many were tried.
    #[inline(always)]
    pub fn expand(&mut self, parents: &[Node], stack: &mut Vec<Node>) -> usize {
        let tried = self.list(parents);
        let mut alive = self.test::<0>(parents, tried);
        if self.rules.groups.len() > 1 {
            alive = self.test::<1>(parents, alive);
        }
        let splits = self.rules.groups.len();
        let first = stack.len();
        let survivors = &self.alive[..alive];
        stack.extend(survivors.iter().map(|&number| parents[usize::from(number) / 4]));
        for (node, &number) in stack[first..].iter_mut().zip(survivors) {
            let (child, step) = (&self.children[usize::from(number)], number % 4);
            for split in (0..MAX_SPLITS).take(splits) {
                node.placements[usize::from(child.groups[split]) % MAX_PATTERNS] =
                    child.placements[split];
            }
            node.homes[usize::from(child.blank) % MAX_CELLS] = child.home;
            node.history = self.rules.pruner.after(node.history, step.into());
            node.slack = child.slack;
            node.blank = child.cell;
            node.path[usize::from(node.depth) / 4] |= step << (node.depth % 4 * 2);
            node.depth += 1;
        }
        tried
    }

    /// Lists the moves that are on the board and not pruned, and returns their number.
    #[inline(always)]
    fn list(&mut self, parents: &[Node]) -> usize {
        let mut count = 0;
        for (number, parent) in (0..).zip(parents) {
            let on_board = self.rules.on_board[usize::from(parent.blank) % MAX_CELLS];
            let steps = parent.history.allowed() & usize::from(on_board);
            let list = LISTS[steps] + number * 0x0404_0404;
            self.alive[count % MAX_CHILDREN..][..4].copy_from_slice(&list.to_le_bytes());
            count += steps.count_ones() as usize;
        }
        count
    }

    /// Keeps those of the `alive` children that the estimate of `SPLIT` allows, and counts them.
    #[inline(always)]
    fn test<const SPLIT: usize>(&mut self, parents: &[Node], alive: usize) -> usize {
        let (beside, groups) = (&self.rules.beside, &self.rules.groups[SPLIT]);
        for &number in &self.alive[..alive] {
            let number = usize::from(number);
            let (child, parent, step) =
                (&mut self.children[number], &parents[number / 4], number % 4);
            let blank = usize::from(parent.blank) % MAX_CELLS;
            if SPLIT == 0 {
                (child.blank, child.cell, child.slack) =
                    (parent.blank, beside[blank][step], parent.slack);
                child.home = parent.homes[usize::from(child.cell) % MAX_CELLS];
            }
            let group = usize::from(groups[usize::from(child.home) % MAX_CELLS]) % MAX_PATTERNS;
            let (lookup, placement) = (self.lookups[group], parent.placements[group]);
            let slide = lookup.index.slide(placement.class, lookup.borders[blank][step].into());
            prefetch(slide);
            (child.slide, child.groups[SPLIT], child.placements[SPLIT]) =
                (slide, group as u8, placement);
        }
        for &number in &self.alive[..alive] {
            let child = &mut self.children[usize::from(number)];
            let Lookup { index, bits, .. } =
                self.lookups[usize::from(child.groups[SPLIT]) % MAX_PATTERNS];
            let placement = index.after(child.placements[SPLIT], *child.slide);
            let word = &bits[index.word(placement)];
            prefetch(word);
            (child.word, child.placements[SPLIT]) = (word, placement);
        }
        let mut kept = 0;
        for number in self.alive.into_iter().take(alive) {
            let child = &mut self.children[usize::from(number)];
            let placement = &mut child.placements[SPLIT];
            let rose = placement.bit(*child.word) == bit_of(usize::from(placement.distance) + 1);
            placement.distance = (placement.distance + 2 * u16::from(rose)).wrapping_sub(1);
            let overdrawn;
            (child.slack[SPLIT], overdrawn) = child.slack[SPLIT].overflowing_sub(rose.into());
            self.alive[kept % MAX_CHILDREN] = number;
            kept += usize::from(!overdrawn);
        }
        kept
    }
}
