//! Writing blocks.

use super::bits::Writer;
use super::code::{Code, NARROW, WIDE};
use super::kernels::{Backend, GROUP, Job, Kernels, OVERSHOOT};
use super::plan::{Method, Plan};
use super::planes::{BATCH, PIECE, Planes, prefetch_next_block, prefetch_stream};
use super::split::{Classes, Splitting, TABLE};
use super::{MAX_BLOCK, MAX_NESTING, at_least, bound, field_size, tag, too_long};
use crate::simd::Simd;
use crate::{Error, Result};

/// Encodes blocks. It keeps scratch memory between calls, but blocks are independent.
pub struct Encoder {
    backend: Backend,
    /// The escaped bytes at each depth of nesting.
    escapes: [Vec<u8>; MAX_NESTING],
}

impl Default for Encoder {
    fn default() -> Self {
        Self::new()
    }
}

impl Encoder {
    /// An encoder on the best vector instructions of this CPU.
    pub fn new() -> Self {
        Self::with_simd(Simd::active())
    }

    /// An encoder on `simd`. Every level gives the same bytes.
    #[doc(hidden)]
    pub fn with_simd(simd: Simd) -> Self {
        Self::with_backend(Backend::new(simd))
    }

    pub(super) fn with_backend(backend: Backend) -> Self {
        Self { backend, escapes: Default::default() }
    }

    /// Writes the block for `input` at the start of `output`, and returns its length. O(n).
    ///
    /// Up to [`bound`] bytes of `output` may be overwritten.
    ///
    /// # Errors
    ///
    /// If `input` is longer than [`MAX_BLOCK`], or `output` shorter than its [`bound`].
    pub fn encode(&mut self, input: &[u8], output: &mut [u8]) -> Result<usize> {
        if input.len() > MAX_BLOCK {
            return Err(too_long(input.len()));
        }
        let (needed, given) = (bound(input.len()), output.len());
        let output = output.get_mut(..needed).ok_or_else(|| {
            Error::invalid(format!("the block needs room for {needed} bytes, and has {given}"))
        })?;
        Ok(block(self.backend, input, output, &mut self.escapes).expect("stored content fits"))
    }
}

/// Writes the best layout, or gives `None` if none fits. Nests once for each of `escapes` at most.
fn block(
    backend: Backend,
    input: &[u8],
    output: &mut [u8],
    escapes: &mut [Vec<u8>],
) -> Option<usize> {
    if input.len() > 1 && input[1..] == input[..input.len() - 1] {
        *output.first_chunk_mut()? = [tag::SINGLE_BYTE, input[0]];
        return Some(2);
    }
    let room = output.len().min(input.len());
    if let Some(size) = planned(backend, input, &mut output[..room], escapes) {
        return Some(size);
    }
    let (first, content) = output.get_mut(..bound(input.len()))?.split_first_mut()?;
    *first = tag::STORED;
    content.copy_from_slice(input);
    Some(bound(input.len()))
}

/// Codes `input` by a sample, and again by exact counts if the sample turns out to mislead.
fn planned(
    backend: Backend,
    input: &[u8],
    output: &mut [u8],
    escapes: &mut [Vec<u8>],
) -> Option<usize> {
    /// About the most that tables add to an estimate.
    const TABLES: usize = 128;
    let (scratch, deeper) = escapes.split_first_mut()?;
    let mut follow = |plan: &Plan| match &plan.method {
        Method::Sliced(code) => sliced(backend, code, input, output, scratch, deeper),
        Method::Split(classes) => split(backend, classes, input, output, scratch, deeper),
    };
    let plan = Plan::from_sample(input)?;
    let size = follow(&plan);
    let Some(estimate) = plan.estimate else { return size };
    if size.is_some_and(|size| size.abs_diff(estimate) <= estimate / 16 + TABLES) {
        return size;
    }
    follow(&Plan::exact(input)?)
}

fn split(
    backend: Backend,
    classes: &Classes,
    input: &[u8],
    output: &mut [u8],
    scratch: &mut Vec<u8>,
    deeper: &mut [Vec<u8>],
) -> Option<usize> {
    let (groups, last) = input.as_chunks::<GROUP>();
    let coded = groups.len() * GROUP;
    let (head, nested) = output.split_at_mut_checked(1 + TABLE + coded / 2 + last.len())?;
    head[0] = tag::SPLIT;
    head[1..][..TABLE].copy_from_slice(&classes.table());
    let (places, plain) = head[1 + TABLE..].split_at_mut(coded / 2);
    plain.copy_from_slice(last);
    let class_list = &mut at_least(scratch, coded)[..coded];
    backend.run(Splitting {
        classes,
        input: groups,
        class_list: class_list.as_chunks_mut().0,
        places: places.as_chunks_mut().0,
    });
    Some(head.len() + block(backend, class_list, nested, deeper)?)
}

/// Gives `None` if the block does not fit, or if `code` lacks a byte and has no escape.
fn sliced(
    backend: Backend,
    code: &Code,
    input: &[u8],
    output: &mut [u8],
    escapes: &mut Vec<u8>,
    deeper: &mut [Vec<u8>],
) -> Option<usize> {
    let field = if code.has_escape() { field_size(input.len()) } else { 0 };
    let (header, body) = output.split_at_mut_checked(1 + 2 * field)?;
    let (size, escaped) = match code.width() {
        1 => backend.run(Slicing::<1> { code, input, output: body, escapes }),
        2 => backend.run(Slicing::<2> { code, input, output: body, escapes }),
        NARROW => backend.run(Slicing::<NARROW> { code, input, output: body, escapes }),
        _ => backend.run(Slicing::<WIDE> { code, input, output: body, escapes }),
    }?;
    if !code.has_escape() {
        header[0] = tag::SLICED;
        return Some(1 + size);
    }
    header[0] = tag::ESCAPING;
    header[1..][..field].copy_from_slice(&size.to_le_bytes()[..field]);
    header[1 + field..].copy_from_slice(&escaped.to_le_bytes()[..field]);
    let nested = block(backend, &escapes[..escaped], &mut body[size..], deeper)?;
    Some(header.len() + size + nested)
}

/// Writes the bit stream, and gives its size and the number of bytes put in `escapes`.
struct Slicing<'a, const WIDTH: usize> {
    code: &'a Code,
    input: &'a [u8],
    output: &'a mut [u8],
    escapes: &'a mut Vec<u8>,
}

impl<const WIDTH: usize> Job for Slicing<'_, WIDTH> {
    type Output = Option<(usize, usize)>;

    #[inline(always)]
    fn run<K: Kernels>(self, kernels: K) -> Self::Output {
        let Self { code, input, output, escapes } = self;
        let mut writer = Writer::new(output);
        code.write(&mut writer);
        let (table, escape) = (kernels.word_table(code), code.escape_word());
        let thresholds = &code.thresholds()[..code.longest()];
        let mut planes = Planes::new();
        // Padding with a member adds no escapes.
        let mut last_group = [[code.members()[0].0; GROUP]];
        let mut escaped = 0;
        for piece in input.chunks(PIECE) {
            let group_count = piece.len().div_ceil(GROUP);
            let (groups, rest) = piece.as_chunks();
            last_group[0][..rest.len()].copy_from_slice(rest);
            let last_group = &last_group[..group_count - groups.len()];
            let batches = (0..).step_by(BATCH).zip(groups.chunks(BATCH));
            for (first, groups) in batches.chain([(group_count - 1, last_group)]) {
                for (group, bytes) in (first..).zip(groups) {
                    prefetch_next_block(bytes, input.len());
                    prefetch_stream::<WIDTH>(writer.upcoming(), group);
                    let words = kernels.words(&table, bytes);
                    planes.marks[group] = kernels.find_escapes(&words, escape);
                    planes.slice::<K, WIDTH>(kernels, group, words);
                }
                let marks = &planes.marks[first..][..groups.len()];
                if marks.iter().all(|marks| *marks == [0; 32]) {
                    continue;
                }
                if !code.has_escape() {
                    return None;
                }
                let list = at_least(escapes, escaped + size_of_val(groups) + OVERSHOOT);
                escaped += kernels.collect(groups, marks, &mut list[escaped..]);
            }
            for level in 0..thresholds.len() {
                let full = planes.mark_present(kernels, level, thresholds, piece.len());
                let (whole, partial) = planes.levels[level].split_at(full);
                writer.put_words(whole.as_flattened().as_chunks().0);
                let present = &planes.marks[full..group_count];
                kernels.extract(partial, present, &mut writer);
            }
        }
        Some((writer.finish()?, escaped))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::huffman::block::{Decoder, sample};

    #[test]
    fn a_sample_that_misleads_is_found_out() {
        // The commonest byte is rare in the sample, whose places a probe of each stretch shows.
        let mut input = vec![4; 16 << 10];
        for start in (0..input.len()).step_by(256) {
            let mut probe = vec![0; input.len()];
            (0..=255).for_each(|place| probe[start + usize::from(place)] = place);
            let counts = sample(&probe, 2048);
            for place in (1..256).filter(|&place| counts[place] > 0) {
                input[start + place] = place.trailing_zeros() as u8;
            }
        }
        let counts = sample(&input, 2048);
        assert!(counts[4] < counts[0] / 8);

        let (mut block, mut restored) = (vec![0; bound(input.len())], vec![0; input.len()]);
        let size = Encoder::new().encode(&input, &mut block).unwrap();
        assert!(size < input.len() / 5, "{size}");
        Decoder::new().decode(&block[..size], &mut restored).unwrap();
        assert_eq!(restored, input);
    }
}
