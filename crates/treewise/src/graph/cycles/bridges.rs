//! The edges that every path between two nodes takes.

use crate::graph::{Edge, Graph, Node};

/// The s-t bridges among the `usable` edges, from `start` on. O(nodes + edges).
pub(in crate::graph) fn bridges(
    graph: &Graph,
    [start, goal]: [Node; 2],
    usable: impl Fn(Edge) -> bool,
) -> Vec<Edge> {
    let path = any_path(graph, start, goal, &usable);
    // For each node of the path, how many of its edges come before.
    let mut places = vec![None; graph.node_count()];
    (0..).zip(&path).for_each(|(place, &(node, _))| places[node as usize] = Some(place));
    places[goal as usize] = Some(path.len());

    // An edge is a bridge unless a detour from before it rejoins the path after it.
    let (mut seen, mut furthest, mut found) = (vec![false; graph.node_count()], 0, Vec::new());
    for (place, &(node, onward)) in path.iter().enumerate() {
        let mut open = vec![node];
        while let Some(from) = open.pop() {
            for (_, to) in graph.arcs(from).filter(|&(edge, _)| edge != onward && usable(edge)) {
                match places[to as usize] {
                    Some(rejoined) => furthest = furthest.max(rejoined),
                    None if !std::mem::replace(&mut seen[to as usize], true) => open.push(to),
                    None => {}
                }
            }
        }
        found.extend((furthest <= place).then_some(onward));
    }
    found
}

/// The edges of a path, each after the node that it leaves. Empty if there is none.
fn any_path(
    graph: &Graph,
    start: Node,
    goal: Node,
    usable: impl Fn(Edge) -> bool,
) -> Vec<(Node, Edge)> {
    let (mut entered_by, mut open) = (vec![None; graph.node_count()], vec![start]);
    while let Some(from) = open.pop() {
        for (edge, to) in graph.arcs(from) {
            if to != start && entered_by[to as usize].is_none() && usable(edge) {
                entered_by[to as usize] = Some((from, edge));
                open.push(to);
            }
        }
    }
    let back =
        std::iter::successors(entered_by[goal as usize], |&(from, _)| entered_by[from as usize]);
    let mut path = Vec::from_iter(back);
    path.reverse();
    path
}
