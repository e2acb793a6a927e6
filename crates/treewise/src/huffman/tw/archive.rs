//! Byte ranges and single tensors of a `.tw` file.

use std::io::{self, Read, Seek, Write};
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use super::batch::{self, STAGE};
use super::frame::{Header, MAX_CHUNK};
use super::spare::Spare;
use super::storage::{ReadAt, Seeking, slice_at};
use super::{Options, Tensor, chunk, index, safetensors};
use crate::huffman::buffers::{result_buffer, room};
use crate::huffman::pipeline::{MAX_STREAM_WORKERS, lock};
use crate::{Control, Error, InputKind, Result, parallel};

/// A `.tw` file opened to read parts of it. A read decodes and checks only the chunks that it
/// touches, of at most 1 MiB each, on the current rayon pool.
///
/// Threads can share one. From [`Options::open`], they read at the same time, and so do forked
/// processes. From [`new`](Self::new), they take turns at the reader.
///
/// ```
/// use treewise::{Control, huffman::tw};
///
/// let control = Control::new();
/// let compressed = tw::compress(b"abracadabra", None, &control)?;
/// let archive = tw::Archive::new(std::io::Cursor::new(compressed), &control)?;
/// assert_eq!(archive.read(4..7, &control)?, b"cad");
/// # Ok::<(), treewise::Error>(())
/// ```
#[doc(alias = "random access", alias = "seek")]
pub struct Archive<R = io::Empty> {
    source: Source<R>,
    /// Each chunk, with the offset in the content at which it ends.
    chunks: Vec<(u64, Header)>,
    tensors: OnceLock<Vec<Tensor>>,
    /// The chunk that was last read in part, and its content. Never waited for: after a fork, the
    /// thread that held it may be gone.
    partial: Mutex<Option<Decoded>>,
}

type Decoded = (usize, Arc<Vec<u8>>);

enum Source<R> {
    Seeking(Seeking<R>),
    Positional(Box<dyn ReadAt>),
}

impl<R: Read + Seek + Send> Source<R> {
    fn get(&self) -> &dyn ReadAt {
        match self {
            Self::Seeking(reader) => reader,
            Self::Positional(source) => &**source,
        }
    }
}

/// The bytes that a read wants of one chunk.
struct Want<'a> {
    chunk: usize,
    skip: usize,
    output: &'a mut [u8],
}

impl Options {
    /// Opens `source`, a `File` or [`InMemory`](super::InMemory) bytes, as an archive.
    ///
    /// # Errors
    /// As [`Archive::new`], and if the base is not the one that `source` needs.
    pub fn open(&self, source: impl ReadAt + 'static, control: &Control) -> Result<Archive> {
        Archive::from_source(Source::Positional(Box::new(source)), self, control)
    }
}

impl<R: Read + Seek + Send> Archive<R> {
    /// Reads the index at the end of `reader`, or each chunk's header where there is none.
    /// O(chunks) time and memory.
    ///
    /// # Errors
    /// If `reader` fails, or is not `.tw` data, or is cut short, or is a delta.
    pub fn new(reader: R, control: &Control) -> Result<Self> {
        Self::from_source(Source::Seeking(Seeking(Mutex::new(reader))), &Options::new(), control)
    }

    fn from_source(source: Source<R>, options: &Options, control: &Control) -> Result<Self> {
        let mut end = 0;
        let headers = index::headers(source.get(), options.base.as_ref(), control)?;
        let with_end = |header: Header| {
            end += header.shape.len as u64;
            (end, header)
        };
        let chunks = headers.into_iter().map(with_end).collect();
        Ok(Self { source, chunks, tensors: OnceLock::new(), partial: Mutex::new(None) })
    }

    /// The length of the content. O(1).
    pub fn content_len(&self) -> u64 {
        self.chunks.last().map_or(0, |(end, _)| *end)
    }

    /// The bytes of `range`. O(its length + 1 MiB).
    ///
    /// # Errors
    /// If the range is not within the content, or a chunk in it is damaged or cannot be read.
    pub fn read(&self, range: Range<u64>, control: &Control) -> Result<Vec<u8>> {
        self.check_range(&range)?;
        let mut output = result_buffer(range.end - range.start, control)?;
        self.read_into(range.start, &mut output, control)?;
        Ok(output)
    }

    /// Like [`read`](Self::read), to `writer` and in bounded memory.
    ///
    /// # Errors
    /// As [`read`](Self::read), and if `writer` fails.
    pub fn copy(&self, range: Range<u64>, mut writer: impl Write, control: &Control) -> Result<()> {
        self.check_range(&range)?;
        let (step, mut buffer) = (batch::parallel_len(), Vec::new());
        for offset in range.clone().step_by(step) {
            control.check()?;
            control.report(STAGE, offset - range.start, Some(range.end - range.start));
            let part = room(&mut buffer, (range.end - offset).min(step as u64) as usize);
            self.read_into(offset, part, &Control::new())?;
            writer.write_all(part)?;
        }
        Ok(writer.flush()?)
    }

    /// Like [`read`](Self::read), filling `output` with the bytes from `offset` on.
    ///
    /// # Errors
    /// As [`read`](Self::read).
    pub fn read_into(&self, offset: u64, output: &mut [u8], control: &Control) -> Result<()> {
        self.read_many([(offset, output)], control)
    }

    /// Like [`read_into`](Self::read_into) for each offset and buffer, best in ascending order.
    /// Chunks are decoded straight into the buffers, by some threads while others read.
    ///
    /// # Errors
    /// As [`read`](Self::read).
    pub fn read_many<'a>(
        &self,
        parts: impl IntoIterator<Item = (u64, &'a mut [u8])>,
        control: &Control,
    ) -> Result<()> {
        let mut wants = self.wants(parts)?;
        let total = wants.iter().map(|want| want.output.len() as u64).sum();
        let jobs = self.jobs(&mut wants);
        let workers = match jobs.len() {
            0 | 1 => 1,
            jobs if self.source.get().is_remote() => {
                jobs.min(MAX_STREAM_WORKERS).min(parallel::threads())
            }
            jobs => jobs.min(parallel::threads()),
        };
        // Jobs start in order, so that the storage sees one sweep from front to back.
        let queue = Mutex::new((jobs.into_iter(), 0));
        let next = || {
            let (jobs, started) = &mut *lock(&queue);
            let job = jobs.next()?;
            control.report(STAGE, *started, Some(total));
            *started += job.iter().map(|want| want.output.len() as u64).sum::<u64>();
            Some(job)
        };
        let work = |_| {
            let run = |job| control.check().map_err(Error::from).and_then(|()| self.run(job));
            std::iter::from_fn(next)
                .try_for_each(run)
                .inspect_err(|_| lock(&queue).0 = <_>::default())
        };
        match workers {
            1 => work(0),
            _ => parallel::map(0..workers, work).into_iter().collect(),
        }
    }

    pub(super) fn read_on_this_thread(&self, offset: u64, output: &mut [u8]) -> Result<()> {
        self.jobs(&mut self.wants([(offset, output)])?)
            .into_iter()
            .try_for_each(|job| self.run(job))
    }

    /// The tensors in the order of their data; none unless the content is a safetensors file.
    /// O(its header) the first time.
    ///
    /// # Errors
    /// If the header's chunks are damaged or cannot be read.
    pub fn tensors(&self, control: &Control) -> Result<&[Tensor]> {
        if let Some(tensors) = self.tensors.get() {
            return Ok(tensors);
        }
        let tensors =
            safetensors::read_tensors(self.content_len(), |len| self.read(0..len, control))?;
        Ok(self.tensors.get_or_init(|| tensors))
    }

    /// The tensor called `name`, whose `range` is ready to [`read`](Self::read). O(tensors).
    ///
    /// # Errors
    /// Unless exactly one has that name, lies within the content, and has the length that its
    /// dtype and shape ask for.
    pub fn tensor(&self, name: &str, control: &Control) -> Result<Tensor> {
        let tensors = self.tensors(control)?;
        let mut named = tensors.iter().filter(|tensor| tensor.name == name);
        match (named.next(), named.next()) {
            (None, _) if tensors.is_empty() => {
                Err(InputKind::NotFound.because("this holds no safetensors tensors"))
            }
            (None, _) => Err(InputKind::NotFound.because(format!("no tensor is called {name:?}"))),
            (_, Some(_)) => {
                Err(InputKind::Malformed.because(format!("several tensors are called {name:?}")))
            }
            (Some(tensor), _) => tensor.check(self.content_len()).map(|()| tensor.clone()),
        }
    }

    fn check_range(&self, &Range { start, end }: &Range<u64>) -> Result<()> {
        let len = self.content_len();
        if start > end || end > len {
            let cause = format!("bytes {start} to {end} are not within the content's {len}");
            return Err(InputKind::Invalid.because(cause));
        }
        Ok(())
    }

    /// Cuts `parts` by chunk, and fills at once what lies in the one that is held.
    fn wants<'a>(
        &self,
        parts: impl IntoIterator<Item = (u64, &'a mut [u8])>,
    ) -> Result<Vec<Want<'a>>> {
        let held = self.partial.try_lock().ok().and_then(|held| held.clone());
        let mut wants = Vec::new();
        for (mut offset, mut rest) in parts {
            self.check_range(&(offset..offset.saturating_add(rest.len() as u64)))?;
            while !rest.is_empty() {
                let chunk = self.chunks.partition_point(|(end, _)| *end <= offset);
                let (end, header) = &self.chunks[chunk];
                let left = (end - offset) as usize;
                let (output, skip);
                (output, rest) = rest.split_at_mut(left.min(rest.len()));
                (offset, skip) = (*end, header.shape.len - left);
                match &held {
                    Some((index, content)) if *index == chunk => {
                        output.copy_from_slice(&content[skip..][..output.len()]);
                    }
                    _ => wants.push(Want { chunk, skip, output }),
                }
            }
        }
        Ok(wants)
    }

    /// Groups the wants whose chunks one read fetches.
    fn jobs<'w, 'a>(&self, mut wants: &'w mut [Want<'a>]) -> Vec<&'w mut [Want<'a>]> {
        let most = if self.source.get().is_remote() { 4 * MAX_CHUNK } else { MAX_CHUNK };
        let mut jobs = Vec::new();
        while let Some(first) = wants.first().map(|want| want.chunk) {
            let start = self.chunks[first].0 - self.chunks[first].1.shape.len as u64;
            let joins = |pair: &&[Want<'_>]| {
                let (end, header) = &self.chunks[pair[1].chunk];
                let span = || header.end() - self.chunks[first].1.position;
                pair[1].chunk == pair[0].chunk
                    || pair[1].chunk == pair[0].chunk + 1
                        && (end - start).max(span()) <= most as u64
            };
            let (len, job);
            len = 1 + wants.windows(2).take_while(joins).count();
            (job, wants) = wants.split_at_mut(len);
            jobs.push(job);
        }
        jobs
    }

    fn run(&self, job: &mut [Want<'_>]) -> Result<()> {
        let start = self.chunks[job[0].chunk].1.payload_start();
        let len = (self.chunks[job[job.len() - 1].chunk].1.end() - start) as usize;
        let (source, mut fetched) = (self.source.get(), None);
        let bytes = match source.in_memory() {
            Some(bytes) => slice_at(bytes, start, len)?,
            None => {
                let room = fetched.insert(Spare::new(len));
                source.read_exact_at(start, room).map(|()| &**room)?
            }
        };
        for wants in job.chunk_by_mut(|a, b| a.chunk == b.chunk) {
            let (index, header) = (wants[0].chunk, &self.chunks[wants[0].chunk].1);
            let payload = &bytes[(header.payload_start() - start) as usize..][..header.payload_len];
            if let [whole] = wants
                && whole.output.len() == header.shape.len
            {
                chunk::decode(header, payload, whole.output)?;
                continue;
            }
            let mut content = vec![0; header.shape.len];
            chunk::decode(header, payload, &mut content)?;
            for Want { skip, output, .. } in wants {
                output.copy_from_slice(&content[*skip..][..output.len()]);
            }
            if let Ok(mut held) = self.partial.try_lock() {
                *held = Some((index, Arc::new(content)));
            }
        }
        Ok(())
    }
}
