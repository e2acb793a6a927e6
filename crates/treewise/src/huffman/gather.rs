//! Parts of unknown length, made side by side and laid end to end in one buffer.
//!
//! No worker waits for another, which would halve the speed on a busy machine. A part that is early
//! is parked, and whoever closes the gap before it copies it into place.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::buffers::room;
use super::pipeline::{Pool, lock};
use crate::{Result, parallel};

/// Kept between calls, since faulting in a new buffer takes as long as filling it.
static SPARE_BUFFERS: Pool<Vec<u8>> = Pool::new();

struct Parts<'a, Note> {
    free: &'a mut [u8],
    /// One for each part that has its place.
    notes: Vec<(usize, Note)>,
    parked: BTreeMap<usize, (Vec<u8>, usize, Note)>,
}

/// Has `make` write a part for each job, in `max_part` bytes of room, on the current pool. Returns
/// the length of each in `output`, which must hold them all, and what `make` noted.
pub fn gather<Job, Note: Send>(
    jobs: impl Iterator<Item = Job> + Send,
    max_part: usize,
    output: &mut [u8],
    make: impl Fn(Job, &mut [u8]) -> Result<(usize, Note)> + Sync,
) -> Result<Vec<(usize, Note)>> {
    let threads = parallel::threads();
    let jobs = Mutex::new(jobs.enumerate());
    let parts = Mutex::new(Parts { free: output, notes: Vec::new(), parked: BTreeMap::new() });
    let outcomes = parallel::map(0..threads, |_| {
        // Jobs start in order, so few parts are ever parked.
        for (index, job) in std::iter::from_fn(|| lock(&jobs).next()) {
            let mut buffer = SPARE_BUFFERS.take();
            let (len, note) = make(job, room(&mut buffer, max_part))?;
            lock(&parts).parked.insert(index, (buffer, len, note));
            for (buffer, place) in std::iter::from_fn(|| lock(&parts).place_next()) {
                place.copy_from_slice(&buffer[..place.len()]);
                SPARE_BUFFERS.give_back(buffer, 4 * threads);
            }
        }
        Ok(())
    });
    outcomes.into_iter().collect::<Result<()>>()?;
    Ok(std::mem::take(&mut lock(&parts).notes))
}

impl<'a, Note> Parts<'a, Note> {
    /// The next part and its place, if it is ready.
    fn place_next(&mut self) -> Option<(Vec<u8>, &'a mut [u8])> {
        let (buffer, len, note) = self.parked.remove(&self.notes.len())?;
        self.notes.push((len, note));
        Some((buffer, self.free.split_off_mut(..len).expect("the output holds all parts")))
    }
}
