//! Every graph reader, baselines and tsort. The last byte picks the format and the options.

#![no_main]

use std::collections::HashSet;

use treewise::Control;
use treewise::graph::{self, Baseline, DotNames, ReadOptions, Weights};

const FORMATS: &str = "pairs tsort adjacency matrix csv dot graphml mermaid json cargo cargo-lock \
    npm uv pipdeptree depcruise cyclonedx spdx make go";

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let control = Control::new();
    let Some((&choice, rest)) = data.split_last() else { return };
    let chosen = ReadOptions {
        format: FORMATS.split(' ').nth(usize::from(choice % 32)).map(|name| name.parse().unwrap()),
        undirected: choice & 32 != 0,
        dot_names: if choice & 32 != 0 { DotNames::Label } else { DotNames::Auto },
        weights: if choice & 64 != 0 { Weights::Ignored } else { Weights::Usual },
        columns: (choice >= 224).then(|| ["2".into(), "1".into()]),
        durations: choice & 128 != 0,
        dev_dependencies: true,
        ..ReadOptions::default()
    };
    for (bytes, options) in [(data, ReadOptions::default()), (rest, chosen)] {
        if let Ok(named) = graph::read(bytes, &options, &control) {
            assert_eq!(named.names.iter().collect::<HashSet<_>>().len(), named.graph.node_count());
            let saved = Baseline::of(&named.graph, &named.names);
            assert_eq!(Baseline::parse(saved.to_string().as_bytes()).unwrap(), saved);
            let _ = Baseline::parse(&[saved.to_string().as_bytes(), data].concat());
        }
    }
    let _ = graph::tsort(data, &control);
});
