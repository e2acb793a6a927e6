use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};
use treewise::picture;

use crate::error::Result;

/// How an answer came about. It prints as text, and plays step by step in a notebook.
#[pyclass(frozen, eq, module = "treewise")]
#[derive(PartialEq)]
pub struct Explanation(pub picture::Explanation);

#[pymethods]
impl Explanation {
    #[new]
    fn new(json: &str) -> Result<Self> {
        Ok(Self(serde_json::from_str(json)?))
    }

    fn __getnewargs__(&self) -> Result<(String,)> {
        Ok((serde_json::to_string(&self.0)?,))
    }

    /// What happened at each step.
    #[getter]
    fn captions(&self) -> Vec<&str> {
        self.0.steps.iter().map(|step| step.caption.as_str()).collect()
    }

    /// The conclusion, a sentence or a figure a line.
    #[getter]
    fn summary(&self) -> Vec<&str> {
        self.0.summary.iter().map(String::as_str).collect()
    }

    /// The whole answer as lines of text, whatever is drawn.
    #[getter]
    fn answer(&self) -> Vec<&str> {
        self.0.answer.iter().map(String::as_str).collect()
    }

    /// The name and total of each counter of the work done.
    #[getter]
    fn cost<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.0.cost.clone().into_py_dict(py)
    }

    /// A copy that refuses to be saved over these files.
    fn _read_from(&self, sources: Vec<PathBuf>) -> Self {
        let mut explanation = self.0.clone();
        explanation.sources.extend(sources);
        Self(explanation)
    }

    /// The still picture as SVG.
    fn svg(&self) -> String {
        self.0.svg()
    }

    /// Each step as an SVG picture, for slides.
    fn step_svgs(&self) -> Vec<String> {
        self.0.step_svgs()
    }

    /// The still picture as Graphviz input.
    fn dot(&self) -> String {
        self.0.dot()
    }

    /// One offline page that plays the steps.
    fn html(&self) -> String {
        self.0.html()
    }

    /// Writes a `.svg`, `.html` or `.dot` file, whole or not at all, and never over its input.
    fn save(&self, path: PathBuf) -> Result<()> {
        Ok(self.0.save(&path)?)
    }

    fn _repr_html_(&self) -> String {
        self.0.html_fragment()
    }

    fn __str__(&self) -> String {
        self.0.text(false)
    }

    fn __repr__(&self) -> String {
        format!("<Explanation {:?}, {} steps>", self.0.title, self.0.steps.len())
    }
}
