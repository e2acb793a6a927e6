//! The search for a shortest path.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::{LISTED, Story, counted, edges_along, shortened};
use crate::graph::path::{PathStep, from_starts};
use crate::graph::{self, Edge, Graph, Names, Node, Path, Units};
use crate::picture::{Explanation, Figure, Item, Layout, Mark, limits};
use crate::{Control, Result};

/// A node is settled at its distance, and its edges improve the distances of others.
struct Turn {
    node: Node,
    distance: Units,
    improved: Vec<(Edge, Node, Units)>,
}

/// The queue and the distances at every step of a search from the start, and the [`graph::path`].
pub fn path(
    graph: &Graph,
    names: &Names,
    from: Node,
    to: Node,
    control: &Control,
) -> Result<Explanation> {
    path_between(graph, names, &[from], &[to], control)
}

/// As [`path`], for [`graph::path_between`].
pub fn path_between(
    graph: &Graph,
    names: &Names,
    starts: &[Node],
    goals: &[Node],
    control: &Control,
) -> Result<Explanation> {
    let (mut turns, mut left_out) = (Vec::<Turn>::new(), 0);
    let mut distances = vec![None; graph.node_count()];
    let found = graph::path_between(graph, starts, goals, control)?;
    from_starts(graph, starts, goals, control, &mut |step| match step {
        PathStep::Settle(node, distance) => {
            distances[node as usize] = Some(distance);
            match turns.len() < limits::STEPS {
                true => turns.push(Turn { node, distance, improved: Vec::new() }),
                false => left_out += 1,
            }
        }
        PathStep::Improve(place, distance) => {
            if let Some(Turn { node, improved, .. }) = turns.last_mut().filter(|_| left_out == 0) {
                improved.push((
                    graph.edges_from(*node)[place],
                    graph.neighbors(*node)[place],
                    distance,
                ));
            }
        }
    })?;
    let Path { path, length, reachable } = found;
    let edges = edges_along(graph, path.as_deref().unwrap_or_default());
    let key_nodes = goals.iter().take(LISTED).chain(&reachable).copied();
    let mut story = Story::new("Shortest path", graph, names, edges.iter().copied(), key_nodes)?;
    if graph.is_weighted() {
        story.drawing.figure.layout = Layout::Spread;
    } else {
        story.in_rows(
            &graph::bfs(graph, starts.to_vec())?.levels,
            |row| format!("Level {row}"),
            "Not reached",
        );
    }
    story.legend(&[
        (Mark::Waiting, "in the queue"),
        (Mark::Active, "taken now"),
        (Mark::Done, "its distance is final"),
        (Mark::Chosen, "a shortest way"),
    ]);
    let plain = story.drawing.clone();
    story.settle_in_turn(&turns, goals);
    story.explanation.steps_left_out += left_out;

    story.drawing = plain;
    for node in story.drawing.nodes.clone() {
        if let Some(distance) = distances[node as usize] {
            story.drawing.mark_node(node, Mark::Done);
            story.drawing.annotate(node, graph.weight(distance));
        }
    }
    story.choose(&edges);
    let summary = match path.zip(length) {
        Some((path, length)) => format!("Length {length}: {}", story.joined(&path, story.arrow())),
        None => format!(
            "There is no path: no edge leaves the {} reached.",
            counted(reachable.len(), "node")
        ),
    };
    Ok(story.finish([summary, "With each node: its distance from the start.".into()]))
}

impl Story<'_> {
    fn settle_in_turn(&mut self, turns: &[Turn], goals: &[Node]) {
        let (graph, names) = (self.graph, self.names);
        // Ties are taken by node from a heap, and by arrival from a plain queue.
        let (mut queue, mut best) = (BTreeSet::new(), HashMap::default());
        for &Turn { node, distance, ref improved } in turns {
            // A start was never queued here.
            best.get(&node).map(|(entry, _)| queue.remove(entry));
            self.drawing.mark_node(node, Mark::Done);
            self.drawing.annotate(node, graph.weight(distance));
            for &(edge, next, distance) in improved {
                let entry = (distance, if graph.is_weighted() { 0 } else { best.len() }, next);
                if let Some((old_entry, old_edge)) = best.insert(next, (entry, edge)) {
                    queue.remove(&old_entry);
                    self.drawing.mark_edge(old_edge, Mark::Plain);
                }
                queue.insert(entry);
                self.drawing.mark_edge(edge, Mark::Chosen);
                self.drawing.mark_node(next, Mark::Waiting);
                self.drawing.annotate(next, graph.weight(distance));
            }
            self.step(Some(node), |_| {
                let with_distance = |(_, next, distance): (Edge, Node, Units)| {
                    Item::new(format!("{} at {}", &names[next], graph.weight(distance)))
                };
                let better: Vec<_> = shortened(improved, LISTED, with_distance)
                    .into_iter()
                    .map(|item| item.label)
                    .collect();
                let outcome = match better.is_empty() {
                    _ if goals.contains(&node) => "It is the goal.".into(),
                    true => "It brings nothing nearer.".into(),
                    false => format!("It reaches {}.", better.join(", ")),
                };
                let front = queue.iter().take(LISTED);
                let boxes = front.map(|&(distance, _, next)| {
                    Item::new(&names[next]).note(graph.weight(distance))
                });
                let more = (queue.len() > LISTED)
                    .then(|| Item::new(format!("({} more)", queue.len() - LISTED)));
                let caption = format!(
                    "Take {}, at distance {}. {outcome}",
                    &names[node],
                    graph.weight(distance)
                );
                (caption, vec![("Queue, nearest first", Figure::sequence(boxes.chain(more)))])
            });
        }
    }
}
