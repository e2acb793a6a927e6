//! Draws tables, sequences and bar charts.

use super::canvas::{BODY, Canvas, HEADING, SMALL};
use super::graph::{draw_item, item_size};
use super::{GAP, PAGE_WIDTH};
use crate::picture::layout::{Point, Rect, point};
use crate::picture::style::{FAINT, INK, SHADE};
use crate::picture::{Align, Bar, Item, Mark, Table};

const PADDING: f64 = 10.0;

/// Where each column of `table` starts, and where the last one ends.
pub fn column_edges(table: &Table) -> Vec<f64> {
    let mut edges = vec![0.0];
    for column in 0..table.columns() {
        let cells = table.rows.iter().filter_map(|row| row.get(column));
        let name = table.header.get(column).map_or(0.0, |name| HEADING.width(name));
        let width = cells.map(|cell| BODY.width(&cell.in_one_line())).fold(name, f64::max);
        edges.push(edges[column] + width + 2.0 * PADDING);
    }
    edges
}

pub fn table(table: &Table) -> Canvas {
    const ROW: f64 = 24.0;
    const LONG: usize = 24;
    let edges = column_edges(table);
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
    const ROW: f64 = 18.0;
    const LONGEST: f64 = 400.0;
    let font = SMALL.in_colour(INK);
    let left = bars.iter().map(|bar| font.width(&bar.label)).fold(0.0, f64::max) + 7.0;
    let most = Bar::longest(bars);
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
