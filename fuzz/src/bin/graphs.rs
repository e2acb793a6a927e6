//! The other graph readers, baselines and tsort.

#![no_main]

use treewise::Control;
use treewise::graph::{self, Baseline, Format, ReadOptions};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let control = Control::new();
    for format in [Format::Pairs, Format::Csv, Format::Json, Format::Make, Format::Go]
        .map(Some)
        .into_iter()
        .chain([None])
    {
        if let Ok(named) =
            graph::read(data, &ReadOptions { format, ..Default::default() }, &control)
        {
            let saved = Baseline::of(&named.graph, &named.names);
            assert_eq!(Baseline::parse(saved.to_string().as_bytes()).unwrap(), saved);
            let _ = Baseline::parse(&[saved.to_string().as_bytes(), data].concat());
        }
    }
    let _ = graph::tsort(data, &control);
});
