//! The cheapest edges to remove to end all cycles: a minimum-weight feedback arc set.
//!
//! Cutting is ordering: put the nodes in a row, and cut the edges that point back. Reductions
//! settle most of the row. Each tangle that remains gets a good order and a lower bound, and then
//! branch and cut closes the gap between the two.

mod branch;
mod budget;
mod choose;
mod greedy;
mod ledger;
mod reduce;
mod search;
mod separate;
pub(super) mod sets;
mod sift;
mod simplex;
mod tangle;

use std::cmp::Reverse;

use super::{Edge, Graph, Node, Units, Weight};
use crate::control::Stop;
use crate::{Control, Result};
use budget::Budget;
use sets::Sets;
use tangle::{Solution, Tangle};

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

// Work is counted in steps of roughly a nanosecond, so that the answer does not depend on a clock.
const DEFAULT_WORK: u64 = 4_000_000_000;

/// The cheapest cut that the budget can find. A loop is always cut. In an undirected graph, the cut
/// leaves a heaviest spanning forest, in O(edges log edges).
///
/// The directed problem is NP-hard. With a timeout or node budget in `control`, the search goes on
/// until that runs out; otherwise it stops after a fixed amount of work, some seconds' worth, and
/// gives the same answer on every machine. A cut that is not proven has `optimal` false. Putting
/// back any one edge of a cut closes a cycle, unless the tangle is too large for the budget to
/// check even that. It gives up only if cancelled, or stopped before it has any cut.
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
    let tangles = &reduced.tangles;
    let start = |tangle: &Tangle| {
        let order = greedy::order(tangle, &tangle.weights, &mut budget)?;
        Ok(Solution::new(tangle, order))
    };
    let mut solutions = tangles.iter().map(start).collect::<Result<Vec<_>, Stop>>()?;

    let at_most = |work| if control.is_bounded() { u64::MAX } else { work };
    let stages: [(&str, u64, Stage); 4] = [
        ("improving the cut", DEFAULT_WORK, sift::improve),
        ("sparing needless edges", at_most(DEFAULT_WORK / 2), search::spare_needless),
        ("bounding the cut", DEFAULT_WORK / 4, search::pack_cycles),
        ("proving the cut", at_most(DEFAULT_WORK), branch::prove),
    ];
    let mut by_size: Vec<_> = tangles.iter().zip(&mut solutions).collect();
    by_size.sort_by_key(|(tangle, _)| tangle.weights.len());
    for (name, work, stage) in stages {
        run_stage(name, work, stage, &mut by_size, &mut budget)?;
    }

    let ranks = tangle::ranks(&reduced.order(&solutions));
    let backward =
        |&(_, &[from, to]): &(Edge, &[Node; 2])| ranks[from as usize] >= ranks[to as usize];
    let edges = (0..).zip(graph.ends()).filter(backward).map(|(edge, _)| edge).collect();
    Ok((edges, solutions.iter().map(|solution| solution.cost - solution.bound).sum()))
}

/// Improves a solution or its bound, and leaves it valid wherever it is stopped.
type Stage = fn(&Tangle, &mut Solution, &mut Budget) -> Result<(), Stop>;

/// Shares `work` among the tangles, smallest first. Each may take half of what is left.
fn run_stage(
    name: &'static str,
    mut work: u64,
    stage: Stage,
    tangles: &mut [(&Tangle, &mut Solution)],
    budget: &mut Budget,
) -> Result<(), Stop> {
    let count = tangles.len();
    for (index, (tangle, solution)) in tangles.iter_mut().enumerate() {
        let share = if index + 1 == count { work } else { work / 2 };
        // A step takes longer in a tangle that outgrows the CPU's caches.
        let slowdown = u64::from((tangle.weights.len() >> 14).max(2).ilog2());
        budget.allow(name, share / slowdown);
        if stage(tangle, solution, budget) == Err(Stop::Cancelled) {
            return Err(Stop::Cancelled);
        }
        work -= share - budget.left() * slowdown;
    }
    Ok(())
}

/// Kruskal's algorithm, keeping the edges that it rejects.
fn outside_heaviest_forest(graph: &Graph, control: &Control) -> Result<Vec<Edge>> {
    let mut edges: Vec<Edge> = (0..graph.edge_count() as Edge).collect();
    edges.sort_by_key(|&edge| Reverse(graph.units(edge)));
    control.check()?;
    let mut trees = Sets::new(graph.node_count());
    edges.retain(|&edge| trees.join(graph.ends()[edge as usize]).is_none());
    edges.sort_unstable();
    Ok(edges)
}
