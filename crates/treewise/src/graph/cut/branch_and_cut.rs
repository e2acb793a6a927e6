//! Branch and cut: proves an order cheapest, or finds a cheaper one.

use super::certificate::Scaling;
use super::component::{Component, Solution};
use super::pseudocost::Pseudocosts;
use super::rounding::Rounder;
use super::simplex::{FREE, Simplex, Status};
use super::{separate, zero_half};
use crate::control::Stop;
use crate::graph::budget::Budget;
use crate::graph::{Direction, Edge, Graph, Units, strong_components};

const PIVOTS_PER_CHECK: usize = 200;

/// A part of the search that is still to do.
struct Branch {
    /// How many of the fixed edges it inherits.
    depth: usize,
    /// The edge that it keeps (0) or cuts (1).
    choice: Option<(Edge, u8)>,
    /// No cut in it costs less.
    bound: Units,
}

pub(super) struct BranchAndCut<'a> {
    component: &'a Component,
    simplex: Simplex,
    scaling: Scaling<'a>,
    pseudocosts: Pseudocosts,
    /// Depth first: the last is under way, and its edges are `fixed`.
    open: Vec<Branch>,
    fixed: Vec<Edge>,
    /// Whether the last branch's objective passed the cutoff without proving it.
    past_cutoff: bool,
    /// The objective before the last round of zero-half rows, and how many such rounds gained nothing.
    last_objective: f64,
    stalls: u32,
    rounder: Rounder<'a>,
    /// The work of all steps so far.
    work: u64,
}

/// What one solve of the relaxation shows of a branch.
enum Verdict {
    Undecided,
    Pruned,
    Split,
}

impl<'a> BranchAndCut<'a> {
    pub fn new(component: &'a Component, best: &Solution) -> Self {
        let scaling = Scaling::new(&component.weights, best.cost);
        Self {
            component,
            simplex: Simplex::new(scaling.float_costs()),
            scaling,
            pseudocosts: Pseudocosts::new(component.weights.len()),
            open: vec![Branch { depth: 0, choice: None, bound: best.bound }],
            fixed: Vec::new(),
            past_cutoff: false,
            last_objective: 0.0,
            stalls: 0,
            rounder: Rounder::new(component),
            work: 0,
        }
    }

    /// Does a little more of the search, and raises the bound of `best` to that of all that is left.
    pub fn step(&mut self, best: &mut Solution, budget: &mut Budget) -> Result<(), Stop> {
        let before = budget.spent();
        let outcome = self.advance(best, budget);
        self.work += budget.spent() - before;
        best.bound = self.open.iter().map(|branch| branch.bound).fold(best.cost, Units::min);
        outcome
    }

    pub fn work(&self) -> u64 {
        self.work
    }

    fn advance(&mut self, best: &mut Solution, budget: &mut Budget) -> Result<(), Stop> {
        let split = match self.tighten(best, budget)? {
            Verdict::Undecided => return Ok(()),
            Verdict::Pruned => None,
            Verdict::Split => {
                let cutoff = self.scaling.cutoff(best.cost);
                self.pseudocosts.branching_edge(&self.simplex, cutoff, budget)?
            }
        };
        let (depth, bound) = (self.fixed.len(), *self.bound());
        self.open.pop();
        if let Some((edge, first)) = split {
            let child = |share| Branch { depth, choice: Some((edge, share)), bound };
            self.open.extend([1 - first, first].map(child));
        }
        if let Some(&Branch { depth, choice: Some((edge, share)), .. }) = self.open.last() {
            self.fixed.drain(depth..).for_each(|edge| self.simplex.bounds[edge as usize] = FREE);
            self.simplex.bounds[edge as usize] = [share; 2];
            self.fixed.push(edge);
        }
        self.past_cutoff = false;
        Ok(())
    }

    fn bound(&mut self) -> &mut Units {
        &mut self.open.last_mut().expect("an unproven cut has an open branch").bound
    }

    /// Solves the relaxation of the last branch, raises its bound, and adds the cycles that it misses.
    fn tighten(&mut self, best: &mut Solution, budget: &mut Budget) -> Result<Verdict, Stop> {
        if *self.bound() >= best.cost {
            return Ok(Verdict::Pruned);
        }
        let cutoff = if self.past_cutoff { f64::INFINITY } else { self.scaling.cutoff(best.cost) };
        let status = self.simplex.solve(cutoff, PIVOTS_PER_CHECK, budget);
        let bound = self.certify(best.cost).max(*self.bound());
        *self.bound() = bound;
        match status? {
            _ if bound >= best.cost => return Ok(Verdict::Pruned),
            Status::CutOff => self.past_cutoff = true,
            Status::Unfinished => {}
            Status::Infeasible if self.keeps_a_cycle() => return Ok(Verdict::Pruned),
            Status::Infeasible => {
                // Rounding errors, then. Branching on without a bound is still right.
                self.simplex.restart();
                return Ok(Verdict::Split);
            }
            Status::Optimal => {
                self.rounder.round(&self.simplex, self.work / 4, best, budget)?;
                if bound >= best.cost {
                    return Ok(Verdict::Pruned);
                }
                if !self.add_violated_rows(best, budget)? {
                    return Ok(Verdict::Split);
                }
            }
        }
        Ok(Verdict::Undecided)
    }

    /// Adds the cycles that the shares do not cut, or failing those other rows. Says whether it did.
    fn add_violated_rows(&mut self, best: &Solution, budget: &mut Budget) -> Result<bool, Stop> {
        self.simplex.drop_idle_rows();
        let (shares, cut) = (&self.simplex.shares, self.component.cut(&best.order));
        let cycles = separate::violated_cycles(self.component, shares, cut, budget)?;
        let mut rows: Vec<_> = cycles.into_iter().map(|cycle| (cycle, 1)).collect();
        if rows.is_empty() && self.zero_half_pays() {
            rows = zero_half::violated_rows(&self.simplex, budget)?;
        }
        for (edges, demand) in &rows {
            budget.spend(edges.len() * self.simplex.tight.len() / 2)?;
            self.simplex.add_row(edges, *demand);
        }
        Ok(!rows.is_empty())
    }

    /// Only at the root, and until some rounds in a row have hardly raised the objective.
    fn zero_half_pays(&mut self) -> bool {
        let before = std::mem::replace(&mut self.last_objective, self.simplex.objective);
        self.stalls = if self.simplex.objective > before + 1e-3 { 0 } else { self.stalls + 1 };
        self.open[0].choice.is_none() && self.stalls < 5
    }

    /// The bound that the prices prove. Also does reduced-cost fixing.
    fn certify(&mut self, best: Units) -> Units {
        let certificate = self.scaling.check(&self.simplex);
        for (edge, share) in certificate.forced(best) {
            if self.simplex.bounds[edge as usize] == FREE {
                self.simplex.bounds[edge as usize] = [share; 2];
                self.fixed.push(edge);
            }
        }
        certificate.bound()
    }

    fn keeps_a_cycle(&self) -> bool {
        let edges = self.component.forward.ends().iter().zip(&self.simplex.bounds);
        let kept = edges.filter(|(_, bounds)| bounds[1] == 0).map(|(&ends, _)| ends).collect();
        let nodes = self.component.nodes();
        strong_components(&Graph::build(Direction::Directed, nodes, kept)).len() < nodes
    }
}
