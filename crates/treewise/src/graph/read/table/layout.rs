//! Finding a table's separator, header and columns.

use foldhash::HashSet;

use super::rows::Rows;
use super::{headerless, listed};
use crate::graph::read::header::{self, Ends, Row, is_number};
use crate::graph::read::{Weights, may_be_weights, quoted};
use crate::{Error, Result};

/// The rarest in names first.
pub(super) const SEPARATORS: [u8; 4] = [b'\t', b';', b',', b'|'];
/// How many rows are searched for a header, or to find the separator.
pub(super) const SAMPLE_ROWS: usize = 20;
const SAMPLE_BYTES: usize = 1 << 16;

/// Where a table starts, and what its columns hold.
pub(super) struct Layout {
    pub separator: u8,
    /// The byte where its edges start.
    pub start: usize,
    /// Its header or, without one, `1`, `2` and so on.
    pub names: Row<'static>,
    pub ends: Ends,
}

pub(super) fn sample(text: &str, separator: u8) -> Rows<'_> {
    Rows::new(&text[..text.floor_char_boundary(SAMPLE_BYTES)], 0, separator)
}

pub(super) fn column(names: &Row, name: &str) -> Option<usize> {
    names.iter().position(|cell| cell.eq_ignore_ascii_case(name))
}

pub fn has_header(text: &str) -> bool {
    find_header(text, None).is_some()
}

/// The first row that names the two `chosen` columns, or two usual ones. Titles may stand above it.
fn find_header(text: &str, chosen: Option<&[String; 2]>) -> Option<Layout> {
    let ends_named_by = |row: &Row| match chosen {
        Some([source, target]) => {
            Some(Ends { columns: [column(row, source)?, column(row, target)?], depends: false })
        }
        None => header::ends(row),
    };
    let start = &text.as_bytes()[..text.len().min(SAMPLE_BYTES)];
    let present = SEPARATORS.into_iter().filter(|&mark| memchr::memchr(mark, start).is_some());
    present.into_iter().find_map(|separator| {
        let (mut rows, mut widest_above) = (sample(text, separator), 0);
        for _ in 0..SAMPLE_ROWS {
            rows.advance().then_some(())?;
            if let Some(ends) = ends_named_by(&rows.row).filter(|_| !rows.row.iter().any(is_number))
            {
                let layout =
                    Layout { separator, start: rows.rest(), names: rows.row.to_owned(), ends };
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
pub(super) fn come_again(text: &str, separator: u8, row: &Row, names: [&str; 2]) -> bool {
    let mut rows = Rows::new(text, 0, separator);
    while rows.advance() {
        if rows.row != *row && rows.row.iter().any(|cell| names.contains(&cell)) {
            return true;
        }
    }
    false
}

impl Layout {
    pub fn of(text: &str, chosen: Option<&[String; 2]>) -> Result<Self> {
        let Some(mut layout) = find_header(text, chosen) else {
            return headerless::layout(text, chosen);
        };
        if layout.ends.depends {
            layout.ends.columns[0] = layout.column_referred_to(text);
        }
        Ok(layout)
    }

    /// The rows below the header.
    pub fn rows<'a>(&self, text: &'a str) -> Rows<'a> {
        Rows::new(text, self.start, self.separator)
    }

    /// Of columns such as `id` and `name`, the one whose cells the dependencies name most often.
    fn column_referred_to(&self, text: &str) -> usize {
        let [usual, dependencies] = self.ends.columns;
        let others: Vec<_> =
            header::subjects(&self.names).filter(|&other| other != usual).collect();
        if others.is_empty() {
            return usual;
        }
        let (mut rows, mut needed) = (self.rows(text), HashSet::default());
        while rows.advance() {
            needed.extend(listed(rows.cell(dependencies)).map(str::to_owned));
        }
        let (mut rows, mut named) = (self.rows(text), vec![0; self.names.len()]);
        while rows.advance() {
            for (count, cell) in named.iter_mut().zip(rows.row.iter()) {
                *count += usize::from(needed.contains(cell));
            }
        }
        others.into_iter().chain([usual]).max_by_key(|&column| named[column]).unwrap_or(usual)
    }

    /// The column that holds weights unless the options name another.
    pub fn usual_weight_column(&self) -> Option<usize> {
        let third = (self.start == 0 && self.names.len() == 3).then_some(2);
        header::weight(&self.names).or(third).filter(|column| !self.ends.columns.contains(column))
    }

    pub fn column(&self, name: &str) -> Result<usize> {
        column(&self.names, name).ok_or_else(|| {
            let names: Vec<_> = self.names.iter().take(SAMPLE_ROWS).map(quoted).collect();
            Error::invalid(format!("there is no column {name:?}, only {}", names.join(", ")))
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
        // Each other column is judged by its first cell that is not empty.
        let (mut rows, mut judged) = (self.rows(text), vec![false; self.names.len()]);
        let mut edges = 0;
        while edges < SAMPLE_ROWS && rows.advance() {
            if rows.cell(self.ends.columns[1]).is_empty() {
                continue;
            }
            edges += 1;
            for (column, (cell, name)) in rows.row.iter().zip(self.names.iter()).enumerate() {
                let first = !cell.is_empty() && !std::mem::replace(&mut judged[column], true);
                if !(first && is_other(&column) && is_amount(cell)) || header::is_identifier(name) {
                    continue;
                }
                if self.usual_weight_column() == Some(column) {
                    return Ok(Some(column));
                }
                return Err(rows.error(may_be_weights("column", name)));
            }
        }
        Ok(None)
    }
}

/// `5`, `$5` or `5 km`.
fn is_amount(cell: &str) -> bool {
    let number = cell.trim_matches(['$', '€', '£', '¥', ' ']);
    is_number(
        number.split_once(' ').filter(|(_, unit)| unit.len() <= 3).map_or(number, |parts| parts.0),
    )
}
