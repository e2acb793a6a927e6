//! Breadth-first search on two threads, beside one thread and `pathfinding`.

use std::hint::black_box;

use treewise::search::{Search, moves};
use treewise_bench::{best, row, with_threads};

use crate::contest::theirs;
use crate::worlds::{Robot, Terrain, Tiles, World};

/// A world whose moves take a few hundred nanoseconds to list.
struct Costly<W>(W);

impl<W: World> World for Costly<W> {
    type State = W::State;

    fn ends(&self) -> (W::State, W::State) {
        self.0.ends()
    }

    fn steps(&self, state: W::State) -> impl Iterator<Item = (W::State, u32)> {
        black_box((0..300).fold(black_box(1_u64), |bits, _| (bits ^ bits >> 7).wrapping_mul(33)));
        self.0.steps(state)
    }

    fn estimate(&self, state: W::State) -> u32 {
        self.0.estimate(state)
    }
}

fn race<W: World<State: Send + Sync> + Sync>(name: &str, world: &W) {
    let (start, goal) = world.ends();
    let steps = |&state: &W::State| world.steps(state).map(|(next, _)| ((), next));
    let problem = moves(steps).goal(|&state| state == goal);
    for algorithm in ["breadth-first", "all distances"] {
        let ours = || match (Search::new(&problem, start), algorithm) {
            (search, "all distances") => search.par_distances().unwrap().states.len() as u32,
            (search, _) => search.par_breadth_first().unwrap().path.unwrap().states.len() as u32,
        };
        let (peer, expected) = best(|| theirs(world, algorithm));
        let [one, two] = [1, 2].map(|threads| with_threads(threads, || best(ours)));
        assert_eq!([one.1, two.1], [expected; 2], "{name}, {algorithm}");
        let case = format!("{name}, {algorithm}, two threads");
        row(&case, two.0, "one thread", one.0, Some(1.6));
        row(&case, two.0, "pathfinding", peer, Some(2.0));
    }
}

pub fn on_two_threads() {
    let eight = || Tiles::new(3, &[8, 0, 6, 5, 4, 7, 2, 3, 1]);
    race("8-puzzle, 181,000 states", &eight());
    race("8-puzzle, costly moves", &Costly(eight()));
    race("robot, 300,000 states", &Robot(Terrain::new(310, 0)));
    race("robot, costly moves, 100,000 states", &Costly(Robot(Terrain::new(180, 0))));
    race("terrain, 1.8 million states", &Terrain::new(1500, 1500));
}
