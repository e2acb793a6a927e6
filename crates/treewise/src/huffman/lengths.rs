//! Code lengths from weights, and canonical code words from lengths.
//!
//! ```
//! use treewise::huffman::lengths::{canonical, limited, optimal};
//!
//! assert_eq!(optimal(&[8u32, 4, 0, 2, 1, 1]), [1, 2, 0, 3, 4, 4]);
//! assert_eq!(limited(&[8u32, 4, 0, 2, 1, 1], 3)?, [1, 3, 0, 3, 3, 3]);
//! assert_eq!(canonical(&[1, 3, 0, 3, 3, 3])?, [0b0, 0b100, 0, 0b101, 0b110, 0b111]);
//! # Ok::<(), treewise::Error>(())
//! ```

use std::hint::select_unpredictable;
use std::ops::Add;

use crate::{Error, Result, UBig};

/// A weight, with a type in which sums of weights cannot overflow.
pub trait Weight: Clone + Ord + Default {
    /// Holds any sum of these weights.
    type Sum: Clone + Ord + From<Self> + Add<Output = Self::Sum>;
}

impl Weight for u32 {
    type Sum = u64;
}

impl Weight for u64 {
    type Sum = u128;
}

impl Weight for u128 {
    type Sum = UBig;
}

impl Weight for UBig {
    type Sum = UBig;
}

/// The lengths of an optimal prefix code, in the order of `weights`, in O(n log n).
///
/// A weight of zero gets length 0, which means no code, and a lone symbol gets length 1. Of equal
/// weights the earlier never has the longer code. Lengths stop at 255, which only [`UBig`] weights
/// can reach.
pub fn optimal<W: Weight>(weights: &[W]) -> Vec<u8> {
    limited(weights, u8::MAX).expect("no slice has 2^255 items")
}

/// Like [`optimal`], but the best code with no word longer than `limit` bits, in O(n log n +
/// n `limit`). Fails if more than 2^`limit` weights are above zero.
pub fn limited<W: Weight>(weights: &[W], limit: u8) -> Result<Vec<u8>> {
    let zero = W::default();
    let mut used: Vec<usize> = (0..weights.len()).rev().filter(|&at| weights[at] != zero).collect();
    used.sort_by(|&a, &b| weights[a].cmp(&weights[b]));
    let sorted: Vec<W::Sum> = used.iter().map(|&at| weights[at].clone().into()).collect();
    let mut lengths = vec![0; weights.len()];
    for (at, length) in used.into_iter().zip(of_ascending(&sorted, limit)?) {
        lengths[at] = length;
    }
    Ok(lengths)
}

/// Like [`limited`] for `weights` in ascending order, except that zeros get a code too.
pub(crate) fn of_ascending<S>(weights: &[S], limit: u8) -> Result<Vec<u8>>
where
    S: Clone + Ord + Add<Output = S>,
{
    let count = weights.len();
    let needed = if count < 2 { count as u32 } else { (count - 1).ilog2() + 1 };
    if needed > limit.into() {
        return Err(Error::Input(format!(
            "{count} symbols need codes of {needed} bits, but the limit is {limit}"
        )));
    }
    if count < 2 {
        return Ok(vec![1; count]);
    }
    Ok(huffman(weights, limit).unwrap_or_else(|| package_merge(weights, limit)))
}

/// Huffman's rule on two queues (van Leeuwen), or `None` if the tree is deeper than `limit`.
fn huffman<S: Clone + Ord + Add<Output = S>>(leaves: &[S], limit: u8) -> Option<Vec<u8>> {
    let count = leaves.len();
    // Leaves come first, then merged nodes. Each holds its parent, and later its depth.
    let mut nodes = vec![0; 2 * count - 1];
    let mut weights = Vec::with_capacity(nodes.len());
    weights.extend_from_slice(leaves);
    weights.resize(nodes.len(), leaves[0].clone());
    let (mut leaf, mut inner) = (0, count);
    for parent in count..nodes.len() {
        let mut children = [0; 2];
        for child in &mut children {
            // Which queue wins is a coin toss, so this takes no branch.
            let is_leaf = (leaf < count) & ((inner == parent) | (weights[leaf] <= weights[inner]));
            *child = select_unpredictable(is_leaf, leaf, inner);
            (leaf, inner) = (leaf + usize::from(is_leaf), inner + usize::from(!is_leaf));
            nodes[*child] = parent;
        }
        weights[parent] = weights[children[0]].clone() + weights[children[1]].clone();
    }
    for node in (0..nodes.len() - 1).rev() {
        nodes[node] = nodes[nodes[node]] + 1;
    }
    (nodes[0] <= limit.into()).then(|| nodes[..count].iter().map(|&depth| depth as u8).collect())
}

/// Larmore and Hirschberg's package-merge, keeping of each list only which items are leaves.
fn package_merge<S: Clone + Ord + Add<Output = S>>(leaves: &[S], limit: u8) -> Vec<u8> {
    let count = leaves.len();
    let width = 2 * count;
    let mut is_leaf = vec![true; width * usize::from(limit)];
    let mut list = leaves.to_vec();
    let mut packages = Vec::with_capacity(count);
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
    }
    let mut lengths = vec![0; count];
    let mut taken = width - 2;
    for row in is_leaf.chunks(width).rev() {
        let leaves_taken = row[..taken].iter().filter(|&&leaf| leaf).count();
        lengths[..leaves_taken].iter_mut().for_each(|length| *length += 1);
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
    if longest > 128 {
        return Err(Error::Limit(format!(
            "a canonical code word has at most 128 bits, and one would have {longest}"
        )));
    }
    let mut next = vec![0u128; longest + 1];
    lengths.iter().for_each(|&length| next[usize::from(length)] += 1);
    let (mut word, mut free) = (0u128, 1u128);
    for (length, slot) in next.iter_mut().enumerate().skip(1) {
        let count = std::mem::replace(slot, word);
        free = free.saturating_mul(2).checked_sub(count).ok_or_else(|| {
            Error::Input(format!("no prefix code has room for {count} words of {length} bits here"))
        })?;
        word = word.wrapping_add(count) << 1;
    }
    let take = |&length: &u8| {
        let slot = &mut next[usize::from(length)];
        if length == 0 { 0 } else { std::mem::replace(slot, slot.wrapping_add(1)) }
    };
    Ok(lengths.iter().map(take).collect())
}
