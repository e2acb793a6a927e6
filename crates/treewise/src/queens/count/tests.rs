//! Whole counts of large boards take too long to test. So their wide keys are tested on small
//! boards, and single tasks are tested against a count that shares no code with them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::counter::Counter;
use super::key::{Layout, MAX_NEAR};
use super::quadrant::Quadrants;
use super::rows::Rows;
use crate::Control;
use crate::simd::Simd;

fn tasks(layout: Layout) -> Vec<Rows> {
    Rows::of_tasks(layout.half, layout.odd).collect()
}

fn count(layout: Layout, tasks: &[Rows], simd: Simd) -> u64 {
    let (quadrants, control) = (Quadrants::new(layout), Control::new());
    let [four_lanes, eight_lanes] = [false, true].map(|is_wide| {
        let mut counter = Counter::new(&quadrants, simd, &control).wide(is_wide);
        tasks.iter().map(|&rows| counter.count(rows).unwrap()).sum()
    });
    assert_eq!(four_lanes, eight_lanes, "{layout:?} {simd:?}");
    four_lanes
}

#[test]
fn every_layout_of_keys_gives_the_known_counts() {
    for (n, expected) in (2..).zip([0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712]) {
        for near in 0..=MAX_NEAR.min(n as u32 / 2 - 1) {
            let layout = Layout::with_near(n, near);
            for simd in Simd::available() {
                assert_eq!(count(layout, &tasks(layout), simd), expected, "{layout:?} {simd:?}");
            }
        }
    }
}

#[test]
fn cheap_tasks_of_large_boards_match_a_plain_count() {
    (17..=24).for_each(|n| check_task(n, |_| 16));
}

#[test]
#[ignore = "takes minutes"]
fn typical_tasks_of_large_boards_match_a_plain_count() {
    (17..=24).for_each(|n| check_task(n, |tasks| tasks / 2));
}

/// Checks the task at some place from the cheapest, or a dearer one if that has few solutions.
fn check_task(n: usize, place: fn(usize) -> usize) {
    let layout = Layout::new(n);
    let mut tasks = tasks(layout);
    tasks.sort_by_cached_key(|rows| Reverse(rows.crowding(layout.half)));
    let places = std::iter::successors(Some(place(tasks.len())), |place| Some(2 * place));
    let mut dearer = places.map(|place| tasks[place]);
    let rows = dearer.find(|&rows| count(layout, &[rows], Simd::active()) > 500).unwrap();
    let expected = plain_share(n as i32, rows);
    println!("{n} queens, {rows:?}: {expected}");
    for simd in Simd::available() {
        assert_eq!(count(layout, &[rows], simd), expected, "{n} {rows:?} {simd:?}");
    }
}

/// `(x, y)` in half squares from the centre of the board, with `y` growing southwards.
type Queen = (i32, i32);

fn plain_share(n: i32, rows: Rows) -> u64 {
    let (half, odd) = (n as u32 / 2, n % 2 == 1);
    let lines = || (1 - n..n).step_by(2);
    let is_east = |&y: &i32| {
        y == 0 || (if y < 0 { rows.north } else { rows.south }) >> ((y.abs() - 1) / 2) & 1 == 1
    };
    let (east_rows, west_rows): (Vec<_>, Vec<_>) = lines().partition(is_east);
    let (east_columns, west_columns): (Vec<_>, Vec<_>) = lines().partition(|&x| x >= 0);
    let images = rows.mirror_images(half);
    let weight_of_odd = |queens: &[Queen]| {
        let on_row = queens.iter().find(|queen| queen.1 == 0).map_or(0, |queen| queen.0);
        match queens.iter().find(|queen| queen.0 == 0) {
            None => 1,
            Some((0, 0)) => images * u64::from(rows.is_first_of_mirror_images(half)),
            Some((_, y)) if y.abs() < on_row => 8 / (1 + u64::from(rows.north == rows.south)),
            Some(_) => 0,
        }
    };
    let class = |queens: &[Queen]| if odd { (true, weight_of_odd(queens)) } else { even(queens) };
    let east = halves(&east_rows, &east_columns, &class);
    let west = halves(&west_rows, &west_columns, &class);
    let mut total = 0;
    for (&(east_is_free, east_weight), east) in &east {
        for (&(west_is_free, west_weight), west) in &west {
            let weight = east_weight * west_weight * if odd { 1 } else { images };
            if (east_is_free || west_is_free) && weight > 0 {
                total += weight * disjoint_pairs(east, west, 0);
            }
        }
    }
    total
}

/// Whether half of an even board has no queen on a main diagonal, and its weight.
fn even(queens: &[Queen]) -> (bool, u64) {
    let (main, others): (Vec<Queen>, Vec<Queen>) =
        queens.iter().partition(|(x, y)| x.abs() == y.abs());
    let [(_, main_y)] = main[..] else { return (main.is_empty(), 1 + main.len() as u64 / 2) };
    let neighbours = others.into_iter().filter(|(_, y)| y.signum() == main_y.signum());
    let innermost = neighbours.min_by_key(|(x, y)| x.abs() + y.abs());
    (false, innermost.map_or(1, |(x, y)| 2 * u64::from(x.abs() > y.abs())))
}

type Class = (bool, u64);

/// The diagonals of each placement on `rows` and `columns`, by class.
fn halves(
    rows: &[i32],
    columns: &[i32],
    class: &dyn Fn(&[Queen]) -> Class,
) -> BTreeMap<Class, Vec<u128>> {
    // The diagonals nearest the centre get the lowest bits.
    let bit =
        |offset: i32, kind: i32| 1u128 << (2 * offset.abs() + 2 * i32::from(offset < 0) + kind);
    let mut found = BTreeMap::<Class, Vec<u128>>::new();
    let mut queens = vec![(0, 0); rows.len()];
    let mut stack = vec![(0, (0, 0), (1u32 << columns.len()) - 1, 0)];
    while let Some((placed, queen, unused, diagonals)) = stack.pop() {
        queens[usize::saturating_sub(placed, 1)] = queen;
        let Some(&y) = rows.get(placed) else {
            found.entry(class(&queens)).or_default().push(diagonals);
            continue;
        };
        for (at, &x) in columns.iter().enumerate().filter(|(at, _)| unused >> at & 1 == 1) {
            let own = bit(x + y, 0) | bit(x - y, 1);
            if own & diagonals == 0 {
                stack.push((placed + 1, (x, y), unused ^ 1 << at, diagonals | own));
            }
        }
    }
    found
}

fn disjoint_pairs(ones: &[u128], others: &[u128], bit: u32) -> u64 {
    if ones.len().min(others.len()) < 16 || bit == 128 {
        let partners = |one| others.iter().filter(|&other| one & other == 0).count() as u64;
        return ones.iter().map(partners).sum();
    }
    let lacks = |diagonals: &&u128| *diagonals >> bit & 1 == 0;
    let (without, with): (Vec<u128>, Vec<u128>) = ones.iter().partition(lacks);
    let others_without: Vec<u128> = others.iter().filter(lacks).copied().collect();
    disjoint_pairs(&without, others, bit + 1) + disjoint_pairs(&with, &others_without, bit + 1)
}
