use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use pythonize::pythonize;
use treewise::control::Stop;
use treewise::puzzle::{self, Board, Method, Solver, Visited};
use treewise::{Control, Error, Random};

use crate::error::{Result, bad_input};
use crate::explanation::Explanation;
use crate::run::Budget;

/// One solver a process, so that its tables outlive a call. A forked child starts anew, because
/// a thread of its parent may have held the old one's locks.
fn solver() -> Arc<Solver> {
    static SOLVER: Mutex<Option<(u32, Arc<Solver>)>> = Mutex::new(None);
    let mut slot = SOLVER.lock().expect("nothing panics under this lock");
    let process = std::process::id();
    slot.take_if(|(owner, _)| *owner != process);
    slot.get_or_insert_with(|| (process, Arc::new(Solver::new(puzzle::default_cache())))).1.clone()
}

fn method(name: &str) -> Result<Method> {
    Ok(match name {
        "auto" => Method::Auto,
        "optimal" => Method::Optimal,
        "quick" => Method::Quick,
        "breadth-first" => Method::BreadthFirst(Visited::Hashed),
        "breadth-first-dense" => Method::BreadthFirst(Visited::Dense),
        _ => {
            return Err(bad_input(format!(
                "{name:?} is no method; use auto, optimal, quick, breadth-first or breadth-first-dense"
            )));
        }
    })
}

/// Breadth-first search gives up at its memory limit, rather than fill the machine.
fn limited(control: &Control, method: Method) -> Control {
    match method {
        Method::BreadthFirst(_) => control.clone().max_memory(puzzle::MAX_VISITED_BYTES),
        _ => control.clone(),
    }
}

fn parse(start: &str, goal: Option<&str>, size: Option<&str>) -> treewise::Result<puzzle::Puzzle> {
    puzzle::Puzzle::parse(start, goal, size.map(str::parse).transpose()?)
}

fn rows(board: &Board) -> Vec<Vec<u16>> {
    board.tiles().chunks(board.size().columns()).map(<[u16]>::to_vec).collect()
}

#[pyclass(frozen)]
pub struct Puzzle(puzzle::Puzzle);

#[pymethods]
impl Puzzle {
    #[new]
    fn new(start: &str, goal: Option<&str>, size: Option<&str>) -> Result<Self> {
        Ok(Self(parse(start, goal, size)?))
    }

    /// A puzzle that is already solved.
    #[staticmethod]
    fn at_goal(goal: Option<&str>, size: Option<&str>) -> Result<Self> {
        let goal = match (goal, size.map(str::parse).transpose()?) {
            (Some(goal), size) => Board::parse(goal, size)?,
            (None, Some(size)) => Board::ordered(size),
            (None, None) => return Err(bad_input("give a size or a goal")),
        };
        Ok(Self(puzzle::Puzzle::new(goal.clone(), goal)?))
    }

    fn scramble(&self, seed: Option<u64>) -> Vec<Vec<u16>> {
        let mut random = Random::new(seed.unwrap_or_else(Random::fresh_seed));
        rows(puzzle::Puzzle::scramble(self.0.goal().clone(), &mut random).start())
    }

    fn distances(&self, py: Python<'_>, budget: Budget) -> Result<Vec<u64>> {
        budget.run(py, |control| puzzle::count_by_distance(self.0.goal(), control))
    }

    /// Whether `moves` solve it, the tiles that slide, and the board that they end on.
    fn replay(&self, moves: &str) -> Result<(bool, Vec<u16>, Vec<Vec<u16>>)> {
        let mut tiles = Vec::new();
        let replay = self.0.replay(moves, |tile, _| tiles.push(tile))?;
        Ok((replay.solved, tiles, rows(&replay.board)))
    }

    fn explain(&self, py: Python<'_>, method: &str, budget: Budget) -> Result<Explanation> {
        let method = self::method(method)?;
        Ok(Explanation(
            budget
                .run(py, |control| puzzle::explain(&self.0, method, &limited(control, method)))?
                .1,
        ))
    }
}

/// After Ctrl-C nobody wants the other answers. After a timeout each still gets its lower bound.
fn not_cancelled(control: &Control) -> treewise::Result<()> {
    match control.check() {
        Err(Stop::Cancelled) => Err(Stop::Cancelled.into()),
        _ => Ok(()),
    }
}

/// Each outcome's sentence and fields. A refused puzzle has the outcome `input` or `limit`.
#[pyfunction]
pub fn solve_puzzles<'py>(
    py: Python<'py>,
    written: Vec<(String, Option<String>, Option<String>)>,
    method: &str,
    budget: Budget,
) -> Result<Vec<(String, Bound<'py, PyAny>)>> {
    let (method, solver) = (self::method(method)?, solver());
    let outcomes: Vec<_> = budget.run(py, |control| {
        let mut outcomes = Vec::with_capacity(written.len());
        let mut puzzles = Vec::with_capacity(written.len());
        let mut readings = Vec::with_capacity(written.len());
        for (start, goal, size) in &written {
            not_cancelled(control)?;
            let read = parse(start, goal.as_deref(), size.as_deref());
            readings.push(read.map(|puzzle| puzzles.push(puzzle)));
        }
        let limited = limited(control, method);
        let mut solved = solver.solve_all(&puzzles, method, &limited);
        for reading in readings {
            not_cancelled(control)?;
            outcomes.push(reading.and_then(|()| solved.next().expect("one for each puzzle")));
        }
        Ok(outcomes)
    })?;
    let refusal = |outcome, kind, cause| {
        Ok((cause, pythonize(py, &serde_json::json!({ "outcome": outcome, "kind": kind }))?))
    };
    let convert = |outcome: treewise::Result<puzzle::Outcome>| match outcome {
        Ok(outcome) => Ok((outcome.to_string(), pythonize(py, &outcome)?)),
        Err(Error::Input(cause)) => {
            refusal("input", cause.kind().name(), crate::error::worded(&cause))
        }
        Err(Error::Limit(cause)) => refusal("limit", "invalid", cause),
        Err(other) => Err(other.into()),
    };
    outcomes.into_iter().map(|outcome| convert(py.check_signals().map(|()| outcome)?)).collect()
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Puzzle>()?;
    module.add_function(wrap_pyfunction!(solve_puzzles, module)?)
}
