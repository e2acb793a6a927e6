//! Boards so small that one table holds every tile. Its distances are exact, so no search is needed.

use super::database::{PatternDatabase, bit_of};
use super::{PatternDatabases, Symmetry};
use crate::puzzle::Puzzle;
use crate::puzzle::board::Move;
use crate::simd::ones;

impl PatternDatabases {
    /// The alphabetically first shortest solution, if the tables are exact. `symmetry` leads from
    /// `puzzle`, which must be solvable, to their family.
    pub fn walk_home(&self, puzzle: &Puzzle, symmetry: &Symmetry) -> Option<Vec<Move>> {
        let [group] = &self.plan.splits[0][..] else { return None };
        let (table, start) = (self.of(group), &puzzle.start);
        let (index, goal) = (&*table.index, table.pattern.class(&table.index));
        let mapped = |cell| group.symmetry.cell(symmetry.cell(cell));
        let homes = puzzle.homes();
        let tiles = (0..homes.len()).filter(|&cell| cell != start.blank);
        let mut blank = mapped(start.blank);
        let (mut at, mut distance) =
            table.locate(tiles.map(|cell| (mapped(homes[cell].into()), mapped(cell))), blank);

        let [down, right] =
            [start.size.columns, 1].map(|cell| mapped(cell) as isize - mapped(0) as isize);
        let offsets = [down, -right, right, -down];
        let mut moves = Vec::with_capacity(32);
        while (at.class, at.order) != (goal, 0) {
            distance = distance.wrapping_sub(1);
            // Looking all four ways takes no branch that could be guessed wrong.
            let (mut nexts, mut downhill) = ([at; 4], 0_u8);
            for (step, &offset) in offsets.iter().enumerate() {
                let (is_open, next) = index.across(at, blank, blank.wrapping_add_signed(offset));
                downhill |= u8::from(is_open & (table.bit(next) == bit_of(distance))) << step;
                nexts[step] = next;
            }
            let step =
                ones(downhill).next().filter(|_| moves.len() < PatternDatabase::FARTHEST.into())?;
            (at, blank) = (nexts[step], blank.wrapping_add_signed(offsets[step]));
            moves.push(Move::ALL[step]);
        }
        Some(moves)
    }
}
