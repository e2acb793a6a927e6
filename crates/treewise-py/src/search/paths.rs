use std::cell::Cell;
use std::hash::{Hash, Hasher};

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt, PyList, PyTuple};
use pythonize::pythonize;
use treewise::Control;
use treewise::search::{Algorithm, Problem, Search};

use super::{budget, each, holds, keep_going, label};
use crate::error::{Failure, Result, bad_input};
use crate::explanation::Explanation;

type Object<'py> = Bound<'py, PyAny>;

#[derive(Clone)]
struct State<'a, 'py> {
    hash: isize,
    object: Object<'py>,
    /// Where an exception from `==` waits, since `PartialEq` cannot fail.
    failure: &'a Cell<Option<PyErr>>,
}

impl PartialEq for State<'_, '_> {
    fn eq(&self, other: &Self) -> bool {
        let equal = || {
            self.object
                .eq(&other.object)
                .map_err(|error| self.failure.set(Some(error)))
                .unwrap_or(false)
        };
        self.hash == other.hash && (self.object.is(&other.object) || equal())
    }
}

impl Eq for State<'_, '_> {}

impl Hash for State<'_, '_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.hash.hash(hasher);
    }
}

/// The problem, as Python passes it.
#[derive(Clone, FromPyObject)]
#[pyo3(from_item_all)]
pub struct Callables<'py> {
    successors: Object<'py>,
    is_goal: Object<'py>,
    heuristic: Option<Object<'py>>,
    labelled: bool,
    weighted: bool,
}

struct PythonProblem<'a, 'py> {
    callables: Callables<'py>,
    failure: &'a Cell<Option<PyErr>>,
    control: &'a Control,
}

impl<'a, 'py> PythonProblem<'a, 'py> {
    fn state(&self, object: Object<'py>) -> PyResult<State<'a, 'py>> {
        Ok(State { hash: object.hash()?, object, failure: self.failure })
    }
}

impl<'a, 'py> Problem for PythonProblem<'a, 'py> {
    type State = State<'a, 'py>;
    /// The label and the cost, where there are any.
    type Move = (Option<Object<'py>>, Option<Object<'py>>);
    type Cost = f64;
    type Error = Failure;

    fn moves(
        &self,
        state: &Self::State,
        mut visit: impl FnMut(Self::Move, Self::State, f64),
    ) -> Result<()> {
        self.failure.take().map_or(Ok(()), Err)?;
        keep_going(state.object.py(), self.control)?;
        let Callables { ref successors, labelled, weighted, .. } = self.callables;
        let mut successors = successors.call1((&state.object,))?;
        if weighted
            && !labelled
            && !successors.is_exact_instance_of::<PyList>()
            && let Ok(costs) = successors.cast::<PyDict>()
        {
            successors = costs.items().into_any();
        }
        each(&successors, self.control, |successor| {
            let (label, next, cost) = match (labelled, weighted) {
                (false, false) => (None, successor, None),
                (true, false) => {
                    let [label, next] = fields(&successor, "(move, state)")?;
                    (Some(label), next, None)
                }
                (false, true) => {
                    let [next, cost] = fields(&successor, "(state, cost)")?;
                    (None, next, Some(cost))
                }
                (true, true) => {
                    let [label, next, cost] = fields(&successor, "(move, state, cost)")?;
                    (Some(label), next, Some(cost))
                }
            };
            let step = cost.as_ref().map_or(Ok(1.0), amount)?;
            visit((label, cost), self.state(next)?, step);
            Ok(())
        })
    }

    fn is_goal(&self, state: &Self::State) -> Result<bool> {
        Ok(holds(&self.callables.is_goal, &state.object)?)
    }

    fn estimate(&self, state: &Self::State) -> Result<f64> {
        let Some(heuristic) = &self.callables.heuristic else { return Ok(0.0) };
        Ok(amount(&heuristic.call1((&state.object,))?)?)
    }
}

/// An integer is read as one, which spares Python making a float of it.
fn amount(number: &Object<'_>) -> PyResult<f64> {
    match number.cast_exact::<PyInt>().map(|whole| whole.extract::<i64>()) {
        Ok(Ok(whole)) => Ok(whole as f64),
        _ => number.extract(),
    }
}

/// The fields of a successor, which must be a tuple or a list of this `shape`.
#[inline(always)]
fn fields<'py, const N: usize>(successor: &Object<'py>, shape: &str) -> PyResult<[Object<'py>; N]> {
    let of_tuple = |tuple: &Bound<'py, PyTuple>| {
        let mut fields = tuple.iter();
        (fields.len() == N).then(|| [(); N].map(|()| fields.next().expect("it has that many")))
    };
    let fields = match successor.cast::<PyTuple>() {
        Ok(tuple) => of_tuple(tuple),
        Err(_) => successor.cast::<PyList>().ok().and_then(|list| of_tuple(&list.to_tuple())),
    };
    fields.ok_or_else(|| {
        PyTypeError::new_err(format!(
            "this search needs each successor as {shape}, not {successor:?}"
        ))
    })
}

/// For `distances`, a dictionary of states. Otherwise the explanation if it `explains`, and else the
/// statistics with the path's states and moves.
#[pyfunction]
pub fn search<'py>(
    algorithm: &str,
    start: Object<'py>,
    callables: Callables<'py>,
    backward: Option<(Object<'py>, Object<'py>)>,
    timeout: Option<f64>,
    max_nodes: Option<u64>,
    explains: bool,
) -> Result<Object<'py>> {
    let (py, failure) = (start.py(), Cell::new(None));
    let control = budget(timeout, max_nodes)?;
    let problem = PythonProblem { callables, failure: &failure, control: &control };
    let search = Search::new(&problem, problem.state(start)?).control(&control);
    let algorithm = match algorithm {
        "breadth_first" => Algorithm::BreadthFirst,
        "dijkstra" => Algorithm::Dijkstra,
        "a_star" => Algorithm::AStar,
        "ida_star" => Algorithm::IdaStar,
        "distances" => {
            let (found, distances) = (search.distances()?, PyDict::new(py));
            failure.take().map_or(Ok(()), Err)?;
            found
                .iter()
                .try_for_each(|(state, distance)| distances.set_item(&state.object, distance))?;
            return Ok(distances.into_any());
        }
        _ => return Err(bad_input(format!("there is no algorithm {algorithm:?}"))),
    };
    let other_end = |(goal, successors)| {
        let callables = Callables { successors, ..problem.callables.clone() };
        problem.state(goal).map(|goal| (goal, PythonProblem { callables, ..problem }))
    };
    let backward = backward.map(other_end).transpose()?;

    if explains {
        let name = |state: &State| label(&state.object);
        let explained = match backward {
            Some((goal, backward)) => search.explain_bidirectional(goal, &backward, name),
            None => search.explain(algorithm, name),
        };
        failure.take().map_or(Ok(()), Err)?;
        let (report, mut explanation) = explained?;
        let moves = report.path.iter().flat_map(|path| &path.moves);
        let moves = Vec::from_iter(moves.filter_map(|(name, _)| name.as_ref().map(label)));
        explanation.add_answer((!moves.is_empty()).then(|| format!("Moves: {}", moves.join(", "))));
        return Ok(Bound::new(py, Explanation(explanation))?.into_any());
    }
    let report = match (backward, algorithm) {
        (Some((goal, backward)), _) => search.bidirectional(goal, &backward),
        (None, Algorithm::Dijkstra) => search.dijkstra(),
        (None, Algorithm::AStar) => search.a_star(),
        (None, Algorithm::IdaStar) => search.ida_star(),
        (None, _) => search.breadth_first(),
    };
    failure.take().map_or(Ok(()), Err)?;
    let report = report?;
    let path = report.path.map(|path| {
        (Vec::from_iter(path.states.into_iter().map(|state| state.object)), path.moves)
    });
    Ok((pythonize(py, &report.statistics)?, path).into_pyobject(py)?.into_any())
}
