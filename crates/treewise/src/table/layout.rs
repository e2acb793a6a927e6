//! Finding a table's separator, title and header.

use std::borrow::Cow;

use super::rows::is_rule;
use super::{Numbers, Row, Rows, Separator, is_comment, is_number, title_rows};
use crate::text::quoted;
use crate::{InputKind, Result};

/// The rarest inside cells first.
const SEPARATORS: [u8; 4] = *b"\t;,|";
/// The separator and the header are sought in this many rows.
const SAMPLE_ROWS: usize = 30;

/// The text of a file, with a line feed in every line end. O(n).
///
/// # Errors
/// If it is not UTF-8, or UTF-16 with a byte order mark.
pub fn text_of(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let mut text = crate::text::decode(bytes)?;
    // Files joined end to end keep their byte order marks.
    if memchr::memmem::find(text.as_bytes(), "\n\u{feff}".as_bytes()).is_some() {
        text = text.replace("\n\u{feff}", "\n").into();
    }
    // Text copied from a chat or a page brings the fence around it. Its lines stay, empty.
    if let Some(rest) = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"))
        && let Some(start) = rest.find('\n').filter(|_| !rest.contains("```"))
    {
        text = (text[..text.len() - text.trim_start().len()].to_owned() + &rest[start..]).into();
    }
    Ok(if text.contains('\n') { text } else { text.replace('\r', "\n").into() })
}

/// Where the rows of a table are in its text, and what its columns are called.
#[derive(Clone, Debug)]
pub struct Table<'a> {
    text: &'a str,
    separator: Separator,
    header: Option<Row<'a>>,
    /// The byte after the header.
    body: usize,
}

impl<'a> Table<'a> {
    /// All of `text` as rows, with no title or header.
    pub fn bare(text: &'a str, separator: Separator) -> Self {
        // Excel's hint at the separator is no row.
        let hint = text.lines().next().filter(|line| line.starts_with("sep=") && line.len() == 5);
        Self { text, separator, header: None, body: hint.map_or(0, str::len) }
    }

    /// The same, at the separator that splits the first rows most evenly, or at commas if none does.
    pub fn detect(text: &'a str) -> Self {
        Self::detect_or(text, Separator::Byte(b','))
    }

    /// As [`Table::detect`], but at `otherwise` if no separator splits a row.
    pub fn detect_or(text: &'a str, otherwise: Separator) -> Self {
        Self::candidates(text).into_iter().next().unwrap_or(Self::bare(text, otherwise))
    }

    /// The table whose header is the first row below any title, if that row has no number.
    /// Otherwise it has no header, and keeps every row.
    pub fn read(text: &'a str) -> Self {
        let table = Self::detect(text);
        let top = table.sample();
        let header = top.get(title_rows(text, &top)).filter(|row| !row.iter().any(is_number));
        header.map_or(table.clone(), |header| table.under(header))
    }

    /// The table under the first row that `is_header`, at any separator but spaces.
    ///
    /// # Errors
    /// If a row above it could as well be data. The remedy is the option `skip`.
    pub fn headed(text: &'a str, is_header: impl Fn(&Row) -> bool) -> Result<Option<Self>> {
        let mut candidates = Self::candidates(text);
        if candidates.is_empty() {
            candidates.push(Self::detect(text));
        }
        candidates.iter().find_map(|table| table.find_header(&is_header).transpose()).transpose()
    }

    /// [`Table::headed`] by the row that has all these `names`.
    ///
    /// # Errors
    /// Also if there is no such row. The message lists the columns that there are.
    pub fn with_columns(text: &'a str, names: &[&str]) -> Result<Self> {
        let has_all = |row: &Row| names.iter().all(|name| row.position(name).is_some());
        if let Some(table) = Self::headed(text, has_all)? {
            return Ok(table);
        }
        let table = Self::read(text);
        names.iter().try_for_each(|name| table.column(name).map(drop))?;
        Ok(table)
    }

    /// [`Table::headed`], at this table's separator.
    ///
    /// # Errors
    /// As there.
    pub fn find_header(&self, is_header: impl Fn(&Row) -> bool) -> Result<Option<Self>> {
        let top = self.sample();
        let Some(place) = top.iter().position(is_header) else { return Ok(None) };
        let (header, titles) = (&top[place], title_rows(self.text, &top));
        let could_be_data = |row: &&Row| match self.separator {
            Separator::Spaces => row.width() == header.width(),
            _ => row.filled() >= header.filled() && !is_comment(&self.text[row.span.clone()]),
        };
        let Some(above) = top[titles.min(place)..place].iter().find(could_be_data) else {
            return Ok(Some(self.under(header)));
        };
        let line = self.line_of(header);
        let cause = format!("this could be a title or a row, as line {line} looks like a header");
        Err(InputKind::Ambiguous.because(cause).on_line(self.line_of(above)).remedy(
            "to leave out what is above the header",
            "skip",
            crate::Setting::Number(line as u64 - 1),
        ))
    }

    /// The rows below `header`, which is one of this table's rows.
    pub fn under(&self, header: &Row<'a>) -> Self {
        Self { header: Some(header.clone()), body: header.span.end, ..*self }
    }

    /// The rows below `title`, with no header.
    pub fn below(&self, title: &Row) -> Self {
        Self { header: None, body: title.span.end, ..*self }
    }

    /// The bare table at each separator that splits some row, the likeliest first.
    fn candidates(text: &'a str) -> Vec<Self> {
        let mut lines = text.lines().filter(|line| !line.trim().is_empty()).take(SAMPLE_ROWS);
        if lines.clone().any(|line| line.contains('|')) && lines.any(is_rule) {
            return vec![Self::bare(text, Separator::Ruled)];
        }
        let start = &text.as_bytes()[..text.len().min(1 << 16)];
        let present = SEPARATORS.into_iter().filter(|&byte| memchr::memchr(byte, start).is_some());
        let tables = present.map(|byte| Self::bare(text, Separator::Byte(byte)));
        let mut scored: Vec<_> = tables.map(|table| (table.evenness(), table)).collect();
        scored.sort_by_key(|&(score, _)| std::cmp::Reverse(score));
        scored.into_iter().filter(|&((split, _), _)| split > 0).map(|(_, table)| table).collect()
    }

    /// How many of the first rows are split, and the most that are split alike.
    fn evenness(&self) -> (usize, usize) {
        // A lone comment may hold any separator.
        let rows = self.sample();
        let is_note = |row: &&Row| is_comment(&self.text[row.span.clone()]);
        let notes_count = rows.iter().all(|row| is_note(&row));
        let rows = rows.iter().filter(|row| notes_count || !is_note(row));
        let mut counts: Vec<_> = rows.map(Row::written).collect();
        counts.retain(|&count| count > 1);
        counts.sort_unstable();
        (counts.len(), counts.chunk_by(|a, b| a == b).map(<[_]>::len).max().unwrap_or(0))
    }

    /// The first rows, up to any that is malformed.
    pub fn sample(&self) -> Vec<Row<'a>> {
        let (mut rows, mut cells) = (self.rows(), 0);
        let next = || {
            cells += rows.written();
            (cells < 1 << 20 && rows.advance().ok()?).then(|| rows.row().clone())
        };
        std::iter::from_fn(next).take(SAMPLE_ROWS).collect()
    }

    /// The rows below the header.
    pub fn rows(&self) -> Rows<'a> {
        Rows::new(self.text, self.body, self.separator).under(self.header.clone())
    }

    /// The header, if there is one.
    pub fn header(&self) -> Option<&Row<'a>> {
        self.header.as_ref()
    }

    /// What stands between cells.
    pub fn separator(&self) -> Separator {
        self.separator
    }

    /// The line on which `row` starts, counted from 1. O(bytes before it).
    pub fn line_of(&self, row: &Row) -> usize {
        memchr::memchr_iter(b'\n', &self.text.as_bytes()[..row.span.start]).count() + 1
    }

    /// The column called `name` in any letter case or, without a header, numbered so from 1.
    ///
    /// # Errors
    /// If there is none, or more than one.
    pub fn column(&self, name: &str) -> Result<usize> {
        let missing = |known: String| {
            InputKind::NotFound.because(format!("there is no column {}, {known}", quoted(name)))
        };
        let Some(header) = &self.header else {
            let width = self.sample().iter().map(Row::written).max().unwrap_or(0);
            let number = name.parse().ok().filter(|number| (1..=width).contains(number));
            let known = || missing(format!("only 1 to {width}, with no header"));
            return number.map(|number| number - 1).ok_or_else(known);
        };
        self.find_column(&[name])?.ok_or_else(|| {
            let names: Vec<_> = header.iter().take(SAMPLE_ROWS).map(quoted).collect();
            missing(format!("only {}", names.join(", ")))
        })
    }

    /// The column with the first of these `names` that the header has.
    ///
    /// # Errors
    /// If two columns have that name.
    pub fn find_column(&self, names: &[&str]) -> Result<Option<usize>> {
        let Some(header) = &self.header else { return Ok(None) };
        let Some(name) = names.iter().find(|name| header.position(name).is_some()) else {
            return Ok(None);
        };
        if header.positions(name).nth(1).is_some() {
            let cause = format!("two columns are called {}; rename one", quoted(name));
            return Err(InputKind::Ambiguous.because(cause).on_line(self.line_of(header)));
        }
        Ok(header.position(name))
    }

    /// A reader for the numbers in `column`, which messages call "the `noun`".
    pub fn numbers<'t>(&'t self, column: usize, noun: &'t str) -> Numbers<'t> {
        Numbers::new(self, Some(column), noun)
    }
}
