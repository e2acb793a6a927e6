//! Two branching rules, for where open squares are scarce. Both use only the four basic
//! operations of floating point, which give the same results everywhere.

use super::open::{LineId, OpenSquares, SquareId};
use crate::Random;

/// Chooses a row or column, and the square of it to try first.
pub trait BranchingRule {
    /// Every row and column without a queen has at least two open squares.
    fn choose(&mut self, open: &OpenSquares<'_>, random: &mut Random) -> (LineId, SquareId);
}

/// Keeps a complete search small: branches where the squares leave the least room, all together.
#[derive(Default)]
pub struct Lookahead {
    squares: Vec<SquareId>,
    /// For each row and column, the share of the room that is left if it loses a square.
    slack: Vec<f32>,
    /// For each line, the share that is left if all of its squares close.
    room: Vec<f32>,
}

impl BranchingRule for Lookahead {
    fn choose(&mut self, open: &OpenSquares<'_>, random: &mut Random) -> (LineId, SquareId) {
        let Self { squares, slack, room } = self;
        open.list_into(squares);
        slack.clear();
        let counts = (0..2 * open.rows()).map(|line| open.count_on(line).max(2) as f32);
        slack.extend(counts.map(|count| 1.0 - 1.3 / (count * count)));
        room.clear();
        room.resize(open.line_count(), 1.0);
        for &square in squares.iter() {
            let lines = open.lines(square);
            let share = slack[lines[0]] * slack[lines[1]];
            lines.into_iter().for_each(|line| room[line] *= share);
        }
        let mut best = (f32::INFINITY, 0);
        for line in open.unfilled_lines() {
            let room_after = |&square: &SquareId| {
                let [row, column, falling, rising] = open.lines(square);
                let own = slack[row] * slack[column];
                room[row + column - line] * room[falling] * room[rising] / (own * own * own)
            };
            let total: f32 = open.on(line).iter().map(room_after).sum();
            if total < best.0 {
                best = (total, line);
            }
        }
        (best.1, open.any_on(best.1, random))
    }
}

/// Heads for a solution: takes the square that belief propagation finds likeliest to be in one.
#[derive(Default)]
pub struct BeliefPropagation {
    squares: Vec<SquareId>,
    /// For each square and each of its lines, the odds of a queen by what the other three know.
    odds: Vec<[f32; 4]>,
    /// For each line, the sum of its squares' odds, and 1 for a diagonal, which may stay empty.
    totals: Vec<f32>,
}

impl BranchingRule for BeliefPropagation {
    fn choose(&mut self, open: &OpenSquares<'_>, random: &mut Random) -> (LineId, SquareId) {
        let Self { squares, odds, totals } = self;
        open.list_into(squares);
        odds.resize(open.square_count(), [0.3; 4]);
        totals.clear();
        totals.resize(2 * open.rows(), 0.0);
        totals.resize(open.line_count(), 1.0);
        for &square in squares.iter() {
            for (line, odds) in open.lines(square).into_iter().zip(odds[square as usize]) {
                totals[line] += odds;
            }
        }
        // One sweep is enough, as the odds carry over from choice to choice.
        for &square in squares.iter() {
            let (lines, odds) = (open.lines(square), &mut odds[square as usize]);
            let rivals: [f32; 4] =
                std::array::from_fn(|at| (totals[lines[at]] - odds[at]).max(1e-6));
            let belief = 1.0 / rivals.iter().product::<f32>();
            for at in 0..4 {
                let updated = (belief * rivals[at]).clamp(1e-3, 1e3);
                totals[lines[at]] += updated - odds[at];
                odds[at] = updated;
            }
        }
        let mut best = (f32::NEG_INFINITY, squares[0]);
        for &square in squares.iter() {
            // A little noise sends each restart another way.
            let noise = random.below(1000) as f32 * 2e-5;
            let likelihood = odds[square as usize][0] / totals[open.lines(square)[0]] + noise;
            if likelihood > best.0 {
                best = (likelihood, square);
            }
        }
        (open.lines(best.1)[0], best.1)
    }
}
