//! The first-in, first-out loop behind orders, layers and breadth-first levels.

use std::ops::Range;

use super::csr::WINDOW;
use super::huge_pages::{huge_with_capacity, zeroed};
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
const WIDE: usize = 3;

/// Room for the neighbors of a batch, which are admitted once more than [`FULL`] have come.
type Fetched = [Node; FULL + WINDOW];
const FULL: usize = BATCH * WINDOW / 2;

/// A queue that each node joins at most once, and that remembers its waves: the seeds, the nodes
/// that they let in, and so on.
pub(super) struct Queue<'a> {
    graph: &'a Graph,
    /// One longer than it can get, since a node may be written before it is known to be let in.
    nodes: Vec<Node>,
    len: usize,
    wave_ends: Vec<u32>,
}

impl<'a> Queue<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        let nodes = zeroed(graph.node_count() + 1);
        let wave_ends = huge_with_capacity(graph.node_count());
        Self { graph, nodes, len: 0, wave_ends }
    }

    /// Adds those of `nodes` that are `wanted` to the next wave, and returns them.
    #[inline]
    pub fn seed(
        &mut self,
        nodes: impl IntoIterator<Item = Node>,
        wanted: impl FnMut(Node) -> bool,
        observer: &mut impl Observer<QueueStep>,
    ) -> &mut [Node] {
        let before = self.len;
        self.len = append(&mut self.nodes, before, nodes, wanted);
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
        let mut fetched = None;
        loop {
            let head = self.wave_ends.last().map_or(0, |&end| end as usize);
            let wave = head..self.len;
            match wave.len() {
                0 => return,
                1 if !O::LISTENS && self.graph.sole_neighbor(self.nodes[head]).is_some() => {
                    self.follow_chain(&mut admit);
                    continue;
                }
                WIDE.. if !O::LISTENS => {
                    let fetched = fetched.get_or_insert_with(|| std::array::repeat(0));
                    self.follow_batches(wave.clone(), fetched, &mut admit);
                }
                _ => self.follow_each(wave.clone(), &mut admit, observer),
            }
            self.wave_ends.push(wave.end as u32);
        }
    }

    #[inline]
    fn follow_each(
        &mut self,
        wave: Range<usize>,
        admit: &mut impl FnMut(Node) -> bool,
        observer: &mut impl Observer<QueueStep>,
    ) {
        for at in wave {
            observer.observe(QueueStep::Take(self.nodes[at]));
            let neighbors = self.graph.neighbors(self.nodes[at]).iter().copied();
            self.len = append(&mut self.nodes, self.len, neighbors, |to| {
                let queued = admit(to);
                observer.observe(QueueStep::Follow { to, queued });
                queued
            });
        }
    }

    /// Takes waves of one node for as long as that node has one edge.
    #[inline]
    fn follow_chain(&mut self, admit: &mut impl FnMut(Node) -> bool) {
        let (graph, nodes, first) = (self.graph, &mut self.nodes[..], self.len - 1);
        let (mut node, mut head, mut len) = (nodes[first], first, self.len);
        while let Some(next) = graph.sole_neighbor(node) {
            head = len;
            if !admit(next) {
                break;
            }
            (node, nodes[len]) = (next, next);
            len += 1;
        }
        self.len = len;
        self.wave_ends.extend(first as u32 + 1..head as u32 + 1);
    }

    /// Copying a fixed window of each node's neighbors into one list takes no branch that depends
    /// on the degree, so the cache misses of a whole batch overlap and little is mispredicted.
    #[inline]
    fn follow_batches(
        &mut self,
        wave: Range<usize>,
        fetched: &mut Fetched,
        admit: &mut impl FnMut(Node) -> bool,
    ) {
        let (graph, all) = (self.graph, self.graph.padded_neighbors());
        let (taken, free) = self.nodes.split_at_mut(wave.end);
        let (mut count, mut added) = (0, 0);
        for batch in taken[wave.start..].chunks(BATCH) {
            if wave.len() > BATCH {
                batch.iter().for_each(|&node| graph.prefetch_neighbors(node));
            }
            for &node in batch {
                let Range { mut start, end } = graph.span(node);
                loop {
                    fetched[count..count + WINDOW].copy_from_slice(&all[start..start + WINDOW]);
                    count += WINDOW.min(end - start);
                    if count > FULL {
                        added = append_many(free, added, &fetched[..count], admit);
                        count = 0;
                    }
                    start += WINDOW;
                    if start >= end {
                        break;
                    }
                }
            }
        }
        self.len += append_many(free, added, &fetched[..count], admit);
    }

    /// How many nodes have joined.
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn wave_count(&self) -> usize {
        self.wave_ends.len()
    }

    pub fn into_waves(mut self) -> Groups {
        self.nodes.truncate(self.len);
        Groups { members: self.nodes, ends: self.wave_ends }
    }
}

/// Writes the admitted `candidates` after `nodes[..len]` without a branch, and returns the length.
#[inline(always)]
fn append(
    nodes: &mut [Node],
    mut len: usize,
    candidates: impl IntoIterator<Item = Node>,
    mut admit: impl FnMut(Node) -> bool,
) -> usize {
    for node in candidates {
        nodes[len] = node;
        len += usize::from(admit(node));
    }
    len
}

/// As [`append`]. Deciding on 64 at a time keeps `admit` from waiting for the writes to `nodes`.
#[inline(always)]
fn append_many(
    nodes: &mut [Node],
    mut len: usize,
    candidates: &[Node],
    admit: &mut impl FnMut(Node) -> bool,
) -> usize {
    for chunk in candidates.chunks(64) {
        let admitted = chunk.iter().fold(0u64, |bits, &node| bits * 2 + u64::from(admit(node)));
        let mut admitted = (admitted << (64 - chunk.len())).reverse_bits();
        while admitted != 0 {
            nodes[len] = chunk[admitted.trailing_zeros() as usize];
            len += 1;
            admitted &= admitted - 1;
        }
    }
    len
}
