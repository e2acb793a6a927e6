//! Cycles and rules, with their baselines.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use treewise::graph::{self, Baseline, Check, Cycles, MAX_INPUT_BYTES, Names, Node, Rule, explain};

use super::{Graph, Nodes, Object, names, objects, pairs};
use crate::buffer::Buffer;
use crate::error::Result;
use crate::explanation::Explanation;
use crate::run::Budget;

/// The text of each layer, then the forbidden pairs.
#[derive(FromPyObject)]
struct Rules(Vec<Vec<String>>, Vec<Forbidden>);

#[derive(FromPyObject)]
enum Forbidden {
    Text(String),
    Pair([String; 2]),
}

impl Rules {
    fn parse(self, names: &Names) -> treewise::Result<Vec<Rule>> {
        let forbidden = self.1.into_iter().map(|rule| match rule {
            Forbidden::Text(text) => Rule::forbid(&text, names),
            Forbidden::Pair([from, to]) => Ok(Rule::Forbid(from, to)),
        });
        self.0.into_iter().map(|layers| Ok(Rule::layers(layers))).chain(forbidden).collect()
    }
}

fn parse(py: Python<'_>, baseline: Option<Buffer>) -> Result<Option<Baseline>> {
    let bytes = baseline.as_ref().map(Buffer::bytes);
    Ok(bytes.map(|bytes| py.detach(|| Baseline::parse(bytes))).transpose()?)
}

fn find_cycles(
    graph: &Graph,
    nodes: &Nodes<'_>,
    baseline: Option<Buffer>,
    budget: Budget,
) -> Result<Cycles> {
    let Some(baseline) = parse(nodes.py(), baseline)? else {
        return graph.search(nodes.py(), budget, graph::cycles);
    };
    let names = names(nodes)?;
    graph.optimise(false, nodes.py(), budget, move |graph, control| {
        baseline.new_cycles(graph, &names, control)
    })
}

fn find_broken(
    graph: &Graph,
    nodes: &Nodes<'_>,
    rules: Rules,
    baseline: Option<Buffer>,
    budget: Budget,
) -> Result<Check> {
    let (names, baseline) = (names(nodes)?, parse(nodes.py(), baseline)?);
    let rules = rules.parse(&names)?;
    graph.search(nodes.py(), budget, move |graph, control| match &baseline {
        Some(baseline) => baseline.new_violations(graph, &names, &rules, control),
        None => graph::check(graph, &names, &rules, control),
    })
}

fn lists<'py>(nodes: &Nodes<'py>, lists: &[Vec<[Node; 2]>]) -> PyResult<Vec<Object<'py>>> {
    lists.iter().map(|edges| pairs(nodes, edges)?.into_bound_py_any(nodes.py())).collect()
}

/// The fields of each tangle, the culprits, their alternatives, and whether they are proven fewest.
#[pyfunction]
fn graph_cycles<'py>(
    graph: &Graph,
    nodes: &Nodes<'py>,
    baseline: Option<Buffer>,
    budget: Budget,
) -> Result<Object<'py>> {
    let Cycles { groups, culprits, .. } = find_cycles(graph, nodes, baseline, budget)?;
    let tangles = groups.iter().map(|tangle| {
        Ok((
            objects(nodes, &tangle.nodes)?,
            objects(nodes, &tangle.cycle)?,
            pairs(nodes, &tangle.new_edges)?,
        ))
    });
    let (edges, alternatives, optimal) = culprits.map_or((Vec::new(), Vec::new(), true), |found| {
        (found.edges, found.alternatives, found.optimal)
    });
    Ok((
        tangles.collect::<PyResult<Vec<_>>>()?,
        pairs(nodes, &edges)?,
        lists(nodes, &alternatives)?,
        optimal,
    )
        .into_bound_py_any(nodes.py())?)
}

/// The fields of each violation.
#[pyfunction]
fn graph_check<'py>(
    graph: &Graph,
    nodes: &Nodes<'py>,
    rules: Rules,
    baseline: Option<Buffer>,
    budget: Budget,
) -> Result<Vec<Object<'py>>> {
    let fields =
        find_broken(graph, nodes, rules, baseline, budget)?.broken.into_iter().map(|broken| {
            let (direct, culprits) =
                (pairs(nodes, &broken.direct)?, pairs(nodes, &broken.culprits)?);
            (
                broken.rule,
                broken.from,
                broken.to,
                objects(nodes, &broken.chain)?,
                direct,
                culprits,
                lists(nodes, &broken.alternatives)?,
            )
                .into_bound_py_any(nodes.py())
        });
    Ok(fields.collect::<PyResult<_>>()?)
}

/// The text of today's baseline of cycles, or of `rules`, unless it may not replace `old`.
#[pyfunction]
fn graph_baseline(
    graph: &Graph,
    nodes: &Nodes<'_>,
    rules: Option<Rules>,
    old: Buffer,
    budget: Budget,
) -> Result<String> {
    let (graph, names, old) = (&*graph.graph, &names(nodes)?, old.bytes());
    let rules = rules.map(|rules| rules.parse(names)).transpose()?;
    budget.run(nodes.py(), |control| {
        let today = match rules {
            Some(rules) => Baseline::of_rules(graph, names, &rules, control)?,
            None => Baseline::of(graph, names),
        };
        today.check_replaces(old).map(|()| today.to_string())
    })
}

#[pyfunction]
fn explain_cycles(
    graph: &Graph,
    nodes: &Nodes<'_>,
    baseline: Option<Buffer>,
    grouped: bool,
    budget: Budget,
) -> Result<Explanation> {
    let (found, names) = (find_cycles(graph, nodes, baseline, budget)?, names(nodes)?);
    let explained = budget.run(nodes.py(), |control| match grouped {
        true => explain::package_cycles(&graph.graph, &names, &found, control),
        false => explain::cycles(&graph.graph, &names, &found),
    });
    explained.map(Explanation)
}

#[pyfunction]
fn explain_check(
    graph: &Graph,
    nodes: &Nodes<'_>,
    rules: Rules,
    baseline: Option<Buffer>,
    budget: Budget,
) -> Result<Explanation> {
    let (found, names) = (find_broken(graph, nodes, rules, baseline, budget)?, names(nodes)?);
    budget.run(nodes.py(), |_| explain::check(&graph.graph, &names, &found)).map(Explanation)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("MAX_BASELINE_BYTES", MAX_INPUT_BYTES)?;
    module.add_function(wrap_pyfunction!(graph_cycles, module)?)?;
    module.add_function(wrap_pyfunction!(graph_check, module)?)?;
    module.add_function(wrap_pyfunction!(graph_baseline, module)?)?;
    module.add_function(wrap_pyfunction!(explain_check, module)?)?;
    module.add_function(wrap_pyfunction!(explain_cycles, module)?)
}
