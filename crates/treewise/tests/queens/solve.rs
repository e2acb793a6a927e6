use std::collections::HashSet;

use treewise::control::Stop;
use treewise::queens::{
    Board, Completion, Line, MAX_QUEENS, Obstacle, Square, backtrack, check, solve,
};
use treewise::{Control, Error, Random, Unobserved};

/// Solves `board`, and verifies any solution.
#[track_caller]
fn solved(board: &Board, seed: u64) -> Result<Vec<u32>, Obstacle> {
    match solve(board, seed, &Control::new()).unwrap() {
        Completion::Impossible(obstacle) => Err(obstacle),
        Completion::Solved { columns } => {
            let holds = |square: &Square| columns[square.row as usize - 1] == square.column;
            assert!(columns.len() == board.size && check(&columns).unwrap().valid);
            assert!(board.queens.iter().all(holds) && !board.blocked.iter().any(holds));
            Ok(columns)
        }
    }
}

fn squares(size: u32) -> impl Iterator<Item = Square> {
    (1..=size).flat_map(move |row| (1..=size).map(move |column| Square { row, column }))
}

fn blocking(size: u32, is_blocked: impl FnMut(&Square) -> bool) -> Board {
    Board { blocked: squares(size).filter(is_blocked).collect(), ..Board::new(size as usize) }
}

#[test]
fn checking_agrees_with_trying_every_pair() {
    let mut random = Random::new(1);
    for _ in 0..5000 {
        let n = 1 + random.below(6);
        let columns: Vec<u32> = (0..n).map(|_| 1 + random.below(n) as u32).collect();
        let clash =
            |a: usize, b: usize| [0, a - b].contains(&(columns[a].abs_diff(columns[b]) as usize));
        let first = (0..n).find_map(|a| (0..a).find(|&b| clash(a, b)).map(|b| [b, a]));
        let named = check(&columns).unwrap().obstacle.map(|obstacle| match obstacle {
            Obstacle::Attack { queens, .. } => queens.map(|queen| queen.row as usize - 1),
            other => panic!("{other}"),
        });
        assert_eq!(named, first, "{columns:?}");
    }
}

#[test]
fn every_empty_board_but_two_has_a_solution() {
    for n in 0..=200 {
        assert_eq!(solved(&Board::new(n), n as u64).is_ok(), n != 2 && n != 3, "{n}");
    }
}

#[test]
fn a_seed_picks_the_solution() {
    for n in [30, 100_000] {
        let solutions: HashSet<_> =
            (0..5).map(|seed| solved(&Board::new(n), seed).unwrap()).collect();
        assert_eq!(solutions.len(), 5);
        assert!(solutions.contains(&solved(&Board::new(n), 3).unwrap()));
    }
}

#[test]
fn completion_agrees_with_the_textbook_search() {
    let mut random = Random::new(2);
    let mut outcomes = HashSet::new();
    for seed in 0..3000 {
        let (size, tenths_blocked) = (1 + random.below(13), random.below(7));
        let mut board = blocking(size as u32, |_| random.below(10) < tenths_blocked);
        for _ in 0..random.below(4) {
            let [row, column] = [(); 2].map(|()| 1 + random.below(size) as u32);
            board.queens.push(Square { row, column });
        }
        let expected = backtrack(&board, Some(1), &mut Unobserved, &Control::new()).unwrap();
        let outcome = solved(&board, seed);
        assert_eq!(outcome.is_ok(), expected.solutions == 1, "{board:?}");
        outcomes.insert(outcome.err().as_ref().map(std::mem::discriminant));
    }
    assert_eq!(outcomes.len(), 6, "a solution and each of five obstacles");
}

/// These are beyond the textbook search, so one solution is planted, or two searches must agree.
#[test]
fn tight_boards_get_consistent_answers() {
    let (mut random, mut long_proofs) = (Random::new(3), 0);
    for seed in 0..30 {
        let mut board = blocking(32, |_| random.below(64) >= 13);
        let outcome = solved(&board, seed);
        long_proofs +=
            u32::from(matches!(outcome, Err(Obstacle::Exhausted { queens_placed: 3000.. })));
        board
            .blocked
            .iter_mut()
            .for_each(|square| *square = Square::new(square.column, square.row));
        assert_eq!(solved(&board, seed + 1).is_ok(), outcome.is_ok());
        let planted = Board::from_columns(&solved(&Board::new(32), seed).unwrap()).queens;
        board.blocked.retain(|square| !planted.contains(square));
        solved(&board, seed + 2).unwrap();
    }
    assert!(long_proofs > 0);
}

#[test]
fn a_large_board_with_few_open_squares_is_solved_quickly() {
    let mut random = Random::new(5);
    let board = blocking(200, |_| random.below(200) >= 12);
    assert!(solve(&board, 0, &Control::new().max_nodes(100_000)).is_ok());
    solved(&board, 0).unwrap();
}

#[test]
fn part_of_a_solution_can_be_completed() {
    let mut random = Random::new(4);
    for (size, lifted) in [(200, 30), (200, 70), (1000, 100), (50_000, 40), (50_000, 5000)] {
        let mut board = Board::from_columns(&solved(&Board::new(size), 1).unwrap());
        random.shuffle(&mut board.queens);
        board.queens.truncate(size - lifted);
        solved(&board, 2).unwrap();
    }
}

#[test]
fn a_narrow_row_of_a_huge_board_is_met() {
    let blocked =
        (1..=5000).filter(|&column| column != 2500).map(|column| Square::new(4000, column));
    let mut board = Board { blocked: blocked.collect(), ..Board::new(5000) };
    assert_eq!(solved(&board, 0).unwrap()[3999], 2500);
    board.queens.push(Square::new(3999, 2499));
    assert_eq!(solved(&board, 0), Err(Obstacle::Closed { line: Line::Row, number: 4000 }));
}

#[test]
fn too_few_lines_are_seen_without_a_search() {
    let narrow = blocking(100, |square| square.row <= 40 && square.column >= 40);
    let numbers = (1..=40).collect();
    let crowded = Obstacle::Crowded { line: Line::Row, numbers, across: Line::Column };
    assert_eq!(solved(&narrow, 0), Err(crowded));
    let one_colour = blocking(40, |square| (square.row + square.column) % 2 == 1);
    assert!(matches!(solved(&one_colour, 0), Err(Obstacle::Crowded { across: Line::Falling, .. })));
}

#[test]
fn running_out_is_not_impossible() {
    for size in [3, 30, 100, 10_000] {
        let outcome = solve(&Board::new(size), 0, &Control::new().max_nodes(1));
        assert!(matches!(outcome, Err(Error::GaveUp(Stop::Nodes))), "{size}: {outcome:?}");
    }
}

#[test]
fn bad_boards_are_refused() {
    let outcome = |board: &Board| solve(board, 0, &Control::new());
    assert!(matches!(outcome(&Board::new(MAX_QUEENS + 1)), Err(Error::Limit(_))));
    for square in [Square::new(0, 1), Square::new(1, 9)] {
        let board = Board { blocked: vec![square], ..Board::new(8) };
        assert!(outcome(&board).unwrap_err().to_string().contains("off the board"));
    }
    let twice = Board { queens: vec![Square::new(1, 2); 2], ..Board::new(4) };
    assert_eq!(solved(&twice, 0).unwrap(), [2, 4, 1, 3]);
}
