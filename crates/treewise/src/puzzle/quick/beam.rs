//! Beam search: breadth-first, but each level keeps only its most promising boards.

use hashbrown::HashSet;

use crate::control::Stop;
use crate::puzzle::Size;
use crate::puzzle::board::Move;
use crate::puzzle::linear_conflict::{Position, Spot, beside, cell, distance, slide};
use crate::{Control, Random};

/// A level keeps boards of this many cells in all.
const LEVEL_CELLS: usize = 25_000;

/// It is stuck after this many levels without a better board.
const PATIENCE: usize = 40;

/// A score is this many estimates plus the tiles' squared distances, which leave no stragglers.
const ESTIMATE_WEIGHT: i32 = 4;

#[derive(Clone, Copy)]
struct Candidate {
    /// Lower is more promising. Like the hash, it is relative to the start.
    score: i32,
    hash: u64,
    estimate: u32,
    blank: Spot,
    parent: u32,
    step: Option<Move>,
}

/// The boards of one level.
struct Level {
    candidates: Vec<Candidate>,
    homes: Vec<Spot>,
}

/// Plays the moves that lead to the goal, or else to the best board found, and returns them.
pub fn advance(position: &mut Position, control: &Control) -> Result<Vec<Move>, Stop> {
    let (size, cells, estimate) =
        (position.size, position.size.cells(), position.estimate() as u32);
    let root =
        Candidate { score: 0, hash: 0, estimate, blank: position.blank, parent: 0, step: None };
    let mut level = Level { candidates: vec![root], homes: position.homes.clone() };
    let mut seen: HashSet<u64> = HashSet::from([0]);
    let (mut trail, mut meter) = (Vec::new(), control.meter());
    let (mut best, mut best_depth) = (root, 0);
    while best.estimate > 0 && trail.len() < best_depth + PATIENCE {
        (0..level.candidates.len()).try_for_each(|_| meter.tick())?;
        let mut children = level.children(size);
        children.sort_by_key(|child| child.score);
        let unseen = children.into_iter().filter(|child| seen.insert(child.hash));
        let candidates: Vec<_> = unseen.take(LEVEL_CELLS / cells).collect();
        let mut homes = Vec::with_capacity(candidates.len() * cells);
        for child in &candidates {
            let (parent, offset) = (child.parent as usize, homes.len());
            homes.extend_from_slice(&level.homes[parent * cells..][..cells]);
            homes[offset..]
                .swap(cell(size, level.candidates[parent].blank), cell(size, child.blank));
        }
        trail.push(candidates.iter().map(|child| (child.parent, child.step)).collect::<Vec<_>>());
        if let Some(&first) = candidates.first().filter(|first| first.score < best.score) {
            (best, best_depth) = (first, trail.len());
        }
        level = Level { candidates, homes };
    }

    let mut number = 0;
    let backwards = trail[..best_depth].iter().rev().filter_map(|links| {
        let (parent, step) = links[number];
        number = parent as usize;
        step
    });
    let mut moves: Vec<_> = backwards.collect();
    moves.reverse();
    for &step in &moves {
        position.play(step);
    }
    Ok(moves)
}

impl Level {
    fn children(&mut self, size: Size) -> Vec<Candidate> {
        let mut children = Vec::with_capacity(3 * self.candidates.len());
        let boards = self.homes.chunks_exact_mut(size.cells());
        for ((number, parent), homes) in (0..).zip(&self.candidates).zip(boards) {
            for step in Move::ALL.into_iter().filter(|step| parent.step != Some(step.reverse())) {
                let Some(from) = beside(size, parent.blank, step) else { continue };
                let (home, to) = (homes[cell(size, from)], parent.blank);
                let change = if slide(size, homes, from, to) { 1 } else { -1 };
                homes.swap(cell(size, from), cell(size, to));
                let burden = |spot| (distance(spot, home) as i32).pow(2);
                children.push(Candidate {
                    score: parent.score + ESTIMATE_WEIGHT * change + burden(to) - burden(from),
                    hash: parent.hash ^ key(home, from) ^ key(home, to),
                    estimate: parent.estimate.wrapping_add_signed(change),
                    blank: from,
                    parent: number,
                    step: Some(step),
                });
            }
        }
        children
    }
}

/// What the tile of `home` adds to a board's hash while it stands at `spot`.
fn key(home: Spot, spot: Spot) -> u64 {
    Random::new(u32::from_le_bytes([home[0], home[1], spot[0], spot[1]]).into()).bits()
}
