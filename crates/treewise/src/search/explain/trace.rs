//! The first steps of a search, kept until it is known which states to lay out.

use std::hash::Hash;

use hashbrown::HashMap;

use crate::picture::limits;
use crate::search::step::{Arrival, Step, StepObserver};

/// Two steps are left for the start and the result.
const MAX_EVENTS: usize = limits::STEPS - 2;

/// A [`Step`], with each state as its number.
#[derive(Clone, Copy)]
pub enum Event<C> {
    Iteration,
    Expand(usize),
    Reach { node: usize, arrival: Arrival, cost: Option<C> },
}

pub struct Trace<S, C> {
    /// In order of appearance, the roots first.
    pub states: Vec<S>,
    pub numbers: HashMap<S, usize>,
    /// The start, and the goal if the search runs from both ends.
    pub roots: usize,
    pub events: Vec<Event<C>>,
    pub events_left_out: u64,
    pub moves_tried: u64,
}

impl<S: Clone + Eq + Hash, C> Trace<S, C> {
    pub fn new<const N: usize>(roots: [&S; N]) -> Self {
        let (states, numbers, events) = Default::default();
        let mut trace =
            Self { states, numbers, roots: 0, events, events_left_out: 0, moves_tried: 0 };
        roots.into_iter().for_each(|root| _ = trace.number(root));
        Self { roots: trace.states.len(), ..trace }
    }

    fn number(&mut self, state: &S) -> usize {
        *self.numbers.entry(state.clone()).or_insert_with(|| {
            self.states.push(state.clone());
            self.states.len() - 1
        })
    }
}

impl<S: Clone + Eq + Hash, C> StepObserver<S, C> for Trace<S, C> {
    fn observe(&mut self, step: Step<'_, S, C>) {
        self.moves_tried += u64::from(matches!(step, Step::Reach { .. }));
        if self.events.len() == MAX_EVENTS {
            self.events_left_out += 1;
            return;
        }
        let event = match step {
            Step::Iteration => Event::Iteration,
            Step::Expand(state) => Event::Expand(self.number(state)),
            Step::Reach { state, arrival, cost, .. } => {
                Event::Reach { node: self.number(state), arrival, cost }
            }
        };
        self.events.push(event);
    }
}
