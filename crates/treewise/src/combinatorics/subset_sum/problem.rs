//! A subset-sum problem in the form that every method takes.

use std::cmp::Reverse;

/// The subsets of `fewest..=most` amounts whose sum is in `low..=high`.
#[derive(Clone, Debug)]
pub struct Problem {
    /// Those that can be part of a match, largest first, as multiples of `unit`.
    pub amounts: Vec<i64>,
    /// Where each was given.
    pub positions: Vec<u32>,
    /// Their greatest common divisor.
    pub unit: i64,
    pub low: i64,
    pub high: i64,
    pub fewest: usize,
    pub most: usize,
    /// Whether sizes that could match are left out, so that a method must count items.
    pub limits_size: bool,
    prefix_sums: Vec<i64>,
    /// The greatest common divisor of their differences: 100 for prices that all end in .99.
    spacing: i64,
}

pub fn gcd(mut a: i64, mut b: i64) -> i64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a.abs()
}

/// The least and the greatest sum of a subset.
pub fn extremes(amounts: &[i64]) -> (i64, i64) {
    amounts
        .iter()
        .fold((0, 0), |(least, most), &amount| (least + amount.min(0), most + amount.max(0)))
}

impl Problem {
    pub fn new(given: &[i64], low: i64, high: i64, (fewest, most): (usize, usize)) -> Self {
        let (least, greatest) = extremes(given);
        let can_match = |&position: &u32| match given[position as usize] {
            amount @ 0.. => least + amount <= high,
            amount => greatest + amount >= low,
        };
        let mut positions: Vec<u32> = (0..given.len() as u32).filter(can_match).collect();
        positions.sort_by_key(|&position| Reverse(given[position as usize]));
        let sorted = positions.iter().map(|&position| given[position as usize]);
        let unit = sorted.clone().fold(0, |unit, amount| gcd(amount, unit)).max(1);
        let amounts: Vec<i64> = sorted.map(|amount| amount / unit).collect();
        let spacing = amounts.windows(2).fold(0, |spacing, pair| gcd(pair[0] - pair[1], spacing));
        let mut prefix_sums = vec![0];
        amounts
            .iter()
            .enumerate()
            .for_each(|(i, amount)| prefix_sums.push(prefix_sums[i] + amount));
        let (least, greatest) = extremes(&amounts);
        let mut problem = Self {
            low: (-(-low).div_euclid(unit)).max(least),
            high: high.div_euclid(unit).min(greatest),
            fewest: 0,
            most: amounts.len(),
            limits_size: false,
            spacing: spacing.max(1),
            amounts,
            positions,
            unit,
            prefix_sums,
        };
        let possible = problem.size_range();
        (problem.fewest, problem.most) = (fewest, most.min(problem.most));
        (problem.fewest, problem.most) = problem.size_range();
        problem.limits_size = (problem.fewest, problem.most) != possible;
        problem
    }

    fn size_range(&self) -> (usize, usize) {
        let last = (self.fewest..=self.most).rfind(|&size| self.allows(size));
        self.next_size(0).zip(last).unwrap_or((1, 0))
    }

    /// The first size from `from` on that its bounds do not rule out.
    pub fn next_size(&self, from: usize) -> Option<usize> {
        (from.max(self.fewest)..=self.most).find(|&size| self.allows(size))
    }

    fn allows(&self, size: usize) -> bool {
        let (least, greatest) = (self.smallest(size), self.run(0, size));
        // All sums of one size are congruent modulo the spacing.
        let high = self.high.min(greatest);
        high - (high - least).rem_euclid(self.spacing) >= self.low.max(least)
    }

    /// How far a match may fall short of `high`.
    #[inline]
    pub fn slack(&self) -> i64 {
        self.high - self.low
    }

    /// The sum of `count` amounts in a row: the most that so many from `start` on can make.
    #[inline]
    pub fn run(&self, start: usize, count: usize) -> i64 {
        self.prefix_sums[start + count] - self.prefix_sums[start]
    }

    /// The sum of the `count` smallest amounts.
    #[inline]
    pub fn smallest(&self, count: usize) -> i64 {
        self.run(self.amounts.len() - count, count)
    }
}
