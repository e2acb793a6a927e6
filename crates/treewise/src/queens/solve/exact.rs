//! The complete search. Two backtrackers take turns: one never restarts, so that a proof wastes no
//! work, and one keeps restarting in search of a solution.

use super::branching::{BeliefPropagation, BranchingRule, Lookahead};
use super::open::{LineId, OpenSquares, SquareId};
use super::{Filling, hall};
use crate::control::{Meter, Stop};
use crate::queens::board::{Line, Square};
use crate::queens::check::Obstacle;
use crate::{Control, Observer, Random, Unobserved};

/// The dead ends of the seeker's first turn, and how many more it gets at each later one.
const TURN: u64 = 48;
/// How much longer the prover's turns are.
const PROVER_SHARE: u64 = 3;
/// With more open squares a row than this, any choice will do, and a guide would be slow.
const MAX_SQUARES_A_ROW_TO_GUIDE: usize = 24;

/// What the search that never restarts does next.
#[derive(Clone, Copy, Debug)]
pub enum Move {
    /// Put a queen on one of the `choices` open squares of a row or column.
    Place { queen: Square, line: Line, choices: u32 },
    /// A row or column has no open square.
    DeadEnd { line: Line, number: u32 },
    /// Lifted the latest freely chosen queen and all after it, and closed its square.
    RuleOut(Square),
}

pub fn fill(
    open: OpenSquares<'_>,
    random: &mut Random,
    observer: &mut impl Observer<Move>,
    control: &Control,
) -> Result<Filling, Stop> {
    if let Some(obstacle) = hall::violation(&open, control)? {
        return Ok(Err(obstacle));
    }
    let mut seeker = Search::<BeliefPropagation>::new(open.clone());
    let mut prover = Search::<Lookahead>::new(open);
    let mut shared = Shared { random, meter: control.meter(), control };
    let mut dead_ends = 0;
    loop {
        dead_ends += TURN;
        if let Some(filling) = prover.run(PROVER_SHARE * dead_ends, &mut shared, observer)? {
            return Ok(filling);
        }
        if let Some(filling) = seeker.run(dead_ends, &mut shared, &mut Unobserved)? {
            return Ok(filling);
        }
        while seeker.undo_choice().is_some() {}
    }
}

struct Shared<'a> {
    random: &'a mut Random,
    /// Counts the queens placed.
    meter: Meter<'a>,
    control: &'a Control,
}

/// The state before a queen that was not forced.
struct Choice {
    queens: usize,
    moment: usize,
}

struct Search<'a, G> {
    open: OpenSquares<'a>,
    queens: Vec<SquareId>,
    choices: Vec<Choice>,
    guide: G,
}

impl<'a, G: BranchingRule + Default> Search<'a, G> {
    fn new(open: OpenSquares<'a>) -> Self {
        Self { open, queens: Vec::new(), choices: Vec::new(), guide: G::default() }
    }

    /// Searches on until it has the answer or has met `dead_ends` more dead ends.
    fn run(
        &mut self,
        mut dead_ends: u64,
        shared: &mut Shared<'_>,
        observer: &mut impl Observer<Move>,
    ) -> Result<Option<Filling>, Stop> {
        while dead_ends > 0 {
            if self.queens.len() == self.open.rows() {
                return Ok(Some(Ok(self.columns())));
            }
            let (line, square) = match self.open.urgent_line() {
                Some(line) => (line, self.open.on(line).first().copied()),
                None => self.choose(shared).map(|(line, square)| (line, Some(square)))?,
            };
            let (choices, (line, number)) = (self.open.count_on(line), self.open.name(line));
            if let Some(square) = square {
                shared.meter.tick()?;
                observer.observe(Move::Place { queen: self.open.position(square), line, choices });
                self.queens.push(square);
                self.open.place(square);
            } else {
                observer.observe(Move::DeadEnd { line, number });
                dead_ends -= 1;
                let Some(square) = self.undo_choice() else {
                    let queens_placed = shared.meter.nodes();
                    return Ok(Some(Err(Obstacle::Exhausted { queens_placed })));
                };
                observer.observe(Move::RuleOut(self.open.position(square)));
                self.open.close(square);
            }
        }
        Ok(None)
    }

    fn choose(&mut self, shared: &mut Shared<'_>) -> Result<(LineId, SquareId), Stop> {
        // On a large board, choices are too slow for the meter's pace.
        shared.control.check()?;
        let open = &self.open;
        self.choices.push(Choice { queens: self.queens.len(), moment: open.now() });
        if open.square_count() - open.now()
            <= MAX_SQUARES_A_ROW_TO_GUIDE * (open.rows() - self.queens.len())
        {
            return Ok(self.guide.choose(open, shared.random));
        }
        let line = open.unfilled_lines().min_by_key(|&line| open.count_on(line));
        let line = line.expect("some row has no queen");
        Ok((line, open.any_on(line, shared.random)))
    }

    /// Goes back to before the latest choice, and returns its square.
    fn undo_choice(&mut self) -> Option<SquareId> {
        let Choice { queens, moment } = self.choices.pop()?;
        self.open.take_back(&self.queens[queens..], moment);
        self.queens.drain(queens..).next()
    }

    fn columns(&self) -> Vec<u32> {
        let mut queens: Vec<Square> =
            self.queens.iter().map(|&id| self.open.position(id)).collect();
        queens.sort_unstable();
        queens.into_iter().map(|queen| queen.column).collect()
    }
}
