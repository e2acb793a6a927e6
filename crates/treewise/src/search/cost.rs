use std::fmt::Debug;

use crate::{Error, Result};

/// The cost of a move or a path: an integer or a float, never negative. A move of infinite cost
/// is no move, and from a state with an infinite estimate no goal can be reached.
pub trait Cost: Copy + PartialOrd + Debug {
    /// The cost of standing still.
    const ZERO: Self;

    /// `self + step`, or `None` if `step` is negative or not a number, or the sum overflows.
    fn plus(self, step: Self) -> Option<Self>;

    /// A number that orders as the cost does.
    fn key(self) -> u64;

    /// Whether it is positive infinity.
    #[inline]
    fn is_impassable(self) -> bool {
        false
    }
}

macro_rules! integer_costs {
    ($($integer:ty)*) => {$(
        impl Cost for $integer {
            const ZERO: Self = 0;

            #[inline]
            fn plus(self, step: Self) -> Option<Self> {
                self.checked_add(step).filter(|&sum| sum >= self)
            }

            #[inline]
            fn key(self) -> u64 {
                self as u64
            }
        }
    )*};
}
integer_costs!(u8 u16 u32 u64 usize i32 i64);

macro_rules! float_costs {
    ($($float:ty)*) => {$(
        impl Cost for $float {
            const ZERO: Self = 0.0;

            #[inline]
            fn plus(self, step: Self) -> Option<Self> {
                Some(self + step).filter(|sum| step >= 0.0 && sum.is_finite())
            }

            #[inline]
            fn key(self) -> u64 {
                self.to_bits().into()
            }

            #[inline]
            fn is_impassable(self) -> bool {
                self == Self::INFINITY
            }
        }
    )*};
}
float_costs!(f32 f64);

#[inline]
pub(super) fn add<C: Cost>(total: C, step: C) -> Result<C> {
    total.plus(step).ok_or_else(|| unusable(total, step))
}

#[cold]
pub(super) fn unusable<C: Cost>(total: C, step: C) -> Error {
    if step >= C::ZERO {
        Error::Limit(format!("the cost {total:?} + {step:?} is too large for its type"))
    } else {
        Error::invalid(format!("costs and estimates must be zero or more, but one is {step:?}"))
    }
}
