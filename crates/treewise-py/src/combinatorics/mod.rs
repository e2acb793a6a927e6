//! Spaces of the caller's items. Python's subclass adds what need not be quick.

mod big;
mod items;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use pyo3::exceptions::{PyIndexError, PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyRange, PySlice, PyTuple};
use pyo3::{IntoPyObjectExt, PyTraverseError, PyVisit};
use treewise::combinatorics::{self, Family, Names, Pool};
use treewise::{Control, Random, UBig};

pub use self::big::Big;
pub use self::items::Items;
use crate::buffer::Buffer;
use crate::error::{Failure, InputError, Result, bad_input};
use crate::explanation::Explanation;
use crate::run::Budget;
use crate::tuples::Tuples;

#[pyclass(frozen, subclass, generic)]
pub struct Space {
    space: combinatorics::Space,
    items: Items,
    /// Whether one rank starts no threads, and takes a few milliseconds at most.
    tiny: bool,
    /// Whether it runs backwards or skips, so that a step can cost as much as a rank.
    leaps: bool,
    is_sized: AtomicBool,
}

fn is_tiny(family: Family, pool: &Pool) -> bool {
    let (n, distinct) = (pool.total(), matches!(pool, Pool::Distinct(_)));
    match family {
        Family::Combinations(k) if distinct => k <= 200 || n <= 2000,
        Family::Permutations(k) if distinct || k == n => k <= 5000,
        Family::Subsets(_) => n <= 5000,
        _ => n <= 40,
    }
}

impl Space {
    #[inline]
    fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&combinatorics::Space, &Control) -> treewise::Result<T> + Send + 'static,
    ) -> Result<T> {
        if self.tiny {
            return Ok(work(&self.space, &Control::new())?);
        }
        let space = self.space.clone();
        Budget::default().run_owned(py, move |control| work(&space, control))
    }

    fn sized(&self, py: Python<'_>) -> Result<&UBig> {
        if !self.tiny && !self.is_sized.load(Relaxed) {
            self.run(py, |space, control| space.size_within(control).map(drop))?;
            self.is_sized.store(true, Relaxed);
        }
        Ok(self.space.size())
    }

    fn ranks<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        Ok(py.get_type::<PyRange>().call1((self.size(py)?,))?)
    }

    fn cursor(&self, py: Python<'_>) -> Result<combinatorics::Cursor> {
        self.run(py, |space, control| space.iter_within(control))
    }
}

#[pymethods]
impl Space {
    /// With `part`, `items` is a space, and this is every `stride`-th of its ranks `low..high`, from
    /// the bottom or from the top.
    #[new]
    #[pyo3(signature = (items, family, k, part = None, /))]
    fn new(
        items: &Bound<'_, PyAny>,
        family: &str,
        k: Option<&Bound<'_, PyAny>>,
        part: Option<(Big, Big, Big, bool)>,
    ) -> Result<Self> {
        let (py, is_sized) = (items.py(), AtomicBool::new(false));
        if let Some((low, high, stride, backwards)) = part {
            let whole = items.cast::<Self>().map_err(PyErr::from)?.get();
            let range = whole.space.slice(low.0..high.0);
            let space = if backwards { range.reversed() } else { range }.step_by(&stride.0)?;
            let (items, leaps) = (whole.items.share(py), backwards || !stride.0.is_one());
            return Ok(Self { space, items, tiny: whole.tiny, leaps, is_sized });
        }
        let (items, pool) = Items::new(items)?;
        let k = match k.map(big::signed).transpose()? {
            Some((true, k)) => return Err(bad_input(format!("k must be zero or more, not -{k}"))),
            Some((false, k)) => usize::try_from(k).unwrap_or(usize::MAX),
            None => pool.total(),
        };
        let family = match family {
            "combinations" => Family::Combinations(k),
            "permutations" => Family::Permutations(k),
            order => Family::Subsets(order.parse()?),
        };
        let tiny = is_tiny(family, &pool);
        let make = move |control: &_| combinatorics::Space::new(family, pool, control);
        let space =
            if tiny { make(&Control::new())? } else { Budget::default().run_owned(py, make)? };
        Ok(Self { space, items, tiny, leaps: false, is_sized })
    }

    /// The different items, in order. The indices in `batches` point into this.
    #[getter]
    fn items(&self) -> &Py<PyAny> {
        &self.items.values
    }

    /// How many arrangements it holds.
    #[getter]
    fn size(&self, py: Python<'_>) -> Result<Big> {
        self.sized(py).cloned().map(Big)
    }

    fn __len__(&self, py: Python<'_>) -> Result<usize> {
        let too_many = |_| PyOverflowError::new_err("the space is too large for len; use size");
        Ok(isize::try_from(self.sized(py)?).map_err(too_many)? as usize)
    }

    fn __getitem__<'py>(
        this: &Bound<'py, Self>,
        index: &Bound<'py, PyAny>,
    ) -> Result<Bound<'py, PyAny>> {
        if index.is_instance_of::<PySlice>() {
            return Ok(this.call_method1("_slice", (index,))?);
        }
        let (py, me) = (this.py(), this.get());
        let (size, (from_end, offset)) = (me.sized(py)?, big::signed(index)?);
        let rank = match from_end {
            false if offset < *size => offset,
            true if offset <= *size => size - offset,
            _ => Err(PyIndexError::new_err(format!("the rank is past the end of {this:?}")))?,
        };
        let arrangement = me.run(py, move |space, control| space.unrank_within(&rank, control))?;
        Ok(me.items.pick(py, &arrangement)?.into_any())
    }

    fn __iter__<'py>(this: &Bound<'py, Self>) -> Result<Bound<'py, PyAny>> {
        let (py, me) = (this.py(), this.get());
        if me.leaps && !me.tiny {
            // Indexing stays within reach of Ctrl-C.
            let arguments = (this.getattr("__getitem__")?, me.ranks(py)?);
            return Ok(py.import("builtins")?.call_method1("map", arguments)?);
        }
        Ok(Tuples::new(py, me.cursor(py)?, me.items.share(py))?.into_any())
    }

    fn __contains__(&self, py: Python<'_>, arrangement: &Bound<'_, PyAny>) -> Result<bool> {
        match self.items.indices(arrangement) {
            Ok(indices) => self.run(py, move |space, _| Ok(space.contains(&indices))),
            Err(Failure(error)) if error.is_instance_of::<InputError>(py) => Ok(false),
            Err(Failure(error)) if error.is_instance_of::<PyTypeError>(py) => Ok(false),
            Err(failure) => Err(failure),
        }
    }

    /// The rank of an arrangement. A subset or combination may give its items in any order.
    #[pyo3(signature = (value, start = None, stop = None))]
    fn index<'py>(
        &self,
        value: &Bound<'py, PyAny>,
        start: Option<&Bound<'py, PyAny>>,
        stop: Option<&Bound<'py, PyAny>>,
    ) -> Result<Bound<'py, PyAny>> {
        let (py, indices) = (value.py(), self.items.indices(value)?);
        let outcome =
            self.run(py, move |space, control| match space.rank_within(&indices, control) {
                Err(error) => Ok(Err((error, indices))),
                Ok(rank) => Ok(Ok(rank)),
            });
        let rank = match outcome? {
            Ok(rank) => Big(rank).into_bound_py_any(py)?,
            Err((error, indices)) => {
                // The same fault, in terms of the caller's items.
                self.space.check(&indices, |index| format!("{:?}", self.items.get(py, index)))?;
                return Err(error.into());
            }
        };
        if start.is_some() || stop.is_some() {
            let ranks = self.ranks(py)?;
            if !ranks.get_item(py.get_type::<PySlice>().call1((start, stop))?)?.contains(&rank)? {
                return Err(bad_input("the arrangement is not between start and stop"));
            }
        }
        Ok(rank)
    }

    /// Different arrangements, drawn uniformly. A seed gives the same in every release.
    #[pyo3(signature = (count, seed = None))]
    fn sample<'py>(
        &self,
        py: Python<'py>,
        count: usize,
        seed: Option<u64>,
    ) -> Result<Vec<Bound<'py, PyTuple>>> {
        let mut sample = self.space.sample(count, seed.unwrap_or_else(Random::fresh_seed))?;
        let pick = |arrangement: Vec<u32>| {
            py.check_signals()?;
            Ok(self.items.pick(py, &arrangement)?)
        };
        if self.tiny {
            return sample.map(pick).collect();
        }
        let drawn: Vec<_> = self.run(py, move |_, control| {
            std::iter::from_fn(|| sample.next_within(control).transpose()).collect()
        })?;
        drawn.into_iter().map(pick).collect()
    }

    /// The family, k, and the number of items or of each one's copies.
    fn _definition<'py>(&self, py: Python<'py>) -> Result<(&str, usize, Bound<'py, PyAny>)> {
        let (family, k) = match self.space.family() {
            Family::Subsets(order) => (order.name(), 0),
            Family::Combinations(k) => ("combinations", k),
            Family::Permutations(k) => ("permutations", k),
        };
        Ok((family, k, pythonize::pythonize(py, &self.space.pool())?))
    }

    fn _shard(&self, py: Python<'_>, index: u64, count: u64) -> Result<(Big, Big)> {
        let range = treewise::shard::Shard::new(index, count)?.range(self.sized(py)?);
        Ok((Big(range.start), Big(range.end)))
    }

    /// A cursor, and the width of its rows.
    fn _rows(&self, py: Python<'_>) -> Result<(Cursor, usize)> {
        Ok((Cursor(self.cursor(py)?), self.space.width()))
    }

    fn _explain(
        &self,
        py: Python<'_>,
        labels: Vec<String>,
        rank: Option<Big>,
        budget: Budget,
    ) -> Result<Explanation> {
        let names = Names::Words(labels.into_iter().collect());
        let explained = budget.run(py, |control| match &rank {
            Some(rank) => self.space.explain_unrank(&rank.0, &names, control),
            None => self.space.explain_list(&names, control),
        });
        explained.map(Explanation)
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> std::result::Result<(), PyTraverseError> {
        self.items.traverse(&visit)
    }
}

#[pyclass]
pub struct Cursor(combinatorics::Cursor);

#[pymethods]
impl Cursor {
    /// Fills an array of unsigned cells of `cell_bytes` each, and returns how many rows it wrote.
    fn fill(&mut self, py: Python<'_>, mut table: Buffer, cell_bytes: usize) -> Result<usize> {
        let table = table.bytes_mut()?;
        py.detach(|| match cell_bytes {
            1 => Ok(self.0.fill(table, |index| index as u8)),
            2 => bytemuck::try_cast_slice_mut(table)
                .map(|table| self.0.fill(table, |index| index as u16)),
            _ => bytemuck::try_cast_slice_mut(table).map(|table| self.0.fill(table, |index| index)),
        })
        .map_err(bad_input)
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Cursor>()?;
    module.add_class::<Space>()
}
