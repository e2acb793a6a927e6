//! Choosing a block's code from counts of its bytes.

use super::code::{Code, NARROW, WIDE};
use super::split::Classes;
use super::{histogram, sample};
use crate::huffman::lengths::of_ascending;

/// Shorter content hardly repays a table.
const SHORTEST_CODED: usize = 32;
/// On shorter content, a further table takes more time and room than a quicker code saves.
const SHORTEST_TUNED: usize = 2048;
/// No Huffman tree on the counts of a block is deeper.
const DEEPEST: u8 = 40;

/// How to code a block, and what that promises.
pub(super) struct Plan {
    pub method: Method,
    /// The bytes that the content should take, tables aside, if the counts were only a sample.
    pub estimate: Option<usize>,
}

#[expect(clippy::large_enum_variant, reason = "a box would cost each block an allocation")]
pub(super) enum Method {
    Sliced(Code),
    Split(Classes),
}

impl Plan {
    /// A plan from as few bytes as will do, or `None` if `input` is best stored.
    pub fn from_sample(input: &[u8]) -> Option<Self> {
        if input.len() < SHORTEST_CODED {
            return None;
        }
        let mut counts = sample(input, (input.len() / 32).max(2048));
        let spread = Spread::of(&counts);
        if !spread.may_repay(input.len()) {
            return None;
        }
        // Many different bytes need a larger sample for the same accuracy.
        if spread.total < input.len() as u64 && spread.distinct > 24 {
            let size = (input.len() / 9).min(8192);
            counts.iter_mut().zip(sample(input, size)).for_each(|(count, more)| *count += more);
        }
        Self::from_counts(&counts, input.len())
    }

    /// A plan from every byte, or `None` if `input` is best stored.
    pub fn exact(input: &[u8]) -> Option<Self> {
        Self::from_counts(&histogram(input), input.len())
    }

    fn from_counts(counts: &[u32; 256], len: usize) -> Option<Self> {
        let mut keys = [0; 256];
        let keys = ascending(counts, &mut keys);
        let mut weights = [0u32; 257];
        weights[1..].iter_mut().zip(keys).for_each(|(weight, key)| *weight = key >> 8);
        let total = sum(&weights[..=keys.len()]);

        // A leaf of weight zero keeps room for bytes that the sample missed. It costs the rarest
        // byte a bit; where that is much, it is better to bet that none was missed.
        let cheap = weights[1] as usize * 256 <= total || keys.len() == 1;
        let spare = usize::from(total < len && keys.len() < 256 && cheap);
        let weights = &weights[1 - spare..=keys.len()];
        let (lengths, bits) = huffman(weights);
        if 256 * bits >= 255 * 8 * total {
            return None;
        }
        let estimate =
            (total < len).then(|| (bits as u64 * len as u64 / total as u64) as usize / 8);

        let mut branch = Branch::holding(&lengths, spare, WIDE);
        if len >= SHORTEST_TUNED {
            if 8 * sum(&weights[..branch.leaves]) > total
                && split_bits(weights) <= bits + bits / 256
            {
                let unseen = (0..=u8::MAX).filter(|&byte| counts[usize::from(byte)] == 0);
                let classes =
                    Classes::from_order(keys.iter().rev().map(|&key| key as u8).chain(unseen));
                return Some(Self { method: Method::Split(classes), estimate });
            }
            branch = [1, 2, 3, NARROW, 6, WIDE]
                .into_iter()
                .map(|limit| Branch::holding(&lengths, spare, limit))
                .filter(|branch| branch.leaves < lengths.len())
                .min_by_key(|branch| branch.work(weights, &lengths, total, len))
                .expect("words above eight bits take half of the code at most");
        }
        let members = keys[branch.leaves - spare..].iter().zip(&lengths[branch.leaves..]);
        let code = Code::new(members.map(|(&key, &length)| (key as u8, length)), branch.depth);
        Some(Self { method: Method::Sliced(code), estimate })
    }
}

/// For each byte that occurs, 256 times its count plus itself, sorted: ties break alike everywhere.
fn ascending<'a>(counts: &[u32; 256], keys: &'a mut [u32; 256]) -> &'a [u32] {
    let mut seen = 0;
    for (row, counts) in counts.as_chunks::<16>().0.iter().enumerate() {
        if counts.iter().fold(0, |any, count| any | count) != 0 {
            for (column, &count) in counts.iter().enumerate() {
                keys[seen % 256] = count << 8 | (16 * row + column) as u32;
                seen += usize::from(count > 0);
            }
        }
    }
    keys[..seen].sort_unstable();
    &keys[..seen]
}

fn sum(weights: &[u32]) -> usize {
    weights.iter().sum::<u32>() as usize
}

/// The optimal lengths for ascending `weights`, and the bits that they take in all.
fn huffman(weights: &[u32]) -> (Vec<u8>, usize) {
    let lengths = of_ascending(weights, DEEPEST).expect("257 leaves fit");
    let bits = weights.iter().zip(&lengths).map(|(&weight, &length)| weight * u32::from(length));
    let bits = bits.sum::<u32>() as usize;
    (lengths, bits)
}

/// The bits that ascending `weights` take in the split layout.
fn split_bits(weights: &[u32]) -> usize {
    let classes: Vec<u32> = weights.rchunks(16).rev().map(|class| class.iter().sum()).collect();
    huffman(&classes).1 + 4 * sum(weights)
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

    /// About the vector operations that decoding takes, for 32 times `total` bytes of a block of `len`.
    fn work(&self, weights: &[u32], lengths: &[u8], total: usize, len: usize) -> usize {
        // Further tables weigh more on a short block.
        let nested = 45 + (1 << 20) / len;
        let kept = &lengths[self.leaves..];
        let (mut shortest, mut longest) = (kept[kept.len() - 1], kept[0]);
        let mut work = 0;
        if self.leaves > 0 {
            (shortest, longest) = (shortest.min(self.depth), longest.max(self.depth));
            work += 16;
        }
        work += 8 * usize::from(longest - shortest);
        work += if usize::from(longest) <= NARROW {
            6 + 2 * usize::from(longest).next_power_of_two()
        } else if longest <= 6 {
            14 + (3 << (longest - 4))
        } else {
            26 + 3 * kept.len().div_ceil(16)
        };
        let escaped = sum(&weights[..self.leaves]);
        work * total + nested * escaped
    }
}

/// What counts say about their bytes before any code is built.
struct Spread {
    total: u64,
    distinct: u64,
    /// The ordered pairs of counted bytes that are equal.
    equal_pairs: u64,
}

impl Spread {
    fn of(counts: &[u32; 256]) -> Self {
        let total = sum(counts) as u64;
        let distinct = counts.iter().map(|&count| u32::from(count > 0)).sum::<u32>().into();
        let squares: u64 = counts.iter().map(|&count| u64::from(count) * u64::from(count)).sum();
        Self { total, distinct, equal_pairs: squares - total }
    }

    /// Whether a code for `len` such bytes may save its table and more than about 1%.
    fn may_repay(&self, len: usize) -> bool {
        let (len, pairs) = (len as u64, self.total * (self.total - 1));
        // Where pairs are equal 1 + x times as often as in noise, a code saves about x bits a byte
        // at most.
        let excess = (256 * self.equal_pairs).saturating_sub(pairs);
        14 * excess > pairs
            && excess * len > 2 * self.distinct * pairs
            && len > 16 + 2 * self.distinct
    }
}
