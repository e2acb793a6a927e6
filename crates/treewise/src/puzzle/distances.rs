//! Counts the boards at each distance from a goal, breadth-first, with one bit a board.

use super::board::Move;
use super::rotation::{Rotation, factorial};
use super::{Board, Size};
use crate::{Control, Error, Result};

/// Twelve cells take 5 MB each; fourteen would take 778 MB each.
const MAX_CELLS: usize = 12;

/// How many boards are 0, 1, 2, … moves from `goal`, for up to 12 cells. O(cells!) time and bits.
///
/// # Errors
/// [`Error::Limit`] past 12 cells, and [`Error::GaveUp`] when the budget ends.
pub fn count_by_distance(goal: &Board, control: &Control) -> Result<Vec<u64>> {
    let (size, cells) = (goal.size, goal.size.cells());
    if cells > MAX_CELLS {
        return Err(Error::Limit(format!(
            "counting every board is limited to {MAX_CELLS} cells, and a {size} board has {cells}"
        )));
    }
    let orders = if size.is_line() { 1 } else { factorial(cells - 1) };
    let words = orders.div_ceil(64) as usize;
    control.check_memory((cells + 1) * words * size_of::<u64>())?;
    let entrances: Vec<_> = (0..cells).map(|cell| entrances(size, cell)).collect();

    // The blank alternates between the colours of a chessboard. So one set for each cell holds both
    // the last level and the one before, and no earlier level can be reached again.
    let (mut levels, mut found) = (vec![vec![0u64; words]; cells], vec![0; words]);
    levels[goal.blank][0] = 1;
    let mut counts = vec![1];
    loop {
        let (mut count, colour) = (0, counts.len() % 2);
        for cell in (0..cells).filter(|&cell| size.distance(cell, goal.blank) % 2 == colour) {
            found.fill(0);
            for (from, rotation) in &entrances[cell] {
                control.check()?;
                match rotation {
                    Some(rotation) => add_images(rotation, &levels[*from], &mut found),
                    None => found.iter_mut().zip(&levels[*from]).for_each(|(to, &set)| *to |= set),
                }
            }
            for (level, &found) in levels[cell].iter_mut().zip(&found) {
                *level = found & !*level;
                count += u64::from(level.count_ones());
            }
        }
        if count == 0 {
            return Ok(counts);
        }
        counts.push(count);
        let total = (orders as u64 * cells as u64 / 2).max(cells as u64);
        control.report("counting", counts.iter().sum(), Some(total));
    }
}

/// The cells from which the blank comes to `cell`, and how each move changes the order, if it does.
fn entrances(size: Size, cell: usize) -> Vec<(usize, Option<Rotation>)> {
    let beside = Move::ALL.into_iter().filter_map(|step| size.beside(cell, step));
    beside.map(|from| (from, Rotation::new(size, from, cell))).collect()
}

fn add_images(rotation: &Rotation, ranks: &[u64], images: &mut [u64]) {
    for (index, &word) in ranks.iter().enumerate() {
        let mut rest = word;
        while rest != 0 {
            let image = rotation.image(64 * index as u32 + rest.trailing_zeros());
            images[image as usize / 64] |= 1 << (image % 64);
            rest &= rest - 1;
        }
    }
}
