//! Choosing nodes by name, and merging them into packages.

use pyo3::prelude::*;
use treewise::graph::{self, Merge, Node};

use super::{Graph, Nodes, Object, names, objects, pairs};
use crate::error::Result;

/// Which edges lie behind those of a grouped graph.
#[pyclass(frozen)]
struct Grouping(graph::Packages);

#[pymethods]
impl Grouping {
    fn behind<'py>(
        &self,
        members: &Graph,
        nodes: &Nodes<'py>,
        ends: [Node; 2],
    ) -> PyResult<Vec<(Object<'py>, Object<'py>)>> {
        let behind = self.0.behind(ends).iter().map(|&edge| members.graph.ends()[edge as usize]);
        pairs(nodes, &Vec::from_iter(behind))
    }

    /// The sum of the members' durations for each package, all as exact text.
    fn durations(&self, members: Vec<String>) -> Result<Vec<String>> {
        let members =
            members.iter().map(|text| text.parse()).collect::<treewise::Result<Vec<_>>>()?;
        Ok(self.0.durations(&members)?.iter().map(ToString::to_string).collect())
    }
}

/// `merge` is `sum`, `lightest` or `heaviest`.
#[pyfunction]
fn graph_group<'py>(
    members: &Graph,
    nodes: &Nodes<'py>,
    depth: usize,
    merge: &str,
) -> Result<(Graph, Nodes<'py>, Grouping)> {
    let merge = match merge {
        "lightest" => Merge::Lightest,
        "heaviest" => Merge::Heaviest,
        _ => Merge::Sum,
    };
    let names = names(nodes)?;
    let packages =
        members.pass(nodes.py(), move |graph, _| graph::group(graph, &names, depth, merge))?;
    let graph = Graph::new(packages.graph.clone(), members.first);
    Ok((graph, pyo3::types::PyList::new(nodes.py(), packages.names.iter())?, Grouping(packages)))
}

#[pyfunction]
fn graph_filter<'py>(
    whole: &Graph,
    nodes: &Nodes<'py>,
    only: Vec<String>,
    exclude: Vec<String>,
) -> Result<(Graph, Vec<Object<'py>>)> {
    let names = names(nodes)?;
    let kept =
        whole.pass(nodes.py(), move |graph, _| graph::filter(graph, &names, &only, &exclude))?;
    Ok((Graph::new(kept.graph, whole.first), objects(nodes, &kept.nodes)?))
}

/// The numbers of the nodes that a glob matches.
#[pyfunction]
fn graph_select(nodes: &Nodes<'_>, pattern: &str) -> Result<Vec<Node>> {
    Ok(names(nodes)?.select(&[pattern])?)
}

#[pyfunction]
fn graph_files<'py>(nodes: &Nodes<'py>, list: &str) -> Result<Vec<Object<'py>>> {
    Ok(objects(nodes, &names(nodes)?.of_files(list)?.nodes)?)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Grouping>()?;
    module.add_function(wrap_pyfunction!(graph_group, module)?)?;
    module.add_function(wrap_pyfunction!(graph_filter, module)?)?;
    module.add_function(wrap_pyfunction!(graph_select, module)?)?;
    module.add_function(wrap_pyfunction!(graph_files, module)?)
}
