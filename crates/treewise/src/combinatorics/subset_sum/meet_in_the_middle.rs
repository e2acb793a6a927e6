//! Meet in the middle (Horowitz and Sahni), in little memory (after Schroeppel and Shamir).
//!
//! The sums of each half are never stored. Each is an entry of a short list plus one of a long sorted
//! list, so those in any window of values are a few runs of the long list. Windows are sized to the
//! cache, and joined by hashing.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::problem::Problem;
use super::{DEFAULT_NODES, check_default_budget};
use crate::control::Stop;
use crate::memory::prefetch;
use crate::{Control, Result, parallel};

/// A subset is a word, with the first amount as its highest bit.
const MAX_AMOUNTS: usize = 64;
/// A window of one value cannot shrink, so this many equal sums end the search.
const MAX_WINDOW_SUMS: usize = 1 << 22;
const BATCH: usize = 4096;

/// A subset and its sum.
pub type Found = (u64, i64);

pub fn bit(index: usize) -> u64 {
    1 << 63 >> index
}

/// What [`search`] costs, if it can run.
pub fn cost(problem: &Problem) -> Option<u64> {
    let n = Some(problem.amounts.len()).filter(|&n| n <= MAX_AMOUNTS)? as f64;
    // Every match is visited, and sums are about normally distributed.
    let amounts = problem.amounts.iter().map(|&amount| amount as f64 / 2.0);
    let (mean, variance) = amounts.fold((0.0, 1.0), |(sum, squares), x| (sum + x, squares + x * x));
    let distance = mean - mean.clamp(problem.low as f64, problem.high as f64);
    let density = (-distance * distance / (2.0 * variance)).exp() / (2.5 * variance.sqrt());
    let share = (density * (problem.slack() + 1) as f64).min(1.0);
    Some(((n / 2.0).exp2() + n.exp2() * share) as u64)
}

/// Hands every match to `sink`, in batches, in no order and from any thread, until it breaks. Tells
/// whether it got through all.
pub fn search(
    problem: &Problem,
    control: &Control,
    sink: &(dyn Fn(&[Found]) -> ControlFlow<()> + Sync),
) -> Result<bool> {
    let n = problem.amounts.len();
    let bytes = (3 * 16) << Half::long_count(n.div_ceil(2));
    control.check_memory(bytes)?;
    // A sum on the left matches a need on the right: the top of the interval less a sum.
    let amounts = |side| problem.amounts.iter().enumerate().skip(side).step_by(2);
    let left = Half::new(amounts(0).map(|(index, &amount)| (amount, bit(index))).collect(), 0);
    let negated = amounts(1).map(|(index, &amount)| (-amount, bit(index)));
    let right = Half::new(negated.collect(), problem.high);
    let start = left.range().start.max(right.range().start - problem.slack());
    let span = (left.range().end.min(right.range().end) - start).max(0);
    let (halted, pairs, done) = (AtomicBool::new(false), AtomicU64::new(0), AtomicU64::new(0));
    let join = Join { problem, control, left, right, sink, halted, pairs };

    let parts: i128 = if n < 40 { 1 } else { 1 << (n / 2 - 16).min(10) };
    let run = |part: i128| {
        let [from, to] = [part, part + 1].map(|at| start + (i128::from(span) * at / parts) as i64);
        let outcome = join.sweep(from..to).inspect_err(|_| join.halted.store(true, Relaxed));
        control.report("meeting in the middle", done.fetch_add(1, Relaxed), Some(parts as u64));
        outcome
    };
    match parts {
        1 => run(0)?,
        _ => parallel::map(0..parts, run).into_iter().collect::<Result<(), _>>()?,
    }
    Ok(!join.halted.into_inner())
}

/// The sums of all subsets of some amounts, rising, and the subsets.
struct Sums {
    values: Vec<i64>,
    subsets: Vec<u64>,
}

impl Sums {
    /// Each amount doubles the list: it is merged with a shifted copy, in place from the top.
    fn new(amounts: &[(i64, u64)], offset: i64) -> Self {
        let count = 1 << amounts.len();
        let (mut values, mut subsets) = (vec![0; count + 1], vec![0; count]);
        values[0] = offset;
        for (done, &(amount, bit)) in amounts.iter().enumerate() {
            let mut length = 1 << done;
            if amount < 0 {
                // Start from the subsets that have it, and add back its magnitude.
                values[..length].iter_mut().for_each(|value| *value += amount);
                subsets[..length].iter_mut().for_each(|subset| *subset ^= bit);
            }
            let mut raised = length;
            while raised > 0 {
                let (kept, value) = (length.saturating_sub(1), values[raised - 1] + amount.abs());
                let keeps = (length > 0) & (values[kept] > value);
                let to = length + raised - 1;
                let from = std::hint::select_unpredictable(keeps, kept, raised - 1);
                values[to] = std::hint::select_unpredictable(keeps, values[kept], value);
                subsets[to] = subsets[from] ^ (bit * u64::from(!keeps));
                (length, raised) = (length - usize::from(keeps), raised - usize::from(!keeps));
            }
        }
        // A sentinel ends every run.
        values[count] = i64::MAX;
        Self { values, subsets }
    }

    fn all(&self) -> &[i64] {
        &self.values[..self.subsets.len()]
    }
}

struct Half {
    short: Sums,
    long: Sums,
}

impl Half {
    /// How many of `count` amounts make the long list.
    fn long_count(count: usize) -> usize {
        (count - count * 2 / 7).min(21)
    }

    fn new(amounts: Vec<(i64, u64)>, offset: i64) -> Self {
        let (long, short) = amounts.split_at(Self::long_count(amounts.len()));
        Self { short: Sums::new(short, offset), long: Sums::new(long, 0) }
    }

    fn range(&self) -> Range<i64> {
        let (short, long) = (self.short.all(), self.long.all());
        short[0] + long[0]..short[short.len() - 1] + long[long.len() - 1] + 1
    }

    /// For each entry of the short list, where the run of sums from `value` on starts.
    fn seek(&self, value: i64) -> Vec<usize> {
        let start = |short: &i64| self.long.all().partition_point(|long| short + long < value);
        self.short.all().iter().map(start).collect()
    }

    /// Runs jump about in the long list, so the one after next is fetched early.
    #[inline]
    fn prefetch(&self, starts: &[usize], run: usize) {
        if let Some(&start) = starts.get(run + 2) {
            (0..4).for_each(|line| {
                prefetch(self.long.values.as_ptr().wrapping_add(start + 8 * line))
            });
        }
    }

    /// The subset that a [`Entry::pair`] stands for.
    fn subset(&self, pair: u32) -> u64 {
        let bits = self.long.subsets.len().ilog2();
        self.short.subsets[(pair >> bits) as usize]
            | self.long.subsets[(pair % (1 << bits)) as usize]
    }
}

#[derive(Clone, Copy)]
struct Entry {
    sum: i64,
    /// Its place in the short list, above its place in the long one.
    pair: u32,
    /// The entry before it in its chain, counted from 1.
    previous: u32,
}

/// The left sums of one window: a chained hash table behind a one-bit filter that stays in L1.
struct Window {
    entries: Vec<Entry>,
    filter: Vec<u64>,
    heads: Vec<u32>,
    /// Sums share a key in cells so wide that an interval meets at most two.
    cell_bits: u32,
    hash_shift: u32,
}

impl Window {
    fn new(sums: usize, slack: i64) -> Self {
        let (filter, heads) = (vec![0; sums / 2], vec![0; 2 * sums]);
        let (cell_bits, hash_shift) = (64 - slack.leading_zeros(), 64 - (32 * sums).ilog2());
        Self { entries: Vec::with_capacity(2 * sums), filter, heads, cell_bits, hash_shift }
    }

    #[inline(always)]
    fn hash(&self, sum: i64) -> usize {
        let cell = (sum >> self.cell_bits) as u64;
        (cell.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> self.hash_shift) as usize
    }

    fn index(&mut self) {
        self.filter.fill(0);
        self.heads.fill(0);
        for at in 0..self.entries.len() {
            let hash = self.hash(self.entries[at].sum);
            self.filter[hash / 64] |= 1 << (hash % 64);
            self.entries[at].previous =
                std::mem::replace(&mut self.heads[hash / 16], at as u32 + 1);
        }
    }

    #[inline(always)]
    fn may_hold(&self, sum: i64) -> bool {
        let hash = self.hash(sum);
        self.filter[hash / 64] >> (hash % 64) & 1 == 1
    }

    /// The entries in `low..=high`, an interval as wide as the slack.
    #[inline]
    fn for_each_in(&self, low: i64, high: i64, mut visit: impl FnMut(&Entry)) {
        let chains = [low, high].map(|sum| self.hash(sum) / 16);
        for &chain in &chains[usize::from(chains[0] == chains[1])..] {
            let mut link = self.heads[chain];
            while let Some(entry) = self.entries.get((link as usize).wrapping_sub(1)) {
                if (low..=high).contains(&entry.sum) {
                    visit(entry);
                }
                link = entry.previous;
            }
        }
    }
}

struct Join<'a> {
    problem: &'a Problem,
    control: &'a Control,
    left: Half,
    right: Half,
    sink: &'a (dyn Fn(&[Found]) -> ControlFlow<()> + Sync),
    halted: AtomicBool,
    /// How many sums have matched, whatever their size.
    pairs: AtomicU64,
}

impl Join<'_> {
    /// Finds the matches whose left sum is in `values`.
    fn sweep(&self, values: Range<i64>) -> Result<(), Stop> {
        let (left, slack) = (&self.left, self.problem.slack());
        let aim = (16 * left.short.subsets.len()).max(8192);
        let (mut window, mut found) = (Window::new(aim, slack), Vec::new());
        let (mut starts, mut right_starts) =
            (left.seek(values.start), self.right.seek(values.start));
        let mut ends = starts.clone();
        let share = aim as f64 / left.short.subsets.len() as f64 / left.long.subsets.len() as f64;
        let mut width = (left.range().end - left.range().start) as f64 * share / 4.0;
        let mut start = values.start;
        while start < values.end && !self.halted.load(Relaxed) {
            self.control.check()?;
            let end = start + (width as i64).clamp(1, values.end - start);
            let most = if end - start > 1 { 4 * aim } else { MAX_WINDOW_SUMS };
            let fits = self.gather(&mut window.entries, &starts, &mut ends, end, most);
            let count = window.entries.len();
            width = (end - start) as f64 * (aim as f64 / count as f64).min(4.0);
            if !fits && end - start == 1 {
                return Err(Stop::Memory);
            } else if !fits {
                continue;
            }
            if count > 0 {
                window.index();
                match slack {
                    0 => self.probe::<true>(&window, &mut right_starts, start..end, &mut found)?,
                    _ => self.probe::<false>(&window, &mut right_starts, start..end, &mut found)?,
                }
            }
            std::mem::swap(&mut starts, &mut ends);
            start = end;
        }
        self.deliver(&mut found)
    }

    /// Lists the left sums from `starts` up to the value `end`, unless there are more than `most`.
    #[inline(never)]
    fn gather(
        &self,
        entries: &mut Vec<Entry>,
        starts: &[usize],
        ends: &mut [usize],
        end: i64,
        most: usize,
    ) -> bool {
        let Half { short, long } = &self.left;
        entries.clear();
        for (run, &offset) in short.all().iter().enumerate() {
            self.left.prefetch(starts, run);
            let (values, bound) = (&long.values[starts[run]..], end - offset);
            let length = values.iter().take_while(|&&value| value < bound).count();
            let first = (run * long.subsets.len() + starts[run]) as u32;
            entries.extend(values[..length].iter().enumerate().map(|(at, value)| Entry {
                sum: offset + value,
                pair: first + at as u32,
                previous: 0,
            }));
            ends[run] = starts[run] + length;
            if entries.len() > most {
                return false;
            }
        }
        true
    }

    /// Looks up every need that a left sum in `values` could meet.
    #[inline(never)]
    fn probe<const EXACT: bool>(
        &self,
        window: &Window,
        starts: &mut [usize],
        values: Range<i64>,
        found: &mut Vec<Found>,
    ) -> Result<(), Stop> {
        let (Half { short, long }, high) = (&self.right, self.problem.high);
        let slack = if EXACT { 0 } else { self.problem.slack() };
        for (run, &offset) in short.all().iter().enumerate() {
            self.right.prefetch(starts, run);
            let mut at = starts[run];
            while long.values[at] < values.start - offset {
                at += 1;
            }
            let (first, bound) = (at, (values.end - offset).saturating_add(slack));
            while long.values[at] < bound {
                let need = offset + long.values[at];
                if window.may_hold(need) || !EXACT && window.may_hold(need - slack) {
                    window.for_each_in(need - slack, need, |entry| {
                        let subset = self.left.subset(entry.pair) | short.subsets[run];
                        found.push((subset | long.subsets[at], high - need + entry.sum));
                    });
                    if found.len() >= BATCH {
                        self.deliver(found)?;
                        if self.halted.load(Relaxed) {
                            return Ok(());
                        }
                    }
                }
                at += 1;
            }
            starts[run] = if EXACT { at } else { first };
        }
        Ok(())
    }

    fn deliver(&self, found: &mut Vec<Found>) -> Result<(), Stop> {
        self.control.check()?;
        let pairs = self.pairs.fetch_add(found.len() as u64, Relaxed);
        check_default_budget(pairs, 2 * DEFAULT_NODES, self.control)?;
        if self.problem.limits_size {
            let sizes = self.problem.fewest..=self.problem.most;
            found.retain(|(subset, _)| sizes.contains(&(subset.count_ones() as usize)));
        }
        if (self.sink)(found).is_break() {
            self.halted.store(true, Relaxed);
        }
        found.clear();
        Ok(())
    }
}
