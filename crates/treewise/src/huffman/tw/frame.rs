//! The framing of a stream: its signature, chunk headers and index.

use std::fmt::Display;
use std::sync::Arc;

use twox_hash::XxHash3_64;

use super::Element;
use super::base::Bound;
use crate::huffman::windows::{Digest, WINDOW};
use crate::{Error, InputKind};

pub const SIGNATURE: [u8; 3] = [0x89, b'T', b'W'];
/// The version that is written.
pub const VERSION: u8 = 2;
/// The most content in one chunk.
pub const MAX_CHUNK: usize = WINDOW;
/// The most that a payload exceeds its content by.
pub const MAX_GROWTH: usize = 40;
pub const MAX_HEADER: usize = 11;
/// The most that a chunk exceeds its content by, with its header and that header's copy.
pub const MAX_OVERHEAD: usize = MAX_GROWTH + 2 * MAX_HEADER;
/// More framing is not copied into an index, so that streams stay within their memory.
pub const MAX_INDEX: usize = if cfg!(test) { 1 << 10 } else { 8 << 20 };
pub const FOOTER_LEN: usize = 16;
/// Stands in place of the first tag, where a list of base files follows.
pub const BASES: u8 = 0x0f;

const RECORDS: u8 = 6;
const DELTA: u8 = 0x10;
const RUN_START: u8 = 0x20;
const LONG: u8 = 0x40;
const LAST: u8 = 0x80;
/// Up to this much content, two bytes hold every length in the chunk.
const MAX_SHORT: usize = 65_503;

/// What a chunk's header says of its content.
#[derive(Clone, Copy)]
pub struct Shape {
    /// `None` for records.
    pub element: Option<Element>,
    pub delta: bool,
    pub starts_run: bool,
    pub last: bool,
    /// The length of the content.
    pub len: usize,
}

impl Shape {
    pub fn tag(self) -> u8 {
        let flag = |set: bool, bit: u8| u8::from(set) * bit;
        self.element.map_or(RECORDS, |element| element as u8)
            | flag(self.delta, DELTA)
            | flag(self.starts_run, RUN_START)
            | flag(self.len > MAX_SHORT, LONG)
            | flag(self.last, LAST)
    }

    /// The bytes in each length field.
    pub fn field_len(self) -> usize {
        field_len(self.tag())
    }

    pub fn header_len(self) -> usize {
        header_len(self.tag())
    }

    pub fn write_header(self, payload_len: usize, checksum: u32, header: &mut [u8]) {
        let (lengths, sum) = header[1..].split_at_mut(2 * self.field_len());
        let (content, payload) = lengths.split_at_mut(self.field_len());
        write_field(self.len, content);
        write_field(payload_len, payload);
        sum.copy_from_slice(&checksum.to_le_bytes());
        header[0] = self.tag();
    }

    /// The shape, the payload's length and the stored check, unless `version` has no such header.
    pub fn read_header(header: &[u8], version: u8) -> Option<(Self, usize, u32)> {
        let (tag, (lengths, check)) = (header[0], header[1..].split_last_chunk()?);
        let (len, payload_len) = lengths.split_at(field_len(tag));
        let (len, payload_len) = (read_field(len), read_field(payload_len));
        let [delta, starts_run, last] = [DELTA, RUN_START, LAST].map(|bit| tag & bit != 0);
        let element = Element::ALL.get(usize::from(tag & 0x0f)).copied();
        let shape = Self { element, delta, starts_run, last, len };
        let known = match version {
            1 => element.is_some() && !delta && !starts_run,
            _ => element.is_some() || !delta,
        };
        let fits = (len > 0 || last) && len <= MAX_CHUNK && payload_len <= len + MAX_GROWTH;
        (known && fits && shape.tag() == tag)
            .then(|| (shape, payload_len, u32::from_le_bytes(*check)))
    }
}

fn field_len(tag: u8) -> usize {
    if tag & LONG == 0 { 2 } else { 3 }
}

pub fn header_len(tag: u8) -> usize {
    1 + 2 * field_len(tag) + 4
}

pub fn write_field(value: usize, field: &mut [u8]) {
    field.iter_mut().zip(value.to_le_bytes()).for_each(|(byte, part)| *byte = part);
}

pub fn read_field(field: &[u8]) -> usize {
    field.iter().rev().fold(0, |value, &byte| value << 8 | usize::from(byte))
}

/// A chunk's header, as read.
#[derive(Clone)]
pub struct Header {
    pub version: u8,
    pub shape: Shape,
    pub payload_len: usize,
    /// Of the content, hashed from `seed`.
    pub checksum: u32,
    pub seed: u64,
    /// Where the chunk starts in the compressed data.
    pub position: u64,
    /// The base files of its stream.
    pub bases: Option<Arc<Bound>>,
}

impl Header {
    pub fn payload_start(&self) -> u64 {
        self.position + self.shape.header_len() as u64
    }

    pub fn end(&self) -> u64 {
        self.payload_start() + self.payload_len as u64
    }
}

/// What ties the chunks of a version 2 stream together. Writer and reader each keep one.
pub struct Chain {
    /// The checksum of the chunk before.
    previous: u32,
    /// The content since the run started.
    run_len: u64,
    /// All bytes of the stream so far but its payloads, until they pass [`MAX_INDEX`].
    framing: Option<Vec<u8>>,
    crc: crc32fast::Hasher,
    chunks: u64,
    len: u64,
}

impl Chain {
    /// `preamble` is all that precedes the first chunk.
    pub fn new(preamble: &[u8]) -> Self {
        let mut framing = Vec::with_capacity(preamble.len() + 4 * MAX_HEADER);
        framing.extend_from_slice(preamble);
        let (previous, len) = (XxHash3_64::oneshot(preamble) as u32, preamble.len() as u64);
        Self { previous, run_len: 0, framing: Some(framing), crc: <_>::default(), chunks: 0, len }
    }

    /// What the next chunk's checksum is stored XORed with.
    pub fn link(&self, shape: Shape) -> u32 {
        let offset = if shape.starts_run { 0 } else { self.run_len };
        let seed = offset << 8 | u64::from(shape.tag());
        XxHash3_64::oneshot_with_seed(seed, &self.previous.to_le_bytes()) as u32
    }

    /// Takes in the next chunk, whose `header` is as stored.
    pub fn push(&mut self, header: &[u8], shape: Shape, payload_len: usize, checksum: u32) {
        self.previous = checksum;
        self.run_len = shape.len as u64 + if shape.starts_run { 0 } else { self.run_len };
        self.chunks += 1;
        self.len += (header.len() + payload_len) as u64;
        if let Some(full) = self.framing.take_if(|kept| kept.len() + header.len() > MAX_INDEX) {
            self.crc.update(&full);
        }
        match &mut self.framing {
            Some(framing) => framing.extend_from_slice(header),
            None => self.crc.update(header),
        }
    }
}

impl Digest for Chain {
    /// Where the first chunk of a window starts in its bytes.
    type Part = usize;

    fn append(&mut self, start: usize, packed: &mut [u8]) {
        let mut rest = &mut packed[start..];
        while let Some(&tag) = rest.first() {
            let (header, after) = rest.split_at_mut(header_len(tag));
            let (shape, payload_len, checksum) =
                Shape::read_header(header, VERSION).expect("the header was just written");
            shape.write_header(payload_len, checksum ^ self.link(shape), header);
            self.push(header, shape, payload_len, checksum);
            rest = &mut after[payload_len..];
        }
    }

    fn trailer(&mut self) -> Vec<u8> {
        if self.chunks == 1 {
            return Vec::new();
        }
        let mut trailer = self.framing.take().unwrap_or_default();
        self.crc.update(&trailer);
        let (index_len, crc) = (trailer.len() as u32, self.crc.clone().finalize());
        trailer.extend(Footer { stream_len: self.len, index_len, crc }.to_bytes());
        trailer
    }
}

/// The end of a version 2 stream of several chunks.
pub struct Footer {
    /// The bytes of the stream before its index.
    pub stream_len: u64,
    pub index_len: u32,
    /// Of the framing.
    pub crc: u32,
}

impl Footer {
    fn to_bytes(&self) -> [u8; FOOTER_LEN] {
        let high = u128::from(self.crc) << 96 | u128::from(self.index_len) << 64;
        (high | u128::from(self.stream_len)).to_le_bytes()
    }

    pub fn from_bytes(bytes: [u8; FOOTER_LEN]) -> Self {
        let bits = u128::from_le_bytes(bytes);
        Self { stream_len: bits as u64, index_len: (bits >> 64) as u32, crc: (bits >> 96) as u32 }
    }
}

pub fn damaged(position: u64, cause: impl Display) -> Error {
    InputKind::Damaged.because(format!("the .tw data is damaged at byte {position}: {cause}"))
}
