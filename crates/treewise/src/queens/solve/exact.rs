//! The complete search. It branches on the row or column with the fewest open squares for the dead
//! ends that it has caused (after Boussemart and others), and restarts ever more rarely.

use super::open::{LineId, OpenSquares, SquareId};
use super::{Filling, crowding};
use crate::control::{Meter, Stop};
use crate::queens::board::{Line, Square};
use crate::queens::check::Obstacle;
use crate::{Control, Observer, Random};

/// The dead ends that the first run may meet. Each later run may meet twice as many.
const FIRST_RUN: u64 = 64;

/// What the search does next.
#[derive(Clone, Copy, Debug)]
pub enum Move {
    /// Put a queen on one of the `choices` open squares of a row or column.
    Place { queen: Square, line: Line, choices: u32 },
    /// A row or column has no open square.
    DeadEnd { line: Line, number: u32 },
    /// Lifted the latest freely chosen queen and all after it, and closed its square.
    RuleOut(Square),
    /// Lifted every freely chosen queen and all after the first.
    Restart,
}

pub fn fill(
    open: OpenSquares<'_>,
    random: &mut Random,
    observer: &mut impl Observer<Move>,
    control: &Control,
) -> Result<Filling, Stop> {
    if let Some(obstacle) = crowding::find(&open, control)? {
        return Ok(Err(obstacle));
    }
    let lines = 2 * open.rows();
    let mut search = Search {
        open,
        queens: Vec::new(),
        choices: Vec::new(),
        is_filled: vec![false; lines],
        blame: vec![1.0; lines],
        queens_placed: 0,
        random,
        meter: control.meter(),
        control,
    };
    let mut dead_ends = FIRST_RUN;
    loop {
        if let Some(filling) = search.run(dead_ends, observer)? {
            return Ok(filling);
        }
        observer.observe(Move::Restart);
        while search.undo_choice().is_some() {}
        dead_ends = dead_ends.saturating_mul(2);
    }
}

/// A queen that was not forced, and the state before it.
struct Choice {
    queens: usize,
    moment: usize,
}

struct Search<'a> {
    open: OpenSquares<'a>,
    queens: Vec<SquareId>,
    choices: Vec<Choice>,
    /// For each row and column, whether it has its queen.
    is_filled: Vec<bool>,
    /// For each row and column, one more than the dead ends that it caused.
    blame: Vec<f64>,
    queens_placed: u64,
    random: &'a mut Random,
    meter: Meter<'a>,
    control: &'a Control,
}

impl Search<'_> {
    /// Searches until it has the answer or has met `dead_ends` dead ends.
    fn run(
        &mut self,
        dead_ends: u64,
        observer: &mut impl Observer<Move>,
    ) -> Result<Option<Filling>, Stop> {
        let mut met = 0;
        while met < dead_ends {
            let Some(line) = self.tightest_line() else { return Ok(Some(Ok(self.columns()))) };
            let choices = self.open.count_on(line);
            let (direction, number) = self.open.name(line);
            if choices == 0 {
                observer.observe(Move::DeadEnd { line: direction, number });
                self.blame[line] += 1.0;
                met += 1;
                let Some(square) = self.undo_choice() else {
                    return Ok(Some(Err(Obstacle::Exhausted {
                        queens_placed: self.queens_placed,
                    })));
                };
                observer.observe(Move::RuleOut(self.open.position(square)));
                self.open.close(square);
                continue;
            }
            let mut square = self.open.on(line)[0];
            if choices > 1 {
                self.choices.push(Choice { queens: self.queens.len(), moment: self.open.now() });
                square = self.pick(line, dead_ends == FIRST_RUN);
            }
            let queen = self.open.position(square);
            observer.observe(Move::Place { queen, line: direction, choices });
            self.place(square)?;
        }
        Ok(None)
    }

    /// The row or column to fill next, unless all are filled.
    fn tightest_line(&mut self) -> Option<LineId> {
        while let Some(line) = self.open.urgent.pop() {
            if !self.is_filled[line] {
                return Some(line);
            }
        }
        let (mut tightest, mut least) = (None, f64::INFINITY);
        for line in (0..self.is_filled.len()).filter(|&line| !self.is_filled[line]) {
            let count = self.open.count_on(line);
            if count <= 1 {
                return Some(line);
            }
            let room = f64::from(count) / self.blame[line];
            if room < least {
                (tightest, least) = (Some(line), room);
            }
        }
        tightest
    }

    /// Any square at first, so that seeds give varied solutions; later one that closes few others.
    fn pick(&mut self, line: LineId, at_random: bool) -> SquareId {
        let squares = self.open.on(line);
        let first = self.random.below(squares.len());
        if at_random {
            return squares[first];
        }
        let closes = |&&square: &&SquareId| -> u32 {
            self.open.lines(square).into_iter().map(|line| self.open.count_on(line)).sum()
        };
        *squares[first..].iter().chain(&squares[..first]).min_by_key(closes).expect("not empty")
    }

    fn place(&mut self, square: SquareId) -> Result<(), Stop> {
        self.meter.tick()?;
        self.queens_placed += 1;
        // On a wide board a queen closes thousands of squares, too slow for the meter's pace.
        if self.queens_placed.is_multiple_of(64) {
            self.control.check()?;
        }
        self.set_filled(square, true);
        self.queens.push(square);
        self.open.close_around(square);
        Ok(())
    }

    fn set_filled(&mut self, square: SquareId, filled: bool) {
        let [row, column, ..] = self.open.lines(square);
        (self.is_filled[row], self.is_filled[column]) = (filled, filled);
    }

    /// Goes back to before the latest choice, and returns its square.
    fn undo_choice(&mut self) -> Option<SquareId> {
        let Choice { queens, moment } = self.choices.pop()?;
        for at in queens..self.queens.len() {
            self.set_filled(self.queens[at], false);
        }
        self.open.reopen_since(moment);
        self.queens.drain(queens..).next()
    }

    fn columns(&self) -> Vec<u32> {
        let mut queens: Vec<Square> =
            self.queens.iter().map(|&id| self.open.position(id)).collect();
        queens.sort_unstable();
        queens.into_iter().map(|queen| queen.column).collect()
    }
}
