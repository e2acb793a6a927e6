//! Steps and drawings. This module knows no algorithm: each part of treewise describes its run as
//! an [`Explanation`], which renders as terminal text, SVG, DOT or a page to step through.
//!
//! An explanation is a list of captioned [`Scene`]s. A scene is a few titled [`Figure`]s side by
//! side, and anything in a figure can carry a [`Mark`]. Strings are always text, never markup.
//!
//! ```
//! use treewise::picture::{Edge, Explanation, Figure, Graph, Layout, Mark, Scene};
//!
//! let mut graph = Graph::directed(Layout::Layered);
//! let (a, b) = (graph.add_node("a"), graph.add_node("b"));
//! graph.edges.push(Edge::new(a, b).label("5"));
//!
//! let mut explanation = Explanation::new("A walk from a");
//! explanation.legend.push((Mark::Done, "visited".into()));
//! for node in [a, b] {
//!     graph.nodes[node].mark = Mark::Done;
//!     explanation.step(|| {
//!         let name = graph.nodes[node].label.as_str();
//!         let scene = Scene::new().backdrop("", graph.clone()).with("Queue", Figure::sequence([name]));
//!         (format!("Visit {name}."), scene)
//!     });
//! }
//! explanation.summary.push("Both nodes are reachable.".into());
//! assert!(explanation.text(false).contains("2. Visit b."));
//! assert!(explanation.svg().starts_with("<svg"));
//! ```
//!
//! Renderers cut a figure that passes a cap of [`limits`] and say so. They keep its first part, so
//! a caller that knows which part matters should choose that itself and add a note. The caps also
//! bound the time of rendering, and the output is the same on every machine.

mod clip;
mod dot;
mod html;
mod layout;
pub mod limits;
mod scene;
mod style;
mod svg;
mod terminal;

use std::collections::HashSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};
pub use scene::{
    Bar, Board, Edge, Figure, Graph, Item, Layout, Mark, Panel, Piece, Scene, Square, Table,
};

/// How an answer came about.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Explanation {
    /// What is explained.
    pub title: String,
    /// The steps, in order. Add them with [`step`](Self::step).
    pub steps: Vec<Step>,
    /// How many further steps happened. Renderers say so.
    pub steps_left_out: u64,
    /// The closing scene, which is also the still picture. If `None`, the last step's is.
    pub still: Option<Scene>,
    /// What the marks mean here. Each picture lists those that it uses.
    pub legend: Vec<(Mark, String)>,
    /// The conclusion, a sentence or a figure a line.
    pub summary: Vec<String>,
    /// What was left out, a sentence a line.
    pub notes: Vec<String>,
}

/// One moment of a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    /// What happened, in a sentence or two.
    pub caption: String,
    /// The state after it. May be empty.
    pub scene: Scene,
}

/// A file format for pictures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// See [`Explanation::svg`].
    Svg,
    /// See [`Explanation::html`].
    Html,
    /// See [`Explanation::dot`].
    Dot,
}

impl Format {
    /// The format that the extension of `path` names, in any letter case.
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => Ok(Self::Svg),
            Some("html" | "htm") => Ok(Self::Html),
            Some("dot" | "gv") => Ok(Self::Dot),
            _ => Err(Error::invalid("a picture's name must end in .svg, .html or .dot")),
        }
    }
}

impl Explanation {
    /// An explanation with no steps yet.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// Adds the caption and scene that `describe` returns. Past [`limits::STEPS`] it only counts
    /// the step, in O(1); set [`still`](Self::still) so that the end is shown all the same.
    pub fn step(&mut self, describe: impl FnOnce() -> (String, Scene)) {
        if self.is_full() {
            self.steps_left_out += 1;
        } else {
            let (caption, scene) = describe();
            self.steps.push(Step { caption: clip::sentence(caption), scene });
        }
    }

    /// Whether further steps will only be counted.
    pub fn is_full(&self) -> bool {
        self.steps.len() >= limits::STEPS
    }

    /// Every step, the closing scene and the summary, aligned for a terminal. A step shows the
    /// panels that changed, except backdrops. `colour` adds ANSI colours.
    pub fn text(&self, colour: bool) -> String {
        terminal::render(&limits::fit(self), colour)
    }

    /// The still picture with its title, legend and summary. It follows the reader's light or dark
    /// theme and holds no ids, so several can stand in one page.
    pub fn svg(&self) -> String {
        svg::still(&limits::fit(&self.without_steps()))
    }

    /// Each step as a picture with its caption, in order, for slides.
    pub fn step_svgs(&self) -> Vec<String> {
        svg::slides(&limits::fit(self))
    }

    /// The still picture as Graphviz input.
    pub fn dot(&self) -> String {
        dot::render(&limits::fit(&self.without_steps()))
    }

    /// One offline page that plays the steps, with buttons, a slider and arrow keys.
    pub fn html(&self) -> String {
        html::page(&limits::fit(self))
    }

    /// The player of [`html`](Self::html) as an element for another page, such as a notebook.
    /// Several can stand in one page. Where scripts are off, it shows the still picture.
    pub fn html_fragment(&self) -> String {
        html::player(&limits::fit(self))
    }

    /// Writes the picture to `path`, whole or not at all, in the [`Format`] that it names.
    #[cfg(feature = "files")]
    pub fn save(&self, path: &Path) -> Result<()> {
        Ok(crate::files::write_whole(path, self.render(Format::of(path)?).as_bytes())?)
    }

    /// The content of a file in `format`.
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Svg => self.svg(),
            Format::Html => self.html(),
            Format::Dot => self.dot(),
        }
    }

    fn without_steps(&self) -> Self {
        Self {
            still: self.closing_scene().cloned(),
            legend: self.legend.clone(),
            summary: self.summary.clone(),
            notes: self.notes.clone(),
            ..Self::new(&self.title)
        }
    }

    fn closing_scene(&self) -> Option<&Scene> {
        self.still.as_ref().or(self.steps.last().map(|step| &step.scene))
    }

    fn scenes(&self) -> impl Iterator<Item = &Scene> {
        self.steps.iter().map(|step| &step.scene).chain(&self.still)
    }

    /// The legend's entries for the marks that `scenes` use.
    fn legend_of<'a>(&self, scenes: impl IntoIterator<Item = &'a Scene>) -> Vec<Key<'_>> {
        let (mut on_edges, mut elsewhere) = (HashSet::new(), HashSet::new());
        for panel in scenes.into_iter().flat_map(|scene| &scene.panels) {
            on_edges.extend(panel.figure.edge_marks());
            elsewhere.extend(panel.figure.marks().into_iter().filter(|&mark| mark != Mark::Hidden));
        }
        let used = self
            .legend
            .iter()
            .filter(|(mark, _)| on_edges.contains(mark) || elsewhere.contains(mark));
        used.map(|(mark, meaning)| Key {
            mark: *mark,
            meaning,
            only_on_edges: !elsewhere.contains(mark),
        })
        .collect()
    }
}

/// An entry of a legend.
struct Key<'a> {
    mark: Mark,
    meaning: &'a str,
    only_on_edges: bool,
}
