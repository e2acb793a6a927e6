//! Tiles a 6 × 10 board with the twelve pentominoes, and prints the picture as SVG.

use treewise::cover::Problem;
use treewise::picture::{Explanation, Scene, Shape, Sketch};

/// Each piece's cells, as a digit for the row and one for the column.
const PIECES: &str = "0102101121 0001020304 0001020310 0001021213 0001021011 0001021121 \
                      0002101112 0010202122 0010112122 0110111221 0001020311 0001112122";

fn main() -> treewise::Result<()> {
    // The items are the cells, and the pieces as a row above them.
    let board = || (0..60).map(|at| [at / 10, at % 10]);
    let mut tiling = Problem::new((0..12).map(|piece| [-1, piece]).chain(board()), [])?;
    for (piece, digits) in (0..).zip(PIECES.split(' ')) {
        let digits: Vec<i32> = digits.bytes().map(|digit| (digit - b'0').into()).collect();
        let (mut cells, mut places) = (digits.as_chunks().0.to_vec(), Vec::new());
        for turn in 0..8 {
            cells = cells.iter().map(|&[r, c]| if turn == 4 { [c, r] } else { [c, -r] }).collect();
            cells.sort();
            let moved =
                |[r, c]: [i32; 2], [y, x]: [i32; 2]| [r - cells[0][0] + y, c - cells[0][1] + x];
            places.extend(board().map(|to| Vec::from_iter(cells.iter().map(|&at| moved(at, to)))));
        }
        places.retain(|place| place.iter().all(|at| board().any(|cell| cell == *at)));
        for place in std::collections::BTreeSet::from_iter(places) {
            tiling.add_option((piece, place.clone()), place.into_iter().chain([[-1, piece]]))?;
        }
    }
    let mut sketch = Sketch::new(300.0, 180.0);
    for (piece, cells) in tiling.labels(&tiling.search().solutions().next().unwrap()) {
        let corners = cells.iter().map(|&[r, c]| [c, r].map(|at| 30.0 * f64::from(at)));
        sketch.shapes.extend(corners.map(|at| Shape::rect(at, [30.0; 2]).tint(*piece as usize)));
    }
    let mut picture = Explanation::new("Twelve pentominoes");
    picture.still = Some(Scene::new().with("", sketch));
    println!("{}", picture.svg());
    Ok(())
}
