//! Local search on the cut itself: put one edge back, and cut the cycles that it closes elsewhere.
//!
//! In a sparse graph that reorders whole paths at once, which moving single nodes almost never does.

use std::cmp::Reverse;

use super::anneal::exponential;
use super::component::{Component, Solution};
use super::cycles::{Outcome, Search};
use super::greedy;
use crate::Random;
use crate::control::Stop;
use crate::graph::budget::Budget;
use crate::graph::{Edge, Units};

/// The temperature, in mean weights of the cut's edges.
const HEAT: f64 = 0.2;

pub(super) struct Exchanger<'a> {
    component: &'a Component,
    search: Search<'a>,
    random: Random,
    kept: Vec<bool>,
    /// Each edge of the cut, with a cycle that only it cuts.
    cut: Vec<(Edge, Vec<Edge>)>,
    cost: Units,
    /// Each edge's weight less what the current move has charged it.
    unspent: Vec<Units>,
    /// The best cost known when this search last looked.
    seen: Units,
}

impl<'a> Exchanger<'a> {
    pub fn new(component: &'a Component) -> Self {
        let (search, random, unspent) =
            (Search::new(component), Random::new(0), component.weights.clone());
        Self {
            component,
            search,
            random,
            kept: vec![],
            cut: vec![],
            cost: 0,
            unspent,
            seen: Units::MAX,
        }
    }

    /// Tries one move, from `best` if another method has improved it.
    pub fn step(&mut self, best: &mut Solution, budget: &mut Budget) -> Result<(), Stop> {
        if best.cost < self.seen {
            self.cut = self.component.cut(&best.order).map(|edge| (edge, vec![])).collect();
            self.kept = vec![true; self.unspent.len()];
            self.cut.iter().for_each(|&(edge, _)| self.kept[edge as usize] = false);
            self.cost = best.cost;
            for (edge, witness) in &mut self.cut {
                if let Outcome::Cycle(cycle) =
                    self.search.cycle_of(*edge, |edge, _| self.kept[edge as usize], budget)?
                {
                    *witness = cycle.to_vec();
                }
            }
        }
        self.exchange(budget)?;
        if self.cost < best.cost {
            let kept: Vec<Units> = self.kept.iter().map(|&kept| kept.into()).collect();
            best.offer(self.component, &greedy::order(self.component, &kept, budget)?);
        }
        self.seen = best.cost;
        Ok(())
    }

    fn exchange(&mut self, budget: &mut Budget) -> Result<(), Stop> {
        let weight = |edge: Edge| self.component.weights[edge as usize];
        let chosen = self.random.below(self.cut.len());
        let restored = self.cut[chosen].0;
        // Metropolis's rule, with the greatest acceptable cost drawn first.
        let temperature = HEAT * self.cost as f64 / self.cut.len() as f64;
        let limit = self.cost + (temperature * exponential(&mut self.random)) as Units;
        let added = self.break_cycles_of(restored, budget)?;
        self.kept[restored as usize] = true;

        // Only an edge whose cycle has just been broken can have become needless.
        let is_broken = |cycle: &[Edge]| {
            cycle.get(1..).is_none_or(|rest| rest.iter().any(|&edge| !self.kept[edge as usize]))
        };
        let broken = (0..self.cut.len()).filter(|&at| at != chosen && is_broken(&self.cut[at].1));
        let mut doubtful: Vec<_> = broken.map(|at| (self.cut[at].0, Some(at))).collect();
        budget.spend(200 + 10 * self.cut.len())?;
        doubtful.extend(added.iter().map(|&edge| (edge, None)));
        self.random.shuffle(&mut doubtful);
        doubtful.sort_by_key(|&(edge, _)| Reverse(weight(edge)));

        // The cost if all of them prove needless.
        let old = doubtful.iter().filter(|(_, at)| at.is_some());
        let mut cost =
            self.cost - weight(restored) - old.map(|&(edge, _)| weight(edge)).sum::<Units>();
        let mut needed = Vec::new();
        for &(edge, _) in &doubtful {
            match self.search.cycle_of(edge, |edge, _| self.kept[edge as usize], budget)? {
                Outcome::Stuck(_) => self.kept[edge as usize] = true,
                Outcome::Cycle(cycle) => {
                    cost += weight(edge);
                    needed.push((edge, cycle.to_vec()));
                }
            }
            if cost > limit {
                doubtful.iter().for_each(|&(edge, at)| self.kept[edge as usize] = at.is_none());
                self.kept[restored as usize] = false;
                return Ok(());
            }
        }
        let mut stale: Vec<_> = doubtful.iter().filter_map(|&(_, at)| at).chain([chosen]).collect();
        stale.sort_unstable_by_key(|&at| Reverse(at));
        stale.into_iter().for_each(|at| drop(self.cut.swap_remove(at)));
        self.cut.extend(needed);
        self.cost = cost;
        Ok(())
    }

    /// Cuts other edges by the local-ratio rule until `closing` closes no cycle, and returns them.
    fn break_cycles_of(&mut self, closing: Edge, budget: &mut Budget) -> Result<Vec<Edge>, Stop> {
        let (mut added, mut charged) = (Vec::new(), Vec::new());
        while let Outcome::Cycle(cycle) =
            self.search.cycle_of(closing, |edge, _| self.kept[edge as usize], budget)?
        {
            let path = &cycle[1..];
            // Ties fall at random.
            let cheapest = path
                .iter()
                .map(|&edge| (self.unspent[edge as usize], self.random.bits(), edge))
                .min();
            let (charge, _, edge) = cheapest.expect("there are no loops");
            path.iter().for_each(|&edge| self.unspent[edge as usize] -= charge);
            charged.extend_from_slice(path);
            self.kept[edge as usize] = false;
            added.push(edge);
        }
        charged
            .into_iter()
            .for_each(|edge| self.unspent[edge as usize] = self.component.weights[edge as usize]);
        Ok(added)
    }
}
