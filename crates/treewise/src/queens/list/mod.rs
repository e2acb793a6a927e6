//! Listing the solutions in lexicographic order.

mod finish;
mod starts;

use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use self::finish::Finisher;
use self::starts::{Start, Starts};
use crate::simd::Simd;
use crate::{Control, Error, Result, parallel};

/// The largest board that [`Solutions`] takes.
pub const MAX_LISTED: usize = 32;

/// How many starts are finished together.
const BATCH: usize = 16;
/// The batches done on the caller's thread alone, which is all of them for a small board or limit.
const FIRST_BATCHES: u64 = 32;
/// Later, the batches that each thread does at a time.
const BATCHES_A_THREAD: usize = 32;

/// Up to this size, the solutions that start in the left half are kept, four bits a column. Mirrored
/// and last first, they are the right half.
const MAX_MIRRORED: usize = 15;
/// How many of those are given out together.
const MIRRORED_BATCH: usize = 2048;

/// How [`Solutions::write`] spells a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineFormat {
    /// `2 4 1 3`
    Text,
    /// `[2,4,1,3]`
    Json,
}

/// The solutions of an empty board in lexicographic order, found as they are asked for.
///
/// Backtracks with bit masks on all threads, in a few megabytes a thread and 16 more. The time to the next
/// solution grows exponentially with the board.
///
/// ```
/// let solutions: Vec<_> = treewise::queens::Solutions::all(4)?.collect();
/// assert_eq!(solutions, [[2, 4, 1, 3], [3, 1, 4, 2]]);
/// # Ok::<(), treewise::Error>(())
/// ```
#[derive(Debug)]
pub struct Solutions {
    starts: Starts,
    waiting: Vec<Start>,
    finisher: Finisher,
    /// The working memory of the other threads.
    helpers: Vec<Finisher>,
    batches_done: u64,
    /// Solutions found but not yet given out.
    found: std::vec::IntoIter<Columns>,
    /// The mirror images still to come, where the right half is not searched.
    mirrored: Option<Vec<u64>>,
}

/// The rows that a start leaves open. On a small board, ten would branch too widely for the cache.
fn last_rows(n: usize) -> usize {
    n.saturating_sub(4).clamp(8, 10).min(n)
}

/// Each row's column, from 0.
type Columns = [u8; MAX_LISTED];

impl Solutions {
    /// Every solution for `n` queens, at most [`MAX_LISTED`].
    ///
    /// # Errors
    /// For a larger `n`.
    pub fn all(n: usize) -> Result<Self> {
        Self::new(n, false)
    }

    /// Of solutions that are rotations or reflections of one another, only the first.
    ///
    /// # Errors
    /// Past [`MAX_LISTED`] queens.
    pub fn unique(n: usize) -> Result<Self> {
        Self::new(n, true)
    }

    fn new(n: usize, unique: bool) -> Result<Self> {
        if n > MAX_LISTED {
            return Err(Error::Limit(format!(
                "listing takes at most {MAX_LISTED} queens, not {n}; `solve` finds one solution"
            )));
        }
        let mirrored = (!unique && n <= MAX_MIRRORED).then(Vec::new);
        Ok(Self {
            // The first of a symmetry class does not come after its mirror image.
            starts: Starts::new(n, unique || mirrored.is_some()),
            waiting: Vec::new(),
            finisher: Finisher::new(n, unique, Simd::active()),
            helpers: Vec::new(),
            batches_done: 0,
            found: Vec::new().into_iter(),
            mirrored,
        })
    }

    /// With these vector instructions, in place of the best that the CPU has.
    #[doc(hidden)]
    pub fn with_simd(mut self, simd: Simd) -> Self {
        self.finisher.simd = simd;
        self
    }

    /// As [`Iterator::next`], within a budget. After giving up, it can go on with a new one.
    /// A node of the budget is a placement of all rows but the last few.
    ///
    /// # Errors
    /// When the budget ends.
    pub fn next_within(&mut self, control: &Control) -> Result<Option<Vec<u32>>> {
        self.find_more(control)?;
        let n = self.finisher.n;
        Ok(self.found.next().map(|found| found[..n].iter().map(|&at| u32::from(at) + 1).collect()))
    }

    /// Writes the next `limit` solutions, or all that are left, a line each, and returns how many.
    /// Flushes whenever it has caught up with the search.
    #[doc(hidden)]
    pub fn write(
        &mut self,
        output: &mut impl Write,
        format: LineFormat,
        limit: Option<u64>,
        control: &Control,
    ) -> Result<u64> {
        let (open, separator, close) = match format {
            LineFormat::Text => ("", ' ', "\n"),
            LineFormat::Json => ("[", ',', "]\n"),
        };
        let words: [([u8; 4], usize); MAX_LISTED] = std::array::from_fn(|column| {
            let word = format!("{}{separator}", column + 1);
            (std::array::from_fn(|at| *word.as_bytes().get(at).unwrap_or(&0)), word.len())
        });
        let (n, limit) = (self.finisher.n, limit.unwrap_or(u64::MAX));
        let (mut written, mut text) = (0, Vec::new());
        while written < limit && self.find_more(control)? {
            text.clear();
            let wanted = (limit - written).min(self.found.len() as u64);
            for columns in self.found.by_ref().take(wanted as usize) {
                let (mut line, mut end) = ([0; 4 * MAX_LISTED], 0);
                for &column in &columns[..n] {
                    let (word, length) = words[usize::from(column)];
                    line[end..end + 4].copy_from_slice(&word);
                    end += length;
                }
                text.extend(open.bytes());
                text.extend_from_slice(&line[..end.saturating_sub(1)]);
                text.extend(close.bytes());
            }
            output.write_all(&text)?;
            output.flush()?;
            written += wanted;
        }
        Ok(written)
    }

    /// Searches until a solution is waiting, and says whether one is.
    fn find_more(&mut self, control: &Control) -> Result<bool> {
        while self.found.len() == 0 {
            let alone = self.batches_done < FIRST_BATCHES;
            let threads = if alone { 1 } else { parallel::threads() };
            let batches = if alone { 1 } else { threads * BATCHES_A_THREAD };
            let mut meter = control.meter();
            while self.waiting.len() < batches * BATCH && !self.starts.is_done() {
                meter.tick()?;
                self.waiting.extend(self.starts.next());
            }
            if self.waiting.is_empty() {
                return Ok(self.give_mirrored());
            }
            let found: Vec<Columns> = if threads == 1 {
                self.waiting.chunks(BATCH).flat_map(|batch| self.finisher.finish(batch)).collect()
            } else {
                self.finish_in_parallel(threads)
            };
            if let Some(mirrored) = &mut self.mirrored {
                let n = self.finisher.n as u8;
                let left = found.iter().filter(|columns| columns[0] < n / 2);
                mirrored.extend(left.map(|columns| pack(columns.map(|at| n - 1 - at))));
            }
            self.found = found.into_iter();
            self.batches_done += batches as u64;
            self.waiting.clear();
        }
        Ok(true)
    }

    /// The solutions of the waiting starts, in order.
    fn finish_in_parallel(&mut self, threads: usize) -> Vec<Columns> {
        let Finisher { n, unique, simd, .. } = self.finisher;
        self.helpers.resize_with(threads - 1, || Finisher::new(n, unique, simd));
        let next = AtomicUsize::new(0);
        let claim = || {
            let number = next.fetch_add(1, Relaxed);
            Some((number, self.waiting.chunks(BATCH).nth(number)?))
        };
        let work = |finisher: &mut Finisher| {
            let claimed = std::iter::from_fn(claim);
            Vec::from_iter(claimed.map(|(number, batch)| (number, finisher.finish(batch))))
        };
        let finishers = self.helpers.iter_mut().chain([&mut self.finisher]);
        let mut found = Vec::from_iter(parallel::map(finishers, work).into_iter().flatten());
        found.sort_unstable_by_key(|&(number, _)| number);
        found.into_iter().flat_map(|(_, solutions)| solutions).collect()
    }

    /// Makes the next mirror images wait, and says whether there are any.
    fn give_mirrored(&mut self) -> bool {
        let Some(mirrored) = &mut self.mirrored else { return false };
        let next = mirrored.drain(mirrored.len().saturating_sub(MIRRORED_BATCH)..).rev();
        self.found = next.map(unpack).collect::<Vec<_>>().into_iter();
        self.found.len() > 0
    }
}

/// The first 16 columns, each under 16: eight in the low halves of the bytes, and eight in the high.
fn pack(columns: Columns) -> u64 {
    let [low, high, ..]: [u64; 4] = bytemuck::cast(columns);
    low | high << 4
}

fn unpack(packed: u64) -> Columns {
    const LOW_HALVES: u64 = 0x0f0f_0f0f_0f0f_0f0f;
    bytemuck::cast([packed & LOW_HALVES, packed >> 4 & LOW_HALVES, 0, 0])
}

impl Iterator for Solutions {
    type Item = Vec<u32>;

    fn next(&mut self) -> Option<Vec<u32>> {
        self.next_within(&Control::new()).expect("there is no budget to run out")
    }
}
