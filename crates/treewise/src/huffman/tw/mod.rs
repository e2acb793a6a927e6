//! The `.tw` format: checksummed Huffman compression of skewed bytes, arrays and model weights.
//!
//! | For | Use |
//! |---|---|
//! | Memory | [`compress`] and [`decompress`]; [`compress_into`] and [`decompress_into`] |
//! | Files and pipes | [`compress_stream`] and [`decompress_stream`]; [`Writer`] and [`Reader`] |
//! | A byte range or one tensor | [`Archive`] |
//! | Sizes and entropy | [`inspect`] |
//! | Any of these against a [`Base`] | [`Options`] |
//!
//! The same input gives the same bytes on every CPU and thread count. Streams that follow each
//! other decompress as their contents joined. `docs/tw-format.md` specifies the format.
//!
//! ```
//! use treewise::{Control, huffman::tw};
//!
//! let samples: Vec<u8> = (0..9000).flat_map(|n| (n as f32).to_le_bytes()).collect();
//! let compressed = tw::compress(&samples, Some(tw::Element::F32), &Control::new())?;
//! assert!(compressed.len() < samples.len());
//! assert_eq!(tw::decompress(&compressed, &Control::new())?, samples);
//! # Ok::<(), treewise::Error>(())
//! ```

mod adapters;
mod archive;
mod array;
mod base;
mod batch;
mod chunk;
mod delta;
mod detect;
mod element;
#[cfg(all(feature = "files", any(unix, windows)))]
mod folder;
mod frame;
mod index;
mod inspect;
mod options;
mod plan;
mod planes;
mod records;
mod safetensors;
mod sample;
mod select;
mod spare;
mod storage;
mod stream;
mod trial;
mod walker;

use std::io::{Read, Write};

pub use super::windows::Sizes;
pub use adapters::{Reader, Writer};
pub use archive::Archive;
pub use base::{Base, BaseFile};
pub use element::Element;
pub use inspect::{Inspection, TensorCost};
pub use options::Options;
pub use safetensors::Tensor;
pub use storage::{InMemory, ReadAt};

use crate::{Control, Result};

/// Whether `prefix` starts with the three bytes that mark `.tw` data of any version. O(1).
pub fn is_tw(prefix: &[u8]) -> bool {
    prefix.starts_with(&frame::SIGNATURE)
}

/// The room that [`compress_into`] needs for `len` bytes. O(1).
pub fn bound(len: usize) -> usize {
    plan::bound(len, None)
}

/// Compresses `input`, in O(n), on the current rayon pool if it is large.
///
/// With an `element`, the input is an array of that type. Without, each tensor of a safetensors file
/// is split by its dtype, and in anything else arrays are found by trial.
///
/// # Errors
/// [`Error::GaveUp`](crate::Error::GaveUp) if the budget runs out.
pub fn compress(input: &[u8], element: Option<Element>, control: &Control) -> Result<Vec<u8>> {
    Options::new().element(element).compress(input, control)
}

/// Like [`compress`], to the start of `output`, and returns the length. Any of its first [`bound`]
/// bytes may be overwritten.
///
/// # Errors
/// As [`compress`], and [`Error::Limit`](crate::Error::Limit) if `output` is shorter than that.
pub fn compress_into(
    input: &[u8],
    output: &mut [u8],
    element: Option<Element>,
    control: &Control,
) -> Result<usize> {
    Options::new().element(element).compress_into(input, output, control)
}

/// Compresses all of `reader` to `writer`, and flushes it. The bytes are those of [`compress`].
/// O(n) time, and under 64 MiB whatever the size and thread count.
///
/// `expected` is the input's length, where known; only progress depends on it.
///
/// # Errors
/// If `reader` or `writer` fails, or the budget runs out.
pub fn compress_stream(
    reader: impl Read + Send,
    writer: impl Write + Send,
    element: Option<Element>,
    expected: Option<u64>,
    control: &Control,
) -> Result<Sizes> {
    Options::new().element(element).compress_stream(reader, writer, expected, control)
}

/// Decompresses and checks `input`, in O(n), on the current rayon pool if it is large.
///
/// Runs of one byte shrink about 20,000-fold, so give untrusted input a [`Control::max_memory`].
///
/// # Errors
/// If `input` is not `.tw` data, is damaged or is a delta, or the budget runs out.
pub fn decompress(input: &[u8], control: &Control) -> Result<Vec<u8>> {
    Options::new().decompress(input, control)
}

/// Like [`decompress`], to the start of `output`, and returns the length.
///
/// # Errors
/// As [`decompress`], and [`Error::Limit`](crate::Error::Limit) if `output` is too short. After an
/// error, what `output` holds is unchecked.
pub fn decompress_into(input: &[u8], output: &mut [u8], control: &Control) -> Result<usize> {
    Options::new().decompress_into(input, output, control)
}

/// Decompresses all of `reader` to `writer`, and flushes it. O(n) time, and under 64 MiB whatever
/// the size and thread count. `expected` is as in [`compress_stream`].
///
/// # Errors
/// As [`decompress`], and if `reader` or `writer` fails. Only checked content is written, but after
/// an error it is incomplete.
pub fn decompress_stream(
    reader: impl Read + Send,
    writer: impl Write + Send,
    expected: Option<u64>,
    control: &Control,
) -> Result<Sizes> {
    Options::new().decompress_stream(reader, writer, expected, control)
}

/// The length of the content of `input`, which is within the memory budget and safe to allocate.
///
/// O(chunks), as it comes from their headers. But a claim of more than 16 MiB and 64 times the
/// input is first proven by decoding, so that damage never leads to a huge allocation.
///
/// # Errors
/// As [`decompress`], but damage within a chunk may pass.
pub fn decompressed_len(input: &[u8], control: &Control) -> Result<usize> {
    Options::new().decompressed_len(input, control)
}

/// Decodes and checks all of the `.tw` data in `reader`, and says what its parts take. O(n).
/// `expected` is as in [`compress_stream`].
///
/// # Errors
/// As [`decompress_stream`], except that a delta is described as far as that needs no base.
pub fn inspect(
    reader: impl Read + Send,
    expected: Option<u64>,
    control: &Control,
) -> Result<Inspection> {
    Options::new().inspect(reader, expected, control)
}
