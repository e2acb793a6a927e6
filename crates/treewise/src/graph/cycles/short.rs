//! Cycles of up to three edges. Most real tangles have one, and it takes no search to find.

use crate::graph::{Graph, Node};

/// A shortest cycle of the tangle with these `nodes` in a directed graph, if a linear pass finds
/// one. `leads_to` is scratch space, with `Node::MAX` for each node at first.
pub(super) fn short_cycle(
    graph: &Graph,
    nodes: &[Node],
    leads_to: &mut [Node],
) -> Option<Vec<Node>> {
    let (transposed, mut best) = (graph.transposed(), None::<Vec<Node>>);
    // How many more edges may be read in search of a triangle.
    let mut allowance = 0;
    for &node in nodes {
        transposed.neighbors(node).iter().for_each(|&from| leads_to[from as usize] = node);
        let leads_back = |other: &&Node| leads_to[**other as usize] == node;
        let neighbors = graph.neighbors(node);
        if leads_back(&&node) {
            return Some(vec![node]);
        }
        if best.as_ref().is_none_or(|cycle| cycle.len() > 2)
            && let Some(&other) = neighbors.iter().find(leads_back)
        {
            best = Some(vec![node, other]);
        }
        allowance += 4 * neighbors.len() + 16;
        for &second in neighbors.iter().take(if best.is_none() { usize::MAX } else { 0 }) {
            let Some(left) = allowance.checked_sub(graph.neighbors(second).len()) else { break };
            allowance = left;
            if let Some(&third) = graph.neighbors(second).iter().find(leads_back) {
                best = Some(vec![node, second, third]);
                break;
            }
        }
    }
    best
}
