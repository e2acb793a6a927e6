//! Rows of subsets from bit masks. Of up to 63 distinct items a subset is one word, whose step has no
//! loop, and whose cells come eight at a time from a table.

use super::step::Step;

pub const MAX_ITEMS: usize = 63;

/// Writes the rows of the `count` subsets of `n` items that follow `subset`, and returns the last.
/// It may write up to seven cells past them.
pub fn fill<T: Copy>(
    step: Step,
    n: usize,
    subset: &[u32],
    count: usize,
    table: &mut [T],
    cells: [T; 2],
) -> Vec<u32> {
    // Where the last item changes most often, it is the lowest bit.
    let is_reversed = !matches!(step, Step::Binary | Step::Gray);
    let bit = |item: u32| 1u64 << if is_reversed { n as u32 - 1 - item } else { item };
    let (first, all) = (subset.iter().map(|&item| bit(item)).sum::<u64>(), (1u64 << n) - 1);
    let cell = |byte: usize, at: usize| cells[byte >> if is_reversed { 7 - at } else { at } & 1];
    let octets = std::array::from_fn(|byte| std::array::from_fn(|at| cell(byte, at)));
    let rows = Rows { octets, n, is_reversed, count, table };
    let lowest = |mask: u64| mask & mask.wrapping_neg();
    let last = match step {
        Step::Binary => rows.write(first, |mask| mask + 1),
        Step::BitVector => rows.write(first, |mask| mask - 1),
        Step::Gray => {
            let mut rank = (0..6).fold(first, |rank, step| rank ^ rank >> (1 << step));
            rows.write(first, |_| {
                rank += 1;
                rank ^ rank >> 1
            })
        }
        Step::Lexicographic => rows.write(first, |mask| {
            let (longer, shorter) = (mask | lowest(mask | (all + 1)) >> 1, mask & !1);
            std::hint::select_unpredictable(mask & 1 == 0, longer, shorter - (lowest(shorter) >> 1))
        }),
        // Gosper's hack, on the items that are left out.
        _ => rows.write(first, |mask| {
            let left = all ^ mask;
            let carried = left + lowest(left);
            all ^ match carried > all {
                true => all >> (mask.count_ones() + 1),
                false => carried | (left ^ carried) >> 2 >> left.trailing_zeros(),
            }
        }),
    };
    (0..n as u32).filter(|&item| last & bit(item) != 0).collect()
}

struct Rows<'a, T> {
    /// The cells for each byte of a mask.
    octets: [[T; 8]; 256],
    n: usize,
    is_reversed: bool,
    count: usize,
    table: &'a mut [T],
}

impl<T: Copy> Rows<'_, T> {
    #[inline(always)]
    fn write(self, mut mask: u64, mut next: impl FnMut(u64) -> u64) -> u64 {
        let Self { n, is_reversed, .. } = self;
        for row in 0..self.count {
            mask = next(mask);
            let mut bytes = if is_reversed { (mask << (64 - n)).swap_bytes() } else { mask };
            for octet in self.table[row * n..][..n.next_multiple_of(8)].as_chunks_mut().0 {
                *octet = self.octets[bytes as u8 as usize];
                bytes >>= 8;
            }
        }
        mask
    }
}
