//! Budgets, cancellation and progress for long calls.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

/// The most threads that the command and the Python package start.
#[doc(hidden)]
pub const MAX_THREADS: usize = 1024;

/// Why a call gave up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Stop {
    /// [`Control::cancel`] was called.
    Cancelled,
    /// The time ran out.
    Timeout,
    /// The node budget ran out.
    Nodes,
    /// The memory budget ran out.
    Memory,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Cancelled => "cancelled",
            Self::Timeout => "the time ran out",
            Self::Nodes => "the node budget ran out",
            Self::Memory => "the memory budget ran out",
        })
    }
}

impl std::error::Error for Stop {}

/// How far a long call has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// What it is doing, for people to read.
    pub stage: &'a str,
    /// Units of work finished in this stage.
    pub done: u64,
    /// Units of work in this stage, where known.
    pub total: Option<u64>,
}

type Listener = Arc<dyn Fn(Progress<'_>) + Send + Sync>;

/// The budget of one job, shared by every call and thread that is given it. The default has no limits.
///
/// A clone belongs to the same job: it shares the cancellation and the count of nodes spent.
///
/// ```
/// use std::time::Duration;
/// let control = treewise::Control::new().timeout(Duration::from_secs(60));
/// assert!(control.check().is_ok());
/// control.cancel();
/// assert!(control.check().is_err());
/// ```
#[derive(Clone, Default)]
pub struct Control {
    shared: Arc<Shared>,
    deadline: Option<Instant>,
    max_nodes: Option<u64>,
    max_memory: Option<usize>,
    listener: Option<Listener>,
}

#[derive(Debug, Default)]
struct Shared {
    cancelled: AtomicBool,
    nodes_spent: AtomicU64,
}

impl fmt::Debug for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Control")
            .field("cancelled", &self.shared.cancelled)
            .field("deadline", &self.deadline)
            .field("max_nodes", &self.max_nodes)
            .field("nodes_spent", &self.shared.nodes_spent)
            .field("max_memory", &self.max_memory)
            .finish_non_exhaustive()
    }
}

impl Control {
    /// No limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives up `limit` from now. Bare WebAssembly has no clock, and so lacks this method.
    #[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
    pub fn timeout(mut self, limit: std::time::Duration) -> Self {
        self.deadline = Instant::now().checked_add(limit);
        self
    }

    /// Gives up after `nodes` search nodes. Each further thread may overshoot by a few thousand.
    pub fn max_nodes(mut self, nodes: u64) -> Self {
        self.max_nodes = Some(nodes);
        self
    }

    /// Gives up rather than hold more than about `bytes` in tables.
    pub fn max_memory(mut self, bytes: usize) -> Self {
        self.max_memory = Some(bytes);
        self
    }

    /// Sends progress to `listener`, from any thread that does the work.
    pub fn on_progress(mut self, listener: impl Fn(Progress<'_>) + Send + Sync + 'static) -> Self {
        self.listener = Some(Arc::new(listener));
        self
    }

    /// Stops the job soon. Call it from any thread.
    pub fn cancel(&self) {
        self.shared.cancelled.store(true, Relaxed);
    }

    /// Fails if the job is cancelled or out of time. Reads the clock only under a timeout.
    pub fn check(&self) -> Result<(), Stop> {
        if self.shared.cancelled.load(Relaxed) {
            Err(Stop::Cancelled)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Stop::Timeout)
        } else {
            Ok(())
        }
    }

    /// Fails if holding `bytes` would pass the memory budget.
    #[doc(hidden)]
    pub fn check_memory(&self, bytes: usize) -> Result<(), Stop> {
        match self.max_memory {
            Some(budget) if bytes > budget => Err(Stop::Memory),
            _ => Ok(()),
        }
    }

    /// The same job, for a side search that may spend at most `nodes` more.
    pub(crate) fn capped(&self, nodes: u64) -> Self {
        let cap = self.shared.nodes_spent.load(Relaxed).saturating_add(nodes);
        self.clone().max_nodes(cap.min(self.max_nodes.unwrap_or(u64::MAX)))
    }

    /// Whether a timeout or node budget will end the job.
    pub(crate) fn is_bounded(&self) -> bool {
        self.deadline.is_some() || self.max_nodes.is_some()
    }

    /// Tells the listener, if any, how far `stage` has come.
    pub(crate) fn report(&self, stage: &str, done: u64, total: Option<u64>) {
        if let Some(listener) = &self.listener {
            listener(Progress { stage, done, total });
        }
    }

    /// A node counter for one thread's inner loop.
    #[doc(hidden)]
    pub fn meter(&self) -> Meter<'_> {
        Meter { control: self, granted: 0, left: 0, settled: 0, renewed: None }
    }
}

/// Counts one thread's nodes against a [`Control`], which it consults every few thousand nodes, or
/// under a timeout about every millisecond if they are slow.
#[doc(hidden)]
pub struct Meter<'a> {
    control: &'a Control,
    granted: u64,
    left: u64,
    settled: u64,
    /// When the batch began, under a timeout.
    renewed: Option<Instant>,
}

impl Meter<'_> {
    const BATCH: u64 = 4096;

    /// Counts one node, or fails if the job must stop. O(1).
    #[inline(always)]
    pub fn tick(&mut self) -> Result<(), Stop> {
        if self.left == 0 {
            self.renew()?;
        }
        self.left -= 1;
        Ok(())
    }

    /// How many nodes, at least one, a loop may count in a register before it must [`spend`](Self::spend)
    /// them and ask again. Fails if the job must stop.
    pub fn allowance(&mut self) -> Result<u64, Stop> {
        if self.left == 0 {
            self.renew()?;
        }
        Ok(self.left)
    }

    /// Counts `nodes` of the [`allowance`](Self::allowance).
    pub fn spend(&mut self, nodes: u64) {
        self.left -= nodes;
    }

    /// The nodes counted so far.
    pub fn nodes(&self) -> u64 {
        self.settled + self.granted - self.left
    }

    #[cold]
    fn renew(&mut self) -> Result<(), Stop> {
        let (batch, spent) = (self.next_batch(), self.settle());
        self.control.check()?;
        let remaining = self.control.max_nodes.map_or(u64::MAX, |max| max.saturating_sub(spent));
        if remaining == 0 {
            return Err(Stop::Nodes);
        }
        self.granted = remaining.min(batch);
        self.left = self.granted;
        Ok(())
    }

    fn next_batch(&mut self) -> u64 {
        if self.control.deadline.is_none() {
            return Self::BATCH;
        }
        let now = Instant::now();
        let micros = self.renewed.replace(now).map_or(0, |then| (now - then).as_micros() as u64);
        (self.granted * 1000 / micros.max(125)).clamp(1, Self::BATCH)
    }

    /// Charges this batch to the job, and returns the job's total.
    fn settle(&mut self) -> u64 {
        let used = self.granted - self.left;
        self.settled += used;
        (self.granted, self.left) = (0, 0);
        self.control.shared.nodes_spent.fetch_add(used, Relaxed) + used
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.settle();
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_node_budget_is_exact_and_shared_between_calls() {
        let control = Control::new().max_nodes(10_000);
        let mut first = control.meter();
        (0..5000).for_each(|_| first.tick().unwrap());
        drop(first);
        let mut second = control.meter();
        while second.tick().is_ok() {}
        assert_eq!((second.nodes(), second.tick()), (5000, Err(Stop::Nodes)));
    }

    #[test]
    fn slow_nodes_do_not_put_off_a_timeout() {
        let control = Control::new().timeout(Duration::from_millis(20));
        let mut meter = control.meter();
        while meter.tick().is_ok() {
            std::thread::sleep(Duration::from_millis(2));
        }
        assert!(meter.nodes() <= 11, "{}", meter.nodes());
    }

    #[test]
    fn each_limit_names_itself() {
        assert_eq!(Control::new().timeout(Duration::ZERO).check(), Err(Stop::Timeout));
        assert_eq!(Control::new().timeout(Duration::MAX).check(), Ok(()));
        assert_eq!(Control::new().max_memory(10).check_memory(11), Err(Stop::Memory));
    }
}
