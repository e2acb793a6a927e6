//! Minimum-cost flow, by shortest paths with node potentials.
//!
//! In each round every node with a deficit draws all that it lacks from its nearest node with an
//! excess, even more than that has: the flow stays cheapest for what it moves, and the imbalance
//! shrinks and gathers in ever fewer nodes. The next round runs against the arrows, with the two
//! roles exchanged.

use super::arcs::Arcs;
use super::length::{Length, NARROW};
use super::problem::{Problem, Role};
use super::radix_heap::RadixHeap;
use crate::control::Meter;
use crate::graph::Node;
use crate::{Control, Result};

const ROOT: Node = Node::MAX;
const BLOCKED: i8 = i8::MAX;

/// A cheapest flow, and the proof.
pub(super) struct Flow {
    /// Along each link; negative against it.
    pub amounts: Vec<i32>,
    /// For each node. No spare link has a negative reduced length under them.
    pub potentials: Vec<i128>,
}

#[derive(Clone, Copy)]
struct Station<L> {
    potential: L,
    distance: L,
    /// The node from which the search came, and by which way.
    parent: (Node, u32),
    /// Negative for a deficit.
    excess: i32,
    /// How much it and the nodes beyond it draw from its parent.
    drawn: i32,
}

/// The residual network. A way is a link, doubled, plus 1 against its direction.
struct Residual<'a, L> {
    problem: &'a Problem,
    free: &'a [[u8; 2]],
    /// Labelled with their ways.
    arcs: Arcs<L>,
    stations: Vec<Station<L>>,
    amounts: Vec<i32>,
    /// What more flow along each way costs, in lengths of its link, or [`BLOCKED`].
    rates: Vec<i8>,
    /// 1 while the search runs against the arrows, with excesses and potentials negated.
    backward: u32,
    queue: RadixHeap<L>,
    settled: Vec<Node>,
}

/// The cheapest flow that takes each node's excess away, which must be possible. Each link carries
/// so much forward and backward for `free`; more costs its length, if it is spare and leads that way.
pub(super) fn cheapest(
    problem: &Problem,
    free: &[[u8; 2]],
    excesses: &[i32],
    control: &Control,
) -> Result<Flow> {
    let total: i128 = problem.links.iter().map(|link| link.length).sum();
    // Potentials in different strong components can drift apart.
    let has_crossings = problem.links.iter().any(|link| matches!(link.role, Role::Crossing(_)));
    match total < NARROW && !has_crossings {
        true => Residual::<i64>::new(problem, free, excesses).solve(control),
        false => Residual::<i128>::new(problem, free, excesses).solve(control),
    }
}

impl<'a, L: Length> Residual<'a, L> {
    fn new(problem: &'a Problem, free: &'a [[u8; 2]], excesses: &[i32]) -> Self {
        let links = (0..).zip(&problem.links);
        let links = links
            .map(|(index, link)| (link.ends, [2 * index, 2 * index + 1], L::narrowed(link.length)));
        let station = |&excess| Station {
            potential: L::ZERO,
            distance: L::NEVER,
            parent: (ROOT, 0),
            excess,
            drawn: 0,
        };
        let mut residual = Self {
            problem,
            free,
            arcs: Arcs::new(problem.node_count(), links),
            stations: excesses.iter().map(station).collect(),
            amounts: vec![0; free.len()],
            rates: Vec::new(),
            backward: 0,
            queue: RadixHeap::new(),
            settled: Vec::new(),
        };
        residual.rates = (0..2 * free.len()).map(|way| residual.next_stretch(way).0).collect();
        residual
    }

    /// The rate of more flow along `way`, and for how much that rate holds.
    #[inline]
    fn next_stretch(&self, way: usize) -> (i8, i32) {
        let (index, side) = (way / 2, way % 2);
        let amount = if side == 0 { self.amounts[index] } else { -self.amounts[index] };
        let [ahead, behind] = [side, 1 - side].map(|side| i32::from(self.free[index][side]));
        let link = &self.problem.links[index];
        if amount < -behind {
            (-1, -behind - amount)
        } else if amount < ahead {
            (0, ahead - amount)
        } else if link.spare && (side == 0 || link.two_way) {
            (1, i32::MAX)
        } else {
            (BLOCKED, 0)
        }
    }

    fn solve(mut self, control: &Control) -> Result<Flow> {
        let (mut meter, mut total) = (control.meter(), 0);
        while let supply @ 1.. = self.start_round() {
            total = supply.max(total);
            control.report("balancing junctions", (total - supply) as u64, Some(total as u64));
            let horizon = self.search(supply, &mut meter)?;
            self.draw(horizon);
        }
        let sign = if self.backward == 1 { -1 } else { 1 };
        let origin = self.stations.first().map_or(L::ZERO, |station| station.potential);
        let relative =
            |station: &Station<L>| sign * station.potential.wrapping_minus(origin).into();
        Ok(Flow { potentials: self.stations.iter().map(relative).collect(), amounts: self.amounts })
    }

    /// Turns round, queues the nodes with an excess, and returns its sum.
    fn start_round(&mut self) -> i32 {
        self.backward ^= 1;
        self.queue.clear();
        let mut supply = 0;
        for (node, station) in (0..).zip(&mut self.stations) {
            station.excess = -station.excess;
            station.potential = L::ZERO.wrapping_minus(station.potential);
            station.distance = L::NEVER;
            if station.excess > 0 {
                supply += station.excess;
                (station.distance, station.parent) = (L::ZERO, (ROOT, 0));
                self.queue.push(L::ZERO, node);
            }
        }
        supply
    }

    /// Dijkstra's search, up to the last node with a deficit. Returns its distance.
    fn search(&mut self, mut supply: i32, meter: &mut Meter) -> Result<L> {
        loop {
            let (distance, node) = self.queue.pop().expect("every deficit can be reached");
            let station = &mut self.stations[node as usize];
            if distance > station.distance {
                continue;
            }
            meter.tick()?;
            self.settled.push(node);
            station.drawn = (-station.excess).max(0);
            supply -= station.drawn;
            if supply == 0 {
                return Ok(distance);
            }
            let potential = station.potential;
            for arc in self.arcs.from(node) {
                let next = &mut self.stations[arc.to as usize];
                let way = arc.label ^ self.backward;
                let rate = self.rates[way as usize];
                let cost = arc.length * L::from(rate.min(1));
                let through = distance + cost + potential.wrapping_minus(next.potential);
                if (rate != BLOCKED) & (through < next.distance) {
                    (next.distance, next.parent) = (through, (node, way));
                    self.queue.push(through, arc.to);
                }
            }
        }
    }

    /// Moves each deficit towards its excess, as far as the rates on the way hold. Some of it always
    /// arrives, so the total excess falls.
    fn draw(&mut self, horizon: L) {
        while let Some(node) = self.settled.pop() {
            let station = &mut self.stations[node as usize];
            // Potentials drift without bound, but only their differences count.
            station.potential = station.potential.wrapping_minus(horizon - station.distance);
            let (wanted, (parent, way)) = (station.drawn, station.parent);
            if wanted == 0 || parent == ROOT {
                continue;
            }
            let way = way as usize;
            let amount = wanted.min(self.next_stretch(way).1);
            self.amounts[way / 2] += if way.is_multiple_of(2) { amount } else { -amount };
            for way in [way, way ^ 1] {
                self.rates[way] = self.next_stretch(way).0;
            }
            self.stations[node as usize].excess += amount;
            let parent = &mut self.stations[parent as usize];
            parent.excess -= amount;
            parent.drawn += amount;
        }
    }
}
