//! Euler trails and postman walks.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyList;
use pythonize::pythonize;
use treewise::Control;
use treewise::graph::euler::{self, Euler, Obstacle};
use treewise::graph::postman::{self, End, Options, Postman, Walk};
use treewise::graph::streets::{self, Position, RouteFormat};
use treewise::graph::{Names, Node, explain};

use super::reading::Reading;
use super::sized::run_budgeted;
use super::{Graph, Nodes, Object, names, number, objects, pairs};
use crate::error::{Result, bad_input};
use crate::explanation::Explanation;
use crate::run::Budget;

/// An answer, or else the sentence and the fields of the proof that there is none.
type Answer<'py> = (Option<Object<'py>>, Option<(String, Object<'py>)>);

/// In the fields, nodes are still numbers.
fn obstructed<'py>(nodes: &Nodes<'py>, obstacle: Obstacle, hints: &str) -> Result<Answer<'py>> {
    let fields = pythonize(nodes.py(), &obstacle)?;
    let shown = obstacle.map(|node| {
        nodes.get_item(node as usize).map_or_else(|_| "?".into(), |node| format!("{node:?}"))
    });
    Ok((None, Some((format!("{shown}{hints}"), fields))))
}

#[pyfunction]
fn graph_euler<'py>(
    graph: &Graph,
    nodes: &Nodes<'py>,
    start: Option<Node>,
    is_mixed: bool,
    budget: Budget,
) -> Result<Answer<'py>> {
    if is_mixed {
        return Err(euler::mixed_graph().into());
    }
    let shared = graph.graph.clone();
    match run_budgeted(nodes.py(), graph.size(), budget, move |control| {
        euler::trail(&shared, start, control)
    })? {
        Euler::Trail(found) => {
            let fields = (objects(nodes, &found.trail)?, found.closed, found.edges);
            Ok((Some(fields.into_bound_py_any(nodes.py())?), None))
        }
        Euler::Impossible(obstacle) => obstructed(nodes, obstacle, ""),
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

#[derive(FromPyObject)]
enum Source {
    Content(PyBackedBytes),
    File(PathBuf),
}

#[pyclass(frozen)]
struct Streets(Arc<streets::Streets>);

#[pymethods]
impl Streets {
    #[staticmethod]
    fn of_graph(graph: &Graph) -> Self {
        Self(streets::Streets::new((*graph.graph).clone(), Names::default()).into())
    }

    /// The streets, and the names of their nodes.
    #[staticmethod]
    fn read(
        py: Python<'_>,
        source: Source,
        reading: Reading,
        budget: Budget,
    ) -> Result<(Self, Nodes<'_>)> {
        let streets = match source {
            Source::File(path) => reading.read(py, path, budget, streets::read),
            Source::Content(content) => {
                let options = reading.options()?;
                run_budgeted(py, content.len(), budget, move |control| {
                    streets::read(&content, &options, control)
                })
            }
        }?;
        let names = PyList::new(py, streets.names.iter())?;
        Ok((Self(streets.into()), names))
    }

    fn edges<'py>(&self, nodes: &Nodes<'py>) -> PyResult<Vec<(Object<'py>, Object<'py>)>> {
        pairs(nodes, self.0.graph.ends())
    }

    fn summary(&self) -> String {
        self.0.summary()
    }

    fn nearest(&self, latitude: f64, longitude: f64) -> Result<Node> {
        Ok(self.0.nearest(latitude, longitude)?)
    }

    /// The `end` is a node, or else says whether it may be anywhere.
    fn route(
        &self,
        py: Python<'_>,
        start: Option<Node>,
        end: (Option<Node>, bool),
        both_ways: bool,
        reachable: bool,
        budget: Budget,
    ) -> Result<Route> {
        let end = end.0.map_or(if end.1 { End::Anywhere } else { End::Start }, End::At);
        let (streets, options) = (self.0.clone(), Options { start, end, both_ways, reachable });
        // Only the classic problems are sure to be solved before anyone misses Ctrl-C.
        let is_brief = streets.is_plain() && streets.graph.edge_count() <= 2000;
        let work = move |control: &Control| postman::route(&streets.network(), &options, control);
        let found =
            if is_brief { work(&budget.control()?)? } else { budget.run_owned(py, work)? };
        Ok(Route { streets: self.0.clone(), options, found })
    }
}

/// What a search over streets found.
#[pyclass(frozen)]
struct Route {
    streets: Arc<streets::Streets>,
    options: Options,
    found: Postman,
}

impl Route {
    fn walk(&self) -> Result<&Walk> {
        if let Postman::Walk(walk) = &self.found {
            Ok(walk)
        } else {
            Err(bad_input("there is no walk"))
        }
    }
}

#[pymethods]
impl Route {
    fn answer<'py>(&self, nodes: &Nodes<'py>) -> Result<Answer<'py>> {
        if let Postman::Impossible(obstacle) = &self.found {
            let hints = self.streets.network().remedies(&self.options, obstacle).into_iter();
            let hints: String =
                hints.map(|(purpose, option)| format!("; {purpose}, pass {option}=True")).collect();
            return obstructed(nodes, obstacle.clone(), &hints);
        }
        let (py, walk) = (nodes.py(), self.walk()?);
        let object = |node: Node| nodes.get_item(node as usize);
        let repeated = walk
            .repeated
            .iter()
            .map(|again| Ok((object(again.from)?, object(again.to)?, again.times)));
        let fields = (
            objects(nodes, &walk.walk)?,
            number(py, walk.length)?,
            &walk.edges,
            repeated.collect::<PyResult<Vec<_>>>()?,
            number(py, walk.repeated_length)?,
            walk.optimal,
            number(py, walk.lower_bound)?,
            walk.u_turns,
            &walk.left_out,
            number(py, walk.left_out_length)?,
        );
        Ok((Some(fields.into_bound_py_any(py)?), None))
    }

    /// The fields of each leg, and then its sentence.
    fn turns<'py>(&self, py: Python<'py>) -> Result<Vec<Object<'py>>> {
        let convert = |leg: streets::Leg| {
            let fields = (
                pythonize(py, &leg.turn)?,
                leg.street,
                number(py, leg.length)?,
                leg.step,
                leg.to_string(),
            );
            Ok(fields.into_bound_py_any(py)?)
        };
        self.streets.turns(self.walk()?).into_iter().map(convert).collect()
    }

    fn positions(&self) -> Result<Vec<Position>> {
        self.streets
            .positions(self.walk()?)
            .ok_or_else(|| bad_input("these streets have no coordinates"))
    }

    fn export(&self, path: PathBuf) -> Result<String> {
        Ok(self.streets.export(self.walk()?, RouteFormat::of(&path)?)?)
    }

    fn explain(&self, nodes: &Nodes<'_>, budget: Budget) -> Result<Explanation> {
        let mut streets = (*self.streets).clone();
        streets.names = names(nodes)?;
        let explain =
            |control: &Control| explain::route(&streets, &self.options, &self.found, control);
        budget.run(nodes.py(), explain).map(Explanation)
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Streets>()?;
    module.add_class::<Route>()?;
    module.add_function(wrap_pyfunction!(graph_euler, module)?)?;
    module.add_function(wrap_pyfunction!(explain_route, module)?)
}
