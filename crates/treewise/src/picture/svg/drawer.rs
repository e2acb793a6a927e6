//! Graphs, boards and sketches as slots that are drawn one at a time, so that a step costs only
//! what it changes. Later slots cover earlier ones.

use super::board::BoardDrawer;
use super::canvas::Canvas;
use super::graph::{GraphDrawer, Placed};
use super::sketch;
use crate::picture::change::Edit;
use crate::picture::layout::{Point, Rect};
use crate::picture::{Board, Graph, Mark, Sketch};

pub enum Drawer<'a> {
    Graph(GraphDrawer<'a>),
    Board(BoardDrawer<'a>),
    Sketch(&'a Sketch),
}

impl<'a> Drawer<'a> {
    pub fn graph(graph: &'a Graph, placed: Option<&'a Placed>) -> Self {
        Self::Graph(GraphDrawer::new(graph, placed))
    }

    pub fn board(board: &'a Board) -> Self {
        Self::Board(BoardDrawer::new(board))
    }

    pub fn bounds(&self) -> Rect {
        match self {
            Self::Graph(graph) => graph.bounds(),
            Self::Board(board) => board.bounds(),
            Self::Sketch(sketch) => {
                Rect::from_corner(Point::default(), sketch.size.point()).grown(3.0)
            }
        }
    }

    pub fn slots(&self) -> usize {
        match self {
            Self::Graph(graph) => graph.slots(),
            Self::Board(board) => board.slots(),
            Self::Sketch(sketch) => sketch.shapes.len(),
        }
    }

    /// What `slot` holds, and its mark.
    pub fn draw(&self, slot: usize) -> (Canvas, Mark) {
        let mut canvas = Canvas::default();
        let mark = self.draw_on(&mut canvas, slot);
        (canvas, mark)
    }

    fn draw_on(&self, canvas: &mut Canvas, slot: usize) -> Mark {
        match self {
            Self::Graph(graph) => graph.draw(canvas, slot),
            Self::Board(board) => board.draw(canvas, slot),
            Self::Sketch(drawn) => sketch::draw(canvas, &drawn.shapes[slot]),
        }
    }

    pub fn draw_all(&self) -> Canvas {
        let mut canvas = Canvas { elements: vec![], bounds: self.bounds() };
        (0..self.slots()).for_each(|slot| _ = self.draw_on(&mut canvas, slot));
        canvas
    }

    /// The slots that `edit` may have changed.
    pub fn touched(&self, edit: &Edit) -> Vec<usize> {
        match (self, edit) {
            (Self::Graph(graph), Edit::Nodes(patch)) => {
                patch.indices().flat_map(|node| graph.slots_around(node)).collect()
            }
            (Self::Graph(graph), Edit::Edges(patch)) => {
                patch.indices().flat_map(|edge| graph.slots_of_edge(edge)).collect()
            }
            (Self::Board(board), Edit::Squares(row, patch)) => {
                patch.indices().filter_map(|column| board.slot_of(*row, column)).collect()
            }
            (Self::Sketch(_), Edit::Shapes(patch)) => patch.indices().collect(),
            _ => vec![],
        }
    }
}
