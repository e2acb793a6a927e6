use treewise::picture::{Bar, Explanation, Figure, Mark, Piece};
use treewise::puzzle::{
    Board, Method, Outcome, Puzzle, Solver, Visited, count_by_distance, explain,
};
use treewise::{Control, Random};

use crate::{puzzle, size, solve, walked, with_threads};

fn explained(puzzle: &Puzzle) -> (Outcome, Explanation) {
    explain(puzzle, Method::Auto, &Control::new()).unwrap()
}

fn bars(explanation: &Explanation) -> &[Bar] {
    match &explanation.still.as_ref().unwrap().panels.last().unwrap().figure {
        Figure::Bars(bars) => bars,
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_steps_are_the_boards_of_the_solution_and_the_levels_are_the_distances() {
    let puzzle = puzzle("413726580", "123456780");
    let (outcome, explanation) = explained(&puzzle);
    let solution = solve(&Solver::new(None), &puzzle, Method::Auto);
    let mut steps = explanation.scenes().skip(1 + bars(&explanation).len());
    let check = |tile: u16, board: &Board| {
        let Figure::Board(drawn) = &steps.next().unwrap().panels[0].figure else { panic!() };
        for (square, &number) in drawn.rows.iter().flatten().zip(board.tiles()) {
            let piece = if number == 0 { Piece::Empty } else { Piece::Tile(number.into()) };
            assert_eq!((&square.piece, square.mark == Mark::Active), (&piece, number == tile));
        }
    };
    puzzle.replay(&solution.moves, check).unwrap();
    assert!(steps.next().is_none());

    let counts = count_by_distance(puzzle.start(), &Control::new()).unwrap();
    let (last, full) = bars(&explanation).split_last().unwrap();
    assert!(full.iter().map(|bar| bar.value).eq(counts[..solution.length].iter().copied()));
    assert_eq!((last.mark, outcome), (Mark::Chosen, Outcome::Solved(solution)));
}

#[test]
fn the_rounds_of_a_larger_board_are_the_same_on_any_threads() {
    let puzzle = walked(Board::ordered(size("4x4")), 70, &mut Random::new(1));
    let (outcome, explanation) = with_threads(1, || explained(&puzzle));
    let last = bars(&explanation).last().unwrap();
    assert!(last.label.starts_with(&outcome.solution().unwrap().length.to_string()));
    assert_eq!(with_threads(4, || explained(&puzzle)).1, explanation);
}

#[test]
fn an_unsolvable_board_is_explained_by_parity() {
    let text = explained(&puzzle("213456780", "123456780")).1.text(false);
    assert!(text.contains("odd number of swaps (1)"), "{text}");
}

#[test]
fn a_large_board_says_what_is_left_out() {
    let puzzle = Puzzle::scramble(Board::ordered(size("12x14")), &mut Random::new(2));
    let (outcome, explanation) = explained(&puzzle);
    let steps = explanation.steps.len() + explanation.steps_left_out as usize;
    let solution = outcome.solution().unwrap();
    assert!(steps > solution.length && explanation.answer.contains(&solution.moves));
    assert!(
        explanation.svg().contains("around the blank") && explanation.svg().contains("skips moves")
    );
}

#[test]
fn breadth_first_search_shows_its_queue_and_each_boards_slot() {
    let puzzle = puzzle("413726580", "123456780");
    let [dense, hashed] = [Visited::Dense, Visited::Hashed].map(|visited| {
        let (_, explanation) =
            explain(&puzzle, Method::BreadthFirst(visited), &Control::new()).unwrap();
        let found: u64 = bars(&explanation).iter().map(|bar| bar.value).sum();
        let goal = explanation.steps.iter().find(|step| step.caption.ends_with("is the goal."));
        assert_eq!(goal.unwrap().cost[0], found);
        assert!(explanation.steps.iter().all(|step| step.line.is_some()));
        explanation
    });
    // 4 1 3 7 2 6 5 8 has the Lehmer code 3 0 1 3 0 1 0 0, and so the rank 15314.
    assert!(dense.steps[1].caption.ends_with(&format!("slot {}.", 15314 / 2 * 9 + 8)));
    assert!(
        dense.text(false).contains("3 0 1 3 0 1 0 0") && hashed.text(false).contains("0x085627314")
    );
    assert_eq!(dense.steps.len(), hashed.steps.len());
}
