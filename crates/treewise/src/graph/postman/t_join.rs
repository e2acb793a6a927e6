//! The cheapest links to add so that every degree is even: a minimum T-join (Edmonds and Johnson).
//!
//! Each node becomes an odd or even number of vertices at no distance from each other, so that a
//! perfect matching of all vertices, by paths, is the join.

use super::blossom::{self, Road};
use super::length::{Length, NARROW};
use super::paths::Paths;
use super::problem::{Link, Problem, Role};
use crate::{Control, Result};

/// The most roads at one vertex. A hub is split, or each change near it would cost its degree.
const ROADS_PER_VERTEX: u32 = 16;

/// Whether to add each link to the required ones, ignoring directions.
pub(super) fn cheapest(
    problem: &Problem,
    length: impl Fn(&Link) -> i128,
    control: &Control,
) -> Result<Vec<bool>> {
    let total: i128 = problem.links.iter().filter(|link| link.spare).map(&length).sum();
    // A toll on the exits lets the join take only the one that it must.
    let length = |link: &Link| length(link) + if link.role == Role::Exit { total + 1 } else { 0 };
    match total < NARROW / 4 {
        true => by_matching::<i64>(problem, length, control),
        false => by_matching::<i128>(problem, length, control),
    }
}

fn by_matching<L: Length>(
    problem: &Problem,
    length: impl Fn(&Link) -> i128,
    control: &Control,
) -> Result<Vec<bool>> {
    // For each node, how many links can be added there, and how many are required.
    let mut degrees = vec![[0u32; 2]; problem.node_count()];
    for link in &problem.links {
        for node in link.ends {
            degrees[node as usize][0] += u32::from(link.spare);
            degrees[node as usize][1] += u32::from(link.required);
        }
    }
    let mut paths = Paths::new(problem.links.len());
    let mut roads = Vec::with_capacity(problem.links.len() + degrees.len());
    // For each node, its first vertex and how many roads it has so far.
    let mut places = Vec::with_capacity(degrees.len());
    let mut vertices = 0;
    for [spare, required] in degrees {
        places.push((vertices, 0));
        let needed = spare.div_ceil(ROADS_PER_VERTEX);
        let count = needed + (needed + required) % 2;
        roads.extend((1..count).map(|piece| Road {
            ends: [vertices + (piece - 1) / 2, vertices + piece],
            length: L::ZERO,
            path: paths.empty(),
        }));
        vertices += count;
    }
    for (path, link) in (0..).zip(&problem.links).filter(|(_, link)| link.spare) {
        let ends = link.ends.map(|node| {
            let (first, attached) = &mut places[node as usize];
            *attached += 1;
            *first + (*attached - 1) / ROADS_PER_VERTEX
        });
        roads.push(Road { ends, length: L::narrowed(length(link)), path });
    }
    let chosen = blossom::pair_up(vertices as usize, &roads, &mut paths, control)?;
    Ok(paths.odd_edges(&chosen))
}
