//! Finding a table's separator, header and columns.

use csv::StringRecord;

use super::header::{self, Ends};
use super::rows::Rows;
use crate::graph::read::{Weights, quoted};
use crate::{Error, Result};

/// The rarest in names first.
const SEPARATORS: [u8; 4] = [b'\t', b';', b',', b'|'];
/// How many rows are searched for a header, or to find the separator.
const SAMPLE_ROWS: usize = 20;
const SAMPLE_BYTES: usize = 1 << 16;

/// Where a table starts, and what its columns hold.
pub(super) struct Layout {
    pub separator: u8,
    /// The byte where its edges start.
    pub start: usize,
    /// Its header or, without one, `1`, `2` and so on.
    pub names: StringRecord,
    pub ends: Ends,
}

fn sample(text: &str, separator: u8) -> Rows<'_> {
    Rows::new(&text[..text.floor_char_boundary(SAMPLE_BYTES)], 0, separator)
}

fn is_number(cell: &str) -> bool {
    cell.contains(|c: char| c.is_ascii_digit()) && cell.replace(',', ".").parse::<f64>().is_ok()
}

fn column(names: &StringRecord, name: &str) -> Option<usize> {
    names.iter().position(|cell| cell.eq_ignore_ascii_case(name))
}

pub fn has_header(text: &str) -> bool {
    find_header(text, None).is_some()
}

/// The first row that names the two `chosen` columns, or two usual ones. Titles may stand above it.
fn find_header(text: &str, chosen: Option<&[String; 2]>) -> Option<Layout> {
    let ends_named_by = |row: &StringRecord| match chosen {
        Some([source, target]) => {
            Some(Ends { columns: [column(row, source)?, column(row, target)?], depends: false })
        }
        None => header::ends(row),
    };
    let present = SEPARATORS
        .into_iter()
        .filter(|&separator| text.bytes().take(SAMPLE_BYTES).any(|byte| byte == separator));
    present.into_iter().find_map(|separator| {
        let (mut rows, mut widest_above) = (sample(text, separator), 0);
        for _ in 0..SAMPLE_ROWS {
            rows.advance().then_some(())?;
            if let Some(ends) = ends_named_by(&rows.row).filter(|_| !rows.row.iter().any(is_number))
            {
                let layout =
                    Layout { separator, start: rows.rest(), names: rows.row.clone(), ends };
                let sure = chosen.is_some() || rows.width() > 2 && widest_above < rows.width();
                return (sure || is_header_of_two(text, &layout, widest_above)).then_some(layout);
            }
            widest_above =
                widest_above.max(rows.row.iter().filter(|cell| !cell.is_empty()).count());
        }
        None
    })
}

/// `u,v` or `start,end` is an edge if edges stand above it, or if its names come again.
fn is_header_of_two(text: &str, layout: &Layout, widest_above: usize) -> bool {
    let names = layout.ends.columns.map(|column| &layout.names[column]);
    if names.into_iter().all(header::is_unmistakable) || layout.ends.depends {
        return true;
    }
    widest_above < 2 && !come_again(text, layout.separator, &layout.names, names)
}

/// Whether a row other than `row` has one of these `names`.
fn come_again(text: &str, separator: u8, row: &StringRecord, names: [&str; 2]) -> bool {
    let mut rows = Rows::new(text, 0, separator);
    while rows.advance() {
        if rows.row != *row && rows.row.iter().any(|cell| names.contains(&cell)) {
            return true;
        }
    }
    false
}

/// The layout of a table in which no header was recognised.
fn by_position(text: &str, chosen: Option<&[String; 2]>) -> Result<Layout> {
    let split_rows = |&separator: &u8| {
        let mut rows = sample(text, separator);
        (0..SAMPLE_ROWS).filter(|_| rows.advance() && rows.row.len() > 1).count()
    };
    let separator = SEPARATORS.into_iter().rev().max_by_key(split_rows).unwrap_or(b',');
    let (mut first, mut second) = (sample(text, separator), sample(text, separator));
    first.advance();
    let _ = second.advance() && second.advance();
    let numbers = (1..=first.width().max(2)).map(|number| number.to_string()).collect();
    let ends = Ends { columns: [0, 1], depends: false };
    let mut layout = Layout { separator, start: 0, names: numbers, ends };
    if let Some(chosen) = chosen {
        for (end, name) in layout.ends.columns.iter_mut().zip(chosen) {
            *end = column(&layout.names, name).ok_or_else(|| {
                first.error(format!("no header has both {:?} and {:?}", chosen[0], chosen[1]))
            })?;
        }
        return Ok(layout);
    }
    let mut rows = Rows::new(text, 0, separator);
    while rows.advance() && rows.width() < 2 {}
    if rows.width() < 2 && first.width() > 0 {
        return Err(first.error("no row has both a source and a target"));
    }
    if first.width() == 1 && !come_again(text, separator, &first.row, [first.cell(0); 2]) {
        return Err(first.error("this could be a title or a node; add the header source,target"));
    }
    let is_word = |cell: &str| !cell.is_empty() && !is_number(cell);
    let words_over_numbers = |column| is_word(first.cell(column)) && is_number(second.cell(column));
    if first.width() == 3
        && words_over_numbers(2)
        && is_word(first.cell(0))
        && is_word(first.cell(1))
        && header::weight(&first.row) == Some(2)
    {
        (layout.start, layout.names) = (first.rest(), first.row.clone());
    } else if first.width() > 3
        || is_word(first.cell(2))
        || only_first_row_has_words(text, separator)
        || has_stray_header(text, separator)
    {
        return Err(first.error(
            "no header names the ends of edges: call them source and target, or pick them with \
             --columns, by name or (without a header) by number",
        ));
    }
    Ok(layout)
}

/// A row such as `task,predecessor`, whose names never come again, is hardly an edge.
fn has_stray_header(text: &str, separator: u8) -> bool {
    let mut rows = sample(text, separator);
    (0..SAMPLE_ROWS).any(|place| {
        let needed = if place == 0 { 1 } else { 2 };
        rows.advance() && {
            let names = [rows.cell(0), rows.cell(1)];
            names.into_iter().filter(|name| header::is_column_name(name)).count() >= needed
                && !come_again(text, separator, &rows.row, names)
        }
    })
}

/// Words above nothing but numbers are most likely a header that is not known.
fn only_first_row_has_words(text: &str, separator: u8) -> bool {
    let mut rows = Rows::new(text, 0, separator);
    let numbers = |rows: &Rows| (0..2).filter(|&column| is_number(rows.cell(column))).count();
    if !rows.advance() || numbers(&rows) > 0 || !rows.advance() {
        return false;
    }
    while numbers(&rows) == 2 {
        if !rows.advance() {
            return true;
        }
    }
    false
}

impl Layout {
    pub fn of(text: &str, chosen: Option<&[String; 2]>) -> Result<Self> {
        find_header(text, chosen).map_or_else(|| by_position(text, chosen), Ok)
    }

    pub fn column(&self, name: &str) -> Result<usize> {
        column(&self.names, name).ok_or_else(|| {
            let names: Vec<_> = self.names.iter().take(SAMPLE_ROWS).map(quoted).collect();
            Error::Input(format!("there is no column {name:?}, only {}", names.join(", ")))
        })
    }

    pub fn weight_column(&self, text: &str, weights: &Weights) -> Result<Option<usize>> {
        let is_other = |column: &usize| !self.ends.columns.contains(column);
        match weights {
            Weights::Ignored => return Ok(None),
            Weights::Named(name) => return self.column(name).map(Some),
            Weights::Usual => {}
        }
        if let Some(column) = header::weight(&self.names).filter(is_other) {
            return Ok(Some(column));
        }
        let mut rows = Rows::new(text, self.start, self.separator);
        while rows.advance() && rows.cell(self.ends.columns[1]).is_empty() {}
        let mut numeric = (0..self.names.len()).filter(is_other).filter(|&column| {
            is_number(rows.cell(column)) && !header::is_identifier(&self.names[column])
        });
        match numeric.next() {
            Some(2) if self.start == 0 && self.names.len() == 3 => Ok(Some(2)),
            Some(column) => Err(rows.error(format!(
                "column {0} has numbers that may be weights; say --weight {0} or --unweighted",
                quoted(&self.names[column])
            ))),
            None => Ok(None),
        }
    }
}
