//! A count of work, which unlike time is the same on every machine. A step is about a nanosecond.

use crate::Control;
use crate::control::{Meter, Stop};

/// Steps of work that count as one node of the caller's budget.
const STEPS_PER_NODE: u64 = 1 << 10;
const STEPS_PER_CHECK: u64 = 1 << 18;
const NODES_PER_REPORT: u64 = 1 << 14;

pub(super) struct Budget<'a> {
    pub control: &'a Control,
    /// What the progress listener is told.
    pub stage: &'static str,
    /// None in a branch, which is charged afterwards.
    meter: Option<Meter<'a>>,
    spent: u64,
    limit: u64,
    slowdown: u64,
}

impl<'a> Budget<'a> {
    /// Limited only by `control`, until [`allow`](Self::allow) is called.
    pub fn new(control: &'a Control) -> Self {
        let stage = "reducing the graph";
        Self {
            control,
            stage,
            meter: Some(control.meter()),
            spent: 0,
            limit: u64::MAX,
            slowdown: 1,
        }
    }

    pub fn allow(&mut self, steps: u64) {
        self.limit = self.spent.saturating_add(steps);
    }

    /// Makes steps count more in a graph whose `edges` outgrow the CPU's caches.
    pub fn work_on(&mut self, edges: usize) {
        self.slowdown = (edges >> 14).max(2).ilog2().into();
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    pub fn left(&self) -> u64 {
        self.limit.saturating_sub(self.spent)
    }

    /// For work on another thread. It watches the clock and the limit, but not the caller's count of
    /// nodes, on which threads would race.
    pub fn branch(&self) -> Self {
        Self { meter: None, ..*self }
    }

    /// Spends what the longer of two branches did, as they ran side by side.
    pub fn charge(&mut self, branches: [Self; 2]) -> Result<(), Stop> {
        self.advance_to(branches[0].spent.max(branches[1].spent))
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<(), Stop> {
        self.advance_to(self.spent + steps as u64 * self.slowdown)
    }

    #[inline]
    fn advance_to(&mut self, spent: u64) -> Result<(), Stop> {
        let before = std::mem::replace(&mut self.spent, spent);
        match &mut self.meter {
            None if before / STEPS_PER_CHECK < spent / STEPS_PER_CHECK => self.control.check()?,
            None => {}
            Some(meter) => {
                while meter.nodes() < spent / STEPS_PER_NODE {
                    meter.tick()?;
                    if meter.nodes().is_multiple_of(NODES_PER_REPORT) {
                        self.control.report(self.stage, meter.nodes(), None);
                    }
                }
            }
        }
        if spent >= self.limit { Err(Stop::Nodes) } else { Ok(()) }
    }
}
