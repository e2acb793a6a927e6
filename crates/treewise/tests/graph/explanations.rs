use treewise::Control;
use treewise::graph::{self, Direction, First, Graph, NamedGraph, Names, explain};
use treewise::picture::{self, Explanation, Figure, Mark, Scene};

use crate::{random_graphs, read};

fn captions(explanation: &Explanation) -> Vec<&str> {
    explanation.steps.iter().map(|step| step.caption.as_str()).collect()
}

fn drawing(scene: &Scene) -> &picture::Graph {
    let Figure::Graph(graph) = &scene.panels[0].figure else { panic!("{scene:?}") };
    graph
}

fn still(explanation: &Explanation) -> &picture::Graph {
    drawing(explanation.still.as_ref().unwrap())
}

/// The first row of boxes, whenever it changes.
fn boxes(explanation: &Explanation) -> Vec<String> {
    let row = |scene: Scene| match &scene.panels[1].figure {
        Figure::Sequence(items) => items.iter().map(|item| item.label.as_str()).collect(),
        other => panic!("{other:?}"),
    };
    let mut rows: Vec<String> = explanation.scenes().map(row).collect();
    rows.dedup();
    rows
}

fn chosen(graph: &picture::Graph) -> Vec<String> {
    let edges = graph.edges.iter().filter(|edge| edge.mark == Mark::Chosen);
    edges.map(|edge| graph.nodes[edge.from].label.clone() + &graph.nodes[edge.to].label).collect()
}

#[test]
fn depth_first_shows_the_stack_the_times_and_every_kind_of_edge() {
    let NamedGraph { graph, names, .. } = read("a b b c c a a c d c");
    let told = explain::dfs(&graph, &names, None).unwrap();
    assert_eq!(boxes(&told), ["a", "ab", "abc", "ab", "a", "", "d", ""]);
    assert!(captions(&told)[3].ends_with("closes the cycle a → b → c → a."));
    let colors: Vec<_> =
        drawing(&told.scene(4).unwrap()).nodes.iter().map(|node| node.mark).collect();
    assert_eq!(colors, [Mark::Waiting, Mark::Active, Mark::Done, Mark::Unvisited]);
    assert!(still(&told).nodes.iter().map(|node| &node.note).eq(["1/6", "2/5", "3/4", "7/8"]));
    assert!(
        still(&told).edges.iter().map(|edge| &edge.label).eq(["", "", "back", "forward", "cross"])
    );
}

#[test]
fn queues_are_shown_in_the_order_they_are_taken() {
    let (NamedGraph { graph, names, .. }, control) = (read("a c a b c d b d"), Control::new());
    let levels = explain::bfs(&graph, &names, None).unwrap();
    assert_eq!(boxes(&levels), ["a", "", "c", "cb", "b", "bd", "d", ""]);
    assert_eq!(chosen(still(&levels)), ["ac", "ab", "cd"]);
    let smallest = explain::order(&graph, &names, First::Source, Some(&names.ranks()), &control);
    assert_eq!(boxes(&smallest.unwrap()), ["a", "", "c", "bc", "c", "", "d", ""]);
    let layers = explain::layers(&graph, &names, First::Target, &control).unwrap();
    assert_eq!(layers.answer, ["Layer 1: d", "Layer 2: c, b", "Layer 3: a"]);

    let NamedGraph { graph, names, .. } = read("a b 5\na c 1\nc d 9\nc b 1\nb d 1");
    let path = explain::path(&graph, &names, 0, 3, &control).unwrap();
    assert_eq!(boxes(&path), ["a", "", "b", "cb", "b", "bd", "d", ""]);
    assert_eq!(chosen(still(&path)), ["ac", "cb", "bd"]);
}

#[test]
fn of_a_large_graph_the_cycle_is_drawn_and_the_rest_is_counted() {
    let chain: String = (0..5000).map(|node| format!("{node} {}\n", node + 1)).collect();
    let (NamedGraph { graph, names, .. }, control) =
        (read(&(chain + "5000 x\nx y\ny x")), Control::new());
    let order = explain::order(&graph, &names, First::Source, None, &control).unwrap();
    assert_eq!(order.steps.len() as u64 + order.steps_left_out, 1 + 2 * 5001);
    let cycles = explain::cycles(&graph, &names, &graph::cycles(&graph, &control).unwrap());
    for told in [order, cycles.unwrap()] {
        assert_eq!(chosen(still(&told)), ["xy", "yx"]);
        assert_eq!(told.notes, ["Drawn: 2 of 5003 nodes and 2 of 5003 edges."]);
    }
}

#[test]
fn wide_layers_are_drawn_along_a_longest_chain() {
    let wide: String = (0..100).map(|node| format!("a{node} b{node}\n")).collect();
    let NamedGraph { graph, names, .. } = read(&(wide + "b50 c c d"));
    let told = explain::layers(&graph, &names, First::Source, &Control::new()).unwrap();
    let drawn = still(&told).nodes.iter().map(|node| &node.label);
    assert!(drawn.eq(["a50", "b50", "c", "d", "a0", "b0", "a1", "b1", "a2", "b2"]));
}

#[test]
fn any_graph_is_explained_with_the_answer_that_the_fast_code_gives() {
    let control = Control::new();
    let kinds = [Direction::Directed, Direction::Undirected].into_iter();
    let graphs = kinds.flat_map(|direction| random_graphs(direction, 20, 70));
    for graph in graphs.chain([Graph::directed(0, vec![]).unwrap()]) {
        let names: Names = graph.nodes().map(|node| format!("<{node}>")).collect();
        let levels = graph::bfs(&graph, None).unwrap().levels;
        let told = explain::bfs(&graph, &names, None).unwrap();
        let mut taken: Vec<_> =
            captions(&told).into_iter().filter_map(|c| c.strip_prefix("Take ")).collect();
        taken.dedup();
        assert_eq!(taken.len(), levels.members().len());
        let found = graph::cycles(&graph, &control).unwrap();
        let cycles = explain::cycles(&graph, &names, &found).unwrap();
        assert_eq!(chosen(still(&cycles)).is_empty(), found.groups.is_empty());
        let order = explain::order(&graph, &names, First::Target, None, &control);
        assert_eq!(order.is_ok(), graph.is_directed());
        let path = graph
            .nodes()
            .last()
            .map(|last| explain::path(&graph, &names, 0, last, &control).unwrap());
        for told in [told, cycles, explain::dfs(&graph, &names, None).unwrap()]
            .into_iter()
            .chain(order)
            .chain(path)
        {
            assert!(!told.summary.is_empty() || graph.node_count() == 0);
            assert_eq!(
                told.notes.is_empty(),
                still(&told).edges.len() == graph.edge_count() && graph.node_count() <= 128
            );
        }
    }
}
