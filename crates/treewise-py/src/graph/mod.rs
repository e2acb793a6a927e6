//! The graph verbs. A `Graph` here holds only numbers: each verb is given the list of the caller's
//! nodes, and answers with those.

mod build;
mod checks;
mod packages;
mod paths;
mod reading;
mod routes;
mod sized;

use std::sync::Arc;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyList};
use treewise::graph::{
    self, DepthFirst, Event, First, Groups, Layers, Names, Node, Order, Starts, Weight,
};
use treewise::graph::{cut, explain};
use treewise::{Control, Error};

use crate::buffer::Buffer;
use crate::error::{Result, bad_input};
use crate::explanation::Explanation;
use crate::run::Budget;
use build::{Builder, direction};
use sized::{TINY, run_open_ended, run_sized};

type Object<'py> = Bound<'py, PyAny>;
type Nodes<'py> = Bound<'py, PyList>;

fn objects<'py>(nodes: &Nodes<'py>, numbers: &[Node]) -> PyResult<Vec<Object<'py>>> {
    numbers.iter().map(|&node| nodes.get_item(node as usize)).collect()
}

fn groups<'py>(nodes: &Nodes<'py>, groups: &Groups) -> PyResult<Vec<Nodes<'py>>> {
    let mut members = objects(nodes, groups.members())?.into_iter();
    groups.iter().map(|group| PyList::new(nodes.py(), members.by_ref().take(group.len()))).collect()
}

fn pairs<'py>(nodes: &Nodes<'py>, ends: &[[Node; 2]]) -> PyResult<Vec<(Object<'py>, Object<'py>)>> {
    ends.iter()
        .map(|&[from, to]| Ok((nodes.get_item(from as usize)?, nodes.get_item(to as usize)?)))
        .collect()
}

/// An `int`, or else the nearest `float`. The exact sum of floats is seldom one, and a `Decimal`
/// would not mix with the caller's own.
fn number(py: Python<'_>, weight: Weight) -> PyResult<Object<'_>> {
    match weight.whole() {
        Some(whole) => whole.into_bound_py_any(py),
        None => weight.to_f64().into_bound_py_any(py),
    }
}

fn names(nodes: &Nodes<'_>) -> PyResult<Names> {
    nodes.iter().map(|node| Ok(node.str()?.to_string())).collect()
}

fn starts(nodes: Option<Vec<Node>>) -> Starts {
    nodes.map_or(Starts::Everywhere, Starts::Nodes)
}

#[pyclass(frozen)]
pub struct Graph {
    graph: Arc<graph::Graph>,
    first: First,
}

impl Graph {
    fn new(graph: graph::Graph, first: First) -> Self {
        Self { graph: graph.into(), first }
    }

    fn size(&self) -> usize {
        self.graph.node_count() + self.graph.edge_count()
    }

    /// Runs `work` that takes about linear time.
    fn pass<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&graph::Graph, &Control) -> treewise::Result<T> + Send + 'static,
    ) -> Result<T> {
        let graph = self.graph.clone();
        run_sized(py, self.size(), move |control| work(&graph, control))
    }

    /// Runs `work` that mostly does, but can take far longer.
    fn search<T: Send + 'static>(
        &self,
        py: Python<'_>,
        budget: Budget,
        work: impl Fn(&graph::Graph, &Control) -> treewise::Result<T> + Send + Sync + 'static,
    ) -> Result<T> {
        let graph = self.graph.clone();
        run_open_ended(py, self.size(), budget, move |control| work(&graph, control))
    }

    /// Runs `work` that takes long unless the graph is `tiny`.
    fn optimise<T: Send + 'static>(
        &self,
        tiny: bool,
        py: Python<'_>,
        budget: Budget,
        work: impl FnOnce(&graph::Graph, &Control) -> treewise::Result<T> + Send + 'static,
    ) -> Result<T> {
        if tiny {
            return Ok(work(&self.graph, &budget.control()?)?);
        }
        let graph = self.graph.clone();
        budget.run_owned(py, move |control| work(&graph, control))
    }
}

#[pymethods]
impl Graph {
    /// `edges` are tuples, or with `mapping` the items of one. With `depends`, targets come first.
    #[staticmethod]
    fn build(
        edges: &Object<'_>,
        nodes: &Object<'_>,
        mapping: bool,
        depends: bool,
        undirected: bool,
        weighted: bool,
    ) -> Result<(Self, Vec<Py<PyAny>>)> {
        let mut builder = Builder::default();
        builder.add_nodes(nodes)?;
        if mapping { builder.add_dependencies(edges) } else { builder.add_edges(edges, weighted) }?;
        let (graph, nodes) = builder.finish(edges.py(), direction(undirected))?;
        Ok((Self::new(graph, if depends { First::Target } else { First::Source }), nodes))
    }

    #[staticmethod]
    fn of_integers(py: Python<'_>, pairs: Buffer, undirected: bool) -> Result<(Self, Vec<i64>)> {
        let pairs: &[_] = bytemuck::try_cast_slice(pairs.bytes()).map_err(bad_input)?;
        let build = |control: &Control| build::of_integers(pairs, direction(undirected), control);
        let (graph, nodes) = Budget::default().run_unless(pairs.len() <= TINY, py, build)?;
        Ok((Self::new(graph, First::Source), nodes))
    }

    /// Whether it is undirected, whether targets come first, and its number of edges.
    fn shape(&self) -> (bool, bool, usize) {
        (!self.graph.is_directed(), self.first == First::Target, self.graph.edge_count())
    }

    fn edges<'py>(&self, nodes: &Nodes<'py>) -> PyResult<Vec<(Object<'py>, Object<'py>)>> {
        pairs(nodes, self.graph.ends())
    }

    /// The exact weights, as text.
    fn weights(&self) -> Option<Vec<String>> {
        let weight = |edge| self.graph.weight(self.graph.units(edge)).to_string();
        self.graph.is_weighted().then(|| (0..self.graph.edge_count() as u32).map(weight).collect())
    }

    fn reversed(&self, py: Python<'_>) -> Result<Self> {
        Ok(Self::new(self.pass(py, |graph, _| Ok(graph.reversed()))?, self.first))
    }

    /// Whether there is an order, with that order or a cycle.
    fn order<'py>(
        &self,
        nodes: &Nodes<'py>,
        ranks: Option<Vec<u32>>,
        budget: Budget,
    ) -> Result<(bool, Vec<Object<'py>>)> {
        let first = self.first;
        let found = self.search(nodes.py(), budget, move |graph, control| match &ranks {
            Some(ranks) => graph::order_by_key(graph, first, |node| ranks[node as usize], control),
            None => graph::order(graph, first, control),
        })?;
        let (Order::Order(numbers) | Order::Cycle(numbers)) = &found;
        Ok((matches!(found, Order::Order(_)), objects(nodes, numbers)?))
    }

    /// Whether there are layers, with those layers or a cycle.
    fn layers<'py>(&self, nodes: &Nodes<'py>, budget: Budget) -> Result<(bool, Object<'py>)> {
        let (py, first) = (nodes.py(), self.first);
        let found =
            self.search(py, budget, move |graph, control| graph::layers(graph, first, control));
        Ok(match found? {
            Layers::Layers(layers) => (true, groups(nodes, &layers)?.into_bound_py_any(py)?),
            Layers::Cycle(cycle) => (false, objects(nodes, &cycle)?.into_bound_py_any(py)?),
        })
    }

    fn components<'py>(&self, nodes: &Nodes<'py>) -> Result<Vec<Nodes<'py>>> {
        let first = self.first;
        let found = self.pass(nodes.py(), move |graph, _| Ok(graph::components(graph, first)))?;
        Ok(groups(nodes, &found.components)?)
    }

    fn dfs<'py>(
        &self,
        nodes: &Nodes<'py>,
        from: Option<Vec<Node>>,
    ) -> Result<[Vec<Object<'py>>; 2]> {
        let visits = self.pass(nodes.py(), move |graph, _| graph::dfs(graph, starts(from)))?;
        Ok([objects(nodes, &visits.preorder)?, objects(nodes, &visits.postorder)?])
    }

    fn events<'py>(&self, nodes: &Nodes<'py>, from: Option<Vec<Node>>) -> Result<Vec<Object<'py>>> {
        let (py, object) = (nodes.py(), |node: Node| nodes.get_item(node as usize));
        let convert = |event| match event {
            Event::Discover { node } => ("discover", object(node)?).into_bound_py_any(py),
            Event::Edge { from, to, kind, .. } => {
                (kind.name(), object(from)?, object(to)?).into_bound_py_any(py)
            }
            Event::Finish { node } => {
                py.check_signals().and(("finish", object(node)?).into_bound_py_any(py))
            }
        };
        Ok(DepthFirst::new(&self.graph, starts(from))?.map(convert).collect::<PyResult<_>>()?)
    }

    fn bfs<'py>(&self, nodes: &Nodes<'py>, from: Option<Vec<Node>>) -> Result<Vec<Nodes<'py>>> {
        Ok(groups(
            nodes,
            &self.pass(nodes.py(), move |graph, _| graph::bfs(graph, starts(from)))?.levels,
        )?)
    }

    /// The edges that stay, whether each is proven to be needed, and their numbers.
    fn reduce<'py>(&self, nodes: &Nodes<'py>, budget: Budget) -> Result<Object<'py>> {
        let found = self.optimise(self.size() <= TINY, nodes.py(), budget, graph::reduce)?;
        Ok((pairs(nodes, &found.edges)?, found.minimal, found.edge_numbers)
            .into_bound_py_any(nodes.py())?)
    }

    fn reduction_dot(&self, nodes: &Nodes<'_>) -> Result<String> {
        let (graph, names) = (&*self.graph, &names(nodes)?);
        Budget::default()
            .run(nodes.py(), |control| graph::reduce(graph, control)?.to_dot(graph, names))
    }

    fn cut<'py>(&self, nodes: &Nodes<'py>, budget: Budget) -> Result<Object<'py>> {
        let py = nodes.py();
        // Only so few edges are sure to be cut before anyone misses Ctrl-C.
        let cut = self.optimise(self.graph.edge_count() <= 40, py, budget, cut::cheapest)?;
        let (cost, bound) = (number(py, cut.cost)?, number(py, cut.lower_bound)?);
        Ok((pairs(nodes, &cut.edges)?, cost, cut.optimal, bound, cut.edge_numbers)
            .into_bound_py_any(py)?)
    }

    /// `numbers` are the starts of a search, or for an order its ranks.
    fn explain(
        &self,
        nodes: &Nodes<'_>,
        verb: &str,
        numbers: Option<Vec<u32>>,
        budget: Budget,
    ) -> Result<Explanation> {
        let (graph, names) = (&*self.graph, &names(nodes)?);
        let explained = budget.run(nodes.py(), |control| match verb {
            "order" => explain::order(graph, names, self.first, numbers.as_deref(), control),
            "layers" => explain::layers(graph, names, self.first, control),
            "dfs" => explain::dfs(graph, names, starts(numbers)),
            "bfs" => explain::bfs(graph, names, starts(numbers)),
            "reduce" => explain::reduce(graph, names, &graph::reduce(graph, control)?, control),
            "package_cut" => explain::package_cut(graph, names, &cut::cheapest(graph, control)?),
            "cut" => explain::cut(graph, names, &cut::cheapest(graph, control)?),
            _ => Err(Error::invalid(format!("there is no verb {verb:?}"))),
        });
        explained.map(Explanation)
    }
}

#[pyfunction]
pub fn tsort<'py>(py: Python<'py>, pairs: PyBackedBytes) -> Result<Object<'py>> {
    let sorted = run_sized(py, pairs.len(), move |control| graph::tsort(&*pairs, control))?;
    let bytes = |name| PyBytes::new(py, name);
    let loops: Vec<Vec<_>> = sorted.loops().map(|members| members.map(bytes).collect()).collect();
    Ok((Vec::from_iter(sorted.order().map(bytes)), loops).into_bound_py_any(py)?)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Graph>()?;
    checks::register(module)?;
    packages::register(module)?;
    paths::register(module)?;
    reading::register(module)?;
    routes::register(module)?;
    module.add_function(wrap_pyfunction!(tsort, module)?)
}
