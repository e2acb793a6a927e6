//! Every shortest path, and their number.

use super::order::kahn;
use super::path::{PathStep, distances, from_starts};
use super::{Direction, Graph, Node, Units, Weight};
use crate::{Control, Error, Result, Setting, UBig, Unobserved};

/// The answer of [`all_paths`]. It yields each path as its nodes, in O(its length).
#[derive(Clone, Debug)]
pub struct AllPaths {
    /// The edges of shortest paths, and one more node with an edge to each start.
    dag: Graph,
    /// A depth-first search of `dag`: each node, and how many of its edges are done.
    stack: Vec<(Node, usize)>,
    total: UBig,
    length: Option<Weight>,
}

impl AllPaths {
    /// How many shortest paths there are, with those already yielded. O(1).
    pub fn total(&self) -> &UBig {
        &self.total
    }

    /// The length that they share, if there are any. O(1).
    pub fn length(&self) -> Option<Weight> {
        self.length
    }
}

impl Iterator for AllPaths {
    type Item = Vec<Node>;

    fn next(&mut self) -> Option<Vec<Node>> {
        loop {
            let (node, done) = self.stack.last_mut()?;
            let Some(&next) = self.dag.neighbors(*node).get(*done) else {
                self.stack.pop();
                continue;
            };
            *done += 1;
            if self.dag.neighbors(next).is_empty() {
                return Some(self.stack[1..].iter().map(|&(node, _)| node).chain([next]).collect());
            }
            self.stack.push((next, 0));
        }
    }
}

/// Every shortest path from any of the `starts` to any of the `goals`, lazily and in lexicographic
/// order. Parallel edges make no further paths, and no path passes a second start or goal.
/// O(nodes + edges log edges), and an addition of counts for each edge.
///
/// ```
/// use treewise::graph::{Graph, all_paths};
/// let graph = Graph::directed(4, vec![[0, 1], [0, 2], [1, 3], [2, 3]])?;
/// let paths = all_paths(&graph, &[0], &[3], &treewise::Control::new())?;
/// assert_eq!(paths.total().to_string(), "2");
/// assert!(paths.eq([[0, 1, 3], [0, 2, 3]]));
/// # Ok::<(), treewise::Error>(())
/// ```
///
/// # Errors
/// If an end is not a node, if edges of weight 0 form a cycle along the way (counting is then
/// #P-hard), or if `control` stops it.
#[doc(alias = "all_shortest_paths")]
pub fn all_paths(
    graph: &Graph,
    starts: &[Node],
    goals: &[Node],
    control: &Control,
) -> Result<AllPaths> {
    graph.check_nodes(starts)?;
    graph.check_nodes(goals)?;
    let mut radius = 0;
    let mut note_radius = |step| {
        if let PathStep::Settle(_, distance) = step {
            radius = distance;
        }
    };
    let length = from_starts(graph, starts, goals, control, &mut note_radius)?.length;
    let mut ends = match length {
        Some(_) => tight_edges(graph, starts, goals, radius, control)?,
        None => Vec::new(),
    };
    ends.sort_unstable();
    ends.dedup();
    let root = graph.node_count() as Node;
    let dag = Graph::build(Direction::Directed, graph.node_count() + 1, ends);
    let total = if length.is_some() { count_paths(&dag, root, control)? } else { UBig::ZERO };
    Ok(AllPaths { dag, stack: vec![(root, 0)], total, length })
}

/// The edges of shortest paths to the goals at distance `radius`, found backwards from those.
fn tight_edges(
    graph: &Graph,
    starts: &[Node],
    goals: &[Node],
    radius: Units,
    control: &Control,
) -> Result<Vec<[Node; 2]>> {
    let distances = distances(graph, starts, radius, control)?;
    let (is_start, is_goal) = (graph.flags(starts), graph.flags(goals));
    let mut open =
        Vec::from_iter(goals.iter().copied().filter(|&goal| distances[goal as usize] == radius));
    let (mut seen, mut ends) = (graph.flags(&open), Vec::new());
    while let Some(to) = open.pop() {
        if is_start[to as usize] {
            ends.push([graph.node_count() as Node, to]);
            continue;
        }
        for (edge, from) in graph.transposed().arcs(to) {
            let through = distances[from as usize].saturating_add(graph.units(edge));
            if through == distances[to as usize] && from != to && !is_goal[from as usize] {
                ends.push([from, to]);
                if !std::mem::replace(&mut seen[from as usize], true) {
                    open.push(from);
                }
            }
        }
    }
    Ok(ends)
}

/// How many paths lead from `root` to a node without edges out.
fn count_paths(dag: &Graph, root: Node, control: &Control) -> Result<UBig> {
    let order = kahn(dag, |_| {}, &mut Unobserved).members;
    if order.len() < dag.node_count() {
        let cause = "the shortest paths cannot be counted, as edges of weight 0 lead in a circle";
        return Err(Error::invalid(cause).remedy("to count edges", "unweighted", Setting::On));
    }
    let (mut ways, mut total, mut meter) =
        (vec![UBig::ZERO; order.len()], UBig::ZERO, control.meter());
    ways[root as usize] = UBig::ONE;
    for node in order {
        // Counts can be long, so each is freed once it is passed on.
        let here = std::mem::take(&mut ways[node as usize]);
        for &to in dag.neighbors(node) {
            meter.tick()?;
            ways[to as usize] += &here;
        }
        if dag.neighbors(node).is_empty() {
            total += here;
        }
    }
    Ok(total)
}
