//! Tangles, and the shortest cycle of each.

#[cfg(feature = "readers")]
pub(super) mod bridges;
mod girth;
#[cfg(feature = "readers")]
mod new_cycles;
mod short;

#[cfg(feature = "readers")]
pub(super) use new_cycles::{cycle_edges, new_cycles};

use super::huge_pages::zeroed;
use super::{DepthFirst, Direction, Event, Graph, Node, strong_components};
use crate::{Control, Result};

/// The answer of [`cycles`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Cycles<N = Node> {
    /// Against a [`Baseline`](super::Baseline), what to remove to restore it, if there are new cycles.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub culprits: Option<Culprits<N>>,
    /// Each tangle, ordered by its smallest node. There are none if the graph has no cycle.
    pub groups: Vec<Tangle<N>>,
}

/// The new edges whose removal leaves no new cycle.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Culprits<N = Node> {
    /// The two ends of each, tangle by tangle.
    pub edges: Vec<[N; 2]>,
    /// For each, the other new edges that would do in its place, since a baseline cannot tell which
    /// was added. They are sought for the first 16 of a tangle.
    pub alternatives: Vec<Vec<[N; 2]>>,
    /// Whether it is proven that no fewer will do.
    pub optimal: bool,
}

/// A largest group of nodes that cycles hold together: a strongly connected component with a cycle.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Tangle<N = Node> {
    /// Its nodes, ascending.
    pub nodes: Vec<N>,
    /// A cycle with the fewest edges, along the arrows, from its smallest node. Against a
    /// [`Baseline`](super::Baseline): a shortest cycle through one of `new_edges`.
    pub cycle: Vec<N>,
    /// Against a [`Baseline`](super::Baseline), the edges of this tangle that it does not list, in the order given.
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
        let groups = groups.collect();
        let mut renamed =
            |edges: Vec<[N; 2]>| Vec::from_iter(edges.into_iter().map(|ends| ends.map(&mut name)));
        let culprits = self.culprits.map(|Culprits { edges, alternatives, optimal }| Culprits {
            edges: renamed(edges),
            alternatives: alternatives.into_iter().map(renamed).collect(),
            optimal,
        });
        Cycles { culprits, groups }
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
///
/// # Errors
/// If `control` stops it.
#[doc(alias("find_cycle", "circular dependencies"))]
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
    for component in subgraphs(graph, tangles) {
        let cycle = girth::shortest_cycle(&component.graph, &mut meter, control)?;
        groups.push(component.into_tangle(cycle, Vec::new()));
    }
    groups.sort_by_key(|tangle| tangle.nodes[0]);
    Ok(Cycles { culprits: None, groups })
}

/// The first of the shortest cycles of [`cycles`], in the same time.
///
/// # Errors
/// If `control` stops it.
#[doc(alias = "girth")]
pub fn shortest_cycle(graph: &Graph, control: &Control) -> Result<Option<Vec<Node>>> {
    let groups = cycles(graph, control)?.groups;
    Ok(groups.into_iter().map(|tangle| tangle.cycle).min_by_key(Vec::len))
}

/// A tangle as a graph of its own, in which node `i` stands for `nodes[i]`. They are numbered as
/// the search for components found them, which keeps neighbors close in memory.
struct Component {
    nodes: Vec<Node>,
    graph: Graph,
}

impl Component {
    /// The numbers that two of its nodes have in the whole graph.
    fn outer(&self, ends: [Node; 2]) -> [Node; 2] {
        ends.map(|node| self.nodes[node as usize])
    }

    fn into_tangle(self, cycle: Vec<Node>, new_edges: Vec<[Node; 2]>) -> Tangle {
        let cycle = cycle.into_iter().map(|node| self.nodes[node as usize]).collect();
        let new_edges = new_edges.into_iter().map(|ends| self.outer(ends)).collect();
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
fn cyclic_components(graph: &Graph) -> impl Iterator<Item = Component> {
    let mut tangles = tangles(graph);
    tangles.sort_by_cached_key(|nodes| nodes.iter().min().copied());
    subgraphs(graph, tangles)
}

fn subgraphs(graph: &Graph, tangles: Vec<Vec<Node>>) -> impl Iterator<Item = Component> {
    let direction = graph.direction();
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
    let subgraph = move |(nodes, ends): (Vec<_>, _)| Component {
        graph: Graph::build(direction, nodes.len(), ends),
        nodes,
    };
    tangles.into_iter().zip(inside).map(subgraph)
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
