//! Rank and unrank of short permutations in one machine word, for inner loops.

/// The longest permutation whose rank fits a `u64`.
pub(super) const MAX_SMALL: usize = 20;

pub(super) const FACTORIALS: [u64; MAX_SMALL + 1] = {
    let (mut factorials, mut n) = ([1; _], 1);
    while n <= MAX_SMALL {
        factorials[n] = factorials[n - 1] * n as u64;
        n += 1;
    }
    factorials
};

/// 2^128 / n!, rounded up, modulo 2^128.
const RECIPROCALS: [u128; MAX_SMALL + 1] = {
    let (mut reciprocals, mut n) = ([0; _], 2);
    while n <= MAX_SMALL {
        reciprocals[n] = u128::MAX / FACTORIALS[n] as u128 + 1;
        n += 1;
    }
    reciprocals
};

/// The lexicographic rank of `permutation`, which holds each of `0..n` once, with n at most
/// 20. Other input gives a meaningless number; [`Space`](super::Space) checks its input.
/// O(n), without branches.
///
/// ```
/// assert_eq!(treewise::combinatorics::rank_small(&[2, 0, 3, 1]), 13);
/// ```
#[inline]
pub fn rank_small(permutation: &[u8]) -> u64 {
    rank_among(permutation.len(), permutation)
}

/// The rank of `sequence` among the sequences of as many different values of `0..n`.
#[inline]
pub(super) fn rank_among<T: Copy + Into<u32>>(n: usize, sequence: &[T]) -> u64 {
    let (values, mut rank) = (sequence.iter().map(|&value| value.into()).enumerate(), 0u64);
    if n <= 16 {
        // Nibble `v` counts the unused values below `v`, which needs no population count.
        let mut unused_below = 0xfedc_ba98_7654_3210_u64;
        for (place, value) in values {
            let shift = 4 * (value % 16);
            rank = rank * (n - place) as u64 + (unused_below >> shift & 15);
            unused_below = unused_below.wrapping_sub(0x1111_1111_1111_1110 << shift);
        }
    } else {
        // Baseline x86-64 has no instruction to count bits.
        static ONES: [u8; 1 << 10] = {
            let (mut ones, mut bits) = ([0; _], 0usize);
            while bits < ones.len() {
                (ones[bits], bits) = (bits.count_ones() as u8, bits + 1);
            }
            ones
        };
        let mut unused = usize::MAX;
        for (place, value) in values {
            let bit = 1 << (value % 32);
            let smaller = unused & (bit - 1);
            let digit = ONES[smaller % 1024] + ONES[smaller / 1024 % 1024];
            rank = rank.wrapping_mul((n - place) as u64).wrapping_add(digit.into());
            unused ^= bit;
        }
    }
    rank
}

/// Fills `permutation` with the permutation of `0..n` that has the lexicographic `rank`, taken
/// modulo n!. O(n).
///
/// # Panics
///
/// If n is above 20.
///
/// ```
/// let mut permutation = [0; 3];
/// treewise::combinatorics::unrank_small(1, &mut permutation);
/// assert_eq!(permutation, [0, 2, 1]);
/// ```
#[inline]
pub fn unrank_small(rank: u64, permutation: &mut [u8]) {
    assert!(permutation.len() <= MAX_SMALL, "the rank of so many items does not fit a word");
    unrank_start(permutation.len(), rank, permutation);
}

/// Fills `start` with the first values of the permutation of `0..n` that has `rank`.
#[inline]
pub(super) fn unrank_start<T: From<u8>>(n: usize, rank: u64, start: &mut [T]) {
    // As a fraction of n!, rounded up, the rank gives its digits by multiplication alone.
    let mut fraction = (u128::from(rank).wrapping_mul(RECIPROCALS[n]) >> 64) as u64 + 1;
    let mut digit = |place: usize| {
        let product = u128::from(fraction) * (n - place) as u128;
        fraction = product as u64;
        (product >> 64) as u32
    };
    // The fields are the unused values, in rising order.
    macro_rules! draw_from {
        ($word:ty, $bits:literal) => {{
            let values = 0..(<$word>::BITS / $bits) as $word;
            let mut unused = values.rev().fold(0, |list, value| list << $bits | value);
            for (place, slot) in start.iter_mut().enumerate() {
                let shift = $bits * digit(place);
                *slot = T::from((unused >> shift) as u8 % (1 << $bits));
                unused ^= (unused ^ unused >> $bits) & <$word>::MAX << shift;
            }
        }};
    }
    if n <= 16 { draw_from!(u64, 4) } else { draw_from!(u128, 5) }
}
