//! What holds for the command as a whole.

mod common;

use common::{command, run, treewise};

#[test]
fn the_version_names_the_capped_vector_level() {
    let version = run(command().arg("--version").env("TREEWISE_SIMD", "portable"), "");
    assert!(version.text(0).contains("(portable)"));
    run(command().arg("merge").env("TREEWISE_SIMD", "sse9"), "").refused("TREEWISE_SIMD");
}

#[test]
fn merge_adds_shards_and_refuses_gaps() {
    let shard =
        |index| format!(r#"{{"count":"46","problem":"job","split":1,"shard":"{index}/2"}}"#);
    assert_eq!(treewise(&["merge"], shard(2) + &shard(1)).text(0), "92\n");
    treewise(&["merge"], shard(2)).refused("1/2 is missing");
    treewise(&["merge", "no-such-file"], "").refused("no-such-file");
}

#[test]
fn a_closed_pipe_ends_a_listing_but_never_turns_a_no_into_a_yes() {
    let cases: [(&[&str], i32); 4] = [
        (&["permutations", "list", "-n", "30"], 0),
        (&["queens", "list", "20"], 0),
        (&["queens", "solve", "3", "--explain"], 1),
        (&["puzzle", "solve", "213456780"], 1),
    ];
    for (arguments, status) in cases {
        let (_, unread) = std::io::pipe().unwrap();
        let ended = command().args(arguments).stdout(unread).output().unwrap();
        assert_eq!((ended.status.code(), &ended.stderr[..]), (Some(status), &b""[..]));
    }
}

#[test]
fn completions_and_manual_pages_cover_the_commands() {
    assert!(treewise(&["completions", "bash"], "").text(0).contains("merge"));
    let folder = tempfile::tempdir().unwrap();
    treewise(&["manual", folder.path().to_str().unwrap()], "").text(0);
    assert!(folder.path().join("treewise-merge.1").exists());
}
