//! Arrangements as tuples of the caller's items.

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use pyo3::{PyTraverseError, PyVisit};
use treewise::combinatorics::Cursor;

use crate::combinatorics::Items;

#[pyclass]
pub struct Tuples {
    cursor: Cursor,
    items: Items,
}

impl Tuples {
    pub fn new(py: Python<'_>, cursor: Cursor, items: Items) -> PyResult<Bound<'_, Self>> {
        Bound::new(py, Self { cursor, items })
    }
}

#[pymethods]
impl Tuples {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyTuple>>> {
        if self.cursor.given().is_multiple_of(0x1000) {
            py.check_signals()?;
        }
        self.cursor.advance().map(|arrangement| self.items.pick(py, arrangement)).transpose()
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        self.items.traverse(&visit)
    }
}
