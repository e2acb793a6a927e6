//! Spaces too large to list: each way of ranking against stepping and a plain quadratic count.

use std::time::Duration;

use treewise::combinatorics::{Family, Pool, Space, SubsetOrder};
use treewise::{Control, Error, Random, UBig};

use crate::{assert_fails, space};

/// At both ends, at seeded places and just before long carries, stepping must match unranking.
fn assert_consistent(space: &Space) {
    let last = space.size() - 3u8;
    let mut ranks = vec![UBig::ZERO, UBig::ONE, &last / 2u8, &last / 3u8, last.clone()];
    for mut arrangement in space.sample(2, 5).unwrap() {
        ranks.push(space.rank(&arrangement).unwrap());
        let tail = arrangement.len() / 3;
        arrangement[tail..].sort_by(|a, b| b.cmp(a));
        ranks.push(space.rank(&arrangement).unwrap());
    }
    for first in ranks.into_iter().map(|rank| rank.min(last.clone())) {
        for (offset, arrangement) in (0..3u8).zip(&space.slice(&first..)) {
            assert_eq!(space.rank(&arrangement).unwrap(), &first + offset);
            assert_eq!(space.unrank(&(&first + offset)).unwrap(), arrangement);
        }
    }
}

fn seeded_counts(kinds: usize, most: usize) -> Vec<usize> {
    let mut random = Random::new(kinds as u64);
    (0..kinds).map(|_| 1 + random.below(most)).collect()
}

#[test]
fn distinct_items() {
    for n in [16, 17, 20, 21, 34, 35, 63, 64, 65, 68, 129, 1000] {
        assert_consistent(&Space::permutations(n).unwrap());
        for k in [1, 3, 8, n / 3, n / 2, n - 2] {
            assert_consistent(&Space::k_permutations(n, k).unwrap());
            assert_consistent(&Space::combinations(n, k).unwrap());
        }
        for order in SubsetOrder::ALL {
            assert_consistent(&Space::subsets(n, order).unwrap());
        }
    }
    for (n, k) in [(64, 10), (84, 10), (85, 10), (1625, 6), (1626, 6), (65_535, 4)] {
        let space = Space::combinations(n, k).unwrap();
        assert_consistent(&space);
        let all_differ = space.sample(2000, 1).unwrap().all(|each| each.is_sorted_by(|a, b| a < b));
        assert!(all_differ);
    }
    assert_consistent(&Space::combinations(20_000, 9000).unwrap());
    assert_consistent(&Space::combinations(100_000, 300).unwrap());
    for k in [1, 2, 70] {
        assert_consistent(&Space::combinations(u32::MAX as usize, k).unwrap());
        assert_consistent(&Space::k_permutations(u32::MAX as usize, k).unwrap());
    }
}

#[test]
fn a_few_of_very_many_items_carry_through_every_place() {
    let n = 1_000_000;
    let space = Space::k_permutations(n as usize, 3).unwrap();
    for (from, to) in
        [([1, 0, n - 1], [1, 2, 0]), ([0, n - 1, n - 2], [1, 0, 2]), ([5, 4, 3], [5, 4, 6])]
    {
        assert_eq!(space.slice(space.rank(&from).unwrap()..).iter().nth(1).unwrap(), to);
    }
}

#[test]
fn repeated_items() {
    for counts in [seeded_counts(30, 4), vec![40, 50, 1, 45], vec![3000, 1, 2]] {
        let total = counts.iter().sum();
        let families = [Family::Permutations(total), Family::Permutations(25)];
        let combinations = [20, total / 2, total - 9].map(Family::Combinations);
        let subsets = SubsetOrder::ALL.map(Family::Subsets);
        for family in families.into_iter().chain(combinations).chain(subsets) {
            assert_consistent(&space(family, &counts));
        }
    }
    for counts in [vec![2; 10], vec![19, 1, 1], vec![9, 11], [vec![1; 18], vec![2]].concat()] {
        assert_consistent(&Space::permutations(Pool::Repeated(counts)).unwrap());
    }
    assert_consistent(&Space::permutations(Pool::Repeated(seeded_counts(900, 5))).unwrap());
    // Too many entries for a table.
    assert_consistent(&space(Family::Combinations(6), &seeded_counts(130_000, 2)));
}

#[test]
fn long_permutations_match_a_quadratic_count() {
    for counts in [vec![1; 700], seeded_counts(200, 9), vec![900, 1100]] {
        let space = Space::permutations(Pool::Repeated(counts.clone())).unwrap();
        let arrangement = space.sample(1, 2).unwrap().next().unwrap();
        let (mut rank, mut orders) = (UBig::ZERO, UBig::ONE);
        for place in (0..arrangement.len()).rev() {
            let rest = &arrangement[place..];
            let equal = rest.iter().filter(|&&item| item == rest[0]).count();
            rank += &orders * rest.iter().filter(|&&item| item < rest[0]).count() / equal;
            orders = orders * rest.len() / equal;
        }
        assert_eq!((space.size(), &space.rank(&arrangement).unwrap()), (&orders, &rank));
        assert_eq!(space.unrank(&rank).unwrap(), arrangement);
    }
}

#[test]
fn numbers_large_enough_for_threads() {
    for space in [Space::permutations(45_000), Space::combinations(45_000, 20_000)] {
        let space = space.unwrap();
        let rank = space.size() / 7u8;
        assert_eq!(space.rank(&space.unrank(&rank).unwrap()).unwrap(), rank);
    }
}

#[test]
fn limits_are_named() {
    let too_many = Pool::MAX_ITEMS + 1;
    assert_fails(Space::permutations(too_many), "limit of 10000000");
    assert_fails(Space::subsets(usize::MAX, SubsetOrder::Gray), "limit");
    assert_fails(Space::combinations(too_many, Pool::MAX_SPARSE_K + 1), "limit");
    assert_fails(Space::combinations(Pool::Repeated(vec![usize::MAX, 2]), 1), "limit");
    assert_fails(Space::combinations(Pool::Repeated(vec![2; 20_000]), 20_000), "limit");
    assert_fails(Space::k_permutations(Pool::Repeated(vec![2000, 2000]), 1001), "limit");
    assert_fails(Space::permutations(Pool::Repeated(vec![1, 0])), "index 1 has no copies");
    assert!(Space::combinations(5, usize::MAX).unwrap().size().is_zero());
}

#[test]
fn a_spent_budget_gives_up() {
    let control = Control::new().timeout(Duration::ZERO);
    let made = Space::new(Family::Combinations(50), Pool::Repeated(vec![2; 100]), &control);
    assert!(matches!(made, Err(Error::GaveUp(_))));
    // A vast space is walked and sampled without its size.
    let vast = Space::new(Family::Permutations(1000), 1000, &control).unwrap();
    assert!(vast.iter_within(&control).unwrap().next().unwrap().is_sorted());
    assert!(vast.contains(&vast.sample(1, 0).unwrap().next().unwrap()));
    assert!(matches!(vast.size_within(&control), Err(Error::GaveUp(_))));
    for space in [Space::permutations(1000), Space::combinations(1000, 400)] {
        let unranked = space.unwrap().unrank_within(&UBig::ONE, &control);
        assert!(matches!(unranked, Err(Error::GaveUp(_))));
    }
}
