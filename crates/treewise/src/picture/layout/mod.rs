//! Where the nodes and edges of a graph go. Only arithmetic and square roots are used, since those
//! give the same result on every platform.

mod forest;
mod geometry;
mod layered;
mod ordering;
mod spread;
mod stress;

use super::{Graph, Layout};
pub use forest::Trees;
pub use geometry::{Curve, Point, Rect, point};

/// The width and height to keep free for each node, and for the label of each edge.
pub struct Room {
    pub nodes: Vec<Point>,
    pub labels: Vec<Point>,
}

/// The way of an edge, from the outline of node `from` to that of its other end.
pub struct Route {
    pub from: usize,
    pub curve: Curve,
    pub label: Point,
}

/// A graph laid out.
pub struct Placement {
    pub nodes: Vec<Rect>,
    pub routes: Vec<Route>,
    /// How far down the middle of each row is, where there are rows.
    pub rows: Vec<f64>,
}

impl Placement {
    /// Lays out `graph`, which must be within the limits.
    pub fn new(graph: &Graph, room: &Room) -> Self {
        let trees = (graph.layout == Layout::Forest).then(|| Trees::of(graph)).flatten();
        match (&graph.layout, trees) {
            (_, Some(trees)) => forest::place(graph, &trees, room),
            (Layout::Spread, _) => spread::place(graph, room),
            (Layout::Levels(levels), _) => layered::place(graph, levels, room),
            _ => layered::place(graph, &layered::levels(graph), room),
        }
    }

    /// The rectangle that holds all of it.
    pub fn bounds(&self, room: &Room) -> Rect {
        let labels = self.routes.iter().zip(&room.labels).map(|(r, &size)| Rect::at(r.label, size));
        let corners = self.nodes.iter().copied().chain(labels).flat_map(|r| [r.start(), r.end()]);
        Rect::around(corners.chain(self.routes.iter().flat_map(|route| route.curve.samples())))
    }
}

/// The edges that join the same two nodes as `edge`, itself included, in order.
fn twins(graph: &Graph, edge: usize) -> Vec<usize> {
    let ends = |edge: usize| {
        let edge = &graph.edges[edge];
        (edge.from.min(edge.to), edge.from.max(edge.to))
    };
    (0..graph.edges.len()).filter(|&other| ends(other) == ends(edge)).collect()
}

/// The loop `edge`, leaving its node in the unit `direction`, around the node's earlier loops.
fn self_loop(graph: &Graph, room: &Room, edge: usize, node: Rect, direction: Point) -> Route {
    let extent = |edge: usize| room.labels[edge].extent(direction);
    let inner: Vec<_> = twins(graph, edge).into_iter().filter(|&twin| twin < edge).collect();
    let reach = 26.0 + inner.iter().map(|&twin| extent(twin).max(8.0) + 4.0).sum::<f64>();
    let origin = node.centre + point(direction.x * node.slack(), 0.0);
    let apex = node.exit(origin, direction) + direction * (reach + extent(edge) / 2.0);
    let side = direction.normal();
    let bulge = side * (14.0 + 5.0 * inner.len() as f64);
    let (out, back) = ((direction - side * 0.55).unit(), (direction + side * 0.55).unit());
    let (start, end) = (node.exit(origin, out), node.exit(origin, back));
    let controls = [start + out * 16.0, apex - bulge, apex, apex + bulge, end + back * 16.0];
    let curve = Curve([start].into_iter().chain(controls).chain([end]).collect());
    Route { from: graph.edges[edge].from, curve, label: apex }
}
