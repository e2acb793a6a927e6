//! What a solver answers.

use std::fmt;

use super::Unsolvable;
use super::board::Move;
use crate::control::Stop;

/// The answer to one puzzle. It prints as one line, without the moves.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(tag = "outcome", rename_all = "snake_case"))]
pub enum Outcome {
    /// Moves that lead to the goal.
    Solved(Solution),
    /// The proof that there are none.
    Unsolvable(Unsolvable),
    /// There is a solution, but the budget ended before it was found.
    GaveUp {
        /// What ended.
        cause: Stop,
        /// It is proven that no solution has fewer moves.
        lower_bound: usize,
    },
}

impl Outcome {
    /// The solution, if one was found.
    pub fn solution(self) -> Option<Solution> {
        if let Self::Solved(solution) = self { Some(solution) } else { None }
    }

    pub(super) fn solved(moves: &[Move], lower_bound: usize) -> Self {
        let (length, letters) = (moves.len(), moves.iter().map(|step| step.letter() as u8));
        let moves = String::from_utf8(letters.collect()).expect("the letters are ASCII");
        Self::Solved(Solution { length, moves, optimal: length == lower_bound, lower_bound })
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Solved(Solution { length, optimal: true, .. }) => {
                write!(f, "{}, proven shortest", count_moves(length))
            }
            Self::Solved(Solution { length, lower_bound, .. }) => {
                write!(f, "{length} moves, not proven shortest (at least {lower_bound})")
            }
            Self::Unsolvable(ref proof) => write!(f, "unsolvable: {proof}"),
            Self::GaveUp { cause, lower_bound } => {
                write!(f, "gave up: {cause}; it takes at least {}", count_moves(lower_bound))
            }
        }
    }
}

pub(super) fn count_moves(count: usize) -> String {
    format!("{count} move{}", if count == 1 { "" } else { "s" })
}

/// Moves that lead from the start to the goal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Solution {
    /// How many moves there are.
    pub length: usize,
    /// The way the blank goes at each move: `U`, `D`, `L` or `R`.
    pub moves: String,
    /// Whether it is proven that no solution is shorter.
    pub optimal: bool,
    /// It is proven that no solution has fewer moves.
    pub lower_bound: usize,
}
