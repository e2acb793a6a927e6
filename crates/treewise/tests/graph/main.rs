//! Graphs, against brute force, GNU tsort, Graphviz and the exports of real tools.

mod baselines;
mod cycles;
mod dependencies;
mod dot;
mod explanations;
mod exports;
mod names;
mod orders;
mod readers;
mod traversals;
mod tsort;

use treewise::graph::{self, Direction, Graph, NamedGraph, Node, Order, ReadOptions};
use treewise::{Control, Random, Result};

fn directed(nodes: usize, ends: &[[Node; 2]]) -> Graph {
    Graph::directed(nodes, ends.to_vec()).unwrap()
}

fn random_ends(random: &mut Random, nodes: usize, edges: usize) -> Vec<[Node; 2]> {
    (0..edges).map(|_| [(); 2].map(|()| random.below(nodes) as Node)).collect()
}

/// Seeded graphs from empty to dense. Every other one has no loops, and every fourth no cycles
/// of two edges either.
fn random_graphs(direction: Direction, count: u64, most: usize) -> impl Iterator<Item = Graph> {
    (0..count).map(move |seed| {
        let mut random = Random::new(seed);
        let nodes = 1 + random.below(most);
        let density = [1, 2, 2, 4][random.below(4)];
        let edges = random.below(nodes * density + 2);
        let mut ends = random_ends(&mut random, nodes, edges);
        let mut seen = std::collections::HashSet::new();
        ends.retain(|&[a, b]| {
            seed % 2 == 0 || a != b && (seed % 4 == 1 || seen.insert([a.min(b), a.max(b)]))
        });
        Graph::new(direction, nodes, ends).unwrap()
    })
}

const FAR: u64 = u64::MAX / 4;

/// All distances by Floyd and Warshall, without the edge `avoided`.
fn distances(graph: &Graph, avoided: Option<usize>) -> Vec<Vec<u64>> {
    let nodes = graph.node_count();
    let mut table = vec![vec![FAR; nodes]; nodes];
    (0..nodes).for_each(|node| table[node][node] = 0);
    for (edge, ends) in graph.ends().iter().enumerate().filter(|(edge, _)| Some(*edge) != avoided) {
        let [a, b] = ends.map(|node| node as usize);
        table[a][b] = table[a][b].min(graph.units(edge as u32) as u64);
        if !graph.is_directed() {
            table[b][a] = table[a][b];
        }
    }
    for via in 0..nodes {
        for (a, b) in (0..nodes * nodes).map(|cell| (cell / nodes, cell % nodes)) {
            table[a][b] = table[a][b].min(table[a][via] + table[via][b]);
        }
    }
    table
}

#[track_caller]
fn assert_cycle(graph: &Graph, cycle: &[Node]) {
    assert_eq!(cycle.iter().collect::<std::collections::HashSet<_>>().len(), cycle.len());
    let needed = if !graph.is_directed() && cycle.len() == 2 { 2 } else { 1 };
    for (place, &node) in cycle.iter().enumerate() {
        let next = cycle[(place + 1) % cycle.len()];
        assert!(graph.neighbors(node).iter().filter(|&&to| to == next).count() >= needed);
    }
}

fn read_with(text: &str, options: &ReadOptions) -> Result<NamedGraph> {
    graph::read(text.as_bytes(), options, &Control::new())
}

#[track_caller]
fn read(text: &str) -> NamedGraph {
    read_with(text, &ReadOptions::default()).unwrap()
}

fn dropping(rule: &str) -> ReadOptions {
    ReadOptions { drop: vec![rule.parse().unwrap()], ..ReadOptions::default() }
}

/// `a>b c>d=2.5`.
fn edges(NamedGraph { graph, names, .. }: &NamedGraph) -> String {
    let spelled = (0..).zip(graph.ends()).map(|(edge, &[from, to])| {
        let weight = graph.is_weighted().then(|| format!("={}", graph.weight(graph.units(edge))));
        format!("{}>{}{}", &names[from], &names[to], weight.unwrap_or_default())
    });
    spelled.collect::<Vec<_>>().join(" ")
}

/// The order, or `cycle` and the cycle, separated by bars.
fn ordered(NamedGraph { graph, names, first, .. }: &NamedGraph) -> String {
    match graph::order(graph, *first, &Control::new()).unwrap().map(|node| &names[node]) {
        Order::Order(order) => order.join("|"),
        Order::Cycle(cycle) => format!("cycle {}", cycle.join("|")),
    }
}

/// What a program of this machine prints for `input`.
#[cfg(target_os = "linux")]
fn peer(program: &str, arguments: &[&str], input: &[u8]) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, input).unwrap();
    let mut command = std::process::Command::new(program);
    let output = command.args(arguments).arg(file.path()).env("LC_ALL", "C").output().unwrap();
    assert!(output.status.success(), "{output:?}");
    output.stdout
}

/// `bytes` with a few pieces changed, cut or repeated.
fn mutated(random: &mut Random, bytes: &[u8]) -> Vec<u8> {
    let pieces = [
        "\"", "\\", "\n", "\r", " ", "\t", ",", ";", ":", "{", "}", "[", "<", "#", "é", "->", "1.",
        "$",
    ];
    let mut bytes = bytes.to_vec();
    for _ in 0..=random.below(4) {
        let start = random.below(bytes.len() + 1);
        let end = bytes.len().min(start + random.below(6));
        match random.below(8) {
            0 => bytes.truncate(start),
            1 => bytes.extend_from_within(start..),
            2 => drop(bytes.drain(start..end)),
            _ => drop(bytes.splice(start..end, pieces[random.below(pieces.len())].bytes())),
        }
    }
    bytes
}
