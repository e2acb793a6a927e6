use treewise::graph::euler::Obstacle;
use treewise::graph::postman::{self, Postman, Walk};
use treewise::graph::{Direction, Edge, Graph, Node, Units, Weight};
use treewise::{Control, Error, Random};

use crate::{
    FAR, distances, random_direction, random_ends, times_taken, units_of, with_random_weights,
};

/// The walk, after checking that it is one and that its other fields agree with it.
#[track_caller]
fn checked_walk(graph: &Graph, start: Option<Node>) -> Walk {
    let answer = postman::walk(graph, start, &Control::new()).unwrap();
    let Postman::Walk(walk) = answer else { panic!("{answer:?}") };
    let times = times_taken(graph, &walk.walk, &walk.edges);
    assert!(!times.contains(&0) && walk.walk.first() == walk.walk.last());
    assert!(start.is_none_or(|start| start == walk.walk[0]));
    assert_eq!(walk.length, graph.weight(units_of(graph, &walk.edges)));
    assert_eq!(walk.repeated_length, graph.weight(extra_units(graph, &walk)));
    let repeated = (0..).zip(times).filter(|&(_, times)| times > 1);
    assert!(walk.repeated.iter().map(|repeat| (repeat.edge, repeat.times)).eq(repeated));
    walk
}

fn extra_units(graph: &Graph, walk: &Walk) -> Units {
    walk.repeated
        .iter()
        .map(|repeat| graph.units(repeat.edge) * Units::from(repeat.times - 1))
        .sum()
}

/// The cheapest way to pair the odd nodes, trying every set of them.
fn cheapest_pairing(graph: &Graph) -> Units {
    let table = distances(graph);
    let odd: Vec<_> = graph.nodes().filter(|&node| graph.neighbors(node).len() % 2 == 1).collect();
    let mut best = vec![FAR; 1 << odd.len()];
    best[0] = 0;
    for set in (1..best.len()).filter(|set| set.count_ones() % 2 == 0) {
        let first = set.trailing_zeros() as usize;
        for second in (first + 1..odd.len()).filter(|second| set >> second & 1 == 1) {
            let distance = table[odd[first] as usize][odd[second] as usize];
            best[set] = best[set].min(best[set ^ 1 << first ^ 1 << second] + distance);
        }
    }
    best[best.len() - 1]
}

/// A directed walk is shortest exactly if no cycle of adding and dropping repeats saves anything.
fn can_be_shortened(graph: &Graph, walk: &Walk) -> bool {
    let length = |edge: Edge| graph.units(edge) as i128;
    let more = (0..).zip(graph.ends()).map(|(edge, &[from, to])| (from, to, length(edge)));
    let fewer = walk.repeated.iter().map(|repeat| (repeat.to, repeat.from, -length(repeat.edge)));
    let changes: Vec<_> = more.chain(fewer).collect();
    let mut least = vec![0; graph.node_count()];
    (0..=graph.node_count()).all(|_| {
        let before = least.clone();
        for &(from, to, length) in &changes {
            least[to as usize] = least[to as usize].min(least[from as usize] + length);
        }
        least != before
    })
}

fn grid(side: Node) -> Vec<[Node; 2]> {
    let across = (0..side * side).filter(|node| node % side > 0).map(|node| [node - 1, node]);
    across.chain((side..side * side).map(|node| [node - side, node])).collect()
}

#[test]
fn lengths_count_and_not_edges() {
    let graph = Graph::undirected(4, vec![[0, 1], [0, 2], [2, 1], [0, 3], [3, 1]]).unwrap();
    let graph = graph.with_weights(&[100, 1, 1, 1, 1].map(Weight::from)).unwrap();
    assert_eq!(checked_walk(&graph, Some(3)).length, 106.into());
}

#[test]
fn small_graphs_agree_with_brute_force() {
    let (mut random, mut walks) = (Random::new(2), 0);
    for _ in 0..6000 {
        let nodes = 1 + random.below(16);
        let edges = random.below(4 * nodes);
        let ends = random_ends(&mut random, nodes, edges);
        let graph = Graph::new(random_direction(&mut random), nodes, ends).unwrap();
        let graph = with_random_weights(graph, &mut random);
        match postman::walk(&graph, None, &Control::new()).unwrap() {
            Postman::Impossible(Obstacle::Disconnected { from, to }) => {
                assert!([from, to].iter().all(|node| graph.ends().as_flattened().contains(node)));
                assert_eq!(distances(&graph)[from as usize][to as usize], FAR);
                continue;
            }
            _ if graph.is_directed() => {
                assert!(!can_be_shortened(&graph, &checked_walk(&graph, None)), "{graph:?}");
            }
            _ => {
                let extra = extra_units(&graph, &checked_walk(&graph, None));
                assert_eq!(extra, cheapest_pairing(&graph), "{graph:?}");
            }
        }
        walks += 1;
    }
    assert!(walks > 2000, "{walks}");
}

/// Closed rounds leave all degrees even, so few nodes are odd and they lie far apart.
#[test]
fn hubs_and_distant_odd_nodes_agree_with_brute_force() {
    let mut random = Random::new(3);
    for _ in 0..300 {
        let nodes = 10 + random.below(50);
        let mut round: Vec<Node> = (0..nodes as Node).collect();
        let among = [2, nodes][random.below(2)];
        round.extend((0..random.below(3 * nodes)).map(|_| random.below(among) as Node));
        random.shuffle(&mut round);
        round.push(round[0]);
        let mut ends: Vec<_> = round.windows(2).map(|step| [step[0], step[1]]).collect();
        ends.extend(random_ends(&mut random, nodes, 7));
        let graph = with_random_weights(Graph::undirected(nodes, ends).unwrap(), &mut random);
        assert_eq!(extra_units(&graph, &checked_walk(&graph, None)), cheapest_pairing(&graph));
    }
}

/// Too large for brute force, but a wrong answer would depend on the order of the input.
#[test]
fn renumbering_a_town_does_not_change_the_length() {
    let mut random = Random::new(4);
    for _ in 0..40 {
        // The streets across and one avenue hold the town together.
        let mut ends = grid(30);
        ends.retain(|&[from, to]| to == from + 1 || to % 30 == 0 || random.below(5) < 3);
        let graph = with_random_weights(Graph::undirected(900, ends).unwrap(), &mut random);
        let mut names: Vec<Node> = graph.nodes().collect();
        random.shuffle(&mut names);
        let ends = graph.ends().iter().map(|ends| ends.map(|node| names[node as usize])).collect();
        let weights: Vec<_> =
            (0..graph.edge_count() as Edge).map(|edge| graph.weight(graph.units(edge))).collect();
        let other = Graph::undirected(900, ends).unwrap().with_weights(&weights).unwrap();
        assert_eq!(checked_walk(&graph, None).length, checked_walk(&other, None).length);
    }
}

#[test]
fn large_directed_walks_cannot_be_shortened() {
    let mut random = Random::new(5);
    for round in 0..60 {
        let nodes = 400;
        let mut ends = if round % 2 == 0 { grid(20) } else { random_ends(&mut random, nodes, 900) };
        ends.extend((0..nodes as Node).map(|node| [node, (node + 1) % nodes as Node]));
        let graph = with_random_weights(Graph::directed(nodes, ends).unwrap(), &mut random);
        assert!(!can_be_shortened(&graph, &checked_walk(&graph, Some(7))));
    }
}

#[test]
fn starts_and_empty_graphs() {
    let control = Control::new();
    for direction in [Direction::Directed, Direction::Undirected] {
        let graph = Graph::new(direction, 3, vec![[1, 2], [2, 1]]).unwrap();
        let isolated = Postman::Impossible(Obstacle::IsolatedStart { start: 0 });
        assert_eq!(postman::walk(&graph, Some(0), &control).unwrap(), isolated);
        assert!(matches!(postman::walk(&graph, Some(3), &control), Err(Error::Input(_))));
        let empty = postman::walk(&Graph::new(direction, 0, vec![]).unwrap(), None, &control);
        assert!(matches!(empty, Ok(Postman::Walk(walk)) if walk.walk.is_empty()));
    }
}

#[test]
fn a_walk_of_millions_of_repeats_is_whole() {
    let corridor = (0..2100).map(|node| [node, node + 1]);
    let ends = corridor.chain(std::iter::repeat_n([2100, 0], 2100)).collect();
    let found = checked_walk(&Graph::directed(2101, ends).unwrap(), Some(7));
    assert_eq!(found.length, (2100 * 2101).into());
}

#[test]
fn a_walk_of_quadratic_length_is_refused() {
    let corridor = (0..20_000).map(|node| [node, node + 1]);
    let ends = corridor.chain(std::iter::repeat_n([20_000, 0], 20_000)).collect();
    let answer = postman::walk(&Graph::directed(20_001, ends).unwrap(), None, &Control::new());
    assert!(matches!(answer, Err(Error::Limit(_))));
}

#[test]
fn a_spent_budget_is_not_a_no() {
    let graph =
        crate::with_weights(Graph::undirected(900, grid(30)).unwrap(), 3, &mut Random::new(1));
    let answer = postman::walk(&graph, None, &Control::new().max_nodes(10));
    assert!(matches!(answer, Err(Error::GaveUp(_))));
}
