//! Graphs from Python's values.

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyFloat, PyInt, PyString, PyTuple};
use treewise::Control;
use treewise::graph::{Direction, Graph, MAX_EDGES, Node, Weight};

use super::sized::run_sized;
use crate::error::{Result, bad_input};
use crate::numbering::{BATCH, Numbering, each, hash_of};

pub fn direction(undirected: bool) -> Direction {
    if undirected { Direction::Undirected } else { Direction::Directed }
}

/// An iterator has no length and may have no end, so what it gives may only take this much memory.
const MAX_STREAMED_BYTES: usize = 5 << 28;

#[derive(Default)]
pub struct Builder<'py> {
    nodes: Numbering,
    ends: Vec<[Node; 2]>,
    weights: Vec<Weight>,
    /// Edges so far, with those that are `waiting`.
    edge_count: usize,
    /// In a large graph, nodes are numbered in batches. Each has its hash, and whether it is a target.
    waiting: Vec<(Bound<'py, PyAny>, u32, bool)>,
    last_source: Node,
}

/// Text can be iterated, but is never meant as a list of nodes.
fn is_text(object: &Bound<'_, PyAny>) -> bool {
    object.is_instance_of::<PyString>() || object.is_instance_of::<PyBytes>()
}

impl<'py> Builder<'py> {
    /// Hands `visit` each item of `iterable`, and refuses one without a length that goes on too long.
    #[inline]
    fn each(
        &mut self,
        iterable: &Bound<'py, PyAny>,
        mut visit: impl FnMut(&mut Self, usize, Bound<'py, PyAny>) -> Result<()>,
    ) -> Result<()> {
        each(iterable, |position, item| {
            // Each with its spare room, and a node with its object.
            let bytes = |position: usize| {
                16 * position.max(self.edge_count)
                    + 64 * self.weights.len()
                    + 112 * self.nodes.objects.len()
            };
            if position % 0x1000 == 0xfff
                && bytes(position) > MAX_STREAMED_BYTES
                && iterable.len().is_err()
            {
                let cause = format!(
                    "an iterator has not ended after {position} items; if it does end, pass a list"
                );
                return Err(treewise::Error::Limit(cause).into());
            }
            visit(self, position, item)
        })
    }

    pub fn add_nodes(&mut self, nodes: &Bound<'py, PyAny>) -> Result<()> {
        self.each(nodes, |builder, _, node| Ok(builder.nodes.number(&node).map(drop)?))
    }

    pub fn add_edges(&mut self, edges: &Bound<'py, PyAny>, weighted: bool) -> Result<()> {
        self.each(edges, |builder, position, edge| {
            let refuse = |cause: &str| bad_input(format!("edge {position}, {edge:?}: {cause}"));
            let converted;
            let parts = match edge.cast_exact::<PyTuple>() {
                Ok(parts) => parts,
                Err(_) => {
                    let listed =
                        edge.extract::<Vec<Bound<PyAny>>>().ok().filter(|_| !is_text(&edge));
                    converted = PyTuple::new(edge.py(), listed.unwrap_or_default())?;
                    &converted
                }
            };
            if !(2..=3).contains(&parts.len()) {
                return Err(refuse("expected (source, target) or (source, target, weight)"));
            }
            builder.mention(&*parts.get_borrowed_item(0)?, false)?;
            builder.mention(&*parts.get_borrowed_item(1)?, true)?;
            if weighted && parts.len() == 3 {
                let weight = weight_of(&*parts.get_borrowed_item(2)?)?;
                builder.weights.push(weight.map_err(|cause| refuse(&cause.to_string()))?);
            }
            if !builder.weights.is_empty() && builder.weights.len() != builder.edge_count {
                return Err(refuse("give a weight to every edge or to none"));
            }
            Ok(())
        })
    }

    /// From the `(node, dependencies)` items of a mapping.
    pub fn add_dependencies(&mut self, items: &Bound<'py, PyAny>) -> Result<()> {
        self.each(items, |builder, _, item| {
            let (node, dependencies): (Bound<PyAny>, Bound<PyAny>) = item.extract()?;
            if is_text(&dependencies) {
                return Err(bad_input(format!(
                    "the dependencies of {node:?} are text; write [{dependencies:?}]"
                )));
            }
            builder.mention(&node, false)?;
            if dependencies.is_none() {
                return Ok(());
            }
            builder.each(&dependencies, |builder, _, dependency| builder.mention(&dependency, true))
        })
    }

    /// Adds a node. A target gets an edge from the last node that was none.
    #[inline]
    fn mention(&mut self, node: &Bound<'py, PyAny>, is_target: bool) -> Result<()> {
        self.edge_count += usize::from(is_target);
        if self.edge_count > MAX_EDGES {
            return Err(
                treewise::Error::Limit(format!("a graph can have {MAX_EDGES} edges")).into()
            );
        }
        let hash = hash_of(node)?;
        if !self.nodes.is_large() {
            return self.link(node, hash, is_target);
        }
        self.waiting.push((node.clone(), hash, is_target));
        if self.waiting.len() == BATCH { self.flush(node.py()) } else { Ok(()) }
    }

    fn flush(&mut self, py: Python<'py>) -> Result<()> {
        let mut waiting = std::mem::take(&mut self.waiting);
        self.nodes.fetch(py, waiting.iter().map(|&(_, hash, _)| hash));
        waiting
            .drain(..)
            .try_for_each(|(node, hash, is_target)| self.link(&node, hash, is_target))?;
        self.waiting = waiting;
        Ok(())
    }

    #[inline]
    fn link(&mut self, node: &Bound<'py, PyAny>, hash: u32, is_target: bool) -> Result<()> {
        match self.nodes.number_hashed(hash, node)? {
            target if is_target => self.ends.push([self.last_source, target]),
            source => self.last_source = source,
        }
        Ok(())
    }

    pub fn finish(
        mut self,
        py: Python<'py>,
        direction: Direction,
    ) -> Result<(Graph, Vec<Py<PyAny>>)> {
        self.flush(py)?;
        let Self { nodes, ends, weights, .. } = self;
        let count = nodes.objects.len();
        let graph = run_sized(py, count + ends.len(), move |_| {
            let graph = Graph::new(direction, count, ends)?;
            if weights.is_empty() { Ok(graph) } else { graph.with_weights(&weights) }
        })?;
        Ok((graph, nodes.objects))
    }
}

/// A float is the decimal that was typed, and as text a `Decimal` stays exact.
fn weight_of(number: &Bound<'_, PyAny>) -> PyResult<treewise::Result<Weight>> {
    if let Ok(float) = number.cast_exact::<PyFloat>() {
        return Ok(float.value().try_into());
    }
    match number.cast_exact::<PyInt>().map(|whole| whole.extract::<u64>()) {
        Ok(Ok(whole)) => Ok(Ok(whole.into())),
        _ => Ok(number.str()?.to_str()?.parse()),
    }
}

/// The graph whose edges are these pairs of integers, and the integer of each node.
pub fn of_integers(
    pairs: &[[i64; 2]],
    direction: Direction,
    control: &Control,
) -> treewise::Result<(Graph, Vec<i64>)> {
    let (mut numbers, mut integers) = (hashbrown::HashMap::new(), Vec::new());
    let mut number = |integer| {
        *numbers.entry(integer).or_insert_with(|| {
            integers.push(integer);
            integers.len() as Node - 1
        })
    };
    let mut ends = Vec::with_capacity(pairs.len());
    for some in pairs.chunks(1 << 16) {
        control.check()?;
        ends.extend(some.iter().map(|pair| pair.map(&mut number)));
    }
    Ok((Graph::new(direction, integers.len(), ends)?, integers))
}
