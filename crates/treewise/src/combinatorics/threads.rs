//! Spaces on rayon's threads.

use rayon::iter::plumbing::{Consumer, Producer, ProducerCallback, UnindexedConsumer, bridge};
use rayon::prelude::*;

use super::{Cursor, Space};

impl Space {
    /// Consecutive slices that cover the space, split as rayon's threads ask for work. Walk each with
    /// [`Cursor::visit`].
    ///
    /// ```
    /// use rayon::prelude::*;
    ///
    /// let space = treewise::combinatorics::Space::permutations(8)?;
    /// let derangements = space.par_slices().map(|slice| {
    ///     let mut found = 0;
    ///     slice.iter().visit(|order| found += u64::from((0..).zip(order).all(|(i, &x)| i != x)));
    ///     found
    /// });
    /// assert_eq!(derangements.sum::<u64>(), 14833);
    /// # Ok::<(), treewise::Error>(())
    /// ```
    pub fn par_slices(&self) -> impl ParallelIterator<Item = Self> + use<> {
        rayon::iter::split(self.clone(), |space| match space.size() >> 1 {
            half if half.is_zero() => (space, None),
            half => (space.slice(..&half), Some(space.slice(half..))),
        })
    }

    /// Every arrangement, on rayon's threads. `collect` keeps the order.
    pub fn par_iter(&self) -> ParIter {
        ParIter(self.clone())
    }
}

/// The arrangements of a [`Space`] as an indexed parallel iterator.
///
/// # Panics
///
/// Methods that need an index, such as `enumerate` and `zip`, panic if the size does not fit a
/// `usize`. The others work at any size.
#[derive(Clone, Debug)]
pub struct ParIter(Space);

impl ParallelIterator for ParIter {
    type Item = Vec<u32>;

    fn drive_unindexed<C: UnindexedConsumer<Vec<u32>>>(self, consumer: C) -> C::Result {
        self.0.par_slices().flat_map_iter(|slice| slice.iter()).drive_unindexed(consumer)
    }
}

impl IndexedParallelIterator for ParIter {
    fn len(&self) -> usize {
        self.0.size().try_into().expect("the space is too large to index with a usize")
    }

    fn drive<C: Consumer<Vec<u32>>>(self, consumer: C) -> C::Result {
        bridge(self, consumer)
    }

    fn with_producer<C: ProducerCallback<Vec<u32>>>(self, callback: C) -> C::Output {
        callback.callback(Slices(self.0))
    }
}

struct Slices(Space);

impl Producer for Slices {
    type Item = Vec<u32>;
    type IntoIter = Cursor;

    fn into_iter(self) -> Cursor {
        self.0.iter()
    }

    fn split_at(self, rank: usize) -> (Self, Self) {
        (Self(self.0.slice(..rank)), Self(self.0.slice(rank..)))
    }
}

impl IntoParallelIterator for Space {
    type Item = Vec<u32>;
    type Iter = ParIter;

    fn into_par_iter(self) -> ParIter {
        ParIter(self)
    }
}

impl IntoParallelIterator for &Space {
    type Item = Vec<u32>;
    type Iter = ParIter;

    fn into_par_iter(self) -> ParIter {
        self.par_iter()
    }
}
