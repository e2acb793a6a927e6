use std::sync::{Arc, Mutex};
use std::time::Duration;

use treewise::control::Stop;
use treewise::puzzle::{Board, Method, Outcome, Puzzle, Solver, Visited, count_by_distance};
use treewise::{Control, Error, Random};

use crate::{puzzle, size, solve, with_tables};

fn scrambled(shape: &str) -> Puzzle {
    Puzzle::scramble(Board::ordered(size(shape)), &mut Random::new(1))
}

#[track_caller]
fn giving_up(solver: &Solver, puzzle: &Puzzle, method: Method, control: &Control) -> (Stop, usize) {
    match solver.solve(puzzle, method, control).unwrap() {
        Outcome::GaveUp { cause, lower_bound } => (cause, lower_bound),
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_proven_bound_grows_with_the_budget_and_stays_true() {
    let (puzzle, solver) = (scrambled("4x4"), with_tables(4));
    let shortest = solve(&solver, &puzzle, Method::Auto).length;
    let bounds = [0, solver.nodes() / 2].map(|nodes| {
        let (cause, bound) =
            giving_up(&solver, &puzzle, Method::Auto, &Control::new().max_nodes(nodes));
        assert_eq!(cause, Stop::Nodes);
        bound
    });
    assert!(0 < bounds[0] && bounds[0] < bounds[1] && bounds[1] <= shortest, "{bounds:?}");
}

#[test]
fn each_kind_of_work_stops_for_its_own_cause() {
    let cause =
        |solver, shape, method, control| giving_up(&solver, &scrambled(shape), method, &control).0;
    let brief = || Control::new().timeout(Duration::from_millis(30));
    assert_eq!(cause(Solver::new(None), "5x5", Method::Optimal, brief()), Stop::Timeout);
    assert_eq!(cause(Solver::new(None), "9x9", Method::Optimal, brief()), Stop::Timeout);
    assert_eq!(cause(Solver::new(None), "128x128", Method::Quick, brief()), Stop::Timeout);
    assert_eq!(cause(with_tables(7), "4x4", Method::Auto, brief()), Stop::Timeout);
    let small = || Control::new().max_memory(1 << 20);
    assert_eq!(cause(with_tables(7), "4x4", Method::Auto, small()), Stop::Memory);
    assert_eq!(
        cause(Solver::new(None), "4x4", Method::BreadthFirst(Visited::Hashed), small()),
        Stop::Memory
    );
}

#[test]
fn a_cancelled_batch_still_answers_every_board() {
    let (solver, control) = (Solver::new(None), Control::new());
    control.cancel();
    let puzzles = [scrambled("5x5"), puzzle("2130", "1230"), scrambled("3x3")];
    let outcomes: Vec<_> = solver.solve_all(&puzzles, Method::Optimal, &control).collect();
    assert!(matches!(
        outcomes[..],
        [
            Ok(Outcome::GaveUp { cause: Stop::Cancelled, .. }),
            Ok(Outcome::Unsolvable(_)),
            Ok(Outcome::GaveUp { cause: Stop::Cancelled, .. })
        ]
    ));
}

#[test]
fn a_long_search_reports_its_bound() {
    let stages = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&stages);
    let control = Control::new()
        .max_nodes(2_000_000)
        .on_progress(move |progress| log.lock().unwrap().push(progress.stage.to_owned()));
    let (_, bound) = giving_up(&with_tables(4), &scrambled("5x5"), Method::Optimal, &control);
    assert!(stages.lock().unwrap().last().unwrap().contains(&format!("at least {bound} moves")));
}

#[test]
fn work_past_a_limit_is_refused() {
    let control = Control::new();
    let cases = [
        (Solver::new(None), "3x4", Method::BreadthFirst(Visited::Dense)),
        (Solver::new(None), "3x6", Method::BreadthFirst(Visited::Hashed)),
        (with_tables(8), "5x5", Method::Optimal),
        (with_tables(2), "5x5", Method::Optimal),
    ];
    for (solver, shape, method) in cases {
        assert!(matches!(solver.solve(&scrambled(shape), method, &control), Err(Error::Limit(_))));
    }
    assert!(matches!(
        count_by_distance(&Board::ordered(size("4x4")), &control),
        Err(Error::Limit(_))
    ));
    assert!(Solver::new(None).table_tiles(9).is_err());
}
