//! Formats that are not read. A refusal names the one that it sees.

use super::{pairs, start_of, unsupported_at};
use crate::table::is_number;
use crate::{Error, InputKind, Result};

const SAMPLE_LINES: usize = 50;
const BINARY: [(&[u8], &str); 11] = [
    (b"PK\x03\x04", "a zip archive or an Excel workbook"),
    (b"\xd0\xcf\x11\xe0", "an Excel workbook"),
    (b"\x1f\x8b", "gzip inside gzip"),
    (b"\x28\xb5\x2f\xfd", "a zstd file"),
    (b"\xfd7zXZ", "an xz file"),
    (b"%PDF-", "a PDF document"),
    (b"\x89PNG", "a PNG image"),
    (b"\x93NUMPY", "a NumPy array"),
    (b"PAR1\x15", "a Parquet file"),
    (b"SQLite format 3\0", "an SQLite database"),
    (b"\x80", "a Python pickle"),
];

fn not_read(format: &str) -> String {
    format!("this looks like {format}, which is not read; export it as CSV, DOT, GraphML or JSON")
}

/// The refusal of `format`, seen at byte `place` of `text`.
pub(super) fn refusal(text: &str, place: usize, format: &str) -> Error {
    unsupported_at(text, place, not_read(format))
}

pub(super) fn refuse_binary(bytes: &[u8]) -> Result<()> {
    let is_bzip2 = bytes.starts_with(b"BZh") && bytes.get(4..10) == Some(b"1AY&SY");
    let known = BINARY.iter().find(|(magic, _)| bytes.starts_with(magic)).map(|known| known.1);
    match known.or(is_bzip2.then_some("a bzip2 file")) {
        Some(format) => Err(InputKind::Unsupported.because(not_read(format)).on_line(1)),
        None => Ok(()),
    }
}

pub(super) fn refuse_text(text: &str) -> Result<()> {
    let sample: Vec<_> = pairs::content(text).take(SAMPLE_LINES).collect();
    let first = sample.first().map(|first| (*first, by_start(first.trim(), &sample)));
    let others = sample.iter().map(|line| (*line, by_line(line)));
    let yaml = sample.windows(2).map(|two| (two[1], is_yaml(two[0], two[1]).then_some("YAML")));
    match first.into_iter().chain(others).chain(yaml).find_map(|(line, seen)| Some((line, seen?))) {
        Some((line, format)) => Err(refusal(text, start_of(text, line), format)),
        None if is_lgl(text) => Err(refusal(text, 0, "LGL")),
        None => Ok(()),
    }
}

fn by_start(first: &str, sample: &[&str]) -> Option<&'static str> {
    let starts =
        |start: &str| first.get(..start.len()).is_some_and(|s| s.eq_ignore_ascii_case(start));
    let words = || sample.iter().flat_map(|line| line.split_ascii_whitespace());
    let problem = sample.iter().find(|line| !matches!(line.as_bytes(), [b'c'] | [b'c', b' ', ..]));
    let problem: Vec<_> = problem.iter().flat_map(|line| pairs::words(line)).take(5).collect();
    Some(match () {
        _ if starts("*vertices") || starts("*network") => "Pajek",
        _ if starts("%%MatrixMarket") => "Matrix Market",
        _ if starts("LEDA.GRAPH") => "LEDA",
        _ if starts(">>graph6<<") || starts(">>sparse6<<") => "graph6",
        _ if starts("\\documentclass") || starts("\\begin{") => "LaTeX",
        _ if starts("@start") => "PlantUML",
        _ if starts("SPDXVersion:") => "SPDX as tags and values",
        _ if starts("nodedef>") => "GDF",
        _ if starts("[INFO]") => "Maven's log",
        _ if starts("%YAML") || first == "---" || first.starts_with("- ") => "YAML",
        _ if words().zip(words().skip(1)).take(200).any(|two| two == ("graph", "[")) => "GML",
        _ if matches!(problem[..], ["p", kind, nodes, edges]
            if !is_number(kind) && is_number(nodes) && is_number(edges)) =>
        {
            "DIMACS"
        }
        _ => return None,
    })
}

fn by_line(line: &str) -> Option<&'static str> {
    let line = line.trim_start();
    let is_branch = line.starts_with(['├', '└', '╟', '╙', '┣', '┗'])
        || ["|-- ", "`-- ", "+- ", "+-- ", "\\- ", "+--- "].iter().any(|b| line.starts_with(b));
    (is_branch && !line.trim_end().ends_with(['|', '+'])).then_some("a drawn tree")
}

/// Whether `line` opens a block that `next` is in.
fn is_yaml(line: &str, next: &str) -> bool {
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let is_entry = next.contains(": ") || next.trim_end().ends_with(':');
    line.trim_end().ends_with(':')
        && (next.trim_start().starts_with("- ") || is_entry && indent(next) > indent(line))
}

/// LGL names a node after `# `, and lists a neighbor and its weight on each line below.
fn is_lgl(text: &str) -> bool {
    let mut lines = text.lines().take(SAMPLE_LINES).map(|line| line.trim_end().split(' '));
    let (mut heads, mut neighbors) = (vec![], vec![]);
    let fits = lines.all(|mut words| match (words.next(), words.next(), words.next()) {
        (Some("#"), Some(head), None) => (heads.push(is_number(head)), true).1,
        (Some(name), weight, None) if !heads.is_empty() && weight.is_none_or(is_number) => {
            (neighbors.push(is_number(name)), true).1
        }
        _ => false,
    });
    // `# edges` above pairs of numbers is a comment.
    fits && !heads.is_empty() && (heads.contains(&true) || !neighbors.contains(&true))
}
