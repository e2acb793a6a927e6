//! Sharing a search between threads, and keeping its solutions in order.
//!
//! The agenda is the rest of the tree from left to right, as tasks. A thread takes the leftmost and
//! walks it for a while. What it found, and what it left untried, then take that task's place.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};

use super::engine::{Scratch, Sparse, Tally, View, Walk};
use crate::control::Stop;
use crate::{Control, parallel};

/// A search starts other threads only after this much work, which takes about half a millisecond.
const WORK_ALONE: u64 = 1 << 15;
/// A walk does this much before it pauses to share.
const LEAST_WALK: u64 = 1 << 14;
/// The longest walk where solutions are kept, so that threads stay near the left.
const LISTING_WALK: u64 = 1 << 18;
/// The longest where they are counted, so that progress is reported.
const COUNTING_WALK: u64 = 1 << 22;
/// Solutions are handed over after this much work by each thread, however few they are.
const ROUND: u64 = 1 << 21;
/// The numbers that each thread may keep waiting, and four times what one walk may find.
const BUFFER: usize = 1 << 18;
/// The whole of a search, in reports of progress.
const PARTS: u64 = 1_000_000;

/// Some options of one item, to be tried after the first `depth` options of `path`.
#[derive(Debug)]
pub struct Task {
    pub path: Arc<[u32]>,
    pub depth: usize,
    /// None if the path is itself a solution.
    pub options: Vec<u32>,
    /// Its guessed share of the whole search.
    pub share: f64,
}

#[derive(Debug)]
enum Slot {
    Waiting(Task),
    /// The worker with this number has it.
    Running(usize),
    /// How many solutions, and they as in [`Tally::found`].
    Found(u64, Vec<u32>),
}

/// One thread's state.
#[derive(Debug)]
pub struct Worker {
    pub sparse: Sparse,
    pub scratch: Scratch,
    /// The path of its last task, and how much of it is still chosen.
    last: Option<(Arc<[u32]>, usize)>,
}

impl Worker {
    pub fn new(view: View<'_>) -> Self {
        Self { sparse: Sparse::new(view), scratch: Scratch::default(), last: None }
    }

    fn walk(
        &mut self,
        view: View<'_>,
        task: &Task,
        keep: u64,
        must_pause: &mut dyn FnMut(&Tally) -> bool,
    ) -> Tally {
        let path = &task.path[..task.depth];
        if task.options.is_empty() {
            let mut found = [&[path.len() as u32], path].concat();
            found[1..].sort_unstable();
            found.truncate(if keep > 0 { usize::MAX } else { 0 });
            return Tally { solutions: 1, found, ..Tally::default() };
        }
        let last = self.last.replace((task.path.clone(), task.depth));
        let known = last.filter(|(last, _)| Arc::ptr_eq(last, &task.path)).map_or(0, |last| last.1);
        self.sparse.go_to(view, path, known.min(task.depth));
        Walk::new(view, &mut self.scratch, keep, must_pause).run(&mut self.sparse, &task.options)
    }

    /// The tasks, from left to right, that share what a walk of `task` left `untried`.
    fn leftovers(&self, task: &Task, untried: &[(u32, u32)]) -> Vec<Task> {
        let Some(&(deepest, _)) = untried.first() else { return Vec::new() };
        let path: Arc<[u32]> = self.scratch.path()[..deepest as usize].into();
        let (mut tasks, mut below) = (Vec::new(), task.share);
        for siblings in untried.chunk_by(|a, b| a.0 == b.0).rev() {
            let depth = siblings[0].0;
            below /= (siblings.len() + usize::from(depth != deepest)) as f64;
            // In halves, or a long row of small subtrees would stay with one thread.
            for half in siblings.rchunks(siblings.len().div_ceil(2)) {
                let options = half.iter().map(|&(_, option)| option).collect();
                let share = below * half.len() as f64;
                tasks.push(Task { path: path.clone(), depth: depth as usize, options, share });
            }
        }
        tasks.reverse();
        tasks
    }
}

/// The rest of a search, and its totals so far.
#[derive(Debug, Default)]
pub struct Agenda {
    /// From right to left.
    slots: Vec<Slot>,
    pub solutions: u64,
    pub nodes: u64,
    work: u64,
    /// The numbers in all [`Slot::Found`].
    buffered: usize,
    share_done: f64,
    stop: Option<Stop>,
}

impl Agenda {
    /// `tasks` go from left to right.
    pub fn new(tasks: Vec<Task>) -> Self {
        Self { slots: tasks.into_iter().rev().map(Slot::Waiting).collect(), ..Self::default() }
    }

    /// The next solutions, if they have been found, as in [`Tally::found`].
    pub fn take_found(&mut self) -> Option<Vec<u32>> {
        let Slot::Found(_, found) = self.slots.pop_if(|slot| matches!(slot, Slot::Found(..)))?
        else {
            return None;
        };
        self.buffered -= found.len();
        Some(found)
    }

    /// How many solutions are next, with nothing unsearched before them.
    fn ready(&self) -> u64 {
        let count =
            |slot: &Slot| if let Slot::Found(count, _) = slot { Some(*count) } else { None };
        self.slots.iter().rev().map_while(count).sum()
    }

    /// Searches to the end if `wanted` is 0, keeping no solutions. Otherwise, until so many are
    /// ready, or some have been for a while. After giving up, it can go on.
    ///
    /// There is one of the `workers` at least. Only a `shared` search starts others.
    pub fn advance(
        &mut self,
        view: View<'_>,
        workers: &mut Vec<Worker>,
        wanted: u64,
        shared: bool,
        control: &Control,
    ) -> Result<(), Stop> {
        control.check()?;
        if !shared || self.work < WORK_ALONE {
            let until = if shared { WORK_ALONE } else { u64::MAX };
            Round::new(self, view, wanted, 1, until, control).work(0, &mut workers[0]);
        }
        if shared && self.stop.is_none() && !self.slots.is_empty() && self.ready() == 0 {
            let threads = parallel::threads();
            // A worker's flags, trail and counts, and its tables by key.
            let each = 5 * view.matrix.options() + 32 * view.matrix.keys();
            control.check_memory(each.saturating_mul(threads))?;
            workers.resize_with(threads, || Worker::new(view));
            let round = Round {
                reports: true,
                ..Round::new(self, view, wanted, threads, u64::MAX, control)
            };
            parallel::map(workers.iter_mut().enumerate(), |(id, worker)| round.work(id, worker));
        }
        self.stop.take().filter(|_| !self.slots.is_empty() && self.ready() == 0).map_or(Ok(()), Err)
    }
}

/// One call's work on an agenda.
struct Round<'a> {
    agenda: Mutex<&'a mut Agenda>,
    changed: Condvar,
    /// Some thread has nothing to do.
    is_hungry: AtomicBool,
    is_over: AtomicBool,
    view: View<'a>,
    wanted: u64,
    threads: usize,
    reports: bool,
    /// The agenda's work at which the round ends if any solution is ready, and at which it ends.
    ends: [u64; 2],
    control: &'a Control,
}

impl<'a> Round<'a> {
    fn new(
        agenda: &'a mut Agenda,
        view: View<'a>,
        wanted: u64,
        threads: usize,
        until: u64,
        control: &'a Control,
    ) -> Self {
        let ends = [agenda.work + ROUND * threads as u64, until];
        let (agenda, changed) = (Mutex::new(agenda), Condvar::new());
        let (is_hungry, is_over) = (AtomicBool::new(false), AtomicBool::new(false));
        Self {
            agenda,
            changed,
            is_hungry,
            is_over,
            view,
            wanted,
            threads,
            reports: false,
            ends,
            control,
        }
    }

    fn work(&self, id: usize, worker: &mut Worker) {
        // Should this thread panic, the others must not wait for its task.
        let _ending = Ending(self);
        let mut meter = self.control.meter();
        let mut agenda = self.lock();
        loop {
            let Some(place) = self.next_place(&agenda) else {
                if self.is_over.load(Relaxed) {
                    return;
                }
                self.is_hungry.store(true, Relaxed);
                agenda = self.changed.wait(agenda).expect("nothing panics under this lock");
                continue;
            };
            let slot = std::mem::replace(&mut agenda.slots[place], Slot::Running(id));
            let Slot::Waiting(task) = slot else { unreachable!("the place is a waiting task's") };
            let longest = if self.wanted > 0 { LISTING_WALK } else { COUNTING_WALK };
            // Pausing copies the path.
            let copying = 4 * task.depth as u64;
            let longest = longest.min(self.ends[1] - agenda.work) + copying;
            let keep = if self.wanted > 0 { self.wanted - agenda.ready() } else { 0 };
            drop(agenda);

            let (mut stop, mut charged) = (None, 0);
            let mut charge = |nodes: u64| {
                (std::mem::replace(&mut charged, nodes)..nodes).try_for_each(|_| meter.tick())?;
                self.control.check()
            };
            let mut tally = worker.walk(self.view, &task, keep, &mut |tally| {
                stop = charge(tally.nodes).err();
                stop.is_some()
                    || self.is_over.load(Relaxed)
                    || keep > 0 && (tally.solutions >= keep || 4 * tally.found.len() >= BUFFER)
                    || tally.work >= longest
                    || tally.work >= LEAST_WALK + copying && self.is_hungry.load(Relaxed)
            });
            stop = stop.or(charge(tally.nodes).err());
            let leftovers = worker.leftovers(&task, &std::mem::take(&mut tally.untried));

            agenda = self.lock();
            agenda.stop = agenda.stop.or(stop);
            if leftovers.is_empty() {
                agenda.share_done += task.share;
            } else {
                self.is_hungry.store(false, Relaxed);
                if self.reports {
                    let done = (agenda.share_done * PARTS as f64) as u64;
                    self.control.report("searching", done.min(PARTS), Some(PARTS));
                }
            }
            agenda.replace(id, tally, leftovers);
            self.wake_others();
        }
    }

    fn wake_others(&self) {
        // It is a system call even if none waits.
        if self.threads > 1 {
            self.changed.notify_all();
        }
    }

    fn lock(&self) -> MutexGuard<'_, &'a mut Agenda> {
        self.agenda.lock().expect("nothing panics under this lock")
    }

    /// Where the task to take next is. Ends the round if it is time.
    fn next_place(&self, agenda: &Agenda) -> Option<usize> {
        let (ready, is_full) = (agenda.ready(), agenda.buffered >= BUFFER * self.threads);
        let has_enough =
            ready > 0 && (ready >= self.wanted || is_full || agenda.work >= self.ends[0]);
        let is_done = agenda.slots.iter().rev().all(|slot| matches!(slot, Slot::Found(..)));
        if has_enough || is_done || agenda.stop.is_some() || agenda.work >= self.ends[1] {
            self.is_over.store(true, Relaxed);
        }
        // With a full buffer, only what comes before its solutions is searched.
        let place = agenda.slots.iter().rposition(|slot| match slot {
            Slot::Waiting(_) => true,
            Slot::Running(_) => false,
            Slot::Found(..) => is_full,
        });
        place.filter(|&at| {
            matches!(agenda.slots[at], Slot::Waiting(_)) && !self.is_over.load(Relaxed)
        })
    }
}

impl Agenda {
    /// Puts what worker `id` found and left in place of its task.
    fn replace(&mut self, id: usize, tally: Tally, leftovers: Vec<Task>) {
        let Tally { nodes, work, solutions, found, .. } = tally;
        self.nodes += nodes;
        self.work += work + 1;
        self.solutions += solutions;
        self.buffered += found.len();
        let place =
            self.slots.iter().rposition(|slot| matches!(slot, Slot::Running(by) if *by == id));
        let place = place.expect("its task has a place");
        let found = (!found.is_empty()).then_some(Slot::Found(solutions, found));
        self.slots
            .splice(place..=place, leftovers.into_iter().rev().map(Slot::Waiting).chain(found));
    }
}

struct Ending<'r, 'a>(&'r Round<'a>);

impl Drop for Ending<'_, '_> {
    fn drop(&mut self) {
        let _agenda = self.0.agenda.lock();
        self.0.is_over.store(true, Relaxed);
        self.0.wake_others();
    }
}
