//! A byte for each of 32 items, and the arithmetic on all of them at once.

#[cfg(target_arch = "x86_64")]
mod avx2;

use std::array::from_fn;

use bytemuck::{Pod, Zeroable, cast};

use crate::simd::Simd;

/// The items in a vector.
pub const LANES: usize = 32;
/// The count of an item that is covered, or of a spare lane.
pub const COVERED: u8 = u8::MAX;

/// The number of live options of each item; or an option's row, with 1 for each of its items.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub struct Lanes(pub [u8; LANES]);

// SAFETY: it is 32 bytes without padding, of which any values are valid.
unsafe impl Zeroable for Lanes {}
// SAFETY: likewise.
unsafe impl Pod for Lanes {}

impl Lanes {
    pub const ZERO: Self = Self([0; LANES]);

    /// `open` items without options, and then spare lanes.
    #[inline(always)]
    pub fn open(open: usize) -> Self {
        static EDGE: [[u8; LANES]; 2] = [[0; LANES], [COVERED; LANES]];
        bytemuck::pod_read_unaligned(&EDGE.as_flattened()[LANES.saturating_sub(open)..][..LANES])
    }
}

/// The arithmetic, in one set of instructions. No sum or difference may leave `0..=255`.
pub trait Vectors: Copy {
    fn plus(self, one: Lanes, other: Lanes) -> Lanes;

    fn minus(self, one: Lanes, other: Lanes) -> Lanes;

    /// With the items of `row`, whose counts are 0, [`COVERED`].
    fn cover(self, counts: Lanes, row: Lanes) -> Lanes;

    /// With 0 for each item that is not covered.
    fn emptied(self, counts: Lanes) -> Lanes;

    /// The least count of both.
    fn least(self, counts: [Lanes; 2]) -> u8;

    /// A bit for each lane that holds `count`.
    fn equal_to(self, counts: Lanes, count: u8) -> u32;

    /// Each of `values` plus `offset`.
    fn offset(self, values: [u16; 8], offset: u16) -> [u16; 8];

    /// The bits of `words` that are not in `others`.
    fn without(self, words: [u64; 4], others: [u64; 4]) -> [u64; 4];
}

/// Work that is compiled once for each set of instructions.
pub trait Kernel {
    type Output;

    /// It and all that it calls must be `#[inline(always)]`.
    fn run(self, vectors: impl Vectors) -> Self::Output;
}

/// Runs `kernel` with the best arithmetic that `simd` has.
#[inline(always)]
pub fn dispatch<K: Kernel>(simd: Simd, kernel: K) -> K::Output {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = avx2::Avx2::of(simd) {
        return crate::simd::compiled_for(
            simd,
            #[inline(always)]
            move || kernel.run(avx2),
        );
    }
    let _ = simd;
    kernel.run(Portable)
}

/// Eight lanes in each `u64`.
#[derive(Clone, Copy)]
struct Portable;

#[inline(always)]
fn by_words(one: Lanes, other: Lanes, combine: impl Fn(u64, u64) -> u64) -> Lanes {
    let (one, other): ([u64; 4], [u64; 4]) = (cast(one), cast(other));
    cast::<[u64; 4], _>(from_fn(|word| combine(one[word], other[word])))
}

impl Vectors for Portable {
    #[inline(always)]
    fn plus(self, one: Lanes, other: Lanes) -> Lanes {
        by_words(one, other, |one, other| one + other)
    }

    #[inline(always)]
    fn minus(self, one: Lanes, other: Lanes) -> Lanes {
        by_words(one, other, |one, other| one - other)
    }

    #[inline(always)]
    fn cover(self, counts: Lanes, row: Lanes) -> Lanes {
        by_words(counts, row, |counts, row| counts | (row * u64::from(COVERED)))
    }

    #[inline(always)]
    fn emptied(self, counts: Lanes) -> Lanes {
        by_words(counts, counts, |counts, _| (zero_bytes(!counts) >> 7) * u64::from(COVERED))
    }

    #[inline(always)]
    fn least(self, counts: [Lanes; 2]) -> u8 {
        let bytes: &[u8] = bytemuck::cast_slice(&counts);
        bytes.iter().fold(COVERED, |least, &count| least.min(count))
    }

    #[inline(always)]
    fn equal_to(self, counts: Lanes, count: u8) -> u32 {
        // The product gathers the high bits of eight bytes in its highest byte.
        let gather = |high_bits: u64| (high_bits.wrapping_mul(0x0002_0408_1020_4081) >> 56) as u8;
        let (words, wanted): ([[u8; 8]; 4], _) = (cast(counts), u64::from_le_bytes([count; 8]));
        u32::from_le_bytes(words.map(|word| gather(zero_bytes(u64::from_le_bytes(word) ^ wanted))))
    }

    #[inline(always)]
    fn offset(self, values: [u16; 8], offset: u16) -> [u16; 8] {
        let offsets: u64 = cast([offset; 4]);
        cast(cast::<_, [u64; 2]>(values).map(|four| four + offsets))
    }

    #[inline(always)]
    fn without(self, words: [u64; 4], others: [u64; 4]) -> [u64; 4] {
        from_fn(|word| words[word] & !others[word])
    }
}

/// The high bit of each byte that is 0.
#[inline(always)]
fn zero_bytes(word: u64) -> u64 {
    const LOW_BITS: u64 = 0x7f7f_7f7f_7f7f_7f7f;
    !(((word & LOW_BITS) + LOW_BITS) | word | LOW_BITS)
}
