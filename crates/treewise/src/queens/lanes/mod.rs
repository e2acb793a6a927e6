//! 64-bit lanes, in plain code and in AVX2, so that the kernels are written once.

#[cfg(target_arch = "x86_64")]
mod avx2;

/// The operations of the kernels, lane by lane.
pub trait Lanes<const N: usize>: Copy {
    fn new(lanes: [u64; N]) -> Self;
    fn get(self) -> [u64; N];
    fn and(self, other: Self) -> Self;
    fn and_not(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn add(self, other: Self) -> Self;
    fn shift_left(self, bits: u32) -> Self;
    fn shift_right(self, bits: u32) -> Self;
    fn count_ones(self) -> Self;
    fn is_zero(self) -> bool;
    /// A bit for each lane that is zero.
    fn zero_lanes(self) -> usize;
    /// Writes the lanes of the set `kept` to `words` from `end` on, and returns the new end. It
    /// may overwrite `N` words, however few it keeps.
    fn append(self, kept: usize, words: &mut [u64], end: usize) -> usize;

    /// Goes in the body of a loop over plain lanes. It keeps the compiler from vectorising across
    /// the iterations, with gathers and scatters, in place of across the lanes.
    #[inline(always)]
    fn keep_loop() {}

    #[inline(always)]
    fn splat(lane: u64) -> Self {
        Self::new([lane; N])
    }
}

/// Plain code, of which the compiler makes vector code where it can.
#[derive(Clone, Copy)]
pub struct Portable<const N: usize>([u64; N]);

macro_rules! each_lane {
    ($($name:ident($($other:ident: $kind:ty)?) = |$lane:ident, $at:pat_param| $value:expr;)*) => {$(
        #[inline(always)]
        fn $name(mut self, $($other: $kind)?) -> Self {
            for at in 0..N {
                let ($lane, $at) = (self.0[at], at);
                self.0[at] = $value;
            }
            self
        }
    )*};
}

impl<const N: usize> Lanes<N> for Portable<N> {
    each_lane! {
        and(other: Self) = |lane, at| lane & other.0[at];
        and_not(other: Self) = |lane, at| lane & !other.0[at];
        or(other: Self) = |lane, at| lane | other.0[at];
        xor(other: Self) = |lane, at| lane ^ other.0[at];
        add(other: Self) = |lane, at| lane.wrapping_add(other.0[at]);
        shift_left(bits: u32) = |lane, _| lane << bits;
        shift_right(bits: u32) = |lane, _| lane >> bits;
        count_ones() = |lane, _| lane.count_ones().into();
    }

    #[inline(always)]
    fn new(lanes: [u64; N]) -> Self {
        Self(lanes)
    }

    #[inline(always)]
    fn get(self) -> [u64; N] {
        self.0
    }

    #[inline(always)]
    fn keep_loop() {
        std::hint::black_box(());
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self.0 == [0; N]
    }

    #[inline(always)]
    fn zero_lanes(self) -> usize {
        (0..N).map(|at| usize::from(self.0[at] == 0) << at).sum()
    }

    #[inline(always)]
    fn append(self, kept: usize, words: &mut [u64], end: usize) -> usize {
        let (front, mut added) = (&mut words[end..end + N], 0);
        for at in 0..N {
            front[added % N] = self.0[at];
            added += kept >> at & 1;
        }
        end + added
    }
}

/// Lengthens `words` to at least `len`. Buffers only grow, so that they are zeroed once.
#[inline(always)]
pub fn make_room(words: &mut Vec<u64>, len: usize) -> &mut [u64] {
    if words.len() < len {
        words.resize(len, 0);
    }
    words
}

/// Work that is generic over four [`Lanes`]. Its `run` must be `#[inline(always)]`, as must all that it
/// calls with lanes, so that it is compiled with the instructions of the level.
pub trait Kernel {
    type Output;

    fn run<L: Lanes<4>>(self) -> Self::Output;

    /// Runs it with the best lanes that `simd` allows.
    fn run_at(self, simd: crate::simd::Simd) -> Self::Output
    where
        Self: Sized,
    {
        match simd.level() {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `simd` proves that this CPU has the features.
            level if level >= crate::simd::Level::Avx2 => unsafe { avx2::run(self) },
            _ => self.run::<Portable<4>>(),
        }
    }
}
