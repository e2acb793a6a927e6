//! What a picture can hold.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use super::{Sketch, clip};

/// The state of a node, edge, square, cell or bar. Marks differ in outline or weight as well as in
/// colour, and in text by the signs shown here.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Mark {
    /// Nothing special: `a`.
    #[default]
    Plain,
    /// Not reached yet, or beside the point. Faint and dotted: `(a)`.
    Unvisited,
    /// Reached but not finished, as in a queue or on a stack. Yellow and dashed: `{a}`.
    Waiting,
    /// What this step is about. Orange and heavy: `>a<`.
    Active,
    /// Finished. Solid grey: `[a]`.
    Done,
    /// Part of the answer. Blue and doubled: `*a*`.
    Chosen,
    /// Pruned, cut or in conflict. Red, dashed and crossed: `!a!`.
    Rejected,
    /// Not drawn, but its room is kept, so that a figure can grow without moving. Edges to a
    /// hidden node are hidden too.
    Hidden,
}

/// A node, a member of a sequence or a cell of a table. Any string converts into one.
#[derive(Clone, Debug, Default, Eq, Serialize, Deserialize)]
pub struct Item {
    /// Its name or value.
    pub label: String,
    /// A few characters in smaller type with the label: a weight, a degree, times. May be empty.
    pub note: String,
    /// Its state.
    pub mark: Mark,
}

/// Every step compares every label, and most are empty or short, where `memcmp` costs a call.
#[inline]
fn same_text(a: &str, b: &str) -> bool {
    a.len() == b.len() && a.bytes().zip(b.bytes()).all(|(a, b)| a == b)
}

impl PartialEq for Item {
    #[inline]
    fn eq(&self, Self { label, note, mark }: &Self) -> bool {
        self.mark == *mark && same_text(&self.label, label) && same_text(&self.note, note)
    }
}

impl Item {
    /// A plain item. A label of kilobytes loses its middle, here and in the other constructors.
    pub fn new(label: impl Display) -> Self {
        Self { label: clip::label(label), ..Self::default() }
    }

    /// With this note.
    pub fn note(self, note: impl Display) -> Self {
        Self { note: clip::label(note), ..self }
    }

    /// With this mark.
    pub fn mark(self, mark: Mark) -> Self {
        Self { mark, ..self }
    }

    /// Its label and note as text; nothing if it is hidden.
    pub(super) fn in_one_line(&self) -> String {
        match self.mark {
            Mark::Hidden => String::new(),
            _ if self.note.is_empty() => self.label.clone(),
            _ => format!("{}: {}", self.label, self.note),
        }
    }
}

impl<T: AsRef<str>> From<T> for Item {
    fn from(label: T) -> Self {
        Self::new(label.as_ref())
    }
}

/// An edge between two indices into [`Graph::nodes`]. Loops and parallel edges are drawn apart.
#[derive(Clone, Debug, Eq, Serialize, Deserialize)]
pub struct Edge {
    /// Its tail; in a forest, the parent.
    pub from: usize,
    /// Its head; in a forest, the child.
    pub to: usize,
    /// A few characters on the edge: a weight, a bit, a kind. May be empty.
    pub label: String,
    /// Its place in a walk, such as `3` or `3, 7`, drawn as a badge. May be empty.
    pub number: String,
    /// Draws an arrowhead at `to` even in an undirected graph, to show which way a walk went.
    pub arrow: bool,
    /// Its state.
    pub mark: Mark,
}

impl PartialEq for Edge {
    #[inline]
    fn eq(&self, Self { from, to, label, number, arrow, mark }: &Self) -> bool {
        (self.from, self.to, self.arrow, self.mark) == (*from, *to, *arrow, *mark)
            && same_text(&self.label, label)
            && same_text(&self.number, number)
    }
}

impl Edge {
    /// A plain edge.
    pub fn new(from: usize, to: usize) -> Self {
        let (label, number) = Default::default();
        Self { from, to, label, number, arrow: false, mark: Mark::Plain }
    }

    /// With this label.
    pub fn label(self, label: impl Display) -> Self {
        Self { label: clip::label(label), ..self }
    }

    /// With this number.
    pub fn number(self, number: impl Display) -> Self {
        Self { number: clip::label(number), ..self }
    }

    /// With this mark.
    pub fn mark(self, mark: Mark) -> Self {
        Self { mark, ..self }
    }

    /// Its ends as far as they decide positions: in order only in a forest.
    pub(super) fn ends(&self, layout: &Layout) -> [usize; 2] {
        match self.from < self.to || matches!(layout, Layout::Forest) {
            true => [self.from, self.to],
            false => [self.to, self.from],
        }
    }
}

/// How the nodes of a [`Graph`] are placed.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Layout {
    /// Tidy trees: roots in node order, children in edge order. What is no forest is `Layered`.
    Forest,
    /// In rows, with edges pointing down unless they close a cycle. For dependencies.
    Layered,
    /// In rows, with the row of each node given. For breadth-first levels and layers.
    Levels(Vec<usize>),
    /// Spread over the plane by graph distance. For undirected graphs, street maps and rings.
    Spread,
}

/// A graph, tree or forest.
///
/// Graphs of one explanation that have the same layout, node count and edge ends (in the same
/// order, either way round) share their positions, whatever their labels and marks. So list
/// everything in every step, and use [`Mark::Hidden`] for what is not there yet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Graph {
    /// How it is placed.
    pub layout: Layout,
    /// Whether every edge has an arrowhead.
    pub directed: bool,
    /// Its nodes.
    pub nodes: Vec<Item>,
    /// Its edges.
    pub edges: Vec<Edge>,
    /// Names for the rows of a forest or of given levels, from the top. May be empty.
    pub row_names: Vec<String>,
}

impl Graph {
    /// An empty graph with arrows.
    pub fn directed(layout: Layout) -> Self {
        Self { directed: true, ..Self::undirected(layout) }
    }

    /// An empty graph without arrows.
    pub fn undirected(layout: Layout) -> Self {
        Self { layout, directed: false, nodes: vec![], edges: vec![], row_names: vec![] }
    }

    /// An empty forest.
    pub fn forest() -> Self {
        Self::undirected(Layout::Forest)
    }

    /// Adds a node and returns its index.
    pub fn add_node(&mut self, node: impl Into<Item>) -> usize {
        self.nodes.push(node.into());
        self.nodes.len() - 1
    }

    /// Adds a node and an edge to it from `parent`, and returns the node's index. The edge has the
    /// node's mark, and `edge_label`, which may be empty.
    pub fn add_child(
        &mut self,
        parent: usize,
        edge_label: impl Display,
        node: impl Into<Item>,
    ) -> usize {
        let child = self.add_node(node);
        self.edges.push(Edge::new(parent, child).label(edge_label).mark(self.nodes[child].mark));
        child
    }

    pub(super) fn shows(&self, edge: &Edge) -> bool {
        let is_shown = |end: usize| self.nodes.get(end).is_some_and(|n| n.mark != Mark::Hidden);
        edge.mark != Mark::Hidden && is_shown(edge.from) && is_shown(edge.to)
    }
}

/// What stands on a [`Square`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Piece {
    /// Nothing; in a sliding puzzle, the blank.
    #[default]
    Empty,
    /// Nothing, but a queen attacks the square.
    Attacked,
    /// A queen.
    Queen,
    /// A tile with this number.
    Tile(u32),
}

/// One square of a [`Board`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Square {
    /// What stands on it.
    pub piece: Piece,
    /// Its state.
    pub mark: Mark,
}

/// A board. With any tile on it, it is drawn as a sliding puzzle; otherwise as a chessboard with
/// rows and columns numbered from 1. For a row of boards, give a [`Scene`] a panel for each.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Board {
    /// Its squares, as `rows[row][column]`, from the top left.
    pub rows: Vec<Vec<Square>>,
}

impl Board {
    /// An empty board.
    pub fn new(rows: usize, columns: usize) -> Self {
        Self { rows: vec![vec![Square::default(); columns]; rows] }
    }

    /// Sets one square, counted from 0. Panics if it is off the board.
    pub fn put(&mut self, row: usize, column: usize, piece: Piece, mark: Mark) {
        self.rows[row][column] = Square { piece, mark };
    }

    pub(super) fn has_tiles(&self) -> bool {
        self.rows.iter().flatten().any(|square| matches!(square.piece, Piece::Tile(_)))
    }

    pub(super) fn columns(&self) -> usize {
        self.rows.iter().map(Vec::len).max().unwrap_or(0)
    }
}

/// A table. Columns of numbers align to the right.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Table {
    /// The name of each column.
    pub header: Vec<String>,
    /// The cells, row by row.
    pub rows: Vec<Vec<Item>>,
    /// The columns, counted from 0, that align to the left even if they look like numbers.
    pub text_columns: Vec<usize>,
}

impl Table {
    /// A table with these columns and no rows.
    pub fn new(header: impl IntoIterator<Item = impl Display>) -> Self {
        Self {
            header: header.into_iter().map(clip::label).collect(),
            rows: vec![],
            text_columns: vec![],
        }
    }

    /// Adds a row of strings or items. `mark` goes to each cell that has none of its own.
    pub fn add_row(&mut self, mark: Mark, cells: impl IntoIterator<Item = impl Into<Item>>) {
        let marked = |cell: Item| if cell.mark == Mark::Plain { cell.mark(mark) } else { cell };
        self.rows.push(cells.into_iter().map(|cell| marked(cell.into())).collect());
    }

    pub(super) fn columns(&self) -> usize {
        self.rows.iter().map(Vec::len).fold(self.header.len(), usize::max)
    }

    pub(super) fn is_numeric(&self, column: usize) -> bool {
        let is_number =
            |cell: &Item| cell.label.chars().all(|c| c.is_ascii_digit() || ".,-–%".contains(c));
        !self.text_columns.contains(&column)
            && self.rows.iter().filter_map(|row| row.get(column)).all(is_number)
    }
}

/// One bar of a chart.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bar {
    /// What it counts.
    pub label: String,
    /// Its length, which is also written beside it.
    pub value: u64,
    /// Its state.
    pub mark: Mark,
}

impl Bar {
    /// A plain bar.
    pub fn new(label: impl Display, value: u64) -> Self {
        Self { label: clip::label(label), value, mark: Mark::Plain }
    }

    /// The value that fills the width of a chart.
    pub(super) fn longest(bars: &[Self]) -> u64 {
        bars.iter().map(|bar| bar.value).fold(1, u64::max)
    }
}

/// One drawing. A [`Graph`], [`Board`], [`Table`], [`Sketch`] or `Vec<Bar>` converts into one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Figure {
    /// A graph, tree or forest.
    Graph(Graph),
    /// A chessboard or sliding puzzle.
    Board(Board),
    /// A table.
    Table(Table),
    /// Boxes in a row: a stack, a queue, digits. Let the panel's title say which end is which.
    Sequence(Vec<Item>),
    /// A bar chart, from the top down.
    Bars(Vec<Bar>),
    /// Shapes that the caller has placed.
    Sketch(Sketch),
}

impl Figure {
    /// A [`Figure::Sequence`] of strings or items.
    pub fn sequence(items: impl IntoIterator<Item = impl Into<Item>>) -> Self {
        Self::Sequence(items.into_iter().map(Into::into).collect())
    }

    pub(super) fn edge_marks(&self) -> Vec<Mark> {
        match self {
            Self::Graph(graph) => {
                graph.edges.iter().filter(|edge| graph.shows(edge)).map(|edge| edge.mark).collect()
            }
            Self::Sketch(sketch) => {
                sketch.shapes.iter().filter(|shape| shape.is_line()).map(|s| s.mark).collect()
            }
            _ => vec![],
        }
    }

    /// The marks of everything but edges.
    pub(super) fn marks(&self) -> Vec<Mark> {
        match self {
            Self::Graph(graph) => graph.nodes.iter().map(|node| node.mark).collect(),
            Self::Board(board) => board.rows.iter().flatten().map(|square| square.mark).collect(),
            Self::Table(table) => table.rows.iter().flatten().map(|cell| cell.mark).collect(),
            Self::Sequence(items) => items.iter().map(|item| item.mark).collect(),
            Self::Bars(bars) => bars.iter().map(|bar| bar.mark).collect(),
            Self::Sketch(sketch) => {
                sketch.shapes.iter().filter(|shape| !shape.is_line()).map(|s| s.mark).collect()
            }
        }
    }
}

macro_rules! figure_from {
    ($($variant:ident($content:ty)),*) => {$(
        impl From<$content> for Figure {
            fn from(content: $content) -> Self {
                Self::$variant(content)
            }
        }
    )*};
}
figure_from!(Graph(Graph), Board(Board), Table(Table), Bars(Vec<Bar>), Sketch(Sketch));

/// A figure in a [`Scene`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Panel {
    /// The heading above it. May be empty.
    pub title: String,
    /// What it shows.
    pub figure: Figure,
    /// See [`Scene::backdrop`].
    pub backdrop: bool,
    /// See [`Scene::below`].
    pub starts_row: bool,
}

/// Figures side by side, wrapping into further rows like words.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scene {
    /// Its panels, in reading order.
    pub panels: Vec<Panel>,
}

impl Scene {
    /// An empty scene.
    pub fn new() -> Self {
        Self::default()
    }

    /// With one more figure. `title` may be empty.
    pub fn with(self, title: impl Into<String>, figure: impl Into<Figure>) -> Self {
        self.add(title.into(), figure.into(), false, false)
    }

    /// With one more figure, which starts a new row.
    pub fn below(self, title: impl Into<String>, figure: impl Into<Figure>) -> Self {
        self.add(title.into(), figure.into(), false, true)
    }

    /// With one more figure, which text prints only in the closing scene. For a whole graph or
    /// search tree, which is worth drawing at every step but too long to print each time.
    pub fn backdrop(self, title: impl Into<String>, figure: impl Into<Figure>) -> Self {
        self.add(title.into(), figure.into(), true, false)
    }

    /// Puts another figure in this panel, counted from 0.
    ///
    /// # Panics
    /// If there is no such panel.
    pub fn set(&mut self, panel: usize, figure: impl Into<Figure>) {
        self.panels[panel].figure = figure.into();
    }

    /// The graph in this panel, to edit between steps.
    ///
    /// # Panics
    /// If the panel is missing, or holds another kind of figure.
    pub fn graph_mut(&mut self, panel: usize) -> &mut Graph {
        let Figure::Graph(graph) = &mut self.panels[panel].figure else { panic!("no graph") };
        graph
    }

    /// The board in this panel, to edit between steps.
    ///
    /// # Panics
    /// If the panel is missing, or holds another kind of figure.
    pub fn board_mut(&mut self, panel: usize) -> &mut Board {
        let Figure::Board(board) = &mut self.panels[panel].figure else { panic!("no board") };
        board
    }

    /// The table in this panel, to edit between steps.
    ///
    /// # Panics
    /// If the panel is missing, or holds another kind of figure.
    pub fn table_mut(&mut self, panel: usize) -> &mut Table {
        let Figure::Table(table) = &mut self.panels[panel].figure else { panic!("no table") };
        table
    }

    /// The sketch in this panel, to edit between steps.
    ///
    /// # Panics
    /// If the panel is missing, or holds another kind of figure.
    pub fn sketch_mut(&mut self, panel: usize) -> &mut Sketch {
        let Figure::Sketch(sketch) = &mut self.panels[panel].figure else { panic!("no sketch") };
        sketch
    }

    /// The members of the sequence in this panel, to edit between steps.
    ///
    /// # Panics
    /// If the panel is missing, or holds another kind of figure.
    pub fn sequence_mut(&mut self, panel: usize) -> &mut Vec<Item> {
        let Figure::Sequence(items) = &mut self.panels[panel].figure else { panic!("no sequence") };
        items
    }

    fn add(mut self, title: String, figure: Figure, backdrop: bool, starts_row: bool) -> Self {
        self.panels.push(Panel { title: clip::label(title), figure, backdrop, starts_row });
        self
    }
}
