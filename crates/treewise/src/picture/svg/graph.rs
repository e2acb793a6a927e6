//! Draws graphs, laying out each shape once for all the steps that show it.

use std::collections::HashMap;

use super::canvas::{Align, BODY, Canvas, Font, SMALL};
use crate::picture::layout::{Placement, Point, Rect, Room, point};
use crate::picture::style::{INK, PAPER};
use crate::picture::{Edge, Figure, Graph, Item, Layout, Mark, Scene};

const LABEL: Font = Font { size: 12.0, ..BODY };
const NUMBER: Font = Font { size: 11.0, bold: true, colour: PAPER };
const LABEL_HEIGHT: f64 = 17.0;

/// What decides whether two graphs share their positions.
type Shape = (Layout, usize, Vec<[usize; 2]>);

fn shape(graph: &Graph) -> Shape {
    let ends = |edge: &Edge| match graph.layout == Layout::Forest || edge.from < edge.to {
        true => [edge.from, edge.to],
        false => [edge.to, edge.from],
    };
    (graph.layout.clone(), graph.nodes.len(), graph.edges.iter().map(ends).collect())
}

/// The size of a box that holds `item`. Where it comes out square, a node is a circle.
pub fn item_size(item: &Item) -> Point {
    let (label, note) = (BODY.width(&item.label), SMALL.width(&item.note));
    match item.note.is_empty() {
        true if label <= 25.0 => point(32.0, 32.0),
        true => point(label + 16.0, 32.0),
        false => point((label.max(note) + 14.0).max(34.0).floor(), 41.5),
    }
}

pub fn draw_item(canvas: &mut Canvas, item: &Item, rect: Rect, radius: f64) {
    canvas.marked_box(rect, radius, item.mark);
    let lift = point(0.0, if item.note.is_empty() { 0.0 } else { 7.5 });
    let colour = item.mark.style().text;
    canvas.text(rect.centre - lift, Align::Centre, BODY.in_colour(colour), &item.label);
    canvas.text(rect.centre + lift * 1.15, Align::Centre, SMALL.in_colour(colour), &item.note);
}

/// The widths of an edge's number and of its label.
fn label_widths(edge: &Edge) -> (f64, f64) {
    let width = |font: Font, text: &str, padding: f64, least: f64| match text.is_empty() {
        true => 0.0,
        false => (font.width(text) + padding).max(least),
    };
    (width(NUMBER, &edge.number, 7.0, LABEL_HEIGHT), width(LABEL, &edge.label, 5.0, 0.0))
}

fn room(graph: &Graph) -> Room {
    let label = |edge| match label_widths(edge) {
        (0.0, 0.0) => Point::default(),
        (number, label) => point(number + label, LABEL_HEIGHT),
    };
    Room {
        nodes: graph.nodes.iter().map(item_size).collect(),
        labels: graph.edges.iter().map(label).collect(),
    }
}

/// The placement and bounds of each shape of graph in an explanation.
pub struct Placements(HashMap<Shape, (Placement, Rect)>);

impl Placements {
    pub fn new<'a>(scenes: impl IntoIterator<Item = &'a Scene>) -> Self {
        let mut rooms: HashMap<Shape, (&Graph, Room)> = HashMap::new();
        for panel in scenes.into_iter().flat_map(|scene| &scene.panels) {
            let Figure::Graph(graph) = &panel.figure else { continue };
            let needed = room(graph);
            let (_, kept) = rooms.entry(shape(graph)).or_insert_with(|| (graph, room(graph)));
            let sizes = kept.nodes.iter_mut().chain(&mut kept.labels);
            sizes.zip(needed.nodes.iter().chain(&needed.labels)).for_each(|(a, b)| *a = a.max(*b));
        }
        let place = |(shape, (graph, mut room)): (Shape, (&Graph, Room))| {
            // A tree may tell its leaves by their notes; other graphs look best with one shape.
            if graph.layout != Layout::Forest && room.nodes.iter().any(|size| size.x != size.y) {
                let height = room.nodes.iter().map(|size| size.y).fold(0.0, f64::max);
                room.nodes.iter_mut().for_each(|size| *size = size.max(point(42.0, height)));
            }
            let placement = Placement::new(graph, &room);
            let bounds = placement.bounds(&room).grown(3.0);
            (shape, (placement, bounds))
        };
        Self(rooms.into_iter().map(place).collect())
    }

    pub fn draw(&self, graph: &Graph) -> Canvas {
        let (placement, bounds) = &self.0[&shape(graph)];
        let mut canvas = Canvas { elements: vec![], bounds: *bounds };
        for (name, &y) in graph.row_names.iter().zip(&placement.rows) {
            let end = point(bounds.start().x - 14.0, y);
            canvas.text(end, Align::Right, SMALL, name);
            let corners =
                [canvas.bounds.start(), canvas.bounds.end(), end - point(SMALL.width(name), 0.0)];
            canvas.bounds = Rect::around(corners.into_iter());
        }
        let mut edges: Vec<_> = graph.edges.iter().zip(&placement.routes).collect();
        edges.retain(|(edge, _)| graph.shows(edge));
        // What matters most is drawn last, on top.
        edges.sort_by_key(|(edge, _)| {
            [Mark::Chosen, Mark::Active].iter().position(|&m| m == edge.mark)
        });
        for &(edge, route) in &edges {
            let mut curve = route.curve.clone();
            if route.from != edge.from {
                curve.0.reverse();
            }
            canvas.edge(&curve, edge.mark, graph.directed || edge.arrow);
            let crossed_at_its_end =
                graph.layout == Layout::Forest && graph.nodes[edge.to].mark == edge.mark;
            if edge.mark == Mark::Rejected && !crossed_at_its_end {
                let labelled = label_widths(edge) != (0.0, 0.0);
                canvas.cross(if labelled { curve.at(0.18) } else { route.label }, 4.5);
            }
        }
        edges.iter().for_each(|(edge, route)| draw_label(&mut canvas, edge, route.label));
        for (node, &rect) in graph.nodes.iter().zip(&placement.nodes) {
            if node.mark != Mark::Hidden {
                draw_item(&mut canvas, node, rect, rect.radius());
            }
        }
        canvas
    }
}

fn draw_label(canvas: &mut Canvas, edge: &Edge, at: Point) {
    let (number, label) = label_widths(edge);
    let style = edge.mark.style();
    if label > 0.0 {
        let rect = Rect::at(at + point(number / 2.0, 0.0), point(label, LABEL_HEIGHT - 2.0));
        canvas.fill(rect, 5.0, PAPER);
        canvas.text(rect.centre, Align::Centre, LABEL.in_colour(style.text), &edge.label);
    }
    if number > 0.0 {
        let rect = Rect::at(at - point(label / 2.0, 0.0), point(number, LABEL_HEIGHT));
        let colour = if edge.mark == Mark::Unvisited { INK } else { style.line };
        canvas.fill(rect, LABEL_HEIGHT / 2.0, colour);
        canvas.text(rect.centre, Align::Centre, NUMBER, &edge.number);
    }
}
