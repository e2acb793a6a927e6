//! Chains of edges as reasons: those that make an edge needless, and those that break a rule.

use super::{LISTED, Story, edges_along};
use crate::graph::drawing::Drawing;
use crate::graph::{self, Check, Direction, Edge, Graph, Names, Node, Reduction, Violation};
use crate::picture::{Explanation, Mark, counted};
use crate::{Control, Error, Result};

/// For each edge that `found` drops, the path that implies it; then the graph without them.
/// `found` is what [`graph::reduce`] said about this graph.
///
/// # Errors
/// If `found` or `names` are not those of this graph, or if `control` stops it.
pub fn reduce(
    graph: &Graph,
    names: &Names,
    found: &Reduction,
    control: &Control,
) -> Result<Explanation> {
    let ends_of = |&edge: &Edge| graph.ends().get(edge as usize);
    if !found.edge_numbers.iter().map(ends_of).eq(found.edges.iter().map(Some)) {
        return Err(Error::invalid("this reduction is not one of this graph"));
    }
    let reduced = Graph::build(Direction::Directed, graph.node_count(), found.edges.clone());
    let dropped = (0..graph.edge_count() as Edge)
        .filter(|edge| found.edge_numbers.binary_search(edge).is_err());
    let mut detours = Vec::new();
    for edge in dropped.take(if Drawing::fits_whole(graph) { usize::MAX } else { LISTED }) {
        let [from, to] = graph.ends()[edge as usize];
        let nodes = graph::path(&reduced, from, to, control)?.path.unwrap_or_default();
        let along =
            edges_along(&reduced, &nodes).into_iter().map(|kept| found.edge_numbers[kept as usize]);
        detours.push((edge, Vec::from_iter(along), nodes));
    }
    let key_edges = detours.iter().flat_map(|(edge, along, _)| along.iter().chain([edge])).copied();
    let mut story = Story::new("Transitive reduction", graph, names, key_edges, [])?;
    story.pseudocode(&[
        "for each edge a → b:",
        "  if other edges lead from a to b:",
        "    drop it",
    ]);
    story.legend(&[(Mark::Rejected, "dropped"), (Mark::Chosen, "the path that implies it")]);
    for (edge, along, nodes) in &detours {
        let before = story.drawing.clone();
        story.choose(along);
        story.drawing.mark_edge(*edge, Mark::Rejected);
        story.explanation.line(3).count("edges dropped", 1);
        story.step(nodes.first().copied(), |story| {
            let reason = match nodes.len() {
                1 => "another cycle passes there".into(),
                2 => "it is there twice".into(),
                _ => format!("{} implies it", story.joined(nodes, story.arrow())),
            };
            (format!("Drop {}: {reason}.", story.spelled_edge(*edge)), vec![])
        });
        story.drawing = before;
        story.drawing.mark_edge(*edge, Mark::Hidden);
    }
    let (all, kept) = (graph.edge_count(), found.edges.len());
    story.explanation.set_count("edges dropped", (all - kept) as u64).steps_left_out +=
        (all - kept - detours.len()) as u64;
    found.edges.iter().for_each(|ends| story.answer("", ends, story.arrow()));
    story.drawing = Drawing::new(&reduced, names, 0..kept as Edge, []);
    story.explanation.notes.retain(|note| !note.starts_with("Drawn:"));
    story.explanation.notes.extend(story.drawing.note.clone());
    Ok(story
        .finish([format!("{kept} of {} reach all that they did together.", counted(all, "edge"))]))
}

/// The chain that breaks each rule. `found` is what [`graph::check`] or a baseline said about this
/// graph.
///
/// # Errors
/// If `found` or `names` are not those of this graph.
pub fn check(graph: &Graph, names: &Names, found: &Check) -> Result<Explanation> {
    let steps = |broken: &Violation| {
        let along = broken.chain.windows(2).map(|step| [step[0], step[1]]);
        Vec::from_iter(along.chain(broken.culprits.iter().copied()))
    };
    let mut ends = Vec::from_iter(found.broken.iter().flat_map(steps));
    graph.check_nodes(ends.as_flattened())?;
    names.check_for(graph)?;
    ends.sort_unstable();
    ends.dedup();
    // Among all the edges of a large project, the chains would be lost.
    let (chains, chain_names, numbers) = if graph.edge_count() <= 3 * LISTED || ends.is_empty() {
        (graph.clone(), names.clone(), Vec::from_iter(graph.nodes()))
    } else {
        let mut nodes = ends.as_flattened().to_vec();
        nodes.sort_unstable();
        nodes.dedup();
        let ends = ends.iter().map(|ends| ends.map(|node| renumbered(&nodes, node))).collect();
        (
            Graph::build(Direction::Directed, nodes.len(), ends),
            nodes.iter().map(|&node| &names[node]).collect(),
            nodes,
        )
    };
    let found = found.clone().map(|node| renumbered(&numbers, node));
    let key_edges = found.broken.iter().flat_map(|broken| edges_along(&chains, &broken.chain));
    let mut story = Story::new("Rules", &chains, &chain_names, key_edges, chains.nodes())?;
    story.pseudocode(&[
        "for each name in a rule:",
        "  search breadth-first from its nodes",
        "  report each forbidden name reached",
    ]);
    story.legend(&[(Mark::Chosen, "a forbidden chain")]);
    if found.broken.iter().any(|broken| !broken.culprits.is_empty()) {
        story.legend(&[(Mark::Rejected, "new, and to be removed")]);
    }
    for Violation { from, to, chain, culprits, .. } in &found.broken {
        story.choose(&edges_along(&chains, chain));
        story.answer(format_args!("{from} must not reach {to}: "), chain, story.arrow());
        for ends in culprits {
            edges_along(&chains, ends)
                .into_iter()
                .for_each(|edge| story.drawing.mark_edge(edge, Mark::Rejected));
            story.answer("Remove: ", ends, story.arrow());
        }
        story.explanation.line(3).count("chains", 1);
        story.step(chain.first().copied(), |story| {
            (
                format!("{from} must not reach {to}, but {}.", story.joined(chain, story.arrow())),
                vec![],
            )
        });
    }
    Ok(story.finish([match found.broken.len() {
        0 => "No broken rule to report.".into(),
        count => format!("{} of names that a rule keeps apart.", counted(count, "broken pair")),
    }]))
}

/// The place of `node` among the sorted `nodes`.
fn renumbered(nodes: &[Node], node: Node) -> Node {
    nodes.partition_point(|&other| other < node) as Node
}
