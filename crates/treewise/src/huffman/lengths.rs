//! Code lengths from weights, and canonical code words from lengths.
//!
//! ```
//! use treewise::huffman::lengths::{canonical, limited, optimal};
//!
//! assert_eq!(optimal(&[8, 4, 0, 2, 1, 1]), [1, 2, 0, 3, 4, 4]);
//! assert_eq!(limited(&[8, 4, 0, 2, 1, 1], 3)?, [1, 3, 0, 3, 3, 3]);
//! assert_eq!(canonical(&[1, 3, 0, 3, 3, 3])?, [0b0, 0b100, 0, 0b101, 0b110, 0b111]);
//! # Ok::<(), treewise::Error>(())
//! ```

use std::hint::select_unpredictable;
use std::ops::Add;

use crate::{Error, Result};

/// The most bits in a canonical code word.
pub(crate) const MAX_CANONICAL: u8 = 128;

/// The lengths of an optimal prefix code, in the order of `weights`, in O(n log n).
///
/// A weight of zero gets length 0, which means no code, and a lone symbol gets length 1. Of equal
/// weights the earlier never has the longer code.
pub fn optimal(weights: &[u64]) -> Vec<u8> {
    limited(weights, u8::MAX).expect("no slice has 2^255 items")
}

/// Like [`optimal`], but the best code with no word longer than `limit` bits, in O(n log n +
/// n `limit`). Fails if more than 2^`limit` weights are above zero.
pub fn limited(weights: &[u64], limit: u8) -> Result<Vec<u8>> {
    let used = weights.iter().map(|&weight| u128::from(weight)).enumerate();
    let (order, sorted) = ascending(used.rev().filter(|&(_, weight)| weight > 0));
    let mut lengths = vec![0; weights.len()];
    for (at, length) in order.into_iter().zip(of_ascending(&sorted, limit)?) {
        lengths[at] = length;
    }
    Ok(lengths)
}

/// A type in which no sum of the weights at hand overflows.
pub(crate) trait Sum: Clone + Ord + Add<Output = Self> {}

impl<S: Clone + Ord + Add<Output = S>> Sum for S {}

/// Symbols and their weights, by ascending weight. Equal weights keep their order.
pub(crate) fn ascending<S: Sum>(
    weighted: impl Iterator<Item = (usize, S)>,
) -> (Vec<usize>, Vec<S>) {
    let mut weighted: Vec<_> = weighted.collect();
    weighted.sort_by(|a, b| a.1.cmp(&b.1));
    weighted.into_iter().unzip()
}

/// Like [`limited`] for `weights` in ascending order, except that zeros get a code too.
pub(crate) fn of_ascending(weights: &[impl Sum], limit: u8) -> Result<Vec<u8>> {
    let count = weights.len();
    let needed = if count < 2 { count as u32 } else { (count - 1).ilog2() + 1 };
    if needed > limit.into() {
        return Err(Error::invalid(format!(
            "{count} symbols need codes of {needed} bits, but the limit is {limit}"
        )));
    }
    Ok(huffman(weights, limit).unwrap_or_else(|| package_merge(weights, limit, |_| {})))
}

/// Huffman's rule on two queues (van Leeuwen). Nodes are numbered from 0: the `leaves`, which
/// ascend, and then one for each merge. `record` gets the children of each merge, the lighter first.
#[inline]
pub(crate) fn merge<S: Sum>(leaves: &[S], mut record: impl FnMut([usize; 2])) {
    let (count, Some(first)) = (leaves.len(), leaves.first()) else { return };
    let mut weights = Vec::with_capacity(2 * count);
    weights.extend_from_slice(leaves);
    weights.resize(2 * count, first.clone());
    let (mut leaf, mut inner) = (0, count);
    for parent in count..2 * count - 1 {
        // Which queue wins is a coin toss, so this takes no branch, and picks both children at once.
        let two_leaves =
            (leaf + 1 < count) & ((inner == parent) | (weights[leaf + 1] <= weights[inner]));
        let no_leaf =
            (inner + 1 < parent) & ((leaf == count) | (weights[inner + 1] < weights[leaf]));
        let a = select_unpredictable(no_leaf, inner + 1, leaf);
        let b = select_unpredictable(two_leaves, leaf + 1, inner);
        weights[parent] = weights[a].clone() + weights[b].clone();
        record(select_unpredictable(no_leaf | (weights[b] < weights[a]), [b, a], [a, b]));
        let taken = 1 + usize::from(two_leaves) - usize::from(no_leaf);
        (leaf, inner) = (leaf + taken, inner + 2 - taken);
    }
}

/// The depths in Huffman's tree of ascending `leaves`, or `None` if it is deeper than `limit`.
pub(crate) fn huffman(leaves: &[impl Sum], limit: u8) -> Option<Vec<u8>> {
    let (count, mut taken) = (leaves.len(), 0);
    let mut leaves_before = Vec::with_capacity(count);
    merge(leaves, |children| {
        leaves_before.push(taken);
        taken += children.iter().filter(|&&child| child < count).count();
    });
    // The merges of one level come one after another, and so do their children.
    let (mut depths, mut depth) = (vec![1; count], 0);
    let (mut first_merge, mut end) = (count.saturating_sub(2), taken);
    while end > 0 {
        depth = u8::checked_add(depth, 1).filter(|&depth| depth <= limit)?;
        let start = leaves_before[first_merge];
        depths[start..end].fill(depth);
        (first_merge, end) = (2 * first_merge - start, start);
    }
    Some(depths)
}

/// What [`package_merge`] has just done.
#[cfg_attr(not(feature = "pictures"), expect(dead_code))]
pub(crate) enum PackageStep<'a, S> {
    /// It made the next list, of leaves and packages.
    Listed { weights: &'a [S], is_leaf: &'a [bool] },
    /// Going back through the lists, it took the first `members` of the next one.
    Took { members: usize, lengths: &'a [u8] },
}

/// Larmore and Hirschberg's package-merge, keeping of each list only which items are leaves.
pub(crate) fn package_merge<S: Sum>(
    leaves: &[S],
    limit: u8,
    mut observe: impl FnMut(PackageStep<S>),
) -> Vec<u8> {
    let count = leaves.len();
    let width = 2 * count;
    let mut is_leaf = vec![true; width * usize::from(limit)];
    let mut list = leaves.to_vec();
    let mut packages = Vec::with_capacity(count);
    observe(PackageStep::Listed { weights: &list, is_leaf: &is_leaf[..count] });
    for row in is_leaf.chunks_mut(width).skip(1) {
        packages.clear();
        packages.extend(list.chunks_exact(2).map(|pair| pair[0].clone() + pair[1].clone()));
        list.clear();
        let mut leaf = 0;
        for package in &packages {
            while leaf < count && leaves[leaf] <= *package {
                list.push(leaves[leaf].clone());
                leaf += 1;
            }
            row[list.len()] = false;
            list.push(package.clone());
        }
        list.extend_from_slice(&leaves[leaf..]);
        observe(PackageStep::Listed { weights: &list, is_leaf: &row[..list.len()] });
    }
    let mut lengths = vec![0; count];
    let mut taken = width - 2;
    for row in is_leaf.chunks(width).rev() {
        let leaves_taken = row[..taken].iter().filter(|&&leaf| leaf).count();
        lengths[..leaves_taken].iter_mut().for_each(|length| *length += 1);
        observe(PackageStep::Took { members: taken, lengths: &lengths });
        taken = 2 * (taken - leaves_taken);
    }
    lengths
}

/// The canonical code words for `lengths`, as in DEFLATE: shorter words are smaller, and words of
/// one length count up in the order of `lengths`. A word's first bit is its highest. O(n).
///
/// Length 0 gives word 0. Fails if no prefix code has these lengths, or if one is above 128.
pub fn canonical(lengths: &[u8]) -> Result<Vec<u128>> {
    let longest = usize::from(lengths.iter().copied().max().unwrap_or(0));
    if longest > MAX_CANONICAL.into() {
        return Err(too_long());
    }
    let mut next = vec![0u128; longest + 1];
    lengths.iter().for_each(|&length| next[usize::from(length)] += 1);
    let (mut word, mut free) = (0u128, 1u128);
    for (length, slot) in next.iter_mut().enumerate().skip(1) {
        let count = std::mem::replace(slot, word);
        free = free.saturating_mul(2).checked_sub(count).ok_or_else(|| {
            Error::invalid(format!(
                "no prefix code has room for {count} words of {length} bits here"
            ))
        })?;
        word = word.wrapping_add(count) << 1;
    }
    let take = |&length: &u8| {
        let slot = &mut next[usize::from(length)];
        if length == 0 { 0 } else { std::mem::replace(slot, slot.wrapping_add(1)) }
    };
    Ok(lengths.iter().map(take).collect())
}

pub(crate) fn too_long() -> Error {
    Error::Limit(format!("a canonical code word can have at most {MAX_CANONICAL} bits"))
}
