//! The names of nodes.

mod files;
mod patterns;

use std::ops::Index;

pub use files::FileNodes;
pub(super) use patterns::{Specificity, prefixes};

use super::{Graph, Node};
use crate::{Error, Result};

/// A name for each node: `&names[node]`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Names {
    pub(super) text: String,
    pub(super) ends: Vec<usize>,
}

impl Names {
    /// Every name, by node.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.ends.len() as Node).map(|node| &self[node])
    }

    /// Fails unless there is a name for each node of `graph`.
    pub(super) fn check_for(&self, graph: &Graph) -> Result<()> {
        if self.ends.len() == graph.node_count() {
            return Ok(());
        }
        Err(Error::invalid("each node needs one name"))
    }

    /// The place of each node among the sorted names: by value if all are whole numbers, else by
    /// their bytes. O(nodes log nodes).
    pub fn ranks(&self) -> Vec<u32> {
        let values: Option<Vec<i128>> = self.iter().map(|name| name.parse().ok()).collect();
        let mut sorted: Vec<Node> = (0..self.ends.len() as Node).collect();
        match values {
            Some(values) => sorted.sort_by_key(|&node| values[node as usize]),
            None => sorted.sort_by_key(|&node| &self[node]),
        }
        let mut ranks = vec![0; sorted.len()];
        (0..).zip(sorted).for_each(|(rank, node)| ranks[node as usize] = rank);
        ranks
    }
}

impl Index<Node> for Names {
    type Output = str;

    #[inline]
    fn index(&self, node: Node) -> &str {
        let start = node.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.text[start..self.ends[node as usize]]
    }
}

impl<S: AsRef<str>> FromIterator<S> for Names {
    fn from_iter<I: IntoIterator<Item = S>>(names: I) -> Self {
        let mut all = Self::default();
        for name in names {
            all.text.push_str(name.as_ref());
            all.ends.push(all.text.len());
        }
        all
    }
}
