//! The vector instructions in use, picked at run time.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;
use std::sync::LazyLock;

use crate::{Error, Result};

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

    fn runs_here(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        use std::arch::is_x86_feature_detected as has;
        match self {
            Self::Portable => true,
            #[cfg(target_arch = "aarch64")]
            Self::Neon => std::arch::is_aarch64_feature_detected!("neon"),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => {
                has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt")
            }
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => {
                Self::Avx2.runs_here()
                    && has!("avx512f")
                    && has!("avx512bw")
                    && has!("avx512dq")
                    && has!("avx512vl")
                    && has!("avx512vbmi")
                    && has!("avx512vbmi2")
                    && has!("avx512vpopcntdq")
                    && has!("gfni")
            }
            _ => false,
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
        LEVELS.into_iter().filter(|level| level.runs_here()).map(Self)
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
        Level::Avx512 => unsafe { with_avx512(kernel) },
        _ => kernel(),
    }
}

/// Runs `kernel`, compiled for [`Level::Avx2`].
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub(crate) fn with_avx2<T>(kernel: impl FnOnce() -> T) -> T {
    kernel()
}

/// Runs `kernel`, compiled for [`Level::Avx512`].
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
#[target_feature(
    enable = "avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,avx512vbmi2,avx512vpopcntdq"
)]
pub(crate) fn with_avx512<T>(kernel: impl FnOnce() -> T) -> T {
    kernel()
}

/// Bit `i` says whether byte `i` is `wanted`. The compiler makes vector code of the tests.
#[inline(always)]
pub(crate) fn marks(bytes: &[u8; 64], wanted: impl Fn(u8) -> bool) -> u64 {
    let mut flags = [0; 64];
    flags.iter_mut().zip(bytes).for_each(|(flag, &byte)| *flag = u8::MAX * u8::from(wanted(byte)));
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE2 is part of x86-64.
    let gather = |flags: [u8; 16]| unsafe { _mm_movemask_epi8(bytemuck::cast(flags)) } as u64;
    // The product gathers the high bits of eight bytes in its highest byte.
    #[cfg(not(target_arch = "x86_64"))]
    let gather = |flags| {
        (u64::from_le_bytes(flags) & 0x8080_8080_8080_8080).wrapping_mul(0x0002_0408_1020_4081)
            >> 56
    };
    flags
        .as_chunks()
        .0
        .iter()
        .rev()
        .fold(0, |marks, flags| marks << size_of_val(flags) | gather(*flags))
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

/// The entry of a `table` of 256 bytes for each byte of `keys`.
#[cfg(target_arch = "x86_64")]
#[inline]
#[target_feature(enable = "avx512bw,avx512vbmi")]
pub(crate) fn look_up(table: &[__m512i; 4], keys: __m512i) -> __m512i {
    let low = _mm512_permutex2var_epi8(table[0], keys, table[1]);
    let high = _mm512_permutex2var_epi8(table[2], keys, table[3]);
    _mm512_mask_blend_epi8(_mm512_movepi8_mask(keys), low, high)
}

/// For each 64-bit lane, the sum of the lanes up to and with it.
#[cfg(target_arch = "x86_64")]
#[inline]
#[target_feature(enable = "avx512f")]
pub(crate) fn running_sums(lanes: __m512i) -> __m512i {
    let zero = _mm512_setzero_si512();
    let sums = _mm512_add_epi64(lanes, _mm512_alignr_epi64::<7>(lanes, zero));
    let sums = _mm512_add_epi64(sums, _mm512_alignr_epi64::<6>(sums, zero));
    _mm512_add_epi64(sums, _mm512_alignr_epi64::<4>(sums, zero))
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
        let missing: Vec<_> = LEVELS.iter().filter(|level| !level.runs_here()).collect();
        // Written directly, because the test runner hides what `eprintln!` prints.
        writeln!(std::io::stderr(), "vector levels that this CPU cannot test: {missing:?}")
            .unwrap();
    }
}
