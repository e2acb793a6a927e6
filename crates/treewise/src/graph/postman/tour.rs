//! Puts the steps of a solution in order, with few U-turns and little turning.
//!
//! Pairing the ends of the steps at each node, straightest first, splits them into circuits. Where two
//! circuits meet, exchanging partners merges them, and the cheapest such merges are made first
//! (Kotzig). A circuit without a one-way step can be merged either way round, so in an undirected
//! graph a U-turn is left only at a dead end.

use super::Network;
use crate::graph::union_find::UnionFind;
use crate::graph::{Edge, Node};
use crate::{Control, Result};

/// A step, doubled, plus 0 at the first of its `ends` or 1 at the second.
type Side = u32;

pub(super) const BYTES_PER_STEP: usize = 48;
const NONE: u32 = u32::MAX;
/// What a turn costs, beside its angle in degrees: back along the same edge, or along another edge to
/// the same node.
const U_TURN: i32 = 1 << 16;
const TURN_BACK: i32 = 1 << 10;
/// At a hub, a side is weighed against only this many others.
const CANDIDATES: usize = 12;

/// One pass over an edge.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub edge: Edge,
    pub ends: [Node; 2],
    /// Whether it could be taken the other way instead.
    pub is_reversible: bool,
}

struct Circuits<'a> {
    /// The first is no edge. It leads from the end of the walk to its start, and turns there are free.
    steps: &'a [Step],
    /// On which each side leaves its node. Empty without coordinates.
    bearings: Vec<u16>,
    /// The side by which the walk goes on from each.
    partners: Vec<Side>,
    /// For each step, 1 if it is taken from its second end to its first.
    flips: Vec<u8>,
    /// The circuit that each step began in.
    labels: Vec<u32>,
    merged: UnionFind,
    /// For each circuit that is a root, its number of steps, and whether it can be reversed.
    circuits: Vec<(u32, bool)>,
}

/// The nodes and edges of a walk over `steps`, of which the first leads from its end to its start.
/// They must be balanced or, if all are reversible, even. Steps that it cannot reach are left out.
pub(super) fn arrange(
    network: &Network,
    steps: &[Step],
    control: &Control,
) -> Result<(Vec<Node>, Vec<Edge>)> {
    let graph = network.graph;
    let mut starts = vec![0; graph.node_count() + 2];
    steps.iter().flat_map(|step| step.ends).for_each(|node| starts[node as usize + 2] += 1);
    (2..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
    let mut sides = vec![0; 2 * steps.len()];
    for (side, node) in (0..).zip(steps.iter().flat_map(|step| step.ends)) {
        sides[starts[node as usize + 1] as usize] = side;
        starts[node as usize + 1] += 1;
    }
    let spans = || {
        starts.windows(2).take(graph.node_count()).map(|span| span[0] as usize..span[1] as usize)
    };
    // A solution is worth having even after the time is up.
    let check = || {
        control.check().or_else(|stop| {
            if stop == crate::control::Stop::Cancelled { Err(stop) } else { Ok(()) }
        })
    };

    let mut circuits = Circuits::new(network, steps);
    let is_oriented = steps.iter().any(|step| !step.is_reversible);
    spans().for_each(|span| circuits.pair(&mut sides[span], is_oriented));
    let mut count = circuits.label(is_oriented);
    let angles = if network.bearings.is_empty() { &[0][..] } else { &[0, 45, 120, 240, 360] };
    let mut junctions: Vec<_> = spans().filter(|span| span.len() > 2).collect();
    for &limit in angles.iter().chain(&[3 * TURN_BACK, U_TURN * 3 / 2, i32::MAX]) {
        check()?;
        junctions
            .retain(|span| count > 1 && circuits.merge_at(&sides[span.clone()], limit, &mut count));
    }

    let (mut nodes, mut edges) = (Vec::with_capacity(steps.len()), Vec::with_capacity(steps.len()));
    nodes.push(steps[0].ends[1]);
    for side in circuits.departures(if is_oriented { circuits.flips[0].into() } else { 0 }).skip(1)
    {
        nodes.push(circuits.node(side ^ 1));
        edges.push(steps[side as usize / 2].edge);
    }
    Ok((nodes, edges))
}

impl<'a> Circuits<'a> {
    fn new(network: &Network, steps: &'a [Step]) -> Self {
        let bearings = steps.iter().filter(|_| !network.bearings.is_empty()).flat_map(|step| {
            let Some(&[first, second]) = network.bearings.get(step.edge as usize) else {
                return [0; 2];
            };
            let is_along = network.graph.ends()[step.edge as usize] == step.ends;
            if is_along { [first, second] } else { [second, first] }
        });
        Self {
            steps,
            bearings: bearings.collect(),
            partners: vec![NONE; 2 * steps.len()],
            flips: vec![0; steps.len()],
            labels: vec![NONE; steps.len()],
            merged: UnionFind::new(0),
            circuits: Vec::new(),
        }
    }

    fn node(&self, side: Side) -> Node {
        self.steps[side as usize / 2].ends[side as usize % 2]
    }

    /// What it costs to arrive by one side and leave by the other.
    #[inline]
    fn cost(&self, first: Side, second: Side) -> i32 {
        if first < 2 || second < 2 {
            return 0;
        }
        let [a, b] = [first, second].map(|side| side as usize);
        let angle = self.bearings.get(a).map_or(0, |&bearing| {
            ((i32::from(bearing) - i32::from(self.bearings[b])).rem_euclid(360) - 180).abs()
        });
        let far = self.node(first ^ 1);
        angle
            + match far == self.node(second ^ 1) && far != self.node(first) {
                true if self.steps[a / 2].edge == self.steps[b / 2].edge => U_TURN,
                true => TURN_BACK,
                false => 0,
            }
    }

    fn join(&mut self, first: Side, second: Side) {
        (self.partners[first as usize], self.partners[second as usize]) = (second, first);
    }

    /// Pairs the `sides` of one node, and improves the pairs by exchanging partners.
    fn pair(&mut self, sides: &mut [Side], is_oriented: bool) {
        // The copies of an edge are side by side, so they fall in different pairs.
        if is_oriented {
            sides.sort_by_key(|side| side % 2);
        }
        let (firsts, seconds) = sides.split_at_mut(sides.len() / 2);
        if is_oriented && firsts.len() > CANDIDATES {
            seconds.rotate_left(firsts.len() / 2);
        }
        let mut has_improved = true;
        while std::mem::take(&mut has_improved) {
            for later in 1..firsts.len() {
                for earlier in later.saturating_sub(CANDIDATES)..later {
                    let [a, b, c, d] =
                        [firsts[earlier], seconds[earlier], firsts[later], seconds[later]];
                    let now = self.cost(a, b) + self.cost(c, d);
                    if now > 0 && self.cost(a, d) + self.cost(c, b) < now {
                        (seconds[earlier], seconds[later], has_improved) = (d, b, true);
                    } else if now > 0 && !is_oriented && self.cost(a, c) + self.cost(b, d) < now {
                        (seconds[earlier], firsts[later], has_improved) = (c, b, true);
                    }
                }
            }
            has_improved &= firsts.len() <= CANDIDATES;
        }
        firsts.iter().zip(seconds).for_each(|(&first, second)| self.join(first, *second));
    }

    /// The side by which each step of a circuit leaves, from `first` on.
    fn departures(&self, first: Side) -> impl Iterator<Item = Side> {
        let next = move |side: &Side| {
            Some(self.partners[*side as usize ^ 1]).filter(|&side| side != first)
        };
        std::iter::successors(Some(first), next)
    }

    /// Finds the circuits, and returns how many there are.
    fn label(&mut self, is_oriented: bool) -> usize {
        let (mut labels, mut flips) =
            (std::mem::take(&mut self.labels), std::mem::take(&mut self.flips));
        for first in 0..self.steps.len() {
            if labels[first] != NONE {
                continue;
            }
            let (mut size, mut is_reversible) = (0, true);
            for side in self.departures(2 * first as Side) {
                let step = side as usize / 2;
                (labels[step], flips[step]) = (self.circuits.len() as u32, side as u8 % 2);
                is_reversible &= !is_oriented || self.steps[step].is_reversible;
                size += 1;
            }
            self.circuits.push((size, is_reversible));
        }
        (self.labels, self.flips, self.merged) =
            (labels, flips, UnionFind::new(self.circuits.len()));
        self.circuits.len()
    }

    fn circuit(&mut self, side: Side) -> u32 {
        self.merged.find(self.labels[side as usize / 2])
    }

    /// The pair that `side` is in: the side by which the walk arrives, and that by which it leaves.
    fn transition(&self, side: Side) -> [Side; 2] {
        let partner = self.partners[side as usize];
        if side as u8 % 2 == self.flips[side as usize / 2] {
            [partner, side]
        } else {
            [side, partner]
        }
    }

    /// Merges circuits that meet at one node, where that costs at most `limit`. Returns whether
    /// any are left apart.
    fn merge_at(&mut self, sides: &[Side], limit: i32, count: &mut usize) -> bool {
        let mut are_apart = false;
        for (index, &later) in sides.iter().enumerate() {
            for &earlier in &sides[index.saturating_sub(CANDIDATES)..index] {
                let roots = [earlier, later].map(|side| self.circuit(side));
                if roots[0] == roots[1] {
                    continue;
                }
                let [[a, b], [c, d]] = [earlier, later].map(|side| self.transition(side));
                let [first, second] = roots.map(|root| self.circuits[root as usize]);
                let straight = self.cost(a, d) + self.cost(c, b);
                let reversed =
                    if first.1 || second.1 { self.cost(a, c) + self.cost(b, d) } else { i32::MAX };
                if straight.min(reversed) - self.cost(a, b) - self.cost(c, d) > limit {
                    are_apart = true;
                    continue;
                }
                let pairs = if straight <= reversed {
                    [[a, d], [c, b]]
                } else {
                    self.reverse(if first.1 && (!second.1 || first.0 < second.0) { b } else { d });
                    [[a, c], [b, d]]
                };
                pairs.into_iter().for_each(|[first, second]| self.join(first, second));
                let [root, _] = self.merged.union(roots).expect("the circuits differ");
                self.circuits[root as usize] = (first.0 + second.0, first.1 && second.1);
                *count -= 1;
            }
        }
        are_apart
    }

    fn reverse(&mut self, departure: Side) {
        let mut flips = std::mem::take(&mut self.flips);
        self.departures(departure).for_each(|side| flips[side as usize / 2] ^= 1);
        self.flips = flips;
    }
}
