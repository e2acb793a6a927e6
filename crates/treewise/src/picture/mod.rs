//! Steps and drawings. This module knows no algorithm: each part of treewise describes its run as
//! an [`Explanation`], which renders as terminal text, SVG, DOT or a page to step through.
//!
//! An explanation is a list of captioned [`Scene`]s, stored as the changes between them. A scene is
//! a few titled [`Figure`]s side by side, and anything in a figure can carry a [`Mark`]. A step also
//! lights a line of pseudocode and shows the cost so far. Strings are always text, never markup.
//!
//! ```
//! use treewise::picture::{Edge, Explanation, Figure, Graph, Layout, Mark, Scene};
//!
//! let mut graph = Graph::directed(Layout::Layered);
//! let (a, b) = (graph.add_node("a"), graph.add_node("b"));
//! graph.edges.push(Edge::new(a, b).label("5"));
//!
//! let mut explanation = Explanation::new("A walk from a").with_pseudocode(&["visit each node"]);
//! explanation.legend.push((Mark::Done, "visited".into()));
//! for node in [a, b] {
//!     graph.nodes[node].mark = Mark::Done;
//!     explanation.line(1).count("nodes", 1).step(|| {
//!         let name = graph.nodes[node].label.as_str();
//!         let scene = Scene::new().backdrop("", graph.clone()).with("Queue", Figure::sequence([name]));
//!         (format!("Visit {name}."), scene)
//!     });
//! }
//! explanation.summary.push("Both nodes are reachable.".into());
//! explanation.add_answer(["a, b"]);
//! assert!(explanation.text(false).contains("2. Visit b."));
//! assert!(explanation.svg().starts_with("<svg"));
//! ```
//!
//! Renderers cut a figure that passes a cap of [`limits`] and say so. They keep its first part, so
//! a caller that knows which part matters should choose that itself and add a note. The caps also
//! bound the time of rendering, and the output is the same on every machine.

mod change;
mod clip;
mod dot;
mod film;
mod html;
mod labels;
mod layout;
mod legend;
pub mod limits;
mod record;
mod scene;
mod sketch;
mod style;
mod svg;
mod terminal;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{InputKind, Result};
#[doc(hidden)]
pub use html::colour_rules;
pub use record::Step;
pub use scene::{
    Bar, Board, Edge, Figure, Graph, Item, Layout, Mark, Panel, Piece, Scene, Square, Table,
};
pub use sketch::{Align, Shape, Sketch};
pub use svg::text_width;

/// `1 edge`, `2 edges`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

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
    /// The whole answer as text, whatever is drawn. See [`add_answer`](Self::add_answer).
    pub answer: Vec<String>,
    /// What was left out, a sentence a line.
    pub notes: Vec<String>,
    /// The method in a few lines, of which each step lights one. See [`line`](Self::line).
    pub pseudocode: Vec<String>,
    /// The name and total of each counter. See [`count`](Self::count).
    pub cost: Vec<(String, u64)>,
    /// The files that its input came from, which a saved picture may not replace.
    pub sources: Vec<PathBuf>,
    recorder: record::Recorder,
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
    ///
    /// # Errors
    /// If it names none.
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => Ok(Self::Svg),
            Some("html" | "htm") => Ok(Self::Html),
            Some("dot" | "gv") => Ok(Self::Dot),
            _ => {
                Err(InputKind::Unsupported
                    .because("a picture's name must end in .svg, .html or .dot"))
            }
        }
    }
}

impl Explanation {
    /// An explanation with no steps yet.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// Every step, the closing scene and the answer, aligned for a terminal. A step shows the
    /// panels that changed, except backdrops. `colour` adds ANSI colours.
    pub fn text(&self, colour: bool) -> String {
        terminal::render(&limits::fit(self.clone()), colour)
    }

    /// The still picture with its title, legend and answer. It follows the reader's light or dark
    /// theme and holds no ids, so several can stand in one page.
    pub fn svg(&self) -> String {
        svg::still(&limits::fit(self.without_steps()))
    }

    /// Each step as a picture with its caption, in order, for slides.
    pub fn step_svgs(&self) -> Vec<String> {
        svg::slides(&limits::fit(self.clone()))
    }

    /// The still picture as Graphviz input.
    pub fn dot(&self) -> String {
        dot::render(&limits::fit(self.without_steps()))
    }

    /// One offline page that plays the steps, with buttons, a slider and arrow keys.
    pub fn html(&self) -> String {
        html::page(&limits::fit(self.clone()))
    }

    /// The player of [`html`](Self::html) as an element for another page, such as a notebook.
    /// Several can stand in one page. Where scripts are off, it shows the still picture.
    pub fn html_fragment(&self) -> String {
        html::player(&limits::fit(self.clone()))
    }

    /// The steps as JSON for the player, which needs the [`colour_rules`] too.
    #[doc(hidden)]
    pub fn film(&self) -> String {
        film::json(&limits::fit(self.clone()))
    }

    /// Writes the picture to `path`, whole or not at all, in the [`Format`] that it names.
    ///
    /// # Errors
    /// If `path` names no format, is one of the [`sources`](Self::sources), or cannot be written.
    #[cfg(feature = "files")]
    pub fn save(&self, path: &Path) -> Result<()> {
        let mut sources = crate::files::Sources::new();
        self.sources.iter().for_each(|source| sources.add_path(source));
        sources.guard(path)?;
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
            still: Some(self.closing_scene()),
            legend: self.legend.clone(),
            summary: self.summary.clone(),
            answer: self.answer.clone(),
            notes: self.notes.clone(),
            ..Self::new(&self.title)
        }
    }

    fn closing_scene(&self) -> Scene {
        let last = || self.scene(self.steps.len().checked_sub(1)?);
        self.still.clone().or_else(last).unwrap_or_default()
    }
}
