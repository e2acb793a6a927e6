//! The cheapest edges to remove to end all cycles: a minimum-weight feedback arc set.
//!
//! Cutting is ordering: put the nodes in a row, and cut the edges that point back. Reductions
//! settle most of the row. In each strongly connected component that remains, local search
//! looks for a better order while branch and cut raises a lower bound, until the two meet.

mod anneal;
mod branch_and_cut;
mod certificate;
mod component;
mod cycles;
mod exchange;
mod greedy;
mod pseudocost;
mod reduce;
mod rounding;
mod schedule;
mod separate;
mod simplex;
mod zero_half;

use std::cmp::Reverse;

use super::budget::Budget;
use super::union_find::UnionFind;
use super::{Edge, Graph, Node, Units, Weight};
use crate::{Control, Result};

/// Edges whose removal leaves no cycle.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Cut<N = Node> {
    /// The two ends of each, in the order given. Parallel edges are listed one by one.
    pub edges: Vec<[N; 2]>,
    /// The sum of their weights, or their number in a graph without weights.
    pub cost: Weight,
    /// Whether it is proven that no cut costs less.
    pub optimal: bool,
    /// No cut costs less than this. It equals `cost` exactly if the cut is `optimal`.
    pub lower_bound: Weight,
    /// The number of each edge in the graph.
    pub edge_numbers: Vec<Edge>,
}

impl<N> Cut<N> {
    /// The same with each node renamed. O(edges cut).
    pub fn map<M>(self, mut name: impl FnMut(N) -> M) -> Cut<M> {
        let Self { edges, cost, optimal, lower_bound, edge_numbers } = self;
        let edges = edges.into_iter().map(|ends| ends.map(&mut name)).collect();
        Cut { edges, cost, optimal, lower_bound, edge_numbers }
    }
}

/// The cheapest cut that the budget can find. A loop is always cut. In an undirected graph, the cut
/// leaves a heaviest spanning forest, in O(edges log edges).
///
/// The directed problem is NP-hard. With a timeout or node budget in `control`, the search goes on
/// until that runs out; otherwise it stops after a fixed amount of work, some seconds' worth, and
/// gives the same answer on every machine. A larger budget never gives a worse one. A cut that is not proven has `optimal` false. Putting
/// back any one edge of a cut closes a cycle, unless the component is too large for the budget to
/// check even that.
///
/// # Errors
///
/// It gives up only if cancelled, or stopped before it has any cut.
///
/// # Examples
///
/// ```
/// use treewise::Control;
/// use treewise::graph::{Graph, cut};
///
/// let graph = Graph::directed(3, vec![[0, 1], [1, 2], [2, 0], [1, 0]])?;
/// let found = cut::cheapest(&graph, &Control::new())?;
/// assert_eq!((found.edges, found.optimal), (vec![[0, 1]], true));
/// # Ok::<(), treewise::Error>(())
/// ```
#[doc(alias = "feedback_arc_set", alias = "minimum_feedback_arc_set", alias = "linear_ordering")]
pub fn cheapest(graph: &Graph, control: &Control) -> Result<Cut> {
    let (edge_numbers, gap) = if graph.is_directed() {
        backward_edges(graph, control)?
    } else {
        (outside_heaviest_forest(graph, control)?, 0)
    };
    let cost: Units = edge_numbers.iter().map(|&edge| graph.units(edge)).sum();
    Ok(Cut {
        edges: edge_numbers.iter().map(|&edge| graph.ends()[edge as usize]).collect(),
        cost: graph.weight(cost),
        optimal: gap == 0,
        lower_bound: graph.weight(cost - gap),
        edge_numbers,
    })
}

/// The edges that point back in the best order found, and how much too costly they may be.
fn backward_edges(graph: &Graph, control: &Control) -> Result<(Vec<Edge>, Units)> {
    let mut budget = Budget::new(control);
    let reduced = reduce::reduce(graph, &mut budget)?;
    let solutions = schedule::solve(&reduced.components, &mut budget)?;
    let ranks = component::ranks(&reduced.order(&solutions));
    let backward =
        |&(_, &[from, to]): &(Edge, &[Node; 2])| ranks[from as usize] >= ranks[to as usize];
    let edges = (0..).zip(graph.ends()).filter(backward).map(|(edge, _)| edge).collect();
    Ok((edges, solutions.iter().map(|solution| solution.cost - solution.bound).sum()))
}

/// Kruskal's algorithm, keeping the edges that it rejects.
fn outside_heaviest_forest(graph: &Graph, control: &Control) -> Result<Vec<Edge>> {
    let mut edges: Vec<Edge> = (0..graph.edge_count() as Edge).collect();
    edges.sort_by_key(|&edge| Reverse(graph.units(edge)));
    control.check()?;
    let mut trees = UnionFind::new(graph.node_count());
    edges.retain(|&edge| trees.union(graph.ends()[edge as usize]).is_none());
    edges.sort_unstable();
    Ok(edges)
}
