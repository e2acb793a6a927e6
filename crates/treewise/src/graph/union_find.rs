//! Union-find: disjoint sets of nodes, with path halving.

use crate::graph::Node;

pub(crate) struct UnionFind {
    parents: Vec<Node>,
}

impl UnionFind {
    pub fn new(nodes: usize) -> Self {
        Self { parents: (0..nodes as Node).collect() }
    }

    /// The node that stands for the set of `node`.
    pub fn find(&mut self, mut node: Node) -> Node {
        while self.parents[node as usize] != node {
            self.parents[node as usize] = self.parents[self.parents[node as usize] as usize];
            node = self.parents[node as usize];
        }
        node
    }

    /// Joins two sets under the root of the first, and returns both old roots; `None` if they
    /// are one set already.
    pub fn union(&mut self, nodes: [Node; 2]) -> Option<[Node; 2]> {
        let [first, second] = nodes.map(|node| self.find(node));
        self.parents[second as usize] = first;
        (first != second).then_some([first, second])
    }
}
