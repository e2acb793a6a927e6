//! Numbers for hashable Python objects, in order of first appearance.

use hashbrown::HashTable;
use pyo3::prelude::*;

#[derive(Default)]
pub struct Numbering {
    pub objects: Vec<Py<PyAny>>,
    table: HashTable<Entry>,
}

struct Entry {
    /// The object's address: where it is the very same one, nothing else need be read.
    address: usize,
    hash: u32,
    number: u32,
}

/// Python's hash of a small integer is that integer, but the table wants every bit mixed.
fn spread(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26)
}

impl Numbering {
    #[inline]
    fn look_up(&self, object: &Bound<'_, PyAny>) -> PyResult<(u32, Option<u32>)> {
        let hash = object.hash()? as u64;
        let hash = (hash ^ (hash >> 32).wrapping_mul(0x9e37_79b9)) as u32;
        for entry in self.table.iter_hash(spread(hash)) {
            if entry.address == object.as_ptr().addr()
                || (entry.hash == hash && object.eq(&self.objects[entry.number as usize])?)
            {
                return Ok((hash, Some(entry.number)));
            }
        }
        Ok((hash, None))
    }

    #[inline]
    pub fn find(&self, object: &Bound<'_, PyAny>) -> PyResult<Option<u32>> {
        Ok(self.look_up(object)?.1)
    }

    /// The number of `object`, which is the next one if it is new.
    #[inline]
    pub fn number(&mut self, object: &Bound<'_, PyAny>) -> PyResult<u32> {
        let (hash, known) = self.look_up(object)?;
        Ok(known.unwrap_or_else(|| {
            let entry =
                Entry { address: object.as_ptr().addr(), hash, number: self.objects.len() as u32 };
            self.objects.push(object.clone().unbind());
            self.table.insert_unique(spread(hash), entry, |entry| spread(entry.hash)).get().number
        }))
    }
}

/// Hands `visit` each item of `iterable` with its position, and heeds Ctrl-C on the way.
#[inline]
pub fn each<'py>(
    iterable: &Bound<'py, PyAny>,
    mut visit: impl FnMut(usize, Bound<'py, PyAny>) -> crate::error::Result<()>,
) -> crate::error::Result<()> {
    for (position, item) in iterable.try_iter()?.enumerate() {
        visit(position, item?)?;
        if position % 0x4000 == 0x3fff {
            iterable.py().check_signals()?;
        }
    }
    Ok(())
}
