//! The one form that every request takes: a closed walk over the required links of a mixed graph.
//!
//! An open walk is closed by a link from its end to its start, which must be taken exactly once. If
//! it may end anywhere, its end is an extra node to which links of no length lead.

use super::reach::Reach;
use super::{End, Network, Options, Way};
use crate::graph::union_find::UnionFind;
use crate::graph::{Direction, Edge, Graph, Node};

/// How often a link is taken forward and backward. In an undirected problem, only the sum counts.
pub(super) type Passes = [u32; 2];

/// What a link is there for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// It lies within a strong component.
    Inner,
    /// It leads to another strong component, and says whether the path of [`Reach`] takes it.
    Crossing(bool),
    /// It leads to the extra node of a walk that ends anywhere.
    Exit,
    /// It leads from the end to the start.
    Closing,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub length: i128,
    pub ends: [Node; 2],
    pub two_way: bool,
    pub required: bool,
    /// Whether it can be taken more often than is required.
    pub spare: bool,
    pub role: Role,
}

impl Link {
    /// The length of those `passes` that are not required.
    pub fn spare_length(&self, [on, back]: Passes) -> i128 {
        self.length * i128::from(on + back - u32::from(self.required))
    }

    /// Whether the link is, or stands for, edges of the graph.
    pub fn is_real(&self) -> bool {
        !matches!(self.role, Role::Exit | Role::Closing)
    }

    /// The length in each direction, less what it gains in potential.
    pub fn reduced_lengths(&self, potentials: &[i128]) -> [i128; 2] {
        let [from, to] = self.ends.map(|node| potentials[node as usize]);
        [self.length + from - to, self.length + to - from]
    }

    /// The lesser of the [`reduced_lengths`](Self::reduced_lengths) that can be taken.
    pub fn reduced_length(&self, potentials: &[i128]) -> i128 {
        let [forward, backward] = self.reduced_lengths(potentials);
        if self.two_way { forward.min(backward) } else { forward }
    }
}

#[derive(Clone)]
pub(super) struct Problem {
    pub links: Vec<Link>,
    /// Whether the walk must visit each node, as it must the ends of a required link.
    pub terminals: Vec<bool>,
    /// Whether no edge is one-way, not even one that a reduction has settled.
    pub is_undirected: bool,
}

impl Problem {
    /// The problem, and the edge that each real link stands for. Those links come first.
    pub fn new(network: &Network, options: &Options, reach: &Reach) -> (Self, Vec<Edge>) {
        let graph = network.graph;
        let mut terminals = vec![false; graph.node_count()];
        let mut links = Vec::with_capacity(graph.edge_count() + 1);
        let mut edges = Vec::with_capacity(graph.edge_count());
        for edge in network.edges().filter(|&edge| reach.is_passable(network.ends(edge))) {
            let (ends @ [from, to], covered) = (network.ends(edge), reach.covers(network, edge));
            let required = covered && network.is_required(edge);
            let role = if reach.is_crossing(ends) { Role::Crossing(covered) } else { Role::Inner };
            let (two_way, spare) =
                (network.way(edge) == Way::Both, role == Role::Inner || !required);
            let length = graph.units(edge) as i128;
            let link = Link { length, ends, two_way, required, spare, role };
            if two_way && required && options.both_ways {
                links.extend([ends, [to, from]].map(|ends| Link { ends, two_way: false, ..link }));
            } else {
                links.push(link);
            }
            edges.resize(links.len(), edge);
            ends.iter().for_each(|&node| terminals[node as usize] |= required);
        }
        terminals[reach.start as usize] = true;

        let is_undirected = links.iter().all(|link| link.two_way);
        let unreal = |ends, two_way, role| {
            let required = role == Role::Closing;
            Link { length: 0, ends, two_way, required, spare: !required, role }
        };
        match options.end {
            End::At(end) if end != reach.start => {
                terminals[end as usize] = true;
                links.push(unreal([end, reach.start], is_undirected, Role::Closing));
            }
            End::Anywhere => {
                let end = graph.node_count() as Node;
                let exits =
                    graph.nodes().filter(|&node| terminals[node as usize] && reach.is_last(node));
                links.extend(exits.map(|node| unreal([node, end], false, Role::Exit)));
                links.push(unreal([end, reach.start], false, Role::Closing));
                terminals.push(true);
            }
            _ => {}
        }
        (Self { links, terminals, is_undirected }, edges)
    }

    pub fn node_count(&self) -> usize {
        self.terminals.len()
    }

    pub fn terminal_count(&self) -> usize {
        self.terminals.iter().filter(|&&is_terminal| is_terminal).count()
    }

    /// The links as edges without directions, to look them up by node.
    pub fn graph(&self) -> Graph {
        let ends = self.links.iter().map(|link| link.ends).collect();
        Graph::build(Direction::Undirected, self.node_count(), ends)
    }

    /// Whether directions matter.
    pub fn is_oriented(&self) -> bool {
        !self.is_undirected || self.open_end().is_some()
    }

    /// The extra node of a walk that ends anywhere.
    pub fn open_end(&self) -> Option<Node> {
        self.links.iter().rfind(|link| link.role == Role::Exit).map(|link| link.ends[1])
    }

    /// The components that the required links form.
    pub fn required_components(&self) -> UnionFind {
        let mut components = UnionFind::new(self.node_count());
        self.links
            .iter()
            .filter(|link| link.required)
            .for_each(|link| _ = components.union(link.ends));
        components
    }

    /// Whether required links join all terminals. If not, this is a rural postman problem.
    pub fn is_connected(&self) -> bool {
        let mut components = self.required_components();
        let terminals = (0..).zip(&self.terminals).filter(|(_, is_terminal)| **is_terminal);
        let mut roots = terminals.map(|(node, _)| components.find(node));
        roots.next().is_none_or(|first| roots.all(|root| root == first))
    }

    /// The length of a solution.
    pub fn length(&self, passes: &[Passes]) -> i128 {
        let lengths = self.links.iter().zip(passes);
        let lengths =
            lengths.map(|(link, [on, back])| link.length.saturating_mul((on + back).into()));
        lengths.fold(0, i128::saturating_add)
    }
}
