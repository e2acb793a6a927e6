//! Strongly connected components.

use super::compact::{roomy, zeroed};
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
    /// The same answer with each node renamed. O(nodes listed).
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

/// What is known of a node, unless it is open: then its place among the open nodes.
const NEW: u32 = u32::MAX;
const DONE: u32 = u32::MAX - 1;

/// Adds the components of all nodes but the `done` ones to `groups`, by Tarjan's search. A node's
/// edges are read once, on entering it and without branches: those to open nodes lower its mark,
/// and those to new nodes wait on a stack.
fn search(graph: &Graph, done: &[Node], groups: &mut Groups) {
    let mut places = zeroed(graph.node_count());
    places.fill(NEW);
    done.iter().for_each(|&node| places[node as usize] = DONE);
    // Entered nodes that are in no component yet.
    let mut open = roomy(graph.node_count());
    // The current node owns `waiting[floor..top]`, stands at `place` and reaches back to `low`.
    let (mut top, mut floor, mut low, mut place) = (0, 0, 0, 0);
    let mut waiting = zeroed(graph.padded_neighbors().len());
    let mut callers = roomy(graph.node_count());
    let mut roots = graph.nodes();
    loop {
        while top > floor {
            top -= 1;
            let node = waiting[top];
            if places[node as usize] != NEW {
                continue;
            }
            callers.push([floor as u32, low, place]);
            (floor, place) = (top, open.len() as u32);
            low = place;
            places[node as usize] = place;
            open.push(node);
            if let Some(to) = graph.sole_neighbor(node).filter(|&to| places[to as usize] == NEW) {
                waiting[top] = to;
                top += 1;
                continue;
            }
            for &to in graph.neighbors(node) {
                let seen = places[to as usize];
                waiting[top] = to;
                top += usize::from(seen == NEW);
                low = low.min(seen);
            }
        }
        let Some([caller_floor, caller_low, caller_place]) = callers.pop() else {
            let Some(root) = roots.find(|&root| places[root as usize] == NEW) else { return };
            (waiting[0], top) = (root, 1);
            continue;
        };
        if low == place {
            for member in open.drain(place as usize..) {
                places[member as usize] = DONE;
                groups.members.push(member);
            }
            groups.ends.push(groups.members.len() as u32);
        }
        (floor, low, place) = (caller_floor as usize, low.min(caller_low), caller_place);
    }
}
