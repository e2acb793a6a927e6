//! Solves a Sudoku as an exact cover, and proves that the solution is the only one.

use treewise::cover::Problem;

/// Arto Inkala's puzzle of 2012.
const CLUES: &str = "\
    8........ ..36..... .7..9.2.. \
    .5...7... ....457.. ...1...3. \
    ..1....68 ..85...1. .9....4..";

fn main() -> treewise::Result<()> {
    // Each cell has one digit, and each row, column and box has each digit once.
    let rules = ["cell", "row", "column", "box"];
    let items = rules.into_iter().flat_map(|rule| (0..81).map(move |at| (rule, at / 9, at % 9)));
    let mut sudoku = Problem::new(items, [])?;
    let mut clues = Vec::new();
    for (cell, clue) in CLUES.replace(' ', "").chars().enumerate() {
        let (row, column) = (cell / 9, cell % 9);
        let block = row / 3 * 3 + column / 3;
        for (d, digit) in ('1'..='9').enumerate() {
            let once = [("row", row, d), ("column", column, d), ("box", block, d)];
            let option =
                sudoku.add_option(digit, once.into_iter().chain([("cell", row, column)]))?;
            clues.extend((clue == digit).then_some(option));
        }
    }
    let solutions: Vec<_> = sudoku.search().force(clues)?.solutions().collect();
    for row in solutions[0].chunks(9) {
        println!("{}", String::from_iter(sudoku.labels(row)));
    }
    println!("solutions: {}", solutions.len());
    Ok(())
}
