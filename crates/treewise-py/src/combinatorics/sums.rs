//! Subsets that reach a sum.

use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::PyList;
use treewise::combinatorics::{self, Scale};
use treewise::table::Numeral;
use treewise::{Control, InputKind};

use super::Big;
use super::axis::Axis;
use super::items::Items;
use crate::buffer::Buffer;
use crate::error::Result;
use crate::explanation::Explanation;
use crate::run::Budget;

const MOST_TUPLES: usize = 128;

#[pyclass(frozen)]
pub struct SubsetSum {
    problem: combinatorics::SubsetSum,
    scale: Scale,
}

#[pymethods]
impl SubsetSum {
    #[classattr]
    const MAX_AMOUNTS: usize = combinatorics::SubsetSum::MAX_AMOUNTS;

    #[new]
    fn new(
        amounts: Vec<String>,
        total: &str,
        within: &str,
        sizes: Option<(usize, usize)>,
    ) -> Result<Self> {
        let amount = |(position, text): (usize, &String)| {
            let placed =
                |error| InputKind::Malformed.because(format!("position {position}: {error}"));
            Numeral::parse(text, "amount").map_err(placed)
        };
        let amounts =
            amounts.iter().enumerate().map(amount).collect::<treewise::Result<Vec<_>>>()?;
        let (total, within) =
            (Numeral::parse(total, "total")?, Numeral::parse(within, "distance")?);
        let (problem, scale) = combinatorics::SubsetSum::of_decimals(&amounts, &total, &within)?;
        let (fewest, most) = sizes.unwrap_or((0, usize::MAX));
        Ok(Self { problem: problem.sizes(fewest..=most), scale })
    }

    fn matches(&self, labels: &Bound<'_, PyAny>, budget: Budget) -> Result<Matches> {
        let items = Items { axes: vec![Axis::of_labels(labels)?], keys: None };
        let (matches, items) = (self.problem.matches(), Py::new(labels.py(), items)?);
        Ok(Matches { matches, items, control: budget.control()?, budget })
    }

    fn count(&self, py: Python<'_>, budget: Budget) -> Result<Big> {
        budget.run(py, |control| self.problem.count(control)).map(Big)
    }

    /// The nearest sums, and the words for a proven no, which took `spent` seconds if it was sought.
    fn nearest(
        &self,
        py: Python<'_>,
        budget: Budget,
        spent: Option<f64>,
    ) -> Result<(Option<String>, Option<String>, String)> {
        let nearest = budget.run(py, |control| match spent {
            Some(seconds) => self.problem.nearest_soon(Duration::from_secs_f64(seconds), control),
            None => self.problem.nearest(control),
        })?;
        let text = |sum: Option<i64>| sum.map(|sum| self.scale.text(sum));
        Ok((
            text(nearest.below),
            text(nearest.above),
            self.problem.no_match(Some(nearest), self.scale),
        ))
    }

    fn no_match(&self) -> String {
        self.problem.no_match(None, self.scale)
    }

    fn explain(&self, py: Python<'_>, budget: Budget) -> Result<Explanation> {
        budget.run(py, |control| self.problem.explain(self.scale.0, control)).map(Explanation)
    }
}

/// Lists of matches, under one budget for them all.
#[pyclass(name = "SumMatches")]
pub struct Matches {
    matches: combinatorics::Matches,
    items: Py<Items>,
    control: Control,
    budget: Budget,
}

impl Matches {
    /// Hands `take` the next match, and up to `most` in all that need no search.
    fn next_few(
        &mut self,
        py: Python<'_>,
        most: usize,
        mut take: impl FnMut(&[u32]) -> PyResult<()>,
    ) -> Result<usize> {
        let (matches, control) = (&mut self.matches, &self.control);
        py.check_signals()?;
        control.check().map_err(treewise::Error::from)?;
        if !matches.is_ready() {
            self.budget.run_under(py, control, |control| matches.search(control))?;
        }
        let mut taken = 0;
        while taken < most && matches.is_ready() {
            take(matches.take_ready())?;
            taken += 1;
        }
        Ok(taken)
    }
}

#[pymethods]
impl Matches {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> Result<Option<Bound<'py, PyList>>> {
        let (items, list) = (self.items.clone_ref(py), PyList::empty(py));
        self.next_few(py, MOST_TUPLES, |found| list.append(items.get().pick(py, found)?))?;
        Ok((!list.is_empty()).then_some(list))
    }

    /// Marks the next matches in rows of `width` zero bytes, and tells how many. 0 is the end.
    fn fill(
        &mut self,
        py: Python<'_>,
        mut table: Buffer,
        rows: usize,
        width: usize,
    ) -> Result<usize> {
        let (table, mut start) = (table.bytes_mut()?, 0);
        self.next_few(py, rows.min(4096), |found| {
            found.iter().for_each(|&position| table[start + position as usize] = 1);
            start += width;
            Ok(())
        })
    }

    fn __traverse__(
        &self,
        visit: pyo3::PyVisit<'_>,
    ) -> std::result::Result<(), pyo3::PyTraverseError> {
        visit.call(&self.items)
    }
}
