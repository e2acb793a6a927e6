//! Brings all the tiles of a large board near their homes at once.
//!
//! Carrying one tile takes three to five moves a step. Here the blank crosses the board again and
//! again instead, each time on the path that does the most good: one that never turns back moves
//! each tile once, so dynamic programming finds the best. The good is the fall in squared distance.

use crate::Control;
use crate::control::Stop;
use crate::puzzle::board::Move;
use crate::puzzle::linear_conflict::{BLANK, Position, beside, cell, distance, spot};

/// Sweeps for as long as that saves moves, and returns those made on `position`.
pub fn sweep(position: &mut Position, control: &Control) -> Result<Vec<Move>, Stop> {
    let size = position.size;
    let mut sweeper = Sweeper { board: position.clone(), toll: 0, entries: vec![0; size.cells()] };
    let work = |cell| work_left(position, cell);
    let total: usize = (0..size.cells()).map(work).sum();
    let (mut moves, mut left) = (Vec::new(), total);
    let (mut best, mut best_length, mut best_sweep) = (total, 0, 0);
    for number in 0.. {
        if number > best_sweep + size.rows + size.columns {
            break;
        }
        control.check()?;
        control.report(
            "sweeping tiles homeward",
            total.saturating_sub(left) as u64,
            Some(total as u64),
        );
        for step in sweeper.best_crossing(number / 2 % 2) {
            let board = &mut sweeper.board;
            let to = cell(size, board.blank);
            let from = beside(size, board.blank, step).map_or(to, |from| cell(size, from));
            left -= work_left(board, from);
            board.play(step);
            left += work_left(board, to);
            moves.push(step);
        }
        if moves.len() + left < best {
            (best, best_length, best_sweep) = (moves.len() + left, moves.len(), number);
        }
    }
    moves.truncate(best_length);
    for &step in &moves {
        position.play(step);
    }
    Ok(moves)
}

/// About how many moves it takes to carry the tile in `cell` home by itself.
fn work_left(board: &Position, cell: usize) -> usize {
    match (board.homes[cell], spot(board.size, cell)) {
        (home, at) if home == BLANK || home == at => 0,
        (home, at) => 6 + 4 * distance(at, home),
    }
}

struct Sweeper {
    board: Position,
    /// What a move gained lately. Charging that for each keeps paths from wandering.
    toll: i32,
    /// For each stage and lane of a crossing, the lane by which the best path entered the stage.
    entries: Vec<u8>,
}

impl Sweeper {
    /// The best path from the blank to the farther edge, up or down (`axis` 0) or sideways (1).
    fn best_crossing(&mut self, axis: usize) -> Vec<Move> {
        const UNREACHED: i32 = i32::MIN / 2;
        let Self { board: Position { size, ref homes, blank, .. }, toll, ref mut entries } = *self;
        let (sides, strides) = ([size.rows, size.columns], [size.columns, 1]);
        let (first, lanes) = (usize::from(blank[axis]), sides[1 - axis]);
        let is_forward = 2 * first < sides[axis];
        let (way, stages) = if is_forward { (1, sides[axis] - first) } else { (-1, first + 1) };

        // Each lane's best gain so far, with the lane of entry in the low byte.
        let mut gains = vec![UNREACHED; lanes];
        gains[usize::from(blank[1 - axis])] = 0;
        let (mut rising, mut offsets) = (vec![0; lanes], vec![0; lanes]);
        for (stage, entries) in entries.chunks_exact_mut(lanes).take(stages).enumerate() {
            let along = first as i32 + way * stage as i32;
            let line = homes[along as usize * strides[axis]..].iter().step_by(strides[1 - axis]);
            for (lane, ((home, gain), offset)) in (0..).zip(line.zip(&mut gains).zip(&mut offsets))
            {
                let ahead = if stage == 0 {
                    0
                } else {
                    2 * way * (along - i32::from(home[axis])) - 1 - toll
                };
                *gain = (*gain & !255) + (ahead << 8) + lane;
                *offset = 2 * (lane - i32::from(home[1 - axis]));
            }
            let mut best = UNREACHED;
            for ((rising, gain), offset) in rising.iter_mut().zip(&gains).zip(&offsets) {
                best = (best + ((offset - 1 - toll) << 8)).max(*gain);
                *rising = best;
            }
            best = UNREACHED;
            for (((gain, rising), offset), entry) in
                gains.iter_mut().zip(&rising).zip(&offsets).zip(entries).rev()
            {
                best = (best + ((-offset - 1 - toll) << 8)).max(*gain);
                *gain = best.max(*rising);
                *entry = *gain as u8;
            }
        }

        let steps = [[Move::Up, Move::Down], [Move::Left, Move::Right]];
        let mut lane = (0..lanes).max_by_key(|&lane| gains[lane]).unwrap_or(0);
        let (gain, mut path) = (gains[lane] >> 8, Vec::new());
        for entries in entries.chunks_exact(lanes).take(stages).rev() {
            let entry = usize::from(entries[lane]);
            path.extend(std::iter::repeat_n(
                steps[1 - axis][usize::from(lane > entry)],
                lane.abs_diff(entry),
            ));
            path.push(steps[axis][usize::from(is_forward)]);
            lane = entry;
        }
        path.pop();
        path.reverse();
        self.toll = (toll + gain.div_euclid(2 * path.len().max(1) as i32)).max(0);
        path
    }
}
