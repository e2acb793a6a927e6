use std::hash::Hash;

use super::report::{Outcome, report};
use super::visited::hash_of;
use super::{Cost, Problem, Search, Statistics, cost};
use crate::Error;

const NONE: usize = usize::MAX;

/// The path being explored, with a chained hash table that keeps it free of cycles.
struct Trail<S> {
    steps: Vec<Step<S>>,
    heads: Vec<usize>,
}

struct Step<S> {
    state: S,
    chain: usize,
    /// The depth of the step before it in its chain.
    next: usize,
}

impl<S: Hash + Eq> Trail<S> {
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
        self.steps.push(Step { state, chain, next });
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
    fn widen(&mut self) {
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
    pub fn ida_star(self) -> Outcome<P> {
        let Self { problem, start, control, .. } = self;
        let mut trail = Trail { steps: Vec::new(), heads: vec![NONE; 256] };
        let mut pending = Vec::new();
        let mut meter = control.meter();
        let mut deepest = 0;
        let mut next_bound = Some(cost::add(P::Cost::ZERO, problem.estimate(&start)?)?.key());
        let mut found = false;
        while !found && let Some(bound) = next_bound {
            control.report("states expanded", meter.nodes(), None);
            let mut least_excess = u64::MAX;
            pending.push((start.clone(), P::Cost::ZERO, 0));
            while let Some((state, so_far, depth)) = pending.pop() {
                trail.truncate(depth);
                if depth >= deepest {
                    deepest = depth + 1;
                    let each = size_of::<(Step<P::State>, P::Cost)>();
                    control.check_memory((depth + pending.len()) * each).map_err(Error::from)?;
                    if depth * 4 > trail.heads.len() {
                        trail.widen();
                    }
                }
                if !trail.push(state) {
                    continue;
                }
                let state = &trail.steps[depth].state;
                if problem.is_goal(state)? {
                    found = true;
                    break;
                }
                meter.tick().map_err(Error::from)?;
                let came_from = &trail.steps[depth.saturating_sub(1)].state;
                let mut failure = None;
                problem.moves(state, |_, next, step| {
                    let consider = || -> Result<(), P::Error> {
                        let cost = cost::add(so_far, step)?;
                        if next != *came_from {
                            let total = cost::add(cost, problem.estimate(&next)?)?.key();
                            if total <= bound {
                                pending.push((next, cost, depth + 1));
                            } else {
                                least_excess = least_excess.min(total - bound - 1);
                            }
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
        let states = found.then(|| trail.steps.into_iter().map(|step| step.state).collect());
        report(
            problem,
            states,
            Statistics { expanded: meter.nodes(), stored: deepest as u64, levels: Vec::new() },
        )
    }
}
