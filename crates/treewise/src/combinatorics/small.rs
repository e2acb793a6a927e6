//! Rank and unrank of short permutations in one machine word, for inner loops.

/// The longest permutation whose rank fits a `u64`.
pub const MAX_SMALL: usize = 20;

/// The lexicographic rank of `permutation`, which holds each of `0..n` once, with n at most
/// [`MAX_SMALL`]. Other input gives a meaningless number; [`Space`](super::Space) checks its input.
/// O(n), without branches.
///
/// ```
/// assert_eq!(treewise::combinatorics::rank_small(&[2, 0, 3, 1]), 13);
/// ```
#[inline]
pub fn rank_small(permutation: &[u8]) -> u64 {
    let n = permutation.len();
    let mut rank = 0u64;
    if n <= 16 {
        // Nibble `v` counts the unused values below `v`, which needs no population count.
        let mut unused_below = 0xfedc_ba98_7654_3210_u64;
        for (place, &value) in permutation.iter().enumerate() {
            let shift = 4 * u32::from(value & 15);
            rank = rank * (n - place) as u64 + (unused_below >> shift & 15);
            unused_below = unused_below.wrapping_sub(0x1111_1111_1111_1110 << shift);
        }
    } else {
        let mut unused = u32::MAX;
        for (place, &value) in permutation.iter().enumerate() {
            let bit = 1 << (value & 31);
            let digit = (unused & (bit - 1)).count_ones();
            rank = rank.wrapping_mul((n - place) as u64).wrapping_add(digit.into());
            unused ^= bit;
        }
    }
    rank
}

/// Fills `permutation` with the permutation of `0..n` that has the lexicographic `rank`, taken
/// modulo n!. Panics if n is above [`MAX_SMALL`]. O(n).
///
/// ```
/// let mut permutation = [0; 3];
/// treewise::combinatorics::unrank_small(1, &mut permutation);
/// assert_eq!(permutation, [0, 2, 1]);
/// ```
#[inline]
pub fn unrank_small(mut rank: u64, permutation: &mut [u8]) {
    assert!(permutation.len() <= MAX_SMALL, "the rank of so many items does not fit a word");
    for (radix, digit) in (1..).zip(permutation.iter_mut().rev()) {
        (rank, *digit) = (rank / radix, (rank % radix) as u8);
    }
    // The unused values in rising order, five bits each.
    let mut unused = (0..MAX_SMALL as u128).rev().fold(0, |list, value| list << 5 | value);
    for slot in permutation {
        let shift = 5 * u32::from(*slot);
        let below = (1 << shift) - 1;
        *slot = (unused >> shift) as u8 & 31;
        unused = unused & below | unused >> 5 & !below;
    }
}
