//! Boards as people write them.

use std::borrow::Cow;

use super::{Board, MAX_SIDE, Puzzle, Size};
use crate::text::{numbered_lines, quoted};
use crate::{Error, Result};

/// Up to this many tiles have one digit each, and so need no separators.
const MAX_UNSEPARATED: usize = 10;

/// The largest board takes a fortieth of this.
const MAX_BYTES: usize = 4 << 20;

/// The tiles of a text, and its size if it has several rows of several tiles.
struct Written {
    tiles: Vec<u16>,
    size: Option<Size>,
}

impl Written {
    fn read(text: &str) -> Result<Self> {
        if text.len() > MAX_BYTES {
            return Err(Error::Limit("the text of a board is past the limit of 4 MiB".into()));
        }
        let Some((number, title)) = titles(text).last() else { return Self::read_untitled(text) };
        let below: Vec<_> = numbered_lines(text).skip(number).map(|(_, line)| line).collect();
        let written = Self::read_untitled(&below.join("\n"))?;
        // A line that holds one of the next tiles may be a damaged top row, which is refused.
        let (cells, columns) = (written.tiles.len(), written.size.map_or(0, Size::columns));
        let is_next = |tile: u16| (cells..cells + columns).contains(&tile.into());
        if words(title).count() == columns && words(title).filter_map(tile).any(is_next) {
            return Self::read_untitled(text);
        }
        Ok(written)
    }

    fn read_untitled(text: &str) -> Result<Self> {
        let text = text.trim();
        // Spreadsheets put semicolons between tiles; on one line they end rows, as in a matrix.
        let one_line = !has_lines(text);
        let ends_row = |c| matches!(c, '/' | ']' | ')') || (c == ';' && one_line);
        let (mut all, mut lengths) = (Vec::with_capacity(32), Vec::new());
        for row in text.split(['\n', '\r']).flat_map(|line| uncommented(line).split(ends_row)) {
            let before = all.len();
            all.extend(words(row).take(MAX_SIDE * MAX_SIDE + 1));
            if all.len() > MAX_SIDE * MAX_SIDE {
                return Err(Error::Limit(format!(
                    "there are more tiles than on the largest board, {MAX_SIDE}x{MAX_SIDE}"
                )));
            }
            lengths.extend((all.len() > before).then_some(all.len() - before));
        }
        let digits = || all.iter().flat_map(|word| word.split_inclusive(|_| true));
        if all.len() == lengths.len()
            && digits().nth(MAX_UNSEPARATED).is_none()
            && digits().all(|digit| tile(digit).is_some())
        {
            return Self::from_rows(
                digits(),
                &Vec::from_iter(all.iter().map(|word| word.chars().count())),
            );
        }
        Self::from_rows(all.into_iter(), &lengths)
    }

    /// `lengths` says how many of the `words` each row has.
    fn from_rows<'a>(mut words: impl Iterator<Item = &'a str>, lengths: &[usize]) -> Result<Self> {
        let refuse = |cause: String| Err(Error::invalid(cause));
        let Some(&columns) = lengths.first() else {
            return refuse("there are no tiles".into());
        };
        let mut tiles = Vec::with_capacity(lengths.iter().sum());
        for (number, &length) in (1..).zip(lengths) {
            for word in words.by_ref().take(length) {
                let Some(tile) = tile(word) else {
                    let shown = quoted(word);
                    return refuse(format!(
                        "row {number}: {shown} is not a tile: write numbers with spaces or \
                         commas between them, and 0, _ or x for the blank"
                    ));
                };
                tiles.push(tile);
            }
            if length != columns {
                return refuse(format!(
                    "rows differ in length: row 1 has {columns} and row {number} has {length}"
                ));
            }
        }
        let size = (lengths.len() > 1 && columns > 1).then(|| Size::new(lengths.len(), columns));
        Ok(Self { tiles, size: size.transpose()? })
    }

    /// Its own size, else `fallback` if that fits, else a square.
    fn into_board(self, fallback: Option<Size>) -> Result<Board> {
        let cells = self.tiles.len();
        let size = match self.size.or(fallback.filter(|size| size.cells() == cells)) {
            Some(size) => size,
            None if cells.isqrt().pow(2) == cells => Size::new(cells.isqrt(), cells.isqrt())?,
            None => {
                return Err(Error::invalid(format!(
                    "{cells} cells do not make a square: put / between the rows, or give the size"
                )));
            }
        };
        Board::new(size, self.tiles)
    }

    /// Gives it the size that the caller stated, if any.
    fn sized(self, stated: Option<Size>) -> Result<Self> {
        match (self.size, stated) {
            (Some(own), Some(stated)) if own != stated => {
                Err(Error::invalid(format!("it is written as {own}, but the size is {stated}")))
            }
            _ => Ok(Self { size: self.size.or(stated), ..self }),
        }
    }
}

fn has_lines(text: &str) -> bool {
    memchr::memchr2(b'\n', b'\r', text.as_bytes()).is_some()
}

fn separates(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '|' | '[' | '(' | '"' | '\'' | '，')
}

fn words(row: &str) -> impl Iterator<Item = &str> {
    row.split(separates).filter(|word| !word.is_empty())
}

fn tile(word: &str) -> Option<u16> {
    if matches!(word, "_" | "x" | "X") {
        Some(0)
    } else {
        word.parse().ok().or_else(|| whole(word))
    }
}

/// Spreadsheets and NumPy write 5 as `5.0` or `5e+00`, and East Asian keyboards as `５`.
fn whole(word: &str) -> Option<u16> {
    let narrow = |c| if ('０'..='９').contains(&c) { char::from(c as u8 + 0x20) } else { c };
    let value: f64 = String::from_iter(word.chars().map(narrow)).parse().ok()?;
    Some(value as u16).filter(|&tile| f64::from(tile) == value)
}

/// `line` up to a `#` that stands alone. A spreadsheet's `#DIV/0!` is no comment, but a Markdown
/// fence is.
fn uncommented(line: &str) -> &str {
    if line.starts_with("```") {
        return "";
    }
    let stands_alone = |&at: &usize| line[at + 1..].chars().next().is_none_or(char::is_whitespace);
    &line[..line.match_indices('#').map(|(at, _)| at).find(stands_alone).unwrap_or(line.len())]
}

/// Says which board an error is about.
fn about(role: &str) -> impl Fn(Error) -> Error {
    move |error| match error {
        Error::Input(cause) => Error::invalid(format!("{role}: {cause}")),
        other => other,
    }
}

impl Board {
    /// Reads `264137058`, or tiles row by row, separated by spaces, commas, `/` or line ends. The
    /// blank is `0`, `_` or `x`. Without rows or a `size`, the board is square. Lines of text
    /// above it, such as a title, are skipped. O(text).
    pub fn parse(text: &str, size: Option<Size>) -> Result<Self> {
        Written::read(text)?.sized(size)?.into_board(None)
    }
}

impl Puzzle {
    /// Reads two boards as [`Board::parse`] does; one that shows no rows takes the other's size.
    /// The default goal is [`Board::ordered`]. O(text).
    pub fn parse(start: &str, goal: Option<&str>, size: Option<Size>) -> Result<Self> {
        let read = |text| Written::read(text)?.sized(size);
        let start = read(start).map_err(about("start"))?;
        let goal = goal.map(read).transpose().map_err(about("goal"))?;
        let goal_size = goal.as_ref().and_then(|goal| goal.size);
        let start = start.into_board(goal_size).map_err(about("start"))?;
        let goal = match goal {
            Some(goal) => goal.into_board(Some(start.size)).map_err(about("goal"))?,
            None => Board::ordered(start.size),
        };
        Self::new(start, goal)
    }
}

/// The text of a batch file, in UTF-8 or UTF-16. Bytes that are neither spoil only their own line.
/// O(bytes).
pub fn decode_batch(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The lines of a batch that hold a board, in order, each with its number from 1. Empty lines,
/// comments from a `#` and a space on, and [`titles`] are left out. O(text).
pub fn batch_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    filled_lines(text).skip(titles(text).count())
}

/// The lines of text above the first board, such as a title or the names of columns, in
/// order. Without a board below them they are no titles, but bad lines. O(text).
pub fn titles(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let first_board = || filled_lines(text).position(|(_, line)| !is_title(line));
    filled_lines(text).take(has_lines(text).then(first_board).flatten().unwrap_or(0))
}

fn filled_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = numbered_lines(text).map(|(number, line)| (number, uncommented(line)));
    lines.filter(|(_, line)| !line.chars().all(separates))
}

/// A line of mostly digits, or of several tiles, is a damaged board, which must not be skipped.
fn is_title(line: &str) -> bool {
    let is_text = |word: &str| {
        let letters = word.matches(|c: char| c.is_alphabetic() && !"xX".contains(c)).count();
        letters >= word.matches(char::is_numeric).count().max(1)
    };
    line.len() <= MAX_BYTES
        && words(line).take(2).any(is_text)
        && words(line).filter_map(tile).nth(2).is_none()
}
