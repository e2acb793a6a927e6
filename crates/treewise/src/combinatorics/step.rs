//! From one arrangement to the next, in place.
//!
//! Each step may assume that a next arrangement exists, and returns how many leading places it left
//! alone.

use super::pool::{Multiplicities, Multiset};
use super::{Family, Pool, SubsetOrder, rank_small};

/// Where the arrangement lies in its slots, and what a step remembers for the next.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Frame {
    pub start: usize,
    pub end: usize,
    /// The next slot to try in [`Step::Partial`], the length of the last axis in [`Step::Product`],
    /// or a bit for each of [`TAIL_ORDERS`] still to come.
    phase: usize,
    /// The last four items in rising order, for [`Step::ByTail`].
    tail: [u32; 4],
}

/// Which step a space takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Lexicographic,
    BitVector,
    Binary,
    Gray,
    /// Combinations, which grow by one item after the last of each size.
    BySize,
    Combination,
    WithReplacement,
    /// An odometer. The length of each axis follows the arrangement.
    Product,
    Permutation,
    /// All of four items or more. Most steps only reorder the last four, which a table does.
    ByTail,
    /// Some of the items. The candidates for the last place follow the arrangement in rising order.
    Partial,
    /// A few of very many distinct items, where listing the unused ones would cost too much.
    Sparse,
}

impl Step {
    pub fn of(family: Family, multiset: &Multiset) -> Self {
        let (n, distinct) = (multiset.total(), multiset.is_distinct());
        match family {
            Family::Subsets(SubsetOrder::Lexicographic) => Self::Lexicographic,
            Family::Subsets(SubsetOrder::BitVector) => Self::BitVector,
            Family::Subsets(SubsetOrder::Binary) => Self::Binary,
            Family::Subsets(SubsetOrder::Gray) => Self::Gray,
            Family::Subsets(SubsetOrder::Size) | Family::SubsetsOfSizes { .. } => Self::BySize,
            Family::CombinationsWithReplacement(_) => Self::WithReplacement,
            Family::Product(_) => Self::Product,
            Family::Combinations(_) => Self::Combination,
            Family::Permutations(k) if k >= n && n >= 4 => Self::ByTail,
            Family::Permutations(k) if k >= n => Self::Permutation,
            Family::Permutations(k) if distinct && is_sparse(n, k) => Self::Sparse,
            Family::Permutations(_) => Self::Partial,
        }
    }

    /// Lays the arrangement in `slots` out as this step wants it. `longest` is the length of the
    /// longest arrangement, and `radices` are the axes of a product.
    pub fn prepare(
        self,
        multiset: &Multiset,
        longest: usize,
        radices: &[u32],
        mut slots: Vec<u32>,
    ) -> (Vec<u32>, Frame) {
        let length = slots.len();
        let mut frame = Frame { end: length, phase: length, ..Frame::default() };
        match self {
            Self::Lexicographic | Self::BitVector | Self::BySize => slots.resize(longest, 0),
            // These orders change the smallest items most often, so they grow to the left.
            Self::Binary | Self::Gray => {
                slots.resize(longest, 0);
                slots.rotate_left(length);
                (frame.start, frame.end) = (longest - length, longest);
            }
            Self::Product => {
                slots.extend(radices);
                frame.phase = radices.last().map_or(0, |&radix| radix as usize);
            }
            Self::ByTail => {
                let tail = *slots.last_chunk::<4>().expect("four items or more");
                let before = |at: usize| (0..4).filter(|&x| (tail[x], x) < (tail[at], at)).count();
                frame.tail = tail;
                frame.tail.sort_unstable();
                let rank = rank_small(&[0, 1, 2, 3].map(|at| before(at) as u8));
                frame.phase = distinct_orders(frame.tail) & usize::MAX << (rank + 1);
            }
            // No arrangement can use more than k copies, and further ones would slow every carry.
            Self::Partial => {
                let Some((&last, others)) = slots.split_last() else { return (slots, frame) };
                for copies in multiset.unused(others).chunk_by(u32::eq) {
                    slots.extend(copies.iter().take(length));
                }
                frame.phase += slots[length..].partition_point(|&candidate| candidate <= last);
            }
            Self::Combination | Self::WithReplacement | Self::Permutation | Self::Sparse => {}
        }
        (slots, frame)
    }

    /// `slots[frame.start..frame.end]`, without the bounds that this step never moves.
    #[inline(always)]
    pub fn arrangement<'a>(self, slots: &'a [u32], frame: &Frame) -> &'a [u32] {
        match self {
            Self::Binary | Self::Gray => &slots[frame.start..],
            Self::Lexicographic
            | Self::BitVector
            | Self::BySize
            | Self::Product
            | Self::Partial => &slots[..frame.end],
            _ => slots,
        }
    }

    #[inline(always)]
    pub fn take(
        self,
        multiset: &impl Multiplicities,
        slots: &mut [u32],
        frame: &mut Frame,
    ) -> usize {
        match self.quick(multiset, slots, frame) {
            Some(kept) => kept,
            None => self.carry(multiset, slots, frame),
        }
    }

    /// The step, if it is of the usual sort that touches only the last few places.
    #[inline(always)]
    pub fn quick(
        self,
        multiset: &impl Multiplicities,
        slots: &mut [u32],
        frame: &mut Frame,
    ) -> Option<usize> {
        match self {
            Self::Combination | Self::WithReplacement | Self::BySize | Self::Product => {
                let (arrangement, bound) = match self {
                    Self::Product => (&mut slots[..frame.end], frame.phase as u32),
                    Self::BySize => (&mut slots[..frame.end], multiset.kinds()),
                    _ => (slots, multiset.kinds()),
                };
                let (last, others) = arrangement.split_last_mut()?;
                (*last + 1 < bound).then(|| {
                    *last += 1;
                    others.len()
                })
            }
            Self::ByTail => {
                let order = TAIL_ORDERS.get(frame.phase.trailing_zeros() as usize)?;
                let (head, tail) = slots.split_last_chunk_mut()?;
                frame.phase &= frame.phase - 1;
                *tail = order.map(|index| frame.tail[usize::from(index & 3)]);
                Some(head.len())
            }
            Self::Partial => loop {
                let (last, candidate) = (frame.end - 1, *slots.get(frame.phase)?);
                frame.phase += 1;
                if multiset.copies(candidate) == 1 || candidate > slots[last] {
                    slots[last] = candidate;
                    return Some(last);
                }
            },
            _ => None,
        }
    }

    /// The step, where [`quick`](Self::quick) has none.
    #[inline(always)]
    pub fn carry(
        self,
        multiset: &impl Multiplicities,
        slots: &mut [u32],
        frame: &mut Frame,
    ) -> usize {
        match self {
            Self::Lexicographic => lexicographic(multiset, slots, frame),
            Self::BitVector => bit_vector(multiset, slots, frame),
            Self::Binary => binary(multiset, slots, frame),
            Self::Gray => gray(multiset, slots, frame),
            Self::BySize => combination(multiset, &mut slots[..frame.end]).unwrap_or_else(|| {
                frame.end += 1;
                (0..frame.end).for_each(|place| slots[place] = multiset.at(place));
                0
            }),
            Self::Combination => combination(multiset, slots).unwrap_or(0),
            Self::WithReplacement => with_replacement(multiset.kinds(), slots),
            Self::Product => odometer(slots, frame.end),
            Self::Permutation => permutation(slots),
            Self::ByTail => {
                let kept = permutation(slots);
                frame.tail.copy_from_slice(&slots[slots.len() - 4..]);
                frame.phase = distinct_orders(frame.tail) & !1;
                kept
            }
            Self::Partial => {
                frame.phase = frame.end + 1;
                partial(slots, frame.end)
            }
            Self::Sparse => sparse(multiset.kinds(), slots),
        }
    }
}

fn is_sparse(n: usize, k: usize) -> bool {
    n > Pool::MAX_ITEMS || n > 1 << 16 && 4 * k < n.isqrt()
}

#[inline(always)]
fn lexicographic(multiset: &impl Multiplicities, slots: &mut [u32], frame: &mut Frame) -> usize {
    let end = frame.end;
    let mut next = 0;
    if let Some(&last) = slots[..end].last() {
        let copies = multiset.copies(last);
        let used_up = end >= copies && slots[end - copies] == last;
        next = last + u32::from(used_up);
        if next == multiset.kinds() {
            frame.end -= copies;
            slots[frame.end - 1] += 1;
            return frame.end - 1;
        }
    }
    slots[end] = next;
    frame.end += 1;
    end
}

#[inline(always)]
fn bit_vector(multiset: &impl Multiplicities, slots: &mut [u32], frame: &mut Frame) -> usize {
    let kept = frame.end - 1;
    frame.end = kept;
    for place in multiset.start(slots[kept] + 1)..multiset.total() {
        slots[frame.end] = multiset.at(place);
        frame.end += 1;
    }
    kept
}

#[inline(always)]
fn binary(multiset: &impl Multiplicities, slots: &mut [u32], frame: &mut Frame) -> usize {
    let mut kind = 0;
    while slots.get(frame.start + multiset.copies(kind) - 1) == Some(&kind) {
        frame.start += multiset.copies(kind);
        kind += 1;
    }
    frame.start -= 1;
    slots[frame.start] = kind;
    0
}

/// Changes the first kind that can move: up if the later items are even in number, else down.
#[inline(always)]
fn gray(multiset: &impl Multiplicities, slots: &mut [u32], frame: &mut Frame) -> usize {
    let (mut kind, mut at) = (0, frame.start);
    loop {
        let copies = multiset.copies(kind);
        let used = slots[at..].iter().take(copies).take_while(|&&item| item == kind).count();
        let rises = (slots.len() - at - used).is_multiple_of(2);
        let kept = at - frame.start;
        if rises && used < copies {
            frame.start -= 1;
            let mut carried = kind;
            for slot in slots[frame.start..at].iter_mut().rev() {
                carried = std::mem::replace(slot, carried);
            }
            return kept;
        } else if !rises && used > 0 {
            let mut carried = kind;
            for slot in &mut slots[frame.start..=at] {
                carried = std::mem::replace(slot, carried);
            }
            frame.start += 1;
            return kept;
        }
        (kind, at) = (kind + 1, at + used);
    }
}

/// The next combination of this size, unless this is the last.
#[inline(always)]
fn combination(multiset: &impl Multiplicities, slots: &mut [u32]) -> Option<usize> {
    let spare = multiset.total() - slots.len();
    let place = (0..slots.len()).rfind(|&place| slots[place] != multiset.at(spare + place))?;
    let next = multiset.start(slots[place] + 1);
    slots[place..].iter_mut().zip(next..).for_each(|(slot, from)| *slot = multiset.at(from));
    Some(place)
}

#[inline(always)]
fn with_replacement(kinds: u32, slots: &mut [u32]) -> usize {
    let mut place = slots.len() - 1;
    while slots[place] + 1 == kinds {
        place -= 1;
    }
    let next = slots[place] + 1;
    slots[place..].fill(next);
    place
}

#[inline(always)]
fn odometer(slots: &mut [u32], axes: usize) -> usize {
    let mut place = axes - 1;
    while slots[place] + 1 == slots[axes + place] {
        slots[place] = 0;
        place -= 1;
    }
    slots[place] += 1;
    place
}

/// Narayana Pandita's step, which handles repeats as it stands.
#[inline]
fn permutation(slots: &mut [u32]) -> usize {
    let (mut pivot, mut larger) = (slots.len() - 2, slots.len() - 1);
    while slots[pivot] >= slots[pivot + 1] {
        pivot -= 1;
    }
    while slots[larger] <= slots[pivot] {
        larger -= 1;
    }
    slots.swap(pivot, larger);
    slots[pivot + 1..].reverse();
    pivot
}

/// The orders of four items.
const TAIL_ORDERS: [[u8; 4]; 24] = {
    let (mut orders, mut rank, mut digits) = ([[0; 4]; 24], 0, 0u8);
    while rank < 24 {
        let [a, b, c, d] = [digits >> 6, digits >> 4 & 3, digits >> 2 & 3, digits & 3];
        if 1 << a | 1 << b | 1 << c | 1 << d == 15 {
            orders[rank] = [a, b, c, d];
            rank += 1;
        }
        digits += 1;
    }
    orders
};

/// A bit for each of [`TAIL_ORDERS`] that keeps equal items of the rising `tail` in their order.
#[inline(always)]
fn distinct_orders(tail: [u32; 4]) -> usize {
    /// For each item, the orders in which it comes after the next.
    const SWAPPED: [usize; 4] = {
        let (mut swapped, mut cell) = ([0; 4], 0);
        while cell < 24 * 16 {
            let (order, early, late) = (TAIL_ORDERS[cell / 16], cell / 4 % 4, cell % 4);
            if early < late && order[early] == order[late] + 1 {
                swapped[order[late] as usize] |= 1 << (cell / 16);
            }
            cell += 1;
        }
        swapped
    };
    let repeats = |at: usize| SWAPPED[at] * usize::from(tail[at] == tail[at + 1]);
    ((1 << 24) - 1) & !(repeats(0) | repeats(1) | repeats(2))
}

/// Moves on the places before the last of `k`, whose candidates are used up.
#[inline]
fn partial(slots: &mut [u32], k: usize) -> usize {
    let mut kept = k - 2;
    if let Some(larger) = slots[k..].iter().position(|&candidate| candidate > slots[kept]) {
        slots.swap(kept, k + larger);
    } else {
        // Without the last place, the slots are a whole permutation.
        let items = slots.len() - 1;
        slots[k - 1..].reverse();
        kept = permutation(&mut slots[..items]);
        slots.copy_within(k - 1..items, k);
    }
    slots[k - 1] = slots[k];
    kept
}

#[inline]
fn sparse(n: u32, slots: &mut [u32]) -> usize {
    let first_unused = |used: &[u32], from: u32| (from..n).find(|item| !used.contains(item));
    let mut place = slots.len() - 1;
    slots[place] = loop {
        match first_unused(&slots[..place], slots[place] + 1) {
            Some(item) => break item,
            None => place -= 1,
        }
    };
    let mut from = 0;
    for later in place + 1..slots.len() {
        slots[later] = first_unused(&slots[..=place], from).expect("more items than places");
        from = slots[later] + 1;
    }
    place
}
