//! Branch and cut: proves an order cheapest, or finds a cheaper one.

use super::budget::Budget;
use super::choose::Chooser;
use super::ledger::Ledger;
use super::sift::Sifter;
use super::simplex::{FREE, MAX_RANK, Simplex, Status};
use super::tangle::{Solution, Tangle};
use super::{greedy, search, separate};
use crate::control::Stop;
use crate::graph::{Direction, Edge, Graph, Node, Units, strong_components};

const PIVOTS_PER_CHECK: usize = 1000;

/// A part of the search that is still to do.
struct Branch {
    /// How many of the fixed edges it inherits.
    depth: usize,
    /// The edge that it keeps (0) or cuts (1).
    choice: Option<(Edge, u8)>,
    /// No cut in it costs less.
    bound: Units,
}

struct Prover<'a, 'b> {
    tangle: &'a Tangle,
    best: &'a mut Solution,
    budget: &'a mut Budget<'b>,
    simplex: Simplex,
    sifter: Sifter<'a>,
    ledger: Ledger<'a>,
    fixed: Vec<Edge>,
    chooser: Chooser,
    left_after_annealing: u64,
}

pub(super) fn prove(tangle: &Tangle, best: &mut Solution, budget: &mut Budget) -> Result<(), Stop> {
    if best.bound == best.cost {
        return Ok(());
    }
    // The relaxation needs a tight row for about every edge cut.
    if tangle.cut(&best.order).count() < MAX_RANK {
        let mut open = vec![Branch { depth: 0, choice: None, bound: best.bound }];
        let outcome = Prover::new(tangle, best, budget).search(&mut open);
        best.bound = open.iter().map(|branch| branch.bound).fold(best.cost, Units::min);
        if outcome != Err(Stop::Memory) {
            return outcome;
        }
    }
    let mut sifter = Sifter::new(tangle);
    while best.bound < best.cost && sifter.work_of_annealing() < budget.left() {
        sifter.anneal(best, budget)?;
    }
    Ok(())
}

impl<'a, 'b> Prover<'a, 'b> {
    fn new(tangle: &'a Tangle, best: &'a mut Solution, budget: &'a mut Budget<'b>) -> Self {
        let ledger = Ledger::new(&tangle.weights, best.cost);
        Self {
            tangle,
            best,
            left_after_annealing: budget.left(),
            budget,
            simplex: Simplex::new(ledger.float_costs()),
            sifter: Sifter::new(tangle),
            ledger,
            fixed: Vec::new(),
            chooser: Chooser::new(tangle.weights.len()),
        }
    }

    /// Goes depth first. Where it is stopped, `open` holds all that is not done.
    fn search(&mut self, open: &mut Vec<Branch>) -> Result<(), Stop> {
        while let Some(branch) = open.last_mut() {
            for edge in self.fixed.drain(branch.depth..) {
                self.simplex.bounds[edge as usize] = FREE;
            }
            if let Some((edge, share)) = branch.choice {
                self.simplex.bounds[edge as usize] = [share; 2];
                self.fixed.push(edge);
            }
            let mut split = None;
            if self.tighten(&mut branch.bound)? {
                let cutoff = self.ledger.cutoff(self.best.cost);
                split = self.chooser.choose(&self.simplex, cutoff, self.budget)?;
            }
            let (depth, bound) = (self.fixed.len(), branch.bound);
            open.pop();
            if let Some((edge, first)) = split {
                let child = |share| Branch { depth, choice: Some((edge, share)), bound };
                open.extend([1 - first, first].map(child));
            }
        }
        Ok(())
    }

    /// Solves the relaxation of a branch, adding cycles as needed, and raises its `bound`. Says
    /// whether the branch may still hold a better cut.
    fn tighten(&mut self, bound: &mut Units) -> Result<bool, Stop> {
        let mut cutoff = self.ledger.cutoff(self.best.cost);
        while *bound < self.best.cost {
            self.anneal_in_turn()?;
            let status = self.simplex.solve(cutoff, PIVOTS_PER_CHECK, self.budget);
            *bound = self.certify().max(*bound);
            match status? {
                _ if *bound >= self.best.cost => break,
                Status::CutOff => cutoff = f64::INFINITY,
                Status::Infeasible if self.keeps_a_cycle() => break,
                Status::Unfinished => {}
                Status::Infeasible => {
                    // Rounding errors, then. Branching on without a bound is still right.
                    self.simplex.restart();
                    return self.round().map(|()| true);
                }
                Status::Optimal => {
                    self.simplex.drop_idle_rows();
                    let (shares, cut) = (&self.simplex.shares, self.tangle.cut(&self.best.order));
                    let cycles = separate::uncut_cycles(self.tangle, shares, cut, self.budget)?;
                    if cycles.is_empty() {
                        return self.round().map(|()| *bound < self.best.cost);
                    }
                    for cycle in cycles {
                        self.budget.spend(cycle.len() * self.simplex.tight.len() / 2)?;
                        self.simplex.add_row(&cycle);
                    }
                }
            }
        }
        Ok(false)
    }

    /// The bound that the prices prove. Also fixes each edge whose other choice cannot pay.
    fn certify(&mut self) -> Units {
        let certificate = self.ledger.check(&self.simplex);
        for (edge, share) in certificate.forced(self.best.cost) {
            if self.simplex.bounds[edge as usize] == FREE {
                self.simplex.bounds[edge as usize] = [share; 2];
                self.fixed.push(edge);
            }
        }
        certificate.bound()
    }

    fn keeps_a_cycle(&self) -> bool {
        let edges = self.tangle.forward.ends().iter().zip(&self.simplex.bounds);
        let kept = edges.filter(|(_, bounds)| bounds[1] == 0).map(|(&ends, _)| ends).collect();
        let nodes = self.tangle.nodes();
        strong_components(&Graph::build(Direction::Directed, nodes, kept)).len() < nodes
    }

    /// Tries an order that follows the shares. If they are a whole cut, it costs no more.
    fn round(&mut self) -> Result<(), Stop> {
        let kept = |(share, bounds): (&f64, &[u8; 2])| {
            let kept = 1.0 - share.clamp(bounds[0].into(), bounds[1].into());
            Units::from((kept * kept * 1024.0) as u32)
        };
        let weights: Vec<_> =
            self.simplex.shares.iter().zip(&self.simplex.bounds).map(kept).collect();
        let mut order = greedy::order(self.tangle, &weights, self.budget)?;
        self.offer(&order)?;
        for _ in 0..2 {
            order = self.sifter.pass(&order, 0.0, self.budget)?;
        }
        self.offer(&order)
    }

    /// Gives annealing, in ever longer runs, about a fifth of the work.
    fn anneal_in_turn(&mut self) -> Result<(), Stop> {
        if (self.left_after_annealing - self.budget.left()) / 4 > self.sifter.work_of_annealing() {
            self.sifter.anneal(self.best, self.budget)?;
            self.left_after_annealing = self.budget.left();
        }
        Ok(())
    }

    fn offer(&mut self, order: &[Node]) -> Result<(), Stop> {
        if self.tangle.cost(order) < self.best.cost {
            let mut better = Solution::new(self.tangle, order.to_vec());
            search::spare_needless(self.tangle, &mut better, self.budget)?;
            self.best.offer(self.tangle, &better.order);
        }
        Ok(())
    }
}
