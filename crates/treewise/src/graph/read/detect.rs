//! The format of a file, from its syntax. Almost any text could pass for pairs or a table, so each
//! of those readers also refuses the signs of something else.

use super::table::delimited;
use super::{Format, ReadOptions, Remedies, doubt_at, start_of};
use super::{dot, foreign, json, lists, mermaid, networkx, packages, pairs};
use crate::Result;
use crate::table::{Separator, Table};

const SAMPLE_LINES: usize = 20;

/// The format that the options or the first bytes name, if they do.
pub(super) fn by_signature(text: &str, options: &ReadOptions) -> Result<Option<Format>> {
    let start = text.trim_start();
    let format = match options.format {
        Some(Format::Json) => return json::format(text).map(Some),
        Some(format) => format,
        None if dot::starts_graph(text) && !networkx::is_edge_list(text) => Format::Dot,
        None if mermaid::is_flowchart(text) => Format::Mermaid,
        None if networkx::is_adjacency_list(text) => Format::Adjacency,
        None if is_xml(start) => return xml_format(text).map(Some),
        None => match packages::lock_format(text)? {
            Some(format) => format,
            None if start.starts_with(['{', '[']) && !start.starts_with("[INFO]") => {
                json::format(text)?
            }
            None if options.columns.is_some() => Format::Csv,
            None => return foreign::refuse_text(text).map(|()| None),
        },
    };
    Ok(Some(format))
}

fn is_xml(start: &str) -> bool {
    start.strip_prefix('<').is_some_and(|rest| {
        rest.starts_with(['?', '!']) || rest.contains("</") || rest.contains("/>")
    })
}

fn xml_format(text: &str) -> Result<Format> {
    let start = &text[..text.floor_char_boundary(1 << 12)];
    let known =
        [("<gexf", "GEXF"), ("<bom", "CycloneDX in XML"), ("<svg", "SVG"), ("<html", "HTML")];
    let format = known.iter().find(|(root, _)| start.contains(root)).map_or("XML", |known| known.1);
    match start.contains("<graphml") || start.contains(":graphml") {
        true => Ok(Format::Graphml),
        false => Err(foreign::refusal(text, start_of(text, text.trim_start()), format)),
    }
}

/// The bare table that `text` is, if need be one separated by spaces.
pub(super) fn any_table(text: &str) -> Table<'_> {
    Table::detect_or(text, Separator::Spaces)
}

/// Which of the formats made of lines `text` has.
pub(super) fn by_shape(text: &str, options: &ReadOptions) -> Result<Format> {
    let content = || pairs::content(text);
    let sample: Vec<_> = content().take(SAMPLE_LINES).collect();
    let Some(first) = sample.iter().find(|line| !line.starts_with('#')).or(sample.first()) else {
        return Ok(Format::Pairs);
    };
    if networkx::has_attributes(first) {
        return Ok(Format::Pairs);
    }
    let is_rule = |line: &str| {
        let mut words = pairs::words(line).take_while(|word| !word.contains([',', ';', '"']));
        words.any(|word| word == "::" || word.ends_with(':') && !word.ends_with("::"))
            || line.starts_with('"') && line.contains("\": ")
    };
    let all = |test: &dyn Fn(&str) -> bool| sample.iter().all(|line| test(line));
    // The words of a rule or an arrow could pass for a header, but a title for one rule.
    let is_listed = all(&|line| is_rule(line) || lists::has_arrow(line));
    if !is_listed && delimited::find_header(text, None)?.is_some() {
        return Ok(Format::Csv);
    }
    let has_recipe = || sample.windows(2).any(|two| is_rule(two[0]) && two[1].starts_with('\t'));
    if first.trim_end().ends_with('\\') || has_recipe() {
        return Ok(Format::Make);
    }
    if is_rule(first) && !sample.iter().any(|line| lists::has_arrow(line)) {
        return rules_or_lists(text, options);
    }
    let is_arrow = |line: usize| sample.get(line).is_some_and(|line| lists::has_arrow(line));
    let is_below_title = is_arrow(1) && (is_arrow(2) || pairs::words(first).count() != 2);
    if (is_arrow(0) || is_below_title) && !all(&is_delimited_with_dash) {
        return Ok(Format::Adjacency);
    }
    let words = |line: &str| pairs::words(line).count();
    if all(&|line| line.contains('\t')) {
        // Where names have spaces, the tabs must be what separates them.
        let spaced = |line: &str| line.split('\t').any(|cell| cell.trim().contains(' '));
        if !all(&|line| words(line) == 2) || text.contains(' ') && content().any(spaced) {
            return Ok(Format::Csv);
        }
    } else if let Some(separator) = [',', ';', '|'].into_iter().find(|&mark| {
        sample.iter().take(2).any(|line| pairs::words(line).any(|word| word.contains(mark)))
    }) {
        let inside =
            |word: &str| !word.starts_with([separator, '"']) && !word.ends_with([separator, '"']);
        if !all(&|line| words(line) % 2 == 0 && pairs::words(line).all(inside)) {
            return Ok(Format::Csv);
        }
        if all(&|line| line.contains(separator)) {
            let error = doubt_at(text, start_of(text, first), "this could be pairs or CSV");
            let error = error.or_format("if spaces separate the names", "pairs");
            return Err(error.or_format(&format!("if {separator:?} does"), "csv"));
        }
    }
    if text.starts_with('"')
        || text.contains('"') && (text.contains(" \"") || text.contains("\n\""))
    {
        return Ok(Format::Csv);
    }
    let is_main_module = pairs::words(first).next().is_some_and(|word| !word.contains('@'));
    Ok(if all(&is_go_requirement) && is_main_module { Format::Go } else { Format::Pairs })
}

/// Whether the dash of `line` is more likely in a cell, as in `Main St - North,Depot`.
fn is_delimited_with_dash(line: &str) -> bool {
    line.contains([',', ';', '\t', '|']) && !line.contains(['>', '<', '→', '←', '↔'])
}

/// `a: b c` is the same graph as a rule of make and as an adjacency list. Other lines are not.
fn rules_or_lists(text: &str, options: &ReadOptions) -> Result<Format> {
    let mut spaced_head = None;
    let (mut is_make, mut is_list) = (!options.drop.is_empty(), false);
    for line in pairs::content(text) {
        let line = line.split(" #").next().unwrap_or_default();
        is_list |= line.contains([',', '[']);
        is_make |= line.contains(['\\', '/', '$', '|', '%', '&'])
            || line.split('.').skip(1).any(|rest| rest.starts_with(char::is_alphabetic));
        let head = line.split_once(':').map_or("", |(head, _)| head.trim());
        spaced_head =
            spaced_head.or((head.contains(' ') && !head.starts_with('"')).then_some(line));
    }
    match spaced_head {
        _ if is_list => Ok(Format::Adjacency),
        _ if is_make => Ok(Format::Make),
        None => Ok(Format::Adjacency),
        Some(line) => {
            let cause = "the words before this colon could be several names or one";
            let error = doubt_at(text, start_of(text, line), cause);
            Err(error.or_format("for several", "make").or_format("for one", "adjacency"))
        }
    }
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
