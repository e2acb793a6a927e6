//! The names of nodes.

use std::ops::Index;

use super::Node;
use crate::{Error, Result};

/// A name for each node: `&names[node]`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Names {
    text: String,
    ends: Vec<usize>,
}

impl Names {
    /// Every name, by node.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.ends.len() as Node).map(|node| &self[node])
    }

    /// The node called `name`, or an error that says there is none. O(nodes).
    pub fn find(&self, name: &str) -> Result<Node> {
        let found = self.iter().position(|other| other == name).map(|node| node as Node);
        found.ok_or_else(|| Error::Input(format!("there is no node called {name:?}")))
    }
}

impl Index<Node> for Names {
    type Output = str;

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
