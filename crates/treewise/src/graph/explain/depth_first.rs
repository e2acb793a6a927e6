//! Depth-first search, and the cycles that its back edges close.

use super::{LISTED, Story, counted, edges_around};
use crate::Result;
use crate::graph::drawing::Drawing;
use crate::graph::{self, Cycles, DepthFirst, EdgeKind, Event, Graph, Names, Node, Starts};
use crate::picture::{Explanation, Mark};

const COLORS: [(Mark, &str); 5] = [
    (Mark::Unvisited, "white: not discovered"),
    (Mark::Active, "gray: on top of the stack"),
    (Mark::Waiting, "gray: on the stack"),
    (Mark::Done, "black: finished"),
    (Mark::Rejected, "back edge"),
];

/// The colors, the stack and the kind of each edge, at every step of [`graph::dfs`].
pub fn dfs(graph: &Graph, names: &Names, from: impl Into<Starts>) -> Result<Explanation> {
    let from = from.into();
    let visits = graph::dfs(graph, from.clone())?;
    let tree_edges = DepthFirst::new(graph, from.clone())?.filter_map(|event| match event {
        Event::Edge { edge, kind: EdgeKind::Tree, .. } => Some(edge),
        _ => None,
    });
    let first_nodes = visits.preorder.iter().copied();
    let mut story = Story::new("Depth-first search", graph, names, tree_edges, first_nodes)?;
    story.legend(&COLORS);
    story.legend(&[(Mark::Chosen, "tree edge")]);
    story.search(from, Mark::Chosen)?;
    let summary = [
        format!("Pre-order: {}", story.joined(&visits.preorder, ", ")),
        format!("Post-order: {}", story.joined(&visits.postorder, ", ")),
        "With each node: the times when it was discovered and finished.".into(),
    ];
    Ok(story.finish(summary))
}

/// The back edges that close cycles, and then each tangle of `found` with its cycle. `found` is
/// what [`graph::cycles`] or a [`graph::Baseline`] said about this graph.
pub fn cycles(graph: &Graph, names: &Names, found: &Cycles) -> Result<Explanation> {
    let members = || found.groups.iter().flat_map(|tangle| &tangle.nodes).copied();
    members()
        .chain(found.groups.iter().flat_map(|tangle| tangle.cycle.clone()))
        .try_for_each(|node| graph.check_node(node))?;
    let cycle_edges = found.groups.iter().flat_map(|tangle| edges_around(graph, &tangle.cycle));
    // Around a cycle, the rest of a large tangle would only be in the way.
    let small = found.groups.iter().filter(|tangle| tangle.nodes.len() <= LISTED);
    let context = small.flat_map(|tangle| &tangle.nodes).copied();
    let context = context.chain(graph.nodes().take_while(|_| found.groups.is_empty()));
    let mut story = Story::new("Cycles", graph, names, cycle_edges, context)?;
    let whole = Drawing::fits_whole(graph);
    if whole {
        let plain = story.drawing.clone();
        story.legend(&COLORS[1..]);
        story.search(None, Mark::Plain)?;
        story.drawing = plain;
    }
    story.legend(&[(Mark::Chosen, "a shortest cycle")]);
    let mut summary = Vec::new();
    for tangle in &found.groups {
        story.choose(&edges_around(graph, &tangle.cycle));
        let mut caption = format!(
            "Group of {}: {}",
            counted(tangle.nodes.len(), "node"),
            story.spelled_cycle(&tangle.cycle)
        );
        if !tangle.new_edges.is_empty() {
            caption += &format!(", with {}", counted(tangle.new_edges.len(), "new edge"));
            story.label_new(&tangle.new_edges);
        }
        summary.push(caption.clone());
        story.step(None, |story| (caption + ".", vec![("Group", story.boxes(&tangle.nodes))]));
    }
    if summary.len() > LISTED {
        let more = counted(summary.len() - LISTED, "more group");
        summary.splice(LISTED.., [format!("And {more}.")]);
    } else if summary.is_empty() {
        summary.push("No cycle to report.".into());
    }
    Ok(story.finish(summary))
}

impl Story<'_> {
    fn label_new(&mut self, new_edges: &[[Node; 2]]) {
        let Drawing { figure, nodes, .. } = &mut self.drawing;
        if new_edges.iter().any(|[from, _]| nodes.contains(from)) {
            let new = figure
                .edges
                .iter_mut()
                .filter(|e| new_edges.contains(&[nodes[e.from], nodes[e.to]]));
            new.for_each(|edge| edge.label = "new".into());
        }
    }

    /// Tells a whole search, and gives its tree edges the mark `tree`.
    fn search(&mut self, from: impl Into<Starts>, tree: Mark) -> Result<()> {
        let mut search = DepthFirst::new(self.graph, from)?;
        self.drawing.mark_all(Mark::Unvisited);
        let mut time = 0;
        while let Some(event) = search.next() {
            time += usize::from(!matches!(event, Event::Edge { .. }));
            match event {
                Event::Discover { node } => {
                    self.drawing.mark_node(node, Mark::Waiting);
                    self.drawing.annotate(node, format_args!("{time}/"));
                }
                Event::Finish { node } => {
                    self.drawing.mark_node(node, Mark::Done);
                    self.drawing
                        .node(node)
                        .into_iter()
                        .for_each(|item| item.note += &time.to_string());
                }
                // It is told with the discovery that follows.
                Event::Edge { edge, kind: EdgeKind::Tree, .. } => {
                    self.drawing.mark_edge(edge, tree);
                    continue;
                }
                Event::Edge { edge, kind, .. } => {
                    self.drawing.mark_edge(
                        edge,
                        if kind == EdgeKind::Back { Mark::Rejected } else { Mark::Plain },
                    );
                    self.drawing
                        .edge(edge)
                        .into_iter()
                        .for_each(|drawn| drawn.label = kind.name().into());
                }
            }
            let stack = search.stack();
            self.step(stack.last().copied(), |story| {
                (story.caption(event, stack), vec![("Stack, top last", story.boxes(stack))])
            });
        }
        Ok(())
    }

    fn caption(&self, event: Event, stack: &[Node]) -> String {
        let edge = |from: Node, to: Node| self.joined(&[from, to], self.arrow());
        match (event, stack) {
            (Event::Discover { node }, &[.., parent, _]) => {
                format!(
                    "{} is a tree edge: {} is white, and turns gray.",
                    edge(parent, node),
                    &self.names[node]
                )
            }
            (Event::Discover { node }, _) => {
                format!("Start at {}, which turns gray.", &self.names[node])
            }
            (Event::Finish { node }, _) => {
                format!("{} has no edge left, and turns black.", &self.names[node])
            }
            (Event::Edge { from, to, kind, .. }, _) => {
                let why = match kind {
                    EdgeKind::Back => {
                        let start = stack.iter().position(|&node| node == to).unwrap_or(0);
                        format!(
                            "is gray, which closes the cycle {}",
                            self.spelled_cycle(&stack[start..])
                        )
                    }
                    EdgeKind::Forward => "is black and a descendant".into(),
                    _ => "is black and no descendant".into(),
                };
                format!("{} is a {} edge: {} {why}.", edge(from, to), kind.name(), &self.names[to])
            }
        }
    }
}
