//! Hierholzer's walk, step by step.

use super::{Story, counted, obstacle};
use crate::graph::euler::hierholzer::Step;
use crate::graph::euler::{Euler, Trail, observed_trail};
use crate::graph::{Edge, Graph, Names, Node};
use crate::picture::{Explanation, Mark};
use crate::{Control, Result};

/// The degrees against the conditions, the stack at every step of
/// [`euler::trail`](crate::graph::euler::trail), and the trail numbered or why there is none.
pub fn euler(
    graph: &Graph,
    names: &Names,
    start: Option<Node>,
    control: &Control,
) -> Result<Explanation> {
    const TITLE: &str = "Euler trail";
    let mut steps = Vec::new();
    let Trail { trail, closed, edges } =
        match observed_trail(graph, start, control, &mut |step| steps.push(step))? {
            Euler::Trail(trail) => trail,
            Euler::Impossible(found) => return obstacle(TITLE, "trail", graph, names, found),
        };
    let mut story = Story::of_route(TITLE, graph, names, edges.iter().copied(), [])?;
    let (Some(&first), Some(&last)) = (trail.first(), trail.last()) else {
        return Ok(story.finish(["The graph is empty.".into()]));
    };
    story.legend(&[
        (Mark::Active, "the top of the stack, and the edges taken to it"),
        (Mark::Chosen, "in the trail"),
    ]);
    let plain = story.drawing.clone();
    story.step(Some(first), |story| {
        let why = match (closed, graph.is_directed()) {
            (true, _) => "The trail will return to it.",
            (false, true) => "A trail that stays open may begin where one more edge leaves.",
            (false, false) => "A trail that stays open may begin and end at the two odd nodes.",
        };
        (format!("Start at {}. {why}", &names[first]), vec![("Stack", story.boxes(&[first]))])
    });
    story.walk(first, &steps);
    if steps.is_empty() {
        story.explanation.notes.push("So large a trail is spliced, not walked in steps.".into());
    }

    story.drawing = plain;
    story.number_all(&trail, &edges);
    let ends = match closed {
        true => format!("from {} and back", &names[first]),
        false => format!("from {} to {}", &names[first], &names[last]),
    };
    let route = story.joined(&trail, " → ");
    Ok(story.finish([format!("A trail over {}, {ends}: {route}.", counted(edges.len(), "edge"))]))
}

impl Story<'_> {
    /// Shows each advance by itself, and each run of retreats as one step.
    fn walk(&mut self, start: Node, steps: &[Step]) {
        let (names, total) = (self.names, self.graph.edge_count());
        let (mut stack, mut taken, mut finished) = (vec![start], Vec::<Edge>::new(), Vec::new());
        for run in steps.chunk_by(|a, b| matches!((a, b), (Step::Retreat, Step::Retreat))) {
            let top = stack[stack.len() - 1];
            if let Step::Advance { edge, to } = run[0] {
                stack.push(to);
                taken.push(edge);
                self.drawing.mark_edge(edge, Mark::Active);
            } else {
                for _ in run {
                    finished.extend(stack.pop());
                    if let (Some(edge), Some(&from)) = (taken.pop(), stack.last()) {
                        self.drawing.mark_edge(edge, Mark::Chosen);
                        self.number(edge, from, total + 1 - finished.len());
                    }
                }
            }
            self.step(stack.last().copied(), |story| {
                let stuck = format!("{} has no edge left.", &names[top]);
                let caption = match (run[0], stack.last()) {
                    (Step::Advance { to, .. }, _) => {
                        format!("Take {} → {}.", &names[top], &names[to])
                    }
                    (Step::Retreat, Some(&back)) => format!(
                        "{stuck} Back up to {}, which has one, moving nodes to the front of the trail.",
                        &names[back]
                    ),
                    (Step::Retreat, None) => {
                        format!("{stuck} Nor has any other node, so the whole stack joins the trail.")
                    }
                };
                let trail: Vec<_> = finished.iter().rev().copied().collect();
                (caption, vec![("Stack", story.boxes(&stack)), ("Trail", story.boxes(&trail))])
            });
        }
    }
}
