//! Completing a board.

use super::{Drawing, corner_note, dimensions, legend, obstacle_scene};
use crate::picture::{Explanation, Mark, Piece, Scene};
use crate::queens::solve::{Move, solve_observed};
use crate::queens::{Board, Completion, Square};
use crate::{Control, Result};

/// Past this size, a board at every step is more than anyone reads.
const MAX_STEPPED: usize = 24;

/// As [`solve`](crate::queens::solve), with each move of its search and the board before and after.
pub fn explain_solve(
    board: &Board,
    seed: u64,
    control: &Control,
) -> Result<(Completion, Explanation)> {
    let mut explanation =
        Explanation::new(format!("Completing a board of {}", dimensions(board.size)));
    explanation.legend = legend(&[
        (Mark::Done, "given"),
        (Mark::Chosen, "placed by the search"),
        (Mark::Active, "where to look"),
        (Mark::Rejected, "blocked"),
        (Mark::Unvisited, "ruled out"),
    ]);
    let mut state = State::default();
    let mut observer = |step| {
        if board.size <= MAX_STEPPED {
            state.follow(step);
            explanation.step(|| (caption(step), state.scene(board, step)));
        }
    };
    let completion = solve_observed(board, seed, &mut observer, control)?;
    let (still, summary) = match &completion {
        Completion::Solved { columns } => {
            let mut solved = Drawing::of(board, Mark::Done);
            solved.put(&Board::from_columns(columns).queens, Piece::Queen, Mark::Chosen);
            solved.put(&board.queens, Piece::Queen, Mark::Done);
            let mut scene = Scene::new();
            if *board != Board::new(board.size) {
                let mut given = Drawing::of(board, Mark::Done);
                given.shade(&board.queens);
                scene = scene.with("Given, with the attacked squares", given.board);
            }
            (scene.with("Solution", solved.board), "Solved.".to_owned())
        }
        Completion::Impossible(obstacle) => {
            (obstacle_scene(board, obstacle, Mark::Done), format!("Impossible: {obstacle}."))
        }
    };
    explanation.still = Some(still);
    explanation.summary.push(summary);
    if board.size > MAX_STEPPED {
        explanation.notes.push(format!("Steps are shown for at most {MAX_STEPPED} rows."));
    }
    explanation.notes.extend(corner_note(board.size));
    Ok((completion, explanation))
}

fn caption(step: Move) -> String {
    match step {
        Move::Place { queen, line, choices } => {
            let number = super::number_on(line, queen);
            match choices {
                1 => format!("Only {queen} is open in {line} {number}: place a queen there."),
                _ => format!("Try {queen}, one of {choices} open squares in {line} {number}."),
            }
        }
        Move::DeadEnd { line, number } => format!("No square of {line} {number} is open."),
        Move::RuleOut(square) => {
            format!("Backtrack: no solution has {square} here, so rule it out.")
        }
    }
}

/// The search's board, kept up from its moves.
#[derive(Default)]
struct State {
    queens: Vec<Square>,
    ruled_out: Vec<Square>,
    /// For each freely chosen queen, the lengths of both lists before it.
    choices: Vec<(usize, usize)>,
}

impl State {
    fn follow(&mut self, step: Move) {
        match step {
            Move::Place { queen, choices, .. } => {
                if choices > 1 {
                    self.choices.push((self.queens.len(), self.ruled_out.len()));
                }
                self.queens.push(queen);
            }
            Move::DeadEnd { .. } => {}
            Move::RuleOut(square) => {
                let (queens, ruled_out) = self.choices.pop().expect("the square was chosen");
                self.queens.truncate(queens);
                self.ruled_out.truncate(ruled_out);
                self.ruled_out.push(square);
            }
        }
    }

    fn scene(&self, board: &Board, step: Move) -> Scene {
        let mut drawing = Drawing::of(board, Mark::Done);
        drawing.put(&self.queens, Piece::Queen, Mark::Chosen);
        drawing.put(&self.ruled_out, Piece::Empty, Mark::Unvisited);
        drawing.shade(&[&board.queens[..], &self.queens].concat());
        match step {
            Move::Place { queen, .. } => drawing.put(&[queen], Piece::Queen, Mark::Active),
            Move::DeadEnd { line, number } => drawing.mark_line(line, number),
            Move::RuleOut(_) => {}
        }
        Scene::new().with("", drawing.board)
    }
}
