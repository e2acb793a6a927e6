//! The linear relaxation: cut a share of each edge, so that each known cycle loses at least 1.
//!
//! A dual simplex method with steepest-edge pricing. Few edges are cut in part, and as many rows
//! are tight, so only the inverse of that small square matrix is kept. It works in floating point
//! and proves nothing itself: its prices are checked in whole numbers before they count.

mod dense;
mod pivot;

use crate::control::Stop;
use crate::graph::Edge;
use crate::graph::budget::Budget;
use dense::{add_multiple, dot};

/// The most tight rows. The inverse then takes 128 MiB.
pub(super) const MAX_RANK: usize = 4096;
/// The bounds of an edge that is neither kept nor cut yet.
pub(super) const FREE: [u8; 2] = [0, 1];
/// After this many solutions that do not need it, a row is forgotten.
const PATIENCE: u32 = 5;
const FEASIBLE: f64 = 1e-6;
/// Costs are fractions of the best cut's.
const COST_NOISE: f64 = 1e-11;
const NONE: u32 = u32::MAX;

/// Whether `share` is clearly neither 0 nor 1.
pub(super) fn is_fractional(share: f64) -> bool {
    (1e-4..1.0 - 1e-4).contains(&share)
}

/// The shares of `edges`, which may repeat, must add up to at least `demand`.
#[derive(Clone)]
pub(super) struct Row {
    pub edges: std::sync::Arc<[Edge]>,
    pub demand: u32,
    surplus: f64,
    steepness: f64,
    /// How many solutions in a row have not needed it.
    idle: u32,
}

impl Row {
    fn sum(&self, values: &[f64]) -> f64 {
        self.edges.iter().map(|&edge| values[edge as usize]).sum()
    }
}

/// An edge whose share follows from the tight rows.
#[derive(Clone)]
struct Basic {
    edge: Edge,
    steepness: f64,
    /// How its share changes with the surplus of each tight row.
    inverse: Vec<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Optimal,
    /// The objective has passed the cutoff.
    CutOff,
    /// A row cannot be met, or rounding errors make it seem so.
    Infeasible,
    /// The pivots ran out.
    Unfinished,
}

#[derive(Clone)]
pub(super) struct Simplex {
    pub costs: Vec<f64>,
    /// The least and the greatest share of each edge.
    pub bounds: Vec<[u8; 2]>,
    pub shares: Vec<f64>,
    pub objective: f64,
    reduced_costs: Vec<f64>,
    /// The index of each edge in `basics`, if any.
    slots: Vec<u32>,
    basics: Vec<Basic>,
    pub tight: Vec<Row>,
    /// Of each tight row.
    pub prices: Vec<f64>,
    loose: Vec<Row>,
    loose_entries: usize,
    /// How the leaving value changes with the surplus of each tight row.
    by_row: Vec<f64>,
    /// How it changes with the share of each edge in `touched`; 0 for all others.
    by_edge: Vec<f64>,
    touched: Vec<Edge>,
    /// For each edge, how it changes with the entering value, and the product of its row of the
    /// inverse with `by_row`.
    effects: Vec<[f64; 2]>,
}

impl Simplex {
    pub fn new(costs: Vec<f64>) -> Self {
        let edges = costs.len();
        Self {
            reduced_costs: costs.clone(),
            costs,
            bounds: vec![FREE; edges],
            shares: vec![0.0; edges],
            objective: 0.0,
            slots: vec![NONE; edges],
            basics: Vec::new(),
            tight: Vec::new(),
            prices: Vec::new(),
            loose: Vec::new(),
            loose_entries: 0,
            by_row: Vec::new(),
            by_edge: vec![0.0; edges],
            touched: Vec::new(),
            effects: vec![[0.0; 2]; edges],
        }
    }

    pub fn add_row(&mut self, edges: &[Edge], demand: u32) {
        self.load_row_of(edges);
        let steepness = 1.0 + dot(&self.by_row, &self.by_row);
        self.loose.push(Row { edges: edges.into(), demand, surplus: 0.0, steepness, idle: 0 });
    }

    /// The rows that the shares meet exactly.
    pub fn binding_rows(&self) -> impl Iterator<Item = &Row> {
        self.tight.iter().chain(self.loose.iter().filter(|row| row.surplus < FEASIBLE))
    }

    pub fn drop_idle_rows(&mut self) {
        self.loose.retain_mut(|row| {
            row.idle = if row.surplus > FEASIBLE { row.idle + 1 } else { 0 };
            row.idle <= PATIENCE
        });
    }

    /// Goes back to the basis in which no row is tight, which is free of rounding errors.
    pub fn restart(&mut self) {
        self.basics.clear();
        self.slots.fill(NONE);
        self.loose.append(&mut self.tight);
        self.loose.iter_mut().for_each(|row| row.steepness = 1.0);
    }

    /// Pivots on from the last basis, after any change of bounds or rows.
    pub fn solve(
        &mut self,
        cutoff: f64,
        pivots: usize,
        budget: &mut Budget,
    ) -> Result<Status, Stop> {
        if !self.recompute() {
            self.restart();
            self.recompute();
        }
        budget
            .spend(self.tight.len().pow(2) / 2 + 8 * self.costs.len() + 2 * self.loose_entries)?;
        for _ in 0..pivots {
            if self.objective > cutoff {
                return Ok(Status::CutOff);
            }
            let Some((leaving, shortfall)) = self.most_violated() else {
                return Ok(Status::Optimal);
            };
            if self.tight.len() == MAX_RANK {
                return Err(Stop::Memory);
            }
            budget.control.check_memory(size_of::<f64>() * self.tight.len().pow(2))?;
            self.load_leaving(leaving);
            let Some((entering, pivot)) = self.cheapest_entering(shortfall.signum()) else {
                return Ok(Status::Infeasible);
            };
            let work = self.pivot(leaving, shortfall, entering, pivot);
            budget.spend(work)?;
        }
        Ok(Status::Unfinished)
    }

    /// The prices of the tight rows that add up to `cost` on each basic edge.
    pub fn prices_for(&self, cost: impl Fn(Edge) -> f64) -> Vec<f64> {
        let mut prices = vec![0.0; self.tight.len()];
        self.basics
            .iter()
            .for_each(|basic| add_multiple(&mut prices, cost(basic.edge), &basic.inverse));
        prices
    }

    /// Derives prices and shares from the inverse. Fails if that has drifted too far.
    fn recompute(&mut self) -> bool {
        self.prices = self.prices_for(|edge| self.costs[edge as usize]);
        self.reduced_costs.copy_from_slice(&self.costs);
        for (row, price) in self.tight.iter().zip(&self.prices) {
            row.edges.iter().for_each(|&edge| self.reduced_costs[edge as usize] -= price);
        }
        for (edge, share) in self.shares.iter_mut().enumerate() {
            let reduced_cost = self.reduced_costs[edge];
            let stays = *share == 1.0 && reduced_cost < 10.0 * COST_NOISE;
            let is_high = stays || reduced_cost < -10.0 * COST_NOISE;
            let bound = self.bounds[edge][usize::from(is_high)];
            *share = if self.slots[edge] == NONE { bound.into() } else { 0.0 };
        }
        let lack = |row: &Row, shares: &[f64]| f64::from(row.demand) - row.sum(shares);
        let lacks: Vec<f64> = self.tight.iter().map(|row| lack(row, &self.shares)).collect();
        for basic in &self.basics {
            self.shares[basic.edge as usize] = dot(&basic.inverse, &lacks);
        }
        self.loose.iter_mut().for_each(|row| row.surplus = -lack(row, &self.shares));
        self.loose_entries = self.loose.iter().map(|row| row.edges.len()).sum();
        self.objective = dot(&self.costs, &self.shares);
        self.tight.iter().all(|row| lack(row, &self.shares).abs() < FEASIBLE / 10.0)
            && self.prices.iter().all(|&price| price > -1e4 * COST_NOISE)
    }
}
