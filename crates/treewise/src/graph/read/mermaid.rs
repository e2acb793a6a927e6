//! Mermaid flowcharts, alone or in a block of Markdown.

use std::borrow::Cow;

use foldhash::HashSet;

use super::direction::Way;
use super::table::{self, Layout, Records};
use super::{Builder, dot, doubt_at, error_at, quoted, start_of, unsupported_at};
use crate::{Error, Result};

const FENCE: &str = "```mermaid";
/// Statements that only change the look, or give a title.
const SETTINGS: [&str; 8] =
    ["style", "classDef", "class", "click", "linkStyle", "direction", "accTitle", "accDescr"];
/// How each shape opens and may close. One that starts another comes after it.
const SHAPES: [(&str, &[&str]); 13] = [
    ("(((", &[")))"]),
    ("((", &["))"]),
    ("([", &["])"]),
    ("(", &[")"]),
    ("[[", &["]]"]),
    ("[(", &[")]"]),
    ("[/", &["/]", "\\]"]),
    ("[\\", &["/]", "\\]"]),
    ("[", &["]"]),
    ("{{", &["}}"]),
    ("{", &["}"]),
    ("@{", &["}"]),
    (">", &["]"]),
];

/// `text` from its first statement on, past any front matter and comments.
fn from_header(text: &str) -> &str {
    let mut rest = text.trim_start();
    if let Some((_, after)) = rest.strip_prefix("---").and_then(|matter| matter.split_once("\n---"))
    {
        rest = after.trim_start();
    }
    while rest.starts_with("%%") {
        let end = if rest.starts_with("%%{") { "}%%" } else { "\n" };
        rest = rest.split_once(end).map_or(&rest[rest.len()..], |(_, after)| after.trim_start());
    }
    rest
}

/// What follows `flowchart LR` or `graph TD`.
fn after_header(text: &str) -> Option<&str> {
    let rest = from_header(text);
    let end = rest.find(['\n', ';']).unwrap_or(rest.len());
    let words: Vec<_> = rest[..end].split("%%").next()?.split_whitespace().take(3).collect();
    match words[..] {
        ["graph" | "flowchart" | "flowchart-elk", "TB" | "TD" | "BT" | "LR" | "RL"]
        | ["flowchart"] => {}
        ["graph"] if !rest[end..].trim_start().starts_with('[') => {}
        _ => return None,
    }
    Some(&rest[end..])
}

/// What stands in each fenced block of Mermaid.
fn blocks(text: &str) -> impl Iterator<Item = &str> {
    let starts = memchr::memmem::find_iter(text.as_bytes(), FENCE);
    starts.filter_map(|start| text[start + FENCE.len()..].split("```").next())
}

pub(super) fn is_flowchart(text: &str) -> bool {
    after_header(text).is_some() || blocks(text).any(|block| after_header(block).is_some())
}

pub(super) fn read(builder: &mut Builder) -> Result<()> {
    let text = builder.text;
    let mut charts = after_header(text).into_iter().chain(blocks(text).filter_map(after_header));
    let Some(rest) = charts.next() else {
        let place = start_of(text, from_header(text));
        return Err(unsupported_at(text, place, "expected `flowchart`; no other diagram is read"));
    };
    if let Some(second) = charts.next() {
        return Err(doubt_at(
            text,
            start_of(text, second),
            "this is a second flowchart; keep only one",
        ));
    }
    let (edges, groups, edge_ids) = (Records::with_ends(), vec![], HashSet::default());
    let mut parser = Parser { builder, rest, edges, groups, edge_ids, depth: 0 };
    while parser.statement()? {}
    let Parser { edges, groups, .. } = parser;
    let nodes: HashSet<_> = edges.iter().flat_map(|edge| [edge.cell(0), edge.cell(1)]).collect();
    if let Some(group) = groups.into_iter().find(|group| nodes.contains(group)) {
        let cause = format!("a link ends at the subgraph {}; link the nodes in it", quoted(group));
        return Err(unsupported_at(text, start_of(text, group), cause));
    }
    let layout = Layout::of_edges(&edges, true);
    table::read(builder, &edges.into_sheet(text), &layout)
}

struct Parser<'a, 'b> {
    builder: &'b mut Builder<'a>,
    rest: &'a str,
    edges: Records<'a>,
    /// The IDs of subgraphs.
    groups: Vec<&'a str>,
    edge_ids: HashSet<&'a str>,
    /// How many subgraphs are open.
    depth: usize,
}

struct Link<'a> {
    /// `None` if it is invisible, and only there for the layout.
    way: Option<Way>,
    style: &'static str,
    label: &'a str,
}

impl<'a> Parser<'a, '_> {
    fn place(&self) -> usize {
        (self.rest.as_ptr().addr() - self.builder.text.as_ptr().addr()).min(self.builder.text.len())
    }

    fn expected(&self, what: &str) -> Error {
        let found = quoted(self.rest.lines().next().unwrap_or_default());
        error_at(self.builder.text, self.place(), format!("expected {what}, but found {found}"))
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }

    /// Moves past `start`, and the spaces before it.
    fn eat(&mut self, start: &str) -> bool {
        self.rest = self.rest.trim_start_matches([' ', '\t', '\r']);
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    /// The text up to the first of these `ends` after any quoted string, which it moves past.
    fn text_until(&mut self, ends: &[&str]) -> Result<&'a str> {
        let mut in_quotes = false;
        let found = self.rest.bytes().enumerate().find_map(|(place, byte)| {
            in_quotes ^= byte == b'"';
            let is_here = |end: &&&str| {
                !in_quotes && self.rest.as_bytes()[place..].starts_with(end.as_bytes())
            };
            Some((place, ends.iter().find(is_here)?.len()))
        });
        let (length, end) = found.ok_or_else(|| self.expected(&format!("`{}`", ends[0])))?;
        Ok(self.take(length + end)[..length].trim().trim_matches(['"', '`']))
    }

    /// Reads a statement, or returns false at the end.
    fn statement(&mut self) -> Result<bool> {
        self.builder.meter.tick()?;
        self.rest = self.rest.trim_start_matches(|c: char| c.is_whitespace() || c == ';');
        let word = &self.rest[..id_length(self.rest)];
        let after = self.rest[word.len()..].trim_start_matches([' ', '\t']);
        let line_end = |rest: &str| rest.find('\n').unwrap_or(rest.len());
        let word = word.strip_suffix(':').unwrap_or(word);
        match word {
            "" if self.rest.is_empty() && self.depth > 0 => return Err(self.expected("`end`")),
            "" if self.rest.is_empty() => return Ok(false),
            "" if self.rest.starts_with("%%") => drop(self.take(line_end(self.rest))),
            "accDescr" if after.starts_with('{') => drop(self.text_until(&["}"])?),
            "accTitle" | "accDescr" => drop(self.take(line_end(self.rest))),
            "end" if self.depth > 0 => (self.depth, self.rest) = (self.depth - 1, after),
            "subgraph" => {
                self.groups.push(&after[..id_length(after)]);
                self.depth += 1;
                self.skip_statement();
            }
            _ if SETTINGS.contains(&word) && !after.starts_with(['-', '=', '[', '(', '&']) => {
                self.skip_statement()
            }
            _ => self.chain()?,
        }
        Ok(true)
    }

    fn skip_statement(&mut self) {
        let mut in_quotes = false;
        let end = self.rest.find(|c| {
            in_quotes ^= c == '"';
            c == '\n' || c == ';' && !in_quotes
        });
        self.take(end.unwrap_or(self.rest.len()));
    }

    /// `a & b --> c -- why --> d`.
    fn chain(&mut self) -> Result<()> {
        let (place, mut sources) = (self.place(), self.nodes()?);
        while let Some(Link { way, style, label }) = self.link()? {
            self.rest = self.rest.trim_start();
            let targets = self.nodes()?;
            let added = sources.len().saturating_mul(targets.len());
            self.builder.check_edges(added.saturating_add(self.edges.len()))?;
            for (source, way) in sources.iter().filter_map(|source| Some((*source, way?))) {
                for &target in &targets {
                    self.edges.start_edge(place, source.into(), target.into());
                    self.edges.direct(way);
                    self.edges.add("style", style.into(), true)?;
                    self.edges.add("label", Cow::Borrowed(label), true)?;
                }
            }
            sources = targets;
        }
        match self.rest.is_empty()
            || self.rest.starts_with(['\n', ';'])
            || self.rest.starts_with("%%")
        {
            true => Ok(()),
            false => Err(self.expected("a link or the end of the line")),
        }
    }

    fn nodes(&mut self) -> Result<Vec<&'a str>> {
        let mut ids = vec![];
        loop {
            self.eat("");
            let id = self.take(id_length(self.rest));
            if id.is_empty() {
                return Err(self.expected("a node"));
            }
            let mut label = "";
            while let Some((open, closes)) = SHAPES.iter().find(|(open, _)| self.eat(open)) {
                label = self.text_until(closes)?;
                if *open == "@{" {
                    let value =
                        label.split_once("label:").map_or("", |(_, value)| value.trim_start());
                    label = value
                        .strip_prefix('"')
                        .map_or(value.split([',', '\n']).next(), |v| v.split('"').next())
                        .unwrap_or_default();
                }
            }
            if self.eat(":::") {
                self.take(id_length(self.rest));
            }
            // `e1@{ animate: true }` is about a link.
            if !self.edge_ids.contains(id) {
                let node = self.builder.node(id)?;
                let line = label
                    .split("<br")
                    .next()
                    .and_then(|start| start.lines().next())
                    .unwrap_or_default();
                if !line.is_empty() && dot::takes_label(id, self.builder.options.dot_names) {
                    self.builder.labels.insert(node, line.trim().into());
                }
                ids.push(id);
            }
            if !self.eat("&") {
                return Ok(ids);
            }
        }
    }

    fn link(&mut self) -> Result<Option<Link<'a>>> {
        let length = id_length(self.rest);
        if self.rest[length..].starts_with('@') {
            let id = &self.take(length + 1)[..length];
            self.edge_ids.insert(id);
        }
        // A link may start the next line.
        let start = self.rest.trim_start();
        let body = start.strip_prefix(['<', 'x', 'o']).unwrap_or(start);
        let (style, closer) = match body.as_bytes() {
            [b'~', b'~', b'~', ..] => ("", ""),
            [b'-', b'-', ..] => ("solid", "--"),
            [b'=', b'=', ..] => ("thick", "=="),
            [b'-', b'.', ..] => ("dotted", ".-"),
            _ => return Ok(None),
        };
        let tail = start[..start.len() - body.len()].chars().next();
        if tail.is_some_and(|tail| tail != '<')
            && start.len() < self.rest.trim_start_matches(' ').len()
        {
            return Ok(None);
        }
        self.rest = body;
        let is_stroke = |c| matches!(c, '-' | '=' | '.' | '~');
        let stroke = self.take(body.len() - body.trim_start_matches(is_stroke).len());
        let is_head = |rest: &str| rest.starts_with(['>', 'x', 'o']);
        let mut label = "";
        if stroke.len() == 2 && (style == "dotted" || !is_head(self.rest)) {
            label = self.text_until(&[closer])?.trim_end_matches(['.', ' ']);
            self.rest = self.rest.trim_start_matches(is_stroke);
        }
        let head = (is_head(self.rest) && !style.is_empty()).then(|| self.take(1));
        if self.eat("|") {
            label = self.text_until(&["|"])?;
        }
        let way = match (tail, head) {
            (None, Some(_)) => Way::Forward,
            (None, None)
            | (Some('<'), Some(">"))
            | (Some('x'), Some("x"))
            | (Some('o'), Some("o")) => Way::Both,
            _ => return Err(self.expected("a link whose ends match, as in `<-->`")),
        };
        Ok(Some(Link { way: (!style.is_empty()).then_some(way), style, label }))
    }
}

/// How many bytes at the start of `text` are an ID. A dash is part of it unless it starts a link.
fn id_length(text: &str) -> usize {
    let ends = |&(place, c): &(usize, char)| match c {
        '-' => text[place + 1..].starts_with(['-', '.', '>']),
        ':' => text[place..].starts_with(":::"),
        '@' => place > 0 && text[place + 1..].starts_with(['{', '-', '=', '<', '~']),
        '&' => place == 0,
        _ => !c.is_alphanumeric() && !"_./!#$'*+?\\".contains(c),
    };
    text.char_indices().find(ends).map_or(text.len(), |(place, _)| place)
}
