//! Reading a file, with options as Python spells them.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use treewise::Error;
use treewise::graph::{self, MAX_INPUT_BYTES, NamedGraph, ReadOptions, Weights};

use super::sized::run_sized;
use crate::error::Result;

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
}

impl Reading {
    pub fn read(self, py: Python<'_>, path: PathBuf) -> Result<NamedGraph> {
        let options = self.options()?.for_file(&path);
        let found = path.metadata().map_err(|cause| naming(&path, cause))?;
        if found.len() > MAX_INPUT_BYTES {
            let limit = format!("larger than the limit of {} MiB", MAX_INPUT_BYTES >> 20);
            return Err(Error::Limit(format!("{}: {limit}", path.display())).into());
        }
        // A pipe has no size, and may stall.
        let size = if found.is_file() { found.len() } else { MAX_INPUT_BYTES + 1 };
        run_sized(py, size as usize, move |control| {
            let mut content = Vec::with_capacity(size as usize);
            treewise::prefer_huge_pages_for(content.spare_capacity_mut());
            let read = |file: File| file.take(MAX_INPUT_BYTES + 1).read_to_end(&mut content);
            File::open(&path).and_then(read)?;
            graph::read(&content, &options, control).map_err(|error| error.in_file(path.display()))
        })
    }

    fn options(self) -> treewise::Result<ReadOptions> {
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
            durations: false,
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
