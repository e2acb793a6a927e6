//! A board as a figure.

use crate::picture::{self, Mark, Piece};
use crate::puzzle::Board;

/// Of a larger board, this many rows and columns around the blank are drawn.
pub const WINDOW: usize = 10;

/// `board`, with the tile that has just `slid` marked.
pub fn draw(board: &Board, slid: Option<u16>) -> picture::Board {
    let around = |middle: usize, side: usize| {
        let first = middle.saturating_sub(WINDOW / 2).min(side.saturating_sub(WINDOW));
        first..side.min(first + WINDOW)
    };
    let (size, blank) = (board.size, board.size.locate(board.blank));
    let (rows, columns) = (around(blank.0, size.rows), around(blank.1, size.columns));
    let mut drawn = picture::Board::new(rows.len(), columns.len());
    for (row, tiles) in
        board.tiles.chunks(size.columns).skip(rows.start).take(rows.len()).enumerate()
    {
        for (column, &tile) in
            tiles[columns.clone()].iter().enumerate().filter(|(_, tile)| **tile != 0)
        {
            let mark = if slid == Some(tile) { Mark::Active } else { Mark::Plain };
            drawn.put(row, column, Piece::Tile(tile.into()), mark);
        }
    }
    drawn
}
