//! CSV and TSV: an edge a row.

mod header;
mod rows;

use csv::StringRecord;

use super::{Builder, Weights, quoted};
use crate::graph::{First, Weight};
use crate::{Error, Result};
use header::Ends;
use rows::Rows;

/// The rarest in names first.
const SEPARATORS: [u8; 4] = [b'\t', b';', b',', b'|'];
/// How many rows are searched for a header, or to find the separator.
const SAMPLE_ROWS: usize = 20;
const SAMPLE_BYTES: usize = 1 << 16;

/// Where a table starts, and what its columns hold.
struct Layout {
    separator: u8,
    /// The byte where its edges start.
    start: usize,
    /// Its header or, without one, `1`, `2` and so on.
    names: StringRecord,
    ends: Ends,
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

pub(super) fn has_header(text: &str) -> bool {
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
    let mut rows = Rows::new(text, layout.start, layout.separator);
    while widest_above < 2 && rows.advance() {
        if rows.row != layout.names && rows.row.iter().any(|cell| names.contains(&cell)) {
            return false;
        }
    }
    widest_above < 2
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
    {
        return Err(first.error(
            "no header names the ends of edges: call them source and target, or pick them with \
             --columns, by name or (without a header) by number",
        ));
    }
    Ok(layout)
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
    fn column(&self, name: &str) -> Result<usize> {
        column(&self.names, name).ok_or_else(|| {
            let names: Vec<_> = self.names.iter().take(SAMPLE_ROWS).map(quoted).collect();
            Error::Input(format!("there is no column {name:?}, only {}", names.join(", ")))
        })
    }

    fn weight_column(&self, text: &str, weights: &Weights) -> Result<Option<usize>> {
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

pub(super) fn read(builder: &mut Builder) -> Result<()> {
    let (text, options) = (builder.text, builder.options);
    let chosen = options.columns.as_ref();
    let layout = find_header(text, chosen).map_or_else(|| by_position(text, chosen), Ok)?;
    let weights = layout.weight_column(text, &options.weights)?;
    let rules = options.drop.iter().map(|rule| Ok((layout.column(&rule.key)?, rule)));
    let rules = rules.collect::<Result<Vec<_>>>()?;
    if layout.ends.depends {
        builder.first = First::Target;
    }
    let mut decimals = DecimalMark { separator: layout.separator, seen: None };
    let mut rows = Rows::new(text, layout.start, layout.separator);
    while rows.advance() {
        if layout.start > 0 && rows.row == layout.names {
            continue;
        }
        let [source, target] = ends_of(&rows, &layout)?;
        let from = builder.node(source)?;
        if target.is_empty() {
            continue;
        }
        let to = builder.node(target)?;
        if rules.iter().any(|&(column, rule)| rule.matches(rows.cell(column))) {
            continue;
        }
        if let Some(column) = weights {
            let weight = decimals.parse(rows.cell(column)).map_err(|cause| rows.error(cause))?;
            builder.weigh(builder.ends.len(), weight);
        }
        builder.ends.push([from, to]);
    }
    Ok(())
}

/// The two names of a row. The second is empty where the row only declares a node.
fn ends_of<'a>(rows: &'a Rows, layout: &Layout) -> Result<[&'a str; 2]> {
    let names = layout.ends.columns.map(|column| rows.cell(column));
    let (width, expected) = (rows.width(), layout.names.len());
    if names.iter().any(|name| name.contains(['\n', '\r'])) || rows.unclosed {
        Err(rows.error("a quote is not closed on this line"))
    } else if layout.ends.columns.iter().any(|&column| column >= rows.row.len()) {
        let separator = char::from(layout.separator);
        Err(rows.error(format!("expected a source and a target, separated by {separator:?}")))
    } else if width > expected {
        Err(rows.error(format!("this row has {width} cells, but the first has {expected}")))
    } else if names[0].is_empty() {
        Err(rows.error("the source is empty"))
    } else {
        Ok(names)
    }
}

/// Reads weights with a decimal point or comma, and refuses those that may group thousands.
struct DecimalMark {
    separator: u8,
    seen: Option<char>,
}

impl DecimalMark {
    fn parse(&mut self, cell: &str) -> Result<Weight> {
        if cell.is_empty() {
            return Err(Error::Input("the weight is missing".into()));
        }
        let Some((whole, fraction)) = cell.split_once(['.', ',']) else { return cell.parse() };
        let mark = if cell[whole.len()..].starts_with(',') { ',' } else { '.' };
        let may_group = fraction.len() == 3 && whole != "0" && self.separator != b';';
        let mixed = self.seen.replace(mark).is_some_and(|seen| seen != mark);
        if mixed || fraction.contains(['.', ',']) || mark == ',' && may_group {
            let cause = "is ambiguous; write weights with one decimal mark and no grouping";
            return Err(Error::Input(format!("the weight {} {cause}", quoted(cell))));
        }
        if mark == ',' { format!("{whole}.{fraction}").parse() } else { cell.parse() }
    }
}
