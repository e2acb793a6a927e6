//! Choosing a block's code from counts of its bytes.

use super::code::{Code, NARROW, WIDE};
use super::histogram::{histogram, sample};
use crate::huffman::lengths::of_ascending;

/// Shorter content never repays a table.
const SHORTEST_CODED: usize = 24;
/// On shorter content a narrow code saves less time than its further table takes.
const SHORTEST_NARROW: usize = 2048;
/// No Huffman tree on the counts of a block is deeper.
const DEEPEST: u8 = 40;

/// A code, and what it promises.
pub(super) struct Plan {
    pub code: Code,
    /// The bytes that the content should take, tables aside, if the counts were only a sample.
    pub estimate: Option<usize>,
}

impl Plan {
    /// A plan from as few bytes as will do, or `None` if `input` is best stored.
    pub fn from_sample(input: &[u8]) -> Option<Self> {
        if input.len() < SHORTEST_CODED {
            return None;
        }
        let (first, second) = ((input.len() / 32).max(2048), (input.len() / 4).max(12 << 10));
        let counts = sample(input, first);
        let spread = Spread::of(&counts);
        if spread.is_noise() {
            return None;
        }
        // Many different bytes need a larger sample for the same accuracy.
        if spread.total < input.len() as u64 && spread.is_broad() {
            return Self::from_counts(&sample(input, second), input.len());
        }
        Self::from_counts(&counts, input.len())
    }

    /// A plan from every byte, or `None` if `input` is best stored.
    pub fn exact(input: &[u8]) -> Option<Self> {
        Self::from_counts(&histogram(input), input.len())
    }

    fn from_counts(counts: &[u32; 256], len: usize) -> Option<Self> {
        let mut seen = [0u8; 256];
        let mut seen_count = 0;
        for (row, counts) in counts.as_chunks::<16>().0.iter().enumerate() {
            if counts.iter().fold(0, |any, count| any | count) != 0 {
                for (column, &count) in counts.iter().enumerate() {
                    seen[seen_count % 256] = (16 * row + column) as u8;
                    seen_count += usize::from(count > 0);
                }
            }
        }
        let seen = &seen[..seen_count];
        // Sorting a count together with its byte breaks ties the same way everywhere.
        let mut keys = [0u32; 256];
        let keys = &mut keys[..seen.len()];
        for (key, &byte) in keys.iter_mut().zip(seen) {
            *key = counts[usize::from(byte)] << 8 | u32::from(byte);
        }
        keys.sort_unstable();
        let mut weights = [0u32; 257];
        weights[1..].iter_mut().zip(&*keys).for_each(|(weight, key)| *weight = key >> 8);
        let total = weights[..=seen.len()].iter().sum::<u32>() as usize;

        // A leaf of weight zero keeps room for bytes that the sample missed. It costs the rarest
        // byte a bit; where that is much, it is better to bet that none was missed.
        let cheap = weights[1] as usize * 256 <= total || seen.len() == 1;
        let spare = usize::from(total < len && seen.len() < 256 && cheap);
        let weights = &weights[1 - spare..=seen.len()];
        let lengths = of_ascending(weights, DEEPEST).expect("257 leaves fit");
        let bits: usize =
            weights.iter().zip(&lengths).map(|(&w, &l)| w as usize * l as usize).sum();
        if 256 * bits >= 255 * 8 * total {
            return None;
        }

        let mut branch = Branch::holding(&lengths, spare, WIDE);
        if len >= SHORTEST_NARROW {
            let narrow = Branch::holding(&lengths, spare, NARROW);
            if 3 * weights[..narrow.leaves].iter().sum::<u32>() as usize <= total {
                branch = narrow;
            }
        }
        let mut length_of = [0; 256];
        for (&key, &length) in keys[branch.leaves - spare..].iter().zip(&lengths[branch.leaves..]) {
            length_of[key as usize % 256] = length;
        }
        let mut code = Code::new(branch.depth);
        for &byte in seen.iter().filter(|&&byte| length_of[usize::from(byte)] > 0) {
            code.push(byte, length_of[usize::from(byte)]);
        }
        let estimate =
            (total < len).then(|| (bits as u64 * len as u64 / total as u64) as usize / 8);
        Some(Self { code, estimate })
    }
}

/// A branch of the Huffman tree, which the escape replaces. The nested block codes its leaves at
/// least as well, so that short words cost no bits.
struct Branch {
    /// It has this many of the lightest leaves.
    leaves: usize,
    /// The depth of its root, or 0 if it has no leaves.
    depth: u8,
}

impl Branch {
    /// The smallest that holds the first `spare` of `lengths`, which descend, and all above `limit`.
    fn holding(lengths: &[u8], spare: usize, limit: usize) -> Self {
        let (mut leaves, mut share) = (0, 0u64);
        while let Some(&length) = lengths.get(leaves) {
            if leaves >= spare && usize::from(length) <= limit && share.count_ones() <= 1 {
                break;
            }
            share += 1 << (DEEPEST - length);
            leaves += 1;
        }
        Self { leaves, depth: share.checked_ilog2().map_or(0, |log| DEEPEST - log as u8) }
    }
}

/// How often two counted bytes are equal, which is known long before a code is.
struct Spread {
    total: u64,
    equal_pairs: u64,
}

impl Spread {
    fn of(counts: &[u32; 256]) -> Self {
        let total = counts.iter().sum::<u32>().into();
        let squares: u64 = counts.iter().map(|&count| u64::from(count) * u64::from(count)).sum();
        Self { total, equal_pairs: squares - total }
    }

    /// Whether the bytes are as varied as a fair choice among `values`, or more.
    fn at_least(&self, values: u64) -> bool {
        self.equal_pairs * values <= self.total * (self.total - 1)
    }

    /// No code then saves as much as 1%.
    fn is_noise(&self) -> bool {
        self.at_least(239)
    }

    fn is_broad(&self) -> bool {
        self.at_least(7)
    }
}
