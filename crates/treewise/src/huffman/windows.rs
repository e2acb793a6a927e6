//! Compression in independent windows, from memory or from a stream, for any format.

use std::io::{self, Read, Write};

use super::gather::gather;
use super::machine::{Scratch, result_buffer};
use super::pipeline::{self, Next};
use crate::{Control, Error, Result, parallel};

/// The most content in one window.
pub const WINDOW: usize = 1 << 20;
/// The longest trailer of any format.
pub const MAX_TRAILER: usize = 8;

const STAGE: &str = "compressing";

/// How much a stream call read and wrote.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Sizes {
    /// Bytes of content.
    pub original: u64,
    /// Bytes of compressed data.
    pub compressed: u64,
}

/// Where a window lies in the content.
#[derive(Clone, Copy)]
pub struct Place {
    pub offset: u64,
    /// The last window is the first to fall short, so it may be empty.
    pub last: bool,
}

/// The checksum that ends a stream, gathered from its windows.
pub trait Digest: Default + Send {
    fn append(&mut self, next: Self);
    /// Writes the trailer and returns its length.
    fn write_trailer(&self, output: &mut [u8]) -> usize;
}

/// A format that compresses each window on its own.
pub trait Format: Sync {
    type Digest: Digest;

    /// Room enough for `len` bytes of content, with header and trailer.
    fn bound(len: usize) -> usize;
    /// The length of the window at `offset`: at most [`WINDOW`], and within 8 bytes of it.
    fn window_len(&self, offset: u64) -> usize;
    /// Compresses `window`, after the header if it is the first, and returns the length.
    fn pack(&self, window: &[u8], place: Place, output: &mut [u8])
    -> Result<(usize, Self::Digest)>;
}

/// The state of one stream between calls.
#[derive(Default)]
pub struct Packing<D> {
    pub offset: u64,
    digest: D,
}

impl<D: Digest> Packing<D> {
    /// Compresses the next part of the content, and then the trailer if it is the `last`.
    pub fn pack<F: Format<Digest = D>>(
        &mut self,
        format: &F,
        mut input: &[u8],
        last: bool,
        output: &mut [u8],
        control: &Control,
    ) -> Result<usize> {
        let (total, needed) = (input.len() as u64, F::bound(input.len()));
        if output.len() < needed {
            let len = output.len();
            return Err(Error::Limit(format!("the output buffer has {len} of {needed} bytes")));
        }
        let parallel = input.len() >= 2 * WINDOW && parallel::threads() > 1;
        let Self { offset, digest } = self;
        let (start, mut ended) = (*offset, false);
        let windows = std::iter::from_fn(|| {
            if ended {
                return None;
            }
            let len = format.window_len(*offset);
            let place = Place { offset: *offset, last: last && input.len() < len };
            let window = input.split_off(..len.min(input.len()))?;
            *offset += window.len() as u64;
            ended = if last { place.last } else { input.is_empty() };
            Some((window, place))
        });
        let pack = |(window, place): (&[u8], Place), output: &mut [u8]| {
            control.check()?;
            control.report(STAGE, place.offset - start, Some(total));
            format.pack(window, place, output)
        };
        let mut written = 0;
        if parallel {
            let digests;
            (written, digests) = gather(windows, F::bound(WINDOW), output, pack)?;
            digests.into_iter().for_each(|part| digest.append(part));
        } else {
            for window in windows {
                let (len, part) = pack(window, &mut output[written..])?;
                digest.append(part);
                written += len;
            }
        }
        Ok(written + if last { digest.write_trailer(&mut output[written..]) } else { 0 })
    }
}

/// Compresses all of `input` into `output`, and returns the length.
pub fn pack_into(
    format: &impl Format,
    input: &[u8],
    output: &mut [u8],
    control: &Control,
) -> Result<usize> {
    Packing::default().pack(format, input, true, output, control)
}

/// Compresses all of `input` into a new buffer.
pub fn pack<F: Format>(format: &F, input: &[u8], control: &Control) -> Result<Vec<u8>> {
    let mut output = result_buffer(F::bound(input.len()) as u64, control)?;
    let len = pack_into(format, input, &mut output, control)?;
    output.truncate(len);
    output.shrink_to_fit();
    Ok(output)
}

/// Compresses `reader` to `writer`. `expected` is the content's length, for progress only.
pub fn pack_stream<F: Format>(
    format: &F,
    mut reader: impl Read + Send,
    writer: impl Write + Send,
    expected: Option<u64>,
    control: &Control,
) -> Result<Sizes> {
    let mut offset = 0;
    let start = |scratch: &mut Scratch| {
        control.check()?;
        control.report(STAGE, offset, expected);
        let wanted = format.window_len(offset);
        let len = scratch.fill(wanted, |room| Ok(fill(&mut reader, room)?))?;
        let place = Place { offset, last: len < wanted };
        offset += len as u64;
        Ok(Next { job: (len, place), last: place.last })
    };
    let sink = (writer, F::Digest::default(), 0);
    let (mut writer, _, compressed) = pipeline::run(start, sink, |(len, place), scratch, turn| {
        let (window, output) = scratch.split(len, F::bound(len) + MAX_TRAILER);
        let packed = format.pack(window, place, output);
        turn.take(|(writer, digest, written)| {
            let (mut len, part) = packed?;
            digest.append(part);
            if place.last {
                len += digest.write_trailer(&mut output[len..]);
            }
            *written += len as u64;
            Ok(writer.write_all(&output[..len])?)
        });
    })?;
    writer.flush()?;
    Ok(Sizes { original: offset, compressed })
}

/// Reads until `buffer` is full or the input ends, and returns the length read.
pub fn fill(reader: &mut impl Read, buffer: &mut [u8]) -> io::Result<usize> {
    let mut filled = 0;
    while filled < buffer.len() {
        match reader.read(&mut buffer[filled..]) {
            Ok(0) => break,
            Ok(len) => filled += len,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(filled)
}
