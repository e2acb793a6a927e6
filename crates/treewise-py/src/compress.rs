//! Compression in memory.

use pyo3::prelude::*;
use treewise::Control;
use treewise::huffman::{block, gzip, tw};

use crate::buffer::{Buffer, copy_of, new_bytes};
use crate::error::{LimitError, Result};
use crate::run::Budget;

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
    threads: Option<usize>,
) -> Result<Bound<'py, PyAny>> {
    let (data, element) = (data.bytes(), dtype.map(str::parse).transpose()?);
    let room = if as_gzip { gzip::bound(data.len()) } else { tw::bound(data.len()) };
    let pack = |output: &mut [u8]| {
        Budget(None, threads).run_unless(data.len() <= TINY, py, |control| match as_gzip {
            true => gzip::compress_into(data, output, control),
            false => tw::compress_into(data, output, element, control),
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
    if control.check_memory(len).is_ok() {
        let inflate = |output: &mut [u8]| {
            budget.run_unless(data.len().max(len) <= TINY, py, |control| {
                gzip::decompress_into(data, output, control)
            })
        };
        match new_bytes(py, len, inflate) {
            Err(failure) if failure.0.is_instance_of::<LimitError>(py) => {}
            outcome => return outcome,
        }
    }
    copy_of(py, &budget.run_under(py, control, |control| gzip::decompress(data, control))?)
}

#[pyfunction]
pub fn decompress<'py>(
    py: Python<'py>,
    data: Buffer,
    max_size: Option<usize>,
    threads: Option<usize>,
) -> Result<Bound<'py, PyAny>> {
    let (data, budget) = (data.bytes(), Budget(None, threads));
    let control = budget.control()?.max_memory(max_size.unwrap_or(usize::MAX));
    if gzip::is_gzip(data) {
        return gunzip(py, data, budget, &control);
    }
    // Only a claim past this budget is proven by decoding, which needs a pool.
    let modest = Control::new().max_memory(max_size.unwrap_or(usize::MAX).min(16 << 20));
    let len = match tw::decompressed_len(data, &modest) {
        Ok(len) => len,
        Err(_) => budget.run_under(py, &control, |control| tw::decompressed_len(data, control))?,
    };
    new_bytes(py, len, |output| {
        budget.run_unless(len <= TINY, py, |control| tw::decompress_into(data, output, control))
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
    module.add_function(wrap_pyfunction!(compress, module)?)?;
    module.add_function(wrap_pyfunction!(decode_block, module)?)?;
    module.add_function(wrap_pyfunction!(decompress, module)?)?;
    module.add_function(wrap_pyfunction!(encode_block, module)?)
}
