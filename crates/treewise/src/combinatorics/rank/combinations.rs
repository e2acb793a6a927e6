//! Combinations, by the combinatorial number system.
//!
//! Let `ways(from, left)` count the selections of `left` items among the kinds from `from` on. The
//! combinations after a given one number `ways(item + 1, left)`, summed over its places. That holds
//! with repeated items too; only the way to get at `ways` differs.

use std::f64::consts::{E, LOG2_E, TAU};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use dashu_int::ops::BitTest;

use super::arithmetic::binomial;
use super::multiset;
use crate::combinatorics::Pool;
use crate::combinatorics::pool::{Multiplicities, Multiset};
use crate::combinatorics::small::FACTORIALS;
use crate::{Control, Error, Result, UBig};

/// The most that different items times items taken (or left, if fewer) may be, with repeats.
const MAX_REPEATED_WORK: usize = 100_000_000;
/// Filling a table costs more than a call without it, which may be the only one.
const CALLS_BEFORE_TABLE: u32 = 4;
const MAX_TABLE_BYTES: usize = 32 << 20;
/// Without repeats there are formulas, so a table pays only where it is quickly filled.
const MAX_DISTINCT_TABLE_ENTRIES: usize = 4096;

#[derive(Debug)]
pub struct Combinations {
    size: UBig,
    /// How many items are chosen: those taken, or those left if they are fewer.
    k: usize,
    /// Whether the items left are chosen. Their order is the reverse.
    by_complement: bool,
    method: Method,
    /// Takes over from `method` after a few calls, where it is small enough.
    table: Option<LazyTable>,
}

/// All of `ways`, a column for each `left`.
#[derive(Debug, Default)]
struct LazyTable {
    calls_without: AtomicU32,
    entries: OnceLock<Vec<UBig>>,
}

#[derive(Debug)]
enum Method {
    /// The first row of `ways`, from which each call derives the others as it goes.
    Rolling(Vec<UBig>),
    /// A binomial for each place: few of many distinct items.
    Binomials,
    /// As a permutation of "take" and "leave": many of many distinct items.
    Word,
}

impl Combinations {
    pub fn new(multiset: &Multiset, taken: usize, control: &Control) -> Result<Self> {
        let n = multiset.total();
        let k = taken.min(n - taken);
        let entries = (multiset.kinds() as usize).saturating_add(1).saturating_mul(k + 1);
        let (size, method, fits) = if multiset.is_distinct() {
            let sparse = k <= 2 * n.isqrt() || n > Pool::MAX_ITEMS;
            let method = if sparse { Method::Binomials } else { Method::Word };
            (binomial(n as u32, k as u32, control)?, method, entries <= MAX_DISTINCT_TABLE_ENTRIES)
        } else {
            let row = counts_by_size(multiset, k, control)?;
            let bytes = entries.saturating_mul(size_of::<UBig>() + row[k].bit_len() / 8);
            (row[k].clone(), Method::Rolling(row), bytes <= MAX_TABLE_BYTES)
        };
        Ok(Self { size, k, by_complement: k < taken, method, table: fits.then(LazyTable::default) })
    }

    pub fn size(&self) -> &UBig {
        &self.size
    }

    pub fn rank(
        &self,
        multiset: &Multiset,
        combination: &[u32],
        control: &Control,
    ) -> Result<UBig> {
        if self.by_complement {
            self.count_after(multiset, &multiset.unused(combination), control)
        } else {
            Ok(self.mirror(&self.count_after(multiset, combination, control)?))
        }
    }

    pub fn unrank(&self, multiset: &Multiset, rank: &UBig, control: &Control) -> Result<Vec<u32>> {
        if self.by_complement {
            Ok(multiset.unused(&self.with_after(multiset, rank.clone(), control)?))
        } else {
            self.with_after(multiset, self.mirror(rank), control)
        }
    }

    fn mirror(&self, rank: &UBig) -> UBig {
        &self.size - rank - 1u8
    }

    /// How many combinations follow `chosen`.
    fn count_after(&self, multiset: &Multiset, chosen: &[u32], control: &Control) -> Result<UBig> {
        if let Some(table) = self.table(multiset) {
            return table.count_after(chosen);
        }
        match &self.method {
            Method::Rolling(row) => Rolling::new(row, multiset, control).count_after(chosen),
            Method::Binomials => Binomials { n: multiset.kinds(), control }.count_after(chosen),
            Method::Word => {
                let mut word = vec![1; multiset.total()];
                chosen.iter().for_each(|&item| word[item as usize] = 0);
                Ok(self.mirror(&multiset::rank(self.letters(multiset), &word, control)?))
            }
        }
    }

    /// The combination that `after` others follow.
    fn with_after(&self, multiset: &Multiset, after: UBig, control: &Control) -> Result<Vec<u32>> {
        if let Some(table) = self.table(multiset) {
            return table.with_after(self.k, after);
        }
        match &self.method {
            Method::Rolling(row) => Rolling::new(row, multiset, control).with_after(self.k, after),
            Method::Binomials => {
                Binomials { n: multiset.kinds(), control }.with_after(self.k, after)
            }
            Method::Word => {
                let rank = self.mirror(&after);
                let word = multiset::unrank(self.letters(multiset), &self.size, &rank, control)?;
                // A filter's branch would be a coin toss.
                let (mut chosen, mut taken) = (vec![0; self.k + 1], 0);
                for (item, letter) in (0..).zip(word) {
                    chosen[taken] = item;
                    taken += usize::from(letter == 0);
                }
                chosen.pop();
                Ok(chosen)
            }
        }
    }

    /// How often "take" and "leave" occur.
    fn letters(&self, multiset: &Multiset) -> impl Iterator<Item = u32> {
        [self.k as u32, multiset.kinds() - self.k as u32].into_iter()
    }

    fn table(&self, multiset: &Multiset) -> Option<Table<'_>> {
        let LazyTable { calls_without, entries } = self.table.as_ref()?;
        if entries.get().is_none() && calls_without.fetch_add(1, Relaxed) < CALLS_BEFORE_TABLE {
            return None;
        }
        let kinds = multiset.kinds() as usize;
        let entries = entries.get_or_init(|| {
            let mut entries = vec![UBig::ZERO; (kinds + 1) * (self.k + 1)];
            let mut row = last_row(self.k);
            for from in (0..=kinds).rev() {
                if from < kinds {
                    add_kind(&mut row, multiset.copies(from as u32));
                }
                for (left, ways) in row.iter().enumerate() {
                    entries[left * (kinds + 1) + from] = ways.clone();
                }
            }
            entries
        });
        Some(Table { entries, kinds })
    }
}

/// `ways` with no kinds to choose from.
fn last_row(k: usize) -> Vec<UBig> {
    (0..=k).map(|left| UBig::from(left == 0)).collect()
}

/// How many selections there are of each size up to `k`: the first row of `ways`.
pub fn counts_by_size(multiset: &Multiset, k: usize, control: &Control) -> Result<Vec<UBig>> {
    let kinds = multiset.kinds() as usize;
    if kinds.saturating_mul(k) > MAX_REPEATED_WORK {
        return Err(Error::Limit(format!(
            "with repeated items, different items ({kinds}) times items taken or left ({k}) is past \
             the limit of {MAX_REPEATED_WORK}"
        )));
    }
    let mut row = last_row(k);
    for (done, copies) in (0..).zip(multiset.counts()) {
        control.check()?;
        control.report("counting", done, Some(kinds as u64));
        add_kind(&mut row, copies as usize);
    }
    Ok(row)
}

/// Multiplies the polynomial `row` by 1 + x + … + x^copies, which is (1 − x^(copies+1)) / (1 − x).
fn add_kind(row: &mut [UBig], copies: usize) {
    divide(row, 1);
    multiply(row, copies + 1);
}

fn remove_kind(row: &mut [UBig], copies: usize) {
    divide(row, copies + 1);
    multiply(row, 1);
}

/// Divides by 1 − x^power.
fn divide(row: &mut [UBig], power: usize) {
    for place in power..row.len() {
        let (lower, upper) = row.split_at_mut(place);
        upper[0] += &lower[place - power];
    }
}

/// Multiplies by 1 − x^power.
fn multiply(row: &mut [UBig], power: usize) {
    for place in (power..row.len()).rev() {
        let (lower, upper) = row.split_at_mut(place);
        upper[0] -= &lower[place - power];
    }
}

/// A source of `ways`. From call to call, items never fall and `left` does.
trait Ways: Sized {
    /// `ways(item + 1, left)`.
    fn beyond(&mut self, item: u32, left: usize) -> Result<UBig>;

    /// The first item from `from` on with at most `most` beyond it, and that number.
    fn first_within(&mut self, from: u32, left: usize, most: &UBig) -> Result<(u32, UBig)>;

    fn count_after(mut self, chosen: &[u32]) -> Result<UBig> {
        let places = chosen.iter().zip((1..=chosen.len()).rev());
        places.map(|(&item, left)| self.beyond(item, left)).sum()
    }

    fn with_after(mut self, k: usize, mut after: UBig) -> Result<Vec<u32>> {
        let mut chosen = Vec::with_capacity(k);
        for left in (1..=k).rev() {
            let from = chosen.last().copied().unwrap_or(0);
            let (item, beyond) = self.first_within(from, left, &after)?;
            after -= beyond;
            chosen.push(item);
        }
        Ok(chosen)
    }
}

struct Table<'a> {
    entries: &'a [UBig],
    kinds: usize,
}

impl Table<'_> {
    /// What lies beyond each item.
    fn column(&self, left: usize) -> &[UBig] {
        &self.entries[left * (self.kinds + 1) + 1..][..self.kinds]
    }
}

impl Ways for Table<'_> {
    fn beyond(&mut self, item: u32, left: usize) -> Result<UBig> {
        Ok(self.column(left)[item as usize].clone())
    }

    fn first_within(&mut self, from: u32, left: usize, most: &UBig) -> Result<(u32, UBig)> {
        let column = &self.column(left)[from as usize..];
        let passed = column.partition_point(|beyond| beyond > most);
        Ok((from + passed as u32, column[passed].clone()))
    }
}

struct Rolling<'a> {
    row: Vec<UBig>,
    /// The first kind that `row` counts.
    from: u32,
    multiset: &'a Multiset,
    control: &'a Control,
}

impl<'a> Rolling<'a> {
    fn new(first_row: &[UBig], multiset: &'a Multiset, control: &'a Control) -> Self {
        Self { row: first_row.to_vec(), from: 0, multiset, control }
    }
}

impl Ways for Rolling<'_> {
    fn beyond(&mut self, item: u32, left: usize) -> Result<UBig> {
        while self.from <= item {
            self.control.check()?;
            remove_kind(&mut self.row[..=left], self.multiset.copies(self.from));
            self.from += 1;
        }
        Ok(self.row[left].clone())
    }

    fn first_within(&mut self, mut item: u32, left: usize, most: &UBig) -> Result<(u32, UBig)> {
        loop {
            let beyond = self.beyond(item, left)?;
            if beyond <= *most {
                return Ok((item, beyond));
            }
            item += 1;
        }
    }
}

struct Binomials<'a> {
    n: u32,
    control: &'a Control,
}

impl Ways for Binomials<'_> {
    fn beyond(&mut self, item: u32, left: usize) -> Result<UBig> {
        binomial(self.n - 1 - item, left as u32, self.control)
    }

    /// Guesses the largest m with C(m, left) ≤ `most` from logarithms, then corrects it exactly.
    fn first_within(&mut self, _: u32, left: usize, most: &UBig) -> Result<(u32, UBig)> {
        let k = left as u32;
        if most.is_zero() {
            return Ok((self.n - k, UBig::ZERO));
        }
        let dropped = most.bit_len().saturating_sub(64);
        let log = (most >> dropped).to_f64().value().log2() + dropped as f64;
        // Stirling's series is too rough for the last places, where m is most sensitive to it.
        let (x, factorial) = (f64::from(k), FACTORIALS.get(left));
        let stirling = || x * (x / E).log2() + (TAU * x).log2() / 2.0 + LOG2_E / (12.0 * x);
        let log_factorial = factorial.map_or_else(stirling, |&exact| (exact as f64).log2());
        let root = ((log + log_factorial) / x).exp2();
        let mut m = ((root + f64::from(k - 1) / 2.0) as u32).clamp(k, self.n - 1);
        let mut ways = binomial(m, k, self.control)?;
        while ways > *most {
            (ways, m) = (ways * (m - k) / m, m - 1);
        }
        loop {
            let more = &ways * (m + 1) / (m + 1 - k);
            if more > *most {
                return Ok((self.n - 1 - m, ways));
            }
            (ways, m) = (more, m + 1);
        }
    }
}
