//! The placements of half a board: joined from two quadrants, then sorted.

use std::ops::Range;

use super::key::{Key, Layout, PADDING_BIT, upside_down};
use super::lanes::{Kernel, Lanes};
use super::quadrant::Quadrant;

/// Appends the key of every eastern half made of two quadrants and some fixed queens.
pub struct Join<'a> {
    /// Taken a key at a time, so it should have the fewer queens.
    pub north: &'a Quadrant,
    pub south: &'a Quadrant,
    /// The columns that the quadrants share out.
    pub columns: u16,
    /// The queens on the middle row and column.
    pub fixed: Key,
    pub halves: &'a mut Vec<Key>,
}

impl Kernel for Join<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { north, south, columns, fixed, halves } = self;
        for &northern in north.column_sets.iter().filter(|&set| set & !columns == 0) {
            let (keys, vectors) = (north.keys(northern), south.vectors(columns ^ northern));
            halves.reserve(keys.len() * vectors.len() * 4);
            let (start, mut len) = (halves.as_mut_ptr(), halves.len());
            for &key in keys {
                let key = upside_down(key);
                if key & fixed != 0 {
                    continue;
                }
                let taken = L::splat(key | fixed | 1 << PADDING_BIT);
                for &vector in vectors {
                    let vector = L::new(vector);
                    let (joined, kept) = vector.xor(taken).keep_where_zero(vector.and(taken));
                    // SAFETY: four keys were reserved for each pass, and a pass keeps at most four.
                    unsafe { start.add(len).cast::<[Key; 4]>().write(joined.get()) };
                    len += kept;
                }
            }
            // SAFETY: every key below `len` has been written.
            unsafe { halves.set_len(len) };
        }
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
    pub fn fill(&mut self, halves: &[Key], view: impl Fn(Key) -> Key, classes: &[&[Key]]) {
        let Self { layout, near_sets, cursors, keys, runs, class_starts } = self;
        let (layout, cursors) = (*layout, cursors.as_mut_slice());
        cursors.fill(0);
        for &half in halves {
            cursors[layout.bucket(view(half))] += 1;
        }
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
        if keys.len() < end {
            keys.resize(end, 0);
        }
        let keys = keys.as_mut_slice();
        for &half in halves {
            let key = view(half);
            let cursor = &mut cursors[layout.bucket(key)];
            keys[*cursor as usize] = key;
            *cursor += 1;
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

/// Runs of halves that stand for the same number of solutions each.
#[derive(Clone, Copy)]
pub struct Weighted<'a> {
    pub keys: &'a [Key],
    pub runs: &'a [Run],
    pub weight: u64,
}
