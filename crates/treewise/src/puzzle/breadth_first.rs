//! Breadth-first search over whole boards, each packed into a word.

use super::board::Move;
use super::rotation::{Rotation, factorial};
use super::{Board, Puzzle, Size};
use crate::combinatorics::{rank_small, unrank_small};
use crate::search::step::StepObserver;
use crate::search::{Problem, Search};
use crate::{Control, Error, Result};

/// Four bits a cell.
const MAX_PACKED_CELLS: usize = 16;

/// Up to here every board fits in memory at once.
pub const MAX_DENSE_CELLS: usize = 10;

/// The memory budget that the command and the Python package give breadth-first search.
pub const MAX_VISITED_BYTES: usize = 1 << 30;

/// How breadth-first search remembers the boards that it has seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visited {
    /// An array indexed by the blank's cell and the tiles' rank as a permutation, for up to 10 cells.
    Dense,
    /// A hash table, for up to 16 cells.
    Hashed,
}

/// For each cell, what `describe` makes of the blank's moves from it and where they lead.
fn exits<T>(size: Size, describe: impl Fn(usize, usize) -> T) -> Vec<Vec<(Move, usize, T)>> {
    let exit = |from, step| size.beside(from, step).map(|to| (step, to, describe(from, to)));
    let from = |from| Move::ALL.into_iter().filter_map(|step| exit(from, step)).collect();
    (0..size.cells()).map(from).collect()
}

/// A state is the rank of the tiles' order times 16, plus the blank's cell.
struct Ranked {
    exits: Vec<Vec<(Move, usize, Option<Rotation>)>>,
    goal: u32,
}

pub fn rank(board: &Board) -> u32 {
    let order = board.tiles.iter().filter_map(|tile| (*tile as u8).checked_sub(1));
    rank_small(&Vec::from_iter(order)) as u32 * 16 + board.blank as u32
}

impl Problem for Ranked {
    type State = u32;
    type Move = Move;
    type Cost = u32;
    type Error = Error;

    #[inline(always)]
    fn moves(&self, &state: &u32, mut visit: impl FnMut(Move, u32, u32)) -> Result<()> {
        for (step, cell, rotation) in &self.exits[state as usize % 16] {
            let order = rotation.as_ref().map_or(state / 16, |rotation| rotation.image(state / 16));
            visit(*step, order * 16 + *cell as u32, 1);
        }
        Ok(())
    }

    #[inline(always)]
    fn is_goal(&self, state: &u32) -> Result<bool> {
        Ok(*state == self.goal)
    }
}

/// A state has the tile of each cell in four bits.
struct Packed {
    exits: Vec<Vec<(Move, usize, ())>>,
    goal: u64,
}

pub fn pack(board: &Board) -> u64 {
    board.tiles.iter().rev().fold(0, |packed, &tile| packed << 4 | u64::from(tile))
}

impl Problem for Packed {
    type State = u64;
    type Move = Move;
    type Cost = u32;
    type Error = Error;

    #[inline(always)]
    fn moves(&self, &board: &u64, mut visit: impl FnMut(Move, u64, u32)) -> Result<()> {
        const ONES: u64 = u64::MAX / 15;
        let zeros = board.wrapping_sub(ONES) & !board & ONES << 3;
        let blank = zeros.trailing_zeros() as usize / 4;
        for &(step, cell, ()) in &self.exits[blank] {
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

/// The slot of a ranked board in the dense visited set. Of two orders whose ranks differ only in the
/// last bit, one cannot be reached.
pub fn dense_slot(cells: usize, state: u32) -> usize {
    state as usize / 32 * cells + state as usize % 16
}

pub fn unrank(size: Size, state: u32) -> Board {
    let (mut order, blank) = (vec![0; size.cells() - 1], state as usize % 16);
    unrank_small((state / 16).into(), &mut order);
    let mut tiles = Vec::from_iter(order.into_iter().map(|tile| u16::from(tile) + 1));
    tiles.insert(blank, 0);
    Board { size, tiles, blank }
}

pub fn unpack(size: Size, state: u64) -> Board {
    let tiles = Vec::from_iter((0..size.cells()).map(|cell| (state >> (4 * cell) & 15) as u16));
    let blank = tiles.iter().position(|&tile| tile == 0).expect("a board has a blank");
    Board { size, tiles, blank }
}

/// The moves that solve `puzzle`, which must be solvable, and the boards found at each level.
/// `observer` is shown boards as [`rank`] or [`pack`] makes them.
pub fn solve(
    puzzle: &Puzzle,
    visited: Visited,
    observer: &mut (impl StepObserver<u32, u32> + StepObserver<u64, u32>),
    control: &Control,
) -> Result<(Vec<Move>, Vec<u64>)> {
    let Puzzle { start, goal } = puzzle;
    let (size, cells) = (start.size, start.size.cells());
    let (limit, job) = match visited {
        Visited::Dense => (MAX_DENSE_CELLS, "a dense visited set"),
        Visited::Hashed => (MAX_PACKED_CELLS, "breadth-first search"),
    };
    if cells > limit {
        let cause = format!("{job} is limited to {limit} cells, and a {size} board has {cells}");
        return Err(Error::Limit(cause));
    }
    let (moves, statistics) = if visited == Visited::Dense {
        let exits = exits(size, |from, to| Rotation::new(size, from, to));
        let problem = Ranked { exits, goal: rank(goal) };
        let slots = factorial(cells - 1).div_ceil(2) as usize * cells;
        let search =
            Search::new(&problem, rank(start)).dense(slots, |&state| dense_slot(cells, state));
        let report = search.control(control).breadth_first_observed(observer)?;
        (report.path.map(|path| path.moves), report.statistics)
    } else {
        let problem = Packed { exits: exits(size, |_, _| ()), goal: pack(goal) };
        let search = Search::new(&problem, pack(start));
        let report = search.control(control).breadth_first_observed(observer)?;
        (report.path.map(|path| path.moves), report.statistics)
    };
    Ok((moves.expect("the puzzle is solvable"), statistics.levels))
}
