//! Byte ranges and single tensors of a `.tw` file.

use std::io::{BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use super::batch::{self, Batch, STAGE};
use super::frame::{Header, Walker};
use super::{Tensor, chunk, safetensors};
use crate::huffman::machine::{result_buffer, room};
use crate::{Control, Error, Result};

/// A `.tw` file opened to read parts of it. A read decodes and checks only the chunks that it
/// touches, of at most 1 MiB each, on the current rayon pool.
///
/// ```
/// use treewise::{Control, huffman::tw};
///
/// let control = Control::new();
/// let compressed = tw::compress(b"abracadabra", None, &control)?;
/// let mut archive = tw::Archive::new(std::io::Cursor::new(compressed), &control)?;
/// assert_eq!(archive.read(4..7, &control)?, b"cad");
/// # Ok::<(), treewise::Error>(())
/// ```
pub struct Archive<R> {
    reader: R,
    /// Each chunk, with the offset in the content at which it ends.
    chunks: Vec<(u64, Header)>,
    tensors: Option<Vec<Tensor>>,
    payloads: Vec<u8>,
    /// The chunk that was last read in part, and its content.
    partial: (Option<usize>, Vec<u8>),
}

impl<R: Read + Seek> Archive<R> {
    /// Reads the chunk headers of all of `reader`, which finds a file that was cut short.
    /// O(chunks) time and memory.
    pub fn new(mut reader: R, control: &Control) -> Result<Self> {
        let size = reader.seek(SeekFrom::End(0))?;
        reader.rewind()?;
        let mut walker = Walker::new(BufReader::with_capacity(256, &mut reader));
        let (mut chunks, mut end) = (Vec::new(), 0);
        while !walker.is_done()? {
            control.check()?;
            let (header, ()) = walker.next(|reader, header| {
                reader.seek_relative(header.payload_len as i64)?;
                Ok((payload_start(header) + header.payload_len as u64 <= size).then_some(()))
            })?;
            end += header.shape.len as u64;
            chunks.push((end, header));
        }
        Ok(Self {
            reader,
            chunks,
            tensors: None,
            payloads: Vec::new(),
            partial: (None, Vec::new()),
        })
    }

    /// The length of the content. O(1).
    pub fn content_len(&self) -> u64 {
        self.chunks.last().map_or(0, |(end, _)| *end)
    }

    /// The bytes of `range`, which must lie within the content. O(its length + 1 MiB).
    pub fn read(&mut self, range: Range<u64>, control: &Control) -> Result<Vec<u8>> {
        self.check_range(&range)?;
        let mut output = result_buffer(range.end - range.start, control)?;
        self.read_into(range.start, &mut output, control)?;
        Ok(output)
    }

    /// Like [`read`](Self::read), to `writer` and in bounded memory.
    pub fn copy(
        &mut self,
        range: Range<u64>,
        mut writer: impl Write,
        control: &Control,
    ) -> Result<()> {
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
    pub fn read_into(&mut self, offset: u64, output: &mut [u8], control: &Control) -> Result<()> {
        self.check_range(&(offset..offset.saturating_add(output.len() as u64)))?;
        let mut done = 0;
        while done < output.len() {
            control.check()?;
            control.report(STAGE, done as u64, Some(output.len() as u64));
            let (offset, rest) = (offset + done as u64, &mut output[done..]);
            let index = self.chunks.partition_point(|(end, _)| *end <= offset);
            let (end, header) = self.chunks[index];
            let left = (end - offset) as usize;
            done += if left == header.shape.len && left <= rest.len() {
                self.read_whole_chunks(index, rest)?
            } else {
                let len = left.min(rest.len());
                rest[..len]
                    .copy_from_slice(&self.content_of(index)?[header.shape.len - left..][..len]);
                len
            };
        }
        Ok(())
    }

    /// The tensors in the order of their data; none unless the content is a safetensors file.
    /// O(its header) the first time.
    pub fn tensors(&mut self, control: &Control) -> Result<&[Tensor]> {
        if self.tensors.is_none() {
            let mut prefix = Vec::new();
            // Once for the header's length, and again for the header.
            for _ in 0..2 {
                let len = self.content_len().min(safetensors::prefix_needed(&prefix) as u64);
                prefix = self.read(0..len, control)?;
            }
            self.tensors = Some(safetensors::tensors(&prefix).unwrap_or_default());
        }
        Ok(self.tensors.as_deref().unwrap_or_default())
    }

    /// The tensor called `name`, whose `range` is ready to [`read`](Self::read): it lies within the
    /// content, and has the length that its dtype and shape ask for. O(tensors).
    pub fn tensor(&mut self, name: &str, control: &Control) -> Result<Tensor> {
        let content_len = self.content_len();
        let tensors = self.tensors(control)?;
        let mut named = tensors.iter().filter(|tensor| tensor.name == name);
        Err(Error::invalid(match (named.next(), named.next()) {
            (None, _) if tensors.is_empty() => "this holds no safetensors tensors".into(),
            (None, _) => format!("no tensor is called {name:?}"),
            (_, Some(_)) => format!("several tensors are called {name:?}"),
            (Some(tensor), _) if tensor.range.end > content_len => {
                format!("tensor {name:?} runs past the end of the file that was compressed")
            }
            (Some(tensor), _) if !tensor.fits_its_shape() => {
                format!("the bytes of tensor {name:?} do not fit its dtype and shape")
            }
            (Some(tensor), _) => return Ok(tensor.clone()),
        }))
    }

    fn check_range(&self, &Range { start, end }: &Range<u64>) -> Result<()> {
        let len = self.content_len();
        if start > end || end > len {
            let cause = format!("bytes {start} to {end} are not within the content's {len}");
            return Err(Error::invalid(cause));
        }
        Ok(())
    }

    /// Decodes a batch of the chunks from `first` on that fit in `output`, and returns its length.
    fn read_whole_chunks(&mut self, first: usize, output: &mut [u8]) -> Result<usize> {
        let mut batch = Batch::default();
        for (_, header) in self.chunks[first..].iter().take(1024) {
            let len = batch.len + header.shape.len;
            if len > output.len() || batch.len > 0 && len > batch::parallel_len() {
                break;
            }
            read_payload(&mut self.reader, header, batch.add(header, &mut self.payloads))?;
        }
        let chunks = batch.chunks(&self.payloads).map(Ok);
        batch::decode(chunks, &mut output[..batch.len], &Control::new())?;
        Ok(batch.len)
    }

    fn content_of(&mut self, index: usize) -> Result<&[u8]> {
        let (header, (held, buffer)) = (&self.chunks[index].1, &mut self.partial);
        let content = room(buffer, header.shape.len);
        if held.take() != Some(index) {
            let payload = room(&mut self.payloads, header.payload_len);
            read_payload(&mut self.reader, header, payload)?;
            chunk::decode(header, payload, content)?;
        }
        *held = Some(index);
        Ok(content)
    }
}

fn payload_start(header: &Header) -> u64 {
    header.position + header.shape.header_len() as u64
}

fn read_payload(
    reader: &mut (impl Read + Seek),
    header: &Header,
    payload: &mut [u8],
) -> Result<()> {
    reader.seek(SeekFrom::Start(payload_start(header)))?;
    Ok(reader.read_exact(payload)?)
}
