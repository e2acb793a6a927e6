//! Graphs from files. A file gives the graph that its writer meant, or an error.
//!
//! `source` makes text of bytes, `detect` names its format, and that format's reader fills a
//! `Builder`. Formats whose edges have named values share the rules in `table`.

mod builder;
pub mod columns;
mod counts;
mod detect;
pub(super) mod direction;
mod dot;
mod foreign;
mod graphml;
mod json;
mod lists;
mod literals;
mod make;
pub mod matrix;
mod mermaid;
mod networkx;
mod options;
mod packages;
mod pairs;
mod source;
mod stray;
mod table;

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Range;

use builder::{Builder, Role};
use counts::Counts;
use direction::Way;
pub use options::{DotNames, DropRule, Format, ReadOptions, Weights};
pub(super) use source::{check_size, unpacked};

use super::{First, Graph, Names, Weight};
use crate::table::Separator;
use crate::text::quoted;
use crate::{Control, Error, InputKind, Result, Setting};

/// The largest input that [`read`] and [`tsort`](super::tsort) take, also once unpacked.
pub const MAX_INPUT_BYTES: u64 = 1 << 29;

/// A graph as a file describes it. Nodes are numbered by first mention.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NamedGraph {
    /// The edges, in the file's order and along the arrows as it wrote them.
    pub graph: Graph,
    /// The name of each node. No two are the same.
    pub names: Names,
    /// Which end of an edge comes first in this format.
    pub first: First,
    /// What the file was read as.
    pub format: Format,
    /// The column or attribute that gave the weights or durations, if it has a name.
    pub weights_from: Option<String>,
    /// The duration of each task, with [`ReadOptions::durations`] and a table of tasks.
    pub durations: Option<Vec<Weight>>,
    /// Whether only some edges lead both ways. Their ways back follow all other edges.
    pub mixed: bool,
    /// How many edges were left out for want of [`ReadOptions::dev_dependencies`].
    pub dev_edges_left_out: usize,
}

impl NamedGraph {
    /// What was read, for people: `a table: 3 nodes, 2 edges, weights from "km"`.
    pub fn summary(&self) -> String {
        let counted =
            |count, noun: &str| format!("{count} {noun}{}", ["s", ""][usize::from(count == 1)]);
        let edge = if self.graph.is_directed() { "edge" } else { "undirected edge" };
        let mut parts =
            vec![counted(self.graph.node_count(), "node"), counted(self.graph.edge_count(), edge)];
        let numbers = if self.durations.is_some() { "durations" } else { "weights" };
        parts.extend(match &self.weights_from {
            Some(name) => Some(format!("{numbers} from {}", quoted(name))),
            None => self.graph.is_weighted().then(|| "weights".into()),
        });
        parts.extend(self.mixed.then(|| "two-way edges counted twice".into()));
        let dev = self.dev_edges_left_out;
        parts.extend((dev > 0).then(|| counted(dev, "dev edge") + " left out"));
        format!("{}: {}", self.format, parts.join(", "))
    }

    /// The name of a node with a loop that was written `a a`, which to `tsort` only declares `a`.
    pub fn tsort_declaration(&self) -> Option<&str> {
        let may_declare = self.format == Format::Pairs && !self.graph.is_weighted();
        let mut ends = self.graph.ends().iter().take_while(|_| may_declare);
        ends.find(|[from, to]| from == to).map(|&[node, _]| &self.names[node])
    }
}

/// Reads a graph in any [`Format`], gzipped or not. O(bytes + edges).
///
/// ```
/// use treewise::graph::{Order, ReadOptions, order, read};
/// let control = treewise::Control::new();
/// let file = read(br#"{"app": ["lib"]}"#, &ReadOptions::default(), &control)?;
/// let found = order(&file.graph, file.first, &control)?.map(|node| &file.names[node]);
/// assert_eq!(found, Order::Order(vec!["lib", "app"]));
/// # Ok::<(), treewise::Error>(())
/// ```
///
/// # Errors
/// [`Error::Input`] for what is malformed or has two readings, with its line and the options that
/// would settle it. [`Error::Limit`] past [`MAX_INPUT_BYTES`], and [`Error::GaveUp`].
#[doc(alias("parse", "load", "edge list", "import"))]
pub fn read(bytes: &[u8], options: &ReadOptions, control: &Control) -> Result<NamedGraph> {
    read_into(bytes, options, None, control).map(|(named, _)| named)
}

/// What a file says of its edges and nodes besides the graph.
#[derive(Debug, Default)]
pub(super) struct Written {
    /// Of each edge. A `oneway` column has no part in it.
    pub ways: Vec<Way>,
    /// Of each edge, or empty if the format has no named values.
    pub lines: Vec<usize>,
    /// By key, then by edge. `None` where the file lacks that key.
    pub edge_values: Vec<Option<Vec<String>>>,
    /// By key, then by node.
    pub node_values: Vec<Option<Vec<String>>>,
    /// The coordinate reference system.
    pub crs: Option<String>,
}

/// As [`read`], but with no edge turned or doubled, and with the values under these keys.
pub(super) fn as_written(
    bytes: &[u8],
    options: &ReadOptions,
    edge_keys: &[&str],
    node_keys: &[&str],
    control: &Control,
) -> Result<(NamedGraph, Written)> {
    read_into(bytes, options, Some([edge_keys, node_keys]), control)
}

fn read_into(
    bytes: &[u8],
    options: &ReadOptions,
    keys: Option<[&[&str]; 2]>,
    control: &Control,
) -> Result<(NamedGraph, Written)> {
    let bytes = unpacked(bytes, control)?;
    let mut text = source::text(&bytes)?;
    clear_lines(&mut text, options.skip)?;
    let mut format = detect::by_signature(&text, options)?;
    let mut counts = None;
    if matches!(format, None | Some(Format::Csv)) && options.columns.is_none() {
        if matrix::is_sure(&text)? {
            format = Some(Format::Matrix);
        } else {
            counts = Counts::find(&text)?;
            clear_lines(&mut text, counts.as_ref().map_or(0, |counts| counts.line))?;
        }
    }
    let format = format.map_or_else(|| detect::by_shape(&text, options), Ok)?;
    if format == Format::Csv && memchr::memmem::find(text.as_bytes(), b"\xc2\xa0").is_some() {
        // Pasted text brings no-break spaces, and they look just like spaces.
        text = text.replace('\u{a0}', " ").into();
    } else if format == Format::Matrix && text.trim_start().starts_with('[') {
        text = matrix::without_brackets(&text).into();
    }
    let mut builder = Builder::new(&text, format, options, keys, control);
    builder.counted = counts.is_some();
    match format {
        Format::Tsort => pairs::read_stream(&mut builder),
        Format::Pairs | Format::Go => pairs::read(&mut builder),
        Format::Adjacency => lists::read(&mut builder),
        Format::Matrix => matrix::read(&mut builder),
        Format::Csv => table::delimited::read(&mut builder),
        Format::Dot => dot::read(&mut builder),
        Format::Graphml => graphml::read(&mut builder),
        Format::Mermaid => mermaid::read(&mut builder),
        Format::Make => make::read(&mut builder),
        Format::Json => json::read(&mut builder),
        _ => packages::read(&mut builder),
    }?;
    counts.map(|counts| counts.complete(&mut builder)).transpose()?;
    builder.finish()
}

/// Empties the first `count` lines. They stay, so that the others keep their numbers.
fn clear_lines(text: &mut Cow<str>, count: usize) -> Result<()> {
    let Some(last) = count.checked_sub(1) else { return Ok(()) };
    let Some(end) = memchr::memchr_iter(b'\n', text.as_bytes()).nth(last) else {
        return Err(Error::invalid(format!("nothing is left after line {count}")));
    };
    *text = ("\n".repeat(last) + &text[end..]).into();
    Ok(())
}

/// Malformed input on the line that holds byte `place` of `text`.
fn error_at(text: &str, place: usize, cause: impl Display) -> Error {
    Error::at_line(line_at(text, place), cause)
}

/// Input with two readings, on the line that holds byte `place` of `text`.
fn doubt_at(text: &str, place: usize, cause: impl Display) -> Error {
    InputKind::Ambiguous.because(cause).on_line(line_at(text, place))
}

/// Input that is not read, on the line that holds byte `place` of `text`.
fn unsupported_at(text: &str, place: usize, cause: impl Display) -> Error {
    InputKind::Unsupported.because(cause).on_line(line_at(text, place))
}

fn line_at(text: &str, place: usize) -> usize {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..place]).count() + 1
}

/// Where `part` stands in `text`, if it is a slice of it and not a copy.
#[inline]
fn place_in(text: &str, part: &str) -> Option<Range<usize>> {
    let start = part.as_ptr().addr().wrapping_sub(text.as_ptr().addr());
    (start < text.len()).then(|| start..start + part.len())
}

/// Where the slice `part` starts in `text`.
fn start_of(text: &str, part: &str) -> usize {
    place_in(text, part).map_or(0, |place| place.start)
}

/// The remedies that readers share.
trait Remedies {
    fn or_format(self, purpose: &str, name: &str) -> Error;
    fn or_skip(self, purpose: &str, line: usize) -> Error;
    /// To take every line as an edge.
    fn or_edges(self, purpose: &str, separator: Separator) -> Error;
}

impl Remedies for Error {
    fn or_format(self, purpose: &str, name: &str) -> Error {
        self.remedy(purpose, "format", Setting::Text(name.into()))
    }

    fn or_skip(self, purpose: &str, line: usize) -> Error {
        self.remedy(purpose, "skip", Setting::Number(line as u64))
    }

    fn or_edges(self, purpose: &str, separator: Separator) -> Error {
        match separator {
            Separator::Spaces => self.or_format(purpose, "pairs"),
            _ => self.remedy(purpose, "columns", Setting::List(vec!["1".into(), "2".into()])),
        }
    }
}
