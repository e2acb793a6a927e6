//! Finds the cheapest way through a maze with A*. Mud (`~`) costs five times as much as floor.

use treewise::search::{Search, weighted_moves};

const MAZE: [&str; 5] = [
    "###########", //
    "#..~~~..#.#",
    "#.#####.#.#",
    "#.........#",
    "###########",
];

fn main() -> treewise::Result<()> {
    let (start, exit) = ((1, 1), (1, 9));
    let cost = |(row, column): (usize, usize)| match MAZE[row].as_bytes()[column] {
        b'#' => None,
        b'~' => Some(5),
        _ => Some(1),
    };
    let maze = weighted_moves(|&(row, column): &(usize, usize)| {
        [
            ('U', (row - 1, column)),
            ('D', (row + 1, column)),
            ('L', (row, column - 1)),
            ('R', (row, column + 1)),
        ]
        .into_iter()
        .filter_map(|(way, cell)| Some((way, cell, cost(cell)?)))
    })
    .goal(|&cell| cell == exit)
    .heuristic(|&(row, column)| row.abs_diff(exit.0) + column.abs_diff(exit.1));

    let width = MAZE[0].len();
    let search =
        Search::new(&maze, start).dense(MAZE.len() * width, |&(row, column)| row * width + column);
    match search.a_star()?.path {
        Some(path) => println!("{} costs {}", String::from_iter(path.moves), path.cost),
        None => println!("there is no way out"),
    }
    Ok(())
}
