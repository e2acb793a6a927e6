//! `.tw` data that is read by position: archives, and the bases of deltas.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;

use pyo3::prelude::*;
use pythonize::pythonize;
use treewise::files::Sources;
use treewise::huffman::tw::{self, InMemory, Options, ReadAt};

use crate::buffer::{Buffer, new_bytes};
use crate::error::Result;
use crate::run::Budget;

/// Stored bytes, as `treewise._sources` gives them.
#[derive(FromPyObject)]
pub enum Source {
    Memory(Buffer),
    Fetched(Fetcher),
    Path(PathBuf),
}

/// A size, and a function from an offset and a length to those bytes.
#[derive(FromPyObject)]
pub struct Fetcher(u64, Py<PyAny>);

impl ReadAt for Fetcher {
    fn size(&self) -> io::Result<u64> {
        Ok(self.0)
    }

    fn read_exact_at(&self, mut offset: u64, mut buffer: &mut [u8]) -> io::Result<()> {
        while !buffer.is_empty() {
            let len = Python::attach(|py| {
                let piece: Buffer = self.1.call1(py, (offset, buffer.len()))?.extract(py)?;
                let room = buffer.split_off_mut(..piece.bytes().len());
                let room =
                    room.ok_or_else(|| io::Error::other("the file gave more than was asked"))?;
                // Meanwhile, another thread can start its read.
                let bytes = piece.bytes();
                py.detach(|| room.copy_from_slice(bytes));
                io::Result::Ok(room.len())
            })?;
            if len == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            offset += len as u64;
        }
        Ok(())
    }

    fn is_remote(&self) -> bool {
        true
    }
}

#[pyclass(frozen)]
pub struct Base {
    base: Option<tw::Base>,
    files: Sources,
}

impl Base {
    pub fn options(base: Option<&Self>) -> Options {
        Options::new().base(base.and_then(|base| base.base.clone()))
    }
}

#[pymethods]
impl Base {
    /// `name` labels a buffer or file object. For a path, it is the name of the new content's file.
    #[new]
    fn new(
        py: Python<'_>,
        source: Source,
        name: Option<OsString>,
        earlier: Option<&Self>,
    ) -> Result<Self> {
        let mut files = earlier.map(|earlier| earlier.files.clone()).unwrap_or_default();
        let earlier = earlier.and_then(|earlier| earlier.base.clone());
        let label = name.as_deref().unwrap_or_default().to_string_lossy();
        let base = Budget::default().run(py, |control| match source {
            Source::Memory(bytes) => {
                tw::Base::new(&label, InMemory(bytes), earlier, control).map(Some)
            }
            Source::Fetched(file) => tw::Base::new(&label, file, earlier, control).map(Some),
            Source::Path(path) => {
                tw::Base::files(&path, name.as_deref())?
                    .iter()
                    .for_each(|file| files.add_path(file));
                tw::Base::open(&path, name.as_deref(), earlier, control)
            }
        })?;
        Ok(Self { base, files })
    }

    /// Refuses an output that is a file of this base.
    pub fn guard(&self, output: PathBuf) -> Result<()> {
        Ok(self.files.guard(&output)?)
    }
}

#[pyclass(frozen)]
pub struct Archive(tw::Archive);

#[pymethods]
impl Archive {
    #[new]
    fn new(py: Python<'_>, source: Source, base: Option<&Base>, budget: Budget) -> Result<Self> {
        let options = Base::options(base);
        let open = budget.run(py, |control| match source {
            Source::Memory(bytes) => options.open(InMemory(bytes), control),
            Source::Fetched(file) => options.open(file, control),
            Source::Path(path) => options.open(std::fs::File::open(path)?, control),
        });
        open.map(Self)
    }

    #[getter]
    fn size(&self) -> u64 {
        self.0.content_len()
    }

    fn read<'py>(
        &self,
        py: Python<'py>,
        offset: u64,
        size: usize,
        budget: Budget,
    ) -> Result<Bound<'py, PyAny>> {
        new_bytes(py, size, |room| {
            budget.run(py, |control| self.0.read_into(offset, room, control).map(|()| size))
        })
    }

    /// The buffers must not overlap.
    fn read_many(
        &self,
        py: Python<'_>,
        mut parts: Vec<(u64, Buffer)>,
        budget: Budget,
    ) -> Result<()> {
        let parts = parts.iter_mut().map(|(offset, room)| Ok((*offset, room.bytes_mut()?)));
        let parts = parts.collect::<Result<Vec<_>>>()?;
        budget.run(py, |control| self.0.read_many(parts, control))
    }

    /// With `checked`, each must be ready to read.
    fn tensors<'py>(
        &self,
        py: Python<'py>,
        checked: bool,
        budget: Budget,
    ) -> Result<Bound<'py, PyAny>> {
        let tensors = budget.run(py, |control| self.0.tensors(control))?;
        if checked {
            tensors.iter().try_for_each(|tensor| tensor.check(self.0.content_len()))?;
        }
        Ok(pythonize(py, tensors)?)
    }

    fn tensor<'py>(
        &self,
        py: Python<'py>,
        name: &str,
        budget: Budget,
    ) -> Result<Bound<'py, PyAny>> {
        Ok(pythonize(py, &budget.run(py, |control| self.0.tensor(name, control))?)?)
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Archive>()?;
    module.add_class::<Base>()
}
