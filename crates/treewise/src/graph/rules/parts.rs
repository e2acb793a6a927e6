//! The nodes that each name of a rule stands for.

use super::Rule;
use crate::graph::names::Specificity;
use crate::graph::{Names, Node};
use crate::text::quoted;
use crate::{Error, InputKind, Result};

pub(super) const NO_PART: u32 = u32::MAX;

/// The names of one rule, as disjoint sets of nodes.
pub(super) struct Parts<'a> {
    /// Each name, after its layer, counted from the top.
    names: Vec<(usize, &'a str)>,
    /// For each node, its part or [`NO_PART`].
    pub part_of: Vec<u32>,
}

impl<'a> Parts<'a> {
    pub fn of(rule: &'a Rule, nodes: &Names) -> Result<Self> {
        let names: Vec<(usize, &str)> = match rule {
            Rule::Forbid(from, to) => vec![(1, from), (0, to)],
            Rule::Layers(layers) => (0..)
                .zip(layers)
                .flat_map(|(layer, names)| names.iter().map(move |name| (layer, &**name)))
                .collect(),
        };
        if names.len() < 2 {
            return Err(Error::invalid("a rule of layers needs at least two names"));
        }
        let mut part_of = vec![NO_PART; nodes.iter().len()];
        let mut closest: Vec<Specificity> = vec![(0, false); part_of.len()];
        let mut ties = Vec::new();
        for (part, (_, name)) in (0..).zip(&names) {
            for (node, specificity) in nodes.cover(name)? {
                let at = node as usize;
                if specificity > closest[at] {
                    (part_of[at], closest[at]) = (part, specificity);
                } else if specificity == closest[at] {
                    ties.push((node, specificity, name));
                }
            }
        }
        let parts = Self { names: names.clone(), part_of };
        if let Some(&(node, _, second)) = ties.iter().find(|tie| closest[tie.0 as usize] == tie.1) {
            let first =
                names.get(parts.part_of[node as usize] as usize).map_or(*second, |part| part.1);
            let [first, second, node] = [first, second, &nodes[node]].map(quoted);
            return Err(InputKind::Ambiguous
                .because(format!("in one rule, {first} and {second} both cover {node}")));
        }
        if let Some(part) = (0..parts.count()).find(|&part| !parts.part_of.contains(&(part as u32)))
        {
            let name = quoted(parts.name(part));
            return Err(Error::invalid(format!(
                "all that {name} covers belongs to other names of its rule"
            )));
        }
        Ok(parts)
    }

    pub fn count(&self) -> usize {
        self.names.len()
    }

    pub fn name(&self, part: usize) -> &'a str {
        self.names[part].1
    }

    pub fn nodes(&self, part: usize) -> Vec<Node> {
        (0..)
            .zip(&self.part_of)
            .filter(|&(_, &of)| of == part as u32)
            .map(|(node, _)| node)
            .collect()
    }

    pub fn forbids(&self, from: usize, to: usize) -> bool {
        from != to && self.names[from].0 >= self.names[to].0
    }
}
