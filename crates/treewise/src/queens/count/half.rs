//! The placements of half a board: joined from two quadrants, then sorted.

use std::ops::Range;

use super::key::{Key, Layout, PADDING_BIT, upside_down};
use super::quadrant::Quadrant;
use crate::queens::lanes::{Kernel, Lanes, make_room};

/// The keys of some halves, in no order.
#[derive(Default)]
pub struct Joined {
    buffer: Vec<Key>,
    end: usize,
}

impl Joined {
    pub fn clear(&mut self) {
        self.end = 0;
    }
}

/// Appends the key of every eastern half made of two quadrants and some fixed queens.
pub struct Join<'a> {
    /// Taken a key at a time, so it should have the fewer queens.
    pub north: &'a Quadrant,
    pub south: &'a Quadrant,
    /// The columns that the quadrants share out.
    pub columns: u16,
    /// The queens on the middle row and column.
    pub fixed: Key,
    pub halves: &'a mut Joined,
}

impl Kernel for Join<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes<4>>(self) {
        let Self { north, south, columns, fixed, halves } = self;
        let mut end = halves.end;
        for &northern in north.column_sets.iter().filter(|&set| set & !columns == 0) {
            let (keys, vectors) = (north.keys(northern), south.vectors(columns ^ northern));
            let room = make_room(&mut halves.buffer, end + keys.len() * vectors.len() * 4);
            for &key in keys {
                let key = upside_down(key);
                if key & fixed != 0 {
                    continue;
                }
                let taken = L::splat(key | fixed | 1 << PADDING_BIT);
                for &vector in vectors {
                    let vector = L::new(vector);
                    end = vector.xor(taken).append(vector.and(taken).zero_lanes(), room, end);
                }
            }
        }
        halves.end = end;
    }
}

/// Sorted keys that have the same near diagonals, and the same main ones where those matter.
pub struct Run {
    pub shared: Key,
    pub keys: Range<usize>,
}

/// Halves sorted into classes by their main diagonals, and into runs within each class.
pub struct Sorted {
    layout: Layout,
    near_sets: Vec<Key>,
    cursors: Vec<u32>,
    keys: Vec<Key>,
    runs: Vec<Run>,
    /// The first key and run of each class, and of what would be the next.
    class_starts: Vec<(usize, usize)>,
}

impl Sorted {
    pub fn new(layout: Layout) -> Self {
        let (near_sets, cursors) = (layout.near_sets().collect(), vec![0; layout.buckets()]);
        Self { layout, near_sets, cursors, keys: vec![], runs: vec![], class_starts: vec![] }
    }

    /// Replaces the content with `halves`, each seen through `view`, by a counting sort. A class
    /// lists the sets of main diagonals that belong to it; every half must belong to one.
    pub fn fill(&mut self, halves: &Joined, view: impl Fn(Key) -> Key, classes: &[&[Key]]) {
        let Self { layout, near_sets, cursors, keys, runs, class_starts } = self;
        let (layout, cursors) = (*layout, cursors.as_mut_slice());
        let halves = &halves.buffer[..halves.end];
        cursors.fill(0);
        let (groups, last) = halves.as_chunks::<8>();
        for group in groups {
            // As in `scatter`, the keys are loaded before any count is stored.
            group.map(|half| layout.bucket(view(half))).iter().for_each(|&at| cursors[at] += 1);
        }
        last.iter().for_each(|&half| cursors[layout.bucket(view(half))] += 1);
        runs.clear();
        class_starts.clear();
        let mut end = 0;
        for &class in classes {
            class_starts.push((end, runs.len()));
            let common = class.iter().fold(Key::MAX, |common, mains| common & mains);
            for &near in near_sets.iter() {
                let start = end;
                for mains in class {
                    let cursor = &mut cursors[layout.bucket(near | mains)];
                    (*cursor, end) = (end as u32, end + *cursor as usize);
                }
                if end > start {
                    runs.push(Run { shared: near | common, keys: start..end });
                }
            }
        }
        class_starts.push((end, runs.len()));
        assert_eq!(end, halves.len(), "every half is in one class");
        let keys = make_room(keys, end);
        for group in groups {
            scatter(layout, std::array::from_fn::<_, 8, _>(|at| view(group[at])), cursors, keys);
        }
        for &half in last {
            scatter(layout, [view(half)], cursors, keys);
        }
    }

    /// The keys of some consecutive classes.
    pub fn keys(&self, classes: Range<usize>) -> &[Key] {
        &self.keys[self.class_starts[classes.start].0..self.class_starts[classes.end].0]
    }

    /// The runs of some consecutive classes, each counting `weight` times.
    pub fn weighted(&self, classes: Range<usize>, weight: u64) -> Weighted<'_> {
        let runs = &self.runs[self.class_starts[classes.start].1..self.class_starts[classes.end].1];
        Weighted { keys: &self.keys, runs, weight }
    }
}

/// Loads come before stores, as a load may have to wait until the places of earlier stores are known.
#[inline(always)]
fn scatter<const N: usize>(layout: Layout, group: [Key; N], cursors: &mut [u32], keys: &mut [Key]) {
    let mut places = [0; N];
    for at in 0..N {
        let cursor = &mut cursors[layout.bucket(group[at])];
        places[at] = *cursor as usize;
        *cursor += 1;
    }
    for at in 0..N {
        keys[places[at]] = group[at];
    }
}

/// Runs of halves that stand for the same number of solutions each.
#[derive(Clone, Copy)]
pub struct Weighted<'a> {
    pub keys: &'a [Key],
    pub runs: &'a [Run],
    pub weight: u64,
}
