//! Boards, their squares and their lines.

use std::fmt;
use std::str::FromStr;

use crate::text::quoted;
use crate::{Error, InputKind, Result};

/// The largest [`Board`].
pub const MAX_QUEENS: usize = 20_000_000;

/// A square, written `ROW:COLUMN`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Square {
    /// Its row, from 1 at the top.
    pub row: u32,
    /// Its column, from 1 at the left.
    pub column: u32,
}

impl Square {
    /// The square of `row` and `column`, which count from 1.
    pub fn new(row: u32, column: u32) -> Self {
        Self { row, column }
    }

    /// The line that it shares with `other`, if any. O(1).
    pub fn line_to(self, other: Self) -> Option<Line> {
        let (down, right) = (self.row.abs_diff(other.row), self.column.abs_diff(other.column));
        match (down, right) {
            (0, _) => Some(Line::Row),
            (_, 0) => Some(Line::Column),
            _ if down != right => None,
            _ if (self.row < other.row) == (self.column < other.column) => Some(Line::Falling),
            _ => Some(Line::Rising),
        }
    }

    /// The number of each of its lines on a board of `size`, in the order of [`Line::ALL`].
    #[inline]
    pub(super) fn lines(self, size: usize) -> [usize; 4] {
        let (row, column) = (self.row as usize, self.column as usize);
        [row, column, size + column - row, row + column - 1]
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.row, self.column)
    }
}

impl FromStr for Square {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split_once(':').map(|(row, column)| (row.trim().parse(), column.trim().parse()))
        {
            Some((Ok(row), Ok(column))) => Ok(Self { row, column }),
            _ => Err(InputKind::Malformed
                .because(format!("{} is not a square: write ROW:COL, such as 3:5", quoted(text)))),
        }
    }
}

/// A direction in which a queen attacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Line {
    /// Along a row.
    Row,
    /// Along a column.
    Column,
    /// Along a diagonal that falls to the right.
    Falling,
    /// Along a diagonal that rises to the right.
    Rising,
}

impl Line {
    pub(super) const ALL: [Self; 4] = [Self::Row, Self::Column, Self::Falling, Self::Rising];
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Row => "row",
            Self::Column => "column",
            Self::Falling => "falling diagonal",
            Self::Rising => "rising diagonal",
        })
    }
}

/// A board with some queens on it, and some squares on which none may stand.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Board {
    /// The number of its rows and of its columns, at most [`MAX_QUEENS`].
    pub size: usize,
    /// Where queens stand. A square named twice holds one queen.
    pub queens: Vec<Square>,
    /// Where no queen may stand. Queens attack across these squares.
    pub blocked: Vec<Square>,
}

impl Board {
    /// An empty board.
    pub fn new(size: usize) -> Self {
        Self { size, queens: Vec::new(), blocked: Vec::new() }
    }

    /// The board with each row's queen in the given column, or with none where that is 0. O(n).
    pub fn from_columns(columns: &[u32]) -> Self {
        let squares = columns.iter().zip(1..).map(|(&column, row)| Square { row, column });
        let queens = squares.filter(|square| square.column != 0).collect();
        Self { queens, ..Self::new(columns.len()) }
    }

    /// Refuses a board that is too large, or names a square that it does not have.
    pub(super) fn validate(&self) -> Result<()> {
        let size = self.size;
        if size > MAX_QUEENS {
            return Err(Error::Limit(format!("a board has at most {MAX_QUEENS} rows, not {size}")));
        }
        let is_off = |at: u32| at == 0 || at as usize > size;
        let mut squares = self.queens.iter().chain(&self.blocked);
        match squares.find(|square| is_off(square.row) || is_off(square.column)) {
            Some(square) => Err(Error::invalid(format!(
                "square {square} is off the board: rows and columns run from 1 to {size}"
            ))),
            None => Ok(()),
        }
    }
}

/// The lines on which a queen stands, a bit for each, so that a million queens stay in cache.
#[derive(Clone)]
pub(super) struct TakenLines {
    size: usize,
    bits: [Vec<u64>; 4],
}

impl TakenLines {
    pub fn new(size: usize) -> Self {
        Self { size, bits: [1, 1, 2, 2].map(|lines| vec![0; lines * size / 64 + 1]) }
    }

    #[inline]
    pub fn has(&self, line: Line, number: usize) -> bool {
        self.bits[line as usize][number / 64] >> (number % 64) & 1 == 1
    }

    #[inline]
    pub fn attack_diagonally(&self, square: Square) -> bool {
        let [_, _, falling, rising] = square.lines(self.size);
        self.has(Line::Falling, falling) | self.has(Line::Rising, rising)
    }

    #[inline]
    pub fn attack(&self, square: Square) -> bool {
        self.has(Line::Row, square.row as usize)
            | self.has(Line::Column, square.column as usize)
            | self.attack_diagonally(square)
    }

    /// Puts down a queen that nothing attacks, or lifts one.
    #[inline]
    pub fn toggle(&mut self, square: Square) {
        for (bits, number) in self.bits.iter_mut().zip(square.lines(self.size)) {
            bits[number / 64] ^= 1 << (number % 64);
        }
    }

    /// The rows, or columns, without a queen.
    pub fn open(&self, line: Line) -> impl Iterator<Item = u32> {
        (1..self.size as u32 + 1).filter(move |&number| !self.has(line, number as usize))
    }
}
