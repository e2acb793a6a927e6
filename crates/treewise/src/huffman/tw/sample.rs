//! What a small sample says of an array, before it is coded.

use super::Element;
use super::planes::{self, MAX_PLANES};
use super::select::by_width;
use crate::simd::Simd;

/// Whether a bitmap pays where `common` of `len` elements are equal. Wide elements gain early, as
/// each plane would mark them anew. Bytes gain only what lies under a Huffman code's one bit.
pub fn is_sparse(width: usize, len: usize, common: usize) -> bool {
    if width == 1 { 4 * common >= 3 * len } else { 16 * common >= len }
}

/// A value that fills enough of `values` for [`is_sparse`], in its first `width` bytes.
pub fn common_value(width: usize, values: &[u8]) -> Option<[u8; 8]> {
    by_width!(width, common_value_of(values))
}

fn common_value_of<const W: usize>(values: &[u8]) -> Option<[u8; 8]> {
    const RUN: usize = 32;
    const RUNS: usize = 16;
    let values = values.as_chunks::<W>().0;
    if values.len() < 4 * RUN {
        return None;
    }
    let runs = RUNS.min(values.len() / (2 * RUN));
    let mut negative_zero = [0; W];
    negative_zero[W - 1] = 0x80;
    let candidates = [[0; W], negative_zero, values[values.len() / 2]];
    let mut counts = [0; 3];
    for run in 0..runs {
        let run: &[_; RUN] = values[values.len() / runs * run..].first_chunk()?;
        for (count, candidate) in counts.iter_mut().zip(candidates) {
            *count +=
                usize::from(run.iter().map(|value| u8::from(*value == candidate)).sum::<u8>());
        }
    }
    // Any value but a zero must prevail, or small numbers would be peeled off one by one.
    let pays = |index: usize| is_sparse(if index == 2 { 1 } else { W }, runs * RUN, counts[index]);
    let mut fill = [0; 8];
    fill[..W].copy_from_slice(&candidates[(0..3).find(|&index| pays(index))?]);
    Some(fill)
}

/// For each plane of `piece`, whether a sample shows that coding it would save about 1% or less,
/// as with most mantissas. It counts equal pairs, which takes a far smaller sample than a code.
pub fn find_noise(element: Element, piece: &[u8]) -> [bool; MAX_PLANES] {
    const RUN: usize = 64;
    const SAMPLE: usize = 16 * RUN;
    const MAX_PAIRS: usize = SAMPLE * (SAMPLE - 1) / 2 / 256 * 9 / 8;
    let (width, mut noise) = (element.width(), [false; MAX_PLANES]);
    if piece.len() < SAMPLE * width {
        return noise;
    }
    let mut samples = [[0; SAMPLE]; MAX_PLANES];
    let mut planes = samples.each_mut().map(|sample| &mut sample[..]);
    for at in (0..SAMPLE).step_by(RUN) {
        let run =
            &piece[piece.len() / width / (SAMPLE / RUN) * (at / RUN) * width..][..RUN * width];
        planes::split(Simd::active(), element, run, &mut planes, at);
    }
    for (noise, sample) in noise.iter_mut().zip(&samples[..width]) {
        let (mut counts, mut pairs) = ([0u16; 256], 0);
        *noise = sample.chunks(RUN).all(|run| {
            for &byte in run {
                pairs += usize::from(counts[usize::from(byte)]);
                counts[usize::from(byte)] += 1;
            }
            pairs <= MAX_PAIRS
        });
    }
    noise
}
