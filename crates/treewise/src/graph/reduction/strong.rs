//! A minimal set of edges that keeps each strong component strongly connected.
//!
//! A tree out of one node and a tree into it are enough. Each of their edges is then dropped if a
//! search finds another way between its ends.

use crate::control::Meter;
use crate::graph::{Direction, Edge, Graph, Groups, Node};
use crate::{Control, Result};

/// How many edges the searches may follow in all, since they can take quadratic time.
const MAX_STEPS: u64 = 300_000_000;

/// Marks those of the `inner` edges of `components` that stay, and says whether each is proven to
/// be needed.
pub(super) fn keep_connected(
    graph: &Graph,
    components: &Groups,
    inner: Vec<Edge>,
    stays: &mut [bool],
    control: &Control,
) -> Result<bool> {
    // Only the nodes of tangles count here, and those are often few.
    let (mut numbers, mut count, mut roots) = (vec![0; graph.node_count()], 0, Vec::new());
    for members in components.iter().filter(|members| members.len() > 1) {
        roots.push(count);
        (count..).zip(members).for_each(|(number, &node)| numbers[node as usize] = number);
        count += members.len() as Node;
    }
    let subgraph = |edges: &[Edge]| {
        let ends = edges
            .iter()
            .map(|&edge| graph.ends()[edge as usize].map(|node| numbers[node as usize]));
        Graph::build(Direction::Directed, count as usize, ends.collect())
    };

    let (tangles, mut trees) = (subgraph(&inner), Vec::new());
    for followed in [&tangles, tangles.transposed()] {
        let (mut queue, mut seen, mut head) = (roots.clone(), tangles.flags(&roots), 0);
        while let Some(&node) = queue.get(head) {
            head += 1;
            for (edge, to) in followed.arcs(node) {
                if !std::mem::replace(&mut seen[to as usize], true) {
                    queue.push(to);
                    trees.push(inner[edge as usize]);
                }
            }
        }
    }
    trees.sort_unstable();
    trees.dedup();
    let sparse = subgraph(&trees);

    let mut sides = [&sparse, sparse.transposed()].map(Side::new);
    let (mut present, mut meter, mut minimal) = (vec![true; trees.len()], control.meter(), true);
    for (edge, &ends) in sparse.ends().iter().enumerate().rev() {
        if sides.iter().zip(ends).any(|(side, end)| side.graph.neighbors(end).len() == 1) {
            continue;
        }
        if meter.nodes() > MAX_STEPS {
            minimal = false;
            break;
        }
        present[edge] = false;
        present[edge] = !meet(&mut sides, ends, edge as Edge, &present, &mut meter)?;
    }
    trees.iter().zip(present).for_each(|(&edge, present)| stays[edge as usize] = present);
    Ok(minimal)
}

/// A breadth-first search along or against the arrows.
struct Side<'a> {
    graph: &'a Graph,
    /// The last search that saw each node.
    seen_by: Vec<Edge>,
    queue: Vec<Node>,
}

impl<'a> Side<'a> {
    fn new(graph: &'a Graph) -> Self {
        Self { graph, seen_by: vec![Edge::MAX; graph.node_count()], queue: Vec::new() }
    }

    fn visit(&mut self, node: Node, search: Edge) {
        if std::mem::replace(&mut self.seen_by[node as usize], search) != search {
            self.queue.push(node);
        }
    }
}

/// Whether `present` edges lead from one of the `ends` to the other. Both sides do equal work, so
/// a "no" costs only twice the smaller one.
fn meet(
    sides: &mut [Side; 2],
    ends: [Node; 2],
    search: Edge,
    present: &[bool],
    meter: &mut Meter,
) -> Result<bool> {
    for (side, end) in sides.iter_mut().zip(ends) {
        side.queue.clear();
        side.visit(end, search);
    }
    let (mut heads, mut work) = ([0; 2], [0; 2]);
    while let [Some(&ahead), Some(&behind)] = [0, 1].map(|turn| sides[turn].queue.get(heads[turn]))
    {
        let next = [ahead, behind];
        let after = [0, 1].map(|turn| work[turn] + sides[turn].graph.neighbors(next[turn]).len());
        let turn = usize::from(after[1] < after[0]);
        (heads[turn], work[turn]) = (heads[turn] + 1, after[turn]);
        for (edge, to) in sides[turn].graph.arcs(next[turn]) {
            meter.tick()?;
            if present[edge as usize] {
                if sides[1 - turn].seen_by[to as usize] == search {
                    return Ok(true);
                }
                sides[turn].visit(to, search);
            }
        }
    }
    Ok(false)
}
