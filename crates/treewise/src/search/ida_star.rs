//! Iterative-deepening A* (Korf).

use std::hash::Hash;

use super::problem::passable_moves;
use super::report::{Outcome, report};
use super::step::{Arrival, Step, StepObserver};
use super::visited::hash_of;
use super::{Cost, Problem, Search, Statistics, cost};
use crate::{Error, Unobserved};

const NONE: usize = usize::MAX;

/// The path being explored, with a chained hash table that keeps it free of cycles.
struct CurrentPath<S> {
    steps: Vec<Entry<S>>,
    heads: Vec<usize>,
}

struct Entry<S> {
    state: S,
    chain: usize,
    /// The depth of the step before it in its chain.
    next: usize,
}

impl<S: Hash + Eq> CurrentPath<S> {
    /// Extends the path, unless `state` is already on it.
    #[inline(always)]
    fn push(&mut self, state: S) -> bool {
        let chain = (hash_of(&state) >> 32) as usize & (self.heads.len() - 1);
        let mut depth = self.heads[chain];
        while let Some(step) = self.steps.get(depth) {
            if step.state == state {
                return false;
            }
            depth = step.next;
        }
        let next = std::mem::replace(&mut self.heads[chain], self.steps.len());
        self.steps.push(Entry { state, chain, next });
        true
    }

    #[inline(always)]
    fn truncate(&mut self, depth: usize) {
        while self.steps.len() > depth
            && let Some(step) = self.steps.pop()
        {
            self.heads[step.chain] = step.next;
        }
    }

    #[cold]
    fn rehash(&mut self) {
        self.heads = vec![NONE; self.heads.len() * 4];
        for step in std::mem::take(&mut self.steps) {
            self.push(step.state);
        }
    }
}

impl<P: Problem<State: Hash>> Search<'_, P> {
    /// A cheapest path, by IDA\* on [`Problem::estimate`]. It remembers only the current path and
    /// its siblings, and allocates nothing for each node. Time is exponential in the path's length,
    /// and proving that there is no path means trying every one without a repeated state.
    ///
    /// # Errors
    /// See [`Search`].
    #[doc(alias = "idastar", alias = "iterative_deepening")]
    pub fn ida_star(self) -> Outcome<P> {
        self.ida_star_observed(&mut Unobserved)
    }

    pub(super) fn ida_star_observed(
        self,
        observer: &mut impl StepObserver<P::State, P::Cost>,
    ) -> Outcome<P> {
        let Self { problem, start, control, .. } = self;
        let mut path = CurrentPath { steps: Vec::new(), heads: vec![NONE; 256] };
        let mut pending = Vec::new();
        let mut meter = control.meter();
        let mut deepest = 0;
        // The key of a state's estimated total, unless it is a dead end.
        let total = |state: &P::State, cost| match problem.estimate(state)? {
            estimate if estimate.is_impassable() => Ok::<_, P::Error>(None),
            estimate => Ok(Some(cost::add(cost, estimate)?.key())),
        };
        let mut next_bound = total(&start, P::Cost::ZERO)?;
        let mut found = false;
        while !found && let Some(bound) = next_bound {
            control.report("states expanded", meter.nodes(), None);
            observer.observe(Step::Iteration);
            let mut least_excess = u64::MAX;
            pending.push((start.clone(), P::Cost::ZERO, 0));
            while let Some((state, so_far, depth)) = pending.pop() {
                path.truncate(depth);
                if depth >= deepest {
                    deepest = depth + 1;
                    let each = size_of::<(Entry<P::State>, P::Cost)>();
                    control.check_memory((depth + pending.len()) * each).map_err(Error::from)?;
                    if depth * 4 > path.heads.len() {
                        path.rehash();
                    }
                }
                if !path.push(state) {
                    continue;
                }
                let state = &path.steps[depth].state;
                if problem.is_goal(state)? {
                    found = true;
                    break;
                }
                meter.tick().map_err(Error::from)?;
                let came_from = &path.steps[depth.saturating_sub(1)].state;
                let mut failure = None;
                observer.observe(Step::Expand(state));
                passable_moves(problem, state, |_, next, step| {
                    let consider = || -> Result<(), P::Error> {
                        let cost = cost::add(so_far, step)?;
                        let mut tell = |arrival| {
                            let (state, cost) = (&next, Some(cost));
                            observer.observe(Step::Reach { state, arrival, cost, slots: 0 });
                        };
                        if next == *came_from {
                            tell(Arrival::Known);
                            return Ok(());
                        }
                        match total(&next, cost)? {
                            Some(total) if total <= bound => {
                                tell(Arrival::New);
                                pending.push((next, cost, depth + 1));
                            }
                            Some(total) => {
                                tell(Arrival::Pruned);
                                least_excess = least_excess.min(total - bound - 1);
                            }
                            None => tell(Arrival::Pruned),
                        }
                        Ok(())
                    };
                    if let Err(error) = consider() {
                        failure.get_or_insert(error);
                    }
                })?;
                failure.map_or(Ok(()), Err)?;
            }
            next_bound = (least_excess < u64::MAX).then(|| bound + least_excess + 1);
        }
        let states = found.then(|| path.steps.into_iter().map(|step| step.state).collect());
        report(
            problem,
            states,
            Statistics { expanded: meter.nodes(), stored: deepest as u64, levels: Vec::new() },
        )
    }
}
