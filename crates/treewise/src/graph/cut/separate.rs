//! The separation routine: finds cycles that a fractional cut does not cut enough.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::component::Component;
use crate::control::Stop;
use crate::graph::budget::Budget;
use crate::graph::{Edge, Node};

const WHOLE: u64 = 1 << 40;
/// Added to each edge, so that of equally cut cycles the short ones are found.
const HOP: u64 = WHOLE >> 20;
const CYCLES_PER_START: usize = 4;
const TOO_LITTLE: u64 = WHOLE - (WHOLE >> 8);

/// Cycles whose edges' `shares` add up to less than 1, by Dijkstra's search from each head of an
/// edge of `cut`: every cycle has one of those.
pub(super) fn violated_cycles(
    component: &Component,
    shares: &[f64],
    cut: impl Iterator<Item = Edge>,
    budget: &mut Budget,
) -> Result<Vec<Vec<Edge>>, Stop> {
    let lengths: Vec<u64> =
        shares.iter().map(|share| (share * WHOLE as f64) as u64 + HOP).collect();
    let (mut distances, mut ways) =
        (vec![TOO_LITTLE; component.nodes()], vec![0; component.nodes()]);
    let (mut queue, mut settled) = (BinaryHeap::new(), Vec::<Node>::new());
    let mut cycles = Vec::new();
    let open = cut.filter(|&edge| lengths[edge as usize] < TOO_LITTLE);
    for start in open.map(|edge| component.ends(edge)[1]) {
        // A start keeps its distance of 0, which bars later searches from finding its cycles again.
        if std::mem::take(&mut distances[start as usize]) == 0 {
            continue;
        }
        let (mut closings, mut patience) = (Vec::new(), 0);
        queue.push(Reverse((0, start)));
        while let Some(Reverse((distance, node))) = queue.pop() {
            if distance > distances[node as usize] {
                continue;
            }
            settled.push(node);
            // Once it has a cycle, a search goes on only about as long again.
            if closings.is_empty() {
                patience = 2 * settled.len() + 50;
            } else if settled.len() > patience {
                continue;
            }
            budget.spend(50 + 4 * component.forward.neighbors(node).len())?;
            for (edge, to) in component.forward.arcs(node) {
                let through = distance + lengths[edge as usize];
                if through < distances[to as usize] {
                    (distances[to as usize], ways[to as usize]) = (through, edge);
                    queue.push(Reverse((through, to)));
                } else if to == start && through < TOO_LITTLE {
                    closings.push((through, edge));
                }
            }
        }
        closings.sort_unstable();
        for &(_, closing) in closings.iter().take(CYCLES_PER_START) {
            let before = |&edge: &Edge| {
                let [tail, _] = component.ends(edge);
                (tail != start).then(|| ways[tail as usize])
            };
            cycles.push(std::iter::successors(Some(closing), before).collect());
        }
        settled.drain(..).skip(1).for_each(|node| distances[node as usize] = TOO_LITTLE);
    }
    Ok(cycles)
}
