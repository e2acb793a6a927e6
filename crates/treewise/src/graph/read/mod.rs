//! Graphs from files.

use super::{Direction, Graph, Names, Node};
use crate::{Control, Error, Result};

/// The largest file that [`read`] takes.
pub const MAX_INPUT_BYTES: u64 = 1 << 30;

/// A graph as a file describes it. Nodes are numbered by first mention.
#[derive(Clone, Debug)]
pub struct NamedGraph {
    /// The edges, in the file's order and along the arrows as it wrote them.
    pub graph: Graph,
    /// The name of each node.
    pub names: Names,
}

/// How to read a graph.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// Whether edges lead both ways.
    pub undirected: bool,
}

/// Reads a graph. O(bytes).
pub fn read(bytes: &[u8], options: &ReadOptions, control: &Control) -> Result<NamedGraph> {
    control.check()?;
    let text = crate::text::decode(bytes)?;
    let (mut numbers, mut names, mut ends) = (std::collections::HashMap::new(), vec![], vec![]);
    for name in text.split_ascii_whitespace() {
        ends.push(*numbers.entry(name).or_insert_with(|| {
            names.push(name);
            names.len() as Node - 1
        }));
    }
    let (pairs, []) = ends.as_chunks() else {
        return Err(Error::at_line(text.lines().count(), "the last name has no partner"));
    };
    let ends = pairs.iter().copied().filter(|[from, to]| from != to).collect();
    let direction = if options.undirected { Direction::Undirected } else { Direction::Directed };
    Ok(NamedGraph {
        graph: Graph::new(direction, names.len(), ends)?,
        names: names.iter().collect(),
    })
}
