//! Sets of cells as bits, and the symmetries of a board.

use crate::puzzle::Size;
use crate::simd::ones;

/// A set of cells, the first cell in the lowest bit.
pub type Cells = u32;

/// The most cells of a board that has pattern databases.
pub const MAX_CELLS: usize = Cells::BITS as usize;

/// How many of `cells` come before `cell`.
#[inline(always)]
pub fn count_before(cells: Cells, cell: usize) -> usize {
    (cells & ((1 << cell) - 1)).count_ones() as usize
}

/// A board of at least two rows and columns, and at most [`MAX_CELLS`] cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub size: Size,
    all: Cells,
    first_column: Cells,
    dark: Cells,
}

impl Grid {
    pub fn new(size: Size) -> Self {
        let select = |wanted: &dyn Fn((usize, usize)) -> bool| {
            (0..size.cells()).filter(|&cell| wanted(size.locate(cell))).map(|cell| 1 << cell).sum()
        };
        Self {
            size,
            all: select(&|_| true),
            first_column: select(&|(_, column)| column == 0),
            dark: select(&|(row, column)| (row + column) % 2 == 1),
        }
    }

    /// Each pair of neighbouring cells, the lower first. There are fewer than 64.
    pub fn borders(self) -> Vec<[usize; 2]> {
        let later = |cell: usize| ones(self.around(1 << cell)).filter(move |&next| next > cell);
        ones(self.all).flat_map(|cell| later(cell).map(move |next| [cell, next])).collect()
    }

    /// The cells that are not `occupied`.
    pub fn free(self, occupied: Cells) -> Cells {
        self.all & !occupied
    }

    /// The cells next to any of `cells`.
    fn around(self, cells: Cells) -> Cells {
        let sideways = (cells << 1) & !self.first_column | (cells & !self.first_column) >> 1;
        (sideways | cells << self.size.columns | cells >> self.size.columns) & self.all
    }

    /// The cells that a blank at `cell` reaches without moving a tile of `occupied`.
    pub fn region(self, occupied: Cells, cell: usize) -> Cells {
        let mut region = 1 << cell;
        while let more @ 1.. = self.around(region) & !(occupied | region) {
            region |= more;
        }
        region
    }

    /// The cells that `occupied` would fill if each row's tiles slid to its left end.
    pub fn packed_left(self, mut occupied: Cells) -> Cells {
        while let movable @ 1.. = occupied & !self.first_column & !(occupied << 1) {
            occupied ^= movable | movable >> 1;
        }
        occupied
    }

    /// Whether an odd number of `occupied` are dark on a chessboard. Every move flips this.
    pub fn is_odd(self, occupied: Cells) -> bool {
        (occupied & self.dark).count_ones() % 2 == 1
    }
}

/// The bits of a way say whether it mirrors the columns, mirrors the rows, and first transposes.
fn ways(from: Size, to: Size) -> impl Iterator<Item = u8> {
    (0..8).filter(move |way| to.rows == if way & 4 == 0 { from.rows } else { from.columns })
}

#[inline]
fn image((row, column): (usize, usize), to: Size, way: u8) -> usize {
    let (row, column) = if way & 4 == 0 { (row, column) } else { (column, row) };
    let row = if way & 2 == 0 { row } else { to.rows - 1 - row };
    let column = if way & 1 == 0 { column } else { to.columns - 1 - column };
    row * to.columns + column
}

/// Where each cell goes when a board is rotated or reflected.
#[derive(Clone, Copy, Debug)]
pub struct Symmetry(pub [u8; MAX_CELLS]);

impl Symmetry {
    /// Every rotation and reflection that makes a board of size `from` one of size `to`.
    pub fn all(from: Size, to: Size) -> impl Iterator<Item = Self> {
        ways(from, to).map(move |way| Self::new(from, to, way))
    }

    /// The first of those that takes `cell` to the lowest cell.
    pub fn lowering(from: Size, to: Size, cell: usize) -> Option<Self> {
        let spot = from.locate(cell);
        ways(from, to).min_by_key(|&way| image(spot, to, way)).map(|way| Self::new(from, to, way))
    }

    fn new(from: Size, to: Size, way: u8) -> Self {
        let mut images = [0; MAX_CELLS];
        for row in 0..from.rows {
            for column in 0..from.columns {
                images[row * from.columns + column] = image((row, column), to, way) as u8;
            }
        }
        Self(images)
    }

    #[inline(always)]
    pub fn cell(&self, cell: usize) -> usize {
        usize::from(self.0[cell % MAX_CELLS]) % MAX_CELLS
    }

    pub fn cells(&self, cells: Cells) -> Cells {
        ones(cells).map(|cell| 1 << self.cell(cell)).sum()
    }
}
