//! The directed postman as a minimum-cost flow, by shortest paths with node potentials.
//!
//! A node with more edges in than out must send the difference over repeated edges to nodes with
//! fewer. Most of it finds a taker nearby, so each round first searches a little from each sender.
//! One search from all senders together then moves what has far to go. The next round runs against
//! the arrows, from the takers, so that neither side has to queue behind one node of the other.

use super::arcs::{Arc, Arcs};
use super::queue::{Length, Queue};
use crate::control::Meter;
use crate::graph::euler::Degrees;
use crate::graph::{Graph, Node};
use crate::{Control, Result};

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

const ROOT: Node = Node::MAX;

struct Network<L> {
    /// Labelled with their ways: the edge, doubled, plus 1 against the arrow.
    arcs: Arcs<L>,
    stations: Vec<Station<L>>,
    flow: Vec<u32>,
    /// 1 while searches run against the arrows, with excesses and potentials negated.
    backward: u32,
    queue: Queue<L>,
    reached: Vec<Node>,
    settled: Vec<Node>,
}

/// How often to repeat each edge. The edges must form one strong component.
pub(super) fn cheapest_balance<L: Length>(
    graph: &Graph,
    degrees: &Degrees,
    control: &Control,
) -> Result<Vec<u32>> {
    let mut network = Network::<L>::new(graph, degrees);
    let mut meter = control.meter();
    let total = network.supply(&network.senders()) as u64;
    loop {
        let senders = network.senders();
        if senders.is_empty() {
            return Ok(network.flow);
        }
        control.report("balancing junctions", total - network.supply(&senders) as u64, Some(total));
        let share = 2 * network.arcs.all.len() / senders.len();
        for sender in senders {
            if network.stations[sender as usize].excess > 0 {
                network.send(&[sender], share, &mut meter)?;
            }
        }
        network.send(&network.senders(), usize::MAX, &mut meter)?;
        network.turn();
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
            reached: Vec::new(),
            settled: Vec::new(),
        }
    }

    fn senders(&self) -> Vec<Node> {
        (0..)
            .zip(&self.stations)
            .filter(|(_, station)| station.excess > 0)
            .map(|(n, _)| n)
            .collect()
    }

    fn supply(&self, senders: &[Node]) -> i32 {
        senders.iter().map(|&sender| self.stations[sender as usize].excess).sum()
    }

    fn turn(&mut self) {
        self.backward ^= 1;
        for station in &mut self.stations {
            station.excess = -station.excess;
            station.potential = L::ZERO.wrapping_minus(station.potential);
        }
    }

    /// Serves the takers nearest to `senders`, looking at about `effort` arcs at most. If it finds
    /// any, the total excess falls.
    fn send(&mut self, senders: &[Node], effort: usize, meter: &mut Meter) -> Result<()> {
        let horizon = self.search(senders, effort, meter)?;
        while let Some(node) = self.settled.pop() {
            let station = &mut self.stations[node as usize];
            // Potentials drift without bound, but only their differences count.
            station.potential = station.potential.wrapping_minus(horizon - station.distance);
            let (mut amount, (parent, way)) = (std::mem::take(&mut station.drawn), station.parent);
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
        for node in self.reached.drain(..) {
            self.stations[node as usize].distance = L::NEVER;
        }
        Ok(())
    }

    /// Dijkstra's search, until the takers found want all that `senders` have. Says how far it got.
    fn search(&mut self, senders: &[Node], mut effort: usize, meter: &mut Meter) -> Result<L> {
        self.queue.clear();
        senders.iter().for_each(|&sender| self.reach(sender, L::ZERO, (ROOT, 0)));
        let (mut supply, mut horizon) = (self.supply(senders), L::ZERO);
        while let Some((distance, node)) = self.queue.pop() {
            let station = &mut self.stations[node as usize];
            if distance > station.distance {
                continue;
            }
            meter.tick()?;
            horizon = distance;
            self.settled.push(node);
            station.drawn = (-station.excess).clamp(0, supply);
            supply -= station.drawn;
            let potential = station.potential;
            let arcs = self.arcs.span(node);
            if supply == 0 || arcs.len() > effort {
                break;
            }
            effort -= arcs.len();
            for index in arcs {
                let Arc { to, label: way, length } = self.arcs.all[index];
                let next = &self.stations[to as usize];
                let through = if way % 2 == self.backward {
                    distance + length + potential.wrapping_minus(next.potential)
                } else if self.flow[way as usize / 2] > 0 {
                    distance
                } else {
                    continue;
                };
                if through < next.distance {
                    self.reach(to, through, (node, way));
                }
            }
        }
        Ok(horizon)
    }

    #[inline]
    fn reach(&mut self, node: Node, distance: L, parent: (Node, u32)) {
        let station = &mut self.stations[node as usize];
        (station.distance, station.parent) = (distance, parent);
        self.reached.push(node);
        self.queue.push(distance, node);
    }
}
