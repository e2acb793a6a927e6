//! Disjoint sets of nodes.

use crate::graph::Node;

pub(crate) struct Sets {
    parents: Vec<Node>,
}

impl Sets {
    pub fn new(nodes: usize) -> Self {
        Self { parents: (0..nodes as Node).collect() }
    }

    /// The node that stands for the set of `node`.
    pub fn leader(&mut self, mut node: Node) -> Node {
        while self.parents[node as usize] != node {
            self.parents[node as usize] = self.parents[self.parents[node as usize] as usize];
            node = self.parents[node as usize];
        }
        node
    }

    /// Joins two sets under the leader of the first, and returns both old leaders; `None` if they
    /// are one set already.
    pub fn join(&mut self, nodes: [Node; 2]) -> Option<[Node; 2]> {
        let [first, second] = nodes.map(|node| self.leader(node));
        self.parents[second as usize] = first;
        (first != second).then_some([first, second])
    }
}
