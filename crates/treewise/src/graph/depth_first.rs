//! Depth-first search, as a stream of events.

use super::csr::PACKED;
use super::huge_pages::huge_with_capacity;
use super::starts::Roots;
use super::{Edge, Graph, Node, Starts};
use crate::Result;

/// How far a depth-first search has come with a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Color {
    /// Not discovered yet.
    White,
    /// On the stack.
    Gray,
    /// Finished.
    Black,
}

/// What an edge is to the depth-first tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum EdgeKind {
    /// It leads to a white node, which is discovered next.
    Tree,
    /// It leads to a gray node, and so closes a cycle.
    Back,
    /// It leads to a finished descendant.
    Forward,
    /// It leads to any other finished node.
    Cross,
}

impl EdgeKind {
    /// `tree`, `back`, `forward` or `cross`.
    #[doc(hidden)]
    pub fn name(self) -> &'static str {
        match self {
            Self::Tree => "tree",
            Self::Back => "back",
            Self::Forward => "forward",
            Self::Cross => "cross",
        }
    }
}

/// A step of a depth-first search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(tag = "event", rename_all = "snake_case"))]
pub enum Event<N = Node> {
    /// A node turns gray.
    Discover {
        /// The node.
        node: N,
    },
    /// An edge is looked at. An undirected edge is reported once, as a tree or back edge.
    Edge {
        /// Its number.
        edge: Edge,
        /// The node on top of the stack.
        from: N,
        /// Its other end.
        to: N,
        /// What it is to the tree.
        kind: EdgeKind,
    },
    /// A node turns black.
    Finish {
        /// The node.
        node: N,
    },
}

impl<N> Event<N> {
    /// The same event with each node renamed. O(1).
    pub fn map<M>(self, mut name: impl FnMut(N) -> M) -> Event<M> {
        match self {
            Self::Discover { node } => Event::Discover { node: name(node) },
            Self::Edge { edge, from, to, kind } => {
                Event::Edge { edge, from: name(from), to: name(to), kind }
            }
            Self::Finish { node } => Event::Finish { node: name(node) },
        }
    }
}

/// A depth-first search that yields its [`Event`]s, taking nodes and edges in the order given.
/// All events together take O(nodes + edges).
///
/// ```
/// use treewise::graph::{DepthFirst, EdgeKind, Event, Graph};
/// let graph = Graph::directed(4, vec![[0, 1], [2, 3], [3, 2]])?;
/// let mut search = DepthFirst::new(&graph, None)?;
/// search.find(|event| matches!(event, Event::Edge { kind: EdgeKind::Back, .. }));
/// assert_eq!(search.stack(), [2, 3]);
/// # Ok::<(), treewise::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct DepthFirst<'a> {
    graph: &'a Graph,
    roots: Roots,
    colors: Vec<Color>,
    discovered_at: Vec<u32>,
    clock: u32,
    stack: Vec<Node>,
    /// For each node on the stack: how many of its edges are done, and the edge that led to it.
    frames: Vec<(u32, Option<Edge>)>,
    /// The end of the tree edge just reported.
    entering: Option<(Node, Option<Edge>)>,
}

impl<'a> DepthFirst<'a> {
    /// A search `from` each start that is still white. With `None`, every node is one. O(nodes).
    ///
    /// # Errors
    /// If a start is not a node.
    pub fn new(graph: &'a Graph, from: impl Into<Starts>) -> Result<Self> {
        Ok(Self { roots: from.into().roots(graph)?, ..Self::everywhere(graph) })
    }

    pub(super) fn everywhere(graph: &'a Graph) -> Self {
        Self {
            graph,
            roots: graph.nodes().chain(Vec::new()),
            colors: vec![Color::White; graph.node_count()],
            discovered_at: vec![0; graph.node_count()],
            clock: 0,
            stack: Vec::new(),
            frames: Vec::new(),
            entering: None,
        }
    }

    /// The color of `node` after the last event. O(1).
    pub fn color(&self, node: Node) -> Color {
        self.colors[node as usize]
    }

    /// The gray nodes, from the root down. O(1).
    pub fn stack(&self) -> &[Node] {
        &self.stack
    }

    /// After a tree edge, does not follow it. After any other event, skips the remaining edges of
    /// the node on top of the stack. O(1).
    pub fn prune(&mut self) {
        if let (None, Some((done, _))) = (self.entering.take(), self.frames.last_mut()) {
            *done = u32::MAX;
        }
    }
}

impl Iterator for DepthFirst<'_> {
    type Item = Event;

    #[inline]
    fn next(&mut self) -> Option<Event> {
        if self.stack.is_empty() {
            let root = self.roots.find(|&root| self.colors[root as usize] == Color::White)?;
            self.entering = Some((root, None));
        }
        if let Some((node, by)) = self.entering.take() {
            self.colors[node as usize] = Color::Gray;
            self.discovered_at[node as usize] = self.clock;
            self.clock += 1;
            self.stack.push(node);
            self.frames.push((0, by));
            return Some(Event::Discover { node });
        }
        let (&from, (done, entered_by)) = self.stack.last().zip(self.frames.last_mut())?;
        let (neighbors, edges) = (self.graph.neighbors(from), self.graph.edges_from(from));
        let undirected = !self.graph.is_directed();
        while let Some(&to) = neighbors.get(*done as usize) {
            let edge = edges[*done as usize];
            // An undirected loop is listed twice in a row.
            *done += 1 + u32::from(undirected && to == from);
            let kind = match self.colors[to as usize] {
                Color::White => {
                    self.entering = Some((to, Some(edge)));
                    EdgeKind::Tree
                }
                Color::Gray if *entered_by == Some(edge) => continue,
                Color::Gray => EdgeKind::Back,
                Color::Black if undirected => continue,
                _ if self.discovered_at[to as usize] > self.discovered_at[from as usize] => {
                    EdgeKind::Forward
                }
                _ => EdgeKind::Cross,
            };
            return Some(Event::Edge { edge, from, to, kind });
        }
        self.colors[from as usize] = Color::Black;
        self.stack.pop();
        self.frames.pop();
        Some(Event::Finish { node: from })
    }
}

/// The answer of [`dfs`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Visits<N = Node> {
    /// The nodes as they were discovered.
    pub preorder: Vec<N>,
    /// The nodes as they were finished. Without cycles this is a topological order, reversed.
    pub postorder: Vec<N>,
}

impl<N> Visits<N> {
    /// The same answer with each node renamed. O(nodes listed).
    pub fn map<M>(self, mut name: impl FnMut(N) -> M) -> Visits<M> {
        let preorder = self.preorder.into_iter().map(&mut name).collect();
        Visits { preorder, postorder: self.postorder.into_iter().map(name).collect() }
    }
}

/// The order in which [`DepthFirst`] discovers and finishes nodes. O(nodes + edges).
///
/// # Errors
/// If a start is not a node.
#[doc(alias("depth_first_search", "preorder", "postorder"))]
pub fn dfs(graph: &Graph, from: impl Into<Starts>) -> Result<Visits> {
    let roots = from.into().roots(graph)?;
    let nodes = graph.node_count();
    let (mut preorder, mut postorder) = (huge_with_capacity(nodes), huge_with_capacity(nodes));
    // Each caller, and where its edges that are left start and end.
    let (unseen, mut callers) = (&mut vec![1; nodes][..], huge_with_capacity::<[u32; 3]>(nodes));
    // No edge is reported, so eight neighbors are tested in one word.
    for mut node in roots {
        'discovered: while std::mem::take(&mut unseen[node as usize]) == 1 {
            preorder.push(node);
            if let Some(to) = graph.sole_neighbor(node).filter(|&to| unseen[to as usize] == 1) {
                callers.push([node, 0, 0]);
                node = to;
                continue;
            }
            let mut left = graph.span(node);
            loop {
                let found = graph.packed_neighbors(left.clone(), |to| unseen[to as usize]);
                if found != 0 {
                    let at = left.start + found.trailing_zeros() as usize / 8;
                    callers.push([node, at as u32 + 1, left.end as u32]);
                    node = graph.padded_neighbors()[at];
                    continue 'discovered;
                }
                left.start += PACKED;
                while left.start >= left.end {
                    postorder.push(node);
                    let Some([caller, start, end]) = callers.pop() else { break 'discovered };
                    (node, left) = (caller, start as usize..end as usize);
                }
            }
        }
    }
    Ok(Visits { preorder, postorder })
}
