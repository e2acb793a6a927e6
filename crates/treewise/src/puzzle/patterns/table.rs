//! Pattern tables with one bit an entry, after Clausecker and Reinefeld's zero-aware tables.
//!
//! An entry stands for the fewest moves of a pattern's own tiles that take them home. A move changes
//! that by exactly one, so bit 1 of the distance is enough to tell whether it rose or fell.

use std::sync::Arc;

use super::grid::{Cells, members};
use super::index::{Index, Placement};
use crate::{Error, Result};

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
pub struct Table {
    pub index: Arc<Index>,
    pub pattern: Pattern,
    pub bits: Vec<u64>,
}

impl Table {
    /// No pattern is this far from home.
    const FARTHEST: u16 = 1000;

    /// The placement of the tiles in `order` on the `occupied` cells, with its whole distance, which
    /// is found by walking downhill to the goal.
    pub fn place(&self, occupied: Cells, order: u16, blank: usize) -> Result<Placement> {
        let (index, goal) = (&*self.index, self.pattern.class(&self.index));
        let bit = |at: Placement| at.bit(self.bits[index.word(at)]);
        let start = Placement { class: index.classes.find(occupied, blank), order, distance: 0 };
        let is_odd = index.grid.is_odd(occupied ^ self.pattern.homes);
        let (remainder, mut at) = (2 * usize::from(bit(start)) + usize::from(is_odd), start);
        for distance in 0..Self::FARTHEST {
            if (at.class, at.order) == (goal, 0) {
                return Ok(Placement { distance, ..start });
            }
            let lower = bit_of(remainder.wrapping_sub(usize::from(distance) + 1));
            // Any way down will do, and looking at all of them takes no unforeseeable branch.
            let next = index.slides(at.class).map(move |slide| index.after(at, slide));
            let downhill =
                next.fold(None, |found, next| if bit(next) == lower { Some(next) } else { found });
            let Some(downhill) = downhill else { break };
            at = downhill;
        }
        let cells: Vec<_> = members(self.pattern.homes).collect();
        Err(Error::Input(format!("the cached table of cells {cells:?} is wrong: empty the cache")))
    }
}
