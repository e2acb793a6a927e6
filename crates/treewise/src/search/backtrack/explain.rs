//! The tree of a backtracking search, grown a choice at a time.

use super::solutions::Pause;
use super::{Backtrack, Choices};
use crate::picture::{Explanation, Figure, Graph, Item, Mark, Scene, limits};

const PSEUDOCODE: [&str; 7] = [
    "search(state):",
    "  if it is a solution, report it",
    "  else for each choice on offer:",
    "    apply the choice",
    "    search(state)",
    "    undo the choice",
    "  with no choice on offer, it is a dead end",
];

/// A node of the tree, in depth-first order.
struct Node {
    depth: usize,
    label: String,
    /// `Chosen` for a solution, `Unvisited` for another shard's, and else `Done`.
    mark: Mark,
}

impl<P: Choices<State: Clone>> Backtrack<'_, P> {
    /// Searches on one thread for all solutions, or the first `limit`, and shows the tree as it
    /// grows. `label` names a choice. The answer has a line for each solution.
    ///
    /// # Errors
    /// See [`Backtrack`].
    pub fn explain(
        &self,
        limit: Option<u64>,
        label: impl Fn(&P::Choice) -> String,
    ) -> Result<Explanation, P::Error> {
        let mut explanation = Explanation::new("Backtracking").with_pseudocode(&PSEUDOCODE);
        if self.extends_solutions {
            explanation.pseudocode[2] = "  for each choice on offer:".into();
        }
        let (mut search, mut nodes) = (self.solutions()?, Vec::new());
        let (mut answer_bytes, mut is_finished) = (0, false);
        while Some(search.count) != limit {
            search.pauses_at_every_node = nodes.len() <= limits::TREE_NODES;
            let mark = match search.resume(true)? {
                Pause::Finished => {
                    is_finished = true;
                    break;
                }
                Pause::Task if search.enter_if(|_| true) => continue,
                Pause::Task => Mark::Unvisited,
                Pause::Solution => Mark::Chosen,
                Pause::Node => Mark::Done,
            };
            if mark == Mark::Chosen && answer_bytes <= limits::ANSWER_BYTES {
                let line =
                    format!("({})", Vec::from_iter(search.walk.choices().map(&label)).join(", "));
                answer_bytes += line.len();
                explanation.add_answer([line]);
            }
            if search.pauses_at_every_node {
                let label = search.walk.choices().next_back().map_or("start".into(), &label);
                nodes.push(Node { depth: search.walk.depth(), label, mark });
            }
        }

        let left_out = match nodes.len() > limits::TREE_NODES {
            true => search.nodes().saturating_sub(limits::TREE_NODES as u64),
            false => 0,
        };
        // The node past the cap only tells whether the last one drawn is a dead end.
        let next_depth = nodes.get(limits::TREE_NODES).map(|node| node.depth);
        nodes.truncate(limits::TREE_NODES);
        grow(&nodes, next_depth.or(is_finished.then_some(1)), &mut explanation);
        if left_out > 0 {
            explanation.steps_left_out += 2 * left_out;
            explanation.notes.push(format!("Only the first {} nodes are drawn.", nodes.len()));
        }
        if search.count == 0 && is_finished {
            explanation.add_answer(["no solution"]);
        }
        let (solutions, nodes) = (search.count, search.nodes());
        explanation.set_count("nodes", nodes).set_count("solutions", solutions);
        let which = if is_finished { "Solutions" } else { "Solutions before the limit" };
        explanation.summary.push(format!("{which}: {solutions}. Nodes examined: {nodes}."));
        Ok(explanation)
    }
}

/// Adds a step for each choice and each undo. After the last of `nodes`, the search goes on at
/// `next_depth`, if it does.
fn grow(nodes: &[Node], next_depth: Option<usize>, explanation: &mut Explanation) {
    let legend = [
        (Mark::Active, "the current state"),
        (Mark::Waiting, "a choice that is applied"),
        (Mark::Done, "searched"),
        (Mark::Chosen, "a solution"),
        (Mark::Rejected, "a dead end"),
        (Mark::Unvisited, "left to another shard"),
    ];
    explanation.legend = legend.map(|(mark, meaning)| (mark, meaning.into())).into();
    let (mut tree, mut path) = (Graph::forest(), Vec::new());
    for node in nodes {
        path.truncate(node.depth);
        let item = Item::new(&node.label).mark(Mark::Hidden);
        path.push(match path.last() {
            Some(&parent) => tree.add_child(parent, "", item),
            None => tree.add_node(item),
        });
    }
    // An edge is hidden while its child is.
    tree.edges.iter_mut().for_each(|edge| edge.mark = Mark::Plain);
    let mut scene =
        Scene::new().backdrop("Tree", tree).with("Choices applied", Figure::Sequence(vec![]));
    let mut step =
        |explanation: &mut Explanation, path: &[usize], marked: (usize, Mark), caption: String| {
            let current = *path.last().expect("the root is never undone");
            let tree = scene.graph_mut(0);
            tree.nodes[marked.0].mark = marked.1;
            let own = tree.nodes[current].mark;
            if own == Mark::Waiting {
                tree.nodes[current].mark = Mark::Active;
            }
            scene.set(1, Figure::sequence(path[1..].iter().map(|&node| &nodes[node].label)));
            explanation.record(caption, &scene);
            scene.graph_mut(0).nodes[current].mark = own;
        };

    let (mut path, mut marks) = (Vec::new(), Vec::new());
    for (number, Node { depth, label, mark }) in nodes.iter().enumerate() {
        let next = nodes.get(number + 1).map(|next| next.depth).or(next_depth);
        let is_leaf = next.is_some_and(|next| next <= *depth) || nodes.len() == 1;
        let act =
            if number == 0 { "Start with no choice made".into() } else { format!("Apply {label}") };
        let (line, shown, verdict) = match mark {
            Mark::Chosen => (2, Mark::Chosen, ": this is a solution"),
            Mark::Unvisited => (4, Mark::Unvisited, ": this is left to another shard"),
            _ if is_leaf => (7, Mark::Rejected, ": no choice is on offer, so this is a dead end"),
            _ => (if number == 0 { 1 } else { 4 }, Mark::Waiting, ""),
        };
        path.push(number);
        marks.push(if shown == Mark::Waiting { Mark::Done } else { shown });
        explanation.count("nodes", u64::from(shown != Mark::Unvisited));
        explanation.count("solutions", u64::from(shown == Mark::Chosen)).line(line);
        step(explanation, &path, (number, shown), format!("{act}{verdict}."));
        while next.is_some_and(|next| path.len() > next)
            && let Some(undone) = path.pop()
        {
            let caption = format!("Undo {}.", nodes[undone].label);
            step(explanation.line(6), &path, (undone, marks[undone]), caption);
        }
    }
}
