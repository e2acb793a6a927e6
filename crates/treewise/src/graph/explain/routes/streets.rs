//! A walk over streets: on their map, or else on a drawing of their graph.

use super::super::{Story, counted};
use super::{DRAWN_STEPS, map, postman};
use crate::graph::Edge;
use crate::graph::postman::{Options, Postman, Walk, Way};
use crate::graph::streets::Streets;
use crate::picture::{Explanation, Layout, Mark};
use crate::{Control, Result};

pub(super) const TITLE: &str = "Postman's walk";
pub(super) const METHOD: [&str; 4] = [
    "find the edges that must be covered",
    "add the cheapest passes that connect them",
    "  and let every node be left again",
    "walk an Euler trail over all that",
];

/// What [`postman::route`](crate::graph::postman::route) `found` on `streets` under `options`. With
/// coordinates it is a map of any size, on which the steps play the whole walk.
///
/// # Errors
/// If `control` stops it.
pub fn route(
    streets: &Streets,
    options: &Options,
    found: &Postman,
    control: &Control,
) -> Result<Explanation> {
    let Streets { graph, names, .. } = streets;
    if streets.is_plain() && *options == (Options { start: options.start, ..Options::default() }) {
        return postman(graph, names, options.start, control);
    }
    let mut explanation = match &streets.geometry {
        Some(geometry) => map::draw(streets, geometry, options, found, control)?,
        None => on_graph(streets, found)?,
    };
    match found {
        Postman::Impossible(obstacle) => {
            explanation.summary.push("There is no walk over every required edge.".into());
            explanation
                .add_answer([format!("No walk: {}", obstacle.clone().map(|node| &names[node]))]);
        }
        Postman::Walk(walk) => {
            explanation.summary.extend(summary(walk));
            let nodes: Vec<_> = walk.walk.iter().map(|&node| &names[node]).collect();
            explanation.add_answer([nodes.join(" → ")]);
        }
    }
    Ok(explanation)
}

fn summary(walk: &Walk) -> impl Iterator<Item = String> {
    let Walk { length, repeated_length, lower_bound, left_out, left_out_length, .. } = walk;
    let (repeats, turns) = (counted(walk.repeated.len(), "edge"), counted(walk.u_turns, "U-turn"));
    let figures =
        format!("Length {length}, of which {repeated_length} is for repeating {repeats}; {turns}.");
    let proof = match walk.optimal {
        true => "No walk is shorter.".into(),
        false => format!("No walk is shorter than {lower_bound}."),
    };
    let rest = (!left_out.is_empty()).then(|| {
        format!("Out of reach: {}, of length {left_out_length}.", counted(left_out.len(), "edge"))
    });
    [figures, proof].into_iter().chain(rest)
}

fn on_graph(streets: &Streets, found: &Postman) -> Result<Explanation> {
    let (Streets { graph, names, .. }, network) = (streets, streets.network());
    let mut blamed = Vec::new();
    let edges = match found {
        Postman::Walk(walk) => &walk.edges[..],
        Postman::Impossible(obstacle) => {
            obstacle.clone().map(|node| blamed.push(node));
            &[]
        }
    };
    let mut story =
        Story::new(TITLE, graph, names, edges.iter().copied().take(DRAWN_STEPS), blamed.clone())?;
    story.drawing.figure.layout = Layout::Spread;
    story.pseudocode(&METHOD);
    story.legend(&[
        (Mark::Unvisited, "optional"),
        (Mark::Chosen, "repeated"),
        (Mark::Rejected, "out of reach"),
        (Mark::Active, "where the walk is"),
    ]);
    for edge in 0..graph.edge_count() as Edge {
        let Some(drawn) = story.drawing.edge(edge) else { continue };
        drawn.arrow = network.way(edge) != Way::Both;
        match network.way(edge) {
            Way::Closed => drawn.mark = Mark::Hidden,
            Way::Backward => (drawn.from, drawn.to) = (drawn.to, drawn.from),
            _ => {}
        }
        if drawn.mark != Mark::Hidden && !network.is_required(edge) {
            drawn.mark = Mark::Unvisited;
        }
    }
    blamed.iter().for_each(|&node| story.drawing.mark_node(node, Mark::Rejected));
    let required = network.edges().filter(|&edge| network.is_required(edge)).count();
    story.explanation.line(1).count("edges walked", 0);
    story.step(None, |_| {
        (format!("Cover {}. An arrow marks a one-way edge.", counted(required, "edge")), vec![])
    });
    let Postman::Walk(walk) = found else { return Ok(story.finish([])) };

    walk.left_out.iter().for_each(|&edge| story.drawing.mark_edge(edge, Mark::Rejected));
    walk.repeated.iter().for_each(|repeat| story.drawing.mark_edge(repeat.edge, Mark::Chosen));
    story.explanation.line(2);
    story.step(None, |_| (format!("Repeat {}.", counted(walk.repeated.len(), "edge")), vec![]));
    let mut so_far = 0;
    for (index, (&edge, ends)) in edges.iter().zip(walk.walk.windows(2)).enumerate() {
        so_far += graph.units(edge);
        story.number(edge, ends[0], index + 1);
        story.explanation.line(4).count("edges walked", 1);
        story.step_along(edge, ends[1], |_| {
            let (from, to, so_far) = (&names[ends[0]], &names[ends[1]], graph.weight(so_far));
            (format!("Walk {from} → {to}. The length so far is {so_far}."), vec![])
        });
    }
    Ok(story.finish([]))
}
