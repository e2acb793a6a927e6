//! Pairs all vertices of a sparse graph by paths of least total length.
//!
//! This is Edmonds' blossom algorithm on the distances between vertices, which are never computed:
//! as in Higgott and Gidney's sparse blossom, regions grow along the roads until they touch. Each
//! unpaired region is the root of an alternating tree. In all trees at once, outer regions grow and
//! inner ones shrink, and a queue holds the times at which something may happen.

mod regions;
mod trees;

use super::arcs::{Arc, Arcs};
use super::length::Length;
use super::paths::{Path, Paths};
use super::radix_heap::RadixHeap;
use crate::{Control, Result};
use regions::{Link, NONE, Regions};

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
    queue: RadixHeap<L>,
    ring: Vec<Link>,
    /// Regions that have just left a tree.
    loosened: Vec<u32>,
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
    let (mut meter, trees, mut reported) = (control.meter(), matcher.unpaired as u64, 0);
    while matcher.unpaired > 0 {
        meter.tick()?;
        if meter.nodes() > reported + (1 << 16) {
            reported = meter.nodes();
            control.report("pairing junctions", trees - matcher.unpaired as u64, Some(trees));
        }
        for index in 0..matcher.woken.len() {
            meter.tick()?;
            let vertex = matcher.woken[index];
            matcher.schedule(vertex, matcher.next_contact(vertex).0);
        }
        matcher.woken.clear();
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
            queue: RadixHeap::new(),
            ring: Vec::new(),
            loosened: Vec::new(),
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
}
