//! The names of nodes.

use std::ops::Index;

use super::Node;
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

    /// The node called `name`, or an error that suggests similar names. O(all names).
    pub fn find(&self, name: &str) -> Result<Node> {
        if let Some(node) = self.iter().position(|other| other == name) {
            return Ok(node as Node);
        }
        let wanted = name.to_lowercase();
        let similar = self.iter().filter(|other| other.to_lowercase().contains(&wanted));
        let similar: Vec<_> = similar.take(3).map(|other| format!("{other:?}")).collect();
        let hint = match similar.is_empty() {
            true => String::new(),
            false => format!("; did you mean {}?", similar.join(" or ")),
        };
        Err(Error::invalid(format!("there is no node called {name:?}{hint}")))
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
