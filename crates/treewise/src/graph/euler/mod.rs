//! Euler trails: routes that take every edge exactly once.

pub(super) mod hierholzer;
mod obstacle;
mod splice;

use super::{Edge, Graph, Node};
use crate::{Control, Error, InputKind, Observer, Result, Setting, Unobserved};
use hierholzer::Step;
pub use obstacle::{Imbalance, Obstacle};

/// With more edges than this, splicing is faster than walking.
const MAX_WALKED: usize = 1 << 18;

/// A trail, or the proof that there is none. In JSON it is its content.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(untagged))]
pub enum Euler<N = Node> {
    /// There is one.
    Trail(Trail<N>),
    /// There is none.
    Impossible(Obstacle<N>),
}

/// A route that takes every edge once.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Trail<N = Node> {
    /// The nodes along it: one more than there are edges, or none in a graph without nodes.
    pub trail: Vec<N>,
    /// Whether it ends where it starts.
    pub closed: bool,
    /// The edges along it, which tell parallel edges apart.
    pub edges: Vec<Edge>,
}

impl<N> Euler<N> {
    /// The same with each node renamed. O(edges).
    pub fn map<M>(self, name: impl FnMut(N) -> M) -> Euler<M> {
        match self {
            Self::Trail(Trail { trail, closed, edges }) => {
                Euler::Trail(Trail { trail: trail.into_iter().map(name).collect(), closed, edges })
            }
            Self::Impossible(obstacle) => Euler::Impossible(obstacle.map(name)),
        }
    }
}

/// A trail over every edge from `start`, or from the first node where one can start. Loops and
/// parallel edges count, nodes without edges do not. With up to 262,144 edges it is Hierholzer's
/// trail, trying edges in the order given. O(nodes + edges).
///
/// ```
/// use treewise::Control;
/// use treewise::graph::Graph;
/// use treewise::graph::euler::{self, Euler};
///
/// let graph = Graph::undirected(4, vec![[0, 1], [1, 2], [2, 0], [2, 3]])?;
/// let Euler::Trail(found) = euler::trail(&graph, None, &Control::new())? else { panic!() };
/// assert_eq!((found.trail, found.closed), (vec![2, 1, 0, 2, 3], false));
/// # Ok::<(), treewise::Error>(())
/// ```
///
/// # Errors
/// If there is no node `start`, or `control` stops it.
#[doc(alias("eulerian_path", "eulerian_circuit", "hierholzer"))]
pub fn trail(graph: &Graph, start: Option<Node>, control: &Control) -> Result<Euler> {
    observed_trail(graph, start, control, &mut Unobserved)
}

/// The refusal of a graph that was read with both one-way and two-way edges.
#[doc(hidden)]
pub fn mixed_graph() -> Error {
    let cause = "this graph has both one-way and two-way edges; postman takes those, and repeats no \
                 edge if there is an Euler trail";
    InputKind::Unsupported.because(cause).remedy(
        "to let every edge lead both ways",
        "undirected",
        Setting::On,
    )
}

pub(super) fn observed_trail(
    graph: &Graph,
    start: Option<Node>,
    control: &Control,
    observer: &mut impl Observer<Step>,
) -> Result<Euler> {
    start.map(|start| graph.check_node(start)).transpose()?;
    if graph.node_count() == 0 {
        return Ok(Euler::Trail(Trail { trail: vec![], closed: true, edges: vec![] }));
    }
    let degrees = Degrees::of(graph);
    let starts = match degrees.open_starts() {
        Ok(starts) => starts,
        Err(obstacle) => return Ok(Euler::Impossible(obstacle)),
    };
    let first = match start {
        Some(start) if starts.contains(&start) => start,
        Some(start) if starts.is_empty() && degrees.has_edges(start) => start,
        _ => starts.first().copied().or(degrees.first_with_edges()).or(start).unwrap_or(0),
    };
    // Walk even if the start is wrong, so as not to send the user to another that also fails.
    let trail = if graph.edge_count() <= MAX_WALKED {
        hierholzer::walk(graph, first, vec![1; graph.edge_count()], control, observer)?
    } else {
        let other_end = graph.nodes().find(|&node| node != first && !degrees.is_even(node));
        splice::trail(graph, first, other_end.unwrap_or(first), control)?
    };
    let is_short = trail.edges.len() < graph.edge_count();
    let obstacle = is_short.then(|| missed_part(graph, &trail)).flatten().or(match start {
        Some(start) if start == first => None,
        Some(start) if starts.is_empty() => Some(Obstacle::IsolatedStart { start }),
        Some(start) => Some(Obstacle::WrongStart { start, starts }),
        None => None,
    });
    Ok(obstacle.map_or(Euler::Trail(trail), Euler::Impossible))
}

/// An edge that `trail`, which took all that it could reach, did not reach.
fn missed_part(graph: &Graph, trail: &Trail) -> Option<Obstacle> {
    let mut reached = vec![false; graph.node_count()];
    trail.trail.iter().for_each(|&node| reached[node as usize] = true);
    let &[to, _] = graph.ends().iter().find(|[from, _]| !reached[*from as usize])?;
    Some(Obstacle::Disconnected { from: trail.trail[0], to })
}

/// How many edges enter and leave each node. An undirected edge does both at both its ends.
pub(super) struct Degrees<'a> {
    graph: &'a Graph,
}

impl<'a> Degrees<'a> {
    pub fn of(graph: &'a Graph) -> Self {
        Self { graph }
    }

    pub fn leaving(&self, node: Node) -> u32 {
        self.graph.neighbors(node).len() as u32
    }

    pub fn entering(&self, node: Node) -> u32 {
        self.graph.in_degrees()[node as usize]
    }

    pub fn has_edges(&self, node: Node) -> bool {
        self.leaving(node) > 0 || self.entering(node) > 0
    }

    pub fn first_with_edges(&self) -> Option<Node> {
        self.graph.nodes().find(|&node| self.has_edges(node))
    }

    /// Whether a route that passes through `node` can leave it as often as it enters.
    pub fn is_even(&self, node: Node) -> bool {
        if self.graph.is_directed() {
            self.entering(node) == self.leaving(node)
        } else {
            self.leaving(node).is_multiple_of(2)
        }
    }

    /// The nodes where a trail must start; none if it is closed.
    fn open_starts(&self) -> Result<Vec<Node>, Obstacle> {
        let nodes: Vec<Node> = self.graph.nodes().filter(|&node| !self.is_even(node)).collect();
        if !self.graph.is_directed() {
            return if nodes.len() <= 2 { Ok(nodes) } else { Err(Obstacle::OddDegrees { nodes }) };
        }
        let can_start = |&&node: &&Node| self.leaving(node) == self.entering(node) + 1;
        match (nodes.len(), nodes.iter().find(can_start)) {
            (0, _) => Ok(nodes),
            (2, Some(&start)) => Ok(vec![start]),
            _ => {
                let describe = |node| Imbalance {
                    node,
                    in_degree: self.entering(node),
                    out_degree: self.leaving(node),
                };
                Err(Obstacle::Unbalanced { nodes: nodes.into_iter().map(describe).collect() })
            }
        }
    }
}
