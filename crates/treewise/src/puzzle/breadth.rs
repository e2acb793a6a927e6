//! Breadth-first search over whole boards, each packed into a word.

use super::board::Move;
use super::{Board, Puzzle, Size};
use crate::combinatorics::rank_small;
use crate::search::{Problem, Search};
use crate::{Control, Error, Result};

/// Four bits a cell.
const MAX_PACKED_CELLS: usize = 16;

/// Up to here every board fits in memory at once.
pub const MAX_DENSE_CELLS: usize = 10;

/// How breadth-first search remembers the boards that it has seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visited {
    /// An array indexed by the board's rank as a permutation, for up to 10 cells.
    Dense,
    /// A hash table, for up to 16 cells.
    Hashed,
}

struct Sliding {
    size: Size,
    /// For each cell, the moves from it and where they lead.
    exits: Vec<Vec<(Move, usize)>>,
    goal: u64,
}

impl Sliding {
    fn new(goal: &Board, limit: usize, job: &str) -> Result<Self> {
        let size = goal.size;
        if size.cells() > limit {
            return Err(Error::Limit(format!(
                "{job} is limited to {limit} cells, and a {size} board has {}",
                size.cells()
            )));
        }
        let exits = |cell| {
            Move::ALL
                .into_iter()
                .filter_map(|step| Some((step, size.beside(cell, step)?)))
                .collect()
        };
        Ok(Self { size, exits: (0..size.cells()).map(exits).collect(), goal: pack(goal) })
    }

    fn ranks(&self) -> usize {
        (1..=self.size.cells()).product()
    }

    #[inline(always)]
    fn rank(&self, board: u64) -> usize {
        let tiles: [u8; MAX_DENSE_CELLS] =
            std::array::from_fn(|cell| (board >> (4 * cell)) as u8 & 15);
        rank_small(&tiles[..self.size.cells()]) as usize
    }
}

fn pack(board: &Board) -> u64 {
    board.tiles.iter().rev().fold(0, |packed, &tile| packed << 4 | u64::from(tile))
}

impl Problem for Sliding {
    type State = u64;
    type Move = Move;
    type Cost = u32;
    type Error = Error;

    #[inline(always)]
    fn moves(&self, &board: &u64, mut visit: impl FnMut(Move, u64, u32)) -> Result<()> {
        const ONES: u64 = u64::MAX / 15;
        let zeros = board.wrapping_sub(ONES) & !board & ONES << 3;
        let blank = zeros.trailing_zeros() as usize / 4;
        for &(step, cell) in &self.exits[blank] {
            let tile = board >> (4 * cell) & 15;
            visit(step, board ^ tile << (4 * cell) ^ tile << (4 * blank), 1);
        }
        Ok(())
    }

    #[inline(always)]
    fn is_goal(&self, board: &u64) -> Result<bool> {
        Ok(*board == self.goal)
    }
}

/// The moves that solve `puzzle`, which must be solvable, and the boards found at each level.
pub fn solve(
    puzzle: &Puzzle,
    visited: Visited,
    control: &Control,
) -> Result<(Vec<Move>, Vec<u64>)> {
    let sliding = match visited {
        Visited::Dense => Sliding::new(&puzzle.goal, MAX_DENSE_CELLS, "a dense visited set"),
        Visited::Hashed => Sliding::new(&puzzle.goal, MAX_PACKED_CELLS, "breadth-first search"),
    }?;
    let search = Search::new(&sliding, pack(&puzzle.start)).control(control);
    let report = match visited {
        Visited::Dense => {
            search.dense(sliding.ranks(), |&board| sliding.rank(board)).breadth_first()
        }
        Visited::Hashed => search.breadth_first(),
    }?;
    Ok((report.path.expect("the puzzle is solvable").moves, report.statistics.levels))
}
