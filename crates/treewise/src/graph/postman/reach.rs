//! Which required edges one walk can cover.
//!
//! A closed walk stays in one strong component. An open walk follows a path through the condensation,
//! and can cover all within the components on that path, and one edge from each to the next.

use super::{End, Network, Options, Way};
use crate::graph::euler::Obstacle;
use crate::graph::{Direction, Edge, Graph, Node, Units, strong_components};

/// The length of some required edges, and then their number, which counts where lengths are 0.
type Worth = (Units, usize);

fn sum(first: Worth, second: Worth) -> Worth {
    (first.0 + second.0, first.1 + second.1)
}

/// The path through the condensation that covers the most.
pub(super) struct Reach {
    pub start: Node,
    /// The strong component of each node. Edges lead only to the same or a smaller number.
    components: Vec<u32>,
    /// For each component, whether some walk from the start to the end passes through it.
    passable: Vec<bool>,
    on_path: Vec<bool>,
    /// For each component on the path but the last, the edge to the next.
    exits: Vec<Option<Edge>>,
    last: u32,
}

impl Reach {
    /// The network must have a node. Fails unless all is covered or `options` allow less.
    pub fn new(network: &Network, options: &Options) -> Result<Self, Obstacle> {
        let graph = network.graph;
        let arrows = (!network.ways.is_empty()).then(|| arrows(network));
        let arrows = arrows.as_ref().unwrap_or(graph);
        let groups = strong_components(arrows);
        let components = groups.labels(graph.node_count());
        let between = |edge| network.ends(edge).map(|node| components[node as usize] as usize);
        let worth = |edge| if network.is_required(edge) { (graph.units(edge), 1) } else { (0, 0) };

        let (mut within, mut crossings) = (vec![(0, 0); groups.len()], Vec::new());
        for edge in network.edges() {
            match between(edge) {
                [from, to] if from == to => within[from] = sum(within[from], worth(edge)),
                _ => crossings.push(edge),
            }
        }
        crossings.sort_by_key(|&edge| (between(edge)[0], graph.units(edge)));

        let required = || network.edges().filter(|&edge| network.is_required(edge));
        let start = options.start.unwrap_or_else(|| {
            let worth_around = |node: Node| match options.reachable {
                true => within[components[node as usize] as usize],
                false => (0, 0),
            };
            let ends = required().flat_map(|edge| network.ends(edge));
            ends.max_by_key(|&node| (worth_around(node), !node)).unwrap_or(0)
        });
        let end = match options.end {
            End::Start => Some(start),
            End::At(end) => Some(end),
            End::Anywhere => None,
        };
        let has_edges = |node| network.edges().any(|edge| network.ends(edge).contains(&node));
        if !has_edges(start) && (required().next().is_some() || end.is_some_and(|end| end != start))
        {
            return Err(Obstacle::IsolatedStart { start });
        }

        // The most that a walk from each component can cover after leaving it, if it can end.
        let may_end = |part| end.is_none_or(|end| components[end as usize] as usize == part);
        let mut beyond: Vec<_> =
            (0..groups.len()).map(|part| may_end(part).then_some((0, 0))).collect();
        let mut exits = vec![None; groups.len()];
        for &edge in &crossings {
            let [from, to] = between(edge);
            let through = beyond[to].map(|rest| sum(sum(rest, within[to]), worth(edge)));
            if through > beyond[from] {
                (beyond[from], exits[from]) = (through, Some(edge));
            }
        }
        let first = components[start as usize] as usize;
        if let (None, Some(end)) = (beyond[first], end) {
            return Err(match has_edges(end) {
                true => Obstacle::Disconnected { from: start, to: end },
                false => Obstacle::IsolatedEnd { end },
            });
        }
        let (mut on_path, mut last) = (vec![false; groups.len()], first);
        for part in std::iter::successors(Some(first), |&part| Some(between(exits[part]?)[1])) {
            (on_path[part], last) = (true, part);
        }

        // Which components can be reached from `part`, and which can reach it.
        let spread = |part: usize, crossings: &mut dyn Iterator<Item = [usize; 2]>| {
            let mut reached = vec![false; groups.len()];
            reached[part] = true;
            crossings.for_each(|[near, far]| reached[far] |= reached[near]);
            reached
        };
        let after = |part| spread(part, &mut crossings.iter().rev().map(|&edge| between(edge)));
        let before = |part| {
            spread(
                part,
                &mut crossings.iter().map(|&edge| between(edge)).map(|[from, to]| [to, from]),
            )
        };
        let (after_start, before_end) = (after(first), before(last));
        let passable = after_start.iter().zip(&before_end).map(|(a, b)| a & b).collect();
        let components = components.clone();
        let reach = Self { start, components, passable, on_path, exits, last: last as u32 };

        let missed = required().find(|&edge| !reach.covers(network, edge));
        let Some(missed) = missed.filter(|_| !options.reachable) else { return Ok(reach) };
        let ([tail, head], [from, to]) = (network.ends(missed), between(missed));
        Err(match end {
            _ if !after_start[from] => Obstacle::Disconnected { from: start, to: tail },
            Some(end) if !before_end[to] => Obstacle::Disconnected { from: head, to: end },
            _ => {
                let (earlier, later) = (before(from), after(to));
                let rival = required().find(|&edge| {
                    let [from, to] = between(edge);
                    reach.covers(network, edge) && !earlier[to] && !later[from]
                });
                let rival = rival.expect("the path would otherwise take the missed edge too");
                Obstacle::Exclusive { edges: [network.ends(rival), [tail, head]] }
            }
        })
    }

    fn component(&self, node: Node) -> usize {
        self.components[node as usize] as usize
    }

    /// Whether the path through the condensation can take `edge`.
    pub fn covers(&self, network: &Network, edge: Edge) -> bool {
        let [from, to] = network.ends(edge).map(|node| self.component(node));
        self.on_path[from] && (from == to || self.exits[from] == Some(edge))
    }

    /// Whether any walk from the start to the end can take an edge with these `ends`.
    pub fn is_passable(&self, ends: [Node; 2]) -> bool {
        ends.iter().all(|&node| self.passable[self.component(node)])
    }

    /// Whether an edge with these `ends` leads to another component.
    pub fn is_crossing(&self, [from, to]: [Node; 2]) -> bool {
        self.component(from) != self.component(to)
    }

    /// Whether `node` is in the component where the path ends.
    pub fn is_last(&self, node: Node) -> bool {
        self.component(node) == self.last as usize
    }
}

/// An arrow for each direction in which an edge can be taken.
fn arrows(network: &Network) -> Graph {
    let mut ends = Vec::with_capacity(2 * network.graph.edge_count());
    for edge in network.edges() {
        let [from, to] = network.ends(edge);
        ends.push([from, to]);
        ends.extend((network.way(edge) == Way::Both).then_some([to, from]));
    }
    Graph::build(Direction::Directed, network.graph.node_count(), ends)
}
