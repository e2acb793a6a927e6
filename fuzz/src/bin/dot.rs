//! The DOT reader, and the names that it gives.

#![no_main]

use std::collections::HashSet;

use treewise::Control;
use treewise::graph::{self, Format, ReadOptions};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let options = ReadOptions { format: Some(Format::Dot), ..Default::default() };
    if let Ok(named) = graph::read(data, &options, &Control::new()) {
        assert_eq!(named.names.iter().collect::<HashSet<_>>().len(), named.graph.node_count());
    }
});
