//! Strongly connected components.

use super::order::peel;
use super::{First, Graph, Groups, Node};
use crate::Unobserved;

/// The answer of [`components`].
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Components<N = Node> {
    /// Every node, in its group.
    pub components: Groups<N>,
}

impl<N> Components<N> {
    /// The same answer with each node renamed.
    pub fn map<M>(self, name: impl FnMut(N) -> M) -> Components<M> {
        Components { components: self.components.map(name) }
    }
}

/// The [`strong_components`], each ascending, in an order that respects every edge between two of
/// them: the nearest thing to an order that a graph with cycles has. O(nodes + edges).
pub fn components(graph: &Graph, first: First) -> Components {
    let groups = strong_components(graph);
    let flip = graph.is_directed() && first == First::Source;
    let place = |label: u32| if flip { groups.len() - 1 - label as usize } else { label as usize };
    let places: Vec<_> = groups.labels(graph.node_count()).into_iter().map(place).collect();
    let singles =
        Groups { members: graph.nodes().collect(), ends: graph.nodes().map(|n| n + 1).collect() };
    Components { components: singles.merged(&places) }
}

/// The largest groups of nodes that all reach each other; in an undirected graph, its connected
/// parts. Every edge between two groups leads from a later group to an earlier one.
/// O(nodes + edges).
pub fn strong_components(graph: &Graph) -> Groups {
    // A node that no cycle leads to is a group of its own, and peeling finds it much faster.
    let Groups { members: mut alone, mut ends } = peel(graph, |_| {}, &mut Unobserved);
    alone.reverse();
    ends.clear();
    let mut groups = Groups { members: Vec::new(), ends };
    if alone.len() < graph.node_count() {
        groups.members.reserve_exact(graph.node_count());
        search(graph, &alone, &mut groups);
        groups.members.extend(alone);
    } else {
        groups.members = alone;
    }
    let searched = groups.ends.last().map_or(0, |&end| end);
    groups.ends.extend(searched + 1..graph.node_count() as u32 + 1);
    groups
}

/// Tarjan's search over all nodes but the `done` ones. A node's edges are read once, on entering
/// it and without branches: those to open nodes lower its mark, and those to new nodes wait.
fn search(graph: &Graph, done: &[Node], groups: &mut Groups) {
    const NEW: u32 = u32::MAX;
    const DONE: u32 = u32::MAX - 1;
    // For an open node, where it stands in `open`.
    let mut places = vec![NEW; graph.node_count()];
    done.iter().for_each(|&node| places[node as usize] = DONE);
    let mut open = Vec::with_capacity(graph.node_count());
    let mut callers = Vec::with_capacity(graph.node_count());
    let mut waiting = vec![0; graph.padded_neighbors().len()];
    for root in graph.nodes() {
        if places[root as usize] != NEW {
            continue;
        }
        let (mut node, mut top, mut floor, mut low, mut place) = (root, 0, 0, 0, 0);
        'enter: loop {
            callers.push([floor as u32, low, place]);
            (floor, place) = (top, open.len() as u32);
            low = place;
            places[node as usize] = place;
            open.push(node);
            for &to in graph.neighbors(node) {
                let seen = places[to as usize];
                waiting[top] = to;
                top += usize::from(seen == NEW);
                low = low.min(seen);
            }
            while let Some(&[caller_floor, caller_low, caller_place]) = callers.last() {
                while top > floor {
                    top -= 1;
                    node = waiting[top];
                    if places[node as usize] == NEW {
                        continue 'enter;
                    }
                }
                if low == place {
                    for &member in &open[place as usize..] {
                        places[member as usize] = DONE;
                        groups.members.push(member);
                    }
                    open.truncate(place as usize);
                    groups.ends.push(groups.members.len() as u32);
                }
                callers.pop();
                (floor, low, place) = (caller_floor as usize, low.min(caller_low), caller_place);
            }
            break;
        }
    }
}
