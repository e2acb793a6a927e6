//! A graph seen from further away: only some of its nodes, or its packages.

use foldhash::HashMap;

use super::names::prefixes;
use super::weight::UnitWeights;
use super::{Edge, Graph, Groups, Names, Node, Units, Weight};
use crate::{Error, Result};

/// The answer of [`filter`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Subgraph {
    /// The edges between the nodes that stay, with their weights, in the order given.
    pub graph: Graph,
    /// The name of each node.
    pub names: Names,
    /// The number that each node had before.
    pub nodes: Vec<Node>,
}

/// The nodes that a pattern in `only` covers, or all if there is none, but for those that one in
/// `exclude` covers. A name or glob covers itself and what lies under it: `app.db` covers
/// `app.db.models`. O(patterns × all names + edges).
///
/// # Errors
/// If a pattern covers nothing, or if the names are not one for each node.
#[doc(alias = "induced_subgraph")]
pub fn filter(
    graph: &Graph,
    names: &Names,
    only: &[impl AsRef<str>],
    exclude: &[impl AsRef<str>],
) -> Result<Subgraph> {
    names.check_for(graph)?;
    let mut stays = vec![only.is_empty(); graph.node_count()];
    let only = only.iter().map(|pattern| (pattern.as_ref(), true));
    for (pattern, verdict) in only.chain(exclude.iter().map(|pattern| (pattern.as_ref(), false))) {
        names.cover(pattern)?.into_iter().for_each(|(node, _)| stays[node as usize] = verdict);
    }
    let nodes = Vec::from_iter(graph.nodes().filter(|&node| stays[node as usize]));
    let mut numbers = vec![0; graph.node_count()];
    (0..).zip(&nodes).for_each(|(number, &node)| numbers[node as usize] = number);
    let edges =
        (0..).zip(graph.ends()).filter(|(_, ends)| ends.iter().all(|&node| stays[node as usize]));
    let ends = edges.clone().map(|(_, ends)| ends.map(|node| numbers[node as usize])).collect();
    let mut kept = Graph::build(graph.direction(), nodes.len(), ends);
    if graph.is_weighted() {
        kept = kept.with_weights(&Vec::from_iter(
            edges.map(|(edge, _)| graph.weight(graph.units(edge))),
        ))?;
    }
    Ok(Subgraph { graph: kept, names: nodes.iter().map(|&node| &names[node]).collect(), nodes })
}

/// How an edge between two packages is weighed by the edges behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Merge {
    /// By their sum, or without weights their number: what it costs to cut.
    Sum,
    /// By the lightest, if they have weights: for shortest paths.
    Lightest,
    /// By the heaviest, if they have weights: for longest paths.
    Heaviest,
}

/// The answer of [`group`].
#[derive(Clone, Debug)]
pub struct Packages {
    /// One edge for each pair of packages that an edge joins. Edges inside a package are left out.
    pub graph: Graph,
    /// The name of each package.
    pub names: Names,
    /// The package of each original node.
    pub package_of: Vec<Node>,
    /// For each edge, the original ones.
    originals: Groups<Edge>,
    edge_between: HashMap<[Node; 2], Edge>,
}

impl Packages {
    /// The numbers of the original edges behind the edge between two packages. O(1).
    pub fn behind(&self, ends: [Node; 2]) -> &[Edge] {
        self.edge_between
            .get(&key(&self.graph, ends))
            .map_or(&[], |&edge| &self.originals[edge as usize])
    }

    /// The sum of the `durations` of each package's members. O(original nodes).
    ///
    /// # Errors
    /// If they sum to more than 36 digits.
    pub fn durations(&self, durations: &[Weight]) -> Result<Vec<Weight>> {
        let UnitWeights { units, decimals, .. } = UnitWeights::new(durations)?;
        let mut sums: Vec<Units> = vec![0; self.graph.node_count()];
        self.package_of
            .iter()
            .zip(units)
            .for_each(|(&package, units)| sums[package as usize] += units);
        Ok(sums.into_iter().map(|sum| Weight::new(sum, decimals)).collect())
    }
}

/// Merges the nodes whose names share their first `depth` parts. Parts end at `/` or `::`, and at
/// `.` in a name that is no path. O(all names + edges).
///
/// ```
/// use treewise::graph::{Graph, Merge, Names, group};
/// let names = Names::from_iter(["ui.form", "ui.menu", "db.rows"]);
/// let graph = Graph::directed(3, vec![[0, 1], [0, 2], [1, 2]])?;
/// let packages = group(&graph, &names, 1, Merge::Sum)?;
/// assert!(packages.names.iter().eq(["ui", "db"]));
/// assert_eq!((packages.graph.units(0), packages.behind([0, 1])), (2, &[1, 2][..]));
/// # Ok::<(), treewise::Error>(())
/// ```
///
/// # Errors
/// If `depth` is 0, or if the names are not one for each node.
#[doc(alias("quotient_graph", "collapse", "squash"))]
pub fn group(graph: &Graph, names: &Names, depth: usize, merge: Merge) -> Result<Packages> {
    names.check_for(graph)?;
    let last_part =
        depth.checked_sub(1).ok_or_else(|| Error::invalid("the depth of a group is at least 1"))?;
    let (mut numbers, mut packages) = (HashMap::default(), Vec::new());
    let package_of = Vec::from_iter(names.iter().map(|name| {
        let package = prefixes(name).nth(last_part).unwrap_or(name);
        *numbers.entry(package).or_insert_with(|| {
            packages.push(package);
            packages.len() as Node - 1
        })
    }));

    let (mut edge_between, mut ends) = (HashMap::default(), Vec::new());
    let (mut crossing, mut labels) = (Vec::new(), Vec::new());
    for (edge, original) in (0..).zip(graph.ends()) {
        let pair = original.map(|node| package_of[node as usize]);
        if pair[0] != pair[1] {
            crossing.push(edge);
            labels.push(*edge_between.entry(key(graph, pair)).or_insert_with(|| {
                ends.push(pair);
                ends.len() as Edge - 1
            }));
        }
    }
    let originals = Groups::by_label(crossing.into_iter(), &labels);
    let mut merged = Graph::build(graph.direction(), packages.len(), ends);
    if graph.is_weighted() || merge == Merge::Sum {
        let weights = originals.iter().map(|edges| {
            let units = edges.iter().map(|&edge| graph.units(edge));
            graph.weight(match merge {
                Merge::Sum => units.sum(),
                Merge::Lightest => units.fold(Units::MAX, Units::min),
                Merge::Heaviest => units.fold(0, Units::max),
            })
        });
        merged = merged.with_weights(&Vec::from_iter(weights))?;
    }
    Ok(Packages {
        graph: merged,
        names: packages.into_iter().collect(),
        package_of,
        originals,
        edge_between,
    })
}

/// `ends`, sorted if the edge has no arrow.
fn key(graph: &Graph, [from, to]: [Node; 2]) -> [Node; 2] {
    if graph.is_directed() { [from, to] } else { [from.min(to), from.max(to)] }
}
