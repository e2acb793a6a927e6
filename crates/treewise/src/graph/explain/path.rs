//! The search for a shortest path.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::{LISTED, Story, counted, edges_along, front};
use crate::graph::path::{PathStep, from_starts};
use crate::graph::{self, Edge, Graph, Names, Node, Path, Units};
use crate::picture::{Explanation, Item, Layout, Mark, limits};
use crate::{Control, Result};

const PSEUDOCODE: [&str; 7] = [
    "queue the start, at distance 0",
    "while the queue is not empty:",
    "  take the nearest node u",
    "  if u is the goal: stop",
    "  for each edge u → v:",
    "    if that is a shorter way: queue v",
    "    else: pass",
];

/// A node is settled at its distance, and its edges improve the distances of others.
struct Turn {
    node: Node,
    distance: Units,
    improved: Vec<(Edge, Node, Units)>,
}

/// The queue and the distances at every step of a search from the start, and the [`graph::path`].
///
/// # Errors
/// As `graph::path`, and if `names` are not those of the nodes.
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
///
/// # Errors
/// As `path`.
pub fn path_between(
    graph: &Graph,
    names: &Names,
    starts: &[Node],
    goals: &[Node],
    control: &Control,
) -> Result<Explanation> {
    let (mut turns, mut left_out) = (Vec::<Turn>::new(), false);
    let (mut settled, mut examined, mut last_edges) = (0, 0, 0);
    let mut distances = vec![None; graph.node_count()];
    let found = graph::path_between(graph, starts, goals, control)?;
    from_starts(graph, starts, goals, control, &mut |step| match step {
        PathStep::Settle(node, distance) => {
            distances[node as usize] = Some(distance);
            left_out = settled + examined >= limits::STEPS as u64;
            last_edges = graph.neighbors(node).len() as u64;
            (settled, examined) = (settled + 1, examined + last_edges);
            turns.extend((!left_out).then(|| Turn { node, distance, improved: Vec::new() }));
        }
        PathStep::Improve(place, distance) => {
            if let Some(Turn { node, improved, .. }) = turns.last_mut().filter(|_| !left_out) {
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
    story.pseudocode(&PSEUDOCODE);
    story.settle_in_turn(&turns, starts, goals);
    // The edges of the goal are not looked at.
    examined -= if path.is_some() { last_edges } else { 0 };
    let told = story.explanation.set_count("nodes", settled).set_count("edges", examined);
    told.steps_left_out = (1 + settled + examined).saturating_sub(told.steps.len() as u64);

    story.drawing = plain;
    for node in story.drawing.nodes.clone() {
        if let Some(distance) = distances[node as usize] {
            story.drawing.mark_node(node, Mark::Done);
            story.drawing.annotate(node, graph.weight(distance));
        }
    }
    story.choose(&edges);
    let summary = match path.zip(length) {
        Some((path, length)) => {
            story.answer(format_args!("Length {length}: "), &path, story.arrow());
            format!("A shortest path has length {length}.")
        }
        None => {
            story.answer("No path. Reached: ", &reachable, ", ");
            let reached = counted(reachable.len(), "node");
            format!("There is no path: no edge leaves the {reached} reached.")
        }
    };
    Ok(story.finish([summary, "With each node: its distance from the start.".into()]))
}

impl Story<'_> {
    fn settle_in_turn(&mut self, turns: &[Turn], starts: &[Node], goals: &[Node]) {
        let (graph, names) = (self.graph, self.names);
        let mut queue = Queue { by_arrival: !graph.is_weighted(), ..Queue::default() };
        let rows = |queue: &Queue| {
            let item =
                |&(distance, _, node): &Entry| Item::new(&names[node]).note(graph.weight(distance));
            vec![("Queue, nearest first", front(queue.waiting.iter().map(item)))]
        };
        starts.iter().for_each(|&start| self.enqueue(&mut queue, None, start, 0));
        self.explanation.line(1).count("nodes", 0).count("edges", 0);
        self.step(None, |story| {
            (format!("Start with {} in the queue.", story.joined(starts, ", ")), rows(&queue))
        });
        for &Turn { node, distance, ref improved } in turns {
            queue.best.get(&node).map(|(entry, _)| queue.waiting.remove(entry));
            self.drawing.mark_node(node, Mark::Done);
            let is_goal = goals.contains(&node);
            self.explanation.line(if is_goal { 4 } else { 3 }).count("nodes", 1);
            self.step(Some(node), |_| {
                let (name, distance) = (&names[node], graph.weight(distance));
                let outcome = if is_goal { "It is the goal." } else { "No way to it is shorter." };
                (format!("Take {name}, at distance {distance}. {outcome}"), rows(&queue))
            });
            let mut improved = improved.iter().peekable();
            for (edge, next) in graph.arcs(node).filter(|_| !is_goal) {
                let known = queue.best.get(&next).map(|&((known, ..), _)| graph.weight(known));
                let better = improved.next_if(|&&(better, ..)| better == edge);
                if let Some(&(_, _, distance)) = better {
                    self.enqueue(&mut queue, Some(edge), next, distance);
                }
                self.explanation.line(if better.is_some() { 6 } else { 7 }).count("edges", 1);
                self.step_along(edge, node, |story| {
                    let (name, way) = (&names[next], graph.weight(distance + graph.units(edge)));
                    let outcome = match (better, known) {
                        (Some(_), None) => "the first way to it".into(),
                        (Some(_), Some(known)) => format!("shorter than {known}"),
                        (None, Some(known)) => format!("no shorter than {known}"),
                        (None, None) => "too far to matter".into(),
                    };
                    let edge = story.followed(edge, next);
                    (format!("{edge} reaches {name} at {way}: {outcome}."), rows(&queue))
                });
            }
        }
    }

    fn enqueue(&mut self, queue: &mut Queue, edge: Option<Edge>, node: Node, distance: Units) {
        let entry = (distance, if queue.by_arrival { queue.best.len() } else { 0 }, node);
        if let Some((old_entry, old_edge)) = queue.best.insert(node, (entry, edge)) {
            queue.waiting.remove(&old_entry);
            old_edge.into_iter().for_each(|edge| self.drawing.mark_edge(edge, Mark::Plain));
        }
        queue.waiting.insert(entry);
        edge.into_iter().for_each(|edge| self.drawing.mark_edge(edge, Mark::Chosen));
        self.drawing.mark_node(node, Mark::Waiting);
        self.drawing.annotate(node, self.graph.weight(distance));
    }
}

/// A distance, what breaks its ties, and the node.
type Entry = (Units, usize, Node);

/// The search's queue, kept up from its steps.
#[derive(Default)]
struct Queue {
    /// Ties are taken by arrival from a plain queue, and by node from a heap.
    by_arrival: bool,
    waiting: BTreeSet<Entry>,
    /// The last entry of each node reached, and the edge that gave it.
    best: HashMap<Node, (Entry, Option<Edge>)>,
}
