//! Counts the solutions that share out their rows between the halves in one given way.

use super::half::{Join, Joined, Sorted, Weighted};
use super::key::{FALLING, Key, Layout, RISING, rotated_180, upside_down};
use super::pairs::{Pairs, TableRoom};
use super::quadrant::{Quadrant, Quadrants};
use super::rows::Rows;
use crate::Control;
use crate::control::Stop;
use crate::queens::lanes::Kernel;
use crate::simd::{Level, Simd};

const BOTH: Key = RISING | FALLING;

/// One thread's working memory.
pub struct Counter<'a> {
    layout: Layout,
    quadrants: &'a Quadrants,
    simd: Simd,
    control: &'a Control,
    joined: Joined,
    east: Sorted,
    west: Sorted,
    matcher: Matcher<'a>,
}

impl<'a> Counter<'a> {
    pub fn new(quadrants: &'a Quadrants, simd: Simd, control: &'a Control) -> Self {
        let layout = quadrants.layout;
        let (east, west) = (Sorted::new(layout), Sorted::new(layout));
        // Small boards have too few keys to fill blocks of eight lanes.
        let is_wide = simd.level() == Level::Avx512 && layout.near > 0;
        let matcher = Matcher { layout, simd, control, is_wide, room: TableRoom::new() };
        Self { layout, quadrants, simd, control, joined: Joined::default(), east, west, matcher }
    }

    /// Counts pairs on eight lanes, or on four, whatever the CPU.
    #[cfg(test)]
    pub fn wide(mut self, is_wide: bool) -> Self {
        self.matcher.is_wide = is_wide;
        self
    }

    /// The share of the total that falls to the eastern rows `rows` and their mirror images.
    pub fn count(&mut self, rows: Rows) -> Result<u64, Stop> {
        if self.layout.odd { self.count_odd(rows) } else { self.count_even(rows) }
    }

    /// Rotating the board brings all queens of the main diagonals into one half, so only pairs in
    /// which one half has none are counted. A half with both counts twice, for the rotated board.
    /// So does a half with one, for its mirror image in that diagonal, unless that queen is alone
    /// in its quadrant: then both images are there.
    fn count_even(&mut self, rows: Rows) -> Result<u64, Stop> {
        let classes = |rows: Rows| -> [&[Key]; 3] {
            match (rows.north.count_ones(), rows.south.count_ones()) {
                (1, 1) => [&[0], &[RISING, FALLING], &[BOTH]],
                (1, _) => [&[0], &[RISING], &[FALLING, BOTH]],
                (_, 1) => [&[0], &[FALLING], &[RISING, BOTH]],
                _ => [&[0], &[], &[RISING, FALLING, BOTH]],
            }
        };
        let other_rows = rows.other_half(self.layout.half);
        self.join_quadrants(rows)?;
        self.east.fill(&self.joined, |key| key, &classes(rows));
        self.join_quadrants(other_rows)?;
        self.west.fill(&self.joined, rotated_180, &classes(other_rows));
        let (east, west) = (&self.east, &self.west);
        let free_east = self
            .matcher
            .pairs(east.keys(0..1), &[west.weighted(0..2, 1), west.weighted(2..3, 2)])?;
        let free_west = self
            .matcher
            .pairs(west.keys(0..1), &[east.weighted(1..2, 1), east.weighted(2..3, 2)])?;
        Ok((free_east + free_west) * rows.mirror_images(self.layout.half))
    }

    /// The queens of the middle row and column go with the eastern half. Of four images of a
    /// solution, one has the first in the east and further out than the second.
    fn count_odd(&mut self, rows: Rows) -> Result<u64, Stop> {
        const CLASSES: [&[Key]; 4] = [&[0], &[RISING], &[BOTH], &[FALLING]];
        let layout = self.layout;
        self.join_quadrants(rows.other_half(layout.half))?;
        self.west.fill(&self.joined, rotated_180, &CLASSES);

        let (north, south) =
            (self.quadrants.on_rows(rows.north), self.quadrants.on_rows(rows.south));
        self.joined.clear();
        for y in 0..layout.half - 1 {
            let queen = layout.middle_column_queen(y);
            if rows.north >> y & 1 == 1 {
                let north = self.quadrants.on_rows(rows.north ^ 1 << y);
                self.join_beyond(y, &north, &south, upside_down(queen))?;
            }
            if rows.south >> y & 1 == 1 {
                self.join_beyond(y, &north, &self.quadrants.on_rows(rows.south ^ 1 << y), queen)?;
            }
        }
        self.east.fill(&self.joined, |key| key, &CLASSES);
        let weight = if rows.north == rows.south { 4 } else { 8 };
        let mut total =
            self.matcher.pairs(self.west.keys(0..4), &[self.east.weighted(0..4, weight)])?;

        // Or a queen in the centre is the queen of both.
        if rows.is_first_of_mirror_images(layout.half) {
            self.joined.clear();
            self.join(&north, &south, 0, BOTH)?;
            self.east.fill(&self.joined, |key| key, &[&[BOTH]]);
            let east = self.east.weighted(0..1, rows.mirror_images(layout.half));
            total += self.matcher.pairs(self.west.keys(0..1), &[east])?;
        }
        Ok(total)
    }

    fn join_quadrants(&mut self, rows: Rows) -> Result<(), Stop> {
        self.joined.clear();
        self.join(&self.quadrants.on_rows(rows.north), &self.quadrants.on_rows(rows.south), 0, 0)
    }

    /// Joins with `queen` on the middle column at `y`, and each queen further out on the middle row.
    fn join_beyond(
        &mut self,
        y: u32,
        north: &Quadrant,
        south: &Quadrant,
        queen: Key,
    ) -> Result<(), Stop> {
        (y + 1..self.layout.half).try_for_each(|x| {
            self.join(north, south, 1 << x, queen | self.layout.middle_row_queen(x))
        })
    }

    fn join(
        &mut self,
        north: &Quadrant,
        south: &Quadrant,
        fixed_columns: u16,
        fixed: Key,
    ) -> Result<(), Stop> {
        let columns = ((1 << self.layout.half) - 1) ^ fixed_columns;
        Join { north, south, columns, fixed, halves: &mut self.joined }.run_at(self.simd);
        self.control.check()
    }
}

/// Matches halves, with tables that it keeps from call to call.
struct Matcher<'a> {
    layout: Layout,
    simd: Simd,
    control: &'a Control,
    is_wide: bool,
    room: Box<TableRoom>,
}

impl Matcher<'_> {
    fn pairs(&mut self, tabled: &[Key], probes: &[Weighted<'_>]) -> Result<u64, Stop> {
        let Self { layout, simd, control, .. } = *self;
        let pairs = Pairs { layout, tabled, probes, room: &mut self.room, control };
        if self.is_wide { pairs.run_wide(simd) } else { pairs.run_at(simd) }
    }
}
