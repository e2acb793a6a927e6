//! Boards as people write them.

use std::borrow::Cow;

use super::{Board, MAX_SIDE, Puzzle, Size};
use crate::table::{Numeral, is_title_of_values};
use crate::text::{numbered_lines, quoted};
use crate::{Error, InputKind, Result, Setting};

/// Up to this many tiles have one digit each, and so need no separators.
const MAX_UNSEPARATED: usize = 10;

/// The largest board takes a fortieth of this.
const MAX_BYTES: usize = 4 << 20;

/// Two of the largest boards, and their size.
const MAX_WORDS: usize = 2 * MAX_SIDE * MAX_SIDE + 2;

/// The words of a row, and whether a bracket ends it.
#[derive(Clone)]
struct Row<'a> {
    words: Vec<&'a str>,
    is_bracketed: bool,
}

/// The tiles of one board, and its size if the text shows that.
struct Written {
    tiles: Vec<u16>,
    size: Option<Size>,
    /// Whether each tile stands alone, as in a list and as on a board of one column.
    may_be_column: bool,
}

/// A start, and its goal if the same text has one.
type Pair = (Written, Option<Written>);

fn malformed(cause: impl std::fmt::Display) -> Error {
    InputKind::Malformed.because(cause)
}

fn read(text: &str) -> Result<Pair> {
    if text.len() > MAX_BYTES {
        return Err(Error::Limit("the text of a board is past the limit of 4 MiB".into()));
    }
    let Some((number, title)) = titles(text).last() else { return read_untitled(text) };
    let below: Vec<_> = numbered_lines(text).skip(number).map(|(_, line)| line).collect();
    let pair = read_untitled(&below.join("\n"))?;
    // A line that holds one of the next tiles may be a damaged top row, which is refused.
    let (cells, columns) = (pair.0.tiles.len(), pair.0.size.map_or(0, Size::columns));
    let is_next = |tile: u16| (cells..cells + columns).contains(&tile.into());
    if words(title).count() == columns && words(title).filter_map(tile).any(is_next) {
        return read_untitled(text);
    }
    Ok(pair)
}

/// Each tile occurs once on a board, so a text that is one, or two, has no reading with a size line.
fn read_untitled(text: &str) -> Result<Pair> {
    let text = text.trim();
    let rows = rows(text)?;
    let plain = read_rows(&rows, text);
    if plain.as_ref().is_ok_and(|(start, _)| start.is_complete()) {
        return plain;
    }
    let Some((stated, rest)) = split_size(&rows) else { return plain };
    match read_rows(&rest, "") {
        Ok((start, goal)) if start.is_complete() => {
            Ok((start.under(&stated)?, goal.map(|goal| goal.under(&stated)).transpose()?))
        }
        // A single number is no row of a wider board, so the fault lies below it.
        faulty if stated.len() == 1 && rest[0].words.len() > 1 => faulty,
        _ => plain,
    }
}

fn rows(text: &str) -> Result<Vec<Row<'_>>> {
    // Spreadsheets put semicolons between tiles; on one line they end rows, as in a matrix.
    let one_line = !has_lines(text);
    let ends_row = |c| matches!(c, '/' | ']' | ')') || (c == ';' && one_line);
    let boards = text.split(['\n', '\r']).flat_map(|line| uncommented(line).split("->"));
    let (mut rows, mut count) = (Vec::new(), 0);
    for row in boards.flat_map(|board| board.split_inclusive(ends_row)) {
        let words = Vec::from_iter(words(row.trim_end_matches(ends_row)).take(MAX_WORDS + 1));
        count += words.len();
        if count > MAX_WORDS {
            return Err(too_many_tiles());
        }
        if !words.is_empty() {
            rows.push(Row { words, is_bracketed: row.ends_with([']', ')']) });
        }
    }
    Ok(rows)
}

fn too_many_tiles() -> Error {
    Error::Limit(format!("there are more tiles than on the largest board, {MAX_SIDE}x{MAX_SIDE}"))
}

/// The one or two numbers of a leading `3`, `3 4` or `3x4`, and the rows after them.
fn split_size<'a>(rows: &[Row<'a>]) -> Option<(Vec<usize>, Vec<Row<'a>>)> {
    let (first, mut rest) = (&rows.first()?.words, rows.to_vec());
    let numbers = match first[0].parse::<Size>() {
        Ok(size) => {
            rest[0].words.remove(0);
            vec![size.rows, size.columns]
        }
        Err(_) if first.len() <= 2 => {
            rest[0].words.clear();
            first.iter().map(|word| word.parse().ok()).collect::<Option<_>>()?
        }
        Err(_) => return None,
    };
    rest.retain(|row| !row.words.is_empty());
    (!rest.is_empty()).then_some((numbers, rest))
}

/// Two boards if the rows of `text` fall into two complete ones, and else one.
fn read_rows(rows: &[Row<'_>], text: &str) -> Result<Pair> {
    let pair = |one: &[Row<'_>], other: &[Row<'_>]| {
        let read = |rows| Written::of(rows).ok().filter(Written::is_complete);
        let (start, goal) = (read(one)?, read(other)?);
        (start.tiles.len() == goal.tiles.len()).then_some((start, goal))
    };
    let alone = Written::of(rows);
    // Each board has the same words, or one of them takes a single row.
    let found = match rows {
        _ if rows.is_empty() || alone.as_ref().is_ok_and(Written::is_complete) => None,
        [Row { words, .. }] => {
            let (one, other) = words.split_at(words.len() / 2);
            let row = |words: &[_]| [Row { words: words.to_vec(), is_bracketed: false }];
            pair(&row(one), &row(other))
        }
        _ => [rows.len() / 2, 1, rows.len() - 1]
            .into_iter()
            .find_map(|at| pair(&rows[..at], &rows[at..]))
            .or_else(|| {
                // Both have rows, but only a space parts them, as in `12/30 12/03`.
                let (middle, (mut one, mut other)) =
                    (rows.len() / 2, (rows.to_vec(), rows.to_vec()));
                let half = rows[middle].words.len() / 2;
                one[middle].words.truncate(half);
                other[middle].words.drain(..half);
                pair(&one[..=middle], &other[middle..])
            }),
    };
    let Some((start, goal)) = found else {
        let mut start = alone?;
        let brackets = String::from_iter(text.matches(['[', ']', '(', ')']).take(5));
        if rows.len() == 1 && brackets.len() == 4 && text.starts_with(['[', '(']) {
            start.size = Some(Size::new(1, start.tiles.len())?);
        }
        return Ok((start, None));
    };
    let counts_up = start.tiles.iter().copied().eq(0..start.tiles.len() as u16);
    if counts_up && rows.len() == 2 && has_lines(text) && text.contains([',', ';', '\t']) {
        let cause = "this could be a start, or the numbers of a table's columns";
        let error = InputKind::Ambiguous.because(cause).on_line(1);
        return Err(error.remedy("to give the goal apart from the start", "goal", Setting::Any));
    }
    Ok((start, Some(goal)))
}

impl Written {
    fn of(rows: &[Row<'_>]) -> Result<Self> {
        let all = || rows.iter().flat_map(|row| row.words.iter().copied());
        let digits = || all().flat_map(|word| word.split_inclusive(|_| true));
        let is_unseparated = rows.iter().all(|row| row.words.len() == 1)
            && digits().nth(MAX_UNSEPARATED).is_none()
            && digits().all(|digit| tile(digit).is_some());
        let mut written = match is_unseparated {
            true => {
                Self::from_rows(digits(), &Vec::from_iter(all().map(|row| row.chars().count())))
            }
            false => {
                Self::from_rows(all(), &Vec::from_iter(rows.iter().map(|row| row.words.len())))
            }
        }?;
        if written.may_be_column && rows.iter().all(|row| row.is_bracketed) {
            written.size = Some(Size::new(rows.len(), 1)?);
        }
        Ok(written)
    }

    /// `lengths` says how many of the `words` each row has.
    fn from_rows<'a>(mut words: impl Iterator<Item = &'a str>, lengths: &[usize]) -> Result<Self> {
        let (Some(&columns @ 1..), cells) = (lengths.first(), lengths.iter().sum()) else {
            return Err(malformed("there are no tiles"));
        };
        if cells > MAX_SIDE * MAX_SIDE {
            return Err(too_many_tiles());
        }
        let mut tiles = Vec::with_capacity(cells);
        for (number, &length) in (1..).zip(lengths) {
            for word in words.by_ref().take(length) {
                let Some(tile) = tile(word) else {
                    let shown = quoted(word);
                    return Err(malformed(format!(
                        "row {number}: {shown} is not a tile: write numbers with spaces or \
                         commas between them, and 0, _ or x for the blank"
                    )));
                };
                tiles.push(tile);
            }
            if length != columns {
                return Err(malformed(format!(
                    "rows differ in length: row 1 has {columns} and row {number} has {length}"
                )));
            }
        }
        let has_rows = lengths.len() > 1;
        let size = (has_rows && columns > 1).then(|| Size::new(lengths.len(), columns));
        Ok(Self { tiles, size: size.transpose()?, may_be_column: has_rows && columns == 1 })
    }

    /// Whether it has the blank and each tile once.
    fn is_complete(&self) -> bool {
        let mut seen = vec![false; self.tiles.len()];
        let is_new = |&tile: &u16| {
            seen.get_mut(usize::from(tile)).is_some_and(|seen| !std::mem::replace(seen, true))
        };
        self.tiles.iter().all(is_new)
    }

    /// Gives it the size of the line above it: rows and columns, a side, or a count of tiles or cells.
    fn under(self, stated: &[usize]) -> Result<Self> {
        let cells = self.tiles.len();
        let size = match (stated, self.size) {
            (&[one, other], Some(own)) if [other, one] == [own.rows, own.columns] => own,
            (&[rows, columns], _) => Size::new(rows, columns)?,
            (&[count], _) if count == cells || count == cells - 1 => return Ok(self),
            _ => Size::new(stated[0], stated[0])?,
        };
        if size.cells() != cells {
            let cause = format!("the size above it is {size}, but it has {cells} cells");
            return Err(Error::invalid(cause));
        }
        self.sized(Some(size))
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

    /// Its own size, else `fallback` if that fits, else a square. `goal` is the board to reach.
    fn into_board(self, fallback: Option<Size>, goal: Option<&[u16]>) -> Result<Board> {
        let (cells, side) = (self.tiles.len(), self.tiles.len().isqrt());
        let ambiguous = |cause: String| InputKind::Ambiguous.because(cause);
        let size = match self.size.or(fallback.filter(|size| size.cells() == cells)) {
            Some(size) => size,
            None if side * side != cells => {
                let error = ambiguous(format!(
                    "{cells} cells do not make a square, and no / parts the rows"
                ));
                return Err(error.remedy("to give the size", "size", Setting::Any));
            }
            None if self.may_be_column && self.slides_to(goal) => {
                let text = |size: String| Setting::Text(size);
                return Err(ambiguous("this could be one column or a square".into())
                    .remedy("for a column", "size", text(format!("{cells}x1")))
                    .remedy("for a square", "size", text(format!("{side}x{side}"))));
            }
            None => Size::new(side, side)?,
        };
        Board::new(size, self.tiles)
    }

    /// Whether, as one column, it could reach `goal` or else the usual one.
    fn slides_to(&self, goal: Option<&[u16]>) -> bool {
        let order = |tiles: &[u16]| Vec::from_iter(tiles.iter().copied().filter(|&tile| tile != 0));
        goal.map_or(order(&self.tiles).is_sorted(), |goal| order(goal) == order(&self.tiles))
    }
}

fn has_lines(text: &str) -> bool {
    memchr::memchr2(b'\n', b'\r', text.as_bytes()).is_some()
}

fn separates(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '|' | '[' | '(' | '"' | '\'' | '，')
}

fn words(row: &str) -> impl Iterator<Item = &str> + Clone {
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
    let numeral = Numeral::parse(&String::from_iter(word.chars().map(narrow)), "tile").ok()?;
    numeral.scaled(0).filter(|_| !word.ends_with('%'))?.try_into().ok()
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

/// The one board of `text`.
fn read_one(text: &str) -> Result<Written> {
    match read(text)? {
        (board, None) => Ok(board),
        _ => Err(InputKind::Ambiguous.because("there are two boards, where one is wanted")),
    }
}

impl Board {
    /// Reads `264137058`, or tiles row by row, separated by spaces, commas, `/` or line ends. The
    /// blank is `0`, `_` or `x`. Without rows or a `size`, the board is square. Above it may stand
    /// lines of text, and its size as `3`, `3 4` or `3x4`. O(text).
    ///
    /// # Errors
    /// If the text is no board, could have two sizes, or is not of `size`.
    pub fn parse(text: &str, size: Option<Size>) -> Result<Self> {
        read_one(text)?.sized(size)?.into_board(None, None)
    }
}

impl Puzzle {
    /// Reads two boards as [`Board::parse`] does; one that shows no rows takes the other's size.
    /// The goal may also follow the start in its text, and is by default [`Board::ordered`]. O(text).
    ///
    /// # Errors
    /// As there, naming the board; and if the sizes differ, or there are two different goals.
    pub fn parse(start: &str, goal: Option<&str>, size: Option<Size>) -> Result<Self> {
        let (of_start, of_goal) = (|e: Error| e.in_file("start"), |e: Error| e.in_file("goal"));
        let (start, own_goal) = read(start).map_err(of_start)?;
        let goal = match (goal.map(read_one).transpose().map_err(of_goal)?, own_goal) {
            (Some(given), Some(own)) if given.tiles != own.tiles => {
                let cause = "a goal follows the start, and another is given";
                return Err(InputKind::Ambiguous.because(cause));
            }
            (given, own) => {
                given.or(own).map(|goal| goal.sized(size)).transpose().map_err(of_goal)?
            }
        };
        let (goal_size, goal_tiles) = goal.as_ref().map(|goal| (goal.size, &*goal.tiles)).unzip();
        let start =
            start.sized(size).and_then(|start| start.into_board(goal_size.flatten(), goal_tiles));
        let start = start.map_err(of_start)?;
        let goal = match goal {
            Some(goal) => goal.into_board(Some(start.size), None).map_err(of_goal)?,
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

fn is_title(line: &str) -> bool {
    // A start or goal beside a damaged cell. A shorter run of digits may be a year.
    let is_board = |word: &str| {
        let row = [Row { words: vec![word], is_bracketed: false }];
        word.len() >= 6
            && Written::of(&row).is_ok_and(|board| board.tiles.len() > 1 && board.is_complete())
    };
    is_title_of_values(words(line), "xX", |word| tile(word).is_some())
        && !words(line).take(2).any(is_board)
}
