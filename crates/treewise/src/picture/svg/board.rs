//! Draws chessboards and sliding puzzles.

use super::canvas::{BODY, Canvas, Font, SMALL};
use crate::picture::layout::{Point, Rect, point};
use crate::picture::style::{INK, MUTED, SHADE};
use crate::picture::{Align, Board, Mark, Piece};

/// Slot 0 is the empty board, and the squares follow row by row.
pub struct BoardDrawer<'a> {
    board: &'a Board,
    columns: usize,
    tiles: bool,
    side: f64,
    area: Rect,
}

impl<'a> BoardDrawer<'a> {
    pub fn new(board: &'a Board) -> Self {
        let (rows, columns, tiles) = (board.rows.len(), board.columns(), board.has_tiles());
        let side = match tiles {
            true if rows * columns > 100 => 38.0,
            true => 30.0,
            false => (288 / rows.max(columns).max(1)).clamp(20, 36) as f64,
        };
        let origin = if tiles { point(3.0, 3.0) } else { point(20.0, 16.0) };
        let area = Rect::from_corner(origin, point(columns as f64, rows as f64) * side);
        Self { board, columns, tiles, side, area }
    }

    pub fn bounds(&self) -> Rect {
        Rect::from_corner(Point::default(), self.area.end() + point(3.0, 3.0))
    }

    /// Queens can be told at a far smaller size than text.
    pub fn legible_scale(&self) -> f64 {
        if self.tiles { 0.7 } else { 10.0 / self.side }
    }

    pub fn slots(&self) -> usize {
        1 + self.board.rows.len() * self.columns
    }

    pub fn slot_of(&self, row: usize, column: usize) -> Option<usize> {
        self.board.rows.get(row)?.get(column).map(|_| 1 + row * self.columns + column)
    }

    fn square(&self, row: usize, column: usize) -> Rect {
        let corner = self.area.start() + point(column as f64, row as f64) * self.side;
        Rect::from_corner(corner, point(self.side, self.side))
    }

    pub fn draw(&self, canvas: &mut Canvas, slot: usize) -> Mark {
        let Some(index) = slot.checked_sub(1) else {
            self.draw_empty(canvas);
            return Mark::Plain;
        };
        let (row, column) = (index / self.columns, index % self.columns);
        let Some(square) = self.board.rows[row].get(column).filter(|s| s.mark != Mark::Hidden)
        else {
            return Mark::Hidden;
        };
        let rect = self.square(row, column);
        if square.mark != Mark::Plain || matches!(square.piece, Piece::Tile(_)) {
            canvas.marked_box(rect.grown(-1.8), 3.5, square.mark);
        }
        match square.piece {
            Piece::Empty => {}
            Piece::Attacked => {
                canvas.fill(Rect::at(rect.centre, rect.size * 0.17), self.side, MUTED)
            }
            Piece::Queen => queen(canvas, rect),
            Piece::Tile(number) => {
                let font = BODY.in_colour(square.mark.style().text);
                canvas.text(rect.centre, Align::Centre, font, &number.to_string());
            }
        }
        square.mark
    }

    fn draw_empty(&self, canvas: &mut Canvas) {
        if self.tiles {
            return canvas.fill(self.area.grown(3.0), 6.0, SHADE);
        }
        let font = Font { size: (self.side * 0.56).min(SMALL.size), ..SMALL };
        for row in 0..self.board.rows.len() {
            let at = point(self.area.start().x - 5.0, self.square(row, 0).centre.y);
            canvas.text(at, Align::Right, font, &(row + 1).to_string());
            for column in (1 - row % 2..self.columns).step_by(2) {
                canvas.fill(self.square(row, column), 0.0, SHADE);
            }
        }
        for column in 0..self.columns {
            let at = point(self.square(0, column).centre.x, self.area.start().y - 9.0);
            canvas.text(at, Align::Centre, font, &(column + 1).to_string());
        }
        canvas.frame(self.area, 0.0, MUTED);
    }
}

/// A crown, drawn because not every font has one.
fn queen(canvas: &mut Canvas, square: Rect) {
    let unit = square.size.x / 40.0;
    let at = |(x, y): (f64, f64)| square.centre + point(x, y) * unit;
    let half = [(0.0, -10.5), (2.2, 0.0), (6.0, -9.0), (6.0, 1.0), (11.5, -5.5), (7.5, 7.5)];
    let mirrored = half.into_iter().skip(1).rev().map(|(x, y)| (-x, y));
    let outline: Vec<_> = half.into_iter().chain(mirrored).collect();
    canvas.polygon(outline.iter().copied().map(at), INK);
    for &tip in outline.iter().filter(|(_, y)| *y < 0.0) {
        canvas.fill(Rect::at(at(tip), point(3.8, 3.8) * unit), 2.0 * unit, INK);
    }
    canvas.fill(Rect::at(at((0.0, 10.3)), point(17.0, 3.2) * unit), unit, INK);
}
