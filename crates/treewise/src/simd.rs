//! The vector instructions in use, picked at run time.

use std::sync::LazyLock;

#[cfg(target_arch = "x86_64")]
pub(crate) use crate::arch::with_avx2;
use crate::{Error, Result, arch};

/// A set of vector instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Level {
    /// Plain code, for any CPU.
    Portable,
    /// Arm NEON.
    Neon,
    /// AVX2, with BMI1, BMI2, LZCNT and POPCNT.
    Avx2,
    /// AVX-512 F, BW, DQ, VL, VBMI, VBMI2 and VPOPCNTDQ, with GFNI. Work without a kernel of its
    /// own runs its AVX2 one.
    Avx512,
}

const LEVELS: [Level; 4] = [Level::Portable, Level::Neon, Level::Avx2, Level::Avx512];

impl Level {
    /// Its name, as `TREEWISE_SIMD` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Neon => "neon",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }
}

/// Proof that this CPU runs a [`Level`]: kernels rely on it for their safety.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd(Level);

impl Simd {
    /// Plain code, which every CPU runs.
    pub const PORTABLE: Self = Self(Level::Portable);

    /// The best level of this CPU, capped by `TREEWISE_SIMD`. A cap that [`cap`] rejects is ignored.
    #[inline]
    pub fn active() -> Self {
        static ACTIVE: LazyLock<Simd> = LazyLock::new(|| {
            let cap = cap().unwrap_or(Level::Avx512);
            Simd::available().filter(|simd| simd.0 <= cap).last().unwrap_or(Simd::PORTABLE)
        });
        *ACTIVE
    }

    /// Every level that this CPU runs, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        LEVELS.into_iter().filter(|level| arch::runs(*level)).map(Self)
    }

    /// The level that it stands for.
    #[inline]
    pub fn level(self) -> Level {
        self.0
    }
}

/// Runs `kernel`, compiled for the instructions of `simd`. It and all that it calls must be
/// `#[inline(always)]`. NEON needs no copy of its own, since every 64-bit Arm build assumes it.
#[inline(always)]
pub(crate) fn compiled_for<T>(simd: Simd, kernel: impl FnOnce() -> T) -> T {
    match simd.level() {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: `simd` proves that this CPU has these instructions.
        Level::Avx2 => unsafe { with_avx2(kernel) },
        #[cfg(target_arch = "x86_64")]
        // SAFETY: likewise.
        Level::Avx512 => unsafe { arch::with_avx512(kernel) },
        _ => kernel(),
    }
}

/// Bit `i` says whether byte `i` is `wanted`. The compiler makes vector code of the tests.
#[inline(always)]
pub(crate) fn marks(bytes: &[u8; 64], wanted: impl Fn(u8) -> bool) -> u64 {
    let mut flags = [0; 64];
    flags.iter_mut().zip(bytes).for_each(|(flag, &byte)| *flag = u8::MAX * u8::from(wanted(byte)));
    flags
        .as_chunks()
        .0
        .iter()
        .rev()
        .fold(0, |marks, flags| marks << size_of_val(flags) | arch::move_mask(*flags))
}

/// The positions of the set bits, ascending.
#[inline(always)]
pub(crate) fn ones(bits: impl Into<u64>) -> impl Iterator<Item = usize> + Clone {
    let mut bits: u64 = bits.into();
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        position
    })
}

/// The highest level that `TREEWISE_SIMD` allows, or an error if it names none.
#[doc(hidden)]
pub fn cap() -> Result<Level> {
    let Some(name) = std::env::var_os("TREEWISE_SIMD").filter(|name| !name.is_empty()) else {
        return Ok(Level::Avx512);
    };
    LEVELS.into_iter().find(|level| name.eq_ignore_ascii_case(level.name())).ok_or_else(|| {
        Error::invalid(format!("TREEWISE_SIMD is {name:?}; use portable, avx2, avx512 or neon"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Write;

    #[test]
    fn the_active_level_runs_here() {
        assert!(Simd::available().any(|simd| simd == Simd::active()));
        let missing: Vec<_> = LEVELS.iter().filter(|level| !arch::runs(**level)).collect();
        // Written directly, because the test runner hides what `eprintln!` prints.
        writeln!(std::io::stderr(), "vector levels that this CPU cannot test: {missing:?}")
            .unwrap();
    }
}
