//! Dijkstra's algorithm and A*.

use super::problem::passable_moves;
use super::radix_heap::{Entry, RadixHeap};
use super::report::{Outcome, report};
use super::step::{Arrival, Step, StepObserver};
use super::tree::{FIRST_CAPACITY, Tree};
use super::{Cost, Problem, Search, Statistics, Visited, cost};
use crate::{Error, Unobserved};

#[derive(Clone, Copy)]
struct Label<C> {
    /// The cheapest known cost from the start.
    cost: C,
    /// Whether the state has yet to be expanded at that cost.
    open: bool,
}

/// Orders by estimated total, and equal totals by nearness to the goal, which saves most of the
/// last layer. Totals past 32 bits rarely tie, and go without.
#[inline(always)]
pub(super) fn priority<C: Cost>(so_far: C, estimate: C) -> Result<u64, Error> {
    match cost::add(so_far, estimate)?.key() {
        total @ ..0x1_0000_0000 => Ok(total << 6 | estimate.key().min(63)),
        total => total.checked_add(63 << 32).ok_or_else(|| cost::unusable(so_far, estimate)),
    }
}

impl<P: Problem, V: Visited<P::State>> Search<'_, P, V> {
    /// A cheapest path, by Dijkstra's algorithm. O(moves + states × log of the largest cost) time,
    /// O(states) memory.
    ///
    /// # Errors
    /// See [`Search`].
    #[doc(alias = "uniform_cost_search", alias = "shortest_path")]
    pub fn dijkstra(self) -> Outcome<P> {
        self.dijkstra_observed(&mut Unobserved)
    }

    pub(super) fn dijkstra_observed(
        self,
        observer: &mut impl StepObserver<P::State, P::Cost>,
    ) -> Outcome<P> {
        self.best_first(|_, cost| Ok(Some(cost.key())), observer)
    }

    /// A cheapest path, by A\* on [`Problem::estimate`]. Bounds as for [`dijkstra`](Self::dijkstra)
    /// if the estimate is consistent; otherwise states may be expanded again.
    ///
    /// # Errors
    /// See [`Search`].
    #[doc(alias = "astar")]
    pub fn a_star(self) -> Outcome<P> {
        self.a_star_observed(&mut Unobserved)
    }

    pub(super) fn a_star_observed(
        self,
        observer: &mut impl StepObserver<P::State, P::Cost>,
    ) -> Outcome<P> {
        let problem = self.problem;
        let estimated = |state: &P::State, cost| match problem.estimate(state)? {
            estimate if estimate.is_impassable() => Ok(None),
            estimate => Ok(Some(priority(cost, estimate)?)),
        };
        self.best_first(estimated, observer)
    }

    /// A state without a `priority` is a dead end.
    fn best_first<O: StepObserver<P::State, P::Cost>>(
        self,
        priority: impl Fn(&P::State, P::Cost) -> Result<Option<u64>, P::Error>,
        observer: &mut O,
    ) -> Outcome<P> {
        let Self { problem, start, visited, control } = self;
        let mut tree = Tree::new(start, visited, size_of::<(Label<P::Cost>, Entry)>(), control)?;
        let mut labels = Vec::with_capacity(FIRST_CAPACITY);
        labels.push(Label { cost: P::Cost::ZERO, open: true });
        let mut queue = RadixHeap::new();
        queue.push(0, 0);
        let mut meter = control.meter();
        let mut successors = Vec::with_capacity(8);
        let goal = loop {
            let Some(node) = queue.pop() else { break None };
            let Label { cost: so_far, open } = &mut labels[node as usize];
            if !std::mem::take(open) {
                continue;
            }
            let (state, so_far) = (&tree.states[node as usize], *so_far);
            if problem.is_goal(state)? {
                break Some(node);
            }
            meter.tick().map_err(Error::from)?;
            let came_from = &tree.states[tree.parents[node as usize] as usize];
            observer.observe(Step::Expand(state));
            passable_moves(problem, state, |_, next, step| {
                // A bad cost is reported even on a move that leads straight back.
                if O::LISTENS || next != *came_from || P::Cost::ZERO.plus(step).is_none() {
                    successors.push((tree.index.prefetched_key(&next), next, step));
                }
            })?;
            tree.reserve(successors.len())?;
            for (key, next, step) in successors.drain(..) {
                let label = Label { cost: cost::add(so_far, step)?, open: true };
                let (child, arrival) = match tree.find_or_insert(key, next, node)? {
                    None => {
                        labels.push(label);
                        (tree.len() - 1, Arrival::New)
                    }
                    Some(known) if label.cost < labels[known as usize].cost => {
                        labels[known as usize] = label;
                        tree.parents[known as usize] = node;
                        (known, Arrival::Cheaper)
                    }
                    Some(known) => {
                        tree.tell(observer, known, Arrival::Known, Some(label.cost));
                        continue;
                    }
                };
                let priority = priority(&tree.states[child as usize], label.cost)?;
                let arrival = priority.map_or(Arrival::Pruned, |_| arrival);
                tree.tell(observer, child, arrival, Some(label.cost));
                if let Some(priority) = priority {
                    queue.push(priority, child);
                }
            }
        };
        let statistics =
            Statistics { expanded: meter.nodes(), stored: tree.len().into(), levels: Vec::new() };
        report(problem, goal.map(|goal| tree.path_to(goal)), statistics)
    }
}
