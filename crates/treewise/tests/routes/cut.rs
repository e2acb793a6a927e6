use treewise::graph::cut::{self, Cut};
use treewise::graph::{Edge, Graph, Node, Units, strong_components};
use treewise::{Control, Error, Random};

use crate::{random_ends, units_of, with_random_weights, with_weights};

fn is_acyclic_without(graph: &Graph, removed: &[Edge]) -> bool {
    let kept = (0..).zip(graph.ends()).filter(|(edge, _)| removed.binary_search(edge).is_err());
    let (kept, nodes): (Vec<_>, _) = (kept.map(|(_, &ends)| ends).collect(), graph.node_count());
    if !graph.is_directed() {
        return kept.len() + strong_components(&Graph::undirected(nodes, kept).unwrap()).len()
            == nodes;
    }
    kept.iter().all(|[from, to]| from != to)
        && strong_components(&Graph::directed(nodes, kept).unwrap()).len() == nodes
}

/// The cut, after checking that it ends all cycles and that its fields agree.
#[track_caller]
fn checked_cut(graph: &Graph, control: &Control) -> Cut {
    let cut = cut::cheapest(graph, control).unwrap();
    assert!(is_acyclic_without(graph, &cut.edge_numbers));
    assert!(cut.edge_numbers.iter().map(|&edge| &graph.ends()[edge as usize]).eq(&cut.edges));
    assert_eq!(cut.cost, graph.weight(units_of(graph, &cut.edge_numbers)));
    assert_eq!(cut.optimal, cut.lower_bound == cut.cost);
    cut
}

#[track_caller]
fn assert_needs_every_edge(graph: &Graph, cut: &Cut) {
    for index in 0..cut.edges.len() {
        let mut fewer = cut.edge_numbers.clone();
        fewer.remove(index);
        assert!(!is_acyclic_without(graph, &fewer), "{graph:?}");
    }
}

/// The cost of the best order, from that of every set of nodes that could come first.
fn cheapest_order(graph: &Graph) -> Units {
    let mut best = vec![0; 1 << graph.node_count()];
    for set in 1..best.len() {
        let with_last = |last: Node| {
            let back = graph.arcs(last).filter(|(_, to)| set >> to & 1 == 1);
            best[set ^ 1 << last] + back.map(|(edge, _)| graph.units(edge)).sum::<Units>()
        };
        best[set] = graph.nodes().filter(|node| set >> node & 1 == 1).map(with_last).min().unwrap();
    }
    best[best.len() - 1]
}

fn tournament(random: &mut Random, nodes: usize) -> Graph {
    let pairs = (0..nodes as Node).flat_map(|high| (0..high).map(move |low| [low, high]));
    let ends =
        pairs.map(|[low, high]| if random.below(2) == 0 { [low, high] } else { [high, low] });
    Graph::directed(nodes, ends.collect()).unwrap()
}

#[test]
fn small_graphs_agree_with_brute_force() {
    let mut random = Random::new(6);
    for _ in 0..4000 {
        let nodes = 1 + random.below(10);
        let edges = random.below(5 * nodes);
        let graph = Graph::directed(nodes, random_ends(&mut random, nodes, edges)).unwrap();
        let graph = with_random_weights(graph, &mut random);
        let cut = checked_cut(&graph, &Control::new());
        assert!(cut.optimal);
        assert_eq!(cut.cost, graph.weight(cheapest_order(&graph)), "{graph:?}");
        assert_needs_every_edge(&graph, &cut);
    }
}

#[test]
fn tournaments_agree_with_brute_force_and_bounds_hold_wherever_the_search_stops() {
    let (mut random, mut unproven) = (Random::new(7), 0);
    for round in 0..90 {
        let graph = with_weights(tournament(&mut random, 14), round % 6, &mut random);
        let least = graph.weight(cheapest_order(&graph));
        let cut = checked_cut(&graph, &Control::new());
        assert_eq!((cut.cost, cut.optimal), (least, true), "{graph:?}");
        for nodes in [50, 100, 200, 400, 800] {
            let cut = checked_cut(&graph, &Control::new().max_nodes(nodes));
            assert!(cut.lower_bound.to_f64() <= least.to_f64());
            assert!(!cut.optimal || cut.cost == least);
            unproven += usize::from(!cut.optimal);
        }
    }
    assert!(unproven > 50, "{unproven}");
}

#[test]
fn tangles_of_fifty_nodes_are_proven_and_cost_the_same_reversed() {
    let mut random = Random::new(8);
    for round in 0..18 {
        let edges = 100 + 10 * round;
        let graph = Graph::directed(50, random_ends(&mut random, 50, edges)).unwrap();
        let graph = with_weights(graph, round % 6, &mut random);
        let [cut, other] = [&graph, &graph.reversed()].map(|g| checked_cut(g, &Control::new()));
        assert!(cut.optimal && other.optimal, "{edges} edges");
        assert_eq!(cut.cost, other.cost);
    }
}

#[test]
fn beyond_the_budget_the_cut_is_marked_minimal_and_repeatable() {
    let mut random = Random::new(9);
    let graph = Graph::directed(400, random_ends(&mut random, 400, 2400)).unwrap();
    let [cut, again] = [(); 2].map(|()| checked_cut(&graph, &Control::new().max_nodes(100_000)));
    assert!(!cut.optimal && cut == again);
    assert!(cut.lower_bound.to_f64() > cut.cost.to_f64() / 2.0);
    assert_needs_every_edge(&graph, &cut);
}

#[test]
fn a_larger_budget_never_gives_a_worse_answer() {
    // Two hard components, so that the first could starve the second.
    let mut random = Random::new(12);
    let mut ends = random_ends(&mut random, 60, 700);
    ends.extend(random_ends(&mut random, 150, 900).iter().map(|ends| ends.map(|node| node + 60)));
    let graph = with_weights(Graph::directed(210, ends).unwrap(), 1, &mut random);
    let answer = |nodes| {
        let cut = checked_cut(&graph, &Control::new().max_nodes(nodes));
        (cut.cost.to_f64(), cut.lower_bound.to_f64())
    };
    let answers = [1000, 2000, 5000, 10_000, 30_000, 60_000].map(answer);
    assert!(answers.is_sorted_by(|a, b| a.0 >= b.0 && a.1 <= b.1), "{answers:?}");
    assert!(answers[0].0 > answers[5].0 && answers[0].1 < answers[5].1, "{answers:?}");
}

#[test]
fn threads_do_not_change_the_answer() {
    let graph = tournament(&mut Random::new(13), 60);
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| checked_cut(&graph, &Control::new().max_nodes(30_000)))
    };
    assert_eq!(on(1), on(3));
}

/// A vertex cover as a cut: each vertex is an edge, and each pair to cover joins two into a cycle.
/// The relaxation halves every vertex, and branching alone would take 2^40 steps to do better.
#[test]
fn a_ring_of_triangles_is_proven() {
    let triangles = 40;
    let mut ends: Vec<_> = (0..3 * triangles).map(|vertex| [2 * vertex, 2 * vertex + 1]).collect();
    for first in (0..3 * triangles).step_by(3) {
        let next = (first + 3) % (3 * triangles);
        for [a, b] in
            [[first, first + 1], [first + 1, first + 2], [first + 2, first], [first + 2, next]]
        {
            ends.extend([[2 * a + 1, 2 * b], [2 * b + 1, 2 * a]]);
        }
    }
    let graph = Graph::directed(6 * triangles as usize, ends).unwrap();
    let cut = checked_cut(&graph, &Control::new().max_nodes(500_000));
    assert_eq!((cut.edges.len(), cut.optimal), (2 * triangles as usize, true));
}

#[test]
fn a_long_ring_loses_the_edge_that_closes_it() {
    let ends = (0..200_000).map(|node| [node, (node + 1) % 200_000]).collect();
    let cut = checked_cut(&Graph::directed(200_000, ends).unwrap(), &Control::new());
    assert_eq!((cut.edges, cut.optimal), (vec![[199_999, 0]], true));
}

#[test]
fn undirected_cuts_agree_with_trying_every_set_of_edges() {
    let mut random = Random::new(10);
    for _ in 0..200 {
        let graph = Graph::undirected(5, random_ends(&mut random, 5, 7)).unwrap();
        let graph = with_random_weights(graph, &mut random);
        let sets = (0..1 << 7).map(|set| (0..7).filter(|edge| set >> edge & 1 == 1).collect());
        let cuts = sets.filter(|set: &Vec<Edge>| is_acyclic_without(&graph, set));
        let least = cuts.map(|set| units_of(&graph, &set)).min().unwrap();
        assert_eq!(checked_cut(&graph, &Control::new()).cost, graph.weight(least));
    }
}

#[test]
fn cancelling_gives_up() {
    let control = Control::new();
    control.cancel();
    let answer = cut::cheapest(&tournament(&mut Random::new(11), 30), &control);
    assert!(matches!(answer, Err(Error::GaveUp(_))));
}
