//! Breadth-first levels, orders and layers: the algorithms that work through a queue.

use super::{LISTED, Story, counted, edges_around};
use crate::graph::order::{peel, peel_by_key};
use crate::graph::queue::QueueStep;
use crate::graph::{self, Edge, First, Graph, Groups, Layers, Names, Node, Starts, breadth_first};
use crate::picture::{Explanation, Layout, Mark, limits};
use crate::{Control, Observer, Result};

/// One node's turn: it leaves the queue, and lets others in. Seeding is a turn of no node.
#[derive(Default)]
struct Turn {
    taken: Option<Node>,
    /// The edges that let a node in, in the order of `queued`.
    letting_in: Vec<Edge>,
    queued: Vec<Node>,
}

/// The first turns of a run, the count of the others, and the order of all.
struct Turns<'a> {
    graph: &'a Graph,
    first: Vec<Turn>,
    left_out: u64,
    order: Vec<Node>,
    seeding: bool,
    /// How many edges of the node last taken were followed.
    followed: usize,
}

impl<'a> Turns<'a> {
    fn new(graph: &'a Graph) -> Self {
        Self {
            graph,
            first: Vec::new(),
            left_out: 0,
            order: Vec::new(),
            seeding: false,
            followed: 0,
        }
    }
}

impl Observer<QueueStep> for Turns<'_> {
    fn observe(&mut self, step: QueueStep) {
        let was_seeding = std::mem::replace(&mut self.seeding, matches!(step, QueueStep::Seed(_)));
        if matches!(step, QueueStep::Take(_)) || self.seeding && !was_seeding {
            match self.first.len() < limits::STEPS {
                true => self.first.push(Turn::default()),
                false => self.left_out += 1,
            }
        }
        if let QueueStep::Take(node) = step {
            self.order.push(node);
        }
        let Some(turn) = self.first.last_mut().filter(|_| self.left_out == 0) else { return };
        match step {
            QueueStep::Seed(node) => turn.queued.push(node),
            QueueStep::Take(node) => (turn.taken, self.followed) = (Some(node), 0),
            QueueStep::Follow { to, queued } => {
                if let (Some(from), true) = (turn.taken, queued) {
                    turn.letting_in.push(self.graph.edges_from(from)[self.followed]);
                    turn.queued.push(to);
                }
                self.followed += 1;
            }
        }
    }
}

impl Turns<'_> {
    /// The first turns' nodes with the edges that let them in, for a drawing to start with.
    fn key_edges(&self) -> impl Iterator<Item = Edge> {
        self.first.iter().flat_map(|turn| turn.letting_in.iter().copied())
    }
}

impl Story<'_> {
    /// Draws each of `groups` as a row, and the nodes of none below them.
    pub(super) fn in_rows(
        &mut self,
        groups: &Groups,
        row_name: impl Fn(usize) -> String,
        rest: &str,
    ) {
        let labels = groups.labels(self.graph.node_count());
        let rows: Vec<_> = self.drawing.nodes.iter().map(|&node| labels[node as usize]).collect();
        let mut used = rows.clone();
        used.sort_unstable();
        used.dedup();
        let name =
            |&row: &u32| if row == u32::MAX { rest.to_owned() } else { row_name(row as usize) };
        self.drawing.figure.row_names = used.iter().map(name).collect();
        let rows = rows.iter().map(|row| used.partition_point(|other| other < row));
        self.drawing.figure.layout = Layout::Levels(rows.collect());
    }

    /// Moves `turn`'s nodes through the `queue` and marks them.
    fn advance(&mut self, turn: &Turn, queue: &mut Vec<Node>) {
        if let Some(node) = turn.taken {
            queue.retain(|&other| other != node);
            self.drawing.mark_node(node, Mark::Done);
        }
        queue.extend(&turn.queued);
        turn.queued.iter().for_each(|&node| self.drawing.mark_node(node, Mark::Waiting));
    }

    /// Jumps past the turns that were not recorded.
    fn skip_to_end(&mut self, turns: &Turns) {
        self.explanation.steps_left_out += turns.left_out;
        turns.order.iter().for_each(|&node| self.drawing.mark_node(node, Mark::Plain));
    }

    fn listed_rows(&self, groups: &Groups, row_name: impl Fn(usize) -> String) -> Vec<String> {
        let rows = groups.iter().enumerate().take(LISTED);
        let rows =
            rows.map(|(row, nodes)| format!("{}: {}", row_name(row), self.joined(nodes, ", ")));
        rows.chain((groups.len() > LISTED).then(|| format!("And {} more.", groups.len() - LISTED)))
            .collect()
    }
}

/// The queue at every step of [`graph::bfs`], and the levels.
pub fn bfs(graph: &Graph, names: &Names, from: impl Into<Starts>) -> Result<Explanation> {
    let mut turns = Turns::new(graph);
    let levels = breadth_first::observed(graph, from, &mut turns)?.levels;
    let first_nodes = levels.members().iter().copied();
    let mut story =
        Story::new("Breadth-first search", graph, names, turns.key_edges(), first_nodes)?;
    let level = |row| format!("Level {row}");
    story.in_rows(&levels, level, "Not reached");
    story.drawing.mark_all(Mark::Unvisited);
    story.legend(&[
        (Mark::Unvisited, "not reached"),
        (Mark::Waiting, "in the queue"),
        (Mark::Active, "taken now"),
        (Mark::Done, "taken"),
        (Mark::Chosen, "the edge that found a node"),
    ]);
    let mut queue = Vec::new();
    for turn in &turns.first {
        story.advance(turn, &mut queue);
        for &edge in turn.taken.map_or(&[][..], |node| graph.edges_from(node)) {
            let unseen = story.drawing.edge(edge).filter(|drawn| drawn.mark == Mark::Unvisited);
            unseen.into_iter().for_each(|drawn| drawn.mark = Mark::Plain);
        }
        turn.letting_in.iter().for_each(|&edge| story.drawing.mark_edge(edge, Mark::Chosen));
        story.step(turn.taken, |story| {
            let found = story.joined(&turn.queued, ", ");
            let caption = match turn.taken.map(|node| &names[node]) {
                None => format!("Start with {found} in the queue."),
                Some(name) if found.is_empty() => format!("Take {name}. It leads to nothing new."),
                Some(name) => format!("Take {name}, and queue what is new: {found}."),
            };
            (caption, vec![("Queue, front first", story.boxes(&queue))])
        });
    }
    story.skip_to_end(&turns);
    let summary = story.listed_rows(&levels, level);
    Ok(story.finish(summary))
}

/// Kahn's algorithm step by step: [`graph::order`] or, with the rank of each node as its key,
/// [`graph::order_by_key`]. The picture numbers the nodes, or marks the cycle in the way.
pub fn order(
    graph: &Graph,
    names: &Names,
    first: First,
    ranks: Option<&[u32]>,
    control: &Control,
) -> Result<Explanation> {
    kahn(Goal::Order(ranks), graph, names, first, control)
}

/// The steps of [`graph::layers`]. The picture has a row for each, or marks the cycle in the way.
pub fn layers(
    graph: &Graph,
    names: &Names,
    first: First,
    control: &Control,
) -> Result<Explanation> {
    kahn(Goal::Layers, graph, names, first, control)
}

#[derive(Clone, Copy)]
enum Goal<'a> {
    Order(Option<&'a [u32]>),
    Layers,
}

fn kahn(
    goal: Goal,
    graph: &Graph,
    names: &Names,
    first: First,
    control: &Control,
) -> Result<Explanation> {
    let forward = first.forward(graph)?;
    let mut turns = Turns::new(forward);
    let key = |node: Node| match goal {
        Goal::Order(Some(ranks)) => ranks.get(node as usize),
        _ => None,
    };
    if let Goal::Order(Some(_)) = goal {
        peel_by_key(forward, key, control, &mut turns)?;
    } else {
        peel(forward, |_| {}, &mut turns);
    }
    let found = graph::layers(graph, first, control)?;
    let (key_edges, key_nodes) = match &found {
        Layers::Layers(layers) => {
            let firsts =
                (0..3).flat_map(|place| layers.iter().filter_map(move |nodes| nodes.get(place)));
            (longest_chain(forward, layers), firsts.copied().collect())
        }
        Layers::Cycle(cycle) => (edges_around(graph, cycle), Vec::new()),
    };
    let title = if matches!(goal, Goal::Layers) { "Layers" } else { "Topological order" };
    let mut story = Story::new(title, graph, names, key_edges, key_nodes)?;
    let layer = |row: usize| format!("Layer {}", row + 1);
    if let Layers::Layers(layers) = &found {
        story.in_rows(layers, layer, "");
        let chosen = "They are a longest chain and the first nodes of each layer.";
        story.explanation.notes.extend(story.drawing.note.as_ref().map(|_| chosen.into()));
    }
    story.legend(&[
        (Mark::Waiting, "ready"),
        (Mark::Active, "placed now"),
        (Mark::Done, "placed"),
        (Mark::Unvisited, "an edge that no longer blocks"),
        (Mark::Chosen, "a shortest cycle"),
    ]);
    let plain = story.drawing.clone();
    story.place_in_turn(&turns, |queue| queue.sort_by_key(|&node| key(node)));
    story.drawing = plain;
    story.skip_to_end(&turns);
    let summary = match (&found, goal) {
        (Layers::Cycle(cycle), _) => {
            turns.order.iter().for_each(|&node| story.drawing.mark_node(node, Mark::Done));
            story.choose(&edges_around(graph, cycle));
            let left = counted(graph.node_count() - turns.order.len(), "node");
            let cycle = format!("A shortest cycle: {}", story.spelled_cycle(cycle));
            vec![format!("There is no order: {left} can never be ready."), cycle]
        }
        (Layers::Layers(layers), Goal::Layers) => story.listed_rows(layers, layer),
        (Layers::Layers(_), Goal::Order(_)) => {
            story.drawing.figure.row_names.clear();
            (1..).zip(&turns.order).for_each(|(place, &node)| story.drawing.annotate(node, place));
            vec![format!("Order: {}", story.joined(&turns.order, ", "))]
        }
    };
    Ok(story.finish(summary))
}

/// Edges that lead through every layer, from the first.
fn longest_chain(forward: &Graph, layers: &Groups) -> Vec<Edge> {
    let labels = layers.labels(forward.node_count());
    let mut from_above = vec![None; labels.len()];
    for (edge, &[from, to]) in (0..).zip(forward.ends()) {
        if labels[from as usize] + 1 == labels[to as usize] {
            from_above[to as usize].get_or_insert(edge);
        }
    }
    let last = layers.members().last().and_then(|&node| from_above[node as usize]);
    let above = |&edge: &Edge| from_above[forward.ends()[edge as usize][0] as usize];
    let mut chain: Vec<_> = std::iter::successors(last, above).collect();
    chain.reverse();
    chain
}

impl Story<'_> {
    /// Tells Kahn's algorithm. `arrange` puts the ready nodes in the order they will be taken.
    fn place_in_turn(&mut self, turns: &Turns, arrange: impl Fn(&mut [Node])) {
        let (mut waiting, mut ready, mut placed) =
            (turns.graph.in_degrees().to_vec(), Vec::new(), 0);
        for turn in &turns.first {
            self.advance(turn, &mut ready);
            arrange(&mut ready);
            placed += usize::from(turn.taken.is_some());
            for (edge, to) in turn.taken.into_iter().flat_map(|node| turns.graph.arcs(node)) {
                waiting[to as usize] -= 1;
                self.drawing.mark_edge(edge, Mark::Unvisited);
            }
            for (item, &node) in self.drawing.figure.nodes.iter_mut().zip(&self.drawing.nodes) {
                item.note = waiting[node as usize].to_string();
            }
            self.step(turn.taken, |story| {
                let freed = story.joined(&turn.queued, ", ");
                let caption = match turn.taken.map(|node| &story.names[node]) {
                    None => {
                        format!("Count the edges that each node waits for. Ready at once: {freed}.")
                    }
                    Some(name) if freed.is_empty() => format!("Place {name}."),
                    Some(name) => format!("Place {name}. Now ready: {freed}."),
                };
                let order = story.boxes(&turns.order[..placed]);
                (caption, vec![("Ready, next first", story.boxes(&ready)), ("Placed", order)])
            });
        }
    }
}
