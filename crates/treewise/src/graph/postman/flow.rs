//! The directed postman as a minimum-cost flow, by shortest paths with node potentials.
//!
//! A node with more edges in than out must send the difference, over repeated edges, to nodes with
//! fewer. In each round every such taker draws all that it lacks from its nearest sender, even more
//! than that has: the flow stays cheapest for what it moves, and the imbalance shrinks and gathers
//! in ever fewer nodes. The next round runs against the arrows, with the two roles exchanged.

use super::arcs::Arcs;
use super::queue::{Length, Queue};
use crate::control::Meter;
use crate::graph::euler::Degrees;
use crate::graph::{Graph, Node};
use crate::{Control, Result};

const ROOT: Node = Node::MAX;

#[derive(Clone, Copy)]
struct Station<L> {
    potential: L,
    distance: L,
    /// The node from which the search came, and by which way.
    parent: (Node, u32),
    /// How much it has to send; negative for a taker.
    excess: i32,
    /// How much it and the nodes beyond it draw from its parent.
    drawn: i32,
}

struct Network<L> {
    /// Labelled with their ways: the edge, doubled, plus 1 against the arrow.
    arcs: Arcs<L>,
    stations: Vec<Station<L>>,
    flow: Vec<u32>,
    /// 1 while the search runs against the arrows, with excesses and potentials negated.
    backward: u32,
    queue: Queue<L>,
    settled: Vec<Node>,
}

/// How often to repeat each edge. The edges must form one strong component.
pub(super) fn cheapest_balance<L: Length>(
    graph: &Graph,
    degrees: &Degrees,
    control: &Control,
) -> Result<Vec<u32>> {
    let (mut network, mut meter) = (Network::<L>::new(graph, degrees), control.meter());
    let mut total = 0;
    loop {
        let supply = network.start_round();
        if supply == 0 {
            return Ok(network.flow);
        }
        total = supply.max(total);
        control.report("balancing junctions", (total - supply) as u64, Some(total as u64));
        let horizon = network.search(supply, &mut meter)?;
        network.draw(horizon);
    }
}

impl<L: Length> Network<L> {
    fn new(graph: &Graph, degrees: &Degrees) -> Self {
        let edges = (0..).zip(graph.ends()).map(|(edge, &ends)| {
            (ends, [2 * edge, 2 * edge + 1], L::from_units(graph.units(edge)))
        });
        let station = |node| Station {
            potential: L::ZERO,
            distance: L::NEVER,
            parent: (ROOT, 0),
            excess: degrees.entering(node) as i32 - degrees.leaving(node) as i32,
            drawn: 0,
        };
        Self {
            arcs: Arcs::new(graph.node_count(), edges),
            stations: graph.nodes().map(station).collect(),
            flow: vec![0; graph.edge_count()],
            backward: 0,
            queue: Queue::new(),
            settled: Vec::new(),
        }
    }

    /// Turns round, queues the senders, and returns how much they have.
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

    /// Dijkstra's search, up to the last taker. Returns its distance.
    fn search(&mut self, mut supply: i32, meter: &mut Meter) -> Result<L> {
        loop {
            let (distance, node) = self.queue.pop().expect("every taker can be reached");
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
                // Undoing flow is free, since an edge with flow has no slack.
                let adds_flow = arc.label % 2 == self.backward;
                let slack = arc.length + potential.wrapping_minus(next.potential);
                let through = distance + if adds_flow { slack } else { L::ZERO };
                let is_open = adds_flow | (self.flow[arc.label as usize / 2] > 0);
                if is_open & (through < next.distance) {
                    (next.distance, next.parent) = (through, (node, arc.label));
                    self.queue.push(through, arc.to);
                }
            }
        }
    }

    /// Moves each lack towards its sender, as far as the flow to be undone on the way allows. Some
    /// of it always arrives, so the total excess falls.
    fn draw(&mut self, horizon: L) {
        while let Some(node) = self.settled.pop() {
            let station = &mut self.stations[node as usize];
            // Potentials drift without bound, but only their differences count.
            station.potential = station.potential.wrapping_minus(horizon - station.distance);
            let (mut amount, (parent, way)) = (station.drawn, station.parent);
            if amount == 0 || parent == ROOT {
                continue;
            }
            let flow = &mut self.flow[way as usize / 2];
            if way % 2 == self.backward {
                *flow += amount as u32;
            } else {
                amount = amount.min(*flow as i32);
                *flow -= amount as u32;
            }
            station.excess += amount;
            let parent = &mut self.stations[parent as usize];
            parent.excess -= amount;
            parent.drawn += amount;
        }
    }
}
