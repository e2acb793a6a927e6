//! Which entries of a legend a rendering needs.

use std::collections::HashSet;

use super::change::Edit;
use super::{Explanation, Figure, Mark, Scene};

/// An entry of a legend.
pub struct Key<'a> {
    pub mark: Mark,
    pub meaning: &'a str,
    pub only_on_edges: bool,
}

#[derive(Default)]
struct Used {
    on_edges: HashSet<Mark>,
    elsewhere: HashSet<Mark>,
}

impl Used {
    fn figure(&mut self, figure: &Figure) {
        self.on_edges.extend(figure.edge_marks());
        self.elsewhere.extend(figure.marks());
    }

    fn edit(&mut self, edit: &Edit) {
        let Self { on_edges, elsewhere } = self;
        match edit {
            Edit::Whole(panel) => self.figure(&panel.figure),
            Edit::Edges(patch) => on_edges.extend(patch.set.iter().map(|(_, edge)| edge.mark)),
            Edit::Nodes(patch) | Edit::Items(patch) => {
                elsewhere.extend(patch.set.iter().map(|(_, item)| item.mark));
            }
            Edit::Squares(_, patch) => elsewhere.extend(patch.set.iter().map(|(_, s)| s.mark)),
            Edit::Rows(patch) => {
                elsewhere.extend(patch.set.iter().flat_map(|(_, row)| row).map(|cell| cell.mark));
            }
            Edit::Bars(patch) => elsewhere.extend(patch.set.iter().map(|(_, bar)| bar.mark)),
            Edit::Shapes(patch) => {
                for (_, shape) in &patch.set {
                    if shape.is_line() { &mut *on_edges } else { &mut *elsewhere }
                        .insert(shape.mark);
                }
            }
            Edit::Title(_) | Edit::Words(_) => {}
        }
    }
}

impl Explanation {
    /// The entries for the marks of the steps and of the closing scene.
    pub(super) fn whole_legend(&self) -> Vec<Key<'_>> {
        let mut used = Used::default();
        let edits = self.steps.iter().flat_map(|step| &step.change.edits);
        edits.for_each(|(_, edit)| used.edit(edit));
        self.keys(used, self.still.as_ref())
    }

    /// The entries for the marks of `scene`.
    pub(super) fn legend_of(&self, scene: &Scene) -> Vec<Key<'_>> {
        self.keys(Used::default(), Some(scene))
    }

    fn keys(&self, mut used: Used, scene: Option<&Scene>) -> Vec<Key<'_>> {
        scene.iter().flat_map(|scene| &scene.panels).for_each(|panel| used.figure(&panel.figure));
        let keys = self.legend.iter().filter(|(mark, _)| {
            *mark != Mark::Hidden && (used.on_edges.contains(mark) || used.elsewhere.contains(mark))
        });
        keys.map(|&(mark, ref meaning)| Key {
            mark,
            meaning,
            only_on_edges: !used.elsewhere.contains(&mark),
        })
        .collect()
    }
}
