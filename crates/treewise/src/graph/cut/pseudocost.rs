//! Pseudocost branching: picks the edge to branch on by strong branching at first, and then by
//! what those trials gained.

use super::simplex::{FREE, Simplex, is_fractional};
use crate::control::Stop;
use crate::graph::Edge;
use crate::graph::budget::Budget;

const CANDIDATES: usize = 8;
const TRIALS_PER_EDGE: u32 = 2;
const PIVOTS_PER_TRIAL: usize = 15;

pub(super) struct Pseudocosts {
    /// For keeping and for cutting each edge, the objective gained per share moved, summed over
    /// its trials.
    gains: Vec<[f64; 2]>,
    trials: Vec<u32>,
}

impl Pseudocosts {
    pub fn new(edges: usize) -> Self {
        Self { gains: vec![[0.0; 2]; edges], trials: vec![0; edges] }
    }

    /// The edge whose two choices both raise the objective most, and the share to try first.
    /// `None` if all edges are fixed.
    pub fn branching_edge(
        &mut self,
        simplex: &Simplex,
        cutoff: f64,
        budget: &mut Budget,
    ) -> Result<Option<(Edge, u8)>, Stop> {
        let shares = &simplex.shares;
        let free = (0..shares.len()).filter(|&edge| simplex.bounds[edge] == FREE);
        let is_split = |&edge: &usize| is_fractional(shares[edge]);
        let expected = |edge| (edge, self.expected_gains(simplex, edge));
        let mut candidates: Vec<_> = free.clone().filter(is_split).map(expected).collect();
        let score = |gains: &[f64; 2]| gains[0].max(1e-9) * gains[1].max(1e-9);
        candidates.sort_by(|a, b| score(&b.1).total_cmp(&score(&a.1)));
        candidates.truncate(CANDIDATES);
        for (edge, gains) in &mut candidates {
            if self.trials[*edge] < TRIALS_PER_EDGE {
                *gains = self.try_both(simplex, *edge, cutoff, budget)?;
            }
        }
        Ok(match candidates.iter().max_by(|a, b| score(&a.1).total_cmp(&score(&b.1))) {
            Some((edge, gains)) => Some((*edge as Edge, u8::from(gains[1] < gains[0]))),
            // The shares are a cut, but floats cannot show it best: rule out keeping its edges.
            None => free.max_by(|&a, &b| shares[a].total_cmp(&shares[b])).map(|e| (e as Edge, 0)),
        })
    }

    fn expected_gains(&self, simplex: &Simplex, edge: usize) -> [f64; 2] {
        [0, 1].map(|side| {
            let rate = match self.trials[edge] {
                0 => simplex.costs[edge],
                trials => self.gains[edge][side] / f64::from(trials),
            };
            rate * (side as f64 - simplex.shares[edge]).abs()
        })
    }

    fn try_both(
        &mut self,
        simplex: &Simplex,
        edge: usize,
        cutoff: f64,
        budget: &mut Budget,
    ) -> Result<[f64; 2], Stop> {
        let mut gains = [0.0; 2];
        for (side, gain) in gains.iter_mut().enumerate() {
            let mut trial = simplex.clone();
            trial.bounds[edge] = [side as u8; 2];
            trial.solve(cutoff, PIVOTS_PER_TRIAL, budget)?;
            *gain = (trial.objective - simplex.objective).max(0.0);
            self.gains[edge][side] += *gain / (side as f64 - simplex.shares[edge]).abs();
        }
        self.trials[edge] += 1;
        Ok(gains)
    }
}
