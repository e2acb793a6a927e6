use treewise::graph::euler::{self, Euler, Obstacle};
use treewise::graph::{Direction, Graph, Node};
use treewise::{Control, Error, Random};

use crate::{FAR, distances, random_direction, random_ends, times_taken};

fn solve(graph: &Graph, start: Option<Node>) -> Euler {
    euler::trail(graph, start, &Control::new()).unwrap()
}

fn can_finish(graph: &Graph, node: Node, taken: u32) -> bool {
    taken.count_ones() as usize == graph.edge_count()
        || (graph.arcs(node))
            .any(|(edge, to)| taken >> edge & 1 == 0 && can_finish(graph, to, taken | 1 << edge))
}

fn check_proof(graph: &Graph, obstacle: Obstacle) {
    let count = |side: usize, node| graph.ends().iter().filter(|ends| ends[side] == node).count();
    let degree = |node| count(0, node) + count(1, node);
    match obstacle {
        Obstacle::OddDegrees { nodes } => {
            assert!(nodes.len() > 2 && nodes.iter().all(|&node| degree(node) % 2 == 1));
        }
        Obstacle::Unbalanced { nodes } => {
            let real = |node| (count(1, node) as u32, count(0, node) as u32);
            assert!(nodes.iter().all(|n| (n.in_degree, n.out_degree) == real(n.node)));
            assert!(nodes.iter().map(|n| n.in_degree.abs_diff(n.out_degree)).sum::<u32>() > 2);
        }
        Obstacle::Disconnected { from, to } => {
            assert!(degree(from) > 0 && degree(to) > 0);
            assert_eq!(distances(graph)[from as usize][to as usize], FAR);
        }
        Obstacle::WrongStart { starts, .. } => {
            let possible: Vec<_> = graph.nodes().filter(|&n| can_finish(graph, n, 0)).collect();
            assert_eq!(starts, possible);
        }
        Obstacle::IsolatedStart { start } => assert_eq!(degree(start), 0),
        other => panic!("{other}"),
    }
}

#[test]
fn there_is_a_trail_exactly_if_trying_every_way_finds_one() {
    let (mut random, mut found) = (Random::new(1), 0);
    for _ in 0..20_000 {
        let (nodes, edges) = (1 + random.below(5), random.below(7));
        let ends = random_ends(&mut random, nodes, edges);
        let graph = Graph::new(random_direction(&mut random), nodes, ends).unwrap();
        let start = (random.below(2) == 0).then(|| random.below(nodes) as Node);
        let mut starts = graph.nodes().filter(|&node| start.is_none_or(|start| start == node));
        let exists = starts.any(|node| can_finish(&graph, node, 0));
        match solve(&graph, start) {
            Euler::Trail(trail) => {
                assert_eq!(times_taken(&graph, &trail.trail, &trail.edges), vec![1; edges]);
                assert_eq!(trail.closed, trail.trail[0] == trail.trail[edges]);
                assert!(start.is_none_or(|start| start == trail.trail[0]));
                found += 1;
            }
            Euler::Impossible(obstacle) => {
                assert!(!exists, "{graph:?} from {start:?}");
                check_proof(&graph, obstacle);
            }
        }
    }
    assert!((5000..15_000).contains(&found), "{found}");
}

#[test]
fn two_triangles_have_no_trail_but_a_triangle_and_a_lone_node_have_one() {
    let ends = vec![[0, 1], [1, 2], [2, 0], [3, 4], [4, 5], [5, 3]];
    let one = Graph::undirected(4, ends[..3].to_vec()).unwrap();
    assert!(matches!(solve(&one, None), Euler::Trail(trail) if trail.trail == [0, 1, 2, 0]));
    let two = Graph::undirected(6, ends).unwrap();
    assert_eq!(solve(&two, None), Euler::Impossible(Obstacle::Disconnected { from: 0, to: 3 }));
}

#[test]
fn a_directed_trail_starts_only_where_one_more_edge_leaves() {
    let graph = Graph::directed(5, vec![[1, 2], [2, 1], [2, 3], [3, 4], [4, 3]]).unwrap();
    assert!(matches!(solve(&graph, Some(2)), Euler::Trail(t) if t.trail == [2, 1, 2, 3, 4, 3]));
    let wrong = Obstacle::WrongStart { start: 4, starts: vec![2] };
    assert_eq!(solve(&graph, Some(4)), Euler::Impossible(wrong));
    assert!(matches!(euler::trail(&graph, Some(5), &Control::new()), Err(Error::Input(_))));
}

#[test]
fn a_graph_without_nodes_has_the_empty_trail() {
    let graph = Graph::directed(0, vec![]).unwrap();
    assert!(matches!(solve(&graph, None), Euler::Trail(trail) if trail.trail.is_empty()));
}

#[test]
fn large_trails_open_and_closed_start_where_asked_and_notice_a_second_part() {
    let mut random = Random::new(12);
    for round in 0..12 {
        let (nodes, edges) = ([3, 500, 100_000][round % 3], 263_000 + random.below(1000));
        let mut stops: Vec<_> = (0..=edges).map(|_| random.below(nodes) as Node).collect();
        if round % 2 == 0 {
            stops[edges] = stops[0];
        }
        let mut ends: Vec<_> = stops.windows(2).map(|step| [step[0], step[1]]).collect();
        random.shuffle(&mut ends);
        let direction = [Direction::Directed, Direction::Undirected][round / 6];
        let graph = Graph::new(direction, nodes, ends.clone()).unwrap();
        let Euler::Trail(trail) = solve(&graph, Some(stops[0])) else { panic!() };
        assert_eq!(times_taken(&graph, &trail.trail, &trail.edges), vec![1; edges]);
        assert_eq!((trail.trail[0], trail.closed), (stops[0], stops[0] == stops[edges]));

        ends.push([nodes as Node; 2]);
        let apart = solve(&Graph::new(direction, nodes + 1, ends).unwrap(), Some(stops[0]));
        let obstacle = Obstacle::Disconnected { from: stops[0], to: nodes as Node };
        assert_eq!(apart, Euler::Impossible(obstacle));
    }
}

#[test]
fn a_long_trail_needs_no_stack_and_can_be_cancelled() {
    const NODES: Node = 1 << 18;
    let shifts = (0..2 * NODES).map(|word| [word / 2, word % NODES]);
    let graph = Graph::directed(NODES as usize, shifts.collect()).unwrap();
    let Euler::Trail(trail) = solve(&graph, None) else { panic!() };
    assert!(times_taken(&graph, &trail.trail, &trail.edges).iter().all(|&times| times == 1));
    let control = Control::new();
    control.cancel();
    assert!(matches!(euler::trail(&graph, None, &control), Err(Error::GaveUp(_))));
}
