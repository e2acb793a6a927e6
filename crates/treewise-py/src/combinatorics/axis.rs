//! One list of the caller's items, and their indices.

use std::collections::HashMap;
use std::sync::OnceLock;

use pyo3::basic::CompareOp;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{
    PyBool, PyDict, PyFrozenSet, PyInt, PyList, PyRange, PyRangeMethods, PySet, PyTuple,
};
use pyo3::{PyTraverseError, PyVisit};
use treewise::combinatorics::{Equal, Family, Pool, product};
use treewise::{Error, UBig};

use super::{Big, Space};
use crate::error::Result;

/// A longer range is never spelled out, so that drawing from billions of numbers takes no memory.
const LONGEST_LISTED_RANGE: usize = 100_000;

/// Items, numbered by first appearance.
pub struct Axis {
    /// A tuple, a range or a space.
    pub values: Py<PyAny>,
    pub length: UBig,
    /// How many cells of an arrangement an index takes.
    pub cells: usize,
    /// The items of a tuple, or of a short range once it is prepared.
    listed: OnceLock<Vec<Py<PyAny>>>,
    lookup: Lookup,
}

enum Lookup {
    Range {
        start: isize,
        step: isize,
        len: usize,
    },
    Table {
        hashable: Py<PyDict>,
        others: Vec<u32>,
        /// Equal items that were kept apart, by the first of them.
        equals: HashMap<u32, Vec<u32>>,
    },
    /// A space, or a range past machine words, which does its own lookups.
    Sequence,
}

impl Axis {
    /// The items `given`, and how many copies each has. `family` makes the family of their number.
    pub fn new(
        given: &Bound<'_, PyAny>,
        equal: Option<Equal>,
        family: impl Fn(usize) -> Family,
    ) -> Result<(Self, Pool)> {
        if let Some((axis, len)) = Self::of_range(given) {
            return Ok((axis, Pool::Distinct(len)));
        }
        let (py, all) = (given.py(), read(given)?);
        let (hashable, mut others, mut equals) = (PyDict::new(py), Vec::new(), HashMap::new());
        let (mut values, mut counts) =
            (Vec::with_capacity(all.len()), Vec::with_capacity(all.len()));
        let (total, mut equal) = (all.len(), equal);
        for (position, item) in all.into_iter().enumerate() {
            if position % 0x1000 == 0xfff || !others.is_empty() {
                py.check_signals()?;
            }
            let index = values.len() as u32;
            if let Some(first) = look_up(&hashable, &others, &values, &item)? {
                if equal.is_none() {
                    equal = Some(Equal::default_for(family(total), total, format!("{item:?}"))?);
                }
                if equal == Some(Equal::Merge) {
                    counts[first as usize] += 1;
                    continue;
                }
                equals.entry(first).or_insert_with(|| vec![first]).push(index);
            } else if hashable.set_item(&item, index).is_err() {
                others.push(index);
            }
            values.push(item.unbind());
            counts.push(1);
        }
        let pool = if values.len() == total { total.into() } else { Pool::Repeated(counts) };
        let lookup = Lookup::Table { hashable: hashable.unbind(), others, equals };
        Ok((Self::of_list(py, values, lookup)?, pool))
    }

    /// An axis of a product. A space or a range is never expanded.
    pub fn of_product(given: &Bound<'_, PyAny>, equal: Option<Equal>) -> Result<Self> {
        if let Some((axis, _)) =
            Self::of_range(given).filter(|&(_, len)| u32::try_from(len).is_ok())
        {
            return Ok(axis);
        }
        let length = if given.is_instance_of::<Space>() {
            given.getattr("size")?.extract::<Big>()?.0
        } else if given.is_instance_of::<PyRange>() {
            // `len` would overflow.
            given.call_method1("index", (given.get_item(-1)?,))?.extract::<Big>()?.0 + 1u8
        } else {
            return Ok(Self::new(given, equal, |_| Family::Product(1))?.0);
        };
        let (values, cells) = (given.clone().unbind(), product::cells(&length));
        Ok(Self { values, length, cells, listed: OnceLock::new(), lookup: Lookup::Sequence })
    }

    /// Items that are only ever picked.
    pub fn of_labels(given: &Bound<'_, PyAny>) -> Result<Self> {
        let values = read(given)?.into_iter().map(Bound::unbind).collect();
        Ok(Self::of_list(given.py(), values, Lookup::Sequence)?)
    }

    fn of_list(py: Python<'_>, listed: Vec<Py<PyAny>>, lookup: Lookup) -> PyResult<Self> {
        let values = PyTuple::new(py, &listed)?.into_any().unbind();
        Ok(Self { values, length: listed.len().into(), cells: 1, listed: listed.into(), lookup })
    }

    fn of_range(given: &Bound<'_, PyAny>) -> Option<(Self, usize)> {
        let range = given.cast::<PyRange>().ok()?;
        let len = range.len().ok()?;
        let (start, step) =
            if len == 0 { (0, 1) } else { (range.start().ok()?, range.step().ok()?) };
        start.checked_add(step.checked_mul(len as isize)?)?;
        let (values, lookup) = (given.clone().unbind(), Lookup::Range { start, step, len });
        Some((Self { values, length: len.into(), cells: 1, listed: OnceLock::new(), lookup }, len))
    }

    pub fn prepare(&self, py: Python<'_>) {
        if let Lookup::Range { start, step, len: len @ ..=LONGEST_LISTED_RANGE } = self.lookup {
            let number = |index| PyInt::new(py, start + step * index).into_any().unbind();
            self.listed.get_or_init(|| (0..len as isize).map(number).collect());
        }
    }

    #[inline]
    pub fn listed(&self) -> Option<&[Py<PyAny>]> {
        self.listed.get().map(Vec::as_slice)
    }

    /// The item whose index is in `cells`.
    #[inline]
    pub fn get<'py>(&self, py: Python<'py>, cells: &[u32]) -> PyResult<Bound<'py, PyAny>> {
        match (self.listed(), &self.lookup) {
            (Some(listed), _) => Ok(listed[cells[0] as usize].bind(py).clone()),
            (_, Lookup::Range { start, step, .. }) => {
                Ok(PyInt::new(py, start + step * cells[0] as isize).into_any())
            }
            _ => self.values.bind(py).get_item(Big(product::join_cells(cells))),
        }
    }

    /// Appends the first index of `item` to `cells`, and tells whether it has one.
    #[inline]
    pub fn push_index(&self, item: &Bound<'_, PyAny>, cells: &mut Vec<u32>) -> PyResult<bool> {
        let py = item.py();
        let index = match &self.lookup {
            &Lookup::Range { start, step, len } => whole_number(item).and_then(|number| {
                let offset = number.checked_sub(start)?;
                let index = if step == 1 { offset } else { offset.checked_div(step)? };
                ((index as usize) < len && index * step == offset).then_some(index as u32)
            }),
            Lookup::Table { hashable, others, .. } => {
                look_up(hashable.bind(py), others, self.listed().unwrap_or_default(), item)?
            }
            Lookup::Sequence => {
                let Some(index) = self.sequence_index(item)? else { return Ok(false) };
                let start = cells.len();
                cells.resize(start + self.cells, 0);
                product::split_cells(&index, &mut cells[start..]);
                return Ok(true);
            }
        };
        cells.extend(index);
        Ok(index.is_some())
    }

    fn sequence_index(&self, item: &Bound<'_, PyAny>) -> PyResult<Option<UBig>> {
        let (py, mut item) = (item.py(), item.clone());
        let values = self.values.bind(py);
        if values.is_instance_of::<PyRange>() {
            // A range looks for anything but an `int` one number at a time.
            match py.get_type::<PyInt>().call1((&item,)) {
                Ok(whole) if whole.eq(&item)? => item = whole,
                _ => return Ok(None),
            }
        } else if !values.contains(&item)? {
            return Ok(None);
        }
        match values.call_method1("index", (item,)) {
            Err(error) if error.get_type(py).is(py.get_type::<PyValueError>()) => Ok(None),
            index => Ok(Some(index?.extract::<Big>()?.0)),
        }
    }

    /// The items that equal the one at `first`, if it was kept apart from some.
    #[inline]
    pub fn equals(&self, first: u32) -> Option<&[u32]> {
        let Lookup::Table { equals, .. } = &self.lookup else { return None };
        equals.get(&first).map(Vec::as_slice)
    }

    pub fn keeps_equals(&self) -> bool {
        matches!(&self.lookup, Lookup::Table { equals, .. } if !equals.is_empty())
    }

    pub fn traverse(&self, visit: &PyVisit<'_>) -> std::result::Result<(), PyTraverseError> {
        if let Lookup::Table { hashable, .. } = &self.lookup {
            visit.call(hashable)?;
        }
        self.listed().into_iter().flatten().try_for_each(|item| visit.call(item))?;
        visit.call(&self.values)
    }
}

/// The items of an iterable. A set is sorted if it can be, as its order differs between processes.
fn read<'py>(given: &Bound<'py, PyAny>) -> Result<Vec<Bound<'py, PyAny>>> {
    let limit = Pool::MAX_ITEMS;
    let too_many = || Error::Limit(format!("more items than the limit of {limit}")).into();
    let is_lazy = given.is_instance_of::<PyRange>() || given.is_instance_of::<Space>();
    if is_lazy && !given.len().is_ok_and(|len| len <= limit) {
        return Err(too_many());
    }
    let mut all = Vec::new();
    for item in given.try_iter()? {
        if all.len() == limit {
            return Err(too_many());
        }
        all.push(item?);
    }
    if given.is_instance_of::<PySet>() || given.is_instance_of::<PyFrozenSet>() {
        let sorted = PyList::new(given.py(), &all)?;
        if sorted.sort().is_ok() {
            all = sorted.iter().collect();
        }
    }
    Ok(all)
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
    values: &[Py<PyAny>],
    item: &Bound<'_, PyAny>,
) -> PyResult<Option<u32>> {
    match hashable.get_item(item) {
        Ok(index) => return index.map(|index| index.extract()).transpose(),
        Err(error) if !error.is_instance_of::<PyTypeError>(item.py()) => return Err(error),
        Err(_) => {}
    }
    // An array's `==` gives an array, or fails on another shape, so it equals only itself.
    let (py, is_array) = (item.py(), item.hasattr("__array__")?);
    for &index in others {
        let other = values[index as usize].bind(py);
        let is_equal = other.is(item)
            || !is_array
                && match other.rich_compare(item, CompareOp::Eq) {
                    Err(error) if error.is_instance_of::<PyValueError>(py) => false,
                    outcome => outcome?.is(PyBool::new(py, true)),
                };
        if is_equal {
            return Ok(Some(index));
        }
    }
    Ok(None)
}
