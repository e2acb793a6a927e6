//! Explanations to render.

use treewise::Random;
use treewise::picture::{
    Bar, Board, Edge, Explanation, Figure, Graph, Item, Layout, Mark, Piece, Scene, Shape, Sketch,
    Table,
};

pub const MARKS: [Mark; 7] = [
    Mark::Plain,
    Mark::Unvisited,
    Mark::Waiting,
    Mark::Active,
    Mark::Done,
    Mark::Chosen,
    Mark::Rejected,
];

/// A name that would break out of each format if it were not kept as text.
#[cfg(target_os = "linux")]
pub const MARKUP: &str = r#"</script><b a='1'>"&amp;\N]]>树"#;

pub fn still(figure: impl Into<Figure>) -> Explanation {
    let mut explanation = Explanation::new("Title");
    explanation.still = Some(Scene::new().with("", figure));
    explanation
}

/// Nodes `n0`, `n1`, … of varied width, with loops and parallel edges unless it is a forest.
pub fn random_graph(random: &mut Random, layout: Layout, nodes: usize, edges: usize) -> Graph {
    let mut graph = Graph::directed(layout);
    let (long_names, labelled) = (random.below(2), random.below(2) == 0);
    for node in 0..nodes {
        let tail = "-name".repeat(long_names * random.below(4));
        graph.add_node(Item::new(format!("n{node}{tail}")).mark(MARKS[random.below(7)]));
    }
    for index in 0..edges {
        let edge = match graph.layout {
            Layout::Forest => Edge::new(random.below(index + 1), index + 1),
            _ => Edge::new(random.below(nodes), random.below(nodes)),
        };
        let edge = edge.mark(MARKS[random.below(7)]);
        graph.edges.push(if labelled { edge.label(random.below(100)) } else { edge });
    }
    graph
}

/// Three steps that show every kind of figure, with `name` in every place that takes text.
pub fn everything(name: &str) -> Explanation {
    let mut explanation = Explanation::new(name);
    for (step, mark) in [Mark::Waiting, Mark::Active, Mark::Chosen].into_iter().enumerate() {
        let item = Item::new(name).note(name).mark(mark);
        let mut graph = Graph::directed(Layout::Levels(vec![0, 1]));
        graph.nodes = vec![item.clone(), Item::new(format!("step {step}"))];
        graph.edges.push(Edge::new(0, 1).label(name).number(name).mark(mark));
        graph.row_names.push(name.into());
        let mut table = Table::new([name]);
        table.add_row(Mark::Plain, [item.clone()]);
        let (mut queens, mut tiles) = (Board::new(4, 4), Board::new(2, 2));
        queens.put(0, step, Piece::Queen, mark);
        queens.put(1, step, Piece::Attacked, Mark::Plain);
        tiles.put(0, 0, Piece::Tile(3), mark);
        let mut sketch = Sketch::new(400.0, 40.0);
        sketch.add(Shape::rect([0.0, 0.0], [400.0, 30.0]).label(name).mark(mark).tint(step));
        sketch.add(Shape::line([[0.0, 36.0], [400.0, 36.0]]).arrow());
        sketch.words.push(name.into());
        let scene = Scene::new()
            .backdrop(name, graph)
            .with(name, table)
            .with(name, Figure::sequence([item]))
            .below("", queens)
            .with("", tiles)
            .with("", vec![Bar::new(name, 5), Bar::new("none", 0)])
            .with("", sketch);
        explanation.step(|| (format!("{name} {step}"), scene));
        explanation.legend.push((mark, name.into()));
    }
    explanation.pseudocode.push(name.into());
    explanation.count(name, 1).add_answer([name]);
    explanation.summary.push(name.into());
    explanation.notes.push(name.into());
    explanation
}
