//! The difference between two scenes. A step stores that, so its size is that of what it changes.

use serde::{Deserialize, Serialize};

use super::{Bar, Edge, Figure, Graph, Item, Layout, Panel, Scene, Shape, Square, limits};

/// The new length of a list, and the members that differ, by ascending index.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Patch<T> {
    length: usize,
    pub set: Vec<(usize, T)>,
}

impl<T: Clone + PartialEq> Patch<T> {
    fn between(old: &[T], new: &[T]) -> Self {
        let differing = new.iter().enumerate().filter(|&(index, one)| old.get(index) != Some(one));
        Self { length: new.len(), set: differing.map(|(at, one)| (at, one.clone())).collect() }
    }

    fn apply(&self, list: &mut Vec<T>) {
        list.truncate(self.length);
        for (index, member) in &self.set {
            match list.get_mut(*index) {
                Some(old) => old.clone_from(member),
                None => list.push(member.clone()),
            }
        }
    }

    /// As [`apply`](Self::apply), for a list whose layout is shared between steps.
    fn overwrite(&self, list: &mut [T], fits: impl Fn(&T, &T) -> bool) {
        for (index, member) in &self.set {
            if let Some(old) = list.get_mut(*index).filter(|old| fits(old, member)) {
                old.clone_from(member);
            }
        }
    }

    /// Drops what lies past `cap`, and says whether anything did.
    pub fn truncate(&mut self, cap: usize) -> bool {
        self.set.retain(|&(index, _)| index < cap);
        let longer = self.length > cap;
        self.length = self.length.min(cap);
        longer
    }

    pub fn indices(&self) -> impl Iterator<Item = usize> {
        self.set.iter().map(|&(index, _)| index)
    }

    pub fn members(&mut self) -> impl Iterator<Item = &mut T> {
        self.set.iter_mut().map(|(_, member)| member)
    }
}

/// What happens to one panel.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Edit {
    Whole(Box<Panel>),
    Title(String),
    Nodes(Patch<Item>),
    Edges(Patch<Edge>),
    /// In this row.
    Squares(usize, Patch<Square>),
    Rows(Patch<Vec<Item>>),
    Items(Patch<Item>),
    Bars(Patch<Bar>),
    Shapes(Patch<Shape>),
    Words(Patch<String>),
}

/// What turns one scene into the next.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    pub panels: usize,
    /// Each with the index of its panel, ascending.
    pub edits: Vec<(usize, Edit)>,
}

impl Change {
    /// O(size of `new`).
    pub fn between(old: &Scene, new: &Scene) -> Self {
        let mut edits = vec![];
        for (index, panel) in new.panels.iter().enumerate() {
            let small = old.panels.get(index).and_then(|old| edits_between(old, panel));
            let all = small.unwrap_or_else(|| vec![Edit::Whole(Box::new(panel.clone()))]);
            edits.extend(all.into_iter().map(|edit| (index, edit)));
        }
        Self { panels: new.panels.len(), edits }
    }

    /// A deserialised edit that does not fit its panel is ignored.
    pub fn apply(&self, scene: &mut Scene) {
        scene.panels.truncate(self.panels);
        for (index, edit) in &self.edits {
            match (scene.panels.get_mut(*index), edit) {
                (Some(panel), _) => edit.apply(panel),
                (None, Edit::Whole(panel)) => scene.panels.push((**panel).clone()),
                (None, _) => {}
            }
        }
    }

    /// About the work of storing and drawing it, in cells.
    pub fn weight(&self) -> usize {
        self.edits.iter().map(|(_, edit)| edit.weight()).sum()
    }
}

impl Edit {
    fn apply(&self, panel: &mut Panel) {
        match (self, &mut panel.figure) {
            (Self::Whole(whole), _) => panel.clone_from(whole),
            (Self::Title(title), _) => panel.title.clone_from(title),
            (Self::Nodes(patch), Figure::Graph(graph)) => {
                patch.overwrite(&mut graph.nodes, |_, _| true);
            }
            (Self::Edges(patch), Figure::Graph(graph)) => {
                let layout = &graph.layout;
                patch.overwrite(&mut graph.edges, |a, b| a.ends(layout) == b.ends(layout));
            }
            (Self::Squares(row, patch), Figure::Board(board)) => {
                if let Some(row) = board.rows.get_mut(*row) {
                    patch.overwrite(row, |_, _| true);
                }
            }
            (Self::Rows(patch), Figure::Table(table)) => patch.apply(&mut table.rows),
            (Self::Items(patch), Figure::Sequence(items)) => patch.apply(items),
            (Self::Bars(patch), Figure::Bars(bars)) => patch.apply(bars),
            (Self::Shapes(patch), Figure::Sketch(sketch)) => patch.apply(&mut sketch.shapes),
            (Self::Words(patch), Figure::Sketch(sketch)) => patch.apply(&mut sketch.words),
            _ => {}
        }
    }

    fn weight(&self) -> usize {
        /// Laying out a graph that is no forest costs this much more than drawing it.
        const LAYOUT: usize = 16;
        match self {
            Self::Whole(panel) => match &panel.figure {
                Figure::Graph(graph) if graph.layout != Layout::Forest => {
                    LAYOUT * (graph.nodes.len() + graph.edges.len())
                }
                figure => figure.marks().len() + figure.edge_marks().len(),
            },
            Self::Title(_) => 1,
            Self::Nodes(patch) | Self::Items(patch) => patch.set.len(),
            Self::Edges(patch) => patch.set.len(),
            Self::Squares(_, patch) => patch.set.len(),
            Self::Rows(patch) => patch.set.iter().map(|(_, row)| row.len()).sum(),
            Self::Bars(patch) => patch.set.len(),
            Self::Shapes(patch) => patch.set.len(),
            Self::Words(patch) => patch.set.len(),
        }
    }
}

/// `None` if `new` is another figure, and not `old` in another state.
fn edits_between(old: &Panel, new: &Panel) -> Option<Vec<Edit>> {
    fn edit<T: Clone + PartialEq>(
        old: &[T],
        new: &[T],
        kind: impl FnOnce(Patch<T>) -> Edit,
    ) -> Option<Edit> {
        let patch = Patch::between(old, new);
        (old.len() != new.len() || !patch.set.is_empty()).then(|| kind(patch))
    }
    let mut edits = vec![(old.title != new.title).then(|| Edit::Title(new.title.clone()))];
    match (&old.figure, &new.figure) {
        _ if (old.backdrop, old.starts_row) != (new.backdrop, new.starts_row) => return None,
        (Figure::Graph(old), Figure::Graph(new)) if same_frame(old, new) => {
            let edges = Patch::between(&old.edges, &new.edges);
            let ends = |edge: &Edge| edge.ends(&new.layout);
            if edges.set.iter().any(|(index, edge)| ends(&old.edges[*index]) != ends(edge)) {
                return None;
            }
            edits.push(edit(&old.nodes, &new.nodes, Edit::Nodes));
            edits.push((!edges.set.is_empty()).then_some(Edit::Edges(edges)));
        }
        (Figure::Board(old), Figure::Board(new))
            if old.rows.iter().map(Vec::len).eq(new.rows.iter().map(Vec::len))
                && old.has_tiles() == new.has_tiles() =>
        {
            for (row, (old, new)) in old.rows.iter().zip(&new.rows).enumerate() {
                edits.push(edit(old, new, |patch| Edit::Squares(row, patch)));
            }
        }
        (Figure::Table(old), Figure::Table(new))
            if old.header == new.header && old.text_columns == new.text_columns =>
        {
            edits.push(edit(&old.rows, &new.rows, Edit::Rows));
        }
        (Figure::Sequence(old), Figure::Sequence(new)) => edits.push(edit(old, new, Edit::Items)),
        (Figure::Bars(old), Figure::Bars(new)) => edits.push(edit(old, new, Edit::Bars)),
        (Figure::Sketch(old), Figure::Sketch(new)) if old.size == new.size => {
            edits.push(edit(&old.shapes, &new.shapes, Edit::Shapes));
            edits.push(edit(&old.words, &new.words, Edit::Words));
        }
        (old, new) if old == new => {}
        _ => return None,
    }
    Some(edits.into_iter().flatten().collect())
}

/// A graph that must be cut is never patched, since cutting renumbers its edges.
fn same_frame(old: &Graph, new: &Graph) -> bool {
    (&old.layout, old.directed, &old.row_names) == (&new.layout, new.directed, &new.row_names)
        && (old.nodes.len(), old.edges.len()) == (new.nodes.len(), new.edges.len())
        && limits::holds(new)
}
