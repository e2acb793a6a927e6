//! Search over Python callables. These calls keep the GIL, which the callables need.

mod backtrack;
mod paths;

pub use backtrack::Backtrack;
pub use paths::search;

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyList, PyString};
use treewise::search::{MAX_SUCCESSORS, too_many_successors};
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

/// Visits what a callable returned. Mostly that is a short list; any other iterable may be endless.
#[inline(always)]
fn each<'py>(
    items: &Bound<'py, PyAny>,
    control: &Control,
    mut visit: impl FnMut(Bound<'py, PyAny>) -> Result<()>,
) -> Result<()> {
    if let Ok(list) = items.cast_exact::<PyList>() {
        return list.iter().try_for_each(visit);
    }
    for (number, item) in items.try_iter()?.enumerate() {
        if number == MAX_SUCCESSORS {
            return Err(too_many_successors().into());
        }
        keep_going(items.py(), control)?;
        visit(item?)?;
    }
    Ok(())
}

/// Whether `test` holds of `state`. A bound comparison such as `"c".__eq__` gives `NotImplemented`
/// for another type, which is truthy; the operator would go on to ask the other side.
#[inline(always)]
fn holds(test: &Bound<'_, PyAny>, state: &Bound<'_, PyAny>) -> PyResult<bool> {
    let verdict = test.call1((state,))?;
    match verdict.cast_exact::<PyBool>() {
        Ok(verdict) => Ok(verdict.is_true()),
        Err(_) if verdict.is(test.py().NotImplemented()) => compare_in_full(test, state),
        Err(_) => verdict.is_truthy(),
    }
}

#[cold]
fn compare_in_full(test: &Bound<'_, PyAny>, state: &Bound<'_, PyAny>) -> PyResult<bool> {
    let (Some(own), Some(name)) = (test.getattr_opt("__self__")?, test.getattr_opt("__name__")?)
    else {
        return Ok(false);
    };
    match name.extract::<String>()?.as_str() {
        "__eq__" => own.eq(state),
        "__ne__" => own.ne(state),
        "__lt__" => own.lt(state),
        "__le__" => own.le(state),
        "__gt__" => own.gt(state),
        "__ge__" => own.ge(state),
        _ => Ok(false),
    }
}

/// What a picture calls a state or a choice: text as it is, and anything else by its `repr`.
fn label(object: &Bound<'_, PyAny>) -> String {
    if object.is_instance_of::<PyString>() { object.to_string() } else { format!("{object:?}") }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Backtrack>()?;
    module.add_function(wrap_pyfunction!(search, module)?)
}
