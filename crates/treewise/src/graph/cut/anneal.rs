//! Simulated annealing by heat-bath moves: each node in turn goes to a place drawn by its cost.
//! At zero temperature that is sifting, which moves each node to its best place.
//!
//! All arithmetic is exact or correctly rounded, so every machine makes the same moves.

use super::component::{Component, Labels, Solution};
use super::cycles;
use crate::Random;
use crate::control::Stop;
use crate::graph::budget::Budget;
use crate::graph::{Edge, Node, Units};

/// Weights are scaled to add up to this, which leaves room for the noise.
const TOTAL_WEIGHT: f64 = (1u64 << 52) as f64;
/// With an edge for every so many pairs of nodes, scanning all places beats sorting the neighbours.
const PAIRS_PER_EDGE: usize = 16;
/// The matrix then takes 32 MiB.
const MAX_DENSE_NODES: usize = 2048;
/// The passes of the shortest run.
const UNIT_RUN: u64 = 48;

pub(super) struct Annealer<'a> {
    component: &'a Component,
    weights: Vec<i64>,
    /// In a dense component, what each node pays for standing behind each other, not before it.
    matrix: Option<Vec<i64>>,
    bath: HeatBath,
    /// The logarithms of the first and the last temperature of a run.
    heat: [f64; 2],
}

/// Annealing runs one after another, which can be put aside between passes.
pub(super) struct Restarts<'a> {
    annealer: Annealer<'a>,
    order: Vec<Node>,
    /// The passes made in this run.
    done: u64,
    /// Knuth's reluctant doubling, whose second number follows Luby's sequence 1, 1, 2, 1, 1, 2, 4.
    /// Some graphs need many short runs and others one long one; this gives each length equal work.
    luby: (u64, u64),
}

impl<'a> Restarts<'a> {
    pub fn new(component: &'a Component) -> Self {
        let annealer = Annealer::new(component, &component.weights, 0);
        Self { annealer, order: component.forward.nodes().collect(), done: 0, luby: (1, 1) }
    }

    /// Makes one more pass, and offers the order if that ends a run.
    pub fn step(&mut self, best: &mut Solution, budget: &mut Budget) -> Result<(), Stop> {
        let Self { annealer, order, luby: (count, length), .. } = self;
        let passes = UNIT_RUN * *length;
        annealer.pass_at(self.done as f64 / passes as f64, order, budget)?;
        self.done = (self.done + 1) % passes;
        if self.done == 0 {
            self.luby = if *count & count.wrapping_neg() == *length {
                (*count + 1, 1)
            } else {
                (*count, 2 * *length)
            };
            annealer.polish(order, budget)?;
            cycles::offer_minimal(annealer.component, order, best, budget)?;
        }
        Ok(())
    }
}

/// Sifts until that stops paying.
pub(super) fn sift(
    component: &Component,
    best: &mut Solution,
    budget: &mut Budget,
) -> Result<(), Stop> {
    let (mut annealer, mut order) =
        (Annealer::new(component, &component.weights, 0), best.order.clone());
    let mut failures = 0;
    while failures < 2 {
        annealer.pass(&mut order, 0.0, budget)?;
        failures = if best.offer(component, &order) { 0 } else { failures + 1 };
    }
    Ok(())
}

impl<'a> Annealer<'a> {
    /// For `component`, with these weights in place of its own.
    pub fn new(component: &'a Component, weights: &[Units], seed: u64) -> Self {
        let scale = TOTAL_WEIGHT / weights.iter().sum::<Units>().max(1) as f64;
        let weights: Vec<_> = weights.iter().map(|&units| (units as f64 * scale) as i64).collect();
        let nodes = component.nodes();
        let is_dense = nodes <= MAX_DENSE_NODES.min(weights.len() / nodes * PAIRS_PER_EDGE);
        let matrix = is_dense.then(|| {
            let mut matrix = vec![0; nodes * nodes];
            for (ends, &weight) in component.forward.ends().iter().zip(&weights) {
                let [from, to] = ends.map(|node| node as usize);
                (matrix[from * nodes + to], matrix[to * nodes + from]) = (weight, -weight);
            }
            matrix
        });
        // A run starts hot enough to move the edges that hold most of the weight.
        let mean = TOTAL_WEIGHT / weights.len() as f64;
        let squares = weights.iter().map(|&weight| weight as f64 * weight as f64);
        let heavy = (squares.sum::<f64>() / TOTAL_WEIGHT).max(mean);
        let heat = [0.5 * heavy, 0.1 * mean].map(log2);
        Self { component, weights, matrix, bath: HeatBath::new(nodes, seed), heat }
    }

    /// One pass at the temperature that geometric cooling has at this `progress`, from 0 to 1.
    pub fn pass_at(
        &mut self,
        progress: f64,
        order: &mut Vec<Node>,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        let [hot, cold] = self.heat;
        self.pass(order, exp2(hot + (cold - hot) * progress), budget)
    }

    /// A few passes of sifting.
    pub fn polish(&mut self, order: &mut Vec<Node>, budget: &mut Budget) -> Result<(), Stop> {
        (0..3).try_for_each(|_| self.pass(order, 0.0, budget))
    }

    /// Moves each node once.
    fn pass(
        &mut self,
        order: &mut Vec<Node>,
        temperature: f64,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        self.bath.set_temperature(temperature);
        match &self.matrix {
            Some(matrix) => dense_pass(matrix, order, &mut self.bath, budget),
            None => self.sparse_pass(order, budget),
        }
    }

    /// Only the gaps between a node's neighbours differ in cost.
    fn sparse_pass(&mut self, order: &mut Vec<Node>, budget: &mut Budget) -> Result<(), Stop> {
        let Component { forward, backward, .. } = self.component;
        let mut labels = Labels::new(order);
        // Each neighbour's place, and the edge to it, doubled, plus 1 if it enters.
        let mut neighbors: Vec<(u64, Edge)> = Vec::new();
        for node in forward.nodes() {
            neighbors.clear();
            for (graph, enters) in [(forward, 0), (backward, 1)] {
                let placed = |(edge, other)| (labels.places[other as usize], 2 * edge + enters);
                neighbors.extend(graph.arcs(node).map(placed));
            }
            neighbors.sort_unstable_by_key(|&(place, _)| place);
            let change = |&(_, way): &(u64, Edge)| {
                self.weights[way as usize / 2] * (1 - 2 * i64::from(way % 2))
            };
            let gap = self.bath.draw(neighbors.iter().map(change));
            let after =
                gap.checked_sub(1).map_or(neighbors[0].0 - Labels::SPACING, |at| neighbors[at].0);
            let before = neighbors.get(gap).map_or(after + Labels::SPACING, |&(place, _)| place);
            if before - after > 1 {
                let room = u128::from(before - after - 1);
                let offset = (u128::from(self.bath.random.bits()) * room) >> 64;
                labels.places[node as usize] = after + 1 + offset as u64;
            }
            budget.spend(50 + 15 * neighbors.len())?;
        }
        *order = labels.order();
        Ok(())
    }
}

fn dense_pass(
    matrix: &[i64],
    order: &mut Vec<Node>,
    bath: &mut HeatBath,
    budget: &mut Budget,
) -> Result<(), Stop> {
    let nodes = order.len();
    for (node, row) in (0..).zip(matrix.chunks_exact(nodes)) {
        budget.spend(30 + nodes)?;
        let rank = order.iter().position(|&other| other == node).expect("an order has every node");
        order.remove(rank);
        order.insert(bath.draw(order.iter().map(|&other| row[other as usize])), node);
    }
    Ok(())
}

/// Draws places from the Boltzmann distribution by the Gumbel-max trick, which needs no exponentials.
struct HeatBath {
    random: Random,
    /// Gumbel noise in 256ths. Each draw reads on from a random start.
    noise: Vec<i16>,
    /// A 256th of the temperature. Even at zero it is 1, so that ties fall at random and the order
    /// keeps drifting where no single move gains.
    scale: i64,
}

impl HeatBath {
    fn new(places: usize, seed: u64) -> Self {
        let mut random = Random::new(seed);
        let mut gumbel =
            || (-256.0 * std::f64::consts::LN_2 * log2(exponential(&mut random))) as i16;
        let noise = (0..places + (64 * places).min(1 << 13)).map(|_| gumbel()).collect();
        Self { random, noise, scale: 1 }
    }

    fn set_temperature(&mut self, temperature: f64) {
        self.scale = (temperature / 256.0) as i64 + 1;
    }

    /// How many of the nodes to stand behind, given how passing each changes the cost.
    #[inline]
    fn draw(&mut self, changes: impl ExactSizeIterator<Item = i64>) -> usize {
        let noise = &self.noise[self.random.below(self.noise.len() - changes.len())..];
        let (mut cost, mut least, mut best) = (0, -self.scale * i64::from(noise[0]), 0);
        for (passed, (change, &noise)) in (1..).zip(changes.zip(&noise[1..])) {
            cost += change;
            let score = cost - self.scale * i64::from(noise);
            best = std::hint::select_unpredictable(score < least, passed, best);
            least = least.min(score);
        }
        best
    }
}

/// A positive number that is about exponentially distributed, with a half-life of 1.
pub(super) fn exponential(random: &mut Random) -> f64 {
    1e-9 - log2(((random.bits() >> 12) + 1) as f64 / MANTISSA)
}

const MANTISSA: f64 = (1u64 << 52) as f64;

/// Piecewise linear, and unlike the system's logarithm the same on every machine.
fn log2(positive: f64) -> f64 {
    positive.to_bits() as f64 / MANTISSA - 1023.0
}

/// The inverse of [`log2`].
fn exp2(exponent: f64) -> f64 {
    f64::from_bits(((exponent + 1023.0) * MANTISSA) as u64)
}
