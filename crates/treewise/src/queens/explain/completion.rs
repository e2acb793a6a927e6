//! Completing a board.

use super::{Drawing, corner_note, dimensions, legend, obstacle_scene, spelled};
use crate::picture::{Explanation, Mark, Piece, Scene, limits};
use crate::queens::solve::{Move, solve_observed};
use crate::queens::{Board, Completion, Square};
use crate::{Control, Result};

const MAX_STEPPED: usize = limits::BOARD_SIDE;

const PSEUDOCODE: [&str; 7] = [
    "while a row has no queen:",
    "  find the line with fewest open squares",
    "  if it has one: place a queen there",
    "  if it has more: try one of them",
    "  if it has none: a dead end",
    "    lift the queens since the last try",
    "    rule that try out",
];

/// As [`solve`](crate::queens::solve), with each move of its search and the board before and after.
///
/// # Errors
/// As `solve`.
pub fn explain_solve(
    board: &Board,
    seed: u64,
    control: &Control,
) -> Result<(Completion, Explanation)> {
    let mut explanation =
        Explanation::new(format!("Completing a board of {}", dimensions(board.size)))
            .with_pseudocode(&PSEUDOCODE);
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
            state.follow(step, board, &mut explanation);
        }
    };
    let completion = solve_observed(board, seed, &mut observer, control)?;
    let (still, summary) = match &completion {
        Completion::Solved { columns } => {
            explanation.add_answer([spelled(columns)]);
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
            explanation.add_answer([format!("Impossible: {obstacle}.")]);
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
            format!("No solution has the queen on {square} here: lift it, and rule the square out.")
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
    fn follow(&mut self, step: Move, board: &Board, explanation: &mut Explanation) {
        explanation.count("queens placed", matches!(step, Move::Place { .. }).into());
        explanation.count("dead ends", matches!(step, Move::DeadEnd { .. }).into());
        match step {
            Move::Place { queen, choices, .. } => {
                if choices > 1 {
                    self.choices.push((self.queens.len(), self.ruled_out.len()));
                }
                self.queens.push(queen);
                explanation.line(if choices > 1 { 4 } else { 3 });
            }
            Move::DeadEnd { .. } => _ = explanation.line(5),
            Move::RuleOut(square) => {
                let (queens, ruled_out) = self.choices.pop().expect("the square was chosen");
                while let Some(forced) = self.queens.pop().filter(|_| self.queens.len() > queens) {
                    explanation.line(6).step(|| {
                        let mut drawing = self.drawing(board);
                        drawing.put(&[forced], Piece::Empty, Mark::Active);
                        let caption = format!("Lift the queen from {forced}, which was forced.");
                        (caption, Scene::new().with("", drawing.board))
                    });
                }
                self.ruled_out.truncate(ruled_out);
                self.ruled_out.push(square);
                explanation.line(7);
            }
        }
        explanation.step(|| {
            let mut drawing = self.drawing(board);
            match step {
                Move::Place { queen, .. } => drawing.put(&[queen], Piece::Queen, Mark::Active),
                Move::DeadEnd { line, number } => drawing.mark_line(line, number),
                Move::RuleOut(square) => drawing.put(&[square], Piece::Empty, Mark::Active),
            }
            (caption(step), Scene::new().with("", drawing.board))
        });
    }

    fn drawing(&self, board: &Board) -> Drawing {
        let mut drawing = Drawing::of(board, Mark::Done);
        drawing.put(&self.queens, Piece::Queen, Mark::Chosen);
        drawing.put(&self.ruled_out, Piece::Empty, Mark::Unvisited);
        drawing.shade(&[&board.queens[..], &self.queens].concat());
        drawing
    }
}
