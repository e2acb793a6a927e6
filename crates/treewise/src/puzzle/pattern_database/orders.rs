//! The *order* of a pattern's tiles is the rank of their permutation, read row by row. A tile that
//! slides up or down passes fewer than a row of others, which changes the order one swap at a time.

use std::ops::Range;

use super::grid::{Cells, count_before};

/// The most tiles of a pattern: their orders fit in 16 bits.
pub const MAX_TILES: usize = 8;

/// A tile leaves one place in the sequence for another.
#[derive(Clone, Copy)]
pub struct Shift(pub u8);

impl Shift {
    pub const COUNT: usize = MAX_TILES * MAX_TILES;

    /// The shift of the tile of `occupied` that slides between the cells `from` and `to`.
    #[inline(always)]
    pub fn of(occupied: Cells, from: usize, to: usize) -> Self {
        Self::between(count_before(occupied, from), count_before(occupied ^ 1 << from, to))
    }

    fn between(from: usize, to: usize) -> Self {
        // Shifts that change nothing share one row of the table, which so stays in the cache.
        Self(if from == to { 0 } else { (from * MAX_TILES + to) as u8 })
    }

    fn places(self) -> (usize, usize) {
        (usize::from(self.0) / MAX_TILES, usize::from(self.0) % MAX_TILES)
    }

    pub fn reverse(self) -> Self {
        let (from, to) = self.places();
        Self::between(to, from)
    }

    /// The swaps that make it up, each named by the first of its two places.
    #[inline(always)]
    fn swaps(self) -> impl Iterator<Item = usize> {
        let (from, to) = self.places();
        (0..from.abs_diff(to))
            .map(move |done| if from < to { from + done } else { from - 1 - done })
    }
}

pub fn factorial(n: usize) -> usize {
    (1..=n).product()
}

/// What each shift makes of each order, at `shift * orders + order`.
pub fn shifted_orders(tiles: usize, columns: usize) -> Vec<u16> {
    let orders = factorial(tiles);
    let swaps: Vec<_> = (0..tiles - 1).map(|place| swapped_orders(tiles, place)).collect();
    let mut shifted = vec![0; MAX_TILES * tiles * orders];
    for from in 0..tiles {
        for to in (0..tiles).filter(|to| to.abs_diff(from) < columns) {
            let shift = Shift::between(from, to);
            let row = &mut shifted[usize::from(shift.0) * orders..][..orders];
            (0..).zip(&mut *row).for_each(|(order, entry)| *entry = order);
            for swap in shift.swaps() {
                row.iter_mut().for_each(|order| *order = swaps[swap][usize::from(*order)]);
            }
        }
    }
    shifted
}

/// What each order becomes when the tiles at `place` and `place + 1` swap, which changes only those
/// two digits of its rank in the factorial base.
fn swapped_orders(tiles: usize, place: usize) -> Vec<u16> {
    let base = tiles - place - 1;
    let (unit, mut swapped) = (factorial(base - 1), Vec::with_capacity(factorial(tiles)));
    for prefix in (0..factorial(tiles)).step_by(factorial(base + 1)) {
        for (left, right) in (0..=base).flat_map(|left| (0..base).map(move |right| (left, right))) {
            let (left, right) = if left > right { (right, left - 1) } else { (right + 1, left) };
            let first = prefix + (left * base + right) * unit;
            swapped.extend((first..first + unit).map(|order| order as u16));
        }
    }
    swapped
}

/// The words that are shifted together: the orders of six tiles, and three 256-bit vectors.
const LANES: usize = 12;

/// The words before and after a set in its buffer, which terms may read but mask out.
const MARGIN: usize = LANES + 1;

/// The bits of some lanes that all come from the same distance away.
struct Term {
    word: usize,
    bit: u32,
    mask: [u64; LANES],
}

/// Shifts whole sets of orders, held as bits. A swap moves ranks by only a few distinct distances, so
/// it takes a few masked shifts of the set, however many members that has.
pub struct SetShifter {
    /// The terms by swap and by group of lanes.
    swaps: Vec<Vec<Vec<Term>>>,
    groups: usize,
}

impl SetShifter {
    pub fn new(tiles: usize) -> Self {
        let terms = |sources: &[u16]| {
            let mut terms: Vec<Term> = Vec::new();
            for (target, &source) in sources.iter().enumerate() {
                let start = MARGIN * 64 + usize::from(source) - target;
                let (word, bit) = (start / 64, start as u32 % 64);
                let known = terms.iter().position(|term| (term.word, term.bit) == (word, bit));
                let term = known.unwrap_or_else(|| {
                    terms.push(Term { word, bit, mask: [0; LANES] });
                    terms.len() - 1
                });
                terms[term].mask[target / 64] |= 1 << (target % 64);
            }
            terms
        };
        let swap = |place| swapped_orders(tiles, place).chunks(LANES * 64).map(terms).collect();
        Self {
            swaps: (0..tiles - 1).map(swap).collect(),
            groups: factorial(tiles).div_ceil(LANES * 64),
        }
    }

    /// Working space for [`shift`](Self::shift).
    pub fn buffers(&self) -> [Vec<u64>; 2] {
        std::array::from_fn(|_| vec![0; self.groups * LANES + 2 * MARGIN])
    }

    /// The orders that `shift` makes of those in the `place` of `sets`.
    #[inline(always)]
    pub fn shift<'a>(
        &self,
        shift: Shift,
        sets: &'a [u64],
        place: Range<usize>,
        buffers: &'a mut [Vec<u64>; 2],
    ) -> &'a [u64] {
        let set = &sets[place.clone()];
        if shift.swaps().next().is_none() {
            return set;
        }
        let [before, after] = buffers;
        let (mut before, mut after) = (&mut before[..], &mut after[..]);
        // Other sets serve as margins, except at the two ends.
        let mut in_place =
            place.start.checked_sub(MARGIN).and_then(|start| sets[start..].get(..before.len()));
        if in_place.is_none() {
            before[MARGIN..][..set.len()].copy_from_slice(set);
        }
        for swap in shift.swaps() {
            let words = in_place.take().unwrap_or(before);
            for (lanes, terms) in
                after[MARGIN..].as_chunks_mut().0.iter_mut().zip(&self.swaps[swap])
            {
                let mut sum = [0; LANES];
                for &Term { word, bit, ref mask } in terms {
                    let source = &words[word..][..LANES + 1];
                    for lane in 0..LANES {
                        sum[lane] |= (source[lane] >> bit | source[lane + 1] << 1 << (63 - bit))
                            & mask[lane];
                    }
                }
                *lanes = sum;
            }
            (before, after) = (after, before);
        }
        &before[MARGIN..][..set.len()]
    }
}
