//! Codes at three sizes, through Rust, the command and Python.

use std::path::Path;
use std::time::Duration;

use constriction::symbol::huffman::{DecoderHuffmanTree, EncoderHuffmanTree};
use constriction::symbol::{QueueEncoder, ReadBitStream, WriteBitStream};
use treewise::huffman::code::{Bits, ByteCode, Code, Codebook, Decimal, Method, Symbol};
use treewise::{Control, Random};
use treewise_bench::{
    best, best_process, measure_for, path, python, python_rows, survey, treewise, wanted,
    with_threads,
};

use crate::samples;

const BUILDING: &str = "build a code: 20, 3,000, 30,000 symbols";
const SYMBOLS: [usize; 3] = [20, 3000, 30_000];
const INT8: &str = "int8: 200 B, 200 kB, 2 MB";

type Seconds = (f64, f64);

/// Weights that follow Zipf's law, in no order.
fn zipf(count: usize) -> Vec<u64> {
    let mut random = Random::new(count as u64);
    (0..count).map(|_| 10_000_000 / (1 + random.below(count) as u64)).collect()
}

fn peer_trees(weights: &[u64]) -> (EncoderHuffmanTree, DecoderHuffmanTree) {
    (
        EncoderHuffmanTree::from_probabilities::<u64, _>(weights),
        DecoderHuffmanTree::from_probabilities::<u64, _>(weights),
    )
}

fn peer_encode(
    symbols: impl IntoIterator<Item = usize>,
    tree: &EncoderHuffmanTree,
) -> QueueEncoder<u32> {
    let mut encoder = QueueEncoder::new();
    encoder.encode_iid_symbols(symbols, tree).unwrap();
    encoder
}

fn build_in_rust(count: usize) -> Seconds {
    let weights = zipf(count);
    let (ours, code) = best(|| {
        let weights: Vec<Decimal> = weights.iter().map(|&weight| weight.into()).collect();
        Code::from_weights(&weights, Method::Textbook).unwrap()
    });
    let (theirs, (tree, _)) = best(|| peer_trees(&weights));
    let peer_lengths = (0..count).map(|symbol| peer_encode([symbol], &tree).len());
    let wpl = |lengths: Vec<usize>| -> u64 {
        lengths.into_iter().zip(&weights).map(|(len, weight)| len as u64 * weight).sum()
    };
    assert_eq!(wpl(code.lengths().collect()), wpl(peer_lengths.collect()));
    (ours, theirs)
}

/// Both ways. Each side's code is optimal for the message, so their bits are as many.
fn code_in_rust(message: &[u8]) -> [Seconds; 2] {
    let (control, mut counts) = (Control::new(), [0; 256]);
    message.iter().for_each(|&byte| counts[usize::from(byte)] += 1);
    let book = Codebook::new((0..=u8::MAX).zip(counts), Method::Textbook).unwrap();
    let code = ByteCode::new(book.code().clone(), book.symbols().to_vec()).unwrap();
    let (encoder, decoder) = peer_trees(&counts);
    let (encode, bits) = with_threads(1, || best(|| code.encode(message, &control).unwrap()));
    let (decode, back) = with_threads(1, || best(|| code.decode(&bits, &control).unwrap()));
    let (their_encode, packed) =
        best(|| peer_encode(message.iter().map(|&byte| byte.into()), &encoder));
    assert_eq!(packed.len(), bits.len());
    let reader = packed.into_decoder().unwrap();
    let (their_decode, their_back) = best(|| {
        let mut reader = reader.clone();
        Vec::from_iter(
            reader.decode_iid_symbols(message.len(), &decoder).map(|symbol| symbol.unwrap() as u8),
        )
    });
    assert!(back == message && their_back == message);
    [(encode, their_encode), (decode, their_decode)]
}

/// The seconds and output of `treewise huffman` with `arguments`, and of the script with the same.
fn both_commands(arguments: &[&str]) -> (Seconds, [Vec<u8>; 2]) {
    let ours = best_process(treewise().arg("huffman").args(arguments));
    let theirs = best_process(python().arg(path("peers/bitarray_command.py")).args(arguments));
    ((ours.0, theirs.0), [ours.1, theirs.1])
}

fn written(folder: &Path, name: &str, content: impl AsRef<[u8]>) -> String {
    std::fs::write(folder.join(name), content).unwrap();
    folder.join(name).to_str().unwrap().into()
}

fn build_by_command(folder: &Path, count: usize) -> Seconds {
    let rows: String =
        zipf(count).iter().zip(0..).map(|(weight, at)| format!("w{at},{weight}\n")).collect();
    let (seconds, printed) =
        both_commands(&["code", "--json", "--weights-from", &written(folder, "weights", rows)]);
    let [ours, theirs] = printed.map(|json| Codebook::<Symbol>::load(&json).unwrap().wpl().clone());
    assert_eq!(ours, theirs);
    seconds
}

fn code_by_command(folder: &Path, message: &[u8]) -> [Seconds; 2] {
    let book = Codebook::of(message.iter().copied(), Method::Textbook).unwrap();
    let code = written(folder, "code", serde_json::json!(book).to_string());
    let (encode, [bits, theirs]) =
        both_commands(&["encode", "--code", &code, &written(folder, "message", message)]);
    assert!(bits == theirs && Bits::parse(&bits).is_ok());
    let (decode, [ours, theirs]) =
        both_commands(&["decode", "--code", &code, &written(folder, "bits", bits)]);
    assert!(ours == message && theirs == message);
    [encode, decode]
}

fn both_ways(through: &str, peer: &str, runs: [[Seconds; 2]; 3]) {
    survey(&format!("encode {INT8}"), through, peer, runs.map(|run| run[0]));
    survey(&format!("decode {INT8}"), through, peer, runs.map(|run| run[1]));
}

pub fn run() {
    measure_for(Duration::from_millis(200));
    let (folder, messages) =
        (tempfile::tempdir().unwrap(), [200, 200_000, 2_000_000].map(samples::int8));
    let folder = folder.path();
    if wanted("survey-rust") {
        survey(BUILDING, "Rust", "constriction", SYMBOLS.map(build_in_rust));
        both_ways("Rust", "constriction", messages.each_ref().map(|message| code_in_rust(message)));
    }
    if wanted("survey-command") {
        let peer = "a script on bitarray";
        survey(BUILDING, "command", peer, SYMBOLS.map(|count| build_by_command(folder, count)));
        both_ways(
            "command",
            peer,
            messages.each_ref().map(|message| code_by_command(folder, message)),
        );
    }
    if wanted("survey-python") {
        let files = samples::saved(folder, "bin", &messages);
        let [tiny, usual, large] = files.each_ref().map(|file| file.to_str().unwrap());
        python_rows("codes", &["three_sizes", tiny, usual, large]);
    }
}
