//! A column of amounts in a table, with the rows that they stand in.

use super::SubsetSum;
use crate::table::{Numeral, Row, Rows, Separator, Table, is_number};
use crate::text::{is_total, quoted};
use crate::{Error, InputKind, Result, Setting};

/// The rows of a table that have an amount.
#[derive(Debug)]
pub struct Sheet<'a> {
    /// The header as it was written, and its cells.
    pub header: Option<(&'a str, Vec<String>)>,
    /// One for each row.
    pub amounts: Vec<Numeral>,
    /// Each row's line, counted from 1, and its text.
    pub rows: Vec<(usize, &'a str)>,
    /// The lines of rows that were left out, as their amount is blank.
    pub blank: Vec<usize>,
    /// The lines of rows that were left out, as they add up those above them.
    pub totals: Vec<usize>,
    table: Table<'a>,
}

impl<'a> Sheet<'a> {
    /// Reads the amounts in `column` or, without it, in the only column of numbers.
    pub fn read(text: &'a str, column: Option<&str>) -> Result<Self> {
        let (table, column) = match column {
            Some(name) if name.parse::<usize>().is_ok() => {
                let table = Table::read(text);
                match table.column(name) {
                    Ok(column) if table.header().is_none() => (table, column),
                    _ => named(text, name)?,
                }
            }
            Some(name) => named(text, name)?,
            None => only_numbers(text)?,
        };
        let header = table.header().map(|row| (&text[row.span.clone()], cells(row)));
        let width =
            table.sample().iter().chain(table.header()).map(Row::written).max().unwrap_or(0);
        let (mut amounts, mut kept, mut blank, mut totals) = (vec![], vec![], vec![], vec![]);
        let (mut rows, mut numbers) = (table.rows(), table.numbers(column, "amount"));
        let (mut all, mut section) = (RunningSum::default(), RunningSum::default());
        while rows.advance()? {
            if rows.cell(column).is_empty() {
                blank.push(rows.line());
                continue;
            }
            let amount = numbers.parse(rows.cell(column)).map_err(|error| rows.locate(error))?;
            // A customer can be called Total, so the sum must agree too.
            let is_labelled = rows.iter().any(names_total);
            let is_bare = rows.filled() == 1 && width > 1 && amounts.len() > 1;
            if (is_labelled || is_bare) && (all.is(&amount) || section.is(&amount)) {
                totals.push(rows.line());
                section = RunningSum::default();
                continue;
            }
            let first = rows.iter().find(|cell| !cell.is_empty());
            if first.is_some_and(is_total) && (rows.filled() < width || width <= 2) {
                let cause = "this looks like a total, but is not the sum of the rows above; \
                             delete the row, or rename it if it is an amount";
                return Err(InputKind::Ambiguous.because(cause).on_line(rows.line()));
            }
            all.add(&amount);
            section.add(&amount);
            amounts.push(amount);
            kept.push((rows.line(), rows.raw()));
            SubsetSum::check_count(amounts.len())?;
        }
        if amounts.is_empty() {
            return Err(InputKind::NotFound.because("there are no amounts"));
        }
        Ok(Self { header, amounts, rows: kept, blank, totals, table })
    }

    /// The cells of the row at `position`.
    pub fn cells(&self, position: usize) -> Vec<String> {
        let mut rows = Rows::new(self.rows[position].1, 0, self.table.separator());
        if rows.advance().is_ok_and(|found| found) { cells(rows.row()) } else { Vec::new() }
    }
}

fn cells(row: &Row) -> Vec<String> {
    row.iter().map(str::to_owned).collect()
}

/// Such as `Total`, `Total due`, `March total` or `Subtotal`.
fn names_total(label: &str) -> bool {
    let first = label.split([' ', ':']).next().unwrap_or(label);
    let last = label.trim_end_matches(':').rsplit(' ').next().unwrap_or(label);
    is_total(first) || is_total(last) || first.eq_ignore_ascii_case("subtotal")
}

fn named<'a>(text: &'a str, name: &str) -> Result<(Table<'a>, usize)> {
    let table = Table::with_columns(text, &[name])?;
    table.column(name).map(|column| (table, column))
}

/// The table and its one column of numbers.
fn only_numbers(text: &str) -> Result<(Table<'_>, usize)> {
    // In a plain list, `1,200.50` is one amount and not two columns.
    let lines = || text.lines().map(str::trim).filter(|line| !line.is_empty());
    let is_list = lines().skip(1).all(is_number)
        && lines()
            .next()
            .is_some_and(|first| is_number(first) || !first.contains([',', ';', '\t']));
    let table = match is_list {
        true => {
            let table = Table::bare(text, Separator::Byte(b'\t'));
            let header = table.sample().into_iter().next().filter(|row| !is_number(row.cell(0)));
            header.map_or(table.clone(), |header| table.under(&header))
        }
        false => {
            // An empty row further down can make the header look like a title.
            let table = Table::read(text);
            let first = table.sample().into_iter().next().filter(|_| table.header().is_none());
            let header = first.filter(|row| row.filled() > 1 && !row.iter().any(is_number));
            header.map_or(table.clone(), |header| table.under(&header))
        }
    };
    let mut numeric = Vec::new();
    let mut rows = table.rows();
    while rows.advance()? {
        numeric.resize(numeric.len().max(rows.written()), false);
        numeric.iter_mut().zip(rows.iter()).for_each(|(any, cell)| *any = *any || is_number(cell));
    }
    let columns = Vec::from_iter((0..numeric.len()).filter(|&column| numeric[column]));
    let name = |column: usize| match table.header() {
        Some(header) => quoted(header.cell(column)),
        None => (column + 1).to_string(),
    };
    match columns[..] {
        [column] => Ok((table, column)),
        [] => Err(InputKind::NotFound.because("there are no amounts")),
        _ => Err(several(Vec::from_iter(columns.iter().take(30).map(|&column| name(column))))),
    }
}

fn several(names: Vec<String>) -> Error {
    let cause = format!("the columns {} all hold numbers", names.join(", "));
    InputKind::Ambiguous.because(cause).remedy(
        "to name the one with the amounts",
        "column",
        Setting::Any,
    )
}

/// A sum with 18 decimal places. It is unknown once a number has not fitted.
struct RunningSum(Option<i128>);

impl Default for RunningSum {
    fn default() -> Self {
        Self(Some(0))
    }
}

impl RunningSum {
    const PLACES: usize = 18;

    fn add(&mut self, amount: &Numeral) {
        self.0 =
            self.0.zip(amount.scaled(Self::PLACES)).and_then(|(sum, more)| sum.checked_add(more));
    }

    /// Spreadsheets add in binary, so their totals can be off in a far place.
    fn is(&self, total: &Numeral) -> bool {
        let pair = self.0.zip(total.scaled(Self::PLACES));
        pair.is_some_and(|(sum, total)| sum.abs_diff(total) <= sum.unsigned_abs() / 10_u128.pow(13))
    }
}
