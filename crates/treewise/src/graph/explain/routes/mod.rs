//! Cuts, Euler trails and postman walks.

mod cut;
mod euler;
#[cfg(feature = "readers")]
mod map;
mod postman;
#[cfg(feature = "readers")]
mod streets;

pub use cut::cut;
pub use euler::euler;
pub use postman::postman;
#[cfg(feature = "readers")]
pub use streets::route;

use super::{Story, counted};
use crate::Result;
use crate::graph::euler::{Degrees, Obstacle};
use crate::graph::{Edge, Graph, Names, Node};
use crate::picture::{Explanation, Layout, Mark, Scene, Table, limits};

/// How much of a route is drawn in a graph too large to draw whole.
const DRAWN_STEPS: usize = 40;

const EULER: [&str; 6] = [
    "check the degree of each node",
    "put the start on the stack",
    "while the stack is not empty:",
    "  if its top has an unused edge:",
    "    take it, and stack its other end",
    "  else: move the top to the trail's front",
];

const POSTMAN: [&str; 4] = [
    "check the degree of each node",
    "pair the uneven nodes as cheaply as can be",
    "  repeat a shortest path for each pair",
    "walk an Euler circuit over all that",
];

impl<'a> Story<'a> {
    /// Spreads the graph out, and begins with each node's degree against the condition for a
    /// closed route.
    fn of_route(
        (title, pseudocode): (&str, &[&str]),
        graph: &'a Graph,
        names: &'a Names,
        key_edges: impl IntoIterator<Item = Edge>,
        key_nodes: impl IntoIterator<Item = Node>,
    ) -> Result<Self> {
        let key_edges = key_edges.into_iter().take(DRAWN_STEPS);
        let mut story = Self::new(title, graph, names, key_edges, key_nodes)?;
        story.drawing.figure.layout = Layout::Spread;
        story.pseudocode(pseudocode);
        let degrees = Degrees::of(graph);
        let (header, uneven, condition): (&[&str], _, _) = match graph.is_directed() {
            true => (&["Node", "In", "Out"], "in and out differ", "as many edges in as out"),
            false => (&["Node", "Degree"], "odd degree", "an even degree"),
        };
        story.legend(&[(Mark::Waiting, uneven)]);
        let mut table = Table::new(header);
        for node in story.drawing.nodes.clone() {
            let mark = if degrees.is_even(node) { Mark::Plain } else { Mark::Waiting };
            let (entering, leaving) = (degrees.entering(node), degrees.leaving(node));
            let cells = [names[node].to_owned(), entering.to_string(), leaving.to_string()];
            table.add_row(mark, &cells[..header.len()]);
            story.drawing.mark_node(node, mark);
            match graph.is_directed() {
                true => story.drawing.annotate(node, format_args!("{entering} in, {leaving} out")),
                false => story.drawing.annotate(node, format_args!("degree {leaving}")),
            }
        }
        let lacking: Vec<_> = graph.nodes().filter(|&node| !degrees.is_even(node)).collect();
        let finding = match lacking.len() {
            0 => "Every node has.".into(),
            1 => format!("One node does not: {}.", &names[lacking[0]]),
            count => {
                format!("{} do not: {}.", counted(count, "node"), story.joined(&lacking, ", "))
            }
        };
        let caption = format!(
            "To take each edge once and return, every node must have {condition}. {finding}"
        );
        let scene = Scene::new().backdrop("", story.drawing.figure.clone()).with("Degrees", table);
        story.explanation.line(1).count("edges walked", 0).step(|| (caption, scene));
        Ok(story)
    }

    /// Adds the number of a step to `edge`, which it takes from the node `from`. An edge that is
    /// taken only one way shows which.
    fn number(&mut self, edge: Edge, from: Node, step: usize) {
        let place = self.drawing.place(from);
        let (Some(drawn), Some(from)) = (self.drawing.edge(edge), place) else { return };
        if drawn.number.is_empty() {
            if drawn.from != from {
                (drawn.from, drawn.to) = (drawn.to, drawn.from);
            }
            (drawn.number, drawn.arrow) = (step.to_string(), true);
        } else if drawn.number.len() < limits::LABEL_WIDTH / 4 {
            drawn.number += &format!(", {step}");
            drawn.arrow &= drawn.from == from;
        } else if !drawn.number.ends_with('…') {
            drawn.number += ", …";
        }
    }

    fn number_all(&mut self, nodes: &[Node], edges: &[Edge]) {
        (1..)
            .zip(nodes)
            .zip(edges)
            .for_each(|((step, &from), &edge)| self.number(edge, from, step));
    }
}

/// Draws the nodes that rule out a `route`, with their edges.
fn obstacle(
    method: (&str, &[&str]),
    route: &str,
    graph: &Graph,
    names: &Names,
    obstacle: Obstacle,
) -> Result<Explanation> {
    let mut blamed = Vec::new();
    obstacle.clone().map(|node| blamed.push(node));
    let around = blamed
        .iter()
        .flat_map(|&node| [node].into_iter().chain(graph.neighbors(node).iter().copied().take(4)));
    let mut story = Story::of_route(method, graph, names, [], around)?;
    match obstacle {
        Obstacle::IsolatedEnd { .. } => story.legend(&[(Mark::Rejected, "cannot be the end")]),
        Obstacle::Disconnected { .. } | Obstacle::Exclusive { .. } => {
            story.legend(&[(Mark::Rejected, "no way between")])
        }
        Obstacle::WrongStart { .. } | Obstacle::IsolatedStart { .. } => {
            story.legend(&[(Mark::Rejected, "cannot be the start")]);
            blamed.truncate(1);
        }
        // The degrees are marked already.
        Obstacle::OddDegrees { .. } | Obstacle::Unbalanced { .. } => blamed.clear(),
    }
    blamed.iter().for_each(|&node| story.drawing.mark_node(node, Mark::Rejected));
    story.explanation.add_answer([format!("No {route}: {}", obstacle.map(|node| &names[node]))]);
    Ok(story.finish([format!("There is no {route} over every edge.")]))
}
