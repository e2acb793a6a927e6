//! Bytes into and out of Python without copying.

use pyo3::buffer::PyUntypedBuffer;
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::error::{Result, bad_input};

/// Below this, a copy is cheaper than avoiding it.
const WORTH_SHARING: usize = 1 << 16;

/// Any contiguous buffer. As with `zlib`, no other thread may write to it during the call.
pub struct Buffer(PyUntypedBuffer);

impl FromPyObject<'_, '_> for Buffer {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let buffer = PyUntypedBuffer::get(&object)?;
        if buffer.is_c_contiguous() {
            Ok(Self(buffer))
        } else {
            Err(bad_input("the buffer is not contiguous").0)
        }
    }
}

impl Buffer {
    pub fn bytes(&self) -> &[u8] {
        match self.0.len_bytes() {
            0 => &[],
            // SAFETY: the exporter keeps these contiguous bytes in place until `self` is dropped.
            len => unsafe { std::slice::from_raw_parts(self.0.buf_ptr().cast(), len) },
        }
    }

    /// For buffers that the package has just made, or that `readinto` was given.
    pub fn bytes_mut(&mut self) -> Result<&mut [u8]> {
        match self.0.len_bytes() {
            _ if self.0.readonly() => Err(bad_input("the buffer is read-only")),
            0 => Ok(&mut []),
            // SAFETY: as in `bytes`; and it is writable, and no input of the same call.
            len => Ok(unsafe { std::slice::from_raw_parts_mut(self.0.buf_ptr().cast(), len) }),
        }
    }
}

impl AsRef<[u8]> for Buffer {
    fn as_ref(&self) -> &[u8] {
        self.bytes()
    }
}

/// A `bytes` of what `fill` writes into `room` bytes, which are not cleared first. It returns how
/// many it used, and must have written all of those.
pub fn new_bytes<'py>(
    py: Python<'py>,
    room: usize,
    fill: impl FnOnce(&mut [u8]) -> Result<usize>,
) -> Result<Bound<'py, PyAny>> {
    if room < WORTH_SHARING {
        let mut scratch = vec![0; room];
        let used = fill(&mut scratch)?;
        return Ok(PyBytes::new(py, &scratch[..used]).into_any());
    }
    // `bytes(n)` and `PyBytes::new_with` would clear it, which adds a quarter to decoding.
    let len = isize::try_from(room).map_err(|_| PyMemoryError::new_err(()))?;
    // SAFETY: given no source, Python makes a `bytes` for the caller to fill, or sets an error.
    let bytes = unsafe {
        Bound::from_owned_ptr_or_err(
            py,
            pyo3::ffi::PyBytes_FromStringAndSize(std::ptr::null(), len),
        )?
    };
    // SAFETY: nothing else has seen these `room` bytes, and `fill` writes each before it reads it.
    let content = unsafe {
        std::slice::from_raw_parts_mut(pyo3::ffi::PyBytes_AsString(bytes.as_ptr()).cast(), room)
    };
    treewise::prefer_huge_pages_for(content);
    let used = fill(content)?;
    if used == room {
        return Ok(bytes);
    }
    // No public call can shorten a `bytes`, but a `BytesIO` that is its only owner does.
    let stream = py.import("io")?.call_method1("BytesIO", (bytes,))?;
    stream.call_method1("truncate", (used,))?;
    Ok(stream.call_method0("getvalue")?)
}

pub fn copy_of<'py>(py: Python<'py>, content: &[u8]) -> Result<Bound<'py, PyAny>> {
    if content.len() < 4 << 20 {
        return Ok(PyBytes::new(py, content).into_any());
    }
    new_bytes(py, content.len(), |room| {
        room.copy_from_slice(content);
        Ok(content.len())
    })
}
