//! The `subsets`, `combinations`, `permutations` and `product` commands.

mod common;

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use common::{Run, command, treewise};
use serde_json::json;

fn piped(line: &str, stdin: &str) -> Run {
    treewise(&line.split(' ').collect::<Vec<_>>(), stdin)
}

fn run(line: &str) -> Run {
    piped(line, "")
}

#[track_caller]
fn assert_prints(line: &str, expected: &str) {
    assert_eq!(run(line).text(0).replace('\n', "|"), expected, "{line}");
}

#[test]
fn lists() {
    assert_prints("subsets list -n 3", "|1|1 2|1 2 3|1 3|2|2 3|3|");
    assert_prints("subsets list -n 3 --order bit-vector", "1 2 3|1 2|1 3|1|2 3|2|3||");
    assert_prints("subsets --order Binary list -n 3", "|1|2|1 2|3|1 3|2 3|1 2 3|");
    assert_prints("subsets list --items c,a --order gray --separator +", "|c|c+a|a|");
    assert_prints("combinations -k 2 list --items z,y,x", "z y|z x|y x|");
    assert_prints("permutations list -k 2 --items a,b,a --equal merge", "a a|a b|b a|");
    assert_prints("permutations list --items -1,2", "-1 2|2 -1|");
    assert_prints("combinations -k 0 list -n 3", "|");
    assert_prints("combinations -k 4 list -n 3", "");
    assert_prints("permutations list -n 0", "|");
    assert_prints("permutations list -n 2 --json", "[1,2]|[2,1]|");
    assert_prints("subsets list --items 1 --json", r#"[]|["1"]|"#);
}

#[test]
fn different_subsets_print_differently() {
    for separator in [" ", ""] {
        let listed = treewise(&["subsets", "list", "-n", "12", "--separator", separator], "");
        assert_eq!(listed.text(0).lines().collect::<std::collections::HashSet<_>>().len(), 4096);
    }
    let listed = piped("combinations -k 2 list --items-from -", "a b\r\n\r\nc\r\n\x1b[2J\r\n");
    assert_eq!(listed.text(0), "\"a b\" c\n\"a b\" \"\\u001b[2J\"\nc \"\\u001b[2J\"\n");
}

#[test]
fn parts_of_a_list() {
    assert_prints("permutations list -n 3 --start 1 --limit 2", "1 3 2|2 1 3|");
    assert_prints("permutations list -n 3 --shard 2/2 --start 4", "3 1 2|3 2 1|");
    assert_prints("permutations list -n 3 --shard 2/2 --start 1 --limit 1", "2 3 1|");
    assert_prints("permutations list -n 3 --start 6", "");
    assert_prints("combinations -k 2 list -n 4000000000 --start 3999999999 --limit 1", "2 3|");
    let shard = |i| run(&format!("subsets list -n 9 --shard {i}/7")).text(0).to_owned();
    assert_eq!((1..=7).map(shard).collect::<String>(), run("subsets list -n 9").text(0));
}

#[test]
fn counts_and_ranks() {
    assert_prints("permutations count --items m,i,s,s,i,s,s,i,p,p,i", "34650|");
    assert_eq!(run("subsets count -n 64 --json").json(0), json!({"count": "18446744073709551616"}));
    assert_prints("permutations rank 2 0 3 1", "13|");
    assert_prints("permutations rank 13 12 11 10 9 8 7 6 5 4 3 2 1", "6227020799|");
    assert_prints("permutations rank 264137058 --separator=", "108156|");
    assert_prints("permutations rank -1 -2 --json", r#"{"rank":"1"}|"#);
    assert_prints("permutations rank a b --items b,a", "1|");
    assert_prints("subsets rank -n 3", "0|");
    assert_prints("subsets rank -n 3 3 1", "4|");
    assert_prints("permutations unrank 1 --items 0,1,2", "0 2 1|");
    assert_prints("permutations unrank 1e5 --items 0,1,2,3,4,5,6,7,8 --separator=", "247815603|");
    let unranked = run("combinations -k 2 unrank 2 --items a,b,c --json").json(0);
    assert_eq!(unranked, json!({"rank": "2", "items": ["b", "c"]}));
    let far = run("permutations unrank 10^30 -n 30");
    let back = treewise(&["permutations", "rank", "-n", "30", far.text(0).trim()], "");
    assert_eq!(back.text(0), format!("1{}\n", "0".repeat(30)));
    assert_eq!(treewise(&["permutations", "rank", "2 0 3 1"], "").text(0), "13\n");
}

#[test]
fn an_endless_rank_is_refused_unread() {
    piped("permutations unrank -n 5 --batch -", &"9".repeat(1 << 20)).refused("longer than any");
}

#[test]
fn a_list_is_never_taken_for_one_item() {
    run("permutations rank 2031").refused("one item");
    run("permutations rank 2,0,3,1").refused("one item");
    piped("permutations rank --batch -", "2031\n").refused("line 1: that is one item");
    piped("subsets count --items-from -", "a,b,c\n").refused("one item a line");
    assert_prints("permutations rank 2,0,3,1 --separator ,", "13|");
    assert_prints("permutations rank tea --items tea", "0|");
}

#[test]
fn batches_read_what_list_prints() {
    let ranks: String = (0..8).map(|rank| format!("{rank}\n")).collect();
    let items = r#"--items "a\u0020b",c,"""#;
    let listed = run(&format!("subsets list {items}"));
    assert_eq!(piped(&format!("subsets rank --batch - {items}"), listed.text(0)).text(0), ranks);
    assert_eq!(piped(&format!("subsets unrank --batch - {items}"), &ranks).stdout, listed.stdout);
    assert_eq!(piped("permutations rank --batch -", "b a\r\n\r\n3 2 1\r\n").text(0), "1\n5\n");
    assert_eq!(piped("subsets rank --batch - -n 2 --json", "[2]").json(0), json!({"rank": "3"}));
    assert_eq!(piped("permutations unrank --batch - -n 2", "1.0\n0.0").text(0), "2 1\n1 2\n");
    assert_eq!(piped("permutations rank --batch - -n 2", "2.0 1.0").text(0), "1\n");
    piped("subsets count --items-from -", &"a\n".repeat(2_000_001)).refused("limit of 2000000");
    piped("permutations rank --batch - -n 2", "1 2\n2 2\n").refused("line 2: not in the space");
}

#[test]
fn samples_follow_their_seed() {
    assert_prints("permutations sample 2 -n 9 --seed 42", "7 6 3 8 4 2 9 5 1|2 5 6 7 4 9 3 1 8|");
    let unseeded = || run("permutations sample 1 -n 40").stdout;
    assert_ne!(unseeded(), unseeded());
}

#[test]
fn refusals_name_the_cause() {
    for (line, cause) in [
        ("permutations unrank 6 -n 3", "rank 6 is past the end"),
        ("permutations list --start 7 -n 3", "--start: rank 7 is past the end"),
        ("permutations unrank -1 -n 3", "not a whole number"),
        ("permutations unrank 9^999999999999 -n 3", "past the limit"),
        ("permutations rank 1 2 4 -n 3", "\"4\" is not one of the items 1 to 3"),
        ("permutations rank a a --items a,b", "\"a\" occurs 2 times"),
        ("combinations -k 2 rank 1 -n 3", "its length is 1, and must be 2"),
        ("permutations sample 7 -n 3", "without repeats"),
        ("permutations count -n 1000000000", "past the limit"),
        ("combinations count -n 3", "-k K"),
        ("subsets count", "give the items"),
        ("subsets rank 1", "give the items"),
        ("subsets -n 2 count --items a", "only one of"),
        ("subsets count --items a,,b", "item 2 is empty"),
        ("subsets count --items-from no-such-file", "no-such-file"),
        ("subsets list -n 2 --separator \"", "separator"),
        ("subsets rank --items-from - --batch -", "both be standard input"),
        ("subsets list -n 3 -k 2 --order gray", "--order size"),
        ("subsets list -n 3 -k 3..2", "smaller size comes first"),
        ("combinations list -n 3 -k 1..2 --replacement", "one size"),
        ("product count", "give each axis"),
        ("product count --axis a=1 --items 1", "name every axis"),
        ("product count --axis a=1 --axis a=2", "two axes"),
        ("product count --axis 1,2", "NAME=A,B,C"),
        ("product count -n 2 --repeat 99999999999", "limit"),
        ("product rank a a --items a,b --items c", "not one of the items of axis 2"),
        ("subsets list -n 3 --within 1", "need --sum"),
        ("subsets sample 1 -n 3 --sum 1", "count, and with list"),
        ("subsets list --items 1,x --sum 1", "\"x\" is not a decimal number"),
        ("subsets list --items 1,050.00 --sum 51", "without commas"),
        ("subsets list --items 1e17,0.001 --sum 1", "round them"),
    ] {
        run(line).refused(cause);
    }
}

#[test]
fn an_endless_list_streams_and_ends_with_its_reader_or_its_time() {
    let mut list = command();
    list.args(["permutations", "list", "-n", "40"]).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = list.spawn().unwrap();
    let line = BufReader::new(child.stdout.take().unwrap()).lines().nth(1).unwrap().unwrap();
    let ended = child.wait_with_output().unwrap();
    assert!(line.ends_with("38 40 39") && ended.status.success() && ended.stderr.is_empty());
    assert!(run("permutations list -n 40 --timeout 0.02").status == 3);
}

#[test]
fn a_timeout_ends_a_wait_for_input() {
    for verb in ["subsets count --items-from -", "permutations rank --batch -", "queens check"] {
        let mut waiting = command();
        waiting.args(verb.split(' ')).args(["--timeout", "0.01"]).stderr(Stdio::null());
        let mut child = waiting.stdin(Stdio::piped()).spawn().unwrap();
        let _open = child.stdin.take();
        assert_eq!(child.wait().unwrap().code(), Some(3));
    }
}

#[test]
fn explanations_come_before_the_answer() {
    let ranked = run("permutations rank 2 0 3 1 --explain");
    assert!(ranked.text(0).contains("13 = 2×6 + 0×2 + 1×1 + 0×1"));
    assert!(ranked.text(0).ends_with("\n13\n"));
    let folder = tempfile::tempdir().unwrap();
    let picture = folder.path().join("tree.svg");
    let listed =
        treewise(&["subsets", "list", "-n", "1", "--picture", picture.to_str().unwrap()], "");
    assert_eq!(listed.text(0), "\n1\n");
    assert!(std::fs::read_to_string(picture).unwrap().contains("Incremental method"));
}

#[test]
fn equal_items_are_kept_or_merged_as_asked() {
    for space in ["subsets", "combinations -k 2", "permutations -k 2", "product"] {
        let refusal = run(&format!("{space} count --items a,b,a"));
        refusal.refused("--equal keep");
        refusal.refused("--equal merge");
    }
    assert_prints("combinations -k 2 list --items a,b,a --equal keep", "a b|a a|b a|");
    assert_prints("combinations -k 2 list --items a,b,a --equal merge", "a a|a b|");
    assert_prints("permutations count --items a,b,a", "3|");
    assert_prints("permutations count --items a,b,a --equal keep", "6|");
    run("combinations -k 2 rank b a --items a,b,a --equal keep").refused("several equal items");
}

#[test]
fn replacement_and_sizes() {
    assert_prints("combinations -k 2 --replacement list --items a,b", "a a|a b|b b|");
    assert_prints("subsets list -n 3 --order size", "|1|2|3|1 2|1 3|2 3|1 2 3|");
    assert_prints("subsets list -n 3 -k 2..", "1 2|1 3|2 3|1 2 3|");
    assert_prints("combinations count -n 10 -k 2..4", "375|");
    assert_prints("subsets unrank 1000000 -n 1000000 -k 1..2", "1 2|");
}

#[test]
fn products_keep_their_axes_in_order() {
    assert_prints("product list --items a,b --items 1,2", "a 1|a 2|b 1|b 2|");
    assert_prints("product --items a list -n 2 --items x --json", r#"["a",1,"x"]|["a",2,"x"]|"#);
    assert_prints("product list --items 0,1 --repeat 2 --separator=", "00|01|10|11|");
    assert_prints("product rank 101 --items 0,1 --repeat 3 --separator=", "5|");
    let grid = "--axis lr=0.1,0.01 --axis opt=sgd,adam";
    let listed = run(&format!("product list {grid} --shard 2/2"));
    assert_eq!(listed.text(0), "{\"lr\":0.01,\"opt\":\"sgd\"}\n{\"lr\":0.01,\"opt\":\"adam\"}\n");
    assert_eq!(piped(&format!("product rank --batch - {grid}"), listed.text(0)).text(0), "2\n3\n");
    let unranked = run(&format!("product unrank 1 {grid} --json")).json(0);
    assert_eq!(unranked, json!({"rank": "1", "items": {"lr": 0.1, "opt": "adam"}}));
    assert!(run(&format!("product unrank 3 {grid} --explain")).text(0).contains("3 = 1×2 + 1×1"));
}

#[test]
fn subsets_that_reach_a_sum() {
    assert_prints("subsets list --items 0.1,0.2,0.3,0.2 --sum 0.3", "0.3|0.1 0.2|0.1 0.2|");
    assert_prints("subsets list --items -5,2,3 --sum -3 --within 1", "-5 3|-5 2|");
    assert_prints("subsets count -n 20 --sum 30 -k 2..3", "50|");
    let none = run("subsets list --items 2.5,4 --sum 3 --json").json(1);
    assert_eq!(none, json!({"nearest": {"below": "2.5", "above": "4.0"}}));
    assert_eq!(run("subsets count --items 2,4 --sum 3").text(1), "0\n");

    let table = "Who;Net\r\na;1.200,50\r\nb\x1b;99,50\r\nc;1.300,00\r\nTotal;2.600,00\r\n";
    let listed = piped("subsets list --items-from - --sum 1300", table);
    assert_eq!(listed.text(0), "Who;Net\nc;1.300,00\n\na;1.200,50\nb\\u{1b};99,50\n");
    let first = piped("subsets list --items-from - --sum 1300 --limit 1 --json", table).json(0);
    let rows = json!([{"Who": "c", "Net": "1.300,00"}]);
    assert_eq!(first, json!({"sum": "1300.0", "lines": [4], "rows": rows}));
}
