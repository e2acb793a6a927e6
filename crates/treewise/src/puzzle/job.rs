//! The work on one puzzle, which pauses between two iterations when larger tables would pay.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::board::Move;
use super::heuristics::Heuristic;
use super::level::Level;
use super::linear_conflict::Position;
use super::pattern_database::{Family, IdaStar, MAX_TILES};
use super::{Method, Outcome, Puzzle, Solver, breadth_first, quick};
use crate::{Control, Error, Observer, Result, Unobserved};

/// An iteration tries about this many times the boards of the iteration before it.
const GROWTH: u64 = 6;

/// A node without tables takes as long as about this many with them.
const PLAIN_NODE_COST: u64 = 2;

/// A request for better tables than those of `tiles`.
pub struct Pause {
    family: Family,
    tiles: usize,
    foreseen: u64,
}

pub enum Progress {
    Done(Result<Outcome>),
    Paused(Pause),
}

pub struct Job<'a> {
    solver: &'a Solver,
    puzzle: &'a Puzzle,
    method: Method,
    control: &'a Control,
    /// It is proven that no solution is shorter.
    bound: usize,
    /// The cost of the next iteration, and the size of the tables for which it was foreseen.
    expected: u64,
    tiles: usize,
    may_pause: bool,
}

impl<'a> Job<'a> {
    pub fn new(
        solver: &'a Solver,
        puzzle: &'a Puzzle,
        method: Method,
        control: &'a Control,
    ) -> Self {
        Self { solver, puzzle, method, control, bound: 0, expected: 0, tiles: 0, may_pause: true }
    }

    /// Works until it is done or wants tables. `waiting` more boards follow this one.
    pub fn advance(&mut self, waiting: usize, observer: &mut impl Observer<Level>) -> Progress {
        self.work(waiting, observer).unwrap_or_else(|error| Progress::Done(self.fail(error)))
    }

    /// Gets the tables that it paused for. Returns its answer if that fails.
    pub fn upgrade(&mut self, Pause { family, tiles, foreseen }: Pause) -> Option<Result<Outcome>> {
        let upgraded = self.solver.store.upgrade(family, tiles, foreseen, self.control);
        upgraded.map(|possible| self.may_pause = possible).err().map(|error| self.fail(error))
    }

    fn fail(&self, error: Error) -> Result<Outcome> {
        match error {
            Error::GaveUp(cause) => Ok(Outcome::GaveUp { cause, lower_bound: self.bound }),
            error => Err(error),
        }
    }

    fn work(&mut self, waiting: usize, observer: &mut impl Observer<Level>) -> Result<Progress> {
        if let Some(proof) = self.puzzle.unsolvable() {
            return Ok(Progress::Done(Ok(Outcome::Unsolvable(proof))));
        }
        if let Some(moves) = self.look_up(observer) {
            return Ok(Progress::Done(Ok(Outcome::solved(&moves, moves.len()))));
        }
        let position = Position::new(self.puzzle);
        self.bound = self.bound.max(position.estimate());
        self.control.check()?;
        let moves = match self.method {
            Method::BreadthFirst(visited) => {
                let (moves, levels) =
                    breadth_first::solve(self.puzzle, visited, &mut Unobserved, self.control)?;
                for (moves, boards) in levels.into_iter().enumerate() {
                    observer.observe(Level { moves, boards, table_tiles: 0 });
                }
                self.bound = moves.len();
                moves
            }
            method if method.proves(position.size) => {
                return self.deepen(&position, waiting, observer);
            }
            _ => quick::solve(&position, &mut self.bound, self.control, observer)?,
        };
        Ok(Progress::Done(Ok(Outcome::solved(&moves, self.bound))))
    }

    /// A shortest solution straight from the tables, if they are exact.
    fn look_up(&self, observer: &mut impl Observer<Level>) -> Option<Vec<Move>> {
        let Self { solver, puzzle, method, control, .. } = *self;
        let is_small = puzzle.goal.size.cells() <= MAX_TILES + 1;
        if !(is_small && matches!(method, Method::Auto | Method::Optimal))
            || control.check().is_err()
        {
            return None;
        }
        let (family, symmetry) = Family::of(&puzzle.goal)?;
        let heuristic = solver.store.heuristic(family);
        let moves = heuristic.tables.as_ref()?.walk_home(puzzle, &symmetry)?;
        let boards = moves.len() as u64;
        solver.nodes.fetch_add(boards, Relaxed);
        observer.observe(Level { moves: moves.len(), boards, table_tiles: heuristic.tiles() });
        Some(moves)
    }

    /// Iterations of IDA*, with whatever tables there are.
    fn deepen(
        &mut self,
        position: &Position,
        waiting: usize,
        observer: &mut impl Observer<Level>,
    ) -> Result<Progress> {
        let (store, control) = (&self.solver.store, self.control);
        let family = Family::of(&self.puzzle.goal).filter(|_| self.bound > 0);
        let heuristic = family.map(|(family, _)| store.heuristic(family)).unwrap_or_default();
        let Heuristic { tables, spent, solved, .. } = &*heuristic;
        let search = (tables.as_ref().zip(family))
            .map(|(tables, (_, symmetry))| IdaStar::new(tables, self.puzzle, &symmetry, store.simd))
            .transpose()?;
        self.bound = self.bound.max(search.as_ref().map_or(0, IdaStar::estimate));
        if heuristic.tiles() != self.tiles {
            (self.tiles, self.expected) = (heuristic.tiles(), self.expected / GROWTH);
        }
        loop {
            if let Some((family, _)) = family.filter(|_| self.may_pause)
                && let Some(foreseen) = heuristic.outgrown(self.expected, waiting)
            {
                return Ok(Progress::Paused(Pause { family, tiles: self.tiles, foreseen }));
            }
            let (found, boards, cost) = match &search {
                Some(search) if self.bound <= IdaStar::MAX_BOUND => {
                    let nodes = AtomicU64::new(0);
                    let found = search.iteration(
                        self.bound,
                        self.expected,
                        self.solver.is_parallel,
                        &nodes,
                        control,
                    );
                    (found, nodes.into_inner(), 1)
                }
                _ => {
                    if family.is_none() {
                        control.report("fewest moves still possible", self.bound as u64, None);
                    }
                    let mut meter = control.meter();
                    (position.iteration(self.bound, &mut meter), meter.nodes(), PLAIN_NODE_COST)
                }
            };
            self.solver.nodes.fetch_add(boards, Relaxed);
            spent.fetch_add(boards * cost, Relaxed);
            observer.observe(Level { moves: self.bound, boards, table_tiles: self.tiles });
            if let Some(moves) = found? {
                solved.fetch_add(1, Relaxed);
                return Ok(Progress::Done(Ok(Outcome::solved(&moves, self.bound))));
            }
            self.bound += 2;
            self.expected = boards * cost * GROWTH;
        }
    }
}
