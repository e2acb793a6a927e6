//! Forbidden chains against a baseline, which lists the edges that lay on them before.

use foldhash::HashSet;

use super::min_cut::{UNCUTTABLE, min_cut};
use super::{Breach, Check, NO_PART, Reach, Rule, for_each_breach};
use crate::graph::cycles::bridges::bridges;
use crate::graph::{Direction, Edge, Graph, Names, Node};
use crate::{Control, Result};

/// How many culprits of a rule get alternatives: each takes a pass over the graph.
const MAX_SOUGHT: usize = 16;

type Edges = Vec<[Node; 2]>;

/// Every edge that lies on a chain which the `rules` forbid.
pub(in crate::graph) fn chain_edges(
    graph: &Graph,
    names: &Names,
    rules: &[Rule],
    control: &Control,
) -> Result<HashSet<[Node; 2]>> {
    let mut edges = HashSet::default();
    for_each_breach(graph, names, rules, control, |breach| {
        edges.extend(breach.edges(graph, &breach.behind(graph, |_| true)));
        Ok(())
    })?;
    Ok(edges)
}

/// The breaches that have a chain over an edge which is not `known`.
pub(in crate::graph) fn new_chains(
    graph: &Graph,
    names: &Names,
    rules: &[Rule],
    known: impl Fn([Node; 2]) -> bool,
    control: &Control,
) -> Result<Check> {
    let mut broken = Vec::new();
    for_each_breach(graph, names, rules, control, |breach| {
        let behind = breach.behind(graph, |_| true);
        let (old, new): (HashSet<_>, HashSet<_>) =
            breach.edges(graph, &behind).partition(|&ends| known(ends));
        if new.is_empty() {
            return Ok(());
        }
        let (culprits, alternatives) = breach.culprits(graph, &old, &new, control)?;
        let lengths = [breach.ahead, &behind].map(Reach::depths);
        let length = |&[from, to]: &[Node; 2]| lengths[0][from as usize] + lengths[1][to as usize];
        let [from, to] =
            culprits.iter().copied().min_by_key(length).expect("a new chain needs a cut");
        let mut chain = Vec::from_iter(breach.ahead.way_back(from));
        chain.reverse();
        chain.extend(behind.way_back(to));
        broken.push(super::Violation {
            culprits,
            alternatives,
            ..breach.violation(chain, |ends| new.contains(&ends))
        });
        Ok(())
    })?;
    Ok(Check { broken })
}

impl Breach<'_> {
    /// The search into `to`, over nodes of no part and the edges that it `may_follow`.
    fn behind(&self, graph: &Graph, may_follow: impl Fn([Node; 2]) -> bool) -> Reach {
        Reach::new(graph.transposed(), self.parts.nodes(self.to), |[to, from]| {
            self.parts.part_of[from as usize] == NO_PART && may_follow([from, to])
        })
    }

    /// The edges that lie on its chains.
    fn edges(&self, graph: &Graph, behind: &Reach) -> impl Iterator<Item = [Node; 2]> {
        let out_of = |&from: &Node| graph.neighbors(from).iter().map(move |&to| [from, to]);
        self.ahead.nodes.iter().flat_map(out_of).filter(|&[from, to]| from != to && behind.has(to))
    }

    /// A minimum cut between what `old` edges lead to from the start, and what they lead from to
    /// the end. Every new chain runs from the first to the second, and nothing else does.
    /// With it come the alternatives to each of its edges.
    fn culprits(
        &self,
        graph: &Graph,
        old: &HashSet<[Node; 2]>,
        new: &HashSet<[Node; 2]>,
        control: &Control,
    ) -> Result<(Edges, Vec<Edges>)> {
        let is_old = |ends| old.contains(&ends);
        let ahead = Reach::new(graph, self.parts.nodes(self.from), |ends @ [_, to]| {
            self.parts.part_of[to as usize] == NO_PART && is_old(ends)
        });
        let behind = self.behind(graph, is_old);
        let [source, sink] = [0, 1].map(|extra| graph.node_count() as Node + extra);
        let mut new = Vec::from_iter(new.iter().copied());
        new.sort_unstable();
        let cuttable = new.iter().map(|&[from, to]| {
            (
                [
                    if ahead.has(from) { source } else { from },
                    if behind.has(to) { sink } else { to },
                ],
                1,
            )
        });
        let between = old.iter().filter(|&&[from, to]| !ahead.has(from) && !behind.has(to));
        let (ends, capacities): (Edges, Vec<_>) =
            cuttable.chain(between.map(|&ends| (ends, UNCUTTABLE))).unzip();
        let cut =
            min_cut(graph.node_count() + 2, ends.clone(), &capacities, [source, sink], control)?;

        let network = Graph::build(Direction::Directed, graph.node_count() + 2, ends);
        let as_new = |edge: Edge| new.get(edge as usize).copied();
        let mut alternatives = Vec::from_iter(cut.iter().take(MAX_SOUGHT).map(|&culprit| {
            let usable = |edge| edge == culprit || cut.binary_search(&edge).is_err();
            let others = bridges(&network, [source, sink], usable)
                .into_iter()
                .filter(|&edge| edge != culprit);
            others.filter_map(as_new).collect()
        }));
        alternatives.resize(cut.len(), Vec::new());
        Ok((cut.into_iter().filter_map(as_new).collect(), alternatives))
    }
}

impl Reach {
    fn has(&self, node: Node) -> bool {
        self.parents[node as usize] != Node::MAX
    }

    /// For each reached node, how many edges it is from a root.
    fn depths(&self) -> Vec<u32> {
        let mut depths = vec![0; self.parents.len()];
        for &node in self.nodes.iter().filter(|&&node| !self.is_root(node)) {
            depths[node as usize] = depths[self.parents[node as usize] as usize] + 1;
        }
        depths
    }
}
