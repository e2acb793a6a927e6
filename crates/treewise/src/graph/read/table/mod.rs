//! Edges from records with named values. Tables, JSON, GraphML and Mermaid share these rules.

mod cells;
pub(super) mod delimited;
mod layout;
mod sheet;
mod values;

use cells::Cells;
pub(super) use layout::Layout;
use sheet::Body;
pub(super) use sheet::{Record, Records, Sheet};
use values::{Amounts, Rules};

use super::{Builder, Role, columns, doubt_at, quoted};
use crate::graph::Weight;
use crate::{Error, InputKind, Result};

/// Adds the edges of each record.
pub(super) fn read(builder: &mut Builder, sheet: &Sheet, layout: &Layout) -> Result<()> {
    if matches!(&sheet.body, Body::Records(records) if records.len() == 0) {
        return Ok(());
    }
    builder.first = layout.first;
    let (cells, mut rules) = (Cells::new(sheet, layout)?, Rules::new(builder, sheet, layout)?);
    let repeated_header = sheet.scan(|record| {
        let source = cells.name(record, layout.source);
        if let (Record::Row(row), Body::Table(table)) = (record, &sheet.body) {
            delimited::check_row(table, row, layout)?;
        }
        if source.is_empty() {
            return Err(InputKind::Malformed.because("the source is empty"));
        }
        builder.queue(source, Role::Source)?;
        cells.targets(record, |target| rules.add_edge(builder, record, target))?;
        Ok(true)
    })?;
    let header = [&layout.names[layout.source], &layout.names[layout.targets[0]]];
    if let Some(place) = repeated_header
        && builder.names().any(|name| header.iter().any(|column| *column == name))
    {
        let cause = "this could be an edge or the header again; rename the columns, or remove it";
        return Err(doubt_at(sheet.text, place, cause));
    }
    cells.check(builder)?;
    rules.durations.map_or(Ok(()), |amounts| read_durations(builder, sheet, &cells, amounts))
}

/// As [`read`], for a format that has listed its nodes. An edge to any other node is refused.
pub(super) fn read_among_declared(
    builder: &mut Builder,
    sheet: &Sheet,
    layout: &Layout,
) -> Result<()> {
    let declared = builder.names().count();
    read(builder, sheet, layout)?;
    let Some(unknown) = builder.names().nth(declared).filter(|_| declared > 0) else {
        return Ok(());
    };
    let error =
        || InputKind::NotFound.because(format!("{} is not among the nodes", quoted(unknown)));
    let ends = [layout.source, layout.targets[0]];
    sheet.scan(|record| {
        if ends.iter().any(|&end| record.cell(end) == unknown) { Err(error()) } else { Ok(true) }
    })?;
    Err(error())
}

fn read_durations(
    builder: &mut Builder,
    sheet: &Sheet,
    cells: &Cells,
    mut amounts: Amounts,
) -> Result<()> {
    let mut durations: Vec<Option<Weight>> = vec![None; builder.names().count()];
    sheet.scan(|record| {
        let task = cells.name(record, cells.layout.source);
        let known = &mut durations[builder.node(task)? as usize];
        // A task with several rows may state its duration once.
        if record.cell(amounts.column).is_empty() {
            return Ok(true);
        }
        let duration = amounts.weight(record)?;
        match known.replace(duration).filter(|&earlier| earlier != duration) {
            Some(earlier) => Err(Error::invalid(format!(
                "{} has the durations {earlier} and {duration}",
                quoted(task)
            ))),
            None => Ok(true),
        }
    })?;
    if let Some(node) = durations.iter().position(Option::is_none) {
        let task = quoted(builder.names().nth(node).unwrap_or_default());
        return Err(Error::invalid(format!("the task {task} has no duration")));
    }
    builder.durations = Some(durations.into_iter().flatten().collect());
    Ok(())
}
