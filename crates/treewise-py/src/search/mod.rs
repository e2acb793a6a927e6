//! Search over Python callables. These calls keep the GIL, which the callables need.

mod backtrack;
mod paths;

pub use backtrack::Backtrack;
pub use paths::search;

use pyo3::prelude::*;
use pyo3::types::PyList;
use treewise::{Control, Error};

use crate::error::Result;
use crate::run::Budget;

fn budget(timeout: Option<f64>, max_nodes: Option<u64>) -> Result<Control> {
    Ok(Budget(timeout, None).control()?.max_nodes(max_nodes.unwrap_or(u64::MAX)))
}

/// Comes before each expansion: a callable can be too slow for the library's occasional checks.
fn keep_going(py: Python<'_>, control: &Control) -> Result<()> {
    py.check_signals()?;
    Ok(control.check().map_err(Error::from)?)
}

/// Visits what a callable returned. Mostly that is a short list, which needs no iterator.
#[inline(always)]
fn each<'py>(
    items: &Bound<'py, PyAny>,
    mut visit: impl FnMut(Bound<'py, PyAny>) -> Result<()>,
) -> Result<()> {
    match items.cast_exact::<PyList>() {
        Ok(list) => list.iter().try_for_each(visit),
        Err(_) => crate::numbering::each(items, |_, item| visit(item)),
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Backtrack>()?;
    module.add_function(wrap_pyfunction!(search, module)?)
}
