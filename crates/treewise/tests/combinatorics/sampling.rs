//! Samples are uniform, free of repeats, and the same in every release.

use std::collections::{BTreeMap, BTreeSet};

use treewise::combinatorics::{Family, Pool, Space, SubsetOrder};

use crate::{assert_fails, big, families, space};

/// One space for each way of drawing.
fn large_spaces() -> Vec<Space> {
    vec![
        Space::permutations(9).unwrap(),
        Space::permutations(18).unwrap(),
        Space::permutations(30).unwrap(),
        Space::permutations(Pool::Repeated(vec![9; 5])).unwrap(),
        Space::k_permutations(1000, 8).unwrap(),
        Space::combinations(100, 30).unwrap(),
        Space::combinations(Pool::Repeated(vec![2; 60]), 30).unwrap(),
        Space::subsets(70, SubsetOrder::Binary).unwrap(),
        Space::permutations(30).unwrap().step_by(big(3)).unwrap(),
    ]
}

#[test]
fn a_seed_gives_these_ranks_in_every_release() {
    let second = |space: Space| {
        space.rank(&space.sample(2, 42).unwrap().last().unwrap()).unwrap().to_string()
    };
    let pinned = [
        "58028",
        "2509415892804083",
        "210577277057199024719636802199527",
        "3883452329263068660892680777",
        "330216243976312300183243",
        "9812995066223296615767128",
        "16902356855266412044114",
        "283046322344516602043",
        "40490014370149675841888973725522",
    ];
    assert_eq!(large_spaces().into_iter().map(second).collect::<Vec<_>>(), pinned);
}

#[test]
fn a_full_sample_is_the_whole_space() {
    for space in families(5).map(|family| space(family, &[2, 1, 2])) {
        let mut all: Vec<_> = space.iter().collect();
        let mut sample: Vec<_> = space.sample(all.len(), 9).unwrap().collect();
        assert_fails(space.sample(all.len() + 1, 9), "without repeats");
        all.sort();
        sample.sort();
        assert_eq!(sample, all);
    }
    assert_fails(Space::permutations(20).unwrap().sample(50_000_001, 0), "limit");
}

#[test]
fn a_larger_sample_extends_a_smaller_one() {
    let space = Space::permutations(6).unwrap();
    assert!(space.sample(50, 1).unwrap().eq(space.sample(720, 1).unwrap().take(50)));
}

#[test]
fn every_ordered_pair_is_about_equally_likely() {
    let space = space(Family::Combinations(2), &[2, 1, 1]);
    let mut seen = BTreeMap::new();
    for seed in 0..12_000 {
        *seen.entry(space.sample(2, seed).unwrap().collect::<Vec<_>>()).or_insert(0) += 1;
    }
    assert!(seen.len() == 12 && seen.values().all(|count| (880..1120).contains(count)), "{seen:?}");
}

#[test]
fn large_samples_spread_evenly_over_the_ranks() {
    for space in large_spaces() {
        let ranks: BTreeSet<_> =
            space.sample(4000, 7).unwrap().map(|drawn| space.rank(&drawn).unwrap()).collect();
        let mut fifths = [0; 5];
        for rank in &ranks {
            fifths[usize::try_from(rank * 5u8 / space.size()).unwrap()] += 1;
        }
        assert!(ranks.len() == 4000 && fifths.iter().all(|n| (700..900).contains(n)), "{fifths:?}");
    }
}
