//! Pattern databases with one bit an entry, after Clausecker and Reinefeld's zero-aware tables.
//!
//! An entry stands for the fewest moves of a pattern's own tiles that take them home. A move changes
//! that by exactly one, so bit 1 of the distance is enough to tell whether it rose or fell.

use std::sync::Arc;

use super::grid::{Cells, MAX_CELLS, count_before};
use super::index::{Index, Placement};
use super::orders::MAX_TILES;
use crate::combinatorics::rank_small;
use crate::simd::ones;
use crate::{InputKind, Result};

/// The home cells of a pattern's tiles, and the region of the goal that holds the blank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pattern {
    pub homes: Cells,
    pub region: Cells,
}

impl Pattern {
    pub fn tiles(self) -> usize {
        self.homes.count_ones() as usize
    }

    /// The class of the goal, where the order is 0.
    pub fn class(self, index: &Index) -> u32 {
        index.classes.find(self.homes, self.region.trailing_zeros() as usize)
    }
}

/// The bit that a table stores for `distance`.
#[inline(always)]
pub fn bit_of(distance: usize) -> bool {
    distance & 2 != 0
}

/// The distances of one pattern.
pub struct PatternDatabase {
    pub index: Arc<Index>,
    pub pattern: Pattern,
    pub bits: Vec<u64>,
}

impl PatternDatabase {
    /// No pattern is this far from home.
    pub const FARTHEST: u16 = 1000;

    /// What it stores for `at`.
    #[inline(always)]
    pub fn bit(&self, at: Placement) -> bool {
        at.bit(self.bits[self.index.word(at)])
    }

    /// The placement of `tiles`, each given as its home and its cell, and its distance modulo 4.
    #[inline]
    pub fn locate(
        &self,
        tiles: impl Iterator<Item = (usize, usize)>,
        blank: usize,
    ) -> (Placement, usize) {
        let (mut occupied, mut homes) = (0, [0; MAX_CELLS]);
        for (home, cell) in tiles {
            occupied |= 1 << cell;
            homes[cell] = home as u8;
        }
        let mut sequence = [0; MAX_TILES];
        for (number, cell) in sequence.iter_mut().zip(ones(occupied)) {
            *number = count_before(self.pattern.homes, homes[cell].into()) as u8;
        }
        let order = rank_small(&sequence[..self.index.tiles]) as u16;
        let at = Placement { class: self.index.classes.find(occupied, blank), order, distance: 0 };
        let is_odd = self.index.grid.is_odd(occupied ^ self.pattern.homes);
        (at, 2 * usize::from(self.bit(at)) + usize::from(is_odd))
    }

    /// What [`locate`](Self::locate) finds, with its whole distance, which takes a walk to the goal.
    pub fn place(
        &self,
        tiles: impl Iterator<Item = (usize, usize)>,
        blank: usize,
    ) -> Result<Placement> {
        let (index, goal) = (&*self.index, self.pattern.class(&self.index));
        let (start, remainder) = self.locate(tiles, blank);
        let mut at = start;
        for distance in 0..Self::FARTHEST {
            if (at.class, at.order) == (goal, 0) {
                return Ok(Placement { distance, ..start });
            }
            let lower = bit_of(remainder.wrapping_sub(usize::from(distance) + 1));
            // Any way down will do, and looking at all of them takes no unforeseeable branch.
            let next = index.slides(at.class).map(move |slide| index.after(at, slide));
            let downhill = next
                .fold(None, |found, next| if self.bit(next) == lower { Some(next) } else { found });
            let Some(downhill) = downhill else { break };
            at = downhill;
        }
        let cells: Vec<_> = ones(self.pattern.homes).collect();
        Err(InputKind::Damaged
            .because(format!("the cached table of cells {cells:?} is wrong: empty the cache")))
    }
}
