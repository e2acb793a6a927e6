//! Shares the work among components and methods.
//!
//! The sequence of steps does not depend on the budget, which only says where it ends. So more time
//! never gives a worse cut or a lower bound.

use super::anneal::{self, Restarts};
use super::branch_and_cut::BranchAndCut;
use super::component::{Component, Solution};
use super::exchange::Exchanger;
use super::simplex::MAX_RANK;
use super::{cycles, greedy};
use crate::control::Stop;
use crate::graph::budget::Budget;
use crate::parallel;

const DEFAULT_WORK: u64 = 4_000_000_000;
/// Up to this many edges in the cut, proving gets as much work as improving. The larger the cut, the
/// less likely a proof.
const EVEN_CUT: u64 = 512;
const LONGEST_TURN: u64 = 100_000_000;
/// Small jobs never start the threads.
const THREADS_FROM: u64 = 5_000_000;

/// Improves a solution or its bound, and leaves it valid wherever it is stopped.
type Stage = fn(&Component, &mut Solution, &mut Budget) -> Result<(), Stop>;

/// The best order of each component that the budget can find.
pub(super) fn solve(components: &[Component], budget: &mut Budget) -> Result<Vec<Solution>, Stop> {
    let start = |component: &Component| {
        Ok(Solution::new(component, greedy::order(component, &component.weights, budget)?))
    };
    let mut solutions = components.iter().map(start).collect::<Result<Vec<_>, Stop>>()?;
    let mut by_size: Vec<_> = components.iter().zip(&mut solutions).collect();
    by_size.sort_by_key(|(component, _)| component.weights.len());
    let stages: [(&str, u64, Stage); 3] = [
        ("improving the cut", DEFAULT_WORK, anneal::sift),
        ("sparing needless edges", DEFAULT_WORK / 2, cycles::spare_needless),
        ("bounding the cut", DEFAULT_WORK / 4, cycles::local_ratio),
    ];
    for (name, work, stage) in stages {
        budget.stage = name;
        run_stage(work, stage, &mut by_size, budget)?;
    }
    budget.stage = "proving the cut";
    budget.allow(if budget.control.is_bounded() { u64::MAX } else { DEFAULT_WORK });
    unless_cancelled(take_turns(by_size, budget))?;
    Ok(solutions)
}

/// Any other stop leaves an answer.
fn unless_cancelled(outcome: Result<(), Stop>) -> Result<(), Stop> {
    if outcome == Err(Stop::Cancelled) { outcome } else { Ok(()) }
}

/// Shares `work` among the components, smallest first. Each may take half of what is left.
fn run_stage(
    mut work: u64,
    stage: Stage,
    components: &mut [(&Component, &mut Solution)],
    budget: &mut Budget,
) -> Result<(), Stop> {
    let count = components.len();
    for (index, (component, solution)) in components.iter_mut().enumerate() {
        let share = if index + 1 == count { work } else { work / 2 };
        budget.allow(share);
        budget.work_on(component.weights.len());
        unless_cancelled(stage(component, solution, budget))?;
        work -= share - budget.left();
    }
    Ok(())
}

/// Gives the unproven components equal work, in ever longer turns.
fn take_turns(
    components: Vec<(&Component, &mut Solution)>,
    budget: &mut Budget,
) -> Result<(), Stop> {
    budget.control.check()?;
    let unproven = components.into_iter().filter(|(_, best)| best.bound < best.cost);
    let mut searches: Vec<_> =
        unproven.map(|(component, best)| Search::new(component, best)).collect();
    let mut horizon = 1 << 14;
    while !searches.is_empty() {
        searches.iter_mut().try_for_each(|search| search.take_turn(horizon, budget))?;
        searches.retain(|search| search.best.bound < search.best.cost);
        horizon += (horizon / 4).min(LONGEST_TURN);
    }
    Ok(())
}

/// The search of one component: for a better order on one thread, and for a proof on another.
struct Search<'a> {
    component: &'a Component,
    best: &'a mut Solution,
    improver: Improver<'a>,
    /// None where the relaxation is too large.
    prover: Option<BranchAndCut<'a>>,
    cut_size: u64,
}

impl<'a> Search<'a> {
    fn new(component: &'a Component, best: &'a mut Solution) -> Self {
        let cut_size = component.cut(&best.order).count();
        // The relaxation needs a tight row for about every edge cut.
        let prover = (cut_size < MAX_RANK).then(|| BranchAndCut::new(component, best));
        Self {
            component,
            best,
            improver: Improver::new(component),
            prover,
            cut_size: cut_size as u64,
        }
    }

    /// Both sides work apart up to `horizon`, and then exchange what they found. So threads change
    /// nothing but the time.
    fn take_turn(&mut self, horizon: u64, budget: &mut Budget) -> Result<(), Stop> {
        budget.work_on(self.component.weights.len());
        let (mut improving, mut proving) = (budget.branch(), budget.branch());
        let mut proven = self.best.clone();
        let mut improve = || self.improver.run_until(horizon, self.best, &mut improving);
        let proving_horizon = horizon / self.cut_size.max(EVEN_CUT) * EVEN_CUT;
        let mut prove = || {
            while let Some(prover) = &mut self.prover
                && proven.bound < proven.cost
                && prover.work() < proving_horizon
            {
                match prover.step(&mut proven, &mut proving) {
                    Err(Stop::Memory) => self.prover = None,
                    outcome => outcome?,
                }
            }
            Ok(())
        };
        let outcomes = if horizon < THREADS_FROM {
            (improve(), prove())
        } else {
            parallel::join(improve, prove)
        };
        if proven.cost < self.best.cost {
            self.best.offer(self.component, &proven.order);
        }
        self.best.bound = proven.bound;
        outcomes.0.and(outcomes.1)?;
        budget.charge([improving, proving])
    }
}

/// Annealing and exchanges, in turns.
struct Improver<'a> {
    component: &'a Component,
    restarts: Restarts<'a>,
    exchanger: Exchanger<'a>,
    work: u64,
    exchanging_work: u64,
}

impl<'a> Improver<'a> {
    fn new(component: &'a Component) -> Self {
        let (restarts, exchanger) = (Restarts::new(component), Exchanger::new(component));
        Self { component, restarts, exchanger, work: 0, exchanging_work: 0 }
    }

    fn run_until(
        &mut self,
        horizon: u64,
        best: &mut Solution,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        // Exchanges suit sparse graphs: they get half the work at three edges a node.
        let [nodes, edges] =
            [self.component.nodes(), self.component.weights.len()].map(|count| count as f64);
        let exchanging_share = (1.5 * nodes / edges).min(0.8);
        while best.bound < best.cost && self.work < horizon {
            let before = budget.spent();
            if !best.is_minimal {
                cycles::spare_needless(self.component, best, budget)?;
            } else if (self.exchanging_work as f64) < self.work as f64 * exchanging_share {
                self.exchanger.step(best, budget)?;
                self.exchanging_work += budget.spent() - before;
            } else {
                self.restarts.step(best, budget)?;
            }
            self.work += budget.spent() - before;
        }
        Ok(())
    }
}
