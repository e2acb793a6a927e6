//! Sets of small numbers, a bit each.

use std::borrow::Borrow;
use std::iter::successors;
use std::{fmt, ops};

/// A set of numbers, as one bit for each number up to its largest. Whole-set operations take a step for
/// every 64 of those. The operators are `|`, `&`, `^` and `-`.
///
/// ```
/// use treewise::combinatorics::BitSet;
///
/// let (a, b) = (BitSet::from_iter([1, 2, 100]), BitSet::from_iter([2, 3]));
/// assert_eq!(&a | &b, BitSet::from_iter([1, 2, 3, 100]));
/// assert_eq!(b.complement(5), BitSet::from_iter([0, 1, 4]));
/// assert_eq!(a.subsets().count(), 8);
/// ```
#[doc(alias = "bitmask", alias = "bit vector")]
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct BitSet {
    /// Never ends in a zero, so that equal sets have equal words.
    words: Vec<u64>,
}

impl BitSet {
    /// The empty set.
    pub fn new() -> Self {
        Self::default()
    }

    /// The numbers `0..n`.
    pub fn full(n: u32) -> Self {
        let mut words = vec![u64::MAX; n as usize / 64];
        words.push((1 << (n % 64)) - 1);
        Self::from_words(words)
    }

    /// How many numbers it holds.
    pub fn len(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Whether it holds none. O(1).
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// Whether it holds `number`. O(1).
    #[inline]
    pub fn contains(&self, number: u32) -> bool {
        self.word(number as usize / 64) >> (number % 64) & 1 == 1
    }

    /// Adds `number`, and tells whether it is new. O(1), unless the set has to grow.
    #[inline]
    pub fn insert(&mut self, number: u32) -> bool {
        let (new, index) = (!self.contains(number), number as usize / 64);
        if index >= self.words.len() {
            self.words.resize(index + 1, 0);
        }
        self.words[index] |= 1 << (number % 64);
        new
    }

    /// Drops `number`, and tells whether it was there. O(1), unless it was the largest.
    pub fn remove(&mut self, number: u32) -> bool {
        let held = self.contains(number);
        if held {
            self.words[number as usize / 64] ^= 1 << (number % 64);
            self.trim();
        }
        held
    }

    /// The numbers in either set.
    pub fn union(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a | b)
    }

    /// The numbers in both sets.
    pub fn intersection(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a & b)
    }

    /// The numbers in this set but not in `other`.
    pub fn difference(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a & !b)
    }

    /// The numbers in exactly one of the sets.
    pub fn symmetric_difference(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a ^ b)
    }

    /// The numbers of `0..n` that it lacks.
    pub fn complement(&self, n: u32) -> Self {
        Self::full(n).difference(self)
    }

    /// Whether `other` holds all of its numbers.
    pub fn is_subset(&self, other: &Self) -> bool {
        self.words.iter().enumerate().all(|(index, word)| word & !other.word(index) == 0)
    }

    /// Its numbers in rising order.
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.words.iter().zip(0u32..).flat_map(|(&word, index)| {
            successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)))
                .take_while(|&rest| rest != 0)
                .map(move |rest| 64 * index + rest.trailing_zeros())
        })
    }

    /// Its subsets in binary order, from the empty set to itself.
    pub fn subsets(&self) -> impl Iterator<Item = Self> + use<> {
        let whole = self.clone();
        successors(Some(Self::new()), move |subset| {
            // Counting within the set's own bits: a word that is full wraps round and carries.
            let open = (0..whole.words.len()).find(|&i| subset.word(i) != whole.words[i])?;
            let mut words = subset.words.clone();
            words.resize(words.len().max(open + 1), 0);
            words[..open].fill(0);
            words[open] = words[open].wrapping_sub(whole.words[open]) & whole.words[open];
            Some(Self { words })
        })
    }

    #[inline]
    fn word(&self, index: usize) -> u64 {
        self.words.get(index).copied().unwrap_or(0)
    }

    fn combine(&self, other: &Self, merge: impl Fn(u64, u64) -> u64) -> Self {
        let shared = self.words.len().min(other.words.len());
        let both = self.words.iter().zip(&other.words).map(|(&a, &b)| merge(a, b));
        let only_here = self.words[shared..].iter().map(|&a| merge(a, 0));
        let only_there = other.words[shared..].iter().map(|&b| merge(0, b));
        Self::from_words(both.chain(only_here).chain(only_there).collect())
    }

    fn from_words(words: Vec<u64>) -> Self {
        let mut set = Self { words };
        set.trim();
        set
    }

    fn trim(&mut self) {
        while self.words.last() == Some(&0) {
            self.words.pop();
        }
    }
}

impl FromIterator<u32> for BitSet {
    fn from_iter<I: IntoIterator<Item = u32>>(numbers: I) -> Self {
        let mut set = Self::new();
        set.extend(numbers);
        set
    }
}

impl Extend<u32> for BitSet {
    fn extend<I: IntoIterator<Item = u32>>(&mut self, numbers: I) {
        numbers.into_iter().for_each(|number| _ = self.insert(number));
    }
}

/// An operator on sets and on references to them, and its assigning form.
macro_rules! operators {
    ($($operator:ident $call:ident $assign:ident $assigning:ident => $method:ident;)*) => {$(
        impl<Other: Borrow<BitSet>> ops::$operator<Other> for &BitSet {
            type Output = BitSet;

            fn $call(self, other: Other) -> BitSet {
                self.$method(other.borrow())
            }
        }

        impl<Other: Borrow<BitSet>> ops::$operator<Other> for BitSet {
            type Output = BitSet;

            fn $call(self, other: Other) -> BitSet {
                self.$method(other.borrow())
            }
        }

        impl<Other: Borrow<BitSet>> ops::$assign<Other> for BitSet {
            fn $assigning(&mut self, other: Other) {
                *self = self.$method(other.borrow());
            }
        }
    )*};
}

operators! {
    BitOr bitor BitOrAssign bitor_assign => union;
    BitAnd bitand BitAndAssign bitand_assign => intersection;
    BitXor bitxor BitXorAssign bitxor_assign => symmetric_difference;
    Sub sub SubAssign sub_assign => difference;
}

impl fmt::Debug for BitSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
