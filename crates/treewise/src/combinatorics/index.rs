//! The integers and ranges that stand for ranks.

use std::borrow::Cow;
use std::ops::{Bound, Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};

use crate::UBig;

/// A position in a [`Space`](super::Space): a [`UBig`], a reference to one, or a primitive integer.
pub trait Rank {
    /// Its value, unless that is negative.
    fn to_rank(&self) -> Option<Cow<'_, UBig>>;
}

impl Rank for UBig {
    #[inline]
    fn to_rank(&self) -> Option<Cow<'_, UBig>> {
        Some(Cow::Borrowed(self))
    }
}

impl Rank for &UBig {
    #[inline]
    fn to_rank(&self) -> Option<Cow<'_, UBig>> {
        Some(Cow::Borrowed(self))
    }
}

macro_rules! ranks {
    ($($integer:ty)*) => {$(
        impl Rank for $integer {
            #[inline]
            fn to_rank(&self) -> Option<Cow<'_, UBig>> {
                u128::try_from(*self).ok().map(|rank| Cow::Owned(rank.into()))
            }
        }
    )*};
}
// A bare literal is an `i32`.
ranks!(u8 u16 u32 u64 u128 usize i32 i64);

/// A range of [`Rank`]s, such as `10..20`, `..=&last` or `..`.
pub trait Ranks {
    /// Those of them that are in `0..size`.
    fn below(&self, size: &UBig) -> Range<UBig>;
}

fn clamp<R: Rank>(start: Bound<&R>, end: Bound<&R>, size: &UBig) -> Range<UBig> {
    let plus = |rank: &R, more: u8| rank.to_rank().map_or(UBig::ZERO, |rank| &*rank + more);
    let end = match end {
        Bound::Included(last) => plus(last, 1).min(size.clone()),
        Bound::Excluded(end) => plus(end, 0).min(size.clone()),
        Bound::Unbounded => size.clone(),
    };
    let start = match start {
        Bound::Included(start) => plus(start, 0),
        Bound::Excluded(before) => plus(before, 1),
        Bound::Unbounded => UBig::ZERO,
    };
    start.min(end.clone())..end
}

macro_rules! ranges {
    ($($range:ty),*) => {$(
        impl<R: Rank> Ranks for $range {
            fn below(&self, size: &UBig) -> Range<UBig> {
                use std::ops::RangeBounds;
                clamp::<R>(self.start_bound(), self.end_bound(), size)
            }
        }
    )*};
}
ranges!(Range<R>, RangeFrom<R>, RangeInclusive<R>, RangeTo<R>, RangeToInclusive<R>);
ranges!((Bound<R>, Bound<R>));

impl Ranks for RangeFull {
    fn below(&self, size: &UBig) -> Range<UBig> {
        UBig::ZERO..size.clone()
    }
}
