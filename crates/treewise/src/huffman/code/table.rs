//! Weights in rows and columns.

use std::cell::RefCell;

use csv::StringRecord;

use super::prefix::{MAX_SYMBOLS, check_symbols};
use super::{Decimal, Symbol};
use crate::table::{Numbers, Separator, Table, is_number, title_rows};
use crate::{Error, InputKind, Result};

/// What may stand between weights, besides white space.
pub const SEPARATORS: [char; 5] = [',', ';', '，', '；', '、'];
/// The header is among this many rows.
const TOP_ROWS: usize = 10;
const MAX_CELLS: usize = 4 * MAX_SYMBOLS;
const WEIGHT_HEADINGS: [&str; 14] = [
    "weight",
    "weights",
    "count",
    "counts",
    "frequency",
    "freq",
    "probability",
    "prob",
    "权值",
    "权重",
    "频率",
    "频度",
    "概率",
    "次数",
];
const SYMBOL_HEADINGS: [&str; 8] =
    ["symbol", "char", "character", "letter", "name", "word", "字符", "符号"];

pub type Weighted = Vec<(Symbol, Decimal)>;

pub fn is_separator(character: char) -> bool {
    character.is_whitespace() || SEPARATORS.contains(&character)
}

pub fn has_digit(text: &str) -> bool {
    text.contains(|character: char| character.is_ascii_digit())
}

/// `error` with its line, and still of its kind.
pub fn on_line(line: usize, error: Error) -> Error {
    match error {
        Error::Limit(cause) => Error::Limit(format!("line {line}: {cause}")),
        other => other.on_line(line),
    }
}

struct Row<'a, 't> {
    line: usize,
    cells: &'a [&'a str],
    /// The notation of the whole table.
    numbers: &'a RefCell<Numbers<'t>>,
}

impl Row<'_, '_> {
    fn doubt(&self, cause: &str) -> Error {
        InputKind::Ambiguous.because(cause).on_line(self.line)
    }

    fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::at_line(self.line, cause)
    }

    fn heading(&self, headings: &[&str]) -> Option<usize> {
        self.cells
            .iter()
            .position(|cell| headings.iter().any(|name| cell.eq_ignore_ascii_case(name)))
    }

    fn cell(&self, column: usize) -> Result<&str> {
        let cell = self.cells.get(column).filter(|cell| !cell.is_empty());
        cell.copied().ok_or_else(|| self.error("a symbol or its weight is missing"))
    }

    fn weight(&self, column: usize) -> Result<Decimal> {
        let number = self.numbers.borrow_mut().parse(self.cell(column)?.trim());
        number.and_then(Decimal::try_from).map_err(|error| on_line(self.line, error))
    }
}

fn check_cells(count: usize) -> Result<()> {
    match count {
        ..=MAX_CELLS => Ok(()),
        _ => Err(Error::Limit(format!("a table of weights can have at most {MAX_CELLS} cells"))),
    }
}

/// The cells of the rows that are not empty, end to end, without the empty ones that end a row.
#[derive(Default)]
struct Cells {
    texts: StringRecord,
    /// The line of each row, and where its cells end.
    rows: Vec<(usize, usize)>,
}

impl Cells {
    fn of(text: &str, table: &Table) -> Result<Self> {
        let mut cells = Self::default();
        // In a typed list, any mix of separators stands between numbers, and `#` is a symbol.
        if table.separator() == Separator::Spaces {
            for (line, number) in text.lines().zip(1..) {
                let row = line.split(is_separator).filter(|cell| !cell.is_empty());
                let row = row.map(|cell| {
                    cell.strip_prefix('"').and_then(|c| c.strip_suffix('"')).unwrap_or(cell)
                });
                cells.add_row(number, row)?;
            }
            return Ok(cells);
        }
        let mut rows = table.rows().keeping_blanks();
        while rows.advance()? {
            cells.add_row(rows.line(), rows.iter())?;
        }
        Ok(cells)
    }

    fn add_row<'a>(&mut self, line: usize, row: impl Iterator<Item = &'a str>) -> Result<()> {
        let (start, mut end) = (self.texts.len(), self.texts.len());
        for cell in row {
            check_cells(self.texts.len() + 1)?;
            // White space alone can be a symbol.
            let trimmed = cell.trim();
            self.texts.push_field(if trimmed.is_empty() { cell } else { trimmed });
            end = if trimmed.is_empty() { end } else { self.texts.len() };
        }
        self.texts.truncate(end);
        self.rows.extend((end > start).then_some((line, end)));
        check_symbols(self.rows.len().saturating_sub(TOP_ROWS))
    }
}

/// The weights in `text`, whose cells end at `separator`.
pub fn read(text: &str, separator: Separator) -> Result<Weighted> {
    let table = Table::bare(text, separator);
    let Cells { texts, rows } = Cells::of(text, &table)?;
    let (cells, mut start) = (Vec::from_iter(&texts), 0);
    // Between spaces a comma separates numbers, so that it shows nothing about their notation.
    let notation = Table::bare(if separator == Separator::Spaces { "" } else { text }, separator);
    let numbers = &RefCell::new(Numbers::new(&notation, None, "weight"));
    let row =
        |(line, end)| Row { line, numbers, cells: &cells[std::mem::replace(&mut start, end)..end] };
    let mut rows: Vec<_> = rows.into_iter().map(row).collect();
    let first_filled = |row: &Row| row.cells.iter().position(|cell| !cell.is_empty());
    let margin = rows.iter().filter_map(first_filled).min().unwrap_or(0);
    rows.iter_mut().for_each(|row| row.cells = &row.cells[margin..]);
    let top = table.sample();
    by_shape(&rows, top[..title_rows(text, &top)].last().map_or(0, |row| table.line_of(row)))
}

/// Finds the header and the layout. The first `title_lines` have the shape of a title.
fn by_shape(rows: &[Row], title_lines: usize) -> Result<Weighted> {
    let has_numbers = |row: &Row| row.cells.iter().any(|cell| is_number(cell));
    let weight_column = |row: &Row| row.heading(&WEIGHT_HEADINGS).filter(|_| !has_numbers(row));
    let header = rows.iter().take(TOP_ROWS).rposition(|row| weight_column(row).is_some());
    // A title or header has no numbers in it, and is more than a lone symbol that lost its weight.
    let is_heading = |row: &&Row| {
        let is_data = |cell: &&str| is_number(cell) || cell.chars().count() == 1;
        !row.cells.iter().any(is_data)
            && (row.line <= title_lines || !row.cells.iter().any(|cell| has_digit(cell)))
    };
    let mut start = rows.iter().take_while(is_heading).count();
    if let [.., names, weights] = rows
        && start + 1 == rows.len()
        && names.line > title_lines
        && names.cells.len() == weights.cells.len()
        && weights.cells.len() > 1
        && weights.cells.iter().all(|cell| is_number(cell))
    {
        // These words head a column each, so they are the symbols.
        start -= 1;
    }
    let start = header.map_or(start, |header| header + 1);
    let data = &rows[start..];
    let Some(first) = data.first() else {
        return rows.last().map_or(Ok(vec![]), |row| Err(row.error("there are no weights here")));
    };
    let all_numbers =
        |rows: &[Row]| rows.iter().flat_map(|row| row.cells).all(|cell| is_number(cell));
    let width = first.cells.len();
    if let Some(header) = header.map(|header| &rows[header]).filter(|header| header.cells.len() > 1)
    {
        let weights = weight_column(header).unwrap_or(1);
        let symbols = header.heading(&SYMBOL_HEADINGS).unwrap_or(usize::from(weights == 0));
        columns(data, symbols, weights, header.cells.len())
    } else if let [names, weights] = data
        && !has_numbers(names)
        && width > 1
        && width == weights.cells.len()
        && weights.cells[1..].iter().all(|cell| is_number(cell))
        && (width > 2 || all_numbers(&data[1..]))
    {
        let headed = usize::from(weights.heading(&WEIGHT_HEADINGS) == Some(0));
        check_symbols(width - headed)?;
        (headed..width)
            .map(|column| Ok((names.cell(column)?.into(), weights.weight(column)?)))
            .collect()
    } else if width == 2 && !all_numbers(data) && (data.len() > 1 || !is_number(first.cells[0])) {
        let numbers_in =
            |column: usize| data.iter().filter(|row| row.cell(column).is_ok_and(is_number)).count();
        let weights = usize::from(numbers_in(1) >= numbers_in(0));
        columns(data, 1 - weights, weights, 2)
    } else if data.len() > 1 && data.iter().all(|row| row.cells.len() == 2) {
        Err(first.doubt("two columns of numbers need a header, such as symbol,weight"))
    } else {
        check_symbols(data.iter().map(|row| row.cells.len()).sum())?;
        let weights =
            data.iter().flat_map(|row| (0..row.cells.len()).map(|column| row.weight(column)));
        let named = |(weight, number): (Result<Decimal>, usize)| {
            Ok((number.to_string().as_str().into(), weight?))
        };
        weights.zip(1..).map(named).collect()
    }
}

fn columns(rows: &[Row], symbols: usize, weights: usize, width: usize) -> Result<Weighted> {
    check_symbols(rows.len())?;
    let entry = |row: &Row| match row.cells.len() {
        cells if cells > width => {
            Err(row.error(format!("expected {width} columns, but found {cells}")))
        }
        _ => Ok((row.cell(symbols)?.into(), row.weight(weights)?)),
    };
    let weighted: Weighted = rows.iter().map(entry).collect::<Result<_>>()?;
    if let (Some(last), Some(((symbol, total), rest))) = (rows.last(), weighted.split_last())
        && crate::text::is_total(&symbol.to_string())
        && (rest.iter().map(|(_, weight)| weight.to_f64()).sum::<f64>() / total.to_f64() - 1.0)
            .abs()
            < 1e-9
    {
        return Err(
            last.doubt("this row looks like a total; remove it, or move it up if it is a symbol")
        );
    }
    Ok(weighted)
}
