//! Settles as much of a cheapest order as takes no search.
//!
//! - Strong components are ordered one by one.
//! - Parallel edges add up. Any order cuts one of two opposite edges, so only their difference
//!   counts.
//! - A node whose only edge in outweighs all its edges out loses nothing by standing right behind
//!   that edge's tail, so the two become one node. Likewise with in and out exchanged.

use std::cmp::Ordering;

use super::component::{Component, Solution};
use crate::control::Stop;
use crate::graph::budget::Budget;
use crate::graph::union_find::UnionFind;
use crate::graph::{Direction, Graph, Node, Units, strong_components};

/// Nodes of the graph that stay together: the first and last of a linked list.
type Run = [Node; 2];

/// A row of all nodes in which only the components are still to be ordered.
pub(super) struct Reduced {
    pub components: Vec<Component>,
    /// Where each component's nodes begin in `row`.
    offsets: Vec<usize>,
    row: Vec<Run>,
    /// The node behind each in its run.
    next: Vec<Node>,
}

/// A graph whose nodes are runs.
struct Part {
    runs: Vec<Run>,
    edges: Vec<([Node; 2], Units)>,
    /// Whether a round of reductions did too little for another to be worth its time.
    is_final: bool,
}

pub(super) fn reduce(graph: &Graph, budget: &mut Budget) -> Result<Reduced, Stop> {
    let next = vec![0; graph.node_count()];
    let mut reduced = Reduced { components: vec![], offsets: vec![], row: vec![], next };
    let runs: Vec<Run> = graph.nodes().map(|node| [node, node]).collect();
    let mut waiting = split(graph, &runs, |edge| graph.units(edge as u32), false);
    while let Some(mut part) = waiting.pop() {
        if part.runs.len() == 1 {
            reduced.row.push(part.runs[0]);
            continue;
        }
        let before = part.edges.len();
        budget.spend(200 * before)?;
        if !part.is_final {
            part.net_edges();
            part.merge_runs(0, &mut reduced.next);
            part.merge_runs(1, &mut reduced.next);
        }
        let (ends, weights): (Vec<_>, Vec<_>) = part.edges.into_iter().unzip();
        if part.is_final {
            reduced.offsets.push(reduced.row.len());
            reduced.components.push(Component::new(part.runs.len(), ends, weights));
            reduced.row.extend(part.runs);
        } else {
            let is_final = before - ends.len() <= before / 256;
            let graph = Graph::build(Direction::Directed, part.runs.len(), ends);
            waiting.extend(split(&graph, &part.runs, |edge| weights[edge], is_final));
        }
    }
    Ok(reduced)
}

/// The strong components, last first.
fn split(graph: &Graph, runs: &[Run], units: impl Fn(usize) -> Units, is_final: bool) -> Vec<Part> {
    let components = strong_components(graph);
    let labels = components.labels(graph.node_count());
    let part = |_| Part { runs: Vec::new(), edges: Vec::new(), is_final };
    let mut parts: Vec<Part> = components.iter().map(part).collect();
    let mut numbers = Vec::with_capacity(runs.len());
    for (&label, &run) in labels.iter().zip(runs) {
        numbers.push(parts[label as usize].runs.len() as Node);
        parts[label as usize].runs.push(run);
    }
    for (edge, ends) in graph.ends().iter().enumerate() {
        let [from, to] = ends.map(|node| node as usize);
        if labels[from] == labels[to] && from != to {
            parts[labels[from] as usize].edges.push(([numbers[from], numbers[to]], units(edge)));
        }
    }
    parts
}

impl Part {
    /// Leaves at most one edge between two nodes, and no loop.
    fn net_edges(&mut self) {
        let pair = |&([from, to], _): &([Node; 2], Units)| {
            u64::from(from.min(to)) << 32 | u64::from(from.max(to))
        };
        self.edges.sort_unstable_by_key(pair);
        let net = |edges: &[([Node; 2], Units)]| {
            let [from, to] = edges[0].0;
            let (mut along, mut against) = (0, None);
            for &(ends, units) in edges {
                *(if ends[0] == from { &mut along } else { against.get_or_insert(0) }) += units;
            }
            match against.map(|against| (along.cmp(&against), against)) {
                _ if from == to => None,
                None => Some(([from, to], along)),
                Some((Ordering::Greater, against)) => Some(([from, to], along - against)),
                Some((Ordering::Less, against)) => Some(([to, from], against - along)),
                Some((Ordering::Equal, _)) => None,
            }
        };
        self.edges = self.edges.chunk_by(|a, b| pair(a) == pair(b)).filter_map(net).collect();
    }

    /// Shrinks each edge that is the only one on its side of a node and outweighs the other side.
    /// That node is the edge's head if `side` is 1, and its tail if 0.
    fn merge_runs(&mut self, side: usize, next: &mut [Node]) {
        let nodes = self.runs.len();
        let (mut on_this_side, mut other_side) = (vec![0u32; nodes], vec![0; nodes]);
        for &(ends, units) in &self.edges {
            on_this_side[ends[side] as usize] += 1;
            other_side[ends[1 - side] as usize] += units;
        }
        let mut shrunk: Vec<_> = (self.edges.iter())
            .filter(|(ends, units)| {
                on_this_side[ends[side] as usize] == 1 && *units >= other_side[ends[side] as usize]
            })
            .map(|&(ends, _)| ends)
            .collect();
        if shrunk.is_empty() {
            return;
        }
        // Of a ring of equal edges, this cuts the one from the node mentioned last.
        shrunk.sort_unstable();
        let mut sets = UnionFind::new(nodes);
        for ends in shrunk {
            if let Some([front, back]) = sets.union(ends) {
                let [first, last] = self.runs[back as usize];
                next[self.runs[front as usize][1] as usize] = first;
                self.runs[front as usize][1] = last;
            }
        }
        let (mut numbers, mut runs) = (vec![0; nodes], Vec::new());
        for node in (0..nodes).filter(|&node| sets.find(node as Node) == node as Node) {
            numbers[node] = runs.len() as Node;
            runs.push(self.runs[node]);
        }
        self.runs = runs;
        for (ends, _) in &mut self.edges {
            *ends = ends.map(|node| numbers[sets.find(node) as usize]);
        }
        self.net_edges();
    }
}

impl Reduced {
    /// All nodes of the graph in a row, with each component ordered as its solution says.
    pub fn order(&self, solutions: &[Solution]) -> Vec<Node> {
        let mut row = self.row.clone();
        for (&offset, solution) in self.offsets.iter().zip(solutions) {
            for (rank, &node) in solution.order.iter().enumerate() {
                row[offset + rank] = self.row[offset + node as usize];
            }
        }
        let members = |[first, last]: Run| {
            let behind = move |&node: &Node| (node != last).then(|| self.next[node as usize]);
            std::iter::successors(Some(first), behind)
        };
        row.into_iter().flat_map(members).collect()
    }
}
