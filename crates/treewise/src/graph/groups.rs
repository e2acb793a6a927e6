//! A list of lists in two allocations.

use std::ops::Index;

use super::Node;

/// Lists of nodes, such as layers or components. In JSON it is an array of arrays.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Groups<N = Node> {
    pub(super) members: Vec<N>,
    /// Where each group ends in `members`.
    pub(super) ends: Vec<u32>,
}

impl<N> Groups<N> {
    /// How many groups there are. O(1).
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are none. O(1).
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// Each group in turn.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[N]> + ExactSizeIterator {
        (0..self.len()).map(|group| &self[group])
    }

    /// The members of all groups, one group after another. O(1).
    pub fn members(&self) -> &[N] {
        &self.members
    }

    /// The same groups with each node renamed. O(members).
    pub fn map<M>(self, name: impl FnMut(N) -> M) -> Groups<M> {
        Groups { members: self.members.into_iter().map(name).collect(), ends: self.ends }
    }
}

impl Groups {
    /// The group of each node in `0..nodes`, or `u32::MAX` for one in none. O(nodes).
    pub fn labels(&self, nodes: usize) -> Vec<u32> {
        let mut labels = vec![u32::MAX; nodes];
        for (label, group) in (0..).zip(self.iter()) {
            group.iter().for_each(|&node| labels[node as usize] = label);
        }
        labels
    }

    /// Sorts `members` into groups by their `labels`, and otherwise keeps their order.
    pub(super) fn by_label(members: impl Iterator<Item = Node>, labels: &[u32]) -> Self {
        let mut next = vec![0; labels.iter().max().map_or(0, |&last| last as usize + 1)];
        labels.iter().for_each(|&label| next[label as usize] += 1);
        next.iter_mut().fold(0, |start, size| start + std::mem::replace(size, start));
        let mut sorted = vec![0; labels.len()];
        for (member, &label) in members.zip(labels) {
            sorted[next[label as usize] as usize] = member;
            next[label as usize] += 1;
        }
        Self { members: sorted, ends: next }
    }
}

impl<N> Index<usize> for Groups<N> {
    type Output = [N];

    fn index(&self, group: usize) -> &[N] {
        let start = group.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.members[start as usize..self.ends[group] as usize]
    }
}

#[cfg(feature = "serde")]
impl<N: serde::Serialize> serde::Serialize for Groups<N> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}
