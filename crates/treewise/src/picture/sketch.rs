//! A figure of the caller's own design, made of marked shapes.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use super::layout::{Point, point};
use super::{Mark, clip};

/// A drawing that places its own shapes: a Gantt chart, a map, a matrix. Coordinates are pixels
/// from the top left, at which text is 14 high; see [`text_width`](super::text_width).
///
/// ```
/// use treewise::picture::{Explanation, Mark, Scene, Shape, Sketch};
///
/// let mut sketch = Sketch::new(200.0, 30.0);
/// let task = sketch.add(Shape::rect([0.0, 0.0], [120.0, 30.0]).label("compile"));
/// sketch.shapes[task].mark = Mark::Active;
/// sketch.words.push("compile runs from 0 to 12".into());
/// let mut explanation = Explanation::new("A schedule");
/// explanation.record("Start to compile.", &Scene::new().with("", sketch));
/// assert!(explanation.svg().contains(">compile<"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sketch {
    pub(super) size: Spot,
    /// What it holds. Later shapes cover earlier ones.
    pub shapes: Vec<Shape>,
    /// The lines that stand for it in a terminal and in DOT.
    pub words: Vec<String>,
}

impl Sketch {
    /// An empty sketch of this size.
    pub fn new(width: f64, height: f64) -> Self {
        Self { size: [width, height].into(), shapes: vec![], words: vec![] }
    }

    /// Adds a shape and returns its index.
    pub fn add(&mut self, shape: Shape) -> usize {
        self.shapes.push(shape);
        self.shapes.len() - 1
    }
}

/// A position in tenths of a pixel, so that shapes compare exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Spot(i32, i32);

fn tenths(pixels: f64) -> i32 {
    (pixels * 10.0).round() as i32
}

impl From<[f64; 2]> for Spot {
    fn from([x, y]: [f64; 2]) -> Self {
        Self(tenths(x), tenths(y))
    }
}

impl Spot {
    pub fn point(self) -> Point {
        point(self.0.into(), self.1.into()) * 0.1
    }
}

/// Which part of a text stands at its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Align {
    /// Its start.
    Left,
    /// Its middle.
    Centre,
    /// Its end.
    Right,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Form {
    Rect { corner: Spot, size: Spot },
    Dot { centre: Spot, radius: i32 },
    Line { points: Vec<Spot>, arrow: bool, width: Option<i32> },
    Rule { ends: [Spot; 2] },
    Text { at: Spot, align: Align },
}

/// One element of a [`Sketch`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    pub(super) form: Form,
    pub(super) small: bool,
    /// The text in its middle. May be empty.
    pub label: String,
    /// Its state.
    pub mark: Mark,
    /// Which of twelve colours fills it, to tell pieces or workers apart. The numbers wrap round.
    pub tint: Option<usize>,
}

impl Shape {
    fn of(form: Form) -> Self {
        Self { form, small: false, label: String::new(), mark: Mark::Plain, tint: None }
    }

    /// A box, from its top left corner.
    pub fn rect(corner: [f64; 2], size: [f64; 2]) -> Self {
        Self::of(Form::Rect { corner: corner.into(), size: size.into() })
    }

    /// A circle.
    pub fn dot(centre: [f64; 2], radius: f64) -> Self {
        Self::of(Form::Dot { centre: centre.into(), radius: tenths(radius) })
    }

    /// Straight pieces through `points`.
    pub fn line(points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        let points = points.into_iter().map(Spot::from).collect();
        Self::of(Form::Line { points, arrow: false, width: None })
    }

    /// A faint line, for an axis or a grid.
    pub fn rule(from: [f64; 2], to: [f64; 2]) -> Self {
        Self::of(Form::Rule { ends: [from.into(), to.into()] })
    }

    /// One line of text, with its middle at the height of `at`.
    pub fn text(at: [f64; 2], text: impl Display, align: Align) -> Self {
        Self::of(Form::Text { at: at.into(), align }).label(text)
    }

    /// With this label.
    pub fn label(self, label: impl Display) -> Self {
        Self { label: clip::label(label), ..self }
    }

    /// With this mark.
    pub fn mark(self, mark: Mark) -> Self {
        Self { mark, ..self }
    }

    /// With this tint.
    pub fn tint(self, tint: usize) -> Self {
        Self { tint: Some(tint), ..self }
    }

    /// With its label in smaller type.
    pub fn small(self) -> Self {
        Self { small: true, ..self }
    }

    /// With an arrowhead at its end, if it is a line.
    pub fn arrow(mut self) -> Self {
        if let Form::Line { arrow, .. } = &mut self.form {
            *arrow = true;
        }
        self
    }

    /// With this width whatever its mark, if it is a line.
    pub fn width(mut self, pixels: f64) -> Self {
        if let Form::Line { width, .. } = &mut self.form {
            *width = Some(tenths(pixels));
        }
        self
    }

    pub(super) fn is_line(&self) -> bool {
        matches!(self.form, Form::Line { .. })
    }
}
