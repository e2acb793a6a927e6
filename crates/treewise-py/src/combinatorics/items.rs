//! Between arrangements and the caller's tuples or dicts.

use std::collections::HashMap;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyMapping, PyTuple};
use pyo3::{PyTraverseError, PyVisit, ffi};
use treewise::InputKind;
use treewise::combinatorics::Pool;

use super::axis::Axis;
use crate::error::Result;

/// The items of a space, which its slices and iterators share.
#[pyclass(frozen)]
pub struct Items {
    /// The places take their items from each of these in turn.
    pub axes: Vec<Axis>,
    /// The names of the axes, if arrangements are dicts.
    pub keys: Option<Py<PyTuple>>,
}

/// The indices of the caller's arrangement.
pub struct Indices {
    pub cells: Vec<u32>,
    /// An item in it that has equals, as the caller would write it.
    pub tied: Option<String>,
}

impl Items {
    /// Makes [`pick`](Self::pick) quicker, for many calls.
    pub fn prepare(&self, py: Python<'_>) {
        self.axes.iter().for_each(|axis| axis.prepare(py));
    }

    /// What `arrangement` stands for.
    #[inline]
    pub fn pick<'py>(&self, py: Python<'py>, arrangement: &[u32]) -> PyResult<Bound<'py, PyAny>> {
        let tuple = match self.packed(py, arrangement) {
            Some(tuple) => tuple?,
            None => self.assembled(py, arrangement)?,
        };
        let Some(keys) = &self.keys else { return Ok(tuple) };
        let named = PyDict::new(py);
        for (key, item) in
            keys.bind(py).iter_borrowed().zip(tuple.cast::<PyTuple>()?.iter_borrowed())
        {
            named.set_item(key, item)?;
        }
        Ok(named.into_any())
    }

    /// A short tuple of listed items, in one call. The stable ABI otherwise takes a call for each.
    #[inline]
    fn packed<'py>(
        &self,
        py: Python<'py>,
        arrangement: &[u32],
    ) -> Option<PyResult<Bound<'py, PyAny>>> {
        let mut items = [std::ptr::null_mut::<ffi::PyObject>(); 16];
        let places = items.get_mut(..arrangement.len())?.iter_mut().zip(arrangement);
        if let [axis] = &self.axes[..] {
            let listed = axis.listed()?;
            places.for_each(|(item, &index)| *item = listed[index as usize].as_ptr());
        } else {
            for ((item, &index), axis) in places.zip(self.axes.iter().cycle()) {
                *item = axis.listed()?[index as usize].as_ptr();
            }
        }
        let ([a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p], length) = (items, arrangement.len());
        // SAFETY: it reads only the first `length` pointers, to objects that the axes keep alive,
        // and returns a new reference or sets an error.
        Some(unsafe {
            let tuple =
                ffi::PyTuple_Pack(length as isize, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p);
            Bound::from_owned_ptr_or_err(py, tuple)
        })
    }

    fn assembled<'py>(&self, py: Python<'py>, mut cells: &[u32]) -> PyResult<Bound<'py, PyAny>> {
        if let [axis] = &self.axes[..]
            && let Some(listed) = axis.listed()
        {
            return Ok(PyTuple::new(py, cells.iter().map(|&at| &listed[at as usize]))?.into_any());
        }
        let mut items = Vec::with_capacity(cells.len());
        for axis in self.axes.iter().cycle() {
            let Some(own) = cells.split_off(..axis.cells) else { break };
            items.push(axis.get(py, own)?);
        }
        Ok(PyTuple::new(py, items)?.into_any())
    }

    /// Fails at the first of `arrangement` that is not an item. Unless items are `replaced`, equal
    /// ones that were kept apart are used up in turn.
    pub fn indices(&self, arrangement: &Bound<'_, PyAny>, replaced: bool) -> Result<Indices> {
        let missing = |cause: String| InputKind::NotFound.because(cause);
        let mut in_order = arrangement.clone();
        if let Some(keys) = self.keys.as_ref().map(|keys| keys.bind(arrangement.py())) {
            let stranger = || missing(format!("it must be a dict with the keys {keys:?}"));
            let named = arrangement.cast::<PyMapping>().map_err(|_| stranger())?;
            let values = keys.iter().map(|key| named.get_item(key).ok());
            let values =
                values.collect::<Option<Vec<_>>>().filter(|_| named.len().ok() == Some(keys.len()));
            in_order = PyTuple::new(arrangement.py(), values.ok_or_else(stranger)?)?.into_any();
        }
        let (mut cells, mut tied, mut used) = (Vec::with_capacity(64), None, HashMap::new());
        let mut axes = self.axes.iter().cycle();
        for item in in_order.try_iter()?.take(Pool::MAX_ITEMS + 1) {
            let item = item?;
            let stranger = || missing(format!("{item:?} is not one of the items"));
            let axis = axes.next().ok_or_else(stranger)?;
            if !axis.push_index(&item, &mut cells)? {
                return Err(stranger().into());
            }
            let index = cells.last_mut().expect("it was pushed");
            if let Some(equals) = axis.equals(*index) {
                tied.get_or_insert_with(|| format!("{item:?}"));
                let turn: &mut usize = used.entry(*index).or_default();
                *index = *equals.get(*turn).unwrap_or(index);
                *turn += usize::from(!replaced);
            }
        }
        Ok(Indices { cells, tied })
    }
}

#[pymethods]
impl Items {
    fn __traverse__(&self, visit: PyVisit<'_>) -> std::result::Result<(), PyTraverseError> {
        self.axes.iter().try_for_each(|axis| axis.traverse(&visit))?;
        visit.call(&self.keys)
    }
}
