//! `treewise::search` beside the `pathfinding` crate. Both get the same successor iterators, which
//! never allocate, and the same heuristics.

mod backtracking;
mod contest;
mod heap;
mod threads;
mod worlds;

use treewise::Random;
use treewise_bench::{best, python_rows, row, survey, wanted};

use contest::{ALGORITHMS, floor, ours, theirs};
use heap::peak_kib;
use worlds::{Robot, Terrain, Tiles, World};

fn main() {
    targets("8-puzzle, 31 moves", &Tiles::new(3, &[8, 0, 6, 5, 4, 7, 2, 3, 1]), &ALGORITHMS);
    let fifteen = Tiles::new(4, &[14, 1, 9, 6, 4, 8, 12, 5, 7, 2, 3, 0, 10, 11, 13, 15]);
    targets("15-puzzle, 45 moves", &fifteen, &ALGORITHMS[4..]);
    targets("terrain 40x40", &Terrain::new(40, 40), &ALGORITHMS[..5]);
    targets("terrain 1500x1500", &Terrain::new(1500, 1500), &ALGORITHMS[..5]);
    if wanted("backtracking") {
        backtracking::against_recursion();
    }
    if wanted("two threads") {
        threads::on_two_threads();
    }
    if wanted("survey rust") {
        survey_paths();
    }
    if wanted("survey python") {
        python_rows("searches", &["searches"]);
    }
}

fn targets(name: &str, world: &impl World, algorithms: &[&str]) {
    for algorithm in algorithms.iter().filter(|algorithm| wanted(&format!("{name}, {algorithm}"))) {
        let (their_time, expected) = best(|| theirs(world, algorithm));
        let their_peak = peak_kib(|| theirs(world, algorithm));
        for dense in [false].into_iter().chain(world.ranks().map(|_| true)) {
            let (our_time, answer) = best(|| ours(world, algorithm, dense));
            assert_eq!(answer, expected, "{name}, {algorithm}");
            let peak = peak_kib(|| ours(world, algorithm, dense));
            let kind = if dense { ", dense" } else { "" };
            let case = format!("{name}, {algorithm}{kind} ({peak} KiB against {their_peak})");
            row(&case, our_time, "pathfinding", their_time, Some(2.0));
        }
    }
}

/// The mean seconds for one of `worlds`. Repeating a single small one would time a processor that
/// has learnt its branches.
fn mean<W>(worlds: &[W], search: impl Fn(&W) -> u32) -> (f64, u32) {
    let (seconds, sum) = best(|| worlds.iter().map(&search).sum());
    (seconds / worlds.len() as f64, sum)
}

fn race<W: World>(worlds: &[W], algorithm: &str, dense: bool) -> (f64, f64) {
    let (our_time, answer) = mean(worlds, |world| ours(world, algorithm, dense));
    let (their_time, expected) = mean(worlds, |world| theirs(world, algorithm));
    assert_eq!(answer, expected, "{algorithm}");
    (our_time, their_time)
}

fn survey_paths() {
    let robots = |side, count| (0..count).map(|seed| Robot(Terrain::new(side, seed))).collect();
    let robots: [Vec<_>; 3] = [robots(10, 200), robots(100, 4), robots(310, 1)];
    let mut floors = Vec::new();
    let hashed = ALGORITHMS[..5].iter().map(|&algorithm| (algorithm, false));
    for (algorithm, dense) in hashed.chain([("breadth-first", true)]) {
        let seconds = robots.each_ref().map(|worlds| race(worlds, algorithm, dense));
        let kind = if dense { ", dense" } else { "" };
        survey(
            &format!("{algorithm}{kind}: 240, 31,000, 300,000 states"),
            "Rust",
            "pathfinding",
            seconds,
        );
        floors.extend((!dense).then_some((algorithm, seconds[1].1)));
    }
    let mut random = Random::new(10);
    let boards = [(12, 200), (30, 40), (40, 40)].map(|(steps, count)| {
        Vec::from_iter((0..count).map(|_| Tiles::walked(steps, &mut random)))
    });
    let seconds = boards.each_ref().map(|worlds| race(worlds, "IDA*", false));
    survey("IDA*: 15-puzzles after 12, 30, 40 moves", "Rust", "pathfinding", seconds);
    for (algorithm, theirs) in floors {
        let case = format!("floor of {algorithm}, usual size: the successors alone");
        row(&case, floor(&robots[1][0], algorithm), "pathfinding", theirs, None);
    }
}
