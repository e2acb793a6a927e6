use std::cell::RefCell;

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use pyo3::{PyTraverseError, PyVisit};
use treewise::Control;
use treewise::search::{self, Choices, Solutions};
use treewise::shard::Shard;

use super::{budget, each, holds, keep_going, label};
use crate::error::{Failure, Result, bad_input};
use crate::explanation::Explanation;

struct Choice(Py<PyAny>);

impl Clone for Choice {
    fn clone(&self) -> Self {
        Self(Python::attach(|py| self.0.clone_ref(py)))
    }
}

/// The state, `choices`, `apply`, `undo` and `is_solution`.
type Callables = [Py<PyAny>; 5];

/// The one state is Python's own, changed in place. That is sound because one walk runs at a time,
/// and each walk that only measures the tree undoes all its choices.
struct Problem(Callables, Control);

impl Choices for Problem {
    type State = ();
    type Choice = Choice;
    type Error = Failure;

    fn choices(&self, (): &(), mut offer: impl FnMut(Self::Choice)) -> Result<()> {
        let Self([state, choices, ..], control) = self;
        Python::attach(|py| {
            keep_going(py, control)?;
            each(&choices.bind(py).call1((state,))?, control, |choice| {
                offer(Choice(choice.unbind()));
                Ok(())
            })
        })
    }

    fn apply(&self, (): &mut (), choice: &Self::Choice) -> Result<()> {
        let Self([state, _, apply, ..], _) = self;
        Ok(Python::attach(|py| apply.bind(py).call1((state, &choice.0)).map(drop))?)
    }

    fn undo(&self, (): &mut (), choice: &Self::Choice) -> Result<()> {
        let Self([state, .., undo, _], _) = self;
        Ok(Python::attach(|py| undo.bind(py).call1((state, &choice.0)).map(drop))?)
    }

    fn is_solution(&self, (): &()) -> Result<bool> {
        let Self([state, .., is_solution], _) = self;
        Ok(Python::attach(|py| holds(is_solution.bind(py), state.bind(py)))?)
    }
}

/// Keeps the choices that are applied, so that they can be undone however a search ends.
struct Logged(Problem, RefCell<Vec<Choice>>);

impl Choices for Logged {
    type State = ();
    type Choice = Choice;
    type Error = Failure;

    fn choices(&self, (): &(), offer: impl FnMut(Choice)) -> Result<()> {
        self.0.choices(&(), offer)
    }

    fn apply(&self, (): &mut (), choice: &Choice) -> Result<()> {
        self.0.apply(&mut (), choice).map(|()| self.1.borrow_mut().push(choice.clone()))
    }

    fn undo(&self, (): &mut (), choice: &Choice) -> Result<()> {
        self.0.undo(&mut (), choice).map(|()| _ = self.1.borrow_mut().pop())
    }

    fn is_solution(&self, (): &()) -> Result<bool> {
        self.0.is_solution(&())
    }
}

type Walk<'a> = Solutions<'a, Problem>;

self_cell::self_cell! {
    struct Owned {
        owner: Problem,
        #[covariant]
        dependent: Walk,
    }
}

#[pyclass(generic)]
pub struct Backtrack {
    owned: Owned,
    shard: Shard,
    extend_solutions: bool,
    /// After an exception, it is unknown which choices are applied.
    has_failed: bool,
}

#[pymethods]
impl Backtrack {
    #[new]
    fn new(
        callables: Callables,
        shard: (u64, u64),
        extend_solutions: bool,
        timeout: Option<f64>,
        max_nodes: Option<u64>,
    ) -> Result<Self> {
        let shard = Shard::new(shard.0, shard.1)?;
        let owned = Owned::try_new(Problem(callables, budget(timeout, max_nodes)?), |problem| {
            let search = search::Backtrack::new(problem, ()).extend_solutions(extend_solutions);
            search.control(&problem.1).shard(shard).solutions()
        })?;
        Ok(Self { owned, shard, extend_solutions, has_failed: false })
    }

    /// The search tree, from the start and up to `limit` solutions. The state is left as it was.
    #[pyo3(signature = (*, limit = None, timeout = None))]
    fn explain(
        &mut self,
        py: Python<'_>,
        limit: Option<u64>,
        timeout: Option<f64>,
    ) -> Result<Explanation> {
        if self.has_failed {
            return Err(bad_input("this search has failed midway; explain a new one"));
        }
        let callables = self.owned.borrow_owner().0.each_ref().map(|object| object.clone_ref(py));
        let logged = Logged(Problem(callables, budget(timeout, None)?), RefCell::default());
        let Logged(problem, log) = &logged;
        let undo_all =
            |applied: &[Choice]| applied.iter().rev().try_for_each(|c| problem.undo(&mut (), c));
        let applied = self.owned.borrow_dependent().applied();

        self.has_failed = true;
        undo_all(&applied)?;
        let search = search::Backtrack::new(&logged, ()).extend_solutions(self.extend_solutions);
        let explained = search
            .control(&problem.1)
            .shard(self.shard)
            .explain(limit, |choice| label(choice.0.bind(py)));
        undo_all(&log.take())?;
        applied.iter().try_for_each(|choice| problem.apply(&mut (), choice))?;
        self.has_failed = false;
        explained.map(Explanation)
    }

    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> Result<Option<Bound<'py, PyTuple>>> {
        let Some(found) = self.owned.with_dependent_mut(|_, walk| walk.next()) else {
            return Ok(None);
        };
        self.has_failed |= found.is_err();
        Ok(Some(PyTuple::new(py, found?.choices.iter().map(|choice| &choice.0))?))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> std::result::Result<(), PyTraverseError> {
        self.owned.borrow_owner().0.iter().try_for_each(|object| visit.call(object))
    }
}
