//! Pairs all vertices of a sparse graph by paths of least total length.
//!
//! This is Edmonds' blossom algorithm on the distances between vertices, which are never computed:
//! as in Higgott and Gidney's sparse blossom, regions grow along the roads until they touch. Each
//! unpaired region is the root of an alternating tree. In all trees at once, outer regions grow and
//! inner ones shrink, and a queue holds the times at which something may happen.

use super::arcs::{Arc, Arcs};
use super::paths::{Path, Paths};
use super::queue::{Length, Queue};
use super::regions::{Link, NONE, Regions};
use crate::{Control, Result};

/// A way between two vertices.
pub(super) struct Road<L> {
    pub ends: [u32; 2],
    pub length: L,
    pub path: Path,
}

/// Where a region stands in the matching and the trees.
#[derive(Clone, Copy)]
struct Place {
    mate: Link,
    /// Of an inner region; an outer one hangs from its mate.
    parent: Link,
    tree: u32,
    marked: bool,
}

const NO_LINK: Link = Link { near: NONE, far: NONE, path: NONE };
const OUTER: i8 = 1;
const INNER: i8 = -1;
/// Marks the event of a region shrinking to nothing. Other events are vertices to look at.
const VANISHES: u32 = 1 << 31;

struct Matcher<'a, L> {
    /// Labelled with their paths.
    arcs: Arcs<L>,
    paths: &'a mut Paths,
    regions: Regions<L>,
    places: Vec<Place>,
    /// The regions that have joined each tree. Some have left it since.
    trees: Vec<Vec<u32>>,
    unpaired: usize,
    /// Of each road whose slack is falling, one end is due no later than the slack runs out.
    due: Vec<L>,
    queue: Queue<L>,
    ring: Vec<Link>,
    /// Vertices whose regions have sped up, so that they may be due earlier.
    woken: Vec<u32>,
}

/// The paths of a cheapest pairing. Each connected part must have an even number of vertices.
pub(super) fn pair_up<L: Length>(
    vertices: usize,
    roads: &[Road<L>],
    paths: &mut Paths,
    control: &Control,
) -> Result<Vec<Path>> {
    let mut matcher = Matcher::new(vertices, roads, paths);
    matcher.start_greedily();
    let (mut meter, trees) = (control.meter(), matcher.unpaired as u64);
    while matcher.unpaired > 0 {
        meter.tick()?;
        if meter.nodes().is_multiple_of(1 << 16) {
            control.report("pairing junctions", trees - matcher.unpaired as u64, Some(trees));
        }
        matcher.schedule_woken();
        let (time, event) = matcher.queue.pop().expect("two growing trees must meet");
        matcher.regions.now = time;
        if event & VANISHES == 0 {
            matcher.visit(event);
        } else {
            matcher.vanish(event ^ VANISHES);
        }
    }
    Ok(matcher.into_paths())
}

impl<'a, L: Length> Matcher<'a, L> {
    fn new(vertices: usize, roads: &[Road<L>], paths: &'a mut Paths) -> Self {
        // With lengths times four, radii start even and regions meet at whole times.
        let roads = roads.iter().map(|road| (road.ends, [road.path; 2], road.length * L::from(4)));
        let place = Place { mate: NO_LINK, parent: NO_LINK, tree: NONE, marked: false };
        Self {
            arcs: Arcs::new(vertices, roads),
            paths,
            regions: Regions::new(vertices),
            places: vec![place; vertices],
            trees: Vec::new(),
            unpaired: 0,
            due: vec![L::NEVER; vertices],
            queue: Queue::new(),
            ring: Vec::new(),
            woken: Vec::new(),
        }
    }

    #[inline]
    fn place(&mut self, region: u32) -> &mut Place {
        &mut self.places[region as usize]
    }

    /// Gives each vertex the largest radius that fits, pairs those that touch, and makes the
    /// others roots.
    fn start_greedily(&mut self) {
        let vertices = 0..self.places.len() as u32;
        let nearest = |vertex| self.arcs.from(vertex).iter().map(|arc| arc.length >> 1).min();
        let mut radii: Vec<L> = vertices.clone().map(|v| nearest(v).unwrap_or(L::ZERO)).collect();
        for near in vertices.clone() {
            let is_paired = |vertex: u32| self.places[vertex as usize].mate.far != NONE;
            if is_paired(near) {
                continue;
            }
            let room = |arc: &Arc<L>| (arc.length - radii[arc.to as usize], is_paired(arc.to));
            let &arc =
                self.arcs.from(near).iter().min_by_key(|arc| room(arc)).expect("a neighbour");
            let (radius, taken) = room(&arc);
            radii[near as usize] = radius;
            if !taken {
                self.pair(Link { near, far: arc.to, path: arc.label });
            }
        }
        for (root, radius) in vertices.zip(radii) {
            self.regions.start_at(root, radius);
            if self.place(root).mate.far == NONE {
                self.trees.push(Vec::with_capacity(8));
                self.join_tree(root, self.trees.len() as u32 - 1, OUTER);
            }
        }
        self.unpaired = self.trees.len();
    }

    fn pair(&mut self, link: Link) {
        self.place(self.regions.around(link.near)).mate = link;
        self.place(self.regions.around(link.far)).mate = link.flipped();
    }

    fn join_tree(&mut self, region: u32, tree: u32, rate: i8) {
        self.place(region).tree = tree;
        self.trees[tree as usize].push(region);
        self.regions.set_rate(region, rate);
        if rate == OUTER {
            self.wake(region);
        } else {
            self.queue.push(self.regions.now + self.regions.width(region), region | VANISHES);
        }
    }

    fn wake(&mut self, region: u32) {
        let mut vertex = region;
        loop {
            self.woken.push(vertex);
            vertex = self.regions.next_vertex(vertex);
            if vertex == region {
                break;
            }
        }
    }

    fn schedule_woken(&mut self) {
        for index in 0..self.woken.len() {
            let vertex = self.woken[index];
            self.schedule(vertex, self.next_contact(vertex).0);
        }
        self.woken.clear();
    }

    #[inline]
    fn schedule(&mut self, vertex: u32, time: L) {
        if time < self.due[vertex as usize] {
            self.due[vertex as usize] = time;
            self.queue.push(time, vertex);
        }
    }

    /// When the first road from `vertex` runs out of slack at today's rates, and which.
    #[inline]
    fn next_contact(&self, vertex: u32) -> (L, usize) {
        let regions = &self.regions;
        let (region, reach) = (regions.around(vertex), regions.reach(vertex));
        let rate = regions.rate(region);
        let mut first = (L::NEVER, 0);
        for (index, arc) in self.arcs.from(vertex).iter().enumerate() {
            let other = regions.around(arc.to);
            let closing = rate + regions.rate(other);
            let slack = arc.length - reach - regions.reach(arc.to);
            let time = regions.now + (slack >> u32::from(closing == 2));
            let time = if (closing > 0) & (other != region) { time } else { L::NEVER };
            first = if time < first.0 { (time, index) } else { first };
        }
        first
    }

    fn visit(&mut self, vertex: u32) {
        if self.due[vertex as usize] != self.regions.now {
            return;
        }
        self.due[vertex as usize] = L::NEVER;
        loop {
            let (time, index) = self.next_contact(vertex);
            if time > self.regions.now {
                return self.schedule(vertex, time);
            }
            let Arc { to, label: path, .. } = self.arcs.from(vertex)[index];
            self.touch(Link { near: vertex, far: to, path });
        }
    }

    /// An outer region has touched one that is not inner.
    fn touch(&mut self, link: Link) {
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
            }
        }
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
    fn vanish(&mut self, region: u32) {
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

    fn into_paths(mut self) -> Vec<Path> {
        let mut paths = Vec::with_capacity(self.places.len() / 2);
        for vertex in 0..self.places.len() as u32 {
            while self.regions.is_blossom(self.regions.around(vertex)) {
                let blossom = self.regions.around(vertex);
                let mate = self.place(blossom).mate;
                self.regions.open(blossom, &mut self.ring);
                self.start_ring_at(mate.near);
                self.pair_ring(mate);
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
