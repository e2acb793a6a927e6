//! The first-in, first-out loop behind orders, layers and breadth-first levels.

use super::compact::WINDOW;
use super::{Graph, Groups, Node};
use crate::Observer;

/// A step of an algorithm that works through a queue of nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum QueueStep {
    /// The node joins the queue before any edge leads to it.
    Seed(Node),
    /// The node leaves the queue.
    Take(Node),
    /// The next edge of the node last taken is followed, and may put its end in the queue.
    Follow { to: Node, queued: bool },
}

/// How many nodes have their neighbors fetched together.
const BATCH: usize = 64;
/// Narrower waves go node by node.
const WIDE: usize = 4;

/// A queue that each node joins at most once, and that remembers its waves: the seeds, the nodes
/// that they let in, and so on.
pub(super) struct Queue<'a> {
    graph: &'a Graph,
    /// One longer than it can get, since a node is written before it is known to be let in.
    nodes: Vec<Node>,
    len: usize,
    wave_ends: Vec<u32>,
}

impl<'a> Queue<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        let nodes = vec![0; graph.node_count() + 1];
        Self { graph, nodes, len: 0, wave_ends: Vec::with_capacity(graph.node_count()) }
    }

    /// Adds those of `nodes` that are `wanted` to the next wave, and returns them.
    #[inline]
    pub fn seed(
        &mut self,
        nodes: impl IntoIterator<Item = Node>,
        mut wanted: impl FnMut(Node) -> bool,
        observer: &mut impl Observer<QueueStep>,
    ) -> &mut [Node] {
        let before = self.len;
        self.len = append(&mut self.nodes, before, nodes, &mut wanted);
        self.nodes[before..self.len].iter().for_each(|&n| observer.observe(QueueStep::Seed(n)));
        &mut self.nodes[before..self.len]
    }

    /// Empties the queue. The end of each edge followed joins it if `admit` says so.
    #[inline]
    pub fn run<O: Observer<QueueStep>>(
        &mut self,
        mut admit: impl FnMut(Node) -> bool,
        observer: &mut O,
    ) {
        let (graph, nodes, mut len) = (self.graph, &mut self.nodes[..], self.len);
        let mut head = self.wave_ends.last().map_or(0, |&end| end as usize);
        while head < len {
            let wave_end = len;
            self.wave_ends.push(wave_end as u32);
            if wave_end - head >= WIDE && !O::LISTENS {
                len = run_wide(graph, nodes, head, wave_end, &mut admit);
            } else {
                for at in head..wave_end {
                    observer.observe(QueueStep::Take(nodes[at]));
                    for &to in graph.neighbors(nodes[at]) {
                        let queued = admit(to);
                        observer.observe(QueueStep::Follow { to, queued });
                        if queued {
                            nodes[len] = to;
                            len += 1;
                        }
                    }
                }
            }
            head = wave_end;
        }
        self.len = len;
    }

    pub fn wave_count(&self) -> usize {
        self.wave_ends.len()
    }

    pub fn into_waves(mut self) -> Groups {
        self.nodes.truncate(self.len);
        Groups { members: self.nodes, ends: self.wave_ends }
    }
}

/// Follows the edges of `nodes[head..wave_end]` and returns the queue's new length.
///
/// Copying a fixed window of each node's neighbors into one list takes no branch that depends on
/// the degree, so the cache misses of a whole batch overlap and nothing is mispredicted.
#[inline(never)]
fn run_wide(
    graph: &Graph,
    nodes: &mut [Node],
    head: usize,
    wave_end: usize,
    admit: &mut impl FnMut(Node) -> bool,
) -> usize {
    let (all, mut len) = (graph.padded_neighbors(), wave_end);
    let mut fetched = [0; (BATCH + 2) * WINDOW];
    let mut spans = [(0, 0); BATCH];
    let mut count = 0;
    for first in (head..wave_end).step_by(BATCH) {
        let batch = &nodes[first..wave_end.min(first + BATCH)];
        let spans = &mut spans[..batch.len()];
        for (span, &node) in spans.iter_mut().zip(batch) {
            let range = graph.span(node);
            *span = (range.start as u32, range.end as u32);
        }
        for &(start, end) in &*spans {
            let (mut start, end) = (start as usize, end as usize);
            loop {
                fetched[count..count + WINDOW].copy_from_slice(&all[start..start + WINDOW]);
                count += WINDOW.min(end - start);
                if count > BATCH * WINDOW {
                    len = append(nodes, len, fetched[..count].iter().copied(), admit);
                    count = 0;
                }
                start += WINDOW;
                if start >= end {
                    break;
                }
            }
        }
    }
    append(nodes, len, fetched[..count].iter().copied(), admit)
}

/// Writes the admitted `candidates` after `nodes[..len]` without a branch, and returns the length.
#[inline(always)]
fn append(
    nodes: &mut [Node],
    mut len: usize,
    candidates: impl IntoIterator<Item = Node>,
    admit: &mut impl FnMut(Node) -> bool,
) -> usize {
    for node in candidates {
        nodes[len] = node;
        len += usize::from(admit(node));
    }
    len
}
