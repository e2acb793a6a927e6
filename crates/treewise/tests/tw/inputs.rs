//! Seeded inputs, and readers that behave as pipes do.

use std::io::{self, Read};

use serde_json::json;
use treewise::huffman::tw;
use treewise::{Control, Random};

pub const MIB: usize = 1 << 20;

/// Each byte is half as likely as the one before: two bits of entropy.
pub fn skewed(len: usize, seed: u64) -> Vec<u8> {
    let mut random = Random::new(seed);
    (0..len).map(|_| random.bits().trailing_zeros() as u8).collect()
}

pub fn noise(len: usize, seed: u64) -> Vec<u8> {
    let mut random = Random::new(seed);
    (0..len).map(|_| random.bits() as u8).collect()
}

/// Stretches of skewed bytes, noise, one byte and a wide alphabet.
pub fn mixed(len: usize, seed: u64) -> Vec<u8> {
    let (mut random, mut bytes) = (Random::new(seed), Vec::new());
    while bytes.len() < len {
        let (stretch, seed) = (1 + random.below(len.min(400_000)), random.bits());
        bytes.extend(match random.below(4) {
            0 => skewed(stretch, seed),
            1 => noise(stretch, seed),
            2 => vec![seed as u8; stretch],
            _ => (0..stretch).map(|_| random.below(256).min(random.below(256)) as u8 / 3).collect(),
        });
    }
    bytes.truncate(len);
    bytes
}

/// The top `width` bytes of bell-shaped f32 values: bf16 for 2, f32 for 4.
pub fn weights(count: usize, width: usize, seed: u64) -> Vec<u8> {
    let mut random = Random::new(seed);
    let mut uniform = || random.bits() as i32 as f32 / 3e10;
    (0..count)
        .flat_map(|_| (uniform() + uniform()).to_le_bytes().into_iter().skip(4 - width))
        .collect()
}

/// [`weights`], of which about `percent` in a hundred are zero.
pub fn pruned(count: usize, width: usize, percent: usize, seed: u64) -> Vec<u8> {
    let (mut values, mut random) = (weights(count, width, seed), Random::new(!seed));
    values.chunks_mut(width).filter(|_| random.below(100) < percent).for_each(|zero| zero.fill(0));
    values
}

/// Blocks of `width` bytes of noise, but for the high byte of a scale, which takes four values.
pub fn quantised(count: usize, width: usize) -> Vec<u8> {
    let mut blocks = noise(count * width, 1);
    blocks.chunks_mut(width).for_each(|block| block[1] = 0x20 + block[1] % 4);
    blocks
}

pub fn with_header(header: &str, data: &[u8]) -> Vec<u8> {
    [&(header.len() as u64).to_le_bytes(), header.as_bytes(), data].concat()
}

/// A safetensors file of (name, dtype, shape, bytes).
pub fn safetensors(tensors: &[(&str, &str, &[u64], Vec<u8>)]) -> Vec<u8> {
    let (mut header, mut data) = (json!({"__metadata__": {"format": "pt"}}), Vec::new());
    for (name, dtype, shape, bytes) in tensors {
        let offsets = [data.len(), data.len() + bytes.len()];
        header[name] = json!({"dtype": dtype, "shape": shape, "data_offsets": offsets});
        data.extend(bytes);
    }
    with_header(&header.to_string(), &data)
}

/// A model with tensors of every width, at odd offsets, of about 5,300 bytes for each of `rows`.
pub fn model(rows: u64) -> Vec<u8> {
    let count = |columns: u64| (rows * columns) as usize;
    let counters = (0..rows * 20).flat_map(u64::to_le_bytes).collect();
    safetensors(&[
        ("mask", "BOOL", &[3], vec![1, 0, 1]),
        ("embedding", "BF16", &[rows, 1500], weights(count(1500), 2, 1)),
        ("empty", "F32", &[0, 4], Vec::new()),
        ("scale", "F32", &[], weights(1, 4, 2)),
        ("dense", "F32", &[rows, 400], weights(count(400), 4, 3)),
        ("positions", "I64", &[rows, 20], counters),
        ("quantised", "F8_E4M3", &[rows, 101], skewed(count(101), 4)),
        ("half", "F16", &[rows, 100], weights(count(100), 2, 5)),
        ("ids", "U32", &[rows, 60], (0..rows as u32 * 60).flat_map(u32::to_le_bytes).collect()),
    ])
}

pub fn compress(input: &[u8]) -> Vec<u8> {
    tw::compress(input, None, &Control::new()).unwrap()
}

pub fn with_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// Gives its bytes in uneven pieces.
pub struct Trickle<'a>(&'a [u8], Random);

pub fn trickle(bytes: &[u8]) -> Trickle<'_> {
    Trickle(bytes, Random::new(7))
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = 1 << self.1.below(18);
        let len = buffer.len().min(most);
        self.0.read(&mut buffer[..len])
    }
}

/// Fails at once, as a full or faulty disk does.
pub struct Broken;

impl Read for Broken {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other("the disk failed"))
    }
}
