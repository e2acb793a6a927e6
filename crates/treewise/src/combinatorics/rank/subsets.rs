//! A subset is a number with a digit for each kind of item, from none to all of its copies.

use super::radix::MixedRadix;
use crate::combinatorics::SubsetOrder::{self, Binary, BitVector, Gray, Lexicographic, Size};
use crate::combinatorics::pool::{Multiplicities, Multiset, expand};
use crate::{Control, Result, UBig};

pub fn radices(order: SubsetOrder, multiset: &Multiset) -> Vec<u32> {
    let mut radices: Vec<u32> = multiset.counts().map(|count| count + 1).collect();
    if matches!(order, Binary | Gray) {
        radices.reverse();
    }
    radices
}

pub fn rank(
    order: SubsetOrder,
    radix: &MixedRadix,
    multiset: &Multiset,
    subset: &[u32],
    control: &Control,
) -> Result<UBig> {
    let mut digits = multiset.tally(subset);
    match order {
        Lexicographic | BitVector => reflect(&mut digits, radix),
        Binary | Gray => digits.reverse(),
        Size => unreachable!("it has a ranking of its own"),
    }
    let mut prefixes = 0;
    match order {
        Gray => reflect_after_odd(&mut digits, radix, |taken, _| taken),
        // Before a subset come its prefixes, and whatever takes more of an item before its last.
        Lexicographic => {
            digits[subset.last().map_or(0, |&last| last as usize)..].fill(0);
            prefixes = subset.len();
        }
        BitVector | Binary | Size => {}
    }
    Ok(radix.value(&digits, control)? + prefixes)
}

/// The subset whose rank has these digits.
pub fn from_digits(
    order: SubsetOrder,
    radix: &MixedRadix,
    multiset: &Multiset,
    mut digits: Vec<u32>,
) -> Vec<u32> {
    match order {
        Lexicographic => return descend(radix, multiset, digits),
        BitVector => reflect(&mut digits, radix),
        Binary => digits.reverse(),
        Size => unreachable!("it has a ranking of its own"),
        Gray => {
            reflect_after_odd(&mut digits, radix, |_, taken| taken);
            digits.reverse();
        }
    }
    expand(digits)
}

/// Swaps "copies taken" and "copies left".
fn reflect(digits: &mut [u32], radix: &MixedRadix) {
    digits.iter_mut().zip(radix.radices()).for_each(|(digit, radix)| *digit = radix - 1 - *digit);
}

/// In Gray order a digit runs backwards after an odd number of items were taken. `taken` says which
/// of a digit's old and new values counts items.
fn reflect_after_odd(digits: &mut [u32], radix: &MixedRadix, taken: impl Fn(u32, u32) -> u32) {
    let mut odd = 0;
    for (digit, radix) in digits.iter_mut().zip(radix.radices()) {
        let new = if odd == 1 { radix - 1 - *digit } else { *digit };
        odd ^= taken(*digit, new) & 1;
        *digit = new;
    }
}

/// Walks down the tree of prefixes, with `digits` as the number of subsets still to pass.
fn descend(radix: &MixedRadix, multiset: &Multiset, mut digits: Vec<u32>) -> Vec<u32> {
    let mut subset = Vec::new();
    let (mut kind, mut taken) = (0, 0);
    // Passing the subset itself takes one off; the borrows add up to linear time.
    while let Some(lowest) = digits.iter().rposition(|&digit| digit > 0) {
        digits[lowest] -= 1;
        let lower = digits[lowest + 1..].iter_mut().zip(&radix.radices()[lowest + 1..]);
        lower.for_each(|(digit, radix)| *digit = radix - 1);
        while digits[kind as usize] as usize == multiset.copies(kind) - taken {
            digits[kind as usize] = 0;
            (kind, taken) = (kind + 1, 0);
        }
        subset.push(kind);
        taken += 1;
    }
    subset
}
