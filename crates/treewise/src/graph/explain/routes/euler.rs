//! Hierholzer's walk, step by step.

use super::{EULER, Story, counted, obstacle};
use crate::graph::euler::hierholzer::Step;
use crate::graph::euler::{Euler, Trail, observed_trail};
use crate::graph::{Edge, Graph, Names, Node};
use crate::picture::{Explanation, Mark};
use crate::{Control, Result};

/// The degrees against the conditions, the stack at every step of
/// [`euler::trail`](crate::graph::euler::trail), and the trail numbered or why there is none.
///
/// # Errors
/// As `euler::trail`, and if `names` are not those of the nodes.
pub fn euler(
    graph: &Graph,
    names: &Names,
    start: Option<Node>,
    control: &Control,
) -> Result<Explanation> {
    const METHOD: (&str, &[&str]) = ("Euler trail", &EULER);
    let mut steps = Vec::new();
    let Trail { trail, closed, edges } =
        match observed_trail(graph, start, control, &mut |step| steps.push(step))? {
            Euler::Trail(trail) => trail,
            Euler::Impossible(found) => return obstacle(METHOD, "trail", graph, names, found),
        };
    let mut story = Story::of_route(METHOD, graph, names, edges.iter().copied(), [])?;
    let (Some(&first), Some(&last)) = (trail.first(), trail.last()) else {
        return Ok(story.finish(["The graph is empty.".into()]));
    };
    story.legend(&[
        (Mark::Active, "the top of the stack"),
        (Mark::Done, "taken, and still on the stack"),
        (Mark::Chosen, "in the trail"),
    ]);
    let plain = story.drawing.clone();
    story.explanation.line(2);
    story.step(Some(first), |story| {
        let why = match (closed, graph.is_directed()) {
            (true, _) => "The trail will return to it.",
            (false, true) => "A trail that stays open may begin where one more edge leaves.",
            (false, false) => "A trail that stays open may begin and end at the two odd nodes.",
        };
        let rows = vec![("Stack", story.stack(&[first])), ("Trail", story.boxes(&[]))];
        (format!("Start at {}. {why}", &names[first]), rows)
    });
    story.walk(first, &steps, &trail);
    story.explanation.set_count("edges walked", edges.len() as u64);
    if steps.is_empty() {
        story.explanation.notes.push("So large a trail is spliced, not walked in steps.".into());
    }

    story.drawing = plain;
    story.number_all(&trail, &edges);
    let ends = match closed {
        true => format!("from {} and back", &names[first]),
        false => format!("from {} to {}", &names[first], &names[last]),
    };
    story.answer("", &trail, " → ");
    Ok(story.finish([format!("A trail over {}, {ends}.", counted(edges.len(), "edge"))]))
}

impl Story<'_> {
    /// Shows each of the `steps` that end in `trail`.
    fn walk(&mut self, start: Node, steps: &[Step], trail: &[Node]) {
        let names = self.names;
        let (mut stack, mut taken, mut unfinished) = (vec![start], Vec::<Edge>::new(), trail.len());
        for &step in steps {
            let top = stack[stack.len() - 1];
            if let Step::Advance { edge, to } = step {
                stack.push(to);
                taken.push(edge);
                self.drawing.mark_edge(edge, Mark::Done);
                self.explanation.line(5).count("edges walked", 1);
            } else {
                stack.pop();
                unfinished -= 1;
                if let (Some(edge), Some(&from)) = (taken.pop(), stack.last()) {
                    self.drawing.mark_edge(edge, Mark::Chosen);
                    self.number(edge, from, unfinished);
                }
                self.explanation.line(6);
            }
            let describe = |story: &Self| {
                let top = &names[top];
                let caption = match step {
                    Step::Advance { to, .. } => format!("Take {top} → {}.", &names[to]),
                    Step::Retreat => {
                        format!("{top} has no edge left: move it to the trail's front.")
                    }
                };
                let trail = story.boxes(&trail[unfinished..]);
                (caption, vec![("Stack", story.stack(&stack)), ("Trail", trail)])
            };
            match step {
                Step::Advance { edge, to } => self.step_along(edge, to, describe),
                Step::Retreat => self.step(stack.last().copied(), describe),
            }
        }
    }
}
