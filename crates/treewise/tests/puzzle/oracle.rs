//! Every board that reaches a goal, with its distance.

use std::collections::HashMap;

use treewise::puzzle::{Board, Puzzle, Size};
use treewise::search::{Search, moves};

/// Each move of the blank and the tiles after it, in alphabetical order.
pub fn neighbours(size: Size, tiles: &[u16]) -> Vec<(char, Vec<u16>)> {
    let blank = tiles.iter().position(|&tile| tile == 0).unwrap();
    let after = |(letter, down, right): (char, isize, isize)| {
        let row = (blank / size.columns()).checked_add_signed(down)?;
        let column = (blank % size.columns()).checked_add_signed(right)?;
        (row < size.rows() && column < size.columns()).then(|| {
            let mut next = tiles.to_vec();
            next.swap(blank, row * size.columns() + column);
            (letter, next)
        })
    };
    [('D', 1, 0), ('L', 0, -1), ('R', 0, 1), ('U', -1, 0)].into_iter().filter_map(after).collect()
}

/// Each puzzle that ends in `goal`, nearest first, with its alphabetically first shortest solution.
pub fn all_solutions(goal: &Board) -> Vec<(Puzzle, String)> {
    let problem = moves(|tiles: &Vec<u16>| neighbours(goal.size(), tiles));
    let distances = Search::new(&problem, goal.tiles().to_vec()).distances().unwrap();
    let (mut numbers, mut solved) = (HashMap::new(), Vec::<(Puzzle, String)>::new());
    for (tiles, distance) in distances.iter() {
        let nearer = neighbours(goal.size(), tiles).into_iter().find_map(|(letter, next)| {
            let (_, rest): &(Puzzle, String) = &solved[*numbers.get(&next)?];
            (rest.len() + 1 == distance).then(|| format!("{letter}{rest}"))
        });
        numbers.insert(tiles, solved.len());
        let start = Board::new(goal.size(), tiles.clone()).unwrap();
        solved.push((Puzzle::new(start, goal.clone()).unwrap(), nearer.unwrap_or_default()));
    }
    solved
}
