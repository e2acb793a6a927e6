//! Breadth-first levels, orders and layers: the algorithms that work through a queue.

use std::collections::BTreeSet;

use super::{Story, counted, edges_around, front};
use crate::graph::queue::QueueStep;
use crate::graph::{self, Edge, First, Graph, Groups, Layers, Names, Node, Starts, breadth_first};
use crate::picture::{Explanation, Figure, Item, Layout, Mark, limits};
use crate::{Control, Observer, Result};

/// What one step of an explanation tells.
enum Turn {
    Seed(Vec<Node>),
    Take(Node),
    Follow { from: Node, edge: Edge, to: Node, queued: bool },
}

/// The first turns of a run, the count of the others, and the order of all.
struct Turns<'a> {
    graph: &'a Graph,
    first: Vec<Turn>,
    left_out: u64,
    order: Vec<Node>,
    /// The edges that let the first nodes in.
    key_edges: Vec<Edge>,
    seeding: bool,
    /// How many edges were followed: of the node last taken, and in all.
    followed: (usize, u64),
}

impl<'a> Turns<'a> {
    fn new(graph: &'a Graph) -> Self {
        let (first, order, key_edges) = Default::default();
        Self { graph, first, left_out: 0, order, key_edges, seeding: false, followed: (0, 0) }
    }
}

impl Observer<QueueStep> for Turns<'_> {
    fn observe(&mut self, step: QueueStep) {
        let was_seeding = std::mem::replace(&mut self.seeding, matches!(step, QueueStep::Seed(_)));
        let turn = match step {
            QueueStep::Seed(node) if was_seeding => {
                if let (Some(Turn::Seed(seeds)), 0) = (self.first.last_mut(), self.left_out) {
                    seeds.push(node);
                }
                return;
            }
            QueueStep::Seed(node) => Turn::Seed(vec![node]),
            QueueStep::Take(node) => {
                self.order.push(node);
                self.followed.0 = 0;
                Turn::Take(node)
            }
            QueueStep::Follow { to, queued } => {
                let from = self.order[self.order.len() - 1];
                let edge = self.graph.edges_from(from)[self.followed.0];
                self.followed = (self.followed.0 + 1, self.followed.1 + 1);
                self.key_edges.extend((queued && self.left_out == 0).then_some(edge));
                Turn::Follow { from, edge, to, queued }
            }
        };
        match self.first.len() < limits::STEPS {
            true => self.first.push(turn),
            false => self.left_out += 1,
        }
    }
}

/// The waiting nodes, by rank if they have one and otherwise by arrival.
#[derive(Default)]
struct Queue<'a> {
    ranks: Option<&'a [u32]>,
    waiting: BTreeSet<(u32, Node)>,
    arrivals: u32,
}

impl Queue<'_> {
    fn boxes(&self, names: &Names) -> Figure {
        front(self.waiting.iter().map(|&(_, node)| Item::new(&names[node])))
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

    /// Moves `turn`'s nodes through the `queue`, marks them, and counts the work.
    fn advance(&mut self, turn: &Turn, queue: &mut Queue) {
        self.explanation.count("nodes", matches!(turn, Turn::Take(_)).into());
        self.explanation.count("edges", matches!(turn, Turn::Follow { .. }).into());
        let joining = match turn {
            Turn::Seed(nodes) => nodes,
            Turn::Follow { to, queued: true, .. } => std::slice::from_ref(to),
            Turn::Follow { .. } => &[],
            &Turn::Take(node) => {
                queue.waiting.pop_first();
                return self.drawing.mark_node(node, Mark::Done);
            }
        };
        for &node in joining {
            let rank = queue.ranks.and_then(|ranks| ranks.get(node as usize).copied());
            queue.waiting.insert((rank.unwrap_or(queue.arrivals), node));
            queue.arrivals += 1;
            self.drawing.mark_node(node, Mark::Waiting);
        }
    }

    /// Jumps past the turns that were not recorded.
    fn skip_to_end(&mut self, turns: &Turns) {
        self.explanation.steps_left_out += turns.left_out;
        self.explanation.set_count("nodes", turns.order.len() as u64);
        self.explanation.set_count("edges", turns.followed.1);
        turns.order.iter().for_each(|&node| self.drawing.mark_node(node, Mark::Plain));
    }

    fn answer_rows(&mut self, groups: &Groups, row_name: impl Fn(usize) -> String) {
        for (row, nodes) in groups.iter().enumerate() {
            self.answer(format_args!("{}: ", row_name(row)), nodes, ", ");
        }
    }
}

/// The queue at every step of [`graph::bfs`], and the levels.
///
/// # Errors
/// If a start is not in the graph, or `names` are not those of its nodes.
pub fn bfs(graph: &Graph, names: &Names, from: impl Into<Starts>) -> Result<Explanation> {
    let mut turns = Turns::new(graph);
    let levels = breadth_first::observed(graph, from, &mut turns)?.levels;
    let (key_edges, first_nodes) = (turns.key_edges.clone(), levels.members().iter().copied());
    let mut story = Story::new("Breadth-first search", graph, names, key_edges, first_nodes)?;
    let level = |row| format!("Level {row}");
    story.in_rows(&levels, level, "Not reached");
    story.drawing.mark_all(Mark::Unvisited);
    story.pseudocode(&[
        "queue the start",
        "while the queue is not empty:",
        "  take u from its front",
        "  for each edge u → v:",
        "    if v is new: queue it at the back",
        "    else: pass",
    ]);
    story.legend(&[
        (Mark::Unvisited, "not reached"),
        (Mark::Waiting, "in the queue"),
        (Mark::Active, "taken now, and the edge looked at"),
        (Mark::Done, "taken"),
        (Mark::Chosen, "the edge that found a node"),
    ]);
    let mut queue = Queue::default();
    for turn in &turns.first {
        story.advance(turn, &mut queue);
        let told = |caption| (caption, vec![("Queue, front first", queue.boxes(names))]);
        match *turn {
            Turn::Seed(ref nodes) => {
                story.explanation.line(1);
                story.step(None, |story| {
                    told(format!("Start with {} in the queue.", story.joined(nodes, ", ")))
                });
            }
            Turn::Take(node) => {
                story.explanation.line(3);
                story.step(Some(node), |_| told(format!("Take {} from the queue.", &names[node])));
            }
            Turn::Follow { from, edge, to, queued } => {
                if let Some(drawn) = story.drawing.edge(edge).filter(|e| e.mark != Mark::Chosen) {
                    drawn.mark = if queued { Mark::Chosen } else { Mark::Plain };
                }
                story.explanation.line(if queued { 5 } else { 6 });
                story.step_along(edge, from, |story| {
                    let finding = if queued { "is new, so queue it" } else { "was reached before" };
                    told(format!("Follow {}: {} {finding}.", story.followed(edge, to), &names[to]))
                });
            }
        }
    }
    story.skip_to_end(&turns);
    story.answer_rows(&levels, level);
    let (reached, rows) = (counted(levels.members().len(), "node"), counted(levels.len(), "level"));
    Ok(story.finish([format!("The search reached {reached}, in {rows}.")]))
}

/// Kahn's algorithm step by step: [`graph::order`] or, with the rank of each node as its key,
/// [`graph::order_by_key`]. The picture numbers the nodes, or marks the cycle in the way.
///
/// # Errors
/// If the graph has no direction, `names` are not those of its nodes, or the budget runs out.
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
///
/// # Errors
/// If the graph has no direction, `names` are not those of its nodes, or the budget runs out.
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
    let ranks = if let Goal::Order(ranks) = goal { ranks } else { None };
    if let Some(ranks) = ranks {
        graph::order::kahn_by_key(
            forward,
            |node: Node| ranks.get(node as usize),
            control,
            &mut turns,
        )?;
    } else {
        graph::order::kahn(forward, |_| {}, &mut turns);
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
        (Mark::Active, "placed now, and the edge dropped"),
        (Mark::Done, "placed"),
        (Mark::Unvisited, "an edge that no longer blocks"),
        (Mark::Chosen, "a shortest cycle"),
    ]);
    let plain = story.drawing.clone();
    story.pseudocode(&[
        "count the edges that each node waits for",
        "while a node waits for none:",
        "  place it next",
        "  for each edge that it holds up:",
        "    drop it: its other end waits for 1 less",
        "if a node is left: there is a cycle",
    ]);
    story.explanation.count("nodes", 0).count("edges", 0);
    story.place_in_turn(&turns, Queue { ranks, ..Queue::default() });
    if matches!(found, Layers::Cycle(_)) && turns.left_out == 0 {
        story.explanation.line(6);
        story.step(None, |story| {
            let rows = vec![(READY, story.boxes(&[])), ("Placed", story.boxes(&turns.order))];
            ("No node is ready, but some are left: each waits for another of them.".into(), rows)
        });
    }
    story.drawing = plain;
    story.skip_to_end(&turns);
    let summary = match (&found, goal) {
        (Layers::Cycle(cycle), _) => {
            turns.order.iter().for_each(|&node| story.drawing.mark_node(node, Mark::Done));
            story.choose(&edges_around(graph, cycle));
            let left = counted(graph.node_count() - turns.order.len(), "node");
            story.answer_cycle(cycle);
            format!("There is no order: {left} can never be ready.")
        }
        (Layers::Layers(layers), Goal::Layers) => {
            story.answer_rows(layers, layer);
            format!("{}: a node waits only for those above it.", counted(layers.len(), "layer"))
        }
        (Layers::Layers(_), Goal::Order(_)) => {
            story.drawing.figure.row_names.clear();
            (1..).zip(&turns.order).for_each(|(place, &node)| story.drawing.annotate(node, place));
            story.answer("Order: ", &turns.order, ", ");
            "Every node is placed. With each: its place in the order.".into()
        }
    };
    Ok(story.finish([summary]))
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

const READY: &str = "Ready, next first";

impl Story<'_> {
    /// Tells Kahn's algorithm. Each node's note counts the edges that it still waits for.
    fn place_in_turn(&mut self, turns: &Turns, mut ready: Queue) {
        let (names, mut waiting, mut placed) = (self.names, turns.graph.in_degrees().to_vec(), 0);
        for (item, &node) in self.drawing.figure.nodes.iter_mut().zip(&self.drawing.nodes) {
            item.note = waiting[node as usize].to_string();
        }
        for turn in &turns.first {
            self.advance(turn, &mut ready);
            placed += usize::from(matches!(turn, Turn::Take(_)));
            let told = |story: &Self, caption| {
                let order = story.boxes(&turns.order[..placed]);
                (caption, vec![(READY, ready.boxes(names)), ("Placed", order)])
            };
            match *turn {
                Turn::Seed(ref nodes) => {
                    self.explanation.line(1);
                    self.step(None, |story| {
                        let count = "Count the edges that each node waits for.";
                        told(
                            story,
                            format!("{count} Ready at once: {}.", story.joined(nodes, ", ")),
                        )
                    });
                }
                Turn::Take(node) => {
                    self.explanation.line(3);
                    self.step(Some(node), |story| told(story, format!("Place {}.", &names[node])));
                }
                Turn::Follow { from, edge, to, .. } => {
                    waiting[to as usize] -= 1;
                    let left = waiting[to as usize] as usize;
                    self.drawing.annotate(to, left);
                    self.drawing.mark_edge(edge, Mark::Unvisited);
                    self.explanation.line(5);
                    self.step_along(edge, from, |story| {
                        let state = match left {
                            0 => "is ready".into(),
                            _ => format!("still waits for {}", counted(left, "edge")),
                        };
                        let (edge, name) = (story.spelled_edge(edge), &names[to]);
                        told(story, format!("Drop {edge}: {name} {state}."))
                    });
                }
            }
        }
    }
}
