//! A start and a goal: whether one leads to the other, and what given moves do.

use std::fmt;

use super::Board;
use super::board::Move;
use super::outcome::count_moves;
use crate::text::quoted;
use crate::{Error, Random, Result};

/// A start and a goal of one size.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[doc(alias = "n-puzzle", alias = "8-puzzle", alias = "15-puzzle")]
pub struct Puzzle {
    pub(super) start: Board,
    pub(super) goal: Board,
}

/// The proof that no moves lead from the start to the goal. It prints as an argument in words.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(tag = "reason", rename_all = "snake_case"))]
pub enum Unsolvable {
    /// One of these two numbers is odd and the other even, and every move changes both by one.
    Parity {
        /// The fewest swaps of two cells, the blank's included, that turn the start into the goal.
        swaps: usize,
        /// How many rows and columns the blank is from its cell in the goal.
        blank_distance: usize,
    },
    /// The board is one row or column, in which two tiles would have to pass each other.
    Order {
        /// The tile that comes first at the start.
        first: u16,
        /// The tile that comes first in the goal.
        second: u16,
    },
}

impl fmt::Display for Unsolvable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parity = |number: usize| ["even", "odd"][number % 2];
        match *self {
            Self::Parity { swaps, blank_distance } => write!(
                f,
                "each move is one swap and one step of the blank, but the goal takes an {} \
                 number of swaps ({swaps}) and an {} number of steps ({blank_distance})",
                parity(swaps),
                parity(blank_distance)
            ),
            Self::Order { first, second } => {
                write!(f, "tiles {first} and {second} cannot pass each other in a single line")
            }
        }
    }
}

/// What some moves did to the start.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Replay {
    /// Whether they end on the goal.
    pub solved: bool,
    /// How many moves there were.
    pub length: usize,
    /// The board that they end on.
    pub board: Board,
}

impl fmt::Display for Replay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.solved, count_moves(self.length)) {
            (true, moves) => write!(f, "solved in {moves}"),
            (false, moves) => write!(f, "not solved: after {moves} the board is {}", self.board),
        }
    }
}

impl Puzzle {
    /// The puzzle of getting from `start` to `goal`.
    ///
    /// # Errors
    /// If the boards differ in size.
    pub fn new(start: Board, goal: Board) -> Result<Self> {
        if start.size != goal.size {
            return Err(Error::invalid(format!(
                "the start and the goal differ in size: {} and {}",
                start.size, goal.size
            )));
        }
        Ok(Self { start, goal })
    }

    /// A puzzle whose start is drawn uniformly from the boards that can reach `goal`. O(cells).
    pub fn scramble(goal: Board, random: &mut Random) -> Self {
        let mut start = goal.clone();
        if goal.size.is_line() {
            start.tiles.remove(start.blank);
            start.blank = random.below(goal.size.cells());
            start.tiles.insert(start.blank, 0);
        } else {
            let mut swaps = 0;
            for last in (1..start.tiles.len()).rev() {
                let other = random.below(last + 1);
                start.tiles.swap(last, other);
                swaps += usize::from(other != last);
            }
            start.blank = start.cell_of(0);
            if swaps % 2 != goal.size.distance(start.blank, goal.blank) % 2 {
                // Swapping two fixed tiles pairs each unsolvable board with one solvable board.
                let (one, two) = (start.cell_of(1), start.cell_of(2));
                start.tiles.swap(one, two);
            }
        }
        Self { start, goal }
    }

    /// The board that the moves start from.
    pub fn start(&self) -> &Board {
        &self.start
    }

    /// The board that they must reach.
    pub fn goal(&self) -> &Board {
        &self.goal
    }

    /// Why there is no solution, or `None` if there is one. O(cells).
    #[doc(alias = "is_solvable", alias = "parity", alias = "inversions")]
    pub fn unsolvable(&self) -> Option<Unsolvable> {
        if self.start.size.is_line() {
            let [start, goal] = [&self.start, &self.goal]
                .map(|board| board.tiles.iter().copied().filter(|&tile| tile != 0));
            let (first, second) = start.zip(goal).find(|(first, second)| first != second)?;
            return Some(Unsolvable::Order { first, second });
        }
        let mut homes = self.homes();
        let mut swaps = 0;
        for cell in 0..homes.len() {
            while let home = usize::from(homes[cell])
                && home != cell
            {
                homes.swap(cell, home);
                swaps += 1;
            }
        }
        let blank_distance = self.start.size.distance(self.start.blank, self.goal.blank);
        (swaps % 2 != blank_distance % 2).then_some(Unsolvable::Parity { swaps, blank_distance })
    }

    /// For each cell of the start, the cell of the goal that holds the same tile.
    pub(super) fn homes(&self) -> Vec<u16> {
        let cells = self.goal.cells_by_tile();
        self.start.tiles.iter().map(|&tile| cells[usize::from(tile)]).collect()
    }

    /// Plays `moves` from the start, and shows `visit` each tile that slides and the board after it.
    ///
    /// The moves are the letters `UDLR` in either case, for the way the blank goes, or else the
    /// numbers of the tiles that slide. Spaces and commas may separate them. O(cells + moves).
    ///
    /// # Errors
    /// At the first move that cannot be made.
    pub fn replay(&self, moves: &str, mut visit: impl FnMut(u16, &Board)) -> Result<Replay> {
        let separates = |c: char| c.is_whitespace() || c == ',';
        let words = moves.split(separates).filter(|word| !word.is_empty());
        let first = moves.trim_start_matches(separates);
        let (mut board, mut length) = (self.start.clone(), 0);
        let refusal = |done: usize, cause| Error::invalid(format!("move {}: {cause}", done + 1));
        if first.starts_with(|c: char| c.is_ascii_digit()) {
            for word in words {
                visit(
                    slide_tile(&mut board, word).map_err(|cause| refusal(length, cause))?,
                    &board,
                );
                length += 1;
            }
        } else {
            for letter in first.chars() {
                match Move::from_letter(letter).and_then(|step| board.slide(step)) {
                    Some(tile) => visit(tile, &board),
                    None if separates(letter) => continue,
                    None => return Err(refusal(length, why_not(letter))),
                }
                length += 1;
            }
        }
        Ok(Replay { solved: board == self.goal, length, board })
    }
}

fn why_not(letter: char) -> String {
    match Move::from_letter(letter) {
        Some(step) => format!("the blank cannot go {} off the board", step.name()),
        None => format!("{} is not one of U, D, L and R", quoted(&letter.to_string())),
    }
}

fn slide_tile(board: &mut Board, number: &str) -> Result<u16, String> {
    let tile: u16 = number.parse().map_err(|_| format!("{} is not a tile", quoted(number)))?;
    let mut around = Move::ALL.into_iter().filter_map(|step| board.size.beside(board.blank, step));
    let cell = around.find(|&cell| board.tiles[cell] == tile);
    Ok(board.swap_blank(cell.ok_or_else(|| format!("tile {tile} is not next to the blank"))?))
}
