//! Finds sets of nodes that a fractional solution crosses too seldom.
//!
//! A closed walk crosses every border an even number of times. So if the fixed passes cross it an odd
//! number of times, there must be another (an odd cut); and if they do not cross it, but terminals lie
//! on both sides, there must be two (a connectivity cut). The candidates are the clusters that
//! Kruskal's algorithm forms, busiest links first, which finds any violation by whole numbers.
//! If none of them is a connectivity cut, maximum flows settle whether there is one.

use super::min_cut::small_cuts;
use super::window::Window;
use crate::graph::union_find::UnionFind;
use crate::graph::{Direction, Graph, Node};

const LEAST_VIOLATION: f64 = 0.02;

/// Spare passes must cross the border of `nodes` at least `demand` times.
#[derive(Clone)]
pub(super) struct Cut {
    pub nodes: Vec<Node>,
    pub demand: i32,
}

#[derive(Clone, Default)]
struct Cluster {
    nodes: Vec<Node>,
    border: f64,
    is_odd: bool,
    terminals: usize,
}

struct Clusters<'a> {
    window: &'a Window,
    passes: &'a [f64],
    sets: UnionFind,
    /// By root.
    all: Vec<Cluster>,
}

impl<'a> Clusters<'a> {
    fn new(window: &'a Window, passes: &'a [f64]) -> Self {
        let alone = |node: Node| Cluster {
            nodes: vec![node],
            border: window.graph.arcs(node).map(|(link, _)| passes[link as usize]).sum(),
            is_odd: window.excesses.get(node as usize).is_some_and(|excess| excess % 2 != 0),
            terminals: window.terminals[node as usize].into(),
        };
        let sets = UnionFind::new(window.graph.node_count());
        Self { window, passes, sets, all: window.graph.nodes().map(alone).collect() }
    }

    /// Returns the root of the union, if it is new.
    fn merge(&mut self, nodes: [Node; 2]) -> Option<Node> {
        let mut roots = nodes.map(|node| self.sets.find(node));
        roots.sort_by_key(|&root| self.all[root as usize].nodes.len());
        let [small, large] = roots;
        let part = (small != large).then(|| std::mem::take(&mut self.all[small as usize]))?;
        let arcs = part.nodes.iter().flat_map(|&node| self.window.graph.arcs(node));
        let shared = arcs.filter(|&(_, to)| self.sets.find(to) == large);
        let shared: f64 = shared.map(|(link, _)| self.passes[link as usize]).sum();
        let [root, _] = self.sets.union([large, small])?;
        self.all.swap(root as usize, large as usize);
        let whole = &mut self.all[root as usize];
        whole.nodes.extend(part.nodes);
        whole.border += part.border - 2.0 * shared;
        whole.is_odd ^= part.is_odd;
        whole.terminals += part.terminals;
        Some(root)
    }

    /// Merges along `links`, and adds to `cuts` each cluster on the way that misses its `demand`.
    fn sweep(mut self, links: &[usize], demand: impl Fn(&Cluster) -> i32, cuts: &mut Vec<Cut>) {
        let (graph, outside) = (&self.window.graph, self.window.nodes.len() as Node);
        let outside = self.sets.find(outside);
        let mut check = |cluster: &Cluster| {
            let demand = demand(cluster);
            if cluster.border < f64::from(demand) - LEAST_VIOLATION {
                cuts.push(Cut { nodes: cluster.nodes.clone(), demand });
            }
        };
        let mut fresh: Vec<Node> = graph.nodes().filter(|&node| node != outside).collect();
        // Equally busy links are merged together, or a long path would give a cut at every step.
        let is_tie =
            |a: &usize, b: &usize| self.passes[*a].min(1.0) - self.passes[*b].min(1.0) < 1e-6;
        for tied in links.chunk_by(is_tie).chain([&[][..]]) {
            if tied.first().is_none_or(|&link| self.passes[link] < 1.0 - 1e-6) {
                fresh.sort_unstable();
                fresh.dedup();
                fresh.drain(..).for_each(|root| check(&self.all[root as usize]));
            }
            for ends in tied.iter().map(|&link| graph.ends()[link]) {
                if ends.iter().all(|&node| self.sets.find(node) != outside) {
                    fresh.extend(self.merge(ends));
                }
            }
        }
    }
}

/// Cuts that these spare `passes` of each link violate, and the work of finding them.
pub(super) fn violated_cuts(window: &Window, passes: &[f64]) -> (Vec<Cut>, usize) {
    let mut links: Vec<usize> = (0..passes.len()).filter(|&link| passes[link] > 1e-6).collect();
    links.sort_by(|&a, &b| passes[b].total_cmp(&passes[a]));
    let mut cuts = Vec::new();
    Clusters::new(window, passes).sweep(&links, |cluster| cluster.is_odd.into(), &mut cuts);
    let (odd_cuts, mut work) = (cuts.len(), 40 * (passes.len() + window.nodes.len()));
    let total = window.terminals.iter().filter(|&&is_terminal| is_terminal).count();
    if total > 1 {
        let mut clusters = Clusters::new(window, passes);
        (0..).zip(&window.components).for_each(|(node, &root)| _ = clusters.merge([node, root]));
        let demand = |cluster: &Cluster| 2 * i32::from((1..total).contains(&cluster.terminals));
        clusters.sweep(&links, demand, &mut cuts);
        if cuts.len() == odd_cuts {
            work += connectivity_cuts(window, passes, &links, &mut cuts);
        }
    }
    (cuts, work)
}

/// Adds to `cuts` by maximum flows over the `links` that are taken. Returns the work done.
fn connectivity_cuts(
    window: &Window,
    passes: &[f64],
    links: &[usize],
    cuts: &mut Vec<Cut>,
) -> usize {
    let component = |node: Node| window.components[node as usize];
    let ends = links.iter().map(|&link| window.graph.ends()[link].map(component));
    let support = Graph::build(Direction::Undirected, window.graph.node_count(), ends.collect());
    let capacities: Vec<f64> = links.iter().map(|&link| passes[link]).collect();
    let terminals = window.graph.nodes().filter(|&node| window.terminals[node as usize]);
    let terminals: Vec<Node> = terminals.map(component).collect();
    // The outside comes last, if it is a terminal.
    let sinks = [component(window.nodes.len() as Node), terminals[terminals.len() - 1]];
    let (sets, work) = small_cuts(&support, &capacities, &terminals, &sinks, 2.0 - LEAST_VIOLATION);
    let mut owners = vec![None; support.node_count()];
    for set in sets {
        set.iter().for_each(|&root| owners[root as usize] = Some(cuts.len()));
        cuts.push(Cut { nodes: Vec::new(), demand: 2 });
    }
    for node in window.graph.nodes() {
        owners[component(node) as usize].into_iter().for_each(|cut| cuts[cut].nodes.push(node));
    }
    8 * work
}
