//! The queens commands.

mod common;

use common::{Run, command, treewise};
use serde_json::json;

fn queens(arguments: &str, stdin: impl AsRef<[u8]>) -> Run {
    treewise(&["queens"].into_iter().chain(arguments.split(' ')).collect::<Vec<_>>(), stdin)
}

#[test]
fn counts() {
    assert_eq!(queens("count 8", "").text(0), "92\n");
    assert_eq!(queens("count 3", "").text(0), "0\n");
    assert_eq!(queens("count 13 --unique --threads 2 --json", "").json(0)["count"], "9233");
    assert_eq!(queens("count 22 --timeout 0.05", "").text(3), "");
    queens("count 25", "").refused("at most 24");
    queens("count 8 --shard 3/2", "").refused("no shard 3/2");
}

#[test]
fn shards_merge_but_not_across_problems() {
    let shard =
        |index, options| queens(&format!("count 12 --shard {index}/3 {options}"), "").stdout;
    let unique = [1, 2, 3].map(|index| shard(index, "--json --unique"));
    assert_eq!(treewise(&["merge"], unique.concat()).text(0), "1787\n");
    let mixed = [unique[..2].concat(), shard(3, "--json")];
    treewise(&["merge"], mixed.concat()).refused("different problems");
}

#[test]
fn a_killed_count_leaves_a_checkpoint_that_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("progress");
    let done = || {
        let saved = serde_json::from_slice::<serde_json::Value>(&std::fs::read(&file).ok()?);
        saved.unwrap()["done"].as_u64()
    };
    let mut reached = 0;
    for _ in 0..2 {
        let arguments = ["queens", "count", "20", "--threads", "1", "--checkpoint"];
        let mut child = command().args(arguments).arg(&file).spawn().unwrap();
        while done() <= Some(reached) {
            assert!(child.try_wait().unwrap().is_none() && done().unwrap_or(0) >= reached);
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        child.kill().unwrap();
        child.wait().unwrap();
        reached = done().unwrap();
    }
    treewise(&["queens", "count", "9", "--checkpoint", file.to_str().unwrap()], "")
        .refused("is of `queens count 20`");
    queens("count 20 --checkpoint no/such/folder", "").refused("no/such/folder");
}

#[test]
fn lists() {
    assert_eq!(queens("list 4", "").text(0), "2 4 1 3\n3 1 4 2\n");
    assert_eq!(queens("list 5 --unique --json", "").text(0), "[1,3,5,2,4]\n[2,5,3,1,4]\n");
    assert_eq!(queens("list 8 --limit 1", "").text(0), "1 5 8 6 3 7 2 4\n");
    let eleven = queens("list 11", "");
    assert_eq!(eleven.text(0).lines().collect::<std::collections::HashSet<_>>().len(), 2680);
    assert_eq!(queens("check", eleven.stdout).text(0), "a solution\n".repeat(2680));
    queens("list 33", "").refused("at most 32");
}

#[test]
fn solving_tells_its_three_outcomes_apart() {
    assert_eq!(queens("solve 4 --place 1:3", "").text(0), "3 1 4 2\n");
    assert_eq!(queens("solve 4 --block 1:3 --json", "").json(0), json!({"columns": [2, 4, 1, 3]}));
    assert_eq!(queens("solve --board -", "....\nQ...\n....\n....").text(0), "3 1 4 2\n");
    assert!(queens("solve 3", "").text(1).starts_with("impossible: "));
    assert_eq!(queens("solve 8 --place 1:1,5:5 --json", "").json(1)["reason"], "attack");
    assert_eq!(queens("solve 1000 --timeout 0", "").text(3), "");
    queens("solve 8 --place 9:1", "").refused("9:1 is off the board");
    queens("solve 8 --place 9", "").refused("ROW:COL");
    queens("solve 8 --board -", "2 0 0 0").refused("4 rows, not 8");
}

#[test]
fn a_large_solution_passes_the_check() {
    for format in ["", " --json"] {
        let solution = queens(&format!("solve 100000 --seed 5{format}"), "").stdout;
        assert_eq!(queens("check --json", solution).json(0), json!({"valid": true}));
    }
}

#[test]
fn checking_names_two_queens() {
    let pair = json!([{"row": 2, "column": 4}, {"row": 3, "column": 3}]);
    let expected = json!({"valid": false, "reason": "attack", "queens": pair, "line": "rising"});
    assert_eq!(queens("check --json", "2 4 3 1").json(1), expected);
    assert_eq!(queens("check", "Q.\n..").text(1), "not a solution: row 2 has no queen\n");
    queens("check", "2 4 one 3").refused("standard input: line 1: \"one\" is not a column");
}

#[test]
fn every_verb_explains_itself_before_the_same_answer() {
    for (arguments, status, step) in [
        ("count 4", 0, "Squares tried: 60"),
        ("list 4 --limit 1", 0, "Solutions listed: 1"),
        ("solve 6 --seed 2", 0, "open squares in"),
        ("check", 1, "2:4 and 3:3"),
    ] {
        let stdin = "2 4 1 3\n2 4 3 1\n3 1 4 2";
        let explained = queens(&format!("{arguments} --explain"), stdin);
        let steps = explained.text(status).strip_suffix(queens(arguments, stdin).text(status));
        assert!(steps.unwrap().contains(step), "{arguments}");
    }
}

#[test]
fn checking_heeds_the_timeout_and_a_refused_count_prints_nothing() {
    assert_eq!(common::treewise(&["queens", "check", "--timeout", "0"], "2 4 1 3").text(3), "");
    assert_eq!(common::treewise(&["queens", "count", "25", "--explain"], "").text(2), "");
}

#[test]
fn merging_refuses_an_endless_count() {
    let count = "9".repeat(1001);
    let result = format!(r#"{{"count":"{count}","problem":"p","split":1,"shard":"1/1"}}"#);
    common::treewise(&["merge"], result).refused("limited to 1000 digits");
}

#[test]
fn count_and_list_keep_to_the_given_board() {
    let blocked = ["queens", "count", "8", "--block", "3:3,6:6,6:7,7:4"];
    assert_eq!(treewise(&blocked, "").text(0), "65\n");
    assert!(treewise(&[&blocked[..], &["--explain"]].concat(), "").text(0).ends_with("\n65\n"));
    treewise(&[&blocked[..], &["--unique"]].concat(), "").refused("no queens or blocked squares");
    let listed =
        treewise(&["queens", "list", "--board", "-", "--json"], ".*..\n....\n....\n....\n");
    assert_eq!(listed.text(0), "[3,1,4,2]\n");
    let placed = treewise(&["queens", "list", "5", "--place", "1:1", "--explain"], "");
    assert!(placed.text(0).ends_with("\n1 3 5 2 4\n1 4 2 5 3\n"));
}
