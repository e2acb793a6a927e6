//! The one depth-first walk behind listing, counting and splitting.

use super::Choices;
use crate::control::Meter;
use crate::{Control, Error};

/// Where a walk has paused.
#[derive(PartialEq)]
pub(super) enum Pause {
    /// At the root of a task: a node at the split depth, or a solution above it. The walk passes
    /// it by, unless `enter` is called first.
    Task,
    Solution,
    /// The node allowance is used up.
    Breather,
    Finished,
}

enum Next {
    Arrive,
    Examine,
    Leave,
    Nothing,
}

/// The choices on offer at one node of the path are `offered[first..end]`; `taken` is applied.
struct Frame {
    first: usize,
    taken: usize,
    end: usize,
}

pub(super) struct Walk<P: Choices> {
    pub state: P::State,
    offered: Vec<P::Choice>,
    frames: Vec<Frame>,
    split_depth: Option<usize>,
    next: Next,
}

impl<P: Choices> Walk<P> {
    pub fn new(state: P::State, split_depth: Option<usize>) -> Self {
        Self { state, offered: Vec::new(), frames: Vec::new(), split_depth, next: Next::Arrive }
    }

    pub fn choices(&self) -> Vec<P::Choice> {
        self.frames.iter().map(|frame| self.offered[frame.taken].clone()).collect()
    }

    pub fn depth(&self) -> usize {
        self.frames.len()
    }

    /// Goes into the task at which the walk has paused.
    pub fn enter(&mut self) {
        self.next = Next::Examine;
    }

    /// Walks on to the next pause, expanding at most a few thousand nodes.
    #[inline(always)]
    pub fn resume(
        &mut self,
        problem: &P,
        control: &Control,
        meter: &mut Meter<'_>,
    ) -> Result<Pause, P::Error> {
        let mut next = std::mem::replace(&mut self.next, Next::Nothing);
        let mut allowance = 4096;
        let pause = loop {
            next = match next {
                Next::Arrive => match self.split_depth {
                    Some(split) if self.depth() == split => break Pause::Task,
                    Some(split) if self.depth() < split && problem.is_solution(&self.state)? => {
                        break Pause::Task;
                    }
                    _ => Next::Examine,
                },
                Next::Examine if allowance == 0 => {
                    let bytes = size_of_val(&*self.offered) + size_of_val(&*self.frames);
                    control.check_memory(bytes).map_err(Error::from)?;
                    self.next = Next::Examine;
                    return Ok(Pause::Breather);
                }
                Next::Examine => {
                    allowance -= 1;
                    meter.tick().map_err(Error::from)?;
                    if problem.is_solution(&self.state)? {
                        break Pause::Solution;
                    }
                    self.descend(problem)?
                }
                Next::Leave => self.sidestep(problem)?,
                Next::Nothing => return Ok(Pause::Finished),
            };
        };
        self.next = Next::Leave;
        Ok(pause)
    }

    #[inline(always)]
    fn descend(&mut self, problem: &P) -> Result<Next, P::Error> {
        let first = self.offered.len();
        problem.choices(&self.state, |choice| self.offered.push(choice))?;
        let Some(choice) = self.offered.get(first) else { return Ok(Next::Leave) };
        problem.apply(&mut self.state, choice)?;
        self.frames.push(Frame { first, taken: first, end: self.offered.len() });
        Ok(Next::Arrive)
    }

    #[inline(always)]
    fn sidestep(&mut self, problem: &P) -> Result<Next, P::Error> {
        while let Some(frame) = self.frames.last_mut() {
            problem.undo(&mut self.state, &self.offered[frame.taken])?;
            frame.taken += 1;
            if frame.taken < frame.end {
                problem.apply(&mut self.state, &self.offered[frame.taken])?;
                return Ok(Next::Arrive);
            }
            self.offered.truncate(frame.first);
            self.frames.pop();
        }
        Ok(Next::Nothing)
    }
}
