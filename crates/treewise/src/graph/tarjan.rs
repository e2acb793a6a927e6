//! The strong components of a directed graph.
//!
//! Tarjan's search waits for memory and mispredicts branches at every node, so it is kept away from
//! most of them. Trimming, by Kahn's algorithm, takes the nodes that no cycle leads to. If the
//! search then runs into a large component, one of its nodes becomes the pivot of a forward-backward
//! search: the component is all that reaches the pivot, which for most nodes their neighbors show,
//! and that a breadth-first search from it finds.

use std::hint::select_unpredictable;

use super::csr::PACKED;
use super::huge_pages::huge_with_capacity;
use super::order::kahn;
use super::queue::Queue;
use super::{Graph, Groups, Node};
use crate::Unobserved;

// What is known of a node. While it is open, this is its place among the open nodes, from 1.
const REACHES_PIVOT: u32 = 0;
const DONE: u32 = u32::MAX - 1;
const NEW: u32 = u32::MAX;

const TOP_BITS: u64 = 0x8080_8080_8080_8080;

/// Every edge between two groups leads from a later group to an earlier one.
pub(super) fn strong_components(graph: &Graph) -> Groups {
    let nodes = graph.node_count();
    let Groups { members: mut alone, mut ends } = kahn(graph, |_| {}, &mut Unobserved);
    alone.reverse();
    ends.clear();
    let mut groups = Groups { members: Vec::new(), ends };
    if alone.len() < nodes {
        groups.members = huge_with_capacity(nodes);
        groups = Search::new(graph, &alone, groups).finish();
        groups.members.extend(alone);
    } else {
        groups.members = alone;
    }
    let searched = groups.ends.last().map_or(0, |&end| end);
    groups.ends.extend(searched + 1..nodes as u32 + 1);
    groups
}

struct Search<'a> {
    graph: &'a Graph,
    states: Vec<u32>,
    /// Entered nodes that are in no component yet.
    open: Vec<Node>,
    /// The ends of edges that are still to be followed.
    waiting: Vec<Node>,
    callers: Vec<[u32; 3]>,
    groups: Groups,
}

impl<'a> Search<'a> {
    fn new(graph: &'a Graph, done: &[Node], groups: Groups) -> Self {
        let nodes = graph.node_count();
        let mut states = huge_with_capacity(nodes);
        states.resize(nodes, NEW);
        done.iter().for_each(|&node| states[node as usize] = DONE);
        let (open, waiting, callers) =
            (huge_with_capacity(nodes), vec![0; 256], huge_with_capacity(nodes));
        Self { graph, states, open, waiting, callers, groups }
    }

    fn finish(mut self) -> Groups {
        let (graph, nodes) = (self.graph, self.graph.node_count());
        // With few edges a node, few have a neighbor that is known to reach the pivot.
        let pays = nodes >= 64 && graph.edge_count() >= 3 * nodes;
        let large = if pays { (nodes as u32 / 64).max(6) } else { NEW };
        let Some(pivot) = self.search(&mut graph.nodes(), large) else { return self.groups };

        let mut unsure = self.sweep().into_iter();
        while self.search(&mut unsure, NEW).is_some() {}

        let (mut queue, states) = (Queue::new(graph), &mut self.states[..]);
        let mut admit = move |node: Node| {
            let state = std::mem::replace(&mut states[node as usize], DONE);
            state == REACHES_PIVOT
        };
        queue.seed([pivot], &mut admit, &mut Unobserved);
        queue.run(admit, &mut Unobserved);
        self.groups.members.extend(queue.into_waves().members);
        self.groups.ends.push(self.groups.members.len() as u32);

        self.states.iter_mut().for_each(|state| *state = if *state == DONE { DONE } else { NEW });
        self.search(&mut graph.nodes(), NEW);
        self.groups
    }

    /// Settles the new nodes whose neighbors show that they reach the pivot, or that they
    /// are a component alone, for as long as there are many. Returns the others.
    fn sweep(&mut self) -> Vec<Node> {
        let (graph, states) = (self.graph, &mut self.states[..]);
        let mut unsure: Vec<Node> = graph.nodes().collect();
        let Groups { members, ends } = &mut self.groups;
        let mut grouped = members.len();
        let before = grouped as u32;
        members.resize(graph.node_count(), 0);
        loop {
            let mut kept = 0;
            for at in 0..unsure.len() {
                let (node, span) = (unsure[at], graph.span(unsure[at]));
                // No node is open: this is 0 if it is done, 1 if new, and else has its top bit set.
                let seen =
                    graph.packed_neighbors(span.clone(), |to| (states[to as usize] ^ DONE) as u8);
                let is_alone = (seen == 0) & (span.len() <= PACKED);
                let learned = select_unpredictable(is_alone, DONE, NEW);
                let learned = select_unpredictable(seen & TOP_BITS != 0, REACHES_PIVOT, learned);
                let state = &mut states[node as usize];
                let is_new = *state == NEW;
                *state = select_unpredictable(is_new, learned, *state);
                (unsure[kept], members[grouped]) = (node, node);
                kept += usize::from(*state == NEW);
                grouped += usize::from(is_new & is_alone);
            }
            let settled = unsure.len() - kept;
            unsure.truncate(kept);
            if settled <= kept / 6 {
                members.truncate(grouped);
                ends.extend(before + 1..grouped as u32 + 1);
                return unsure;
            }
        }
    }

    /// Tarjan's search from each of the `roots`. It breaks off at a node that reaches the pivot, or
    /// shows a component of over `large` nodes. All open nodes then count as reaching the pivot, and
    /// that node is returned.
    ///
    /// A node's edges are read once, on entering it and without branches: those to open nodes lower
    /// its mark, and those to new nodes wait on a stack.
    fn search(&mut self, roots: &mut impl Iterator<Item = Node>, large: u32) -> Option<Node> {
        let Self { graph, open, waiting, callers, groups, .. } = self;
        let states = &mut self.states[..];
        // The current node owns `waiting[floor..top]`, stands at `place` and reaches back to `low`.
        let (mut top, mut floor, mut low, mut place) = (0, 0, 0, 0);
        loop {
            while top > floor {
                top -= 1;
                let node = waiting[top];
                if states[node as usize] != NEW {
                    continue;
                }
                callers.push([floor as u32, low, place]);
                open.push(node);
                (floor, place) = (top, open.len() as u32);
                low = place;
                states[node as usize] = place;
                if let Some(to) = graph.sole_neighbor(node).filter(|&to| states[to as usize] == NEW)
                {
                    waiting[top] = to;
                    top += 1;
                    continue;
                }
                let neighbors = graph.neighbors(node);
                if waiting.len() < top + neighbors.len() {
                    waiting.resize(2 * top + neighbors.len(), 0);
                }
                let room = &mut waiting[..];
                for &to in neighbors {
                    let state = states[to as usize];
                    room[top] = to;
                    top += usize::from(state == NEW);
                    low = low.min(state);
                }
                if low == REACHES_PIVOT || place - low >= large {
                    open.drain(..).for_each(|node| states[node as usize] = REACHES_PIVOT);
                    callers.clear();
                    return Some(node);
                }
            }
            let Some([caller_floor, caller_low, caller_place]) = callers.pop() else {
                (waiting[0], top) = (roots.find(|&root| states[root as usize] == NEW)?, 1);
                continue;
            };
            if low == place {
                for member in open.drain(place as usize - 1..) {
                    states[member as usize] = DONE;
                    groups.members.push(member);
                }
                groups.ends.push(groups.members.len() as u32);
            }
            (floor, low, place) = (caller_floor as usize, low.min(caller_low), caller_place);
        }
    }
}
