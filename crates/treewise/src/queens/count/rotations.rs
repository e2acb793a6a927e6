//! The solutions that a rotation of the board leaves unchanged.
//!
//! By Burnside's lemma, the number of symmetry classes is the mean number of solutions that each of
//! the eight symmetries leaves unchanged. No reflection leaves any, on a board of more than one square.

use super::MAX_COUNTED;
use crate::Control;
use crate::control::Stop;

/// Summed over the three rotations, the solutions left unchanged whose first queen is in `column` or
/// its mirror image.
pub fn unchanged(n: usize, column: u32, control: &Control) -> Result<u64, Stop> {
    let last = n as u32 - 1;
    let mut search = Search { last, columns: [0; MAX_COUNTED], control };
    let mut taken = Taken::default();
    if n % 2 == 1 {
        search.columns[n / 2] = last / 2;
        taken = taken.with(last, last / 2, last / 2);
    }
    Ok(2 * search.place(taken, 0, 1 << column)?)
}

#[derive(Clone, Copy, Default)]
struct Taken {
    columns: u64,
    rising: u64,
    falling: u64,
}

impl Taken {
    fn with(self, last: u32, row: u32, column: u32) -> Self {
        Self {
            columns: self.columns | 1 << column,
            rising: self.rising | 1 << (row + column),
            falling: self.falling | 1 << (last - row + column),
        }
    }
}

struct Search<'a> {
    last: u32,
    columns: [u32; MAX_COUNTED],
    control: &'a Control,
}

impl Search<'_> {
    /// Fills the upper rows from `row` on, and with each queen its image under half a turn.
    fn place(&mut self, taken: Taken, row: u32, allowed: u64) -> Result<u64, Stop> {
        let last = self.last;
        if 2 * row >= last {
            let columns = &self.columns;
            let quarter =
                (0..=last).all(|row| columns[columns[row as usize] as usize] == last - row);
            return Ok(if quarter { 3 } else { 1 });
        }
        if row == 4 {
            self.control.check()?;
        }
        let attacked = taken.columns | taken.rising >> row | taken.falling >> (last - row);
        // A queen on a main diagonal would attack its own image.
        let mut free = allowed & !(attacked | 1 << row | 1 << (last - row));
        let mut total = 0;
        while free != 0 {
            let column = free.trailing_zeros();
            free &= free - 1;
            self.columns[row as usize] = column;
            self.columns[(last - row) as usize] = last - column;
            let taken = taken.with(last, row, column).with(last, last - row, last - column);
            total += self.place(taken, row + 1, (2 << last) - 1)?;
        }
        Ok(total)
    }
}
