//! `.tw` streams and archives on Python's file objects.

use std::io::{self, BufRead, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use pythonize::pythonize;
use treewise::huffman::tw;

use crate::buffer::{Buffer, new_bytes};
use crate::error::{Result, bad_input};
use crate::run::Budget;

/// Work between two looks for Ctrl-C, in streams that take no budget.
const STRETCH: usize = 16 << 20;

#[derive(Clone)]
struct File(Arc<Py<PyAny>>);

impl FromPyObject<'_, '_> for File {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(Self(Arc::new(object.to_owned().unbind())))
    }
}

impl Read for File {
    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        Python::attach(|py| {
            let piece: Buffer =
                self.0.call_method1(py, "read", (room.len().min(1 << 20),))?.extract(py)?;
            piece.bytes().read(room)
        })
    }
}

impl Write for File {
    fn write(&mut self, content: &[u8]) -> io::Result<usize> {
        let piece = &content[..content.len().min(1 << 20)];
        Python::attach(|py| {
            // Some file objects return nothing, and mean that they took it all.
            let taken: Option<usize> =
                self.0.call_method1(py, "write", (PyBytes::new(py, piece),))?.extract(py)?;
            Ok(taken.unwrap_or(piece.len()).min(piece.len()))
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        Python::attach(|py| Ok(self.0.call_method0(py, "flush").map(drop)?))
    }
}

impl Seek for File {
    fn seek(&mut self, place: SeekFrom) -> io::Result<u64> {
        let arguments = match place {
            SeekFrom::Start(offset) => (i128::from(offset), 0),
            SeekFrom::Current(offset) => (offset.into(), 1),
            SeekFrom::End(offset) => (offset.into(), 2),
        };
        Python::attach(|py| Ok(self.0.call_method1(py, "seek", arguments)?.extract(py)?))
    }
}

#[pyclass]
pub struct Writer(Option<tw::Writer<File>>);

impl Writer {
    fn open(&mut self) -> Result<&mut tw::Writer<File>> {
        self.0.as_mut().ok_or_else(|| bad_input("the file is closed"))
    }
}

#[pymethods]
impl Writer {
    #[new]
    fn new(file: File, dtype: Option<&str>) -> Result<Self> {
        Ok(Self(Some(tw::Writer::new(file, dtype.map(str::parse).transpose()?))))
    }

    fn write(&mut self, py: Python<'_>, data: Buffer) -> Result<usize> {
        let (writer, data) = (self.open()?, data.bytes());
        Budget::default().run(py, |control| {
            for stretch in data.chunks(STRETCH) {
                control.check()?;
                writer.write_all(stretch)?;
            }
            Ok(data.len())
        })
    }

    fn flush(&mut self, py: Python<'_>) -> Result<()> {
        let writer = self.open()?;
        Budget::default().run(py, |_| Ok(writer.flush()?))
    }

    fn finish(&mut self, py: Python<'_>) -> Result<()> {
        let writer = self.0.take();
        Budget::default().run(py, |_| Ok(writer.map(tw::Writer::finish).transpose().map(drop)?))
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
    fn new(file: File) -> Self {
        Self { stream: tw::Reader::new(file), ready: 0 }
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

#[pyclass]
pub struct Archive(tw::Archive<File>);

#[pymethods]
impl Archive {
    #[new]
    fn new(py: Python<'_>, file: File) -> Result<Self> {
        Budget::default().run(py, |control| tw::Archive::new(file, control)).map(Self)
    }

    #[getter]
    fn size(&self) -> u64 {
        self.0.content_len()
    }

    fn read<'py>(
        &mut self,
        py: Python<'py>,
        offset: u64,
        size: usize,
    ) -> Result<Bound<'py, PyAny>> {
        new_bytes(py, size, |room| {
            Budget::default()
                .run(py, |control| self.0.read_into(offset, room, control).map(|()| size))
        })
    }

    fn read_into(&mut self, py: Python<'_>, offset: u64, mut room: Buffer) -> Result<()> {
        let room = room.bytes_mut()?;
        Budget::default().run(py, |control| self.0.read_into(offset, room, control))
    }

    fn tensors<'py>(&mut self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        Ok(pythonize(
            py,
            &Budget::default().run(py, |control| Ok(self.0.tensors(control)?.to_vec()))?,
        )?)
    }

    fn tensor<'py>(&mut self, py: Python<'py>, name: &str) -> Result<Bound<'py, PyAny>> {
        Ok(pythonize(py, &Budget::default().run(py, |control| self.0.tensor(name, control))?)?)
    }
}

#[pyfunction]
pub fn inspect<'py>(py: Python<'py>, file: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
    let file: File = file.extract()?;
    Ok(pythonize(py, &Budget::default().run(py, |control| tw::inspect(file, None, control))?)?)
}

#[pyfunction]
pub fn write_whole(path: PathBuf, text: &str) -> Result<()> {
    Ok(treewise::files::write_whole(&path, text.as_bytes())?)
}
