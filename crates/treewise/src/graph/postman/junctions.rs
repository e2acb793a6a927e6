//! The undirected postman as a matching problem.
//!
//! The edges to repeat are a cheapest set that touches the nodes of odd degree an odd number of
//! times, and the others evenly (Edmonds and Johnson). Dead ends always belong to it, and a chain
//! of nodes of degree two does so whole or not at all. Each junction that remains becomes an odd
//! or even number of vertices at no distance from each other, so that all vertices must be paired.

use super::blossom::{self, Road};
use super::paths::Paths;
use super::queue::Length;
use crate::graph::{Graph, Node};
use crate::{Control, Result};

/// The most roads at one vertex. A hub is split, or each change near it would cost its degree.
const ROADS_PER_VERTEX: u32 = 16;

/// 1 for each edge to repeat, else 0.
pub(super) fn cheapest_join<L: Length>(graph: &Graph, control: &Control) -> Result<Vec<u32>> {
    let mut streets = Streets::without_loops(graph);
    let dead_ends = streets.remove_dead_ends();
    let mut paths = Paths::new(graph.edge_count());
    let (vertices, roads) = streets.roads::<L>(&mut paths);
    let mut chosen = blossom::pair_up(vertices, &roads, &mut paths, control)?;
    chosen.extend(dead_ends);
    Ok(paths.odd_edges(&chosen))
}

/// The edges not dealt with yet.
struct Streets<'a> {
    graph: &'a Graph,
    open: Vec<bool>,
    degrees: Vec<u32>,
}

impl<'a> Streets<'a> {
    fn without_loops(graph: &'a Graph) -> Self {
        let others = |node| graph.neighbors(node).iter().filter(|&&to| to != node).count() as u32;
        let open = graph.ends().iter().map(|[from, to]| from != to).collect();
        Self { graph, open, degrees: graph.nodes().map(others).collect() }
    }

    /// Closes the first open edge at `node`, and says where it leads.
    fn leave(&mut self, node: Node) -> (u32, Node) {
        let found = self.graph.arcs(node).find(|&(edge, _)| self.open[edge as usize]);
        let (edge, to) = found.expect("the degree counts an open edge");
        self.open[edge as usize] = false;
        (edge, to)
    }

    fn remove_dead_ends(&mut self) -> Vec<u32> {
        let mut removed = Vec::new();
        for mut node in self.graph.nodes() {
            while self.degrees[node as usize] == 1 {
                let (edge, to) = self.leave(node);
                removed.push(edge);
                self.degrees[node as usize] = 0;
                self.degrees[to as usize] -= 1;
                node = to;
            }
        }
        removed
    }

    /// How many vertices the junctions become, and the roads between those.
    fn roads<L: Length>(mut self, paths: &mut Paths) -> (usize, Vec<Road<L>>) {
        let graph = self.graph;
        let mut roads = Vec::with_capacity(graph.edge_count());
        // For each node, its first vertex and how many roads it has so far.
        let mut places = Vec::with_capacity(graph.node_count());
        let mut vertices = 0;
        for &degree in &self.degrees {
            places.push((vertices, 0));
            if degree > 2 {
                let needed = degree.div_ceil(ROADS_PER_VERTEX);
                let count = needed + (needed + degree) % 2;
                roads.extend((1..count).map(|piece| Road {
                    ends: [vertices + (piece - 1) / 2, vertices + piece],
                    length: L::ZERO,
                    path: paths.empty(),
                }));
                vertices += count;
            }
        }
        let mut attach = |node: Node| {
            let (first, attached) = &mut places[node as usize];
            *attached += 1;
            *first + (*attached - 1) / ROADS_PER_VERTEX
        };
        for from in graph.nodes() {
            if self.degrees[from as usize] <= 2 {
                continue;
            }
            for (edge, mut to) in graph.arcs(from) {
                if !std::mem::take(&mut self.open[edge as usize]) {
                    continue;
                }
                let (mut path, mut units) = (edge, graph.units(edge));
                while self.degrees[to as usize] == 2 {
                    let (next, beyond) = self.leave(to);
                    (path, units, to) = (paths.join(path, next), units + graph.units(next), beyond);
                }
                if to != from {
                    let ends = [attach(from), attach(to)];
                    roads.push(Road { ends, length: L::from_units(units), path });
                }
            }
        }
        (vertices as usize, roads)
    }
}
