//! A matrix of 0 and 1, as a table with any names for its rows and columns, or as JSON.

use super::TextProblem;
use crate::cover::{Matrix, Problem};
use crate::table::{Row, Separator, Table, is_comment};
use crate::text::quoted;
use crate::{Error, InputKind, Result};

fn bit(cell: &str) -> Option<bool> {
    match cell {
        "0" => Some(false),
        "1" => Some(true),
        _ if cell.eq_ignore_ascii_case("false") => Some(false),
        _ if cell.eq_ignore_ascii_case("true") => Some(true),
        _ if is_bits(cell) => None,
        _ => cell
            .parse()
            .ok()
            .filter(|&value: &f64| value == 0.0 || value == 1.0)
            .map(|value| value == 1.0),
    }
}

/// Whether `word` is a row written without separators.
pub fn is_bits(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| matches!(byte, b'0' | b'1'))
}

fn is_packed(row: &Row) -> bool {
    row.width() == 1 && is_bits(row.cell(0))
}

/// Whether all of `row` is 0, 1 or empty, but for a name in front.
fn is_data(row: &Row) -> bool {
    let is_bit = |cell| bit(cell).is_some();
    is_packed(row)
        || row.iter().any(is_bit) && row.iter().skip(1).all(|cell| cell.is_empty() || is_bit(cell))
}

/// Whether `names` count up from 0 or 1, as programs number columns.
fn is_numbering<'a>(names: impl Iterator<Item = &'a str> + Clone) -> bool {
    let counts_from =
        |first: usize| names.clone().zip(first..).all(|(name, at)| name.parse() == Ok(at));
    counts_from(0) || counts_from(1)
}

fn table(text: &str) -> Table<'_> {
    let table = Table::detect(text);
    let is_split = table.sample().iter().any(|row| row.written() > 1 && is_data(row));
    if is_split { table } else { Table::bare(text, Separator::Spaces) }
}

/// Whether `text` starts somewhat as a matrix does.
pub fn has_shape(text: &str) -> bool {
    text.trim_start().starts_with('[') || table(text).sample().iter().any(is_data)
}

/// What the top of a table says of the rest.
struct Layout<'a> {
    body: Table<'a>,
    names: Option<Vec<String>>,
    labels: Labels,
    columns: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Labels {
    None,
    /// The header has no name for the first column.
    Declared,
    /// The first row starts with a word.
    Seen,
}

impl<'a> Layout<'a> {
    fn of(text: &'a str) -> Result<Self> {
        let table = table(text);
        let (mut rows, mut above): (_, Option<(Row, bool)>) = (table.rows(), None);
        let written = table.sample().iter().rfind(|row| is_data(row)).map_or(0, Row::written);

        while rows.advance()? {
            let bits = rows.iter().filter(|cell| bit(cell).is_some()).count();
            let is_row = is_data(&rows) && rows.written() == written
                || is_packed(&rows)
                || 2 * bits > rows.filled();
            let is_note =
                is_comment(rows.raw()) && rows.cell(0) != "#" || rows.raw().starts_with("# ");
            let counts_up =
                rows.filled() > 2 && is_numbering(rows.iter().filter(|cell| !cell.is_empty()));
            if is_row && !is_note && !counts_up {
                return Self::starting(&table, above, rows.row())
                    .map_err(|error| rows.locate(error));
            }
            above = Some((rows.row().clone(), is_note));
        }
        Err(InputKind::Malformed.because("there is no row of 0 and 1"))
    }

    /// The layout with this `first` row, and the title, comment or header just `above` it.
    fn starting(table: &Table<'a>, above: Option<(Row<'a>, bool)>, first: &Row) -> Result<Self> {
        let body = above.as_ref().map_or(table.clone(), |(above, _)| table.below(above));
        let width = if is_packed(first) { first.cell(0).len() } else { first.width() };
        let is_named =
            !is_packed(first) && bit(first.cell(0)).is_none() && !first.cell(0).is_empty();
        let mut labels = if is_named { Labels::Seen } else { Labels::None };
        let Some((header, false)) = above.filter(|(above, _)| above.width() + 1 >= width.max(3))
        else {
            return Ok(Self { body, names: None, labels, columns: width - usize::from(is_named) });
        };
        let has_corner = header.cell(0).is_empty() || is_named && header.width() >= width;
        if header.cell(0).is_empty() || header.width() < width {
            labels = Labels::Declared;
        }
        let names = header.iter().take(header.width()).skip(has_corner.into());
        let is_numbers = names.clone().any(|name| bit(name).is_some());
        if is_numbers && !is_numbering(names.clone()) {
            let cause = "this is neither a row of 0 and 1 nor a header of names";
            return Err(Error::at_line(table.line_of(&header), cause));
        }
        Ok(Self {
            body,
            columns: names.len(),
            names: Some(names.map(String::from).collect()),
            labels,
        })
    }
}

pub fn read(text: &str, secondary: usize) -> Result<TextProblem> {
    if text.trim_start().starts_with('[') {
        return read_json(text, secondary);
    }
    let Layout { body, names, labels, columns } = Layout::of(text)?;
    // Under a header, either every 0 is written or none is.
    let may_be_blank = names.is_some() && body.separator() != Separator::Spaces;
    let (mut first_blank, mut has_zero) = (None, false);
    let (mut problem, mut rows, mut entries) =
        (items(names, columns, secondary)?, body.rows(), vec![]);
    while rows.advance()? {
        if is_comment(rows.raw())
            && (labels == Labels::None || !is_data(&rows) || rows.raw().starts_with("# "))
        {
            continue;
        }
        let first = usize::from(labels != Labels::None);
        let packed = (first == 0 && columns > 1 && is_packed(&rows))
            .then(|| rows.cell(0))
            .filter(|_| rows.written() == 1 || !may_be_blank);
        let width = packed.map_or(rows.width() - first, str::len);
        if width > columns || width < columns && (!may_be_blank || packed.is_some()) {
            return Err(rows.error(format!("this row has {width} columns, not {columns}")));
        }
        if labels == Labels::Seen && bit(rows.cell(0)).is_some() {
            return Err(rows.error("this row starts with 0 or 1, and the first with a name"));
        }
        entries.clear();
        for column in 0..columns {
            let cell =
                packed.map_or_else(|| rows.cell(first + column), |bits| &bits[column..=column]);
            match bit(cell) {
                Some(true) => entries.push((column as u32, None)),
                Some(false) => has_zero = true,
                None if cell.is_empty() && may_be_blank => {
                    _ = first_blank.get_or_insert_with(|| rows.line())
                }
                None => return Err(rows.error(format!("{} is neither 0 nor 1", quoted(cell)))),
            }
        }
        if let Some(line) = first_blank.filter(|_| has_zero) {
            return Err(Error::at_line(line, "a cell is empty, in a matrix that writes out 0"));
        }
        let label = if first == 1 { rows.cell(0) } else { "" };
        problem.push(label.into(), &entries).map_err(|error| rows.locate(error))?;
    }
    Ok(problem)
}

fn read_json(text: &str, secondary: usize) -> Result<TextProblem> {
    let rows: Vec<Vec<u8>> = serde_json::from_str(text).map_err(|cause| {
        Error::at_line(cause.line(), format!("this is not JSON rows of 0 and 1: {cause}"))
    })?;
    let columns = rows.first().map_or(0, Vec::len);
    let mut problem = items(None, columns, secondary)?;
    for (number, row) in (1..).zip(&rows) {
        if row.len() != columns || row.iter().any(|&cell| cell > 1) {
            let cause = format!("row {number} is not {columns} columns of 0 and 1");
            return Err(InputKind::Malformed.because(cause));
        }
        let ones = (0..).zip(row).filter(|&(_, &cell)| cell == 1);
        problem.push(String::new(), &Vec::from_iter(ones.map(|(column, _)| (column, None))))?;
    }
    Ok(problem)
}

/// The columns, by their `names` or else their numbers from 1.
fn items(names: Option<Vec<String>>, columns: usize, secondary: usize) -> Result<TextProblem> {
    Matrix::check_size(columns, 0, 0)?;
    let Some(primary) = columns.checked_sub(secondary) else {
        let cause = format!("the matrix has {columns} columns, so not {secondary} secondary ones");
        return Err(Error::invalid(cause));
    };
    let mut names = names.unwrap_or_else(|| (1..=columns).map(|at| at.to_string()).collect());
    let secondary = names.split_off(primary);
    Problem::with_colours(names, secondary)
}
