//! Spaces of the caller's items. Python's subclass adds what need not be quick.

mod axis;
mod big;
mod items;
mod sums;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use pyo3::exceptions::{PyIndexError, PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyList, PyRange, PySlice, PyTuple};
use pyo3::{IntoPyObjectExt, PyTraverseError, PyVisit};
use treewise::combinatorics::{self, Equal, Family, Names, Pool, SubsetOrder};
use treewise::{Control, Random, UBig};

use self::axis::Axis;
pub use self::big::Big;
use self::items::Indices;
pub use self::items::Items;
use crate::buffer::Buffer;
use crate::error::{Failure, InputError, Result, bad_input};
use crate::explanation::Explanation;
use crate::run::Budget;
use crate::tuples::{self, Rows, Tuples};

#[pyclass(frozen, subclass, generic)]
pub struct Space {
    space: combinatorics::Space,
    items: Py<Items>,
    /// The seconds for each long call that is given no timeout of its own.
    #[pyo3(get, name = "_timeout")]
    timeout: Option<f64>,
    /// Whether one rank starts no threads, and takes a few milliseconds at most.
    tiny: bool,
    /// Whether it runs backwards or skips, so that a step can cost as much as a rank.
    leaps: bool,
    is_sized: AtomicBool,
}

fn is_tiny(family: Family, pool: &Pool) -> bool {
    let (n, distinct) = (pool.total(), matches!(pool, Pool::Distinct(_)));
    match family {
        Family::Combinations(k) | Family::SubsetsOfSizes { most: k, .. } if distinct => {
            k <= 200 || n <= 2000
        }
        Family::CombinationsWithReplacement(k) => k <= 200,
        Family::Permutations(k) if distinct || k == n => k <= 5000,
        Family::Subsets(order) if distinct || order != SubsetOrder::Size => n <= 5000,
        _ => n <= 40,
    }
}

/// A count that the caller calls `name`. One too large for a word is as good as the largest.
fn count(name: &str, number: &Bound<'_, PyAny>) -> Result<usize> {
    match big::signed(number)? {
        (true, size) => Err(bad_input(format!("{name} must be zero or more, not -{size}"))),
        (false, size) => Ok(usize::try_from(size).unwrap_or(usize::MAX)),
    }
}

/// Runs `work` right here if it is `tiny`, else within reach of Ctrl-C.
#[inline]
fn run<T: Send + 'static>(
    py: Python<'_>,
    tiny: bool,
    timeout: Option<f64>,
    work: impl FnOnce(&Control) -> treewise::Result<T> + Send + 'static,
) -> Result<T> {
    let budget = Budget(timeout, None);
    if tiny { Ok(work(&budget.control()?)?) } else { budget.run_owned(py, work) }
}

impl Space {
    #[inline]
    fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        timeout: Option<f64>,
        work: impl FnOnce(&combinatorics::Space, &Control) -> treewise::Result<T> + Send + 'static,
    ) -> Result<T> {
        let space = self.space.clone();
        run(py, self.tiny, timeout.or(self.timeout), move |control| work(&space, control))
    }

    fn sized(&self, py: Python<'_>) -> Result<&UBig> {
        if !self.tiny && !self.is_sized.load(Relaxed) {
            self.run(py, None, |space, control| space.size_within(control).map(drop))?;
            self.is_sized.store(true, Relaxed);
        }
        Ok(self.space.size())
    }

    fn ranks<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        Ok(py.get_type::<PyRange>().call1((self.size(py)?,))?)
    }

    fn cursor(&self, py: Python<'_>) -> Result<combinatorics::Cursor> {
        self.run(py, None, |space, control| space.iter_within(control))
    }

    fn indices(&self, arrangement: &Bound<'_, PyAny>) -> Result<Indices> {
        self.items.get().indices(arrangement, self.space.family().replaces())
    }

    /// Every `stride`-th of its ranks `low..high`, from the bottom or from the top.
    fn part(
        &self,
        py: Python<'_>,
        (low, high, stride, backwards): (Big, Big, Big, bool),
    ) -> Result<Self> {
        let range = self.space.slice(low.0..high.0);
        let space = if backwards { range.reversed() } else { range }.step_by(&stride.0)?;
        let (items, leaps) = (self.items.clone_ref(py), backwards || !stride.0.is_one());
        Ok(Self { space, items, leaps, is_sized: true.into(), ..*self })
    }
}

#[pymethods]
impl Space {
    /// `parameter` depends on `family`. For a slice, `items` is the space, and for a product, its axes.
    #[new]
    #[pyo3(signature = (items, family, parameter, equal = None, timeout = None, /))]
    fn new(
        items: &Bound<'_, PyAny>,
        family: &str,
        parameter: &Bound<'_, PyAny>,
        equal: Option<&str>,
        timeout: Option<f64>,
    ) -> Result<Self> {
        let (py, equal) = (items.py(), equal.map(str::parse::<Equal>).transpose()?);
        let whole = |space, axes, keys, tiny| {
            let items = Py::new(py, Items { axes, keys })?;
            Ok(Self { space, items, timeout, tiny, leaps: false, is_sized: false.into() })
        };
        let family = match family {
            "slice" => {
                return items
                    .cast::<Self>()
                    .map_err(PyErr::from)?
                    .get()
                    .part(py, parameter.extract()?);
            }
            "product" => {
                let (repeat, keys): (Bound<PyAny>, _) = parameter.extract()?;
                let axes = items.try_iter()?.map(|axis| Axis::of_product(&axis?, equal));
                let axes = axes.collect::<Result<Vec<_>>>()?;
                let repeat = count("repeat", &repeat)?;
                let cells =
                    axes.iter().map(|axis| axis.cells).sum::<usize>().saturating_mul(repeat);
                let lengths = Vec::from_iter(axes.iter().map(|axis| axis.length.clone()));
                let lengths = lengths.into_iter().cycle().take(axes.len().saturating_mul(repeat));
                let make = move |control: &_| combinatorics::Space::wide_product(lengths, control);
                return whole(run(py, cells <= 1000, timeout, make)?, axes, keys, cells <= 1000);
            }
            "subsets" => Some(Family::Subsets(parameter.extract::<&str>()?.parse()?)),
            "sizes" => {
                let (fewest, most) = parameter.extract()?;
                Some(Family::SubsetsOfSizes { fewest, most })
            }
            "combinations" => Some(Family::Combinations(count("k", parameter)?)),
            "replacement" => Some(Family::CombinationsWithReplacement(count("k", parameter)?)),
            _ if parameter.is_none() => None,
            _ => Some(Family::Permutations(count("k", parameter)?)),
        };
        let family_of = |total| family.unwrap_or(Family::Permutations(total));
        let (axis, pool) = Axis::new(items, equal, family_of)?;
        let family = family_of(pool.total());
        let tiny = is_tiny(family, &pool);
        let make = move |control: &_| combinatorics::Space::new(family, pool, control);
        whole(run(py, tiny, timeout, make)?, vec![axis], None, tiny)
    }

    /// The items of each axis; unless it is a product, there is one.
    #[getter]
    fn _axes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.items.get().axes.iter().map(|axis| &axis.values))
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
        if !index.is_exact_instance_of::<PyInt>() {
            if index.is_instance_of::<PySlice>() {
                return Ok(this.call_method1("_slice", (index,))?);
            } else if index.is_instance_of::<PyList>()
                || index.len().is_ok() && index.hasattr("ndim")?
            {
                return Ok(this.call_method1("take", (index,))?);
            }
        }
        let (py, me) = (this.py(), this.get());
        let (size, (from_end, offset)) = (me.sized(py)?, big::signed(index)?);
        let rank = match from_end {
            false if offset < *size => offset,
            true if offset <= *size => size - offset,
            _ => Err(PyIndexError::new_err("the rank is past the end of the space"))?,
        };
        let arrangement =
            me.run(py, None, move |space, control| space.unrank_within(rank, control))?;
        Ok(me.items.get().pick(py, &arrangement)?)
    }

    fn __iter__<'py>(this: &Bound<'py, Self>) -> Result<Bound<'py, PyAny>> {
        let (py, me) = (this.py(), this.get());
        if me.leaps && !me.tiny {
            // Indexing stays within reach of Ctrl-C.
            let arguments = (this.getattr("__getitem__")?, me.ranks(py)?);
            return Ok(py.import("builtins")?.call_method1("map", arguments)?);
        }
        Ok(Tuples::new(me.cursor(py)?, me.items.clone_ref(py)).into_bound_py_any(py)?)
    }

    fn __contains__(&self, py: Python<'_>, arrangement: &Bound<'_, PyAny>) -> Result<bool> {
        match self.indices(arrangement) {
            Ok(Indices { tied: Some(item), .. }) if !self.space.is_whole() => {
                Err(Equal::has_no_rank(item).into())
            }
            Ok(found) => self.run(py, None, move |space, _| Ok(space.contains(&found.cells))),
            Err(Failure(error)) if is_not_found(py, &error) => Ok(false),
            Err(Failure(error)) if error.is_instance_of::<PyTypeError>(py) => Ok(false),
            Err(failure) => Err(failure),
        }
    }

    /// The rank of an arrangement. A subset or combination may give its items in any order.
    #[pyo3(signature = (value, start = None, stop = None, *, timeout = None))]
    fn index<'py>(
        &self,
        value: &Bound<'py, PyAny>,
        start: Option<&Bound<'py, PyAny>>,
        stop: Option<&Bound<'py, PyAny>>,
        timeout: Option<f64>,
    ) -> Result<Bound<'py, PyAny>> {
        let (py, Indices { cells, tied }) = (value.py(), self.indices(value)?);
        // Checked here, so that a fault is told in terms of the caller's items.
        let name = |index| match self.items.get().axes[0].get(py, &[index]) {
            Ok(item) => format!("{item:?}"),
            Err(_) => String::new(),
        };
        self.space.check(&cells, name)?;
        if let Some(item) = tied {
            return Err(Equal::has_no_rank(item).into());
        }
        let rank =
            self.run(py, timeout, move |space, control| space.rank_within(&cells, control))?;
        let rank = Big(rank).into_bound_py_any(py)?;
        if start.is_some() || stop.is_some() {
            let ranks = self.ranks(py)?;
            if !ranks.get_item(py.get_type::<PySlice>().call1((start, stop))?)?.contains(&rank)? {
                return Err(bad_input("the arrangement is not between start and stop"));
            }
        }
        Ok(rank)
    }

    /// Different arrangements, drawn uniformly. A seed gives the same in every release.
    #[pyo3(signature = (count, seed = None, *, timeout = None))]
    fn sample<'py>(
        &self,
        py: Python<'py>,
        count: usize,
        seed: Option<u64>,
        timeout: Option<f64>,
    ) -> Result<Vec<Bound<'py, PyAny>>> {
        let mut sample = self.space.sample(count, seed.unwrap_or_else(Random::fresh_seed))?;
        let control = Budget(timeout.or(self.timeout), None).control()?;
        let pick = |arrangement: Vec<u32>| {
            py.check_signals()?;
            control.check().map_err(treewise::Error::from)?;
            Ok(self.items.get().pick(py, &arrangement)?)
        };
        if count > 1000 {
            self.items.get().prepare(py);
        }
        if self.tiny {
            return sample.map(pick).collect();
        }
        let drawn: Vec<_> = self.run(py, timeout, move |_, control| {
            std::iter::from_fn(|| sample.next_within(control).transpose()).collect()
        })?;
        drawn.into_iter().map(pick).collect()
    }

    /// The family and its parameter as `__new__` takes them, the number of items or of each one's
    /// copies, and whether equal items were kept apart.
    fn _definition<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        let Items { axes, keys } = self.items.get();
        let (family, parameter) = match self.space.family() {
            Family::Subsets(order) => ("subsets", order.name().into_py_any(py)),
            Family::SubsetsOfSizes { fewest, most } => ("sizes", (fewest, most).into_py_any(py)),
            Family::Combinations(k) => ("combinations", k.into_py_any(py)),
            Family::CombinationsWithReplacement(k) => ("replacement", k.into_py_any(py)),
            Family::Permutations(k) => ("permutations", k.into_py_any(py)),
            _ => {
                let repeat =
                    self.space.width().checked_div(axes.iter().map(|axis| axis.cells).sum());
                ("product", (repeat.unwrap_or(1), keys.as_ref()).into_py_any(py))
            }
        };
        let counts = pythonize::pythonize(py, &self.space.pool())?;
        Ok((family, parameter?, counts, axes.iter().any(Axis::keeps_equals))
            .into_bound_py_any(py)?)
    }

    /// The cells in a row, and the length of each axis with the cells that an index into it takes.
    fn _layout(&self) -> (usize, Vec<(Big, usize)>) {
        let axes = self.items.get().axes.iter().map(|axis| (Big(axis.length.clone()), axis.cells));
        (self.space.width(), axes.collect())
    }

    fn _shard(&self, py: Python<'_>, index: u64, count: u64) -> Result<(Big, Big)> {
        let range = treewise::shard::Shard::new(index, count)?.range(self.sized(py)?);
        Ok((Big(range.start), Big(range.end)))
    }

    fn _rows(&self, py: Python<'_>) -> Result<Rows> {
        self.cursor(py).map(Rows)
    }

    /// Fills `table` from `ranks`: a list, or an array of 64-bit words.
    fn _fill_ranks(
        &self,
        ranks: &Bound<'_, PyAny>,
        mut table: Buffer,
        cell_bytes: usize,
        timeout: Option<f64>,
    ) -> Result<()> {
        let (py, table, space) = (ranks.py(), table.bytes_mut()?, &self.space);
        let budget = Budget(timeout.or(self.timeout), None);
        let tiny = self.tiny && ranks.len()?.saturating_mul(space.width()) <= 1 << 14;
        if ranks.is_instance_of::<PyList>() {
            let ranks = ranks.extract::<Vec<Big>>()?.into_iter().map(|rank| rank.0);
            budget.run_unless(tiny, py, |control| {
                tuples::fill_ranks(space, ranks, table, cell_bytes, control)
            })
        } else {
            let words: Buffer = ranks.extract()?;
            let ranks = words.bytes().as_chunks().0.iter().map(|&word| u64::from_ne_bytes(word));
            budget.run_unless(tiny, py, |control| {
                tuples::fill_ranks(space, ranks, table, cell_bytes, control)
            })
        }
    }

    fn _explain(
        &self,
        py: Python<'_>,
        labels: Vec<Vec<String>>,
        rank: Option<Big>,
        timeout: Option<f64>,
    ) -> Result<Explanation> {
        let names =
            Vec::from_iter(labels.into_iter().map(|axis| Names::Words(axis.into_iter().collect())));
        let explained = Budget(timeout.or(self.timeout), None).run(py, |control| match &rank {
            Some(rank) => self.space.explain_unrank(&rank.0, &names, control),
            None => self.space.explain_list(&names, control),
        });
        explained.map(Explanation)
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> std::result::Result<(), PyTraverseError> {
        visit.call(&self.items)
    }
}

fn is_not_found(py: Python<'_>, error: &PyErr) -> bool {
    error.is_instance_of::<InputError>(py)
        && error.value(py).getattr("kind").and_then(|kind| kind.eq("not_found")).unwrap_or(false)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Rows>()?;
    module.add_class::<Space>()?;
    module.add_class::<sums::SubsetSum>()?;
    module.add_class::<sums::Matches>()
}
