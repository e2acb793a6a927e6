//! Finding the header of a table of edges, or making sure that it has none.

use super::cells::LIST_SEPARATORS;
use super::sheet::MAX_COLUMNS;
use super::{Body, Builder, Layout, Sheet, columns, quoted};
use crate::graph::read::{Remedies, detect, doubt_at, error_at, literals};
use crate::table::{Row, Rows, Separator, Table, is_comment, is_number, title_rows};
use crate::text::is_total;
use crate::{InputKind, Result, Setting};

pub fn read(builder: &mut Builder) -> Result<()> {
    let (text, chosen) = (builder.text, builder.options.columns.as_ref());
    let (table, layout) = match find_header(text, chosen)? {
        Some(table) => {
            let header = table.header().expect("it was found");
            let (names, line) = (header.iter().map(str::to_owned).collect(), table.line_of(header));
            let sheet = Sheet { text, body: Body::Table(table.clone()) };
            (table, Layout::named(&sheet, names, chosen).map_err(|error| error.on_line(line))?)
        }
        None => headerless(builder)?,
    };
    super::read(builder, &Sheet { text, body: Body::Table(table) }, &layout)
}

/// The table under the first row that names the two `chosen` columns, or two usual ones.
pub fn find_header<'a>(text: &'a str, chosen: Option<&[String; 2]>) -> Result<Option<Table<'a>>> {
    let is_header = |row: &Row| {
        if row.written() > MAX_COLUMNS {
            return false;
        }
        let names_ends = match chosen {
            Some(names) => names.iter().all(|name| row.position(name).is_some()),
            None => columns::ends(row).is_some(),
        };
        names_ends && !row.iter().any(is_number)
    };
    let ends = |row: &Row| columns::ends(row).map(|ends| (ends.columns, ends.depends));
    let is_plain_pair = |row: &Row| {
        ends(row).is_some_and(|(at, _)| at.iter().all(|&c| columns::is_unmistakable(&row[c])))
    };
    let is_sure = |row: &Row| {
        chosen.is_some()
            || row.width() > 2
            || is_plain_pair(row)
            || ends(row).is_some_and(|ends| ends.1)
    };
    // Below edges, `start,end` is one more edge.
    let found = Table::headed(text, is_header)
        .or_else(|_| Table::headed(text, |row| is_header(row) && is_sure(row)))?;
    let is_split_below = |table: &Table| table.sample().first().is_none_or(|row| row.written() > 1);
    let is_commented =
        |table: &Table| table.header().is_some_and(|row| is_comment(&text[row.span.clone()]));
    if let Some(table) = found.filter(|table| !is_commented(table) || is_split_below(table)) {
        let header = table.header().expect("it was found");
        return if is_sure(header) {
            Ok(Some(table))
        } else {
            unless_named_again(text, table).map(Some)
        };
    }
    if detect::any_table(text).separator() != Separator::Spaces {
        return Ok(None);
    }
    // Between spaces, any words could be pairs.
    let Ok(Some(table)) = Table::bare(text, Separator::Spaces).find_header(is_header) else {
        return Ok(None);
    };
    let header = table.header().expect("it was found");
    let fits = table.sample().first().is_none_or(|row| row.width() >= header.width());
    if chosen.is_some() || header.is_quoted(0) || header.width() % 2 == 1 && fits {
        Ok(Some(table))
    } else if header.width() == 2 && is_plain_pair(header) {
        unless_named_again(text, table).map(Some)
    } else {
        Ok((header.width() > 2 && fits && !table.sample().is_empty()).then_some(table))
    }
}

/// Refuses a header such as `u,v` if nodes have its names, as it could then be an edge.
fn unless_named_again<'a>(text: &str, table: Table<'a>) -> Result<Table<'a>> {
    let header = table.header().expect("it has one");
    if !is_named_in(table.rows(), header) {
        return Ok(table);
    }
    let names = Setting::List(header.iter().take(2).map(str::to_owned).collect());
    let error = doubt_at(text, header.span.start, "this could be a header or an edge");
    Err(error.remedy("for a header", "columns", names).or_edges("for an edge", table.separator()))
}

/// Whether one of the first two cells of `row` is an end in any of these `rows`.
fn is_named_in(mut rows: Rows, row: &Row) -> bool {
    let is_own = |cell: &str| !cell.is_empty() && (cell == &row[0] || cell == &row[1]);
    while rows.advance().unwrap_or(false) {
        if rows.iter().take(2).any(is_own) {
            return true;
        }
    }
    false
}

/// Columns go by position, unless the first row may be a title or a header after all.
fn headerless<'a>(builder: &Builder<'a>) -> Result<(Table<'a>, Layout)> {
    let (text, chosen) = (builder.text, builder.options.columns.as_ref());
    let mut table = detect::any_table(text);
    let is_note = |row: &&Row| {
        is_comment(&text[row.span.clone()]) && !is_named_in(table.below(row).rows(), row)
    };
    if let Some(note) = table.sample().iter().take_while(is_note).last() {
        table = table.below(note);
    }
    let top = table.sample();
    let Some(first) = top.first() else { return Ok((table, Layout::numbered(2, None)?)) };
    let width = top.iter().find(|row| !row.cell(1).is_empty()).map_or(first.width(), Row::width);
    if let Some(chosen) = chosen {
        let width = top.iter().map(Row::width).max().unwrap_or(0);
        let absent = |_| {
            let cause = format!("no header has both {:?} and {:?}", chosen[0], chosen[1]);
            InputKind::NotFound.because(cause).on_line(table.line_of(first))
        };
        let layout = Layout::numbered(width, Some(chosen)).map_err(absent)?;
        return Ok((table, layout));
    }
    let (place, line, separator) = (first.span.start, table.line_of(first), table.separator());
    let by_number = |error: crate::Error, purpose| error.or_edges(purpose, Separator::Byte(b','));
    let is_word = |cell: &str| !cell.is_empty() && !is_number(columns::without_unit(cell).0);
    let is_alone =
        || !builder.counted && top.len() > 1 && !is_named_in(table.below(first).rows(), first);
    if first.iter().any(literals::is_unbalanced) {
        return Err(error_at(text, place, "this looks like a tuple; remove its brackets"));
    } else if top.iter().all(|row| row.width() < 2) {
        return Err(error_at(text, place, "no row has both a source and a target"));
    } else if (first.width() == 1 || title_rows(text, &top) > 0 && is_word(&first[0])) && is_alone()
    {
        let error = doubt_at(text, place, "this could be a title or a node");
        return Err(by_number(error.or_skip("to leave it out", line), "to keep it"));
    }
    let over_numbers = top.get(1).is_some_and(|row| !is_word(&row[2]));
    if width == 3
        && first.iter().take(3).all(is_word)
        && columns::weight(first) == Some(2)
        && over_numbers
    {
        return Ok((
            table.under(first),
            Layout::positional(first.iter().map(str::to_owned).collect()),
        ));
    }
    let pick = |cause| {
        doubt_at(text, place, cause).remedy(
            "to pick them, by name or by number",
            "columns",
            Setting::Any,
        )
    };
    if width > 3 || top.iter().any(|row| is_word(&row[2])) {
        return Err(pick("no header names the ends of edges; call them source and target"));
    } else if width == 3 && !builder.counted && has_index(&table) {
        return Err(pick("the first column could number the rows, or hold the sources"));
    } else if first.width() == 2
        && separator != Separator::Spaces
        && first.iter().take(2).all(is_word)
        && is_alone()
    {
        let cause =
            format!("{} and {} could be a header or an edge", quoted(&first[0]), quoted(&first[1]));
        let names = Setting::List(first.iter().take(2).map(str::to_owned).collect());
        let error = doubt_at(text, place, cause).remedy("for a header", "columns", names);
        return Err(by_number(error, "for an edge"));
    }
    let layout = Layout::numbered(width, None)?;
    Ok((table, layout))
}

/// Whether the first column counts the rows from 0, as pandas does, and the edges are no chain.
fn has_index(table: &Table) -> bool {
    let (mut rows, mut count, mut off_chain) = (table.rows(), 0_usize, false);
    while rows.advance().unwrap_or(false) {
        if rows.cell(0).parse() != Ok(count) {
            return false;
        }
        count += 1;
        off_chain |= ![Ok(count), Ok(0)].contains(&rows.cell(1).parse());
    }
    off_chain && count > 1
}

/// Refuses a row that may have lost a separator, or may add up the others.
#[inline]
pub(super) fn check_row(table: &Table, row: &Row, layout: &Layout) -> Result<()> {
    let (written, expected) = (row.written(), layout.names.len());
    let [source, target] = [&row[layout.source], &row[layout.targets[0]]];
    if written == expected && !target.is_empty() {
        return Ok(());
    }
    let malformed = |cause: &str| Err(InputKind::Malformed.because(cause));
    // Spaces and lists are usual in a table of dependencies.
    let joins = |c: char| {
        !layout.depends && (matches!(c, ' ' | '\t' | '.') || LIST_SEPARATORS.contains(&c))
    };
    let lacks_cells = || {
        let weight = layout.usual_weight();
        table.separator() == Separator::Spaces
            || !layout.names[written].is_empty()
                && (weight.is_some_and(|at| at >= written)
                    || source.contains(joins)
                    || target.contains(joins))
    };
    if layout.source.max(layout.targets[0]) >= written {
        malformed("expected a source and a target, separated as above")
    } else if row.width() > expected || written < expected && !target.is_empty() && lacks_cells() {
        malformed(&format!("this row has {written} cells, but the first has {expected}"))
    } else if target.is_empty()
        && is_total(source)
        && row.iter().any(is_number)
        && !table.below(row).rows().advance()?
    {
        let cause = "this row looks like a total; remove it, or move it up if it is a node";
        Err(InputKind::Ambiguous.because(cause))
    } else {
        Ok(())
    }
}
