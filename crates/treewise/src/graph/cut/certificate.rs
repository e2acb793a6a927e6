//! Turns weights into the floats of the relaxation, and its dual prices back into exact bounds.
//!
//! Any prices that are not negative prove a bound: charge each row's price to its edges, and pay
//! back what an edge is charged beyond its weight. So rounding errors can weaken a bound, but never
//! make it wrong.

use super::simplex::Simplex;
use crate::Random;
use crate::graph::{Edge, Units};

/// In fixed point the unit has this many bits, which leaves room for sums over all rows.
const UNIT_BITS: i32 = 88;
const MAX_PRICE: i128 = 1 << (UNIT_BITS + 5);
/// Costs are perturbed by a share in this range, lest the simplex method stall on degeneracy.
const PERTURBATION: [f64; 2] = [1e-7, 1e-4];

pub(super) struct Scaling<'a> {
    weights: &'a [Units],
    /// The cost of a known cut, which is 1 in the relaxation.
    pub unit: Units,
    /// Every cost is a multiple of this.
    grain: Units,
    /// How much perturbation would be lost in rounding a bound up to the grain.
    harmless_perturbation: f64,
    /// How many bits to the right units move to become fixed point.
    shift: i32,
}

/// A proven bound on the cuts within the bounds of a relaxation.
pub(super) struct Certificate<'a> {
    scaling: &'a Scaling<'a>,
    total: i128,
    /// Each edge's weight, less what it was charged.
    rests: Vec<i128>,
    already_cut: Units,
}

impl<'a> Scaling<'a> {
    pub fn new(weights: &'a [Units], unit: Units) -> Self {
        let grain = weights.iter().copied().fold(0, greatest_common_divisor);
        let harmless_perturbation = 0.02 * grain as f64 / unit as f64;
        Self { weights, unit, grain, harmless_perturbation, shift: unit.ilog2() as i32 - UNIT_BITS }
    }

    pub fn float_costs(&self) -> Vec<f64> {
        let perturbation =
            self.harmless_perturbation.clamp(PERTURBATION[0], PERTURBATION[1]) / u64::MAX as f64;
        let mut random = Random::new(0);
        let cost = |&weight: &Units| {
            weight.min(self.unit) as f64 / self.unit as f64
                * (1.0 - perturbation * random.bits() as f64)
        };
        self.weights.iter().map(cost).collect()
    }

    /// An objective above this shows, but for rounding, that no cut costs less than `best`.
    pub fn cutoff(&self, best: Units) -> f64 {
        (best as f64 - 0.999 * self.grain as f64) / self.unit as f64 + 1e-9
    }

    /// Rounds down, and counts a weight above the unit as the unit.
    fn fixed_point(&self, units: Units) -> i128 {
        (units.min(self.unit) << (-self.shift).max(0) >> self.shift.max(0)) as i128
    }

    pub fn check(&self, simplex: &Simplex) -> Certificate<'_> {
        let one = self.fixed_point(self.unit) as f64;
        let mut prices: Vec<_> = simplex.prices.iter().map(|price| (price * one) as i128).collect();
        let rough = self.charge(simplex, &mut prices);
        if self.harmless_perturbation >= PERTURBATION[0] {
            return rough;
        }
        // Long weights need more digits than a float has. Each correction adds about twelve.
        let mut correct = |certificate: &Certificate| {
            let corrections = simplex.prices_for(|edge| certificate.rests[edge as usize] as f64);
            for (price, correction) in prices.iter_mut().zip(corrections) {
                *price = price.saturating_add(correction as i128);
            }
            self.charge(simplex, &mut prices)
        };
        let finer = correct(&rough);
        std::cmp::max_by_key(rough, correct(&finer), |certificate| certificate.total)
    }

    fn charge(&self, simplex: &Simplex, prices: &mut [i128]) -> Certificate<'_> {
        let mut rests: Vec<_> = self.weights.iter().map(|&units| self.fixed_point(units)).collect();
        let (mut total, mut already_cut) = (0, 0);
        for (row, price) in simplex.tight.iter().zip(prices) {
            *price = (*price).clamp(0, MAX_PRICE);
            total += *price * i128::from(row.demand);
            row.edges.iter().for_each(|&edge| rests[edge as usize] -= *price);
        }
        for ((&rest, bounds), &weight) in rests.iter().zip(&simplex.bounds).zip(self.weights) {
            total += if bounds[usize::from(rest < 0)] == 1 { rest } else { 0 };
            already_cut += if bounds[0] == 1 { weight } else { 0 };
        }
        Certificate { scaling: self, total, rests, already_cut }
    }
}

impl Certificate<'_> {
    pub fn bound(&self) -> Units {
        let Scaling { unit, grain, shift, .. } = *self.scaling;
        let total = self.total.clamp(0, self.scaling.fixed_point(unit)) as Units;
        let units = (total << shift.max(0)).div_ceil(1 << (-shift).max(0));
        units.next_multiple_of(grain).max(self.already_cut)
    }

    /// The edges that, if still free, have this share in every cut that costs less than `best`.
    pub fn forced(&self, best: Units) -> impl Iterator<Item = (Edge, u8)> {
        let room = self.scaling.fixed_point(best.saturating_sub(self.scaling.grain)) - self.total;
        let forced = (0..).zip(&self.rests).filter(move |(_, rest)| rest.abs() > room);
        forced.map(|(edge, &rest)| (edge, u8::from(rest < 0)))
    }
}

fn greatest_common_divisor(mut first: Units, mut second: Units) -> Units {
    while second != 0 && first != 1 {
        (first, second) = (second, first % second);
    }
    first
}
