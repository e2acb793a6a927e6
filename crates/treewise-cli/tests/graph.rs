//! `graph` (apart from its routes) and `tsort`.

mod common;

use common::{Run, treewise};
use serde_json::json;

fn graph(arguments: &str, stdin: &str) -> Run {
    treewise(&["graph"].into_iter().chain(arguments.split(' ')).collect::<Vec<_>>(), stdin)
}

const DIAMOND: &str = "0 1 0 2 1 3 2 3";

#[test]
fn every_verb_answers_in_text_and_json() {
    for (verb, text, value) in [
        ("order", "0\n1\n2\n3\n", json!({"order": ["0", "1", "2", "3"]})),
        ("layers --reverse", "3\n1 2\n0\n", json!({"layers": [["3"], ["1", "2"], ["0"]]})),
        ("cycles", "no cycles\n", json!({"groups": []})),
        ("components --undirected", "0 1 2 3\n", json!({"components": [["0", "1", "2", "3"]]})),
        (
            "dfs",
            "preorder:  0 1 3 2\npostorder: 3 1 2 0\n",
            json!({"preorder": ["0", "1", "3", "2"], "postorder": ["3", "1", "2", "0"]}),
        ),
        ("bfs --from 1 --reverse", "1\n0\n", json!({"levels": [["1"], ["0"]]})),
        (
            "path --from 0 --to 3",
            "0 -> 1 -> 3\nlength: 2\n",
            json!({"path": ["0", "1", "3"], "length": 2}),
        ),
        (
            "path --from 3 --to 2 --reverse",
            "2 -> 3\nlength: 1\n",
            json!({"path": ["2", "3"], "length": 1}),
        ),
    ] {
        assert_eq!(graph(verb, DIAMOND).text(0), text);
        assert_eq!(graph(&format!("{verb} --json"), DIAMOND).json(0), value);
    }
    assert_eq!(graph("order --smallest-first", "10 1 9 1").text(0), "9\n10\n1\n");
    assert_eq!(
        graph("dfs --events", "a b b a").text(0),
        "discover a\ntree a b\ndiscover b\nback b a\nfinish b\nfinish a\n"
    );
    assert_eq!(graph("order", r#"{"a\nb": ["c d"]}"#).text(0), "c d\n\"a\\nb\"\n");
    assert_eq!(graph("layers", "from,to\nx y,z").text(0), "\"x y\"\nz\n");
}

#[test]
fn a_no_has_its_proof_and_status_one() {
    let ring = r#"{"a": ["b"], "b": ["c"], "c": ["a"]}"#;
    for verb in ["order", "order --reverse", "order --smallest-first", "layers"] {
        assert_eq!(
            graph(&format!("{verb} --json"), ring).json(1),
            json!({"cycle": ["a", "b", "c"]})
        );
    }
    let groups = json!({"groups": [{"nodes": ["2", "3"], "cycle": ["2", "3"]}]});
    assert_eq!(graph("cycles --json", "0 1 2 3 3 2").json(1), groups);
    let none = json!({"path": null, "reachable": ["1", "3"]});
    assert_eq!(graph("path --from 1 --to 2 --json", DIAMOND).json(1), none);
}

#[test]
fn bad_input_and_a_spent_budget_are_no_answer() {
    graph("cycles", "a b\nb -> a").refused("standard input: line 2");
    graph("cycles no-such-file", "").refused("no-such-file");
    graph("bfs --from Lib", "app libc").refused("did you mean \"libc\"");
    graph("order --format xml", "").refused("use one of pairs");
    graph("order", "graph { a -- b }").refused("undirected");
    assert_eq!(graph("cycles --timeout 0", "a b b a").text(3), "");
    assert!(graph("cycles", "").stderr.contains("the graph is empty"));
}

#[test]
fn the_extension_and_the_options_reach_the_reader() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("grid.CSV");
    std::fs::write(&file, "a,b c\n").unwrap();
    assert_eq!(treewise(&["graph", "order", file.to_str().unwrap()], "").text(0), "a\nb c\n");
    let roads = "x,y,km,toll,kind\na,b,0.1,9,\nb,c,0.2,9,\na,c,5,1,ferry\n";
    for (options, length) in
        [("", 0.3), (" --weight toll", 1.0), (" --unweighted --drop ferry", 2.0)]
    {
        let found = graph(&format!("path --json --from a --to c --columns x,y{options}"), roads);
        assert_eq!(found.json(0)["length"].as_f64(), Some(length));
    }
}

#[test]
fn a_baseline_fails_only_new_cycles_and_replaces_only_a_baseline() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("known");
    let cycles = |options: &[&str], stdin| {
        let options = options.iter().flat_map(|option| [option, file.to_str().unwrap()]);
        treewise(&["graph", "cycles"].into_iter().chain(options).collect::<Vec<_>>(), stdin)
    };
    let (known, worse) = ("a b b a b c c b", "a b b a b c c b c a");
    cycles(&["--baseline"], known).refused("known");
    cycles(&["--save-baseline"], known).text(0);
    assert_eq!(cycles(&["--baseline"], "c b b c x c").text(0), "no new cycles\n");
    cycles(&["--baseline", "--save-baseline"], "").refused("no graph");
    for options in [&["--baseline", "--save-baseline"][..], &["--baseline"]] {
        assert_eq!(
            cycles(options, worse).text(1),
            "remove: c -> a\ncycle: a -> b -> c -> a\n  new: c -> a\n"
        );
    }
    cycles(&["--baseline", "--save-baseline"], "a b b a").text(0);
    cycles(&["--baseline"], known).text(1);
    std::fs::write(&file, "digraph {}").unwrap();
    cycles(&["--save-baseline"], known).refused("not a baseline");
    assert_eq!(std::fs::read(&file).unwrap(), b"digraph {}");
}

#[test]
fn every_verb_explains_and_draws_with_names_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let picture = folder.path().join("out.svg");
    for verb in ["order", "layers", "cycles", "dfs", "bfs", "path --from a --to <b>&"] {
        let mut arguments: Vec<_> = ["graph"].into_iter().chain(verb.split(' ')).collect();
        let answer = treewise(&arguments, "a <b>&").stdout;
        arguments.extend(["--explain", "--picture", picture.to_str().unwrap()]);
        let explained = treewise(&arguments, "a <b>&");
        assert!(explained.text(0).contains("\n2. ") && explained.stdout.ends_with(&answer));
        assert!(std::fs::read_to_string(&picture).unwrap().contains("&lt;b&gt;&amp;"));
    }
}

#[test]
fn tsort_has_the_messages_and_statuses_of_gnu_and_posix() {
    assert_eq!(treewise(&["tsort"], b"b \xff\x1b a \xff\x1b").stdout, b"a\nb\n\xff\x1b\n");
    let looped = treewise(&["tsort", "-"], "p q q r r q r s");
    assert_eq!(looped.text(1), "p\nq\nr\ns\n");
    assert_eq!(looped.stderr, "tsort: -: input contains a loop:\ntsort: q\ntsort: r\n");
    let odd = treewise(&["tsort"], "a b c");
    assert_eq!(
        (odd.text(1), &*odd.stderr),
        ("", "tsort: -: input contains an odd number of tokens\n")
    );
    for arguments in [&["tsort", "no-such-file"][..], &["tsort", "a", "b"], &["tsort", "-x"]] {
        assert_eq!(treewise(arguments, "").text(1), "");
    }
    for (loops, status) in [(0, 0), (3, 3), (256, 124)] {
        let pairs: String = (0..loops).map(|n| format!("a{n} b{n} b{n} a{n}\n")).collect();
        assert_eq!(treewise(&["tsort", "-w"], pairs).status, status);
    }
}

#[cfg(unix)]
#[test]
fn linked_as_tsort_it_is_tsort() {
    let folder = tempfile::tempdir().unwrap();
    let link = folder.path().join("tsort");
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_treewise"), &link).unwrap();
    let run =
        |arguments: &[&str]| common::run(std::process::Command::new(&link).args(arguments), "b a");
    assert_eq!(run(&[]).text(0), "b\na\n");
    assert!(run(&["--version"]).text(0).contains(env!("CARGO_PKG_VERSION")));
}
