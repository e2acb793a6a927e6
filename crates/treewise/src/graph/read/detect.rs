//! The format of a file, from its content. Each reader refuses what it does not understand, so a
//! wrong guess is an error and not another graph.

use super::{Format, dot, error_at, pairs, table};
use crate::Result;

const SAMPLE_LINES: usize = 20;

pub(super) fn format(text: &str) -> Result<Format> {
    let start = text.trim_start();
    if start.starts_with(['{', '[']) {
        return Ok(Format::Json);
    }
    if dot::starts_graph(text) {
        return Ok(Format::Dot);
    }
    let refuse = |cause| Err(error_at(text, text.len() - start.len(), cause));
    if start.starts_with('<')
        && (start[1..].starts_with(['?', '!']) || start.contains("</") || start.contains("/>"))
    {
        return refuse("this looks like XML or HTML; export the graph as CSV, DOT or JSON");
    }
    if table::has_header(text) {
        return Ok(Format::Csv);
    }
    let content =
        || text.lines().filter(|line| !line.trim().is_empty() && !pairs::is_comment(line));
    let sample: Vec<_> = content().take(SAMPLE_LINES).collect();
    let all = |test: &dyn Fn(&str) -> bool| sample.iter().all(|line| test(line));
    let words = |line: &str| line.split_ascii_whitespace().count();
    let Some(first) = sample.iter().find(|line| !line.starts_with('#')).or(sample.first()) else {
        return Ok(Format::Pairs);
    };
    if first.ends_with('\\')
        || first.split_ascii_whitespace().any(|word| word.ends_with(':') && !word.ends_with("::"))
    {
        return Ok(Format::Make);
    }
    if first.contains("->") {
        return Ok(Format::Pairs);
    }
    if all(&|line| line.contains('\t')) {
        // Where names have spaces, the tabs must be what separates them.
        let spaced = |line: &str| line.split('\t').any(|cell| cell.trim().contains(' '));
        if !all(&|line| words(line) % 2 == 0) || text.contains(' ') && content().any(spaced) {
            return Ok(Format::Csv);
        }
    } else if let Some(separator) = [',', ';', '|'].into_iter().find(|&c| first.contains(c)) {
        let inside =
            |word: &str| !word.starts_with([separator, '"']) && !word.ends_with([separator, '"']);
        if !all(&|line| words(line) % 2 == 0 && line.split_ascii_whitespace().all(inside)) {
            return Ok(Format::Csv);
        }
        if all(&|line| line.contains(separator)) {
            return refuse("this could be pairs or CSV; say which with --format");
        }
    }
    Ok(if all(&is_go_requirement) && !first_word(first).contains('@') {
        Format::Go
    } else {
        Format::Pairs
    })
}

fn first_word(line: &str) -> &str {
    line.split_ascii_whitespace().next().unwrap_or_default()
}

/// Whether `line` is `MODULE MODULE@v1.2.3`, or requires a version of Go itself.
fn is_go_requirement(line: &str) -> bool {
    let mut words = line.split_ascii_whitespace().skip(1);
    match (words.next().and_then(|word| word.split_once('@')), words.next()) {
        (Some(("go" | "toolchain", _)), None) => true,
        (Some((_, version)), None) => {
            matches!(version.as_bytes(), [b'v', b'0'..=b'9', ..])
                && version.matches('.').count() >= 2
        }
        _ => false,
    }
}
