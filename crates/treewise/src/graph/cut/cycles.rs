//! Looks for the cycle that a cut edge closes: to spare the edge if there is none, and to bound
//! the cost of any cut from below.

use std::cmp::Reverse;

use super::component::{Component, Labels, Solution};
use super::greedy;
use crate::control::Stop;
use crate::graph::budget::Budget;
use crate::graph::{Edge, Node};

/// Puts back, heaviest first, each cut edge that closes no cycle.
pub(super) fn spare_needless(
    component: &Component,
    best: &mut Solution,
    budget: &mut Budget,
) -> Result<(), Stop> {
    let mut cut: Vec<Edge> = component.cut(&best.order).collect();
    cut.sort_by_key(|&edge| Reverse(component.weights[edge as usize]));
    let mut kept = vec![true; component.weights.len()];
    cut.iter().for_each(|&edge| kept[edge as usize] = false);
    let (mut labels, mut search) = (Labels::new(&best.order), Search::new(component));
    let outcome = cut.into_iter().try_for_each(|edge| {
        let [tail, head] = component.ends(edge);
        let between = labels.places[head as usize]..=labels.places[tail as usize];
        let allowed =
            |edge, node| kept[edge as usize] && between.contains(&labels.places[node as usize]);
        if let Outcome::Stuck(side) = search.cycle_of(edge, allowed, budget)? {
            if !between.is_empty() {
                let ends = [tail, head];
                while !hop(
                    component,
                    &mut labels,
                    &kept,
                    &mut search.reached[side],
                    side,
                    ends[side],
                ) {
                    budget.spend(50 * component.nodes())?;
                    labels = Labels::new(&labels.order());
                }
            }
            kept[edge as usize] = true;
        }
        Ok(())
    });
    best.offer(component, &labels.order());
    best.is_minimal = outcome.is_ok();
    outcome
}

/// Offers `order` to `best`, once its needless edges are spared.
pub(super) fn offer_minimal(
    component: &Component,
    order: &[Node],
    best: &mut Solution,
    budget: &mut Budget,
) -> Result<(), Stop> {
    let mut candidate = Solution::new(component, order.to_vec());
    spare_needless(component, &mut candidate, budget)?;
    best.offer(component, &candidate.order);
    Ok(())
}

/// Moves `nodes` just past `hurdle`, forward if `side` is 0 and else back, but not past the ends of
/// their kept edges. Fails if the labels has no room there.
fn hop(
    component: &Component,
    labels: &mut Labels,
    kept: &[bool],
    nodes: &mut [Node],
    side: usize,
    hurdle: Node,
) -> bool {
    let (graph, sign) = [(&component.forward, 1), (&component.backward, -1)][side];
    let origin = labels.places[hurdle as usize];
    let ahead = |node: Node| sign * labels.places[node as usize].wrapping_sub(origin) as i64;
    let arcs = nodes.iter().flat_map(|&node| graph.arcs(node));
    let limits = arcs.filter(|&(edge, _)| kept[edge as usize]).map(|(_, other)| ahead(other));
    let room = limits.filter(|&distance| distance > 0).fold(Labels::SPACING as i64, i64::min);
    let stride = room / (nodes.len() as i64 + 1);
    if stride > 0 {
        nodes.sort_unstable_by_key(|&node| (ahead(node), node));
        for (rank, &node) in (1..).zip(&*nodes) {
            labels.places[node as usize] = origin.wrapping_add_signed(sign * rank * stride);
        }
    }
    stride > 0
}

/// The local-ratio rule. It raises the bound by charging cycles to their edges, none beyond its
/// weight: any cut pays for each cycle. The edges charged in full are then a cut themselves. Cycles
/// with only one cut edge come first, since they waste nothing.
pub(super) fn local_ratio(
    component: &Component,
    best: &mut Solution,
    budget: &mut Budget,
) -> Result<(), Stop> {
    let labels = Labels::new(&best.order);
    let span = |edge: Edge| {
        let [tail, head] = component.ends(edge).map(|node| labels.places[node as usize]);
        head..=tail
    };
    let mut cut: Vec<Edge> = component.cut(&best.order).collect();
    cut.sort_by_cached_key(|&edge| span(edge).end() - span(edge).start());
    let (mut unspent, mut search) = (component.weights.clone(), Search::new(component));
    let mut usable: Vec<bool> = unspent.iter().map(|&weight| weight > 0).collect();
    let mut reserved = vec![false; unspent.len()];
    let half = budget.left() / 2;
    for strict in [true, false] {
        cut.iter().for_each(|&edge| reserved[edge as usize] = strict);
        for &edge in &cut {
            if strict && budget.left() < half {
                break;
            }
            let between = if strict { span(edge) } else { 0..=u64::MAX };
            while usable[edge as usize] {
                let allowed = |edge, node| {
                    between.contains(&labels.places[node as usize])
                        && usable[edge as usize]
                        && !reserved[edge as usize]
                };
                let Outcome::Cycle(cycle) = search.cycle_of(edge, allowed, budget)? else { break };
                let charge = cycle.iter().map(|&edge| unspent[edge as usize]).min().unwrap_or(0);
                for &edge in cycle {
                    unspent[edge as usize] -= charge;
                    usable[edge as usize] = unspent[edge as usize] > 0;
                }
                best.bound += charge;
            }
        }
    }
    if best.bound < best.cost {
        let order = greedy::order(component, &unspent, budget)?;
        offer_minimal(component, &order, best, budget)?;
    }
    Ok(())
}

pub(super) enum Outcome<'a> {
    /// Its edges: the closing one, and then the rest in no order.
    Cycle(&'a [Edge]),
    /// This side has reached all that it can.
    Stuck(usize),
}

/// Breadth-first search from both ends. Side 0 follows the edges, side 1 goes against them.
pub(super) struct Search<'a> {
    component: &'a Component,
    /// For each node: 0, or 1 + the side that reached it.
    owners: Vec<u8>,
    /// The edge by which each node was reached.
    ways: Vec<Edge>,
    reached: [Vec<Node>; 2],
    cycle: Vec<Edge>,
}

impl<'a> Search<'a> {
    pub fn new(component: &'a Component) -> Self {
        let (owners, ways) = (vec![0; component.nodes()], vec![0; component.nodes()]);
        Self { component, owners, ways, reached: Default::default(), cycle: Vec::new() }
    }

    /// A short cycle through `closing`, over the edges and to the nodes that are `allowed`.
    pub fn cycle_of(
        &mut self,
        closing: Edge,
        allowed: impl Fn(Edge, Node) -> bool,
        budget: &mut Budget,
    ) -> Result<Outcome<'_>, Stop> {
        let [tail, head] = self.component.ends(closing);
        for reached in &mut self.reached {
            reached.drain(..).for_each(|node| self.owners[node as usize] = 0);
        }
        self.reach(0, head, closing);
        self.reach(1, tail, closing);
        let (mut expanded, mut effort) = ([0; 2], [0; 2]);
        loop {
            let side = usize::from(effort[1] < effort[0]);
            let Some(&node) = self.reached[side].get(expanded[side]) else {
                return Ok(Outcome::Stuck(side));
            };
            let graph = [&self.component.forward, &self.component.backward][side];
            let work = 30 + 6 * graph.neighbors(node).len();
            budget.spend(work)?;
            expanded[side] += 1;
            effort[side] += work;
            for (edge, other) in graph.arcs(node).filter(|&(edge, other)| allowed(edge, other)) {
                match self.owners[other as usize] {
                    0 => self.reach(side, other, edge),
                    owner if usize::from(owner) == 1 + side => {}
                    _ => return Ok(Outcome::Cycle(self.trace(closing, edge))),
                }
            }
        }
    }

    fn reach(&mut self, side: usize, node: Node, way: Edge) {
        (self.owners[node as usize], self.ways[node as usize]) = (1 + side as u8, way);
        self.reached[side].push(node);
    }

    fn trace(&mut self, closing: Edge, meeting: Edge) -> &[Edge] {
        self.cycle.clear();
        self.cycle.extend([closing, meeting]);
        for side in 0..2 {
            let before = |edge: Edge| self.ways[self.component.ends(edge)[side] as usize];
            let edges = std::iter::successors(Some(before(meeting)), |&edge| Some(before(edge)));
            self.cycle.extend(edges.take_while(|&edge| edge != closing));
        }
        &self.cycle
    }
}
