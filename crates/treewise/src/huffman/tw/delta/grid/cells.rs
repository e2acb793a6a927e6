//! The cells of a grid, which are a step wide or hold one float.
//!
//! A grid is named by its pitch: the exponent of the floats that are a step apart.

/// The floats that share a grid.
pub const TILE: usize = 128;
/// In place of a number of steps: go to cell 0, of whose floats all bits are stored plainly.
pub const ESCAPE: i32 = -128;

/// Floats of `W` bytes, with `M` bits of mantissa.
pub struct Floats<const W: usize, const M: u32>;

pub type Tile<const W: usize> = [[u8; W]; TILE];

impl<const W: usize, const M: u32> Floats<W, M> {
    pub const SIGN: u32 = 1 << (8 * W - 1);
    /// Added to a narrow exponent, so that differences of such floats are normal in `f32`.
    const BIAS: u32 = if 8 * W as u32 - M < 9 { 64 } else { 0 };

    #[inline(always)]
    fn widened(float: [u8; W]) -> u32 {
        match W {
            2 => u16::from_le_bytes([float[0], float[1]]).into(),
            _ => u32::from_le_bytes(std::array::from_fn(|at| float[at % W])),
        }
    }

    #[inline(always)]
    fn narrowed(bits: u32) -> [u8; W] {
        *bits.to_le_bytes().first_chunk().expect("a float has four bytes at most")
    }

    #[inline(always)]
    fn as_f32(float: [u8; W]) -> f32 {
        let bits = Self::widened(float);
        let magnitude = ((bits & !Self::SIGN) << (23 - M)) + (Self::BIAS << 23);
        f32::from_bits(magnitude | (bits & Self::SIGN) << (32 - 8 * W))
    }

    /// The pitch at which the mean move of a sample is `2^fineness` steps, or up to twice that.
    #[inline(always)]
    pub fn pitch(values: &Tile<W>, base: &Tile<W>, fineness: u32) -> u8 {
        const RUN: usize = 16;
        // The order of the additions is fixed, so every CPU gets the same sum.
        let (mut sums, mut floats_apart) = ([0.0_f32; RUN], 0);
        for start in [0, TILE - RUN] {
            for (at, sum) in (start..).zip(&mut sums) {
                let moved = (Self::as_f32(values[at]) - Self::as_f32(base[at])).abs();
                *sum += if moved < 1e30 { moved } else { 0.0 };
                floats_apart |= Self::widened(values[at]).abs_diff(Self::widened(base[at]));
            }
        }
        // Weight decay alone moves each f32 by a few floats, whatever its size.
        if W == 4 && floats_apart < 16 {
            return 1;
        }
        for half in [8, 4, 2, 1] {
            (0..half).for_each(|lane| sums[lane] += sums[lane + half]);
        }
        let exponent = (sums[0] / (2 * RUN) as f32).to_bits() >> 23;
        (exponent + M).saturating_sub(Self::BIAS + fineness).clamp(1, 255) as u8
    }

    /// The number of the cell that holds `float`, and how many of its bits lie within that.
    #[inline(always)]
    fn cell(float: [u8; W], pitch: u32) -> (i32, u32) {
        let bits = Self::widened(float);
        let magnitude = bits & !Self::SIGN;
        let exponent = (magnitude >> M).min(pitch);
        let within = pitch - exponent;
        let cell = (magnitude - (exponent << M) + (1 << M)).unbounded_shr(within) as i32;
        (if bits == magnitude { cell } else { cell.wrapping_neg() }, within)
    }

    /// The float of least magnitude in `cell`, and a mask of the bits that lie within that.
    #[inline(always)]
    fn corner(cell: i32, pitch: u32) -> (u32, u32) {
        let number = cell.unsigned_abs();
        let low = number.min(1 << M);
        // Converting to a float finds the highest bit, and shifts the others up to it.
        let normalised = (low as i32 as f32).to_bits();
        let magnitude = (normalised >> (23 - M))
            .wrapping_add(pitch.wrapping_sub(127 + M) << M)
            .wrapping_add(number - low);
        let known = u32::MAX.unbounded_shl(127 + M - (normalised >> 23));
        ((magnitude | (cell as u32 & 1 << 31) >> (32 - 8 * W)) & known, !known)
    }

    /// The `steps` from each base to its value, and `masks` of the bits that those leave open.
    #[inline(always)]
    pub fn measure(
        (values, base): (&Tile<W>, &Tile<W>),
        pitch: u32,
        steps: &mut [u8; TILE],
        masks: &mut Tile<W>,
    ) {
        for at in 0..TILE {
            let (cell, within) = Self::cell(values[at], pitch);
            let moved = cell.wrapping_sub(Self::cell(base[at], pitch).0);
            let moved = if moved.unsigned_abs() < 128 { moved } else { ESCAPE };
            let within = if moved == ESCAPE || cell == 0 { 32 } else { within };
            (steps[at], masks[at]) = (moved as u8, Self::narrowed(!u32::MAX.unbounded_shl(within)));
        }
    }

    /// The `corners` that `steps` lead to from each base, and `masks` of the bits still open.
    #[inline(always)]
    pub fn walk(
        (steps, base): (&[u8; TILE], &Tile<W>),
        pitch: u32,
        corners: &mut Tile<W>,
        masks: &mut Tile<W>,
    ) {
        for at in 0..TILE {
            let moved = i32::from(steps[at] as i8);
            let cell = Self::cell(base[at], pitch).0.wrapping_add(moved);
            let (corner, mask) = Self::corner(if moved == ESCAPE { 0 } else { cell }, pitch);
            (corners[at], masks[at]) = (Self::narrowed(corner), Self::narrowed(mask));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    fn check<const W: usize, const M: u32>(bits: u32, pitch: u32) {
        let (cell, within) = Floats::<W, M>::cell(Floats::<W, M>::narrowed(bits), pitch);
        assert_eq!(cell == 0, within > M);
        if cell != 0 {
            let mask = (1 << within) - 1;
            assert_eq!(Floats::<W, M>::corner(cell, pitch), (bits & !mask, mask));
        }
    }

    #[test]
    fn a_cell_gives_back_all_but_the_bits_within_it() {
        let mut random = Random::new(1);
        for pitch in [1, 2, 9, 15, 31, 40, 120, 127, 254, 255] {
            for bits in 0..=u32::from(u16::MAX) {
                check::<2, 7>(bits, pitch);
                check::<2, 10>(bits, pitch);
                check::<4, 23>(bits << 16 | u32::from(random.bits() as u16), pitch);
            }
        }
    }

    #[test]
    fn cells_are_a_step_wide_up_to_where_floats_are_further_apart() {
        // At this pitch a step is 1.
        let cell = |float: f32| Floats::<4, 23>::cell(float.to_le_bytes(), 127 + 23).0;
        assert_eq!([0.99, 1.0, 1.99, -5.5, 1e6].map(cell), [0, 1, 1, -5, 1_000_000]);
        assert_eq!(cell(1e9_f32.next_up()) - cell(1e9), 1);
    }
}
