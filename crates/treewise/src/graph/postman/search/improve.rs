//! Large neighbourhood search: solves one window anew while the rest of the walk stays.

use super::branch::BranchAndCut;
use super::sweep::Sweep;
use super::{Map, Solution};
use crate::control::Stop;
use crate::graph::budget::Budget;

const FIRST_SIZE: usize = 80;
const MAX_SIZE: usize = 600;
/// A window is left after so many nodes of the search, or so many steps.
const MAX_NODES: usize = 40;
const MAX_STEPS: usize = 1000;

pub(super) struct Improver<'a> {
    map: &'a Map<'a>,
    sweep: Sweep<'a>,
    /// The length when this cover began.
    before: i128,
}

impl<'a> Improver<'a> {
    pub fn new(map: &'a Map, length: i128) -> Self {
        Self { map, sweep: Sweep::new(map, FIRST_SIZE), before: length }
    }

    /// Shortens `best` until `budget` has spent `goal`.
    pub fn run(&mut self, best: &mut Solution, goal: u64, budget: &mut Budget) -> Result<(), Stop> {
        let Self { map, sweep, before } = self;
        while budget.spent() < goal {
            let is_taken = |(link, _)| best.passes[link as usize] != [0, 0];
            if !sweep.advance(|node| map.graph.arcs(node).any(is_taken)) {
                if std::mem::replace(before, best.length) - best.length < best.length / 200 {
                    sweep.size = (sweep.size * 3 / 2).min(MAX_SIZE);
                }
                budget.spend(100 + 10 * map.problem.node_count())?;
                continue;
            }
            let window = sweep.windows.restriction(&best.passes);
            let scanned =
                if map.is_connected && map.open_end.is_none() { 0 } else { best.passes.len() };
            budget.spend(2 * scanned + 400 * window.links.len())?;
            let mut search = BranchAndCut::new(map, window, best, false);
            for _ in 0..MAX_STEPS {
                if search.is_finished() || search.nodes >= MAX_NODES {
                    break;
                }
                search.step(best, budget)?;
            }
        }
        Ok(())
    }
}
