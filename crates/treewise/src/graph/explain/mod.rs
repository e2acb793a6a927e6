//! Steps and pictures of orders, cycles, searches and routes.
//!
//! Each function takes the answer of the algorithm of the same name, or runs it again and records
//! it. Of a large graph it draws the part that matters, and says so. The time is that of the
//! algorithm and O(nodes + edges) more, since the steps and nodes drawn are capped.
//!
//! ```
//! use treewise::graph::{Graph, Names, explain};
//! let graph = Graph::directed(2, vec![[0, 1], [1, 0]])?;
//! let explanation = explain::dfs(&graph, &Names::from_iter(["a", "b"]), None)?;
//! assert!(explanation.text(false).contains("back edge"));
//! # Ok::<(), treewise::Error>(())
//! ```

mod depth_first;
mod path;
mod queues;
mod routes;

pub use depth_first::{cycles, dfs};
pub use path::{path, path_between};
pub use queues::{bfs, layers, order};
pub use routes::{cut, euler, postman};

use super::drawing::Drawing;
use super::{Edge, Graph, Names, Node};
use crate::picture::{Explanation, Figure, Item, Mark, Scene};
use crate::{Error, Result};

/// How many names a row of boxes lists.
const LISTED: usize = 12;
/// How many a sentence does, since it can wrap.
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
        if names.iter().len() != graph.node_count() {
            return Err(Error::invalid("each node needs one name"));
        }
        let drawing = Drawing::new(graph, names, key_edges, key_nodes);
        let mut explanation = Explanation::new(title);
        explanation.notes.extend(drawing.note.clone());
        Ok(Self { graph, names, drawing, explanation })
    }

    fn legend(&mut self, meanings: &[(Mark, &str)]) {
        self.explanation.legend.extend(meanings.iter().map(|&(mark, text)| (mark, text.into())));
    }

    /// Adds a step: a caption, and the drawing with `active` picked out, above titled rows of boxes.
    fn step(
        &mut self,
        active: Option<Node>,
        describe: impl FnOnce(&Self) -> (String, Vec<(&'a str, Figure)>),
    ) {
        let step = (!self.explanation.is_full()).then(|| {
            let (caption, rows) = describe(self);
            let mut drawing = self.drawing.clone();
            active.into_iter().for_each(|node| drawing.mark_node(node, Mark::Active));
            let scene = Scene::new().backdrop("", drawing.figure);
            (caption, rows.into_iter().fold(scene, |scene, (title, row)| scene.below(title, row)))
        });
        self.explanation.step(|| step.unwrap_or_default());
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
        Figure::Sequence(shortened(nodes, LISTED, |node| Item::new(&self.names[node])))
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

/// `1 edge`, `2 edges`.
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
