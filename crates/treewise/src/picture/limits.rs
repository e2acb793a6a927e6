//! The most that is drawn. Renderers cut what passes these caps, and say so in a note.

use super::change::{Edit, Patch};
use super::labels::{Overlong, make_printable};
use super::{Edge, Explanation, Figure, Graph, Item, Layout, Panel, layout};

/// Steps in an explanation.
pub const STEPS: usize = 5000;
/// Nodes, edges, squares and cells that all the steps together change.
pub const CHANGES: usize = 400_000;
/// Steps whose figures are printed in a terminal. Later ones have only their captions.
pub const PRINTED_STEPS: usize = 200;
/// Bytes of the answer as text.
pub const ANSWER_BYTES: usize = 1 << 20;
/// Panels in a scene.
pub const PANELS: usize = 100;
/// Nodes in a graph.
pub const GRAPH_NODES: usize = 128;
/// Edges in a graph.
pub const GRAPH_EDGES: usize = 400;
/// Nodes in a forest.
pub const TREE_NODES: usize = 1024;
/// Rows, and columns, of a board.
pub const BOARD_SIDE: usize = 64;
/// Rows or columns of a table, members of a sequence, and bars of a chart.
pub const ITEMS: usize = 512;
/// Shapes in a sketch.
pub const SHAPES: usize = 50_000;
/// Terminal columns of a label or a note. A longer one loses its middle, and stays distinct.
pub const LABEL_WIDTH: usize = 48;
/// Terminal columns of a table's cell or a panel's title.
pub const CELL_WIDTH: usize = 100;
/// Terminal columns of a caption or of a line of the summary.
pub const SENTENCE_WIDTH: usize = 2000;

/// Whether `graph` is drawn without a cut.
pub(super) fn holds(graph: &Graph) -> bool {
    let (nodes, edges) = match graph.layout {
        Layout::Forest => (TREE_NODES, TREE_NODES),
        _ => (GRAPH_NODES, GRAPH_EDGES),
    };
    graph.nodes.len() <= nodes && graph.edges.len() <= edges
}

/// Brings it within the caps, and makes all its strings printable.
pub(super) fn fit(mut explanation: Explanation) -> Explanation {
    let mut overlong = Overlong::default();
    let mut notes = cut(&mut explanation, &mut |text, cap| overlong.check(text, cap));
    let short = overlong.shortened();
    if !short.is_empty() {
        cut(&mut explanation, &mut |text, cap| {
            if let Some(form) =
                (text.len() > cap).then(|| short.get(&(cap, text.clone()))).flatten()
            {
                text.clone_from(form);
            }
        });
        notes.push("Long text is shortened in the middle (…).".into());
    }
    explanation.answer.iter_mut().for_each(make_printable);
    explanation.notes.extend(notes);
    explanation
}

/// Cuts every list, and has `text` see every string with its cap. Returns the notes on the cuts.
fn cut(explanation: &mut Explanation, text: &mut dyn FnMut(&mut String, usize)) -> Vec<String> {
    let mut cutter = Cutter { notes: vec![], text };
    for step in &mut explanation.steps {
        (cutter.text)(&mut step.caption, SENTENCE_WIDTH);
        if step.change.panels > PANELS {
            step.change.edits.retain(|&(panel, _)| panel < PANELS);
            cutter.note(PANELS, "figures");
        }
        step.change.edits.iter_mut().for_each(|(_, edit)| cutter.edit(edit));
    }
    if let Some(scene) = &mut explanation.still {
        cutter.list(&mut scene.panels, PANELS, "figures");
        scene.panels.iter_mut().for_each(|panel| cutter.panel(panel));
    }
    let Explanation { title, legend, summary, notes, pseudocode, cost, .. } = explanation;
    let names = legend.iter_mut().map(|key| &mut key.1).chain(cost.iter_mut().map(|c| &mut c.0));
    let lines = summary.iter_mut().chain(notes).chain(pseudocode).chain([title]);
    lines.chain(names).for_each(|line| (cutter.text)(line, SENTENCE_WIDTH));
    cutter.notes
}

impl Explanation {
    /// The notes for a rendering that lists the steps.
    pub(super) fn notes_on_steps(&self) -> Vec<String> {
        let shown = self.steps.len() as u64;
        let all = shown.saturating_add(self.steps_left_out);
        let cut =
            (all > shown).then(|| format!("Only the first {shown} of {all} steps are shown."));
        cut.into_iter().chain(self.notes.iter().cloned()).collect()
    }
}

struct Cutter<'a> {
    notes: Vec<String>,
    text: &'a mut dyn FnMut(&mut String, usize),
}

const ROWS: &str = "rows of a table";
const MEMBERS: &str = "members of a sequence";
const SKETCHED: &str = "shapes of a sketch";

impl Cutter<'_> {
    fn note(&mut self, cap: usize, what: &str) {
        let note = format!("Only the first {cap} {what} are shown.");
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    fn list<T>(&mut self, list: &mut Vec<T>, cap: usize, what: &str) {
        if list.len() > cap {
            list.truncate(cap);
            self.note(cap, what);
        }
    }

    fn patch<T: Clone + PartialEq>(&mut self, patch: &mut Patch<T>, cap: usize, what: &str) {
        if patch.truncate(cap) {
            self.note(cap, what);
        }
    }

    fn texts<'a>(&mut self, texts: impl IntoIterator<Item = &'a mut String>, cap: usize) {
        texts.into_iter().for_each(|text| (self.text)(text, cap));
    }

    fn items<'a>(&mut self, items: impl IntoIterator<Item = &'a mut Item>, cap: usize) {
        for item in items {
            (self.text)(&mut item.label, cap);
            (self.text)(&mut item.note, LABEL_WIDTH);
        }
    }

    fn rows<'a>(&mut self, rows: impl IntoIterator<Item = &'a mut Vec<Item>>) {
        for row in rows {
            self.list(row, ITEMS, "columns of a table");
            self.items(row, CELL_WIDTH);
        }
    }

    fn edges<'a>(&mut self, edges: impl IntoIterator<Item = &'a mut Edge>) {
        let texts = edges.into_iter().flat_map(|edge| [&mut edge.label, &mut edge.number]);
        self.texts(texts, LABEL_WIDTH);
    }

    fn edit(&mut self, edit: &mut Edit) {
        match edit {
            Edit::Whole(panel) => self.panel(panel),
            Edit::Title(title) => (self.text)(title, CELL_WIDTH),
            Edit::Nodes(patch) => self.items(patch.members(), LABEL_WIDTH),
            Edit::Edges(patch) => self.edges(patch.members()),
            Edit::Squares(..) => {}
            Edit::Rows(patch) => {
                self.patch(patch, ITEMS, ROWS);
                self.rows(patch.members());
            }
            Edit::Items(patch) => {
                self.patch(patch, ITEMS, MEMBERS);
                self.items(patch.members(), LABEL_WIDTH);
            }
            Edit::Bars(patch) => {
                self.patch(patch, ITEMS, "bars");
                self.texts(patch.members().map(|bar| &mut bar.label), LABEL_WIDTH);
            }
            Edit::Shapes(patch) => {
                self.patch(patch, SHAPES, SKETCHED);
                self.texts(patch.members().map(|shape| &mut shape.label), LABEL_WIDTH);
            }
            Edit::Words(patch) => self.texts(patch.members(), SENTENCE_WIDTH),
        }
    }

    fn panel(&mut self, panel: &mut Panel) {
        (self.text)(&mut panel.title, CELL_WIDTH);
        match &mut panel.figure {
            Figure::Graph(graph) => self.graph(graph),
            Figure::Board(board) => {
                self.list(&mut board.rows, BOARD_SIDE, "rows of a board");
                for row in &mut board.rows {
                    self.list(row, BOARD_SIDE, "columns of a board");
                }
            }
            Figure::Table(table) => {
                self.list(&mut table.rows, ITEMS, ROWS);
                self.list(&mut table.header, ITEMS, "columns of a table");
                self.texts(&mut table.header, LABEL_WIDTH);
                self.rows(&mut table.rows);
            }
            Figure::Sequence(items) => {
                self.list(items, ITEMS, MEMBERS);
                self.items(items, LABEL_WIDTH);
            }
            Figure::Bars(bars) => {
                self.list(bars, ITEMS, "bars");
                self.texts(bars.iter_mut().map(|bar| &mut bar.label), LABEL_WIDTH);
            }
            Figure::Sketch(sketch) => {
                self.list(&mut sketch.shapes, SHAPES, SKETCHED);
                self.texts(sketch.shapes.iter_mut().map(|shape| &mut shape.label), LABEL_WIDTH);
                self.texts(&mut sketch.words, SENTENCE_WIDTH);
            }
        }
    }

    fn graph(&mut self, graph: &mut Graph) {
        let mut keep_nodes = |graph: &mut Graph, cap, what| {
            self.list(&mut graph.nodes, cap, what);
            graph.edges.retain(|edge| edge.from.max(edge.to) < graph.nodes.len());
        };
        if graph.layout == Layout::Forest {
            keep_nodes(graph, TREE_NODES, "nodes of a tree");
            if layout::Trees::of(graph).is_none() {
                graph.layout = Layout::Layered;
            }
        }
        if graph.layout != Layout::Forest {
            keep_nodes(graph, GRAPH_NODES, "nodes of a graph");
            self.list(&mut graph.edges, GRAPH_EDGES, "edges of a graph");
        }
        if let Layout::Levels(levels) = &mut graph.layout {
            levels.resize(graph.nodes.len(), 0);
            // Rows without a node are closed up, so that there are no more rows than nodes.
            let mut used = levels.clone();
            used.sort_unstable();
            used.dedup();
            levels.iter_mut().for_each(|level| *level = used.partition_point(|u| u < level));
            let names = used.iter().map_while(|&level| graph.row_names.get(level).cloned());
            graph.row_names = names.collect();
        }
        self.items(&mut graph.nodes, LABEL_WIDTH);
        self.edges(&mut graph.edges);
        self.texts(&mut graph.row_names, LABEL_WIDTH);
    }
}
