//! The framing of a stream: its signature, chunk headers and trailer.

use std::fmt::Display;
use std::io::{self, BufRead};

use super::Element;
use crate::huffman::windows::{Digest, WINDOW, fill};
use crate::{Error, Result};

/// The signature, then the version.
pub const MAGIC: [u8; 4] = [0x89, b'T', b'W', 1];
/// The most content in one chunk.
pub const MAX_CHUNK: usize = WINDOW;
/// The most that a payload exceeds its content by.
pub const MAX_GROWTH: usize = 32;
/// The most that a chunk, header included, exceeds its content by.
pub const MAX_OVERHEAD: usize = MAX_GROWTH + 11;

const LAST: u8 = 0x80;
const LONG: u8 = 0x40;
/// Up to this much content, two bytes hold every length in the chunk.
const MAX_SHORT: usize = u16::MAX as usize - MAX_GROWTH;

/// What is known of a chunk before its content is coded.
#[derive(Clone, Copy)]
pub struct Shape {
    pub element: Element,
    pub last: bool,
    /// The length of the content.
    pub len: usize,
    /// Where the content starts in that of its stream.
    pub offset: u64,
}

impl Shape {
    fn tag(self) -> u8 {
        let long = self.len > MAX_SHORT;
        self.element as u8 | if long { LONG } else { 0 } | if self.last { LAST } else { 0 }
    }

    /// The bytes in each length field.
    pub fn field_len(self) -> usize {
        field_len(self.tag())
    }

    pub fn header_len(self) -> usize {
        1 + 2 * self.field_len() + 4
    }

    /// Where the checksum starts from, so that it also vouches for the chunk's tag and place.
    pub fn seed(self) -> u64 {
        self.offset << 8 | u64::from(self.tag())
    }

    pub fn write_header(self, payload_len: usize, checksum: u32, header: &mut [u8]) {
        let (lengths, sum) = header[1..].split_at_mut(2 * self.field_len());
        let (content, payload) = lengths.split_at_mut(self.field_len());
        write_field(self.len, content);
        write_field(payload_len, payload);
        sum.copy_from_slice(&checksum.to_le_bytes());
        header[0] = self.tag();
    }
}

fn field_len(tag: u8) -> usize {
    if tag & LONG == 0 { 2 } else { 3 }
}

pub fn write_field(value: usize, field: &mut [u8]) {
    field.iter_mut().zip(value.to_le_bytes()).for_each(|(byte, part)| *byte = part);
}

pub fn read_field(field: &[u8]) -> usize {
    field.iter().rev().fold(0, |value, &byte| value << 8 | usize::from(byte))
}

/// A chunk's header, as read.
#[derive(Clone, Copy)]
pub struct Header {
    pub shape: Shape,
    pub payload_len: usize,
    pub checksum: u32,
    /// Where the chunk starts in the compressed data.
    pub position: u64,
}

/// The checksums of a stream's chunks, added up.
#[derive(Default)]
pub struct Total {
    chunks: u64,
    sum: u32,
}

impl Total {
    pub fn of(checksum: u32) -> Self {
        Self { chunks: 1, sum: checksum }
    }
}

impl Digest for Total {
    fn append(&mut self, next: Self) {
        self.chunks += next.chunks;
        self.sum = self.sum.wrapping_add(next.sum);
    }

    fn write_trailer(&self, output: &mut [u8]) -> usize {
        if self.chunks == 1 {
            return 0;
        }
        output[..4].copy_from_slice(&self.sum.to_le_bytes());
        4
    }
}

pub fn damaged(position: u64, cause: impl Display) -> Error {
    Error::invalid(format!("the .tw data is damaged at byte {position}: {cause}"))
}

/// Steps through the chunks of one or more streams that follow each other.
pub struct Walker<R> {
    pub reader: R,
    /// The compressed bytes passed so far.
    pub position: u64,
    /// Inside a stream: the content passed so far, and its checksums.
    stream: Option<(u64, Total)>,
}

impl<R: BufRead> Walker<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, position: 0, stream: None }
    }

    /// Whether a stream has ended, and the input with it.
    pub fn is_done(&mut self) -> Result<bool> {
        while self.position > 0 && self.stream.is_none() {
            match self.reader.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                rest => return Ok(rest?.is_empty()),
            }
        }
        Ok(false)
    }

    /// The next chunk. `take_payload` must move the reader past the payload, or give `None` if the
    /// input ends inside it.
    pub fn next<Payload>(
        &mut self,
        take_payload: impl FnOnce(&mut R, &Header) -> io::Result<Option<Payload>>,
    ) -> Result<(Header, Payload)> {
        let (offset, mut total) = match self.stream.take() {
            Some(stream) => stream,
            None => self.read_magic().map(|()| Default::default())?,
        };
        let header = self.read_header(offset)?;
        let payload = take_payload(&mut self.reader, &header)?.ok_or_else(|| self.cut_short())?;
        // A reader has no call to decode an empty chunk, so it is checked here.
        let of_nothing = (0, header.shape.seed() as u32);
        if header.shape.len == 0 && (header.payload_len, header.checksum) != of_nothing {
            return Err(damaged(header.position, "the empty chunk's checksum or length is wrong"));
        }
        self.position += header.payload_len as u64;
        total.append(Total::of(header.checksum));
        if header.shape.last {
            let (position, mut expected, mut found) = (self.position, [0; 4], [0; 4]);
            self.read(&mut found[..total.write_trailer(&mut expected)])?;
            if found != expected {
                return Err(damaged(position, "the chunks do not add up to the final checksum"));
            }
        } else {
            self.stream = Some((offset + header.shape.len as u64, total));
        }
        Ok((header, payload))
    }

    fn read_magic(&mut self) -> Result<()> {
        let mut magic = [0; 4];
        let len = fill(&mut self.reader, &mut magic)?;
        if magic == MAGIC {
            self.position += 4;
            return Ok(());
        }
        Err(if len > 0 && MAGIC.starts_with(&magic[..len]) {
            self.cut_short()
        } else if magic[..3] == MAGIC[..3] {
            let version = magic[3];
            Error::invalid(format!("this is .tw version {version}; this release reads version 1"))
        } else if self.position > 0 {
            damaged(self.position, "something else follows its end")
        } else if len == 0 {
            Error::invalid("this is empty, so it is not .tw data")
        } else if crate::huffman::gzip::is_gzip(&magic) {
            Error::invalid("this is gzip data, not .tw data")
        } else {
            Error::invalid("this is not .tw data")
        })
    }

    fn read_header(&mut self, offset: u64) -> Result<Header> {
        let (position, mut tag, mut lengths, mut checksum) = (self.position, [0], [0; 6], [0; 4]);
        self.read(&mut tag)?;
        let [tag] = tag;
        let lengths = &mut lengths[..2 * field_len(tag)];
        self.read(lengths)?;
        self.read(&mut checksum)?;
        let (len, payload_len) = lengths.split_at(field_len(tag));
        let (len, payload_len) = (read_field(len), read_field(payload_len));
        Element::ALL
            .get(usize::from(tag & !(LAST | LONG)))
            .map(|&element| Shape { element, last: tag & LAST != 0, len, offset })
            .filter(|shape| shape.tag() == tag && (len > 0 || shape.last))
            .filter(|_| len <= MAX_CHUNK && payload_len <= len + MAX_GROWTH)
            .map(|shape| Header {
                shape,
                payload_len,
                checksum: u32::from_le_bytes(checksum),
                position,
            })
            .ok_or_else(|| damaged(position, "this is not a chunk's header"))
    }

    #[inline]
    fn read(&mut self, bytes: &mut [u8]) -> Result<()> {
        if fill(&mut self.reader, bytes)? < bytes.len() {
            return Err(self.cut_short());
        }
        self.position += bytes.len() as u64;
        Ok(())
    }

    fn cut_short(&self) -> Error {
        let position = self.position;
        Error::invalid(format!(
            "the .tw data is cut short: the part from byte {position} is incomplete"
        ))
    }
}

impl<'a> Walker<&'a [u8]> {
    /// The next chunk, whose payload stays where it is.
    pub fn next_in_place(&mut self) -> Result<(Header, &'a [u8])> {
        self.next(|rest, header| Ok(rest.split_off(..header.payload_len)))
    }
}
