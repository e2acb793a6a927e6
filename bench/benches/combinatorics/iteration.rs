//! Walking a space, against itertools.

use std::hint::black_box;

use itertools::Itertools;
use treewise::combinatorics::{Space, SubsetOrder};
use treewise::shard::Shard;
use treewise_bench::{best, figure, once, row};

/// What both sides do with each arrangement: all of it must be in memory, and is counted and sampled.
#[derive(Debug, Default, PartialEq)]
struct Handed(u64, u64);

/// The same, adding up every element.
#[derive(Debug, Default, PartialEq)]
pub struct Summed(u64, u64);

pub trait Consumer: Default + PartialEq + std::fmt::Debug {
    const NAME: &str;
    fn take(&mut self, arrangement: &[u32]);
}

impl Consumer for Handed {
    const NAME: &str = "each to black_box";

    #[inline(always)]
    fn take(&mut self, arrangement: &[u32]) {
        black_box(arrangement.as_ptr());
        *self = Self(self.0 + 1, self.1 + u64::from(arrangement.last().copied().unwrap_or(0)));
    }
}

impl Consumer for Summed {
    const NAME: &str = "each summed";

    #[inline(always)]
    fn take(&mut self, arrangement: &[u32]) {
        let sum: u32 = arrangement.iter().sum();
        *self = Self(self.0 + 1, self.1 + u64::from(sum * sum));
    }
}

/// `K` is the length for `visit_arrays`, or 0 for `visit`.
fn iterate<C: Consumer, const K: usize, A: AsRef<[u32]>, I: Iterator<Item = A>>(
    case: &str,
    space: impl Fn() -> treewise::Result<Space>,
    peer: &str,
    theirs: impl Fn() -> I,
    target: Option<f64>,
) {
    let (our_time, ours) = best(|| {
        let mut consumer = C::default();
        let mut cursor = black_box(space().unwrap()).iter();
        match K {
            0 => cursor.visit(|arrangement| consumer.take(arrangement)),
            _ => cursor.visit_arrays::<K>(|arrangement| consumer.take(arrangement)).unwrap(),
        }
        consumer
    });
    let (their_time, theirs) = best(|| {
        let mut consumer = C::default();
        theirs().for_each(|arrangement| consumer.take(arrangement.as_ref()));
        consumer
    });
    assert_eq!(ours, theirs, "{case}");
    let method = if K == 0 { "visit" } else { "visit_arrays" };
    row(&format!("{case}, `{method}`, {}", C::NAME), our_time, peer, their_time, target);
}

pub fn run() {
    /// `TEN` and `SIX` are those lengths, or 0.
    fn targets<C: Consumer, const TEN: usize, const SIX: usize>() {
        let upto = |n: u32| 0..black_box(n);
        let (peer, ten) = ("itertools", Some(10.0));
        let (ours, theirs) = (|| Space::permutations(10), || upto(10).permutations(10));
        iterate::<C, TEN, _, _>("Permutations of 10", ours, peer, theirs, ten);
        let (ours, theirs) = (|| Space::k_permutations(14, 6), || upto(14).permutations(6));
        iterate::<C, SIX, _, _>("6-permutations of 14", ours, peer, theirs, ten);
        let (ours, theirs) = (|| Space::combinations(40, 6), || upto(40).combinations(6));
        iterate::<C, SIX, _, _>("6-combinations of 40", ours, peer, theirs, ten);
        let theirs = || upto(40).array_combinations::<6>();
        iterate::<C, SIX, _, _>(
            "6-combinations of 40",
            ours,
            "itertools, arrays",
            theirs,
            Some(4.0),
        );
        let ours = || Space::subsets(22, SubsetOrder::Lexicographic);
        iterate::<C, 0, _, _>("Subsets of 22", ours, peer, || upto(22).powerset(), ten);
    }
    targets::<Handed, 0, 0>();
    targets::<Summed, 10, 6>();
    let (ours, theirs) = (|| Space::permutations(10), || (0..black_box(10)).permutations(10));
    iterate::<Summed, 0, _, _>("Permutations of 10", ours, "itertools", theirs, Some(10.0));
    grids_and_sizes::<Handed>();
    grids_and_sizes::<Summed>();
    summing_alone();
}

fn grids_and_sizes<C: Consumer>() {
    let (upto, peer, five) = (|n: u32| 0..black_box(n), "itertools", Some(5.0));
    let theirs = || std::iter::repeat_n(upto(12), 6).multi_cartesian_product();
    iterate::<C, 6, _, _>("A grid of 12^6", || Space::product([12; 6]), peer, theirs, five);
    let ours = || Space::combinations_with_replacement(35, 6);
    let theirs = || upto(35).combinations_with_replacement(6);
    iterate::<C, 6, _, _>("6 of 35 with replacement", ours, peer, theirs, five);
    let (ours, theirs) = (|| Space::subsets(22, SubsetOrder::Size), || upto(22).powerset());
    iterate::<C, 0, _, _>("Subsets of 22 by size", ours, peer, theirs, five);
}

/// The floor under summing subsets: the consumer alone, on rows that are ready and in cache.
fn summing_alone() {
    const PARTS: usize = 1 << 10;
    let space = Space::subsets(22, SubsetOrder::Lexicographic).unwrap();
    let parts = (0..PARTS).step_by(PARTS / 16).map(|at| Shard::new(at as u64 + 1, PARTS as u64));
    let times = parts.map(|part| {
        let rows = space.shard(part.unwrap()).iter().collect_vec();
        let sum = || {
            let mut consumer = Summed::default();
            black_box(&rows).iter().for_each(|row| consumer.take(row));
            consumer
        };
        (0..20).map(|_| once(sum).0).fold(f64::INFINITY, f64::min)
    });
    let seconds = times.sum::<f64>() * (PARTS / 16) as f64;
    figure("Subsets of 22, the summing alone", &format!("{:.2}ms", seconds * 1e3), "", "");
}
