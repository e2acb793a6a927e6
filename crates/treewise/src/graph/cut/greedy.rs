//! A first order, by the greedy rule of Eades, Lin and Smyth.

use std::collections::BinaryHeap;

use super::component::Component;
use crate::control::Stop;
use crate::graph::budget::Budget;
use crate::graph::{Node, Units};

/// Takes sinks to the back and sources to the front; failing those, the node whose edges out most
/// outweigh its edges in. If the edges with a weight form no cycle, none of them points back.
pub(super) fn order(
    component: &Component,
    weights: &[Units],
    budget: &mut Budget,
) -> Result<Vec<Node>, Stop> {
    const OUT: usize = 0;
    const IN: usize = 1;
    // The weight of each node's edges out and in, among the nodes not placed yet.
    let mut sums = vec![[0i128; 2]; component.nodes()];
    for (ends, &weight) in component.forward.ends().iter().zip(weights) {
        sums[ends[0] as usize][OUT] += weight as i128;
        sums[ends[1] as usize][IN] += weight as i128;
    }
    let lead = |sums: [i128; 2]| if sums.contains(&0) { i128::MAX } else { sums[OUT] - sums[IN] };
    let mut best: BinaryHeap<(i128, Node)> = sums.iter().map(|&sums| lead(sums)).zip(0..).collect();
    let mut placed = vec![false; component.nodes()];
    let (mut front, mut back) = (Vec::with_capacity(component.nodes()), Vec::new());
    while front.len() + back.len() < component.nodes() {
        let (noted, node) = best.pop().expect("every node not placed has an entry");
        let now = lead(sums[node as usize]);
        if placed[node as usize] {
            continue;
        }
        if now < noted {
            best.push((now, node));
            continue;
        }
        placed[node as usize] = true;
        if sums[node as usize][OUT] == 0 { &mut back } else { &mut front }.push(node);
        for (graph, side) in [(&component.forward, IN), (&component.backward, OUT)] {
            budget.spend(25 * graph.neighbors(node).len())?;
            for (edge, other) in graph.arcs(node).filter(|&(_, other)| !placed[other as usize]) {
                let sums = &mut sums[other as usize];
                let before = lead(*sums);
                sums[side] -= weights[edge as usize] as i128;
                if lead(*sums) > before {
                    best.push((lead(*sums), other));
                }
            }
        }
    }
    front.extend(back.iter().rev());
    Ok(front)
}
