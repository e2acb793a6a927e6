//! The cycle that each edge of a cut would close.

use foldhash::HashSet;

use super::{Story, counted};
use crate::graph::cut::Cut;
use crate::graph::drawing::Drawing;
use crate::graph::explain::edges_along;
use crate::graph::{self, Direction, Edge, First, Graph, Layers, Names, Node};
use crate::picture::{Explanation, Layout, Mark, limits};
use crate::{Control, Error, Result};

/// Each cut edge that is explained takes a search. Together they may look at about this many edges.
const SEARCHED_EDGES: usize = 20_000_000;

/// For each edge of `cut`, which [`cut::cheapest`](crate::graph::cut::cheapest) found in `graph`,
/// the cycle that it would close; then the graph in layers, with the cut marked. O(nodes + edges).
///
/// # Errors
/// If `cut` or `names` are not those of this graph.
pub fn cut(graph: &Graph, names: &Names, cut: &Cut) -> Result<Explanation> {
    let control = &Control::new();
    let rest = Rest::of(graph, cut)?;
    let explained = (SEARCHED_EDGES / (graph.edge_count() + 1)).clamp(6, limits::STEPS);
    let cycles = cut.edge_numbers.iter().take(explained).map(|&edge| rest.cycle(edge, control));
    let cycles = cycles.collect::<Result<Vec<_>>>()?;
    let key_edges = cycles.iter().flat_map(|cycle| &cycle.edges).copied();
    let mut story = Story::new("Cut", graph, names, key_edges, [])?;
    if graph.is_directed() {
        story.drawing.figure.layout = layers_without(cut, story.drawing.clone(), control)?;
    }
    story.legend(&[
        (Mark::Rejected, "cut"),
        (Mark::Active, "where the cut edge starts"),
        (Mark::Chosen, "the rest of its cycle"),
    ]);
    story.pseudocode(&[
        "find the cheapest edges to end all cycles",
        "for each of them, u → v:",
        "  find the way back from v to u",
        "  cut u → v, which would close that cycle",
    ]);
    for cycle in &cycles {
        story.drawing.mark_edge(cycle.edges[0], Mark::Rejected);
        story.explanation.line(4).count("edges cut", 1);
        if Drawing::fits_whole(graph) {
            let before = story.drawing.figure.clone();
            story.choose(&cycle.edges[1..]);
            story.step(Some(cycle.nodes[0]), |story| (story.reason(cycle), vec![]));
            story.drawing.figure = before;
        } else if let [around @ .., _] = &cycle.nodes[..] {
            story.step_around(around, Mark::Rejected, story.reason(cycle));
        }
    }
    story.explanation.set_count("edges cut", cut.edges.len() as u64);
    for &edge in &cut.edge_numbers {
        let [from, to] = graph.ends()[edge as usize].map(|node| &names[node]);
        let weight = graph.is_weighted().then(|| format!(" ({})", graph.weight(graph.units(edge))));
        let line = format!("{from}{}{to}{}", story.arrow(), weight.unwrap_or_default());
        story.explanation.add_answer([line]);
    }
    story.explanation.add_answer([format!("Cost: {}", cut.cost)]);
    cut.edge_numbers.iter().for_each(|&edge| story.drawing.mark_edge(edge, Mark::Rejected));
    story.explanation.steps_left_out += (cut.edges.len() - cycles.len()) as u64;

    if cut.edges.is_empty() {
        return Ok(story.finish(["There is no cycle, so nothing needs cutting.".into()]));
    }
    let left =
        if graph.is_directed() { "every other edge points down" } else { "a forest remains" };
    let edges = counted(cut.edges.len(), "edge");
    let outcome = format!("Cut {edges} at a cost of {}, and {left}.", cut.cost);
    let proof = if !cut.optimal {
        format!("It is not proven cheapest; no cut costs less than {}.", cut.lower_bound)
    } else if cycles.len() == cut.edges.len() && prove_cheapest(graph, &cycles) {
        "No cut costs less: no edge serves two of these cycles, and each loses its cheapest.".into()
    } else if graph.is_directed() {
        "No cut costs less: the lower bound of the search reaches this cost.".into()
    } else {
        "No cut costs less: no forest is heavier.".into()
    };
    Ok(story.finish([outcome, proof]))
}

/// Rows in which the drawn edges point down, but for those of `cut`.
fn layers_without(cut: &Cut, mut drawing: Drawing, control: &Control) -> Result<Layout> {
    cut.edge_numbers.iter().for_each(|&edge| drawing.mark_edge(edge, Mark::Rejected));
    let kept = drawing.figure.edges.iter().filter(|edge| edge.mark != Mark::Rejected);
    let ends = kept.map(|edge| [edge.from as Node, edge.to as Node]).collect();
    let nodes = drawing.nodes.len();
    match graph::layers(&Graph::directed(nodes, ends)?, First::Source, control)? {
        Layers::Layers(layers) => {
            Ok(Layout::Levels(layers.labels(nodes).into_iter().map(|row| row as usize).collect()))
        }
        Layers::Cycle(_) => Err(foreign_cut()),
    }
}

fn foreign_cut() -> Error {
    Error::invalid("this cut is not one of this graph")
}

/// A cut edge, and the shortest way back from its head over edges that stay, if there is one.
struct Cycle {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
}

/// The graph without the cut.
struct Rest<'a> {
    whole: &'a Graph,
    graph: Graph,
    /// The number that each of its edges has in the whole.
    numbers: Vec<Edge>,
}

impl<'a> Rest<'a> {
    fn of(whole: &'a Graph, cut: &Cut) -> Result<Self> {
        let ends_of = |&edge: &Edge| whole.ends().get(edge as usize);
        if !cut.edge_numbers.iter().map(ends_of).eq(cut.edges.iter().map(Some)) {
            return Err(foreign_cut());
        }
        let stays = |edge: &Edge| cut.edge_numbers.binary_search(edge).is_err();
        let numbers: Vec<_> = (0..whole.edge_count() as Edge).filter(stays).collect();
        let ends = numbers.iter().map(|&edge| whole.ends()[edge as usize]).collect();
        let direction =
            if whole.is_directed() { Direction::Directed } else { Direction::Undirected };
        Ok(Self { whole, graph: Graph::build(direction, whole.node_count(), ends), numbers })
    }

    fn cycle(&self, edge: Edge, control: &Control) -> Result<Cycle> {
        let [tail, head] = self.whole.ends()[edge as usize];
        let back = graph::path(&self.graph, head, tail, control)?.path.unwrap_or_default();
        let along = edges_along(&self.graph, &back).into_iter();
        let edges = [edge].into_iter().chain(along.map(|edge| self.numbers[edge as usize]));
        Ok(Cycle { nodes: [&[tail], &back[..]].concat(), edges: edges.collect() })
    }
}

impl Story<'_> {
    fn reason(&self, Cycle { nodes, edges }: &Cycle) -> String {
        let edge = self.spelled_edge(edges[0]);
        match nodes.len() {
            1 => format!(
                "Cut {edge}. It closes no cycle, but the budget ran out before that showed."
            ),
            2 => format!("Cut {edge}, which is a cycle by itself."),
            _ => {
                format!("Cut {edge}, which closes the cycle {}.", self.joined(nodes, self.arrow()))
            }
        }
    }
}

/// Whether the `cycles` are a proof that a reader can check at a glance.
fn prove_cheapest(graph: &Graph, cycles: &[Cycle]) -> bool {
    let mut seen = HashSet::default();
    cycles.iter().all(|Cycle { edges, .. }| {
        edges.iter().all(|&edge| seen.insert(edge) && graph.units(edge) >= graph.units(edges[0]))
    })
}
