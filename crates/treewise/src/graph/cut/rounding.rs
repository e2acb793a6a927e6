//! Orders that follow the shares of the relaxation.

use super::anneal::Annealer;
use super::component::{Component, Solution};
use super::simplex::Simplex;
use super::{cycles, greedy};
use crate::control::Stop;
use crate::graph::Units;
use crate::graph::budget::Budget;

pub(super) struct Rounder<'a> {
    component: &'a Component,
    annealer: Annealer<'a>,
    /// The work of its annealing so far.
    work: u64,
}

impl<'a> Rounder<'a> {
    pub fn new(component: &'a Component) -> Self {
        Self { component, annealer: Annealer::new(component, &component.weights, 1), work: 0 }
    }

    /// Offers the greedy order for the shares, which costs no more than they do if they are a whole
    /// cut. Then anneals with the shares as a guide, until it has done `allowance` work in all.
    pub fn round(
        &mut self,
        simplex: &Simplex,
        allowance: u64,
        best: &mut Solution,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        let kept = |(share, bounds): (&f64, &[u8; 2])| {
            let kept = 1.0 - share.clamp(bounds[0].into(), bounds[1].into());
            Units::from((kept * kept * kept * 1024.0) as u32)
        };
        let guide: Vec<_> = simplex.shares.iter().zip(&simplex.bounds).map(kept).collect();
        let mut order = greedy::order(self.component, &guide, budget)?;
        if self.component.cost(&order) < best.cost {
            cycles::offer_minimal(self.component, &order, best, budget)?;
        }
        let mut guided = None;
        while self.work < allowance {
            let before = budget.spent();
            let guided =
                guided.get_or_insert_with(|| Annealer::new(self.component, &guide, before));
            (0..20)
                .try_for_each(|pass| guided.pass_at(f64::from(pass) / 20.0, &mut order, budget))?;
            (10..20).try_for_each(|pass| {
                self.annealer.pass_at(f64::from(pass) / 20.0, &mut order, budget)
            })?;
            self.annealer.polish(&mut order, budget)?;
            cycles::offer_minimal(self.component, &order, best, budget)?;
            self.work += budget.spent() - before;
        }
        Ok(())
    }
}
