//! Names in text meant for people and pipes.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;

use anyhow::Result;
use serde::Serialize;
use treewise::graph::{Edge, Graph, Names};

use crate::output::{self, Output};
use crate::session::Session;

/// Whether standard output is a terminal.
pub static ON_TERMINAL: LazyLock<bool> = LazyLock::new(|| io::stdout().is_terminal());

/// A name for standard output: harmless on a terminal, and exact anywhere else.
pub fn name(name: &str) -> Cow<'_, str> {
    if *ON_TERMINAL { treewise::text::printable(name) } else { name.into() }
}

/// `a -> b -> c`.
pub fn chain(names: &[&str]) -> String {
    name(&names.join(" -> ")).into_owned()
}

/// `a -> b -> a`.
pub fn cycle(names: &[&str]) -> String {
    chain(&[names, &names[..1]].concat())
}

/// `a b "c d"`: names that need it are quoted as in JSON.
pub fn row(names: &[&str]) -> String {
    let mut row = String::new();
    for &item in names {
        row += if row.is_empty() { "" } else { " " };
        if item.is_empty() || item.starts_with('"') || item.contains(char::is_whitespace) {
            row += &serde_json::Value::from(item).to_string();
        } else {
            row += item;
        }
    }
    name(&row).into_owned()
}

/// Up to `most` of the `edges`, one a line after `indent`.
pub fn edge_lines(
    output: &mut Output,
    indent: &str,
    edges: &[[&str; 2]],
    most: usize,
) -> io::Result<()> {
    edges.iter().take(most).try_for_each(|ends| writeln!(output, "{indent}{}", chain(ends)))?;
    match edges.len().saturating_sub(most) {
        0 => Ok(()),
        more => writeln!(output, "{indent}and {more} more (see --json)"),
    }
}

/// `1 edge`, `2 edges`.
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// A [`row`] a line.
pub fn rows<'a>(
    output: &mut Output,
    mut rows: impl Iterator<Item = &'a [&'a str]>,
) -> io::Result<()> {
    rows.try_for_each(|names| writeln!(output, "{}", row(names)))
}

/// A name a line. One that has a line break in it is quoted as in JSON.
pub fn column(output: &mut Output, names: &[&str]) -> io::Result<()> {
    names.iter().try_for_each(|item| {
        let line = if item.contains('\n') { row(&[item]).into() } else { name(item) };
        output.write_all(line.as_bytes())?;
        output.write_all(b"\n")
    })
}

/// A JSON object of one field.
pub fn json_field<T>(name: &'static str, value: T) -> BTreeMap<&'static str, T> {
    [(name, value)].into()
}

/// Prints `value` as JSON if that was asked for, and otherwise lets `text` write it.
pub fn answer<T: Serialize>(
    session: &Session,
    value: &T,
    text: impl FnOnce(&mut Output, &T) -> io::Result<()>,
) -> Result<()> {
    output::print(|out| {
        Ok(if session.json { output::json_line(out, value) } else { text(out, value) }?)
    })
}

/// `a -> b`, `a -- b`, or with its weight `a -> b (2.5)`.
pub fn edge(graph: &Graph, names: &Names, edge: Edge) -> String {
    let [from, to] = graph.ends()[edge as usize].map(|node| name(&names[node]));
    let line = if graph.is_directed() { "->" } else { "--" };
    if graph.is_weighted() {
        format!("{from} {line} {to} ({})", graph.weight(graph.units(edge)))
    } else {
        format!("{from} {line} {to}")
    }
}
