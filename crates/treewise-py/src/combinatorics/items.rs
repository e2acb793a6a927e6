//! Between the caller's items and their indices.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyInt, PyRange, PyRangeMethods, PyTuple};
use pyo3::{PyTraverseError, PyVisit};
use treewise::Error;
use treewise::combinatorics::Pool;

use crate::error::{Result, bad_input};

/// A longer range is never spelled out, so that drawing from billions of numbers takes no memory.
const LONGEST_LISTED_RANGE: usize = 100_000;

/// The different items, numbered by first appearance. Equal ones are copies of the first.
pub struct Items {
    /// A range or a tuple.
    pub values: Py<PyAny>,
    indices: Indices,
}

enum Indices {
    Range { start: isize, step: isize, len: usize },
    Table { hashable: Py<PyDict>, others: Vec<u32> },
}

impl Items {
    pub fn new(given: &Bound<'_, PyAny>) -> Result<(Self, Pool)> {
        let (py, limit) = (given.py(), Pool::MAX_ITEMS);
        if let Ok(range) = given.cast::<PyRange>()
            && let (Ok(start), Ok(step), Ok(len)) = (range.start(), range.step(), range.len())
            && step.checked_mul(len as isize).and_then(|span| start.checked_add(span)).is_some()
        {
            let (values, indices) = (given.clone().unbind(), Indices::Range { start, step, len });
            return Ok((Self { values, indices }, Pool::Distinct(len)));
        }
        let too_many = || Error::Limit(format!("more items than the limit of {limit}")).into();
        if given.is_instance_of::<PyRange>() && !given.len().is_ok_and(|len| len <= limit) {
            return Err(too_many());
        }
        let mut all = Vec::new();
        for item in given.try_iter()? {
            if all.len() == limit {
                return Err(too_many());
            }
            all.push(item?);
        }
        let (hashable, mut others) = (PyDict::new(py), Vec::new());
        let mut values = Vec::with_capacity(all.len());
        let mut counts = Vec::with_capacity(all.len());
        for (position, item) in all.into_iter().enumerate() {
            if position % 0x1000 == 0xfff || !others.is_empty() {
                py.check_signals()?;
            }
            if let Some(index) = look_up(&hashable, &others, &values, &item)? {
                counts[index as usize] += 1;
                continue;
            }
            if hashable.set_item(&item, values.len()).is_err() {
                others.push(values.len() as u32);
            }
            values.push(item);
            counts.push(1);
        }
        let values = PyTuple::new(py, values)?.into_any().unbind();
        let indices = Indices::Table { hashable: hashable.unbind(), others };
        let are_distinct = counts.iter().all(|&count| count == 1);
        Ok((
            Self { values, indices },
            if are_distinct { counts.len().into() } else { counts.into() },
        ))
    }

    pub fn share(&self, py: Python<'_>) -> Self {
        let indices = match &self.indices {
            &Indices::Range { start, step, len } => Indices::Range { start, step, len },
            Indices::Table { hashable, others } => {
                Indices::Table { hashable: hashable.clone_ref(py), others: others.clone() }
            }
        };
        Self { values: self.values.clone_ref(py), indices }
    }

    /// Every item, or none if they are a long range.
    pub fn listed(&self, py: Python<'_>) -> PyResult<Vec<Py<PyAny>>> {
        let len = self.values.bind(py).len()?;
        let is_long = matches!(self.indices, Indices::Range { .. }) && len > LONGEST_LISTED_RANGE;
        Ok((0..if is_long { 0 } else { len as u32 }).map(|at| self.get(py, at).unbind()).collect())
    }

    pub fn pick<'py>(&self, py: Python<'py>, arrangement: &[u32]) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, arrangement.iter().map(|&index| self.get(py, index)))
    }

    #[inline]
    pub fn get<'py>(&self, py: Python<'py>, index: u32) -> Bound<'py, PyAny> {
        match self.indices {
            Indices::Range { start, step, .. } => {
                PyInt::new(py, start + step * index as isize).into_any()
            }
            Indices::Table { .. } => {
                self.values.bind(py).get_item(index).expect("it is an index of the tuple")
            }
        }
    }

    /// The index of each item of `arrangement`. Fails at the first that is not an item.
    pub fn indices(&self, arrangement: &Bound<'_, PyAny>) -> Result<Vec<u32>> {
        let mut indices = Vec::with_capacity(64);
        for item in arrangement.try_iter()?.take(Pool::MAX_ITEMS + 1) {
            let item = item?;
            let stranger = || bad_input(format!("{item:?} is not one of the items"));
            indices.push(self.index(&item)?.ok_or_else(stranger)?);
        }
        Ok(indices)
    }

    #[inline]
    fn index(&self, item: &Bound<'_, PyAny>) -> PyResult<Option<u32>> {
        let py = item.py();
        match &self.indices {
            &Indices::Range { start, step, len } => Ok(whole_number(item).and_then(|number| {
                let offset = number.checked_sub(start)?;
                let index = if step == 1 { offset } else { offset.checked_div(step)? };
                ((index as usize) < len && index * step == offset).then_some(index as u32)
            })),
            Indices::Table { hashable, others } => {
                look_up(hashable.bind(py), others, &self.tabled(py), item)
            }
        }
    }

    fn tabled<'py>(&self, py: Python<'py>) -> Vec<Bound<'py, PyAny>> {
        self.values.bind(py).cast::<PyTuple>().map_or(vec![], |values| values.iter().collect())
    }

    pub fn traverse(&self, visit: &PyVisit<'_>) -> std::result::Result<(), PyTraverseError> {
        if let Indices::Table { hashable, .. } = &self.indices {
            visit.call(hashable)?;
        }
        visit.call(&self.values)
    }
}

/// The integer that `item` equals, as `2.0` does.
#[inline]
fn whole_number(item: &Bound<'_, PyAny>) -> Option<isize> {
    item.extract().ok().or_else(|| {
        let number = item.extract::<f64>().ok()? as isize;
        item.eq(number).ok()?.then_some(number)
    })
}

fn look_up(
    hashable: &Bound<'_, PyDict>,
    others: &[u32],
    values: &[Bound<'_, PyAny>],
    item: &Bound<'_, PyAny>,
) -> PyResult<Option<u32>> {
    match hashable.get_item(item) {
        Ok(index) => return index.map(|index| index.extract()).transpose(),
        Err(error) if !error.is_instance_of::<PyTypeError>(item.py()) => return Err(error),
        Err(_) => {}
    }
    // An array's `==` gives an array, so those count as equal only to themselves.
    let yes = PyBool::new(item.py(), true);
    for &index in others {
        let other = &values[index as usize];
        if other.is(item) || other.rich_compare(item, pyo3::basic::CompareOp::Eq)?.is(yes) {
            return Ok(Some(index));
        }
    }
    Ok(None)
}
