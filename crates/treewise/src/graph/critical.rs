//! The critical path method: the longest path, and each task's earliest start and slack.

use super::weight::UnitWeights;
use super::{Edge, First, Graph, Node, Order, Units, Weight, order};
use crate::{Control, Error, Result};

/// The answer of [`critical`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Critical<N = Node> {
    /// There is no schedule, as this shortest cycle proves. It runs along the arrows.
    Cycle(Vec<N>),
    /// Every task, as early as it can be.
    #[cfg_attr(feature = "serde", serde(untagged))]
    Schedule(Schedule<N>),
}

/// The shortest time that a project takes, with any number of tasks side by side.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Schedule<N = Node> {
    /// A longest path, from the task that comes first to the one that comes last.
    pub path: Vec<N>,
    /// The sum of the durations and weights along it.
    pub length: Weight,
    /// Every task, by earliest start, and after those that it waits for.
    pub tasks: Vec<Task<N>>,
}

/// When one task can run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Task<N = Node> {
    /// Its node.
    pub task: N,
    /// Its earliest start.
    pub start: Weight,
    /// Its earliest finish.
    pub finish: Weight,
    /// How much later it can start without delaying the project: its total float.
    pub slack: Weight,
}

impl<N> Critical<N> {
    /// The same answer with each node renamed. O(nodes listed).
    pub fn map<M>(self, mut name: impl FnMut(N) -> M) -> Critical<M> {
        match self {
            Self::Cycle(nodes) => Critical::Cycle(nodes.into_iter().map(name).collect()),
            Self::Schedule(Schedule { path, length, tasks }) => {
                let path = path.into_iter().map(&mut name).collect();
                let renamed = |Task { task, start, finish, slack }| Task {
                    task: name(task),
                    start,
                    finish,
                    slack,
                };
                Critical::Schedule(Schedule {
                    path,
                    length,
                    tasks: tasks.into_iter().map(renamed).collect(),
                })
            }
        }
    }
}

/// The longest path, and the earliest start and slack of each node.
///
/// With `durations`, by node, an edge's weight is a lag between two tasks, or 0 in a graph without
/// weights. Without them nodes take no time, and an edge takes its weight, or 1.
/// O(nodes log nodes + edges), or the time of [`shortest_cycle`](super::shortest_cycle).
///
/// ```
/// use treewise::graph::{Critical, First, Graph, critical};
/// let graph = Graph::directed(3, vec![[0, 2], [1, 2]])?;
/// let days = [2.into(), 5.into(), 1.into()];
/// let found = critical(&graph, First::Source, Some(&days), &treewise::Control::new())?;
/// let Critical::Schedule(plan) = found else { unreachable!() };
/// assert_eq!((plan.path, plan.length, plan.tasks[0].slack), (vec![1, 2], 6.into(), 3.into()));
/// # Ok::<(), treewise::Error>(())
/// ```
///
/// # Errors
/// If the graph is undirected, if the `durations` are not one for each node or sum to more than 36
/// digits, or if `control` stops it.
#[doc(alias("longest_path", "critical_path", "CPM", "PERT"))]
pub fn critical(
    graph: &Graph,
    first: First,
    durations: Option<&[Weight]>,
    control: &Control,
) -> Result<Critical> {
    let times = Times::new(graph, durations)?;
    let mut order = match order(graph, first, control)? {
        Order::Order(order) => order,
        Order::Cycle(cycle) => return Ok(Critical::Cycle(cycle)),
    };
    let forward = first.forward(graph)?;
    // The longest paths that end before each task, and that begin with it.
    let (mut start, mut rest): (Vec<Units>, Vec<Units>) =
        (vec![0; order.len()], vec![0; order.len()]);
    for &node in &order {
        let finish = start[node as usize] + times.of_node(node);
        for (edge, to) in forward.arcs(node) {
            start[to as usize] = start[to as usize].max(finish + times.of_edge(edge));
        }
    }
    control.check()?;
    for &node in order.iter().rev() {
        let after = forward.arcs(node).map(|(edge, to)| times.of_edge(edge) + rest[to as usize]);
        rest[node as usize] = times.of_node(node) + after.max().unwrap_or(0);
    }
    let length = rest.iter().copied().max().unwrap_or(0);
    let head = order.iter().copied().find(|&node| rest[node as usize] == length);
    let path = std::iter::successors(head, |&node| {
        let after = rest[node as usize] - times.of_node(node);
        let is_tight =
            |&(edge, to): &(Edge, Node)| times.of_edge(edge) + rest[to as usize] == after;
        forward.arcs(node).find(is_tight).map(|(_, to)| to)
    });
    let (path, weight) = (path.collect(), |units| Weight::new(units, times.decimals));
    order.sort_by_key(|&node| start[node as usize]);
    let tasks = order.into_iter().map(|task| {
        let (start, rest) = (start[task as usize], rest[task as usize]);
        let (finish, slack) = (weight(start + times.of_node(task)), weight(length - start - rest));
        Task { task, start: weight(start), finish, slack }
    });
    Ok(Critical::Schedule(Schedule { path, length: weight(length), tasks: tasks.collect() }))
}

/// Durations and edge weights, in one unit. Those that are missing are 0.
struct Times {
    nodes: Vec<Units>,
    edges: Vec<Units>,
    decimals: u32,
}

impl Times {
    fn new(graph: &Graph, durations: Option<&[Weight]>) -> Result<Self> {
        let mut all = durations.unwrap_or_default().to_vec();
        let (given, nodes) = (all.len(), graph.node_count());
        if durations.is_some() && given != nodes {
            return Err(Error::invalid(format!("there are {given} durations for {nodes} nodes")));
        }
        if graph.is_weighted() || durations.is_none() {
            all.extend((0..graph.edge_count() as Edge).map(|edge| graph.weight(graph.units(edge))));
        }
        let UnitWeights { units: mut nodes, decimals, .. } = UnitWeights::new(&all)?;
        Ok(Self { edges: nodes.split_off(given), nodes, decimals })
    }

    fn of_node(&self, node: Node) -> Units {
        self.nodes.get(node as usize).copied().unwrap_or(0)
    }

    fn of_edge(&self, edge: Edge) -> Units {
        self.edges.get(edge as usize).copied().unwrap_or(0)
    }
}
