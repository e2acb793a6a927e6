//! Shortest paths: breadth-first, or Dijkstra's algorithm where there are weights.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use serde::Serialize;

use super::{Graph, Node, Units, Weight};
use crate::{Control, Observer, Result, Unobserved};

/// The answer of [`path`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Path<N = Node> {
    /// The nodes from start to goal, if there is a way.
    pub path: Option<Vec<N>>,
    /// The weight of the path or, without weights, its number of edges.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<Weight>,
    /// If there is no way, the proof: all that the start reaches, nearest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reachable: Vec<N>,
}

impl<N> Path<N> {
    /// The same answer with each node renamed. O(nodes listed).
    pub fn map<M>(self, mut name: impl FnMut(N) -> M) -> Path<M> {
        let path = self.path.map(|path| path.into_iter().map(&mut name).collect());
        Path {
            path,
            length: self.length,
            reachable: self.reachable.into_iter().map(name).collect(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum PathStep {
    /// No shorter way to the node can turn up.
    Settle(Node, Units),
    /// This edge of the node last settled, by its place among them, is the best way so far to its end.
    Improve(usize, Units),
}

/// A shortest path, by weight where there are weights. Ties go to the way found first.
/// O(nodes + edges), and O(edges log edges) with weights.
pub fn path(graph: &Graph, from: Node, to: Node, control: &Control) -> Result<Path> {
    observed(graph, from, to, control, &mut Unobserved)
}

pub(super) fn observed(
    graph: &Graph,
    from: Node,
    to: Node,
    control: &Control,
    observer: &mut impl Observer<PathStep>,
) -> Result<Path> {
    graph.check_node(from)?;
    graph.check_node(to)?;
    let weighted = graph.is_weighted();
    let mut parents = vec![Node::MAX; graph.node_count()];
    let mut best = vec![Units::MAX; if weighted { graph.node_count() } else { 0 }];
    // Without weights, distances come in ascending order and need no heap.
    let (mut queue, mut heap) = (VecDeque::from([(0, from)]), BinaryHeap::new());
    parents[from as usize] = from;
    if weighted {
        best[from as usize] = 0;
    }
    let (mut reachable, mut meter) = (Vec::new(), control.meter());
    while let Some((distance, node)) =
        queue.pop_front().or_else(|| Some(heap.pop()?).map(|Reverse(next)| next))
    {
        if weighted && distance > best[node as usize] {
            continue;
        }
        meter.tick()?;
        observer.observe(PathStep::Settle(node, distance));
        if node == to {
            let back = |&node: &Node| (node != from).then(|| parents[node as usize]);
            let mut path: Vec<_> = std::iter::successors(Some(to), back).collect();
            path.reverse();
            let length = Some(graph.weight(distance));
            return Ok(Path { path: Some(path), length, reachable: Vec::new() });
        }
        reachable.push(node);
        for (place, &next) in graph.neighbors(node).iter().enumerate() {
            let further =
                distance + if weighted { graph.units(graph.edges_from(node)[place]) } else { 1 };
            if weighted && further < best[next as usize] {
                best[next as usize] = further;
                heap.push(Reverse((further, next)));
            } else if !weighted && parents[next as usize] == Node::MAX {
                queue.push_back((further, next));
            } else {
                continue;
            }
            parents[next as usize] = node;
            observer.observe(PathStep::Improve(place, further));
        }
    }
    Ok(Path { path: None, length: None, reachable })
}
