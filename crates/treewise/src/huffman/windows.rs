//! Compression in independent windows, from memory or from a stream, for any format.

use std::io::{self, Read, Write};

use super::buffers::{Scratch, result_buffer};
use super::gather::gather;
use super::pipeline::{self, Next};
use crate::{Control, Error, Result, parallel};

/// The most content in one window.
pub const WINDOW: usize = 1 << 20;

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

/// What ties the windows of a stream together, and ends it.
pub trait Digest: Send {
    /// What packing says of one window.
    type Part: Send;

    /// Takes in the next window, whose `packed` bytes it may still change.
    fn append(&mut self, part: Self::Part, packed: &mut [u8]);
    /// The bytes after the last window.
    fn trailer(&mut self) -> Vec<u8>;
}

/// A format that compresses each window on its own.
pub trait Format: Sync {
    type Digest: Digest;

    /// The digest of no windows.
    fn digest(&self) -> Self::Digest;
    /// Room enough for `len` bytes of content, with header and trailer.
    fn bound(&self, len: usize) -> usize;
    /// The length of the window at `offset`, from 1 to [`WINDOW`].
    fn window_len(&self, offset: u64) -> usize;
    /// Compresses `window`, after the header if it is the first, and returns the length.
    fn pack(
        &self,
        window: &[u8],
        place: Place,
        output: &mut [u8],
    ) -> Result<(usize, <Self::Digest as Digest>::Part)>;
}

/// The state of one stream between calls.
pub struct Packing<D> {
    pub offset: u64,
    pub digest: D,
}

impl<D: Digest> Packing<D> {
    pub fn new(format: &impl Format<Digest = D>) -> Self {
        Self { offset: 0, digest: format.digest() }
    }

    /// Compresses the next part of the content, which may be the `last`.
    pub fn pack<F: Format<Digest = D>>(
        &mut self,
        format: &F,
        mut input: &[u8],
        last: bool,
        output: &mut [u8],
        control: &Control,
    ) -> Result<usize> {
        let (total, needed) = (input.len() as u64, format.bound(input.len()));
        if output.len() < needed {
            let len = output.len();
            return Err(Error::Limit(format!("the output buffer has {len} of {needed} bytes")));
        }
        let parallel = input.len() >= 2 * WINDOW && parallel::threads() > 1;
        let Self { offset, digest } = self;
        let (start, mut ended) = (*offset, input.is_empty() && !last);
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
            for (len, part) in gather(windows, format.bound(WINDOW), output, pack)? {
                digest.append(part, &mut output[written..][..len]);
                written += len;
            }
        } else {
            for window in windows {
                let (len, part) = pack(window, &mut output[written..])?;
                digest.append(part, &mut output[written..][..len]);
                written += len;
            }
        }
        Ok(written)
    }
}

/// Compresses all of `input` into `output`, and returns the length.
pub fn pack_into(
    format: &impl Format,
    input: &[u8],
    output: &mut [u8],
    control: &Control,
) -> Result<usize> {
    let mut packing = Packing::new(format);
    let len = packing.pack(format, input, true, output, control)?;
    let trailer = packing.digest.trailer();
    output[len..][..trailer.len()].copy_from_slice(&trailer);
    Ok(len + trailer.len())
}

/// Compresses all of `input` into a new buffer.
pub fn pack<F: Format>(format: &F, input: &[u8], control: &Control) -> Result<Vec<u8>> {
    let mut output = result_buffer(format.bound(input.len()) as u64, control)?;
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
    max_workers: usize,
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
    let sink = (writer, format.digest(), 0);
    let (mut writer, mut digest, written) =
        pipeline::run(max_workers, start, sink, |(len, place), scratch, turn| {
            let (window, output) = scratch.split(len, format.bound(len));
            let packed = format.pack(window, place, output);
            turn.take(|(writer, digest, written)| {
                let (len, part) = packed?;
                digest.append(part, &mut output[..len]);
                *written += len as u64;
                Ok(writer.write_all(&output[..len])?)
            });
        })?;
    let trailer = digest.trailer();
    writer.write_all(&trailer)?;
    writer.flush()?;
    Ok(Sizes { original: offset, compressed: written + trailer.len() as u64 })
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
