//! Permutations of only some of repeated items, by exponential generating functions.
//!
//! `sequences[m]` counts the sequences of m items that the unused items allow. Kinds with equally
//! many copies left start equally many sequences, so each place needs one count for each such class.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use crate::combinatorics::pool::{Multiplicities, Multiset};
use crate::{Control, Error, Result, UBig};

const MAX_K: usize = 1000;
/// The most that items times k may be.
const MAX_WORK: usize = 100_000_000;

#[derive(Debug)]
pub struct Partial {
    /// For each length up to k.
    sequences: Vec<UBig>,
}

impl Partial {
    pub fn new(multiset: &Multiset, k: usize, control: &Control) -> Result<Self> {
        if k > MAX_K || multiset.total().saturating_mul(k) > MAX_WORK {
            return Err(Error::Limit(format!(
                "permutations of only some of repeated items have a limit of {MAX_K} for k, and of \
                 {MAX_WORK} for k times the number of items"
            )));
        }
        let singles = multiset.counts().filter(|&copies| copies == 1).count();
        let mut sequences = vec![UBig::ONE];
        for length in 0..k {
            sequences.push(&sequences[length] * singles.saturating_sub(length));
        }
        for copies in multiset.counts().filter(|&copies| copies > 1) {
            for length in (1..=k).rev() {
                control.check()?;
                let more = using(&sequences[..length], copies as usize);
                sequences[length] += more;
            }
        }
        Ok(Self { sequences })
    }

    pub fn size(&self) -> &UBig {
        &self.sequences[self.sequences.len() - 1]
    }

    pub fn rank(
        &self,
        multiset: &Multiset,
        arrangement: &[u32],
        control: &Control,
    ) -> Result<UBig> {
        let mut rank = UBig::ZERO;
        self.walk(multiset, control, |place, kind, block| {
            let passes = kind < arrangement[place];
            if passes {
                rank += block;
            }
            passes
        })?;
        Ok(rank)
    }

    pub fn unrank(&self, multiset: &Multiset, rank: &UBig, control: &Control) -> Result<Vec<u32>> {
        let mut rank = rank.clone();
        self.walk(multiset, control, |_, _, block| {
            let passes = rank >= *block;
            if passes {
                rank -= block;
            }
            passes
        })
    }

    /// Fills each place with the first kind that `passes` does not pass over. It is told the place,
    /// the kind, and how many arrangements go on with that kind.
    fn walk(
        &self,
        multiset: &Multiset,
        control: &Control,
        mut passes: impl FnMut(usize, u32, &UBig) -> bool,
    ) -> Result<Vec<u32>> {
        let mut sequences = self.sequences.clone();
        let mut unused: Vec<u32> = multiset.counts().collect();
        let mut arrangement = Vec::new();
        for (place, rest) in (0..sequences.len() - 1).rev().enumerate() {
            sequences.truncate(rest + 1);
            let mut classes = BTreeMap::new();
            for (kind, copies) in (0..).zip(&mut unused).filter(|(_, copies)| **copies > 0) {
                let class = (*copies as usize).min(rest + 1);
                let fewer = match classes.entry(class) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => new.insert(one_copy_fewer(&sequences, class, control)?),
                };
                if !passes(place, kind, &fewer[rest]) {
                    sequences = std::mem::take(fewer);
                    *copies -= 1;
                    arrangement.push(kind);
                    break;
                }
            }
        }
        Ok(arrangement)
    }
}

/// The sequences of `without.len()` items that use a new kind from once to `copies` times, given the
/// counts of shorter sequences `without` it.
fn using(without: &[UBig], copies: usize) -> UBig {
    let (mut total, mut placings) = (UBig::ZERO, UBig::ONE);
    for (placed, others) in without.iter().rev().take(copies).enumerate() {
        placings = placings * (without.len() - placed) / (placed + 1);
        total += &placings * others;
    }
    total
}

/// The counts once a kind that has `copies` copies loses one: the sequences that used them all go.
fn one_copy_fewer(sequences: &[UBig], copies: usize, control: &Control) -> Result<Vec<UBig>> {
    let mut fewer = sequences.to_vec();
    let (mut without, mut placings) = (Vec::new(), UBig::ONE);
    for others in 0..sequences.len() - copies {
        control.check()?;
        without.push(&sequences[others] - using(&without, copies));
        fewer[others + copies] -= &placings * &without[others];
        placings = placings * (others + copies + 1) / (others + 1);
    }
    Ok(fewer)
}
