//! Euler trails in graphs that outgrow the CPU's caches, where one walker would wait for memory at
//! every step.
//!
//! Pairing the edges at each node splits the graph into circuits. Many walkers trace pieces of
//! these side by side, and circuits that share a node are then spliced into one.

use super::Trail;
use crate::graph::union_find::UnionFind;
use crate::graph::{Graph, Node};
use crate::{Control, Result};

/// One end of an edge, or the step that leaves from there: the edge, doubled, plus 0 or 1.
type End = u32;

const NONE: u32 = u32::MAX;
/// Walkers start and stop at every so many edges, counted from the last.
const PIECE: u32 = 512;
const WALKERS: usize = 32;

/// The trail from `start` to `finish`, which the degrees must allow. Edges that `start` does not
/// reach are left out.
pub(super) fn trail(graph: &Graph, start: Node, finish: Node, control: &Control) -> Result<Trail> {
    // One more edge closes an open trail. It is a loop otherwise, and marks the start either way.
    let (real, closing) = (graph.ends().as_flattened(), [finish, start]);
    control.check_memory(4 * size_of_val(real))?;
    let partners = pair_ends(graph, real.iter().chain(&closing));
    let (steps, circuit_ends) = trace_circuits(graph, &partners, control)?;
    drop(partners);
    let node_at = |end: usize| *real.get(end).unwrap_or(&closing[end % 2]);
    let nodes: Vec<Node> = steps.iter().map(|&end| node_at(end as usize)).collect();
    control.check()?;
    let next = splice(graph, &nodes, &circuit_ends);
    control.check()?;

    let (mut trail, mut edges) = (Vec::with_capacity(steps.len()), Vec::with_capacity(steps.len()));
    let mut place = next[0] as usize;
    while place != 0 {
        trail.push(nodes[place]);
        edges.push(steps[place] / 2);
        place = next[place] as usize;
    }
    trail.push(finish);
    Ok(Trail { trail, closed: start == finish, edges })
}

/// For each end, the other end at its node by which a circuit goes on.
fn pair_ends<'a>(graph: &Graph, nodes: impl Iterator<Item = &'a Node>) -> Vec<End> {
    let mut partners = Vec::with_capacity(2 * graph.edge_count() + 2);
    crate::memory::prefer_huge_pages(&partners);
    // The ends that wait at a node form a list through `partners`.
    let mut waiting = vec![NONE; graph.node_count()];
    for (end, &node) in (0..).zip(nodes) {
        let other = waiting[node as usize];
        partners.push(other);
        waiting[node as usize] = end;
        if other != NONE && (!graph.is_directed() || other % 2 != end % 2) {
            let behind = std::mem::replace(&mut partners[other as usize], end);
            // Only ends of one kind can queue up, and not waiting for the load saves much time.
            waiting[node as usize] = if graph.is_directed() { behind } else { NONE };
        }
    }
    partners
}

/// The steps of all circuits, beginning with the last edge, and where each circuit ends among them.
fn trace_circuits(
    graph: &Graph,
    partners: &[End],
    control: &Control,
) -> Result<(Vec<End>, Vec<u32>)> {
    let last = graph.edge_count() as u32;
    let piece_at = |step: End| {
        let from_last = last - step / 2;
        from_last.is_multiple_of(PIECE).then(|| (from_last / PIECE * 2 + step % 2) as usize)
    };
    let after = |step: End| partners[step as usize ^ 1];
    let marks = (0..last + 1).rev().step_by(PIECE as usize);

    // Which way a circuit takes an undirected edge is not known yet, so both are traced.
    let ways = if graph.is_directed() { 1 } else { 2 };
    let mut starts = marks.clone().flat_map(|edge| 2 * edge..2 * edge + ways);
    let mut pieces = vec![Vec::new(); 2 * marks.len()];
    let mut walkers: Vec<(End, Vec<End>)> = Vec::new();
    let mut meter = control.meter();
    loop {
        let idle = WALKERS - walkers.len();
        walkers.extend(starts.by_ref().take(idle).map(|step| (step, Vec::with_capacity(64))));
        if walkers.is_empty() {
            break;
        }
        meter.tick()?;
        walkers.retain_mut(|(step, piece)| {
            piece.push(*step);
            *step = after(*step);
            crate::memory::prefetch(&partners[*step as usize ^ 1]);
            let goes_on = piece_at(*step).is_none();
            if !goes_on && let Some(index) = piece_at(piece[0]) {
                pieces[index] = std::mem::take(piece);
            }
            goes_on
        });
    }

    let mut taken = vec![false; last as usize + 1];
    let (mut steps, mut circuit_ends) = (Vec::with_capacity(taken.len()), Vec::new());
    for edge in marks.chain(0..last) {
        let (mut step, before) = (2 * edge, steps.len());
        while !taken[step as usize / 2] {
            meter.tick()?;
            let piece = piece_at(step).map_or(std::slice::from_ref(&step), |index| &pieces[index]);
            piece.iter().for_each(|step| taken[*step as usize / 2] = true);
            steps.extend_from_slice(piece);
            step = after(steps[steps.len() - 1]);
        }
        circuit_ends.extend((steps.len() > before).then_some(steps.len() as u32));
    }
    Ok((steps, circuit_ends))
}

/// The place of the step after each, once all circuits that meet have become one. `nodes` says where
/// each step starts.
fn splice(graph: &Graph, nodes: &[Node], circuit_ends: &[u32]) -> Vec<u32> {
    let mut next: Vec<u32> = (1..=nodes.len() as u32).collect();
    let mut joined = UnionFind::new(circuit_ends.len());
    // The first step to arrive at each node, and its circuit.
    let mut arrivals = vec![(NONE, 0); graph.node_count()];
    let mut begin = 0;
    for (circuit, &end) in (0..).zip(circuit_ends) {
        next[end as usize - 1] = begin;
        for place in begin..end {
            let arrival = &mut arrivals[nodes[next[place as usize] as usize] as usize];
            if arrival.0 == NONE {
                *arrival = (place, circuit);
            } else if arrival.1 != circuit && joined.union([arrival.1, circuit]).is_some() {
                next.swap(arrival.0 as usize, place as usize);
            }
        }
        begin = end;
    }
    next
}
