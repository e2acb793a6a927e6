use treewise::graph::{Graph, Names, Node, cut, explain};
use treewise::picture::{Explanation, Figure, Mark};
use treewise::{Control, Error, Random};

use crate::{random_direction, random_ends, with_random_weights};

fn names(graph: &Graph) -> Names {
    graph.nodes().map(|node| format!("n{node}")).collect()
}

/// The number and mark of each edge of the still picture.
fn drawn_edges(explanation: &Explanation) -> Vec<(&str, Mark)> {
    let Figure::Graph(graph) = &explanation.still.as_ref().unwrap().panels[0].figure else {
        panic!()
    };
    graph.edges.iter().map(|edge| (edge.number.as_str(), edge.mark)).collect()
}

#[test]
fn an_euler_trail_is_numbered_and_shows_where_it_backs_up() {
    let graph = Graph::directed(3, vec![[0, 1], [1, 0], [1, 2], [2, 1]]).unwrap();
    let explained = explain::euler(&graph, &names(&graph), None, &Control::new()).unwrap();
    assert!(drawn_edges(&explained).iter().map(|edge| edge.0).eq(["1", "4", "2", "3"]));
    assert!(explained.steps[4].caption.starts_with("n0 has no edge left"));
}

#[test]
fn a_postman_walk_shows_the_path_that_it_repeats() {
    let graph = Graph::undirected(3, vec![[0, 1], [1, 2]]).unwrap();
    let explained = explain::postman(&graph, &names(&graph), None, &Control::new()).unwrap();
    assert!(explained.steps[0].caption.ends_with("2 nodes do not: n0, n2."));
    assert!(explained.steps[1].caption.starts_with("Repeat n0 – n1 – n2, of length 2."));
    assert!(drawn_edges(&explained).iter().all(|e| e.0.contains(", ") && e.1 == Mark::Chosen));
}

#[test]
fn a_cut_is_marked_and_must_belong_to_the_graph() {
    let graph = Graph::directed(3, vec![[0, 1], [1, 2], [2, 0]]).unwrap();
    let found = cut::cheapest(&graph, &Control::new()).unwrap();
    let explained = explain::cut(&graph, &names(&graph), &found).unwrap();
    assert!(explained.steps[0].caption.ends_with("closes the cycle n2 → n0 → n1 → n2."));
    let marks = [Mark::Plain, Mark::Plain, Mark::Rejected];
    assert!(drawn_edges(&explained).iter().map(|edge| edge.1).eq(marks));
    let other = Graph::directed(3, vec![[0, 1]]).unwrap();
    assert!(matches!(explain::cut(&other, &names(&graph), &found), Err(Error::Input(_))));
}

#[test]
fn every_graph_is_explained_and_a_large_one_says_what_is_left_out() {
    let (mut random, control) = (Random::new(13), Control::new());
    for round in 0..300 {
        let nodes = if round % 30 == 0 { 130 } else { random.below(6) };
        let edges = random.below(2 * nodes + 1);
        let mut ends = random_ends(&mut random, nodes, edges);
        if round % 2 == 0 {
            ends.extend((0..nodes).map(|node| [node as Node, ((node + 1) % nodes) as Node]));
        }
        let graph = Graph::new(random_direction(&mut random), nodes, ends).unwrap();
        let graph = with_random_weights(graph, &mut random);
        let (names, found) = (names(&graph), cut::cheapest(&graph, &control).unwrap());
        for explained in [
            explain::cut(&graph, &names, &found).unwrap(),
            explain::euler(&graph, &names, None, &control).unwrap(),
            explain::postman(&graph, &names, None, &control).unwrap(),
        ] {
            assert!(!explained.summary.is_empty());
            assert_eq!(explained.notes.iter().any(|note| note.starts_with("Drawn:")), nodes == 130);
        }
    }
}
