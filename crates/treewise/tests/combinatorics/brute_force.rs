//! Every verb on every small space, against lists built from the definitions.

use std::collections::BTreeSet;

use treewise::combinatorics::{Family, Space, SubsetOrder, rank_small, unrank_small};

use crate::{big, families, space};

fn sequences(counts: &mut [usize], k: usize) -> Vec<Vec<u32>> {
    if k == 0 {
        return vec![vec![]];
    }
    let mut all = Vec::new();
    for kind in 0..counts.len() {
        if counts[kind] > 0 {
            counts[kind] -= 1;
            let rests = sequences(counts, k - 1);
            all.extend(rests.iter().map(|rest| [&[kind as u32], &rest[..]].concat()));
            counts[kind] += 1;
        }
    }
    all
}

/// Binary order, or with `reflect` Gray order: the last kind changes most slowly.
fn counted(counts: &[usize], reflect: bool) -> Vec<Vec<u32>> {
    let Some((&copies, earlier)) = counts.split_last() else { return vec![vec![]] };
    let (mut starts, mut all) = (counted(earlier, reflect), Vec::new());
    for taken in 0..=copies {
        let last = vec![earlier.len() as u32; taken];
        all.extend(starts.iter().map(|start| [&start[..], &last].concat()));
        if reflect {
            starts.reverse();
        }
    }
    all
}

fn expected(family: Family, counts: &[usize]) -> Vec<Vec<u32>> {
    match family {
        Family::Permutations(k) => return sequences(&mut counts.to_vec(), k),
        Family::Product(k) => return sequences(&mut vec![k; counts.len()], k),
        Family::CombinationsWithReplacement(k) => {
            let all = expected(Family::Product(k), counts).into_iter();
            return all.filter(|sequence| sequence.is_sorted()).collect();
        }
        _ => {}
    }
    let mut subsets = counted(counts, family == Family::Subsets(SubsetOrder::Gray));
    match family {
        Family::Combinations(k) => {
            subsets.retain(|subset| subset.len() == k);
            subsets.sort();
        }
        Family::Subsets(SubsetOrder::Size) => subsets.sort_by_key(|set| (set.len(), set.clone())),
        Family::SubsetsOfSizes { fewest, most } => {
            subsets = expected(Family::Subsets(SubsetOrder::Size), counts);
            subsets.retain(|subset| (fewest..=most).contains(&subset.len()));
        }
        Family::Subsets(SubsetOrder::Lexicographic) => subsets.sort(),
        Family::Subsets(SubsetOrder::BitVector) => {
            subsets.sort_by_key(|subset| [&subset[..], &[u32::MAX]].concat());
        }
        _ => {}
    }
    subsets
}

/// All ways to have up to `most` items.
fn pools(most: usize) -> Vec<Vec<usize>> {
    let longer = (1..=most).flat_map(|first| {
        pools(most - first).into_iter().map(move |rest| [vec![first], rest].concat())
    });
    longer.chain([vec![]]).collect()
}

fn assert_is_right(family: Family, counts: &[usize]) {
    let (fresh, expected) = (|| space(family, counts), expected(family, counts));
    let space = fresh();
    assert_eq!(*space.size(), big(expected.len()), "{space:?}");
    assert_eq!(space.iter().size_hint(), (expected.len(), Some(expected.len())));
    let mut visited = Vec::new();
    space.iter().visit(|arrangement| visited.push(arrangement.to_vec()));
    assert_eq!(visited, expected, "{space:?}");

    let (mut cursor, mut previous) = (space.iter(), &[][..]);
    for (rank, arrangement) in expected.iter().enumerate() {
        assert_eq!(cursor.advance().unwrap(), arrangement, "{space:?}");
        assert_eq!(arrangement[..cursor.unchanged()], previous[..cursor.unchanged()]);
        previous = arrangement;
        assert_eq!(space.rank(arrangement).unwrap(), big(rank), "{space:?}");
        // A space changes its method once it has been used a few times.
        assert_eq!(fresh().rank(arrangement).unwrap(), big(rank), "{space:?}");
        assert_eq!(fresh().unrank(big(rank)).unwrap(), *arrangement, "{space:?}");
        let next: Vec<_> = space.slice(big(rank)..).iter().take(3).collect();
        assert_eq!(next, expected[rank..expected.len().min(rank + 3)], "{space:?}");
    }
    assert!(cursor.advance().is_none() && cursor.advance().is_none());
    assert!(space.unrank(space.size()).is_err());
}

#[test]
fn every_space_of_up_to_six_items_with_any_repeats() {
    for counts in pools(6) {
        for family in families(counts.iter().sum()) {
            assert_is_right(family, &counts);
        }
    }
}

#[test]
fn wider_pools() {
    let cases: [(Family, &[usize]); 6] = [
        (Family::Permutations(2), &[1; 90]),
        (Family::Combinations(7), &[1; 14]),
        (Family::Combinations(13), &[1; 16]),
        (Family::Permutations(1), &[1; 30]),
        (Family::Permutations(5), &[9, 1, 4, 2, 2]),
        (Family::Combinations(9), &[9, 1, 4, 2, 2, 1, 3]),
    ];
    for (family, counts) in cases {
        assert_is_right(family, counts);
    }
}

#[test]
fn exactly_the_listed_arrangements_are_contained() {
    for family in families(4) {
        let space = space(family, &[2, 1, 1]);
        let listed: BTreeSet<_> = space.iter().collect();
        for candidate in (0..=4).flat_map(|k| sequences(&mut [4; 4], k)) {
            let mut canonical = candidate.clone();
            if !matches!(family, Family::Permutations(_) | Family::Product(_)) {
                canonical.sort();
            }
            assert_eq!(space.contains(&candidate), listed.contains(&canonical));
            assert_eq!(space.rank(&candidate).is_ok(), listed.contains(&canonical));
        }
    }
}

#[test]
fn word_ranks_agree_with_the_space() {
    for n in 0..=20 {
        let space = Space::permutations(n).unwrap();
        for arrangement in space.sample(n, 1).unwrap().chain(space.reversed().iter().take(1)) {
            let bytes: Vec<u8> = arrangement.iter().map(|&item| item as u8).collect();
            let (rank, mut back) = (rank_small(&bytes), vec![0; n]);
            unrank_small(rank, &mut back);
            assert_eq!((space.rank(&arrangement).unwrap(), back), (rank.into(), bytes));
        }
    }
}

#[test]
fn only_what_is_listed_has_a_rank() {
    const ITEMS: [u32; 7] = [0, 1, 2, 3, 32, 64, u32::MAX];
    let words = (0..=4).flat_map(|length| {
        let item = move |number: usize, place| ITEMS[number / 7usize.pow(place) % 7];
        (0..7usize.pow(length)).map(move |number| (0..length).map(|at| item(number, at)).collect())
    });
    let words: Vec<Vec<u32>> = words.collect();
    for counts in [&[1, 1, 1][..], &[2, 1, 1], &[1, 3]] {
        for family in families(4) {
            let space = space(family, counts);
            let listed: Vec<_> = space.iter().collect();
            for word in &words {
                let mut spelled = word.clone();
                if !matches!(family, Family::Permutations(_) | Family::Product(_)) {
                    spelled.sort_unstable();
                }
                let expected = listed.iter().position(|each| *each == spelled).map(big);
                assert_eq!(space.rank(word).ok(), expected, "{word:?} in {family:?} of {counts:?}");
            }
        }
    }
}
