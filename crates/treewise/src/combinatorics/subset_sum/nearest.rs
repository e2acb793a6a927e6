//! The sums closest to a total.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicI64, AtomicUsize, Ordering::Relaxed};

use super::branch::{Bounds, Branch, Outcome};
use super::problem::{Problem, extremes};
use super::table::{largest_match, largest_match_cost};
use super::{Matches, meet_in_the_middle};
use crate::{Control, Result};

/// The nodes of branch and bound that narrow the interval for the exhaustive methods.
const FIRST_TRIAL: u64 = 1 << 16;
/// After so many sums, meet in the middle starts again on the far narrower interval that is left.
const SUMS_PER_PASS: usize = 1 << 14;

/// The sums that come closest to matching, where a subset has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Nearest {
    /// The largest that is too small.
    pub below: Option<i64>,
    /// The smallest that is too large.
    pub above: Option<i64>,
}

/// The largest sum up to `high`.
pub fn largest_sum(
    amounts: &[i64],
    mut high: i64,
    sizes: (usize, usize),
    control: &Control,
) -> Result<Option<i64>> {
    let least = extremes(amounts).0;
    let (mut best, is_proven) = improve(Problem::new(amounts, least, high, sizes), control)?;
    loop {
        let low = best.map_or(least, |best| best + 1);
        let problem = Problem::new(amounts, low, high, sizes);
        if is_proven || problem.next_size(0).is_none() {
            return Ok(best);
        }
        let exact = Problem::new(amounts, high, high, sizes);
        let meeting = meet_in_the_middle::cost(&problem).map(|cost| {
            // Only the last pass is a whole one, and its interval is narrow.
            exact.next_size(0).and_then(|_| meet_in_the_middle::cost(&exact)).unwrap_or(cost)
        });
        let tabulating = largest_match_cost(&problem, control);
        let meets = meeting.is_some_and(|cost| tabulating.is_none_or(|other| cost < other));
        if meets {
            let (largest, seen) = (AtomicI64::new(i64::MIN), AtomicUsize::new(0));
            let is_whole = meet_in_the_middle::search(&problem, control, &|found| {
                largest
                    .fetch_max(found.iter().map(|&(_, sum)| sum).fold(i64::MIN, i64::max), Relaxed);
                match seen.fetch_add(found.len(), Relaxed) {
                    ..SUMS_PER_PASS => ControlFlow::Continue(()),
                    _ => ControlFlow::Break(()),
                }
            })?;
            best = (seen.into_inner() > 0).then(|| largest.into_inner() * problem.unit).or(best);
            if is_whole {
                return Ok(best);
            }
        } else if tabulating.is_some() && !problem.limits_size {
            return Ok(largest_match(&problem, control)?.map(|sum| sum * problem.unit).or(best));
        } else {
            // Bisection, on the upper half of what is left.
            let middle = high - (high - low) / 2;
            match Matches::new(Problem::new(amounts, middle, high, sizes)).advance(control)? {
                Some(found) => best = Some(found.iter().map(|&at| amounts[at as usize]).sum()),
                None => high = middle - 1,
            }
        }
    }
}

/// The largest sum that a short search finds, and whether it was exhaustive.
fn improve(mut problem: Problem, control: &Control) -> Result<(Option<i64>, bool)> {
    let (mut best, mut size, mut is_proven, mut meter) = (None, 0, true, control.meter());
    let (mut left, share) = (FIRST_TRIAL, FIRST_TRIAL / 8);
    while let Some(mut branch) = Branch::from_size(&problem, size) {
        // One hard size must not keep the others from their turn.
        let mut nodes = share.min(left);
        left -= nodes;
        loop {
            match branch.resume(&problem, &Bounds::default(), &mut nodes, &mut meter)? {
                Outcome::Match => {
                    (best, problem.low) = (Some(branch.sum * problem.unit), branch.sum + 1)
                }
                outcome => break is_proven &= outcome == Outcome::Exhausted,
            }
            if problem.slack() < 0 {
                return Ok((best, true));
            }
        }
        (size, left) = (branch.size + 1, left + nodes);
    }
    Ok((best, is_proven))
}
