//! Exact cover problems, as DLX text and as matrices, and batches of forced options.

#![no_main]

use treewise::Control;
use treewise::cover::{Format, Outcome, Problem, ReadOptions, read_batch};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    for (format, secondary) in [(None, 0), (Some(Format::Dlx), 0), (Some(Format::Matrix), 1)] {
        let Ok(problem) = Problem::parse(data, ReadOptions { format, secondary }) else { continue };
        let search = problem.search().alone();
        let budget = || Control::new().max_nodes(2000);
        let observed = search.observe(None, &mut treewise::Unobserved, &budget());
        if let (Ok(observed), Ok(counted)) = (observed, search.count(&budget())) {
            assert_eq!(observed, counted);
        }
        if let Ok(Outcome::Solved { options }) = search.solve(&budget()) {
            let items = options.iter().flat_map(|&option| problem.matrix().option(option));
            let mut items: Vec<_> = items.map(|(item, _)| item as usize).collect();
            items.retain(|&item| item < problem.primary_count());
            items.sort_unstable();
            assert!(items.into_iter().eq(0..problem.primary_count()));
            options.iter().for_each(|&option| drop(problem.option_text(option)));
        }
    }
    assert!(read_batch(data, 9).unwrap_or_default().concat().iter().all(|&option| option < 9));
});
