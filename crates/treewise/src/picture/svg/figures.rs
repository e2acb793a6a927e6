//! Draws boards, tables, sequences and bar charts.

use super::canvas::{Align, BODY, Canvas, Font, HEADING, SMALL};
use super::graph::{draw_item, item_size};
use super::{GAP, PAGE_WIDTH};
use crate::picture::layout::{Point, Rect, point};
use crate::picture::style::{FAINT, INK, MUTED, SHADE};
use crate::picture::{Bar, Board, Item, Mark, Piece, Square, Table};

/// The squares of a board with their rectangles, and whether each is a dark one.
fn squares(board: &Board, origin: Point, side: f64) -> impl Iterator<Item = (&Square, Rect, bool)> {
    board.rows.iter().enumerate().flat_map(move |(row, squares)| {
        squares.iter().enumerate().map(move |(column, square)| {
            let corner = origin + point(column as f64, row as f64) * side;
            (square, Rect::from_corner(corner, point(side, side)), (row + column) % 2 == 1)
        })
    })
}

pub fn board(board: &Board) -> Canvas {
    let (rows, columns) = (board.rows.len(), board.columns());
    let tiles = board.has_tiles();
    let side = match tiles {
        true if rows * columns > 100 => 38.0,
        true => 30.0,
        false => (288 / rows.max(columns).max(1)).clamp(16, 36) as f64,
    };
    let origin = if tiles { point(3.0, 3.0) } else { point(18.0, 16.0) };
    let area = Rect::from_corner(origin, point(columns as f64, rows as f64) * side);
    let mut canvas = Canvas::new(area.end() + point(3.0, 3.0));
    if tiles {
        canvas.fill(area.grown(3.0), 6.0, SHADE);
    } else {
        let font = Font { size: (side * 0.56).min(SMALL.size), ..SMALL };
        let middle = |index: usize| (index as f64 + 0.5) * side;
        for row in 0..rows {
            canvas.text(
                origin + point(-5.0, middle(row)),
                Align::Right,
                font,
                &(row + 1).to_string(),
            );
        }
        for column in 0..columns {
            canvas.text(
                origin + point(middle(column), -9.0),
                Align::Centre,
                font,
                &(column + 1).to_string(),
            );
        }
        for (_, rect, _) in squares(board, origin, side).filter(|&(_, _, dark)| dark) {
            canvas.fill(rect, 0.0, SHADE);
        }
        canvas.frame(area, 0.0, MUTED);
    }
    for (square, rect, _) in squares(board, origin, side).filter(|s| s.0.mark != Mark::Hidden) {
        if square.mark != Mark::Plain || matches!(square.piece, Piece::Tile(_)) {
            canvas.marked_box(rect.grown(-1.8), 3.5, square.mark);
        }
        match square.piece {
            Piece::Empty => {}
            Piece::Attacked => canvas.fill(Rect::at(rect.centre, rect.size * 0.17), side, MUTED),
            Piece::Queen => queen(&mut canvas, rect),
            Piece::Tile(number) => {
                let font = BODY.in_colour(square.mark.style().text);
                canvas.text(rect.centre, Align::Centre, font, &number.to_string());
            }
        }
    }
    canvas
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

pub fn table(table: &Table) -> Canvas {
    const ROW: f64 = 24.0;
    const PADDING: f64 = 10.0;
    const LONG: usize = 24;
    let mut edges = vec![0.0];
    for column in 0..table.columns() {
        let cells = table.rows.iter().filter_map(|row| row.get(column));
        let name = table.header.get(column).map_or(0.0, |name| HEADING.width(name));
        let width = cells.map(|cell| BODY.width(&cell.in_one_line())).fold(name, f64::max);
        edges.push(edges[column] + width + 2.0 * PADDING);
    }
    let anchor = |column: usize| match table.is_numeric(column) {
        true => (edges[column + 1] - PADDING, Align::Right),
        false => (edges[column] + PADDING, Align::Left),
    };
    let anchors: Vec<_> = (0..table.columns()).map(anchor).collect();
    let (top, width) = (if table.header.is_empty() { 0.0 } else { ROW }, edges[table.columns()]);
    // A long table runs on in further blocks to its right, as far as the page is wide.
    let blocks =
        table.rows.len().div_ceil(LONG).min((PAGE_WIDTH / (width + GAP.x)) as usize).max(1);
    let block_rows = table.rows.len().div_ceil(blocks);
    let left = |block: usize| (width + GAP.x) * block as f64;
    let mut canvas = Canvas::new(point(left(blocks - 1) + width, top + ROW * block_rows as f64));
    for left in (0..blocks).map(left) {
        canvas.fill(Rect::from_corner(point(left, 0.0), point(width, top)), 4.0, SHADE);
        for (name, &(x, align)) in table.header.iter().zip(&anchors) {
            canvas.text(point(left + x, ROW / 2.0), align, HEADING.in_colour(INK), name);
        }
    }
    for (index, row) in table.rows.iter().enumerate() {
        let corner = point(left(index / block_rows), top + ROW * (index % block_rows) as f64);
        canvas.fill(
            Rect::from_corner(corner + point(0.0, ROW - 0.5), point(width, 1.0)),
            0.0,
            SHADE,
        );
        let mut column = 0;
        for run in row.chunk_by(|a, b| a.mark == b.mark) {
            let (mark, width) = (run[0].mark, edges[column + run.len()] - edges[column]);
            if !matches!(mark, Mark::Plain | Mark::Hidden) {
                let rect = Rect::from_corner(corner + point(edges[column], 0.0), point(width, ROW));
                canvas.marked_box(rect.grown(-1.5), 4.0, mark);
            }
            for (cell, &(x, align)) in run.iter().zip(&anchors[column..]) {
                let font = BODY.in_colour(mark.style().text);
                canvas.text(corner + point(x, ROW / 2.0), align, font, &cell.in_one_line());
            }
            column += run.len();
        }
    }
    canvas
}

pub fn sequence(items: &[Item]) -> Canvas {
    const WIDTH: f64 = 560.0;
    const SPACE: f64 = 5.0;
    let height = items.iter().map(|item| item_size(item).y).fold(32.0, f64::max);
    let (mut canvas, mut corner, mut width) = (Canvas::default(), Point::default(), 44.0_f64);
    for item in items {
        let size = point(item_size(item).x, height);
        if corner.x > 0.0 && corner.x + size.x > WIDTH {
            corner = point(0.0, corner.y + height + SPACE);
        }
        if item.mark != Mark::Hidden {
            draw_item(&mut canvas, item, Rect::from_corner(corner, size), 3.0);
        }
        width = width.max(corner.x + size.x);
        corner.x += size.x + SPACE;
    }
    if items.is_empty() {
        canvas.text(point(0.0, height / 2.0), Align::Left, SMALL, "(empty)");
    }
    Canvas { elements: canvas.elements, ..Canvas::new(point(width, corner.y + height)) }
}

pub fn bars(bars: &[Bar]) -> Canvas {
    const ROW: f64 = 17.0;
    const LONGEST: f64 = 400.0;
    let font = SMALL.in_colour(INK);
    let left = bars.iter().map(|bar| font.width(&bar.label)).fold(0.0, f64::max) + 7.0;
    let most = bars.iter().map(|bar| bar.value).fold(1, u64::max);
    let size = point(left + LONGEST + 8.0 + font.width(&most.to_string()), ROW * bars.len() as f64);
    let mut canvas = Canvas::new(size);
    for (index, bar) in bars.iter().enumerate().filter(|(_, bar)| bar.mark != Mark::Hidden) {
        let (y, length) = (ROW * (index as f64 + 0.5), LONGEST * bar.value as f64 / most as f64);
        let rect = Rect::at(point(left + length / 2.0, y), point(length.max(1.0), ROW - 5.0));
        match bar.mark {
            Mark::Plain => canvas.fill(rect, 0.0, FAINT),
            mark => canvas.marked_box(rect, 0.0, mark),
        }
        canvas.text(point(left - 7.0, y), Align::Right, font, &bar.label);
        canvas.text(point(left + length + 7.0, y), Align::Left, SMALL, &bar.value.to_string());
    }
    canvas
}
