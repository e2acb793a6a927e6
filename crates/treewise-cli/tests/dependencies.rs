//! Packages, impact, rules, baselines, reductions and schedules.

mod common;

use common::{Run, treewise};
use serde_json::json;

const APP: &str = r#"{"ui.form": ["db.rows", "db.keys"], "ui.menu": ["ui.form", "db.rows"],
    "db.rows": ["db.keys", "util"], "util": ["ui.theme"]}"#;

fn graph(arguments: &str, stdin: &str) -> Run {
    graph_with(arguments, &[], stdin)
}

fn graph_with(arguments: &str, more: &[&str], stdin: &str) -> Run {
    let arguments = ["graph"].into_iter().chain(arguments.split(' ')).chain(more.iter().copied());
    treewise(&Vec::from_iter(arguments), stdin)
}

#[test]
fn answers_about_packages_list_the_edges_behind_them() {
    let cut = graph("cut --group 1", &APP.replace(r#""util"]"#, r#""util", "util.text"]"#));
    assert_eq!(cut.text(0), "util -> ui (1)\n  util -> ui.theme\ncost: 1 (proven cheapest)\n");
    let behind = json!([{"from": "db", "to": "util", "edges": [["db.rows", "util"]]}]);
    assert_eq!(
        graph("path --group 1 --from db --to util --json", APP).json(0),
        json!({"path": ["db", "util"], "length": 1, "behind": behind})
    );
    assert_eq!(graph("order --group 1 --json", APP).json(1)["behind"][1], behind[0]);
    assert_eq!(graph("order --group 1 --exclude *.theme", APP).text(0), "util\ndb\nui\n");
    assert_eq!(graph("layers --only db", APP).text(0), "db.keys\ndb.rows\n");
    graph("order --exclude uitl", APP).refused(r#"did you mean "util""#);
    graph("order --group 0", APP).refused("at least 1");
}

#[test]
fn a_search_starts_at_globs_and_changed_files() {
    assert_eq!(
        graph("bfs --from db.* --from util", APP).text(0),
        "db.rows db.keys util\nui.theme\n"
    );
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("imports.json");
    std::fs::write(&path, APP).unwrap();
    let impact = |arguments, list| graph_with(arguments, &[path.to_str().unwrap()], list);
    let found = impact("bfs --reverse --from-file -", "README.md\nsrc/ui/form.py\n");
    assert_eq!(found.text(0), "ui.form\nui.menu\n");
    assert!(found.stderr.contains("README.md") && found.stderr.contains("src/"));
    assert_eq!(impact("bfs --group 1 --from-file -", "db/keys.py").text(0), "db\nutil\nui\n");
    assert_eq!(impact("bfs --from-file -", "").text(0), "");
    impact("bfs --from-file -", "README.md").refused("no listed file");
    graph("bfs --from-file -", APP).refused("standard input");
}

#[test]
fn all_shortest_paths_follow_their_number() {
    assert_eq!(
        graph("path --all --from ui.menu --to db.keys", APP).text(0),
        "2 shortest paths of length 2\nui.menu -> ui.form -> db.keys\nui.menu -> db.rows -> db.keys\n"
    );
    assert_eq!(
        graph("path --all --from db.rows --to ui.* --json", APP).text(0),
        "{\"count\":1,\"length\":2}\n{\"path\":[\"db.rows\",\"util\",\"ui.theme\"]}\n"
    );
    assert!(graph("path --all --from db.* --to ui.menu", APP).text(1).starts_with("no path"));
}

#[test]
fn rules_fail_on_chains_and_then_only_on_new_ones() {
    let broken = "broken: db must not reach ui\n  chain: db.rows -> util -> ui.theme\n";
    assert_eq!(graph("check --layers ui,db", APP).text(1), broken);
    assert_eq!(graph("check --forbid ui:db --reverse", APP).text(1), broken);
    assert_eq!(graph("check --forbid util:db --json", APP).json(0), json!({"broken": []}));
    graph("check", APP).refused("--layers");
    graph("check --layers ui", APP).refused("two names");

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("known");
    let known = |arguments, stdin| graph_with(arguments, &[path.to_str().unwrap()], stdin);
    known("check --layers ui,db --save-baseline", APP).text(0);
    assert_eq!(known("check --layers ui,db --baseline", APP).text(0), "no newly broken rules\n");
    let worse = APP.replace(r#"["ui.theme"]"#, r#"["ui.theme", "ui.form"]"#);
    assert!(
        known("check --layers ui,db --baseline", &worse)
            .text(1)
            .contains("remove: util -> ui.form")
    );
    known("cycles --baseline", APP).refused("baseline of forbidden chains");
    known("cycles --save-baseline", APP).refused("not replaced");
}

#[test]
fn a_failed_export_neither_passes_nor_empties_a_baseline() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("known");
    let name = path.to_str().unwrap();
    graph_with("cycles --save-baseline", &[name], "a b\nb a").text(0);
    let saved = std::fs::read(&path).unwrap();
    let both = [name, "--save-baseline", name];
    graph_with("cycles --format pairs --baseline", &both, "Permission denied")
        .refused("shares no node");
    graph_with("cycles --save-baseline", &[name], "").refused("no graph");
    assert_eq!(std::fs::read(&path).unwrap(), saved);
    let found = graph_with("cycles --baseline", &[name], "a b\nb a\nb c\nb d\nc e\nd e\ne a");
    assert!(found.text(1).starts_with("remove: e -> a\ncycle: "));
}

#[test]
fn a_reduction_reads_back_in_each_form() {
    let input = "digraph { \"a b\" -> \"c\\\"d\" -> node_1; \"a b\" -> node_1; \"alone\\\\\" }";
    let edges = json!({"edges": [["a b", "c\"d"], ["c\"d", "node_1"]]});
    assert_eq!(graph("reduce --json", input).json(0), edges);
    let dot = graph("reduce --dot", input);
    assert_eq!(graph("reduce --json", dot.text(0)).json(0), edges);
    assert_eq!(graph("order", dot.text(0)).stdout, graph("order", input).stdout);
    assert_eq!(graph("reduce", "a b\nb c\na c").text(0), "a b\nb c\n");
    let odd = json!({"edges": [["#", "a:"], ["a:", "->"], ["->", "b c"]]});
    assert_eq!(graph("reduce --json", graph("reduce", &odd.to_string()).text(0)).json(0), odd);
    graph("reduce --undirected", "a b").refused("arrows");
}

#[test]
fn json_keeps_every_digit_of_a_length() {
    for weight in ["49854061449806448911", "0.12345678901234567890123"] {
        let table = format!("source,target,weight\na,b,{weight}\n");
        for verb in ["path --from a --to b --json", "critical --json"] {
            assert!(graph(verb, &table).text(0).contains(&format!("\"length\":{weight}")));
        }
        let cut = graph("cut --json", &table.replace("a,b", "a,a"));
        assert!(cut.text(0).contains(&format!("\"cost\":{weight},")));
    }
}

#[test]
fn durations_follow_their_tasks_into_packages() {
    let tasks = "task,days,depends on\nx.a,9,\nb.a,2,\nb.b,0.5,b.a\nc.a,1,b.b\n";
    assert_eq!(graph("critical --json", tasks).json(0)["path"], json!(["x.a"]));
    let found = graph("critical --exclude x --group 1 --json", tasks).json(0);
    assert_eq!((&found["path"], &found["length"]), (&json!(["b", "c"]), &json!(3.5)));
    assert_eq!(found["tasks"][1], json!({"task": "c", "start": 2.5, "finish": 3.5, "slack": 0}));
    assert_eq!(found["behind"][0]["edges"], json!([["c.a", "b.b"]]));
    assert_eq!(graph("critical --json", "a b\nb a").json(1), json!({"cycle": ["a", "b"]}));
}
