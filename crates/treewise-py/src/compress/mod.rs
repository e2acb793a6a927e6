//! Compression in memory.

mod archive;
mod streams;

use pyo3::exceptions::PyRuntimeWarning;
use pyo3::prelude::*;
use treewise::huffman::{block, gzip, tw};
use treewise::{Control, Error, InputKind};

use crate::buffer::{Buffer, copy_of, new_bytes};
use crate::error::{LimitError, Result};
use crate::run::Budget;
use archive::Base;

/// The library codes this much on the calling thread.
const TINY: usize = 128 << 10;
/// From this size on, new memory comes in huge pages, and is cheaper than a copy.
const HUGE: usize = 4 << 20;

#[pyfunction]
pub fn compress<'py>(
    py: Python<'py>,
    data: Buffer,
    dtype: Option<&str>,
    as_gzip: bool,
    base: Option<&Base>,
    budget: Budget,
) -> Result<Bound<'py, PyAny>> {
    let element: Option<tw::Element> = dtype.map(str::parse).transpose()?;
    let (data, options) = (data.bytes(), Base::options(base).element(element));
    let room = if as_gzip { gzip::bound(data.len()) } else { options.bound(data.len()) };
    let pack = |output: &mut [u8]| {
        budget.run_unless(data.len() <= TINY && base.is_none(), py, |control| match as_gzip {
            true => gzip::compress_into(data, output, control),
            false => options.compress_into(data, output, control),
        })
    };
    if room >= HUGE {
        return new_bytes(py, room, pack);
    }
    // The allocator hands out a block again if it was freed whole, but not if it was shortened.
    let mut output = vec![0; room];
    let len = pack(&mut output)?;
    copy_of(py, &output[..len])
}

fn gunzip<'py>(
    py: Python<'py>,
    data: &[u8],
    budget: Budget,
    control: &Control,
) -> Result<Bound<'py, PyAny>> {
    let len = gzip::likely_len(data);
    let has_trailing = |error: &Error| matches!(error, Error::Input(error) if error.kind() == InputKind::Malformed);
    if control.check_memory(len).is_ok() {
        let inflate = |output: &mut [u8]| {
            budget.run_unless(data.len().max(len) <= TINY, py, |control| {
                // Trailing bytes make the length a wrong guess, as does a second member.
                gzip::decompress_into(data, output, control).map_err(|error| {
                    if has_trailing(&error) { Error::Limit(String::new()) } else { error }
                })
            })
        };
        match new_bytes(py, len, inflate) {
            Err(failure) if failure.0.is_instance_of::<LimitError>(py) => {}
            outcome => return outcome,
        }
    }
    let (content, trailing) =
        budget.run_under(py, control, |control| match gzip::decompress(data, control) {
            Err(error) if has_trailing(&error) => {
                let mut content = Vec::new();
                gzip::decompress_members(data, &mut content, None, control).map(|_| (content, true))
            }
            outcome => outcome.map(|content| (content, false)),
        })?;
    if trailing {
        let message = c"the bytes that follow the gzip data were ignored";
        PyErr::warn(py, &py.get_type::<PyRuntimeWarning>(), message, 2)?;
    }
    copy_of(py, &content)
}

#[pyfunction]
pub fn decompress<'py>(
    py: Python<'py>,
    data: Buffer,
    max_size: Option<usize>,
    base: Option<&Base>,
    budget: Budget,
) -> Result<Bound<'py, PyAny>> {
    let (data, options) = (data.bytes(), Base::options(base));
    let control = budget.control()?.max_memory(max_size.unwrap_or(usize::MAX));
    if gzip::is_gzip(data) {
        return gunzip(py, data, budget, &control);
    }
    // Only a claim past this budget is proven by decoding, which needs a pool.
    let modest = Control::new().max_memory(max_size.unwrap_or(usize::MAX).min(16 << 20));
    let len = match options.decompressed_len(data, &modest) {
        Ok(len) => len,
        Err(_) => {
            budget.run_under(py, &control, |control| options.decompressed_len(data, control))?
        }
    };
    new_bytes(py, len, |output| {
        budget.run_unless(len <= TINY && base.is_none(), py, |control| {
            options.decompress_into(data, output, control)
        })
    })
}

/// One raw block, without a length or a checksum, for authors of other formats.
#[pyfunction]
pub fn encode_block<'py>(py: Python<'py>, data: Buffer) -> Result<Bound<'py, PyAny>> {
    let room = block::bound(data.bytes().len());
    new_bytes(py, room, |output| Ok(block::Encoder::new().encode(data.bytes(), output)?))
}

/// The `size` bytes of a raw block. Damage can go unnoticed, so keep a checksum of your own.
#[pyfunction]
pub fn decode_block<'py>(py: Python<'py>, data: Buffer, size: usize) -> Result<Bound<'py, PyAny>> {
    new_bytes(py, size, |output| {
        Ok(block::Decoder::new().decode(data.bytes(), output).map(|()| size)?)
    })
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    archive::register(module)?;
    streams::register(module)?;
    module.add_function(wrap_pyfunction!(compress, module)?)?;
    module.add_function(wrap_pyfunction!(decode_block, module)?)?;
    module.add_function(wrap_pyfunction!(decompress, module)?)?;
    module.add_function(wrap_pyfunction!(encode_block, module)?)
}
