//! Slices, shards, batches and threads give the same arrangements as one walk.

use rayon::prelude::*;
use treewise::Random;
use treewise::combinatorics::{Family, Space, SubsetOrder};
use treewise::shard::Shard;

use crate::{assert_fails, big, families, space};

fn spaces() -> impl Iterator<Item = Space> {
    [&[1; 6][..], &[2, 1, 3]]
        .into_iter()
        .flat_map(|counts| families(6).map(|family| space(family, counts)))
}

#[test]
fn slices_of_slices_act_like_those_of_a_list() {
    let mut random = Random::new(3);
    for whole in spaces().flat_map(|space| vec![space; 8]) {
        let all: Vec<_> = whole.iter().collect();
        let (mut part, mut list) = (whole, all.clone());
        for _ in 0..3 {
            let (start, end) = (random.below(list.len() / 4 + 2), list.len() + 2 - random.below(3));
            let stride = [1, 1, 2, 3, 70][random.below(5)];
            part = part.slice(big(start)..big(end)).step_by(big(stride)).unwrap();
            list = list.into_iter().take(end).skip(start).step_by(stride).collect();
            if random.below(3) == 0 {
                part = part.reversed();
                list.reverse();
            }
            assert_eq!(part.iter().collect::<Vec<_>>(), list);
            for arrangement in all.iter().take(50) {
                let position = list.iter().position(|listed| listed == arrangement);
                assert_eq!(part.rank(arrangement).ok(), position.map(big));
                assert_eq!(part.contains(arrangement), position.is_some());
            }
        }
    }
    let space = Space::permutations(3).unwrap();
    assert_eq!(*space.slice(big(1)..=big(2)).size(), big(2));
    assert_eq!(*space.slice(big(4)..big(2)).size(), big(0));
    assert_fails(space.step_by(big(0)), "cannot be 0");
}

#[test]
fn shards_and_threads_cover_the_space_in_order() {
    for space in spaces() {
        let all: Vec<_> = space.iter().collect();
        let shards: Vec<_> = (1..=7).map(|i| space.shard(Shard::new(i, 7).unwrap())).collect();
        assert_eq!(shards.iter().flatten().collect::<Vec<_>>(), all);
        assert!(shards.iter().all(|shard| shard.iter().count().abs_diff(all.len() / 7) <= 1));
        assert_eq!(space.par_iter().collect::<Vec<_>>(), all);
        let numbered = (&space).into_par_iter().with_max_len(5).enumerate().rev();
        assert!(all.into_iter().enumerate().rev().eq(numbered.collect::<Vec<_>>()));
    }
}

#[test]
fn batches_hold_the_same_rows() {
    for space in spaces().filter(|space| space.width() > 0) {
        let row = |arrangement: Vec<u32>| match space.family().length() {
            None => (0..space.width() as u32)
                .map(|kind| arrangement.iter().filter(|&&item| item == kind).count() as u32)
                .collect(),
            _ => arrangement,
        };
        let (mut cursor, mut cells) = (space.iter(), Vec::new());
        let mut table = vec![99u8; 7 * space.width()];
        while let rows @ 1.. = cursor.fill(&mut table, |cell| cell as u8) {
            cells.extend(table[..rows * space.width()].iter().map(|&cell| u32::from(cell)));
        }
        assert_eq!(cells, space.iter().flat_map(row).collect::<Vec<_>>());
        let ranks = (0..space.iter().len()).rev();
        space.fill_ranks(ranks, &mut cells, |cell| cell, &treewise::Control::new()).unwrap();
        assert_eq!(cells, space.iter().rev().flat_map(row).collect::<Vec<_>>());
    }
    assert_eq!(Space::combinations(3, 0).unwrap().iter().fill(&mut [0; 0], |cell| cell), 1);
}

#[test]
fn a_stopped_visit_goes_on_where_it_stopped() {
    for space in spaces() {
        let (mut cursor, mut seen) = (space.iter(), Vec::new());
        let mut in_fives = |arrangement: &[u32]| {
            seen.push(arrangement.to_vec());
            if seen.len() % 5 == 0 { Err(()) } else { Ok(()) }
        };
        while cursor.try_visit(&mut in_fives).is_err() {}
        assert_eq!(seen, space.iter().collect::<Vec<_>>());
    }
}

#[test]
fn arrays_are_the_same_arrangements() {
    fn assert_arrays<const K: usize>(space: &Space) {
        let mut seen = Vec::new();
        let visited = space.iter().visit_arrays::<K>(|array| seen.push(array.to_vec()));
        assert_eq!(visited.is_ok(), space.family().length() == Some(K));
        assert!(visited.is_err() || space.iter().eq(seen));
    }
    for space in spaces() {
        assert_arrays::<0>(&space);
        assert_arrays::<1>(&space);
        assert_arrays::<3>(&space);
        assert_arrays::<6>(&space);
    }
}

#[test]
fn a_cursor_acts_like_the_iterator_of_a_list() {
    let mut random = Random::new(5);
    for space in spaces().flat_map(|space| [space.reversed(), space]) {
        let (mut cursor, mut list) = (space.iter(), Vec::from_iter(&space).into_iter());
        for _ in 0..12 {
            let far = [0, 2, 70][random.below(3)];
            match random.below(4) {
                0 => assert_eq!(cursor.next(), list.next()),
                1 => assert_eq!(cursor.next_back(), list.next_back()),
                2 => assert_eq!(cursor.nth(far), list.nth(far)),
                _ => assert_eq!(cursor.nth_back(far), list.nth_back(far)),
            }
            assert_eq!(cursor.clone().count(), list.len());
            assert_eq!(cursor.clone().last(), list.as_slice().last().cloned());
        }
        let mut visited = Vec::new();
        cursor.visit(|arrangement| visited.push(arrangement.to_vec()));
        assert_eq!(visited, list.as_slice());
    }
}

#[test]
fn far_arrangements_are_reached_by_rank() {
    let space = Space::permutations(40).unwrap();
    let mut cursor = space.iter();
    assert_eq!(cursor.nth(usize::MAX), space.unrank(usize::MAX).ok());
    assert_eq!(cursor.nth(usize::MAX), space.unrank(big(usize::MAX) * 2u8 + 1u8).ok());
    assert_eq!(cursor.next_back(), Some((0..40).rev().collect()));
    assert!(space.slice(10..20).into_iter().eq(space.iter().skip(10).take(10)));
    assert!(space.par_iter().find_any(|order| order[39] == 38).is_some());
    assert_eq!(Space::permutations(20).unwrap().iter().count(), 2_432_902_008_176_640_000);
    assert_fails(space.unrank(-1), "negative");
}

#[test]
fn long_batches_of_subsets_match_their_lists() {
    let sizes = [Family::SubsetsOfSizes { fewest: 1, most: 3 }];
    for family in SubsetOrder::ALL.map(Family::Subsets).into_iter().chain(sizes) {
        for n in [8, 11, 63, 64] {
            let whole = space(family, &vec![1; n]);
            let last = whole.reversed().slice(..2100).reversed();
            for space in [whole.slice(..2100), last] {
                let (mut cursor, mut listed) = (space.iter(), space.iter());
                let mut table = vec![9u8; 700 * n];
                while let rows @ 1.. = cursor.fill(&mut table, |cell| cell as u8) {
                    for (row, subset) in table.chunks(n).zip(listed.by_ref().take(rows)) {
                        assert!(
                            (0..)
                                .zip(row)
                                .all(|(at, &cell)| cell == u8::from(subset.contains(&at)))
                        );
                    }
                    assert_eq!(cursor.next(), listed.next());
                }
                assert_eq!(listed.len(), 0);
            }
        }
    }
}
