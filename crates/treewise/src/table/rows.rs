//! Splitting a table into rows and cells.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt::Display;
use std::io::{Read, Take};
use std::ops::{Deref, Index, Range};

use crate::{Error, InputKind, Result};

const MAX_ROW_BYTES: u64 = 1 << 25;
const MAX_ROW_CELLS: usize = 1 << 22;

/// What stands between the cells of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    /// This byte, with quotes as in CSV.
    Byte(u8),
    /// Bars, in a table drawn with rules as in Markdown.
    Ruled,
    /// White space. A cell in double quotes may hold some, and `# ` starts a comment.
    Spaces,
}

/// The cells of a row, without the white space around them.
#[derive(Clone, Debug, Default)]
pub struct Row<'a> {
    cells: Vec<Cow<'a, str>>,
    /// The columns whose cells were in quotes.
    quoted: Vec<usize>,
    keeps_blanks: bool,
    /// Its bytes in the text, without the line end.
    pub span: Range<usize>,
}

impl<'a> Row<'a> {
    /// The cell in `column`, which is empty if the row ends before it.
    #[inline]
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }

    /// Every cell.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + DoubleEndedIterator + Clone {
        self.cells.iter().map(|cell| &**cell)
    }

    /// How many cells were written.
    #[inline]
    pub fn written(&self) -> usize {
        self.cells.len()
    }

    /// How many cells there are up to the last that is not empty.
    #[inline]
    pub fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    /// How many cells are not empty.
    pub fn filled(&self) -> usize {
        self.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// Whether the cell in `column` was in quotes.
    pub fn is_quoted(&self, column: usize) -> bool {
        self.quoted.binary_search(&column).is_ok()
    }

    /// The first column whose cell is `name`, in any letter case.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions(name).next()
    }

    /// Every such column.
    pub fn positions(&self, name: &str) -> impl Iterator<Item = usize> {
        let name = name.trim().to_lowercase();
        (0..self.written()).filter(move |&column| self[column].to_lowercase() == name)
    }

    /// Whether `other` has the same cells.
    #[inline]
    pub fn same_cells(&self, other: &Row) -> bool {
        self.cell(0) == other.cell(0) && self.cells[..self.width()] == other.cells[..other.width()]
    }

    #[inline(always)]
    fn push(&mut self, cell: &'a str) {
        let is_plain = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_graphic);
        let plain = is_plain(cell.as_bytes().first()) && is_plain(cell.as_bytes().last());
        let is_kept = plain || self.keeps_blanks && cell.trim().is_empty();
        self.cells.push(if is_kept { cell } else { trimmed(cell) }.into());
    }

    fn push_quoted(&mut self, inside: &'a str) {
        self.quoted.push(self.cells.len());
        // White space in quotes is kept where it is all there is: it can be a symbol.
        let cell = if inside.trim().is_empty() { inside } else { inside.trim() };
        self.cells.push(if cell.contains('"') {
            cell.replace("\"\"", "\"").into()
        } else {
            cell.into()
        });
    }
}

impl<'r, 'a> IntoIterator for &'r Row<'a> {
    type Item = &'r str;
    type IntoIter =
        std::iter::Map<std::slice::Iter<'r, Cow<'a, str>>, fn(&'r Cow<'a, str>) -> &'r str>;

    fn into_iter(self) -> Self::IntoIter {
        self.cells.iter().map(Deref::deref)
    }
}

impl Index<usize> for Row<'_> {
    type Output = str;

    fn index(&self, column: usize) -> &str {
        self.cell(column)
    }
}

fn trimmed(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
}

/// Whether `line` starts as a comment does. A name may start with `#`, so that takes `# ` or `##`.
pub fn is_comment(line: &str) -> bool {
    matches!(line.trim_start().as_bytes(), [b'#'] | [b'#', b' ' | b'\t' | b'\r' | b'\n' | b'#', ..])
}

/// Whether `line` is like `|---|:-:|` or `+----+`.
pub(super) fn is_rule(line: &str) -> bool {
    line.contains('-')
        && line.contains(['|', '+'])
        && line.trim().bytes().all(|byte| b"-+|:= ".contains(&byte))
}

/// A cursor over the rows of a table. It dereferences to the current [`Row`].
pub struct Rows<'a> {
    text: &'a str,
    separator: Separator,
    /// With the byte of the text at which its input starts.
    csv: Option<(csv::Reader<Take<&'a [u8]>>, usize)>,
    record: csv::ByteRecord,
    /// Where the text after the current row starts.
    rest: usize,
    row: Row<'a>,
    header: Option<Row<'a>>,
    repeated_header: Option<usize>,
    /// A byte, and how many line feeds precede it.
    counted: Cell<(usize, usize)>,
}

impl<'a> Rows<'a> {
    /// The rows from byte `start` on.
    pub fn new(text: &'a str, start: usize, separator: Separator) -> Self {
        // The csv crate would skip a byte order mark without counting it as a cell's.
        let start = text.len() - text[start..].trim_start_matches('\u{feff}').len();
        let csv = match separator {
            Separator::Byte(byte) => {
                let mut builder = csv::ReaderBuilder::new();
                builder.delimiter(byte).has_headers(false).flexible(true);
                Some((builder.from_reader(text.as_bytes()[start..].take(0)), start))
            }
            _ => None,
        };
        let (record, row, counted) = Default::default();
        let (header, repeated_header) = (None, None);
        Self { text, separator, csv, record, rest: start, row, header, repeated_header, counted }
    }

    /// The same, but a cell of nothing but white space keeps it, as a symbol may be a space.
    pub fn keeping_blanks(mut self) -> Self {
        self.row.keeps_blanks = self.csv.is_some();
        self
    }

    pub(super) fn under(self, header: Option<Row<'a>>) -> Self {
        Self { header, ..self }
    }

    /// Moves to the next row, if there is one. Empty rows, comments without a separator, rules
    /// and copies of the header, as in files joined end to end, are passed over.
    ///
    /// # Errors
    /// If a quote is not closed, or the row is wider than the header or past a limit.
    #[inline]
    pub fn advance(&mut self) -> Result<bool> {
        loop {
            self.row.cells.clear();
            self.row.quoted.clear();
            let blank = self.text.as_bytes()[self.rest..].iter();
            let start = self.rest + blank.take_while(|byte| matches!(byte, b'\n' | b'\r')).count();
            self.row.span = start..start;
            if start == self.text.len() {
                return Ok(false);
            }
            if self.csv.is_some() { self.split_record() } else { self.split_line() }?;
            self.rest = self.row.span.end;
            let width = self.row.width();
            if width == 0 || width == 1 && is_comment(self.raw()) && self.row.written() == 1 {
                continue;
            }
            match &self.header {
                Some(header) if self.row.same_cells(header) => self.repeated_header = Some(start),
                Some(header) if width > header.written() => {
                    let expected = header.written();
                    let cause =
                        format!("this row has {width} cells, but the header has {expected}");
                    return Err(self.error(cause));
                }
                _ => return Ok(true),
            }
        }
    }

    /// The csv crate finds the cells. They are then located in the text, which spares copies and
    /// shows the broken quotes that it forgives.
    #[inline]
    fn split_record(&mut self) -> Result<()> {
        let (reader, base) = self.csv.as_mut().expect("the caller checked");
        reader.get_mut().set_limit(MAX_ROW_BYTES);
        reader.read_byte_record(&mut self.record).expect("a slice has no I/O errors");
        if reader.get_ref().limit() == 0 || self.record.len() > MAX_ROW_CELLS {
            return Err(self.too_long());
        }
        let (text, mut place) = (self.text, self.row.span.start);
        let end = *base + reader.position().byte() as usize;
        for field in &self.record {
            if text.as_bytes().get(place) != Some(&b'"') {
                let cell = &text[place..place + field.len()];
                place += field.len() + 1;
                if cell.starts_with([' ', '\u{feff}']) && trimmed(cell).starts_with('"') {
                    let Some((inside, "")) = split_quoted(trimmed(cell)) else {
                        return Err(self.error("a quote after a space is not closed in its cell"));
                    };
                    self.row.push_quoted(inside);
                } else {
                    self.row.push(cell);
                }
                continue;
            }
            let Some((inside, after)) = split_quoted(&text[place..end]) else {
                return Err(self.error("a quote is not closed"));
            };
            // What follows the closing quote is part of the field too.
            let beyond = field.len() - (inside.len() - inside.matches('"').count() / 2);
            if !after[..beyond].trim().is_empty() {
                return Err(self.error("a quote is not closed, or text follows a quoted cell"));
            }
            self.row.push_quoted(inside);
            place += inside.len() + beyond + 3;
        }
        self.row.span.end = place - 1;
        Ok(())
    }

    fn split_line(&mut self) -> Result<()> {
        let rest = &self.text[self.row.span.start..];
        let line = &rest[..memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len())];
        self.row.span.end += line.len();
        let mut rest = trimmed(line);
        let ruled = self.separator == Separator::Ruled;
        if is_comment(rest) && !(ruled && rest.contains('|')) || ruled && is_rule(rest) {
            return Ok(());
        }
        if ruled {
            rest = rest.strip_prefix('|').unwrap_or(rest);
        }
        while !rest.is_empty() {
            if self.row.written() == MAX_ROW_CELLS {
                return Err(self.too_long());
            }
            if ruled {
                let mut bars = rest.match_indices('|').map(|(place, _)| place);
                let end = bars.find(|&place| !rest[..place].ends_with('\\')).unwrap_or(rest.len());
                match rest[..end].contains('|') {
                    true => self.row.cells.push(rest[..end].trim().replace("\\|", "|").into()),
                    false => self.row.push(&rest[..end]),
                }
                rest = rest.get(end + 1..).unwrap_or_default();
            } else if rest.starts_with("# ") {
                break;
            } else if let Some((inside, after)) = split_quoted(rest)
                && after.chars().next().is_none_or(char::is_whitespace)
            {
                self.row.push_quoted(inside);
                rest = after.trim_start();
            } else {
                let (cell, after) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
                self.row.push(cell);
                rest = after.trim_start();
            }
        }
        Ok(())
    }

    #[cold]
    fn too_long(&self) -> Error {
        let line = self.line();
        Error::Limit(format!(
            "line {line}: a row can have at most 32 MiB and {MAX_ROW_CELLS} cells"
        ))
    }

    /// The current row.
    pub fn row(&self) -> &Row<'a> {
        &self.row
    }

    /// The current row as it was written, without its line end.
    pub fn raw(&self) -> &'a str {
        &self.text[self.row.span.clone()]
    }

    /// The line on which the current row starts, counted from 1. O(bytes since the last call).
    pub fn line(&self) -> usize {
        let ((from, before), to) = (self.counted.get(), self.row.span.start);
        let before = before + memchr::memchr_iter(b'\n', &self.text.as_bytes()[from..to]).count();
        self.counted.set((to, before));
        before + 1
    }

    /// The byte at which a copy of the header was passed over, if one was.
    pub fn repeated_header(&self) -> Option<usize> {
        self.repeated_header
    }

    /// Malformed input in the current row.
    pub fn error(&self, cause: impl Display) -> Error {
        self.locate(InputKind::Malformed.because(cause))
    }

    /// `error`, with the line of the current row.
    pub fn locate(&self, error: Error) -> Error {
        match error {
            Error::Limit(cause) => Error::Limit(format!("line {}: {cause}", self.line())),
            other => other.on_line(self.line()),
        }
    }
}

impl<'a> Deref for Rows<'a> {
    type Target = Row<'a>;

    #[inline]
    fn deref(&self) -> &Row<'a> {
        &self.row
    }
}

/// What stands inside the quotes that `text` starts with, and what follows them.
fn split_quoted(text: &str) -> Option<(&str, &str)> {
    let (rest, mut close) = (text.strip_prefix('"')?, 0);
    loop {
        close += memchr::memchr(b'"', &rest.as_bytes()[close..])?;
        if !rest[close + 1..].starts_with('"') {
            return Some((&rest[..close], &rest[close + 1..]));
        }
        close += 2;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quote_counts_after_the_byte_order_mark_of_a_joined_file() {
        let text = "\u{feff}\"a\";\"b\"\n".repeat(2);
        let mut rows = Rows::new(&text, 0, Separator::Byte(b';'));
        for _ in 0..2 {
            assert!(rows.advance().unwrap() && rows.iter().eq(["a", "b"]));
        }
    }
}
