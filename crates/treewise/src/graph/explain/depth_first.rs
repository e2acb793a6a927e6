//! Depth-first search, and the cycles that its back edges close.

use super::{LISTED, Story, counted, edges_around};
use crate::Result;
use crate::graph::drawing::Drawing;
use crate::graph::{self, Cycles, DepthFirst, EdgeKind, Event, Graph, Names, Node, Starts};
use crate::picture::{Explanation, Layout, Mark};

const STATES: [(Mark, &str); 5] = [
    (Mark::Unvisited, "not discovered"),
    (Mark::Active, "on top of the stack"),
    (Mark::Waiting, "on the stack"),
    (Mark::Done, "finished"),
    (Mark::Rejected, "back edge"),
];

/// The last line is only for cycles.
const PSEUDOCODE: [&str; 8] = [
    "from each start u not yet discovered:",
    "  put u on the stack",
    "  for each edge u → v:",
    "    if v is new: search from v",
    "    if v is on the stack: a cycle",
    "    if v is finished: pass",
    "  u is finished: take it off",
    "report a shortest cycle of each group",
];

/// The state of each node, the stack and the kind of each edge, at every step of [`graph::dfs`].
///
/// # Errors
/// If a start is not in the graph, or `names` are not those of its nodes.
pub fn dfs(graph: &Graph, names: &Names, from: impl Into<Starts>) -> Result<Explanation> {
    let from = from.into();
    let visits = graph::dfs(graph, from.clone())?;
    let tree_edges = DepthFirst::new(graph, from.clone())?.filter_map(|event| match event {
        Event::Edge { edge, kind: EdgeKind::Tree, .. } => Some(edge),
        _ => None,
    });
    let first_nodes = visits.preorder.iter().copied();
    let mut story = Story::new("Depth-first search", graph, names, tree_edges, first_nodes)?;
    story.spread_cycles()?;
    story.pseudocode(&PSEUDOCODE[..7]);
    story.legend(&STATES);
    story.legend(&[(Mark::Chosen, "tree edge")]);
    story.search(from, Mark::Chosen)?;
    story.answer("Pre-order: ", &visits.preorder, ", ");
    story.answer("Post-order: ", &visits.postorder, ", ");
    let summary = [format!(
        "The search visited {}. With each: the times when it was discovered and finished.",
        counted(visits.preorder.len(), "node")
    )];
    Ok(story.finish(summary))
}

/// The back edges that close cycles, and then each tangle of `found` with its cycle. `found` is
/// what [`graph::cycles`] or a [`graph::Baseline`] said about this graph.
///
/// # Errors
/// If `found` or `names` are not those of this graph.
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
    story.spread_cycles()?;
    story.pseudocode(&PSEUDOCODE);
    let whole = Drawing::fits_whole(graph);
    if whole {
        let plain = story.drawing.clone();
        story.legend(&STATES);
        story.search(None, Mark::Plain)?;
        story.drawing = plain;
    }
    story.legend(&[(Mark::Chosen, "a shortest cycle")]);
    story.explanation.line(PSEUDOCODE.len());
    for ends in found.culprits.iter().flat_map(|culprits| &culprits.edges) {
        graph.check_nodes(ends)?;
        story.answer("Remove: ", ends, story.arrow());
    }
    for tangle in &found.groups {
        story.choose(&edges_around(graph, &tangle.cycle));
        let group = format!("Group of {}", counted(tangle.nodes.len(), "node"));
        let mut caption = format!("{group}: {}", story.spelled_cycle(&tangle.cycle));
        story.answer(format_args!("{group}: "), &tangle.nodes, ", ");
        story.answer_cycle(&tangle.cycle);
        if !tangle.new_edges.is_empty() {
            caption += &format!(", with {}", counted(tangle.new_edges.len(), "new edge"));
            story.label_new(&tangle.new_edges);
            tangle.new_edges.iter().for_each(|ends| story.answer("New: ", ends, story.arrow()));
        }
        story.explanation.count("groups", 1);
        if whole {
            let rows = vec![("Group", story.boxes(&tangle.nodes))];
            story.step(Some(tangle.cycle[0]), |_| (caption + ".", rows));
        } else {
            story.step_around(&tangle.cycle, Mark::Chosen, caption + ".");
        }
    }
    let summary = [match found.groups.len() {
        0 => "No cycle to report.".into(),
        count => format!("{} of nodes that all lead to one another.", counted(count, "group")),
    }];
    Ok(story.finish(summary))
}

impl Story<'_> {
    /// A small graph with cycles reads better as rings than in rows.
    fn spread_cycles(&mut self) -> Result<()> {
        let is_back = |event| matches!(event, Event::Edge { kind: EdgeKind::Back, .. });
        if self.graph.node_count() <= 2 * LISTED && DepthFirst::new(self.graph, None)?.any(is_back)
        {
            self.drawing.figure.layout = Layout::Spread;
        }
        Ok(())
    }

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
            self.explanation.count("nodes", matches!(event, Event::Discover { .. }).into());
            self.explanation.count("edges", matches!(event, Event::Edge { .. }).into());
            self.explanation.line(match event {
                Event::Discover { .. } if search.stack().len() == 1 => 2,
                Event::Discover { .. } | Event::Edge { kind: EdgeKind::Tree, .. } => 4,
                Event::Edge { kind: EdgeKind::Back, .. } => 5,
                Event::Edge { .. } => 6,
                Event::Finish { .. } => 7,
            });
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
                (story.caption(event, stack), vec![("Stack, top last", story.stack(stack))])
            });
        }
        Ok(())
    }

    fn caption(&self, event: Event, stack: &[Node]) -> String {
        let edge = |from: Node, to: Node| self.joined(&[from, to], self.arrow());
        match (event, stack) {
            (Event::Discover { node }, &[.., parent, _]) => {
                format!(
                    "{} is a tree edge: {} is new, and goes on the stack.",
                    edge(parent, node),
                    &self.names[node]
                )
            }
            (Event::Discover { node }, _) => {
                format!("Start at {}, which goes on the stack.", &self.names[node])
            }
            (Event::Finish { node }, _) => {
                format!(
                    "{} has no edge left: it is finished, and leaves the stack.",
                    &self.names[node]
                )
            }
            (Event::Edge { from, to, kind, .. }, _) => {
                let why = match kind {
                    EdgeKind::Back => {
                        let start = stack.iter().position(|&node| node == to).unwrap_or(0);
                        format!(
                            "is on the stack, which closes the cycle {}",
                            self.spelled_cycle(&stack[start..])
                        )
                    }
                    EdgeKind::Forward => "is finished, and a descendant".into(),
                    _ => "is finished, and no descendant".into(),
                };
                format!("{} is a {} edge: {} {why}.", edge(from, to), kind.name(), &self.names[to])
            }
        }
    }
}
