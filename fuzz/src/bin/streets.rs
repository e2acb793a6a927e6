//! Street files, and walks over them with all their outputs.

#![no_main]

use treewise::Control;
use treewise::graph::postman::{self, End, Options, Postman, Way};
use treewise::graph::streets::{self, RouteFormat};
use treewise::graph::{ReadOptions, explain};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (control, choice) = (Control::new().max_nodes(20_000), data.len());
    let Ok(streets) = streets::read(data, &ReadOptions::default(), &control) else { return };
    let last = (streets.graph.node_count() as u32).saturating_sub(1);
    let end = [End::Start, End::At(last), End::Anywhere][choice % 3];
    let start = (end != End::Start).then_some(0);
    let options = Options { start, end, both_ways: choice % 5 == 0, reachable: choice % 2 == 0 };
    let network = streets.network();
    let Ok(found) = postman::route(&network, &options, &control) else { return };
    if choice % 7 == 0 {
        let _ = explain::route(&streets, &options, &found, &control).map(|told| told.svg());
    }
    let Postman::Walk(walk) = found else { return };
    assert!(options.reachable || walk.left_out.is_empty());
    for (&edge, step) in walk.edges.iter().zip(walk.walk.windows(2)) {
        let ([from, to], way) = (streets.graph.ends()[edge as usize], network.way(edge));
        let is_along = step == [from, to] && matches!(way, Way::Forward | Way::Both);
        assert!(is_along || (step == [to, from] && matches!(way, Way::Backward | Way::Both)));
    }
    streets.turns(&walk).iter().for_each(|leg| drop(leg.to_string()));
    let _ = [RouteFormat::Gpx, RouteFormat::GeoJson].map(|format| streets.export(&walk, format));
});
