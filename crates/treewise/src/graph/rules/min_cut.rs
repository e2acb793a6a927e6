//! A minimum cut between two nodes, by augmenting paths.

use crate::graph::{Direction, Edge, Graph, Node};
use crate::{Control, Result};

/// The capacity of an edge that no cut may hold.
pub(super) const UNCUTTABLE: u32 = u32::MAX / 2;

/// The edges of least capacity, ascending, whose removal leaves no way from `source` to `sink`. Of
/// several such cuts it is the one nearest the source. O(capacity of the cut × edges).
pub(super) fn min_cut(
    nodes: usize,
    ends: Vec<[Node; 2]>,
    capacities: &[u32],
    [source, sink]: [Node; 2],
    control: &Control,
) -> Result<Vec<Edge>> {
    let network = Graph::build(Direction::Undirected, nodes, ends);
    let ends = network.ends();
    // What each edge can still take along its arrow, and against it.
    let mut residual = Vec::from_iter(capacities.iter().map(|&capacity| [capacity, 0]));
    let way = |edge: Edge, from: Node| usize::from(ends[edge as usize][0] != from);
    let mut meter = control.meter();
    loop {
        let mut entered_by: Vec<Option<(Edge, Node)>> = vec![None; nodes];
        let (mut queue, mut head, mut arrivals) = (vec![source], 0, Vec::new());
        while let Some(&from) = queue.get(head) {
            head += 1;
            for (edge, to) in network.arcs(from) {
                meter.tick()?;
                if residual[edge as usize][way(edge, from)] == 0 {
                    continue;
                }
                if to == sink {
                    arrivals.push((edge, from));
                } else if to != source && entered_by[to as usize].is_none() {
                    entered_by[to as usize] = Some((edge, from));
                    queue.push(to);
                }
            }
        }
        if arrivals.is_empty() {
            let reached = network.flags(&queue);
            let crosses = |&(_, &[from, to]): &(Edge, &[Node; 2])| {
                reached[from as usize] && !reached[to as usize]
            };
            return Ok((0..).zip(ends).filter(crosses).map(|(edge, _)| edge).collect());
        }
        // One search serves every path in its tree that still has room.
        for arrival in arrivals {
            meter.tick()?;
            let path = std::iter::successors(Some(arrival), |&(_, from)| entered_by[from as usize]);
            if path.clone().all(|(edge, from)| residual[edge as usize][way(edge, from)] > 0) {
                for (edge, from) in path {
                    residual[edge as usize][way(edge, from)] -= 1;
                    residual[edge as usize][1 - way(edge, from)] += 1;
                }
            }
        }
    }
}
