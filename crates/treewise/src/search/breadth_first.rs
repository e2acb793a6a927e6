//! Breadth-first search on one thread, from one end or from both.

use std::ops::Range;

use super::problem::passable_moves;
use super::report::{Outcome, report};
use super::step::{Arrival, Step, StepObserver};
use super::tree::{BATCH, Tree};
use super::{Distances, Problem, Search, Statistics, Visited};
use crate::control::Meter;
use crate::{Control, Error, Unobserved};

/// Grows a tree level by level. The tree's own order is the queue.
struct BreadthFirst<'a, S, V> {
    tree: Tree<'a, S, V>,
    /// Successors not yet looked up, each with its key and its parent.
    batch: Vec<(u64, S, u32)>,
    meter: Meter<'a>,
    expanded: u64,
}

impl<'a, S: Clone + Eq, V: Visited<S>> BreadthFirst<'a, S, V> {
    fn new(root: S, visited: V, control: &'a Control) -> Result<Self, Error> {
        let tree = Tree::new(root, visited, 0, control)?;
        Ok(Self { tree, batch: Vec::with_capacity(BATCH + 8), meter: control.meter(), expanded: 0 })
    }

    /// Expands `level`, until a successor is in `targets` or a new state is a goal. Returns the
    /// numbers of its parent and of itself.
    #[inline(always)]
    fn expand<P: Problem<State = S>, C>(
        &mut self,
        problem: &P,
        level: Range<u32>,
        targets: Range<u32>,
        is_goal: impl Fn(&S) -> Result<bool, P::Error>,
        observer: &mut impl StepObserver<S, C>,
    ) -> Result<Option<(u32, u32)>, P::Error> {
        let Self { tree, batch, meter, .. } = self;
        let (mut rest, mut found) = (level.clone(), None);
        while found.is_none() && !rest.is_empty() {
            gather(problem, tree, &mut rest, meter, batch, observer)?;
            found = insert(tree, batch, targets.clone(), &is_goal, observer)?;
        }
        let end = found.map_or(level.end, |(parent, _)| parent + 1);
        self.expanded += u64::from(end - level.start);
        Ok(found)
    }

    /// Expands level after level until a state is a goal. Returns it and the levels' sizes.
    fn run<P: Problem<State = S>>(
        &mut self,
        problem: &P,
        is_goal: impl Fn(&S) -> Result<bool, P::Error>,
        observer: &mut impl StepObserver<S, P::Cost>,
    ) -> Result<(Option<u32>, Vec<u64>), P::Error> {
        let mut goal = is_goal(&self.tree.states[0])?.then_some(0);
        let mut sizes = Vec::new();
        let mut level = 0..1;
        while !level.is_empty() {
            sizes.push(level.len() as u64);
            if goal.is_none() {
                let found = self.expand(problem, level.clone(), 0..0, &is_goal, observer)?;
                goal = found.map(|(_, node)| node);
            }
            level = level.end..self.tree.len();
        }
        Ok((goal, sizes))
    }

    fn statistics(&self, levels: Vec<u64>) -> Statistics {
        Statistics { expanded: self.expanded, stored: self.tree.len().into(), levels }
    }
}

/// Takes states from `level` until `batch` is full of their successors; for an observer, just one.
#[inline(never)]
fn gather<P: Problem, C, O: StepObserver<P::State, C>>(
    problem: &P,
    Tree { states, parents, index, .. }: &Tree<'_, P::State, impl Visited<P::State>>,
    level: &mut Range<u32>,
    meter: &mut Meter<'_>,
    batch: &mut Vec<(u64, P::State, u32)>,
    observer: &mut O,
) -> Result<(), P::Error> {
    while batch.len() < if O::LISTENS { 1 } else { BATCH }
        && let Some(node) = level.next()
    {
        meter.tick().map_err(Error::from)?;
        let (state, came_from) = (&states[node as usize], &states[parents[node as usize] as usize]);
        observer.observe(Step::Expand(state));
        passable_moves(problem, state, |_, next, _| {
            if O::LISTENS || next != *came_from {
                batch.push((index.prefetched_key(&next), next, node));
            }
        })?;
    }
    Ok(())
}

/// Empties `batch` into `tree`, up to a goal or a state in `targets`.
#[inline(never)]
fn insert<S: Clone + Eq, C, E: From<Error>>(
    tree: &mut Tree<'_, S, impl Visited<S>>,
    batch: &mut Vec<(u64, S, u32)>,
    targets: Range<u32>,
    is_goal: impl Fn(&S) -> Result<bool, E>,
    observer: &mut impl StepObserver<S, C>,
) -> Result<Option<(u32, u32)>, E> {
    tree.reserve(batch.len())?;
    for (key, state, parent) in batch.drain(..) {
        let new = tree.len();
        let (node, arrival, ends) = match tree.find_or_insert(key, state, parent)? {
            Some(known) => (known, Arrival::Known, targets.contains(&known)),
            None => (new, Arrival::New, is_goal(&tree.states[new as usize])?),
        };
        tree.tell(observer, node, arrival, None);
        if ends {
            return Ok(Some((parent, node)));
        }
    }
    Ok(None)
}

impl<P: Problem, V: Visited<P::State>> Search<'_, P, V> {
    /// A path with the fewest moves, whatever they cost; of those, the first in the order of
    /// [`Problem::moves`]. O(states + moves) time, O(states) memory.
    ///
    /// # Errors
    /// See [`Search`].
    #[doc(alias = "bfs")]
    pub fn breadth_first(self) -> Outcome<P> {
        self.breadth_first_observed(&mut Unobserved)
    }

    pub(crate) fn breadth_first_observed(
        self,
        observer: &mut impl StepObserver<P::State, P::Cost>,
    ) -> Outcome<P> {
        let Self { problem, start, visited, control } = self;
        let mut search = BreadthFirst::new(start, visited, control)?;
        let (goal, sizes) = search.run(problem, |state| problem.is_goal(state), observer)?;
        report(problem, goal.map(|goal| search.tree.path_to(goal)), search.statistics(sizes))
    }

    /// Every reachable state with its distance in moves. Goals play no part. O(states + moves).
    ///
    /// # Errors
    /// See [`Search`].
    #[doc(alias = "bfs_reach", alias = "flood_fill")]
    pub fn distances(self) -> Result<Distances<P::State>, P::Error> {
        let mut search = BreadthFirst::new(self.start, self.visited, self.control)?;
        let (_, sizes) = search.run(self.problem, |_| Ok(false), &mut Unobserved)?;
        Ok(Distances { states: search.tree.states, levels: sizes })
    }

    /// A path to `goal` with the fewest moves, searched from both ends: O(b^(d/2)) for d moves with
    /// b choices each. The moves of `backward` lead to the states that a state can be reached
    /// from; where every move can be undone, pass the problem itself.
    ///
    /// # Errors
    /// See [`Search`].
    #[doc(alias = "bfs_bidirectional", alias = "meet_in_the_middle")]
    pub fn bidirectional<B>(self, goal: P::State, backward: &B) -> Outcome<P>
    where
        B: Problem<State = P::State, Error = P::Error>,
    {
        self.bidirectional_observed(goal, backward, &mut Unobserved)
    }

    pub(super) fn bidirectional_observed(
        self,
        goal: P::State,
        backward: &impl Problem<State = P::State, Error = P::Error>,
        observer: &mut impl StepObserver<P::State, P::Cost>,
    ) -> Outcome<P> {
        let Self { problem, start, visited, control } = self;
        // Both ends share one tree, so one look-up both adds a state and notices a meeting.
        let mut search = BreadthFirst::new(start, visited, control)?;
        if search.tree.find_or_insert(search.tree.index.key(&goal), goal, 1)?.is_some() {
            return report(problem, Some(search.tree.path_to(0)), search.statistics(Vec::new()));
        }
        let (mut ahead, mut behind) = (0..1, 1..2);
        let (mut meeting, no_goal) = (None, |_: &P::State| Ok(false));
        while meeting.is_none() && !ahead.is_empty() && !behind.is_empty() {
            let first_new = search.tree.len();
            // The ends can first touch only at the other's newest level.
            if ahead.len() <= behind.len() {
                meeting = search.expand(problem, ahead, behind.clone(), no_goal, observer)?;
                ahead = first_new..search.tree.len();
            } else {
                let touch = search.expand(backward, behind, ahead.clone(), no_goal, observer)?;
                meeting = touch.map(|(from_goal, from_start)| (from_start, from_goal));
                behind = first_new..search.tree.len();
            }
        }
        let states = meeting.map(|(from_start, from_goal)| {
            let mut states = search.tree.path_to(from_start);
            states.extend(search.tree.path_to(from_goal).into_iter().rev());
            states
        });
        report(problem, states, search.statistics(Vec::new()))
    }
}
