//! Solves a Sudoku by backtracking, and proves that the solution is the only one.

use treewise::search::{Backtrack, choices};

/// Arto Inkala's puzzle of 2012.
const CLUES: &str = "\
    8........ ..36..... .7..9.2.. \
    .5...7... ....457.. ...1...3. \
    ..1....68 ..85...1. .9....4..";

fn allowed(grid: &[u8], cell: usize) -> impl Iterator<Item = u8> {
    let (row, column) = (cell / 9, cell % 9);
    let corner = row / 3 * 27 + column / 3 * 3;
    let seen = (0..9).flat_map(|i| [row * 9 + i, i * 9 + column, corner + i / 3 * 9 + i % 3]);
    let used = seen.fold(0u16, |used, other| used | 1 << grid[other]);
    (1..=9).filter(move |digit| used >> digit & 1 == 0)
}

fn main() -> treewise::Result<()> {
    let sudoku = choices(
        |grid: &Vec<u8>, offer| {
            let empty = (0..81).filter(|&cell| grid[cell] == 0);
            if let Some(cell) = empty.min_by_key(|&cell| allowed(grid, cell).count()) {
                allowed(grid, cell).for_each(|digit| offer((cell, digit)));
            }
        },
        |grid, &(cell, digit)| grid[cell] = digit,
        |grid, &(cell, _)| grid[cell] = 0,
        |grid| !grid.contains(&0),
    );
    let grid =
        CLUES.replace(' ', "").chars().map(|clue| clue.to_digit(10).unwrap_or(0) as u8).collect();
    let search = Backtrack::new(&sudoku, grid);
    if let Some(solution) = search.first()? {
        solution.state.chunks(9).for_each(|row| println!("{row:?}"));
    }
    println!("solutions: {}", search.count()?.count);
    Ok(())
}
