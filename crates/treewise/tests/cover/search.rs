use std::sync::{Arc, Mutex};
use std::time::Duration;

use treewise::control::Stop;
use treewise::cover::{Obstacle, Outcome, Problem, Step};
use treewise::shard::{self, Shard};
use treewise::simd::Simd;
use treewise::{Control, Error, Random};

use crate::sample::Sample;

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

#[test]
fn small_problems_agree_with_the_definition() {
    let (mut random, control, mut solved) = (Random::new(1), Control::new(), 0);
    for _ in 0..1500 {
        let sizes = [6, 4, 11, 3].map(|most| random.below(most));
        let sample = Sample::random(&mut random, sizes, [0..=2, 0..=2], 9);
        let forced = Vec::from_iter((0..sizes[2]).filter(|_| random.below(9) == 0));
        let search = sample.problem().search().force(forced.clone()).unwrap();
        let mut found: Vec<_> = search.solutions().collect();
        assert_eq!(search.count(&control).unwrap(), found.len() as u64);
        match search.solve(&control).unwrap() {
            Outcome::Solved { options } => assert_eq!(options, found[0]),
            Outcome::Impossible(obstacle) => {
                assert!(found.is_empty());
                let has =
                    |option: usize, item| sample.options[option].iter().any(|at| at.0 == item);
                let is_out = |option| forced.iter().any(|&other| sample.clash(option, other));
                assert!(match obstacle {
                    Obstacle::Uncovered { item } => !(0..sizes[2]).any(|at| has(at, item)),
                    Obstacle::Blocked { item } =>
                        (0..sizes[2]).all(|at| !has(at, item) || is_out(at)),
                    Obstacle::Clash { options: [a, b], item } =>
                        sample.clash(a, b) && has(a, item) && has(b, item),
                    _ => (0..sizes[0]).all(|item| (0..sizes[2]).any(|at| has(at, item))),
                });
            }
        }
        let mut expected = sample.brute_force(&forced);
        solved += usize::from(!found.is_empty());
        found.sort();
        expected.sort();
        assert_eq!(found, expected);
    }
    assert!(solved > 500, "{solved}");
}

/// The shapes reach each representation: one word, rows of one and of several groups, items that
/// are counted by columns, both together, and sparse lists of several blocks.
#[test]
fn every_representation_gives_the_order_of_plain_algorithm_x() {
    let mut random = Random::new(2);
    let shapes = [
        ([20, 6, 60, 2], [1..=3, 0..=1], 20),
        ([30, 10, 500, 3], [2..=5, 0..=2], 30),
        ([150, 40, 1100, 2], [1..=3, 0..=1], 5),
        ([6, 12, 2500, 4], [1..=1, 5..=6], 12),
        ([14, 8, 1500, 4], [2..=3, 2..=3], 14),
        ([1100, 0, 6000, 0], [1..=2, 0..=0], 2),
    ];
    for (sizes, lengths, reach) in shapes {
        let mut sample = Sample::random(&mut random, sizes, lengths, reach);
        sample.options.sort_by_key(|entries| entries[0].0 / 2);
        let (expected, search) = (sample.algorithm_x(400), sample.problem().search());
        assert!(expected.len() > 20, "{sizes:?}");
        for simd in Simd::available() {
            assert!(
                search.clone().with_simd(simd).solutions().take(400).eq(expected.clone()),
                "{sizes:?}"
            );
        }
    }
}

#[test]
fn copies_count_as_the_sparse_lists_do() {
    let (mut random, control, mut total) = (Random::new(3), Control::new(), 0);
    for round in 0..12 {
        let (sizes, lengths, reach) = [
            ([4, 9, 1200, 6], [1..=1, 5..=6], 9),
            ([9, 5, 900, 4], [3..=3, 3..=4], 9),
            ([70, 0, 520, 0], [4..=6, 0..=0], 9),
            ([24, 6, 150, 2], [2..=4, 0..=2], 24),
        ][round % 4]
            .clone();
        let search = Sample::random(&mut random, sizes, lengths, reach).problem().search();
        let expected = search.observe(None, &mut |_: Step| {}, &control).unwrap();
        total += expected;
        for simd in Simd::available() {
            assert_eq!(
                search.clone().with_simd(simd).count(&control).unwrap(),
                expected,
                "{round}"
            );
        }
    }
    assert!(total > 1000, "{total}");
}

#[test]
fn threads_change_neither_counts_nor_the_order() {
    for (sample, count) in [(Sample::queens(11), 2680), (Sample::dominoes(6, 7), 31_529)] {
        let search = sample.problem().search();
        let alone: Vec<_> = search.clone().alone().solutions().collect();
        assert_eq!(alone.len(), count);
        for threads in [1, 2, 5] {
            on_threads(threads, || {
                assert_eq!(search.count(&Control::new()).unwrap(), count as u64);
                assert!(search.solutions().eq(alone.iter().cloned()));
                assert!(search.solutions().limit(2000).eq(alone[..2000].iter().cloned()));
            });
        }
    }
}

#[test]
fn shards_divide_the_solutions_and_keep_their_order() {
    let control = Control::new();
    let mut solved = Sample::dominoes(1, 2);
    solved.options.truncate(1);
    for sample in [Sample::queens(10), Sample::queens(4), Sample::queens(3), solved] {
        let search = sample.problem().search();
        let all: Vec<_> = search.solutions().collect();
        for count in [2, 7] {
            let shards = (1..=count).map(|at| search.clone().shard(Shard::new(at, count).unwrap()));
            let parts: Vec<_> =
                shards.clone().map(|part| part.count_shard(&control).unwrap()).collect();
            assert_eq!(shard::merge(&parts).unwrap().count, all.len().into());
            let place = |solution| all.iter().position(|other| *other == solution).unwrap();
            let lists: Vec<_> =
                shards.map(|part| Vec::from_iter(part.solutions().map(place))).collect();
            assert!(lists.iter().all(|list| list.is_sorted()));
            let mut places = lists.concat();
            places.sort_unstable();
            assert!(places.into_iter().eq(0..all.len()));
        }
    }
}

/// Stored results of split 1 must go on merging with new ones.
#[test]
fn the_split_does_not_change() {
    let search = Sample::queens(11).problem().search();
    let part =
        |at| search.clone().shard(Shard::new(at, 3).unwrap()).count_shard(&Control::new()).unwrap();
    let parts = [1, 2, 3].map(part);
    assert_eq!((parts[0].split, parts[0].problem.as_str()), (1, "cover count 2c3dfbbb9ed23273"));
    assert_eq!(parts.map(|part| part.to_string()), ["895", "899", "886"]);
    assert_ne!(search.clone().force([0]).unwrap().job(), search.job());
}

#[test]
fn a_listing_goes_on_after_giving_up() {
    let search = Sample::queens(11).problem().search();
    let (mut solutions, mut found, mut stops) = (search.solutions(), Vec::new(), 0);
    let mut control = Control::new().max_nodes(3000);
    loop {
        match solutions.next_within(&control) {
            Ok(Some(solution)) => found.push(solution),
            Ok(None) => break,
            Err(_) => (control, stops) = (Control::new().max_nodes(3000), stops + 1),
        }
    }
    assert!(stops > 3 && search.solutions().eq(found));
}

#[test]
fn budgets_end_an_endless_search_which_reports_progress() {
    // A chessboard without two opposite corners.
    let mut sample = Sample::dominoes(20, 20);
    sample.options.retain(|pair| pair[0].0 != 0 && pair[1].0 != 399);
    sample.options.extend([vec![(0, None)], vec![(399, None)]]);
    let search = sample.problem().search();
    let stop = |control: &Control| match (search.solve(control), search.count(control)) {
        (Err(Error::GaveUp(stop)), Err(Error::GaveUp(same))) if stop == same => stop,
        other => panic!("{other:?}"),
    };
    assert_eq!(stop(&Control::new().timeout(Duration::from_millis(20))), Stop::Timeout);
    assert_eq!(stop(&Control::new().max_memory(1000)), Stop::Memory);
    let reports = Arc::new(Mutex::new(Vec::new()));
    let heard = reports.clone();
    let control =
        Control::new().on_progress(move |progress| heard.lock().unwrap().push(progress.done));
    assert_eq!(stop(&control.max_nodes(300_000)), Stop::Nodes);
    assert!(!reports.lock().unwrap().is_empty());
}

#[test]
fn a_solution_of_many_options_needs_no_deep_stack() {
    let search = Sample::dominoes(2, 50_000).problem().search();
    let first: Vec<_> = search.solutions().limit(3).collect();
    assert!(first.iter().all(|solution| solution.len() == 50_000) && first[0] != first[2]);
}

#[test]
fn a_batch_answers_as_single_searches_do() {
    let (search, control) = (Sample::queens(8).problem().search(), Control::new());
    for size in [0, 1, 65] {
        let batch: Vec<_> = (0..size).map(|square| vec![square, 10]).collect();
        let answers = search
            .solve_each(&batch, &control)
            .into_iter()
            .zip(search.count_each(&batch, &control));
        assert_eq!(answers.len(), size);
        for (forced, (outcome, count)) in batch.iter().zip(answers) {
            let single = search.clone().force(forced.clone()).ok();
            assert_eq!(outcome.ok(), single.as_ref().map(|single| single.solve(&control).unwrap()));
            assert_eq!(count.ok(), single.map(|single| single.count(&control).unwrap()));
        }
    }
}

#[test]
fn an_estimate_is_within_its_errors_of_the_true_tree() {
    let (search, control, mut nodes) = (Sample::queens(9).problem().search(), Control::new(), 0.0);
    let count = &mut |step| nodes += f64::from(matches!(step, Step::Choose { .. }));
    assert_eq!(search.observe(None, count, &control).unwrap(), 352);
    let estimate = search.estimate(None, 0, &control).unwrap();
    assert!((estimate.nodes - nodes).abs() < 4.0 * estimate.nodes_error, "{estimate} {nodes}");
    assert!((estimate.solutions - 352.0).abs() < 4.0 * estimate.solutions_error);
    assert!(estimate.nodes_error < nodes / 50.0 && estimate.solutions_error < 20.0);
    assert_eq!(search.estimate(None, 0, &control).unwrap(), estimate);
    assert!(search.estimate(Some(1), 0, &control).is_err());
}

#[test]
fn a_bad_option_is_refused_and_leaves_the_problem_as_it_was() {
    assert!(Problem::<_, ()>::new(["a"], ["a"]).is_err());
    let mut problem = Problem::with_colours(["a", "b"], ["x"]).unwrap();
    let mut refusal = |items: &[&'static str], colours: &[(&'static str, u8)]| {
        problem.add_coloured_option(0, items.to_vec(), colours.to_vec()).unwrap_err().to_string()
    };
    assert_eq!(refusal(&["a", "c"], &[]), "\"c\" is not one of the problem's items");
    assert_eq!(refusal(&["a", "x"], &[("x", 1)]), "item \"x\" is in the option twice");
    assert!(refusal(&["a"], &[("b", 1)]).starts_with("primary item \"b\" has a colour"));
    problem.add_option(1, ["a", "x"]).unwrap();
    let before = problem.search();
    problem.add_option(2, ["b"]).unwrap();
    assert_eq!(problem.describe(&before.obstacle().unwrap()), "no option covers item \"b\"");
    assert!(problem.search().solutions().eq([[0, 1]]));
}
