//! Where a job runs, by the size of its graph.

use pyo3::prelude::*;
use treewise::{Control, Error};

use crate::error::Result;
use crate::run::{Budget, SIGNAL_INTERVAL};

/// Up to this many nodes and edges, a linear pass ends before the GIL has changed hands.
pub const TINY: usize = 4000;
/// Up to this many, it ends before anyone misses Ctrl-C.
const BRIEF: usize = 1 << 19;

/// Runs `work`, which is about linear in its `size`.
pub fn run_sized<T: Send + 'static>(
    py: Python<'_>,
    size: usize,
    work: impl FnOnce(&Control) -> treewise::Result<T> + Send + 'static,
) -> Result<T> {
    run_budgeted(py, size, Budget::default(), work)
}

/// The same, within a `budget`.
pub fn run_budgeted<T: Send + 'static>(
    py: Python<'_>,
    size: usize,
    budget: Budget,
    work: impl FnOnce(&Control) -> treewise::Result<T> + Send + 'static,
) -> Result<T> {
    if size > BRIEF {
        return budget.run_owned(py, work);
    }
    let control = budget.control()?;
    Ok(if size <= TINY { work(&control) } else { py.detach(|| work(&control)) }?)
}

/// Runs `work`, which starts no threads and is mostly, but not always, about linear in its `size`.
pub fn run_open_ended<T: Send + 'static>(
    py: Python<'_>,
    size: usize,
    budget: Budget,
    work: impl Fn(&Control) -> treewise::Result<T> + Send + Sync + 'static,
) -> Result<T> {
    if size <= TINY {
        return Ok(work(&budget.control()?)?);
    }
    // Waking a thread can take longer than the work, so it first gets a moment on this one.
    if size <= BRIEF / 8 && matches!(budget, Budget(None, None)) {
        match py.detach(|| work(&Control::new().timeout(SIGNAL_INTERVAL))) {
            Err(Error::GaveUp(_)) => {}
            outcome => return Ok(outcome?),
        }
    }
    budget.run_owned(py, work)
}
