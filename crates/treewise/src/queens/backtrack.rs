//! The textbook search: row by row, each square in turn.

use hashbrown::HashSet;

use super::board::{Board, Line, Square};
use crate::{Control, Observer, Result};

/// What [`backtrack`] does next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Tried this square and passed it over, as it is attacked or blocked.
    Reject(Square),
    /// Tried this square and put a queen on it.
    Place(Square),
    /// Every row has a queen.
    Solution,
    /// Lifted the queen from this square, as the rows below it have been tried.
    Lift(Square),
}

/// What a run of [`backtrack`] found, and the work that it took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Effort {
    /// The solutions found.
    pub solutions: u64,
    /// The squares tried, whether or not a queen was then placed.
    pub squares_tried: u64,
    /// The queens placed.
    pub queens_placed: u64,
}

/// Completes `board` in every way, or in the first `limit` ways, in lexicographic order, and tells
/// `observer` each step. A square tried takes O(1) and is a node of the budget; their number is
/// exponential. For answers alone, [`count`](super::count), [`Solutions`](super::Solutions) and
/// [`solve`](super::solve) are far quicker.
///
/// ```
/// use treewise::queens::{Board, backtrack};
/// use treewise::{Control, Unobserved};
/// let effort = backtrack(&Board::new(4), None, &mut Unobserved, &Control::new())?;
/// assert_eq!((effort.solutions, effort.squares_tried, effort.queens_placed), (2, 60, 16));
/// # Ok::<(), treewise::Error>(())
/// ```
///
/// # Errors
/// If the board is too large or names a square that it lacks, or the budget ends.
pub fn backtrack(
    board: &Board,
    limit: Option<u64>,
    observer: &mut impl Observer<Step>,
    control: &Control,
) -> Result<Effort> {
    board.validate()?;
    let mut effort = Effort::default();
    let Ok(mut taken) = board.taken_lines() else { return Ok(effort) };
    let rows: Vec<u32> = taken.open(Line::Row).collect();
    let blocked: HashSet<Square> = board.blocked.iter().copied().collect();
    let mut placed: Vec<Square> = Vec::new();
    let mut column = 1;
    let mut meter = control.meter();
    while Some(effort.solutions) != limit {
        match rows.get(placed.len()) {
            Some(&row) if column as usize <= board.size => {
                meter.tick()?;
                effort.squares_tried += 1;
                let square = Square { row, column };
                if taken.attack(square) || blocked.contains(&square) {
                    observer.observe(Step::Reject(square));
                    column += 1;
                } else {
                    observer.observe(Step::Place(square));
                    effort.queens_placed += 1;
                    taken.toggle(square);
                    placed.push(square);
                    column = 1;
                }
            }
            None if column == 1 => {
                observer.observe(Step::Solution);
                effort.solutions += 1;
                column += 1;
            }
            _ => {
                let Some(queen) = placed.pop() else { break };
                observer.observe(Step::Lift(queen));
                taken.toggle(queen);
                column = queen.column + 1;
            }
        }
    }
    Ok(effort)
}
