//! `treewise::search` beside the `pathfinding` crate. Both get the same successor iterators, which
//! never allocate, and the same heuristics.

use std::alloc::{GlobalAlloc, Layout, System};
use std::hash::Hash;
use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering::Relaxed};

use pathfinding::prelude as peer;
use treewise::Random;
use treewise::search::{Backtrack, Report, Search, choices, weighted_moves};
use treewise_bench::{best, row, wanted, with_threads};

/// Tracks the heap's peak, but only while asked to, so that timings do not pay for it.
struct Tracking;

static TRACKING: AtomicBool = AtomicBool::new(false);
static HELD: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);

fn track(change: isize) {
    if TRACKING.load(Relaxed) {
        PEAK.fetch_max(HELD.fetch_add(change, Relaxed) + change, Relaxed);
    }
}

// SAFETY: every call is passed on to the system allocator unchanged.
unsafe impl GlobalAlloc for Tracking {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        track(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        track(layout.size() as isize);
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        track(size as isize - layout.size() as isize);
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        track(-(layout.size() as isize));
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Tracking = Tracking;

fn peak_kib(work: impl FnOnce() -> u32) -> isize {
    HELD.store(0, Relaxed);
    PEAK.store(0, Relaxed);
    TRACKING.store(true, Relaxed);
    work();
    TRACKING.store(false, Relaxed);
    PEAK.load(Relaxed) / 1024
}

fn compare(case: &str, ours: impl Fn() -> u32, theirs: impl Fn() -> u32) {
    if wanted(case) {
        let ((our_time, answer), (their_time, expected)) = (best(&ours), best(&theirs));
        assert_eq!(answer, expected, "{case}");
        let case = format!("{case} ({} KiB against {})", peak_kib(ours), peak_kib(theirs));
        row(&case, our_time, "pathfinding", their_time, Some(2.0));
    }
}

trait World {
    type State: Copy + Eq + Hash;
    fn ends(&self) -> (Self::State, Self::State);
    fn steps(&self, state: Self::State) -> impl Iterator<Item = (Self::State, u32)>;
    fn estimate(&self, state: Self::State) -> u32;
    /// The number of ranks, where states have a cheap ranking.
    fn ranks(&self) -> Option<usize> {
        None
    }
    fn rank(&self, _: Self::State) -> usize {
        0
    }
}

fn contest<W: World>(name: &str, world: &W, algorithms: &[&str]) {
    let (start, goal) = world.ends();
    let problem = weighted_moves(|&state| world.steps(state).map(|(next, cost)| ((), next, cost)))
        .goal(|&state| state == goal)
        .heuristic(|&state| world.estimate(state));
    let steps = |state: &W::State| world.steps(*state);
    let neighbours = |state: &W::State| world.steps(*state).map(|(next, _)| next);
    let (estimate, is_goal) =
        (|state: &W::State| world.estimate(*state), |state: &W::State| *state == goal);
    let length = |report: treewise::Result<Report<_, (), u32>>| {
        report.unwrap().path.unwrap().states.len() as u32
    };
    let cost = |report: treewise::Result<Report<_, (), u32>>| report.unwrap().path.unwrap().cost;
    for &algorithm in algorithms {
        let theirs = || match algorithm {
            "breadth-first" => peer::bfs(&start, neighbours, is_goal).unwrap().len() as u32,
            "both ends" => {
                peer::bfs_bidirectional(&start, &goal, neighbours, neighbours).unwrap().len() as u32
            }
            "all distances" => peer::bfs_reach(start, neighbours).count() as u32,
            "Dijkstra" => peer::dijkstra(&start, steps, is_goal).unwrap().1,
            "A*" => peer::astar(&start, steps, estimate, is_goal).unwrap().1,
            _ => peer::idastar(&start, steps, estimate, is_goal).unwrap().1,
        };
        macro_rules! ours {
            ($search:expr) => {
                || match algorithm {
                    "breadth-first" => length($search.breadth_first()),
                    "both ends" => length($search.bidirectional(goal, &problem)),
                    "all distances" => $search.distances().unwrap().states.len() as u32,
                    "Dijkstra" => cost($search.dijkstra()),
                    "A*" => cost($search.a_star()),
                    _ => cost(Search::new(&problem, start).ida_star()),
                }
            };
        }
        compare(&format!("{name}, {algorithm}"), ours!(Search::new(&problem, start)), theirs);
        if let Some(ranks) = world.ranks() {
            let dense = || Search::new(&problem, start).dense(ranks, |&state| world.rank(state));
            compare(&format!("{name}, {algorithm}, dense"), ours!(dense()), theirs);
        }
    }
}

/// A sliding puzzle of four bits a cell, with Manhattan distance.
struct Tiles {
    start: u64,
    cells: usize,
    neighbours: Vec<Vec<u32>>,
    distance: [[u8; 16]; 16],
}

impl Tiles {
    fn new(side: usize, tiles: &[u64]) -> Self {
        let apart = |a: usize, b: usize| {
            ((a / side).abs_diff(b / side) + (a % side).abs_diff(b % side)) as u8
        };
        let cells = side * side;
        let beside = |cell| {
            (0..cells).filter(|&other| apart(cell, other) == 1).map(|other| other as u32).collect()
        };
        let distance = std::array::from_fn(|cell| {
            std::array::from_fn(|tile| if tile == 0 { 0 } else { apart(cell, tile) })
        });
        Self {
            start: Self::pack(tiles.iter().copied()),
            cells,
            neighbours: (0..cells).map(beside).collect(),
            distance,
        }
    }

    fn pack(tiles: impl DoubleEndedIterator<Item = u64>) -> u64 {
        tiles.rev().fold(0, |board, tile| board << 4 | tile)
    }
}

impl World for Tiles {
    type State = u64;

    fn ends(&self) -> (u64, u64) {
        (self.start, Self::pack(0..self.cells as u64))
    }

    fn steps(&self, board: u64) -> impl Iterator<Item = (u64, u32)> {
        const ONES: u64 = u64::MAX / 15;
        let blank = (board.wrapping_sub(ONES) & !board & (ONES << 3)).trailing_zeros() / 4;
        self.neighbours[blank as usize].iter().map(move |cell| {
            let tile = board >> (4 * cell) & 15;
            (board ^ tile << (4 * cell) ^ tile << (4 * blank), 1)
        })
    }

    fn estimate(&self, board: u64) -> u32 {
        (0..self.cells)
            .map(|cell| u32::from(self.distance[cell][(board >> (4 * cell)) as usize % 16]))
            .sum()
    }
}

/// A square map with a wall around it and on a fifth of its cells. Entering a cell costs 1 to 9.
struct Terrain {
    side: u32,
    costs: Vec<u8>,
}

impl Terrain {
    fn new(side: u32) -> Self {
        let mut random = Random::new(side.into());
        let cost = |cell: u32| {
            let (x, y) = (cell % side, cell / side);
            let margin = x.min(y).min(side - 1 - x).min(side - 1 - y);
            if margin == 0 || (margin > 1 && random.below(5) == 0) {
                0
            } else {
                1 + random.below(9) as u8
            }
        };
        Self { side, costs: (0..side * side).map(cost).collect() }
    }
}

impl World for Terrain {
    type State = (u32, u32);

    fn ends(&self) -> (Self::State, Self::State) {
        ((1, 1), (self.side - 2, self.side - 2))
    }

    fn steps(&self, (x, y): Self::State) -> impl Iterator<Item = (Self::State, u32)> {
        let around = [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)];
        around
            .into_iter()
            .map(|cell| (cell, self.costs[self.rank(cell)].into()))
            .filter(|&(_, cost)| cost > 0)
    }

    fn estimate(&self, (x, y): Self::State) -> u32 {
        2 * (self.side - 2) - x - y
    }

    fn ranks(&self) -> Option<usize> {
        Some(self.costs.len())
    }

    fn rank(&self, (x, y): Self::State) -> usize {
        (y * self.side + x) as usize
    }
}

fn backtracking_threads() {
    const SIDE: u32 = 13;
    let attacks = |placed: &[u32], column: u32| {
        placed
            .iter()
            .rev()
            .zip(1..)
            .any(|(&other, rows)| other == column || other.abs_diff(column) == rows)
    };
    let queens = choices(
        |placed: &Vec<u32>, offer| {
            (0..SIDE).filter(|&column| !attacks(placed, column)).for_each(offer)
        },
        |placed, &column| placed.push(column),
        |placed, _| placed.truncate(placed.len() - 1),
        |placed| placed.len() == SIDE as usize,
    );
    let count = |threads| {
        with_threads(threads, || {
            best(|| Backtrack::new(&queens, Vec::new()).count().unwrap().count)
        })
    };
    let ((one, alone), (two, together)) = (count(1), count(2));
    assert_eq!((alone, together), (73_712, 73_712));
    row("backtracking count, two threads", two, "one thread", one, None);
}

fn main() {
    let all = ["breadth-first", "both ends", "all distances", "Dijkstra", "A*", "IDA*"];
    contest("8-puzzle, 31 moves", &Tiles::new(3, &[8, 0, 6, 5, 4, 7, 2, 3, 1]), &all);
    let fifteen = Tiles::new(4, &[14, 1, 9, 6, 4, 8, 12, 5, 7, 2, 3, 0, 10, 11, 13, 15]);
    contest("15-puzzle, 45 moves", &fifteen, &all[4..]);
    contest("terrain 40x40", &Terrain::new(40), &all[..5]);
    contest("terrain 1500x1500", &Terrain::new(1500), &all[..5]);
    if wanted("backtracking") {
        backtracking_threads();
    }
}
