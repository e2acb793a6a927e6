//! The transitive reduction: the edges that no other path implies.

mod acyclic;
mod dot;
mod strong;

use super::{Direction, Edge, Graph, Node, strong_components};
use crate::{Control, Result};

/// The answer of [`reduce`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Reduction<N = Node> {
    /// The two ends of each edge that stays, in the order given.
    pub edges: Vec<[N; 2]>,
    /// Whether it is proven that each of them is needed. Only a huge tangle can leave that open.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Clone::clone"))]
    pub minimal: bool,
    /// The number of each edge in the graph.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub edge_numbers: Vec<Edge>,
}

impl<N> Reduction<N> {
    /// The same answer with each node renamed. O(edges listed).
    pub fn map<M>(self, mut name: impl FnMut(N) -> M) -> Reduction<M> {
        let edges = self.edges.into_iter().map(|ends| ends.map(&mut name)).collect();
        Reduction { edges, minimal: self.minimal, edge_numbers: self.edge_numbers }
    }
}

/// The edges that suffice for every node to reach all that it reaches now. Weights play no part.
///
/// Without cycles this is the one transitive reduction. Inside a tangle, where the fewest edges are
/// NP-hard to find, it keeps fewer than two for each node, and none that the others imply.
/// O(nodes × edges / 512) at worst, in O(nodes + edges) of memory.
///
/// ```
/// use treewise::graph::{Graph, reduce};
/// let graph = Graph::directed(3, vec![[0, 1], [0, 2], [1, 2]])?;
/// assert_eq!(reduce(&graph, &treewise::Control::new())?.edges, [[0, 1], [1, 2]]);
/// # Ok::<(), treewise::Error>(())
/// ```
///
/// # Errors
/// If the graph is undirected, or if `control` stops it.
#[doc(alias("transitive_reduction", "tred", "Hasse diagram"))]
pub fn reduce(graph: &Graph, control: &Control) -> Result<Reduction> {
    graph.check_directed("transitive reduction")?;
    let components = strong_components(graph);
    let labels = components.labels(graph.node_count());
    let mut stays = vec![false; graph.edge_count()];

    // The condensation, with the number of one original edge for each of its own.
    let (mut ends, mut originals) =
        (Vec::with_capacity(stays.len()), Vec::with_capacity(stays.len()));
    let mut inner = Vec::new();
    let mut last_entered_from = vec![Node::MAX; components.len()];
    for (from, members) in (0..).zip(components.iter()) {
        for (edge, head) in members.iter().flat_map(|&member| graph.arcs(member)) {
            let to = labels[head as usize];
            if to == from && members.len() > 1 {
                inner.push(edge);
                continue;
            }
            if std::mem::replace(&mut last_entered_from[to as usize], from) == from {
                continue;
            }
            if to == from {
                // This loop is its node's only cycle.
                stays[edge as usize] = true;
            } else {
                ends.push([from, to]);
                originals.push(edge);
            }
        }
    }
    originals.iter().for_each(|&edge| stays[edge as usize] = true);
    let condensation = Graph::build(Direction::Directed, components.len(), ends);
    for edge in acyclic::implied_edges(&condensation, control)? {
        stays[originals[edge as usize] as usize] = false;
    }

    let minimal =
        inner.is_empty() || strong::keep_connected(graph, &components, inner, &mut stays, control)?;
    let edge_numbers =
        Vec::from_iter((0..stays.len() as Edge).filter(|&edge| stays[edge as usize]));
    let edges = edge_numbers.iter().map(|&edge| graph.ends()[edge as usize]).collect();
    Ok(Reduction { edges, minimal, edge_numbers })
}
