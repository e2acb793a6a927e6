//! `compress`, `decompress`, `inspect` and `benchmark`, and what they promise about files.

mod common;

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use common::{Run, command, run, treewise};
use serde_json::json;
use treewise::Random;
use treewise::simd::Simd;

fn skewed(len: usize) -> Vec<u8> {
    let mut random = Random::new(1);
    (0..len).map(|_| b'a' + random.bits().trailing_zeros() as u8).collect()
}

/// A safetensors file whose tensor `w` is `skewed(400_000)`.
fn model() -> Vec<u8> {
    let header = json!({
        "b\u{1b}": {"dtype": "F32", "shape": [1000], "data_offsets": [0, 4000]},
        "w": {"dtype": "BF16", "shape": [500, 400], "data_offsets": [4000, 404_000]},
    })
    .to_string();
    [&(header.len() as u64).to_le_bytes(), header.as_bytes(), &skewed(4000), &skewed(400_000)]
        .concat()
}

/// A temporary folder that starts with the file `a`.
struct Folder(tempfile::TempDir);

impl Folder {
    fn with(content: &[u8]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("a", content);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: &[u8]) {
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = self.0.path().read_dir().unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn run(&self, arguments: &str) -> Run {
        run(command().args(arguments.split(' ')).current_dir(&self.0), "")
    }
}

#[test]
fn files_come_back_and_nothing_is_overwritten_unasked() {
    for (flag, name) in [("-k", "a.tw"), ("--gzip", "a.gz")] {
        let content = skewed(3_000_000);
        let folder = Folder::with(&content);
        assert_eq!(folder.run(&format!("compress {flag} a")).text(0), "");
        assert!(folder.read(name).len() < content.len() / 3);
        folder.run(&format!("compress {flag} a")).refused("already exists");
        folder.write("a", b"newer");
        folder.run(&format!("decompress {name}")).refused("already exists");
        assert_eq!(folder.read("a"), b"newer");
        let report = folder.run(&format!("decompress -f {name} --json")).json(0);
        assert_eq!((&report["output"], &report["original"]), (&json!("a"), &json!(3_000_000)));
        assert!(folder.read("a") == content);
        assert_eq!(folder.names(), ["a", name]);
    }
}

#[test]
fn pipes_give_the_same_bytes_on_every_level_and_thread_count() {
    let content = [model(), skewed(2_000_000)].concat();
    for method in [&[][..], &["--gzip"], &["--dtype", "f64"]] {
        let compressed = treewise(&[&["compress"], method].concat(), &content).stdout;
        for (simd, threads) in Simd::available().zip(["1", "3", "7"]) {
            let capped = |extra: &[&str], stdin: &[u8]| {
                let mut command = command();
                command.env("TREEWISE_SIMD", simd.level().name());
                run(
                    command.args(["compress", "--threads", threads]).args(method).args(extra),
                    stdin,
                )
                .stdout
            };
            assert!(capped(&[], &content) == compressed);
            assert!(capped(&["-d"], &compressed) == content);
        }
    }
}

#[test]
fn a_bad_file_among_several_stops_no_other_and_leaves_no_output() {
    let folder = Folder::with(&skewed(3_000_000));
    folder.write("b", b"");
    folder.run("compress a missing . b").refused("missing");
    folder.write("both", &folder.run("compress -c b a a").stdout);
    assert_eq!(folder.run("decompress -c both").stdout.len(), 6_000_000);
    folder.run("decompress both").refused("does not end in");
    folder.run("compress a b -o both").refused("one input");
    let whole = folder.read("a.tw");
    folder.write("cut.tw", &whole[..whole.len() - 5]);
    let tested = folder.run("decompress --test cut.tw a.tw a");
    tested.refused("cut.tw: the .tw data is cut short");
    tested.refused("a: this is neither");
    assert_eq!(tested.text(2), "a.tw: OK\n");
    folder.run("decompress cut.tw").refused("cut short");
    folder.run("decompress cut.tw -f -o b").refused("cut short");
    folder.run("compress a -o late --timeout 0").text(3);
    assert_eq!(folder.read("b"), b"");
    assert_eq!(folder.names(), ["a", "a.tw", "b", "b.tw", "both", "cut.tw"]);
}

#[test]
fn a_timeout_does_not_wait_for_a_stalled_pipe() {
    for verb in ["compress", "decompress", "inspect", "benchmark", "huffman code"] {
        let (reader, _silent) = std::io::pipe().unwrap();
        let ended =
            command().args(verb.split(' ')).args(["--timeout", "0.01"]).stdin(reader).output();
        assert_eq!(ended.unwrap().status.code(), Some(3), "{verb}");
    }
}

#[test]
fn a_range_or_a_tensor_comes_out_alone() {
    let folder = Folder::with(&model());
    folder.run("compress a").text(0);
    assert!(folder.run("decompress a.tw --tensor w").stdout == skewed(400_000));
    let report = folder.run("decompress a.tw --tensor w -o w --json").json(0);
    assert_eq!(report["tensor"]["shape"], json!([500, 400]));
    assert_eq!(folder.run("decompress a.tw --range 5000:5010").stdout, model()[5000..5010]);
    assert!(folder.run("decompress a.tw --range 7:").stdout == model()[7..]);
    folder.run("decompress a.tw --range 1:999999").refused("not within");
    folder.run("decompress a.tw --tensor x").refused("no tensor is called");
    folder.run("decompress a.tw --tensor w --json").refused("--json");
}

#[test]
fn inspect_and_benchmark_agree_with_compress() {
    let folder = Folder::with(&model());
    folder.run("compress a").text(0);
    folder.run("compress a --gzip").text(0);
    let report = folder.run("inspect a.tw --json").json(0);
    assert_eq!(report["compressed"], folder.read("a.tw").len());
    assert_eq!(report["tensors"][1]["original"], 400_000);
    assert_eq!(folder.run("inspect a --json").json(0)["tensors"], report["tensors"]);
    assert_eq!(folder.run("inspect a.gz --json").json(0)["original"], model().len());
    assert!(folder.run("inspect a.tw").text(0).contains("  b\\u{1b}\n"));
    assert!(treewise(&["inspect"], "").text(0).contains("original    0 bytes"));
    let speeds = folder.run("benchmark a --json").json(0);
    assert_eq!(speeds["size_ratio"], report["size_ratio"]);
    assert!(["encode_mb_s", "decode_mb_s"].iter().all(|speed| speeds[speed].as_f64() > Some(0.0)));
}

#[test]
fn the_modification_time_is_kept_both_ways() {
    let folder = Folder::with(b"old");
    let time = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    File::options().write(true).open(folder.path("a")).unwrap().set_modified(time).unwrap();
    folder.run("compress a").text(0);
    folder.run("decompress a.tw -o b").text(0);
    assert_eq!(folder.path("b").metadata().unwrap().modified().unwrap(), time);
}

#[cfg(target_os = "linux")]
mod linux {
    use std::io::Write;
    use std::os::unix::fs::{FileTypeExt, PermissionsExt};
    use std::process::{Command, Stdio};

    use super::*;

    impl Folder {
        /// Runs `script` in bash, with the command on the path.
        fn shell(&self, script: &str) -> Run {
            let programs = std::path::Path::new(env!("CARGO_BIN_EXE_treewise")).parent().unwrap();
            let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
            let mut bash = Command::new("bash");
            run(
                bash.args(["-eo", "pipefail", "-c", script]).env("PATH", path).current_dir(&self.0),
                "",
            )
        }

        fn mode(&self, name: &str) -> u32 {
            self.path(name).metadata().unwrap().permissions().mode() & 0o7777
        }
    }

    #[test]
    fn the_input_is_safe_under_any_name() {
        let folder = Folder::with(b"precious");
        folder.shell("ln a hard; ln -s a soft; ln -s a a.gz; mkdir d; cp a a.tw").text(0);
        for arguments in [
            "a -o a",
            "a -o d/../a",
            "a -o hard",
            "a -o soft",
            "soft -o a",
            "a --gzip",
            "-o a < a",
            "-c a >> a",
            "-c a.tw a >> a",
            "< a >> a",
            "a -o /dev/stdout >> a",
            "a a.tw",
        ] {
            folder.shell(&format!("treewise compress -f {arguments}")).refused("the same job uses");
            assert_eq!([folder.read("a"), folder.read("a.tw")], [b"precious"; 2]);
        }
    }

    #[test]
    fn only_a_link_that_the_user_names_is_followed() {
        let folder = Folder::with(b"content");
        folder.shell("echo other > b; ln -s b a.tw; ln -s b link; treewise compress -f a").text(0);
        assert_eq!(folder.read("b"), b"other\n");
        folder.run("decompress -f a.tw -o link").text(0);
        assert_eq!(folder.read("b"), b"content");
    }

    #[test]
    fn permissions_follow_the_input_or_else_the_file_replaced() {
        let folder = Folder::with(b"private");
        let script = "umask 022; chmod 640 a; treewise compress a; treewise decompress a.tw -o b
            treewise compress -o redirected < a; cat a | treewise compress -o piped
            touch old; chmod 600 old; cat a | treewise compress -f -o old";
        folder.shell(script).text(0);
        let modes = ["a.tw", "b", "redirected", "piped", "old"].map(|name| folder.mode(name));
        assert_eq!(modes, [0o640, 0o640, 0o640, 0o644, 0o600]);
    }

    #[test]
    fn a_signal_midway_leaves_the_folder_as_it_was() {
        for signal in ["TERM", "KILL"] {
            let folder = Folder::with(b"old");
            let mut compress = command();
            compress.args(["compress", "-f", "-o", "a"]).current_dir(&folder.0);
            let mut child = compress.stdin(Stdio::piped()).spawn().unwrap();
            child.stdin.as_ref().unwrap().write_all(&skewed(4_000_000)).unwrap();
            folder.shell(&format!("kill -{signal} {}", child.id())).text(0);
            assert_eq!(child.wait().unwrap().code(), None);
            assert_eq!((folder.names(), folder.read("a")), (vec!["a".into()], b"old".into()));
        }
    }

    #[test]
    fn a_full_disk_is_reported_and_leaves_nothing() {
        let folder = Folder::with(&skewed(3_000_000));
        folder.shell("treewise compress -c a > /dev/full").refused("standard output: No space");
        folder
            .shell("trap '' XFSZ; ulimit -f 100; treewise compress a")
            .refused("a.tw: File too large");
        assert_eq!(folder.names(), ["a"]);
    }

    #[test]
    fn pipes_and_devices_are_written_to_and_a_closed_pipe_is_quiet() {
        let folder = Folder::with(&skewed(3_000_000));
        let script =
            "mkfifo pipe; treewise compress a -o pipe & treewise decompress -c pipe | cmp - a";
        folder.shell(script).text(0);
        assert!(folder.path("pipe").metadata().unwrap().file_type().is_fifo());
        folder.run("compress a -o /dev/null").text(0);
        assert_eq!(folder.shell("treewise compress -c a a | head -c 1 > /dev/null").stderr, "");
        folder
            .shell("treewise compress -c a | treewise decompress --range 0:1")
            .refused("not a pipe");
    }

    #[test]
    fn binary_data_stays_off_a_terminal() {
        let folder = Folder::with(b"text");
        for line in ["compress -c a", "decompress"] {
            let shown = folder.shell(&format!("script -qec 'treewise {line}' /dev/null"));
            assert!(shown.text(2).contains("this is a terminal"));
        }
    }

    #[test]
    fn an_archive_that_tar_padded_for_a_pipe_opens() {
        let script = "mkfifo pipe; cat pipe > padded & tar -I 'treewise compress' -cf pipe a; wait
            test $(($(stat -c %s padded) % 10240)) = 0
            tar -I 'treewise compress' -xOf padded | cmp - a";
        Folder::with(&skewed(100_000)).shell(script).text(0);
    }

    #[test]
    fn bytes_after_gzip_data_get_the_output_and_status_of_gzip() {
        let folder = Folder::with(&skewed(1000));
        folder.shell("(gzip -c a; echo more) > b.gz; gzip -dc b.gz").text(2);
        folder.run("decompress b.gz").refused("trailing bytes");
        assert_eq!(folder.read("b"), skewed(1000));
    }

    #[test]
    fn a_delta_needs_its_base_and_never_replaces_it() {
        let (folder, mut new) = (Folder::with(&model()), model());
        new[9000] ^= 1;
        folder.write("b", &new);
        folder.shell("treewise compress a; treewise compress b --base a.tw; cp b c").text(0);
        assert!(folder.read("b.tw").len() < 2000);
        assert!(folder.run("inspect b.tw").text(0).contains("base        a (404"));
        folder.run("decompress -c b.tw").refused("say --base");
        folder.run("decompress -f b.tw --base c").refused("wrong base");
        folder.run("decompress -f b.tw --base a -o a").refused("the same job uses");
        folder.run("compress -f b --base b").refused("its own base");
        assert!(folder.run("decompress b.tw --base a --tensor w").stdout.ends_with(&new[9000..]));
        let chain = "cat c | treewise compress --base b.tw --base a | treewise decompress --base b";
        assert!(folder.shell(chain).stdout == new && folder.read("a") == model());
    }

    #[test]
    fn a_folder_of_links_is_mirrored_and_a_run_can_be_repeated() {
        let folder = Folder::with(&model());
        let script = "mkdir -p m/sub m/empty; ln -s ../a m/x.safetensors; cp a m/sub/y.bin
            echo {} > m/config.json; echo small > m/args.bin; treewise compress -c a > m/z.tw
            treewise compress -r m -o out; rm out/sub/y.bin.tw; treewise compress -r m -o out
            cp m/z.tw out; treewise compress -r m --base out; rm out/z.tw
            treewise decompress -r m.tw --base m -o back
            diff -r m back; treewise decompress -rt out >&2; find out -type f | LC_ALL=C sort";
        let listed =
            "out/args.bin\nout/config.json\nout/sub/y.bin.tw\nout/x.safetensors.tw\nout/z.tw.tw\n";
        assert_eq!(folder.shell(script).text(0), listed);
        assert!(
            ["m.tw/x.safetensors.tw", "m.tw/sub/y.bin.tw"]
                .iter()
                .all(|name| folder.read(name).len() < 500)
        );
        for changed in ["{", "{}\n\n", "[]\n"] {
            folder.write("m/config.json", changed.as_bytes());
            folder.run("compress -r m -o out").refused("out/config.json: this already exists");
        }
        folder.run("compress -r m -o m/sub/in").refused("outside");
        folder.run("compress -r m -o late --base m").refused("its own base");
        folder.shell("ln -s .. m/sub/up; treewise compress -r m -o loop").refused("leads back");
    }

    #[test]
    fn tar_and_gzip_work_with_it() {
        let script = "mkdir out; tar -I 'treewise compress' -cf a.tar.tw a
            tar -I 'treewise compress' -xf a.tar.tw -C out; cmp a out/a
            tar -I 'treewise compress --gzip' -cf b.tgz a; tar -xzOf b.tgz | cmp - a
            treewise decompress b.tgz; tar -xOf b.tar | cmp - a
            (gzip -c a; gzip -1 -c a) | treewise decompress | cmp - <(cat a a)
            treewise compress --gzip < /dev/null | gzip -d | cmp - /dev/null";
        Folder::with(&[model(), skewed(1_000_000)].concat()).shell(script).text(0);
    }
}
