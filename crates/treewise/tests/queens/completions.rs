use treewise::queens::{Board, Completions, CountOptions, Solutions, Square, count_completions};
use treewise::shard::{Shard, merge};
use treewise::{Control, Random};

fn filtered(board: &Board) -> Vec<Vec<u32>> {
    let fits = |columns: &Vec<u32>| {
        let has = |square: &Square| columns[square.row as usize - 1] == square.column;
        board.queens.iter().all(has) && !board.blocked.iter().any(has)
    };
    Solutions::all(board.size).unwrap().filter(fits).collect()
}

#[test]
fn completions_are_the_solutions_that_fit_the_board() {
    let (mut random, control) = (Random::new(1), Control::new());
    for round in 0..200 {
        let size = 1 + round % 8;
        let mut squares = |most| {
            let count = random.below(most);
            let mut line = || 1 + random.below(size) as u32;
            (0..count).map(|_| Square::new(line(), line())).collect()
        };
        let board = Board { size, queens: squares(3), blocked: squares(size + 1) };
        let expected = filtered(&board);
        let parts = [1, 2].map(|index| {
            let options =
                CountOptions { shard: Shard::new(index, 2).unwrap(), ..CountOptions::default() };
            count_completions(&board, &options, &control).unwrap()
        });
        assert_eq!(merge(&parts).unwrap().count, expected.len().into(), "{board:?}");
        assert!(Completions::new(&board, false).unwrap().eq(expected), "{board:?}");
    }
}

#[test]
fn more_completions_than_are_sorted_together_keep_their_order() {
    let board = Board { blocked: vec![Square::new(1, 2)], ..Board::new(12) };
    assert!(Completions::new(&board, false).unwrap().eq(filtered(&board)));
    assert!(Completions::new(&board, true).is_err());
}
