//! Counting by quadrants, after Evgeny Kluev.
//!
//! A task fixes which rows have their queen in the eastern half. Each half is joined from two
//! quadrants and reduced to a key: the diagonals that it could share with the other. The pairs of
//! keys that do not meet are the solutions, and are counted without ever being built.

#[cfg(feature = "files")]
mod checkpoint;
mod counter;
mod half;
mod key;
mod pairs;
mod prefix_sum;
mod quadrant;
mod rotations;
mod rows;
mod tasks;
#[cfg(test)]
mod tests;

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

#[cfg(feature = "files")]
pub use self::checkpoint::Checkpoint;
use self::counter::Counter;
use self::key::Layout;
use self::prefix_sum::PrefixSum;
use self::quadrant::Quadrants;
use self::rows::Rows;
use self::tasks::{SPLIT, Task};
use crate::control::Stop;
use crate::shard::{Shard, ShardCount};
use crate::simd::Simd;
use crate::{Control, Error, Result, parallel};

/// The largest board that [`count`] takes.
pub const MAX_COUNTED: usize = 24;

/// Smaller boards are done before a thread has woken.
const MIN_PARALLEL: usize = 13;

/// What [`count_with`] counts, and how.
#[derive(Clone, Debug)]
pub struct CountOptions {
    /// Counts solutions that are rotations or reflections of one another as one.
    pub unique: bool,
    /// The part of the job to do. [`crate::shard::merge`] adds the parts up.
    pub shard: Shard,
    /// A file that holds the progress, saved every second. A later call with the same job resumes
    /// from it, with any CPU and thread count.
    #[cfg(feature = "files")]
    pub checkpoint: Option<std::path::PathBuf>,
    /// The vector instructions to use.
    #[doc(hidden)]
    pub simd: Simd,
}

impl Default for CountOptions {
    fn default() -> Self {
        Self {
            unique: false,
            shard: Shard::WHOLE,
            #[cfg(feature = "files")]
            checkpoint: None,
            simd: Simd::active(),
        }
    }
}

/// The number of ways to place `n` queens, for `n` up to [`MAX_COUNTED`].
///
/// Time grows about sevenfold with each queen. Memory stays within 100 MiB and 160 MiB a thread,
/// which only the largest board comes near. Each task, of which there are fewer than 2ⁿ, is a node
/// of the budget.
///
/// # Errors
/// [`Error::Limit`] past [`MAX_COUNTED`], and [`Error::GaveUp`] when the budget ends.
///
/// ```
/// assert_eq!(treewise::queens::count(12, &treewise::Control::new())?, 14_200);
/// # Ok::<(), treewise::Error>(())
/// ```
#[doc(alias = "n_queens", alias = "total_n_queens")]
pub fn count(n: usize, control: &Control) -> Result<u64> {
    sum_of_tasks(n, &CountOptions::default(), control)
}

/// As [`count`], but up to symmetry, by shard, or with a checkpoint.
///
/// A symmetry class can straddle shards, so with `unique` a shard's share has eighths.
///
/// # Errors
/// As for [`count`]; and if the checkpoint is damaged, of another job, or cannot be written.
pub fn count_with(n: usize, options: &CountOptions, control: &Control) -> Result<ShardCount> {
    let sum = sum_of_tasks(n, options, control)?;
    let divisor = if options.unique { 8 } else { 1 };
    Ok(ShardCount {
        count: (sum / divisor).into(),
        eighths: (sum % divisor) as u8,
        problem: problem(n, options),
        split: SPLIT,
        shard: options.shard,
    })
}

/// Checkpoints and shard results store this text, so it must not change.
fn problem(n: usize, options: &CountOptions) -> String {
    format!("queens count {n}{}", if options.unique { " --unique" } else { "" })
}

/// The shard's share of the solutions, or with `unique` eight times its share of the classes.
fn sum_of_tasks(n: usize, options: &CountOptions, control: &Control) -> Result<u64> {
    if n > MAX_COUNTED {
        return Err(Error::Limit(format!("counting takes at most {MAX_COUNTED} queens, not {n}")));
    }
    let threads = if n < MIN_PARALLEL { 1 } else { parallel::threads() };
    control.check_memory(memory_bound(n, threads))?;
    let tasks = tasks::of_shard(n, options.unique, options.shard);
    let quadrants = Quadrants::new(Layout::new(n.max(2)));
    let job = Job { n, options, control, tasks, quadrants };
    let mut total = PrefixSum::default();
    #[cfg(feature = "files")]
    if let Some(path) = &options.checkpoint {
        let start = Checkpoint::start(problem(n, options), SPLIT, options.shard, job.tasks.len());
        let mut file = checkpoint::CheckpointFile::open(start, path, &mut total)?;
        let outcome = job.run(threads, &mut total, &mut |total| file.save_if_due(total));
        file.save(&total)?;
        return outcome.map(|()| total.sum);
    }
    job.run(threads, &mut total, &mut |_| Ok(()))?;
    Ok(total.sum)
}

/// Bytes for the kept quadrants and for each thread's halves, with room to spare.
fn memory_bound(n: usize, threads: usize) -> usize {
    let (shared_mib, thread_mib) = match n {
        ..=17 => (4, 1),
        18..=19 => (16, 1),
        20..=21 => (96, 16),
        22..=23 => (32, 64),
        _ => (32, 160),
    };
    (shared_mib + threads * thread_mib).saturating_mul(1 << 20)
}

struct Job<'a> {
    n: usize,
    options: &'a CountOptions,
    control: &'a Control,
    tasks: Vec<Task>,
    quadrants: Quadrants,
}

/// Is shown the total whenever it has grown.
type OnProgress<'a> = &'a mut (dyn FnMut(&PrefixSum) -> Result<()> + Send);

impl Job<'_> {
    /// Adds to `total` the tasks that it lacks.
    fn run(&self, threads: usize, total: &mut PrefixSum, on_progress: OnProgress) -> Result<()> {
        let (control, tasks) = (self.control, &self.tasks);
        let batch = if self.n <= 18 { 8 } else { 1 };
        let next = AtomicUsize::new(total.done);
        let shared = Mutex::new((total, on_progress));
        let take_tasks = || {
            let mut counter = Counter::new(&self.quadrants, self.options.simd, control);
            let mut meter = control.meter();
            while let first = next.fetch_add(batch, Relaxed)
                && let Some(taken) = tasks.get(first..).and_then(|rest| rest.chunks(batch).next())
            {
                let mut sum = 0;
                for &task in taken {
                    meter.tick()?;
                    sum += self.share_of(task, &mut counter)?;
                }
                let (total, on_progress) = &mut *shared.lock().expect("no worker panicked");
                total.add(first, taken.len(), sum);
                on_progress(total)?;
                control.report("counting", total.done as u64, Some(tasks.len() as u64));
            }
            Ok(())
        };
        // A failure leaves no task for the other threads.
        let work = |_| take_tasks().inspect_err(|_| next.store(tasks.len(), Relaxed));
        match threads {
            1 => work(0),
            _ => parallel::map(0..threads, work).into_iter().collect(),
        }
    }

    fn share_of(&self, task: Task, counter: &mut Counter<'_>) -> Result<u64, Stop> {
        let (n, half, unique) = (self.n, self.n as u32 / 2, self.options.unique);
        match task {
            Task::Halves(rows) => counter.count(rows),
            Task::Rotations(column) => rotations::unchanged(n, column, self.control),
            Task::Board if n <= 1 => Ok(if unique { 8 } else { 1 }),
            Task::Board => {
                let halves = Rows::of_tasks(half, n % 2 == 1).map(Task::Halves);
                let rotations = (0..half).filter(|_| unique).map(Task::Rotations);
                halves.chain(rotations).map(|task| self.share_of(task, counter)).sum()
            }
        }
    }
}
