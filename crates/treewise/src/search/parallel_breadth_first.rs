//! Breadth-first search on all threads, with the order of the search on one.
//!
//! The visited set is partitioned by hash, so that no look-up needs a lock. A round takes a stretch
//! of the queue through three phases:
//!
//! 1. Each thread expands a chunk of it, and sorts the successors into a bucket for each partition.
//! 2. Each thread inserts the buckets of one partition, chunk by chunk, so the earliest duplicate wins.
//! 3. The new states join the queue, in the order in which they were generated.

use std::hash::Hash;
use std::ops::Range;

use super::problem::passable_moves;
use super::report::{Outcome, report};
use super::tree::{Tree, no_memory};
use super::visited::{Index, hash_of};
use super::{Distances, Hashed, Problem, Search, Statistics};
use crate::control::Meter;
use crate::memory::prefetch;
use crate::{Control, Error, parallel};

/// A round has at most this many states for each thread, so that its buckets stay in the cache, and
/// little is wasted past a goal.
const MAX_CHUNK: usize = 4096;
/// With fewer, waking a thread costs more than cheap moves do.
const MIN_CHUNK: usize = 32;
/// Buckets grow with the square of this.
const MAX_PARTITIONS: usize = 64;
/// How many successors ahead of the one being inserted a slot is prefetched.
const LOOKAHEAD: usize = 16;
const NO_NODE: u32 = u32::MAX;

struct Successor<S> {
    key: u64,
    state: S,
    /// Its parent's place in the queue.
    parent: u32,
    /// Its place among the successors of its chunk.
    serial: u32,
}

/// Aligned, so that two threads never write the length of theirs to one cache line.
#[repr(align(128))]
struct Bucket<S>(Vec<Successor<S>>);

/// One thread's share of the expansions.
#[repr(align(128))]
struct Expander<'a, S> {
    /// By partition.
    buckets: Vec<Bucket<S>>,
    /// The same, for this thread alone. A store to a line that another core has read stalls those
    /// behind it, so successors go here first, and to `buckets` in one copy.
    staging: Vec<Bucket<S>>,
    /// The partition that the same thread is likely to take, whose bucket needs no copy.
    home: usize,
    meter: Meter<'a>,
}

/// One thread's share of the visited set. The parents in its tree are places in the queue.
#[repr(align(128))]
struct Partition<'a, S> {
    tree: Tree<'a, S, Hashed>,
    /// By chunk.
    buckets: Vec<Bucket<S>>,
    /// For each state that this round added, its place among the successors of the round.
    added: Vec<u32>,
}

/// A *node* is a state's position in its partition, above `partition_bits` that say which that is.
struct Partitioned<'a, S> {
    expanders: Vec<Expander<'a, S>>,
    partitions: Vec<Partition<'a, S>>,
    partition_bits: u32,
    /// Every node, in order of discovery.
    queue: Vec<u32>,
}

#[inline(always)]
fn partition_of(key: u64, partitions: usize) -> usize {
    (usize::from(key as u16) * partitions) >> 16
}

#[inline(always)]
fn locate(node: u32, partition_bits: u32) -> (usize, usize) {
    ((node & ((1 << partition_bits) - 1)) as usize, (node >> partition_bits) as usize)
}

/// `work` on each job: on all threads if `is_shared`, or else on this one.
fn run_all<J: Send, T: Send, E: Send>(
    is_shared: bool,
    jobs: impl Iterator<Item = J>,
    work: impl Fn(J) -> Result<T, E> + Send + Sync,
) -> Result<Vec<T>, E> {
    if is_shared {
        parallel::map(jobs, work).into_iter().collect()
    } else {
        jobs.map(work).collect()
    }
}

impl<'a, S: Clone + Eq + Hash + Send + Sync> Partitioned<'a, S> {
    fn new(root: S, control: &'a Control) -> Result<Self, Error> {
        let count = parallel::threads().min(MAX_PARTITIONS);
        let buckets = || Vec::from_iter((0..count).map(|_| Bucket(Vec::new())));
        let expander = |home| Expander {
            buckets: buckets(),
            staging: buckets(),
            home,
            meter: control.meter(),
        };
        let partition = |_| {
            let mut tree = Tree::empty(Hashed::default(), size_of::<u32>(), control);
            tree.shares = count;
            tree.reserve(1).map(|()| Partition { tree, buckets: buckets(), added: Vec::new() })
        };
        let mut partitions: Vec<_> = (0..count).map(partition).collect::<Result<_, _>>()?;
        let key = hash_of(&root);
        let home = partition_of(key, count);
        partitions[home].tree.find_or_insert(key, root, 0)?;
        Ok(Self {
            expanders: (0..count).map(expander).collect(),
            partitions,
            partition_bits: count.next_power_of_two().ilog2(),
            queue: vec![home as u32],
        })
    }

    /// The state at `place` in the queue, and its parent's place.
    #[inline(always)]
    fn at(&self, place: usize) -> (&S, usize) {
        let (partition, position) = locate(self.queue[place], self.partition_bits);
        let tree = &self.partitions[partition].tree;
        (&tree.states[position], tree.parents[position] as usize)
    }

    /// Expands level after level. If a state is a goal, the queue ends with it.
    fn run<P: Problem<State = S, Error: Send> + Sync>(
        &mut self,
        problem: &P,
        is_goal: impl Fn(&S) -> Result<bool, P::Error> + Sync,
    ) -> Result<(bool, Vec<u64>), P::Error> {
        let mut is_found = is_goal(self.at(0).0)?;
        let (mut level, mut sizes) = (0..1, Vec::new());
        while !level.is_empty() {
            sizes.push(level.len() as u64);
            let rounds = level.len().div_ceil(MAX_CHUNK * self.partitions.len());
            for stretch in split(level.clone(), rounds) {
                is_found = is_found || self.round(problem, stretch, &is_goal)?;
            }
            level = level.end..self.queue.len();
        }
        Ok((is_found, sizes))
    }

    /// Expands a `stretch` of the queue, and says whether that found a goal.
    fn round<P: Problem<State = S, Error: Send> + Sync>(
        &mut self,
        problem: &P,
        stretch: Range<usize>,
        is_goal: &(impl Fn(&S) -> Result<bool, P::Error> + Sync),
    ) -> Result<bool, P::Error> {
        let chunks = (stretch.len() / MIN_CHUNK).clamp(1, self.partitions.len());
        let mut expanders = std::mem::take(&mut self.expanders);
        let jobs = expanders.iter_mut().zip(split(stretch, chunks));
        let counts =
            run_all(chunks > 1, jobs, |(expander, chunk)| self.expand(problem, chunk, expander))?;
        self.expanders = expanders;
        let successors = counts.iter().try_fold(0_u32, |sum, &count| sum.checked_add(count));
        let successors = successors.ok_or_else(|| no_memory(()))?;

        self.exchange_buckets(chunks);
        let jobs = self.partitions.iter_mut();
        let goals = run_all(chunks > 1, jobs, |partition| partition.insert(&counts, is_goal))?;
        self.exchange_buckets(chunks);

        let goal = goals.into_iter().flatten().min();
        self.enqueue(goal.map_or(successors, |goal| goal + 1) as usize)?;
        Ok(goal.is_some())
    }

    /// Fills the buckets of `expander` with the successors of `chunk`, and counts them.
    #[inline(never)]
    fn expand<P: Problem<State = S>>(
        &self,
        problem: &P,
        chunk: Range<usize>,
        Expander { buckets, staging, home, meter }: &mut Expander<'_, S>,
    ) -> Result<u32, P::Error> {
        let (staging, mut serial) = (staging.as_mut_slice(), 0_u32);
        for place in chunk {
            meter.tick().map_err(Error::from)?;
            if let Some(&node) = self.queue.get(place + LOOKAHEAD) {
                let (partition, position) = locate(node, self.partition_bits);
                let tree = &self.partitions[partition].tree;
                prefetch(tree.states.as_ptr().wrapping_add(position));
                prefetch(tree.parents.as_ptr().wrapping_add(position));
            }
            let (state, parent) = self.at(place);
            let (came_from, _) = self.at(parent);
            passable_moves(problem, state, |_, state, _| {
                if state != *came_from {
                    let (key, parent) = (hash_of(&state), place as u32);
                    let Bucket(bucket) = &mut staging[partition_of(key, staging.len())];
                    bucket.push(Successor { key, state, parent, serial });
                    serial += 1;
                }
            })?;
        }
        for (partition, (Bucket(bucket), Bucket(staged))) in
            buckets.iter_mut().zip(staging).enumerate()
        {
            if partition == *home { std::mem::swap(bucket, staged) } else { bucket.append(staged) }
        }
        Ok(serial)
    }

    /// Transposes the matrix of buckets, by chunk and by partition.
    fn exchange_buckets(&mut self, chunks: usize) {
        for (chunk, expander) in self.expanders[..chunks].iter_mut().enumerate() {
            for (bucket, partition) in expander.buckets.iter_mut().zip(&mut self.partitions) {
                std::mem::swap(&mut bucket.0, &mut partition.buckets[chunk].0);
            }
        }
    }

    /// Appends to the queue the new states among the round's first `successors`.
    fn enqueue(&mut self, successors: usize) -> Result<(), Error> {
        let (start, bits) = (self.queue.len(), self.partition_bits);
        self.queue.try_reserve(successors).map_err(no_memory)?;
        self.queue.resize(start + successors, NO_NODE);
        let tail = &mut self.queue[start..];
        for (number, Partition { tree, added, .. }) in (0..).zip(&self.partitions) {
            if tree.len() >= NO_NODE >> bits {
                return Err(Error::Limit(format!("a search can remember at most {start} states")));
            }
            for (position, &serial) in (tree.len() - added.len() as u32..).zip(added) {
                if let Some(slot) = tail.get_mut(serial as usize) {
                    *slot = position << bits | number;
                }
            }
        }
        // Unlike `retain`, this has no branch to mispredict.
        let mut kept = 0;
        for at in 0..tail.len() {
            let node = tail[at];
            tail[kept] = node;
            kept += usize::from(node != NO_NODE);
        }
        self.queue.truncate(start + kept);
        Ok(())
    }

    fn path_to(&self, place: usize) -> Vec<S> {
        let ancestry = std::iter::successors(Some(place), |&at| (at > 0).then(|| self.at(at).1));
        let mut path = Vec::from_iter(ancestry.map(|place| self.at(place).0.clone()));
        path.reverse();
        path
    }

    /// Each partition holds its states in the order of the queue, so this is a merge.
    fn into_states(self) -> Vec<S> {
        let Self { partitions, queue, partition_bits, .. } = self;
        let mut states = Vec::from_iter(partitions.into_iter().map(|p| p.tree.states.into_iter()));
        let take = |node| states[locate(node, partition_bits).0].next();
        queue.into_iter().map(take).map(|state| state.expect("each node has a state")).collect()
    }
}

impl<S: Clone + Eq + Hash> Partition<'_, S> {
    /// Empties its buckets into its tree, up to a goal, whose place among the round's successors it
    /// returns. The chunks have `counts` successors each.
    #[inline(never)]
    fn insert<E: From<Error>>(
        &mut self,
        counts: &[u32],
        is_goal: impl Fn(&S) -> Result<bool, E>,
    ) -> Result<Option<u32>, E> {
        let Self { tree, buckets, added } = self;
        added.clear();
        let mut before = 0;
        for (Bucket(bucket), count) in buckets.iter_mut().zip(counts) {
            tree.reserve(bucket.len())?;
            bucket
                .iter()
                .take(LOOKAHEAD)
                .for_each(|next| Index::<S>::prefetch(&tree.index, next.key));
            let mut successors = bucket.drain(..);
            while let Some(Successor { key, state, parent, serial }) = successors.next() {
                if let Some(ahead) = successors.as_slice().get(LOOKAHEAD) {
                    Index::<S>::prefetch(&tree.index, ahead.key);
                    prefetch(std::ptr::from_ref(ahead).wrapping_add(2 * LOOKAHEAD));
                }
                let new = tree.states.len();
                if tree.find_or_insert(key, state, parent)?.is_none() {
                    added.push(before + serial);
                    if is_goal(&tree.states[new])? {
                        return Ok(Some(before + serial));
                    }
                }
            }
            before += count;
        }
        Ok(None)
    }
}

/// `range` in so many nearly equal `parts`.
fn split(range: Range<usize>, parts: usize) -> impl Iterator<Item = Range<usize>> {
    let (each, longer) = (range.len() / parts, range.len() % parts);
    let start = move |part: usize| range.start + part * each + part.min(longer);
    (0..parts).map(move |part| start(part)..start(part + 1))
}

/// Runs `work` on a thread of the pool, from where a phase starts without a system call.
fn in_pool<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    parallel::join(work, || ()).0
}

impl<P> Search<'_, P>
where
    P: Problem<State: Hash + Send + Sync, Error: Send> + Sync,
{
    /// As [`breadth_first`](Self::breadth_first), on all threads. The path and the statistics are
    /// the same, whatever their number. It takes four more bytes a state.
    ///
    /// # Errors
    /// See [`Search`].
    #[doc(alias = "parallel_bfs")]
    pub fn par_breadth_first(self) -> Outcome<P> {
        if parallel::threads() == 1 {
            return self.breadth_first();
        }
        let problem = self.problem;
        let mut search = Partitioned::new(self.start, self.control)?;
        let (is_found, levels) = in_pool(|| search.run(problem, |state| problem.is_goal(state)))?;
        let last = search.queue.len() - 1;
        let expanded = match last {
            _ if !is_found => last + 1,
            0 => 0,
            goal => search.at(goal).1 + 1,
        };
        let statistics = Statistics { expanded: expanded as u64, stored: last as u64 + 1, levels };
        report(problem, is_found.then(|| search.path_to(last)), statistics)
    }

    /// As [`distances`](Self::distances), on all threads, with the states in the same order.
    ///
    /// # Errors
    /// See [`Search`].
    pub fn par_distances(self) -> Result<Distances<P::State>, P::Error> {
        if parallel::threads() == 1 {
            return self.distances();
        }
        let mut search = Partitioned::new(self.start, self.control)?;
        let (_, levels) = in_pool(|| search.run(self.problem, |_| Ok(false)))?;
        Ok(Distances { states: search.into_states(), levels })
    }
}
