//! Where the compressor cuts content into chunks, and what it knows of each.

use std::ops::Range;

use super::base::{Base, Bound, Reference};
use super::chunk::{self, Draft, Items};
use super::detect::{self, CELL};
use super::frame::{Chain, FOOTER_LEN, MAX_OVERHEAD, SIGNATURE, VERSION};
use super::trial::Guess;
use super::{Element, safetensors};
use crate::Result;
use crate::huffman::windows::{Format, Place, WINDOW};

/// A smaller tensor shares its chunk, since headers and code tables would eat what it saves.
const MIN_RUN: u64 = 1024;
/// Against a base, far more is saved.
const MIN_DELTA_RUN: u64 = 256;

/// A stretch of content, such as a tensor, whose chunks are cut from its own start. So they are
/// the same wherever it stands.
#[derive(Clone)]
struct Run {
    range: Range<u64>,
    /// `None` if it must be detected.
    element: Option<Element>,
    /// Where its start lies in a base.
    base: Option<Reference>,
}

impl Run {
    fn len(&self) -> u64 {
        self.range.end - self.range.start
    }

    /// Whether `next` goes on from this run, in the content and in any base.
    fn leads_to(&self, next: &Self) -> bool {
        (self.range.end, self.element) == (next.range.start, next.element)
            && self.base.map(|base| base.after(self.len())) == next.base
    }
}

/// The runs of content, in order. Each gap between them is a run too, of unknown type.
pub struct Plan {
    runs: Vec<Run>,
    bases: Option<Bound>,
    /// The signature, version and list of bases.
    preamble: Vec<u8>,
    /// Whether the runs are settled for good, by a header, a given type or a base.
    settled: bool,
}

impl Plan {
    /// The plan for content that starts with `prefix`.
    pub fn new(element: Option<Element>, base: Option<&Base>, prefix: &[u8]) -> Self {
        let mut matcher = base.map(Base::matcher);
        let by_name = matcher.as_mut().filter(|matcher| matcher.has_tensors());
        let tensors = match (element, by_name) {
            (Some(_), _) => None,
            (None, None) => safetensors::elements(prefix).map(|tensors| {
                let run = |(range, element)| Run { range, element: Some(element), base: None };
                tensors.into_iter().map(run).collect()
            }),
            (None, Some(matcher)) => safetensors::tensors(prefix).map(|tensors| {
                let run = |tensor: super::Tensor| Run {
                    base: matcher.find(&tensor),
                    element: Some(tensor.element()),
                    range: tensor.range,
                };
                tensors.into_iter().map(run).collect()
            }),
        };
        let settled = tensors.is_some() || element.is_some() || base.is_some();
        let runs = tensors.map(without_small_runs).unwrap_or_else(|| {
            let (start, len) = matcher.as_mut().and_then(|matcher| matcher.whole()).unzip();
            let len = len.unwrap_or(0) / 8 * 8;
            let mut runs = vec![Run { range: 0..len, element, base: start }];
            runs.push(Run { range: len..u64::MAX, element, base: None });
            runs.retain(|run| run.len() > 0 && (run.element.is_some() || run.base.is_some()));
            runs
        });
        let bases = matcher.and_then(|matcher| matcher.used());
        let mut preamble = [&SIGNATURE[..], &[VERSION]].concat();
        bases.iter().for_each(|bases| bases.write_list(&mut preamble));
        Self { runs, bases, preamble, settled }
    }

    /// Notes that `range`, which lies after all that was noted before, holds elements of this type.
    pub fn declare(&mut self, range: Range<u64>, element: Element) {
        let run = Run { range, element: Some(element), base: None };
        match self.runs.last_mut() {
            _ if self.settled => {}
            Some(last) if last.leads_to(&run) => last.range.end = run.range.end,
            _ if run.len() >= MIN_RUN => self.runs.push(run),
            _ => {}
        }
    }

    /// Drops the declared runs that have no bearing from `offset` on.
    pub fn forget_before(&mut self, offset: u64) {
        if !self.settled {
            let ended = self.runs.partition_point(|run| run.range.end <= offset);
            self.runs.drain(..ended.saturating_sub(1));
        }
    }

    /// The run, or the gap between runs, that holds `offset`.
    fn run_at(&self, offset: u64) -> Run {
        let index = self.runs.partition_point(|run| run.range.end <= offset);
        match self.runs.get(index) {
            Some(run) if run.range.start <= offset => run.clone(),
            next => {
                let start = self.runs[..index].last().map_or(0, |run| run.range.end);
                let range = start..next.map_or(u64::MAX, |run| run.range.start);
                Run { range, element: None, base: None }
            }
        }
    }

    /// The run that holds `offset`, and the bytes from there to where it must next be cut.
    fn cut_at(&self, offset: u64) -> (Run, usize) {
        let run = self.run_at(offset);
        let len = WINDOW as u64 - (offset - run.range.start) % WINDOW as u64;
        let len = len.min(run.range.end - offset) as usize;
        (run, len)
    }

    /// Writes the chunks of `content`, which starts `offset` bytes into `run`.
    fn pack_part(
        &self,
        run: &Run,
        offset: u64,
        content: &[u8],
        last: bool,
        output: &mut [u8],
    ) -> Result<usize> {
        let mut pack = |base: Option<(Reference, &[u8])>| {
            let mut written = 0;
            let mut write = |range: Range<usize>, Guess { items, phase }| {
                let (width, start) = (items.width(), range.start);
                let draft = Draft {
                    items,
                    lead: (phase + width - start % width) % width,
                    base: base.map(|(at, bytes)| (at.after(start as u64), &bytes[range.clone()])),
                    starts_run: offset == 0 && start == 0,
                    last: last && range.end == content.len(),
                    content: &content[range],
                };
                written += chunk::encode(draft, &mut output[written..]);
            };
            match run.element {
                // A flush may have cut an element in two.
                Some(element) => {
                    let phase = (offset as usize).wrapping_neg() % element.width();
                    write(0..content.len(), Guess { items: Items::Elements(element), phase });
                }
                None => detect::stretches(content, write),
            }
            written
        };
        match run.base.zip(self.bases.as_ref()).filter(|_| !content.is_empty()) {
            Some((start, bases)) => {
                let start = start.after(offset);
                bases.with_bytes(start, content.len(), |bytes| pack(Some((start, bytes))))
            }
            None => Ok(pack(None)),
        }
    }
}

/// Joins small tensors to their small neighbours, never to a large one, and leaves out what is
/// still small.
fn without_small_runs(mut runs: Vec<Run>) -> Vec<Run> {
    let is_small = |run: &Run| run.len() < if run.base.is_some() { MIN_DELTA_RUN } else { MIN_RUN };
    let mut before_is_small = runs.first().is_some_and(is_small);
    runs.dedup_by(|run, before| {
        let joins = is_small(run) && before_is_small && before.leads_to(run);
        if joins {
            before.range.end = run.range.end;
        }
        before_is_small = is_small(run);
        joins
    });
    runs.retain(|run| !is_small(run));
    runs
}

/// Room for `len` bytes of content in runs of `min_run` or more, with all framing but a list of bases.
fn room_for(len: usize, min_run: u64) -> usize {
    // Each run may bring a chunk for itself and one for the gap before it.
    let chunks = 2 * (len / min_run as usize) + 2 * (len / CELL) + 4;
    len.saturating_add(chunks * MAX_OVERHEAD + 2 * (SIGNATURE.len() + 1) + FOOTER_LEN)
}

/// The most that `len` bytes take, whatever they are.
pub fn bound(len: usize, base: Option<&Base>) -> usize {
    match base {
        None => room_for(len, MIN_RUN),
        Some(base) => room_for(len, MIN_DELTA_RUN).saturating_add(2 * base.max_list_len()),
    }
}

impl Format for Plan {
    type Digest = Chain;

    fn digest(&self) -> Chain {
        Chain::new(&self.preamble)
    }

    fn bound(&self, len: usize) -> usize {
        match self.bases {
            None => room_for(len, MIN_RUN),
            Some(_) => room_for(len, MIN_DELTA_RUN).saturating_add(2 * (self.preamble.len() - 4)),
        }
    }

    fn window_len(&self, offset: u64) -> usize {
        let mut len = 0;
        loop {
            match self.cut_at(offset + len as u64).1 {
                more if len + more <= WINDOW => len += more,
                _ => return len,
            }
        }
    }

    fn pack(&self, mut window: &[u8], place: Place, output: &mut [u8]) -> Result<(usize, usize)> {
        let start = if place.offset == 0 { self.preamble.len() } else { 0 };
        output[..start].copy_from_slice(&self.preamble[..start]);
        let (mut offset, mut written) = (place.offset, start);
        loop {
            let (run, limit) = self.cut_at(offset);
            let content;
            (content, window) = window.split_at(limit.min(window.len()));
            let (within, last) = (offset - run.range.start, place.last && window.is_empty());
            written += self.pack_part(&run, within, content, last, &mut output[written..])?;
            offset += content.len() as u64;
            if window.is_empty() {
                return Ok((written, start));
            }
        }
    }
}
