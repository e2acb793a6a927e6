//! Which edges a postman repeats, and why.

use super::{POSTMAN, Story, counted, obstacle};
use crate::graph::euler::Degrees;
use crate::graph::postman::{self, Postman, Walk};
use crate::graph::{Edge, Graph, Names, Node, Units};
use crate::picture::{Explanation, Mark, limits};
use crate::{Control, Result};

/// The degrees against the conditions, the paths that [`postman::walk`] repeats to meet them, and
/// the walk numbered or why there is none.
///
/// # Errors
/// As `postman::walk`, and if `names` are not those of the nodes.
pub fn postman(
    graph: &Graph,
    names: &Names,
    start: Option<Node>,
    control: &Control,
) -> Result<Explanation> {
    const METHOD: (&str, &[&str]) = ("Postman's walk", &POSTMAN);
    let found = match postman::walk(graph, start, control)? {
        Postman::Walk(walk) => walk,
        Postman::Impossible(found) => return obstacle(METHOD, "walk", graph, names, found),
    };
    let mut story = Story::of_route(METHOD, graph, names, found.edges.iter().copied(), [])?;
    story.legend(&[(Mark::Chosen, "repeated"), (Mark::Active, "where the walk is")]);
    let plain = story.drawing.clone();
    story.explanation.line(3);
    story.repeat_paths(&found);
    let Walk { walk, length, edges, repeated, repeated_length, .. } = found;
    repeated.iter().for_each(|repeat| story.drawing.mark_edge(repeat.edge, Mark::Chosen));

    let mut so_far = 0;
    for (index, (&edge, ends)) in edges.iter().zip(walk.windows(2)).enumerate() {
        so_far += graph.units(edge);
        story.number(edge, ends[0], index + 1);
        story.explanation.line(4).count("edges walked", 1);
        story.step_along(edge, ends[1], |_| {
            let again = if edges[..index].contains(&edge) { " again" } else { "" };
            let (from, to, so_far) = (&names[ends[0]], &names[ends[1]], graph.weight(so_far));
            (format!("Walk {from} → {to}{again}. The length so far is {so_far}."), vec![])
        });
    }
    story.drawing.figure.nodes = plain.figure.nodes;
    let once = graph.weight((0..graph.edge_count() as Edge).map(|edge| graph.units(edge)).sum());
    let sum = match repeated.len() {
        0 => format!("Length {length}, with no edge repeated."),
        count => format!(
            "Length {length}: {once} for every edge once, and {repeated_length} for repeating {}. \
             No shorter repeats even out the degrees.",
            counted(count, "edge")
        ),
    };
    story.answer("", &walk, " → ");
    for repeat in &repeated {
        let lead = format!("{} times: ", repeat.times);
        story.answer(lead, &graph.ends()[repeat.edge as usize], story.arrow());
    }
    let key =
        graph.is_weighted().then(|| "Badges number the steps; beside them are lengths.".into());
    Ok(story.finish([sum].into_iter().chain(key)))
}

impl Story<'_> {
    /// Splits the repeats into paths, each of which mends the degrees at its two ends.
    fn repeat_paths(&mut self, walk: &Walk) {
        let (graph, names, degrees) = (self.graph, self.names, Degrees::of(self.graph));
        let mut extra = vec![0; graph.edge_count()];
        walk.repeated.iter().for_each(|repeat| extra[repeat.edge as usize] = repeat.times - 1);
        // How many paths have yet to start at each node or, if negative, to end there.
        let surplus = |node| match graph.is_directed() {
            true => i64::from(degrees.entering(node)) - i64::from(degrees.leaving(node)),
            false => i64::from(!degrees.is_even(node)),
        };
        let mut lacks: Vec<i64> = graph.nodes().map(surplus).collect();
        let ending = if graph.is_directed() { -1 } else { 1 };
        for first in self.drawing.nodes.clone() {
            while lacks[first as usize] > 0 && self.explanation.steps.len() < limits::STEPS / 2 {
                lacks[first as usize] -= 1;
                let (mut path, mut last, mut units): (_, _, Units) = (vec![first], first, 0);
                while lacks[last as usize].signum() != ending {
                    let onward = graph.arcs(last).find(|&(edge, _)| extra[edge as usize] > 0);
                    let (edge, to) = onward.expect("the repeats even out every node");
                    extra[edge as usize] -= 1;
                    self.drawing.mark_edge(edge, Mark::Chosen);
                    path.push(to);
                    (last, units) = (to, units + graph.units(edge));
                }
                lacks[last as usize] -= ending;
                for node in [first, last].into_iter().filter(|&node| lacks[node as usize] == 0) {
                    self.drawing.mark_node(node, Mark::Plain);
                }
                self.step(None, |story| {
                    let (path, length) = (story.joined(&path, story.arrow()), graph.weight(units));
                    let (first, last) = (&names[first], &names[last]);
                    let effect = match graph.is_directed() {
                        true => format!(
                            "That gives {first} one more way out and {last} one more way in."
                        ),
                        false => format!("That makes {first} and {last} even."),
                    };
                    (format!("Repeat {path}, of length {length}. {effect}"), vec![])
                });
            }
        }
    }
}
