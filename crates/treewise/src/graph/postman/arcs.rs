//! Both ways along each edge, with all that a search reads about them side by side.

use super::length::Length;

#[derive(Clone, Copy)]
pub(super) struct Arc<L> {
    pub to: u32,
    /// The caller's own number for it.
    pub label: u32,
    pub length: L,
}

pub(super) struct Arcs<L> {
    starts: Vec<u32>,
    all: Vec<Arc<L>>,
}

impl<L: Length> Arcs<L> {
    /// Each of `edges` gives its ends, the label of the arc from each end, and its length.
    pub fn new(nodes: usize, edges: impl Iterator<Item = ([u32; 2], [u32; 2], L)> + Clone) -> Self {
        // Shifted by one, so that filling the arcs in leaves each start in its place.
        let mut starts = vec![0; nodes + 2];
        edges.clone().flat_map(|(ends, ..)| ends).for_each(|end| starts[end as usize + 2] += 1);
        (2..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let mut all = vec![Arc { to: 0, label: 0, length: L::ZERO }; starts[nodes + 1] as usize];
        for (ends, labels, length) in edges {
            for side in 0..2 {
                let next = &mut starts[ends[side] as usize + 1];
                all[*next as usize] = Arc { to: ends[1 - side], label: labels[side], length };
                *next += 1;
            }
        }
        Self { starts, all }
    }

    #[inline]
    pub fn from(&self, node: u32) -> &[Arc<L>] {
        &self.all[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }
}
