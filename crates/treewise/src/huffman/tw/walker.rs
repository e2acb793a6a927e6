//! Reading the framing of streams from front to back.

use std::io::{self, BufRead};
use std::sync::Arc;

use super::base::{Base, BaseFile, Bound, MAX_BASE_FILES};
use super::frame::{self, BASES, Chain, Header, MAX_HEADER, SIGNATURE, Shape, VERSION, damaged};
use crate::huffman::windows::{Digest, fill};
use crate::{Error, InputKind, Result};

/// Steps through the chunks of one or more streams that follow each other.
pub struct Walker<R> {
    pub reader: R,
    /// The compressed bytes passed so far.
    pub position: u64,
    /// Whether a stream may lack its base, whose delta chunks then cannot be decoded.
    pub base_is_optional: bool,
    /// Whether `reader` holds an index: framing alone, without payloads or trailer.
    pub reads_index: bool,
    base: Option<Base>,
    stream: Option<Stream>,
    /// The start and the content length of a stream that has just ended, which may be padded.
    ended: Option<(u64, u64)>,
}

struct Stream {
    start: u64,
    content_len: u64,
    checks: Checks,
    bases: Option<Arc<Bound>>,
}

enum Checks {
    /// The sum of the chunks' checksums.
    Version1(u32),
    Version2(Chain),
}

impl<R: BufRead> Walker<R> {
    pub fn new(reader: R, base: Option<&Base>) -> Self {
        let (position, base_is_optional, reads_index, stream, ended) = Default::default();
        Self { reader, position, base_is_optional, reads_index, base: base.cloned(), stream, ended }
    }

    /// Whether a stream has ended, and the input with it.
    pub fn is_done(&mut self) -> Result<bool> {
        if let Some((start, content_len)) = self.ended.take() {
            self.skip_padding(start, content_len)?;
        }
        Ok(self.position > 0 && self.stream.is_none() && self.peek()?.is_none())
    }

    /// The next chunk. `take_payload` must move the reader past the payload, or give `None` if the
    /// input ends inside it.
    pub fn next<Payload>(
        &mut self,
        take_payload: impl FnOnce(&mut R, &Header) -> io::Result<Option<Payload>>,
    ) -> Result<(Header, Payload)> {
        let mut stream = match self.stream.take() {
            Some(stream) => stream,
            None => self.read_preamble()?,
        };
        let header = self.read_header(&mut stream)?;
        let payload = take_payload(&mut self.reader, &header)?.ok_or_else(|| self.cut_short())?;
        // A reader has no call to decode an empty chunk, so it is checked here.
        let of_nothing = (0, header.seed as u32);
        if header.shape.len == 0 && (header.payload_len, header.checksum) != of_nothing {
            return Err(damaged(header.position, "the empty chunk's checksum or length is wrong"));
        }
        self.position += header.payload_len as u64;
        let is_first = stream.content_len == 0;
        stream.content_len += header.shape.len as u64;
        if !header.shape.last {
            self.stream = Some(stream);
            return Ok((header, payload));
        }
        match &mut stream.checks {
            _ if is_first || self.reads_index => {}
            Checks::Version1(sum) => self.expect_trailer(&sum.to_le_bytes())?,
            Checks::Version2(chain) => self.expect_trailer(&chain.trailer())?,
        }
        self.ended = Some((stream.start, stream.content_len));
        Ok((header, payload))
    }

    fn read_preamble(&mut self) -> Result<Stream> {
        let (start, mut magic) = (self.position, [0; 4]);
        let len = fill(&mut self.reader, &mut magic)?;
        let [signature @ .., version] = magic;
        if len < magic.len() || signature != SIGNATURE || !(1..=VERSION).contains(&version) {
            return Err(self.refuse_start(&magic[..len]));
        }
        self.position += 4;
        let (checks, bases) = if version == 1 {
            (Checks::Version1(0), None)
        } else if self.peek()? == Some(BASES) {
            let mut preamble = magic.to_vec();
            let bases = self.read_bases(&mut preamble)?;
            (Checks::Version2(Chain::new(&preamble)), Some(Arc::new(bases)))
        } else {
            (Checks::Version2(Chain::new(&magic)), None)
        };
        Ok(Stream { start, content_len: 0, checks, bases })
    }

    fn refuse_start(&self, start: &[u8]) -> Error {
        let other = |cause: &str| InputKind::Unsupported.because(cause);
        match start {
            [] if self.position == 0 => other("this is empty, so it is not .tw data"),
            _ if SIGNATURE.starts_with(start) => self.cut_short(),
            [signature @ .., version] if *signature == SIGNATURE => other(&format!(
                "this is .tw version {version}; this release reads versions 1 to {VERSION}"
            )),
            _ if self.position > 0 => damaged(self.position, "something else follows its end"),
            _ if crate::huffman::gzip::is_gzip(start) => other("this is gzip data, not .tw data"),
            _ => other("this is not .tw data"),
        }
    }

    /// Reads the list of base files onto the end of `preamble`, and finds them in the base.
    fn read_bases(&mut self, preamble: &mut Vec<u8>) -> Result<Bound> {
        let wrong = damaged(self.position, "its list of base files is wrong");
        let count = frame::read_field(&self.read_onto(preamble, 3)?[1..]);
        if !(1..=MAX_BASE_FILES).contains(&count) {
            return Err(wrong);
        }
        let mut needed = Vec::new();
        for _ in 0..count {
            let (size, name_len) = self.read_onto(preamble, 9)?.split_first_chunk().expect("nine");
            let (size, name_len) = (u64::from_le_bytes(*size), usize::from(name_len[0]));
            let name = String::from_utf8_lossy(self.read_onto(preamble, name_len)?).into_owned();
            needed.push(BaseFile { name, size });
        }
        let crc = crc32fast::hash(preamble).to_le_bytes();
        if self.read_onto(preamble, 4)? != crc {
            return Err(wrong);
        }
        match &self.base {
            None if self.base_is_optional => Ok(Bound::without_files(needed)),
            base => Bound::new(needed, base.as_ref()),
        }
    }

    fn read_header(&mut self, stream: &mut Stream) -> Result<Header> {
        let (position, mut bytes) = (self.position, [0; MAX_HEADER]);
        self.read(&mut bytes[..1])?;
        let len = frame::header_len(bytes[0]);
        self.read(&mut bytes[1..len])?;
        let version = if matches!(stream.checks, Checks::Version1(_)) { 1 } else { 2 };
        let (shape, payload_len, mut checksum) = Shape::read_header(&bytes[..len], version)
            .filter(|(shape, ..)| !shape.delta || stream.bases.is_some())
            .ok_or_else(|| damaged(position, "this is not a chunk's header"))?;
        let seed = match &mut stream.checks {
            Checks::Version1(sum) => {
                *sum = sum.wrapping_add(checksum);
                stream.content_len << 8 | u64::from(shape.tag())
            }
            Checks::Version2(chain) => {
                checksum ^= chain.link(shape);
                chain.push(&bytes[..len], shape, payload_len, checksum);
                0
            }
        };
        let bases = stream.bases.clone();
        Ok(Header { version, shape, payload_len, checksum, seed, position, bases })
    }

    fn expect_trailer(&mut self, expected: &[u8]) -> Result<()> {
        let (position, mut found) = (self.position, [0; 256]);
        for part in expected.chunks(found.len()) {
            let len = fill(&mut self.reader, &mut found[..part.len()])?;
            if found[..len] != part[..len] {
                return Err(damaged(position, "the chunks do not fit the final index or checksum"));
            } else if len < part.len() {
                return Err(self.cut_short());
            }
            self.position += len as u64;
        }
        Ok(())
    }

    /// Passes the zeros with which tar fills its last record. Any other zeros may be a stream that
    /// was wiped out, so they are damage.
    fn skip_padding(&mut self, start: u64, content_len: u64) -> Result<()> {
        const TAR_BLOCK: u64 = 512;
        const USUAL_RECORD: u64 = 20 * TAR_BLOCK;
        let end = self.position;
        while self.peek()? == Some(0) && self.position - end < content_len.max(USUAL_RECORD) {
            let zeros = self.reader.fill_buf()?.iter().take_while(|&&byte| byte == 0).count();
            self.reader.consume(zeros);
            self.position += zeros as u64;
        }
        if self.position == end {
            return Ok(());
        }
        // The record's length divides that of the archive, both before and after compression.
        let record = greatest_common_divisor(content_len, self.position - start);
        let fills_record = self.position - end < record.max(USUAL_RECORD);
        match content_len > 0 && record.is_multiple_of(TAR_BLOCK) && fills_record {
            true => Ok(()),
            false => Err(damaged(end, "zeros follow its end, and are not the padding of tar")),
        }
    }

    fn peek(&mut self) -> io::Result<Option<u8>> {
        loop {
            match self.reader.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                rest => return Ok(rest?.first().copied()),
            }
        }
    }

    #[inline]
    fn read(&mut self, bytes: &mut [u8]) -> Result<()> {
        if fill(&mut self.reader, bytes)? < bytes.len() {
            return Err(self.cut_short());
        }
        self.position += bytes.len() as u64;
        Ok(())
    }

    fn read_onto<'a>(&mut self, bytes: &'a mut Vec<u8>, len: usize) -> Result<&'a [u8]> {
        let start = bytes.len();
        bytes.resize(start + len, 0);
        self.read(&mut bytes[start..]).map(|()| &bytes[start..])
    }

    fn cut_short(&self) -> Error {
        let position = self.position;
        InputKind::Damaged.because(format!(
            "the .tw data is cut short: the part from byte {position} is incomplete"
        ))
    }
}

impl<'a> Walker<&'a [u8]> {
    /// The next chunk, whose payload stays where it is, or `None` after the last.
    pub fn next_in_place(&mut self) -> Result<Option<(Header, &'a [u8])>> {
        if self.is_done()? {
            return Ok(None);
        }
        self.next(|rest, header| Ok(rest.split_off(..header.payload_len))).map(Some)
    }
}

fn greatest_common_divisor(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}
