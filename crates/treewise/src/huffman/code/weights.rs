//! Lists of weights, as people type them and as spreadsheets save them.

use super::prefix::{MAX_SYMBOLS, check_size};
use super::{Decimal, Symbol};
use crate::{Error, Result};

const SEPARATORS: [char; 5] = [',', ';', '，', '；', '、'];
const JOINERS: [char; 3] = ['=', ':', '：'];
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

type Weighted = Vec<(Symbol, Decimal)>;

/// The symbols and weights in a text file, in its order. O(n). It may hold:
///
/// - numbers, such as `5,29,7`, whose symbols are named 1, 2, 3, …;
/// - pairs, such as `a=0.1, b=0.7`, or a JSON object;
/// - a table with a symbol and its weight in each row, separated by tabs, semicolons, commas, bars
///   or spaces, with or without a title and a header; or the same in two rows.
pub fn parse_weights(file: &[u8]) -> Result<Weighted> {
    let text = crate::text::decode(file)?;
    let text = if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text
    };
    let unbracketed = [('[', ']'), ('{', '}')]
        .into_iter()
        .find_map(|(open, close)| text.trim().strip_prefix(open)?.strip_suffix(close));
    let text = unbracketed.unwrap_or(&text);
    let is_blank = |line: &str| line.chars().all(|c| is_separator(c) || c == '"');
    let Some(last) = text.lines().rfind(|line| !is_blank(line)) else {
        return Err(Error::Input("there are no weights here".into()));
    };
    let after_joiner = last.rsplit_once(JOINERS).map(|(_, rest)| rest.trim_start());
    if after_joiner
        .is_some_and(|rest| !rest.starts_with(SEPARATORS) && !rest.trim_end().contains(['\t', '|']))
    {
        return pairs(text);
    }
    // A separator stands between two cells of the last row. The symbol `;` does not.
    let splits = |&separator: &char| {
        last.split(separator).filter(|cell| !matches!(*cell, "" | "\"")).count() > 1
    };
    let separator = ['\t', ';', '|', ','].into_iter().find(splits);
    table(rows(text, separator)?)
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || SEPARATORS.contains(&character)
}

fn has_digit(text: &str) -> bool {
    text.contains(|character: char| character.is_ascii_digit())
}

/// Whether `text` is meant as a number, be it one that cannot be a weight.
fn is_number(text: &str) -> bool {
    has_digit(text) && text.trim().chars().all(|c| c.is_ascii_digit() || ".,+-−eE%".contains(c))
}

fn pairs(text: &str) -> Result<Weighted> {
    // A name can be a joiner too.
    check_size(text.matches(JOINERS).take(2 * MAX_SYMBOLS + 2).count() / 2, 0)?;
    let mut weighted = vec![];
    for (line, number) in text.lines().zip(1..) {
        let is_title = line.trim().len() > 1 && !has_digit(line) && !line.contains('=');
        let mut rest = if weighted.is_empty() && is_title { "" } else { line };
        while !rest.chars().all(is_separator) {
            let (symbol, weight) =
                pair(&mut rest).map_err(|cause| Error::at_line(number, cause))?;
            weighted.push((symbol, weight));
            check_size(weighted.len(), 0)?;
        }
    }
    Ok(weighted)
}

/// Takes `name=weight` and the separator after it from the front of `rest`.
fn pair(rest: &mut &str) -> Result<(Symbol, Decimal)> {
    let no_weight = |name: &str| {
        let name: String = name.trim().chars().take(40).collect();
        Error::Input(format!("{name:?} is not of the form symbol=weight"))
    };
    let trimmed = rest.trim_start();
    let mut strings = serde_json::Deserializer::from_str(trimmed).into_iter::<String>();
    let (name, after) = if trimmed.starts_with('"')
        && let Some(Ok(name)) = strings.next()
    {
        (name, trimmed[strings.byte_offset()..].trim_start())
    } else {
        // The first character is part of the name whatever it is, as in `==3` or `,=3`.
        let joiner = rest.match_indices(JOINERS).map(|(at, _)| at).find(|&at| at > 0);
        let (name, after) = rest.split_at(joiner.ok_or_else(|| no_weight(rest))?);
        let name = if name.trim().is_empty() { name } else { name.trim() };
        let quoted = name.strip_prefix('\'').and_then(|name| name.strip_suffix('\''));
        match name.split_once(SEPARATORS) {
            Some((first, _)) if quoted.is_none() && name.chars().count() > 1 => {
                return Err(no_weight(first));
            }
            _ => (quoted.unwrap_or(name).to_owned(), after),
        }
    };
    let after = after.strip_prefix(JOINERS).ok_or_else(|| no_weight(&name))?.trim_start();
    let (weight, after) = after.split_once(is_separator).unwrap_or((after, ""));
    let spaced =
        after.trim_start().strip_prefix(SEPARATORS).filter(|next| !next.starts_with(JOINERS));
    *rest = spaced.unwrap_or(after);
    Ok((name.as_str().into(), weight.trim_matches('"').parse()?))
}

struct Row {
    line: usize,
    cells: Vec<String>,
}

impl Row {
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
        cell.map(String::as_str).ok_or_else(|| self.error("a symbol or its weight is missing"))
    }

    fn weight(&self, column: usize) -> Result<Decimal> {
        let cell = self.cell(column)?.trim();
        match cell.split_once(',') {
            Some((whole, fraction)) if whole.contains('.') || fraction.contains(['.', ',']) => {
                Err(self.error(format!("write the weight {cell} without marks between thousands")))
            }
            Some((whole, fraction)) if fraction.len() == 3 && !matches!(whole, "" | "0") => {
                Err(self.error(format!(
                    "the comma in {cell} could mean decimals or thousands; use a point or none"
                )))
            }
            _ => cell.replacen(',', ".", 1).parse().map_err(|cause| self.error(cause)),
        }
    }
}

/// The rows that are not empty, without the columns at their ends that are.
fn rows(text: &str, separator: Option<char>) -> Result<Vec<Row>> {
    // Counted first, so that an endless list is refused before it takes memory.
    let cells = text.split(|c| is_separator(c) || c == '|').take(4 * MAX_SYMBOLS + 4);
    check_size(cells.count() / 4, 0)?;
    let mut rows = vec![];
    let mut add = |line: usize, cells: &mut dyn Iterator<Item = &str>| {
        let trimmed =
            |cell: &str| if cell.trim().is_empty() { cell.into() } else { cell.trim().into() };
        let mut cells: Vec<String> = cells.map(trimmed).collect();
        cells.truncate(
            cells.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1),
        );
        rows.extend((!cells.is_empty()).then_some(Row { line, cells }));
        check_size(rows.len().saturating_sub(10), 0)
    };
    if let Some(separator) = separator {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(separator as u8).has_headers(false).flexible(true);
        for record in builder.from_reader(text.as_bytes()).records() {
            let record = record.map_err(|cause| Error::Input(cause.to_string()))?;
            let start = record.position().expect("a record that was read has a position");
            let blank_lines =
                text[start.byte() as usize..].bytes().take_while(|&byte| byte == b'\n');
            add(start.line() as usize + blank_lines.count(), &mut record.iter())?;
        }
    } else {
        for (line, number) in text.lines().zip(1..) {
            let cells = line.split(is_separator).filter(|cell| !cell.is_empty());
            add(
                number,
                &mut cells.map(|cell| {
                    cell.strip_prefix('"').and_then(|c| c.strip_suffix('"')).unwrap_or(cell)
                }),
            )?;
        }
    }
    let first_filled = |row: &Row| row.cells.iter().position(|cell| !cell.is_empty());
    let margin = rows.iter().filter_map(first_filled).min().unwrap_or(0);
    rows.iter_mut().for_each(|row| drop(row.cells.drain(..margin)));
    Ok(rows)
}

fn table(rows: Vec<Row>) -> Result<Weighted> {
    let has_numbers = |row: &Row| row.cells.iter().any(|cell| is_number(cell));
    let weight_column = |row: &Row| row.heading(&WEIGHT_HEADINGS).filter(|_| !has_numbers(row));
    let header = rows.iter().take(10).rposition(|row| weight_column(row).is_some());
    // A title has no numbers in it, and is more than a lone symbol that lost its weight.
    let is_title = |row: &&Row| {
        let is_data = |cell: &String| is_number(cell) || cell.chars().count() == 1;
        !row.cells.iter().any(is_data)
            && (row.cells.len() == 1 || !row.cells.iter().any(|cell| has_digit(cell)))
    };
    let start =
        header.map_or_else(|| rows.iter().take_while(is_title).count(), |header| header + 1);
    let data = &rows[start..];
    let Some(first) = data.first() else {
        return rows.last().map_or(Ok(vec![]), |row| Err(row.error("there are no weights here")));
    };
    let all_numbers =
        |rows: &[Row]| rows.iter().flat_map(|row| &row.cells).all(|cell| is_number(cell));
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
        (headed..width)
            .map(|column| Ok((names.cell(column)?.into(), weights.weight(column)?)))
            .collect()
    } else if width == 2 && !all_numbers(data) && (data.len() > 1 || !is_number(&first.cells[0])) {
        let numbers_in =
            |column: usize| data.iter().filter(|row| row.cell(column).is_ok_and(is_number)).count();
        let weights = usize::from(numbers_in(1) >= numbers_in(0));
        columns(data, 1 - weights, weights, 2)
    } else if data.len() > 1 && data.iter().all(|row| row.cells.len() == 2) {
        Err(first.error("two columns of numbers need a header, such as symbol,weight"))
    } else {
        check_size(data.iter().map(|row| row.cells.len()).sum(), 0)?;
        let weights =
            data.iter().flat_map(|row| (0..row.cells.len()).map(|column| row.weight(column)));
        let named = |(weight, number): (Result<Decimal>, usize)| {
            Ok((number.to_string().as_str().into(), weight?))
        };
        weights.zip(1..).map(named).collect()
    }
}

fn columns(rows: &[Row], symbols: usize, weights: usize, width: usize) -> Result<Weighted> {
    let entry = |row: &Row| match row.cells.len() {
        cells if cells > width => {
            Err(row.error(format!("expected {width} columns, but found {cells}")))
        }
        _ => Ok((row.cell(symbols)?.into(), row.weight(weights)?)),
    };
    let weighted: Weighted = rows.iter().map(entry).collect::<Result<_>>()?;
    if let (Some(last), Some(((symbol, total), rest))) = (rows.last(), weighted.split_last())
        && ["total", "sum", "合计"].contains(&symbol.to_string().to_lowercase().as_str())
        && (rest.iter().map(|(_, weight)| weight.to_f64()).sum::<f64>() / total.to_f64() - 1.0)
            .abs()
            < 1e-9
    {
        return Err(
            last.error("this row looks like a total; remove it, or move it up if it is a symbol")
        );
    }
    Ok(weighted)
}
