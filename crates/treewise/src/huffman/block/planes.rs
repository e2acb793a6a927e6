//! The code words of one piece of a block, sliced into planes of one bit each.

use super::code::{NARROW, WIDE};
use super::kernels::{GROUP, Kernels, Lane};

/// The bytes in a piece, whose planes stay in the first-level cache.
pub(super) const PIECE: usize = 8192;
const GROUPS: usize = PIECE / GROUP;

/// One bit for each byte of a piece. Bit `v` of byte `p` of a lane is for byte `32v + p` of its
/// group: the order in which vector registers transpose with no shuffling of bytes.
type Plane = [Lane; GROUPS];

#[repr(align(64))]
pub(super) struct Planes {
    /// The first bit of every word, the second, and so on.
    pub levels: [Plane; WIDE],
    /// Which words have a bit at the level in hand.
    pub present: Plane,
}

impl Planes {
    pub fn new() -> Self {
        Self { levels: [[[0; 32]; GROUPS]; WIDE], present: [[0; 32]; GROUPS] }
    }

    /// Slices the `words` of one group, each padded to `WIDTH` bits.
    #[inline(always)]
    pub fn slice<K: Kernels, const WIDTH: usize>(
        &mut self,
        kernels: K,
        group: usize,
        mut words: [K::Vector; 8],
    ) {
        for low in 0..4 {
            if WIDTH == NARROW {
                words[low] = kernels.xor(words[low], kernels.shift_left(words[low + 4], 4));
            } else {
                swap_bits(kernels, &mut words, low, 4, 0x0f);
            }
        }
        transpose_nibbles::<K, WIDTH>(kernels, &mut words);
        for level in 0..WIDTH {
            kernels.store(words[WIDTH - 1 - level], &mut self.levels[level][group]);
        }
    }

    /// The reverse of [`Planes::slice`].
    #[inline(always)]
    pub fn join<K: Kernels, const WIDTH: usize>(&self, kernels: K, group: usize) -> [K::Vector; 8] {
        let mut words = [kernels.splat(0); 8];
        for level in 0..WIDTH {
            words[WIDTH - 1 - level] = kernels.load(&self.levels[level][group]);
        }
        transpose_nibbles::<K, WIDTH>(kernels, &mut words);
        for low in 0..4 {
            if WIDTH == NARROW {
                let nibble = kernels.splat(0x0f);
                words[low + 4] = kernels.and(kernels.shift_right(words[low], 4), nibble);
                words[low] = kernels.and(words[low], nibble);
            } else {
                swap_bits(kernels, &mut words, low, 4, 0x0f);
            }
        }
        words
    }

    /// Finds which of `len` words have a bit at `level`: those whose bits before it are at least
    /// `threshold`. Returns how many leading groups have every bit, and so are left unmarked.
    #[inline(always)]
    pub fn mark_present<K: Kernels>(
        &mut self,
        kernels: K,
        level: usize,
        thresholds: &[u16],
        len: usize,
    ) -> usize {
        const BATCH: usize = 8;
        let threshold = thresholds[level];
        // If no word ended with the level before, its marks stand.
        if threshold > 0 && threshold == 2 * thresholds[level - 1] {
            return 0;
        }
        let (whole, rest) = (len / GROUP, len % GROUP);
        let full = if threshold == 0 { whole } else { 0 };
        // Comparing from the last bit to the first takes one operation a plane.
        let deciding = level.saturating_sub(threshold.trailing_zeros() as usize);
        for batch in full / BATCH..len.div_ceil(GROUP * BATCH) {
            let mut at_least = [kernels.splat(0xff); BATCH];
            for (earlier, plane) in self.levels[..deciding].iter().enumerate().rev() {
                let lanes = &plane.as_chunks::<BATCH>().0[batch];
                if threshold >> (level - 1 - earlier) & 1 == 1 {
                    for at in 0..BATCH {
                        at_least[at] = kernels.and(at_least[at], kernels.load(&lanes[at]));
                    }
                } else {
                    for at in 0..BATCH {
                        at_least[at] = kernels.or(at_least[at], kernels.load(&lanes[at]));
                    }
                }
            }
            let lanes = &mut self.present.as_chunks_mut::<BATCH>().0[batch];
            for (lane, marks) in lanes.iter_mut().zip(at_least) {
                kernels.store(marks, lane);
            }
        }
        if rest > 0 {
            let (all, some) = ((1u8 << (rest / 32)) - 1, 1u8 << (rest / 32));
            for (place, marks) in (0u8..32).zip(&mut self.present[whole]) {
                *marks &= if place < (rest % 32) as u8 { all | some } else { all };
            }
        }
        full
    }
}

/// Starts to load the group that lies a piece after `group`.
#[inline(always)]
pub(super) fn prefetch_ahead(group: *const u8) {
    for line in 0..GROUP / 64 {
        crate::memory::prefetch(group.wrapping_add(PIECE + 64 * line));
    }
}

/// Transposes each square of four bits by four vectors.
#[inline(always)]
fn transpose_nibbles<K: Kernels, const WIDTH: usize>(kernels: K, rows: &mut [K::Vector; 8]) {
    for square in 0..WIDTH / 4 {
        swap_bits(kernels, rows, 4 * square, 2, 0x33);
        swap_bits(kernels, rows, 4 * square + 1, 2, 0x33);
        swap_bits(kernels, rows, 4 * square, 1, 0x55);
        swap_bits(kernels, rows, 4 * square + 2, 1, 0x55);
    }
}

/// Swaps the `mask` bits of row `low + step` with the bits `step` higher in row `low`.
#[inline(always)]
fn swap_bits<K: Kernels>(kernels: K, rows: &mut [K::Vector; 8], low: usize, step: usize, mask: u8) {
    let differing = kernels.xor(kernels.shift_right(rows[low], step), rows[low + step]);
    let differing = kernels.and(differing, kernels.splat(mask));
    rows[low] = kernels.xor(rows[low], kernels.shift_left(differing, step));
    rows[low + step] = kernels.xor(rows[low + step], differing);
}
