//! Spaces over item indices.

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyInt};
use treewise::combinatorics::{self, Family, Names, Pool};
use treewise::{Random, UBig};

use crate::buffer::Buffer;
use crate::error::{Result, bad_input};
use crate::explanation::Explanation;
use crate::run::Budget;
use crate::tuples::{Tuples, pick};

/// A Python integer that is not negative.
pub struct Big(pub UBig);

impl FromPyObject<'_, '_> for Big {
    type Error = PyErr;

    fn extract(number: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if let Ok(word) = number.extract::<u64>() {
            return Ok(Self(word.into()));
        }
        let bits: usize = number.call_method0("bit_length")?.extract()?;
        let bytes = number.call_method1("to_bytes", (bits.div_ceil(8), "little"))?;
        Ok(Self(UBig::from_le_bytes(bytes.extract()?)))
    }
}

impl<'py> IntoPyObject<'py> for Big {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        match u64::try_from(&self.0) {
            Ok(word) => Ok(PyInt::new(py, word).into_any()),
            Err(_) => py
                .get_type::<PyInt>()
                .call_method1("from_bytes", (PyBytes::new(py, &self.0.to_le_bytes()), "little")),
        }
    }
}

#[derive(FromPyObject)]
enum Counts {
    Distinct(usize),
    Repeated(Vec<usize>),
}

#[pyclass(frozen)]
pub struct Space {
    space: combinatorics::Space,
    /// Whether one rank takes only microseconds.
    tiny: bool,
}

#[pymethods]
impl Space {
    #[new]
    fn new(py: Python<'_>, family: &str, k: usize, counts: Counts) -> Result<Self> {
        let family = match family {
            "combinations" => Family::Combinations(k),
            "permutations" => Family::Permutations(k),
            order => Family::Subsets(order.parse()?),
        };
        let (tiny, pool) = match counts {
            Counts::Distinct(count) => {
                (family.length().unwrap_or(count) <= 200, Pool::Distinct(count))
            }
            Counts::Repeated(counts) => {
                (counts.iter().sum::<usize>() <= 40, Pool::Repeated(counts))
            }
        };
        let space = Budget::default()
            .run_unless(tiny, py, |control| combinatorics::Space::new(family, pool, control))?;
        Ok(Self { space, tiny })
    }

    fn size(&self) -> Big {
        Big(self.space.size().clone())
    }

    fn width(&self) -> usize {
        self.space.width()
    }

    /// Every `stride`-th of the ranks `low..high`, from the bottom or from the top.
    fn part(&self, low: Big, high: Big, stride: Big, backwards: bool) -> Result<Self> {
        let range = self.space.slice(low.0..high.0);
        let space = if backwards { range.reversed() } else { range }.step_by(&stride.0)?;
        Ok(Self { space, tiny: self.tiny })
    }

    fn shard(&self, index: u64, count: u64) -> Result<(Big, Big)> {
        let range = treewise::shard::Shard::new(index, count)?.range(self.space.size());
        Ok((Big(range.start), Big(range.end)))
    }

    fn contains(&self, py: Python<'_>, arrangement: Vec<u32>) -> Result<bool> {
        Budget::default().run_unless(self.tiny, py, |_| Ok(self.space.contains(&arrangement)))
    }

    fn rank(&self, py: Python<'_>, arrangement: Vec<u32>, items: &Bound<'_, PyAny>) -> Result<Big> {
        let name =
            |index| items.get_item(index).map_or_else(|_| "?".into(), |item| format!("{item:?}"));
        self.space.check(&arrangement, name)?;
        Budget::default()
            .run_unless(self.tiny, py, |control| self.space.rank_within(&arrangement, control))
            .map(Big)
    }

    fn unrank<'py>(&self, rank: Big, items: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
        let unrank = |control: &_| self.space.unrank_within(&rank.0, control);
        Ok(pick(items, &Budget::default().run_unless(self.tiny, items.py(), unrank)?)?)
    }

    fn sample<'py>(
        &self,
        count: usize,
        seed: Option<u64>,
        items: &Bound<'py, PyAny>,
    ) -> Result<Vec<Bound<'py, PyAny>>> {
        let mut sample = self.space.sample(count, seed.unwrap_or_else(Random::fresh_seed))?;
        let mut drawn = Vec::new();
        while let Some(next) = Budget::default()
            .run_unless(self.tiny, items.py(), |control| sample.next_within(control))?
        {
            items.py().check_signals()?;
            drawn.push(pick(items, &next)?);
        }
        Ok(drawn)
    }

    fn cursor(&self, py: Python<'_>) -> Result<Cursor> {
        Budget::default()
            .run_unless(self.tiny, py, |control| self.space.iter_within(control))
            .map(Cursor)
    }

    fn explain(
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
}

#[pyclass]
pub struct Cursor(combinatorics::Cursor);

#[pymethods]
impl Cursor {
    /// The remaining arrangements, as tuples of `items`.
    fn tuples(&self, items: Bound<'_, PyAny>) -> Tuples {
        Tuples::new(self.0.clone(), items)
    }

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
