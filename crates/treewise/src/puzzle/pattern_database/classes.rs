//! Numbers the *classes* of a pattern's placements: the occupied cells, and the free region that
//! holds the blank.

use super::grid::{Cells, Grid, MAX_CELLS};
use crate::simd::ones;
use crate::{Control, Result};

/// The classes of one set of occupied cells.
#[derive(Clone, Copy, Default)]
struct Set {
    first: u32,
    /// Four bits for each free cell: which of the classes has the blank there.
    by_cell: [u8; MAX_CELLS / 2],
}

/// The classes of patterns of one tile count on one grid.
pub struct Classes {
    /// The occupied cells and the region of each, those that are even on the grid first.
    pub all: Vec<(Cells, Cells)>,
    pub even: usize,
    /// A set's position in `sets` is the sum of what its two halves look up.
    low_bits: usize,
    by_low_half: Vec<u16>,
    by_high_half: Vec<u32>,
    sets: Vec<Set>,
}

impl Classes {
    pub fn new(grid: Grid, tiles: usize, control: &Control) -> Result<Self> {
        let low_bits = grid.size.cells() / 2;
        let mut lows_by_count = vec![Vec::new(); MAX_CELLS + 1];
        let by_low_half = (0..1 << low_bits).map(|low: Cells| {
            let alike = &mut lows_by_count[low.count_ones() as usize];
            alike.push(low);
            (alike.len() - 1) as u16
        });
        let by_low_half = by_low_half.collect();
        let (mut occupied_sets, mut by_high_half) = (Vec::new(), Vec::new());
        for high in 0..1_u32 << (grid.size.cells() - low_bits) {
            by_high_half.push(occupied_sets.len() as u32);
            if let Some(rest) = tiles.checked_sub(high.count_ones() as usize) {
                occupied_sets.extend(lows_by_count[rest].iter().map(|low| high << low_bits | low));
            }
        }

        // Sideways moves keep the count of tiles in each row, so sets of equal counts stay together.
        let mut sorted: Vec<_> = (occupied_sets.iter().zip(0_u32..))
            .map(|(&occupied, set)| (grid.is_odd(occupied), grid.packed_left(occupied), set))
            .collect();
        sorted.sort_by_key(|&(odd, counts, _)| (odd, counts));
        let (mut sets, mut all, mut even) = (vec![Set::default(); sorted.len()], Vec::new(), 0);
        for (done, (odd, _, set)) in sorted.into_iter().enumerate() {
            if done % 4096 == 0 {
                control.check()?;
            }
            sets[set as usize] = add_regions(grid, occupied_sets[set as usize], &mut all);
            even = if odd { even } else { all.len() };
        }
        Ok(Self { all, even, low_bits, by_low_half, by_high_half, sets })
    }

    /// The class with these `occupied` cells and the blank at `blank`.
    #[inline(always)]
    pub fn find(&self, occupied: Cells, blank: usize) -> u32 {
        let occupied = occupied as usize;
        let low = self.by_low_half[occupied & ((1 << self.low_bits) - 1)];
        let set = &self.sets[self.by_high_half[occupied >> self.low_bits] as usize + low as usize];
        set.first + u32::from(set.by_cell[blank / 2] >> (blank % 2 * 4) & 15)
    }
}

fn add_regions(grid: Grid, occupied: Cells, classes: &mut Vec<(Cells, Cells)>) -> Set {
    let mut set = Set { first: classes.len() as u32, ..Set::default() };
    let (mut left, mut number) = (grid.free(occupied), 0);
    while left != 0 {
        let region = grid.region(occupied, left.trailing_zeros() as usize);
        if number > 0 {
            ones(region).for_each(|cell| set.by_cell[cell / 2] |= number << (cell % 2 * 4));
        }
        classes.push((occupied, region));
        left ^= region;
        number += 1;
    }
    set
}
