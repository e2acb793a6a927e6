//! `tsort` against GNU's and uutils', and orders, components and searches against petgraph.
//!
//! `graph-small` and `graph-large` run in memory. `tsort` runs the commands on one large file and
//! on small ones; `tsort-shapes` adds a large file of every other shape. uutils' command is taken
//! from the data folder, after `cargo install --locked uu_tsort --root DATA/uutils`.

use std::fmt::Write;
use std::hint::black_box;
use std::path::Path;
use std::process::Command;

use petgraph::algo::{TarjanScc, toposort};
use petgraph::csr::Csr;
use petgraph::graph::DiGraph;
use petgraph::visit::Bfs;
use treewise::graph::{self, First, Graph, Node, Order};
use treewise::{Control, Random};
use treewise_bench::{asked_for, best, data, figure, once, row, stdout, wanted};

const SHAPES: [&str; 4] = ["random", "layered", "power-law", "chain"];
const LARGE: usize = 2_000_000;

/// About `edges` different edges without a cycle, in random order and numbered by first mention,
/// as a reader would. Also the node count, and the nodes in an order.
fn acyclic(shape: &str, edges: usize, random: &mut Random) -> (Vec<[Node; 2]>, Vec<Node>) {
    let nodes = if shape == "chain" { edges + 1 } else { edges / 10 };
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
    random.shuffle(&mut ends);
    let (mut numbers, mut count) = (vec![None; nodes + 1], 0..);
    let mut number = |node: usize| *numbers[node].get_or_insert_with(|| count.next().unwrap());
    let ends = ends.into_iter().map(|ends| ends.map(&mut number)).collect();
    (ends, numbers.into_iter().flatten().collect())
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
        row(&format!("{what}, {shape}, {edges} edges"), ours, &format!("petgraph {peer}"), theirs, Some(2.0));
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
    assert!(levels.iter().zip(visits).all(|(ours, theirs)| ours.levels.members().len() == theirs.len()));
    report("breadth-first", ours, "Csr", theirs);

    // One more edge in a hundred, the wrong way round, ties much of the graph together.
    let tangled = inputs.into_iter().map(|(mut ends, order)| {
        for _ in 0..edges / 100 {
            let early = random.below(order.len() - 1);
            ends.push([order[early + 1 + random.below(order.len() - early - 1)], order[early]]);
        }
        Case::new(ends, &order)
    });
    let cases: Vec<_> = tangled.collect();
    let (ours, groups) = each(&cases, |case| graph::strong_components(&case.ours));
    let (theirs, peer_groups) = each(&cases, Case::peer_components);
    assert!(groups.iter().zip(peer_groups).all(|(ours, theirs)| ours.len() == theirs.len()));
    report("components, tangled", ours, "Csr", theirs);
}

/// The most memory that `command` takes, in MiB, by GNU time.
fn peak_memory(command: &Command, folder: &Path) -> (f64, Vec<u8>, f64) {
    let report = folder.join("peak");
    let mut timed = Command::new("time");
    timed.args(["-f", "%M", "-o"]).arg(&report).arg(command.get_program()).args(command.get_args());
    let (seconds, printed) = once(|| stdout(timed.env("LC_ALL", "C")));
    (seconds, printed, std::fs::read_to_string(report).unwrap().trim().parse::<f64>().unwrap() / 1024.0)
}

fn tsort(shape: &str, edges: usize) {
    let (folder, mut text) = (tempfile::tempdir().unwrap(), String::new());
    let file = folder.path().join("pairs");
    let (ends, mut names) = acyclic(shape, edges, &mut Random::new(7));
    Random::new(8).shuffle(&mut names);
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
        let (theirs, expected, their_memory) = peak_memory(&gnu, folder.path());
        let memory = peak_memory(&ours, folder.path()).2;
        figure(&format!("{case}, memory"), &format!("{memory:.0} MiB"), "GNU", &format!("{their_memory:.0} MiB"));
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

fn main() {
    // petgraph's components recurse as deep as the graph is.
    let deep = std::thread::Builder::new().stack_size(1 << 30).spawn(|| {
        for (group, edges) in [("graph-small", 2000), ("graph-large", LARGE)] {
            SHAPES.iter().filter(|_| wanted(group)).for_each(|shape| in_memory(shape, edges));
        }
    });
    deep.unwrap().join().unwrap();
    if wanted("tsort") {
        [200, 20_000, LARGE].into_iter().for_each(|edges| tsort("random", edges));
    }
    if asked_for("tsort-shapes") {
        for shape in &SHAPES[1..] {
            [20_000, LARGE].into_iter().for_each(|edges| tsort(shape, edges));
        }
    }
}
