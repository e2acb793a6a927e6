//! Where a search starts.

use std::iter::Chain;
use std::ops::Range;

use super::{Graph, Node};
use crate::Result;

/// Where a search starts. `None`, `Some(node)` and a list of nodes convert to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Starts {
    /// Wherever it takes to visit every node.
    Everywhere,
    /// At these nodes, to visit only what they reach.
    Nodes(Vec<Node>),
}

pub(super) type Roots = Chain<Range<Node>, std::vec::IntoIter<Node>>;

impl Starts {
    /// The nodes to try in turn. Fails if `graph` lacks one.
    pub(super) fn roots(self, graph: &Graph) -> Result<Roots> {
        match self {
            Self::Everywhere => Ok(graph.nodes().chain(Vec::new())),
            Self::Nodes(nodes) => graph.check_nodes(&nodes).map(|()| (0..0).chain(nodes)),
        }
    }
}

impl From<Option<Node>> for Starts {
    fn from(node: Option<Node>) -> Self {
        node.map_or(Self::Everywhere, |node| Self::Nodes(vec![node]))
    }
}

impl From<Vec<Node>> for Starts {
    fn from(nodes: Vec<Node>) -> Self {
        Self::Nodes(nodes)
    }
}
