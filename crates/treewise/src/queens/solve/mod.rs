//! Finding one solution: local search for boards with many open squares, then an exact search.

mod branching;
mod exact;
mod hall;
mod local_search;
mod open;

use hashbrown::HashSet;

pub(super) use self::exact::Move;
use self::open::OpenSquares;
use super::board::{Board, Line, Square, TakenLines};
use super::check::Obstacle;
use crate::control::Stop;
use crate::{Control, Observer, Random, Result, Unobserved};

/// With no more open rows than this, the exact search is quick from the start.
const FEW_ROWS: usize = 64;
/// With more, even finding the open squares would be slow.
const MAX_EXACT_ROWS: usize = 5000;
/// Swaps without progress after which local search hands over to the exact search.
const SHORT_PATIENCE: u64 = 10_000;
/// Swaps without progress after which it gives up, where there is nothing to hand over to.
const LONG_PATIENCE: u64 = 100_000_000;

/// A solution, or the proof that there is none.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(untagged))]
pub enum Completion {
    /// There is one.
    Solved {
        /// Each row's column, from 1.
        columns: Vec<u32>,
    },
    /// There is none.
    Impossible(Obstacle),
}

/// One solution that keeps the queens of `board` and avoids its blocked squares. The same `seed`
/// always gives the same one.
///
/// A loosely constrained board takes about O(n). Completion is NP-complete, so a tight one can take exponential
/// time: give `control` a budget, in which each queen placed is a node. Past 5000 open rows or
/// four million open squares there is no complete search, and it may give up without a budget.
///
/// ```
/// use treewise::queens::{Board, Completion, Square, solve};
/// let board = Board { queens: vec![Square::new(1, 3)], ..Board::new(4) };
/// let completion = solve(&board, 0, &treewise::Control::new())?;
/// assert_eq!(completion, Completion::Solved { columns: vec![3, 1, 4, 2] });
/// # Ok::<(), treewise::Error>(())
/// ```
///
/// # Errors
/// If the board is too large or names a square that it lacks, or the search gives up.
#[doc(alias = "completion", alias = "min_conflicts")]
pub fn solve(board: &Board, seed: u64, control: &Control) -> Result<Completion> {
    solve_observed(board, seed, &mut Unobserved, control)
}

/// As [`solve`], telling `observer` the moves of the exact search.
pub(super) fn solve_observed(
    board: &Board,
    seed: u64,
    observer: &mut impl Observer<Move>,
    control: &Control,
) -> Result<Completion> {
    board.validate()?;
    control.check_memory(16 * board.size + 20 * board.blocked.len())?;
    let rest = match board.taken_lines() {
        Ok(taken) => Rest::new(board, taken),
        Err(obstacle) => return Ok(Completion::Impossible(obstacle)),
    };
    Ok(match rest.fill(&mut Random::new(seed), observer, control)? {
        Ok(queens) => {
            let mut columns = board.columns();
            rest.rows.iter().zip(queens).for_each(|(&row, at)| columns[row as usize - 1] = at);
            Completion::Solved { columns }
        }
        Err(obstacle) => Completion::Impossible(obstacle),
    })
}

/// A column for each open row, or why there is none.
type Filling = Result<Vec<u32>, Obstacle>;

/// What the given queens leave of a board.
struct Rest {
    size: usize,
    rows: Vec<u32>,
    columns: Vec<u32>,
    taken: TakenLines,
    blocked: HashSet<Square>,
}

impl Rest {
    fn new(board: &Board, taken: TakenLines) -> Self {
        let (rows, columns) = (taken.open(Line::Row).collect(), taken.open(Line::Column).collect());
        let blocked = board.blocked.iter().copied().collect();
        Self { size: board.size, rows, columns, taken, blocked }
    }

    /// Whether a queen could stand where an open row meets an open column, given `taken`.
    #[inline]
    fn allows(&self, taken: &TakenLines, square: Square) -> bool {
        !taken.attack_diagonally(square) && !self.blocked.contains(&square)
    }

    fn fill(
        &self,
        random: &mut Random,
        observer: &mut impl Observer<Move>,
        control: &Control,
    ) -> Result<Filling, Stop> {
        if let Some(obstacle) = self.closed_line(control)? {
            return Ok(Err(obstacle));
        }
        let open_rows = self.rows.len();
        if open_rows > FEW_ROWS
            && let Some(columns) = local_search::fill(self, SHORT_PATIENCE, random, control)?
        {
            return Ok(Ok(columns));
        }
        if open_rows <= MAX_EXACT_ROWS
            && let Some(open) = OpenSquares::new(self, control)?
        {
            return exact::fill(open, random, observer, control);
        }
        local_search::fill(self, LONG_PATIENCE, random, control)?.map(Ok).ok_or(Stop::Nodes)
    }

    /// A row or column without an open square.
    fn closed_line(&self, control: &Control) -> Result<Option<Obstacle>, Stop> {
        let mut looks = 0u64;
        for (line, numbers, others) in
            [(Line::Row, &self.rows, &self.columns), (Line::Column, &self.columns, &self.rows)]
        {
            'lines: for &number in numbers {
                for &other in others {
                    let (row, column) =
                        if line == Line::Row { (number, other) } else { (other, number) };
                    if self.allows(&self.taken, Square { row, column }) {
                        continue 'lines;
                    }
                    looks += 1;
                    if looks.is_multiple_of(1 << 16) {
                        control.check()?;
                    }
                }
                return Ok(Some(Obstacle::Closed { line, number }));
            }
        }
        Ok(None)
    }
}
