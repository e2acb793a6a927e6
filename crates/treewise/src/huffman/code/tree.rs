//! Huffman's greedy merging, and the node table that records it.

use serde::{Deserialize, Serialize};

use super::decimal::{Decimal, common_units};
use super::prefix::{Branch, Code, check_size};
use crate::{Result, UBig};

/// Which of two merged nodes becomes the left child, whose edge is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Left {
    /// The lighter one, or of equal weights the one with the lower number.
    Lighter,
    /// The one with the lower number, as some courses have it.
    LowerIndex,
}

/// A row of the node table. Nodes are numbered from 1, and 0 means none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Node {
    /// The sum of the weights of its leaves.
    pub weight: Decimal,
    /// The node above it.
    pub parent: usize,
    /// The child whose edge is 0.
    pub left: usize,
    /// The child whose edge is 1.
    pub right: usize,
}

/// A Huffman tree.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tree {
    /// The leaves in the order given, then a node for each merge in turn, so the root is last.
    /// Node `i` is `nodes[i - 1]`.
    pub nodes: Vec<Node>,
}

impl Tree {
    /// Merges the two smallest nodes by (weight, number) until one is left. O(n log n).
    pub fn new(weights: &[Decimal], left: Left) -> Result<Self> {
        check_size(weights.len(), 0)?;
        let (mut units, places) = common_units(weights)?;
        let count = units.len();
        let mut leaves: Vec<_> = (0..count).collect();
        leaves.sort_by(|&a, &b| units[a].cmp(&units[b]));
        // Merged nodes come out in ascending order, so two queues do the work of a heap.
        let (mut leaves, mut next_merged) = (leaves.into_iter().peekable(), count);
        let mut children = vec![];
        for _ in 1..count {
            let mut pair = [(); 2].map(|()| {
                let leaf = leaves.next_if(|&leaf| {
                    units.get(next_merged).is_none_or(|merged| units[leaf] <= *merged)
                });
                leaf.unwrap_or_else(|| {
                    next_merged += 1;
                    next_merged - 1
                })
            });
            if left == Left::LowerIndex {
                pair.sort_unstable();
            }
            units.push(&units[pair[0]] + &units[pair[1]]);
            children.push(pair.map(|index| index + 1));
        }
        Ok(Self::linked(units, places, &children))
    }

    /// The tree of any prefix code. A node can have a single child.
    pub(super) fn of_code(weights: &[Decimal], code: &Code) -> Result<Self> {
        let (mut units, places) = common_units(weights)?;
        let root = weights.len() + code.forks.len();
        let number = |branch| match branch {
            Branch::Nowhere => 0,
            Branch::Leaf(symbol) => symbol as usize + 1,
            Branch::Fork(fork) => root - fork as usize,
        };
        let children: Vec<_> = code.forks.iter().rev().map(|fork| fork.map(number)).collect();
        for pair in &children {
            units
                .push(pair.iter().filter(|&&child| child > 0).map(|child| &units[child - 1]).sum());
        }
        Ok(Self::linked(units, places, &children))
    }

    /// `children` are those of the last nodes.
    fn linked(units: Vec<UBig>, places: usize, children: &[[usize; 2]]) -> Self {
        let node = |units| Node { weight: Decimal::new(units, places), ..Node::default() };
        let mut nodes: Vec<_> = units.into_iter().map(node).collect();
        for (&[left, right], index) in children.iter().zip(nodes.len() - children.len()..) {
            (nodes[index].left, nodes[index].right) = (left, right);
            for child in [left, right].into_iter().filter(|&child| child > 0) {
                nodes[child - 1].parent = index + 1;
            }
        }
        Self { nodes }
    }

    /// The path to each leaf of a tree from [`new`](Self::new). A lone leaf gets `0`.
    pub(super) fn words(&self) -> Result<Vec<String>> {
        let leaves = self.nodes.len().div_ceil(2);
        if leaves == 1 {
            return Ok(vec!["0".into()]);
        }
        let (mut words, mut bits) = (vec![String::new(); self.nodes.len()], 0);
        for index in (0..self.nodes.len().saturating_sub(1)).rev() {
            let parent = self.nodes[index].parent - 1;
            let digit = if self.nodes[parent].left == index + 1 { "0" } else { "1" };
            words[index] = [&words[parent], digit].concat();
            // Inner nodes' paths are shorter than their leaves', so this bounds them too.
            bits += words[index].len();
            check_size(leaves, bits / 2)?;
        }
        words.truncate(leaves);
        Ok(words)
    }
}
