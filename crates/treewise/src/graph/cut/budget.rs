//! A count of work, which unlike time is the same on every machine.

use crate::Control;
use crate::control::{Meter, Stop};

/// Steps of work that count as one node of the caller's budget.
const STEPS_PER_NODE: u64 = 1 << 10;
const NODES_PER_REPORT: u64 = 1 << 14;

pub(super) struct Budget<'a> {
    pub control: &'a Control,
    meter: Meter<'a>,
    stage: &'static str,
    left: u64,
    unmetered: u64,
}

impl<'a> Budget<'a> {
    /// Limited only by `control`, until [`allow`](Self::allow) is called.
    pub fn new(control: &'a Control) -> Self {
        let stage = "reducing the graph";
        Self { control, meter: control.meter(), stage, left: u64::MAX, unmetered: 0 }
    }

    pub fn allow(&mut self, stage: &'static str, steps: u64) {
        (self.stage, self.left) = (stage, steps);
    }

    pub fn left(&self) -> u64 {
        self.left
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<(), Stop> {
        self.left = self.left.saturating_sub(steps as u64);
        self.unmetered += steps as u64;
        while self.unmetered >= STEPS_PER_NODE {
            self.meter.tick()?;
            self.unmetered -= STEPS_PER_NODE;
            if self.meter.nodes().is_multiple_of(NODES_PER_REPORT) {
                self.control.report(self.stage, self.meter.nodes(), None);
            }
        }
        if self.left == 0 { Err(Stop::Nodes) } else { Ok(()) }
    }
}
