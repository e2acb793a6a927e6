//! Boards as people write them: a grid of squares, or each row's column.

use serde::Deserialize;

use super::board::{Board, MAX_QUEENS, Square};
use crate::table::{Numeral, is_title_of_values};
use crate::text::{self, quoted};
use crate::{Error, InputKind, Result};

const MAX_GRID_SIDE: usize = 4096;
const MAX_LINES: usize = MAX_QUEENS;
/// Where a line has one of these, it is split there, and an empty cell is an open square.
const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];

impl Board {
    /// Reads one board. O(n).
    ///
    /// It is a grid, with `Q` or `1` for a queen, `x`, `#` or `*` for a blocked square, and `.`, `_`,
    /// `-`, `0` or an empty cell for an open one. Or it is each row's column, with 0 for an open
    /// row. Above it may stand lines of text, and its size. A number may be written as `2.0` or `2e0`.
    ///
    /// # Errors
    /// If the text is no board, or holds several; the error names the line.
    ///
    /// ```
    /// use treewise::queens::Board;
    /// assert_eq!(Board::parse(b".Q..\n....\n....\n..Q.")?, Board::parse(b"2 0 0 3")?);
    /// # Ok::<(), treewise::Error>(())
    /// ```
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let mut found = None;
        read(
            bytes,
            |columns| Ok(Self::from_columns(columns)),
            |board| match found.replace(board) {
                Some(_) => Err(InputKind::Ambiguous.because("there is more than one board")),
                None => Ok(()),
            },
        )?;
        Ok(found.expect("reading gives a board or fails"))
    }
}

/// Hands each placement in a file to `visit`, in order: one grid as for [`Board::parse`], or each
/// row's column, a placement a line. O(n).
///
/// # Errors
/// At the first line that is no placement, or the first error of `visit`.
pub fn read_placements(bytes: &[u8], visit: impl FnMut(Board) -> Result<()>) -> Result<()> {
    read(bytes, Board::filled, visit)
}

fn read(
    bytes: &[u8],
    from_columns: fn(&[u32]) -> Result<Board>,
    mut visit: impl FnMut(Board) -> Result<()>,
) -> Result<()> {
    let text = text::decode(bytes)?;
    let board_of = |columns: &[u32]| {
        let board = from_columns(columns)?;
        board.validate().map(|()| board)
    };
    if text.trim_start().starts_with('{') {
        #[derive(Deserialize)]
        struct Solved {
            columns: Vec<u32>,
        }
        return serde_json::Deserializer::from_str(&text).into_iter().try_for_each(|solved| {
            let Solved { columns } = solved.map_err(|cause| {
                InputKind::Malformed.because(format!("not a solution in JSON: {cause}"))
            })?;
            visit(board_of(&columns)?)
        });
    }
    let lines = board_lines(&text)?;
    let top = lines.clone().filter(|(_, line)| is_filled(line));
    let stated = top.clone().next().zip(stated_size(top.map(|(_, line)| line)));
    let lines = lines.skip_while(move |&(at, _)| stated.is_some_and(|((top, _), _)| at <= top));
    let mut visit = |board: Board| match stated {
        Some(((at, _), size)) if size != board.size => Err(Error::at_line(
            at,
            format!("the size is {size}, but the board has {} rows", board.size),
        )),
        _ => visit(board),
    };
    let filled = lines.clone().filter(|(_, line)| is_filled(line));
    let one_line = filled.clone().take(2).count() == 1;
    if is_grid(filled.clone().map(|(_, line)| line), one_line) {
        return visit(grid(lines)?);
    }
    let mut columns = Vec::new();
    if !one_line && filled.clone().all(|(_, line)| words(line).nth(1).is_none()) {
        filled.clone().try_for_each(|(at, line)| numbers(at, line, &mut columns))?;
        return visit(board_of(&columns)?);
    }
    for (at, line) in filled {
        columns.clear();
        // A small board may be written without spaces, as in 13524.
        let is_run =
            |word: &&str| word.len() <= 9 && word.bytes().all(|byte| byte.is_ascii_digit());
        match words(line).next().filter(is_run) {
            Some(run) if one_line && words(line).nth(1).is_none() => {
                columns.extend(run.bytes().map(|digit| u32::from(digit - b'0')));
            }
            _ => numbers(at, line, &mut columns)?,
        }
        visit(board_of(&columns).map_err(|cause| cause.on_line(at))?)?;
    }
    Ok(())
}

/// The numbered lines below any title, without blank ones and Markdown's fences.
fn board_lines(text: &str) -> Result<impl Iterator<Item = (usize, &str)> + Clone> {
    let too_many = |end| memchr::memchr_iter(end, text.as_bytes()).count() > MAX_LINES;
    if too_many(b'\n') || too_many(b'\r') {
        return Err(Error::Limit(format!("a file of boards has at most {MAX_LINES} lines")));
    }
    let lines = text::numbered_lines(text)
        .filter(|(_, line)| !line.chars().all(|c| c.is_whitespace() && c != '\t'))
        .filter(|(_, line)| !line.starts_with("```"));
    let top =
        lines.clone().enumerate().take_while(|(_, (_, line))| is_title(line) || !is_filled(line));
    let last_title = top.filter(|(_, (_, line))| is_title(line)).last();
    let lines = lines.skip(last_title.map_or(0, |(index, _)| index + 1));
    match lines.clone().next() {
        Some(_) => Ok(lines),
        None => {
            Err(InputKind::Malformed
                .because("there is no board: give a grid, or each row's column"))
        }
    }
}

/// Whether lines are rows of squares, not numbers of columns. The first sign of either tells.
fn is_grid<'a>(lines: impl Iterator<Item = &'a str>, one_line: bool) -> bool {
    let tells = |sign: &u8| {
        matches!(sign, b'2'..=b'9' | b'Q' | b'q' | b'.' | b'_' | b'x' | b'X' | b'#' | b'*')
    };
    let mut signs = lines.flat_map(words).take(MAX_QUEENS).filter_map(|word| match decimal(word) {
        Some(number) => (number > 1).then_some(false),
        None => word.bytes().find(tells).map(|sign| !sign.is_ascii_digit()),
    });
    signs.next().unwrap_or(!one_line)
}

/// A whole number as programs write one that they hold in floating point: `2.0`, `2.` or `2e+00`.
/// Not `2.000`, which in many countries is two thousand.
fn decimal(word: &str) -> Option<u32> {
    let may_be = (2..=32).contains(&word.len())
        && word.starts_with(|c: char| c.is_ascii_digit())
        && word.contains(['.', 'e', 'E'])
        && (word.starts_with('0') || !word.ends_with(".000"));
    Numeral::parse(may_be.then_some(word)?, "column").ok()?.scaled(0)?.try_into().ok()
}

fn is_title(line: &str) -> bool {
    is_title_of_values(words(line), "QqXx", |word| whole(word).is_some())
}

fn whole(word: &str) -> Option<u32> {
    word.parse().ok().or_else(|| decimal(word))
}

/// The size that the first of the filled `lines` states, as `8`, `8 8` or `8x8`, unless it could be
/// the board's own first line.
fn stated_size<'a>(mut lines: impl Iterator<Item = &'a str> + Clone) -> Option<usize> {
    let (first, second) = (lines.next()?, lines.clone().next()?);
    let mut sides = words(first).flat_map(|word| word.split(['x', 'X', '×']));
    let size = sides.next()?.parse().ok().filter(|&size| size > 1)?;
    let is_own = match (sides.next().map(str::parse::<usize>), sides.next()) {
        (Some(Ok(width)), None) if width == size => {
            size == 2 && whole(words(second).next()?).is_some()
        }
        // With a column a line, the first would be no larger than the board.
        (None, _) => {
            let is_column = |word: &str| {
                let is_run = word.len() > 1 && word.starts_with('0') && !word.contains('.');
                !is_run
                    && whole(word)
                        .is_some_and(|column| column as usize <= lines.clone().count() + 1)
            };
            words(second).nth(1).is_none() && words(second).all(is_column)
        }
        _ => true,
    };
    (!is_own).then_some(size)
}

fn is_filled(line: &str) -> bool {
    !line.chars().all(separates)
}

fn separates(c: char) -> bool {
    matches!(c, ',' | ';' | '|' | '"' | '[' | ']' | '(' | ')') || c.is_whitespace()
}

fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.split(separates).filter(|word| !word.is_empty())
}

/// Appends the numbers on `line`, which is line number `at`.
fn numbers(at: usize, line: &str, columns: &mut Vec<u32>) -> Result<()> {
    let line = line.trim_matches(separates);
    // Between semicolons or tabs, a comma is a decimal point.
    let has_decimal_commas = memchr::memchr2(b';', b'\t', line.as_bytes())
        .and_then(|end| line[..end].split_once(','))
        .is_some_and(|(_, fraction)| fraction.parse() == Ok(0u8));
    let mut rest = if has_decimal_commas { &line.replace(',', ".") } else { line };
    while !rest.is_empty() {
        if columns.len() == MAX_QUEENS {
            return Err(Error::Limit(format!("a board has at most {MAX_QUEENS} rows")));
        }
        let (column, after) = match plain_number(rest) {
            Some(found) => found,
            None => {
                let (word, after) = rest.split_at(rest.find(separates).unwrap_or(rest.len()));
                let refusal = || Error::at_line(at, format!("{} is not a column", quoted(word)));
                let column = whole(word).ok_or_else(refusal)?;
                let next = after.trim_start_matches(separates);
                if after[..after.len() - next.len()].matches([',', ';']).nth(1).is_some() {
                    let cause = "a cell is empty; write 0 for a row without a queen";
                    return Err(Error::at_line(at, cause));
                }
                (column, next)
            }
        };
        columns.push(column);
        rest = after;
    }
    Ok(())
}

/// The usual case, quickly: a number that starts `text`, and the next one on, if little parts them.
#[inline]
fn plain_number(text: &str) -> Option<(u32, &str)> {
    let (mut number, mut rest) = (0, text.as_bytes());
    while let [digit @ b'0'..=b'9', after @ ..] = rest
        && number < u32::MAX / 10
    {
        (number, rest) = (10 * number + u32::from(digit - b'0'), after);
    }
    let is_number = rest.len() < text.len();
    let left = match rest.strip_prefix(b".0").unwrap_or(rest) {
        [b' ' | b',' | b';' | b'\t', b'0'..=b'9', more @ ..] => more.len() + 1,
        [b',', b' ', b'0'..=b'9', more @ ..] => more.len() + 1,
        [] => 0,
        _ => return None,
    };
    is_number.then(|| (number, &text[text.len() - left..]))
}

fn grid<'a>(lines: impl Iterator<Item = (usize, &'a str)>) -> Result<Board> {
    let too_large = || Error::Limit(format!("a grid has at most {MAX_GRID_SIDE} rows and columns"));
    let mut rows: Vec<_> = lines.take(2 * MAX_GRID_SIDE).collect();
    let (first_line, first_row) = rows[0];
    if first_row.len() > 16 * MAX_GRID_SIDE {
        return Err(too_large());
    }
    // Some programs end each row with a separator. Where they fill every cell, that shows.
    let ends_with_separator = |line: &str| {
        line.ends_with(DELIMITERS) && cells(line).filter(|cell| cell.is_empty()).count() == 1
    };
    let mut size = cells(first_row).take(MAX_GRID_SIDE + 2).count();
    if size == rows.len() + 1 && rows.iter().all(|(_, line)| ends_with_separator(line)) {
        rows.iter_mut().for_each(|(_, line)| *line = &line[..line.len() - 1]);
        size -= 1;
    }
    if size > MAX_GRID_SIDE || rows.len() == 2 * MAX_GRID_SIDE {
        return Err(too_large());
    }
    // Spreadsheets save spare rows as empty cells.
    if rows.iter().filter(|(_, line)| is_filled(line)).count() == size {
        rows.retain(|(_, line)| is_filled(line));
    }
    let mut board = Board::new(size);
    for (&(at, line), row) in rows.iter().take(size).zip(1..) {
        let mut column = 0;
        for cell in cells(line).take(size + 1) {
            column += 1;
            let digit = decimal(cell).and_then(|number| ["0", "1"].get(number as usize).copied());
            match digit.unwrap_or(cell) {
                "Q" | "q" | "1" | "♛" | "♕" => board.queens.push(Square { row, column }),
                "x" | "X" | "#" | "*" => board.blocked.push(Square { row, column }),
                "" | "." | "_" | "-" | "0" | "·" => {}
                _ => {
                    let choices =
                        "write Q for a queen, x for a blocked square and . for an open one";
                    let cause = format!("{} is not a square: {choices}", quoted(cell));
                    return Err(Error::at_line(at, cause));
                }
            }
        }
        if column as usize != size {
            let squares = cells(line).count();
            let cause = format!("{squares} squares, but line {first_line} has {size}");
            return Err(Error::at_line(at, cause));
        }
    }
    if rows.len() != size {
        let rows = rows.len();
        return Err(InputKind::Malformed
            .because(format!("the grid is not square: it is {rows} high and {size} wide")));
    }
    Ok(board)
}

fn cells(line: &str) -> Box<dyn Iterator<Item = &str> + '_> {
    // A frame, as around the rows of a list or of a drawn table.
    let framed = line.trim().trim_end_matches(',');
    let inner = match (framed.strip_prefix('|'), framed.strip_prefix('[')) {
        (Some(rest), _) if rest.starts_with(|c| c != '|') => rest.strip_suffix('|').unwrap_or(line),
        (_, Some(_)) => framed.trim_matches(['[', ']']),
        _ => line,
    };
    let delimiter = DELIMITERS.into_iter().find(|&delimiter| inner.contains(delimiter));
    // Tabs around a row of plain squares only indent it.
    let is_indented = || !inner.trim().contains('\t') && inner.trim().chars().nth(1).is_some();
    match delimiter.filter(|&delimiter| delimiter != '\t' || !is_indented()) {
        Some(delimiter) => {
            Box::new(inner.split(delimiter).map(|cell| cell.trim().trim_matches('"')))
        }
        None if words(inner).nth(1).is_some()
            && words(inner).all(|word| decimal(word).is_some()) =>
        {
            Box::new(words(inner))
        }
        None => Box::new(words(inner).flat_map(|word| word.split_inclusive(|_| true))),
    }
}
