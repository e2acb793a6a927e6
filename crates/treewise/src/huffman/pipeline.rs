//! Jobs that start in order, run side by side, and finish in order.
//!
//! One worker takes a job all the way from the source to the sink, so its data stays in that
//! core's cache, and memory is bounded by the number of workers.
//!
//! The workers are as many as the rayon pool has, but are not taken from it: they block, and the
//! user's reader or writer may need the pool itself.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::buffers::Scratch;
use crate::{Error, Result, parallel};

/// Eight workers outrun any disk or pipe, and keep the buffers of a stream under 48 MiB.
pub const MAX_STREAM_WORKERS: usize = 8;

/// The workers' memory, kept between calls.
static SPARE: Pool<Scratch> = Pool::new();

/// Buffers kept between calls. Nothing waits for its lock: in a forked child, the thread that held
/// it may be gone. A busy pool only costs a new buffer.
pub struct Pool<T>(Mutex<Vec<T>>);

impl<T: Default> Pool<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    pub fn take(&self) -> T {
        self.0.try_lock().ok().and_then(|mut kept| kept.pop()).unwrap_or_default()
    }

    /// Keeps `buffer`, unless `most` are kept already.
    pub fn give_back(&self, buffer: T, most: usize) {
        if let Some(mut kept) = self.0.try_lock().ok().filter(|kept| kept.len() < most) {
            kept.push(buffer);
        }
    }
}

/// A job, and whether it is the last.
pub struct Next<Job> {
    pub job: Job,
    pub last: bool,
}

/// The right to use the sink once all earlier jobs have.
pub struct Turn<'a, Sink> {
    gate: &'a Gate<Sink>,
    ticket: u64,
}

impl<Sink> Turn<'_, Sink> {
    /// Waits for this turn and runs `finish`. Does nothing once an earlier job has failed.
    pub fn take(self, finish: impl FnOnce(&mut Sink) -> Result<()>) {
        let Self { gate, ticket } = self;
        let waiting =
            |state: &mut Finished<Sink>| state.count != ticket && !gate.stopped.load(Relaxed);
        let state = gate.advanced.wait_while(lock(&gate.finished), waiting);
        let mut state = state.unwrap_or_else(PoisonError::into_inner);
        if gate.stopped.load(Relaxed) {
            return;
        }
        state.error = finish(&mut state.sink).err();
        gate.stopped.store(state.error.is_some(), Relaxed);
        state.count += 1;
        drop(state);
        gate.advanced.notify_all();
    }
}

struct Gate<Sink> {
    finished: Mutex<Finished<Sink>>,
    advanced: Condvar,
    stopped: AtomicBool,
}

struct Finished<Sink> {
    sink: Sink,
    count: u64,
    error: Option<Error>,
}

/// Releases the other workers if this one panics.
struct Watch<'a, Sink>(&'a Gate<Sink>);

impl<Sink> Drop for Watch<'_, Sink> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let _state = lock(&self.0.finished);
            self.0.stopped.store(true, Relaxed);
            self.0.advanced.notify_all();
        }
    }
}

/// Locks `mutex` even after a panic, which reaches the caller by way of the thread that had it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Draws jobs from `start`, which may fill the front of the worker's memory, and gives each to `work`,
/// which must take its turn. The error is that of the earliest job to fail. A lone job runs on the
/// calling thread and starts no other.
pub fn run<Job, Sink: Send>(
    max_workers: usize,
    start: impl FnMut(&mut Scratch) -> Result<Next<Job>> + Send,
    sink: Sink,
    work: impl Fn(Job, &mut Scratch, Turn<'_, Sink>) + Sync,
) -> Result<Sink> {
    let source = Mutex::new((Some(start), 0));
    let gate = Gate {
        finished: Mutex::new(Finished { sink, count: 0, error: None }),
        advanced: Condvar::new(),
        stopped: AtomicBool::new(false),
    };
    let draw = |scratch: &mut Scratch| {
        let (start, started) = &mut *source.lock().ok()?;
        let next = start.as_mut().filter(|_| !gate.stopped.load(Relaxed))?(scratch);
        let more = next.as_ref().is_ok_and(|next| !next.last);
        start.take_if(|_| !more);
        *started += 1;
        Some((next, Turn { gate: &gate, ticket: *started - 1 }, more))
    };
    let worker = |mut recruit: Option<&dyn Fn()>| {
        let _watch = Watch(&gate);
        let mut scratch = SPARE.take();
        while let Some((next, turn, more)) = draw(&mut scratch) {
            if let Some(recruit) = recruit.take().filter(|_| more) {
                recruit();
            }
            match next {
                Ok(next) => work(next.job, &mut scratch, turn),
                Err(error) => turn.take(|_| Err(error)),
            }
        }
        SPARE.give_back(scratch, MAX_STREAM_WORKERS);
    };
    std::thread::scope(|scope| {
        worker(Some(&|| {
            for _ in 1..parallel::threads().min(max_workers) {
                scope.spawn(|| worker(None));
            }
        }));
    });
    let finished = gate.finished.into_inner().unwrap_or_else(PoisonError::into_inner);
    finished.error.map_or(Ok(finished.sink), Err)
}
