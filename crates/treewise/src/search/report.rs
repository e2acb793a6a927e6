use super::problem::passable_moves;
use super::{Cost, Problem, cost};
use crate::Error;

/// What a finished search found.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Report<S, M, C> {
    /// The path, or `None` if every reachable state was searched and none is a goal.
    pub path: Option<Path<S, M, C>>,
    /// The work that it took.
    pub statistics: Statistics,
}

/// A way from the start to a goal.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Path<S, M, C> {
    /// Every state on it, the start first and the goal last.
    pub states: Vec<S>,
    /// The move from each state to the next.
    pub moves: Vec<M>,
    /// The sum of the moves' costs.
    pub cost: C,
}

/// How much work a search did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Statistics {
    /// States whose moves were needed. Breadth-first search may list a batch more, past the goal.
    pub expanded: u64,
    /// The most states remembered at once.
    pub stored: u64,
    /// For one-way breadth-first search, the states found at each distance before it ended.
    pub levels: Vec<u64>,
}

/// Every reachable state, by its distance in moves from the start.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Distances<S> {
    /// The states, nearest first, and in order of discovery within a level.
    pub states: Vec<S>,
    /// How many states there are at each distance.
    pub levels: Vec<u64>,
}

impl<S> Distances<S> {
    /// Each state with its distance, in the order of `states`. O(1) an item.
    pub fn iter(&self) -> impl Iterator<Item = (&S, usize)> {
        let sizes = self.levels.iter().enumerate();
        self.states
            .iter()
            .zip(sizes.flat_map(|(level, &size)| std::iter::repeat_n(level, size as usize)))
    }
}

pub(super) type Outcome<P> = Result<
    Report<<P as Problem>::State, <P as Problem>::Move, <P as Problem>::Cost>,
    <P as Problem>::Error,
>;

/// Searches store no moves, to save memory. This asks the problem for those along the path again.
pub(super) fn report<P: Problem>(
    problem: &P,
    states: Option<Vec<P::State>>,
    statistics: Statistics,
) -> Outcome<P> {
    let Some(states) = states else {
        return Ok(Report { path: None, statistics });
    };
    let mut moves = Vec::with_capacity(states.len() - 1);
    let mut total = P::Cost::ZERO;
    for pair in states.windows(2) {
        let mut cheapest = None;
        passable_moves(problem, &pair[0], |step, next, cost| {
            if next == pair[1] && cheapest.as_ref().is_none_or(|(_, least)| cost < *least) {
                cheapest = Some((step, cost));
            }
        })?;
        let (step, cost) = cheapest.ok_or_else(|| {
            Error::invalid(format!(
                "step {} of the path is not a move of the problem: a state's moves changed, \
                 or the backward moves are not the forward ones reversed",
                moves.len() + 1
            ))
        })?;
        moves.push(step);
        total = cost::add(total, cost)?;
    }
    Ok(Report { path: Some(Path { states, moves, cost: total }), statistics })
}
