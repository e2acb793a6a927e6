//! Small cuts between terminals, by augmenting paths.

use crate::graph::{Graph, Node};

const NOISE: f64 = 1e-6;

/// Sets of nodes with one of `sources` and none of `sinks`, whose borders have capacities below
/// `limit`; there is one if there is any. As in Hao and Orlin's method, each source becomes a sink in
/// turn, which keeps the searches local. Also returns how many edges it looked at.
pub(super) fn small_cuts(
    graph: &Graph,
    capacities: &[f64],
    sources: &[Node],
    sinks: &[Node],
    limit: f64,
) -> (Vec<Vec<Node>>, usize) {
    let mut is_sink = vec![false; graph.node_count()];
    sinks.iter().for_each(|&sink| is_sink[sink as usize] = true);
    let (mut flows, mut changed) = (vec![0.0; capacities.len()], Vec::new());
    // For each node, the last search that reached it, and by which edge from which node.
    let mut parents = vec![(0, 0, 0); graph.node_count()];
    let (mut cuts, mut search, mut work) = (Vec::new(), 0, 0);
    let sign = |edge: usize, from: Node| if graph.ends()[edge][0] == from { 1.0 } else { -1.0 };
    for &source in sources {
        let mut total = 0.0;
        while total < limit && !is_sink[source as usize] {
            search += 1;
            parents[source as usize].0 = search;
            let (mut reached, mut next) = (vec![source], 0);
            while let Some(&node) = reached.get(next).filter(|&&node| !is_sink[node as usize]) {
                for (edge, to) in graph.arcs(node).map(|(edge, to)| (edge as usize, to)) {
                    if parents[to as usize].0 != search
                        && capacities[edge] - sign(edge, node) * flows[edge] > NOISE
                    {
                        parents[to as usize] = (search, edge, node);
                        reached.push(to);
                    }
                    work += 1;
                }
                next += 1;
            }
            let Some(&sink) = reached.get(next) else {
                reached.iter().for_each(|&node| is_sink[node as usize] = true);
                cuts.push(reached);
                break;
            };
            let back = |&(_, _, from): &(u32, usize, Node)| {
                (from != source).then(|| parents[from as usize])
            };
            let path = || std::iter::successors(Some(parents[sink as usize]), back);
            let rooms =
                path().map(|(_, edge, from)| capacities[edge] - sign(edge, from) * flows[edge]);
            let amount = rooms.fold(f64::INFINITY, f64::min);
            for (_, edge, from) in path() {
                flows[edge] += sign(edge, from) * amount;
                changed.push(edge);
            }
            total += amount;
        }
        is_sink[source as usize] = true;
        changed.drain(..).for_each(|edge| flows[edge] = 0.0);
    }
    (cuts, work)
}
