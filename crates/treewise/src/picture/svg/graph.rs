//! Draws graphs, laying out each shape once for all the steps that show it.

use foldhash::HashMap;

use super::canvas::{BODY, Canvas, Font, SMALL};
use crate::picture::change::Edit;
use crate::picture::layout::{Placement, Point, Rect, Room, point};
use crate::picture::style::{INK, PAPER};
use crate::picture::{Align, Edge, Explanation, Figure, Graph, Item, Layout, Mark, Scene};

const LABEL: Font = Font { size: 12.0, ..BODY };
const NUMBER: Font = Font { size: 11.0, bold: true, colour: PAPER };
const LABEL_HEIGHT: f64 = 17.0;

/// What decides whether two graphs share their positions.
type Shape = (Layout, usize, Vec<[usize; 2]>);

fn shape(graph: &Graph) -> Shape {
    let ends = graph.edges.iter().map(|edge| edge.ends(&graph.layout));
    (graph.layout.clone(), graph.nodes.len(), ends.collect())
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

fn label_size(edge: &Edge) -> Point {
    match label_widths(edge) {
        (0.0, 0.0) => Point::default(),
        (number, label) => point(number + label, LABEL_HEIGHT),
    }
}

/// Each shape of graph, with the room that its nodes and labels need in any step.
#[derive(Default)]
struct Rooms<'a> {
    numbers: HashMap<Shape, usize>,
    rooms: Vec<(&'a Graph, Room)>,
}

impl<'a> Rooms<'a> {
    /// Makes room for `figure` if it is a graph, and returns the number of its shape.
    fn admit(&mut self, figure: &'a Figure) -> Option<usize> {
        let Figure::Graph(graph) = figure else { return None };
        let number = *self.numbers.entry(shape(graph)).or_insert(self.rooms.len());
        if number == self.rooms.len() {
            let none = |count| vec![Point::default(); count];
            let room = Room { nodes: none(graph.nodes.len()), labels: none(graph.edges.len()) };
            self.rooms.push((graph, room));
        }
        let room = &mut self.rooms[number].1;
        grow(&mut room.nodes, graph.nodes.iter().map(item_size).enumerate());
        grow(&mut room.labels, graph.edges.iter().map(label_size).enumerate());
        Some(number)
    }

    fn place(mut self, scene: Option<&'a Scene>) -> Placements {
        scene.iter().flat_map(|scene| &scene.panels).for_each(|p| _ = self.admit(&p.figure));
        let place = |(graph, mut room): (&Graph, Room)| {
            // A tree may tell its leaves by their notes; other graphs look best with one shape.
            if graph.layout != Layout::Forest && room.nodes.iter().any(|size| size.x != size.y) {
                let height = room.nodes.iter().map(|size| size.y).fold(0.0, f64::max);
                room.nodes.iter_mut().for_each(|size| *size = size.max(point(42.0, height)));
            }
            let placement = Placement::new(graph, &room);
            let bounds = placement.bounds(&room).grown(5.0);
            let mut incident = vec![vec![]; graph.nodes.len()];
            for (index, edge) in graph.edges.iter().enumerate() {
                [edge.from, edge.to].into_iter().for_each(|end| incident[end].push(index));
            }
            (shape(graph), Placed { placement, bounds, incident })
        };
        Placements(self.rooms.into_iter().map(place).collect())
    }
}

fn grow(sizes: &mut [Point], needs: impl Iterator<Item = (usize, Point)>) {
    for (index, need) in needs {
        sizes.get_mut(index).into_iter().for_each(|size| *size = size.max(need));
    }
}

/// One shape of graph, laid out.
pub struct Placed {
    placement: Placement,
    bounds: Rect,
    /// The edges at each node.
    incident: Vec<Vec<usize>>,
}

/// The layout of each shape of graph in an explanation.
pub struct Placements(HashMap<Shape, Placed>);

impl Placements {
    /// That of `figure`, if it is a graph. O(edges).
    pub fn of(&self, figure: &Figure) -> Option<&Placed> {
        let Figure::Graph(graph) = figure else { return None };
        self.0.get(&shape(graph))
    }

    pub fn of_scene(scene: &Scene) -> Self {
        Rooms::default().place(Some(scene))
    }

    /// For every step, and the closing scene.
    pub fn of_steps(explanation: &Explanation) -> Self {
        let (mut rooms, mut shown) = (Rooms::default(), HashMap::default());
        for (panel, edit) in explanation.steps.iter().flat_map(|step| &step.change.edits) {
            let number: Option<usize> = shown.get(panel).copied().flatten();
            match (edit, number.map(|number| &mut rooms.rooms[number].1)) {
                (Edit::Whole(whole), _) => _ = shown.insert(panel, rooms.admit(&whole.figure)),
                (Edit::Nodes(patch), Some(room)) => {
                    grow(&mut room.nodes, patch.set.iter().map(|(at, n)| (*at, item_size(n))));
                }
                (Edit::Edges(patch), Some(room)) => {
                    grow(&mut room.labels, patch.set.iter().map(|(at, e)| (*at, label_size(e))));
                }
                _ => {}
            }
        }
        rooms.place(explanation.still.as_ref())
    }
}

/// Slot 0 has the names of the rows. The edges follow in three layers, and then the nodes.
pub struct GraphDrawer<'a> {
    graph: &'a Graph,
    placed: &'a Placed,
}

/// Ordinary edges, the edges that matter most, and the labels.
const LAYERS: usize = 3;
const ROW_NAME_GAP: f64 = 14.0;

impl<'a> GraphDrawer<'a> {
    pub fn new(graph: &'a Graph, placed: Option<&'a Placed>) -> Self {
        Self { graph, placed: placed.expect("every graph is laid out") }
    }

    pub fn bounds(&self) -> Rect {
        let bounds = self.placed.bounds;
        let names = self.graph.row_names.iter().map(|name| SMALL.width(name) + ROW_NAME_GAP);
        let margin = point(names.fold(0.0, f64::max), 0.0);
        Rect::from_corner(bounds.start() - margin, bounds.size + margin)
    }

    fn first_node(&self) -> usize {
        1 + LAYERS * self.graph.edges.len()
    }

    pub fn slots(&self) -> usize {
        self.first_node() + self.graph.nodes.len()
    }

    pub fn slots_of_edge(&self, edge: usize) -> impl Iterator<Item = usize> {
        let edges = self.graph.edges.len();
        (0..LAYERS).filter(move |_| edge < edges).map(move |layer| 1 + layer * edges + edge)
    }

    /// Those of `node` and of its edges, which are hidden with it.
    pub fn slots_around(&self, node: usize) -> impl Iterator<Item = usize> {
        let edges = self.placed.incident.get(node).into_iter().flatten();
        let own = self.first_node().saturating_add(node);
        edges.flat_map(|&edge| self.slots_of_edge(edge)).chain([own])
    }

    pub fn draw(&self, canvas: &mut Canvas, slot: usize) -> Mark {
        let (graph, Placed { placement, bounds, .. }) = (self.graph, self.placed);
        if slot == 0 {
            for (name, &y) in graph.row_names.iter().zip(&placement.rows) {
                canvas.text(point(bounds.start().x - ROW_NAME_GAP, y), Align::Right, SMALL, name);
            }
            return Mark::Plain;
        }
        if let Some(index) = slot.checked_sub(self.first_node()) {
            let (node, rect) = (&graph.nodes[index], placement.nodes[index]);
            if node.mark != Mark::Hidden {
                draw_item(canvas, node, rect, rect.radius());
            }
            return node.mark;
        }
        let (layer, index) = ((slot - 1) / graph.edges.len(), (slot - 1) % graph.edges.len());
        let (edge, route) = (&graph.edges[index], &placement.routes[index]);
        if !graph.shows(edge) {
            return Mark::Hidden;
        }
        if layer == LAYERS - 1 {
            draw_label(canvas, edge, route.label);
        } else if layer == usize::from(matches!(edge.mark, Mark::Chosen | Mark::Active)) {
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
        edge.mark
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
