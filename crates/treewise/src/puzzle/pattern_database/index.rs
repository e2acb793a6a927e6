//! Numbers the placements of a pattern's tiles by class and order, so that a move takes two look-ups.

use super::classes::Classes;
use super::grid::{Grid, MAX_CELLS};
use super::orders::{Shift, factorial, shifted_orders};
use crate::memory::prefer_huge_pages;
use crate::simd::ones;
use crate::{Control, Result};

/// Where a pattern's tiles stand, and how far that is from home.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub struct Placement {
    pub class: u32,
    pub order: u16,
    pub distance: u16,
}

impl Placement {
    /// Its bit of the `word` that holds it.
    #[inline(always)]
    pub fn bit(self, word: u64) -> bool {
        word >> (self.class % 64) & 1 == 1
    }
}

/// A move out of a class: the class that it leads to, and its [`Shift`].
pub type Slide = u32;

/// The class and the shift of `slide`.
#[inline(always)]
pub fn unpack(slide: Slide) -> (u32, Shift) {
    (slide / Shift::COUNT as u32, Shift((slide % Shift::COUNT as u32) as u8))
}

/// The numbering for patterns of one tile count on one grid.
pub struct Index {
    pub grid: Grid,
    pub tiles: usize,
    pub classes: Classes,
    pub orders: usize,
    /// The words that hold a bit for each order, and for each class.
    pub order_words: usize,
    pub class_words: usize,
    /// For each class, the slide across each border of the grid, and the borders that have one.
    slides: Vec<Slide>,
    borders: usize,
    open_borders: Vec<u64>,
    borders_by_cell: [u64; MAX_CELLS],
    shifted: Vec<u16>,
}

impl Index {
    pub fn new(grid: Grid, tiles: usize, control: &Control) -> Result<Self> {
        let (classes, borders) = (Classes::new(grid, tiles, control)?, grid.borders());
        let mut slides = vec![0; classes.all.len() * borders.len()];
        prefer_huge_pages(&slides);
        let mut borders_by_cell = [0_u64; MAX_CELLS];
        for (border, cells) in borders.iter().enumerate() {
            cells.iter().for_each(|&cell| borders_by_cell[cell] |= 1 << border);
        }
        let touching = |cells| ones(cells).fold(0, |all, cell| all | borders_by_cell[cell]);
        let mut open_borders = Vec::with_capacity(classes.all.len());
        for (&(occupied, region), row) in classes.all.iter().zip(slides.chunks_mut(borders.len())) {
            if open_borders.len() % 4096 == 0 {
                control.check()?;
            }
            let open = touching(occupied) & touching(region);
            for border in ones(open) {
                let [one, other] = borders[border];
                let (from, to) = if occupied >> one & 1 == 1 { (one, other) } else { (other, one) };
                let class = classes.find(occupied ^ 1 << from ^ 1 << to, from);
                row[border] =
                    class * Shift::COUNT as u32 + u32::from(Shift::of(occupied, from, to).0);
            }
            open_borders.push(open);
        }
        let (orders, shifted) = (factorial(tiles), shifted_orders(tiles, grid.size.columns));
        Ok(Self {
            grid,
            tiles,
            orders,
            order_words: orders.div_ceil(64),
            class_words: classes.all.len().div_ceil(64),
            classes,
            slides,
            borders: borders.len(),
            open_borders,
            borders_by_cell,
            shifted,
        })
    }

    /// The border between two cells, if they are neighbours.
    pub fn border(&self, one: usize, other: usize) -> u8 {
        (self.borders_by_cell[one] & self.borders_by_cell[other]).trailing_zeros() as u8
    }

    /// The slide out of `class` across `border`, which must lie between a tile and the blank.
    #[inline(always)]
    pub fn slide(&self, class: u32, border: usize) -> &Slide {
        &self.slides[class as usize * self.borders + border]
    }

    /// Whether `cell`, which may be a step off the board, is beside the `blank`, and if so the placement after
    /// its tile slides. Every other cell must hold a tile of the pattern.
    #[inline(always)]
    pub fn across(&self, at: Placement, blank: usize, cell: usize) -> (bool, Placement) {
        let shared = self.borders_by_cell[blank] & self.borders_by_cell[cell % MAX_CELLS];
        (shared != 0, self.after(at, *self.slide(at.class, shared.trailing_zeros() as usize % 64)))
    }

    /// Every slide out of `class`.
    #[inline(always)]
    pub fn slides(&self, class: u32) -> impl Iterator<Item = Slide> {
        ones(self.open_borders[class as usize]).map(move |border| *self.slide(class, border))
    }

    /// The placement after `slide`, with its distance left as it was.
    #[inline(always)]
    pub fn after(&self, placement: Placement, slide: Slide) -> Placement {
        let (class, shift) = unpack(slide);
        let order = self.shifted[usize::from(shift.0) * self.orders + usize::from(placement.order)];
        Placement { class, order, ..placement }
    }

    /// The word of a table that holds the bit of `placement`. Most moves keep the order, so a row
    /// for each order keeps neighbours close in memory.
    #[inline(always)]
    pub fn word(&self, placement: Placement) -> usize {
        usize::from(placement.order) * self.class_words + placement.class as usize / 64
    }

    /// How many words a table has.
    pub fn table_words(&self) -> usize {
        self.orders * self.class_words
    }
}

/// Room for a table, all clear.
pub fn clear_words(count: usize) -> Vec<u64> {
    let words = vec![0; count];
    prefer_huge_pages(&words);
    words
}
