//! Nested regions around vertices: the dual variables of the blossom algorithm.
//!
//! A region is a vertex, or a blossom: an odd ring of regions. It bears the number of its largest
//! part, so that forming or opening a blossom touches only the vertices of its smaller parts. Deep
//! nests, which large maps always have, then cost no more than shallow ones.

use super::{Length, Path};

pub(super) const NONE: u32 = u32::MAX;

/// A path without slack between two vertices, seen from `near`.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub near: u32,
    pub far: u32,
    pub path: Path,
}

impl Link {
    pub fn flipped(self) -> Self {
        Self { near: self.far, far: self.near, path: self.path }
    }
}

#[derive(Clone, Copy)]
struct Vertex<L> {
    /// The outermost region around it.
    region: u32,
    /// The next vertex of that region, in a circle.
    next: u32,
    /// How much further it reaches than that region's radius.
    offset: L,
}

/// A radius that changes with time.
#[derive(Clone, Copy)]
struct Radius<L> {
    at_time_zero: L,
    rate: i8,
}

#[derive(Clone, Copy)]
struct Shell<L> {
    /// The radius at which the outermost layer has no width.
    floor: L,
    blossom: u32,
    vertices: u32,
}

struct Blossom<L> {
    /// Each part, with its link to the next.
    ring: Vec<(u32, Link)>,
    /// What the largest part was before.
    within: Shell<L>,
}

pub(super) struct Regions<L> {
    pub now: L,
    vertices: Vec<Vertex<L>>,
    radii: Vec<Radius<L>>,
    shells: Vec<Shell<L>>,
    blossoms: Vec<Blossom<L>>,
    spare_blossoms: Vec<u32>,
}

impl<L: Length> Regions<L> {
    /// An empty region at rest around each vertex.
    pub fn new(vertices: usize) -> Self {
        let alone = |vertex| Vertex { region: vertex, next: vertex, offset: L::ZERO };
        Self {
            now: L::ZERO,
            vertices: (0..vertices as u32).map(alone).collect(),
            radii: vec![Radius { at_time_zero: L::ZERO, rate: 0 }; vertices],
            shells: vec![Shell { floor: L::ZERO, blossom: NONE, vertices: 1 }; vertices],
            blossoms: Vec::new(),
            spare_blossoms: Vec::new(),
        }
    }

    pub fn start_at(&mut self, vertex: u32, radius: L) {
        self.radii[vertex as usize].at_time_zero = radius;
    }

    /// The outermost region around `vertex`.
    #[inline]
    pub fn around(&self, vertex: u32) -> u32 {
        self.vertices[vertex as usize].region
    }

    /// The vertex after this one in its region's circle, which holds the region's own number.
    #[inline]
    pub fn next_vertex(&self, vertex: u32) -> u32 {
        self.vertices[vertex as usize].next
    }

    /// The width of all the regions around `vertex` together.
    #[inline]
    pub fn reach(&self, vertex: u32) -> L {
        let Vertex { region, offset, .. } = self.vertices[vertex as usize];
        offset + self.radius(region)
    }

    #[inline]
    fn radius(&self, region: u32) -> L {
        let Radius { at_time_zero, rate } = self.radii[region as usize];
        at_time_zero + L::from(rate) * self.now
    }

    #[inline]
    pub fn rate(&self, region: u32) -> i8 {
        self.radii[region as usize].rate
    }

    #[inline]
    pub fn set_rate(&mut self, region: u32, rate: i8) {
        let at_time_zero = self.radius(region) - L::from(rate) * self.now;
        self.radii[region as usize] = Radius { at_time_zero, rate };
    }

    /// How far `region` can shrink.
    pub fn width(&self, region: u32) -> L {
        self.radius(region) - self.shells[region as usize].floor
    }

    pub fn is_blossom(&self, region: u32) -> bool {
        self.shells[region as usize].blossom != NONE
    }

    /// Makes a blossom of the regions that `ring` leads through, and returns it.
    pub fn close(&mut self, ring: &[Link]) -> u32 {
        let blossom = self.spare_blossoms.pop().unwrap_or_else(|| {
            self.blossoms.push(Blossom { ring: Vec::new(), within: self.shells[0] });
            self.blossoms.len() as u32 - 1
        });
        let mut parts = std::mem::take(&mut self.blossoms[blossom as usize].ring);
        parts.extend(ring.iter().map(|&link| (self.around(link.near), link)));
        let size = |part: &u32| self.shells[*part as usize].vertices;
        let vertices = parts.iter().map(|(part, _)| size(part)).sum();
        let region = parts.iter().map(|&(part, _)| part).max_by_key(size).expect("a ring");
        let floor = self.radius(region);
        for &(part, _) in parts.iter().filter(|&&(part, _)| part != region) {
            self.set_rate(part, 0);
            self.relabel(part, region, self.radius(part) - floor);
            self.splice(part, region);
        }
        let shell = Shell { floor, blossom, vertices };
        let within = std::mem::replace(&mut self.shells[region as usize], shell);
        self.blossoms[blossom as usize] = Blossom { ring: parts, within };
        region
    }

    /// Undoes [`close`](Self::close), and gives back the `ring`. All parts are then at rest.
    pub fn open(&mut self, region: u32, ring: &mut Vec<Link>) {
        let Shell { floor, blossom, .. } = self.shells[region as usize];
        let mut parts = std::mem::take(&mut self.blossoms[blossom as usize].ring);
        for &(part, _) in parts.iter().rev().filter(|&&(part, _)| part != region) {
            self.splice(part, region);
            self.relabel(part, part, floor - self.radius(part));
        }
        self.set_rate(region, 0);
        self.shells[region as usize] = self.blossoms[blossom as usize].within;
        ring.clear();
        ring.extend(parts.drain(..).map(|(_, link)| link));
        self.blossoms[blossom as usize].ring = parts;
        self.spare_blossoms.push(blossom);
    }

    fn relabel(&mut self, part: u32, region: u32, shift: L) {
        let mut member = part;
        loop {
            let vertex = &mut self.vertices[member as usize];
            vertex.region = region;
            vertex.offset += shift;
            member = vertex.next;
            if member == part {
                break;
            }
        }
    }

    /// Joins two circles of vertices, or parts them again.
    fn splice(&mut self, first: u32, second: u32) {
        let after_first = self.next_vertex(first);
        self.vertices[first as usize].next = self.next_vertex(second);
        self.vertices[second as usize].next = after_first;
    }
}
