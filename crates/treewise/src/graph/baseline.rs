//! The cycles or forbidden chains that a project already has, so that only new ones fail its build.

use std::borrow::Cow;
use std::fmt;

use super::cycles::{cycle_edges, new_cycles};
use super::rules::{chain_edges, new_chains};
use super::{Check, Cycles, Graph, MAX_INPUT_BYTES, Names, Node, Rule};
use crate::table::text_of;
use crate::text::quoted;
use crate::{Control, Error, InputKind, Result};

const VERSION: &str = "1";

/// What a baseline accepts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Kind {
    #[default]
    Cycles,
    Rules,
}

impl Kind {
    /// The kind that a first `line` announces, and the rest of that line.
    fn of(line: &str) -> Option<(Self, &str)> {
        [Self::Cycles, Self::Rules]
            .into_iter()
            .find_map(|kind| Some((kind, line.strip_prefix(kind.header())?)))
    }

    fn header(self) -> &'static str {
        match self {
            Self::Cycles => "treewise cycle baseline",
            Self::Rules => "treewise rule baseline",
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Cycles => "cycle",
            Self::Rules => "forbidden chain",
        }
    }
}

/// Every edge that lies on a cycle, or on a chain that rules forbid, by name. A cycle or chain is
/// new exactly if one of its edges is not here.
///
/// It prints as sorted text, an edge a line, whatever the order of the graph's file.
///
/// ```
/// use treewise::graph::{Baseline, Graph, Names};
/// let names: Names = ["a", "b", "c"].into_iter().collect();
/// let before = Graph::directed(3, vec![[0, 1], [1, 2], [2, 0]])?;
/// let baseline = Baseline::parse(Baseline::of(&before, &names).to_string().as_bytes())?;
/// let after = Graph::directed(3, vec![[0, 1], [1, 2], [2, 0], [2, 1]])?;
/// let new = baseline.new_cycles(&after, &names, &treewise::Control::new())?;
/// assert_eq!(new.groups[0].cycle, [1, 2]);
/// # Ok::<(), treewise::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Baseline {
    kind: Kind,
    names: String,
    /// Where each edge's two names start in `names`, and where the second ends. Sorted by those.
    edges: Vec<[u32; 3]>,
}

impl Baseline {
    /// The baseline that accepts every cycle of `graph`. O(nodes + edges log edges).
    ///
    /// # Panics
    /// If a node has no name, or if the names of the listed edges pass 4 GiB.
    pub fn of(graph: &Graph, names: &Names) -> Self {
        Self::listing(Kind::Cycles, cycle_edges(graph), graph, names)
    }

    /// The baseline that accepts every chain of `graph` which the `rules` forbid.
    /// O(nodes + edges) for each pair of names that breaks a rule.
    ///
    /// # Errors
    /// As [`check`](super::check).
    ///
    /// # Panics
    /// If the names of the listed edges pass 4 GiB.
    pub fn of_rules(
        graph: &Graph,
        names: &Names,
        rules: &[Rule],
        control: &Control,
    ) -> Result<Self> {
        Ok(Self::listing(Kind::Rules, chain_edges(graph, names, rules, control)?, graph, names))
    }

    fn listing(
        kind: Kind,
        edges: impl IntoIterator<Item = [Node; 2]>,
        graph: &Graph,
        names: &Names,
    ) -> Self {
        let mut baseline = Self { kind, ..Self::default() };
        edges.into_iter().for_each(|ends| baseline.push(named(ends, graph, names)));
        baseline.sorted()
    }

    fn push(&mut self, ends: [&str; 2]) {
        let places = ["", ends[0], ends[1]].map(|name| {
            self.names.push_str(name);
            u32::try_from(self.names.len()).expect("a baseline is smaller than 4 GiB")
        });
        self.edges.push(places);
    }

    fn sorted(mut self) -> Self {
        let mut edges = std::mem::take(&mut self.edges);
        edges.sort_unstable_by_key(|&edge| self.ends(edge));
        edges.dedup_by_key(|edge| self.ends(*edge));
        Self { edges, ..self }
    }

    fn ends(&self, edge: [u32; 3]) -> [&str; 2] {
        let [start, middle, end] = edge.map(|place| place as usize);
        [&self.names[start..middle], &self.names[middle..end]]
    }

    fn iter(&self) -> impl Iterator<Item = [&str; 2]> {
        self.edges.iter().map(|&edge| self.ends(edge))
    }

    fn lists(&self, ends: [&str; 2]) -> bool {
        self.edges.binary_search_by_key(&ends, |&edge| self.ends(edge)).is_ok()
    }

    /// Reads what a baseline printed. O(bytes log bytes).
    ///
    /// # Errors
    /// If it is no baseline of a known version, or larger than [`MAX_INPUT_BYTES`].
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        if bytes.len() as u64 > MAX_INPUT_BYTES {
            return Err(Error::Limit(format!("a baseline can have {} MiB", MAX_INPUT_BYTES >> 20)));
        }
        let text = text_of(bytes)?;
        let mut lines = content_lines(&text);
        let (number, header) = lines.next().unwrap_or((1, ""));
        let Some((kind, version)) = Kind::of(header) else {
            let [cycles, rules] = [Kind::Cycles, Kind::Rules].map(Kind::header);
            let cause =
                format!("a baseline starts with `{cycles} {VERSION}` or `{rules} {VERSION}`");
            return Err(Error::at_line(number, cause));
        };
        if version.trim() != VERSION {
            let cause = format!("this baseline has version{version}; only {VERSION} is known");
            return Err(InputKind::Unsupported.because(cause).on_line(number));
        }
        let mut baseline = Self { kind, ..Self::default() };
        // Growing by doubling could take twice the memory. No edge is shorter than `""->a\n`.
        baseline
            .edges
            .reserve_exact(memchr::memchr_iter(b'\n', text.as_bytes()).count().min(text.len() / 6));
        for (number, line) in lines {
            let [from, to] = parse_edge(line)
                .ok_or_else(|| Error::at_line(number, "expected `NAME -> NAME`"))?;
            baseline.push([&from, &to]);
        }
        Ok(baseline.sorted())
    }

    /// Fails unless this may be saved over the file that holds `bytes`: one that is empty, or meant
    /// as a baseline of the same kind, though perhaps a damaged one. O(bytes).
    #[doc(hidden)]
    pub fn check_replaces(&self, bytes: &[u8]) -> Result<()> {
        let header = self.kind.header();
        if bytes.is_empty()
            || text_of(bytes).is_ok_and(|text| text.lines().any(|line| line.starts_with(header)))
        {
            return Ok(());
        }
        Err(Error::invalid(format!(
            "this file is not a baseline of {}s, so it is not replaced",
            self.kind.noun()
        )))
    }

    fn check_kind(&self, wanted: Kind) -> Result<()> {
        if self.kind == wanted {
            return Ok(());
        }
        Err(Error::invalid(format!(
            "this is a baseline of {}s, not of {}s",
            self.kind.noun(),
            wanted.noun()
        )))
    }

    /// The tangles of `graph` that have a cycle which this baseline lacks, in the order of
    /// [`cycles`](super::cycles), and the [`Culprits`](super::Culprits). Those take a bounded
    /// search, of about a second at most.
    ///
    /// # Errors
    /// If this is a baseline of rules, or if `control` stops it. Also if the graph is empty or
    /// shares no node with the edges listed here: a failed export must not pass.
    pub fn new_cycles(&self, graph: &Graph, names: &Names, control: &Control) -> Result<Cycles> {
        self.check_kind(Kind::Cycles)?;
        names.check_for(graph)?;
        if graph.node_count() == 0 {
            return Err(Error::invalid("there is no graph to check against the baseline"));
        }
        let present = foldhash::HashSet::from_iter(names.iter());
        if let Some([listed, _]) = self.iter().next()
            && !self.iter().flatten().any(|name| present.contains(name))
        {
            let [ours, listed] = [&names[0], listed].map(quoted);
            return Err(Error::invalid(format!(
                "the graph shares no node with the baseline: it has {ours}, and the baseline \
                 {listed}; if all those nodes are really gone, save a new baseline"
            )));
        }
        new_cycles(graph, |ends| self.lists(named(ends, graph, names)), control)
    }

    /// The `rules` that `graph` breaks by a chain which this baseline lacks, each with its culprits.
    ///
    /// # Errors
    /// If this is a baseline of cycles, and as [`check`](super::check).
    pub fn new_violations(
        &self,
        graph: &Graph,
        names: &Names,
        rules: &[Rule],
        control: &Control,
    ) -> Result<Check> {
        self.check_kind(Kind::Rules)?;
        new_chains(graph, names, rules, |ends| self.lists(named(ends, graph, names)), control)
    }
}

impl PartialEq for Baseline {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind && self.iter().eq(other.iter())
    }
}

impl Eq for Baseline {}

/// The names of `ends`, sorted if the edge has no arrow.
fn named<'a>(ends: [Node; 2], graph: &Graph, names: &'a Names) -> [&'a str; 2] {
    let mut named = ends.map(|node| &names[node]);
    if !graph.is_directed() {
        named.sort_unstable();
    }
    named
}

/// The lines that are neither empty nor comments, each after its number.
fn content_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.lines().map(str::trim))
        .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}

fn parse_edge(line: &str) -> Option<[Cow<'_, str>; 2]> {
    let (from, rest) = parse_name(line)?;
    let (to, rest) = parse_name(rest.trim_start().strip_prefix("->")?.trim_start())?;
    rest.is_empty().then_some([from, to])
}

/// The bare or JSON-quoted name that `text` starts with, and the rest.
fn parse_name(text: &str) -> Option<(Cow<'_, str>, &str)> {
    if text.starts_with('"') {
        let mut strings = serde_json::Deserializer::from_str(text).into_iter();
        return Some((strings.next()?.ok()?, &text[strings.byte_offset()..]));
    }
    let (name, rest) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
    (!name.is_empty()).then(|| (name.into(), rest))
}

fn spelled(name: &str) -> Cow<'_, str> {
    // At the start of a line, a byte order mark is not read.
    let bare = !name.is_empty()
        && !name.starts_with(['"', '#', '\u{feff}'])
        && !name.contains(|c: char| c.is_whitespace() || c.is_control());
    if bare { name.into() } else { serde_json::Value::from(name).to_string().into() }
}

impl fmt::Display for Baseline {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let noun = self.kind.noun();
        writeln!(out, "{} {VERSION}", self.kind.header())?;
        writeln!(
            out,
            "# Each edge that lies on a known {noun}. A {noun} over any other edge is new."
        )?;
        self.iter().try_for_each(|[from, to]| writeln!(out, "{} -> {}", spelled(from), spelled(to)))
    }
}
