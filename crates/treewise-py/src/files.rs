//! `.tw` streams and archives on Python's file objects.

use std::io::{self, BufRead, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, MutexGuard};

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use pythonize::pythonize;
use treewise::huffman::tw;

use crate::buffer::{Buffer, new_bytes};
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
    fn new(dtype: Option<&str>) -> Result<Self> {
        let outbox = Outbox::default();
        let stream = tw::Writer::new(outbox.clone(), dtype.map(str::parse).transpose()?);
        Ok(Self { stream: Some(stream), outbox })
    }

    fn write<'py>(&mut self, py: Python<'py>, data: Buffer) -> Result<Bound<'py, PyBytes>> {
        let data = data.bytes();
        self.step(py, |stream| Some(stream.as_mut()?.write_all(data)))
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

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Archive>()?;
    module.add_class::<Reader>()?;
    module.add_class::<Writer>()?;
    module.add_function(wrap_pyfunction!(inspect, module)?)
}
