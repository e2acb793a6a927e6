//! Adjacency matrices. The entry in row `a` and column `b` is the weight of the edge from `a` to `b`.

use foldhash::HashMap;

use super::{Builder, Remedies, Weights, columns, detect, doubt_at, error_at, start_of};
use crate::Result;
use crate::graph::{Node, Weight};
use crate::table::{Numbers, Row, Table, is_number};

/// The most rows above a matrix: a title, its size and its labels.
const MOST_ABOVE: usize = 3;

/// Whether a square of these `entries`, row by row, is a likelier matrix than list of edges: its
/// diagonal is empty, it holds only 0 and 1, or it is mostly 0.
pub fn could_be_matrix(side: usize, entries: &[f64]) -> bool {
    let is_absent = |entry: &&f64| **entry == 0.0 || entry.is_infinite();
    // `0 1` above `1 0` is the same graph either way.
    entries != [0.0, 1.0, 1.0, 0.0]
        && (entries.iter().step_by(side + 1).all(|entry| is_absent(&entry))
            || entries.iter().all(|&entry| entry == 0.0 || entry == 1.0)
            || 2 * entries.iter().filter(is_absent).count() > side * side)
}

/// `[[0, 1], [0, 0]]` as lines of numbers.
pub(super) fn without_brackets(text: &str) -> String {
    text.replace(['\n', '\r', '[', ','], " ").replace(']', "\n")
}

fn is_infinite(cell: &str) -> bool {
    ["inf", "infinity", "∞"].iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// The value of an entry, near enough to judge the matrix by.
fn roughly(cell: &str) -> Option<f64> {
    match cell {
        "" | "-" | "." | "0" | "False" | "false" | "FALSE" => Some(0.0),
        "1" | "True" | "true" | "TRUE" => Some(1.0),
        _ if is_infinite(cell) => Some(f64::INFINITY),
        _ => is_number(cell).then(|| cell.replace(',', ".").parse().unwrap_or(2.0)),
    }
}

/// Where a square of entries stands.
struct Square<'a> {
    /// Its rows, without the labels above them.
    table: Table<'a>,
    side: usize,
    /// The labels above the columns, in their order.
    column_labels: Option<Vec<String>>,
    has_row_labels: bool,
    /// The last row above it that is no header.
    above: Option<Row<'a>>,
    start: usize,
}

impl<'a> Square<'a> {
    fn find(text: &'a str) -> Option<Self> {
        let table = detect::any_table(text);
        let top = table.sample();
        let width = top.last()?.written();
        let first = top.iter().take(MOST_ABOVE + 1).position(|row| row.written() == width)?;
        let below =
            |rows: usize| rows.checked_sub(1).map_or(table.clone(), |last| table.below(&top[last]));
        let (mut rows, mut heads) = (below(first).rows(), vec![]);
        while rows.advance().ok()? {
            (rows.written() == width && heads.len() <= width).then_some(())?;
            heads.push(rows.cell(0).to_owned());
        }
        let labels =
            |row: &Row, from| Some(row.iter().skip(from).map(str::to_owned).collect::<Vec<_>>());
        let are_same = |labels: &Option<Vec<String>>, heads: &[String]| {
            let [mut a, mut b] = [labels.as_deref().unwrap_or_default(), heads].map(<[_]>::to_vec);
            a.sort_unstable();
            b.sort_unstable();
            !b.is_empty() && a == b && a.windows(2).all(|two| two[0] != two[1]) && !a[0].is_empty()
        };
        let beside_corner = labels(&top[first], 1);
        let without_corner = top[..first].last().and_then(|row| labels(row, 0));
        let (skipped, titles, column_labels, has_row_labels) = match heads.len() {
            count
                if count == width
                    && !is_number(&heads[0])
                    && are_same(&beside_corner, &heads[1..]) =>
            {
                (first + 1, first, beside_corner, true)
            }
            count if count == width => (first, first, None, false),
            count if count == width + 1 => (first + 1, first, labels(&top[first], 0), false),
            count if count + 1 != width => return None,
            _ if are_same(&without_corner, &heads) => (first, first - 1, without_corner, true),
            _ if heads.iter().all(|head| roughly(head).is_none()) => (first, first, None, true),
            _ => return None,
        };
        Some(Self {
            table: below(skipped),
            side: width - usize::from(has_row_labels),
            column_labels,
            has_row_labels,
            above: top[..titles].last().cloned(),
            start: top[titles].span.start,
        })
    }

    /// Every entry roughly, or the byte of the first row that has something else.
    fn entries(&self) -> Result<Vec<f64>, usize> {
        let (mut rows, mut entries) = (self.table.rows(), vec![]);
        while rows.advance().unwrap_or(false) {
            for cell in rows.iter().skip(usize::from(self.has_row_labels)) {
                entries.push(roughly(cell).ok_or(rows.span.start)?);
            }
        }
        Ok(entries)
    }
}

/// Whether `text` can only be a matrix. Fails if it could as well be edges.
pub(super) fn is_sure(text: &str) -> Result<bool> {
    let Some(square) = Square::find(text) else { return Ok(false) };
    let Square { side, has_row_labels, .. } = square;
    let Ok(entries) = square.entries() else { return Ok(false) };
    let labels = square.column_labels.as_deref();
    if has_row_labels && labels.is_some() {
        return Ok(true);
    }
    let is_header =
        labels.is_some_and(|all| columns::ends(all.iter().map(String::as_str)).is_some());
    let counts_from = |first: usize| {
        labels.is_some_and(|all| {
            all.iter().map(|label| label.parse().ok()).eq((first..first + side).map(Some))
        })
    };
    let are_numbers = labels.is_some_and(|all| all.iter().any(|label| is_number(label)));
    if side < 2
        || !could_be_matrix(side, &entries)
        || is_header && side < 4
        || are_numbers && (side == 2 || !counts_from(0) && !counts_from(1))
    {
        return Ok(false);
    }
    let is_size = |row: &Row| row.width() == 1 && row.cell(0).parse() == Ok(side);
    let is_sized = square.above.as_ref().is_some_and(is_size) && side != 3;
    if (side > 3 || is_sized && side > 2) && !is_header && !has_row_labels && !are_numbers {
        return Ok(true);
    }
    let error =
        doubt_at(text, square.start, "this could be an adjacency matrix or a list of edges");
    let error = error.or_format("for a matrix", "matrix");
    let are_edges = square.above.is_none() && side <= 3 && (labels.is_none() || are_numbers);
    Err(if are_edges { error.or_edges("for edges", square.table.separator()) } else { error })
}

pub(super) fn read(builder: &mut Builder) -> Result<()> {
    builder.expect_only_kinds(&[])?;
    let text = builder.text;
    let Some(square) = Square::find(text) else {
        let cause = "this is no square matrix, or its rows and columns have different labels";
        return Err(error_at(text, start_of(text, text.trim_start()), cause));
    };
    let entries =
        square.entries().map_err(|place| error_at(text, place, "an entry is no number"))?;
    let (side, skipped) = (square.side, usize::from(square.has_row_labels));
    let (mut rows, mut sources) = (square.table.rows(), Vec::with_capacity(side));
    while rows.advance()? {
        let number = sources.len().to_string();
        let label = square.column_labels.as_ref().map_or(&number, |labels| &labels[sources.len()]);
        let node = builder.node(if square.has_row_labels { rows.cell(0) } else { label })?;
        if node as usize != sources.len() {
            return Err(rows.error("two nodes have the same label"));
        }
        sources.push(node);
    }
    let targets: Vec<Node> = match &square.column_labels {
        Some(labels) => labels.iter().map(|label| builder.node(label)).collect::<Result<_>>()?,
        None => sources,
    };
    // Where infinity marks the missing edges, 0 is a weight like any other.
    let zero_is_edge = entries.iter().any(|entry| entry.is_infinite());
    let is_weighted = builder.options.weights == Weights::Usual
        && (zero_is_edge || entries.iter().any(|&entry| entry != 0.0 && entry != 1.0));
    let (mut rows, mut numbers) =
        (square.table.rows(), Numbers::new(&square.table, None, "weight"));
    // An undirected edge stands on both sides of the diagonal.
    let mut unmirrored = HashMap::default();
    for (from, entries) in (0..).zip(entries.chunks(side)) {
        rows.advance()?;
        builder.control.check()?;
        for ((cell, &entry), &to) in rows.iter().skip(skipped).zip(entries).zip(&targets) {
            if entry.is_infinite()
                || entry == 0.0 && !(zero_is_edge && from != to && is_number(cell))
            {
                continue;
            }
            if builder.options.undirected {
                if unmirrored.remove(&[to, from]) == Some(entry) {
                    continue;
                }
                unmirrored.insert([from, to], entry);
            }
            if is_weighted || entry < 0.0 {
                let weight = numbers.parse(cell).and_then(Weight::try_from);
                builder.weigh(builder.ends.len(), weight.map_err(|error| rows.locate(error))?);
            }
            builder.ends.push([from, to]);
        }
    }
    Ok(())
}
