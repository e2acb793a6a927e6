//! A lower bound that needs no tables, for boards of any size: Manhattan distance plus linear
//! conflicts (Hansson, Mayer and Yung), and an iteration of IDA* on it.

use super::board::Move;
use super::{MAX_SIDE, Puzzle, Size};
use crate::control::{Meter, Stop};

/// A row and a column. A tile is known by the spot where it belongs.
pub type Spot = [u8; 2];

/// The blank belongs in no row and no column.
pub const BLANK: Spot = [u8::MAX; 2];

/// The axis of a [`Spot`] that `step` changes.
pub fn axis(step: Move) -> usize {
    usize::from(matches!(step, Move::Left | Move::Right))
}

/// The spot one `step` from `spot`, unless that is off the board.
#[inline(always)]
pub fn beside(size: Size, mut spot: Spot, step: Move) -> Option<Spot> {
    let (axis, forward) = (axis(step), matches!(step, Move::Down | Move::Right));
    spot[axis] = spot[axis].wrapping_add_signed(if forward { 1 } else { -1 });
    (usize::from(spot[0]) < size.rows && usize::from(spot[1]) < size.columns).then_some(spot)
}

#[inline(always)]
pub fn cell(size: Size, spot: Spot) -> usize {
    usize::from(spot[0]) * size.columns + usize::from(spot[1])
}

pub fn spot(size: Size, cell: usize) -> Spot {
    let (row, column) = size.locate(cell);
    [row as u8, column as u8]
}

pub fn distance(one: Spot, other: Spot) -> usize {
    usize::from(one[0].abs_diff(other[0])) + usize::from(one[1].abs_diff(other[1]))
}

/// The homes of the tiles in row (`axis` 0) or column (1) number `line`.
#[inline(always)]
fn along(size: Size, homes: &[Spot], axis: usize, line: u8) -> impl Iterator<Item = Spot> {
    let (first, stride, length) = match axis {
        0 => (usize::from(line) * size.columns, 1, size.columns),
        _ => (usize::from(line), size.columns, size.rows),
    };
    (0..length).map(move |place| homes[first + place * stride])
}

/// How many of the tiles that belong in a line and are in it must leave it to let the others pass:
/// those outside a longest rising sequence.
fn conflicts(size: Size, homes: &[Spot], axis: usize, line: u8) -> usize {
    // Patience sorting, with the top of each pile as a bit.
    const { assert!(MAX_SIDE <= u128::BITS as usize) };
    let (mut tops, mut conflicts) = (0_u128, 0);
    for home in along(size, homes, axis, line) {
        let card = u128::from(home[axis] == line).wrapping_shl(home[1 - axis].into());
        let higher = tops & card.wrapping_neg();
        tops ^= card | higher & higher.wrapping_neg();
        conflicts += usize::from(higher != 0);
    }
    conflicts
}

/// Slides the tile at `from` into the blank at `to`, and says whether the estimate rose by one
/// rather than fell by one.
#[inline(always)]
pub fn slide(size: Size, homes: &mut [Spot], from: Spot, to: Spot) -> bool {
    let (axis, cells) = (usize::from(from[0] == to[0]), (cell(size, from), cell(size, to)));
    let home = homes[cells.0];
    let (line, across) = (home[axis], 1 - axis);
    let retreats = to[axis].abs_diff(line) > from[axis].abs_diff(line);
    // Conflicts change only if the tile enters or leaves its own line, out of order with another.
    let is_crossed = |crossed, (place, other): (u8, Spot)| {
        crossed | (other[axis] == line) & ((place < to[across]) != (other[across] < home[across]))
    };
    let may_conflict = (line == from[axis] || line == to[axis])
        && (0..).zip(along(size, homes, axis, line)).fold(false, is_crossed);
    let before = may_conflict.then(|| conflicts(size, homes, axis, line));
    homes.swap(cells.0, cells.1);
    retreats != before.is_some_and(|before| before != conflicts(size, homes, axis, line))
}

/// A puzzle as the home of the tile in each cell.
#[derive(Clone)]
pub struct Position {
    pub size: Size,
    pub homes: Vec<Spot>,
    pub blank: Spot,
    pub blank_home: Spot,
}

impl Position {
    pub fn new(puzzle: &Puzzle) -> Self {
        let size = puzzle.start.size;
        let mut homes: Vec<_> =
            puzzle.homes().iter().map(|&home| spot(size, home.into())).collect();
        homes[puzzle.start.blank] = BLANK;
        let [blank, blank_home] =
            [&puzzle.start, &puzzle.goal].map(|board| spot(size, board.blank));
        Self { size, homes, blank, blank_home }
    }

    /// Makes `step`, which must stay on the board, and returns the home of the tile that slid.
    pub fn play(&mut self, step: Move) -> Spot {
        let next = beside(self.size, self.blank, step).expect("the step stays on the board");
        let cells = (cell(self.size, self.blank), cell(self.size, next));
        self.homes.swap(cells.0, cells.1);
        self.blank = next;
        self.homes[cells.0]
    }

    /// A lower bound on the moves, with the parity of every solution. It is 0 only at the goal.
    pub fn estimate(&self) -> usize {
        let Self { size, ref homes, .. } = *self;
        let tiles = homes.iter().enumerate().filter(|&(_, &home)| home != BLANK);
        let manhattan: usize = tiles.map(|(cell, &home)| distance(spot(size, cell), home)).sum();
        let rows = (0..size.rows).map(|row| conflicts(size, homes, 0, row as u8));
        let columns = (0..size.columns).map(|column| conflicts(size, homes, 1, column as u8));
        manhattan + 2 * rows.chain(columns).sum::<usize>()
    }

    /// The alphabetically first solution of `bound` moves, which must be a lower bound of the right
    /// parity and at least the estimate. Each board tried is one tick of `meter`.
    pub fn iteration(
        &self,
        bound: usize,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Vec<Move>>, Stop> {
        let Self { size, mut homes, mut blank, .. } = self.clone();
        let mut slack = (bound - self.estimate()) / 2;
        // For each move made: which it was, where the blank stood, and the slack before it.
        let mut path: Vec<(Move, Spot, usize)> = Vec::new();
        let mut untried = 0;
        while path.len() < bound {
            let Some(&step) = Move::ALL.get(untried) else {
                let Some((step, before, slack_before)) = path.pop() else { return Ok(None) };
                homes.swap(cell(size, blank), cell(size, before));
                (untried, blank, slack) = (step as usize + 1, before, slack_before);
                continue;
            };
            untried += 1;
            let undoes = path.last().is_some_and(|last| last.0 == step.reverse());
            let Some(next) = beside(size, blank, step).filter(|_| !undoes) else { continue };
            meter.tick()?;
            match slack.checked_sub(slide(size, &mut homes, next, blank).into()) {
                Some(left) => {
                    path.push((step, blank, slack));
                    (untried, blank, slack) = (0, next, left);
                }
                None => homes.swap(cell(size, blank), cell(size, next)),
            }
        }
        Ok(Some(path.into_iter().map(|(step, ..)| step).collect()))
    }
}
