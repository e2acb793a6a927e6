//! N-Queens.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};
use pythonize::{depythonize, pythonize};
use treewise::queens::{self, Board, Completion, Completions, CountOptions, Obstacle, Square};
use treewise::shard::{self, Shard, ShardCount};

use crate::combinatorics::Big;
use crate::error::{Result, bad_input};
use crate::explanation::Explanation;
use crate::run::Budget;

/// Up to this size the library counts on the calling thread, in under a millisecond.
const TINY: usize = 10;

/// The count, or the result of a `shard`.
#[pyfunction]
pub fn count_queens<'py>(
    py: Python<'py>,
    board: &QueensBoard,
    unique: bool,
    shard: Option<(u64, u64)>,
    checkpoint: Option<PathBuf>,
    budget: Budget,
) -> Result<Bound<'py, PyAny>> {
    let options = CountOptions {
        unique,
        shard: shard.map_or(Ok(Shard::WHOLE), |(index, count)| Shard::new(index, count))?,
        checkpoint,
        ..Default::default()
    };

    let counted = budget.run_unless(board.is_tiny(), py, |control| {
        queens::count_completions(&board.0, &options, control)
    })?;
    Ok(match shard {
        Some(_) => pythonize(py, &counted)?,
        None => Big(counted.count).into_pyobject(py)?,
    })
}

#[pyfunction]
pub fn merge(parts: &Bound<'_, PyAny>) -> Result<Big> {
    let parts: Vec<ShardCount> =
        depythonize(parts).map_err(|cause| bad_input(format!("not a shard's result: {cause}")))?;
    Ok(Big(shard::merge(&parts)?.count))
}

#[pyfunction]
pub fn explain_queens(
    py: Python<'_>,
    n: usize,
    limit: Option<u64>,
    budget: Budget,
) -> Result<Explanation> {
    budget.run(py, |control| queens::explain_search_within(n, limit, control)).map(Explanation)
}

#[pyclass]
pub struct QueensSolutions {
    solutions: Completions,
    tiny: bool,
}

#[pymethods]
impl QueensSolutions {
    #[new]
    fn new(board: &QueensBoard, unique: bool) -> Result<Self> {
        Ok(Self { solutions: Completions::new(&board.0, unique)?, tiny: board.is_tiny() })
    }

    /// The next `count` solutions, or as many as are left.
    fn take<'py>(
        &mut self,
        py: Python<'py>,
        count: usize,
        budget: Budget,
    ) -> Result<Vec<Bound<'py, PyTuple>>> {
        let found: Vec<_> = budget.run_unless(self.tiny, py, |control| {
            std::iter::from_fn(|| self.solutions.next_within(control).transpose())
                .take(count)
                .collect()
        })?;
        Ok(found.into_iter().map(|columns| PyTuple::new(py, columns)).collect::<PyResult<_>>()?)
    }
}

/// The sentence and the fields of a proof.
type Proof<'py> = (String, Bound<'py, PyAny>);

fn proof<'py>(py: Python<'py>, obstacle: &Obstacle) -> Result<Proof<'py>> {
    Ok((obstacle.to_string(), pythonize(py, obstacle)?))
}

#[pyclass(frozen)]
pub struct QueensBoard(Arc<Board>);

impl QueensBoard {
    /// Whether counting and listing stay on the calling thread.
    fn is_tiny(&self) -> bool {
        self.0.size <= TINY && self.0.queens.is_empty() && self.0.blocked.is_empty()
    }
}

#[pymethods]
impl QueensBoard {
    #[new]
    fn new(size: usize, queens: Vec<[u32; 2]>, blocked: Vec<[u32; 2]>) -> Self {
        let squares = |pairs: Vec<[u32; 2]>| {
            pairs.into_iter().map(|[row, column]| Square::new(row, column)).collect()
        };
        Self(Board { size, queens: squares(queens), blocked: squares(blocked) }.into())
    }

    #[staticmethod]
    fn parse(text: &str) -> Result<Self> {
        Ok(Self(Board::parse(text.as_bytes())?.into()))
    }

    #[staticmethod]
    fn from_columns(columns: Vec<u32>) -> Self {
        Self(Board::from_columns(&columns).into())
    }

    fn solve<'py>(
        &self,
        py: Python<'py>,
        seed: u64,
        budget: Budget,
    ) -> Result<(Vec<u32>, Option<Proof<'py>>)> {
        let board = self.0.clone();
        let is_tiny = board.size <= TINY;
        let solve = move |control: &_| queens::solve(&board, seed, control);
        match if is_tiny { solve(&budget.control()?)? } else { budget.run_owned(py, solve)? } {
            Completion::Solved { columns } => Ok((columns, None)),
            Completion::Impossible(obstacle) => Ok((Vec::new(), Some(proof(py, &obstacle)?))),
        }
    }

    fn check<'py>(&self, py: Python<'py>) -> Result<Option<Proof<'py>>> {
        py.detach(|| self.0.check())?.obstacle.map(|obstacle| proof(py, &obstacle)).transpose()
    }

    /// Whether each row's column is a solution. If not, `check` tells why.
    #[staticmethod]
    fn is_solution(columns: &Bound<'_, PyList>) -> bool {
        let mut numbers = Vec::with_capacity(columns.len());
        numbers.extend(columns.iter().map(|column| column.extract().unwrap_or(0)));
        queens::check(&numbers).is_ok_and(|verdict| verdict.valid)
    }

    /// How it is solved with `seed`; or, without one, why it is a solution or not.
    fn explain(&self, py: Python<'_>, seed: Option<u64>, budget: Budget) -> Result<Explanation> {
        let explained = budget.run(py, |control| match seed {
            Some(seed) => Ok(queens::explain_solve(&self.0, seed, control)?.1),
            None => queens::explain_check(&self.0),
        });
        explained.map(Explanation)
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<QueensBoard>()?;
    module.add_class::<QueensSolutions>()?;
    module.add_function(wrap_pyfunction!(count_queens, module)?)?;
    module.add_function(wrap_pyfunction!(explain_queens, module)?)?;
    module.add_function(wrap_pyfunction!(merge, module)?)
}
