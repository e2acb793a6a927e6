//! The graph type, in compressed sparse row (CSR) form.

use std::ops::Range;
use std::sync::OnceLock;

use super::huge_pages::{huge_with_capacity, zeroed};
use super::weight::{UnitWeights, Units, Weight};
use crate::memory::prefetch;
use crate::{Error, InputKind, Result};

/// A node, numbered from 0.
pub type Node = u32;
/// An edge, numbered from 0 in the order given.
pub type Edge = u32;

/// The most nodes that a graph can have.
pub const MAX_NODES: usize = 1 << 28;
/// The most edges that a graph can have.
pub const MAX_EDGES: usize = 1 << 30;

/// How many entries can be read from the start of any node's neighbors.
pub(super) const WINDOW: usize = 16;

/// How many neighbors [`Graph::packed_neighbors`] packs into a word.
pub(super) const PACKED: usize = 8;

const NONE: Node = Node::MAX;

/// Whether edges are arrows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// An edge leads from its first end to its second.
    Directed,
    /// An edge leads both ways.
    Undirected,
}

/// An immutable graph in compressed sparse row (CSR) form. Loops and parallel edges are kept.
///
/// ```
/// use treewise::graph::Graph;
/// let graph = Graph::directed(3, vec![[0, 2], [1, 2], [0, 1]])?;
/// assert_eq!(graph.neighbors(0), [2, 1]);
/// assert!(graph.arcs(0).eq([(0, 2), (2, 1)]));
/// # Ok::<(), treewise::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias("CSR", "adjacency list", "digraph", "multigraph"))]
pub struct Graph {
    direction: Direction,
    ends: Vec<[Node; 2]>,
    /// Where each node's part of `neighbors` begins, and one more entry for the end.
    starts: Vec<u32>,
    /// Padded by [`WINDOW`] entries.
    neighbors: Vec<Node>,
    /// The neighbor of each node that has just one, else [`NONE`]. Along a chain no work can
    /// overlap a cache miss, and this takes one a step instead of two.
    sole_neighbors: Vec<Node>,
    /// How many entries of `neighbors` name each node.
    in_degrees: Vec<u32>,
    /// Beside `neighbors`. Orders and traversals never need it, so it is built on first use.
    edges_from: OnceLock<Vec<Edge>>,
    /// For searches against the arrows, and also built on first use.
    transposed: OnceLock<Box<Self>>,
    weights: Option<UnitWeights>,
}

impl Graph {
    /// The graph on nodes `0..nodes` whose edges have these `ends`. O(nodes + edges).
    ///
    /// # Errors
    /// If an end is out of range, or past [`MAX_NODES`] or [`MAX_EDGES`].
    pub fn new(direction: Direction, nodes: usize, ends: Vec<[Node; 2]>) -> Result<Self> {
        if nodes > MAX_NODES || ends.len() > MAX_EDGES {
            let limit = format!("a graph can have {MAX_NODES} nodes and {MAX_EDGES} edges");
            return Err(Error::Limit(limit));
        }
        if let Some(&last) = ends.as_flattened().iter().max().filter(|&&n| n as usize >= nodes) {
            return Err(Error::invalid(format!("an edge names node {last} of only {nodes} nodes")));
        }
        Ok(Self::build(direction, nodes, ends))
    }

    /// Short for [`Graph::new`] with [`Direction::Directed`].
    pub fn directed(nodes: usize, ends: Vec<[Node; 2]>) -> Result<Self> {
        Self::new(Direction::Directed, nodes, ends)
    }

    /// Short for [`Graph::new`] with [`Direction::Undirected`].
    pub fn undirected(nodes: usize, ends: Vec<[Node; 2]>) -> Result<Self> {
        Self::new(Direction::Undirected, nodes, ends)
    }

    /// As [`Graph::new`], for ends that are known to be in range.
    pub(crate) fn build(direction: Direction, nodes: usize, ends: Vec<[Node; 2]>) -> Self {
        // Counted one place further on, each start serves as the cursor of the node before it.
        let (mut starts, mut in_degrees) = (zeroed(nodes + 2), zeroed(nodes));
        for_each_arc(direction, &ends, |_, from, to| {
            starts[from as usize + 2] += 1;
            in_degrees[to as usize] += 1;
        });
        starts.iter_mut().fold(0, |sum, start| {
            *start += sum;
            *start
        });
        let neighbors = by_source(direction, &ends, &mut starts[1..], |_, to| to);
        starts.pop();
        let mut sole_neighbors = zeroed(nodes);
        for (sole, span) in sole_neighbors.iter_mut().zip(starts.windows(2)) {
            let first = neighbors[span[0] as usize];
            *sole = if span[1] - span[0] == 1 { first } else { NONE };
        }
        let (edges_from, transposed) = Default::default();
        Self {
            direction,
            ends,
            starts,
            neighbors,
            sole_neighbors,
            in_degrees,
            edges_from,
            transposed,
            weights: None,
        }
    }

    /// Gives the edges these `weights`, in order. O(edges).
    ///
    /// # Errors
    /// If the counts differ, or if their sum has more than 36 digits, decimals included.
    pub fn with_weights(mut self, weights: &[Weight]) -> Result<Self> {
        let (given, edges) = (weights.len(), self.edge_count());
        if given != edges {
            return Err(Error::invalid(format!("there are {given} weights for {edges} edges")));
        }
        self.weights = Some(UnitWeights::new(weights)?);
        Ok(self)
    }

    /// The same nodes, edge numbers and weights, with every arrow reversed. O(nodes + edges).
    #[doc(alias = "transpose")]
    pub fn reversed(&self) -> Self {
        Self { weights: self.weights.clone(), ..self.build_transposed() }
    }

    /// Where edges come from: a graph without weights whose edges have the same numbers.
    pub(super) fn transposed(&self) -> &Self {
        if self.is_directed() {
            self.transposed.get_or_init(|| self.build_transposed().into())
        } else {
            self
        }
    }

    fn build_transposed(&self) -> Self {
        let mut ends = huge_with_capacity(self.edge_count());
        ends.extend(self.ends.iter().map(|&[from, to]| [to, from]));
        Self::build(self.direction, self.node_count(), ends)
    }

    /// Whether edges are arrows. O(1).
    pub fn direction(&self) -> Direction {
        self.direction
    }

    /// Whether that is [`Direction::Directed`]. O(1).
    #[inline]
    pub fn is_directed(&self) -> bool {
        self.direction == Direction::Directed
    }

    /// How many nodes it has. O(1).
    #[inline]
    pub fn node_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// How many edges it has. O(1).
    #[inline]
    pub fn edge_count(&self) -> usize {
        self.ends.len()
    }

    /// Every node, ascending. O(1).
    #[inline]
    pub fn nodes(&self) -> Range<Node> {
        0..self.node_count() as Node
    }

    /// The two ends of every edge, as given, indexed by [`Edge`]. O(1).
    #[inline]
    pub fn ends(&self) -> &[[Node; 2]] {
        &self.ends
    }

    /// Where the edges from `node` lead, in the order given. An undirected edge is listed at both
    /// its ends, so an undirected loop is listed twice. O(1).
    ///
    /// # Panics
    /// If there is no such node.
    #[inline]
    pub fn neighbors(&self, node: Node) -> &[Node] {
        &self.neighbors[self.span(node)]
    }

    /// The edges that lead to [`Graph::neighbors`], in the same order.
    #[inline]
    pub(super) fn edges_from(&self, node: Node) -> &[Edge] {
        &self.padded_edges()[self.span(node)]
    }

    /// The edges that lead to [`Graph::padded_neighbors`].
    #[inline]
    pub(super) fn padded_edges(&self) -> &[Edge] {
        let build =
            || by_source(self.direction, &self.ends, &mut self.starts.clone(), |edge, _| edge);
        self.edges_from.get_or_init(build)
    }

    /// The [`Graph::neighbors`] of `node`, each after the edge that leads there. The first call
    /// takes O(nodes + edges), later ones O(1).
    ///
    /// # Panics
    /// If there is no such node.
    #[inline]
    pub fn arcs(&self, node: Node) -> impl Iterator<Item = (Edge, Node)> + '_ {
        self.edges_from(node).iter().copied().zip(self.neighbors(node).iter().copied())
    }

    /// The neighbor of `node`, if it has exactly one.
    #[inline]
    pub(super) fn sole_neighbor(&self, node: Node) -> Option<Node> {
        Some(self.sole_neighbors[node as usize]).filter(|&sole| sole != NONE)
    }

    #[inline]
    pub(super) fn prefetch_neighbors(&self, node: Node) {
        prefetch(self.neighbors.as_ptr().wrapping_add(self.starts[node as usize] as usize));
    }

    /// The neighbors of all nodes, one node after another, and then padding.
    #[inline]
    pub(super) fn padded_neighbors(&self) -> &[Node] {
        &self.neighbors
    }

    /// One `byte` for each of the first [`PACKED`] neighbors in `span`, from the low end, and then
    /// zeros. It takes no branch that depends on their number.
    #[inline(always)]
    pub(super) fn packed_neighbors(&self, span: Range<usize>, byte: impl Fn(Node) -> u8) -> u64 {
        let window = &self.neighbors[span.start..][..PACKED];
        let bytes = window.iter().rev().fold(0, |bytes, &to| bytes << 8 | u64::from(byte(to)));
        let half = 4 * (span.end - span.start).min(PACKED);
        bytes & !(u64::MAX << half << half)
    }

    /// How many edges lead to each node.
    #[inline]
    pub(super) fn in_degrees(&self) -> &[u32] {
        &self.in_degrees
    }

    /// Where the neighbors of `node` are in [`Graph::padded_neighbors`].
    #[inline]
    pub(super) fn span(&self, node: Node) -> Range<usize> {
        self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize
    }

    /// Whether its edges were given weights. O(1).
    #[inline]
    pub fn is_weighted(&self) -> bool {
        self.weights.is_some()
    }

    /// The weight of `edge` as a whole number of this graph's unit; 1 without weights. All edges
    /// together weigh less than 2^120 units. O(1).
    ///
    /// # Panics
    /// If the graph has weights, but no such edge.
    #[inline]
    pub fn units(&self, edge: Edge) -> Units {
        self.weights.as_ref().map_or(1, |weights| weights.units[edge as usize])
    }

    /// The [`Graph::units`] of all edges together.
    pub(super) fn total_units(&self) -> Units {
        self.weights.as_ref().map_or(self.edge_count() as Units, |weights| weights.total)
    }

    /// The exact decimal that a sum of [`Graph::units`] stands for. O(1).
    pub fn weight(&self, units: Units) -> Weight {
        Weight::new(units, self.weights.as_ref().map_or(0, |weights| weights.decimals))
    }

    /// For each node, whether it is among `nodes`.
    pub(super) fn flags(&self, nodes: &[Node]) -> Vec<bool> {
        let mut flags = vec![false; self.node_count()];
        nodes.iter().for_each(|&node| flags[node as usize] = true);
        flags
    }

    /// Fails if one of the `nodes` is not there.
    pub(super) fn check_nodes(&self, nodes: &[Node]) -> Result<()> {
        nodes.iter().try_for_each(|&node| self.check_node(node))
    }

    /// Fails if edges have no arrows, without which there is no such `thing`.
    pub(super) fn check_directed(&self, thing: &str) -> Result<()> {
        if self.is_directed() {
            return Ok(());
        }
        Err(Error::invalid(format!("an undirected graph has no {thing}; its edges need arrows")))
    }

    /// Fails if there is no such `node`. O(1).
    pub(super) fn check_node(&self, node: Node) -> Result<()> {
        if self.nodes().contains(&node) {
            return Ok(());
        }
        let nodes = self.node_count();
        Err(InputKind::NotFound.because(format!("there is no node {node} among {nodes} nodes")))
    }
}

/// One value for each way to leave a node, grouped by that node, and then padding. `next` holds
/// where each node starts, then the end, and is used up.
fn by_source(
    direction: Direction,
    ends: &[[Node; 2]],
    next: &mut [u32],
    value: impl Fn(Edge, Node) -> u32,
) -> Vec<u32> {
    let mut values = zeroed(next[next.len() - 1] as usize + WINDOW);
    for_each_arc(direction, ends, |edge, from, to| {
        let slot = &mut next[from as usize];
        values[*slot as usize] = value(edge, to);
        *slot += 1;
    });
    values
}

#[inline]
fn for_each_arc(direction: Direction, ends: &[[Node; 2]], mut visit: impl FnMut(Edge, Node, Node)) {
    for (edge, &[from, to]) in ends.iter().enumerate() {
        visit(edge as Edge, from, to);
        if direction == Direction::Undirected {
            visit(edge as Edge, to, from);
        }
    }
}
