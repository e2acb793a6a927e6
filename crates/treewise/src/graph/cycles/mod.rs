//! Tangles, and the shortest cycle of each.

#[cfg(feature = "readers")]
mod baseline;
mod girth;
mod short;

#[cfg(feature = "readers")]
pub use baseline::Baseline;

use super::csr::zeroed;
use super::{DepthFirst, Direction, Event, Graph, Node, strong_components};
use crate::{Control, Result};

/// The answer of [`cycles`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Cycles<N = Node> {
    /// Each tangle, ordered by its smallest node. There are none if the graph has no cycle.
    pub groups: Vec<Tangle<N>>,
}

/// A largest group of nodes that cycles hold together.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Tangle<N = Node> {
    /// Its nodes, ascending.
    pub nodes: Vec<N>,
    /// A cycle with the fewest edges, along the arrows, from its smallest node. Against a
    /// [`Baseline`]: a shortest cycle through one of `new_edges`.
    pub cycle: Vec<N>,
    /// Against a [`Baseline`], the edges of this tangle that it does not list, in the order given.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
    pub new_edges: Vec<[N; 2]>,
}

impl Tangle {
    fn new(mut nodes: Vec<Node>, mut cycle: Vec<Node>, new_edges: Vec<[Node; 2]>) -> Self {
        let smallest = (0..cycle.len()).min_by_key(|&place| cycle[place]).unwrap_or(0);
        cycle.rotate_left(smallest);
        nodes.sort_unstable();
        Self { nodes, cycle, new_edges }
    }
}

impl<N> Cycles<N> {
    /// The same answer with each node renamed. O(nodes listed).
    pub fn map<M>(self, mut name: impl FnMut(N) -> M) -> Cycles<M> {
        let groups = self.groups.into_iter().map(|tangle| Tangle {
            nodes: tangle.nodes.into_iter().map(&mut name).collect(),
            cycle: tangle.cycle.into_iter().map(&mut name).collect(),
            new_edges: tangle.new_edges.into_iter().map(|ends| ends.map(&mut name)).collect(),
        });
        Cycles { groups: groups.collect() }
    }
}

/// Each strong component that has a cycle, with its shortest one. A loop is a cycle. In an
/// undirected graph, the groups are those that stay connected whichever edge is removed.
///
/// Near O(nodes + edges) where a tangle has a short cycle or few nodes break all its cycles, and
/// O(nodes × edges) at worst.
///
/// ```
/// use treewise::graph::{Graph, cycles};
/// let graph = Graph::directed(4, vec![[0, 1], [1, 2], [2, 3], [3, 1], [3, 2]])?;
/// let found = cycles(&graph, &treewise::Control::new())?;
/// assert_eq!((&found.groups[0].nodes, &found.groups[0].cycle), (&vec![1, 2, 3], &vec![2, 3]));
/// # Ok::<(), treewise::Error>(())
/// ```
pub fn cycles(graph: &Graph, control: &Control) -> Result<Cycles> {
    let (mut groups, mut meter, mut tangles) = (Vec::new(), control.meter(), tangles(graph));
    if graph.is_directed() && !tangles.is_empty() {
        control.check()?;
        let mut scratch = vec![Node::MAX; graph.node_count()];
        tangles.retain_mut(|nodes| {
            let Some(cycle) = short::short_cycle(graph, nodes, &mut scratch) else { return true };
            groups.push(Tangle::new(std::mem::take(nodes), cycle, Vec::new()));
            false
        });
    }
    for part in parts_of(graph, tangles) {
        let cycle = girth::shortest_cycle(&part.graph, &mut meter, control)?;
        groups.push(part.into_tangle(cycle, Vec::new()));
    }
    groups.sort_by_key(|tangle| tangle.nodes[0]);
    Ok(Cycles { groups })
}

/// The first of the shortest cycles of [`cycles`], in the same time.
pub fn shortest_cycle(graph: &Graph, control: &Control) -> Result<Option<Vec<Node>>> {
    let groups = cycles(graph, control)?.groups;
    Ok(groups.into_iter().map(|tangle| tangle.cycle).min_by_key(Vec::len))
}

/// A tangle as a graph of its own, in which node `i` stands for `nodes[i]`. They are numbered as
/// the search for components found them, which keeps neighbors close in memory.
struct Part {
    nodes: Vec<Node>,
    graph: Graph,
}

impl Part {
    fn into_tangle(self, cycle: Vec<Node>, new_edges: Vec<[Node; 2]>) -> Tangle {
        let outer = |node: Node| self.nodes[node as usize];
        let cycle = cycle.into_iter().map(outer).collect();
        let new_edges = new_edges.into_iter().map(|ends| ends.map(outer)).collect();
        Tangle::new(self.nodes, cycle, new_edges)
    }
}

/// The nodes of each tangle.
fn tangles(graph: &Graph) -> Vec<Vec<Node>> {
    let components = match graph.is_directed() {
        true => strong_components(graph),
        false => strong_components(&oriented(graph)),
    };
    let is_cyclic =
        |nodes: &&[Node]| nodes.len() > 1 || graph.neighbors(nodes[0]).contains(&nodes[0]);
    components.iter().filter(is_cyclic).map(<[Node]>::to_vec).collect()
}

/// The tangles of `graph`, ordered by their smallest node.
fn parts(graph: &Graph) -> impl Iterator<Item = Part> {
    let mut tangles = tangles(graph);
    tangles.sort_by_cached_key(|nodes| nodes.iter().min().copied());
    parts_of(graph, tangles)
}

fn parts_of(graph: &Graph, tangles: Vec<Vec<Node>>) -> impl Iterator<Item = Part> {
    let direction = if graph.is_directed() { Direction::Directed } else { Direction::Undirected };
    let (nodes, ends) =
        if tangles.is_empty() { (0, &[][..]) } else { (graph.node_count(), graph.ends()) };
    // For each node: its tangle counted from 1 (0 for none), and its number in there.
    let mut places: Vec<[u32; 2]> = zeroed(nodes);
    for (tangle, nodes) in (1..).zip(&tangles) {
        (0..).zip(nodes).for_each(|(inner, &node)| places[node as usize] = [tangle, inner]);
    }
    let mut inside = vec![Vec::new(); tangles.len()];
    for ends in ends {
        let [[tangle, from], [other, to]] = ends.map(|node| places[node as usize]);
        if tangle == other && tangle > 0 {
            inside[tangle as usize - 1].push([from, to]);
        }
    }
    let part = move |(nodes, ends): (Vec<_>, _)| Part {
        graph: Graph::build(direction, nodes.len(), ends),
        nodes,
    };
    tangles.into_iter().zip(inside).map(part)
}

/// Each edge turned the way a depth-first search takes it. By Robbins' theorem, only the edges
/// that lie on no cycle then run between strong components.
fn oriented(graph: &Graph) -> Graph {
    let taken = DepthFirst::everywhere(graph).filter_map(|event| match event {
        Event::Edge { from, to, .. } => Some([from, to]),
        _ => None,
    });
    Graph::build(Direction::Directed, graph.node_count(), taken.collect())
}
