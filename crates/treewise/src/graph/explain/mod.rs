//! Steps and pictures of orders, cycles, searches and routes.
//!
//! Each function takes the answer of the algorithm of the same name, or runs it again and records
//! it. Of a large graph it draws the part that matters, and says so; the whole answer is there as text. The time is that of the
//! algorithm and O(nodes + edges) more, since the steps and nodes drawn are capped.
//!
//! ```
//! use treewise::graph::{Graph, Names, explain};
//! let graph = Graph::directed(2, vec![[0, 1], [1, 0]])?;
//! let explanation = explain::dfs(&graph, &Names::from_iter(["a", "b"]), None)?;
//! assert!(explanation.text(false).contains("back edge"));
//! # Ok::<(), treewise::Error>(())
//! ```

mod chains;
mod depth_first;
mod gantt;
mod matrix;
mod path;
mod queues;
mod routes;

pub use chains::{check, reduce};
pub use depth_first::{cycles, dfs};
pub use gantt::critical;
pub use matrix::{package_cut, package_cycles};
pub use path::{path, path_between};
pub use queues::{bfs, layers, order};
#[cfg(feature = "readers")]
pub use routes::route;
pub use routes::{cut, euler, postman};

use std::fmt::{self, Display};

use super::drawing::Drawing;
use super::{Edge, Graph, Names, Node};
use crate::Result;
use crate::picture::{self, Explanation, Figure, Item, Layout, Mark, Scene, counted, limits};

/// How many of many like things are picked out.
const LISTED: usize = 12;
/// How many names a row of boxes holds.
const BOXES: usize = limits::GRAPH_NODES;
/// How many a caption does.
const SPELLED: usize = 40;

/// An explanation being written, with the drawing that its steps change.
struct Story<'a> {
    graph: &'a Graph,
    names: &'a Names,
    drawing: Drawing,
    explanation: Explanation,
}

impl<'a> Story<'a> {
    fn new(
        title: impl Into<String>,
        graph: &'a Graph,
        names: &'a Names,
        key_edges: impl IntoIterator<Item = Edge>,
        key_nodes: impl IntoIterator<Item = Node>,
    ) -> Result<Self> {
        names.check_for(graph)?;
        let drawing = Drawing::new(graph, names, key_edges, key_nodes);
        let mut explanation = Explanation::new(title);
        explanation.notes.extend(drawing.note.clone());
        Ok(Self { graph, names, drawing, explanation })
    }

    fn legend(&mut self, meanings: &[(Mark, &str)]) {
        self.explanation.legend.extend(meanings.iter().map(|&(mark, text)| (mark, text.into())));
    }

    fn pseudocode(&mut self, lines: &[&str]) {
        self.explanation.pseudocode = lines.iter().map(|&line| line.into()).collect();
    }

    /// Adds a step: a caption, and the drawing with `active` picked out, above titled rows of boxes.
    fn step(
        &mut self,
        active: Option<Node>,
        describe: impl FnOnce(&Self) -> (String, Vec<(&'a str, Figure)>),
    ) {
        let step = (!self.explanation.is_full()).then(|| {
            let (caption, rows) = describe(self);
            let mut figure = self.drawing.figure.clone();
            if let Some(place) = active.and_then(|node| self.drawing.place(node)) {
                figure.nodes[place].mark = Mark::Active;
            }
            let scene = Scene::new().backdrop("", figure);
            (caption, rows.into_iter().fold(scene, |scene, (title, row)| scene.below(title, row)))
        });
        self.explanation.step(|| step.unwrap_or_default());
    }

    /// As [`step`](Self::step), with `edge` picked out too.
    fn step_along(
        &mut self,
        edge: Edge,
        active: Node,
        describe: impl FnOnce(&Self) -> (String, Vec<(&'a str, Figure)>),
    ) {
        let lasting = self.drawing.edge(edge).map(|e| std::mem::replace(&mut e.mark, Mark::Active));
        self.step(Some(active), describe);
        lasting.into_iter().for_each(|mark| self.drawing.mark_edge(edge, mark));
    }

    /// Adds a step that draws only `cycle`, for a graph too large to draw whole. Its first edge
    /// has the mark `first`.
    fn step_around(&mut self, cycle: &[Node], first: Mark, caption: String) {
        let (names, directed) = (self.names, self.graph.is_directed());
        self.explanation.step(|| {
            let mut ring = picture::Graph { directed, ..picture::Graph::directed(Layout::Layered) };
            ring.nodes =
                shortened(cycle, SPELLED, |node| Item::new(&names[node]).mark(Mark::Chosen));
            let count = ring.nodes.len();
            ring.edges.extend((0..count).map(|from| {
                let mark = if from == 0 { first } else { Mark::Chosen };
                picture::Edge::new(from, (from + 1) % count).mark(mark)
            }));
            (caption, Scene::new().backdrop("", ring))
        });
    }

    /// Adds a line to the answer: `lead`, and every one of `nodes`.
    fn answer(&mut self, lead: impl Display, nodes: &[Node], separator: &str) {
        let names = self.names;
        self.explanation.add_answer([fmt::from_fn(|line| {
            write!(line, "{lead}")?;
            nodes.iter().enumerate().try_for_each(|(index, &node)| {
                write!(line, "{}{}", if index == 0 { "" } else { separator }, &names[node])
            })
        })]);
    }

    fn answer_cycle(&mut self, cycle: &[Node]) {
        self.answer("Cycle: ", &[cycle, &cycle[..1]].concat(), self.arrow());
    }

    fn finish(mut self, summary: impl IntoIterator<Item = String>) -> Explanation {
        self.explanation.still = Some(Scene::new().with("", self.drawing.figure));
        self.explanation.summary.extend(summary);
        self.explanation
    }

    /// `a, b, c`, with the middle of a long list left out.
    fn joined(&self, nodes: &[Node], separator: &str) -> String {
        let names = shortened(nodes, SPELLED, |node| Item::new(&self.names[node]));
        names.into_iter().map(|item| item.label).collect::<Vec<_>>().join(separator)
    }

    fn boxes(&self, nodes: &[Node]) -> Figure {
        Figure::Sequence(shortened(nodes, BOXES, |node| Item::new(&self.names[node])))
    }

    /// Boxes with the last one, the top, picked out.
    fn stack(&self, nodes: &[Node]) -> Figure {
        let mut items = shortened(nodes, BOXES, |node| Item::new(&self.names[node]));
        items.last_mut().into_iter().for_each(|top| top.mark = Mark::Active);
        Figure::Sequence(items)
    }

    /// `edge` with its ends in the order given.
    fn spelled_edge(&self, edge: Edge) -> String {
        self.joined(&self.graph.ends()[edge as usize], self.arrow())
    }

    /// `edge`, which a search follows to `to`. A directed one is spelled along its arrow.
    fn followed(&self, edge: Edge, to: Node) -> String {
        match self.graph.ends()[edge as usize] {
            [end, other] if end == to && !self.graph.is_directed() => {
                self.joined(&[other, to], self.arrow())
            }
            _ => self.spelled_edge(edge),
        }
    }

    fn arrow(&self) -> &'static str {
        if self.graph.is_directed() { " → " } else { " – " }
    }

    /// `a → b → a`.
    fn spelled_cycle(&self, cycle: &[Node]) -> String {
        self.joined(cycle, self.arrow()) + self.arrow() + &self.names[cycle[0]]
    }

    fn choose(&mut self, edges: &[Edge]) {
        for &edge in edges {
            self.drawing.mark_edge(edge, Mark::Chosen);
            for node in self.graph.ends()[edge as usize] {
                self.drawing.mark_node(node, Mark::Chosen);
            }
        }
    }
}

/// About `most` items, with the middle of a longer list left out.
fn shortened<T: Copy>(all: &[T], most: usize, item: impl Fn(T) -> Item) -> Vec<Item> {
    let items = |part: &[T]| part.iter().map(|&one| item(one)).collect::<Vec<_>>();
    if all.len() <= most + 1 {
        return items(all);
    }
    let gap = vec![Item::new(format!("({} more)", all.len() - most))];
    [items(&all[..most / 2]), gap, items(&all[all.len() - most / 2..])].concat()
}

/// Boxes for the front of a `queue`, and a count of the rest.
fn front(mut queue: impl ExactSizeIterator<Item = Item>) -> Figure {
    let mut items: Vec<_> = queue.by_ref().take(BOXES).collect();
    items.extend((queue.len() > 0).then(|| Item::new(format!("({} more)", queue.len()))));
    Figure::Sequence(items)
}

/// The lightest edge of each step of `walk`, but never the one just taken.
fn edges_along(graph: &Graph, walk: &[Node]) -> Vec<Edge> {
    let mut edges = Vec::new();
    for step in walk.windows(2) {
        let unused =
            graph.arcs(step[0]).filter(|&(edge, to)| to == step[1] && edges.last() != Some(&edge));
        let lightest = unused.map(|(edge, _)| edge).min_by_key(|&edge| graph.units(edge));
        edges.extend(lightest);
    }
    edges
}

fn edges_around(graph: &Graph, cycle: &[Node]) -> Vec<Edge> {
    edges_along(graph, &[cycle, &cycle[..1]].concat())
}
