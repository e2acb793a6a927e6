//! Steps and pictures of the searches, and of checking a board.

mod completion;
mod replay;
mod search;

pub use completion::explain_solve;
pub use search::{explain_count, explain_list, explain_search, explain_search_within};

use super::board::{Board, Line, Square, TakenLines};
use super::check::Obstacle;
use crate::Result;
use crate::picture::{self, Explanation, Mark, Piece, Scene, Table, limits};

/// How much of a board past [`limits::BOARD_SIDE`] is drawn.
const CORNER: usize = 32;

/// Draws why `board` is a solution or not, as [`Board::check`] finds. O(n).
///
/// # Errors
/// If a square is off the board.
pub fn explain_check(board: &Board) -> Result<Explanation> {
    let obstacle = board.check()?.obstacle;
    let mut explanation =
        Explanation::new(format!("Checking a board of {}", dimensions(board.size)))
            .with_pseudocode(&[
                "for each queen:",
                "  if one of its lines is taken: a fault",
                "  else: take its row, column, diagonals",
                "if a row has no queen: a fault",
            ]);
    explanation.legend = legend(&[(Mark::Active, "where to look"), (Mark::Rejected, "blocked")]);
    if board.size <= limits::BOARD_SIDE {
        check_in_turn(board, &mut explanation);
    }
    explanation.summary.push(match &obstacle {
        Some(obstacle) => format!("Not a solution: {obstacle}."),
        None => "A solution: each row has a queen, and no two share a column or a diagonal.".into(),
    });
    explanation.add_answer(explanation.summary.clone());
    explanation.still = Some(match &obstacle {
        Some(obstacle) => obstacle_scene(board, obstacle, Mark::Plain),
        None => Scene::new().with("", Drawing::of(board, Mark::Plain).board),
    });
    explanation.notes.extend(corner_note(board.size));
    Ok(explanation)
}

/// Adds a step for each queen, up to the first that is attacked or blocked.
fn check_in_turn(board: &Board, explanation: &mut Explanation) {
    let mut taken = TakenLines::new(board.size);
    for (index, &queen) in board.queens.iter().enumerate() {
        if board.queens[..index].contains(&queen) {
            continue;
        }
        let (is_attacked, is_blocked) = (taken.attack(queen), board.blocked.contains(&queen));
        let mut drawing = Drawing::of(board, Mark::Plain);
        drawing.shade(&board.queens[..index]);
        drawing.put(&[queen], Piece::Queen, Mark::Active);
        let (line, finding) = match (is_attacked, is_blocked) {
            (true, _) => (2, "shares a line with an earlier one"),
            (_, true) => (2, "stands on a blocked square"),
            _ => (3, "shares no line with an earlier one"),
        };
        let scene = Scene::new().backdrop("", drawing.board);
        explanation.line(line).count("queens checked", 1);
        explanation.record(format!("The queen on {queen} {finding}."), &scene);
        if is_attacked || is_blocked {
            return;
        }
        taken.toggle(queen);
    }
}

/// `2 4 1 3`.
fn spelled(columns: &[u32]) -> String {
    Vec::from_iter(columns.iter().map(u32::to_string)).join(" ")
}

/// The board, with the squares that `obstacle` is about made active.
fn obstacle_scene(board: &Board, obstacle: &Obstacle, queen_mark: Mark) -> Scene {
    let mut drawing = Drawing::of(board, queen_mark);
    let mut scene = Scene::new();
    match obstacle {
        &Obstacle::Attack { queens: [one, other], line } => {
            let is_between = |square: Square| {
                (one.min(other)..one.max(other)).contains(&square)
                    && square.line_to(one) == Some(line)
                    && square.line_to(other) == Some(line)
            };
            for (_, drawn) in drawing.squares().filter(|&(square, _)| is_between(square)) {
                drawn.piece =
                    if drawn.piece == Piece::Queen { Piece::Queen } else { Piece::Attacked };
            }
            drawing.mark_where(Mark::Active, |square, _| square == one || square == other);
            let mut table = Table::new(["row", "column", "column − row", "column + row"]);
            for Square { row, column } in [one, other] {
                let (row, column) = (i64::from(row), i64::from(column));
                let numbers = [row, column, column - row, column + row].into_iter().zip(Line::ALL);
                let mark = |of| if of == line { Mark::Active } else { Mark::Plain };
                let cells = numbers.map(|(number, of)| picture::Item::new(number).mark(mark(of)));
                table.add_row(Mark::Plain, cells);
            }
            scene = scene.with("The two queens", table);
        }
        Obstacle::Blocked { queen } => {
            drawing.mark_where(Mark::Active, |square, _| square == *queen)
        }
        &Obstacle::EmptyRow { row } => drawing.mark_line(Line::Row, row),
        &Obstacle::Closed { line, number } => {
            drawing.shade(&board.queens);
            drawing.mark_line(line, number);
        }
        Obstacle::Crowded { line, numbers, .. } => {
            drawing.shade(&board.queens);
            drawing.mark_where(Mark::Active, |square, drawn| {
                *drawn == picture::Square::default() && numbers.contains(&number_on(*line, square))
            });
        }
        Obstacle::Exhausted { .. } => drawing.shade(&board.queens),
    }
    let mut scene = scene.with("", drawing.board);
    scene.panels.reverse();
    scene
}

/// The top left corner of a board, or all of it, being drawn.
struct Drawing {
    size: usize,
    board: picture::Board,
}

impl Drawing {
    fn of(board: &Board, queen_mark: Mark) -> Self {
        let side = if board.size > limits::BOARD_SIDE { CORNER } else { board.size };
        let mut drawing = Self { size: board.size, board: picture::Board::new(side, side) };
        drawing.put(&board.blocked, Piece::Empty, Mark::Rejected);
        drawing.put(&board.queens, Piece::Queen, queen_mark);
        drawing
    }

    fn put(&mut self, squares: &[Square], piece: Piece, mark: Mark) {
        let side = self.board.rows.len() as u32;
        for square in squares.iter().filter(|square| square.row.max(square.column) <= side) {
            self.board.put(
                square.row as usize - 1,
                square.column as usize - 1,
                piece.clone(),
                mark,
            );
        }
    }

    fn squares(&mut self) -> impl Iterator<Item = (Square, &mut picture::Square)> {
        (1..).zip(&mut self.board.rows).flat_map(|(row, squares)| {
            (1..).zip(squares).map(move |(column, drawn)| (Square { row, column }, drawn))
        })
    }

    /// Shows which plain squares `queens` attack. They may repeat, but not attack one another.
    fn shade(&mut self, queens: &[Square]) {
        let mut taken = TakenLines::new(self.size);
        for &queen in queens {
            if !taken.attack(queen) {
                taken.toggle(queen);
            }
        }
        for (square, drawn) in self.squares() {
            if *drawn == picture::Square::default() && taken.attack(square) {
                drawn.piece = Piece::Attacked;
            }
        }
    }

    fn mark_where(&mut self, mark: Mark, wanted: impl Fn(Square, &picture::Square) -> bool) {
        let squares = self.squares().filter(|(square, drawn)| wanted(*square, drawn));
        squares.for_each(|(_, drawn)| drawn.mark = mark);
    }

    /// Makes a row or column active, but for its blocked squares.
    fn mark_line(&mut self, line: Line, number: u32) {
        self.mark_where(Mark::Active, |square, drawn| {
            number_on(line, square) == number && drawn.mark == Mark::Plain
        });
    }
}

/// The row of `square`, or its column.
fn number_on(line: Line, square: Square) -> u32 {
    if line == Line::Row { square.row } else { square.column }
}

fn dimensions(size: usize) -> String {
    format!("{size} × {size}")
}

fn legend(entries: &[(Mark, &str)]) -> Vec<(Mark, String)> {
    entries.iter().map(|&(mark, meaning)| (mark, meaning.into())).collect()
}

fn corner_note(size: usize) -> Option<String> {
    let note = || format!("Only the top left {} squares are drawn.", dimensions(CORNER));
    (size > limits::BOARD_SIDE).then(note)
}
