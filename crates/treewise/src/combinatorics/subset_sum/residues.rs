//! A bound for amounts that are mostly round. The few others must then supply the last digits of the
//! total, and may add little else, which the plain bounds cannot see.

use super::fits_memory;
use super::problem::{Problem, gcd};
use crate::{Control, Result};

const UNREACHABLE: i64 = i64::MIN;

/// The largest sum in each residue class, by how many amounts make it and from which index on.
pub struct Residues {
    modulus: i64,
    /// For each count, a row of residues for each index, and one past the last.
    largest: Vec<Vec<i64>>,
}

impl Residues {
    /// With no counts yet; `None` unless many neighbours share a divisor, well above the slack.
    pub fn of(problem: &Problem) -> Option<Self> {
        let pairs = problem.amounts.windows(2).filter(|pair| pair[0] != pair[1]);
        let mut divisors = Vec::from_iter(pairs.take(1000).map(|pair| gcd(pair[0], pair[1])));
        divisors.retain(|&divisor| problem.slack() < divisor / 2);
        divisors.sort_unstable();
        let commonest = divisors.chunk_by(i64::eq).max_by_key(|run| run.len())?;
        (4 * commonest.len() > problem.amounts.len().min(1000))
            .then(|| Self { modulus: commonest[0], largest: Vec::new() })
    }

    pub fn covers(&self, size: usize) -> bool {
        size < self.largest.len()
    }

    /// What [`extend`](Self::extend) costs, if it fits in a share of the memory.
    pub fn cost(&self, problem: &Problem, size: usize, control: &Control) -> Option<u64> {
        let layer = (problem.amounts.len() as u64 + 1).checked_mul(self.modulus as u64)?;
        let bytes = layer.checked_mul(8 * (size as u64 + 1))?;
        fits_memory(bytes.saturating_mul(3), control)
            .then(|| layer * (size + 1 - self.largest.len()) as u64 / 2)
    }

    /// Adds the counts up to `size`. O(n × modulus) each.
    pub fn extend(&mut self, problem: &Problem, size: usize, control: &Control) -> Result<()> {
        let width = self.modulus as usize;
        while !self.covers(size) {
            control.check()?;
            let mut layer = vec![UNREACHABLE; (problem.amounts.len() + 1) * width];
            let Some(fewer) = self.largest.last() else {
                layer.iter_mut().step_by(width).for_each(|empty| *empty = 0);
                self.largest.push(layer);
                continue;
            };
            for (index, &amount) in problem.amounts.iter().enumerate().rev() {
                let (row, later) = layer[index * width..].split_at_mut(width);
                let turn = (-amount).rem_euclid(self.modulus) as usize;
                let (wrapped, first) = fewer[(index + 1) * width..][..width].split_at(turn);
                for ((cell, &left), &rest) in
                    row.iter_mut().zip(&*later).zip(first.iter().chain(wrapped))
                {
                    *cell = left.max(if rest == UNREACHABLE { rest } else { rest + amount });
                }
            }
            self.largest.push(layer);
        }
        Ok(())
    }

    /// False only if no `count` amounts from `index` on make `need`, or up to `slack` less.
    #[inline]
    pub fn allows(&self, count: usize, index: usize, need: i64, slack: i64) -> bool {
        self.largest.get(count).is_none_or(|layer| {
            let row = &layer[index * self.modulus as usize..];
            (need - slack..=need).any(|sum| row[sum.rem_euclid(self.modulus) as usize] >= sum)
        })
    }
}
