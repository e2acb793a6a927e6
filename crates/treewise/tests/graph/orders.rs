use treewise::graph::{self, Direction, First, Graph, Layers, Names, Node, Order};
use treewise::{Control, Random};

use crate::{assert_cycle, directed, random_ends, random_graphs};

/// Some have wide layers and nodes of high degree, which take the batched path.
fn acyclic_graphs() -> impl Iterator<Item = Graph> {
    (0..150).map(|seed| {
        let mut random = Random::new(seed);
        let nodes = 2 + random.below(if seed % 10 == 0 { 400 } else { 12 });
        let edges = random.below(nodes * 30);
        let mut ranks: Vec<Node> = (0..nodes as Node).collect();
        random.shuffle(&mut ranks);
        let ends = random_ends(&mut random, nodes, edges).into_iter().filter(|[a, b]| a < b);
        Graph::directed(nodes, ends.map(|ends| ends.map(|n| ranks[n as usize])).collect()).unwrap()
    })
}

#[test]
fn each_node_is_in_the_earliest_layer_and_the_order_follows_the_layers() {
    for (graph, first) in acyclic_graphs().zip([First::Source, First::Target].into_iter().cycle()) {
        let Layers::Layers(layers) = graph::layers(&graph, first, &Control::new()).unwrap() else {
            panic!("there is no cycle");
        };
        let found = layers.labels(graph.node_count());
        let mut earliest = vec![0; graph.node_count()];
        for &[from, to] in graph.ends() {
            let [before, after] = if first == First::Source { [from, to] } else { [to, from] };
            earliest[after as usize] = earliest[after as usize].max(found[before as usize] + 1);
        }
        assert_eq!((found, layers.members().len()), (earliest, graph.node_count()));
        let order = graph::order(&graph, first, &Control::new()).unwrap();
        assert_eq!(order, Order::Order(layers.members().to_vec()));
    }
}

#[test]
fn smallest_first_always_takes_the_smallest_ready_node() {
    for graph in acyclic_graphs().filter(|graph| graph.node_count() < 20) {
        let mut expected = Vec::new();
        while let Some(next) = graph.nodes().rev().find(|node| {
            let mut entering = graph.ends().iter().filter(|[_, to]| to == node);
            !expected.contains(node) && entering.all(|[from, _]| expected.contains(from))
        }) {
            expected.push(next);
        }
        let found = graph::order_by_key(&graph, First::Source, std::cmp::Reverse, &Control::new());
        assert_eq!(found.unwrap(), Order::Order(expected));
    }
}

#[test]
fn names_rank_by_value_only_if_all_are_numbers() {
    assert_eq!(Names::from_iter(["10", "9", "-1"]).ranks(), [2, 1, 0]);
    assert_eq!(Names::from_iter(["10", "9", "a"]).ranks(), [0, 1, 2]);
}

#[test]
fn a_blocked_order_gives_a_cycle_along_the_arrows_whichever_end_is_first() {
    let control = Control::new();
    for graph in random_graphs(Direction::Directed, 200, 10) {
        let shortest = graph::shortest_cycle(&graph, &control).unwrap();
        let by_key = graph::order_by_key(&graph, First::Target, |node| node, &control);
        for order in [graph::order(&graph, First::Target, &control), by_key] {
            match order.unwrap() {
                Order::Order(order) => {
                    assert_eq!((order.len(), &shortest), (graph.node_count(), &None))
                }
                Order::Cycle(cycle) => {
                    assert_cycle(&graph, &cycle);
                    assert_eq!(Some(cycle), shortest);
                }
            }
        }
    }
}

#[test]
fn a_cycle_is_named_although_the_first_node_does_not_reach_it() {
    let graph = directed(4, &[[0, 1], [2, 3], [3, 2]]);
    let found = graph::order(&graph, First::Source, &Control::new()).unwrap();
    assert_eq!(serde_json::to_string(&found).unwrap(), r#"{"cycle":[2,3]}"#);
}

#[test]
fn bad_graphs_are_refused() {
    assert!(Graph::directed(2, vec![[0, 2]]).unwrap_err().to_string().contains("node 2"));
    assert!(Graph::directed(graph::MAX_NODES + 1, vec![]).is_err());
    assert!(directed(2, &[[0, 1]]).with_weights(&[]).is_err());
    let undirected = Graph::undirected(2, vec![[0, 1]]).unwrap();
    assert!(graph::order(&undirected, First::Source, &Control::new()).is_err());
    assert!(graph::bfs(&undirected, Some(2)).is_err() && graph::dfs(&undirected, Some(2)).is_err());
}
