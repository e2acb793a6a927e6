//! Topological orders and layers, by Kahn's algorithm.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::huge_pages::copied;
use super::queue::{Queue, QueueStep};
use super::{Graph, Groups, Node, shortest_cycle};
use crate::{Control, Observer, Result, Unobserved};

/// Which end of an edge must come first in an order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum First {
    /// An edge from `a` to `b` means that `a` comes before `b`.
    Source,
    /// An edge from `a` to `b` means that `a` depends on `b`.
    Target,
}

impl First {
    /// The other end.
    #[doc(hidden)]
    pub fn flipped(self) -> Self {
        match self {
            Self::Source => Self::Target,
            Self::Target => Self::Source,
        }
    }

    /// `graph` with each arrow pointing at the end that comes later.
    pub(super) fn forward(self, graph: &Graph) -> Result<&Graph> {
        graph.check_directed("order")?;
        Ok(if self == Self::Source { graph } else { graph.transposed() })
    }
}

/// The answer of [`order`] and [`order_by_key`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Order<N = Node> {
    /// Every node, in an order that respects every edge.
    Order(Vec<N>),
    /// There is no order, as this shortest cycle proves. It runs along the arrows.
    Cycle(Vec<N>),
}

impl<N> Order<N> {
    /// The same answer with each node renamed. O(nodes listed).
    pub fn map<M>(self, name: impl FnMut(N) -> M) -> Order<M> {
        match self {
            Self::Order(nodes) => Order::Order(nodes.into_iter().map(name).collect()),
            Self::Cycle(nodes) => Order::Cycle(nodes.into_iter().map(name).collect()),
        }
    }
}

/// The answer of [`layers`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Layers<N = Node> {
    /// Every node, in the earliest layer that comes after all it waits for.
    Layers(Groups<N>),
    /// There are no layers, as this shortest cycle proves. It runs along the arrows.
    Cycle(Vec<N>),
}

impl<N> Layers<N> {
    /// The same answer with each node renamed. O(nodes listed).
    pub fn map<M>(self, name: impl FnMut(N) -> M) -> Layers<M> {
        match self {
            Self::Layers(layers) => Layers::Layers(layers.map(name)),
            Self::Cycle(nodes) => Layers::Cycle(nodes.into_iter().map(name).collect()),
        }
    }
}

/// A topological order of a directed graph: its [`layers`], one after another.
/// O(nodes + edges), or the time of [`shortest_cycle`] if there is none.
///
/// ```
/// use treewise::graph::{First, Graph, Order, order};
/// let graph = Graph::directed(3, vec![[2, 0], [0, 1]])?;
/// let control = treewise::Control::new();
/// assert_eq!(order(&graph, First::Source, &control)?, Order::Order(vec![2, 0, 1]));
/// # Ok::<(), treewise::Error>(())
/// ```
///
/// # Errors
/// If the graph is undirected, or if `control` stops the search for a cycle.
#[doc(alias("topological_sort", "toposort", "kahn"))]
pub fn order(graph: &Graph, first: First, control: &Control) -> Result<Order> {
    Ok(match layers(graph, first, control)? {
        Layers::Layers(layers) => Order::Order(layers.members),
        Layers::Cycle(cycle) => Order::Cycle(cycle),
    })
}

/// What can run side by side. The first layer is ascending, and later ones list nodes as they
/// become ready. O(nodes + edges), or the time of [`shortest_cycle`] if there are none.
///
/// # Errors
/// As [`order`].
#[doc(alias = "topological_generations")]
pub fn layers(graph: &Graph, first: First, control: &Control) -> Result<Layers> {
    let layers = kahn(first.forward(graph)?, |_| {}, &mut Unobserved);
    Ok(match blocking_cycle(graph, layers.members.len(), control)? {
        Some(cycle) => Layers::Cycle(cycle),
        None => Layers::Layers(layers),
    })
}

/// The topological order that always takes the ready node with the smallest `key` (then the
/// smallest node). O(nodes log nodes + edges), or the time of [`shortest_cycle`] if there is none.
///
/// # Errors
/// If the graph is undirected, or if `control` stops it.
#[doc(alias = "lexicographical_topological_sort")]
pub fn order_by_key<K: Ord>(
    graph: &Graph,
    first: First,
    key: impl FnMut(Node) -> K,
    control: &Control,
) -> Result<Order> {
    let order = kahn_by_key(first.forward(graph)?, key, control, &mut Unobserved)?;
    Ok(blocking_cycle(graph, order.len(), control)?.map_or(Order::Order(order), Order::Cycle))
}

fn blocking_cycle(graph: &Graph, placed: usize, control: &Control) -> Result<Option<Vec<Node>>> {
    if placed == graph.node_count() { Ok(None) } else { shortest_cycle(graph, control) }
}

/// Kahn's algorithm: the layers of the nodes that no cycle leads to. `arrange` may reorder the first.
pub(super) fn kahn(
    graph: &Graph,
    arrange: impl FnOnce(&mut [Node]),
    observer: &mut impl Observer<QueueStep>,
) -> Groups {
    let mut waiting = copied(graph.in_degrees());
    let waiting = &mut waiting[..];
    let mut queue = Queue::new(graph);
    arrange(queue.seed(graph.nodes(), |node| waiting[node as usize] == 0, observer));
    queue.run(move |node| release(waiting, node), observer);
    queue.into_waves()
}

/// Counts off one edge that `node` waits for, and says whether it was the last.
#[inline(always)]
fn release(waiting: &mut [u32], node: Node) -> bool {
    waiting[node as usize] -= 1;
    waiting[node as usize] == 0
}

pub(super) fn kahn_by_key<K: Ord>(
    graph: &Graph,
    mut key: impl FnMut(Node) -> K,
    control: &Control,
    observer: &mut impl Observer<QueueStep>,
) -> Result<Vec<Node>> {
    let mut waiting = copied(graph.in_degrees());
    let mut ready = BinaryHeap::new();
    for node in graph.nodes().filter(|&node| waiting[node as usize] == 0) {
        observer.observe(QueueStep::Seed(node));
        ready.push(Reverse((key(node), node)));
    }
    let (mut order, mut meter) = (Vec::with_capacity(graph.node_count()), control.meter());
    while let Some(Reverse((_, node))) = ready.pop() {
        meter.tick()?;
        observer.observe(QueueStep::Take(node));
        order.push(node);
        for &to in graph.neighbors(node) {
            let queued = release(&mut waiting, to);
            observer.observe(QueueStep::Follow { to, queued });
            if queued {
                ready.push(Reverse((key(to), to)));
            }
        }
    }
    Ok(order)
}
