//! Reading any gzip data, through flate2.

use std::io::{self, BufRead, BufReader, Chain, Read, Write};

use flate2::bufread::GzDecoder;

use crate::huffman::buffers::{Growing, Scratch, result_buffer};
use crate::huffman::pipeline::{self, Next};
use crate::huffman::windows::{Sizes, WINDOW, fill};
use crate::{Control, Error, InputKind, Result};

/// What the last member of `input` says of its length, but at most 32 times that of `input`.
#[doc(hidden)]
pub fn likely_len(input: &[u8]) -> usize {
    let claimed = input.last_chunk().map_or(0, |&len| u32::from_le_bytes(len));
    input.len().saturating_mul(32).min(claimed as usize)
}

/// Decompresses and checks every member of `input`, in O(n). Like gzip, it allows zeros after a
/// member. Give untrusted input a [`Control::max_memory`].
///
/// # Errors
/// If the data is damaged or cut short, or the budget runs out. Other bytes after the last member
/// are [`InputKind::Malformed`]; [`decompress_members`] allows them.
pub fn decompress(input: &[u8], control: &Control) -> Result<Vec<u8>> {
    // A byte to spare shows that the content has ended.
    let mut output = result_buffer(likely_len(input) as u64 + 1, control).unwrap_or_default();
    let (mut members, mut len) = (Members::new(input), 0);
    loop {
        if len == output.len() {
            // Growing by steps keeps a small message from paying for a large buffer.
            let step = len.clamp(256, WINDOW);
            let too_large = |_| Error::Limit("the content does not fit in memory".into());
            output.try_reserve(step).map_err(too_large)?;
            output.resize(len + step, 0);
        }
        let end = output.len().min(len + WINDOW);
        len += members.fill(&mut output[len..end], Some(input.len() as u64), control)?;
        control.check_memory(len)?;
        if len < end {
            output.truncate(len);
            return refuse_trailing(members.trailing).map(|()| output);
        }
    }
}

/// Like [`decompress`], to the start of `output`, and returns the length.
///
/// # Errors
/// As [`decompress`], and [`Error::Limit`] if the content is longer. After an error, what `output`
/// holds is unchecked.
pub fn decompress_into(input: &[u8], output: &mut [u8], control: &Control) -> Result<usize> {
    let (mut members, mut len, expected) = (Members::new(input), 0, Some(input.len() as u64));
    for room in output.chunks_mut(WINDOW) {
        len += members.fill(room, expected, control)?;
    }
    match members.fill(&mut [0], expected, control)? {
        0 => refuse_trailing(members.trailing).map(|()| len),
        _ => {
            Err(Error::Limit(format!("the content is longer than the output buffer's {len} bytes")))
        }
    }
}

/// Like [`decompress`], from `reader` to `writer`, which it flushes, in under 64 MiB. gzip's
/// checksum comes last, so after an error what was written may be wrong.
///
/// `expected` is the input's length, where known; only progress depends on it.
///
/// # Errors
/// As [`decompress`], and if `reader` or `writer` fails.
pub fn decompress_stream(
    reader: impl Read + Send,
    writer: impl Write + Send,
    expected: Option<u64>,
    control: &Control,
) -> Result<Sizes> {
    let (sizes, trailing) = decompress_members(reader, writer, expected, control)?;
    refuse_trailing(trailing).map(|()| sizes)
}

/// Like [`decompress_stream`], but as gzip does, it stops at bytes that follow a member and start
/// no other. It returns their position, for the caller to warn of.
///
/// # Errors
/// If a member is damaged or cut short, `reader` or `writer` fails, or the budget runs out.
#[doc(alias = "trailing garbage")]
pub fn decompress_members(
    reader: impl Read + Send,
    writer: impl Write + Send,
    expected: Option<u64>,
    control: &Control,
) -> Result<(Sizes, Option<u64>)> {
    let mut members = Members::new(BufReader::with_capacity(128 << 10, reader));
    let mut original = 0;
    // Only one worker can inflate at a time, but another writes meanwhile.
    let start = |scratch: &mut Scratch| {
        let len = scratch.fill(WINDOW, |room| members.fill(room, expected, control))?;
        original += len as u64;
        Ok(Next { job: len, last: len < WINDOW })
    };
    let mut writer = pipeline::run(2, start, writer, |len, scratch, turn| {
        turn.take(|writer| Ok(writer.write_all(scratch.front(len))?));
    })?;
    writer.flush()?;
    Ok((Sizes { original, compressed: members.position }, members.trailing))
}

fn refuse_trailing(trailing: Option<u64>) -> Result<()> {
    let cause = |position| format!("something else follows the gzip data, from byte {position}");
    trailing.map_or(Ok(()), |position| Err(InputKind::Malformed.because(cause(position))))
}

/// The members of a gzip file, one after the other.
struct Members<R> {
    /// `None` after the last.
    current: Option<GzDecoder<Chain<&'static [u8], Counted<R>>>>,
    position: u64,
    /// Where bytes that are no member start.
    trailing: Option<u64>,
}

impl<R: BufRead> Members<R> {
    fn new(reader: R) -> Self {
        let first = GzDecoder::new([].chain(Counted { reader, position: 0 }));
        Self { current: Some(first), position: 0, trailing: None }
    }

    /// Fills `buffer`, or as much of it as the content does.
    fn fill(
        &mut self,
        buffer: &mut [u8],
        expected: Option<u64>,
        control: &Control,
    ) -> Result<usize> {
        let mut filled = 0;
        while let Some(mut member) = self.current.take() {
            control.check()?;
            control.report("decompressing", self.position, expected);
            let read = fill(&mut member, &mut buffer[filled..]);
            self.position = member.get_ref().get_ref().1.position;
            filled += read.map_err(|error| explain(error, self.position))?;
            if filled == buffer.len() {
                self.current = Some(member);
                break;
            }
            let (mut rest, mut magic) = (member.into_inner().into_inner().1, [0; 2]);
            let more = rest.skip_zeros()?;
            self.position = rest.position;
            let len = if more { fill(&mut rest, &mut magic)? } else { 0 };
            match &super::HEADER[..len] {
                [] => {}
                start if *start == magic[..len] => {
                    self.current = Some(GzDecoder::new(start.chain(rest)))
                }
                _ => self.trailing = Some(self.position),
            }
        }
        Ok(filled)
    }
}

fn explain(error: io::Error, position: u64) -> Error {
    match error.kind() {
        _ if error.raw_os_error().is_some() => error.into(),
        io::ErrorKind::UnexpectedEof => {
            InputKind::Damaged.because(format!("the gzip data is cut short at byte {position}"))
        }
        io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData => InputKind::Damaged
            .because(format!("the gzip data is damaged before byte {position}: {error}")),
        _ => error.into(),
    }
}

struct Counted<R> {
    reader: R,
    position: u64,
}

impl<R: BufRead> Counted<R> {
    /// Passes any padding, and says whether anything follows it.
    fn skip_zeros(&mut self) -> io::Result<bool> {
        loop {
            let bytes = self.fill_buf()?;
            match bytes.iter().take_while(|&&byte| byte == 0).count() {
                0 => return Ok(!bytes.is_empty()),
                zeros => self.consume(zeros),
            }
        }
    }
}

impl<R: BufRead> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer).inspect(|&len| self.position += len as u64)
    }
}

impl<R: BufRead> BufRead for Counted<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.reader.fill_buf()
    }

    fn consume(&mut self, len: usize) {
        self.position += len as u64;
        self.reader.consume(len);
    }
}
