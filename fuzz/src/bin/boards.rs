//! Queens boards, sliding puzzles and moves.

#![no_main]

use treewise::puzzle::Puzzle;
use treewise::{Control, queens};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Ok(board) = queens::Board::parse(data)
        && let Ok(queens::Completion::Solved { columns }) =
            queens::solve(&board, 0, &Control::new().max_nodes(200))
    {
        assert!(queens::check(&columns).unwrap().valid);
    }
    let _ = queens::read_placements(data, |board| board.check().map(drop));
    let text = String::from_utf8_lossy(data);
    let mut parts = text.splitn(3, ';');
    if let Ok(puzzle) = Puzzle::parse(parts.next().unwrap_or_default(), parts.next(), None) {
        let replay = puzzle.replay(parts.next().unwrap_or_default(), |_, _| {});
        assert!(!replay.is_ok_and(|replay| replay.solved) || puzzle.unsolvable().is_none());
    }
});
