//! Branch and cut in one window: best bound first, with a dive from each node taken.
//!
//! It branches on the passes of a link, or on the degree of a node, which must be even. Once all of
//! those are right, what is left is a network flow, so the directions are whole numbers too.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::relaxation::Relaxation;
use super::simplex::Status;
use super::window::Window;
use super::{Map, Solution};
use crate::control::Stop;
use crate::graph::Node;
use crate::graph::budget::Budget;

const WHOLE: f64 = 1e-4;
/// The most open branches. More are dropped, and their bounds stand.
const MAX_OPEN: usize = 1 << 18;
/// The most rounds of separation at the root, and at other nodes, while a solution is fractional.
const ROUNDS: [u32; 2] = [40, 2];

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Branch {
    /// No solution here costs less.
    bound: i128,
    /// Each count that is bounded, with its bounds. The one branched on last comes last.
    counts: Vec<(u32, [i32; 2])>,
    /// Whether that count was pushed up, and by how many thousandths.
    push: (bool, u32),
}

pub(super) struct BranchAndCut<'a> {
    map: &'a Map<'a>,
    relaxation: Relaxation<'a>,
    /// Whether bounds are checked in whole numbers. If not, they only steer the search.
    is_exact: bool,
    /// The length of the fixed passes, which the relaxation leaves out.
    fixed: i128,
    current: Option<Branch>,
    rounds: u32,
    open: BinaryHeap<Reverse<Branch>>,
    /// The counts that the relaxation has bounds on.
    applied: Vec<(u32, [i32; 2])>,
    /// The least bound of a closed branch.
    floor: i128,
    /// For each count and side, the sum and number of the rises in cost for each unit of push.
    pseudocosts: Vec<[(f64, f64); 2]>,
    pub nodes: usize,
}

impl<'a> BranchAndCut<'a> {
    pub fn new(map: &'a Map, window: Window, near: &Solution, is_exact: bool) -> Self {
        let spare = |&index: &u32| {
            map.problem.links[index as usize].spare_length(near.passes[index as usize])
        };
        let fixed = near.length - window.links.iter().map(spare).sum::<i128>();
        let length = |link: u32| map.lengths[window.links[link as usize] as usize];
        let at_node = |node| {
            let lengths = window.graph.arcs(node).map(|(link, _)| length(link));
            lengths.sum::<f64>() / window.graph.neighbors(node).len().max(1) as f64
        };
        let guesses =
            (0..window.links.len() as u32).map(length).chain(window.graph.nodes().map(at_node));
        let pseudocosts = guesses.map(|guess| [(guess * map.scale / 8.0, 0.5); 2]).collect();
        let costs = |link: usize| [1, 1, 0].map(|times| times * map.problem.links[link].length);
        Self {
            map,
            relaxation: Relaxation::new(map, window, costs, &near.passes),
            is_exact,
            fixed,
            current: Some(Branch { bound: fixed, ..Branch::default() }),
            rounds: 0,
            open: BinaryHeap::new(),
            applied: Vec::new(),
            floor: i128::MAX,
            pseudocosts,
            nodes: 0,
        }
    }

    pub fn is_finished(&self) -> bool {
        self.current.is_none() && self.open.is_empty()
    }

    /// No solution costs less.
    pub fn bound(&self) -> i128 {
        let waiting = self.current.iter().chain(self.open.peek().map(|Reverse(branch)| branch));
        waiting.map(|branch| branch.bound).fold(self.floor, i128::min)
    }

    /// Does a short piece of the search. A shorter solution replaces the `incumbent`, which must
    /// stay the same outside the window.
    pub fn step(&mut self, incumbent: &mut Solution, budget: &mut Budget) -> Result<(), Stop> {
        let best = incumbent.length;
        let Some(bound) = self.current.as_ref().map(|branch| branch.bound) else {
            let next = self.open.pop().map(|Reverse(branch)| branch);
            self.enter(next.filter(|branch| self.map.rounded_up(branch.bound) < best));
            if self.current.is_none() {
                self.floor = self.floor.min(best);
                self.open.clear();
            }
            return Ok(());
        };
        let status = self.relaxation.solve(best - self.fixed, budget)?;
        if status == Status::Unfinished {
            return Ok(());
        }
        let estimate = self.fixed + self.relaxation.objective();
        // Rounding errors must not keep a branch open that can only tie.
        let doubt = (estimate - self.fixed) >> 32;
        let is_hopeless = status == Status::CutOff
            || self.map.rounded_up(estimate - doubt).max(estimate + doubt) >= best;
        let choice = if is_hopeless { None } else { self.choose() };
        let is_whole = !is_hopeless && choice.is_none();
        let may_separate =
            is_whole || (!is_hopeless && self.rounds < ROUNDS[usize::from(self.nodes > 0)]);
        if may_separate && self.relaxation.separate(budget)? > 0 {
            self.rounds += 1;
            if self.rounds < 10 * ROUNDS[0] {
                return Ok(());
            }
        }
        let is_solution = is_whole && self.rounds < 10 * ROUNDS[0];
        let proven = match self.is_exact {
            true => self.fixed + self.relaxation.certify(budget)?.bound,
            false => estimate,
        };
        let mut branch = self.current.take().expect("there is a current branch");
        if let Some(&(count, _)) = branch.counts.last() {
            let (sum, number) = &mut self.pseudocosts[count as usize][usize::from(branch.push.0)];
            *sum += (estimate.min(best) - bound).max(0) as f64 * 1000.0 / f64::from(branch.push.1);
            *number += 1.0;
        }
        branch.bound = proven.max(bound);
        self.nodes += 1;
        match choice {
            Some(choice) if self.open.len() < MAX_OPEN => self.split(branch, choice),
            _ => self.floor = self.floor.min(branch.bound),
        }
        if let Some(found) = is_solution.then(|| self.relaxation.rounded()).flatten() {
            let changes =
                || self.relaxation.window.links.iter().map(|&link| link as usize).zip(&found);
            let spare =
                changes().map(|(link, &passes)| self.map.problem.links[link].spare_length(passes));
            let length = self.fixed + spare.sum::<i128>();
            if length < best {
                changes().for_each(|(link, &passes)| incumbent.passes[link] = passes);
                incumbent.length = length;
            }
        }
        Ok(())
    }

    /// The count with the best pseudocost score: its value, and the allowed ones below and above.
    fn choose(&self) -> Option<(usize, f64, [i32; 2])> {
        let Relaxation { window, passes, .. } = &self.relaxation;
        let of_links = passes.iter().map(|&value| (value, 0, 1));
        let of_nodes = (0 as Node..).zip(&window.excesses).map(|(node, excess)| {
            (window.graph.arcs(node).map(|(link, _)| passes[link as usize]).sum(), excess & 1, 2)
        });
        let (mut best, mut best_score) = (None, -1.0);
        for (count, (value, least, stride)) in of_links.chain(of_nodes).enumerate() {
            let below = least + ((value + WHOLE) as i32 - least) / stride * stride;
            let pushes = [value - f64::from(below), f64::from(below + stride) - value];
            if pushes[0] > WHOLE {
                let rise = |side: usize| {
                    let (sum, number) = self.pseudocosts[count][side];
                    pushes[side] * (sum / number + 1e-3 * self.map.scale)
                };
                if rise(0) * rise(1) > best_score {
                    (best, best_score) =
                        (Some((count, value, [below, below + stride])), rise(0) * rise(1));
                }
            }
        }
        best
    }

    /// Enters the nearer side, and leaves the other open.
    fn split(
        &mut self,
        mut parent: Branch,
        (count, value, [below, above]): (usize, f64, [i32; 2]),
    ) {
        let earlier = parent.counts.iter().position(|&(other, _)| other as usize == count);
        let [low, high] =
            earlier.map_or([0, self.map.ceiling], |index| parent.counts.remove(index).1);
        let side = |is_up, bounds, limit: i32| Branch {
            bound: parent.bound,
            counts: [&parent.counts[..], &[(count as u32, bounds)]].concat(),
            push: (is_up, 1 + ((value - f64::from(limit)).abs() * 1000.0) as u32),
        };
        let mut sides = [side(true, [above, high], above), side(false, [low, below], below)];
        sides.sort_by_key(|side| side.push.1);
        let [nearer, further] = sides;
        self.open.push(Reverse(further));
        self.enter(Some(nearer));
    }

    fn enter(&mut self, branch: Option<Branch>) {
        if let Some(Branch { counts, .. }) = &branch {
            let shared =
                counts.iter().zip(&self.applied).take_while(|(new, old)| new == old).count();
            for (count, _) in self.applied.drain(shared..) {
                if counts[shared..].iter().all(|&(other, _)| other != count) {
                    self.relaxation.bound(count as usize, None);
                }
            }
            for &(count, bounds) in &counts[shared..] {
                self.relaxation.bound(count as usize, Some(bounds));
                self.applied.push((count, bounds));
            }
        }
        (self.current, self.rounds) = (branch, 0);
    }
}
