//! Cuts, Euler trails and postman walks, against brute force.

mod cut;
mod euler;
mod explain;
mod networks;
mod postman;

use treewise::Random;
use treewise::graph::{Direction, Edge, Graph, Node, Units, Weight};

/// Loops and parallel edges included.
fn random_ends(random: &mut Random, nodes: usize, edges: usize) -> Vec<[Node; 2]> {
    (0..edges).map(|_| [(); 2].map(|()| random.below(nodes) as Node)).collect()
}

fn with_random_weights(graph: Graph, random: &mut Random) -> Graph {
    with_weights(graph, random.below(7), random)
}

/// By `kind`: ones, ties and zeros, multiples, many values, long decimals, long decimals with ties,
/// and values that differ only where a float cannot tell.
fn with_weights(graph: Graph, kind: usize, random: &mut Random) -> Graph {
    let mut weight = |_| -> Weight {
        match kind {
            0 => 1.into(),
            1 => (random.below(3) as u64).into(),
            2 => (5 + 5 * random.below(4) as u64).into(),
            3 => (1 + random.below(1000) as u64).into(),
            4 => format!("{}.{:019}", random.below(9), random.bits() / 2).parse().unwrap(),
            5 => (1.0 / (1 + random.below(6)) as f64).try_into().unwrap(),
            _ => format!("{}{:029}", random.below(3), random.below(4)).parse().unwrap(),
        }
    };
    let weights: Vec<_> = (0..graph.edge_count()).map(&mut weight).collect();
    graph.with_weights(&weights).unwrap()
}

fn random_direction(random: &mut Random) -> Direction {
    [Direction::Directed, Direction::Undirected][random.below(2)]
}

fn units_of(graph: &Graph, edges: &[Edge]) -> Units {
    edges.iter().map(|&edge| graph.units(edge)).sum()
}

/// Checks that each of `edges` joins two successive `nodes`, and counts how often each is taken.
#[track_caller]
fn times_taken(graph: &Graph, nodes: &[Node], edges: &[Edge]) -> Vec<u32> {
    assert_eq!(nodes.len(), edges.len() + 1);
    let mut times = vec![0; graph.edge_count()];
    for (step, &edge) in nodes.windows(2).zip(edges) {
        let [from, to] = graph.ends()[edge as usize];
        assert!(step == [from, to] || (!graph.is_directed() && step == [to, from]));
        times[edge as usize] += 1;
    }
    times
}

const FAR: Units = Units::MAX / 4;

/// Floyd and Warshall's table of all distances.
fn distances(graph: &Graph) -> Vec<Vec<Units>> {
    let nodes = graph.node_count();
    let mut table = vec![vec![FAR; nodes]; nodes];
    for (from, row) in (0..).zip(&mut table) {
        row[from as usize] = 0;
        for (edge, to) in graph.arcs(from) {
            row[to as usize] = row[to as usize].min(graph.units(edge));
        }
    }
    for via in 0..nodes {
        for from in 0..nodes {
            for to in 0..nodes {
                table[from][to] = table[from][to].min(table[from][via] + table[via][to]);
            }
        }
    }
    table
}
