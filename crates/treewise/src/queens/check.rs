//! Whether a board is a solution, and what stands in the way of one.

use std::fmt;

use super::board::{Board, Line, MAX_QUEENS, Square, TakenLines};
use crate::{Error, Result};

/// Why a board is no solution, or cannot become one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(tag = "reason", rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Obstacle {
    /// Two of its queens attack each other.
    Attack {
        /// The two, in the order given.
        queens: [Square; 2],
        /// The line that they share.
        line: Line,
    },
    /// One of its queens stands on a blocked square.
    Blocked {
        /// That queen.
        queen: Square,
    },
    /// A row has no queen. Only checking gives this.
    EmptyRow {
        /// The first such row.
        row: u32,
    },
    /// The open squares of some rows, or columns, lie on fewer lines than they need queens.
    Crowded {
        /// Whether they are rows or columns.
        line: Line,
        /// Their numbers, ascending.
        numbers: Vec<u32>,
        /// The direction of the lines that are too few.
        across: Line,
    },
    /// Every square of a row, or column, is attacked or blocked.
    Closed {
        /// Whether it is a row or a column.
        line: Line,
        /// Its number.
        number: u32,
    },
    /// A complete search found no solution.
    Exhausted {
        /// How many queens it placed.
        queens_placed: u64,
    },
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Attack { queens: [one, other], line } => {
                write!(f, "the queens on {one} and {other} attack each other along a {line}")
            }
            Self::Blocked { queen } => write!(f, "the queen on {queen} is on a blocked square"),
            Self::EmptyRow { row } => write!(f, "row {row} has no queen"),
            Self::Crowded { line, numbers, across } => {
                let (list, lines) = (numbers.iter().map(u32::to_string), numbers.len() - 1);
                let (list, plural) =
                    (list.collect::<Vec<_>>().join(", "), if lines == 1 { "" } else { "s" });
                write!(f, "the open squares of {line}s {list} lie on only {lines} {across}{plural}")
            }
            Self::Closed { line, number } => {
                write!(f, "every square of {line} {number} is attacked or blocked")
            }
            Self::Exhausted { queens_placed } => {
                write!(f, "a complete search found no solution (queens placed: {queens_placed})")
            }
        }
    }
}

/// Whether a board is a solution.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Verdict {
    /// Whether it is.
    pub valid: bool,
    /// If not, why.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub obstacle: Option<Obstacle>,
}

/// Whether `columns`, each row's column from 1, is a solution. If not, names the first queen that
/// an earlier one attacks. O(n).
///
/// ```
/// use treewise::queens::check;
/// assert!(check(&[2, 4, 1, 3])?.valid);
/// let obstacle = check(&[2, 4, 3, 1])?.obstacle.unwrap();
/// assert!(obstacle.to_string().starts_with("the queens on 2:4 and 3:3 attack"));
/// # Ok::<(), treewise::Error>(())
/// ```
///
/// # Errors
/// If there are too many rows, or a column is 0 or off the board.
pub fn check(columns: &[u32]) -> Result<Verdict> {
    if columns.len() <= MAX_QUEENS && is_solution(columns) {
        return Ok(Verdict { valid: true, obstacle: None });
    }
    Board::filled(columns)?.check()
}

/// Marks the lines of all queens without looking at any, then counts them.
fn is_solution(columns: &[u32]) -> bool {
    let n = columns.len();
    if columns.iter().fold(false, |off, column| off | (column.wrapping_sub(1) >= n as u32)) {
        return false;
    }
    // Seen from each row, a queen's diagonals are its column, shifted.
    if n <= 32 {
        let (mut taken, mut falling, mut rising, mut clashes) = (0u64, 0u64, 0u64, 0);
        for column in columns {
            let queen = 1 << (column - 1);
            clashes |= queen & (taken | falling | rising);
            (taken, falling, rising) =
                (taken | queen, (falling | queen) << 1, (rising | queen) >> 1);
        }
        return clashes == 0;
    }
    let mut marks = vec![0u8; 2 * n + 1];
    let lines: [fn(usize, usize, usize) -> usize; 3] =
        [|_, _, column| column, |_, row, column| row + column, |n, row, column| n + column - row];
    lines.into_iter().zip(1..).all(|(line, mark)| {
        columns
            .iter()
            .enumerate()
            .for_each(|(row, &column)| marks[line(n, row, column as usize)] = mark);
        marks
            .chunks(128)
            .map(|marks| usize::from(marks.iter().map(|&at| u8::from(at == mark)).sum::<u8>()))
            .sum::<usize>()
            == n
    })
}

impl Board {
    /// Whether the board is a solution as it stands. O(n) in its size and its blocked squares.
    ///
    /// # Errors
    /// If the board is too large, or names a square that it lacks.
    pub fn check(&self) -> Result<Verdict> {
        self.validate()?;
        let obstacle = match self.taken_lines() {
            Ok(taken) => taken.open(Line::Row).next().map(|row| Obstacle::EmptyRow { row }),
            Err(obstacle) => Some(obstacle),
        };
        Ok(Verdict { valid: obstacle.is_none(), obstacle })
    }

    /// The board with a queen on every row. A 0 most likely means that the columns count from 0.
    pub(super) fn filled(columns: &[u32]) -> Result<Self> {
        match columns.iter().position(|&column| column == 0) {
            Some(row) => Err(Error::invalid(format!(
                "row {} has column 0, but columns count from 1",
                row + 1
            ))),
            None => Ok(Self::from_columns(columns)),
        }
    }

    /// Each row's column, or 0, on a valid board.
    pub(super) fn columns(&self) -> Vec<u32> {
        let mut columns = vec![0; self.size];
        self.queens.iter().for_each(|queen| columns[queen.row as usize - 1] = queen.column);
        columns
    }

    /// The lines that the queens of a valid board take, unless they break a rule already.
    pub(super) fn taken_lines(&self) -> Result<TakenLines, Obstacle> {
        let mut taken = TakenLines::new(self.size);
        let mut columns = vec![0; self.size + 1];
        for &queen in &self.queens {
            if !taken.attack(queen) {
                taken.toggle(queen);
                columns[queen.row as usize] = queen.column;
            } else if columns[queen.row as usize] != queen.column {
                let attack = |&first: &Square| {
                    Some(Obstacle::Attack { queens: [first, queen], line: first.line_to(queen)? })
                };
                return Err(self.queens.iter().find_map(attack).expect("a queen took the line"));
            }
        }
        match self.blocked.iter().find(|square| columns[square.row as usize] == square.column) {
            Some(&queen) => Err(Obstacle::Blocked { queen }),
            None => Ok(taken),
        }
    }
}
