//! The `.tw` format: checksummed Huffman compression of skewed bytes, arrays and model weights.
//!
//! | For | Use |
//! |---|---|
//! | Memory | [`compress`] and [`decompress`]; [`compress_into`] and [`decompress_into`] |
//! | Files and pipes | [`compress_stream`] and [`decompress_stream`]; [`Writer`] and [`Reader`] |
//! | A byte range or one tensor | [`Archive`] |
//! | Sizes and entropy | [`inspect`] |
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
mod batch;
mod chunk;
mod element;
mod frame;
mod inspect;
mod plan;
mod planes;
mod safetensors;
mod stream;

pub use super::windows::Sizes;
pub use adapters::{Reader, Writer};
pub use archive::Archive;
pub use element::Element;
pub use inspect::{Inspection, TensorCost, inspect};
pub use safetensors::Tensor;
pub use stream::{compress_stream, decompress_stream};

use super::machine::result_buffer;
use super::windows::{self, Format};
use crate::{Control, Error, Result};
use frame::Walker;
use plan::Plan;

/// Whether `prefix` starts with the three bytes that mark `.tw` data of any version. O(1).
pub fn is_tw(prefix: &[u8]) -> bool {
    prefix.starts_with(&frame::MAGIC[..3])
}

/// The room that [`compress_into`] needs for `len` bytes. O(1).
pub fn bound(len: usize) -> usize {
    Plan::bound(len)
}

/// Compresses `input`, in O(n), on the current rayon pool if it is large.
///
/// With an `element`, the input is an array of that type. Without, a safetensors file is
/// recognised and each tensor split by its dtype, and anything else is plain bytes.
pub fn compress(input: &[u8], element: Option<Element>, control: &Control) -> Result<Vec<u8>> {
    windows::pack(&Plan::new(element, input), input, control)
}

/// Like [`compress`], to the start of `output`, and returns the length. `output` needs [`bound`]
/// bytes, and any of them may be overwritten.
pub fn compress_into(
    input: &[u8],
    output: &mut [u8],
    element: Option<Element>,
    control: &Control,
) -> Result<usize> {
    windows::pack_into(&Plan::new(element, input), input, output, control)
}

/// Decompresses and checks `input`, in O(n), on the current rayon pool if it is large.
///
/// Runs of one byte shrink about 20,000-fold, so give untrusted input a [`Control::max_memory`].
pub fn decompress(input: &[u8], control: &Control) -> Result<Vec<u8>> {
    let mut output = result_buffer(decompressed_len(input, control)? as u64, control)?;
    decompress_into(input, &mut output, control)?;
    Ok(output)
}

/// Like [`decompress`], to the start of `output`, and returns the length. After an error, what
/// `output` holds is unchecked.
pub fn decompress_into(input: &[u8], output: &mut [u8], control: &Control) -> Result<usize> {
    let (len, room) = (claimed_len(input)?, output.len());
    let output = output
        .get_mut(..len)
        .ok_or_else(|| Error::Limit(format!("the output buffer has {room} of {len} bytes")))?;
    let mut walker = Walker::new(input);
    let chunks = std::iter::from_fn(|| (!walker.reader.is_empty()).then(|| walker.next_in_place()));
    batch::decode(chunks, output, control)?;
    Ok(len)
}

/// The length of the content of `input`, which is within the memory budget and safe to allocate.
///
/// O(chunks), as it comes from their headers. But a claim of more than 16 MiB and 64 times the
/// input is first proven by decoding, so that damage never leads to a huge allocation.
pub fn decompressed_len(input: &[u8], control: &Control) -> Result<usize> {
    let len = claimed_len(input)?;
    control.check_memory(len)?;
    if len > 16 << 20 && len / 64 > input.len() {
        decompress_stream(input, std::io::sink(), Some(input.len() as u64), control)?;
    }
    Ok(len)
}

fn claimed_len(input: &[u8]) -> Result<usize> {
    let (mut walker, mut len) = (Walker::new(input), 0usize);
    while !walker.is_done()? {
        len = len.saturating_add(walker.next_in_place()?.0.shape.len);
    }
    Ok(len)
}
