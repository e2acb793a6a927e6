//! What becomes of the alternating trees when regions touch or vanish.

use super::regions::{Link, NONE};
use super::{INNER, Length, Matcher, OUTER, Path, Place};

impl<L: Length> Matcher<'_, L> {
    /// An outer region has touched one that is not inner.
    pub fn touch(&mut self, link: Link) {
        let (near, far) = (self.regions.around(link.near), self.regions.around(link.far));
        let trees = [self.place(near).tree, self.place(far).tree];
        match trees {
            [NONE, tree] => self.adopt(link, tree),
            [tree, NONE] => self.adopt(link.flipped(), tree),
            [first, second] if first == second => self.close_blossom(link),
            _ => {
                self.augment(link);
                self.augment(link.flipped());
                trees.into_iter().for_each(|tree| self.dissolve(tree));
            }
        }
    }

    /// Hangs a pair of regions into `tree`, by a link from one of them to its new parent.
    fn adopt(&mut self, parent: Link, tree: u32) {
        let inner = self.regions.around(parent.near);
        self.place(inner).parent = parent;
        let outer = self.regions.around(self.places[inner as usize].mate.far);
        self.join_tree(inner, tree, INNER);
        self.join_tree(outer, tree, OUTER);
    }

    /// Makes `link` a pair, and shifts the pairs from there to the root.
    fn augment(&mut self, mut link: Link) {
        loop {
            let outer = self.regions.around(link.near);
            let old = std::mem::replace(&mut self.place(outer).mate, link);
            if old.far == NONE {
                return;
            }
            let inner = self.place(self.regions.around(old.far));
            inner.mate = inner.parent;
            link = inner.parent.flipped();
        }
    }

    fn dissolve(&mut self, tree: u32) {
        self.unpaired -= 1;
        for region in std::mem::take(&mut self.trees[tree as usize]) {
            if self.place(region).tree == tree {
                self.place(region).tree = NONE;
                if self.regions.rate(region) == INNER {
                    self.wake(region);
                }
                self.regions.set_rate(region, 0);
                self.loosened.push(region);
            }
        }
        // Ties make deep nests of blossoms without width. Left whole, they would be peeled layer by
        // layer by one tree at a time, with the core woken again and again.
        while let Some(region) = self.loosened.pop() {
            if self.regions.is_blossom(region) && self.regions.width(region) == L::ZERO {
                self.open_paired(region);
                self.loosened.extend(self.ring.iter().map(|link| self.regions.around(link.near)));
            }
        }
    }

    /// Opens a blossom that is in no tree.
    fn open_paired(&mut self, blossom: u32) {
        let mate = self.place(blossom).mate;
        self.regions.open(blossom, &mut self.ring);
        self.start_ring_at(mate.near);
        self.pair_ring(mate);
    }

    /// The link from a region of a tree towards the root, and the region that it leads to.
    fn up(&self, region: u32) -> Option<(Link, u32)> {
        let place = &self.places[region as usize];
        let link = if self.regions.rate(region) == OUTER { place.mate } else { place.parent };
        (link.far != NONE).then(|| (link, self.regions.around(link.far)))
    }

    /// Climbs from both regions in turn, so that the cost is that of the ring between them.
    fn common_ancestor(&mut self, regions: [u32; 2]) -> u32 {
        let [mut climber, mut other] = regions.map(Some);
        let ancestor = loop {
            if let Some(region) = climber {
                if std::mem::replace(&mut self.place(region).marked, true) {
                    break region;
                }
                climber = self.up(region).map(|(_, above)| above);
            }
            std::mem::swap(&mut climber, &mut other);
        };
        for mut region in regions {
            while std::mem::take(&mut self.place(region).marked) {
                region = self.up(region).map_or(region, |(_, above)| above);
            }
        }
        ancestor
    }

    /// `link` joins two outer regions of one tree.
    fn close_blossom(&mut self, link: Link) {
        let ends = [link.near, link.far].map(|vertex| self.regions.around(vertex));
        let base = self.common_ancestor(ends);
        let Place { mate, tree, .. } = *self.place(base);
        self.ring.clear();
        self.climb(ends[0], base);
        reverse(&mut self.ring);
        self.ring.push(link);
        self.climb(ends[1], base);
        self.place(base).tree = NONE;
        let blossom = self.regions.close(&self.ring);
        self.regions.set_rate(blossom, OUTER);
        let place = self.place(blossom);
        (place.mate, place.tree) = (mate, tree);
    }

    /// Takes the regions from `region` up to `base` out of their tree and into the ring.
    fn climb(&mut self, mut region: u32, base: u32) {
        while region != base {
            if self.regions.rate(region) == INNER {
                self.wake(region);
            }
            self.place(region).tree = NONE;
            let (link, above) = self.up(region).expect("the base is above");
            self.ring.push(link);
            region = above;
        }
    }

    /// `region` may have shrunk to nothing.
    pub fn vanish(&mut self, region: u32) {
        if self.regions.rate(region) != INNER || self.regions.width(region) != L::ZERO {
            return;
        }
        let Place { mate, parent, tree, .. } = *self.place(region);
        if !self.regions.is_blossom(region) {
            // Its parent and its child now touch, through this vertex.
            let path = self.paths.join(mate.path, parent.path);
            return self.close_blossom(Link { near: mate.far, far: parent.far, path });
        }
        self.regions.open(region, &mut self.ring);
        self.start_ring_at(mate.near);
        let mut entry = self.position_in_ring(parent.near);
        if entry % 2 == 1 {
            reverse(&mut self.ring);
            entry = self.ring.len() - entry;
        }
        self.pair_ring(mate);
        // The even way round from the mate to the parent stays in the tree.
        for index in 0..self.ring.len() {
            let link = self.ring[index];
            let part = self.regions.around(link.near);
            if index > entry {
                self.place(part).tree = NONE;
                self.wake(part);
            } else {
                self.place(part).parent = if index == entry { parent } else { link };
                self.join_tree(part, tree, if index % 2 == 0 { INNER } else { OUTER });
            }
        }
    }

    fn position_in_ring(&self, vertex: u32) -> usize {
        let part = self.regions.around(vertex);
        let found = self.ring.iter().position(|link| self.regions.around(link.near) == part);
        found.expect("the vertex was in the blossom")
    }

    fn start_ring_at(&mut self, vertex: u32) {
        let position = self.position_in_ring(vertex);
        self.ring.rotate_left(position);
    }

    /// Gives the first part of the ring the blossom's `mate`, and pairs the others.
    fn pair_ring(&mut self, mate: Link) {
        self.place(self.regions.around(mate.near)).mate = mate;
        (1..self.ring.len()).step_by(2).for_each(|index| self.pair(self.ring[index]));
    }

    /// Opens all blossoms, and returns the path of each pair.
    pub fn into_paths(mut self) -> Vec<Path> {
        let mut paths = Vec::with_capacity(self.places.len() / 2);
        for vertex in 0..self.places.len() as u32 {
            while self.regions.is_blossom(self.regions.around(vertex)) {
                self.open_paired(self.regions.around(vertex));
            }
            let mate = self.place(vertex).mate;
            if vertex < mate.far {
                paths.push(mate.path);
            }
        }
        paths
    }
}

/// Turns a chain of links round.
fn reverse(links: &mut [Link]) {
    links.reverse();
    links.iter_mut().for_each(|link| *link = link.flipped());
}
