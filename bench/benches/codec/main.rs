//! The Huffman codec beside zstd's huff0 and zxc, on one thread.

mod peers;
#[path = "../samples/mod.rs"]
mod samples;

use std::io::{Read, Seek, SeekFrom};

use peers::{Codec, Huff0, PEER_BLOCK, RawBlocks, Treewise, TwoPlanes, Zxc};
use treewise::{Control, Random};
use treewise_bench::{best, data, figure, row, survey, wanted, with_threads};

const INPUT: usize = 8 << 20;

/// Seconds for a whole input, and its packed size.
struct Measured {
    encode: f64,
    decode: f64,
    size: usize,
}

/// Times `codec` on `input` cut into messages, and checks that they come back.
fn measure(codec: &mut dyn Codec, input: &[u8], message: usize) -> Measured {
    let mut packed = vec![0; 2 * input.len()];
    let mut ends = Vec::new();
    let (encode, size) = best(|| {
        ends.clear();
        input.chunks(message).fold(0, |start, message| {
            let end = start + codec.encode(message, &mut packed[start..]);
            ends.push(end);
            end
        })
    });
    let mut restored = vec![0; input.len() + 64];
    let (decode, _) = best(|| {
        (0..input.len()).step_by(message).zip(&ends).fold(0, |start, (at, &end)| {
            codec.decode(&packed[start..end], &mut restored[at..], message.min(input.len() - at));
            end
        })
    });
    assert!(restored[..input.len()] == *input);
    Measured { encode, decode, size }
}

/// Independent bytes, each as likely as its `weight`.
fn generated(weight: impl Fn(i32) -> f64) -> Vec<u8> {
    let total: f64 = (0..256).map(&weight).sum();
    let share = |byte| (weight(byte) / total * f64::from(1 << 18)).round() as usize;
    let urn: Vec<u8> = (0..256).flat_map(|byte| vec![byte as u8; share(byte)]).collect();
    let mut random = Random::new(1);
    (0..INPUT).map(|_| urn[random.below(urn.len())]).collect()
}

/// `len` bytes from the middle of a data file, a multiple of eight from its start.
fn middle(name: &str, len: usize) -> Option<Vec<u8>> {
    let Ok(mut file) = std::fs::File::open(data(name)) else {
        eprintln!("skipped: {} is missing", data(name).display());
        return None;
    };
    let spare = file.metadata().unwrap().len().saturating_sub(len as u64);
    file.seek(SeekFrom::Start(spare / 16 * 8)).unwrap();
    let mut bytes = Vec::new();
    file.take(len as u64).read_to_end(&mut bytes).unwrap();
    Some(bytes)
}

/// One byte from the top two of each float of a model, whose floats have `width` bytes.
fn plane(name: &str, width: usize, pick: fn(u8, u8) -> u8) -> Option<Vec<u8>> {
    let floats = middle(name, width * INPUT)?;
    Some(floats.chunks_exact(width).map(|float| pick(float[width - 1], float[width - 2])).collect())
}

fn exponent(high: u8, low: u8) -> u8 {
    high << 1 | low >> 7
}

fn sign_and_mantissa(high: u8, low: u8) -> u8 {
    high & 0x80 | low & 0x7f
}

/// How many times as fast as huff0 encoding and decoding should be.
type Targets = Option<(f64, f64)>;

fn beside_huff0(case: &str, input: &[u8], message: usize, targets: Targets) -> Measured {
    let ours = with_threads(1, || measure(&mut Treewise(Control::default()), input, message));
    let huff0 = measure(&mut Huff0::new(), input, message.min(PEER_BLOCK));
    row(&format!("{case}, encode"), ours.encode, "huff0", huff0.encode, targets.map(|both| both.0));
    row(&format!("{case}, decode"), ours.decode, "huff0", huff0.decode, targets.map(|both| both.1));
    let share = |size: usize| format!("{:.4}", size as f64 / input.len() as f64);
    let excess = |size: usize| {
        format!("{} ({:+.2}%)", share(size), 100.0 * (size as f64 / huff0.size as f64 - 1.0))
    };
    figure(&format!("{case}, size"), &excess(ours.size), "huff0", &share(huff0.size));
    if message < PEER_BLOCK {
        // huff0 has no framing or checksum, which weigh on short messages.
        let size = measure(&mut RawBlocks::default(), input, message).size;
        figure(&format!("{case}, size of raw blocks"), &excess(size), "huff0", &share(huff0.size));
    }
    ours
}

fn large(name: &str, input: &[u8], targets: Targets) {
    let case = format!("{name}, 8 MiB");
    let ours = beside_huff0(&case, input, input.len(), targets);
    let builds = [("zxc", false), ("zxc, reshaped code", true)].map(|(peer, nudge)| {
        let zxc = measure(&mut Zxc::new(nudge), input, PEER_BLOCK);
        let excess = 100.0 * (zxc.size as f64 / ours.size as f64 - 1.0);
        let peer = format!("{peer} (size {excess:+.1}%)");
        row(&format!("{case}, decode"), ours.decode, &peer, zxc.decode, targets.map(|_| 1.5));
        zxc.decode
    });
    if targets.is_some() {
        let (raw, zxc) =
            (measure(&mut RawBlocks::default(), input, PEER_BLOCK), builds[0].min(builds[1]));
        row(&format!("{case}, decode with no checksum"), raw.decode, "the faster zxc", zxc, None);
    }
}

/// Each message is new, so that no branch predictor learns it.
fn messages(name: &str, input: &[u8]) {
    for kib in [1, 16] {
        let case = format!("{name}, 1 MiB in messages of {kib} KiB");
        beside_huff0(&case, &input[..input.len().min(1 << 20)], kib << 10, Some((1.0, 1.0)));
    }
}

/// `peer` takes at most `block` bytes at a time.
fn survey_of(
    name: &str,
    sample: fn(usize) -> Vec<u8>,
    peer_name: &str,
    peer: &mut dyn Codec,
    block: usize,
) {
    let runs = samples::SIZES.map(|len| {
        let input = sample(len);
        let ours = with_threads(1, || measure(&mut Treewise(Control::new()), &input, input.len()));
        let theirs = measure(peer, &input, block);
        // The peer has no index, which counts on the smallest input.
        let most = theirs.size + theirs.size / 50 + 64;
        assert!(ours.size <= most, "{name}, {len} bytes: {} against {}", ours.size, theirs.size);
        [(ours.encode, theirs.encode), (ours.decode, theirs.decode)]
    });
    for (way, verb) in ["compress", "decompress"].into_iter().enumerate() {
        let feature = format!("{verb} {name}: {}", samples::SIZE_NAMES);
        survey(&feature, "Rust", peer_name, runs.map(|run| run[way]));
    }
    let large = sample(samples::SIZES[2]);
    let mut copy = large.clone();
    let (copying, ()) = best(|| std::hint::black_box(&mut copy).copy_from_slice(&large));
    row(
        &format!("floor: copy 20 MB of {name}"),
        copying,
        "the peer's decoding",
        runs[2][1].1,
        None,
    );
}

fn main() {
    const BF16: &str = "smollm2-bf16.safetensors";
    const NARROW: Targets = Some((3.0, 2.5));
    const BROAD: Targets = Some((1.2, 2.0));
    type Input = fn() -> Option<Vec<u8>>;
    // Each has its name, content and targets, and says whether to cut it into messages too.
    let cases: [(&str, Input, Targets, bool); 7] = [
        ("bf16 exponents", || plane(BF16, 2, exponent), NARROW, true),
        (
            "skewed (each byte a fifth as likely as the last)",
            || Some(generated(|byte| 0.2f64.powi(byte))),
            NARROW,
            true,
        ),
        ("text", || middle("source.tar", INPUT), BROAD, true),
        ("near-uniform", || Some(generated(|byte| 1.0 + 3.0 * 0.975f64.powi(byte))), BROAD, false),
        ("f32 exponents", || plane("minilm-f32.safetensors", 4, exponent), None, false),
        (
            "zero at 80%, other bytes even",
            || Some(generated(|byte| if byte == 0 { 1020.0 } else { 1.0 })),
            None,
            false,
        ),
        ("bf16 mantissas", || plane(BF16, 2, sign_and_mantissa), None, false),
    ];
    for (name, input, targets, in_messages) in cases {
        let Some(input) = wanted(name).then(input).flatten() else { continue };
        large(name, &input, targets);
        if in_messages {
            messages(name, &input);
        }
    }
    if wanted("survey") {
        survey_of("int8", samples::int8, "huff0", &mut Huff0::new(), PEER_BLOCK);
        let peer = &mut TwoPlanes::new();
        survey_of(
            "f16 safetensors",
            samples::f16_model,
            "huff0 on byte planes",
            peer,
            2 * PEER_BLOCK,
        );
    }
}
