//! Shortest paths: breadth-first, or Dijkstra's algorithm where there are weights.

use super::heap::Heap;
use super::{Graph, Node, Units, Weight};
use crate::{Control, Observer, Result, Unobserved};

/// With more edges than this, a path is sought from both ends.
const MAX_ONE_SIDED: usize = 100;

/// The answer of [`path`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Path<N = Node> {
    /// The nodes from start to goal, if there is a way.
    pub path: Option<Vec<N>>,
    /// The weight of the path or, without weights, its number of edges.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub length: Option<Weight>,
    /// If there is no way, the proof: all that the start reaches, nearest first.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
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

/// A shortest path, by weight where there are weights. With up to 100 edges, ties go to the way
/// that a search from the start finds first; larger graphs are searched from both ends.
/// O(nodes + edges), and O(edges log edges) with weights. A second call is often far faster.
///
/// # Errors
/// If an end is not a node, or if `control` stops it.
#[doc(alias("shortest_path", "dijkstra"))]
pub fn path(graph: &Graph, from: Node, to: Node, control: &Control) -> Result<Path> {
    path_between(graph, &[from], &[to], control)
}

/// A shortest [`path`] from any of the `starts` to any of the `goals`, in the same time.
///
/// # Errors
/// If an end is not a node, or if `control` stops it.
#[doc(alias = "multi_source_dijkstra")]
pub fn path_between(
    graph: &Graph,
    starts: &[Node],
    goals: &[Node],
    control: &Control,
) -> Result<Path> {
    graph.check_nodes(starts)?;
    graph.check_nodes(goals)?;
    if graph.edge_count() > MAX_ONE_SIDED
        && let Some(found) = from_both_ends(graph, starts, goals, control)?
    {
        return Ok(found);
    }
    from_starts(graph, starts, goals, control, &mut Unobserved)
}

/// The textbook search, between nodes of `graph`.
pub(super) fn from_starts(
    graph: &Graph,
    starts: &[Node],
    goals: &[Node],
    control: &Control,
    observer: &mut impl Observer<PathStep>,
) -> Result<Path> {
    let (mut side, is_goal) = (Side::new(graph, graph, starts), graph.flags(goals));
    let (mut reachable, mut meter) = (Vec::with_capacity(side.labels.capacity()), control.meter());
    while let Some(label) = side.nearest() {
        meter.tick()?;
        observer.observe(PathStep::Settle(label.node, label.distance));
        if is_goal[label.node as usize] {
            reachable.clear();
            reachable.extend(side.way_back(label.node));
            reachable.reverse();
            let length = Some(graph.weight(label.distance));
            return Ok(Path { path: Some(reachable), length, reachable: Vec::new() });
        }
        reachable.push(label.node);
        side.settle(label, |place, _, distance| {
            observer.observe(PathStep::Improve(place, distance))
        });
    }
    Ok(Path { path: None, length: None, reachable })
}

/// The distance from the `starts` to each node within `radius`, and `Units::MAX` for the others.
pub(super) fn distances(
    graph: &Graph,
    starts: &[Node],
    radius: Units,
    control: &Control,
) -> Result<Vec<Units>> {
    let (mut side, mut meter) = (Side::new(graph, graph, starts), control.meter());
    let mut distances = vec![Units::MAX; graph.node_count()];
    while let Some(label) = side.nearest().filter(|label| label.distance <= radius) {
        meter.tick()?;
        distances[label.node as usize] = label.distance;
        side.settle(label, |_, _, _| {});
    }
    Ok(distances)
}

/// Bidirectional search.
fn from_both_ends(
    graph: &Graph,
    starts: &[Node],
    goals: &[Node],
    control: &Control,
) -> Result<Option<Path>> {
    let mut sides = [Side::new(graph, graph, starts), Side::new(graph, graph.transposed(), goals)];
    let shared = starts.iter().find(|&&start| sides[1].label(start).is_some());
    // The length of the best way so far, and a node on it that both sides have reached.
    let (mut best, mut meter) =
        (shared.map_or((Units::MAX, 0), |&node| (0, node)), control.meter());
    // Without weights, every node as near as the next one is already reached.
    let lead = Units::from(!graph.is_weighted());
    let (mut turn, mut last_distance) = (0, 0);
    while let [Some(ahead), Some(behind)] = sides.each_mut().map(Side::nearest) {
        if ahead.distance + behind.distance + lead >= best.0 {
            break;
        }
        meter.tick()?;
        if [ahead, behind][turn].distance > last_distance {
            turn = usize::from(sides[1].waiting() < sides[0].waiting());
        }
        let [side, other] = sides.get_disjoint_mut([turn, 1 - turn]).expect("two sides");
        let label = [ahead, behind][turn];
        last_distance = label.distance;
        side.settle(label, |_, node, distance| {
            if let Some(rest) = other.label(node).filter(|rest| distance + rest.distance < best.0) {
                best = (distance + rest.distance, node);
            }
        });
    }
    Ok((best.0 < Units::MAX).then(|| {
        let mut path: Vec<_> = sides[0].way_back(best.1).collect();
        path.reverse();
        path.extend(sides[1].way_back(best.1).skip(1));
        Path { path: Some(path), length: Some(graph.weight(best.0)), reachable: Vec::new() }
    }))
}

/// The best way to a node so far.
#[derive(Clone, Copy)]
struct Label {
    distance: Units,
    node: Node,
    /// The node itself at a start.
    parent: Node,
}

/// A search from one end.
struct Side<'a> {
    /// It has the weights, and `followed` the edges as they lead away from this end.
    graph: &'a Graph,
    followed: &'a Graph,
    /// For each node: 0, or its place in `labels`, from 1.
    places: Vec<u32>,
    /// Without weights, these come in ascending order and are their own queue.
    labels: Vec<Label>,
    settled: usize,
    heap: Heap,
}

impl<'a> Side<'a> {
    fn new(graph: &'a Graph, followed: &'a Graph, starts: &[Node]) -> Self {
        let room = graph.node_count().min(1024);
        let (places, labels) = (vec![0; graph.node_count()], Vec::with_capacity(room));
        let heap = Heap::new(graph.total_units(), if graph.is_weighted() { room } else { 0 });
        let mut side = Self { graph, followed, places, labels, settled: 0, heap };
        for &node in starts {
            if side.label(node).is_none() {
                side.add(Label { distance: 0, node, parent: node });
                if graph.is_weighted() {
                    side.heap.push(0, node);
                }
            }
        }
        side
    }

    #[inline]
    fn label(&self, node: Node) -> Option<&Label> {
        self.labels.get((self.places[node as usize] as usize).wrapping_sub(1))
    }

    fn waiting(&self) -> usize {
        self.labels.len() - self.settled
    }

    /// The node to settle next.
    #[inline]
    fn nearest(&mut self) -> Option<Label> {
        if !self.graph.is_weighted() {
            return self.labels.get(self.settled).copied();
        }
        loop {
            let (distance, node) = self.heap.peek()?;
            match self.label(node) {
                Some(&label) if label.distance == distance => return Some(label),
                _ => self.heap.pop(),
            }
        }
    }

    /// Follows the edges of the [`Side::nearest`] node. Each that is the best way so far goes to
    /// `improved`, with its place among them, its end, and the distance there.
    #[inline(always)]
    fn settle(&mut self, nearest: Label, mut improved: impl FnMut(usize, Node, Units)) {
        let (parent, neighbors) = (nearest.node, self.followed.neighbors(nearest.node));
        self.settled += 1;
        if !self.graph.is_weighted() {
            for (place, &node) in neighbors.iter().enumerate() {
                if self.places[node as usize] == 0 {
                    self.add(Label { distance: nearest.distance + 1, node, parent });
                    improved(place, node, nearest.distance + 1);
                }
            }
            return;
        }
        self.heap.pop();
        for (place, (edge, node)) in self.followed.arcs(parent).enumerate() {
            let distance = nearest.distance + self.graph.units(edge);
            match self.labels.get_mut((self.places[node as usize] as usize).wrapping_sub(1)) {
                Some(known) if known.distance <= distance => continue,
                Some(known) => *known = Label { distance, node, parent },
                None => self.add(Label { distance, node, parent }),
            }
            self.heap.push(distance, node);
            improved(place, node, distance);
        }
    }

    #[inline]
    fn add(&mut self, label: Label) {
        self.labels.push(label);
        self.places[label.node as usize] = self.labels.len() as u32;
    }

    /// The nodes from `node`, which is reached, back to the start.
    fn way_back(&self, node: Node) -> impl Iterator<Item = Node> {
        std::iter::successors(Some(node), |&node| {
            Some(self.label(node)?.parent).filter(|&parent| parent != node)
        })
    }
}
