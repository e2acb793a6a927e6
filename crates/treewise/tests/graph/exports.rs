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
fn npm_and_its_bills_of_materials_agree() {
    let sorted = |name, options: &ReadOptions| {
        let all = edges(&read_with(&export(name), options).unwrap());
        let mut all: Vec<_> = all.split(' ').collect();
        all.sort_unstable();
        all.join(" ")
    };
    let dev = ReadOptions { dev_dependencies: true, ..ReadOptions::default() };
    let needed = "app>plugin app>util@2.0.0 app>web plugin>util@2.0.0 web>util@1.0.0";
    for name in ["npm-lock-3.json", "cyclonedx.json", "spdx.json"] {
        assert_eq!(sorted(name, &dev), format!("app>fast app>lint {needed}"), "{name}");
        assert_eq!(sorted(name, &dropping("optional")), needed, "{name}");
        assert!(ordered(&read(&export(name))).ends_with("|app"));
    }
    assert!(read(&export("npm-lock-3.json")).summary().ends_with("6 edges, 1 dev edge left out"));
    // The nested copy is the one that Node finds.
    assert_eq!(edges(&read(&export("npm-lock-1.json"))), "web>util@file:../../../util-1.0.0.tgz");
}

#[test]
fn the_lock_files_of_cargo_and_uv_are_told_apart() {
    assert_eq!(
        edges(&read(&export("cargo-lock.toml"))),
        "app>engine app>util@2.0.0 engine>util@1.0.0"
    );
    assert_eq!(edges(&read(&export("uv.lock"))), "app>core app>plot plot>core");
    let options = ReadOptions { dev_dependencies: true, ..dropping("optional") };
    assert_eq!(
        edges(&read_with(&export("uv.lock"), &options).unwrap()),
        "app>core app>lint plot>core"
    );
}

#[test]
fn dependency_cruiser_gives_one_graph_as_json_and_as_mermaid() {
    for name in ["depcruise.json", "depcruise.mmd"] {
        assert_eq!(edges(&read(&export(name))), "api.js>db.js api.js>lazy.js db.js>api.js");
    }
    let eager = read_with(&export("depcruise.json"), &dropping("dynamic")).unwrap();
    assert_eq!(edges(&eager), "api.js>db.js db.js>api.js");
}

#[test]
fn an_export_without_its_graph_or_of_an_unknown_version_is_refused() {
    for (name, from, to, cause) in [
        ("cyclonedx.json", "\"dependencies\"", "\"other\"", "not what depends on what"),
        ("cyclonedx.json", "\"bom-ref\":\"web", "\"bom-ref\":\"www", "not among the packages"),
        ("spdx.json", "\"relationships\"", "\"other\"", "not what depends on what"),
        ("npm-lock-3.json", "Version\": 3", "Version\": 4", "version 4"),
        ("npm-lock-3.json", "node_modules/plugin", "node_modules/other", "\"plugin\" is not among"),
        ("uv.lock", "version = 1\n", "version = 2\n", "version 2"),
    ] {
        let error =
            read_with(&export(name).replace(from, to), &ReadOptions::default()).unwrap_err();
        assert!(error.to_string().contains(cause), "{name}: {error}");
    }
}

#[test]
fn the_merged_nodes_of_bazel_are_split_and_the_modules_of_maven_joined() {
    let bazel = "digraph mygraph {\n  node [shape=box];\n  \"//:a\" -> \"//:b.cc\\n//:b.h\"\n}";
    assert_eq!(edges(&read(bazel)), "//:a>//:b.cc //:a>//:b.h");
    let maven = "digraph \"t:core:jar:1\" { \n\t\"t:core:jar:1\" -> \"j:unit:jar:4:test\" ; \n } \
                 digraph \"t:app:jar:1\" { \n\t\"t:app:jar:1\" -> \"t:core:jar:1:compile\" ; \n } ";
    assert_eq!(ordered(&read(maven)), "t:app:jar:1|t:core:jar:1|j:unit:jar:4");
}

#[test]
fn graphml_has_defaults_nested_graphs_and_edges_of_either_kind() {
    let file = read(GRAPHML);
    assert_eq!(edges(&file), "R&D>n1::n0=2.5 n1::n0>n1=7 n1>n1::n0=7");
    assert!(file.mixed && file.weights_from.as_deref() == Some("length"));
    for (from, to, cause) in
        [("\"n1\" directed", "\"n2\" directed", "not among"), ("</graphml>", "", "ends early")]
    {
        let error = read_with(&GRAPHML.replace(from, to), &ReadOptions::default()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

const GRAPHML: &str = r#"<graphml>
<key id="k" for="edge" attr.name="length"><default>7</default></key>
<key id="y" for="node" yfiles.type="nodegraphics"/>
<graph edgedefault="directed">
<node id="n0"><data key="y"><y:Shape><y:Fill/> <y:NodeLabel>R&amp;D</y:NodeLabel></y:Shape></data></node>
<edge source="n0" target="n1::n0"><data key="k"> 2.5 </data></edge>
<node id="n1"><graph edgedefault="directed"><node id="n1::n0"/></graph></node>
<edge source="n1::n0" target="n1" directed="false"/>
</graph></graphml>"#;

#[test]
fn bytes_may_be_gzip_or_latin1_and_other_formats_are_named() {
    let read = |bytes: &[u8]| graph::read(bytes, &ReadOptions::default(), &Control::new());
    let mut packer = flate2::write::GzEncoder::new(vec![], flate2::Compression::fast());
    std::io::Write::write_all(&mut packer, b"a b\n").unwrap();
    let packed = packer.finish().unwrap();
    assert_eq!(edges(&read(&packed.repeat(2)).unwrap()), "a>b a>b");
    assert_eq!(edges(&read(b"digraph { charset=latin1; caf\xe9 -> b }").unwrap()), "café>b");
    for (bytes, cause) in [
        (&packed[..packed.len() - 3], "gzip file is damaged"),
        (b"digraph { caf\xe9 -> b }", "UTF-8"),
        (b"PK\x03\x04", "Excel"),
    ] {
        assert!(read(bytes).unwrap_err().to_string().contains(cause));
    }
}

#[test]
fn damaged_files_are_read_or_refused_with_a_place() {
    let exported = [
        "cargo-no-deps.json",
        "apt.dot",
        "cmake.dot",
        "madge.json",
        "pipdeptree.json",
        "gcc.d",
        "npm-lock-3.json",
        "uv.lock",
        "cargo-lock.toml",
        "depcruise.mmd",
    ];
    let typed = [
        "a b\nb c\n# note\n",
        "a b 1.5\nb c 2\n",
        "Title\nfrom;to;cost\n\"a\";b;1,5\nb; c ;2\n",
        "a,b\nb,c\n",
        "a -> b, c\nb -> c\n",
        ",a,b\na,0,1\nb,2,0\n",
        GRAPHML,
        crate::dot::EVERYTHING,
    ];
    let mut random = Random::new(0);
    for sample in exported.map(export).into_iter().chain(typed.map(String::from)) {
        for round in 0..600 {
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
