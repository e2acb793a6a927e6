//! Huffman's greedy merging, and the node table that records it.

use serde::Serialize;

use super::decimal::{Decimal, common_units, small_units};
use super::prefix::{Branch, Code, check_symbols};
use crate::Result;
use crate::huffman::lengths::{self, Sum};

/// Which of two merged nodes becomes the left child, whose edge is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Left {
    /// The lighter one, or of equal weights the one with the lower number.
    Lighter,
    /// The one with the lower number, as some courses have it.
    LowerIndex,
}

/// A row of the node table. Nodes are numbered from 1, and 0 means none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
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
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tree {
    /// The leaves in the order given, then a node for each merge in turn, so the root is last.
    /// Node `i` is `nodes[i - 1]`.
    pub nodes: Vec<Node>,
}

impl Tree {
    /// Merges the two smallest nodes by (weight, number) until one is left. O(n log n).
    ///
    /// # Errors
    ///
    /// If the weights pass a limit.
    pub fn new(weights: &[Decimal], left: Left) -> Result<Self> {
        let children: Vec<_> = merges(weights, left)?
            .into_iter()
            .map(|pair| pair.map(|index| index as usize + 1))
            .collect();
        Self::linked(weights, &children)
    }

    /// The tree of any prefix code. A node can have a single child.
    pub(super) fn of_code(weights: &[Decimal], code: &Code) -> Result<Self> {
        let root = weights.len() + code.forks.len();
        let number = |branch| match branch {
            Branch::Nowhere => 0,
            Branch::Leaf(symbol) => symbol as usize + 1,
            Branch::Fork(fork) => root - fork as usize,
        };
        let children: Vec<_> = code.forks.iter().rev().map(|fork| fork.map(number)).collect();
        Self::linked(weights, &children)
    }

    /// `children` are those of the nodes after the leaves.
    fn linked(weights: &[Decimal], children: &[[usize; 2]]) -> Result<Self> {
        let (mut units, places) = common_units(weights)?;
        for pair in children {
            let below = pair.iter().filter(|&&child| child > 0);
            units.push(below.map(|child| &units[child - 1]).sum());
        }
        let node = |units| Node { weight: Decimal::new(units, places), ..Node::default() };
        let mut nodes: Vec<_> = units.into_iter().map(node).collect();
        for (&[left, right], index) in children.iter().zip(weights.len()..) {
            (nodes[index].left, nodes[index].right) = (left, right);
            for child in [left, right].into_iter().filter(|&child| child > 0) {
                nodes[child - 1].parent = index + 1;
            }
        }
        Ok(Self { nodes })
    }
}

/// The children of each merge in turn. Nodes count from 0: the leaves, and then the merges.
fn merges(weights: &[Decimal], left: Left) -> Result<Vec<[u32; 2]>> {
    fn of(units: impl Iterator<Item = (usize, impl Sum)>, left: Left) -> Vec<[u32; 2]> {
        let (leaves, ascending) = lengths::ascending(units);
        let mut merges = Vec::with_capacity(leaves.len());
        lengths::merge(&ascending, |children| {
            let [a, b] = children.map(|node| *leaves.get(node).unwrap_or(&node) as u32);
            merges.push(if left == Left::LowerIndex { [a.min(b), a.max(b)] } else { [a, b] });
        });
        merges
    }
    check_symbols(weights.len())?;
    Ok(match small_units(weights) {
        Some(units) => of(units, left),
        None => of(common_units(weights)?.0.into_iter().enumerate(), left),
    })
}

/// The code of [`Tree::new`]. A lone leaf gets `0`.
pub(super) fn code(weights: &[Decimal], left: Left) -> Result<Code> {
    let count = weights.len() as u32;
    let branch =
        |node| if node < count { Branch::Leaf(node) } else { Branch::Fork(2 * count - 2 - node) };
    let forks = match count {
        0 => vec![[Branch::Nowhere; 2]],
        1 => vec![[Branch::Leaf(0), Branch::Nowhere]],
        _ => merges(weights, left)?.into_iter().rev().map(|pair| pair.map(branch)).collect(),
    };
    Code::of_forks(forks, weights.len())
}
