//! Globs, packages and changed files.

use treewise::Control;
use treewise::graph::{self, Merge, Names, Node, Rule};

use crate::directed;

fn spelled(names: &Names, nodes: &[Node]) -> String {
    Vec::from_iter(nodes.iter().map(|&node| &names[node])).join(" ")
}

#[test]
fn a_package_is_the_first_parts_of_a_name() {
    for (name, depth, package) in [
        ("app.db.rows", 2, "app.db"),
        ("app.db", 3, "app.db"),
        ("app::db::rows", 2, "app::db"),
        ("src/db/rows.js", 2, "src/db"),
        ("src/rows.test.js", 2, "src/rows.test.js"),
        ("github.com/me/tool", 1, "github.com"),
        ("../lib/a/b.h", 1, "../lib"),
        ("/usr/include/a.h", 1, "/usr"),
        ("//app/db:rows", 2, "//app/db"),
        (".hidden.a", 1, ".hidden"),
        ("a:::b", 1, "a"),
        ("树.叶", 1, "树"),
    ] {
        let found = graph::group(&directed(1, &[]), &Names::from_iter([name]), depth, Merge::Sum);
        assert_eq!(&found.unwrap().names[0], package);
    }
}

#[test]
fn an_edge_between_packages_is_weighed_by_those_behind_it() {
    let names = Names::from_iter(["a.x", "a.y", "b.x"]);
    let weights = ["9", "0.5", "2", "4"].map(|text| text.parse().unwrap());
    let graph = directed(3, &[[0, 1], [0, 2], [1, 2], [2, 0]]).with_weights(&weights).unwrap();
    for (merge, weight) in [(Merge::Sum, "2.5"), (Merge::Lightest, "0.5"), (Merge::Heaviest, "2")] {
        let packages = graph::group(&graph, &names, 1, merge).unwrap();
        assert_eq!(packages.graph.ends(), [[0, 1], [1, 0]]);
        assert_eq!(packages.graph.weight(packages.graph.units(0)).to_string(), weight);
        assert_eq!((packages.behind([0, 1]), packages.behind([1, 0])), (&[1, 2][..], &[3][..]));
    }
    let kept = graph::filter(&graph, &names, &["a", "*.x"], &["a.x"]).unwrap();
    assert_eq!(
        (kept.nodes, kept.graph.ends(), kept.graph.units(0)),
        (vec![1, 2], &[[0, 1]][..], 2)
    );
}

#[test]
fn an_exact_name_wins_over_a_glob_and_no_match_suggests_names() {
    let names = Names::from_iter(["[id].js", "i.js", "app.db.rows", "app.db.keys", "src/a/b.js"]);
    let select = |patterns: &[&str]| match names.select(patterns) {
        Ok(nodes) => spelled(&names, &nodes),
        Err(error) => error.to_string(),
    };
    assert_eq!(select(&["[id].js"]), "[id].js");
    assert_eq!(select(&["[ij].js", "app.db.keys", "app.**"]), "i.js app.db.keys app.db.rows");
    assert_eq!(select(&["src/**/*.js"]), "src/a/b.js");
    assert!(select(&["app.db.rwos"]).contains(r#"did you mean "app.db.rows""#));
    assert!(select(&["app.db"]).contains(r#"did you mean "app.db.*""#));
    assert_eq!(select(&["*.py"]), r#"no node matches "*.py""#);
}

#[test]
fn changed_files_are_found_as_paths_and_as_modules() {
    let names = Names::from_iter([
        "app",
        "app.db",
        "ui/café.js",
        "./b.h",
        "/home/me/lib/c.h",
        "x/index.js",
    ]);
    let list = "src/app/__init__.py\r\napp/db.py\n\n\"web/ui/caf\\303\\251.js\"\nb.h\0lib/c.h\nindex.js\nb.h";
    let found = names.of_files(list).unwrap();
    assert_eq!((found.nodes, found.unknown), (vec![0, 1, 2, 3, 4], vec!["index.js".to_owned()]));
    assert_eq!(found.roots, ["src/", "web/"]);
    assert!(names.of_files("README.md").unwrap_err().to_string().contains("README.md"));
    assert_eq!(names.of_files("\n").unwrap().nodes, [0; 0]);
}

#[test]
fn a_node_belongs_to_the_closest_name_of_a_rule() {
    let names = Names::from_iter(["app.ui", "app.db.rows", "//a:b", "//c:d", "m::x", "n::y"]);
    let graph = directed(6, &[[0, 1], [2, 3], [4, 5]]);
    let check = |text: &str| {
        let found = graph::check(&graph, &names, &[Rule::forbid(text, &names)?], &Control::new())?;
        Ok::<_, treewise::Error>(found.broken.first().map(|broken| spelled(&names, &broken.chain)))
    };
    for text in ["app:app.db", "app.*:app.db", "*:app.db.rows", "*.ui : *.db"] {
        assert_eq!(check(text).unwrap().unwrap(), "app.ui app.db.rows");
    }
    assert_eq!(check("app.db:app").unwrap(), None);
    assert_eq!(check("//a:b://c:d").unwrap().unwrap(), "//a:b //c:d");
    assert_eq!(check("m::x:n::y").unwrap().unwrap(), "m::x n::y");
    for (text, cause) in [
        ("app:app", "both cover"),
        ("m::x", "not FROM:TO"),
        ("app.bd:app.ui", r#"did you mean "app.db""#),
        ("app.db:app.db.rows", "belongs to other names"),
    ] {
        assert!(check(text).unwrap_err().to_string().contains(cause), "{text}");
    }
}
