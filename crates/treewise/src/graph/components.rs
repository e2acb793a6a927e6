//! Strongly connected components.

use super::queue::Queue;
use super::{First, Graph, Groups, Node, tarjan};
use crate::Unobserved;

/// The answer of [`components`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Components<N = Node> {
    /// Every node, in its group.
    pub components: Groups<N>,
}

impl<N> Components<N> {
    /// The same answer with each node renamed. O(nodes listed).
    pub fn map<M>(self, name: impl FnMut(N) -> M) -> Components<M> {
        Components { components: self.components.map(name) }
    }
}

/// The [`strong_components`], each ascending, in an order that respects every edge between two of
/// them: the nearest thing to an order that a graph with cycles has. O(nodes + edges).
#[doc(alias = "condensation")]
pub fn components(graph: &Graph, first: First) -> Components {
    let groups = strong_components(graph);
    let mut labels = groups.labels(graph.node_count());
    if graph.is_directed() && first == First::Source {
        labels.iter_mut().for_each(|label| *label = groups.len() as u32 - 1 - *label);
    }
    Components { components: Groups::by_label(graph.nodes(), &labels) }
}

/// The largest groups of nodes that all reach each other; in an undirected graph, its connected
/// parts. Every edge between two groups leads from a later group to an earlier one.
/// O(nodes + edges).
#[doc(alias("scc", "tarjan", "strongly_connected_components", "connected_components"))]
pub fn strong_components(graph: &Graph) -> Groups {
    if graph.is_directed() { tarjan::strong_components(graph) } else { connected_parts(graph) }
}

fn connected_parts(graph: &Graph) -> Groups {
    let (mut queue, mut ends) = (Queue::new(graph), Vec::new());
    let unseen = &mut vec![true; graph.node_count()][..];
    let mut discover = move |node: Node| std::mem::take(&mut unseen[node as usize]);
    for root in graph.nodes() {
        if discover(root) {
            queue.seed([root], |_| true, &mut Unobserved);
            queue.run(&mut discover, &mut Unobserved);
            ends.push(queue.len() as u32);
        }
    }
    Groups { ends, ..queue.into_waves() }
}
