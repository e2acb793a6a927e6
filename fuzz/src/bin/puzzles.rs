//! Sliding puzzles with titles, size lines and goals. What is read prints, and reads back the same.

#![no_main]

use treewise::puzzle::{Board, Puzzle, batch_lines};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for written in batch_lines(text).map(|(_, line)| line).take(4).chain([text]) {
        let Ok(puzzle) = Puzzle::parse(written, None, None) else { continue };
        let (start, goal) = (puzzle.start(), puzzle.goal());
        assert_eq!(&Board::parse(&start.to_string(), None).unwrap(), start);
        assert_eq!(
            Puzzle::parse(&format!("{start:#}\n\n{goal:#}"), None, Some(start.size())).unwrap(),
            puzzle
        );
    }
});
