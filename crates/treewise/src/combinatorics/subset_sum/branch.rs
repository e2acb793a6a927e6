//! Branch and bound over the subsets of one size, largest amounts first. It can pause and resume.

use super::problem::Problem;
use super::residues::Residues;
use super::table::SizeTable;
use crate::control::{Meter, Stop};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Match,
    Exhausted,
    Paused,
}

/// What prunes beyond the sums of the largest and of the smallest amounts.
#[derive(Default)]
pub struct Bounds {
    pub residues: Option<Residues>,
    /// It ends every dead branch at once.
    pub table: Option<SizeTable>,
}

#[derive(Clone, Debug)]
pub struct Branch {
    pub size: usize,
    /// Indices into the sorted amounts.
    pub chosen: Vec<u32>,
    pub sum: i64,
    /// The first amount that may be chosen next.
    next: usize,
    /// How many nodes of the path, from the root, have led to a match.
    fruitful: usize,
}

impl Branch {
    /// A search at the first possible size from `from` on.
    pub fn from_size(problem: &Problem, from: usize) -> Option<Self> {
        let size = problem.next_size(from)?;
        Some(Self { size, chosen: Vec::new(), sum: 0, next: 0, fruitful: 0 })
    }

    /// Searches on for at most `nodes`, and leaves the rest there.
    pub fn resume(
        &mut self,
        problem: &Problem,
        bounds: &Bounds,
        nodes: &mut u64,
        meter: &mut Meter,
    ) -> Result<Outcome, Stop> {
        let amounts = &problem.amounts[..];
        while *nodes > 0 {
            meter.tick()?;
            *nodes -= 1;
            let depth = self.chosen.len();
            if depth == self.size && self.fruitful <= depth {
                self.fruitful = depth + 1;
                return Ok(Outcome::Match);
            } else if let Some(index) = self.candidate(problem, bounds) {
                self.chosen.push(index as u32);
                (self.sum, self.next) = (self.sum + amounts[index], index + 1);
                continue;
            }
            let Some(last) = self.chosen.pop() else { return Ok(Outcome::Exhausted) };
            let amount = amounts[last as usize];
            (self.sum, self.next) = (self.sum - amount, last as usize + 1);
            // Where an amount led nowhere, so would its equals.
            if self.fruitful <= depth && amounts.get(self.next) == Some(&amount) {
                self.next += amounts[self.next..].partition_point(|&later| later == amount);
            }
            self.fruitful = self.fruitful.min(depth);
        }
        Ok(Outcome::Paused)
    }

    /// The next amount after which the rest can be neither too large nor too small.
    #[inline]
    fn candidate(&self, problem: &Problem, bounds: &Bounds) -> Option<usize> {
        let rest = (self.size - self.chosen.len()).checked_sub(1)?;
        let (amounts, need) = (&problem.amounts[..], problem.high - self.sum);
        let end = amounts.len() - rest;
        let (options, largest) = (amounts.get(self.next..end)?, need - problem.smallest(rest));
        let mut index = self.next;
        if *options.first()? > largest {
            index += options.partition_point(|&amount| amount > largest);
        }
        if let Some(table) = &bounds.table {
            let leads_on = |&index: &usize| table.latest(rest, need - amounts[index]) > index + 1;
            index = (index..table.latest(rest + 1, need).min(end)).find(leads_on)?;
        } else if let Some(residues) = &bounds.residues
            && !residues.allows(rest + 1, index, need, problem.slack())
        {
            return None;
        }
        (index < end && self.sum + problem.run(index, rest + 1) >= problem.low).then_some(index)
    }
}
