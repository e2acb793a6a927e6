//! Local search, after Sosič and Gu: a random greedy start, then swaps of two rows' columns.

use super::Rest;
use crate::control::Stop;
use crate::queens::board::{Square, TakenLines};
use crate::{Control, Random};

/// Columns drawn for a row before it is left for the swaps.
const DRAWS: usize = 128;

/// A column for each open row, unless `patience` swaps in a row bring that no nearer.
pub fn fill(
    rest: &Rest,
    patience: u64,
    random: &mut Random,
    control: &Control,
) -> Result<Option<Vec<u32>>, Stop> {
    let rows = rest.rows.len();
    let mut board = Draft {
        rest,
        taken: rest.taken.clone(),
        columns: rest.columns.clone(),
        is_placed: vec![false; rows],
    };
    let mut meter = control.meter();
    // Shuffled once, the columns can be drawn in turn, which is kinder to the cache.
    for at in 0..rows {
        if at % (1 << 16) == 0 {
            control.check()?;
        }
        board.columns.swap(at, random.below(at + 1));
    }
    let (mut waiting, mut drawn) = (Vec::new(), 0);
    for row in 0..rows {
        meter.tick()?;
        for _ in 0..DRAWS.min(rows - row) {
            drawn = if drawn < row || drawn + 1 == rows { row } else { drawn + 1 };
            if board.allows(row, drawn) {
                board.columns.swap(row, drawn);
                board.toggle(row);
                break;
            }
        }
        if !board.is_placed[row] {
            waiting.push(row);
        }
    }

    let mut fruitless = 0;
    while !waiting.is_empty() && fruitless < patience {
        meter.tick()?;
        fruitless += 1;
        let at = random.below(waiting.len());
        let (row, other) = (waiting[at], random.below(rows));
        if !board.is_placed[row] {
            board.swap_in(row, other);
        }
        match (board.is_placed[row], board.is_placed[other]) {
            (true, true) => (_, fruitless) = (waiting.swap_remove(at), 0),
            (false, true) => board.stir(other, random.below(rows)),
            (true, false) => waiting[at] = other,
            (false, false) => {}
        }
    }
    Ok(waiting.is_empty().then_some(board.columns))
}

/// Every open row owns a column, but its queen is on the board only where nothing attacks it.
/// Rows are indices into [`Rest::rows`].
struct Draft<'a> {
    rest: &'a Rest,
    taken: TakenLines,
    columns: Vec<u32>,
    is_placed: Vec<bool>,
}

impl Draft<'_> {
    /// Whether `row` could have its queen in the column that `owner` owns.
    #[inline]
    fn allows(&self, row: usize, owner: usize) -> bool {
        self.rest.allows(&self.taken, Square::new(self.rest.rows[row], self.columns[owner]))
    }

    #[inline]
    fn toggle(&mut self, row: usize) {
        self.taken.toggle(Square::new(self.rest.rows[row], self.columns[row]));
        self.is_placed[row] ^= true;
    }

    /// Swaps the columns of a waiting row and another, if either can then have its queen. So the
    /// number of queens never falls, while the row and column that wait keep changing.
    fn swap_in(&mut self, row: usize, other: usize) {
        if self.allows(row, other) || self.allows(other, row) {
            if self.is_placed[other] {
                self.toggle(other);
            }
            self.columns.swap(row, other);
            for row in [row, other] {
                if !self.is_placed[row] && self.allows(row, row) {
                    self.toggle(row);
                }
            }
        }
    }

    /// Swaps the columns of two queens if both stay safe, which frees other diagonals.
    fn stir(&mut self, one: usize, other: usize) {
        // Swapped, two queens that shared no diagonal still share none.
        if self.is_placed[other] && self.allows(one, other) && self.allows(other, one) {
            [one, other].into_iter().for_each(|row| self.toggle(row));
            self.columns.swap(one, other);
            [one, other].into_iter().for_each(|row| self.toggle(row));
        }
    }
}
