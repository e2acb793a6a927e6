//! The one depth-first walk behind listing, counting, splitting and explaining.

use super::Choices;

/// What a walk may do before it halts, and what it has done.
#[derive(Clone, Copy, Default)]
pub(super) struct Run {
    /// How many more nodes it may examine.
    pub allowance: u64,
    /// Having backed up to a lesser depth, it halts at the next node.
    pub min_depth: usize,
    pub halts_at_solutions: bool,
    pub extends_solutions: bool,
    pub solutions: u64,
}

/// Where a walk has halted.
pub(super) enum Halt {
    /// At a node that it has not examined.
    Arrived,
    Solution,
    /// Back at the root.
    Finished,
}

/// The choices on offer at one node of the path run to `end` in `offered`; `taken` is applied.
#[derive(Clone, Copy, Default)]
struct Frame {
    taken: usize,
    end: usize,
}

/// A depth-first walk with an explicit stack. It starts at the root.
pub(super) struct Walk<P: Choices> {
    pub state: P::State,
    offered: Vec<P::Choice>,
    /// The frame that leads to the current node, and those above it. The root has an empty one.
    top: Frame,
    frames: Vec<Frame>,
}

impl<P: Choices> Walk<P> {
    pub fn new(state: P::State) -> Self {
        let (offered, frames) = (Vec::with_capacity(64), Vec::with_capacity(16));
        Self { state, offered, top: Frame::default(), frames }
    }

    /// The choices that lead to the current node.
    pub fn choices(&self) -> impl DoubleEndedIterator<Item = &P::Choice> {
        let frames = self.frames.iter().chain([&self.top]).filter(|frame| frame.end > 0);
        frames.map(|frame| &self.offered[frame.taken])
    }

    pub fn depth(&self) -> usize {
        self.frames.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.offered) + size_of_val(&*self.frames)
    }

    /// Leaves the current node, for its children if `descend`, and walks on as far as `run` allows.
    pub fn advance(&mut self, problem: &P, descend: bool, run: &mut Run) -> Result<Halt, P::Error> {
        let Self { state, offered, top, frames } = self;
        advance(problem, state, offered, top, frames, descend, run)
    }
}

/// With each part as an argument of its own, the compiler knows that none aliases the state. This
/// has the only call of the caller's `choices`, which is therefore inlined.
#[inline(never)]
fn advance<P: Choices>(
    problem: &P,
    state: &mut P::State,
    offered: &mut Vec<P::Choice>,
    top: &mut Frame,
    frames: &mut Vec<Frame>,
    mut descend: bool,
    run: &mut Run,
) -> Result<Halt, P::Error> {
    let Frame { mut taken, mut end } = *top;
    let (mut allowance, mut withheld) = (run.allowance, 0);
    let skips_solutions = !run.halts_at_solutions && !run.extends_solutions;
    let halt = 'walk: loop {
        if descend {
            offered.truncate(end);
            problem.choices(state, |choice| offered.push(choice))?;
            descend = offered.len() > end;
        }
        if descend {
            frames.push(Frame { taken, end });
            (taken, end) = (end, offered.len());
        } else {
            loop {
                let Some(choice) = offered[..end].get(taken) else { break 'walk Halt::Finished };
                problem.undo(state, choice)?;
                taken += 1;
                if taken < end {
                    break;
                }
                Frame { taken, end } = frames.pop().unwrap_or_default();
            }
            if frames.len() < run.min_depth {
                withheld = std::mem::take(&mut allowance);
            }
        }
        // Solutions that are only counted take just this loop.
        let siblings = &offered[..end];
        descend = loop {
            let choice = &siblings[taken];
            problem.apply(state, choice)?;
            if allowance == 0 {
                break 'walk Halt::Arrived;
            }
            allowance -= 1;
            if !problem.is_solution(state)? {
                break true;
            }
            run.solutions += 1;
            if !skips_solutions {
                match run.halts_at_solutions {
                    true => break 'walk Halt::Solution,
                    false => break true,
                }
            }
            if taken + 1 >= end {
                break false;
            }
            problem.undo(state, choice)?;
            taken += 1;
        };
    };
    (*top, run.allowance) = (Frame { taken, end }, allowance + withheld);
    Ok(halt)
}
