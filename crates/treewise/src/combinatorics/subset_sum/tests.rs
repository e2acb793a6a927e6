//! Each method, and all together, against brute force.

use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::sync::Mutex;

use super::branch::{Bounds, Branch, Outcome};
use super::count::CountTable;
use super::residues::Residues;
use super::table::{SizeTable, largest_match};
use super::*;
use crate::Random;

fn problems() -> impl Iterator<Item = SubsetSum> {
    let mut random = Random::new(20);
    (0..800).map(move |turn| {
        let n = if turn % 25 == 0 { 13 + random.below(4) } else { random.below(11) };
        let range = [3, 40, 3000, 1 << 30][random.below(4)];
        let (unit, lowered) =
            ([1, 5, 10][random.below(3)], [0, 0, range / 3, range][random.below(4)]);
        let amount = |_| {
            unit * (random.below(range) as i64 - lowered as i64)
                + i64::from(turn % 7 == 0 || turn % 2 == 0 && random.below(5) == 0)
        };
        let amounts = Vec::from_iter((0..n).map(amount));
        let total = amounts.iter().filter(|_| random.below(2) == 0).sum::<i64>();
        let problem = SubsetSum::new(amounts, total + [0, 0, 1, -70][random.below(4)]).unwrap();
        let problem = problem.within([0, 0, 1, range as u64 / 7][random.below(4)]);
        let fewest = random.below(n / 2 + 1);
        if turn % 3 == 0 { problem.sizes(fewest..=fewest + random.below(4)) } else { problem }
    })
}

/// The matches in order, and the nearest sums.
fn brute_force(problem: &SubsetSum) -> (Vec<Vec<u32>>, Nearest) {
    let (n, (low, high)) = (problem.amounts.len() as u32, problem.interval());
    let (mut matches, mut below, mut above) = (Vec::new(), None, None);
    for set in 0..1u32 << n {
        let subset = Vec::from_iter((0..n).filter(|at| set >> at & 1 == 1));
        match problem.sum(&subset) {
            _ if !(problem.sizes.0..=problem.sizes.1).contains(&subset.len()) => {}
            sum if sum < low => below = below.max(Some(sum)),
            sum if sum > high => above = above.max(Some(Reverse(sum))),
            _ => matches.push(subset),
        }
    }
    matches.sort_by_cached_key(|subset| {
        let mut items =
            Vec::from_iter(subset.iter().map(|&at| (-problem.amounts[at as usize], at)));
        items.sort_unstable();
        (subset.len(), items)
    });
    (matches, Nearest { below, above: above.map(|above| above.0) })
}

fn positions(problem: &Problem, indices: impl Iterator<Item = usize>) -> Vec<u32> {
    let mut positions = Vec::from_iter(indices.map(|index| problem.positions[index]));
    positions.sort_unstable();
    positions
}

fn by_branching(problem: &Problem, with_tables: bool) -> Vec<Vec<u32>> {
    let (control, mut matches, mut size) = (Control::new(), Vec::new(), 0);
    while let Some(mut branch) = Branch::from_size(problem, size) {
        let table = with_tables.then(|| SizeTable::new(problem, branch.size, &control).unwrap());
        let mut bounds = Bounds { table, residues: Residues::of(problem) };
        bounds.residues.take_if(|residues| {
            residues.cost(problem, branch.size, &control).is_none_or(|cost| cost > 9999)
        });
        bounds
            .residues
            .iter_mut()
            .for_each(|it| it.extend(problem, branch.size, &control).unwrap());
        let (mut nodes, mut meter) = (u64::MAX, control.meter());
        while branch.resume(problem, &bounds, &mut nodes, &mut meter) == Ok(Outcome::Match) {
            matches.push(positions(problem, branch.chosen.iter().map(|&index| index as usize)));
        }
        size = branch.size + 1;
    }
    matches
}

fn by_meeting(problem: &Problem) -> Vec<Vec<u32>> {
    let all = Mutex::new(Vec::new());
    let sink = |found: &[_]| {
        all.lock().unwrap().extend_from_slice(found);
        ControlFlow::Continue(())
    };
    assert!(meet_in_the_middle::search(problem, &Control::new(), &sink).unwrap());
    let mut all = all.into_inner().unwrap();
    all.sort_by_key(|&(subset, _)| (subset.count_ones(), !subset));
    Vec::from_iter(all.into_iter().map(|(subset, sum)| {
        let indices = (0..64).filter(|&index| subset & meet_in_the_middle::bit(index) != 0);
        assert_eq!(indices.clone().map(|index| problem.amounts[index]).sum::<i64>(), sum);
        positions(problem, indices)
    }))
}

#[test]
fn every_method_agrees_with_brute_force() {
    // So little memory makes meet in the middle list in several passes.
    let control = Control::new().max_memory(1 << 20);
    for given in problems() {
        let ((expected, nearest), problem) = (brute_force(&given), given.problem());
        let mut matches = given.matches();
        let listed = std::iter::from_fn(|| matches.advance(&control).unwrap().map(<[_]>::to_vec));
        assert!(listed.eq(expected.iter().cloned()), "{given:?}");
        assert_eq!(given.count(&control).unwrap(), expected.len().into(), "{given:?}");
        assert_eq!(given.nearest(&control).unwrap(), nearest, "{given:?}");
        assert_eq!(by_branching(&problem, false), expected, "{given:?}");
        if problem.next_size(0).is_none() {
            continue;
        }
        assert_eq!(by_meeting(&problem), expected, "{given:?}");
        if problem.amounts.iter().all(|amount| amount.abs() < 1 << 15) {
            assert_eq!(by_branching(&problem, true), expected, "{given:?}");
            let count = CountTable::of(&problem).count(&control).unwrap();
            assert_eq!(count, expected.len().into(), "{given:?}");
            let largest = largest_match(&problem, &control).unwrap().map(|sum| sum * problem.unit);
            let wanted = expected.iter().map(|subset| given.sum(subset)).max();
            assert!(problem.limits_size || largest == wanted, "{given:?}");
        }
    }
}

#[test]
fn meet_in_the_middle_agrees_with_the_table_over_many_windows() {
    let (mut random, control) = (Random::new(7), Control::new());
    for (n, within) in [(30, 0), (31, 3), (34, 0), (40, 0)] {
        let amounts = Vec::from_iter((0..n).map(|_| random.below(150_000) as i64 - 20_000));
        let total = amounts.iter().sum::<i64>() / 4;
        let problem = SubsetSum::new(amounts, total).unwrap().within(within).problem();
        let count = CountTable::of(&problem).count(&control).unwrap();
        assert!(count > 20u8.into());
        assert_eq!(count, by_meeting(&problem).len().into());
    }
}
