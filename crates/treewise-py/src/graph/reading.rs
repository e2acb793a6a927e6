//! Reading a file, and the library's rules for columns and matrices.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyList;
use treewise::graph::{self, First, MAX_INPUT_BYTES, NamedGraph, ReadOptions, Weights};
use treewise::graph::{columns, matrix};
use treewise::{Control, Error};

use super::sized::run_budgeted;
use super::{Graph, Nodes};
use crate::error::Result;
use crate::run::Budget;

/// The keyword arguments of `treewise.graph.read`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Reading {
    format: Option<String>,
    skip: usize,
    undirected: bool,
    weighted: bool,
    weight: Option<String>,
    drop: Vec<String>,
    columns: Option<[String; 2]>,
    names: String,
    dev: bool,
    durations: bool,
}

/// The graph, its nodes, whether it is mixed, and its tasks' durations or why they are not known.
type Found<'py> = (Graph, Nodes<'py>, bool, Option<Vec<String>>, Option<String>);

#[derive(FromPyObject)]
enum Source {
    Content(PyBackedBytes),
    File(PathBuf),
}

#[pyfunction]
fn graph_read(
    py: Python<'_>,
    source: Source,
    reading: Reading,
    budget: Budget,
) -> Result<Found<'_>> {
    let (named, why_untimed) = match source {
        Source::File(path) => reading.read(py, path, budget, read_timed),
        Source::Content(content) => {
            let options = reading.options()?;
            run_budgeted(py, content.len(), budget, move |control| {
                read_timed(&content, &options, control)
            })
        }
    }?;
    let nodes = PyList::new(py, named.names.iter())?;
    let durations = named.durations.map(|all| all.iter().map(ToString::to_string).collect());
    Ok((Graph::new(named.graph, named.first), nodes, named.mixed, durations, why_untimed))
}

/// Any verb may follow, so the numbers of a task table are read both as weights and as durations.
fn read_timed(
    content: &[u8],
    options: &ReadOptions,
    control: &Control,
) -> treewise::Result<(NamedGraph, Option<String>)> {
    let mut named = graph::read(content, options, control)?;
    if !options.durations && named.first == First::Target && named.weights_from.is_some() {
        match graph::read(content, &ReadOptions { durations: true, ..options.clone() }, control) {
            Ok(timed) => named.durations = timed.durations,
            Err(Error::Input(cause)) => return Ok((named, Some(cause.to_string()))),
            Err(other) => return Err(other),
        }
    }
    Ok((named, None))
}

/// The most bytes that reading `path` can give.
fn size_of_file(path: &Path) -> Result<usize> {
    let found = path.metadata().map_err(|cause| naming(path, cause))?;
    if found.len() > MAX_INPUT_BYTES {
        let limit = format!("larger than the limit of {} MiB", MAX_INPUT_BYTES >> 20);
        return Err(Error::Limit(limit).in_file(path.display()).into());
    }
    // A pipe has no size, and may stall.
    Ok(if found.is_file() { found.len() } else { MAX_INPUT_BYTES + 1 } as usize)
}

/// The file's bytes, up to one past the limit.
fn content_of(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let mut content = Vec::with_capacity(file.metadata()?.len().min(MAX_INPUT_BYTES) as usize);
    treewise::prefer_huge_pages_for(content.spare_capacity_mut());
    file.take(MAX_INPUT_BYTES + 1).read_to_end(&mut content)?;
    Ok(content)
}

/// Where the source and target are among these column `names`, and whether the first depends on
/// the second.
#[pyfunction]
fn graph_end_columns(names: Vec<String>) -> Option<([usize; 2], bool)> {
    columns::ends(names.iter().map(String::as_str)).map(|ends| (ends.columns, ends.depends))
}

/// Which of the attributes, given by their `names` and a value of each, holds the weights.
#[pyfunction]
fn graph_weight_column(
    names: Vec<String>,
    values: Vec<String>,
    named: Option<String>,
) -> Result<Option<usize>> {
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    Ok(columns::choose_weight(&names, &named.map_or(Weights::Usual, Weights::Named), || {
        Ok(values)
    })?)
}

#[pyfunction]
fn graph_could_be_matrix(side: usize, entries: Vec<f64>) -> bool {
    matrix::could_be_matrix(side, &entries)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(graph_read, module)?)?;
    module.add_function(wrap_pyfunction!(graph_end_columns, module)?)?;
    module.add_function(wrap_pyfunction!(graph_weight_column, module)?)?;
    module.add_function(wrap_pyfunction!(graph_could_be_matrix, module)?)
}

impl Reading {
    /// What `parse` makes of the file at `path`.
    pub fn read<T: Send + 'static>(
        self,
        py: Python<'_>,
        path: PathBuf,
        budget: Budget,
        parse: fn(&[u8], &ReadOptions, &Control) -> treewise::Result<T>,
    ) -> Result<T> {
        let options = self.options()?.for_file(&path);
        run_budgeted(py, size_of_file(&path)?, budget, move |control| {
            parse(&content_of(&path)?, &options, control)
                .map_err(|error| error.in_file(path.display()))
        })
    }

    pub fn options(self) -> treewise::Result<ReadOptions> {
        Ok(ReadOptions {
            format: self.format.map(|format| format.parse()).transpose()?,
            skip: self.skip,
            undirected: self.undirected,
            weights: if self.weighted {
                self.weight.map_or(Weights::Usual, Weights::Named)
            } else {
                Weights::Ignored
            },
            drop: self.drop.iter().map(|rule| rule.parse()).collect::<treewise::Result<_>>()?,
            columns: self.columns,
            dot_names: self.names.parse()?,
            dev_dependencies: self.dev,
            durations: self.durations,
        })
    }
}

/// The error that Python's `open` would raise.
fn naming(path: &Path, cause: io::Error) -> PyErr {
    match cause.raw_os_error().filter(|_| cfg!(unix)) {
        Some(number) => {
            PyOSError::new_err((number, cause.kind().to_string(), path.as_os_str().to_owned()))
        }
        None => cause.into(),
    }
}
