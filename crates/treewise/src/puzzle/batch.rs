//! Many puzzles side by side, answered in order.
//!
//! The threads work in shifts. Between two shifts the caller takes the finished answers, and tables
//! are built with every thread free to help.

use std::collections::VecDeque;
use std::iter::Enumerate;
use std::slice;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::job::{Job, Pause, Progress};
use super::{Method, Outcome, Puzzle, Solver};
use crate::{Control, Result, Unobserved, parallel};

/// No job is begun once this has run out. Without a clock, a shift lasts until tables are needed.
fn shift_timer() -> Control {
    #[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
    return Control::new().timeout(std::time::Duration::from_millis(200));
    #[cfg(all(target_family = "wasm", target_os = "unknown"))]
    Control::new()
}

/// The iterator of [`Solver::solve_all`].
pub struct Outcomes<'a> {
    solver: &'a Solver,
    method: Method,
    fresh: Enumerate<slice::Iter<'a, Puzzle>>,
    /// Jobs that have their tables now, the earliest last.
    resumed: Vec<(usize, Job<'a>)>,
    /// The answers from number `taken` on.
    answers: VecDeque<Option<Result<Outcome>>>,
    taken: usize,
    control: &'a Control,
}

/// What one thread did in a shift.
#[derive(Default)]
struct Work<'a> {
    done: Vec<(usize, Result<Outcome>)>,
    paused: Option<(usize, Job<'a>, Pause)>,
}

impl<'a> Outcomes<'a> {
    pub(super) fn new(
        solver: &'a Solver,
        puzzles: &'a [Puzzle],
        method: Method,
        control: &'a Control,
    ) -> Self {
        let (fresh, answers) = (puzzles.iter().enumerate(), puzzles.iter().map(|_| None).collect());
        Self { solver, method, fresh, resumed: Vec::new(), answers, taken: 0, control }
    }

    /// Whether the next answer is already known. If not, now is the time to flush any output. O(1).
    pub fn is_ready(&self) -> bool {
        self.answers.front().is_some_and(Option::is_some)
    }

    fn run_shift(&mut self) {
        let open = self.resumed.len() + self.fresh.len();
        let total = self.taken + self.answers.len();
        self.control.report("solving", (total - open) as u64, Some(total as u64));
        let (timer, is_paused) = (shift_timer(), AtomicBool::new(false));
        let job =
            |(number, puzzle)| (number, Job::new(self.solver, puzzle, self.method, self.control));
        let queue = Mutex::new((&mut self.resumed, &mut self.fresh));
        let take = || {
            let (resumed, fresh) = &mut *queue.lock().ok()?;
            Some((resumed.pop().or_else(|| fresh.next().map(job))?, fresh.len()))
        };
        let work = |_| {
            let mut work = Work::default();
            while let Some(((number, mut job), waiting)) = take() {
                match job.advance(waiting, &mut Unobserved) {
                    Progress::Done(answer) => work.done.push((number, answer)),
                    Progress::Paused(pause) => {
                        work.paused = Some((number, job, pause));
                        is_paused.store(true, Relaxed);
                    }
                }
                if is_paused.load(Relaxed) || timer.check().is_err() {
                    break;
                }
            }
            work
        };
        let shares: Vec<Work<'a>> = match open {
            1 => vec![work(0)],
            _ => parallel::map(0..parallel::threads().min(open), work),
        };
        for Work { mut done, paused } in shares {
            if let Some((number, mut job, pause)) = paused {
                match job.upgrade(pause) {
                    Some(answer) => done.push((number, answer)),
                    None => self.resumed.push((number, job)),
                }
            }
            for (number, answer) in done {
                self.answers[number - self.taken] = Some(answer);
            }
        }
        self.resumed.sort_by_key(|&(number, _)| std::cmp::Reverse(number));
    }
}

impl Iterator for Outcomes<'_> {
    type Item = Result<Outcome>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.answers.front()?.is_none() {
            self.run_shift();
        }
        self.taken += 1;
        self.answers.pop_front()?
    }
}
