//! One board's answer, as text and as JSON.

use std::fmt;

use anyhow::{Result, ensure};
use serde::Serialize;
use treewise::puzzle::{Board, Outcome, Puzzle};
use treewise::text::printable;

use crate::session::Exit;

/// The most cells in all the boards of one answer.
const MAX_SHOWN_CELLS: usize = 20_000_000;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Show {
    /// The way the blank goes, in letters UDLR
    Directions,
    /// The tiles that slide
    Tiles,
    /// The start, and the board after each move
    Boards,
}

/// It prints on one line, and with `{:#}` on several.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Answer {
    Board {
        #[serde(flatten)]
        outcome: Outcome,
        #[serde(skip_serializing_if = "Option::is_none")]
        tiles: Option<Vec<u16>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        boards: Option<Vec<Board>>,
    },
    BadLine {
        outcome: &'static str,
        line: usize,
        error: String,
    },
}

impl Answer {
    pub fn new(puzzle: &Puzzle, outcome: Outcome, show: Show) -> Result<Self> {
        let (mut tiles, mut boards) = (None, None);
        match (&outcome, show) {
            (Outcome::Solved(solution), Show::Tiles) => {
                let tiles = tiles.insert(Vec::new());
                puzzle.replay(&solution.moves, |tile, _| tiles.push(tile))?;
            }
            (Outcome::Solved(solution), Show::Boards) => {
                ensure!(
                    solution.length.saturating_mul(puzzle.start().size().cells())
                        <= MAX_SHOWN_CELLS,
                    "the boards of {} moves are past the limit of {MAX_SHOWN_CELLS} cells: \
                     show directions or tiles",
                    solution.length
                );
                let boards = boards.insert(vec![puzzle.start().clone()]);
                puzzle.replay(&solution.moves, |_, board| boards.push(board.clone()))?;
            }
            _ => {}
        }
        Ok(Self::Board { outcome, tiles, boards })
    }

    pub fn exit(&self) -> Exit {
        match self {
            Self::Board { outcome: Outcome::Solved(_), .. } => Exit::ANSWERED,
            Self::Board { outcome: Outcome::Unsolvable(_), .. } => Exit::PROVEN_NO,
            Self::Board { outcome: Outcome::GaveUp { .. }, .. } => Exit::GAVE_UP,
            Self::BadLine { .. } => Exit::BAD_INPUT,
        }
    }

    pub fn bad_line(line: usize, error: &anyhow::Error) -> Self {
        Self::BadLine { outcome: "error", line, error: crate::failure::message(error.as_ref()) }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (outcome, tiles, boards) = match self {
            Self::Board { outcome, tiles, boards } => (outcome, tiles, boards),
            Self::BadLine { line, error, .. } => {
                return write!(f, "error in line {line}: {}", printable(error));
            }
        };
        write!(f, "{outcome}")?;
        let Outcome::Solved(solution) = outcome else { return Ok(()) };
        f.write_str(if f.alternate() { "\n" } else { ": " })?;
        match (tiles, boards) {
            (Some(tiles), _) => write_all(f, tiles, " "),
            (_, Some(boards)) if f.alternate() => {
                write!(f, "{:#}", boards[0])?;
                let mut steps = (1..).zip(solution.moves.chars().zip(&boards[1..]));
                steps.try_for_each(|(number, (step, board))| {
                    write!(f, "\n\n{number}: {step}\n{board:#}")
                })
            }
            (_, Some(boards)) => write_all(f, boards, " > "),
            (None, None) => f.write_str(&solution.moves),
        }
    }
}

fn write_all(
    f: &mut fmt::Formatter<'_>,
    items: &[impl fmt::Display],
    between: &str,
) -> fmt::Result {
    let separators = std::iter::once("").chain(std::iter::repeat(between));
    separators.zip(items).try_for_each(|(separator, item)| write!(f, "{separator}{item}"))
}
