//! What a path search tells its observer.

use crate::Unobserved;

/// One step of a path search over states `S` with costs `C`.
pub(crate) enum Step<'a, S, C> {
    /// IDA* starts again from the root, with a higher bound.
    Iteration,
    /// The moves from this state are listed next.
    Expand(&'a S),
    /// A move from the state being expanded leads to `state`.
    Reach {
        state: &'a S,
        arrival: Arrival,
        /// From the start, by this move. Breadth-first search has none.
        cost: Option<C>,
        /// How many slots the visited set has now.
        slots: usize,
    },
}

/// What became of a successor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arrival {
    /// It joins the frontier.
    New,
    /// It was reached before, at a higher cost.
    Cheaper,
    /// It was reached before, at no higher cost.
    Known,
    /// Its estimated total is past the bound of IDA*, or infinite.
    Pruned,
}

/// As [`Observer`](crate::Observer), for steps that borrow their states.
pub(crate) trait StepObserver<S, C> {
    const LISTENS: bool = true;

    fn observe(&mut self, step: Step<'_, S, C>);
}

impl<S, C> StepObserver<S, C> for Unobserved {
    const LISTENS: bool = false;

    #[inline(always)]
    fn observe(&mut self, _: Step<'_, S, C>) {}
}
