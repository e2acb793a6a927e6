//! Graphs from files.

mod builder;
mod cargo;
mod counts;
mod detect;
mod dot;
mod header;
mod json;
mod make;
mod options;
mod pairs;
mod table;
mod titles;

use std::borrow::Cow;
use std::ops::Range;

use builder::{Builder, Role};
use counts::Counts;
pub use options::{DotNames, DropRule, Format, ReadOptions, Weights};

use super::{First, Graph, Names};
use crate::text::quoted;
use crate::{Control, Error, Result};

/// The largest input that [`read`] and [`tsort`](super::tsort) take.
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
}

/// Reads a graph in any [`Format`]. What is not understood is an error that names its line, and
/// any option that settles it as the command spells it.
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
    let mut text = lines_of(bytes)?;
    if let Some(place) = memchr::memchr(0, text.as_bytes()) {
        return Err(error_at(&text, place, "this is not UTF-8 text: it has a NUL byte"));
    }
    clear_lines(&mut text, options.skip)?;
    let mut counts = None;
    if matches!(options.format, None | Some(Format::Csv)) && options.columns.is_none() {
        counts::refuse_matrix(&text)?;
        counts = Counts::find(&text)?;
        clear_lines(&mut text, counts.as_ref().map_or(0, |counts| counts.line))?;
    }
    let format = match options.format.or(options.columns.as_ref().map(|_| Format::Csv)) {
        Some(format) => format,
        None => detect::format(&text)?,
    };
    let format = if format == Format::Json { json::shape(&text) } else { format };
    // Pasted text brings no-break spaces, and they look just like spaces.
    if format == Format::Csv && memchr::memmem::find(text.as_bytes(), b"\xc2\xa0").is_some() {
        text = text.replace('\u{a0}', " ").into();
    }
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
        return Err(Error::Limit("larger than the limit of 512 MiB".into()));
    }
    Ok(())
}

/// Bad input on the line that holds byte `place` of `text`.
fn error_at(text: &str, place: usize, cause: impl std::fmt::Display) -> Error {
    Error::at_line(line_at(text, place), cause)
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

/// Why numbers under an unknown `name` are neither taken nor left aside.
fn may_be_weights(holder: &str, name: &str) -> String {
    let name = quoted(name);
    format!("{holder} {name} has numbers that may be weights; say --weight {name} or --unweighted")
}
