//! Cycles against a baseline, which lists the edges that lay on cycles before.

use foldhash::HashSet;

use super::bridges::bridges;
use super::{Component, Culprits, Cycles, cyclic_components, girth};
use crate::graph::cut::{self, Cut};
use crate::graph::{Edge, Graph, Node, Weight, path, strong_components};
use crate::{Control, Error, Result};

/// How many culprits of a tangle get alternatives, and are tried for the shortest cycle to show.
const EDGES_TRIED: usize = 16;
/// The search for the fewest culprits ends after so many nodes, which is about a second.
const CULPRIT_NODES: u64 = 1 << 20;

/// Every edge that lies on a cycle.
pub(in crate::graph) fn cycle_edges(graph: &Graph) -> impl Iterator<Item = [Node; 2]> {
    cyclic_components(graph).flat_map(|tangle| {
        Vec::from_iter(tangle.graph.ends().iter().map(|&ends| tangle.outer(ends)))
    })
}

/// The tangles that have an edge which is not `known`.
pub(in crate::graph) fn new_cycles(
    graph: &Graph,
    known: impl Fn([Node; 2]) -> bool,
    control: &Control,
) -> Result<Cycles> {
    let (mut groups, mut meter) = (Vec::new(), control.meter());
    let (mut culprits, side_search) = (
        Culprits { edges: Vec::new(), alternatives: Vec::new(), optimal: true },
        control.capped(CULPRIT_NODES),
    );
    for tangle in cyclic_components(graph) {
        let (ends, mut listed) = (tangle.graph.ends(), HashSet::default());
        let (mut old, mut new) = (Vec::new(), Vec::new());
        for (edge, &pair) in ends.iter().enumerate() {
            meter.tick()?;
            if known(tangle.outer(pair)) {
                old.push(pair);
            } else if listed.insert(pair) || !graph.is_directed() {
                new.push(edge);
            }
        }
        if new.is_empty() {
            continue;
        }
        let (blamed, alternatives, optimal) =
            match fewest_to_remove(&tangle, &old, &new, &side_search) {
                Ok(Some(found)) => found,
                Ok(None) | Err(Error::GaveUp(_)) => {
                    control.check().map(|()| (new.clone(), vec![Vec::new(); new.len()], false))?
                }
                Err(other) => return Err(other),
            };
        let outer =
            |edges: &Vec<usize>| Vec::from_iter(edges.iter().map(|&edge| tangle.outer(ends[edge])));
        culprits.edges.extend(outer(&blamed));
        culprits.alternatives.extend(alternatives.iter().map(outer));
        culprits.optimal &= optimal;
        let cycle = if old.is_empty() {
            girth::shortest_cycle(&tangle.graph, &mut meter, control)?
        } else {
            let cycles = blamed
                .iter()
                .take(EDGES_TRIED)
                .map(|&edge| cycle_through(&tangle.graph, edge, control));
            cycles.collect::<Result<Vec<_>>>()?.into_iter().min_by_key(Vec::len).unwrap_or_default()
        };
        let new_edges =
            new.into_iter().map(|edge| ends[edge]).filter(|pair| listed.remove(pair)).collect();
        groups.push(tangle.into_tangle(cycle, new_edges));
    }
    Ok(Cycles { culprits: (!groups.is_empty()).then_some(culprits), groups })
}

/// Some edges, the alternatives to each, and whether they are proven to be the fewest.
type Blamed = (Vec<usize>, Vec<Vec<usize>>, bool);

/// The fewest of the `new` edges whose removal leaves no other on a cycle, unless the search ends
/// too soon. With the components of the `old` edges contracted, they are a feedback arc set.
fn fewest_to_remove(
    tangle: &Component,
    old: &[[Node; 2]],
    new: &[usize],
    control: &Control,
) -> Result<Option<Blamed>> {
    let (direction, nodes) = (tangle.graph.direction(), tangle.nodes.len());
    let components = strong_components(&Graph::build(direction, nodes, old.to_vec()));
    let labels = components.labels(nodes);
    let contracted = |ends: [Node; 2]| ends.map(|node| labels[node as usize]);
    let mut ends = Vec::from_iter(new.iter().map(|&edge| contracted(tangle.graph.ends()[edge])));
    ends.extend(old.iter().copied().map(contracted).filter(|[from, to]| from != to));
    // One old edge costs more than all the new ones.
    let mut weights = vec![Weight::from(1); new.len()];
    weights.resize(ends.len(), Weight::from(new.len() as u64 + 1));
    let contraction = Graph::build(direction, components.len(), ends).with_weights(&weights)?;
    let Cut { edges, edge_numbers: cut, optimal, .. } = cut::cheapest(&contraction, control)?;

    let as_new = |edge: &Edge| new.get(*edge as usize).copied();
    let ways_back = edges.iter().take(EDGES_TRIED).map(|&[from, to]| {
        bridges(&contraction, [to, from], |edge| cut.binary_search(&edge).is_err())
    });
    let mut alternatives =
        Vec::from_iter(ways_back.map(|edges| edges.iter().filter_map(as_new).collect()));
    alternatives.resize(cut.len(), Vec::new());
    Ok(cut.iter().map(as_new).collect::<Option<_>>().map(|blamed| (blamed, alternatives, optimal)))
}

/// A shortest cycle over one `edge` of a tangle.
fn cycle_through(tangle: &Graph, edge: usize, control: &Control) -> Result<Vec<Node>> {
    let [from, to] = tangle.ends()[edge];
    let way_back = if tangle.is_directed() {
        path(tangle, to, from, control)?
    } else {
        let mut others = tangle.ends().to_vec();
        others.remove(edge);
        path(&Graph::undirected(tangle.node_count(), others)?, to, from, control)?
    };
    Ok(way_back.path.expect("every edge of a tangle lies on a cycle"))
}
