//! The search for a lower bound.

use super::ascent::Ascent;
use super::branch::BranchAndCut;
use super::relaxation::MAX_ROWS;
use super::window::Windows;
use super::{Map, Solution};
use crate::control::Stop;
use crate::graph::budget::Budget;

/// Up to so many nodes, branch and cut takes the whole problem from the start.
pub(super) const WHOLE_AT_ONCE: usize = 600;
/// Up to so many, it does once windows have given a bound, and have grown to half the problem.
const WHOLE_AT_ALL: usize = MAX_ROWS / 2;

pub(super) enum Prover<'a> {
    Windowed(Box<Ascent<'a>>),
    Whole(Box<BranchAndCut<'a>>),
}

impl<'a> Prover<'a> {
    pub fn new(map: &'a Map, potentials: &[i128], best: &Solution) -> Self {
        match map.problem.node_count() {
            ..=WHOLE_AT_ONCE => Self::whole(map, best),
            _ => Self::Windowed(Ascent::new(map, potentials).into()),
        }
    }

    fn whole(map: &'a Map, best: &Solution) -> Self {
        let mut windows = Windows::new(map);
        windows.choose(None, 0);
        Self::Whole(BranchAndCut::new(map, windows.restriction(&best.passes), best, true).into())
    }

    pub fn is_finished(&self) -> bool {
        matches!(self, Self::Whole(search) if search.is_finished())
    }

    /// No solution is shorter. It may be lower than one given earlier.
    pub fn bound(&self) -> i128 {
        match self {
            Self::Windowed(ascent) => ascent.bound(),
            Self::Whole(search) => search.bound(),
        }
    }

    /// Works until `budget` has spent `goal`, and puts any better solution in `best`.
    pub fn run(&mut self, best: &mut Solution, goal: u64, budget: &mut Budget) -> Result<(), Stop> {
        if let Self::Windowed(ascent) = self
            && ascent.map.problem.node_count() <= WHOLE_AT_ALL.min(2 * ascent.window_size())
        {
            *self = Self::whole(ascent.map, best);
        }
        while budget.spent() < goal && !self.is_finished() {
            match self {
                Self::Windowed(ascent) => ascent.step(&best.passes, budget)?,
                Self::Whole(search) => search.step(best, budget)?,
            }
        }
        Ok(())
    }
}
