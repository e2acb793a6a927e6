use treewise::control::Stop;
use treewise::search::{Problem, Report, Search, moves, weighted_moves};
use treewise::{Control, Error, Random};

use crate::backtracking::with_threads;

const FAR: u64 = u64::MAX / 4;

/// Distances to `goal` by Bellman and Ford.
fn distances_to(goal: usize, nodes: usize, edges: &[(usize, usize, u64)]) -> Vec<u64> {
    let mut distance = vec![FAR; nodes];
    distance[goal] = 0;
    for _ in 0..nodes {
        edges
            .iter()
            .for_each(|&(from, to, cost)| distance[from] = distance[from].min(distance[to] + cost));
    }
    distance
}

/// Checks that the report's path is real, and returns its length in moves and its cost.
fn measure(
    report: Report<usize, usize, u64>,
    goal: usize,
    edges: &[(usize, usize, u64)],
) -> (u64, u64) {
    let Some(path) = report.path else { return (FAR, FAR) };
    assert_eq!((path.states[0], path.states[path.moves.len()]), (0, goal));
    for (pair, &edge) in path.states.windows(2).zip(&path.moves) {
        assert_eq!((pair[0], pair[1]), (edges[edge].0, edges[edge].1));
    }
    assert_eq!(path.cost, path.moves.iter().map(|&edge| edges[edge].2).sum::<u64>());
    (path.moves.len() as u64, path.cost)
}

#[test]
fn every_algorithm_matches_brute_force_on_random_graphs() {
    let mut random = Random::new(6);
    let mut unreachable = 0;
    for round in 0..1500 {
        let nodes = 1 + random.below(if round % 10 == 0 { 300 } else { 9 });
        let dearest = [2, 10, 5000, 1 << 30][round % 4];
        let edges: Vec<_> = (0..random.below(3 * nodes))
            .map(|_| (random.below(nodes), random.below(nodes), random.below(dearest) as u64))
            .collect();
        let goal = random.below(nodes);
        let costs = distances_to(goal, nodes, &edges);
        let unit_edges: Vec<_> = edges.iter().map(|&(from, to, _)| (from, to, 1)).collect();
        let (cheapest, fewest) = (costs[0], distances_to(goal, nodes, &unit_edges)[0]);
        unreachable += usize::from(cheapest == FAR);
        // Admissible, but far from consistent.
        let estimates: Vec<u64> =
            costs.iter().map(|&cost| random.bits() % (cost.min(1 << 40) + 1)).collect();
        let numbered = || edges.iter().copied().enumerate();
        let problem = weighted_moves(|&node: &usize| {
            numbered()
                .filter(move |(_, edge)| edge.0 == node)
                .map(|(id, edge)| (id, edge.1, edge.2))
        })
        .goal(|&node| node == goal)
        .heuristic(|&node| estimates[node]);
        let backward = moves(|&node: &usize| {
            edges.iter().filter(move |edge| edge.1 == node).map(|edge| ((), edge.0))
        });
        let hashed = || Search::new(&problem, 0);
        let dense = || hashed().dense(nodes, |&node| node);
        let agreed = |one: Result<_, Error>, other: Result<_, Error>| {
            let (one, other) = (one.unwrap(), other.unwrap());
            assert_eq!(one, other);
            measure(one, goal, &edges)
        };
        assert_eq!(agreed(hashed().breadth_first(), dense().breadth_first()).0, fewest);
        assert_eq!(
            agreed(hashed().bidirectional(goal, &backward), dense().bidirectional(goal, &backward))
                .0,
            fewest
        );
        assert_eq!(agreed(hashed().dijkstra(), dense().dijkstra()).1, cheapest);
        assert_eq!(agreed(hashed().a_star(), dense().a_star()).1, cheapest);
        if nodes < 10 {
            assert_eq!(measure(hashed().ida_star().unwrap(), goal, &edges).1, cheapest);
        }
        let all = hashed().distances().unwrap();
        assert_eq!(
            all.iter().find(|(node, _)| **node == goal).map_or(FAR, |(_, level)| level as u64),
            fewest
        );
    }
    assert!((100..1400).contains(&unreachable));
}

#[test]
fn a_large_grid_full_of_ties_matches_dynamic_programming() {
    const SIDE: usize = 400;
    let mut random = Random::new(7);
    let tolls: Vec<u32> = (0..SIDE * SIDE).map(|_| random.below(4) as u32).collect();
    let onward = |&cell: &usize| {
        let steps = [(cell % SIDE + 1 < SIDE, cell + 1), (cell / SIDE + 1 < SIDE, cell + SIDE)];
        steps.into_iter().filter(|step| step.0).map(|(_, next)| ((), next, tolls[next]))
    };
    let mut left = vec![0; SIDE * SIDE];
    for cell in (0..SIDE * SIDE).rev() {
        left[cell] = onward(&cell).map(|(_, next, toll)| left[next] + toll).min().unwrap_or(0);
    }
    let problem = weighted_moves(onward)
        .goal(|&cell| cell + 1 == SIDE * SIDE)
        .heuristic(|&cell| left[cell] / 4 * (cell % 2) as u32);
    for algorithm in [Search::dijkstra, Search::a_star] {
        let report = algorithm(Search::new(&problem, 0)).unwrap();
        assert!(report.statistics.stored > 100_000);
        assert_eq!(report.path.unwrap().cost, left[0]);
    }
}

#[test]
fn any_number_of_threads_gives_the_report_of_one() {
    let mut random = Random::new(8);
    for round in 0..24 {
        let (nodes, salt) = ([1, 50, 3000, 60_000][round % 4], random.bits());
        let goal = random.below(nodes + nodes / 4);
        let onward = |&node: &usize| {
            let mut random = Random::new(node as u64 ^ salt);
            (0..1 + random.below(5)).map(move |step| (step, random.below(nodes)))
        };
        let problem = moves(onward).goal(|&node| node % 997 == goal % 997 && node >= goal);
        let search = || Search::new(&problem, 0);
        let (report, all) = (search().breadth_first().unwrap(), search().distances().unwrap());
        with_threads(1 + round % 5, || {
            assert_eq!(search().par_breadth_first().unwrap(), report);
            assert!(search().par_distances().unwrap() == all);
        });
    }
    let endless = moves(|&n: &u64| [((), n + 1), ((), n + (1 << 32))]);
    for control in [Control::new().max_nodes(50_000), Control::new().max_memory(1 << 20)] {
        let search = Search::new(&endless, 0).control(&control);
        assert!(matches!(with_threads(3, || search.par_distances()), Err(Error::GaveUp(_))));
    }
}

#[test]
fn an_infinite_cost_is_no_move_and_an_infinite_estimate_a_dead_end() {
    let costs = [[0.0, 1.0, f64::INFINITY, 1.0], [1.0, 0.0, 2.5, f64::INFINITY]];
    let onward = |&from: &usize| {
        costs.get(from).into_iter().flat_map(|row| (0..4).map(|to| ((), to, row[to])))
    };
    let estimate = |&node: &usize| if node == 3 { f64::INFINITY } else { 0.0 };
    let problem = weighted_moves(onward).goal(|&node| node == 2).heuristic(estimate);
    for algorithm in [Search::breadth_first, Search::dijkstra, Search::a_star, Search::ida_star] {
        assert_eq!(algorithm(Search::new(&problem, 0)).unwrap().path.unwrap().cost, 3.5);
        assert_eq!(algorithm(Search::new(&problem, 3)).unwrap().path, None);
    }
}

#[test]
fn endless_moves_are_refused() {
    let problem = moves(|_: &u8| std::iter::repeat(((), 0)));
    assert!(matches!(Search::new(&problem, 0).breadth_first(), Err(Error::Limit(_))));
}

#[test]
fn float_costs_order_rightly() {
    let problem =
        weighted_moves(|&n: &u32| [('a', n + 1, 0.25), ('b', n + 3, 0.875), ('c', n + 2, 0.375)])
            .goal(|&n| n == 9);
    let search = || Search::new(&problem, 0);
    for report in [search().dijkstra(), search().a_star(), search().ida_star()] {
        assert_eq!(report.unwrap().path.unwrap().cost, 1.75);
    }
}

#[test]
fn a_path_of_a_million_moves_is_ordinary() {
    let problem =
        moves(|&n: &u32| [((), n + 1)]).goal(|&n| n == 1_000_000).heuristic(|&n| 1_000_000 - n);
    let search = || Search::new(&problem, 0);
    for report in [search().breadth_first(), search().a_star(), search().ida_star()] {
        assert_eq!(report.unwrap().path.unwrap().cost, 1_000_000);
    }
}

#[test]
fn giving_up_is_not_the_same_as_no_solution() {
    let endless = moves(|&n: &u64| [((), n + 1)]).heuristic(|&n| u32::MAX / 2 - n as u32);
    let budgets: [(fn() -> Control, Stop); 3] = [
        (|| Control::new().max_nodes(100), Stop::Nodes),
        (|| Control::new().max_memory(10_000), Stop::Memory),
        (|| Control::new().timeout(std::time::Duration::ZERO), Stop::Timeout),
    ];
    for (budget, expected) in budgets {
        for algorithm in [Search::breadth_first, Search::dijkstra, Search::ida_star] {
            let control = Box::leak(Box::new(budget()));
            let outcome = algorithm(Search::new(&endless, 0).control(control));
            assert!(matches!(outcome, Err(Error::GaveUp(stop)) if stop == expected));
        }
    }
}

#[test]
fn a_faulty_problem_gets_an_error_that_names_the_fault() {
    let message = |outcome: Result<Report<usize, (), i32>, Error>| outcome.unwrap_err().to_string();
    let ring = |cost| weighted_moves(move |&n: &usize| [((), (n + 1) % 5, cost)]);
    assert!(message(Search::new(&ring(-1), 0).dijkstra()).contains("zero or more"));
    assert!(message(Search::new(&ring(-1), 0).ida_star()).contains("zero or more"));
    assert!(message(Search::new(&ring(i32::MAX), 0).a_star()).contains("too large"));
    assert!(message(Search::new(&ring(1), 0).dense(3, |&n| n).breadth_first()).contains("below 3"));
    assert!(
        message(Search::new(&ring(1), 0).dense(5, |&n| n / 2).breadth_first())
            .contains("two different")
    );
    assert!(
        message(Search::new(&ring(1), 0).dense(usize::MAX, |&n| n).breadth_first())
            .contains("memory")
    );
}

#[test]
fn the_callers_own_error_passes_through() {
    #[derive(Debug, PartialEq)]
    struct Failure(String);
    impl From<Error> for Failure {
        fn from(error: Error) -> Self {
            Self(error.to_string())
        }
    }
    struct Fragile;
    impl Problem for Fragile {
        type State = u8;
        type Move = ();
        type Cost = u32;
        type Error = Failure;

        fn moves(&self, &state: &u8, mut visit: impl FnMut((), u8, u32)) -> Result<(), Failure> {
            visit((), state.checked_add(1).ok_or(Failure("the end".into()))?, 1);
            Ok(())
        }

        fn is_goal(&self, _: &u8) -> Result<bool, Failure> {
            Ok(false)
        }
    }
    for algorithm in [Search::breadth_first, Search::a_star, Search::ida_star] {
        assert_eq!(algorithm(Search::new(&Fragile, 0)), Err(Failure("the end".into())));
    }
}
