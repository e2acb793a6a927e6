//! The running total of a count.

use std::collections::BTreeMap;

/// The sum of the first `done` tasks. Tasks finish in any order, but a checkpoint holds only an
/// unbroken prefix of them.
#[derive(Default)]
pub struct PrefixSum {
    pub done: usize,
    pub sum: u64,
    /// For runs of tasks that finished early, by their first task: their length and sum.
    ahead: BTreeMap<usize, (usize, u64)>,
}

impl PrefixSum {
    /// Adds the `sum` of `tasks` tasks from `first` on.
    pub fn add(&mut self, first: usize, tasks: usize, sum: u64) {
        self.ahead.insert(first, (tasks, sum));
        while let Some((tasks, sum)) = self.ahead.remove(&self.done) {
            self.done += tasks;
            self.sum += sum;
        }
    }
}
