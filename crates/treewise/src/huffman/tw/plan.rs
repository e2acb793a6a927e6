//! Where the compressor cuts content into chunks, and the element type of each.

use std::ops::Range;

use super::frame::{MAGIC, MAX_OVERHEAD, Shape, Total};
use super::{Element, chunk, safetensors};
use crate::Result;
use crate::huffman::windows::{Digest, Format, MAX_TRAILER, Place, WINDOW};

/// A smaller tensor shares its chunk, since headers and code tables would eat what it saves.
const MIN_RUN: u64 = 1024;

/// The runs of content that are coded apart, in order. Whatever lies between them is plain bytes.
pub struct Plan {
    runs: Vec<(Range<u64>, Element)>,
}

impl Plan {
    /// The plan for content that starts with `prefix`.
    pub fn new(element: Option<Element>, prefix: &[u8]) -> Self {
        if let Some(element) = element {
            return Self { runs: vec![(0..u64::MAX, element)] };
        }
        let mut runs = safetensors::elements(prefix).unwrap_or_default();
        let is_small = |range: &Range<u64>| range.end - range.start < MIN_RUN;
        runs.dedup_by(|(range, element), (before, element_before)| {
            let joins = is_small(range) && before.end == range.start && element == element_before;
            if joins {
                before.end = range.end;
            }
            joins
        });
        runs.retain(|(range, _)| !is_small(range));
        Self { runs }
    }

    /// The run, or the gap between runs, that holds `offset`.
    fn run_at(&self, offset: u64) -> (Range<u64>, Element) {
        match self.runs.get(self.runs.partition_point(|(range, _)| range.end <= offset)) {
            Some(run) if run.0.start <= offset => run.clone(),
            next => (offset..next.map_or(u64::MAX, |(range, _)| range.start), Element::Byte),
        }
    }

    /// The bytes from the start of an element to `offset`.
    fn past_element(&self, offset: u64) -> usize {
        let (range, element) = self.run_at(offset);
        (offset - range.start) as usize % element.width()
    }

    /// The element type and the greatest length of a chunk at `offset`.
    fn chunk_at(&self, offset: u64) -> (Element, u64) {
        let (range, element) = self.run_at(offset);
        match self.past_element(offset) {
            0 => (element, range.end - offset),
            // A flush cut this element in two.
            past => (Element::Byte, (element.width() - past) as u64),
        }
    }
}

impl Format for Plan {
    type Digest = Total;

    fn bound(len: usize) -> usize {
        // Each run may bring a chunk for itself and one for the gap before it.
        let chunks = 2 * (len / MIN_RUN as usize) + len / (WINDOW / 2) + 4;
        len.saturating_add(chunks * MAX_OVERHEAD + MAGIC.len() + MAX_TRAILER)
    }

    fn window_len(&self, offset: u64) -> usize {
        WINDOW - self.past_element(offset + WINDOW as u64)
    }

    fn pack(&self, mut window: &[u8], place: Place, output: &mut [u8]) -> Result<(usize, Total)> {
        let (mut offset, mut written, mut total) = (place.offset, 0, Total::default());
        if offset == 0 {
            written = MAGIC.len();
            output[..written].copy_from_slice(&MAGIC);
        }
        loop {
            let (element, limit) = self.chunk_at(offset);
            let content;
            (content, window) = window.split_at(limit.min(window.len() as u64) as usize);
            let last = place.last && window.is_empty();
            let shape = Shape { element, last, len: content.len(), offset };
            let (len, checksum) = chunk::encode(shape, content, &mut output[written..])?;
            total.append(Total::of(checksum));
            written += len;
            offset += content.len() as u64;
            if window.is_empty() {
                return Ok((written, total));
            }
        }
    }
}
