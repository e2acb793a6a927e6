//! Going through a space: as the caller's tuples, or as rows of an array.

use pyo3::prelude::*;
use pyo3::types::PyList;
use pyo3::{PyTraverseError, PyVisit};
use treewise::Control;
use treewise::combinatorics::{Cursor, Rank, Space};

use crate::buffer::Buffer;
use crate::combinatorics::Items;
use crate::error::{Result, bad_input};

/// So many new tuples stay in the cache, and start no garbage collection.
const MOST_TUPLES: usize = 128;
const MOST_CELLS: usize = 4096;

/// Lists of arrangements. Chained, they cost less than a call into the extension for each.
#[pyclass]
pub struct Lists {
    cursor: Cursor,
    items: Py<Items>,
}

/// An iterator over what `cursor` has left.
pub fn arrangements(
    py: Python<'_>,
    cursor: Cursor,
    items: Py<Items>,
) -> PyResult<Bound<'_, PyAny>> {
    let chain = py.import("itertools")?.getattr("chain")?;
    chain.call_method1("from_iterable", (Lists { cursor, items },))
}

#[pymethods]
impl Lists {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyList>>> {
        py.check_signals()?;
        // Lists start short, for a caller who wants only the first few.
        let (items, wanted) = (self.items.get(), self.cursor.given().clamp(8, MOST_TUPLES as u64));
        if wanted > 8 {
            items.prepare(py);
        }
        let (mut list, mut cells) = (Vec::with_capacity(wanted as usize), 0);
        while list.len() < wanted as usize
            && cells < MOST_CELLS
            && let Some(arrangement) = self.cursor.advance()
        {
            cells += arrangement.len();
            list.push(items.pick(py, arrangement)?);
        }
        (!list.is_empty()).then(|| PyList::new(py, list)).transpose()
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> std::result::Result<(), PyTraverseError> {
        visit.call(&self.items)
    }
}

/// Evaluates `$fill` with `$table` as cells of `$bytes` each, and `$convert` from an index to one.
macro_rules! with_cells {
    ($table:ident, $bytes:expr, $convert:ident => $fill:expr) => {
        match $bytes {
            1 => with_cells!(@as u8, $table, $convert => $fill),
            2 => with_cells!(@as u16, $table, $convert => $fill),
            4 => with_cells!(@as u32, $table, $convert => $fill),
            _ => with_cells!(@as u64, $table, $convert => $fill),
        }
    };
    (@as $cell:ty, $table:ident, $convert:ident => $fill:expr) => {
        bytemuck::try_cast_slice_mut::<u8, $cell>($table).map(|$table| {
            let $convert = |index: u32| index as $cell;
            $fill
        })
    };
}

/// Fills arrays of integers, one after another.
#[pyclass]
pub struct Rows(pub Cursor);

#[pymethods]
impl Rows {
    fn fill(&mut self, py: Python<'_>, mut table: Buffer, cell_bytes: usize) -> Result<usize> {
        let table = table.bytes_mut()?;
        py.detach(|| with_cells!(table, cell_bytes, convert => self.0.fill(table, convert)))
            .map_err(bad_input)
    }
}

/// Fills an array of integers with the arrangements at `ranks`.
pub fn fill_ranks(
    space: &Space,
    ranks: impl Iterator<Item = impl Rank>,
    table: &mut [u8],
    cell_bytes: usize,
    control: &Control,
) -> treewise::Result<()> {
    with_cells!(table, cell_bytes, convert => space.fill_ranks(ranks, table, convert, control))
        .map_err(treewise::Error::invalid)?
}
