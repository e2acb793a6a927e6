//! Arrangements as tuples of the caller's items.

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use pyo3::{PyTraverseError, PyVisit, ffi};
use treewise::combinatorics::Cursor;

pub fn pick<'py>(items: &Bound<'py, PyAny>, arrangement: &[u32]) -> PyResult<Bound<'py, PyAny>> {
    let picked = arrangement.iter().map(|&index| items.get_item(index));
    Ok(PyTuple::new(items.py(), picked.collect::<PyResult<Vec<_>>>()?)?.into_any())
}

/// A tuple given out earlier.
#[derive(Default)]
struct Spare {
    tuple: Option<Py<PyAny>>,
    len: usize,
    /// How many of its leading places still match the cursor.
    current: usize,
}

/// Like `itertools`, it refills a tuple that nobody else holds. A `for` loop still holds the last
/// one when it asks for the next, so two take turns.
#[pyclass]
pub struct Tuples {
    cursor: Cursor,
    items: Py<PyAny>,
    /// The items, unless they are a long range.
    listed: Vec<Py<PyAny>>,
    spares: [Spare; 2],
    refills: bool,
    holds_containers: bool,
}

impl Tuples {
    pub fn new(cursor: Cursor, items: Bound<'_, PyAny>) -> Self {
        let listed: Vec<_> = items
            .cast::<PyTuple>()
            .map_or(Vec::new(), |items| items.iter().map(Bound::unbind).collect());
        // SAFETY: these are live objects, so each has a type.
        let is_container =
            |item: &Py<PyAny>| unsafe { ffi::PyType_IS_GC(ffi::Py_TYPE(item.as_ptr())) != 0 };
        Self {
            cursor,
            // From 3.14 on a tuple remembers its hash, which no public call resets.
            refills: !listed.is_empty() && items.py().version_info() < (3, 14),
            holds_containers: listed.iter().any(is_container),
            items: items.unbind(),
            listed,
            spares: Default::default(),
        }
    }
}

#[pymethods]
impl Tuples {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<Py<PyAny>>> {
        let given = self.cursor.given();
        if given.is_multiple_of(0x1000) {
            py.check_signals()?;
        }
        if self.cursor.advance().is_none() {
            return Ok(None);
        }
        let (arrangement, unchanged) = (self.cursor.latest(), self.cursor.unchanged());
        self.spares.iter_mut().for_each(|spare| spare.current = spare.current.min(unchanged));
        let spare = &mut self.spares[given as usize % 2];
        if let Some(tuple) = &spare.tuple
            && spare.len == arrangement.len()
            // SAFETY: it is a live object.
            && unsafe { ffi::Py_REFCNT(tuple.as_ptr()) } == 1
        {
            // SAFETY: nothing else can see this tuple, and each place is within it. The items that
            // leave stay alive in `listed`, so no Python code runs.
            unsafe {
                for (place, &index) in arrangement.iter().enumerate().skip(spare.current) {
                    let item = self.listed[index as usize].as_ptr();
                    let old = ffi::PyTuple_GET_ITEM(tuple.as_ptr(), place as isize);
                    ffi::Py_INCREF(item);
                    ffi::PyTuple_SET_ITEM(tuple.as_ptr(), place as isize, item);
                    ffi::Py_DECREF(old);
                }
                // The collector stops tracking a tuple that holds only plain values.
                if self.holds_containers && ffi::PyObject_GC_IsTracked(tuple.as_ptr()) == 0 {
                    ffi::PyObject_GC_Track(tuple.as_ptr().cast());
                }
            }
            spare.current = spare.len;
            return Ok(Some(tuple.clone_ref(py)));
        }
        let tuple = match self.listed.is_empty() {
            true => pick(self.items.bind(py), arrangement)?,
            false => {
                PyTuple::new(py, arrangement.iter().map(|&index| &self.listed[index as usize]))?
                    .into_any()
            }
        };
        if self.refills {
            if let Some(old) = spare.tuple.replace(tuple.clone().unbind()) {
                old.drop_ref(py);
            }
            (spare.len, spare.current) = (arrangement.len(), arrangement.len());
        }
        Ok(Some(tuple.unbind()))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        let spares = self.spares.iter().flat_map(|spare| &spare.tuple);
        self.listed
            .iter()
            .chain(spares)
            .chain([&self.items])
            .try_for_each(|object| visit.call(object))
    }
}
