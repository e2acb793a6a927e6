//! Files written from Python.

use std::path::PathBuf;

use pyo3::prelude::*;
use treewise::files::{self, Sources};

use crate::error::Result;

/// Writes a whole file, unless it is one of the `sources` that its content was made from.
#[pyfunction]
#[pyo3(signature = (path, text, sources = Vec::new()))]
pub fn write_whole(path: PathBuf, text: &str, sources: Vec<PathBuf>) -> Result<()> {
    let mut read = Sources::new();
    sources.iter().for_each(|source| read.add_path(source));
    read.guard(&path)?;
    Ok(files::write_whole(&path, text.as_bytes())?)
}
