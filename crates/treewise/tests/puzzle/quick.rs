use treewise::Random;
use treewise::puzzle::{Board, MAX_SIDE, Method, Puzzle, Size, Solver};

use crate::{random_board, size, solve, walked};

#[test]
fn every_shape_and_goal_gets_a_valid_solution() {
    let (solver, mut random) = (Solver::new(None), Random::new(1));
    for shape in ["1x128", "2x2", "2x9", "9x2", "3x7", "6x6", "2x60", "41x3", "11x13", "17x8"] {
        let puzzle = Puzzle::scramble(random_board(size(shape), &mut random), &mut random);
        let solution = solve(&solver, &puzzle, Method::Auto);
        assert!(
            (solution.lower_bound..=4 * solution.lower_bound).contains(&solution.length),
            "{shape}"
        );
    }
}

#[test]
fn the_bound_never_passes_the_shortest_length() {
    let (solver, mut random) = (Solver::new(None), Random::new(2));
    for shape in ["3x3", "3x4", "2x6", "4x3", "6x2", "5x2"] {
        let puzzle = Puzzle::scramble(random_board(size(shape), &mut random), &mut random);
        let quick = solve(&solver, &puzzle, Method::Quick);
        let shortest = solve(&solver, &puzzle, Method::Optimal).length;
        assert!((quick.lower_bound..=quick.length).contains(&shortest));
    }
}

#[test]
fn a_large_board_takes_less_than_twice_its_bound() {
    let puzzle = Puzzle::scramble(Board::ordered(size("60x60")), &mut Random::new(3));
    let solution = solve(&Solver::new(None), &puzzle, Method::Auto);
    assert!(!solution.optimal && solution.length < 2 * solution.lower_bound);
}

#[test]
fn the_largest_board_near_its_goal_is_solved_exactly() {
    let mut random = Random::new(4);
    let goal = random_board(Size::new(MAX_SIDE, MAX_SIDE).unwrap(), &mut random);
    let solution = solve(&Solver::new(None), &walked(goal, 15, &mut random), Method::Auto);
    assert!(solution.optimal && solution.length <= 15);
}

#[test]
fn boards_with_a_few_tiles_far_astray_are_solved() {
    let mut random = Random::new(5);
    for shape in ["12x12", "2x64", "30x4"] {
        let goal = random_board(size(shape), &mut random);
        let mut tiles = goal.tiles().to_vec();
        let cell = |tile| goal.tiles().iter().position(|&other| other == tile).unwrap();
        tiles.swap(cell(1), cell(2));
        tiles.swap(cell(3), cell(4));
        let puzzle = Puzzle::new(Board::new(goal.size(), tiles).unwrap(), goal).unwrap();
        assert!(solve(&Solver::new(None), &puzzle, Method::Auto).length < 5000);
    }
}
