//! Large neighbourhood search: solves one window anew while the rest of the walk stays.

use super::branch::BranchAndCut;
use super::sweep::Sweep;
use super::{Map, Solution};
use crate::control::Stop;
use crate::graph::budget::Budget;

/// Windows grow while small ones gain little, and then begin again from the least size, with a deeper
/// search in each.
const LEAST_SIZE: usize = 24;
const FIRST_SIZE: usize = 80;
const MAX_SIZE: usize = 400;
/// The nodes of the search in a window: at first, and at most.
const NODES: [usize; 2] = [40, 640];
const STEPS_PER_NODE: usize = 25;

pub(super) struct Improver<'a> {
    map: &'a Map<'a>,
    sweep: Sweep<'a>,
    /// The length when this cover began.
    before: i128,
    nodes: usize,
}

impl<'a> Improver<'a> {
    pub fn new(map: &'a Map, length: i128) -> Self {
        let size = (map.problem.node_count() / 4).clamp(LEAST_SIZE, FIRST_SIZE);
        Self { map, sweep: Sweep::new(map, size), before: length, nodes: NODES[0] }
    }

    /// Shortens `best` until `budget` has spent `goal`.
    pub fn run(&mut self, best: &mut Solution, goal: u64, budget: &mut Budget) -> Result<(), Stop> {
        let Self { map, sweep, before, nodes } = self;
        while budget.spent() < goal {
            let is_taken = |(link, _)| best.passes[link as usize] != [0, 0];
            if !sweep.advance(|node| map.graph.arcs(node).any(is_taken)) {
                if std::mem::replace(before, best.length) - best.length < best.length / 200 {
                    sweep.size = sweep.size * 4 / 3;
                }
                if sweep.size > MAX_SIZE.min(map.problem.node_count() * 2 / 3) {
                    (sweep.size, *nodes) = (LEAST_SIZE, NODES[1].min(*nodes * 2));
                }
                budget.spend(100 + 10 * map.problem.node_count())?;
                continue;
            }
            let window = sweep.windows.restriction(&best.passes);
            let scanned =
                if map.is_connected && map.open_end.is_none() { 0 } else { best.passes.len() };
            budget.spend(2 * scanned + 400 * window.links.len())?;
            let mut search = BranchAndCut::new(map, window, best, false);
            for _ in 0..STEPS_PER_NODE * *nodes {
                if search.is_finished() || search.nodes >= *nodes {
                    break;
                }
                search.step(best, budget)?;
            }
        }
        Ok(())
    }
}
