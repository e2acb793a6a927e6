//! Spaces so small that everything fits a machine word, and next to nothing need be prepared.

use crate::combinatorics::pool::{Multiplicities, Multiset};
use crate::combinatorics::small::{FACTORIALS, MAX_SMALL, rank_among, unrank_start};
use crate::combinatorics::{Family, SubsetOrder};

/// The most items that the table of binomials covers.
const MAX_CHOICES: usize = 63;

/// `BINOMIALS[k][n]` is the ways to choose `k` of `n`.
static BINOMIALS: [[u64; MAX_CHOICES + 1]; MAX_CHOICES + 1] = {
    let (mut table, mut cell) = ([[0; _]; _], 0);
    while cell < table.len() * table.len() {
        let (k, n) = (cell / table.len(), cell % table.len());
        table[k][n] = match (k, n) {
            (0, _) => 1,
            (_, 0) => 0,
            _ => table[k - 1][n - 1] + table[k][n - 1],
        };
        cell += 1;
    }
    table
};

#[derive(Debug)]
pub struct Short {
    pub size: u64,
    n: usize,
    method: Method,
}

#[derive(Debug)]
enum Method {
    Subsets(SubsetOrder),
    Combinations(usize),
    Permutations(usize),
    Multiset(MultisetPermutations),
}

impl Short {
    /// The method for a space that is not empty, if it is short.
    #[inline]
    pub fn of(family: Family, multiset: &Multiset) -> Option<Self> {
        let n = multiset.total();
        let (size, method) = match (family, multiset.is_distinct()) {
            (Family::Subsets(SubsetOrder::Size), _) => return None,
            (Family::Subsets(order), true) if n < 64 => (1 << n, Method::Subsets(order)),
            (Family::Combinations(k), true)
                if n <= MAX_CHOICES || (n as u64).checked_pow(k as u32).is_some() =>
            {
                (binomial(n, k), Method::Combinations(k))
            }
            (Family::Permutations(k), true) if n <= MAX_SMALL => {
                (FACTORIALS[n] / FACTORIALS[n - k], Method::Permutations(k))
            }
            (Family::Permutations(k), false) if n <= MAX_SMALL && k == n => {
                let orders = MultisetPermutations::new(multiset);
                (FACTORIALS[n] / orders.twins, Method::Multiset(orders))
            }
            _ => return None,
        };
        Some(Self { size, n, method })
    }

    /// The rank of an unchecked arrangement, unless it is faulty or a combination out of order.
    #[inline]
    pub fn rank(&self, arrangement: &[u32]) -> Option<u64> {
        let (n, length) = (self.n, arrangement.len());
        match self.method {
            Method::Subsets(order) => Some(rank_subset(order, n, set_of(arrangement, n)?, length)),
            Method::Combinations(k) if k == length => {
                let (mut rank, mut bound) = (self.size - 1, n);
                for (place, &item) in arrangement.iter().enumerate() {
                    let later = (n - 1).wrapping_sub(item as usize);
                    if later >= std::mem::replace(&mut bound, later) {
                        return None;
                    }
                    rank -= binomial(later, k - place);
                }
                Some(rank)
            }
            Method::Permutations(k) if k == length => {
                set_of(arrangement, n).map(|_| rank_among(n, arrangement))
            }
            Method::Multiset(ref orders) if n == length => orders.rank(arrangement),
            _ => None,
        }
    }

    #[inline]
    pub fn unrank(&self, rank: u64) -> Vec<u32> {
        let n = self.n;
        match self.method {
            Method::Subsets(order) => {
                let mut set = unrank_subset(order, n, rank);
                let length = set.count_ones();
                let lowest = |_| {
                    let item = set.trailing_zeros();
                    set &= set - 1;
                    item
                };
                (0..length).map(lowest).collect()
            }
            Method::Combinations(k) => {
                let mut after = self.size - 1 - rank;
                let choose = |place| {
                    let later = most_within(after, k - place, n);
                    after -= binomial(later, k - place);
                    (n - 1 - later) as u32
                };
                (0..k).map(choose).collect()
            }
            Method::Permutations(k) => {
                let mut arrangement: Vec<u32> = (0..k as u32).collect();
                unrank_start(n, rank * FACTORIALS[n - k], &mut arrangement);
                arrangement
            }
            Method::Multiset(ref orders) => orders.unrank(n, rank),
        }
    }
}

/// A bit for each item, if they all differ and are below `n`, which is below 64.
#[inline]
fn set_of(items: &[u32], n: usize) -> Option<u64> {
    let (mut set, mut twice, mut all_bits) = (0u64, 0, 0);
    for &item in items {
        twice |= set & 1 << (item % 64);
        (set, all_bits) = (set | 1 << (item % 64), all_bits | item);
    }
    (twice == 0 && all_bits < 64 && set >> n == 0).then_some(set)
}

/// The items that `set` lacks, with the first of the `n` as the highest bit; and back again.
fn lacking(set: u64, n: usize) -> u64 {
    (!set).reverse_bits().unbounded_shr(64 - n as u32)
}

fn rank_subset(order: SubsetOrder, n: usize, set: u64, length: usize) -> u64 {
    match order {
        SubsetOrder::Size => unreachable!("it has a ranking of its own"),
        SubsetOrder::Binary => set,
        SubsetOrder::Gray => (0..6).fold(set, |rank, step| rank ^ rank >> (1 << step)),
        SubsetOrder::BitVector => lacking(set, n),
        // Before a subset come its prefixes, and whatever takes an item that it passes over.
        SubsetOrder::Lexicographic => {
            let from_last = u64::MAX << set.checked_ilog2().unwrap_or(0);
            lacking(set | from_last, n) + length as u64
        }
    }
}

fn unrank_subset(order: SubsetOrder, n: usize, mut rank: u64) -> u64 {
    match order {
        SubsetOrder::Size => unreachable!("it has a ranking of its own"),
        SubsetOrder::Binary => rank,
        SubsetOrder::Gray => rank ^ rank >> 1,
        SubsetOrder::BitVector => lacking(rank, n),
        SubsetOrder::Lexicographic => (0..n).fold(0, |set, item| {
            let taking = 1 << (n - 1 - item);
            let takes = rank.wrapping_sub(1) < taking;
            rank = rank.saturating_sub(std::hint::select_unpredictable(takes, 1, taking));
            set | u64::from(takes) << item
        }),
    }
}

/// The ways to choose `k` of `n`, where `n` is in the table or n^k fits a word.
#[inline]
fn binomial(n: usize, k: usize) -> u64 {
    match n {
        ..=MAX_CHOICES => BINOMIALS[k][n],
        _ => (0..k).map(|taken| (n - taken) as u64).product::<u64>() / FACTORIALS[k],
    }
}

/// The most items, under `n`, of which `k` can be chosen in at most `most` ways.
#[inline]
fn most_within(most: u64, k: usize, n: usize) -> usize {
    if n <= MAX_CHOICES || most < BINOMIALS[k][MAX_CHOICES] {
        // Three rounds of three comparisons, which have no branches and do not wait for each other.
        let fits = |items: usize| usize::from(BINOMIALS[k][items] <= most);
        let round = |at, by| at + by * (fits(at + by) + fits(at + 2 * by) + fits(at + 3 * by));
        return round(round(round(0, 16), 4), 1);
    }
    // The product of k numbers in a row is a little under the kth power of the middle one.
    let middle = ((most * FACTORIALS[k]) as f64).powf(1.0 / k as f64);
    let above = (middle + k as f64 / 2.0 - 0.25) as usize;
    (0..=above.min(n - 1)).rfind(|&items| binomial(items, k) <= most).expect("it is in the table")
}

/// Permutations of all of repeated items. Its lists have five bits an entry.
#[derive(Debug)]
struct MultisetPermutations {
    /// How many permutations of distinct items each one stands for.
    twins: u64,
    /// The kind of each item, in rising order.
    row: u128,
    /// For each kind, the number of smaller items.
    starts: u128,
}

/// A 1 in each entry but the first.
const LATER_KINDS: u128 = ((1 << 125) - 1) / 31 - 1;

impl MultisetPermutations {
    fn new(multiset: &Multiset) -> Self {
        let (mut twins, mut row, mut starts) = (1, 0u128, 0u128);
        for (kind, copies) in (0..).zip(multiset.counts()) {
            twins *= FACTORIALS[copies as usize];
            row = row.wrapping_add(LATER_KINDS << (5 * (multiset.start(kind + 1) - 1)));
            starts = starts.wrapping_add((LATER_KINDS << (5 * kind)).wrapping_mul(copies.into()));
        }
        Self { twins, row, starts }
    }

    /// Takes a copy of `kind`, and tells how many items were smaller and how many of its kind.
    #[inline]
    fn take(starts: &mut u128, kind: u32) -> (u64, u64) {
        let both = (*starts >> (5 * kind)) as u64;
        *starts = starts.wrapping_sub(LATER_KINDS << (5 * kind));
        (both % 32, (both / 32).wrapping_sub(both) % 32)
    }

    fn rank(&self, arrangement: &[u32]) -> Option<u64> {
        let (mut starts, mut rank, mut ways) = (self.starts, 0u64, 1);
        for (place, &kind) in arrangement.iter().enumerate() {
            let (smaller, copies) = Self::take(&mut starts, kind.min(MAX_SMALL as u32));
            if copies == 0 {
                return None;
            }
            rank = rank * (arrangement.len() - place) as u64 + ways * smaller;
            ways *= copies;
        }
        Some(rank / self.twins)
    }

    /// Walks as if the copies were distinct. After each place, the twins that remain fill one block
    /// for each choice of the copies so far.
    fn unrank(&self, n: usize, rank: u64) -> Vec<u32> {
        let (mut starts, mut row, mut rank, mut ways) =
            (self.starts, self.row, rank * self.twins, 1);
        let draw = |&orders: &u64| {
            let block = orders * ways;
            let shift = 5 * (rank / block) as u32;
            let kind = (row >> shift) as u32 % 32;
            row ^= (row ^ row >> 5) & u128::MAX << shift;
            let (smaller, copies) = Self::take(&mut starts, kind);
            (rank, ways) = (rank - smaller * block, ways * copies);
            kind
        };
        FACTORIALS[..n].iter().rev().map(draw).collect()
    }
}
