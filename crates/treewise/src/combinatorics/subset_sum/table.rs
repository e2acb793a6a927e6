//! Dynamic programming over sums, on bit sets: taking an amount is a shift and an or.

use std::ops::RangeInclusive;

use super::fits_memory;
use super::problem::{Problem, extremes};
use crate::simd::{Simd, compiled_for, ones};
use crate::{Control, Result};

/// How many words are shifted in the time of one node.
const WORDS_PER_NODE: u64 = 16;

/// The word that starts `64 - shift` bits into `low`, for a `shift` below 64.
#[inline(always)]
fn shifted(low: u64, high: u64, shift: u32) -> u64 {
    high << shift | low >> 1 >> (63 - shift)
}

/// A problem without negative amounts. Leaving out a negative amount is taking its magnitude, and
/// the sums are symmetric, so the interval is measured from the nearer end.
pub struct Magnitudes {
    /// Smallest first, so that a table grows slowly.
    pub amounts: Vec<u64>,
    pub low: u64,
    pub high: u64,
    from_the_top: bool,
}

impl Magnitudes {
    /// For a problem whose interval is not empty.
    pub fn of(problem: &Problem) -> Self {
        let mut amounts: Vec<_> = problem.amounts.iter().map(|a| a.unsigned_abs()).collect();
        amounts.sort_unstable();
        let (least, greatest) = extremes(&problem.amounts);
        let from_the_top = greatest - problem.low < problem.high - least;
        let high = if from_the_top { greatest - problem.low } else { problem.high - least } as u64;
        Self { amounts, low: high - problem.slack() as u64, high, from_the_top }
    }
}

/// What [`largest_match`] costs, if it fits in memory.
pub fn largest_match_cost(problem: &Problem, control: &Control) -> Option<u64> {
    let words = Magnitudes::of(problem).high / 64 + 2;
    fits_memory(8 * words, control)
        .then(|| (problem.amounts.len() as u64 + 8) * words / WORDS_PER_NODE)
}

/// The largest sum that matches, of any size. O(nT / 64).
pub fn largest_match(problem: &Problem, control: &Control) -> Result<Option<i64>> {
    const CHUNK: usize = 512;
    let Magnitudes { amounts, low, high, from_the_top } = Magnitudes::of(problem);
    // The first word stays empty, as the lower neighbour of the sums from 0.
    let mut words = vec![0u64; (high / 64) as usize + 2];
    words[1] = 1;
    let has = |words: &[u64], sum: u64| words[(sum / 64) as usize + 1] >> (sum % 64) & 1 == 1;
    let (best, mut reach, mut source) = (if from_the_top { low } else { high }, 0, [0; CHUNK + 1]);
    for (done, &amount) in (0..).zip(&amounts).take_while(|&(_, &amount)| amount <= high) {
        if has(&words, best) {
            break;
        }
        control.check()?;
        control.report("tabulating sums", done, Some(amounts.len() as u64));
        reach = high.min(reach + amount);
        let (offset, shift) = ((amount / 64) as usize, (amount % 64) as u32);
        let mut end = (reach / 64) as usize + 2;
        // From the top down, so that no amount is taken twice.
        while end > offset + 1 {
            let start = end.saturating_sub(CHUNK).max(offset + 1);
            source[..=end - start].copy_from_slice(&words[start - offset - 1..end - offset]);
            let cells = words[start..end].iter_mut().zip(&source).zip(&source[1..]);
            compiled_for(
                Simd::active(),
                #[inline(always)]
                || cells.for_each(|((word, &low), &high)| *word |= shifted(low, high, shift)),
            );
            end = start;
        }
    }
    let sum = |short: u64| if from_the_top { low + short } else { high - short };
    Ok((0..=high - low)
        .find(|&short| has(&words, sum(short)))
        .map(|short| problem.high - short as i64))
}

/// For the matches of one size: from where on `count` more amounts can still meet a `need`, which is
/// how far the sum is below the top of the interval.
pub struct SizeTable {
    /// One for each count.
    layers: Vec<Layer>,
}

struct Layer {
    /// The need of the first cell, a multiple of 64.
    base: i64,
    latest: Vec<u16>,
}

impl SizeTable {
    /// The needs that `count` amounts can be left with in a match of `size`.
    fn window(problem: &Problem, size: usize, count: usize) -> RangeInclusive<i64> {
        let (taken, high) = (size - count, problem.high);
        // They are the smallest amounts of the match, so they make at most their share of it.
        let share = (i128::from(high) * count as i128).div_euclid(size.max(1) as i128) as i64;
        let least = problem.smallest(count).max(high - problem.run(0, taken));
        let most = problem.run(taken, count).min(share) + problem.slack();
        least..=most.min(high - problem.smallest(taken))
    }

    /// The first word of a window, and how many it takes with a spare one at each end.
    fn words(window: &RangeInclusive<i64>) -> (i64, u64) {
        let first = window.start() >> 6;
        (first - 1, ((window.end() >> 6) - first + 1).max(0) as u64 + 2)
    }

    /// What [`new`](Self::new) costs, if it fits in memory.
    pub fn cost(problem: &Problem, size: usize, control: &Control) -> Option<u64> {
        let n = u64::from(u16::try_from(problem.amounts.len() + 1).ok()?);
        let layers = (0..=size).map(|count| Self::words(&Self::window(problem, size, count)).1);
        let words = layers.fold(0, u64::saturating_add);
        fits_memory(words.saturating_mul(64 * 2 + 8), control)
            .then(|| 16 * words + n * words / WORDS_PER_NODE + 2 * n * size as u64)
    }

    pub fn new(problem: &Problem, size: usize, control: &Control) -> Result<Self> {
        let (amounts, n) = (&problem.amounts, problem.amounts.len());
        let windows = Vec::from_iter((0..=size).map(|count| Self::window(problem, size, count)));
        let (mut layers, mut reached) = (Vec::new(), Vec::new());
        for (first, words) in windows.iter().map(Self::words) {
            layers.push(Layer { base: 64 * first, latest: vec![0; 64 * words as usize] });
            reached.push(vec![0u64; words as usize]);
        }
        for need in windows[0].clone() {
            let cell = (need - layers[0].base) as usize;
            layers[0].latest[cell] = u16::MAX;
            reached[0][cell / 64] |= 1 << (cell % 64);
        }
        for (index, &amount) in amounts.iter().enumerate().rev() {
            control.check()?;
            control.report("tabulating sums", (n - index) as u64, Some(n as u64));
            // This amount as the largest of the last `count`. Downwards, so that it is taken once.
            for count in (size.saturating_sub(index).max(1)..=size.min(n - index)).rev() {
                let (window, before, taken) = (&windows[count], &windows[count - 1], size - count);
                let least = *window.start().max(&before.start().saturating_add(amount));
                let most = (problem.run(index, count) + problem.slack())
                    .min(problem.high - problem.run(index - taken, taken))
                    .min(*window.end().min(&before.end().saturating_add(amount)));
                if least > most {
                    continue;
                }
                let (first, last) = (least >> 6, most >> 6);
                let from = (first - (amount >> 6) - 1 - layers[count - 1].base / 64) as usize;
                let to = (first - layers[count].base / 64) as usize;
                let (lower, upper) = reached.split_at_mut(count);
                let target = &mut upper[0][to..=to + (last - first) as usize];
                let (source, latest) = (&lower[count - 1][from..], &mut layers[count].latest);
                let record = |cell: usize| latest[64 * to + cell] = index as u16 + 1;
                compiled_for(
                    Simd::active(),
                    #[inline(always)]
                    || add_shifted(target, source, (amount & 63) as u32, record),
                );
            }
        }
        Ok(Self { layers })
    }

    /// One more than the last index from which `count` amounts can meet `need`, or 0.
    #[inline]
    pub fn latest(&self, count: usize, need: i64) -> usize {
        let Layer { base, latest } = &self.layers[count];
        let cell = usize::try_from(need.wrapping_sub(*base)).ok();
        cell.and_then(|cell| latest.get(cell)).map_or(0, |&latest| latest.into())
    }
}

/// Ors `source`, which starts a word earlier, into `target`, and tells `record` each bit that is new.
#[inline(always)]
fn add_shifted(target: &mut [u64], source: &[u64], shift: u32, mut record: impl FnMut(usize)) {
    const CHUNK: usize = 32;
    for (chunk, target) in target.chunks_mut(CHUNK).enumerate() {
        let source = &source[CHUNK * chunk..][..=target.len()];
        let words =
            || source.iter().zip(&source[1..]).map(|(&low, &high)| shifted(low, high, shift));
        // Most chunks gain nothing, which vector code finds out quickly.
        if words().zip(&*target).fold(0, |new, (word, old)| new | word & !old) == 0 {
            continue;
        }
        for (at, (word, old)) in (CHUNK * chunk..).zip(words().zip(target)) {
            ones(word & !*old).for_each(|bit| record(64 * at + bit));
            *old |= word;
        }
    }
}
