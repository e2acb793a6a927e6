//! Exact cover.

mod problem;

use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};
use pythonize::pythonize;
use treewise::cover::{Asked, Names, Obstacle, Outcome, Search, Solutions};
use treewise::shard::Shard;
use treewise::{Control, Error};

use self::problem::CoverProblem;
use crate::error::Result;
use crate::explanation::Explanation;
use crate::run::Budget;

/// A problem of at most this many entries is first searched on the calling thread, for so many
/// nodes. Waking another thread takes longer than solving a Sudoku.
const SMALL_ENTRIES: usize = 20_000;
const FEW_NODES: u64 = 1000;
/// The solutions that become Python objects together.
const TAKEN: usize = 4096;

/// The labels of a solution's options; or the sentence and the fields of a proof.
#[derive(IntoPyObject)]
enum Answer<'py> {
    Solved(Bound<'py, PyList>),
    Impossible((String, Bound<'py, PyAny>)),
}

#[pyclass(frozen)]
pub struct CoverSearch {
    problem: Py<CoverProblem>,
    search: Search,
    is_small: bool,
}

impl CoverSearch {
    fn run<T: Send>(
        &self,
        py: Python<'_>,
        budget: Budget,
        work: fn(&Search, &Control) -> treewise::Result<T>,
    ) -> Result<T> {
        let control = budget.control()?;
        if self.is_small && budget.1.is_none_or(|threads| threads == 1) {
            match work(&self.search.clone().alone(), &control.clone().max_nodes(FEW_NODES)) {
                Err(Error::GaveUp(_)) => {}
                outcome => return Ok(outcome?),
            }
        }
        budget.run_under(py, &control, |control| work(&self.search, control))
    }

    fn answer<'py>(&self, py: Python<'py>, outcome: Outcome) -> Result<Answer<'py>> {
        let problem = self.problem.get();
        let labels = |options: &[usize]| {
            let labels = options.iter().map(|&option| problem.label(py, option));
            PyList::new(py, labels.collect::<PyResult<Vec<_>>>()?)
        };
        let obstacle = match outcome {
            Outcome::Solved { options } => return Ok(Answer::Solved(labels(&options)?)),
            Outcome::Impossible(obstacle) => obstacle,
        };
        let proof = pythonize(py, &obstacle)?;
        if let Ok(item) = proof.get_item("item") {
            proof.set_item("item", problem.items.bind(py).get_item(item.extract()?)?)?;
        }
        if let Obstacle::Clash { options, .. } = obstacle {
            proof.set_item("options", labels(&options)?)?;
        }
        Ok(Answer::Impossible((obstacle.worded(problem), proof)))
    }
}

#[pymethods]
impl CoverSearch {
    #[new]
    fn new(
        problem: Py<CoverProblem>,
        forced: Vec<usize>,
        shard: Option<(u64, u64)>,
    ) -> Result<Self> {
        let matrix = problem.get().matrix.clone();
        let is_small = matrix.entries() + matrix.items() <= SMALL_ENTRIES && shard.is_none();
        let shard = shard.map_or(Ok(Shard::WHOLE), |(index, count)| Shard::new(index, count))?;
        Ok(Self { problem, search: Search::new(matrix).force(forced)?.shard(shard), is_small })
    }

    fn job(&self) -> String {
        self.search.job()
    }

    fn count(&self, py: Python<'_>, budget: Budget) -> Result<u64> {
        self.run(py, budget, Search::count)
    }

    fn count_shard<'py>(&self, py: Python<'py>, budget: Budget) -> Result<Bound<'py, PyAny>> {
        Ok(pythonize(py, &self.run(py, budget, Search::count_shard)?)?)
    }

    fn solve<'py>(&self, py: Python<'py>, budget: Budget) -> Result<Answer<'py>> {
        self.answer(py, self.run(py, budget, Search::solve)?)
    }

    /// None where the budget ran out first.
    fn solve_each<'py>(
        &self,
        py: Python<'py>,
        batch: Vec<Vec<usize>>,
        budget: Budget,
    ) -> Result<Vec<Option<Answer<'py>>>> {
        let outcomes = budget.run(py, |control| Ok(self.search.solve_each(&batch, control)))?;
        let answer = |outcome| match outcome {
            Err(Error::GaveUp(_)) => Ok(None),
            outcome => self.answer(py, outcome?).map(Some),
        };
        outcomes.into_iter().map(answer).collect()
    }

    fn solutions(
        &self,
        py: Python<'_>,
        limit: Option<u64>,
        budget: Budget,
    ) -> Result<CoverSolutions> {
        let all = self.search.solutions();
        let solutions = if let Some(limit) = limit { all.limit(limit) } else { all };
        let (problem, control) = (self.problem.clone_ref(py), budget.control()?);
        Ok(CoverSolutions { problem, solutions, budget, control })
    }

    fn estimate<'py>(
        &self,
        py: Python<'py>,
        probes: Option<u64>,
        seed: u64,
        budget: Budget,
    ) -> Result<(Bound<'py, PyAny>, f64)> {
        let (estimate, seconds) = budget.run(py, |control| {
            let estimate = self.search.estimate(probes, seed, control)?;
            Ok((estimate, self.search.seconds(&estimate, control)?))
        })?;
        Ok((pythonize(py, &estimate)?, seconds))
    }

    fn explain(&self, py: Python<'_>, limit: Option<u64>, budget: Budget) -> Result<Explanation> {
        let names: &(dyn Names + Sync) = self.problem.get();
        let explain = |control: &_| self.search.explain(names, Asked::Solutions(limit), control);
        budget.run(py, explain).map(Explanation)
    }
}

#[pyclass]
pub struct CoverSolutions {
    problem: Py<CoverProblem>,
    solutions: Solutions,
    budget: Budget,
    control: Control,
}

#[pymethods]
impl CoverSolutions {
    /// Some more solutions, or none if there are no more.
    fn take<'py>(&mut self, py: Python<'py>) -> Result<Vec<Bound<'py, PyTuple>>> {
        if !self.solutions.is_waiting() {
            self.budget
                .run_under(py, &self.control, |control| self.solutions.find_more(control))?;
        }
        let (problem, mut found, mut labels) = (self.problem.get(), Vec::new(), Vec::new());
        while found.len() < TAKEN
            && let Some(options) = self.solutions.next_found()
        {
            for &option in options {
                labels.push(problem.label(py, option as usize)?);
            }
            found.push(PyTuple::new(py, labels.drain(..))?);
        }
        Ok(found)
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<CoverProblem>()?;
    module.add_class::<CoverSearch>()?;
    module.add_class::<CoverSolutions>()
}
