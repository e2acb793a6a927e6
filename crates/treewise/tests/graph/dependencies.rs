//! Reductions, schedules, all paths, rules and culprits, against brute force.

use std::collections::BTreeSet;

use treewise::graph::{
    self, Baseline, Critical, Direction, First, Graph, Names, Node, Rule, Weight,
};
use treewise::{Control, Random};

use crate::{FAR, directed, distances, random_ends, random_graphs};

type Edges = Vec<[Node; 2]>;

/// For each node, what it reaches over one edge or more.
fn closure(nodes: usize, ends: &[[Node; 2]]) -> Vec<BTreeSet<Node>> {
    let graph = directed(nodes, ends);
    let reached = |node| graph::bfs(&graph, graph.neighbors(node).to_vec()).unwrap().levels;
    graph.nodes().map(|node| reached(node).members().iter().copied().collect()).collect()
}

fn weighted(graph: Graph, random: &mut Random, least: usize) -> Graph {
    let weights = graph.ends().iter().map(|_| Weight::from((least + random.below(3)) as u64));
    let weights = Vec::from_iter(weights);
    graph.with_weights(&weights).unwrap()
}

fn acyclic_ends(random: &mut Random, nodes: usize, edges: usize) -> Vec<[Node; 2]> {
    let ends = random_ends(random, nodes, edges).into_iter().filter(|[a, b]| a != b);
    ends.map(|[a, b]| [a.min(b), a.max(b)]).collect()
}

/// No smaller subset of the `new` edges mends the graph, and exactly the alternatives can stand in.
#[track_caller]
fn assert_fewest(
    (culprits, alternatives): (Edges, Vec<Edges>),
    new: &[[Node; 2]],
    is_mended: impl Fn(&[[Node; 2]]) -> bool,
) {
    let subsets = (0..1 << new.len()).map(|bits: usize| {
        Vec::from_iter((0..new.len()).filter(|at| bits >> at & 1 == 1).map(|at| new[at]))
    });
    assert!(is_mended(&culprits));
    assert!(
        !subsets
            .filter(|removed| removed.len() < culprits.len())
            .any(|removed| is_mended(&removed))
    );
    assert_eq!(alternatives.len(), culprits.len());
    for (place, others) in alternatives.into_iter().enumerate() {
        let stands_in = |&edge: &[Node; 2]| {
            edge != culprits[place]
                && is_mended(&[&culprits[..place], &[edge], &culprits[place + 1..]].concat())
        };
        assert_eq!(BTreeSet::from_iter(others), new.iter().copied().filter(stands_in).collect());
    }
}

fn without(graph: &Graph, removed: &[[Node; 2]]) -> Graph {
    let ends = graph.ends().iter().copied().filter(|ends| !removed.contains(ends));
    directed(graph.node_count(), &Vec::from_iter(ends))
}

#[test]
fn a_reduction_reaches_the_same_and_needs_each_edge() {
    for graph in random_graphs(Direction::Directed, 400, 10) {
        let (nodes, found) = (graph.node_count(), graph::reduce(&graph, &Control::new()).unwrap());
        let whole = closure(nodes, graph.ends());
        assert!(found.minimal && closure(nodes, &found.edges) == whole);
        for (place, &edge) in found.edge_numbers.iter().enumerate() {
            let mut fewer = found.edges.clone();
            assert_eq!(fewer.remove(place), graph.ends()[edge as usize]);
            assert_ne!(closure(nodes, &fewer), whole);
        }
    }
}

#[test]
fn a_reduction_of_many_blocks_keeps_the_edges_without_a_detour() {
    for (nodes, edges) in [(2500, 9000), (120_000, 240_000)] {
        let mut ends = acyclic_ends(&mut Random::new(1), nodes, edges);
        // Random edges of a sparse graph are seldom implied.
        ends.extend(
            (0..nodes as Node - 2)
                .step_by(7)
                .flat_map(|a| [[a, a + 1], [a + 1, a + 2], [a, a + 2]]),
        );
        let graph = directed(nodes, &ends);
        let kept = BTreeSet::from_iter(graph::reduce(&graph, &Control::new()).unwrap().edges);
        for from in graph.nodes().step_by(nodes / 300) {
            let second = graph.neighbors(from).iter().flat_map(|&next| graph.neighbors(next));
            let far = graph::bfs(&graph, Vec::from_iter(second.copied())).unwrap().levels;
            for &to in graph.neighbors(from) {
                assert_eq!(kept.contains(&[from, to]), !far.members().contains(&to));
            }
        }
    }
}

/// Every path from `path`'s end on that repeats no node, with its length by `weight`.
fn extend(graph: &Graph, path: Vec<Node>, length: u128, all: &mut Vec<(u128, Vec<Node>)>) {
    for (edge, to) in graph.arcs(path[path.len() - 1]).filter(|(_, to)| !path.contains(to)) {
        extend(graph, [&path[..], &[to]].concat(), length + graph.units(edge), all);
    }
    all.push((length, path));
}

fn simple_paths(graph: &Graph, starts: impl IntoIterator<Item = Node>) -> Vec<(u128, Vec<Node>)> {
    let mut all = Vec::new();
    starts.into_iter().for_each(|start| extend(graph, vec![start], 0, &mut all));
    all
}

#[test]
fn a_schedule_has_the_longest_path_and_the_slack_of_each_task() {
    let mut random = Random::new(0);
    for round in 0..300 {
        let nodes = 1 + random.below(7);
        let graph = directed(nodes, &acyclic_ends(&mut random, nodes, 2 * nodes));
        let graph = weighted(graph, &mut random, 0);
        let days = Vec::from_iter((0..nodes).map(|_| (round % 2 * random.below(4)) as u64));
        let sum = |path: &[Node]| path.iter().map(|&node| days[node as usize]).sum::<u64>();
        let paths = simple_paths(&graph, graph.nodes()).into_iter();
        let paths = Vec::from_iter(paths.map(|(lags, path)| (lags as u64 + sum(&path), path)));
        let longest = |wanted: &dyn Fn(&[Node]) -> bool| {
            paths.iter().filter(|(_, path)| wanted(path)).map(|&(length, _)| length).max().unwrap()
        };
        let durations = Vec::from_iter(days.iter().map(|&days| Weight::from(days)));
        let durations = (round % 2 == 1).then_some(&durations[..]);
        let found = graph::critical(&graph, First::Source, durations, &Control::new()).unwrap();
        let Critical::Schedule(plan) = found else { panic!("there is no cycle") };
        let length = longest(&|_| true);
        assert_eq!((plan.length, longest(&|path| path == plan.path)), (length.into(), length));
        assert_eq!(plan.tasks.len(), nodes);
        for task in plan.tasks {
            let finish = longest(&|path| path.ends_with(&[task.task]));
            let slack = length - longest(&|path| path.contains(&task.task));
            let expected = [finish - sum(&[task.task]), finish, slack].map(Weight::from);
            assert_eq!([task.start, task.finish, task.slack], expected);
        }
    }
}

#[test]
fn all_paths_are_the_shortest_between_any_start_and_goal() {
    let (mut random, control) = (Random::new(0), &Control::new());
    for direction in [Direction::Directed, Direction::Undirected] {
        for (round, graph) in random_graphs(direction, 200, 6).enumerate() {
            let graph = if round % 2 == 0 { weighted(graph, &mut random, 1) } else { graph };
            let ends = random_ends(&mut random, graph.node_count(), 2);
            let (starts, goals) = (&ends[0][..1 + round % 3 / 2], &ends[1][..1 + round % 5 / 4]);
            let mut paths = simple_paths(&graph, starts.iter().copied());
            paths.retain(|(_, path)| goals.contains(&path[path.len() - 1]));
            let least = paths.iter().map(|&(length, _)| length).min();
            let shortest = paths.into_iter().filter(|&(length, _)| Some(length) == least);
            let expected = BTreeSet::from_iter(shortest.map(|(_, path)| path));
            let found = graph::all_paths(&graph, starts, goals, control).unwrap();
            assert_eq!(found.length(), least.map(|units| graph.weight(units)));
            assert_eq!(*found.total(), expected.len().into());
            assert!(found.eq(expected));
        }
    }
}

#[test]
fn a_search_from_both_ends_takes_several_starts_and_goals() {
    let mut random = Random::new(0);
    for round in 0..100 {
        let graph = directed(50, &random_ends(&mut random, 50, 110));
        let graph = if round % 2 == 0 { weighted(graph, &mut random, 0) } else { graph };
        let (ends, table) = (random_ends(&mut random, 50, 2), distances(&graph, None));
        let pairs = ends[0].iter().flat_map(|&a| ends[1].map(|b| table[a as usize][b as usize]));
        let found = graph::path_between(&graph, &ends[0], &ends[1], &Control::new()).unwrap();
        assert_eq!(found.length, pairs.min().filter(|&least| least < FAR).map(Weight::from));
    }
}

#[test]
fn paths_are_counted_without_listing_them_unless_weightless_edges_circle() {
    let diamonds = (0..200)
        .flat_map(|at| [[0, 1], [0, 2], [1, 3], [2, 3]].map(|ends| ends.map(|end| 3 * at + end)));
    let graph = directed(601, &Vec::from_iter(diamonds));
    let mut paths = graph::all_paths(&graph, &[0], &[600], &Control::new()).unwrap();
    assert_eq!(*paths.total(), treewise::UBig::ONE << 200);
    assert_eq!(paths.nth(5).unwrap().len(), 401);

    let graph = directed(4, &[[0, 1], [1, 2], [2, 1], [2, 3]]).with_weights(&[0.into(); 4]);
    let refusal = graph::all_paths(&graph.unwrap(), &[0], &[3], &Control::new()).unwrap_err();
    assert!(refusal.to_string().contains("weight 0"));
}

/// Nodes in the packages `a`, `b` and `c`, and outside them.
fn package_names(graph: &Graph) -> Names {
    graph
        .nodes()
        .map(|node| format!("{}.{node}", ["a", "b", "c", "x", "ab"][node as usize % 5]))
        .collect()
}

#[test]
fn a_rule_is_broken_by_the_shortest_chain_outside_its_other_names() {
    let rules = [Rule::layers(["a", "b|c"]), Rule::Forbid("a".into(), "c".into())];
    let pairs = [(0, "b", "a"), (0, "b", "c"), (0, "c", "a"), (0, "c", "b"), (1, "a", "c")];
    for graph in random_graphs(Direction::Directed, 300, 8).filter(|graph| graph.node_count() > 2) {
        let (names, paths) = (package_names(&graph), simple_paths(&graph, graph.nodes()));
        let package = |node: &Node| names[*node].split_once('.').unwrap().0;
        let chains = |rule: usize, from: &str, to: &str| {
            let named = [&["a", "b", "c"][..], &["a", "c"]][rule];
            let is_chain = |path: &&Vec<Node>| match &path[..] {
                [first, inner @ .., last] => {
                    [package(first), package(last)] == [from, to]
                        && !inner.iter().any(|node| named.contains(&package(node)))
                }
                _ => false,
            };
            BTreeSet::from_iter(
                paths.iter().map(|(_, path)| path).filter(is_chain).map(|path| (path.len(), path)),
            )
        };
        let found = graph::check(&graph, &names, &rules, &Control::new()).unwrap().broken;
        let expected =
            pairs.into_iter().filter(|&(rule, from, to)| !chains(rule, from, to).is_empty());
        assert!(found.iter().map(|broken| (broken.rule, &*broken.from, &*broken.to)).eq(expected));
        for broken in found {
            let chains = chains(broken.rule, &broken.from, &broken.to);
            assert!(chains.contains(&(chains.first().unwrap().0, &broken.chain)));
            let direct = chains.iter().filter(|chain| chain.0 == 2).map(|chain| &chain.1[..]);
            assert!(direct.eq(broken.direct.iter().map(|ends| &ends[..])));
        }
    }
}

#[test]
fn culprits_are_the_fewest_new_edges_that_restore_a_baseline() {
    let (mut random, control) = (Random::new(0), &Control::new());
    let rules = [Rule::Forbid("a".into(), "b".into())];
    for _ in 0..150 {
        let (before, added) = (random_ends(&mut random, 8, 7), random_ends(&mut random, 8, 3));
        let after = directed(8, &[&before[1..], &added].concat());
        let (before, names) = (directed(8, &before), package_names(&after));
        let unlisted = |baseline: &Baseline| {
            let text = baseline.to_string();
            let line = |&[a, b]: &[Node; 2]| format!("\n{} -> {}\n", &names[a], &names[b]);
            Vec::from_iter(after.ends().iter().copied().filter(|ends| !text.contains(&line(ends))))
        };

        let baseline = Baseline::of(&before, &names);
        let (new, culprits) = (unlisted(&baseline), baseline.new_cycles(&after, &names, control));
        let is_mended = |removed: &[[Node; 2]]| {
            let reach = closure(8, without(&after, removed).ends());
            new.iter()
                .all(|ends @ [a, b]| removed.contains(ends) || !reach[*b as usize].contains(a))
        };
        let found = culprits.unwrap().culprits.map(|found| (found.edges, found.alternatives));
        assert_fewest(found.unwrap_or_default(), &new, is_mended);

        let baseline = Baseline::of_rules(&before, &names, &rules, control).unwrap();
        let baseline = Baseline::parse(baseline.to_string().as_bytes()).unwrap();
        let broken =
            |graph: &Graph| baseline.new_violations(graph, &names, &rules, control).unwrap().broken;
        assert_eq!(broken(&before), []);
        let is_mended = |removed: &[[Node; 2]]| broken(&without(&after, removed)).is_empty();
        let found = broken(&after).pop().map(|found| (found.culprits, found.alternatives));
        assert_fewest(found.unwrap_or_default(), &unlisted(&baseline), is_mended);
    }
}

#[test]
fn a_direct_edge_is_new_beside_a_known_chain() {
    let (names, control) = (Names::from_iter(["a", "x", "b"]), &Control::new());
    let rules = [Rule::Forbid("a".into(), "b".into())];
    let baseline = Baseline::of_rules(&directed(3, &[[0, 1], [1, 2]]), &names, &rules, control);
    let after = directed(3, &[[0, 1], [1, 2], [0, 2]]);
    let found = baseline.unwrap().new_violations(&after, &names, &rules, control).unwrap();
    assert_eq!((&found.broken[0].chain, &found.broken[0].culprits), (&vec![0, 2], &vec![[0, 2]]));
}
