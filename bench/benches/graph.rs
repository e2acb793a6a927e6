//! `tsort` against GNU's and uutils', and graph algorithms against petgraph and networkx.
//!
//! By default: `in-memory` (small graphs, and a large random one), `tsort` (random pairs) and
//! `networkx`. On request: `graph-shapes` and `tsort-shapes` (the other large shapes), and
//! `graph-growth` (what ten times the edges cost). uutils' command is taken from the data folder,
//! after `cargo install --locked uu_tsort --root DATA/uutils`. Peak memory needs GNU time.

use std::collections::HashSet;
use std::fmt::Write;
use std::hint::black_box;
use std::path::Path;
use std::process::Command;

use petgraph::algo::{TarjanScc, toposort};
use petgraph::csr::Csr;
use petgraph::graph::DiGraph;
use petgraph::visit::Bfs;
use serde_json::{Value, json};
use treewise::graph::{self, First, Graph, NamedGraph, Node, Order};
use treewise::{Control, Random};
use treewise_bench::{asked_for, best, data, figure, once, path, python, row, stdout, wanted};

const SHAPES: [&str; 4] = ["random", "layered", "power-law", "chain"];
/// The one shape whose edges are not shuffled, which is kindest to caches.
const SORTED_CHAIN: &str = "sorted chain";
const LARGE: usize = 2_000_000;

/// About `edges` different edges without a cycle, in random order and numbered by first mention,
/// as a reader would. Also the nodes in an order.
fn acyclic(shape: &str, edges: usize, random: &mut Random) -> (Vec<[Node; 2]>, Vec<Node>) {
    let nodes = if shape.ends_with("chain") { edges + 1 } else { edges / 10 };
    let width = nodes.isqrt();
    let mut ends: Vec<[usize; 2]> = Vec::new();
    for edge in 0..edges {
        let [a, b] = match shape {
            "random" => [random.below(nodes), random.below(nodes)],
            "layered" => {
                let from = random.below(nodes - nodes % width - width);
                [from, (from / width + 1) * width + random.below(width)]
            }
            // Preferential attachment: each new node needs nodes in proportion to their degree.
            "power-law" if edge == 0 => [0, 1],
            "power-law" => [ends[random.below(edge)][random.below(2)], 1 + edge / 10],
            _ => [edge, edge + 1],
        };
        ends.push([a.min(b), a.max(b)]);
    }
    ends.sort_unstable();
    ends.dedup();
    ends.retain(|[a, b]| a != b);
    if shape != SORTED_CHAIN {
        random.shuffle(&mut ends);
    }
    let (mut numbers, mut count) = (vec![None; nodes + 1], 0..);
    let mut number = |node: usize| *numbers[node].get_or_insert_with(|| count.next().unwrap());
    let ends = ends.into_iter().map(|ends| ends.map(&mut number)).collect();
    (ends, numbers.into_iter().flatten().collect())
}

/// One more edge in a hundred, the wrong way round, ties much of a graph together.
fn tangle(mut ends: Vec<[Node; 2]>, order: &[Node], random: &mut Random) -> Vec<[Node; 2]> {
    for _ in 0..ends.len() / 100 {
        let early = random.below(order.len() - 1);
        ends.push([order[early + 1 + random.below(order.len() - early - 1)], order[early]]);
    }
    ends
}

struct Case {
    ours: Graph,
    csr: Csr,
    linked: DiGraph<(), ()>,
    start: Node,
}

impl Case {
    fn new(mut ends: Vec<[Node; 2]>, order: &[Node]) -> Self {
        let ours = Graph::directed(order.len(), ends.clone()).unwrap();
        ends.sort_unstable();
        ends.dedup();
        let pairs: Vec<_> = ends.into_iter().map(|[a, b]| (a, b)).collect();
        let (csr, linked) = (Csr::from_sorted_edges(&pairs).unwrap(), DiGraph::from_edges(&pairs));
        Self { ours, csr, linked, start: order[0] }
    }

    fn peer_components(&self) -> Vec<usize> {
        let (mut members, mut ends) = (Vec::with_capacity(self.ours.node_count()), Vec::new());
        TarjanScc::new().run(&self.csr, |group| {
            members.extend_from_slice(group);
            ends.push(members.len());
        });
        black_box(members);
        ends
    }
}

/// Seconds for each case, and the results.
fn each<T>(cases: &[Case], work: impl Fn(&Case) -> T) -> (f64, Vec<T>) {
    let (seconds, ()) = best(|| cases.iter().for_each(|case| drop(black_box(work(case)))));
    (seconds / cases.len() as f64, cases.iter().map(work).collect())
}

/// Small cases run as many different graphs, or the CPU would learn one graph's branches by heart.
fn in_memory(shape: &str, edges: usize) {
    let (mut random, control) = (Random::new(edges as u64), Control::new());
    let inputs = (0..(200_000 / edges).max(1)).map(|_| acyclic(shape, edges, &mut random));
    let inputs: Vec<_> = inputs.collect();
    let cases: Vec<_> = inputs.iter().map(|(ends, order)| Case::new(ends.clone(), order)).collect();
    let report = |what: &str, ours, peer: &str, theirs| {
        row(
            &format!("{what}, {shape}, {edges} edges"),
            ours,
            &format!("petgraph {peer}"),
            theirs,
            Some(2.0),
        );
    };

    // `toposort` cannot run on a `Csr`, but Tarjan's algorithm gives a checked order there.
    let (ours, orders) = each(&cases, |case| graph::order(&case.ours, First::Source, &control));
    for (case, order) in cases.iter().zip(orders) {
        let Order::Order(order) = order.unwrap() else { panic!("there is no cycle") };
        let mut places = vec![0; case.ours.node_count()];
        (1..).zip(order).for_each(|(place, node)| places[node as usize] = place);
        let respected = |&[a, b]: &[Node; 2]| (1..places[b as usize]).contains(&places[a as usize]);
        assert!(case.ours.ends().iter().all(respected));
    }
    let (tarjan, _) = each(&cases, Case::peer_components);
    let (linked, _) = each(&cases, |case| toposort(&case.linked, None).unwrap());
    report("order", ours, if tarjan < linked { "Csr" } else { "toposort" }, tarjan.min(linked));
    let (ours, groups) = each(&cases, |case| graph::strong_components(&case.ours));
    assert!(cases.iter().zip(groups).all(|(case, groups)| groups.len() == case.ours.node_count()));
    report("components, no cycle", ours, "Csr", tarjan);

    let (ours, levels) = each(&cases, |case| graph::bfs(&case.ours, Some(case.start)).unwrap());
    let (theirs, visits) = each(&cases, |case| {
        let mut search = Bfs::new(&case.csr, case.start);
        let mut visits = Vec::with_capacity(case.ours.node_count());
        visits.extend(std::iter::from_fn(|| search.next(&case.csr)));
        visits
    });
    assert!(
        levels.iter().zip(visits).all(|(ours, theirs)| ours.levels.members().len() == theirs.len())
    );
    report("breadth-first", ours, "Csr", theirs);

    let tangled = inputs
        .into_iter()
        .map(|(ends, order)| Case::new(tangle(ends, &order, &mut random), &order));
    let cases: Vec<_> = tangled.collect();
    let (ours, groups) = each(&cases, |case| graph::strong_components(&case.ours));
    let (theirs, peer_groups) = each(&cases, Case::peer_components);
    assert!(groups.iter().zip(peer_groups).all(|(ours, theirs)| ours.len() == theirs.len()));
    report("components, tangled", ours, "Csr", theirs);
}

/// The seconds, output and peak memory in MiB of one run of `command`, by GNU time.
fn measured(command: &Command, folder: &Path) -> (f64, Vec<u8>, f64) {
    let report = folder.join("peak");
    let mut timed = Command::new("time");
    timed.args(["-f", "%M", "-o"]).arg(&report).arg(command.get_program()).args(command.get_args());
    let (seconds, printed) = once(|| stdout(timed.env("LC_ALL", "C")));
    let kibibytes: f64 = std::fs::read_to_string(report).unwrap().trim().parse().unwrap();
    (seconds, printed, kibibytes / 1024.0)
}

fn tsort(shape: &str, edges: usize) {
    let (folder, mut text) = (tempfile::tempdir().unwrap(), String::new());
    let file = folder.path().join("pairs");
    let (ends, mut names) = acyclic(shape, edges, &mut Random::new(7));
    if shape != SORTED_CHAIN {
        Random::new(8).shuffle(&mut names);
    }
    for [from, to] in ends {
        writeln!(text, "pkg-{} pkg-{}", names[from as usize], names[to as usize]).unwrap();
    }
    std::fs::write(&file, text).unwrap();
    let on_file = |mut command: Command| {
        command.arg(&file).env("LC_ALL", "C");
        command
    };
    let mut ours = treewise_bench::treewise();
    ours.arg("tsort");
    let (mut ours, mut gnu) = (on_file(ours), on_file(Command::new("tsort")));
    let (case, large) = (format!("tsort, {shape}, {edges} edges"), edges == LARGE);

    let (seconds, order) = best(|| stdout(&mut ours));
    let (theirs, expected) = if large {
        let (theirs, expected, their_memory) = measured(&gnu, folder.path());
        let memory = measured(&ours, folder.path()).2;
        figure(
            &format!("{case}, memory"),
            &format!("{memory:.0} MiB"),
            "GNU",
            &format!("{their_memory:.0} MiB"),
        );
        (theirs, expected)
    } else {
        best(|| stdout(&mut gnu))
    };
    assert!(order == expected);
    row(&case, seconds, "GNU", theirs, large.then_some(12.0));

    let uutils = data("uutils/bin/tsort");
    if !uutils.exists() {
        return eprintln!("skipping uutils: {} is missing", uutils.display());
    }
    let mut uutils = on_file(Command::new(uutils));
    let (theirs, their_order) = best(|| stdout(&mut uutils));
    assert_eq!(their_order.len(), order.len());
    row(&case, seconds, "uutils", theirs, large.then_some(4.0));
}

/// A tangled graph with weights, as CSV.
fn tangled_table(shape: &str, edges: usize) -> (String, [String; 2]) {
    let mut random = Random::new(9);
    let (ends, order) = acyclic(shape, edges, &mut random);
    let (mut text, mut seen) = (String::from("source,target,weight\n"), HashSet::new());
    for [from, to] in
        tangle(ends, &order, &mut random).into_iter().filter(|&ends| seen.insert(ends))
    {
        writeln!(text, "n{from},n{to},{}", 1 + random.below(99)).unwrap();
    }
    (text, [order[0], order[order.len() - 1]].map(|node| format!("n{node}")))
}

/// From text to each answer, as `--json` prints it.
fn answer(verb: &str, text: &str, [from, to]: &[String; 2]) -> Value {
    let control = Control::new();
    let NamedGraph { graph, names, .. } =
        graph::read(text.as_bytes(), &Default::default(), &control).unwrap();
    let ([from, to], name) =
        ([from, to].map(|name| names.find(name).unwrap()), |node| &names[node]);
    match verb {
        "dfs" => json!(graph::dfs(&graph, Some(from)).unwrap().map(name)),
        "bfs" => json!(graph::bfs(&graph, Some(from)).unwrap().map(name)),
        "path" => json!(graph::path(&graph, from, to, &control).unwrap().length),
        _ => {
            let groups = graph::cycles(&graph, &control).unwrap().groups;
            let mut sizes: Vec<_> =
                groups.iter().map(|group| [group.nodes.len(), group.cycle.len()]).collect();
            sizes.sort_unstable();
            json!(sizes)
        }
    }
}

const VERBS: [&str; 4] = ["dfs", "bfs", "path", "cycles"];

fn networkx(shape: &str, edges: usize) {
    let ((text, ends), file) =
        (tangled_table(shape, edges), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&file, &text).unwrap();
    let printed =
        stdout(python().arg(path("peers/graph_networkx.py")).arg(file.path()).args(&ends));
    let theirs: Value = serde_json::from_slice(&printed).unwrap();
    for verb in VERBS {
        let (seconds, ours) = best(|| answer(verb, &text, &ends));
        assert_eq!(ours, theirs[verb]["answer"]);
        let case = format!("CSV to {verb}, {shape}, {edges} edges");
        row(&case, seconds, "networkx", theirs[verb]["seconds"].as_f64().unwrap(), None);
    }
}

fn growth(shape: &str) {
    let tables = [LARGE / 10, LARGE].map(|edges| tangled_table(shape, edges));
    for verb in VERBS {
        let [small, large] =
            tables.each_ref().map(|(text, ends)| best(|| answer(verb, text, ends)).0);
        let case = format!("CSV to {verb}, {shape}, {LARGE} edges against a tenth");
        figure(&case, &format!("{:.1} times the time", large / small), "", "");
    }
}

fn main() {
    // petgraph's components recurse as deep as the graph is.
    let deep = std::thread::Builder::new().stack_size(1 << 30).spawn(|| {
        if wanted("in-memory") {
            SHAPES.into_iter().for_each(|shape| in_memory(shape, 2000));
            [20_000, LARGE].into_iter().for_each(|edges| in_memory("random", edges));
        }
        if asked_for("graph-shapes") {
            SHAPES[1..].iter().for_each(|shape| in_memory(shape, LARGE));
        }
    });
    deep.unwrap().join().unwrap();
    if wanted("tsort") {
        [200, 20_000, LARGE].into_iter().for_each(|edges| tsort("random", edges));
    }
    if asked_for("tsort-shapes") {
        for shape in SHAPES[1..].iter().chain([&SORTED_CHAIN]) {
            [20_000, LARGE].into_iter().for_each(|edges| tsort(shape, edges));
        }
    }
    if wanted("networkx") {
        ["random", "layered"].into_iter().for_each(|shape| networkx(shape, 20_000));
    }
    if asked_for("graph-growth") {
        SHAPES.into_iter().for_each(growth);
    }
}
