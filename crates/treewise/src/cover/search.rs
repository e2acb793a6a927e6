//! A search, and the ways to run it.

use std::sync::Arc;

use super::engine::{Node, Step, View, Walk};
use super::schedule::{Agenda, Worker};
use super::{Matrix, Obstacle, Outcome, Solutions, start};
use crate::shard::{Shard, ShardCount};
use crate::simd::Simd;
use crate::{Control, InputKind, Observer, Result, parallel};

/// How many puzzles of a batch a thread takes at a time.
const BATCH_CHUNK: usize = 32;

/// The search for the solutions of a [`Problem`](super::Problem). It is cheap to clone.
///
/// A solution is the numbers of its options, ascending. Exact cover is NP-complete, so a search can
/// take exponential time: give it a [`Control`] with a budget, in which each option tried is a
/// node. Memory is linear in the problem for each thread.
#[derive(Clone, Debug)]
pub struct Search {
    pub(super) matrix: Arc<Matrix>,
    /// Ascending.
    pub(super) forced: Vec<u32>,
    pub(super) shard: Shard,
    pub(super) is_shared: bool,
    simd: Simd,
}

impl Search {
    /// The whole search of `matrix`.
    #[doc(hidden)]
    pub fn new(matrix: Arc<Matrix>) -> Self {
        Self {
            matrix,
            forced: Vec::new(),
            shard: Shard::WHOLE,
            is_shared: true,
            simd: Simd::active(),
        }
    }

    /// Keeps only the solutions that have these `options`, such as the clues of a Sudoku.
    ///
    /// # Errors
    /// If the problem has no such option.
    pub fn force(mut self, options: impl IntoIterator<Item = usize>) -> Result<Self> {
        let count = self.matrix.options();
        for option in options {
            if option >= count {
                let cause = format!("there is no option {option} among the {count}, from 0");
                return Err(InputKind::NotFound.because(cause));
            }
            self.forced.push(option as u32);
        }
        self.forced.sort_unstable();
        self.forced.dedup();
        Ok(self)
    }

    /// Keeps only one part of the search. Each solution is in exactly one shard.
    pub fn shard(mut self, shard: Shard) -> Self {
        self.shard = shard;
        self
    }

    /// On the calling thread alone.
    #[doc(hidden)]
    pub fn alone(mut self) -> Self {
        self.is_shared = false;
        self
    }

    /// With these vector instructions, in place of the best that the CPU has.
    #[doc(hidden)]
    pub fn with_simd(mut self, simd: Simd) -> Self {
        self.simd = simd;
        self
    }

    /// The first solution, or the proof that there is none.
    ///
    /// # Errors
    /// If the budget runs out first.
    pub fn solve(&self, control: &Control) -> Result<Outcome> {
        self.solve_on(&mut self.workers(control)?, control)
    }

    /// The number of solutions.
    ///
    /// # Errors
    /// If the budget runs out first.
    pub fn count(&self, control: &Control) -> Result<u64> {
        self.count_on(&mut self.workers(control)?, control)
    }

    /// As [`count`](Self::count), as a result that [`merge`](crate::shard::merge) can add up.
    ///
    /// # Errors
    /// If the budget runs out first.
    pub fn count_shard(&self, control: &Control) -> Result<ShardCount> {
        let count = self.count(control)?.into();
        Ok(ShardCount {
            count,
            eighths: 0,
            problem: self.job(),
            split: start::SPLIT,
            shard: self.shard,
        })
    }

    /// What a shard's result calls this problem with these forced options.
    #[doc(hidden)]
    pub fn job(&self) -> String {
        format!("cover count {:016x}", self.matrix.fingerprint(&self.forced))
    }

    /// The solutions, found as they are asked for.
    pub fn solutions(&self) -> Solutions {
        Solutions::new(self.clone())
    }

    /// [`solve`](Self::solve) for each of a `batch` of lists of options to force, side by side.
    ///
    /// # Errors
    /// For each list: if it names no option, or the budget runs out before its answer.
    pub fn solve_each(&self, batch: &[Vec<usize>], control: &Control) -> Vec<Result<Outcome>> {
        self.each(batch, control, Self::solve_on)
    }

    /// [`count`](Self::count) for each of a `batch` of lists of options to force, side by side.
    ///
    /// # Errors
    /// For each list: if it names no option, or the budget runs out before its answer.
    pub fn count_each(&self, batch: &[Vec<usize>], control: &Control) -> Vec<Result<u64>> {
        self.each(batch, control, Self::count_on)
    }

    /// Why there is no solution, if that shows without a search. O(size of the problem).
    pub fn obstacle(&self) -> Option<Obstacle> {
        start::root(self.view(), &mut Worker::new(self.view()).sparse, &self.forced).err()
    }

    /// Searches on this thread up to `limit` solutions, telling `observer` each step, and returns
    /// how many it found. It takes the whole tree, whatever the shard.
    ///
    /// # Errors
    /// If the budget runs out first.
    pub fn observe(
        &self,
        limit: Option<u64>,
        observer: &mut impl Observer<Step>,
        control: &Control,
    ) -> Result<u64> {
        let (view, limit) = (self.view(), limit.unwrap_or(u64::MAX));
        let Worker { sparse, scratch, .. } = &mut self.workers(control)?[0];
        let item = match start::root(view, sparse, &self.forced) {
            _ if limit == 0 => return Ok(0),
            Ok(Node::Branch(item)) => item,
            Ok(Node::Solution) => {
                observer.observe(Step::Solution);
                return Ok(1);
            }
            Err(Obstacle::Uncovered { item } | Obstacle::Blocked { item }) => {
                observer.observe(Step::DeadEnd { item });
                return Ok(0);
            }
            _ => return Ok(0),
        };
        let first = sparse.options_of(view, item);
        let options = first.iter().map(|&option| option as usize).collect();
        observer.observe(Step::Branch { item: item as usize, options });
        let (mut meter, mut outcome) = (control.meter(), Ok(()));
        let must_pause = &mut |tally: &super::engine::Tally| {
            if tally.solutions < limit {
                outcome = (meter.nodes()..tally.nodes).try_for_each(|_| meter.tick());
            }
            outcome.is_err() || tally.solutions >= limit
        };
        let tally = Walk::new(view, scratch, 0, must_pause).observed(sparse, &first, observer);
        Ok(outcome.map(|()| tally.solutions)?)
    }

    pub(super) fn view(&self) -> View<'_> {
        View { matrix: &self.matrix, index: self.matrix.index(), simd: self.simd }
    }

    /// The first worker.
    pub(super) fn workers(&self, control: &Control) -> Result<Vec<Worker>> {
        control.check_memory(12 * self.matrix.entries() + 9 * self.matrix.options())?;
        Ok(vec![Worker::new(self.view())])
    }

    pub(super) fn agenda(
        &self,
        worker: &mut Worker,
        control: &Control,
    ) -> Result<Result<Agenda, Obstacle>> {
        let (view, sparse) = (self.view(), &mut worker.sparse);
        Ok(match start::root(view, sparse, &self.forced) {
            Ok(root) => Ok(Agenda::new(start::tasks(view, sparse, root, self.shard, control)?)),
            Err(obstacle) => Err(obstacle),
        })
    }

    fn solve_on(&self, workers: &mut Vec<Worker>, control: &Control) -> Result<Outcome> {
        let mut agenda = match self.agenda(&mut workers[0], control)? {
            Ok(agenda) => agenda,
            Err(obstacle) => return Ok(Outcome::Impossible(obstacle)),
        };
        agenda.advance(self.view(), workers, 1, self.is_shared, control)?;
        let Some(found) = agenda.take_found() else {
            return Ok(Outcome::Impossible(Obstacle::Exhausted));
        };
        let options = found[1..=found[0] as usize].iter().map(|&option| option as usize);
        Ok(Outcome::Solved { options: options.collect() })
    }

    fn count_on(&self, workers: &mut Vec<Worker>, control: &Control) -> Result<u64> {
        let Ok(mut agenda) = self.agenda(&mut workers[0], control)? else { return Ok(0) };
        agenda.advance(self.view(), workers, 0, self.is_shared, control)?;
        Ok(agenda.solutions)
    }

    fn each<T: Send>(
        &self,
        batch: &[Vec<usize>],
        control: &Control,
        run: fn(&Self, &mut Vec<Worker>, &Control) -> Result<T>,
    ) -> Vec<Result<T>> {
        let (spare, threads) = (std::sync::Mutex::new(Vec::new()), parallel::threads());
        let spare = || spare.lock().expect("nothing panics under this lock");
        // Too few puzzles to go round take turns on all threads.
        let shared = batch.len() < 2 * threads;
        let search = Self { is_shared: shared, ..self.clone() };
        let fresh = Worker::new(self.view()).sparse;
        let chunk =
            if shared { batch.len() } else { (batch.len() / (8 * threads)).min(BATCH_CHUNK) };
        let answers = parallel::map(batch.chunks(chunk.max(1)), |chunk| {
            let kept = spare().pop();
            let mut workers = kept.unwrap_or_else(|| vec![Worker::new(self.view())]);
            let answer = |forced: &Vec<usize>| {
                // Copying is quicker than taking a whole solution back.
                workers[0].sparse.clone_from(&fresh);
                run(&search.clone().force(forced.iter().copied())?, &mut workers, control)
            };
            let answers: Vec<_> = chunk.iter().map(answer).collect();
            spare().push(workers);
            answers
        });
        answers.into_iter().flatten().collect()
    }
}
