//! Decoding several chunks at once.

use std::io::BufRead;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::chunk;
use super::frame::{Header, MAX_CHUNK};
use super::walker::Walker;
use crate::huffman::buffers::Growing;
use crate::huffman::pipeline::MAX_STREAM_WORKERS;
use crate::huffman::windows::{WINDOW, fill};
use crate::{Control, Result, parallel};

pub const STAGE: &str = "decompressing";

/// How much content a reader or writer gathers, so that every thread has work.
pub fn parallel_len() -> usize {
    match parallel::threads() {
        1 => WINDOW,
        threads => 2 * WINDOW * threads.min(MAX_STREAM_WORKERS),
    }
}

/// Decodes `chunks` into `output`, which has their total length, on the current pool. The error
/// is that of the earliest damaged chunk.
pub fn decode<'a>(
    chunks: impl Iterator<Item = Result<(Header, &'a [u8])>>,
    mut output: &mut [u8],
    control: &Control,
) -> Result<()> {
    let (total, done) = (output.len(), AtomicU64::new(0));
    let mut jobs = chunks.map(|chunk| {
        let (header, payload) = chunk?;
        let content = output.split_off_mut(..header.shape.len).expect("the lengths were added up");
        Ok((header, payload, content))
    });
    let decode = |job: Result<(Header, &[u8], &mut [u8])>| {
        let (header, payload, content) = job?;
        control.check()?;
        control.report(STAGE, done.fetch_add(content.len() as u64, Relaxed), Some(total as u64));
        chunk::decode(&header, payload, content)
    };
    if total <= MAX_CHUNK || parallel::threads() == 1 {
        return jobs.try_for_each(decode);
    }
    parallel::map(jobs, decode).into_iter().collect()
}

/// Chunks read from a stream, whose payloads lie end to end in a buffer.
#[derive(Default)]
pub struct Batch {
    pub headers: Vec<Header>,
    /// The total length of their content.
    pub len: usize,
    pub payload_len: usize,
}

impl Batch {
    /// The next window's worth of chunks, and whether the input ends with them.
    pub fn read_window(
        walker: &mut Walker<impl BufRead>,
        buffer: &mut impl Growing,
    ) -> Result<(Self, bool)> {
        const MAX_CHUNKS: usize = 1024;
        let mut batch = Self::default();
        loop {
            batch.read_chunk(walker, buffer)?;
            let last = walker.is_done()?;
            if last || batch.len >= WINDOW / 2 || batch.headers.len() == MAX_CHUNKS {
                return Ok((batch, last));
            }
        }
    }

    /// Adds the next chunk, and returns the length of its content.
    pub fn read_chunk(
        &mut self,
        walker: &mut Walker<impl BufRead>,
        buffer: &mut impl Growing,
    ) -> Result<usize> {
        let (header, ()) = walker.next(|reader, header| {
            let read = fill(reader, self.add(header, buffer))?;
            Ok((read == header.payload_len).then_some(()))
        })?;
        Ok(header.shape.len)
    }

    /// Adds a chunk, and returns the room for its payload.
    fn add<'a>(&mut self, header: &Header, buffer: &'a mut impl Growing) -> &'a mut [u8] {
        let start = self.payload_len;
        self.headers.push(header.clone());
        self.len += header.shape.len;
        self.payload_len += header.payload_len;
        &mut buffer.front(self.payload_len)[start..]
    }

    /// Each chunk with its payload.
    pub fn chunks<'a>(&'a self, mut buffer: &'a [u8]) -> impl Iterator<Item = (Header, &'a [u8])> {
        self.headers.iter().map(move |header| {
            (header.clone(), buffer.split_off(..header.payload_len).expect("`add` made room"))
        })
    }
}
