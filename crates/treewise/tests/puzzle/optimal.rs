use treewise::puzzle::{Board, Method, Outcome, Puzzle, Solver, Visited, count_by_distance};
use treewise::simd::Simd;
use treewise::{Control, Random};

use crate::oracle::all_solutions;
use crate::{puzzle, random_board, size, solve, walked, with_tables, with_threads};

const PROVING: [Method; 4] = [
    Method::Auto,
    Method::Optimal,
    Method::BreadthFirst(Visited::Dense),
    Method::BreadthFirst(Visited::Hashed),
];

#[test]
fn known_puzzles_take_their_known_lengths_by_every_method() {
    let cases =
        [("264137058", "815736402", 31), ("867254301", "123456780", 31), ("1230", "1230", 0)];
    for (start, goal, length) in cases {
        let solutions =
            PROVING.map(|method| solve(&Solver::new(None), &puzzle(start, goal), method));
        assert_eq!((solutions[0].length, solutions[0].optimal), (length, true));
        assert!(solutions.iter().all(|solution| *solution == solutions[0]));
    }
}

#[test]
fn known_unsolvable_puzzles_are_refused_without_a_search() {
    let cases = [
        ("213456780", None),
        ("624137058", Some("815736402")),
        ("812043765", None),
        ("1 2 3 7/12 8 15 4/13 10 11 5/9 6 14 0", None),
    ];
    for (start, goal) in cases {
        let (puzzle, control) =
            (Puzzle::parse(start, goal, None).unwrap(), Control::new().max_nodes(0));
        for method in PROVING.into_iter().chain([Method::Quick]) {
            let outcome = Solver::new(None).solve(&puzzle, method, &control).unwrap();
            assert_eq!(outcome, Outcome::Unsolvable(puzzle.unsolvable().unwrap()));
        }
    }
}

#[test]
fn every_eight_puzzle_gets_the_first_shortest_solution() {
    let goal = Board::ordered(size("3x3"));
    let (puzzles, expected): (Vec<_>, Vec<_>) = all_solutions(&goal).into_iter().unzip();
    assert_eq!((puzzles.len(), expected.last().unwrap().len()), (181_440, 31));
    let (solver, control) = (Solver::new(None), Control::new());
    let found = solver.solve_all(&puzzles, Method::Auto, &control);
    assert!(
        found
            .map(|outcome| outcome.unwrap().solution().unwrap().moves)
            .eq(expected.iter().cloned())
    );

    let mut counts = vec![0; 32];
    expected.iter().for_each(|moves| counts[moves.len()] += 1);
    assert_eq!(count_by_distance(&goal, &control).unwrap(), counts);
}

#[test]
fn distances_agree_with_a_plain_search_for_any_shape_and_goal() {
    let mut random = Random::new(4);
    for shape in ["1x1", "1x12", "7x1", "2x2", "2x3", "3x2", "2x3", "3x2", "2x4", "4x2"] {
        let goal = random_board(size(shape), &mut random);
        let solutions = all_solutions(&goal);
        let levels = solutions.chunk_by(|one, next| one.1.len() == next.1.len());
        let expected: Vec<_> = levels.map(|level| level.len() as u64).collect();
        assert_eq!(count_by_distance(&goal, &Control::new()).unwrap(), expected, "{goal}");
    }
    let counts = count_by_distance(&Board::ordered(size("2x5")), &Control::new()).unwrap();
    assert_eq!((counts.len() - 1, counts.iter().sum()), (55, 1_814_400u64));
}

#[test]
fn small_shapes_with_random_goals_agree_with_every_table_size() {
    let mut random = Random::new(1);
    for shape in ["1x1", "1x5", "6x1", "2x2", "2x3", "3x2", "2x3", "3x2", "2x4", "4x2", "4x2"] {
        let cases = all_solutions(&random_board(size(shape), &mut random));
        for simd in Simd::available() {
            for solver in (1..=8).map(with_tables).chain([Solver::new(None)]) {
                let solver = solver.simd(simd);
                for (puzzle, moves) in cases.iter().rev().step_by(cases.len() / 25 + 1) {
                    assert_eq!(solve(&solver, puzzle, Method::Auto).moves, *moves, "{puzzle:?}");
                }
            }
        }
        let (farthest, moves) = cases.last().unwrap();
        for method in PROVING {
            assert_eq!(solve(&Solver::new(None), farthest, method).moves, *moves);
        }
    }
}

#[test]
fn tables_agree_with_the_search_without_them_wherever_the_blank_belongs() {
    let mut random = Random::new(2);
    let shapes: [(&str, &[usize]); 8] = [
        ("3x3", &[3, 4, 8]),
        ("3x4", &[4, 7]),
        ("6x2", &[5]),
        ("4x4", &[4, 5, 6]),
        ("3x5", &[5]),
        ("5x4", &[3]),
        ("5x5", &[3]),
        ("4x8", &[4]),
    ];
    for (shape, table_sizes) in shapes {
        let solvers: Vec<_> = table_sizes.iter().map(|&tiles| with_tables(tiles)).collect();
        let ordered = random_board(size(shape), &mut random);
        for blank in (0..size(shape).cells()).step_by(if shape == "4x8" { 15 } else { 1 }) {
            let mut tiles = ordered.tiles().to_vec();
            tiles.retain(|&tile| tile != 0);
            tiles.insert(blank, 0);
            let puzzle = walked(Board::new(size(shape), tiles).unwrap(), 30, &mut random);
            let no_tables = Control::new().max_memory(0);
            let expected = Solver::new(None).solve(&puzzle, Method::Optimal, &no_tables).unwrap();
            for solver in &solvers {
                assert_eq!(Outcome::Solved(solve(solver, &puzzle, Method::Optimal)), expected);
            }
        }
    }
}

#[test]
fn hard_boards_get_the_same_moves_from_any_threads_and_tables() {
    let mut random = Random::new(3);
    let goal = Board::ordered(size("4x4"));
    let puzzles: Vec<_> = (0..6).map(|_| Puzzle::scramble(goal.clone(), &mut random)).collect();
    let one_by_one = |solver: &Solver| -> Vec<_> {
        puzzles.iter().map(|puzzle| Outcome::Solved(solve(solver, puzzle, Method::Auto))).collect()
    };
    let (picking, small) = (Solver::new(None), with_tables(5));
    let expected = with_threads(1, || one_by_one(&picking));
    assert_eq!(with_threads(5, || one_by_one(&small)), expected);
    assert!(small.nodes() > 1_000_000, "too easy to be split among threads");
    let in_a_batch = with_threads(3, || {
        let (solver, control) = (Solver::new(None), Control::new());
        solver.solve_all(&puzzles, Method::Auto, &control).map(Result::unwrap).collect::<Vec<_>>()
    });
    assert_eq!(in_a_batch, expected);
}

#[test]
fn a_solver_can_be_shared_by_threads_and_by_rayon_tasks() {
    use rayon::prelude::*;
    let mut random = Random::new(4);
    let puzzles: Vec<_> = (0..40)
        .map(|_| Puzzle::scramble(random_board(size("3x4"), &mut random), &mut random))
        .collect();
    let (solver, method) = (Solver::new(None), Method::Auto);
    let expected: Vec<_> = puzzles.iter().map(|puzzle| solve(&solver, puzzle, method)).collect();

    let shared = Solver::new(None);
    std::thread::scope(|scope| {
        for (puzzles, expected) in puzzles.chunks(10).zip(expected.chunks(10)) {
            let found = puzzles.iter().map(|puzzle| solve(&shared, puzzle, method));
            scope.spawn(move || assert_eq!(found.collect::<Vec<_>>(), expected));
        }
    });
    let shared = Solver::new(None);
    let found: Vec<_> = puzzles.par_iter().map(|puzzle| solve(&shared, puzzle, method)).collect();
    assert_eq!(found, expected);
}

#[test]
fn boards_too_large_for_tables_are_proven_too() {
    let puzzle = walked(random_board(size("7x9"), &mut Random::new(5)), 24, &mut Random::new(6));
    let solution = solve(&Solver::new(None), &puzzle, Method::Optimal);
    assert!(solution.optimal && solution.length <= 24);
}
