//! Globs, rules, lists of changed files and baselines of rules. The first line is the pattern, and
//! each other line a name.

#![no_main]

use treewise::Control;
use treewise::graph::{self, Baseline, Graph, Merge, Names, Rule};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (pattern, lines) = text.split_once('\n').unwrap_or((text, ""));
    let names = Names::from_iter(std::collections::BTreeSet::from_iter(lines.lines().take(40)));
    let nodes = names.iter().len() as u32;
    let ends = (0..nodes).flat_map(|node| [[node, (node + 1) % nodes], [node, node / 2]]);
    let (graph, control) =
        (Graph::directed(nodes as usize, ends.collect()).unwrap(), Control::new());

    let _ = (names.select(&[pattern]), names.of_files(text));
    let _ = graph::filter(&graph, &names, &[pattern], &[pattern]);
    let packages = graph::group(&graph, &names, 1 + text.len() % 3, Merge::Sum).unwrap();
    for (name, &package) in names.iter().zip(&packages.package_of) {
        assert!(name.starts_with(&packages.names[package]));
    }
    for rule in Rule::forbid(pattern, &names).into_iter().chain([Rule::layers(pattern.split(','))])
    {
        let rules = [rule];
        let Ok(saved) = Baseline::of_rules(&graph, &names, &rules, &control) else { continue };
        let read = Baseline::parse(saved.to_string().as_bytes()).unwrap();
        assert_eq!(read.new_violations(&graph, &names, &rules, &control).unwrap().broken, []);
    }
});
