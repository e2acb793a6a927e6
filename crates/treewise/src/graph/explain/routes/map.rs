//! The map of a walk.
//!
//! The walk is cut into stretches, each a step, and is drawn as a few long lines for each. So a town
//! has far fewer shapes than streets.

use std::ops::Range;

use super::streets::{METHOD, TITLE};
use crate::graph::Edge;
use crate::graph::postman::{Options, Postman, Walk, Way};
use crate::graph::streets::{Geometry, Leg, Position, Streets};
use crate::picture::{Explanation, Mark, Scene, Shape, Sketch, counted, limits};
use crate::{Control, Result};

/// A stretch is one leg, or several if there are more legs than this.
const MAX_STRETCHES: usize = 1000;
/// The longer side of the map, in pixels. It grows with the number of streets.
const SIDES: [f64; 2] = [720.0, 3600.0];
const MARGIN: f64 = 12.0;

/// Puts positions on the page, north up.
struct Page<'a> {
    geometry: &'a Geometry,
    origin: Position,
    /// How far west and north the map reaches from the origin.
    corner: [f64; 2],
    scale: f64,
    size: [f64; 2],
}

impl<'a> Page<'a> {
    fn new(geometry: &'a Geometry, edges: Edge) -> Self {
        let origin = if edges == 0 { [0.0; 2] } else { geometry.line(0)[0] };
        let (mut low, mut high) = ([0.0f64; 2], [0.0f64; 2]);
        for offset in
            (0..edges).flat_map(|edge| geometry.line(edge)).map(|&at| geometry.offset(origin, at))
        {
            (low, high) =
                ([0, 1].map(|x| low[x].min(offset[x])), [0, 1].map(|x| high[x].max(offset[x])));
        }
        let spans = [high[0] - low[0], high[1] - low[1]];
        let side = (14.0 * f64::from(edges).sqrt()).clamp(SIDES[0], SIDES[1]);
        let scale = side / spans[0].max(spans[1]).max(1e-9);
        let size = spans.map(|span| span * scale + 2.0 * MARGIN);
        Self { geometry, origin, corner: [low[0], high[1]], scale, size }
    }

    fn place(&self, position: Position) -> [f64; 2] {
        let [east, north] = self.geometry.offset(self.origin, position);
        [east - self.corner[0], self.corner[1] - north].map(|offset| offset * self.scale + MARGIN)
    }

    /// A line along `steps`, each an edge and whether it is taken backward.
    fn line(&self, steps: &[(Edge, bool)], mark: Mark) -> Shape {
        let mut positions = Vec::new();
        steps.iter().for_each(|&(edge, is_backward)| {
            self.geometry.trace(edge, is_backward, &mut positions)
        });
        Shape::line(positions.into_iter().map(|position| self.place(position))).mark(mark)
    }
}

/// Some steps of the walk, with their shapes.
struct Stretch {
    caption: String,
    steps: Range<usize>,
    line: usize,
    repeats: Range<usize>,
}

pub(super) fn draw(
    streets: &Streets,
    geometry: &Geometry,
    options: &Options,
    found: &Postman,
    control: &Control,
) -> Result<Explanation> {
    let (graph, network) = (&streets.graph, streets.network());
    let page = Page::new(geometry, graph.edge_count() as Edge);
    let mut sketch = Sketch::new(page.size[0], page.size[1]);
    let mut explanation = Explanation::new(TITLE).with_pseudocode(&METHOD);
    let legend = [
        (Mark::Unvisited, "not walked"),
        (Mark::Done, "walked"),
        (Mark::Chosen, "repeated"),
        (Mark::Rejected, "out of reach"),
        (Mark::Waiting, "start and end"),
        (Mark::Active, "where the walk is"),
    ];
    explanation.legend.extend(legend.map(|(mark, meaning)| (mark, meaning.into())));
    let walk = if let Postman::Walk(walk) = found { Some(walk) } else { None };

    let mut marks = vec![Mark::Unvisited; graph.edge_count()];
    walk.iter().flat_map(|walk| &walk.edges).for_each(|&edge| marks[edge as usize] = Mark::Hidden);
    walk.iter()
        .flat_map(|walk| &walk.left_out)
        .for_each(|&edge| marks[edge as usize] = Mark::Rejected);
    let mut aside: Vec<_> =
        network.edges().filter(|&edge| marks[edge as usize] != Mark::Hidden).collect();
    aside.sort_by_key(|&edge| marks[edge as usize] != Mark::Rejected);
    let room = limits::SHAPES / 2;
    sketch.shapes.extend(
        aside.iter().take(room).map(|&edge| page.line(&[(edge, false)], marks[edge as usize])),
    );
    if aside.len() > room {
        explanation
            .notes
            .push(format!("Of {} edges that are not walked, {room} are drawn.", aside.len()));
    }
    let dot = |node, mark| {
        let (edge, ends) = (0..).zip(graph.ends()).find(|(_, ends)| ends.contains(&node))?;
        let line = geometry.line(edge);
        Some(
            Shape::dot(page.place(line[if ends[0] == node { 0 } else { line.len() - 1 }]), 6.0)
                .mark(mark),
        )
    };
    sketch.words.push(format!("A map of {}.", counted(network.edges().count(), "edge")));
    let Some(walk) = walk else {
        found.clone().map(|node| sketch.shapes.extend(dot(node, Mark::Rejected)));
        explanation
            .line(1)
            .record("No walk covers these streets.", &Scene::new().backdrop("", sketch));
        return Ok(explanation);
    };

    let steps: Vec<_> = streets.steps(walk).collect();
    let mut stretches = stretches(streets, walk);
    for stretch in &mut stretches {
        stretch.line = sketch.add(page.line(&steps[stretch.steps.clone()], Mark::Unvisited));
    }
    let mut taken = vec![0; graph.edge_count()];
    let mut is_repeat = |&(edge, _): &(Edge, bool)| {
        let is_swept =
            options.both_ways && network.way(edge) == Way::Both && network.is_required(edge);
        taken[edge as usize] += 1;
        taken[edge as usize] > 1 + u32::from(is_swept)
    };
    for stretch in &mut stretches {
        let first = sketch.shapes.len();
        let runs = steps[stretch.steps.clone()]
            .split(|step| !is_repeat(step))
            .filter(|run| !run.is_empty());
        sketch.shapes.extend(runs.map(|run| page.line(run, Mark::Hidden).width(3.2)));
        stretch.repeats = first..sketch.shapes.len();
    }
    let cursor = sketch.add(page.line(&[], Mark::Hidden));
    let tips = walk.walk.first().into_iter().chain(walk.walk.last());
    sketch.shapes.extend(tips.filter_map(|&node| dot(node, Mark::Waiting)));

    let mut scene = Scene::new().backdrop("", sketch);
    explanation.line(1).count("edges walked", 0).record("These are the streets to cover.", &scene);
    for Stretch { caption, steps: range, line, repeats } in stretches {
        control.check()?;
        let shapes = &mut scene.sketch_mut(0).shapes;
        shapes[line] = shapes[line].clone().mark(Mark::Done).width(1.4);
        shapes[repeats].iter_mut().for_each(|shape| shape.mark = Mark::Chosen);
        shapes[cursor] = page.line(&steps[range.clone()], Mark::Active).arrow();
        explanation.line(4).count("edges walked", range.len() as u64).record(caption, &scene);
    }
    scene.sketch_mut(0).shapes[cursor].mark = Mark::Hidden;
    explanation.still = Some(scene);
    Ok(explanation)
}

/// The stretches, as yet without shapes.
fn stretches(streets: &Streets, walk: &Walk) -> Vec<Stretch> {
    let legs = streets.turns(walk);
    let groups: Vec<_> = legs.chunks(legs.len().div_ceil(MAX_STRETCHES).max(1)).collect();
    let ends = groups.iter().skip(1).map(|legs| legs[0].step).chain([walk.edges.len()]);
    let stretch = |(legs, end): (&&[Leg], usize)| {
        let caption = match legs.len() - 1 {
            0 => format!("{}.", legs[0]),
            more => format!("{}, and {}.", legs[0], counted(more, "more turn")),
        };
        Stretch { caption, steps: legs[0].step..end, line: 0, repeats: 0..0 }
    };
    groups.iter().zip(ends).map(stretch).collect()
}
