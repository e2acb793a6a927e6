//! What a small sample says of an array, before it is coded.

use super::Element;
use super::planes::{self, MAX_PLANES};
use super::select::by_width;
use crate::simd::Simd;

/// The sixteenths of an array that must be equal for it to be sparse.
#[derive(Clone, Copy)]
pub struct Threshold(usize);

impl Threshold {
    /// Wide elements gain early, as each plane would mark them anew.
    pub const WIDE: Self = Self(1);
    /// Bytes gain only what lies under a Huffman code's one bit, and take thrice the time.
    pub const BYTES: Self = Self(14);
    /// A bitmap is small beside its content, so that time hardly counts.
    pub const BITMAP: Self = Self(12);

    pub fn is_met(self, len: usize, common: usize) -> bool {
        16 * common >= self.0 * len
    }
}

/// A value that fills enough of `values`, in its first `width` bytes.
pub fn common_value(width: usize, values: &[u8], threshold: Threshold) -> Option<[u8; 8]> {
    by_width!(width, common_value_of(values, threshold))
}

fn common_value_of<const W: usize>(values: &[u8], threshold: Threshold) -> Option<[u8; 8]> {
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
    let meets = |threshold: Threshold, index: usize| threshold.is_met(runs * RUN, counts[index]);
    let pays = |index| meets(threshold, index) && (index < 2 || meets(Threshold::BITMAP, index));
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
