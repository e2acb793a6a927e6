//! Whole-number lengths of two widths.

use std::fmt::Debug;
use std::ops::{Add, AddAssign, Mul, Neg, Shr, Sub, SubAssign};

/// Below this total length, radii and potentials fit an `i64`.
pub(super) const NARROW: i128 = 1 << 56;

/// `i64` where the weights allow it, which is faster, and `i128` otherwise.
pub(super) trait Length:
    Copy
    + Debug
    + Ord
    + From<i8>
    + Into<i128>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Neg<Output = Self>
    + Shr<u32, Output = Self>
    + AddAssign
    + SubAssign
{
    const ZERO: Self;
    const NEVER: Self;

    fn narrowed(length: i128) -> Self;
    fn wrapping_minus(self, other: Self) -> Self;
    /// The highest bit in which the two differ, counted from 1; 0 if they are equal.
    fn parting_bit(self, other: Self) -> usize;
}

macro_rules! length {
    ($($integer:ty),*) => {$(
        impl Length for $integer {
            const ZERO: Self = 0;
            const NEVER: Self = Self::MAX;

            #[inline]
            fn narrowed(length: i128) -> Self {
                length as Self
            }

            #[inline]
            fn wrapping_minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            #[inline]
            fn parting_bit(self, other: Self) -> usize {
                (Self::BITS - (self ^ other).leading_zeros()) as usize
            }
        }
    )*};
}
length!(i64, i128);
