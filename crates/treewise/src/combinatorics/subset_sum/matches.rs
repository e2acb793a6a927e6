//! Listing the matches in order, by whichever method is cheapest.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Mutex;

use super::branch::{Bounds, Branch, Outcome};
use super::meet_in_the_middle::{self, bit};
use super::problem::Problem;
use super::residues::Residues;
use super::table::{SizeTable, largest_match, largest_match_cost};
use super::{DEFAULT_NODES, TRIAL_SHARE, check_default_budget};
use crate::combinatorics::unlimited;
use crate::simd::ones;
use crate::{Control, Result};

/// The nodes for each size before any cost is worked out.
const FIRST_TRIAL: u64 = 2048;
const LONGEST_TRIAL: u64 = 1 << 27;
/// Any method pays about this for each match, so branch and bound gets it back.
const NODES_PER_MATCH: u64 = 16;
/// A pass of meet in the middle keeps at least this many matches, and leaves any others to the next.
const MATCHES_PER_PASS: usize = 1 << 22;

/// The matches of a [`SubsetSum`](super::SubsetSum). It borrows nothing.
///
/// As an [`Iterator`] it has the default budget, and ends after giving up.
pub struct Matches {
    problem: Problem,
    method: Method,
    latest: Vec<u32>,
    /// Whether `latest` is still to be given out.
    has_unread: bool,
    /// The [`key`] of the latest match, where the amounts fit a word.
    latest_key: Option<u128>,
}

enum Method {
    Searching(Search),
    Meeting(Queue),
    Finished,
}

struct Search {
    branch: Branch,
    bounds: Bounds,
    /// The nodes left until the next review.
    allowance: u64,
    /// The work so far: in all, at this size, and since the last match.
    spent: u64,
    spent_at_size: u64,
    idle: u64,
    /// Whether some subset is known to match, be it of another size.
    is_reachable: bool,
}

/// What a pass of meet in the middle found.
#[derive(Default)]
struct Queue {
    keys: std::vec::IntoIter<u128>,
    is_last: bool,
    /// The positions of the amounts, rising, and for each bit of a subset its bit among those.
    positions: Vec<u32>,
    bits: Vec<u64>,
}

/// A number that sorts subsets as they are listed.
fn key(subset: u64) -> u128 {
    u128::from(subset.count_ones()) << 64 | u128::from(!subset)
}

impl Matches {
    pub(super) fn new(problem: Problem) -> Self {
        let method = Branch::from_size(&problem, 0).map_or(Method::Finished, |branch| {
            let (allowance, [spent, spent_at_size, idle]) = (FIRST_TRIAL, [0; 3]);
            let (bounds, is_reachable) = (Bounds::default(), false);
            Method::Searching(Search {
                branch,
                bounds,
                allowance,
                spent,
                spent_at_size,
                idle,
                is_reachable,
            })
        });
        Self { problem, method, latest: Vec::new(), has_unread: false, latest_key: None }
    }

    /// The next match, lent until the next call. `None` proves that there is no other.
    ///
    /// # Errors
    ///
    /// When the budget runs out. It can then be called again with another.
    pub fn advance(&mut self, control: &Control) -> Result<Option<&[u32]>> {
        control.check()?;
        self.search(control)?;
        Ok(self.has_unread.then(|| self.take_ready()))
    }

    /// Makes the next match ready, if there is one.
    #[doc(hidden)]
    pub fn search(&mut self, control: &Control) -> Result<()> {
        self.has_unread = self.has_unread || self.find(control, u64::MAX)?;
        Ok(())
    }

    /// Whether the next match is ready, after a few microseconds of search at most.
    #[doc(hidden)]
    pub fn is_ready(&mut self) -> bool {
        self.has_unread = self.has_unread || self.find(unlimited(), FIRST_TRIAL).unwrap_or(false);
        self.has_unread
    }

    /// The match that [is ready](Self::is_ready).
    #[doc(hidden)]
    pub fn take_ready(&mut self) -> &[u32] {
        self.has_unread = false;
        &self.latest
    }

    /// Finds the next match. With a limit on `nodes`, it stops short of any long work.
    fn find(&mut self, control: &Control, nodes: u64) -> Result<bool> {
        let is_brief = nodes < u64::MAX;
        let problem = &self.problem;
        self.latest.clear();
        loop {
            match &mut self.method {
                Method::Finished => return Ok(false),
                Method::Searching(search) => match search.resume(problem, nodes, control)? {
                    Outcome::Match => {
                        let chosen = search.branch.chosen.iter().map(|&index| index as usize);
                        self.latest_key = (problem.amounts.len() <= 64)
                            .then(|| key(chosen.clone().map(bit).sum()));
                        self.latest.extend(chosen.map(|index| problem.positions[index]));
                        self.latest.sort_unstable();
                        return Ok(true);
                    }
                    _ if is_brief => return Ok(false),
                    Outcome::Exhausted => {
                        match Branch::from_size(problem, search.branch.size + 1) {
                            Some(branch) => {
                                (search.branch, search.bounds.table) = (branch, None);
                                (search.allowance, search.spent_at_size) = (FIRST_TRIAL, 0);
                            }
                            None => self.method = Method::Finished,
                        }
                    }
                    Outcome::Paused => {
                        if let Some(method) = search.review(problem, control)? {
                            self.method = method;
                        }
                    }
                },
                Method::Meeting(queue) => match queue.keys.next() {
                    Some(key) => {
                        self.latest_key = Some(key);
                        let places: u64 = ones(!(key as u64)).map(|bit| queue.bits[bit]).sum();
                        self.latest.extend(ones(places).map(|place| queue.positions[place]));
                        return Ok(true);
                    }
                    None if queue.is_last => self.method = Method::Finished,
                    None if is_brief => return Ok(false),
                    None => *queue = Queue::after(self.latest_key, problem, control)?,
                },
            }
        }
    }
}

impl Search {
    fn resume(&mut self, problem: &Problem, most: u64, control: &Control) -> Result<Outcome> {
        let granted = self.allowance.min(most);
        let mut left = granted;
        let outcome = self.branch.resume(problem, &self.bounds, &mut left, &mut control.meter());
        self.allowance -= granted - left;
        self.charge(granted - left);
        if outcome == Ok(Outcome::Match) {
            (self.idle, self.is_reachable) = (0, true);
            self.allowance = self.allowance.saturating_add(NODES_PER_MATCH);
        }
        Ok(outcome?)
    }

    fn charge(&mut self, nodes: u64) {
        for spent in [&mut self.spent, &mut self.spent_at_size, &mut self.idle] {
            *spent = spent.saturating_add(nodes);
        }
    }

    /// Grants more nodes, builds a table, or hands over to another method.
    fn review(&mut self, problem: &Problem, control: &Control) -> Result<Option<Method>> {
        check_default_budget(self.idle, DEFAULT_NODES, control)?;
        let size = self.branch.size;
        control.report(&format!("trying {size} amounts"), self.spent_at_size, None);
        let meeting = meet_in_the_middle::cost(problem).unwrap_or(u64::MAX);
        let sized = SizeTable::cost(problem, size, control).unwrap_or(u64::MAX);
        let all_sizes = sized.saturating_mul((problem.most - size + 1) as u64);
        // One table that ignores sizes can rule them all out.
        let any_size = match self.is_reachable {
            false => largest_match_cost(problem, control).unwrap_or(u64::MAX),
            true => u64::MAX,
        };
        let trial = |cost: u64, spent: u64| match cost {
            u64::MAX => LONGEST_TRIAL,
            _ => (cost / TRIAL_SHARE).min(LONGEST_TRIAL).saturating_sub(spent),
        };
        self.bounds.residues = self.bounds.residues.take().or_else(|| Residues::of(problem));
        // It is only a bound, so it must be far cheaper than what would settle the matter.
        let affordable = meeting.min(sized).min(any_size.saturating_sub(2 * self.spent)) / 4;
        if let Some(residues) = self.bounds.residues.as_mut().filter(|known| !known.covers(size))
            && let Some(cost) =
                residues.cost(problem, size, control).filter(|&cost| cost < affordable)
        {
            self.allowance = trial(cost, self.spent_at_size);
            if self.allowance == 0 {
                residues.extend(problem, size, control)?;
                self.allowance = FIRST_TRIAL;
                self.charge(cost);
            }
        } else if any_size < meeting && any_size <= sized.saturating_add(self.spent) {
            self.allowance = trial(any_size, self.spent);
            if self.allowance == 0 {
                if largest_match(problem, control)?.is_none() {
                    return Ok(Some(Method::Finished));
                }
                self.is_reachable = true;
            }
        } else if meeting < all_sizes {
            self.allowance = trial(meeting, self.spent);
            if self.allowance == 0 {
                return Ok(Some(Method::Meeting(Queue::default())));
            }
        } else {
            self.allowance = trial(sized, self.spent_at_size);
            if self.allowance == 0 {
                self.bounds.table = Some(SizeTable::new(problem, size, control)?);
                self.allowance = u64::MAX;
                self.charge(sized / 4);
            }
        }
        Ok(None)
    }
}

impl Queue {
    /// The first matches after `latest`.
    fn after(latest: Option<u128>, problem: &Problem, control: &Control) -> Result<Self> {
        let first = latest.map_or(0, |key| key + 1);
        let most = match control.check_memory(64 * MATCHES_PER_PASS) {
            Ok(()) => MATCHES_PER_PASS,
            Err(_) => MATCHES_PER_PASS >> 10,
        };
        let kept = Mutex::new((Vec::new(), u128::MAX));
        meet_in_the_middle::search(problem, control, &|found| {
            let (keys, end) = &mut *kept.lock().expect("nothing panics under this lock");
            let found = found.iter().map(|&(subset, _)| key(subset));
            keys.extend(found.filter(|key| (first..*end).contains(key)));
            if keys.len() > most + most / 2 {
                *end = *keys.select_nth_unstable(most).1;
                keys.truncate(most);
            }
            ControlFlow::Continue(())
        })?;
        let (mut keys, end) = kept.into_inner().expect("nothing panics under this lock");
        keys.sort_unstable();
        let mut positions = problem.positions.clone();
        positions.sort_unstable();
        let mut bits = vec![0; 64];
        for (bit, position) in bits.iter_mut().rev().zip(&problem.positions) {
            *bit = 1 << positions.partition_point(|earlier| earlier < position);
        }
        Ok(Self { keys: keys.into_iter(), is_last: end == u128::MAX, positions, bits })
    }
}

impl Iterator for Matches {
    type Item = Result<Vec<u32>>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = self.advance(unlimited()).map(|found| found.map(<[u32]>::to_vec));
        next.inspect_err(|_| self.method = Method::Finished).transpose()
    }
}

impl fmt::Debug for Matches {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Matches").field("latest", &self.latest).finish_non_exhaustive()
    }
}
