//! `.tw` streams on Python's file objects.

use std::io::{self, BufRead, Read, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use pythonize::pythonize;
use treewise::files::{PendingFile, behind_links};
use treewise::huffman::tw::{self, Element};

use super::archive::Base;
use crate::buffer::Buffer;
use crate::error::{Result, bad_input};
use crate::run::Budget;

#[derive(FromPyObject)]
#[pyo3(transparent)]
struct File(Py<PyAny>);

impl Read for File {
    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        Python::attach(|py| {
            let piece: Buffer =
                self.0.call_method1(py, "read", (room.len().min(1 << 20),))?.extract(py)?;
            piece.bytes().read(room)
        })
    }
}

/// Compressed bytes on their way to the file. The calling thread writes them, because a file left
/// open is closed while Python shuts down, when no other thread may enter it.
#[derive(Clone, Default)]
struct Outbox(Arc<Mutex<Vec<u8>>>);

impl Outbox {
    fn content(&self) -> MutexGuard<'_, Vec<u8>> {
        self.0.lock().expect("nothing panics under this lock")
    }
}

impl Write for Outbox {
    fn write(&mut self, content: &[u8]) -> io::Result<usize> {
        self.content().write(content)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn element(dtype: Option<&str>) -> Result<Option<Element>> {
    Ok(dtype.map(str::parse).transpose()?)
}

/// Each method returns the compressed bytes that are ready.
#[pyclass]
pub struct Writer {
    stream: Option<tw::Writer<Outbox>>,
    outbox: Outbox,
}

impl Writer {
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        work: impl FnOnce(&mut Option<tw::Writer<Outbox>>) -> Option<io::Result<()>> + Send,
    ) -> Result<Bound<'py, PyBytes>> {
        let done = Budget::default().run(py, |_| Ok(work(&mut self.stream)))?;
        done.ok_or_else(|| bad_input("the file is closed"))??;
        let mut ready = self.outbox.content();
        Ok(PyBytes::new(py, ready.drain(..).as_slice()))
    }
}

#[pymethods]
impl Writer {
    #[new]
    fn new(dtype: Option<&str>, base: Option<&Base>) -> Result<Self> {
        let outbox = Outbox::default();
        let stream = Base::options(base).element(element(dtype)?).writer(outbox.clone());
        Ok(Self { stream: Some(stream), outbox })
    }

    fn write<'py>(
        &mut self,
        py: Python<'py>,
        data: Buffer,
        dtype: Option<&str>,
    ) -> Result<Bound<'py, PyBytes>> {
        let (data, element) = (data.bytes(), element(dtype)?);
        self.step(py, |stream| match element {
            Some(element) => Some(stream.as_mut()?.write_array(data, element)),
            None => Some(stream.as_mut()?.write_all(data)),
        })
    }

    fn flush<'py>(&mut self, py: Python<'py>) -> Result<Bound<'py, PyBytes>> {
        self.step(py, |stream| Some(stream.as_mut()?.flush()))
    }

    fn finish<'py>(&mut self, py: Python<'py>) -> Result<Bound<'py, PyBytes>> {
        self.step(py, |stream| Some(stream.take()?.finish().map(drop)))
    }
}

#[pyclass]
pub struct Reader {
    stream: tw::Reader<File>,
    /// Decoded bytes that wait in `stream`, and so can be read without a thread.
    ready: usize,
}

#[pymethods]
impl Reader {
    #[new]
    fn new(file: File, base: Option<&Base>) -> Self {
        Self { stream: Base::options(base).reader(file), ready: 0 }
    }

    fn read_into(&mut self, py: Python<'_>, mut room: Buffer) -> Result<usize> {
        if self.ready == 0 {
            self.ready =
                Budget::default().run(py, |_| Ok(self.stream.fill_buf().map(<[u8]>::len)))??;
        }
        let read = if self.ready == 0 { 0 } else { self.stream.read(room.bytes_mut()?)? };
        self.ready -= read;
        Ok(read)
    }
}

#[pyfunction]
fn inspect<'py>(
    py: Python<'py>,
    file: File,
    base: Option<&Base>,
    budget: Budget,
) -> Result<Bound<'py, PyAny>> {
    let options = Base::options(base);
    Ok(pythonize(py, &budget.run(py, |control| options.inspect(file, None, control))?)?)
}

/// Compresses all of `content` to a file that appears whole or not at all.
#[pyfunction]
fn compress_to(
    py: Python<'_>,
    content: File,
    path: PathBuf,
    base: Option<&Base>,
    budget: Budget,
) -> Result<()> {
    base.map_or(Ok(()), |base| base.guard(path.clone()))?;
    let (options, existing) = (Base::options(base), path.metadata().ok());
    if existing.as_ref().is_some_and(|found| !found.is_file()) {
        return Err(bad_input(format!("{}: this is not a regular file", path.display())));
    }
    let create = if existing.is_some() { PendingFile::create_private } else { PendingFile::create };
    let pending = create(&behind_links(&path)?)?;
    existing.as_ref().map_or(Ok(()), |existing| pending.copy_permissions(existing))?;
    budget.run(py, |control| options.compress_stream(content, pending.file(), None, control))?;
    Ok(py.detach(|| pending.replace())?)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Reader>()?;
    module.add_class::<Writer>()?;
    module.add_function(wrap_pyfunction!(compress_to, module)?)?;
    module.add_function(wrap_pyfunction!(inspect, module)?)
}
