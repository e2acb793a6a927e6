//! Going through a space: as the caller's tuples, or as rows of an array.

use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit, ffi};
use treewise::Control;
use treewise::combinatorics::{Cursor, Rank, Space};

use crate::buffer::Buffer;
use crate::combinatorics::Items;
use crate::error::{Result, bad_input};

/// After so many arrangements it pays to list the items of a range.
const PREPARE_AFTER: u64 = 64;

/// The arrangements of a space. Like itertools, it refills a tuple that nobody else holds.
#[pyclass]
pub struct Tuples {
    cursor: Cursor,
    items: Py<Items>,
    /// Two for each length, in turns: a `for` loop still holds one when it asks for the next.
    spares: [Spare; 32],
    /// How many leading places the latest arrangement shares with the one before.
    unchanged: usize,
    refills: bool,
    holds_containers: bool,
}

/// A tuple given out earlier, with the rank and length of its arrangement.
#[derive(Default)]
struct Spare {
    tuple: Option<Py<PyAny>>,
    rank: u64,
    length: usize,
}

impl Tuples {
    pub fn new(cursor: Cursor, items: Py<Items>) -> Self {
        let spares = Default::default();
        Self { cursor, items, spares, unchanged: 0, refills: false, holds_containers: false }
    }

    #[cold]
    fn prepare(&mut self, py: Python<'_>) {
        let items = self.items.get();
        items.prepare(py);
        // From 3.14 on a tuple remembers its hash, which no public call resets.
        self.refills = py.version_info() < (3, 14)
            && items.keys.is_none()
            && items.axes.iter().all(|axis| axis.listed().is_some());
        // SAFETY: these are live objects, so each has a type.
        let is_container =
            |item: &Py<PyAny>| unsafe { ffi::PyType_IS_GC(ffi::Py_TYPE(item.as_ptr())) != 0 };
        self.holds_containers =
            items.axes.iter().flat_map(|axis| axis.listed()).flatten().any(is_container);
    }

    /// The latest arrangement in a spare tuple, if one is free.
    #[inline(always)]
    fn refill<'py>(&mut self, py: Python<'py>, rank: u64) -> Option<Bound<'py, PyAny>> {
        let (arrangement, unchanged) = (self.cursor.latest(), self.cursor.unchanged());
        let in_both_steps = unchanged.min(std::mem::replace(&mut self.unchanged, unchanged));
        let spare = &mut self.spares[turn(arrangement, rank)];
        let tuple = spare.tuple.as_ref()?.bind(py);
        // SAFETY: it is a live object.
        if unsafe { ffi::Py_REFCNT(tuple.as_ptr()) } != 1 || spare.length != arrangement.len() {
            return None;
        }
        let kept = if spare.rank + 2 == rank { in_both_steps } else { 0 };
        spare.rank = rank;
        let axes = &self.items.get().axes[..];
        for (place, &index) in arrangement.iter().enumerate().skip(kept) {
            let axis = axes
                .get(place)
                .unwrap_or_else(|| &axes[if axes.len() > 1 { place % axes.len() } else { 0 }]);
            let item = axis.listed()?[index as usize].clone_ref(py);
            // SAFETY: nothing else can see this tuple, and the place is within it, so the call
            // cannot fail. The item that leaves stays alive in its axis, so no Python code runs.
            unsafe { ffi::PyTuple_SetItem(tuple.as_ptr(), place as isize, item.into_ptr()) };
        }
        // SAFETY: it is a live tuple. The collector stops tracking one that holds only plain values,
        // and never tracks the empty one, which is shared and so does not get here.
        unsafe {
            if self.holds_containers && ffi::PyObject_GC_IsTracked(tuple.as_ptr()) == 0 {
                ffi::PyObject_GC_Track(tuple.as_ptr().cast());
            }
        }
        Some(tuple.clone())
    }
}

/// Which spare is for this arrangement.
#[inline(always)]
fn turn(arrangement: &[u32], rank: u64) -> usize {
    arrangement.len() % 16 * 2 + rank as usize % 2
}

#[pymethods]
impl Tuples {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let rank = self.cursor.given();
        if rank % 0x1000 == PREPARE_AFTER {
            py.check_signals()?;
            if rank == PREPARE_AFTER {
                self.prepare(py);
            }
        }
        if self.cursor.advance().is_none() {
            return Ok(None);
        } else if let Some(tuple) = self.refill(py, rank) {
            return Ok(Some(tuple));
        }
        let arrangement = self.cursor.latest();
        let new = self.items.get().pick(py, arrangement)?;
        if self.refills {
            let spare = &mut self.spares[turn(arrangement, rank)];
            (spare.rank, spare.length) = (rank, arrangement.len());
            if let Some(old) = spare.tuple.replace(new.clone().unbind()) {
                old.drop_ref(py);
            }
        }
        Ok(Some(new))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> std::result::Result<(), PyTraverseError> {
        self.spares.iter().try_for_each(|spare| visit.call(&spare.tuple))?;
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
