//! Proofs that no route covers every edge.

use std::fmt::{self, Display};

use crate::graph::Node;

/// Why there is no route. In JSON, `reason` names the variant and the other fields are its proof.
/// Nodes are listed in ascending order. It displays as a sentence without a full stop.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(tag = "reason", rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Obstacle<N = Node> {
    /// More than two nodes have an odd degree.
    OddDegrees {
        /// All of them.
        nodes: Vec<N>,
    },
    /// The edges in and out differ by more than the two ends of a trail allow.
    Unbalanced {
        /// Every node where they differ.
        nodes: Vec<Imbalance<N>>,
    },
    /// Two nodes have edges, and no way leads from the first to the second.
    Disconnected {
        /// The first.
        from: N,
        /// The second.
        to: N,
    },
    /// There is a trail, but it cannot begin at the chosen node.
    WrongStart {
        /// The chosen node.
        start: N,
        /// Where it can begin.
        starts: Vec<N>,
    },
    /// The graph has edges, but the chosen node has none.
    IsolatedStart {
        /// The chosen node.
        start: N,
    },
    /// A walk must end at a node that has no edges.
    IsolatedEnd {
        /// That node.
        end: N,
    },
    /// No way leads from either of two required edges to the other.
    Exclusive {
        /// The ends of each.
        edges: [[N; 2]; 2],
    },
}

/// A node with more edges in than out, or fewer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Imbalance<N = Node> {
    /// The node.
    pub node: N,
    /// How many edges enter it.
    pub in_degree: u32,
    /// How many edges leave it.
    pub out_degree: u32,
}

impl<N> Obstacle<N> {
    /// The same with each node renamed. O(nodes listed).
    pub fn map<M>(self, mut name: impl FnMut(N) -> M) -> Obstacle<M> {
        match self {
            Self::OddDegrees { nodes } => {
                Obstacle::OddDegrees { nodes: nodes.into_iter().map(name).collect() }
            }
            Self::Unbalanced { nodes } => {
                let rename = |Imbalance { node, in_degree, out_degree }| Imbalance {
                    node: name(node),
                    in_degree,
                    out_degree,
                };
                Obstacle::Unbalanced { nodes: nodes.into_iter().map(rename).collect() }
            }
            Self::Disconnected { from, to } => {
                Obstacle::Disconnected { from: name(from), to: name(to) }
            }
            Self::WrongStart { start, starts } => Obstacle::WrongStart {
                start: name(start),
                starts: starts.into_iter().map(name).collect(),
            },
            Self::IsolatedStart { start } => Obstacle::IsolatedStart { start: name(start) },
            Self::IsolatedEnd { end } => Obstacle::IsolatedEnd { end: name(end) },
            Self::Exclusive { edges } => {
                Obstacle::Exclusive { edges: edges.map(|ends| ends.map(&mut name)) }
            }
        }
    }
}

impl<N: Display> Display for Obstacle<N> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OddDegrees { nodes } => write!(
                out,
                "{} nodes have an odd degree, and only the two ends of a trail can: {}",
                nodes.len(),
                first_few(nodes)
            ),
            Self::Unbalanced { nodes } => write!(
                out,
                "every node needs as many edges in as out, but for one more out at the start and \
                 one more in at the end: {}",
                first_few(nodes)
            ),
            Self::Disconnected { from, to } => {
                write!(out, "{from} and {to} both have edges, but no way leads from {from} to {to}")
            }
            Self::WrongStart { start, starts } => {
                let starts: Vec<_> = starts.iter().map(N::to_string).collect();
                write!(out, "the trail must start at {}, not at {start}", starts.join(" or "))
            }
            Self::IsolatedStart { start: node } | Self::IsolatedEnd { end: node } => {
                write!(out, "{node} has no edges")
            }
            Self::Exclusive { edges: [[a, b], [c, d]] } => {
                write!(out, "no way leads from either of {a} -> {b} and {c} -> {d} to the other")
            }
        }
    }
}

impl<N: Display> Display for Imbalance<N> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} ({} in, {} out)", self.node, self.in_degree, self.out_degree)
    }
}

fn first_few(items: &[impl Display]) -> String {
    const SHOWN: usize = 10;
    let shown: Vec<_> = items.iter().take(SHOWN).map(ToString::to_string).collect();
    match items.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
