//! Depth first down to the last ten rows, then row by row for many boards at once. Backtracking
//! spends its time on mispredicted branches, and the second stage has none.

use super::{Columns, MAX_LISTED};

const LAST_ROWS: usize = 10;
const COLUMN_BITS: usize = 5;

/// What the queens so far leave of the next row. Bit `c` stands for column `c`.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(16))]
struct Row {
    untried: u32,
    unused_columns: u32,
    falling: u32,
    rising: u32,
}

impl Row {
    /// Puts a queen on the first untried square, and returns its column and the row below.
    #[inline(always)]
    fn place(&mut self) -> (u32, Self) {
        let queen = self.untried & self.untried.wrapping_neg();
        self.untried ^= queen;
        let unused_columns = self.unused_columns ^ queen;
        let (falling, rising) = ((self.falling | queen) << 1, (self.rising | queen) >> 1);
        let untried = unused_columns & !(falling | rising);
        (queen.trailing_zeros(), Self { untried, unused_columns, falling, rising })
    }
}

/// A placement of all rows but the last few.
#[derive(Clone, Copy, Debug)]
pub struct Start {
    columns: Columns,
    next: Row,
}

/// Every [`Start`], in lexicographic order.
#[derive(Debug)]
pub struct Starts {
    depth: usize,
    columns: Columns,
    rows: Vec<Row>,
}

impl Starts {
    pub fn new(n: usize, unique: bool) -> Self {
        let first = |columns: usize| ((1u64 << columns) - 1) as u32;
        // The first of a symmetry class does not come after its mirror image.
        let untried = first(if unique { n.div_ceil(2) } else { n });
        let top = Row { untried, unused_columns: first(n), ..Row::default() };
        Self { depth: n.saturating_sub(LAST_ROWS), columns: [0; _], rows: vec![top] }
    }

    pub fn is_done(&self) -> bool {
        self.rows.is_empty()
    }
}

impl Iterator for Starts {
    type Item = Start;

    fn next(&mut self) -> Option<Start> {
        loop {
            let at = self.rows.len().checked_sub(1)?;
            if at == self.depth {
                return self.rows.pop().map(|next| Start { columns: self.columns, next });
            }
            if self.rows[at].untried == 0 {
                self.rows.pop();
            } else {
                let (column, below) = self.rows[at].place();
                self.columns[at] = column as u8;
                self.rows.push(below);
            }
        }
    }
}

/// Boards that all have the same number of queens.
#[derive(Debug, Default)]
struct Level {
    rows: Vec<Row>,
    /// For each, the number of its start and then its later columns, so that it sorts in order.
    paths: Vec<u64>,
    len: usize,
}

impl Level {
    fn make_room(&mut self, more: usize) {
        if self.rows.len() < self.len + more {
            self.rows.resize(self.len + more, Row::default());
            self.paths.resize(self.len + more, 0);
        }
    }

    /// Tries one more square on each board. Boards are written whether or not they have a square
    /// left, and kept by moving on.
    fn advance(&mut self, below: &mut Self) {
        below.make_room(self.len);
        let (rows, paths) = (&mut self.rows[..self.len], &mut self.paths[..self.len]);
        let rows_below = &mut below.rows[below.len..][..self.len];
        let paths_below = &mut below.paths[below.len..][..self.len];
        let (mut kept, mut added) = (0, 0);
        for at in 0..rows.len() {
            let (mut row, path) = (rows[at], paths[at]);
            let (column, next) = row.place();
            (rows_below[added], paths_below[added]) =
                (next, path << COLUMN_BITS | u64::from(column));
            added += usize::from(next.untried != 0);
            (rows[kept], paths[kept]) = (row, path);
            kept += usize::from(row.untried != 0);
        }
        self.len = kept;
        below.len += added;
    }
}

/// Finds the solutions that begin with given starts.
#[derive(Debug)]
pub struct Finisher {
    pub n: usize,
    pub unique: bool,
    levels: [Level; 2],
}

impl Finisher {
    pub fn new(n: usize, unique: bool) -> Self {
        Self { n, unique, levels: Default::default() }
    }

    /// The solutions of `starts`, in order.
    pub fn finish(&mut self, starts: &[Start]) -> Vec<Columns> {
        let n = self.n;
        if n == 0 {
            return starts.iter().map(|start| start.columns).collect();
        }
        let last_rows = n.min(LAST_ROWS);
        let [mut level, mut below] = self.levels.each_mut();
        level.make_room(starts.len());
        for (number, start) in (0..).zip(starts).filter(|(_, start)| start.next.untried != 0) {
            (level.rows[level.len], level.paths[level.len]) = (start.next, number);
            level.len += 1;
        }
        for _ in 1..last_rows {
            while level.len > 0 {
                level.advance(below);
            }
            (level, below) = (below, level);
        }
        let paths = &mut level.paths[..std::mem::take(&mut level.len)];
        for (path, row) in paths.iter_mut().zip(&level.rows) {
            *path = *path << COLUMN_BITS | u64::from(row.untried.trailing_zeros());
        }
        paths.sort_unstable();
        let solutions = paths.iter().map(|&(mut path)| {
            let mut columns = starts[(path >> (COLUMN_BITS * last_rows)) as usize].columns;
            for column in columns[n - last_rows..n].iter_mut().rev() {
                *column = (path % (1 << COLUMN_BITS)) as u8;
                path >>= COLUMN_BITS;
            }
            columns
        });
        solutions.filter(|columns| !self.unique || is_first_of_class(&columns[..n])).collect()
    }
}

/// Whether no turn or reflection of a solution comes before it.
fn is_first_of_class(columns: &[u8]) -> bool {
    let (n, last) = (columns.len(), columns.len() as u8 - 1);
    let mut rows = [0; MAX_LISTED];
    (0..).zip(columns).for_each(|(row, &column)| rows[usize::from(column)] = row);
    [columns, &rows[..n]].into_iter().all(|image| {
        let (own, image) = (|| columns.iter().copied(), image.iter().copied());
        let mirrored = image.clone().map(|column| last - column);
        own().le(image.clone())
            && own().le(image.rev())
            && own().le(mirrored.clone())
            && own().le(mirrored.rev())
    })
}
