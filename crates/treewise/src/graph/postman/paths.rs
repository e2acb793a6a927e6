//! Paths that share their parts, so that joining two takes constant time.

/// A path, by number. The first ones are the graph's edges.
pub(super) type Path = u32;

/// Every path made so far.
pub(super) struct Paths {
    edges: usize,
    /// The halves of each path after the edges and the empty path.
    halves: Vec<[Path; 2]>,
}

impl Paths {
    pub fn new(edges: usize) -> Self {
        Self { edges, halves: Vec::new() }
    }

    pub fn empty(&self) -> Path {
        self.edges as Path
    }

    pub fn join(&mut self, first: Path, second: Path) -> Path {
        self.halves.push([first, second]);
        Path::try_from(self.edges + self.halves.len()).expect("memory runs out before numbers do")
    }

    /// For each edge, whether the `chosen` paths together take it an odd number of times.
    pub fn odd_edges(&self, chosen: &[Path]) -> Vec<bool> {
        let mut odd = vec![false; self.edges + 1 + self.halves.len()];
        chosen.iter().for_each(|&path| odd[path as usize] ^= true);
        for (index, halves) in self.halves.iter().enumerate().rev() {
            if odd[self.edges + 1 + index] {
                halves.iter().for_each(|&half| odd[half as usize] ^= true);
            }
        }
        odd.truncate(self.edges);
        odd
    }
}
