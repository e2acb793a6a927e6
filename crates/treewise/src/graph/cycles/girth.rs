//! The shortest cycle of one tangle, whose length is its girth.
//!
//! Search for the shortest cycle through one node, no further than the best so far allows. Then
//! remove that node, and all that its removal leaves on no cycle, and go on with the next.

use std::cmp::Reverse;

use crate::control::Meter;
use crate::graph::{DepthFirst, Edge, EdgeKind, Event, Graph, Node};
use crate::{Control, Random, Result};

const UNSEEN: u32 = u32::MAX;

/// A cycle with the fewest edges in `graph`, which is one tangle.
pub(super) fn shortest_cycle(
    graph: &Graph,
    meter: &mut Meter,
    control: &Control,
) -> Result<Vec<Node>> {
    if let Some(&[node, _]) = graph.ends().iter().find(|[from, to]| from == to) {
        return Ok(vec![node]);
    }
    let sides = [graph, graph.transposed()].map(Side::new);
    let mut search = Search { sides, removed: vec![false; graph.node_count()], best: None };

    // Unless the tangle is one ring, each cycle has a node where another way joins it.
    let (entering, plain) = (search.sides[1].graph, if graph.is_directed() { 1 } else { 2 });
    let junctions = graph.nodes().filter(|&node| entering.neighbors(node).len() > plain);
    let mut roots = junctions.chain([0]).peekable();
    // Most tangles are done before it pays to think harder about which nodes to start from.
    let plain_until = meter.nodes() + 4 * graph.edge_count() as u64;
    while let Some(root) = roots.next_if(|_| meter.nodes() < plain_until) {
        search.try_and_remove(root, meter)?;
    }
    if !search.is_unbeatable() && roots.any(|root| !search.removed[root as usize]) {
        let roots = feedback_vertices(graph, meter)?;
        for (done, &root) in (0..).zip(&roots) {
            if done % 64 == 0 {
                control.report("looking for a shorter cycle", done, Some(roots.len() as u64));
            }
            search.try_and_remove(root, meter)?;
        }
    }
    Ok(search.best.expect("a tangle has a cycle"))
}

/// A feedback vertex set: nodes that every cycle meets. Those that a random walk passes most, the
/// bottlenecks, come first.
fn feedback_vertices(graph: &Graph, meter: &mut Meter) -> Result<Vec<Node>> {
    let (mut visits, mut random, mut node) = (vec![0u64; graph.node_count()], Random::new(0), 0);
    for _ in 0..graph.edge_count() + 8 * graph.node_count() {
        meter.tick()?;
        let neighbors = graph.neighbors(node);
        node =
            graph.sole_neighbor(node).unwrap_or_else(|| neighbors[random.below(neighbors.len())]);
        visits[node as usize] += 1;
    }
    let mut busiest: Vec<Node> = graph.nodes().collect();
    busiest.sort_by_key(|&node| Reverse(visits[node as usize]));
    let mut closes_cycle = vec![false; graph.node_count()];
    for event in DepthFirst::new(graph, Some(busiest[0]))? {
        meter.tick()?;
        if let Event::Edge { to, kind: EdgeKind::Back, .. } = event {
            closes_cycle[to as usize] = true;
        }
    }
    // The ends of back edges are enough, but removing bottlenecks in between may end it sooner.
    let ends = busiest.iter().filter(|&&node| closes_cycle[node as usize]);
    Ok(ends.zip(&busiest).flat_map(|(&end, &busy)| [end, busy]).collect())
}

/// A breadth-first search along or against the arrows.
struct Side<'a> {
    graph: &'a Graph,
    /// How many edges lead from each node to one that is not removed.
    degrees: Vec<u32>,
    depths: Vec<u32>,
    parents: Vec<Node>,
    seen: Vec<Node>,
    /// Where the deepest level starts in `seen`.
    frontier: usize,
    /// How many edges leave the deepest level.
    cost: usize,
    depth: usize,
}

impl<'a> Side<'a> {
    fn new(graph: &'a Graph) -> Self {
        let degrees = graph.nodes().map(|node| graph.neighbors(node).len() as u32).collect();
        let (depths, parents) = (vec![UNSEEN; graph.node_count()], vec![0; graph.node_count()]);
        Self { graph, degrees, depths, parents, seen: Vec::new(), frontier: 0, cost: 0, depth: 0 }
    }

    fn restart(&mut self, root: Node) {
        self.seen.drain(..).for_each(|node| self.depths[node as usize] = UNSEEN);
        (self.frontier, self.cost, self.depth) = (0, 0, 0);
        self.reach(root, root);
    }

    /// Starts the next level, and returns where the one before it stands in `seen`.
    fn deepen(&mut self) -> std::ops::Range<usize> {
        (self.cost, self.depth) = (0, self.depth + 1);
        std::mem::replace(&mut self.frontier, self.seen.len())..self.seen.len()
    }

    fn reach(&mut self, node: Node, parent: Node) {
        self.depths[node as usize] = self.depth as u32;
        self.parents[node as usize] = parent;
        self.cost += self.degrees[node as usize] as usize;
        self.seen.push(node);
    }

    fn has_seen(&self, node: Node) -> bool {
        self.depths[node as usize] != UNSEEN
    }

    /// The way from `node` up to the root, without the root.
    fn way_up(&self, node: Node) -> impl Iterator<Item = Node> {
        let up = std::iter::successors(Some(node), |&node| Some(self.parents[node as usize]));
        up.take(self.depths[node as usize] as usize)
    }
}

struct Search<'a> {
    sides: [Side<'a>; 2],
    removed: Vec<bool>,
    best: Option<Vec<Node>>,
}

impl Search<'_> {
    fn best_len(&self) -> usize {
        self.best.as_ref().map_or(usize::MAX, Vec::len)
    }

    fn is_unbeatable(&self) -> bool {
        self.best_len() == 2
    }

    fn try_and_remove(&mut self, root: Node, meter: &mut Meter) -> Result<()> {
        if self.removed[root as usize] || self.is_unbeatable() {
            return Ok(());
        }
        self.sides.iter_mut().for_each(|side| side.restart(root));
        let directed = self.sides[0].graph.is_directed();
        if directed { self.meet(root, meter) } else { self.collide(root, meter) }?;

        // A node on a cycle needs an edge in and an edge out, or two undirected ones.
        let (mut leaving, needed) = (vec![root], if directed { 1 } else { 2 });
        self.removed[root as usize] = true;
        while let Some(node) = leaving.pop() {
            for side in 0..2 {
                for &other in self.sides[1 - side].graph.neighbors(node) {
                    let degree = &mut self.sides[side].degrees[other as usize];
                    *degree -= 1;
                    if *degree < needed
                        && !std::mem::replace(&mut self.removed[other as usize], true)
                    {
                        leaving.push(other);
                    }
                }
            }
        }
        Ok(())
    }

    /// Searches along and against the arrows from `root`, the cheaper side first, until they meet.
    fn meet(&mut self, root: Node, meter: &mut Meter) -> Result<()> {
        // Each level, on either side, allows one more edge.
        for length in 1..self.best_len() {
            let [forward, backward] = &mut self.sides;
            let along = backward.depth > 0 && (forward.depth == 0 || forward.cost <= backward.cost);
            let (near, far) = if along { (forward, backward) } else { (backward, forward) };
            if near.cost == 0 {
                break;
            }
            let last_level = length + 1 == self.best.as_ref().map_or(usize::MAX, Vec::len);
            for place in near.deepen() {
                let from = near.seen[place];
                for &to in near.graph.neighbors(from) {
                    meter.tick()?;
                    if far.has_seen(to) {
                        let [before, after] = if along { [from, to] } else { [to, from] };
                        self.best =
                            Some(joined(root, &self.sides[0], before, &self.sides[1], after));
                        return Ok(());
                    }
                    if !last_level && !self.removed[to as usize] && !near.has_seen(to) {
                        near.reach(to, from);
                    }
                }
            }
        }
        Ok(())
    }

    /// Searches an undirected graph from `root` until two branches touch. If they share their
    /// beginning, the walk found holds a shorter cycle, which a later root finds.
    fn collide(&mut self, root: Node, meter: &mut Meter) -> Result<()> {
        let mut best = self.best_len();
        let side = &mut self.sides[0];
        let mut entered_by = vec![Edge::MAX];
        while 2 * side.depth + 1 < best && side.frontier < side.seen.len() {
            for place in side.deepen() {
                let from = side.seen[place];
                for (edge, to) in side.graph.arcs(from) {
                    meter.tick()?;
                    if self.removed[to as usize] || edge == entered_by[place] {
                        continue;
                    }
                    if !side.has_seen(to) {
                        side.reach(to, from);
                        entered_by.push(edge);
                    } else if side.depth + (side.depths[to as usize] as usize) < best {
                        best = self.best.insert(joined(root, side, from, side, to)).len();
                    }
                }
            }
        }
        Ok(())
    }
}

/// The cycle from `root` out to `before`, over one edge to `after`, and back.
fn joined(root: Node, out: &Side, before: Node, back: &Side, after: Node) -> Vec<Node> {
    let mut cycle: Vec<_> = out.way_up(before).chain([root]).collect();
    cycle.reverse();
    cycle.extend(back.way_up(after));
    cycle
}
