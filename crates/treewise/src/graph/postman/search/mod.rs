//! The NP-hard cases: the mixed and the rural postman problem.
//!
//! Two searches run side by side. One improves the walk, window by window. The other raises the lower
//! bound: window by window too, and then by branch and cut on the whole problem if that fits. They compare
//! results after fixed amounts of work, so the answer depends on no clock or number of threads.

mod ascent;
mod branch;
mod improve;
mod min_cut;
mod prove;
mod relaxation;
mod separate;
mod simplex;
mod sweep;
mod window;

use super::construct::{self, First};
use super::problem::{Passes, Problem};
use super::reduce::reduce;
use super::shortcuts::Shortcuts;
use crate::control::Stop;
use crate::graph::budget::Budget;
use crate::graph::{Graph, Node};
use crate::{Control, Error, Result, parallel};
use improve::Improver;
use prove::Prover;

/// Lengths are scaled so that their sum has this many bits, which leaves room for fractions of prices.
const FIXED_POINT_BITS: u32 = 92;

/// With fewer terminals than one in so many nodes, a window sees too little of the walk.
const SPARSE: usize = 3;

// Work is counted in steps of roughly a nanosecond, for each of the two searches.
const FIRST_ROUND: u64 = 500_000;
const LEAST_THREADED: u64 = 2_000_000;
const LONGEST_ROUND: u64 = 200_000_000;
const LEAST_WORK: u64 = 150_000_000;
const WORK_PER_LINK: u64 = 24_000;

/// A problem in fixed point, with what every search needs to know of it.
struct Map<'a> {
    problem: &'a Problem,
    graph: Graph,
    is_oriented: bool,
    is_connected: bool,
    terminal_count: usize,
    /// For each node, one that stands for its component of required links.
    components: Vec<Node>,
    optional: Vec<u32>,
    open_end: Option<Node>,
    /// Every solution's length is a multiple of this.
    unit: i128,
    /// The mean length, and each link's length in that unit.
    scale: f64,
    lengths: Vec<f64>,
    /// Between two things that it must reach, a shortest walk takes no link twice. So it takes none
    /// as often as this.
    ceiling: i32,
}

impl<'a> Map<'a> {
    fn new(problem: &'a Problem, unit: i128) -> Self {
        let total: i128 = problem.links.iter().map(|link| link.length).sum();
        let scale = total.max(1) as f64 / problem.links.len() as f64;
        let (mut joined, links) = (problem.required_components(), (0..).zip(&problem.links));
        Self {
            problem,
            components: (0..problem.node_count() as Node).map(|node| joined.find(node)).collect(),
            optional: links.filter(|(_, link)| !link.required).map(|(index, _)| index).collect(),
            graph: problem.graph(),
            is_oriented: problem.is_oriented(),
            is_connected: problem.is_connected(),
            terminal_count: problem.terminal_count(),
            open_end: problem.open_end(),
            unit,
            scale,
            lengths: problem.links.iter().map(|link| link.length as f64 / scale).collect(),
            ceiling: 2 * (problem.links.len() + problem.node_count() + 2) as i32,
        }
    }

    fn columns_per_link(&self) -> usize {
        if self.is_oriented { 3 } else { 1 }
    }

    /// The upper bounds of a link's columns in the [`relaxation`].
    fn uppers(&self, link: usize) -> [i32; 3] {
        let link = &self.problem.links[link];
        let (spare, turns) =
            (self.ceiling * i32::from(link.spare), link.two_way && self.is_oriented);
        [spare, spare * i32::from(turns), (turns && link.required).into()]
    }

    /// The least length that a solution can have, given this `bound`.
    fn rounded_up(&self, bound: i128) -> i128 {
        bound.saturating_add(self.unit - 1) & -self.unit
    }
}

#[derive(Clone)]
struct Solution {
    passes: Vec<Passes>,
    length: i128,
}

/// The best solution that the budget can find, and a lower bound on the length of any.
pub(super) fn solve(exact: &Problem, control: &Control) -> Result<(Vec<Passes>, i128)> {
    let total: i128 = exact.links.iter().map(|link| link.length).sum();
    // Lengths of more digits than fit are rounded down, which keeps bounds valid.
    let bits = total.max(1).ilog2();
    let (up, down) = (FIXED_POINT_BITS.saturating_sub(bits), bits.saturating_sub(FIXED_POINT_BITS));
    let mut problem = exact.clone();
    problem.links.iter_mut().for_each(|link| link.length = link.length << up >> down);

    let mut first = construct::first(&problem, control)?;
    if problem.node_count() > prove::WHOLE_AT_ONCE
        && SPARSE * problem.terminal_count() < problem.node_count()
    {
        match by_shortcuts(&problem, &first.passes, 1 << up, control) {
            Ok(passes) if problem.length(&passes) < problem.length(&first.passes) => {
                first.passes = passes
            }
            Err(cancelled @ Error::GaveUp(Stop::Cancelled)) => return Err(cancelled),
            _ => {}
        }
    }
    let work = if control.is_bounded() { u64::MAX } else { default_work(&problem) };
    let (passes, bound) = search(&Map::new(&problem, 1 << up), first, work, control)?;
    Ok((passes, (bound >> up).saturating_mul(1 << down)))
}

fn default_work(problem: &Problem) -> u64 {
    LEAST_WORK + WORK_PER_LINK * problem.links.len() as u64
}

/// A solution by way of [`Shortcuts`].
fn by_shortcuts(
    problem: &Problem,
    known: &[Passes],
    unit: i128,
    control: &Control,
) -> Result<Vec<Passes>> {
    let (smaller, shortcuts) = Shortcuts::new(problem, known, control)?;
    let (smaller, reduction) = reduce(&smaller);
    let first = construct::first(&smaller, control)?;
    let (passes, _) = search(&Map::new(&smaller, unit), first, default_work(&smaller), control)?;
    Ok(shortcuts.expand(problem, &reduction.expand(&passes)))
}

/// Improves on the `first` solution and bound, with so much `work` for each.
fn search(map: &Map, first: First, work: u64, control: &Control) -> Result<(Vec<Passes>, i128)> {
    let (First { passes, mut bound, potentials }, problem) = (first, map.problem);
    let mut best = Solution { length: problem.length(&passes), passes };
    if map.rounded_up(bound) >= best.length {
        return Ok((best.passes, best.length));
    }
    let mut prover = Prover::new(map, &potentials, &best);
    let mut improver = Improver::new(map, best.length);
    let [mut improving, mut proving] = [(); 2].map(|()| Budget::new(control));
    (improving.stage, proving.stage) = ("shortening the walk", "shortening the walk");

    let mut goal = 0;
    while map.rounded_up(bound) < best.length && !prover.is_finished() && goal < work {
        goal += (goal / 2).clamp(FIRST_ROUND, LONGEST_ROUND);
        let mut rival = best.clone();
        let mut improve = || improver.run(&mut best, goal, &mut improving);
        let stops = if goal > LEAST_THREADED {
            parallel::join(improve, || prover.run(&mut rival, goal, &mut proving))
        } else {
            (
                prover.run(&mut rival, goal, &mut proving),
                if prover.is_finished() { Ok(()) } else { improve() },
            )
        };
        if rival.length < best.length {
            best = rival;
        }
        bound = bound.max(prover.bound());
        match stops.0.and(stops.1) {
            Err(Stop::Cancelled) => return Err(Stop::Cancelled.into()),
            Err(_) => break,
            Ok(()) => {}
        }
    }
    Ok((best.passes, map.rounded_up(bound).min(best.length)))
}
