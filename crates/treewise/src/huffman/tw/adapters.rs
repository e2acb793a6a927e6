//! `Read` and `Write` over `.tw` data.

use std::io::{self, BufRead, BufReader, Read, Write};

use super::batch::{self, Batch};
use super::frame::Chain;
use super::plan::Plan;
use super::walker::Walker;
use super::{Element, Options, safetensors};
use crate::huffman::buffers::room;
use crate::huffman::windows::{Digest, Format, Packing, WINDOW};
use crate::{Control, Error, Result};

/// Remembers a failure, since a stream that lost its place must not seem to go on or to end well.
#[derive(Default)]
struct Failure(Option<(io::ErrorKind, String)>);

impl Failure {
    fn check(&self) -> io::Result<()> {
        self.0.clone().map_or(Ok(()), |(kind, message)| Err(io::Error::new(kind, message)))
    }

    fn record(&mut self, outcome: Result<()>) -> io::Result<()> {
        let error = match outcome {
            Ok(()) => return Ok(()),
            Err(Error::Io(error)) => error,
            Err(error) => io::Error::new(io::ErrorKind::InvalidData, error),
        };
        self.0 = Some((error.kind(), error.to_string()));
        Err(error)
    }
}

/// Compresses what is written to it, on the current rayon pool, in O(n) time and under 64 MiB.
///
/// Call [`finish`](Self::finish): without it the stream reads as cut short. The bytes are those of
/// [`compress`](super::compress), unless [`flush`](Write::flush) is called, which ends a chunk
/// early. After a flush inside a safetensors header, the header goes unread.
///
/// ```
/// use std::io::{Read, Write};
/// use treewise::huffman::tw::{Reader, Writer};
///
/// let mut writer = Writer::new(Vec::new(), None);
/// writer.write_all(b"abracadabra")?;
/// let compressed = writer.finish()?;
/// let mut text = String::new();
/// Reader::new(&compressed[..]).read_to_string(&mut text)?;
/// assert_eq!(text, "abracadabra");
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Writer<W> {
    inner: W,
    options: Options,
    /// Made once the start of the content is known.
    stream: Option<(Plan, Packing<Chain>)>,
    /// The arrays that the plan has not yet been told of.
    arrays: Vec<(std::ops::Range<u64>, Element)>,
    pending: Vec<u8>,
    output: Vec<u8>,
    failure: Failure,
}

impl Options {
    /// A [`Writer`] to `inner`.
    pub fn writer<W: Write>(&self, inner: W) -> Writer<W> {
        let (stream, arrays, pending, output, failure) = Default::default();
        Writer { inner, options: self.clone(), stream, arrays, pending, output, failure }
    }

    /// A [`Reader`] of all the `.tw` data in `inner`.
    pub fn reader<R: Read>(&self, inner: R) -> Reader<R> {
        let (payloads, content, unread, failure) = Default::default();
        Reader { walker: self.walker(inner), payloads, content, unread, failure }
    }
}

impl<W: Write> Writer<W> {
    /// A writer to `inner`. `element` is as in [`compress`](super::compress).
    pub fn new(inner: W, element: Option<Element>) -> Self {
        Options::new().element(element).writer(inner)
    }

    /// Writes all of `array`, whose elements have this type. A type given to the writer, a
    /// safetensors header or a base overrules it.
    ///
    /// # Errors
    /// If the inner writer fails, or has failed before.
    pub fn write_array(&mut self, array: &[u8], element: Element) -> io::Result<()> {
        let packed = self.stream.as_ref().map_or(0, |(_, packing)| packing.offset);
        let start = packed + self.pending.len() as u64;
        let end = start + array.len() as u64;
        match self.arrays.last_mut() {
            Some((last, before)) if (last.end, *before) == (start, element) => last.end = end,
            _ => self.arrays.push((start..end, element)),
        }
        self.write_all(array)
    }

    /// Ends the stream, flushes it, and returns the inner writer.
    ///
    /// # Errors
    /// If the inner writer fails, or has failed before.
    pub fn finish(mut self) -> io::Result<W> {
        self.emit(|_, _, pending| pending, true)?;
        if let Some((_, packing)) = &mut self.stream {
            self.inner.write_all(&packing.digest.trailer())?;
        }
        self.inner.flush()?;
        Ok(self.inner)
    }

    /// How much to gather before compressing.
    fn capacity(&self) -> usize {
        let len = if self.pending.len() < WINDOW { WINDOW } else { batch::parallel_len() };
        match self.stream {
            None => len.max(safetensors::prefix_needed(&self.pending)),
            Some(_) => len,
        }
    }

    /// Compresses as many pending bytes as `choose` says, given their offset and number.
    fn emit(&mut self, choose: fn(&Plan, u64, usize) -> usize, last: bool) -> io::Result<()> {
        self.failure.check()?;
        let (plan, packing) = self.stream.get_or_insert_with(|| {
            let plan = self.options.plan(&self.pending);
            let packing = Packing::new(&plan);
            (plan, packing)
        });
        plan.forget_before(packing.offset);
        self.arrays.drain(..).for_each(|(range, element)| plan.declare(range, element));
        let len = choose(plan, packing.offset, self.pending.len());
        let output = room(&mut self.output, plan.bound(len));
        let packed = packing.pack(plan, &self.pending[..len], last, output, &Control::new());
        self.pending.drain(..len);
        self.failure.record(packed.and_then(|len| Ok(self.inner.write_all(&output[..len])?)))
    }
}

fn whole_windows(plan: &Plan, offset: u64, pending: usize) -> usize {
    let next = |&len: &usize| Some(len + plan.window_len(offset + len as u64));
    std::iter::successors(Some(0), next).take_while(|&len| len <= pending).last().unwrap_or(0)
}

impl<W: Write> Write for Writer<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.failure.check()?;
        if self.pending.len() >= self.capacity() {
            self.emit(whole_windows, false)?;
        }
        let len = bytes.len().min(self.capacity() - self.pending.len());
        self.pending.extend_from_slice(&bytes[..len]);
        Ok(len)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.failure.check()?;
        if !self.pending.is_empty() {
            self.emit(|_, _, pending| pending, false)?;
        }
        self.inner.flush()
    }
}

/// Decompresses as it is read, on the current rayon pool, in O(n) time and under 64 MiB.
///
/// It gives only checked content. Damage is an error of kind `InvalidData`, and after any error
/// every further read fails.
pub struct Reader<R> {
    walker: Walker<BufReader<R>>,
    payloads: Vec<u8>,
    content: Vec<u8>,
    unread: std::ops::Range<usize>,
    failure: Failure,
}

impl<R: Read> Reader<R> {
    /// A reader of all the `.tw` data in `inner`.
    pub fn new(inner: R) -> Self {
        Options::new().reader(inner)
    }

    fn refill(&mut self) -> Result<()> {
        let mut batch = Batch::default();
        while !self.walker.is_done()? {
            if batch.len == 0 {
                batch = Batch::default();
            }
            // A short chunk may come from a flush, whose reader should not wait for more.
            let len = batch.read_chunk(&mut self.walker, &mut self.payloads)?;
            if len + 8 <= WINDOW && batch.len > 0 || batch.len + 128 > batch::parallel_len() {
                break;
            }
        }
        let content = room(&mut self.content, batch.len);
        batch::decode(batch.chunks(&self.payloads).map(Ok), content, &Control::new())?;
        self.unread = 0..batch.len;
        Ok(())
    }
}

impl<R: Read> BufRead for Reader<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.unread.is_empty() {
            self.failure.check()?;
            let outcome = self.refill();
            self.failure.record(outcome)?;
        }
        Ok(&self.content[self.unread.clone()])
    }

    fn consume(&mut self, len: usize) {
        self.unread.start += len.min(self.unread.len());
    }
}

impl<R: Read> Read for Reader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.fill_buf()?.read(buffer)?;
        self.consume(len);
        Ok(len)
    }
}
