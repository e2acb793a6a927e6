//! One puzzle as the search sees it: its first node, and what each move looks up.

use super::PatternDatabases;
use super::database::PatternDatabase;
use super::grid::{MAX_CELLS, Symmetry};
use super::index::{Index, Placement};
use super::move_pruning::{History, MovePruner};
use super::plan::{Group, MAX_PATTERNS, MAX_SPLITS};
use crate::Result;
use crate::puzzle::Puzzle;
use crate::puzzle::board::Move;
use crate::simd::ones;

/// The longest path that fits in a node of three cache lines.
pub const MAX_MOVES: usize = 340;

/// A board, its estimates and the moves that led to it.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Node {
    pub placements: [Placement; MAX_PATTERNS],
    /// The home of the tile in each cell; the blank's cell holds anything.
    pub homes: [u8; MAX_CELLS],
    pub history: History,
    /// For each split, how many more moves may raise its estimate.
    pub slack: [u8; MAX_SPLITS],
    pub depth: u16,
    pub blank: u8,
    /// Two bits a move.
    pub path: [u8; MAX_MOVES / 4],
}

impl Node {
    pub fn moves(&self) -> Vec<Move> {
        let step = |depth: usize| self.path[depth / 4] >> (depth % 4 * 2) & 3;
        (0..self.depth.into()).map(|depth| Move::ALL[usize::from(step(depth))]).collect()
    }
}

/// The table of one group of tiles.
pub struct Lookup<'a> {
    pub index: &'a Index,
    pub bits: &'a [u64],
    /// By the blank's cell and its move, the border that is crossed, as the table sees the board.
    pub borders: [[u8; 4]; MAX_CELLS],
}

/// A puzzle in the orientation of its family, but with its own names for the moves.
pub struct Rules<'a> {
    pub pruner: &'a MovePruner,
    /// By the blank's cell: where each move leads, and the set of those that stay on the board.
    pub beside: [[u8; 4]; MAX_CELLS],
    pub on_board: [u8; MAX_CELLS],
    pub lookups: Vec<Lookup<'a>>,
    /// For each split, by a tile's home: the number of its group's lookup and placement.
    pub groups: Vec<[u8; MAX_CELLS]>,
    root: Node,
    estimates: Vec<usize>,
}

impl<'a> Rules<'a> {
    /// `symmetry` leads from `puzzle` to the family of `tables`.
    pub fn new(tables: &'a PatternDatabases, puzzle: &Puzzle, symmetry: &Symmetry) -> Result<Self> {
        let mut rules = Self {
            pruner: &tables.pruner,
            beside: [[0; 4]; _],
            on_board: [0; _],
            lookups: Vec::with_capacity(MAX_PATTERNS),
            groups: Vec::new(),
            estimates: Vec::new(),
            root: Node {
                placements: [Placement::default(); _],
                homes: [0; _],
                history: MovePruner::START,
                slack: [0; _],
                depth: 0,
                blank: symmetry.cell(puzzle.start.blank) as u8,
                path: [0; _],
            },
        };
        let mut cells_by_home = [0; MAX_CELLS];
        for (cell, home) in puzzle.homes().into_iter().enumerate() {
            let (mapped, home) = (symmetry.cell(cell), symmetry.cell(home.into()));
            (rules.root.homes[mapped], cells_by_home[home]) = (home as u8, mapped);
            for step in Move::ALL {
                if let Some(next) = puzzle.start.size.beside(cell, step) {
                    rules.beside[mapped][step as usize] = symmetry.cell(next) as u8;
                    rules.on_board[mapped] |= 1 << step as usize;
                }
            }
        }
        for split in &tables.plan.splits {
            let (mut groups, mut estimate) = ([0; MAX_CELLS], 0);
            for group in split {
                ones(group.homes).for_each(|home| groups[home] = rules.lookups.len() as u8);
                estimate += rules.add(group, tables.of(group), &cells_by_home)?;
            }
            rules.groups.push(groups);
            rules.estimates.push(estimate);
        }
        Ok(rules)
    }

    /// Adds the lookup and the placement of `group`, and returns its distance.
    fn add(
        &mut self,
        group: &Group,
        table: &'a PatternDatabase,
        cells: &[usize; MAX_CELLS],
    ) -> Result<usize> {
        let (symmetry, index) = (&group.symmetry, &*table.index);
        let tiles = ones(group.homes).map(|home| (symmetry.cell(home), symmetry.cell(cells[home])));
        let placement = table.place(tiles, symmetry.cell(self.root.blank.into()))?;
        self.root.placements[self.lookups.len()] = placement;

        let mut borders = [[0; 4]; MAX_CELLS];
        for (cell, borders) in borders[..index.grid.size.cells()].iter_mut().enumerate() {
            *borders = self.beside[cell]
                .map(|next| index.border(symmetry.cell(cell), symmetry.cell(next.into())));
        }
        self.lookups.push(Lookup { index, bits: &table.bits, borders });
        Ok(placement.distance.into())
    }

    /// A lower bound on the moves from the start, with the parity of every solution.
    pub fn estimate(&self) -> usize {
        self.estimates.iter().copied().max().unwrap_or(0)
    }

    /// The start, for a search of exactly `bound` moves, which is at least the estimate.
    pub fn root(&self, bound: usize) -> Node {
        let mut root = self.root;
        for (slack, estimate) in root.slack.iter_mut().zip(&self.estimates) {
            *slack = ((bound - estimate) / 2) as u8;
        }
        root
    }
}
