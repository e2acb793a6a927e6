//! The exact cover commands.

mod common;

use common::treewise;
use serde_json::json;

const DAY: &str = "a b c | x\na b x:N\nc x:S\nc x:N\na\nb c\n";

#[test]
fn options_are_numbered_from_one_or_shown() {
    assert_eq!(treewise(&["cover", "list", "--json"], DAY).text(0), "[1,3]\n[4,5]\n");
    assert_eq!(treewise(&["cover", "list", "--limit", "1"], DAY).text(0), "1 3\n");
    assert_eq!(treewise(&["cover", "list", "--limit", "0"], DAY).text(0), "");
    let shown = treewise(&["cover", "list", "--show", "options"], DAY);
    assert_eq!(shown.text(0), "a b x:N\nc x:N\n\na\nb c\n");
    let forced = treewise(&["cover", "solve", "--json", "--force", "5"], DAY);
    assert_eq!(forced.json(0), json!({"options": [4, 5]}));
    assert_eq!(treewise(&["cover", "count", "--json"], DAY).json(0)["count"], "2");
    treewise(&["cover", "solve", "--force", "6"], DAY).refused("numbered from 1 to 5");
}

#[test]
fn no_solution_is_status_one_and_names_its_item() {
    let text = "a b\u{1b}\na\n";
    let proof = treewise(&["cover", "solve", "--json"], text).json(1);
    assert_eq!(proof, json!({"reason": "uncovered", "item": "b\u{1b}"}));
    for (verb, printed) in [("count", "0\n"), ("list", "")] {
        let run = treewise(&["cover", verb], text);
        assert_eq!(run.text(1), printed);
        assert_eq!(run.stderr, "treewise: impossible: no option covers item b\\u{1b}\n");
        assert_eq!(treewise(&["cover", verb, "--shard", "1/2"], text).text(0), printed);
    }
    let clash = treewise(&["cover", "solve", "--json", "--force", "2,1"], DAY).json(1);
    assert_eq!(clash, json!({"reason": "clash", "options": [1, 2], "item": "x"}));
}

#[test]
fn bad_input_is_refused_with_its_line_or_flag() {
    treewise(&["cover", "count"], "a b\na\nc\n").refused("line 3: \"c\" is not among the items");
    treewise(&["cover", "count"], "1 0\n0 1\n").refused("say --format matrix");
    assert_eq!(treewise(&["cover", "list", "--format", "matrix"], "1 0\n0 1\n").text(0), "1 2\n");
    treewise(&["cover", "count", "--batch", "-"], DAY).refused("both be standard input");
}

#[test]
fn shards_of_different_problems_do_not_merge() {
    let part = |shard, force| {
        treewise(&["cover", "count", "--json", "--shard", shard, "--force", force], DAY).stdout
    };
    assert_eq!(treewise(&["merge"], [part("1/2", "1"), part("2/2", "1")].concat()).text(0), "1\n");
    treewise(&["merge"], [part("1/2", "1"), part("2/2", "4")].concat())
        .refused("different problems");
}

#[test]
fn an_endless_search_gives_up_and_its_estimate_says_so() {
    // An odd number of items, to be covered in pairs.
    let mut text = String::from_iter((0..61).map(|item| format!("i{item} ")));
    text.extend((0..61).flat_map(|a| (0..a).map(move |b| format!("\ni{a} i{b}"))));
    for verb in ["solve", "count", "list"] {
        assert_eq!(treewise(&["cover", verb, "--timeout", "0.1"], &text).text(3), "");
    }
    let estimate = treewise(&["cover", "estimate", "--probes", "5", "--json"], &text).json(0);
    let leaves: f64 = (1..=30).map(|pairs| f64::from(2 * pairs)).product();
    assert!((1.0..2.0).contains(&(estimate["nodes"].as_f64().unwrap() / leaves)));
    assert!(estimate["seconds"].as_f64().unwrap() > 1e20);
}
