use std::marker::PhantomData;

use crate::Error;

/// A partial solution that grows by choices and shrinks by undoing them. An error from any method
/// ends the search and is returned.
pub trait Choices {
    /// What is being built.
    type State;
    /// One decision.
    type Choice: Clone;
    /// [`treewise::Error`](Error), or your own error if your methods can fail.
    type Error: From<Error>;

    /// Calls `offer` with each way to extend `state`, always in the same order. To prune, leave a
    /// choice out; to abandon `state`, offer none.
    fn choices(
        &self,
        state: &Self::State,
        offer: impl FnMut(Self::Choice),
    ) -> Result<(), Self::Error>;

    /// Makes a choice.
    fn apply(&self, state: &mut Self::State, choice: &Self::Choice) -> Result<(), Self::Error>;

    /// Takes back the latest choice.
    fn undo(&self, state: &mut Self::State, choice: &Self::Choice) -> Result<(), Self::Error>;

    /// Whether `state` is a solution. Its choices are not asked for, except with
    /// [`Backtrack::extend_solutions`](super::Backtrack::extend_solutions).
    fn is_solution(&self, state: &Self::State) -> Result<bool, Self::Error>;
}

/// A backtracking problem made of closures, one for each method of [`Choices`].
pub fn choices<S, C: Clone>(
    choices: impl Fn(&S, &mut dyn FnMut(C)),
    apply: impl Fn(&mut S, &C),
    undo: impl Fn(&mut S, &C),
    is_solution: impl Fn(&S) -> bool,
) -> impl Choices<State = S, Choice = C, Error = Error> {
    Closures { choices, apply, undo, is_solution, types: PhantomData }
}

struct Closures<S, C, F, A, U, G> {
    choices: F,
    apply: A,
    undo: U,
    is_solution: G,
    types: PhantomData<fn(S, C)>,
}

impl<S, C: Clone, F, A, U, G> Choices for Closures<S, C, F, A, U, G>
where
    F: Fn(&S, &mut dyn FnMut(C)),
    A: Fn(&mut S, &C),
    U: Fn(&mut S, &C),
    G: Fn(&S) -> bool,
{
    type State = S;
    type Choice = C;
    type Error = Error;

    #[inline(always)]
    fn choices(&self, state: &S, mut offer: impl FnMut(C)) -> Result<(), Error> {
        (self.choices)(state, &mut offer);
        Ok(())
    }

    #[inline(always)]
    fn apply(&self, state: &mut S, choice: &C) -> Result<(), Error> {
        (self.apply)(state, choice);
        Ok(())
    }

    #[inline(always)]
    fn undo(&self, state: &mut S, choice: &C) -> Result<(), Error> {
        (self.undo)(state, choice);
        Ok(())
    }

    #[inline(always)]
    fn is_solution(&self, state: &S) -> Result<bool, Error> {
        Ok((self.is_solution)(state))
    }
}
