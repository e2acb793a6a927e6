//! A code's tree, or its heaviest part, as a figure to mark.

use std::collections::BinaryHeap;

use super::super::decimal::common_units;
use super::super::{Node, Tree};
use crate::picture::{Edge, Graph, Item, Mark, Table};
use crate::{Result, UBig};

/// The most symbols of a tree that is drawn whole.
pub const WHOLE: usize = 256;
/// The inner nodes that are drawn of a larger one.
const FORKS: usize = 31;

pub struct Drawing {
    pub tree: Tree,
    pub leaves: usize,
    /// The weight of each node, in a common unit.
    pub units: Vec<UBig>,
    /// The numbers of the nodes drawn, ascending, so in the order of the graph's nodes.
    pub numbers: Vec<usize>,
    pub graph: Graph,
    pub note: Option<String>,
}

impl Drawing {
    /// `name` names each of the `leaves`, counted from 0.
    pub fn new(tree: Tree, leaves: usize, name: impl Fn(usize) -> String) -> Result<Self> {
        let children = |number: usize| {
            let Node { left, right, .. } = tree.nodes[number - 1];
            [left, right].into_iter().enumerate().filter(|&(_, child)| child > 0)
        };
        let weights: Vec<_> = tree.nodes.iter().map(|node| node.weight.clone()).collect();
        let units = common_units(&weights)?.0;
        let mut numbers = Vec::from_iter((!tree.nodes.is_empty()).then_some(tree.nodes.len()));
        let mut heaviest: BinaryHeap<_> =
            numbers.iter().map(|&root| (&units[root - 1], root)).collect();
        let forks = if leaves <= WHOLE { WHOLE - 1 } else { FORKS };
        for _ in 0..forks {
            let Some((_, fork)) = heaviest.pop() else { break };
            numbers.extend(children(fork).map(|(_, child)| child));
            let forks = children(fork).filter(|&(_, child)| child > leaves);
            heaviest.extend(forks.map(|(_, child)| (&units[child - 1], child)));
        }
        numbers.sort_unstable();

        let mut below = vec![1; tree.nodes.len()];
        for number in leaves + 1..=tree.nodes.len() {
            below[number - 1] = children(number).map(|(_, child)| below[child - 1]).sum();
        }
        let mut graph = Graph::forest();
        for (index, &number) in numbers.iter().enumerate() {
            let weight = &weights[number - 1];
            let drawn = |(bit, child)| {
                Some(Edge::new(index, numbers.binary_search(&child).ok()?).label(bit))
            };
            let edges: Vec<_> = children(number).filter_map(drawn).collect();
            graph.add_node(match edges.is_empty() {
                _ if number <= leaves => Item::new(name(number - 1)).note(weight),
                true => Item::new(format!("…{}", below[number - 1])).note(weight),
                false => Item::new(weight),
            });
            graph.edges.extend(edges);
        }
        let note = (!heaviest.is_empty()).then(|| {
            format!(
                "Of {leaves} symbols, only the {forks} heaviest inner nodes and their children \
                 are drawn; …n stands for a subtree of n symbols."
            )
        });
        Ok(Self { tree, leaves, units, numbers, graph, note })
    }

    fn index(&self, number: usize) -> Option<usize> {
        self.numbers.binary_search(&number).ok()
    }

    pub fn node(&self, number: usize) -> &Node {
        &self.tree.nodes[number - 1]
    }

    /// A leaf's symbol, or else the node's number.
    pub fn name(&self, number: usize) -> String {
        match self.index(number) {
            Some(index) if number <= self.leaves => self.graph.nodes[index].label.clone(),
            _ => format!("node {number}"),
        }
    }

    /// The node table while only the nodes up to `last` exist.
    pub fn node_table(&self, last: usize, mark: impl Fn(usize) -> Mark) -> Table {
        let mut table = Table::new(["node", "symbol", "weight", "parent", "left", "right"]);
        table.text_columns.push(1);
        for &number in self.numbers.iter().filter(|&&number| number <= last) {
            let Node { ref weight, parent, left, right } = *self.node(number);
            let symbol = if left == 0 { self.name(number) } else { String::new() };
            let links =
                [if parent <= last { parent } else { 0 }, left, right].map(|n| n.to_string());
            table.add_row(
                mark(number),
                [number.to_string(), symbol, weight.to_string()].into_iter().chain(links),
            );
        }
        table
    }

    /// Gives `mark` to the way along `word` in `graph`, a copy of the drawing, and `end` to the
    /// last node drawn on it.
    pub fn mark_way(&self, graph: &mut Graph, word: &str, mark: Mark, end: Mark) {
        let (mut number, mut last) = (self.tree.nodes.len(), graph.nodes.len() - 1);
        for digit in word.bytes() {
            let node = self.node(number);
            number = if digit == b'0' { node.left } else { node.right };
            let Some(index) = self.index(number) else { break };
            let first = graph.edges.partition_point(|edge| edge.from < last);
            let edge = graph.edges[first..].iter_mut().find(|edge| edge.to == index);
            edge.into_iter().for_each(|edge| edge.mark = mark);
            last = index;
        }
        graph.nodes[last].mark = end;
    }
}
