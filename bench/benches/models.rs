//! Whole models against ZipNN, gzip against zlib-rs, two threads against one, and the command.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use treewise::huffman::{gzip, tw};
use treewise::{Control, Random};
use treewise_bench::{
    asked_for, best, data, figure, once, path, python, row, stdout, treewise, wanted, with_threads,
};

/// A name, a file, and the bytes in one of its values.
const MODELS: [(&str, &str, usize); 2] =
    [("bf16 model", "smollm2-bf16.safetensors", 2), ("fp32 model", "minilm-f32.safetensors", 4)];

fn main() {
    for (name, file, width) in MODELS {
        let Some((file, content)) = load(file) else { continue };
        if wanted("models-zipnn") {
            against_zipnn(name, &file, &content, width);
        }
        if wanted("models-threads") {
            two_threads(name, &content);
        }
        if wanted("models-command") && width == 2 || asked_for("models-command") {
            end_to_end(name, &file, &content, width);
        }
        if wanted("models-memory") && width == 2 && cfg!(target_os = "linux") {
            peak_memory(&content);
        }
        if wanted("models-gzip") && width == 2 {
            let values = content[content.len() - (16 << 20)..].as_chunks().0.iter();
            let exponents: Vec<u8> =
                values.map(|&pair| (u16::from_le_bytes(pair) >> 7) as u8).collect();
            against_zlib("bf16 exponents, 8 MiB", &exponents, Some(10.0));
            against_zlib("bf16 weights, 8 MiB", &content[content.len() - (8 << 20)..], Some(10.0));
        }
    }
    if wanted("models-gzip") {
        let mut random = Random::new(1);
        let mut draw = |byte: fn(&mut Random) -> usize| -> Vec<u8> {
            (0..8 << 20).map(|_| byte(&mut random) as u8).collect()
        };
        let skewed = draw(|random| (0..).take_while(|_| random.below(5) == 0).count());
        against_zlib("one byte at 80%, 8 MiB", &skewed, Some(10.0));
        let near_uniform = draw(|random| random.below(256).min(random.below(400)));
        against_zlib("near-uniform, 8 MiB", &near_uniform, Some(10.0));
    }
    let Some((_, source)) = load("source.tar") else { return };
    if wanted("models-threads") {
        two_threads("source tar", &source);
    }
    if wanted("models-gzip") {
        against_zlib("source tar", &source, Some(10.0));
        for (name, len) in [("source tar, 16 KiB", 16 << 10), ("source tar, 1 KiB", 1 << 10)] {
            against_zlib(name, &source[source.len() / 2..][..len], None);
        }
    }
}

fn load(name: &str) -> Option<(PathBuf, Vec<u8>)> {
    let file = data(name);
    let content = std::fs::read(&file).inspect_err(|cause| eprintln!("skipped {name}: {cause}"));
    Some((file, content.ok()?))
}

fn size_row(case: &str, len: usize, ours: usize, peer: &str, theirs: usize) {
    let [ours, theirs] = [ours, theirs].map(|size| format!("{:.4}", size as f64 / len as f64));
    figure(&format!("{case}, size"), &ours, peer, &theirs);
}

fn zipnn(verb: &str, width: usize, threads: usize) -> Command {
    let mut command = python();
    command
        .arg(path("peers/zipnn_peer.py"))
        .arg(verb)
        .args([width, threads].map(|n| n.to_string()));
    command
}

/// The least seconds in four calls, as for ZipNN, and the last result. The harness would make only
/// one call where the first touch of fresh memory is slow, as in many virtual machines.
fn best_of_four<T>(mut work: impl FnMut() -> T) -> (f64, T) {
    let earlier = (0..3).map(|_| once(&mut work).0).fold(f64::MAX, f64::min);
    let (seconds, result) = once(work);
    (seconds.min(earlier), result)
}

/// Both sides allocate their result in each call. treewise asks for huge pages by itself; ZipNN is
/// timed as it comes, and again with the C library set to give it those too.
fn against_zipnn(name: &str, file: &Path, content: &[u8], width: usize) {
    let control = &Control::new();
    let (encode, packed) =
        with_threads(1, || best_of_four(|| tw::compress(content, None, control).unwrap()));
    let (decode, restored) =
        with_threads(1, || best_of_four(|| tw::decompress(&packed, control).unwrap()));
    assert!(restored == content);
    for (peer, huge_pages) in [("ZipNN", false), ("ZipNN, huge pages", true)] {
        let tunables = format!("glibc.malloc.hugetlb={}", u8::from(huge_pages));
        let report = stdout(zipnn("time", width, 1).arg(file).env("GLIBC_TUNABLES", tunables));
        let report = String::from_utf8(report).unwrap();
        let theirs: Vec<f64> =
            report.split_whitespace().map(|text| text.parse().unwrap()).collect();
        row(&format!("{name}, encode"), encode, peer, theirs[0], Some(3.0));
        row(&format!("{name}, decode"), decode, peer, theirs[1], Some(2.0));
        if huge_pages {
            size_row(name, content.len(), packed.len(), "ZipNN", theirs[2] as usize);
        }
    }
}

fn two_threads(name: &str, content: &[u8]) {
    let control = &Control::new();
    let (mut packed, mut restored) = (vec![1; tw::bound(content.len())], vec![1; content.len()]);
    // Taking turns evens out what else the machine is doing.
    let runs = [1, 2, 1, 2].map(|threads| {
        with_threads(threads, || {
            let (encode, len) =
                best(|| tw::compress_into(content, &mut packed, None, control).unwrap());
            restored.fill(1);
            let (decode, _) =
                best(|| tw::decompress_into(&packed[..len], &mut restored, control).unwrap());
            assert!(restored == content);
            [encode, decode]
        })
    });
    for (way, direction) in ["encode", "decode"].into_iter().enumerate() {
        let [one, two] = [0, 1].map(|run| runs[run][way].min(runs[run + 2][way]));
        row(&format!("{name}, {direction}, two threads"), two, "one thread", one, Some(1.7));
    }
}

fn against_zlib(name: &str, content: &[u8], target: Option<f64>) {
    let (control, mut output) = (&Control::new(), vec![1; gzip::bound(content.len())]);
    let (ours, len) =
        with_threads(1, || best(|| gzip::compress_into(content, &mut output, control).unwrap()));
    assert!(gzip::decompress(&output[..len], control).unwrap() == content);
    let config = zlib_rs::DeflateConfig {
        strategy: zlib_rs::Strategy::HuffmanOnly,
        window_bits: 16 + 15,
        ..Default::default()
    };
    // The memory level sets the block size; the faster of the default and the largest counts.
    let runs = [8, 9].map(|mem_level| {
        let config = zlib_rs::DeflateConfig { mem_level, ..config };
        let (seconds, len) = best(|| zlib_rs::compress_slice(&mut output, content, config).0.len());
        assert!(gzip::decompress(&output[..len], control).unwrap() == content);
        (seconds, len)
    });
    let (theirs, their_len) = if runs[0].0 < runs[1].0 { runs[0] } else { runs[1] };
    let (case, peer) = (format!("gzip, {name}"), "zlib-rs, Huffman only");
    row(&case, ours, peer, theirs, target);
    size_row(&case, content.len(), len, peer, their_len);
}

/// File to file through the page cache, on all cores, with the start of the process.
fn end_to_end(name: &str, file: &Path, content: &[u8], width: usize) {
    let folder = tempfile::tempdir().unwrap();
    let (packed, restored) = (folder.path().join("packed"), folder.path().join("restored"));
    let measure = |command: &dyn Fn(&str, &Path, &Path) -> Command| {
        let seconds = [("compress", file, &packed), ("decompress", &packed, &restored)].map(
            |(verb, from, to)| {
                let run = || {
                    let _ = std::fs::remove_file(to);
                    once(|| stdout(&mut command(verb, from, to))).0
                };
                run().min(run())
            },
        );
        assert!(std::fs::read(&restored).unwrap() == content);
        (seconds, packed.metadata().unwrap().len() as usize)
    };
    let (ours, our_len) = measure(&|verb, from, to| {
        let mut command = treewise();
        command.arg(verb).arg(from).arg("-o").arg(to);
        command
    });
    let zstd = measure(&|verb, from, to| {
        let mut command = Command::new("zstd");
        command.args(["-q", "-1", "-T0", &format!("--{verb}")]).arg(from).arg("-o").arg(to);
        command
    });
    let core = measure(&|verb, from, to| {
        let mut command = zipnn(verb, width, rayon::current_num_threads());
        command.arg(from).arg(to);
        command
    });
    for (peer, (theirs, _)) in [("zstd -1 -T0", zstd), ("ZipNN's core in a script", core)] {
        row(&format!("{name}, `compress`"), ours[0], peer, theirs[0], None);
        row(&format!("{name}, `decompress`"), ours[1], peer, theirs[1], None);
    }
    size_row(name, content.len(), our_len, "zstd -1", zstd.1);
}

/// The most memory that the command has held by the time it has been sent all of its input.
fn peak_memory(content: &[u8]) {
    let packed = tw::compress(content, None, &Control::new()).unwrap();
    for (verb, input) in
        [("compress", content), ("compress --gzip", content), ("decompress", &packed)]
    {
        let mut command = treewise();
        command.args(verb.split(' ')).args(["--threads", "64"]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
        child.stdin.as_ref().unwrap().write_all(input).unwrap();
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        assert!(child.wait().unwrap().success());
        let peak = status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next());
        let peak = format!("{} MiB", peak.unwrap().parse::<u32>().unwrap().div_ceil(1024));
        figure(&format!("`{verb}` of a pipe, 64 threads, memory"), &peak, "the limit", "64 MiB");
    }
}
