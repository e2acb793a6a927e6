//! Shortest and longest paths.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList};
use treewise::graph::{self, Critical, Node, Weight, explain};

use super::{Graph, Nodes, Object, names, number, objects};
use crate::error::Result;
use crate::explanation::Explanation;
use crate::run::Budget;

/// The starts and the goals.
type Ends = [Vec<Node>; 2];

/// The path with its length; or all that the starts reach, without one.
#[pyfunction]
fn graph_path<'py>(
    graph: &Graph,
    nodes: &Nodes<'py>,
    ends: Ends,
    budget: Budget,
) -> Result<(Vec<Object<'py>>, Option<Object<'py>>)> {
    let found = graph.search(nodes.py(), budget, move |graph, control| {
        graph::path_between(graph, &ends[0], &ends[1], control)
    })?;
    let length = found.length.map(|length| number(nodes.py(), length)).transpose()?;
    Ok((objects(nodes, &found.path.unwrap_or(found.reachable))?, length))
}

#[pyclass]
struct PathIterator {
    paths: graph::AllPaths,
    nodes: Py<PyList>,
}

#[pymethods]
impl PathIterator {
    /// One that goes on from here by itself.
    fn copy(&self, py: Python<'_>) -> Self {
        Self { paths: self.paths.clone(), nodes: self.nodes.clone_ref(py) }
    }

    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Vec<Object<'py>>>> {
        py.check_signals()?;
        self.paths.next().map(|path| objects(self.nodes.bind(py), &path)).transpose()
    }
}

/// The paths, their number in little-endian bytes, and their length if there are any.
#[pyfunction]
fn graph_all_paths<'py>(
    graph: &Graph,
    nodes: &Nodes<'py>,
    ends: Ends,
    budget: Budget,
) -> Result<(PathIterator, Bound<'py, PyBytes>, Option<Object<'py>>)> {
    let py = nodes.py();
    let paths = graph.search(py, budget, move |graph, control| {
        graph::all_paths(graph, &ends[0], &ends[1], control)
    })?;
    let total = PyBytes::new(py, &paths.total().to_le_bytes());
    let length = paths.length().map(|length| number(py, length)).transpose()?;
    Ok((PathIterator { paths, nodes: nodes.clone().unbind() }, total, length))
}

#[pyfunction]
fn explain_path(
    graph: &Graph,
    nodes: &Nodes<'_>,
    ends: Ends,
    budget: Budget,
) -> Result<Explanation> {
    let (graph, names) = (&*graph.graph, &names(nodes)?);
    let explained = budget.run(nodes.py(), |control| {
        explain::path_between(graph, names, &ends[0], &ends[1], control)
    });
    explained.map(Explanation)
}

fn parse(durations: Option<Vec<String>>) -> treewise::Result<Option<Vec<Weight>>> {
    durations.map(|all| all.iter().map(|text| text.parse()).collect()).transpose()
}

/// The path, its length and the fields of each task; or a cycle alone.
#[pyfunction]
fn graph_critical<'py>(
    graph: &Graph,
    nodes: &Nodes<'py>,
    durations: Option<Vec<String>>,
    budget: Budget,
) -> Result<Object<'py>> {
    let (py, first) = (nodes.py(), graph.first);
    let durations = parse(durations)?;
    let found = graph.search(py, budget, move |graph, control| {
        graph::critical(graph, first, durations.as_deref(), control)
    })?;
    let schedule = match found {
        Critical::Schedule(schedule) => schedule,
        Critical::Cycle(cycle) => return Ok((objects(nodes, &cycle)?,).into_bound_py_any(py)?),
    };
    let tasks = schedule.tasks.iter().map(|task| {
        let times = (number(py, task.start)?, number(py, task.finish)?, number(py, task.slack)?);
        Ok((nodes.get_item(task.task as usize)?, times))
    });
    let tasks = tasks.collect::<PyResult<Vec<_>>>()?;
    Ok((objects(nodes, &schedule.path)?, number(py, schedule.length)?, tasks)
        .into_bound_py_any(py)?)
}

#[pyfunction]
fn explain_critical(
    graph: &Graph,
    nodes: &Nodes<'_>,
    durations: Option<Vec<String>>,
    budget: Budget,
) -> Result<Explanation> {
    let (names, durations) = (names(nodes)?, parse(durations)?);
    let explained = budget.run(nodes.py(), |control| {
        explain::critical(&graph.graph, &names, graph.first, durations.as_deref(), control)
    });
    explained.map(Explanation)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<PathIterator>()?;
    module.add_function(wrap_pyfunction!(graph_path, module)?)?;
    module.add_function(wrap_pyfunction!(graph_all_paths, module)?)?;
    module.add_function(wrap_pyfunction!(graph_critical, module)?)?;
    module.add_function(wrap_pyfunction!(explain_critical, module)?)?;
    module.add_function(wrap_pyfunction!(explain_path, module)?)
}
