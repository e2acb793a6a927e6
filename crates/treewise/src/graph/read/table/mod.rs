//! CSV and TSV: an edge a row.

mod header;
mod layout;
mod rows;

use foldhash::HashSet;

use super::{Builder, Role, quoted};
use crate::graph::{First, Weight};
use crate::{Error, Result};
use layout::Layout;
pub(super) use layout::has_header;
use rows::Rows;

/// A cell of dependencies may list several.
const LIST_SEPARATORS: [char; 3] = [',', ';', '|'];

pub(super) fn read(builder: &mut Builder) -> Result<()> {
    let (text, options) = (builder.text, builder.options);
    let layout = Layout::of(text, options.columns.as_ref())?;
    let weights = layout.weight_column(text, &options.weights)?;
    let rules = options.drop.iter().map(|rule| Ok((layout.column(&rule.key)?, rule)));
    let rules = rules.collect::<Result<Vec<_>>>()?;
    if layout.ends.depends {
        builder.first = First::Target;
    }
    let like_lists = sources_like_lists(text, &layout);
    let mut decimals = DecimalMark { separator: layout.separator, seen: None };
    let mut rows = Rows::new(text, layout.start, layout.separator);
    while rows.advance() {
        if layout.start > 0 && rows.row == layout.names {
            continue;
        }
        let [source, target] = ends_of(&rows, &layout)?;
        builder.queue(source, Role::Source)?;
        let dropped = rules.iter().any(|&(column, rule)| rule.matches(rows.cell(column)));
        if target.is_empty() {
            continue;
        }
        let weight = weights.filter(|_| !dropped).map(|column| decimals.parse(rows.cell(column)));
        let weight = weight.transpose().map_err(|cause| rows.error(cause))?;
        let role = if dropped { Role::Bystander } else { Role::Target(weight) };
        if layout.ends.depends && !like_lists.contains(target) {
            let mut listed =
                target.split(LIST_SEPARATORS).map(str::trim).filter(|name| !name.is_empty());
            listed.try_for_each(|name| builder.queue(name, role))?;
        } else {
            builder.queue(target, role)?;
        }
    }
    Ok(())
}

/// The sources whose names look like lists, and so are not split where others depend on them.
fn sources_like_lists(text: &str, layout: &Layout) -> HashSet<String> {
    let (mut rows, mut sources) =
        (Rows::new(text, layout.start, layout.separator), HashSet::default());
    while layout.ends.depends && rows.advance() {
        let source = rows.cell(layout.ends.columns[0]);
        sources.extend(source.contains(LIST_SEPARATORS).then(|| source.to_owned()));
    }
    sources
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
