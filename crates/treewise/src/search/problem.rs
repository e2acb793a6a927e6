use std::marker::PhantomData;

use super::Cost;
use crate::Error;

/// The most moves from one state that an iterator may give, so that an endless one is refused.
pub const MAX_SUCCESSORS: usize = 1 << 23;

/// The refusal of a state with more than [`MAX_SUCCESSORS`].
#[doc(hidden)]
#[cold]
pub fn too_many_successors() -> Error {
    Error::Limit(format!("one state has more than the limit of {MAX_SUCCESSORS} moves"))
}

/// States, and the moves between them. An error from any method ends the search and is returned.
pub trait Problem {
    /// A position. Small states that are cheap to copy and hash search fastest.
    type State: Clone + Eq;
    /// What a path calls a step. Use `()` if the states say it all.
    type Move;
    /// What a move costs.
    type Cost: Cost;
    /// [`treewise::Error`](Error), or your own error if your methods can fail.
    type Error: From<Error>;

    /// Calls `visit` with each move from `state`, where it leads and what it costs. The same state
    /// must always give the same moves.
    fn moves(
        &self,
        state: &Self::State,
        visit: impl FnMut(Self::Move, Self::State, Self::Cost),
    ) -> Result<(), Self::Error>;

    /// Whether a path may end at `state`.
    fn is_goal(&self, state: &Self::State) -> Result<bool, Self::Error>;

    /// A lower bound on the cost from `state` to a goal, for A\* and IDA\*. If it ever
    /// overestimates, their paths may not be the cheapest.
    #[doc(alias = "heuristic")]
    fn estimate(&self, _state: &Self::State) -> Result<Self::Cost, Self::Error> {
        Ok(Self::Cost::ZERO)
    }
}

/// [`Problem::moves`], without those of infinite cost.
#[inline(always)]
pub(super) fn passable_moves<P: Problem>(
    problem: &P,
    state: &P::State,
    mut visit: impl FnMut(P::Move, P::State, P::Cost),
) -> Result<(), P::Error> {
    problem.moves(
        state,
        #[inline(always)]
        |step, next, cost| {
            if !cost.is_impassable() {
                visit(step, next, cost);
            }
        },
    )
}

/// A [`Problem`] made of closures, by [`moves`] or [`weighted_moves`].
pub struct Closures<S, F, G, H> {
    moves: F,
    goal: G,
    estimate: H,
    state: PhantomData<fn(&S)>,
}

/// A problem whose moves, given as `(move, next state)`, each cost 1.
#[allow(clippy::type_complexity, reason = "closure types cannot be given a name")]
#[doc(alias = "successors")]
pub fn moves<S, M, I: IntoIterator<Item = (M, S)>>(
    moves: impl Fn(&S) -> I,
) -> Closures<S, impl Fn(&S) -> UnitCosts<I::IntoIter>, impl Fn(&S) -> bool, impl Fn(&S) -> u32> {
    weighted_moves(move |state| UnitCosts(moves(state).into_iter()))
}

/// A problem whose moves are given as `(move, next state, cost)`.
#[allow(clippy::type_complexity, reason = "closure types cannot be given a name")]
pub fn weighted_moves<S, M, C: Cost, I: IntoIterator<Item = (M, S, C)>, F: Fn(&S) -> I>(
    moves: F,
) -> Closures<S, F, impl Fn(&S) -> bool, impl Fn(&S) -> C> {
    Closures { moves, goal: |_: &S| false, estimate: |_: &S| C::ZERO, state: PhantomData }
}

pub struct UnitCosts<I>(I);

impl<M, S, I: Iterator<Item = (M, S)>> Iterator for UnitCosts<I> {
    type Item = (M, S, u32);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.0.next().map(|(step, state)| (step, state, 1))
    }
}

impl<S, F, G, H> Closures<S, F, G, H> {
    /// Sets [`Problem::is_goal`]. Without it, no state is a goal.
    pub fn goal<T: Fn(&S) -> bool>(self, goal: T) -> Closures<S, F, T, H> {
        Closures { moves: self.moves, goal, estimate: self.estimate, state: PhantomData }
    }

    /// Sets [`Problem::estimate`].
    pub fn heuristic<C, T: Fn(&S) -> C>(self, estimate: T) -> Closures<S, F, G, T> {
        Closures { moves: self.moves, goal: self.goal, estimate, state: PhantomData }
    }
}

impl<S, M, C, I, F, G, H> Problem for Closures<S, F, G, H>
where
    S: Clone + Eq,
    C: Cost,
    I: IntoIterator<Item = (M, S, C)>,
    F: Fn(&S) -> I,
    G: Fn(&S) -> bool,
    H: Fn(&S) -> C,
{
    type State = S;
    type Move = M;
    type Cost = C;
    type Error = Error;

    #[inline(always)]
    fn moves(&self, state: &S, mut visit: impl FnMut(M, S, C)) -> Result<(), Error> {
        for (number, (step, next, cost)) in (self.moves)(state).into_iter().enumerate() {
            if number == MAX_SUCCESSORS {
                return Err(too_many_successors());
            }
            visit(step, next, cost);
        }
        Ok(())
    }

    #[inline(always)]
    fn is_goal(&self, state: &S) -> Result<bool, Error> {
        Ok((self.goal)(state))
    }

    #[inline(always)]
    fn estimate(&self, state: &S) -> Result<C, Error> {
        Ok((self.estimate)(state))
    }
}
