//! A graph, or the part of it that matters, as a figure to mark.

use foldhash::HashMap;

use super::{Edge, Graph, Names, Node};
use crate::picture::{self, Item, Layout, Mark, limits};

/// A graph within these sizes is drawn whole.
const WHOLE_NODES: usize = limits::GRAPH_NODES;
const WHOLE_EDGES: usize = limits::GRAPH_EDGES;
/// The most that is drawn of a larger one.
const PART_NODES: usize = 40;
const PART_EDGES: usize = 80;

/// A figure that is marked by the graph's own node and edge numbers. Marks on what is not drawn
/// are dropped.
#[derive(Clone)]
pub(super) struct Drawing {
    pub figure: picture::Graph,
    /// The node behind each of the figure's.
    pub nodes: Vec<Node>,
    node_places: HashMap<Node, usize>,
    edge_places: HashMap<Edge, usize>,
    /// What is left out, if anything.
    pub note: Option<String>,
}

impl Drawing {
    pub fn fits_whole(graph: &Graph) -> bool {
        graph.node_count() <= WHOLE_NODES && graph.edge_count() <= WHOLE_EDGES
    }

    /// Draws a small graph whole. Of a large one it draws the first `key_edges`, then the first
    /// `key_nodes`, and then other edges between those, as far as there is room. Edges are labelled
    /// with their weights, if any; the layout is layered, or spread without arrows. O(edges).
    pub fn new(
        graph: &Graph,
        names: &Names,
        key_edges: impl IntoIterator<Item = Edge>,
        key_nodes: impl IntoIterator<Item = Node>,
    ) -> Self {
        let (nodes, edges) = match Self::fits_whole(graph) {
            true => (graph.nodes().collect(), (0..graph.edge_count() as Edge).collect()),
            false => part_to_draw(graph, key_edges, key_nodes),
        };
        let note = (!Self::fits_whole(graph)).then(|| {
            let (all_nodes, all_edges) = (graph.node_count(), graph.edge_count());
            format!(
                "Drawn: {} of {all_nodes} nodes and {} of {all_edges} edges.",
                nodes.len(),
                edges.len()
            )
        });
        let mut figure = match graph.is_directed() {
            true => picture::Graph::directed(Layout::Layered),
            false => picture::Graph::undirected(Layout::Spread),
        };
        let node_places: HashMap<_, _> =
            nodes.iter().map(|&node| (node, figure.add_node(&names[node]))).collect();
        for &edge in &edges {
            let [from, to] = graph.ends()[edge as usize].map(|node| node_places[&node]);
            let weight = graph.is_weighted().then(|| graph.weight(graph.units(edge)).to_string());
            figure.edges.push(picture::Edge::new(from, to).label(weight.unwrap_or_default()));
        }
        Self { figure, nodes, node_places, edge_places: edges.into_iter().zip(0..).collect(), note }
    }

    /// The index of `node` in the figure.
    pub fn place(&self, node: Node) -> Option<usize> {
        self.node_places.get(&node).copied()
    }

    pub fn node(&mut self, node: Node) -> Option<&mut Item> {
        Some(&mut self.figure.nodes[*self.node_places.get(&node)?])
    }

    pub fn edge(&mut self, edge: Edge) -> Option<&mut picture::Edge> {
        Some(&mut self.figure.edges[*self.edge_places.get(&edge)?])
    }

    pub fn mark_node(&mut self, node: Node, mark: Mark) {
        self.node(node).into_iter().for_each(|item| item.mark = mark);
    }

    pub fn mark_edge(&mut self, edge: Edge, mark: Mark) {
        self.edge(edge).into_iter().for_each(|drawn| drawn.mark = mark);
    }

    /// Writes a few characters beside `node`.
    pub fn annotate(&mut self, node: Node, note: impl std::fmt::Display) {
        self.node(node).into_iter().for_each(|item| item.note = note.to_string());
    }

    /// Gives every node and edge this `mark`.
    pub fn mark_all(&mut self, mark: Mark) {
        self.figure.nodes.iter_mut().for_each(|node| node.mark = mark);
        self.figure.edges.iter_mut().for_each(|edge| edge.mark = mark);
    }
}

/// The nodes and edges to draw of a large graph.
fn part_to_draw(
    graph: &Graph,
    key_edges: impl IntoIterator<Item = Edge>,
    key_nodes: impl IntoIterator<Item = Node>,
) -> (Vec<Node>, Vec<Edge>) {
    let (mut nodes, mut drawn) = (Vec::new(), vec![false; graph.node_count()]);
    let mut add = |ends: &[Node]| {
        let new = ends.iter().filter(|&&node| !drawn[node as usize]).count();
        let fits = nodes.len() + new <= PART_NODES;
        if fits {
            nodes.extend(
                ends.iter().filter(|&&node| !std::mem::replace(&mut drawn[node as usize], true)),
            );
        }
        fits
    };
    let key_edges = key_edges.into_iter().take_while(|&edge| add(&graph.ends()[edge as usize]));
    let mut edges = Vec::new();
    let mut keep = |edges_offered: &mut dyn Iterator<Item = Edge>| {
        while let Some(edge) = edges_offered.next().filter(|_| edges.len() < PART_EDGES) {
            if !edges.contains(&edge) {
                edges.push(edge);
            }
        }
    };
    keep(&mut { key_edges });
    key_nodes.into_iter().all(|node| add(&[node]));
    let between =
        (0..).zip(graph.ends()).filter(|(_, ends)| ends.iter().all(|&node| drawn[node as usize]));
    keep(&mut between.map(|(edge, _)| edge));
    (nodes, edges)
}
