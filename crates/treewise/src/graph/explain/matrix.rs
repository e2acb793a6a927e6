//! A dependency structure matrix, which stays readable where arrows would not.

use std::cmp::Reverse;

use foldhash::HashSet;

use crate::graph::cut::{self, Cut};
use crate::graph::{self, Cycles, Direction, First, Graph, Names, Node, Order};
use crate::picture::{Align, Explanation, Mark, Scene, Shape, Sketch, text_width};
use crate::{Control, Result};

/// The most nodes that are drawn.
const SIDE: usize = 64;
/// The search for an order of the rows ends after so many nodes, a fraction of a second.
const ORDER_NODES: u64 = 1 << 17;
// In pixels.
const ROW: f64 = 22.0;
const MAX_LABEL: f64 = 380.0;

/// As [`cut`](super::cut()), for a graph of packages. If that is dense, the still picture is a
/// dependency structure matrix, with the cut below its diagonal.
///
/// # Errors
/// If `found` or `names` are not those of this graph.
#[doc(alias = "DSM")]
pub fn package_cut(graph: &Graph, names: &Names, found: &Cut) -> Result<Explanation> {
    let mut explanation = super::cut(graph, names, found)?;
    if is_dense(graph) {
        draw(&mut explanation, graph, names, found, (&found.edges, Mark::Rejected))?;
    }
    Ok(explanation)
}

/// As [`cycles`](super::cycles()), for a graph of packages. If that is dense, the still picture is
/// a dependency structure matrix, in which every cycle has an entry below the diagonal.
///
/// # Errors
/// If `found` or `names` are not those of this graph, or if `control` stops it.
pub fn package_cycles(
    graph: &Graph,
    names: &Names,
    found: &Cycles,
    control: &Control,
) -> Result<Explanation> {
    let mut explanation = super::cycles(graph, names, found)?;
    if is_dense(graph) {
        let edges =
            found.groups.iter().flat_map(|tangle| super::edges_around(graph, &tangle.cycle));
        let marked = Vec::from_iter(edges.map(|edge| graph.ends()[edge as usize]));
        let backward =
            cut::cheapest(graph, &control.capped(ORDER_NODES + graph.edge_count() as u64))?;
        draw(&mut explanation, graph, names, &backward, (&marked, Mark::Chosen))?;
    }
    Ok(explanation)
}

fn is_dense(graph: &Graph) -> bool {
    graph.is_directed() && graph.edge_count() > 20.max(graph.node_count() * 3 / 2)
}

/// Makes the matrix the still picture, ordered so that only the `backward` edges point up.
fn draw(
    explanation: &mut Explanation,
    graph: &Graph,
    names: &Names,
    backward: &Cut,
    (marked, mark): (&[[Node; 2]], Mark),
) -> Result<()> {
    let marked = HashSet::from_iter(marked.iter().copied());
    let nodes = rows(graph, backward, &marked)?;
    let mut places = vec![None; graph.node_count()];
    (0..).zip(&nodes).for_each(|(place, &node)| places[node as usize] = Some(f64::from(place)));
    let cells = Vec::from_iter((0..).zip(graph.ends()).filter_map(|(edge, ends)| {
        let mark = if marked.contains(ends) { mark } else { Mark::Plain };
        let (row, column) = places[ends[0] as usize].zip(places[ends[1] as usize])?;
        Some((row, column, graph.weight(graph.units(edge)).to_string(), mark))
    }));

    let width = cells.iter().map(|cell| text_width(&cell.2) + 6.0).fold(ROW + 4.0, f64::max);
    let left =
        nodes.iter().map(|&node| text_width(&names[node])).fold(0.0, f64::max).min(MAX_LABEL)
            + 36.0;
    let (right, bottom) = (left + width * nodes.len() as f64, ROW * (nodes.len() + 1) as f64);
    let mut sketch = Sketch::new(right + 1.0, bottom + 1.0);
    let corner = |row: f64, column: f64| [left + width * column, ROW * (row + 1.0)];
    for line in 0..=nodes.len() {
        let [x, y] = corner(line as f64, line as f64);
        sketch
            .shapes
            .extend([Shape::rule([0.0, y], [right, y]), Shape::rule([x, ROW], [x, bottom])]);
    }
    for (place, &node) in nodes.iter().enumerate() {
        let ([x, y], number) = (corner(place as f64, place as f64), place + 1);
        sketch.shapes.extend([
            Shape::text([left - 30.0, y + ROW / 2.0], &names[node], Align::Right),
            Shape::text([left - 6.0, y + ROW / 2.0], number, Align::Right).small(),
            Shape::text([x + width / 2.0, ROW / 2.0], number, Align::Centre).small(),
            Shape::rect([x, y], [width, ROW]).mark(Mark::Done),
        ]);
        let weighed = graph
            .arcs(node)
            .map(|(edge, to)| format!("{} ({})", &names[to], graph.weight(graph.units(edge))));
        sketch.words.push(format!("{} → {}", &names[node], Vec::from_iter(weighed).join(", ")));
    }
    for (row, column, weight, mark) in cells {
        let [x, y] = corner(row, column);
        sketch.add(
            Shape::rect([x + 1.0, y + 1.0], [width - 2.0, ROW - 2.0])
                .label(weight)
                .small()
                .mark(mark),
        );
    }

    explanation.still = Some(Scene::new().with("Edges from each row to each column", sketch));
    explanation.legend.retain(|&(known, _)| known != Mark::Done);
    explanation.notes.retain(|note| !note.starts_with("Drawn:"));
    if nodes.len() < graph.node_count() {
        explanation
            .notes
            .push(format!("Drawn: the busiest {SIDE} of {} nodes.", graph.node_count()));
    }
    explanation.summary.push("Every cycle has an edge below the diagonal.".into());
    Ok(())
}

/// The nodes to draw, in an order that only the `backward` edges break.
fn rows(graph: &Graph, backward: &Cut, marked: &HashSet<[Node; 2]>) -> Result<Vec<Node>> {
    let forward = (0..)
        .zip(graph.ends())
        .filter(|(edge, _)| backward.edge_numbers.binary_search(edge).is_err());
    let forward = Graph::build(
        Direction::Directed,
        graph.node_count(),
        forward.map(|(_, &ends)| ends).collect(),
    );
    let (Order::Order(mut order) | Order::Cycle(mut order)) =
        graph::order(&forward, First::Source, &Control::new())?;
    let is_marked = graph.flags(&Vec::from_iter(marked.iter().flatten().copied()));
    let mut busiest = order.clone();
    busiest.sort_by_key(|&node| {
        Reverse((
            is_marked[node as usize],
            graph.neighbors(node).len() + graph.in_degrees()[node as usize] as usize,
        ))
    });
    busiest.truncate(SIDE);
    let is_drawn = graph.flags(&busiest);
    order.retain(|&node| is_drawn[node as usize]);
    Ok(order)
}
