//! Boards, their sizes, and the moves of the blank.

use std::fmt;
use std::str::FromStr;

use crate::text::quoted;
use crate::{Error, InputKind, Result};

/// The most rows, and the most columns, of a board.
pub const MAX_SIDE: usize = 128;

/// The rows and columns of a board, written `RxC`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Size {
    pub(super) rows: usize,
    pub(super) columns: usize,
}

impl Size {
    /// A size of so many rows and columns.
    ///
    /// # Errors
    /// Unless both are from 1 to [`MAX_SIDE`].
    pub fn new(rows: usize, columns: usize) -> Result<Self> {
        if rows == 0 || columns == 0 {
            Err(Error::invalid(format!("a {rows}x{columns} board has no cells")))
        } else if rows.max(columns) > MAX_SIDE {
            Err(Error::Limit(format!(
                "a {rows}x{columns} board is past the limit of {MAX_SIDE} rows and columns"
            )))
        } else {
            Ok(Self { rows, columns })
        }
    }

    /// How many rows there are.
    pub fn rows(self) -> usize {
        self.rows
    }

    /// How many columns there are.
    pub fn columns(self) -> usize {
        self.columns
    }

    /// Rows times columns.
    pub fn cells(self) -> usize {
        self.rows * self.columns
    }

    /// Whether there is only one row or one column, so that tiles cannot pass each other.
    pub(super) fn is_line(self) -> bool {
        self.rows == 1 || self.columns == 1
    }

    /// The row and column of `cell`, from 0.
    pub(super) fn locate(self, cell: usize) -> (usize, usize) {
        (cell / self.columns, cell % self.columns)
    }

    /// The Manhattan distance between two cells.
    pub(super) fn distance(self, one: usize, other: usize) -> usize {
        let (one, other) = (self.locate(one), self.locate(other));
        one.0.abs_diff(other.0) + one.1.abs_diff(other.1)
    }

    /// The cell one `step` from `cell`, unless that is off the board.
    #[inline]
    pub(super) fn beside(self, cell: usize, step: Move) -> Option<usize> {
        let (down, right) = [(1, 0), (0, -1), (0, 1), (-1, 0)][step as usize];
        let next = cell.wrapping_add_signed(down * self.columns as isize + right);
        let column = (cell % self.columns).wrapping_add_signed(right);
        (column < self.columns && next < self.cells()).then_some(next)
    }
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let sides = text.split_once(['x', 'X', '×', '*']);
        match sides.map(|(rows, columns)| (rows.trim().parse(), columns.trim().parse())) {
            Some((Ok(rows), Ok(columns))) => Self::new(rows, columns),
            _ => Err(InputKind::Malformed
                .because(format!("{} is not a size: write RxC, such as 3x4", quoted(text)))),
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.columns)
    }
}

/// The way the blank goes, in the alphabetical order of the letters `DLRU`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Move {
    Down,
    Left,
    Right,
    Up,
}

impl Move {
    pub const ALL: [Self; 4] = [Self::Down, Self::Left, Self::Right, Self::Up];

    #[inline]
    pub fn letter(self) -> char {
        ['D', 'L', 'R', 'U'][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["down", "left", "right", "up"][self as usize]
    }

    pub fn reverse(self) -> Self {
        Self::ALL[3 - self as usize]
    }

    #[inline]
    pub fn from_letter(letter: char) -> Option<Self> {
        // A table, since no branch could guess the next move.
        const BY_LETTER: [Option<Move>; 128] = {
            let (mut table, mut step) = ([None; 128], 0);
            while step < 4 {
                table[b"DLRU"[step] as usize] = Some(Move::ALL[step]);
                table[b"dlru"[step] as usize] = Some(Move::ALL[step]);
                step += 1;
            }
            table
        };
        *BY_LETTER.get(letter as usize)?
    }
}

/// The tiles `1..cells` and the blank, `0`, row by row.
///
/// It prints as `1 2 3/4 5 6/7 8 0`, and with `{:#}` as a grid. A single row or column prints with its
/// size, as `1x4 1 2 3 0`, since it would otherwise read as a square.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Board {
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub(super) size: Size,
    pub(super) tiles: Vec<u16>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) blank: usize,
}

impl Board {
    /// A board with these tiles, row by row. O(cells).
    ///
    /// # Errors
    /// Unless `tiles` holds each number of `0..size.cells()` once.
    pub fn new(size: Size, tiles: Vec<u16>) -> Result<Self> {
        let refuse = |cause: String| Err(Error::invalid(cause));
        let cells = size.cells();
        if tiles.len() != cells {
            return refuse(format!("a {size} board has {cells} cells, not {}", tiles.len()));
        }
        let Some(blank) = tiles.iter().position(|&tile| tile == 0) else {
            return refuse("there is no blank: write it as 0, _ or x".into());
        };
        let mut seen = vec![false; cells];
        for (cell, &tile) in tiles.iter().enumerate() {
            let fault = match seen.get_mut(usize::from(tile)) {
                Some(seen @ false) => {
                    *seen = true;
                    continue;
                }
                Some(_) if tile == 0 => "the blank is repeated".into(),
                Some(_) => format!("tile {tile} is repeated"),
                None => format!("a {size} board has tiles up to {}, not {tile}", cells - 1),
            };
            let (row, column) = size.locate(cell);
            return refuse(format!("row {}, column {}: {fault}", row + 1, column + 1));
        }
        Ok(Self { size, tiles, blank })
    }

    /// The usual goal: 1, 2, … with the blank last. O(cells).
    pub fn ordered(size: Size) -> Self {
        let tiles = (1..size.cells() as u16).chain([0]).collect();
        Self { size, tiles, blank: size.cells() - 1 }
    }

    /// Its rows and columns.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Its tiles, row by row.
    pub fn tiles(&self) -> &[u16] {
        &self.tiles
    }

    /// Moves the blank and returns the tile that slid, unless the blank would leave the board.
    #[inline]
    pub(super) fn slide(&mut self, step: Move) -> Option<u16> {
        let cell = self.size.beside(self.blank, step)?;
        Some(self.swap_blank(cell))
    }

    /// Swaps the blank with the tile in `cell`, which it returns.
    #[inline]
    pub(super) fn swap_blank(&mut self, cell: usize) -> u16 {
        let tile = std::mem::take(&mut self.tiles[cell]);
        self.tiles[self.blank] = tile;
        self.blank = cell;
        tile
    }

    /// The cell of `tile`, which must be one of its tiles.
    pub(super) fn cell_of(&self, tile: u16) -> usize {
        self.tiles.iter().position(|&other| other == tile).expect("a board has all its tiles")
    }

    /// The cell of each tile.
    pub(super) fn cells_by_tile(&self) -> Vec<u16> {
        let mut cells = vec![0; self.tiles.len()];
        for (cell, &tile) in (0..).zip(&self.tiles) {
            cells[usize::from(tile)] = cell;
        }
        cells
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let grid = f.alternate();
        if !grid && self.size.is_line() {
            write!(f, "{} ", self.size)?;
        }
        let width = if grid { (self.tiles.len() - 1).to_string().len() } else { 0 };
        let (mut text, mut digits) =
            (String::with_capacity(4 * self.tiles.len()), itoa::Buffer::new());
        for row in self.tiles.chunks(self.size.columns) {
            for &tile in row {
                let shown = if grid && tile == 0 { "_" } else { digits.format(tile) };
                (shown.len()..width).for_each(|_| text.push(' '));
                text.push_str(shown);
                text.push(' ');
            }
            text.pop();
            text.push(if grid { '\n' } else { '/' });
        }
        f.write_str(&text[..text.len() - 1])
    }
}
