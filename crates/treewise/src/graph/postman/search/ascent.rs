//! A lower bound for problems of any size, by block coordinate ascent on the dual of the relaxation.
//!
//! Each step prices the rows of one window anew, while those of all other rows stay.

use super::Map;
use super::relaxation::{Relaxation, Row};
use super::separate::Cut;
use super::simplex::Status;
use super::sweep::Sweep;
use crate::control::Stop;
use crate::graph::budget::Budget;
use crate::graph::postman::problem::Passes;

const FIRST_SIZE: usize = 150;
const MAX_SIZE: usize = 1024;
const MAX_STEPS: usize = 60;

pub(super) struct Ascent<'a> {
    pub map: &'a Map<'a>,
    sweep: Sweep<'a>,
    /// Of each link's columns.
    reduced_costs: Vec<[i128; 3]>,
    /// The length of the required links, and the price of each row times what it demands.
    value: i128,
    /// The cuts that have a price, by their first node.
    cuts: Vec<Vec<(Cut, i128)>>,
}

impl<'a> Ascent<'a> {
    pub fn new(map: &'a Map, potentials: &[i128]) -> Self {
        let (mut reduced_costs, mut value) = (Vec::new(), 0);
        for link in &map.problem.links {
            let [forward, backward] = link.reduced_lengths(potentials);
            reduced_costs.push([forward, backward, backward - forward]);
            value += if link.required { forward } else { 0 };
        }
        let cuts = vec![Vec::new(); map.problem.node_count()];
        Self { map, sweep: Sweep::new(map, FIRST_SIZE), reduced_costs, value, cuts }
    }

    pub fn window_size(&self) -> usize {
        self.sweep.size
    }

    /// No solution is shorter. O(links).
    pub fn bound(&self) -> i128 {
        let columns = self.reduced_costs.iter().enumerate();
        let columns = columns.flat_map(|(link, costs)| costs.iter().zip(self.map.uppers(link)));
        let losses = columns.filter(|(cost, _)| **cost < 0);
        losses.fold(self.value, |sum, (cost, upper)| {
            sum.saturating_add(cost.saturating_mul(upper.into()))
        })
    }

    /// Prices the next window. `near` is any good solution.
    pub fn step(&mut self, near: &[Passes], budget: &mut Budget) -> Result<(), Stop> {
        let Self { map, sweep, reduced_costs, cuts, .. } = self;
        if !sweep.advance(|_| true) {
            sweep.size = (sweep.size * 3 / 2).min(MAX_SIZE);
            return budget.spend(10 * map.problem.node_count());
        }
        let (windows, window) = (&sweep.windows, sweep.windows.relaxation());
        budget.spend(600 * window.links.len())?;
        // Nothing changes until the step is done, so that it can be stopped at any time.
        let is_inside = |cut: &Cut| cut.nodes.iter().all(|&node| windows.contains(node));
        let (mut refunds, mut refunded) = (hashbrown::HashMap::<u32, i128>::new(), Vec::new());
        let mut value = self.value;
        for (cut, price) in window.nodes.iter().flat_map(|&node| &cuts[node as usize]) {
            if is_inside(cut) {
                let arcs = cut.nodes.iter().flat_map(|&node| map.graph.arcs(node));
                for (link, _) in arcs.filter(|(_, to)| cut.nodes.binary_search(to).is_err()) {
                    *refunds.entry(link).or_default() += price;
                }
                value -= price * i128::from(cut.demand);
                let nodes = cut.nodes.iter().map(|&node| windows.number(node)).collect();
                refunded.push(Cut { nodes, demand: cut.demand });
            }
        }
        let costs = |link: usize| {
            let ([on, back, turned], refund) = (reduced_costs[link], refunds.get(&(link as u32)));
            [on + refund.unwrap_or(&0), back + refund.unwrap_or(&0), turned]
        };
        let mut relaxation = Relaxation::new(map, window, costs, near);
        // The odd cuts around single nodes are there already.
        for cut in refunded.into_iter().filter(|cut| cut.nodes.len() > 1 || cut.demand > 1) {
            budget.spend(relaxation.add_cut(cut))?;
        }
        for _ in 0..MAX_STEPS {
            let status = relaxation.solve(i128::MAX, budget)?;
            if status == Status::CutOff {
                return Ok(());
            }
            if status == Status::Optimal && relaxation.separate(budget)? == 0 {
                break;
            }
        }
        let certificate = relaxation.certify(budget)?;

        let Relaxation { window, rows, .. } = relaxation;
        window
            .nodes
            .iter()
            .for_each(|&node| cuts[node as usize].retain(|(cut, _)| !is_inside(cut)));
        for (row, ((kind, _), price)) in rows.into_iter().zip(certificate.prices).enumerate() {
            match kind {
                Row::Balance => value += price * i128::from(window.excesses[row]),
                Row::Cut(mut cut) if price > 0 => {
                    value += price * i128::from(cut.demand);
                    cut.nodes.iter_mut().for_each(|node| *node = window.nodes[*node as usize]);
                    cut.nodes.sort_unstable();
                    cuts[cut.nodes[0] as usize].push((cut, price));
                }
                _ => {}
            }
        }
        for (&link, costs) in
            window.links.iter().zip(certificate.reduced_costs.chunks(map.columns_per_link()))
        {
            reduced_costs[link as usize][..costs.len()].copy_from_slice(costs);
        }
        self.value = value;
        Ok(())
    }
}
