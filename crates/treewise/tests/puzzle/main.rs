//! Sliding puzzles, checked against breadth-first search over plain lists of tiles.

mod boards;
mod budgets;
mod cache;
mod explanations;
mod optimal;
mod oracle;
mod quick;

use treewise::puzzle::{Board, Method, Puzzle, Size, Solution, Solver};
use treewise::{Control, Random};

fn size(text: &str) -> Size {
    text.parse().unwrap()
}

fn puzzle(start: &str, goal: &str) -> Puzzle {
    Puzzle::parse(start, Some(goal), None).unwrap()
}

/// Any arrangement of the tiles, with the blank anywhere.
fn random_board(size: Size, random: &mut Random) -> Board {
    let mut tiles: Vec<u16> = (0..size.cells() as u16).collect();
    random.shuffle(&mut tiles);
    Board::new(size, tiles).unwrap()
}

/// A puzzle whose start is a random walk of `steps` moves from `goal`.
fn walked(goal: Board, steps: usize, random: &mut Random) -> Puzzle {
    let (mut tiles, mut before) = (goal.tiles().to_vec(), Vec::new());
    for _ in 0..steps {
        let mut next = oracle::neighbours(goal.size(), &tiles);
        next.retain(|(_, board)| *board != before);
        before = std::mem::replace(&mut tiles, next.swap_remove(random.below(next.len())).1);
    }
    Puzzle::new(Board::new(goal.size(), tiles).unwrap(), goal).unwrap()
}

/// The solution, after checking that it leads to the goal.
#[track_caller]
fn solve(solver: &Solver, puzzle: &Puzzle, method: Method) -> Solution {
    let solution = solver.solve(puzzle, method, &Control::new()).unwrap().solution().unwrap();
    let replay = puzzle.replay(&solution.moves, |_, _| {}).unwrap();
    assert!(replay.solved && replay.length == solution.length, "{puzzle:?}");
    assert_eq!(solution.optimal, solution.length == solution.lower_bound);
    solution
}

fn with_tables(tiles: usize) -> Solver {
    Solver::new(None).table_tiles(tiles).unwrap()
}

fn with_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
