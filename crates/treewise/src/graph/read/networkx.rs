//! The text files of networkx: edge lists with attributes, and the header of adjacency lists.

use super::table::{self, Layout, Records};
use super::{Builder, dot, error_at, literals, pairs, start_of};
use crate::Result;

/// Whether `text` starts with the comments of `write_adjlist`: a command line and a time.
pub(super) fn is_adjacency_list(text: &str) -> bool {
    text.starts_with('#') && text.lines().nth(1).is_some_and(|line| line.starts_with("# GMT "))
}

/// Whether `text` is from `write_multiline_adjlist`, in which a node is followed by its degree.
pub(super) fn is_multiline(text: &str) -> bool {
    let mut lines = pairs::content(text).skip(1).peekable();
    lines.peek().is_some() && lines.clone().all(|line| line.trim_end().ends_with(" 0"))
        || lines.any(has_attributes)
}

/// Whether `text` is an edge list, even if it starts like DOT with `graph a {}`.
pub(super) fn is_edge_list(text: &str) -> bool {
    let lines = || pairs::content(text).take(2);
    lines().all(has_attributes)
        && lines().any(|line| line.contains("{'") || !dot::starts_graph(line))
}

/// Whether `line` ends in a dictionary: `a b {'weight': 3}`.
pub(super) fn has_attributes(line: &str) -> bool {
    parts(line).is_some()
}

/// The names, what separates them, and what is inside the braces.
fn parts(line: &str) -> Option<(&str, char, &str)> {
    let (names, inside) = line.trim().strip_suffix('}')?.split_once('{')?;
    let separator = names.chars().next_back().filter(|c| " \t,;|".contains(*c))?;
    (inside.is_empty() || inside.contains(": ")).then_some((names, separator, inside))
}

pub(super) fn read_edge_list(builder: &mut Builder) -> Result<()> {
    let (text, mut records) = (builder.text, Records::with_ends());
    for line in pairs::content(text) {
        builder.meter.tick()?;
        let place = start_of(text, line);
        let malformed = || error_at(text, place, "expected two names and {attributes}, as above");
        let (names, separator, inside) = parts(line).ok_or_else(malformed)?;
        let separator = [separator as u8];
        let mut names = literals::split(names, &separator)
            .map(|name| start_of(text, name)..start_of(text, name) + name.len());
        let (Some(source), Some(target), None) = (names.next(), names.next(), names.next()) else {
            return Err(error_at(text, place, "expected two names before the attributes"));
        };
        records.start_edge(place, text[source].into(), text[target].into());
        for entry in literals::split(inside, b",") {
            let key = literals::split(entry, b":").next().filter(|key| entry.starts_with(key));
            let value = key.and_then(|key| entry[key.len()..].trim_start().strip_prefix(':'));
            let (key, value) = key.zip(value).ok_or_else(malformed)?;
            records.add(&literals::value(key), literals::value(value.trim()), true)?;
        }
    }
    let layout = Layout::of_edges(&records, false);
    table::read(builder, &records.into_sheet(text), &layout)
}
