//! Seeded graphs to measure on.

use std::collections::HashSet;

use treewise::Random;
use treewise::graph::{Direction, Graph, Node, Weight, strong_components};

/// How edges are weighed.
#[derive(Clone, Copy)]
pub enum Weights {
    Ones,
    /// Uniform in this range.
    Between(u64, u64),
}

fn finish(direction: Direction, ends: Vec<[Node; 2]>, weights: Weights) -> Graph {
    let nodes = ends.as_flattened().iter().max().map_or(0, |&last| last as usize + 1);
    let graph = Graph::new(direction, nodes, ends).unwrap();
    let Weights::Between(low, high) = weights else { return graph };
    let mut random = Random::new(graph.edge_count() as u64);
    let weights: Vec<Weight> =
        graph.ends().iter().map(|_| (low + random.bits() % (high - low + 1)).into()).collect();
    graph.with_weights(&weights).unwrap()
}

/// The largest strong component, renumbered.
fn largest_part(direction: Direction, ends: Vec<[Node; 2]>, weights: Weights) -> Graph {
    let graph = finish(direction, ends, Weights::Ones);
    let mut part = strong_components(&graph).iter().max_by_key(|part| part.len()).unwrap().to_vec();
    part.sort_unstable();
    let number = |node| Some(part.binary_search(node).ok()? as Node);
    let ends = graph.ends().iter().filter_map(|[from, to]| Some([number(from)?, number(to)?]));
    finish(direction, ends.collect(), weights)
}

/// About `streets` streets: a square grid of which `kept` percent are built. With arrows, two in
/// five streets are one-way and the others are two edges.
pub fn city(direction: Direction, streets: usize, kept: usize, weights: Weights) -> Graph {
    let mut random = Random::new(streets as u64);
    let side = (streets * 50 / kept).isqrt() as Node + 1;
    let mut ends = Vec::new();
    for node in 0..side * side {
        let west = (node % side > 0).then(|| node - 1);
        for other in west.into_iter().chain(node.checked_sub(side)) {
            let both = [[node, other], [other, node]];
            match (random.below(100) < kept, direction, random.below(5)) {
                (false, ..) => {}
                (_, Direction::Undirected, _) => ends.push(both[0]),
                (_, _, way @ 0..2) => ends.push(both[way]),
                _ => ends.extend(both),
            }
        }
    }
    largest_part(direction, ends, weights)
}

/// Distinct edges without loops, as `pick` proposes them.
fn distinct(edges: usize, mut pick: impl FnMut(&mut Random) -> [usize; 2]) -> Vec<[Node; 2]> {
    let (mut random, mut seen) = (Random::new(edges as u64), HashSet::new());
    let proposed = std::iter::repeat_with(|| pick(&mut random).map(|node| node as Node));
    proposed.filter(|&[from, to]| from != to && seen.insert([from, to])).take(edges).collect()
}

pub fn uniform(direction: Direction, nodes: usize, edges: usize, weights: Weights) -> Graph {
    largest_part(direction, distinct(edges, |r| [r.below(nodes), r.below(nodes)]), weights)
}

/// A node, with the low numbers as hubs.
fn popular(random: &mut Random, nodes: usize) -> usize {
    ((random.below(1 << 30) as f64 / f64::from(1 << 30)).powi(3) * nodes as f64) as usize
}

pub fn power_law(direction: Direction, nodes: usize, edges: usize, weights: Weights) -> Graph {
    largest_part(direction, distinct(edges, |r| [r.below(nodes), popular(r, nodes)]), weights)
}

/// Modules that import lower ones, mostly a few popular ones, but for `stray` percent of imports.
pub fn project(modules: usize, imports: usize, stray: usize, weights: Weights) -> Graph {
    let mut names: Vec<usize> = (0..modules).collect();
    Random::new(0).shuffle(&mut names);
    let import = |random: &mut Random| {
        let user = 1 + random.below(modules - 1);
        let used = if random.below(2) == 0 { popular(random, user) } else { random.below(user) };
        if random.below(100) < stray { [used, user] } else { [user, used] }.map(|m| names[m])
    };
    finish(Direction::Directed, distinct(imports, import), weights)
}

/// Everyone plays everyone, and the weaker wins `upsets` percent of the games.
pub fn tournament(players: Node, upsets: usize, weights: Weights) -> Graph {
    let mut random = Random::new(players.into());
    let games = (0..players).flat_map(|weak| (0..weak).map(move |strong| [strong, weak]));
    let ends = games.map(|[a, b]| if random.below(100) < upsets { [b, a] } else { [a, b] });
    finish(Direction::Directed, ends.collect(), weights)
}

/// The edges of one closed random walk, shuffled.
pub fn eulerian(direction: Direction, nodes: usize, edges: usize) -> Graph {
    let mut random = Random::new(edges as u64);
    let mut stops: Vec<Node> = (0..edges).map(|stop| (stop % nodes) as Node).collect();
    random.shuffle(&mut stops);
    let mut ends: Vec<_> =
        (0..edges).map(|stop| [stops[stop], stops[(stop + 1) % edges]]).collect();
    random.shuffle(&mut ends);
    finish(direction, ends, Weights::Ones)
}
