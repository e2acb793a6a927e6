//! Improves an order by moving one node at a time to its best place.

use super::budget::Budget;
use super::search;
use super::tangle::{Line, Solution, Tangle};
use crate::Random;
use crate::control::Stop;
use crate::graph::{Edge, Node};

/// The noise that annealing starts with, in median weights.
const HEAT: f64 = 2.5;
const WORK_PER_NEIGHBOR: usize = 25;

pub(super) struct Sifter<'a> {
    tangle: &'a Tangle,
    weights: Vec<f64>,
    random: Random,
    /// The length of the next annealing.
    passes: u64,
    /// The places of one node's neighbours, each with the edge to it, doubled, plus 1 if it enters.
    neighbors: Vec<(u64, Edge)>,
}

/// Sifts until that stops paying.
pub(super) fn improve(
    tangle: &Tangle,
    best: &mut Solution,
    budget: &mut Budget,
) -> Result<(), Stop> {
    let mut sifter = Sifter::new(tangle);
    let mut failures = 0;
    while failures < 2 {
        let order = sifter.pass(&best.order, 0.0, budget)?;
        failures = if best.offer(tangle, &order) { 0 } else { failures + 1 };
    }
    Ok(())
}

impl<'a> Sifter<'a> {
    pub fn new(tangle: &'a Tangle) -> Self {
        let weights = tangle.weights.iter().map(|&weight| weight as f64).collect();
        Self { tangle, weights, random: Random::new(0), passes: 32, neighbors: Vec::new() }
    }

    /// About how many steps of work the next annealing takes.
    pub fn work_of_annealing(&self) -> u64 {
        self.passes * (2 * self.weights.len() * WORK_PER_NEIGHBOR) as u64
    }

    /// Sifts with noise that fades, which gets out of local minima. Each call takes longer.
    pub fn anneal(&mut self, best: &mut Solution, budget: &mut Budget) -> Result<(), Stop> {
        let mut weights = self.weights.clone();
        let median = *weights.select_nth_unstable_by(self.weights.len() / 2, f64::total_cmp).1;
        let mut order = best.order.clone();
        for left in (0..self.passes).rev() {
            order = self.pass(&order, HEAT * median * left as f64 / self.passes as f64, budget)?;
        }
        self.passes += self.passes / 2;
        let mut annealed = Solution::new(self.tangle, order);
        search::spare_needless(self.tangle, &mut annealed, budget)?;
        best.offer(self.tangle, &annealed.order);
        Ok(())
    }

    /// Moves each node once.
    pub fn pass(
        &mut self,
        order: &[Node],
        noise: f64,
        budget: &mut Budget,
    ) -> Result<Vec<Node>, Stop> {
        let mut line = Line::new(order);
        for node in self.tangle.forward.nodes() {
            line.places[node as usize] = self.best_place(node, &line, noise);
            budget.spend(self.neighbors.len() * WORK_PER_NEIGHBOR)?;
        }
        Ok(line.order())
    }

    /// The gap between its neighbours where `node` costs least, give or take `noise`. Ties fall at
    /// random, so that the order keeps drifting where no single move gains.
    fn best_place(&mut self, node: Node, line: &Line, noise: f64) -> u64 {
        let Tangle { forward, backward, .. } = self.tangle;
        self.neighbors.clear();
        for (graph, enters) in [(forward, 0), (backward, 1)] {
            let placed = |(edge, other)| (line.places[other as usize], 2 * edge + enters);
            self.neighbors.extend(graph.arcs(node).map(placed));
        }
        self.neighbors.sort_unstable();
        let beyond = (self.neighbors[self.neighbors.len() - 1].0 + Line::SPACING, 0);
        let mut after = self.neighbors[0].0 - Line::SPACING;
        let (mut cost, mut best) = (0.0, (f64::INFINITY, 0, 0..0));
        for &(before, way) in self.neighbors.iter().chain([&beyond]) {
            let luck = self.random.bits() as u32;
            // Cubed, so that large setbacks are rare.
            let share = f64::from(luck) / f64::from(u32::MAX);
            let score = cost - noise * share * share * share;
            if before - after > 1 && (score, luck) < (best.0, best.1) {
                best = (score, luck, after + 1..before);
            }
            let weight = self.weights[way as usize / 2];
            cost += if way % 2 == 0 { weight } else { -weight };
            after = before;
        }
        best.2.start + self.random.bits() % (best.2.end - best.2.start)
    }
}
