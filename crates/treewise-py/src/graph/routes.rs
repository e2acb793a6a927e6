//! Euler trails and postman walks.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pythonize::pythonize;
use treewise::graph::euler::{self, Euler, Obstacle};
use treewise::graph::postman::{self, Postman};
use treewise::graph::{Node, explain};

use super::sized::TINY;
use super::{Graph, Nodes, Object, names, number, objects};
use crate::error::Result;
use crate::explanation::Explanation;
use crate::run::Budget;

/// An answer, or else the sentence and the fields of the proof that there is none.
type Route<'py> = (Option<Object<'py>>, Option<(String, Object<'py>)>);

/// In the fields, nodes are still numbers.
fn obstructed<'py>(nodes: &Nodes<'py>, obstacle: Obstacle) -> Result<Route<'py>> {
    let fields = pythonize(nodes.py(), &obstacle)?;
    let shown = obstacle.map(|node| {
        nodes.get_item(node as usize).map_or_else(|_| "?".into(), |node| format!("{node:?}"))
    });
    Ok((None, Some((shown.to_string(), fields))))
}

#[pyfunction]
fn graph_euler<'py>(graph: &Graph, nodes: &Nodes<'py>, start: Option<Node>) -> Result<Route<'py>> {
    match graph.pass(nodes.py(), move |graph, control| euler::trail(graph, start, control))? {
        Euler::Trail(found) => {
            let fields = (objects(nodes, &found.trail)?, found.closed, found.edges);
            Ok((Some(fields.into_bound_py_any(nodes.py())?), None))
        }
        Euler::Impossible(obstacle) => obstructed(nodes, obstacle),
    }
}

#[pyfunction]
fn graph_postman<'py>(
    graph: &Graph,
    nodes: &Nodes<'py>,
    start: Option<Node>,
    budget: Budget,
) -> Result<Route<'py>> {
    let py = nodes.py();
    let walk = move |graph: &_, control: &_| postman::walk(graph, start, control);
    match graph.optimise(graph.size() <= TINY, py, budget, walk)? {
        Postman::Walk(found) => {
            let object = |node: Node| nodes.get_item(node as usize);
            let repeated = found
                .repeated
                .iter()
                .map(|again| Ok((object(again.from)?, object(again.to)?, again.times)));
            let repeated = repeated.collect::<PyResult<Vec<_>>>()?;
            let (length, again) = (number(py, found.length)?, number(py, found.repeated_length)?);
            let fields = (objects(nodes, &found.walk)?, length, found.edges, repeated, again);
            Ok((Some(fields.into_bound_py_any(py)?), None))
        }
        Postman::Impossible(obstacle) => obstructed(nodes, obstacle),
    }
}

#[pyfunction]
fn explain_route(
    graph: &Graph,
    nodes: &Nodes<'_>,
    verb: &str,
    start: Option<Node>,
    budget: Budget,
) -> Result<Explanation> {
    let (graph, names) = (&*graph.graph, &names(nodes)?);
    let explained = budget.run(nodes.py(), |control| match verb {
        "euler" => explain::euler(graph, names, start, control),
        _ => explain::postman(graph, names, start, control),
    });
    explained.map(Explanation)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(graph_euler, module)?)?;
    module.add_function(wrap_pyfunction!(graph_postman, module)?)?;
    module.add_function(wrap_pyfunction!(explain_route, module)?)
}
