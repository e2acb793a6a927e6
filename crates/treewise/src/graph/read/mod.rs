//! Graphs from files.

mod builder;
mod cargo;
mod detect;
mod dot;
mod header;
mod json;
mod make;
mod options;
mod pairs;
mod table;

use std::borrow::Cow;

use builder::{Builder, Role};
pub use options::{DotNames, DropRule, Format, ReadOptions, Weights};

use super::{First, Graph, Names};
use crate::{Control, Error, Result};

/// The largest input that [`read`] and [`tsort`](super::tsort) take.
pub const MAX_INPUT_BYTES: u64 = 1 << 30;

/// A graph as a file describes it. Nodes are numbered by first mention.
#[derive(Clone, Debug)]
pub struct NamedGraph {
    /// The edges, in the file's order and along the arrows as it wrote them.
    pub graph: Graph,
    /// The name of each node. No two are the same.
    pub names: Names,
    /// Which end of an edge comes first in this format.
    pub first: First,
}

/// Reads a graph in any [`Format`]. What is not understood is an error that names its line.
/// O(bytes + edges).
///
/// ```
/// use treewise::graph::{Order, ReadOptions, order, read};
/// let control = treewise::Control::new();
/// let file = read(br#"{"app": ["lib"]}"#, &ReadOptions::default(), &control)?;
/// let found = order(&file.graph, file.first, &control)?.map(|node| &file.names[node]);
/// assert_eq!(found, Order::Order(vec!["lib", "app"]));
/// # Ok::<(), treewise::Error>(())
/// ```
pub fn read(bytes: &[u8], options: &ReadOptions, control: &Control) -> Result<NamedGraph> {
    check_size(bytes.len() as u64)?;
    let text = lines_of(bytes)?;
    if let Some(place) = text.find('\0') {
        return Err(error_at(&text, place, "this is not UTF-8 text: it has a NUL byte"));
    }
    let format = options.format.map_or_else(|| detect::format(&text), Ok)?;
    let format = if format == Format::Json { json::shape(&text) } else { format };
    let mut builder = Builder::new(&text, options, control);
    match format {
        Format::Pairs if options.format.is_some() => pairs::read_stream(&mut builder),
        Format::Pairs | Format::Go => pairs::read_lines(&mut builder),
        Format::Csv => table::read(&mut builder),
        Format::Dot => dot::read(&mut builder),
        Format::Json => json::read_adjacency(&mut builder),
        Format::Cargo => cargo::read(&mut builder),
        Format::Pipdeptree => json::read_pipdeptree(&mut builder),
        Format::Make => make::read(&mut builder),
    }?;
    if matches!(
        format,
        Format::Json | Format::Cargo | Format::Pipdeptree | Format::Make | Format::Go
    ) {
        builder.first = First::Target;
    }
    builder.finish()
}

/// The text of a file, in which every line ends in a line feed.
pub(super) fn lines_of(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let mut text = crate::text::decode(bytes)?;
    // Files joined end to end keep their byte order marks.
    if memchr::memmem::find(text.as_bytes(), "\n\u{feff}".as_bytes()).is_some() {
        text = text.replace("\n\u{feff}", "\n").into();
    }
    Ok(if text.contains('\n') { text } else { text.replace('\r', "\n").into() })
}

pub(super) fn check_size(bytes: u64) -> Result<()> {
    if bytes > MAX_INPUT_BYTES {
        return Err(Error::Limit("larger than the limit of 1 GiB".into()));
    }
    Ok(())
}

/// Bad input on the line that holds byte `place` of `text`.
fn error_at(text: &str, place: usize, cause: impl std::fmt::Display) -> Error {
    Error::at_line(memchr::memchr_iter(b'\n', &text.as_bytes()[..place]).count() + 1, cause)
}

/// Why numbers under an unknown `name` are neither taken nor left aside.
fn may_be_weights(holder: &str, name: &str) -> String {
    let name = quoted(name);
    format!("{holder} {name} has numbers that may be weights; say --weight {name} or --unweighted")
}

/// `text` in quotes, cut short if it is long.
fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((cut, _)) => format!("{:?}…", &text[..cut]),
        None => format!("{text:?}"),
    }
}
