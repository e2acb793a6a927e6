//! Short solutions of large boards, without a proof: sweeps bring the tiles near their homes, the
//! outer lines are solved tile by tile, and beam search finishes.

mod beam;
mod lines;
mod sweep;

use super::board::Move;
use super::level::Level;
use super::linear_conflict::Position;
use crate::control::Stop;
use crate::{Control, Observer};

/// The boards that are tried first in case the start is near the goal.
const PROOF_NODES: u64 = 100_000;

/// Beam search takes over when this few cells are left.
const BEAM_CELLS: usize = 100;

/// Solves `position`, which must be solvable, and raises `bound`, its estimate, as far as is cheap.
pub fn solve(
    position: &Position,
    bound: &mut usize,
    control: &Control,
    observer: &mut impl Observer<Level>,
) -> Result<Vec<Move>, Stop> {
    let allowance = Control::new().max_nodes(PROOF_NODES);
    loop {
        let mut meter = allowance.meter();
        let Ok(found) = position.iteration(*bound, &mut meter) else { break };
        observer.observe(Level { moves: *bound, boards: meter.nodes(), table_tiles: 0 });
        if let Some(moves) = found {
            return Ok(moves);
        }
        *bound += 2;
    }

    let (mut rest, mut moves) = (position.clone(), Vec::new());
    let mut add = |steps: Vec<Move>| steps.into_iter().for_each(|step| append(&mut moves, step));
    if rest.size.cells() > BEAM_CELLS {
        add(sweep::sweep(&mut rest, control)?);
    }
    // Where the beam gets stuck, one line is solved tile by tile and it starts again.
    let mut cells = BEAM_CELLS;
    while rest.estimate() > 0 {
        add(lines::peel(&mut rest, cells, control)?);
        if rest.size.rows.max(rest.size.columns) <= lines::SMALLEST_SIDE {
            add(shortest(&rest, control)?);
            break;
        }
        add(beam::advance(&mut rest, control)?);
        cells = rest.size.cells() - 1;
    }
    Ok(moves)
}

fn shortest(position: &Position, control: &Control) -> Result<Vec<Move>, Stop> {
    let mut bound = position.estimate();
    loop {
        if let Some(moves) = position.iteration(bound, &mut control.meter())? {
            return Ok(moves);
        }
        bound += 2;
    }
}

/// Adds `step`, or takes back the move that it undoes.
fn append(moves: &mut Vec<Move>, step: Move) {
    if moves.pop_if(|last| *last == step.reverse()).is_none() {
        moves.push(step);
    }
}
