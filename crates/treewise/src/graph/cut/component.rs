//! What is left to order once the reductions are done.

use crate::graph::{Direction, Edge, Graph, Node, Units};

/// A strongly connected graph with at most one edge between any two nodes, and no loop.
pub(super) struct Component {
    pub forward: Graph,
    /// Its transpose.
    pub backward: Graph,
    pub weights: Vec<Units>,
}

impl Component {
    pub fn new(nodes: usize, ends: Vec<[Node; 2]>, weights: Vec<Units>) -> Self {
        let forward = Graph::build(Direction::Directed, nodes, ends);
        Self { backward: forward.reversed(), forward, weights }
    }

    pub fn nodes(&self) -> usize {
        self.forward.node_count()
    }

    pub fn ends(&self, edge: Edge) -> [Node; 2] {
        self.forward.ends()[edge as usize]
    }

    /// The edges that point back in `order`, ascending.
    pub fn cut(&self, order: &[Node]) -> impl Iterator<Item = Edge> + use<'_> {
        let ranks = ranks(order);
        let edges = (0..).zip(self.forward.ends());
        edges.filter_map(move |(edge, &[from, to])| {
            (ranks[from as usize] > ranks[to as usize]).then_some(edge)
        })
    }

    pub fn cost(&self, order: &[Node]) -> Units {
        self.cut(order).map(|edge| self.weights[edge as usize]).sum()
    }
}

/// The place of each node in `order`.
pub(super) fn ranks(order: &[Node]) -> Vec<u32> {
    let mut ranks = vec![0; order.len()];
    (0..).zip(order).for_each(|(rank, &node)| ranks[node as usize] = rank);
    ranks
}

/// The best order of a component so far.
#[derive(Clone)]
pub(super) struct Solution {
    pub order: Vec<Node>,
    pub cost: Units,
    /// No order costs less.
    pub bound: Units,
    /// Whether each edge of the cut is known to close a cycle.
    pub is_minimal: bool,
}

impl Solution {
    pub fn new(component: &Component, order: Vec<Node>) -> Self {
        Self { cost: component.cost(&order), order, bound: 0, is_minimal: false }
    }

    /// Takes `order` unless it costs more, and says whether it costs less.
    pub fn offer(&mut self, component: &Component, order: &[Node]) -> bool {
        let (before, cost) = (self.cost, component.cost(order));
        if cost <= before {
            self.order.copy_from_slice(order);
            self.cost = cost;
        }
        cost < before
    }
}

/// An order as spaced-out numbers (list labelling), so that a node can move without shifting the others. Two nodes
/// may share a number only if no edge joins them.
pub(super) struct Labels {
    pub places: Vec<u64>,
}

impl Labels {
    pub const SPACING: u64 = 1 << 32;

    pub fn new(order: &[Node]) -> Self {
        // The margin leaves room to move to either end.
        let place = |rank| (u64::from(rank) + (1 << 30)) * Self::SPACING;
        Self { places: ranks(order).into_iter().map(place).collect() }
    }

    pub fn order(&self) -> Vec<Node> {
        let mut placed: Vec<(u64, Node)> = self.places.iter().copied().zip(0..).collect();
        placed.sort_unstable();
        placed.into_iter().map(|(_, node)| node).collect()
    }
}
