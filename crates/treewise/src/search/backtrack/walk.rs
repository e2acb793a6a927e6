//! The one depth-first walk behind listing, counting, splitting and explaining.

use super::Choices;

/// What a walk does at a node.
pub(super) enum Flow<T> {
    /// Goes on to its children.
    Descend,
    /// Goes on past them.
    Skip,
    /// Stays there, and returns this.
    Pause(T),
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

    /// Leaves the current node, for its children if `descend`, and shows `visit` each further node
    /// and its depth. Returns `None` when it is back at the root.
    #[inline(always)]
    pub fn advance<T>(
        &mut self,
        problem: &P,
        descend: bool,
        visit: impl FnMut(&P::State, usize) -> Result<Flow<T>, P::Error>,
    ) -> Result<Option<T>, P::Error> {
        let Self { state, offered, top, frames } = self;
        advance(problem, state, offered, top, frames, descend, visit)
    }
}

/// With each part as an argument of its own, the compiler knows that none aliases the state.
#[inline(never)]
fn advance<P: Choices, T>(
    problem: &P,
    state: &mut P::State,
    offered: &mut Vec<P::Choice>,
    top: &mut Frame,
    frames: &mut Vec<Frame>,
    mut descend: bool,
    mut visit: impl FnMut(&P::State, usize) -> Result<Flow<T>, P::Error>,
) -> Result<Option<T>, P::Error> {
    let Frame { mut taken, mut end } = *top;
    loop {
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
                if end == 0 {
                    *top = Frame::default();
                    return Ok(None);
                }
                problem.undo(state, &offered[taken])?;
                if taken + 1 < end {
                    taken += 1;
                    break;
                }
                Frame { taken, end } = frames.pop().unwrap_or_default();
            }
        }
        // Leaves are the bulk of most trees, and take only this loop.
        let (siblings, depth) = (&offered[..end], frames.len());
        loop {
            let choice = &siblings[taken];
            problem.apply(state, choice)?;
            match visit(state, depth)? {
                Flow::Skip if taken + 1 < end => {
                    problem.undo(state, choice)?;
                    taken += 1;
                }
                Flow::Skip => break descend = false,
                Flow::Descend => break descend = true,
                Flow::Pause(reason) => {
                    *top = Frame { taken, end };
                    return Ok(Some(reason));
                }
            }
        }
    }
}
