//! Between the caller's values and item indices.

use std::borrow::Borrow;
use std::hash::{BuildHasher, Hash};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::Pool;

/// Your own values, numbered in the order given. Equal values become copies of the first, unless
/// they are [`kept_apart`](Self::kept_apart).
///
/// ```
/// use treewise::combinatorics::{Items, Space};
///
/// let letters: Items<char> = "oto".chars().collect();
/// let space = Space::permutations(letters.pool())?;
/// let words: Vec<String> = space.iter().map(|word| letters.pick(&word).collect()).collect();
/// assert_eq!(words, ["oot", "oto", "too"]);
/// # Ok::<(), treewise::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Items<T> {
    values: Vec<T>,
    counts: Vec<usize>,
    /// The index of each value that was given.
    given: Vec<u32>,
    /// Whether each value has an equal among the others. Empty unless they are kept apart.
    tied: Vec<bool>,
    indices: HashTable<u32>,
    hasher: RandomState,
}

impl<T> Items<T> {
    /// The different values, by index.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// How many there are of each value. O(n).
    pub fn pool(&self) -> Pool {
        Pool::Repeated(self.counts.clone())
    }

    /// The first value that has copies. O(n).
    pub fn repeated(&self) -> Option<&T> {
        self.counts.iter().position(|&count| count > 1).map(|index| &self.values[index])
    }

    /// The same values, each an item of its own in the order given, as tied measurements are. O(n).
    pub fn kept_apart(mut self) -> Self
    where
        T: Clone,
    {
        if self.repeated().is_none() {
            return self;
        }
        let mut firsts = vec![0; self.values.len()];
        for (place, &index) in self.given.iter().enumerate().rev() {
            firsts[index as usize] = place as u32;
        }
        self.indices.iter_mut().for_each(|index| *index = firsts[*index as usize]);
        Self {
            values: self.pick(&self.given).cloned().collect(),
            counts: vec![1; self.given.len()],
            tied: self.given.iter().map(|&index| self.counts[index as usize] > 1).collect(),
            given: (0..self.given.len() as u32).collect(),
            ..self
        }
    }

    /// Whether the item `index` was kept apart from an equal one. O(1).
    pub(super) fn is_tied(&self, index: u32) -> bool {
        self.tied.get(index as usize) == Some(&true)
    }

    /// The values that `arrangement` stands for, in its order. O(1) each.
    ///
    /// # Panics
    ///
    /// At an index that it does not have.
    pub fn pick(&self, arrangement: &[u32]) -> impl Iterator<Item = &T> {
        arrangement.iter().map(|&index| &self.values[index as usize])
    }

    /// The first index of `value`, if it is one of the items. O(1).
    pub fn index<Q: Hash + Eq + ?Sized>(&self, value: &Q) -> Option<u32>
    where
        T: Borrow<Q>,
    {
        let matches = |&index: &u32| self.values[index as usize].borrow() == value;
        self.indices.find(self.hasher.hash_one(value), matches).copied()
    }
}

impl<T: Hash + Eq> FromIterator<T> for Items<T> {
    fn from_iter<I: IntoIterator<Item = T>>(all: I) -> Self {
        let mut all = all.into_iter().fuse();
        // Growing the table would read every value again.
        let expected = all.size_hint().0.min(Pool::MAX_ITEMS);
        let (mut values, mut counts, mut given) = (Vec::new(), Vec::new(), Vec::new());
        let (mut indices, hasher) = (HashTable::with_capacity(expected), RandomState::default());
        let mut batch = Vec::new();
        loop {
            batch.extend(all.by_ref().take(32).map(|value| (hasher.hash_one(&value), value)));
            if batch.is_empty() {
                break;
            }
            // A first look at the table lets the cache misses overlap.
            for &(hash, _) in &batch {
                std::hint::black_box(indices.find(hash, |_| true));
            }
            for (hash, value) in batch.drain(..) {
                let entry = indices.entry(
                    hash,
                    |&index| values[index as usize] == value,
                    |&index| hasher.hash_one(&values[index as usize]),
                );
                let index = *entry.or_insert(values.len() as u32).get() as usize;
                if index == values.len() {
                    values.push(value);
                    counts.push(0);
                }
                counts[index] += 1;
                given.push(index as u32);
            }
        }
        Self { values, counts, given, tied: Vec::new(), indices, hasher }
    }
}
