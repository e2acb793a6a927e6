//! Subsets in order of size: the combinations of each size in turn.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use dashu_int::ops::BitTest;

use super::Ranking;
use super::arithmetic::binomial;
use super::combinations::counts_by_size;
use crate::combinatorics::Family;
use crate::combinatorics::pool::{Multiplicities, Multiset};
use crate::{Control, Error, Result, UBig};

/// The most memory for the first ranks of all the sizes.
const MAX_BYTES: usize = 256 << 20;

#[derive(Debug)]
pub struct BySize {
    fewest: usize,
    /// The first rank of each size, and then the size of the space.
    starts: Vec<UBig>,
    /// The ranking within each size, made on first use.
    layers: Vec<OnceLock<Box<Ranking>>>,
}

impl BySize {
    pub fn new(
        multiset: &Multiset,
        sizes: RangeInclusive<usize>,
        control: &Control,
    ) -> Result<Self> {
        let (n, fewest) = (multiset.total(), *sizes.start());
        let repeated = match multiset.is_distinct() {
            true => None,
            false => Some(counts_by_size(multiset, *sizes.end().min(&(n / 2)), control)?),
        };
        let (mut starts, mut count, mut bytes) = (vec![UBig::ZERO], UBig::ZERO, 0);
        for size in sizes {
            control.check()?;
            count = match &repeated {
                Some(counts) => counts[size.min(n - size)].clone(),
                None if size == fewest => binomial(n as u32, size as u32, control)?,
                None => count * (n - size + 1) / size,
            };
            let next = &starts[size - fewest] + &count;
            bytes += next.bit_len() / 8;
            if bytes > MAX_BYTES {
                return Err(Error::Limit(format!(
                    "numbering so many sizes of {n} items is past the limit of {} MiB; \
                     take fewer sizes, or another order",
                    MAX_BYTES >> 20
                )));
            }
            starts.push(next);
        }
        let layers = (1..starts.len()).map(|_| OnceLock::new()).collect();
        Ok(Self { fewest, starts, layers })
    }

    pub fn size(&self) -> &UBig {
        &self.starts[self.layers.len()]
    }

    pub fn rank(&self, multiset: &Multiset, subset: &[u32], control: &Control) -> Result<UBig> {
        let layer = subset.len() - self.fewest;
        let within = self.layer(layer, multiset, control)?.rank(multiset, subset, control)?;
        Ok(within + &self.starts[layer])
    }

    pub fn unrank(&self, multiset: &Multiset, rank: &UBig, control: &Control) -> Result<Vec<u32>> {
        let layer = self.starts.partition_point(|start| start <= rank) - 1;
        let within = rank - &self.starts[layer];
        self.layer(layer, multiset, control)?.unrank(multiset, &within, control)
    }

    fn layer(&self, layer: usize, multiset: &Multiset, control: &Control) -> Result<&Ranking> {
        let family = Family::Combinations(self.fewest + layer);
        Ranking::once(&self.layers[layer], family, multiset, control)
    }
}
