//! Raw blocks and code lengths.

mod damage;
mod format;
mod lengths;
mod naive;
mod round_trip;

use treewise::Random;
use treewise::huffman::block::{Decoder, Encoder, bound};
use treewise::simd::Simd;

/// The block for `content`, on which every vector level must agree.
fn encode(content: &[u8]) -> Vec<u8> {
    agreed(|simd| {
        // What the buffer held before must not show in the block.
        let mut block = vec![simd.level() as u8 * 85; bound(content.len())];
        let size = Encoder::with_simd(simd).encode(content, &mut block).unwrap();
        block[..size].to_vec()
    })
}

/// The content of `block` unless it is invalid, on which every vector level must agree.
fn decode(block: &[u8], len: usize) -> Option<Vec<u8>> {
    agreed(|simd| {
        let mut content = vec![simd.level() as u8 * 85; len];
        Decoder::with_simd(simd).decode(block, &mut content).ok().map(|()| content)
    })
}

fn agreed<T: PartialEq>(answer: impl Fn(Simd) -> T) -> T {
    let portable = answer(Simd::PORTABLE);
    for simd in Simd::available().skip(1) {
        assert!(answer(simd) == portable, "{simd:?} differs from the portable kernels");
    }
    portable
}

/// `len` bytes, of which the `i`th most common has `weight(i)`. Which byte that is, is random.
fn drawn(random: &mut Random, len: usize, weight: impl Fn(f64) -> f64) -> Vec<u8> {
    let mut bytes: Vec<u8> = (0..=255).collect();
    random.shuffle(&mut bytes);
    let mut total = 0.0;
    let bounds = [(); 256].into_iter().zip(0..).map(|((), rank)| {
        total += weight(rank.into());
        total
    });
    let bounds: Vec<f64> = bounds.collect();
    let mut draw = || random.below(1 << 30) as f64 / f64::from(1 << 30) * bounds[255];
    (0..len).map(|_| draw()).map(|point| bytes[bounds.partition_point(|&b| b <= point)]).collect()
}

/// Weights by rank that between them reach every layout and every width of word.
const SHAPES: [fn(f64) -> f64; 10] = [
    |rank| 0.2f64.powf(rank),
    |rank| 0.6f64.powf(rank),
    |rank| 0.93f64.powf(rank),
    |rank| 1.0 / (1.0 + rank),
    |rank| 1.0 + 4.0 * 0.975f64.powf(rank),
    |rank| if rank < 1.0 { 1000.0 } else { 1.0 },
    |rank| f64::from(rank < 2.0),
    |rank| f64::from(rank < 16.0),
    |rank| f64::from(rank < 200.0),
    |_| 1.0,
];
