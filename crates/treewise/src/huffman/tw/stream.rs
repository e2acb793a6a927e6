//! Whole streams, from a reader to a writer.

use std::io::{BufReader, Cursor, Read, Write};

use super::batch::{Batch, STAGE};
use super::frame::Header;
use super::walker::Walker;
use super::{Options, Sizes, chunk, safetensors};
use crate::huffman::buffers::Scratch;
use crate::huffman::pipeline::{self, MAX_STREAM_WORKERS, Next};
use crate::huffman::windows;
use crate::{Control, Result};

impl Options {
    /// See [`compress_stream`](super::compress_stream).
    ///
    /// # Errors
    /// As there, and if the base cannot be read.
    pub fn compress_stream(
        &self,
        mut reader: impl Read + Send,
        writer: impl Write + Send,
        expected: Option<u64>,
        control: &Control,
    ) -> Result<Sizes> {
        let (mut prefix, mut ended) = (Vec::new(), false);
        while self.element.is_none() && !ended && prefix.len() < safetensors::prefix_needed(&prefix)
        {
            let missing = safetensors::prefix_needed(&prefix) - prefix.len();
            prefix.reserve_exact(missing);
            ended = reader.by_ref().take(missing as u64).read_to_end(&mut prefix)? < missing;
        }
        let plan = self.plan(&prefix);
        // A terminal reports its end only once.
        let content = Cursor::new(prefix).chain(reader.take(if ended { 0 } else { u64::MAX }));
        windows::pack_stream(&plan, content, writer, self.max_workers(), expected, control)
    }

    /// See [`decompress_stream`](super::decompress_stream).
    ///
    /// # Errors
    /// As there, and if the base is not the one that the data was made against.
    pub fn decompress_stream(
        &self,
        reader: impl Read + Send,
        mut writer: impl Write + Send,
        expected: Option<u64>,
        control: &Control,
    ) -> Result<Sizes> {
        let write = |content: &[u8], _| Ok(writer.write_all(content)?);
        let sizes =
            self.decode_windows(self.walker(reader), expected, control, chunk::decode, write)?;
        writer.flush()?;
        Ok(sizes)
    }

    /// A delta takes twice the working memory.
    fn max_workers(&self) -> usize {
        if self.base.is_some() { MAX_STREAM_WORKERS / 2 } else { MAX_STREAM_WORKERS }
    }

    pub(super) fn walker<R: Read>(&self, reader: R) -> Walker<BufReader<R>> {
        Walker::new(BufReader::with_capacity(4096, reader), self.base.as_ref())
    }

    /// Runs `decode` on every chunk, side by side, and gives `consume` the content in order, a window
    /// at a time, with what `decode` said of each chunk in it.
    pub(super) fn decode_windows<Note>(
        &self,
        mut walker: Walker<BufReader<impl Read + Send>>,
        expected: Option<u64>,
        control: &Control,
        decode: impl Fn(&Header, &[u8], &mut [u8]) -> Result<Note> + Sync,
        consume: impl FnMut(&[u8], Vec<Note>) -> Result<()> + Send,
    ) -> Result<Sizes> {
        let mut original = 0;
        let start = |scratch: &mut Scratch| {
            control.check()?;
            control.report(STAGE, walker.position, expected);
            let (batch, last) = Batch::read_window(&mut walker, scratch)?;
            original += batch.len as u64;
            Ok(Next { job: batch, last })
        };
        pipeline::run(self.max_workers(), start, consume, |batch, scratch, turn| {
            let (payloads, content) = scratch.split(batch.payload_len, batch.len);
            let mut free = &mut *content;
            let notes = batch.chunks(payloads).map(|(header, payload)| {
                let part =
                    free.split_off_mut(..header.shape.len).expect("the lengths were added up");
                decode(&header, payload, part)
            });
            let notes: Result<Vec<Note>> = notes.collect();
            turn.take(|consume| consume(content, notes?));
        })
        .map(drop)?;
        Ok(Sizes { original, compressed: walker.position })
    }
}
