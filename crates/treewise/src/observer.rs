/// Receives the steps of an algorithm while it runs. Any `FnMut(Step)` is one.
pub trait Observer<Step> {
    /// False where steps are dropped, so that an algorithm can skip work that only describes them.
    const LISTENS: bool = true;

    /// Takes the next step.
    fn observe(&mut self, step: Step);
}

/// The observer that drops every step, and so compiles away.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unobserved;

impl<Step> Observer<Step> for Unobserved {
    const LISTENS: bool = false;

    #[inline(always)]
    fn observe(&mut self, _: Step) {}
}

impl<Step, F: FnMut(Step)> Observer<Step> for F {
    #[inline]
    fn observe(&mut self, step: Step) {
        self(step);
    }
}
