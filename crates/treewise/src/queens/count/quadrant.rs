//! The placements of one quadrant.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::key::{FALLING, Key, Layout, NORTH_EAST, PADDING, PARTNER_BIT, SOUTH_EAST};

/// Every way to put a queen on each of some rows of the south-east quadrant, by the columns used.
/// Rows and columns count outwards from the centre.
#[derive(Clone)]
pub struct Quadrant {
    /// The sets of columns that have a placement.
    pub column_sets: Vec<u16>,
    /// For each set of columns, its first vector and its number of keys.
    spans: Vec<(u32, u32)>,
    vectors: Vec<[Key; 4]>,
}

impl Quadrant {
    fn new(layout: Layout, rows: u32) -> Self {
        let placements = placements(layout, rows);
        let mut spans = vec![(0, 0u32); 1 << layout.half];
        for placement in &placements {
            spans[usize::from(placement.columns)].1 += 1;
        }
        let column_sets = (0..1 << layout.half).filter(|&set| spans[usize::from(set)].1 > 0);
        let column_sets: Vec<u16> = column_sets.collect();
        let mut end = 0;
        for &set in &column_sets {
            let span = &mut spans[usize::from(set)];
            (*span, end) = ((end, 0), end + span.1.div_ceil(4));
        }
        let mut vectors = vec![[PADDING; 4]; end as usize];
        for placement in &placements {
            let (first, filled) = &mut spans[usize::from(placement.columns)];
            let marks = if layout.odd { 0 } else { placement.partner_marks() };
            vectors.as_flattened_mut()[(*first * 4 + *filled) as usize] = placement.key | marks;
            *filled += 1;
        }
        Self { column_sets, spans, vectors }
    }

    /// The keys of the placements on exactly `columns`, padded to whole vectors.
    #[inline(always)]
    pub fn vectors(&self, columns: u16) -> &[[Key; 4]] {
        let (first, keys) = self.spans[usize::from(columns)];
        &self.vectors[first as usize..][..keys.div_ceil(4) as usize]
    }

    /// The keys of the placements on exactly `columns`.
    #[inline(always)]
    pub fn keys(&self, columns: u16) -> &[Key] {
        &self.vectors(columns).as_flattened()[..self.spans[usize::from(columns)].1 as usize]
    }
}

#[derive(Clone, Copy)]
struct Placement {
    key: Key,
    /// The diagonals taken, as `x + y`.
    rising: u32,
    /// The columns attacked along the other diagonals, on row 0, shifted up by 16.
    falling: u32,
    columns: u16,
    /// Of the queens off the main diagonal, the least `2 * (x + y) + (x < y)`.
    innermost: u8,
}

impl Placement {
    const NO_QUEEN: u8 = u8::MAX - 1;

    /// A solution with one queen on the main diagonals has a mirror image in that diagonal. Only
    /// the one whose innermost other queen in that quadrant has `x > y` is counted: the marks keep
    /// the other from joining a quadrant whose main diagonal is free.
    fn partner_marks(self) -> Key {
        match (self.key & FALLING != 0, self.innermost % 2 == 1) {
            (false, _) => 1 << (SOUTH_EAST + PARTNER_BIT),
            (true, true) => 1 << (NORTH_EAST + PARTNER_BIT),
            (true, false) => 0,
        }
    }
}

fn placements(layout: Layout, rows: u32) -> Vec<Placement> {
    let empty =
        Placement { key: 0, rising: 0, falling: 0, columns: 0, innermost: Placement::NO_QUEEN };
    let mut placements = vec![empty];
    for y in (0..layout.half).filter(|y| rows >> y & 1 == 1) {
        let queens: Vec<Key> = (0..layout.half).map(|x| layout.queen(x, y)).collect();
        let mut extended = Vec::with_capacity(placements.len() * 4);
        for before in placements {
            let attacked =
                u32::from(before.columns) | before.rising >> y | before.falling >> (16 - y);
            let mut free = !attacked & ((1 << layout.half) - 1);
            while free != 0 {
                let x = free.trailing_zeros();
                free &= free - 1;
                let depth = (2 * (x + y) + u32::from(x < y)) as u8;
                extended.push(Placement {
                    key: before.key | queens[x as usize],
                    rising: before.rising | 1 << (x + y),
                    falling: before.falling | 1 << (16 + x - y),
                    columns: before.columns | 1 << x,
                    innermost: if x == y { before.innermost } else { before.innermost.min(depth) },
                });
            }
        }
        placements = extended;
    }
    placements
}

/// The quadrants of one board, kept once made if all of them fit in memory.
pub struct Quadrants {
    pub layout: Layout,
    kept: Vec<OnceLock<Quadrant>>,
}

impl Quadrants {
    /// Past this side they would take over 500 MB, and making them is a small part of a task.
    const MAX_KEPT_SIDE: u32 = 10;

    pub fn new(layout: Layout) -> Self {
        let kept = if layout.half <= Self::MAX_KEPT_SIDE { 1 << layout.half } else { 0 };
        Self { layout, kept: vec![OnceLock::new(); kept] }
    }

    pub fn on_rows(&self, rows: u32) -> Cow<'_, Quadrant> {
        let make = || Quadrant::new(self.layout, rows);
        match self.kept.get(rows as usize) {
            Some(kept) => Cow::Borrowed(kept.get_or_init(make)),
            None => Cow::Owned(make()),
        }
    }
}
