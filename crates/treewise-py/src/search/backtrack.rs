use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use pyo3::{PyTraverseError, PyVisit};
use treewise::Control;
use treewise::search::{self, Choices, Solutions};
use treewise::shard::Shard;

use crate::error::{Failure, Result};
use crate::numbering::each;
use crate::run::Budget;

/// The one state is Python's own, changed in place. That is sound because one walk runs at a time,
/// and each walk that only measures the tree undoes all its choices.
#[derive(FromPyObject)]
pub struct Callables(Py<PyAny>, Py<PyAny>, Py<PyAny>, Py<PyAny>, Py<PyAny>);

impl Choices for Callables {
    type State = ();
    type Choice = Arc<Py<PyAny>>;
    type Error = Failure;

    fn choices(&self, (): &(), mut offer: impl FnMut(Self::Choice)) -> Result<()> {
        let Self(state, choices, ..) = self;
        Python::attach(|py| {
            py.check_signals()?;
            each(&choices.bind(py).call1((state,))?, |_, choice| {
                offer(Arc::new(choice.unbind()));
                Ok(())
            })
        })
    }

    fn apply(&self, (): &mut (), choice: &Self::Choice) -> Result<()> {
        let Self(state, _, apply, ..) = self;
        Ok(Python::attach(|py| apply.call1(py, (state, &**choice)).map(drop))?)
    }

    fn undo(&self, (): &mut (), choice: &Self::Choice) -> Result<()> {
        let Self(state, .., undo, _) = self;
        Ok(Python::attach(|py| undo.call1(py, (state, &**choice)).map(drop))?)
    }

    fn is_solution(&self, (): &()) -> Result<bool> {
        let Self(state, .., is_solution) = self;
        Ok(Python::attach(|py| is_solution.call1(py, (state,))?.is_truthy(py))?)
    }
}

type Walk<'a> = Solutions<'a, Callables>;

self_cell::self_cell! {
    struct Owned {
        owner: (Callables, Control),
        #[covariant]
        dependent: Walk,
    }
}

#[pyclass]
pub struct Backtrack(Owned);

#[pymethods]
impl Backtrack {
    #[new]
    fn new(
        callables: Callables,
        shard: (u64, u64),
        timeout: Option<f64>,
        max_nodes: Option<u64>,
    ) -> Result<Self> {
        let shard = Shard::new(shard.0, shard.1)?;
        let control = Budget(timeout, None).control()?.max_nodes(max_nodes.unwrap_or(u64::MAX));
        let owned = Owned::try_new((callables, control), |(callables, control)| {
            search::Backtrack::new(callables, ()).control(control).shard(shard).solutions()
        });
        owned.map(Self)
    }

    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> Result<Option<Bound<'py, PyTuple>>> {
        let Some(found) = self.0.with_dependent_mut(|_, walk| walk.next()) else { return Ok(None) };
        Ok(Some(PyTuple::new(py, found?.choices.iter().map(|choice| &**choice))?))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> std::result::Result<(), PyTraverseError> {
        let Callables(state, choices, apply, undo, is_solution) = &self.0.borrow_owner().0;
        [state, choices, apply, undo, is_solution]
            .into_iter()
            .try_for_each(|object| visit.call(object))
    }
}
