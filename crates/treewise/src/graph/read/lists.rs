//! Adjacency lists and arrows: `a: b c`, `0 -> 1, 2`, `a -> b -> c` and `a b c`.

use foldhash::HashSet;

use super::direction::Way;
use super::{Builder, Format, Remedies, Role, doubt_at, error_at, line_at, start_of};
use super::{foreign, literals, networkx, pairs, quoted};
use crate::graph::First;
use crate::table::is_number;
use crate::{Error, Result};

/// One that starts another comes after it.
const ARROWS: [(&str, Way); 14] = [
    ("<-->", Way::Both),
    ("<->", Way::Both),
    ("<=>", Way::Both),
    ("↔", Way::Both),
    (" -- ", Way::Both),
    (" - ", Way::Both),
    ("-->", Way::Forward),
    ("->", Way::Forward),
    ("==>", Way::Forward),
    ("=>", Way::Forward),
    ("→", Way::Forward),
    ("<--", Way::Backward),
    ("<-", Way::Backward),
    ("←", Way::Backward),
];
/// What ends a linked list, or stands for an empty one.
const NOTHING: [&str; 8] = ["NULL", "null", "nil", "None", "-", "/", "~", "∅"];

pub(super) fn has_arrow(line: &str) -> bool {
    split_at_arrow(uncommented(line)).is_some()
}

fn uncommented(line: &str) -> &str {
    line.split(" # ").next().unwrap_or_default().trim()
}

fn split_at_arrow(text: &str) -> Option<(&str, Way, &str)> {
    let mut in_quotes = false;
    text.bytes().enumerate().find_map(|(place, byte)| {
        in_quotes ^= byte == b'"';
        if in_quotes || !matches!(byte, b'<' | b'-' | b'=' | b' ' | 0xe2) {
            return None;
        }
        let (arrow, way) = ARROWS.iter().find(|(arrow, _)| text[place..].starts_with(arrow))?;
        Some((text[..place].trim(), *way, text[place + arrow.len()..].trim()))
    })
}

/// What stands between a node and its neighbors.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    Arrow,
    Colon,
    Bare,
}

/// A node, and the list after it.
struct Entry<'a> {
    head: &'a str,
    way: Way,
    list: &'a str,
    /// Whether it continues the entry before it, as `b -> c` does in `a -> b -> c`.
    chained: bool,
}

struct Lists<'a> {
    text: &'a str,
    style: Style,
    entries: Vec<Entry<'a>>,
    /// The names that start a line.
    heads: HashSet<&'a str>,
    /// Whether some head has a space, so that spaces separate nothing.
    spaced: bool,
}

pub(super) fn read(builder: &mut Builder) -> Result<()> {
    builder.expect_only_kinds(&[])?;
    let (text, told) = (builder.text, builder.options.format);
    let from_networkx = networkx::is_adjacency_list(text);
    if from_networkx && networkx::is_multiline(text) {
        return Err(foreign::refusal(text, 0, "a multiline adjacency list"));
    }
    let lines =
        pairs::content(text).skip(usize::from(from_networkx && !crate::table::is_comment(text)));
    let style = match () {
        _ if from_networkx => Style::Bare,
        _ if lines.clone().any(has_arrow) => Style::Arrow,
        _ if lines.clone().any(|line| split_at_colon(line).is_some()) => Style::Colon,
        _ => Style::Bare,
    };
    let mut lists =
        Lists { text, style, entries: vec![], heads: HashSet::default(), spaced: false };
    for line in lines {
        builder.meter.tick()?;
        let statements = if style == Style::Arrow { &b";"[..] } else { b"" };
        literals::split(uncommented(line), statements).try_for_each(|line| lists.add(line))?;
    }
    // Like a rule of make or a mapping in JSON, `a: b` says that a needs b.
    builder.first = if style == Style::Colon { First::Target } else { First::Source };
    let is_linked = told == Some(Format::Adjacency);
    if told.is_none() {
        lists.check_chains()?;
    }
    lists.check_weights(told.is_some())?;
    let known = lists.sure_names();
    for entry in &lists.entries {
        if !(entry.chained && is_linked) {
            builder.queue(&lists.name(entry.head)?, Role::Source)?;
        }
        for item in lists.items(entry.list, &known)? {
            if NOTHING.contains(&item) && style != Style::Bare && !lists.heads.contains(item) {
                continue;
            }
            builder.direct(entry.way);
            builder.queue(&lists.name(item)?, Role::Target)?;
        }
    }
    lists.check_title()
}

fn split_at_colon(line: &str) -> Option<(&str, &str)> {
    let line = line.trim();
    let start = line.strip_prefix('"').and_then(|rest| Some(rest.find('"')? + 2)).unwrap_or(0);
    let rest = &line[start..];
    let only = rest.find(':').filter(|_| rest.matches(':').count() == 1);
    let colon = start + rest.find(": ").or(only).or(rest.strip_suffix(':').map(str::len))?;
    Some((line[..colon].trim_end(), line[colon + 1..].trim_start()))
}

impl<'a> Lists<'a> {
    fn error(&self, part: &str, cause: impl std::fmt::Display) -> Error {
        error_at(self.text, start_of(self.text, part), cause)
    }

    fn add(&mut self, line: &'a str) -> Result<()> {
        let forward = |(head, list)| (head, Way::Forward, list);
        let split = match self.style {
            Style::Arrow => split_at_arrow(line),
            Style::Colon => split_at_colon(line).map(forward),
            Style::Bare => Some(forward(line.split_once([' ', '\t', ',']).unwrap_or((line, "")))),
        };
        let is_lone = || self.style == Style::Arrow && !line.contains([' ', '\t', ',']);
        let Some((mut head, mut way, mut rest)) =
            split.or(is_lone().then_some(forward((line, ""))))
        else {
            let form = if self.style == Style::Arrow { "a -> b, c" } else { "a: b c" };
            let error =
                self.error(line, format!("expected a node and its neighbors, as in `{form}`"));
            return Err(match self.entries.is_empty() {
                true => error
                    .or_skip("if this is a title", line_at(self.text, start_of(self.text, line))),
                false => error,
            });
        };
        if head.is_empty() {
            return Err(self.error(line, "a name is missing at the start"));
        }
        self.heads.insert(head);
        self.spaced |= head.contains(' ') && !literals::is_string(head);
        let mut chained = false;
        while let Some((list, next_way, next)) =
            split_at_arrow(rest).filter(|_| self.style == Style::Arrow)
        {
            if list.is_empty() {
                return Err(self.error(line, "a name is missing between two arrows"));
            }
            self.entries.push(Entry { head, way, list, chained });
            (head, way, rest, chained) = (list, next_way, next, true);
        }
        self.entries.push(Entry {
            head,
            way,
            list: literals::inside_list(rest).unwrap_or(rest),
            chained,
        });
        Ok(())
    }

    /// The names that stand by themselves somewhere.
    fn sure_names(&self) -> HashSet<&'a str> {
        let items = self.entries.iter().flat_map(|entry| literals::split(entry.list, b","));
        let items = items.take_while(|_| self.style == Style::Arrow || self.spaced);
        items.filter(|item| !item.contains(' ')).chain(self.heads.iter().copied()).collect()
    }

    /// The names in `list`.
    fn items(&self, list: &'a str, known: &HashSet<&str>) -> Result<Vec<&'a str>> {
        let mut names = vec![];
        for item in literals::split(list, b",") {
            let words = || literals::split(item, b" \t");
            let is_list = words().all(is_number) || words().any(|word| known.contains(word));
            if words().nth(1).is_none() || self.spaced && (known.contains(item) || !is_list) {
                names.push(item);
            } else if !self.spaced
                && item.len() == list.trim().len()
                && (is_list || self.style != Style::Arrow)
            {
                names.extend(words());
            } else {
                let cause = "could be one name or several; quote it, or put commas between them";
                return Err(doubt_at(
                    self.text,
                    start_of(self.text, item),
                    format!("{} {cause}", quoted(item)),
                ));
            }
        }
        Ok(names)
    }

    /// Refuses labels and weights that would become part of a name.
    fn name(&self, item: &'a str) -> Result<std::borrow::Cow<'a, str>> {
        let is_marked = || {
            item.contains(['(', ')', '[', ']', '{', '}', '=', '"', ',', ';', '\\', '|'])
                || item.starts_with(['-', '>', '#']) && !is_number(item)
                || item.contains(" -")
                || item
                    .rsplit_once(':')
                    .is_some_and(|(_, last)| last.is_empty() || is_number(last.trim()))
                || item.contains(": ")
        };
        if self.style == Style::Bare {
            Ok(item.into())
        } else if literals::is_string(item) || !is_marked() {
            Ok(literals::value(item))
        } else {
            let advice = "if it is one, quote it, and write weights as `a b 5`";
            Err(self.error(item, format!("{} does not look like a name; {advice}", quoted(item))))
        }
    }

    /// `0 -> 1 -> 2` is a chain, but textbooks draw the neighbors of 0 so too.
    fn check_chains(&self) -> Result<()> {
        let lines = self.entries.iter().filter(|entry| !entry.chained).count();
        let is_linked = |entry: &&Entry| {
            entry.chained && (self.heads.contains(entry.head) || NOTHING.contains(&entry.list))
        };
        match self.entries.iter().find(is_linked) {
            Some(entry) if lines > 1 && lines == self.heads.len() => {
                let cause = "this could be a chain of edges, or the neighbors of its first node";
                let error = doubt_at(self.text, start_of(self.text, entry.head), cause);
                Err(error.or_format("for chains", "pairs").or_format("for neighbors", "adjacency"))
            }
            _ => Ok(()),
        }
    }

    /// Refuses numbers that may be weights: `a -> b 5`, `a: b 5, c 2`.
    fn check_weights(&self, told: bool) -> Result<()> {
        let words = |entry: &Entry<'a>| literals::split(entry.list, b" \t,");
        let ends_in_number = |head: &&str| head.rsplit(' ').next().is_some_and(is_number);
        let after_name = |entry: &&Entry<'a>| {
            words(entry).zip(words(entry).skip(1)).any(|(a, b)| !is_number(a) && is_number(b))
        };
        let mut found = None;
        if !self.heads.iter().any(ends_in_number) {
            found = self.entries.iter().find(after_name).filter(|_| self.style != Style::Bare);
        } else if self.style == Style::Arrow && !told && !self.spaced {
            let is_pair = |entry: &Entry<'a>| words(entry).count() == 2;
            let is_new = |entry: &Entry<'a>| {
                !entry.list.contains(',')
                    && words(entry).nth(1).is_some_and(|last| !self.heads.contains(last))
            };
            let repeats = self.entries.len() > self.heads.len();
            let all = |test: &dyn Fn(&Entry<'a>) -> bool| self.entries.iter().all(test);
            found = self.entries.first().filter(|_| all(&is_pair) && (repeats || all(&is_new)));
        }
        found.map_or(Ok(()), |entry| {
            let cause = "a number here could be a weight or a node; write weighted edges as `a b 5`, \
                         and quote a node that is a number";
            Err(doubt_at(self.text, start_of(self.text, entry.head), cause))
        })
    }

    /// Refuses a first line like `Dependencies:` or `Graph` above arrows, which nothing leads to.
    fn check_title(&self) -> Result<()> {
        let [first, others @ ..] = &self.entries[..] else { return Ok(()) };
        let is_capital = |entry: &Entry| entry.head.starts_with(char::is_uppercase);
        let is_named = |entry: &Entry| entry.head == first.head || entry.list.contains(first.head);
        let stands_out = is_capital(first) && !others.is_empty() && !others.iter().any(is_capital);
        if first.list.is_empty()
            && self.style != Style::Bare
            && stands_out
            && !others.iter().any(is_named)
        {
            let place = start_of(self.text, first.head);
            let error =
                doubt_at(self.text, place, "this could be a title or a node; move a node down");
            return Err(error.or_skip("to leave it out", line_at(self.text, place)));
        }
        Ok(())
    }
}
