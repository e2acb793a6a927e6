//! One thread's walk over its tasks, as an iterator of solutions.

use super::walk::{Flow, Walk};
use super::{Backtrack, Choices, Found, Solution};
use crate::control::Meter;
use crate::shard::Shard;
use crate::{Control, Error};

/// A walk pauses after about this many nodes, to check its memory and whether it is still needed.
const NODES_BETWEEN_PAUSES: i64 = 4096;

/// Where a walk has paused.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pause {
    /// At the root of a task: a node at the split depth, or a solution above it.
    Task,
    Solution,
    /// After [`NODES_BETWEEN_PAUSES`].
    Periodic,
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
    pub(super) fn enter_if(&mut self, claims: impl FnOnce(u64) -> bool) {
        if self.shard.is_dealt(self.tasks_passed - 1) && claims(self.tasks_passed) {
            self.next = Next::Examine;
        }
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
                    let pause = (lists && is_solution).then_some(Pause::Solution);
                    (Next::Leave { descend: extends || !is_solution }, pause)
                }
                Next::Leave { descend } => match self.run_below_tasks(descend, lists)? {
                    None => return Ok(Pause::Finished),
                    Some(Pause::Task) => (Next::Arrive, None),
                    Some(pause) => {
                        self.control.check_memory(self.walk.bytes()).map_err(Error::from)?;
                        (Next::Leave { descend: extends || pause == Pause::Periodic }, Some(pause))
                    }
                },
            };
            self.next = next;
            if let Some(pause) = pause {
                return Ok(pause);
            }
        }
    }

    /// The inner loop, for nodes below the split depth. At any other it returns [`Pause::Task`].
    /// Compiled once for listing and counting, it has the only call of the caller's `choices`, which
    /// is therefore inlined.
    #[inline(always)]
    fn run_below_tasks(&mut self, descend: bool, lists: bool) -> Result<Option<Pause>, P::Error> {
        let Self { problem, below_tasks, extends_solutions, ref mut meter, ref mut count, .. } =
            *self;
        let skips_solutions = !lists && !extends_solutions;
        let mut nodes_left = NODES_BETWEEN_PAUSES;
        self.walk.advance(
            problem,
            descend,
            #[inline(always)]
            move |state, depth| {
                if depth < below_tasks {
                    return Ok(Flow::Pause(Pause::Task));
                }
                meter.tick().map_err(Error::from)?;
                nodes_left -= 1;
                if problem.is_solution(state)? {
                    *count += 1;
                    if skips_solutions {
                        return Ok(Flow::Skip);
                    } else if lists {
                        return Ok(Flow::Pause(Pause::Solution));
                    }
                }
                Ok(if nodes_left <= 0 { Flow::Pause(Pause::Periodic) } else { Flow::Descend })
            },
        )
    }
}

impl<P: Choices<State: Clone>> Iterator for Solutions<'_, P> {
    type Item = Result<Found<P>, P::Error>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self.resume(true) {
                Ok(Pause::Solution) => return Some(Ok(self.solution())),
                Ok(Pause::Finished) => return None,
                Ok(Pause::Task) => self.enter_if(|_| true),
                Ok(Pause::Periodic) => {}
                Err(error) => return Some(Err(error)),
            }
        }
    }
}
