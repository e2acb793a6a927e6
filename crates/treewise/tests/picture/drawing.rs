//! The geometry of SVG pictures, and DOT as Graphviz reads it.

use treewise::Random;
use treewise::picture::{Board, Edge, Explanation, Figure, Graph, Layout, Mark, Scene, Table};

use crate::samples::{MARKS, random_graph, still};

fn attribute<'a>(element: &'a str, name: &str) -> &'a str {
    element.split(&format!(" {name}=\"")).nth(1).unwrap().split('"').next().unwrap()
}

/// Left, top, right and bottom of each node, in a picture of a graph whose nodes are plain.
fn node_boxes(svg: &str) -> Vec<[f64; 4]> {
    let outlined = svg.lines().filter(|line| line.starts_with("<rect") && line.contains("stroke="));
    let corners = |rect| {
        let [x, y, width, height] =
            ["x", "y", "width", "height"].map(|name| attribute(rect, name).parse().unwrap());
        [x, y, x + width, y + height]
    };
    outlined.map(corners).collect()
}

fn layouts(random: &mut Random, nodes: usize) -> [Layout; 4] {
    let levels = (0..nodes).map(|_| random.below(5) * 1000).collect();
    [Layout::Forest, Layout::Layered, Layout::Levels(levels), Layout::Spread]
}

fn plain_graph(random: &mut Random, layout: Layout, nodes: usize) -> Graph {
    let edges = if layout == Layout::Forest { nodes - 1 } else { random.below(2 * nodes) };
    let mut graph = random_graph(random, layout, nodes, edges);
    graph.nodes.iter_mut().for_each(|node| node.mark = Mark::Plain);
    graph
}

#[test]
fn nodes_never_overlap_and_the_picture_is_always_the_same() {
    let mut random = Random::new(1);
    for nodes in 1..24 {
        for layout in layouts(&mut random, nodes) {
            let explanation = still(plain_graph(&mut random, layout, nodes));
            let svg = explanation.svg();
            assert!(svg == explanation.svg() && !svg.contains("NaN") && !svg.contains("inf"));
            let boxes = node_boxes(&svg);
            assert_eq!(boxes.len(), nodes);
            for (index, a) in boxes.iter().enumerate() {
                let apart = |b: &[f64; 4]| a[2] < b[0] || b[2] < a[0] || a[3] < b[1] || b[3] < a[1];
                assert!(boxes[..index].iter().all(apart), "{explanation:?}");
            }
        }
    }
}

#[test]
fn the_edges_of_an_acyclic_graph_point_down() {
    let mut random = Random::new(2);
    for nodes in 2..30 {
        let mut graph = plain_graph(&mut random, Layout::Layered, nodes);
        graph.edges.retain(|edge| edge.from > edge.to);
        let boxes = node_boxes(&still(graph.clone()).svg());
        assert!(graph.edges.iter().all(|edge| boxes[edge.from][3] < boxes[edge.to][1]));
    }
}

#[test]
fn nodes_stay_put_while_labels_change() {
    let mut random = Random::new(3);
    for layout in layouts(&mut random, 9) {
        let mut graph = plain_graph(&mut random, layout, 9);
        let mut explanation = Explanation::new("Title");
        for step in 0..3 {
            graph.nodes[step].note = "a growing note".repeat(step);
            graph.edges.iter_mut().for_each(|edge| edge.number = "1".repeat(step));
            explanation.step(|| ("Go.".into(), Scene::new().with("", graph.clone())));
        }
        let boxes: Vec<_> = explanation.step_svgs().iter().map(|svg| node_boxes(svg)).collect();
        assert!(boxes.len() == 3 && boxes.iter().all(|step| *step == boxes[0]));
    }
}

#[test]
fn marks_differ_without_their_colours() {
    let without_colour = |mark| {
        let mut graph = Graph::directed(Layout::Layered);
        graph.nodes = vec!["a".into(), "b".into()];
        graph.edges.push(Edge::new(0, 1).mark(mark));
        still(graph).svg().split('#').map(|part| &part[6..]).collect::<String>()
    };
    let mut pictures = MARKS.map(without_colour).to_vec();
    pictures.sort();
    pictures.dedup();
    assert_eq!(pictures.len(), MARKS.len());
}

/// Empty, ragged and inconsistent figures, as deserialising can give.
fn odd_explanations() -> Vec<Explanation> {
    let mut ragged = Table::new(["a"]);
    ragged.rows = vec![vec![], vec!["1".into(), "2".into()]];
    let mut figures = vec![
        ragged.into(),
        Board::new(0, 0).into(),
        Figure::Bars(vec![]),
        Figure::Sequence(vec![]),
    ];
    for layout in layouts(&mut Random::new(4), 1) {
        let mut graph = Graph::undirected(layout);
        figures.push(graph.clone().into());
        graph.nodes = vec!["a".into(), "".into()];
        graph.edges = [(0, 1), (1, 0), (1, 1), (0, 7)].map(|(from, to)| Edge::new(from, to)).into();
        figures.push(graph.into());
    }
    figures.into_iter().map(still).chain([Explanation::default()]).collect()
}

#[test]
fn odd_figures_still_render() {
    for explanation in odd_explanations() {
        for rendered in [explanation.text(true), explanation.svg(), explanation.html()] {
            assert!(rendered.contains(&explanation.title) && !rendered.contains("NaN"));
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn graphviz_accepts_the_dot_and_shows_names_as_they_are() {
    use crate::samples::{MARKUP, everything};
    let folder = tempfile::tempdir().unwrap();
    let draw = |explanation: &Explanation| {
        let path = folder.path().join("picture.dot");
        explanation.save(&path).unwrap();
        let run =
            std::process::Command::new("dot").arg("-Tjson").arg(path).output().expect("Graphviz");
        assert!(
            run.status.success() && run.stderr.is_empty(),
            "{}",
            String::from_utf8_lossy(&run.stderr)
        );
        String::from_utf8(run.stdout).unwrap()
    };
    odd_explanations().iter().for_each(|explanation| drop(draw(explanation)));
    let times_shown = |name: &str| {
        let drawn = draw(&everything(name));
        let texts = drawn.lines().filter_map(|line| line.trim().strip_prefix("\"text\": "));
        texts
            .map(|text| serde_json::from_str::<String>(text).unwrap().matches(name).count())
            .sum::<usize>()
    };
    assert!(times_shown("plain name") > 10);
    assert_eq!(times_shown(MARKUP), times_shown("plain name"));
}
