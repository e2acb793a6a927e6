//! The rows of a table, and where they stand in its text.

use std::fmt::Display;

use csv::{Reader, ReaderBuilder, StringRecord};

use crate::Error;
use crate::graph::read::{error_at, pairs};

/// Pasted text brings these, and they look just like spaces.
const NO_BREAK_SPACE: char = '\u{a0}';

pub(super) struct Rows<'a> {
    text: &'a str,
    start: usize,
    reader: Reader<&'a [u8]>,
    /// The row last read, with its cells trimmed.
    pub row: StringRecord,
    /// Whether that row lacks a closing quote.
    pub unclosed: bool,
}

impl<'a> Rows<'a> {
    /// The rows from byte `start` on.
    pub fn new(text: &'a str, start: usize, separator: u8) -> Self {
        let mut format = ReaderBuilder::new();
        format.delimiter(separator).has_headers(false).flexible(true);
        let reader = format.from_reader(&text.as_bytes()[start..]);
        Self { text, start, reader, row: StringRecord::new(), unclosed: false }
    }

    /// Moves to the next row that is neither empty nor a comment, if there is one.
    pub fn advance(&mut self) -> bool {
        // Text in memory that is cut at ASCII separators can only end, never fail.
        while self.reader.read_record(&mut self.row).unwrap_or(false) {
            self.unclosed = self.row.as_slice().contains('\n') && self.swallows_rows();
            let may_be_padded = self.row.as_slice().bytes().any(|byte| !byte.is_ascii_graphic());
            let is_untidy =
                |cell: &str| cell.trim().len() < cell.len() || cell.contains(NO_BREAK_SPACE);
            if may_be_padded && self.row.iter().any(is_untidy) {
                // After `, ` the reader does not see a quote as one.
                let position = self.row.position().cloned();
                self.row = self
                    .row
                    .iter()
                    .map(|cell| without_padding(cell).replace(NO_BREAK_SPACE, " "))
                    .collect();
                self.row.set_position(position);
            }
            if self.unclosed || !self.row.as_slice().is_empty() && !self.is_comment() {
                return true;
            }
        }
        false
    }

    /// A lone `#` heads a column of row numbers, and `sep=;` is a hint for spreadsheets.
    fn is_comment(&self) -> bool {
        let first = &self.row[0];
        first == "sep="
            || first.starts_with('#')
                && pairs::is_comment(self.raw())
                && (first != "#" || self.row.len() == 1)
    }

    /// The cell of this row in `column`, which is empty if the row ends before it.
    pub fn cell(&self, column: usize) -> &str {
        self.row.get(column).unwrap_or_default()
    }

    /// How many cells this row has, without empty ones at its end.
    pub fn width(&self) -> usize {
        self.row.len() - self.row.iter().rev().take_while(|cell| cell.is_empty()).count()
    }

    /// Where the text after this row starts.
    pub fn rest(&self) -> usize {
        self.start + self.reader.position().byte() as usize
    }

    /// Whether a cell runs over several lines only because a quote is missing.
    fn swallows_rows(&self) -> bool {
        let mut rest = self.raw();
        self.row.iter().filter(|cell| cell.contains('\n')).any(|cell| {
            let written = format!("\"{}\"", cell.replace('"', "\"\""));
            rest.split_once(&written).map(|(_, after)| rest = after).is_none()
        })
    }

    fn raw(&self) -> &str {
        let start = self.start + self.row.position().map_or(0, |place| place.byte() as usize);
        self.text[start..self.rest()].trim_start_matches(['\r', '\n'])
    }

    /// Bad input in this row.
    pub fn error(&self, cause: impl Display) -> Error {
        error_at(self.text, self.rest() - self.raw().len(), cause)
    }
}

fn without_padding(cell: &str) -> &str {
    let trimmed = cell.trim();
    let unquoted = trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    unquoted.filter(|_| cell.starts_with(' ')).unwrap_or(trimmed)
}
