//! One thread's walk over its tasks, as an iterator of solutions.

use super::walk::{Halt, Run, Walk};
use super::{Backtrack, Choices, Found, Solution};
use crate::control::Meter;
use crate::shard::Shard;
use crate::{Control, Error};

/// Where a walk has paused.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pause {
    /// At the root of a task: a node at the split depth, or a solution above it.
    Task,
    Solution,
    /// At any other node, at least every few thousand.
    Node,
    Finished,
}

/// What a paused walk does first.
#[derive(Clone, Copy)]
enum Next {
    /// Sees whether the node is a task, and else examines it.
    Arrive,
    /// Counts the node and tests it.
    Examine,
    Leave {
        descend: bool,
    },
    Nothing,
}

/// The iterator of [`Backtrack::solutions`]. It ends after an error.
pub struct Solutions<'a, P: Choices> {
    problem: &'a P,
    shard: Shard,
    extends_solutions: bool,
    control: &'a Control,
    pub(super) walk: Walk<P>,
    /// One more than the split depth, or 0 where the tree is not split.
    below_tasks: usize,
    pub(super) pauses_at_every_node: bool,
    next: Next,
    meter: Meter<'a>,
    pub(super) tasks_passed: u64,
    /// The solutions passed so far.
    pub(super) count: u64,
}

impl<'a, P: Choices<State: Clone>> Solutions<'a, P> {
    pub(super) fn new(search: &Backtrack<'a, P>, split_depth: Option<usize>) -> Self {
        let &Backtrack { problem, shard, extends_solutions, control, .. } = search;
        Self {
            problem,
            shard,
            extends_solutions,
            control,
            walk: Walk::new(search.start.clone()),
            below_tasks: split_depth.map_or(0, |depth| depth + 1),
            pauses_at_every_node: false,
            next: Next::Arrive,
            meter: control.meter(),
            tasks_passed: 0,
            count: 0,
        }
    }

    /// Nodes examined so far.
    pub fn nodes(&self) -> u64 {
        self.meter.nodes()
    }

    /// The choices that are applied now, first to last.
    #[doc(hidden)]
    pub fn applied(&self) -> Vec<P::Choice> {
        self.walk.choices().cloned().collect()
    }

    pub(super) fn solution(&self) -> Found<P> {
        Solution { state: self.walk.state.clone(), choices: self.applied() }
    }

    /// Enters the task at which it has paused, if that is its shard's and `claims` takes its number.
    pub(super) fn enter_if(&mut self, claims: impl FnOnce(u64) -> bool) -> bool {
        let enters = self.shard.is_dealt(self.tasks_passed - 1) && claims(self.tasks_passed);
        if enters {
            self.next = Next::Examine;
        }
        enters
    }

    /// Walks on to the next pause, which a solution is only if it `lists`. It passes a task by, unless
    /// told to enter it.
    pub(super) fn resume(&mut self, lists: bool) -> Result<Pause, P::Error> {
        let Self { problem, below_tasks, extends_solutions: extends, .. } = *self;
        loop {
            let (state, depth) = (&self.walk.state, self.walk.depth());
            let (next, pause) = match std::mem::replace(&mut self.next, Next::Nothing) {
                Next::Nothing => return Ok(Pause::Finished),
                Next::Arrive
                    if depth < below_tasks
                        && (depth + 1 == below_tasks || problem.is_solution(state)?) =>
                {
                    // Below a solution that is above the split depth lie further tasks.
                    self.tasks_passed += 1;
                    (Next::Leave { descend: extends && depth + 1 < below_tasks }, Some(Pause::Task))
                }
                Next::Arrive | Next::Examine => {
                    self.meter.tick().map_err(Error::from)?;
                    let is_solution = problem.is_solution(state)?;
                    self.count += u64::from(is_solution);
                    let pause = if lists && is_solution { Pause::Solution } else { Pause::Node };
                    (Next::Leave { descend: extends || !is_solution }, Some(pause))
                }
                Next::Leave { descend } => match self.advance(descend, lists)? {
                    Halt::Arrived => (Next::Arrive, None),
                    Halt::Solution => (Next::Leave { descend: extends }, Some(Pause::Solution)),
                    Halt::Finished => return Ok(Pause::Finished),
                },
            };
            self.next = next;
            if let Some(pause) = pause {
                return Ok(pause);
            }
        }
    }

    /// Above the tasks it takes one step, and within a task as many as the meter allows.
    fn advance(&mut self, descend: bool, lists: bool) -> Result<Halt, P::Error> {
        self.control.check_memory(self.walk.bytes()).map_err(Error::from)?;
        let is_stepping = self.pauses_at_every_node || self.walk.depth() < self.below_tasks;
        // A budget that has run out fails at the next node, if there is one.
        let allowance = if is_stepping { 0 } else { self.meter.allowance().unwrap_or(0) };
        let mut run = Run {
            allowance,
            min_depth: self.below_tasks,
            halts_at_solutions: lists,
            extends_solutions: self.extends_solutions,
            solutions: 0,
        };
        let halt = self.walk.advance(self.problem, descend, &mut run)?;
        self.meter.spend(allowance - run.allowance);
        self.count += run.solutions;
        Ok(halt)
    }
}

impl<P: Choices<State: Clone>> Iterator for Solutions<'_, P> {
    type Item = Result<Found<P>, P::Error>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self.resume(true) {
                Ok(Pause::Solution) => return Some(Ok(self.solution())),
                Ok(Pause::Finished) => return None,
                Ok(Pause::Task) => _ = self.enter_if(|_| true),
                Ok(Pause::Node) => {}
                Err(error) => return Some(Err(error)),
            }
        }
    }
}
