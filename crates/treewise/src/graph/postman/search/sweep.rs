//! The order in which windows are taken.

use super::Map;
use super::window::Windows;
use crate::Random;
use crate::graph::Node;

/// The share of a window that counts as swept. Its rim is left for other windows to overlap.
const CORE: [usize; 2] = [2, 3];

/// Covers the problem with overlapping windows, again and again.
pub(super) struct Sweep<'a> {
    map: &'a Map<'a>,
    pub windows: Windows<'a>,
    /// How many nodes a window has.
    pub size: usize,
    random: Random,
    seeds: Vec<Node>,
    is_swept: Vec<bool>,
}

impl<'a> Sweep<'a> {
    pub fn new(map: &'a Map, size: usize) -> Self {
        let (windows, random) = (Windows::new(map), Random::new(size as u64));
        let mut sweep =
            Self { map, windows, size, random, seeds: Vec::new(), is_swept: Vec::new() };
        sweep.restart();
        sweep
    }

    fn restart(&mut self) {
        let Map { graph, open_end, .. } = self.map;
        self.seeds = graph.nodes().filter(|&node| Some(node) != *open_end).collect();
        self.random.shuffle(&mut self.seeds);
        self.is_swept = vec![false; graph.node_count()];
    }

    /// Chooses the next window around a node that `is_wanted`, or ends this cover and returns false.
    pub fn advance(&mut self, is_wanted: impl Fn(Node) -> bool) -> bool {
        let Some(seed) = std::iter::from_fn(|| self.seeds.pop())
            .find(|&seed| !self.is_swept[seed as usize] && is_wanted(seed))
        else {
            self.restart();
            return false;
        };
        let nodes = self.windows.choose(Some(seed), self.size);
        let core = &nodes[..nodes.len() * CORE[0] / CORE[1]];
        core.iter().for_each(|&node| self.is_swept[node as usize] = true);
        true
    }
}
