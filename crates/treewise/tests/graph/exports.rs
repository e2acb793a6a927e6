//! Each file in `exports/` is what its tool printed for a toy project.

use treewise::graph::{self, DotNames, Format, ReadOptions};
use treewise::{Control, Random};

use crate::{dropping, edges, mutated, ordered, read, read_with};

fn export(name: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/graph/exports");
    std::fs::read_to_string(format!("{folder}/{name}")).unwrap()
}

#[test]
fn cargo_keeps_versions_apart_and_allows_cycles_through_dev_dependencies() {
    for name in ["cargo.json", "cargo-no-deps.json"] {
        let dev = ReadOptions { dev_dependencies: true, ..ReadOptions::default() };
        assert_eq!(ordered(&read_with(&export(name), &dev).unwrap()), "cycle app|kit");
    }
    let metadata = export("cargo.json");
    assert_eq!(ordered(&read(&metadata)), "util@1.0.0|util@2.0.0|engine|app|kit");
    let without_build = read_with(&metadata, &dropping("build")).unwrap();
    assert_eq!(edges(&without_build), "app>engine app>util@2.0.0 kit>app");
    assert!(read_with(&metadata, &dropping("biuld")).is_err());
    assert_eq!(edges(&read(&export("cargo-no-deps.json"))), "app>engine app>util kit>app");
}

#[test]
fn the_conflicts_of_apt_can_be_dropped() {
    assert_eq!(ordered(&read(&export("apt.dot"))), "cycle editor|libtext");
    let dependencies = read_with(&export("apt.dot"), &dropping("color=springgreen")).unwrap();
    assert_eq!(ordered(&dependencies), "editor|libtext|libbase");
}

#[test]
fn terraform_has_its_edges_inside_a_subgraph() {
    let plan = export("terraform.dot");
    assert_eq!(read(&plan).graph.edge_count(), 5);
    let cyclic =
        plan.replace("-> \"[root] var.name\"", "-> \"[root] terraform_data.server (expand)\"");
    let cycle =
        "cycle [root] terraform_data.network (expand)|[root] terraform_data.server (expand)";
    assert_eq!(ordered(&read(&cyclic)), cycle);
}

#[test]
fn cmake_has_its_names_in_labels_and_a_legend() {
    let file = read(&export("cmake.dot"));
    assert_eq!((edges(&file).as_str(), file.graph.node_count()), ("app>m net>core app>net", 4));
    let by_id = ReadOptions { dot_names: DotNames::Id, ..ReadOptions::default() };
    assert!(edges(&read_with(&export("cmake.dot"), &by_id).unwrap()).starts_with("node0>node1 "));
}

#[test]
fn the_repeated_labels_of_ninja_stay_different_nodes() {
    let plain = export("ninja.dot");
    let repeated =
        read(&plain.replace("C_COMPILER__net_", "cc").replace("C_COMPILER__core_", "cc"));
    assert_eq!(repeated.graph.ends(), read(&plain).graph.ends());
    assert!(repeated.names.find("cc").is_ok() && repeated.names.find("cc #2").is_ok());
    assert!(ordered(&repeated).ends_with("|app"));
}

#[test]
fn madge_and_pipdeptree_have_their_own_shapes() {
    assert_eq!(ordered(&read(&export("madge.json"))), "cycle api.js|db.js");
    for name in ["pipdeptree.json", "pipdeptree-tree.json"] {
        let file = read(&export(name));
        assert_eq!(
            edges(&file),
            "toy-app>toy-core toy-app>toy-web toy-web>absent toy-web>toy-core"
        );
        assert_eq!(ordered(&file), "toy-core|absent|toy-web|toy-app");
    }
    let spelled_apart = export("pipdeptree.json").replacen("toy-core", "Toy.Core", 1);
    assert_eq!(read(&spelled_apart).graph.node_count(), 4);
}

#[test]
fn go_lists_the_dependent_first() {
    let modules = export("go-mod-graph.txt");
    let order =
        "toolchain@go1.21|go@1.21|example.com/core@v0.3.0|example.com/web@v1.0.0|example.com/app";
    assert_eq!(ordered(&read(&modules)), order);
    let as_pairs = ReadOptions { format: Some(Format::Pairs), ..ReadOptions::default() };
    assert!(ordered(&read_with(&modules, &as_pairs).unwrap()).starts_with("example.com/app|"));
}

#[test]
fn a_depfile_escapes_its_names() {
    let headers = "my util.h|cost$.h|a#b.h|a_rather_long_header_name_that_forces_a_line_break.h";
    for depfile in [export("gcc.d"), export("gcc.d").replace('\n', "\r\n")] {
        assert_eq!(ordered(&read(&depfile)), format!("main.c|{headers}|main.o"));
    }
}

#[test]
fn damaged_files_are_read_or_refused_with_a_place() {
    let exported =
        ["cargo-no-deps.json", "apt.dot", "cmake.dot", "madge.json", "pipdeptree.json", "gcc.d"];
    let typed = [
        "a b\nb c\n# note\n",
        "a b 1.5\nb c 2\n",
        "Title\nfrom;to;cost\n\"a\";b;1,5\nb; c ;2\n",
        "a,b\nb,c\n",
        crate::dot::EVERYTHING,
    ];
    let mut random = Random::new(0);
    for sample in exported.map(export).into_iter().chain(typed.map(String::from)) {
        for round in 0..1500 {
            let forced =
                ["pairs", "csv", "dot", "json", "make", "adjacency", "matrix"].get(round % 20);
            let options = ReadOptions {
                format: forced.map(|name| name.parse().unwrap()),
                ..ReadOptions::default()
            };
            match graph::read(&mutated(&mut random, sample.as_bytes()), &options, &Control::new()) {
                Ok(file) => assert_eq!(file.names.iter().len(), file.graph.node_count()),
                Err(error) => assert!(error.to_string().starts_with("line "), "{error}"),
            }
        }
    }
}
