//! Subset sum: which of these amounts make up this total?
//!
//! Every question starts with [`branch`] and bound, which answers at once where matches are plentiful
//! or small. Once that has used a share of what an exhaustive method would cost, the cheaper one takes
//! over: [`meet_in_the_middle`], or a [`table`] over sums. The answer never depends on the method.

mod branch;
mod count;
mod decimal;
#[cfg(feature = "pictures")]
mod explain;
mod matches;
mod meet_in_the_middle;
mod nearest;
mod problem;
mod residues;
#[cfg(feature = "readers")]
mod sheet;
mod table;
#[cfg(test)]
mod tests;

use std::ops::RangeBounds;

pub use decimal::Scale;
pub use matches::Matches;
pub use nearest::Nearest;
use problem::Problem;
#[cfg(feature = "readers")]
pub use sheet::Sheet;

use super::space::inclusive;
use crate::control::Stop;
use crate::{Control, Error, Result, UBig};

/// Costs are in nodes of branch and bound, of about 5 ns each. It gets this share of the cost of the
/// method that would replace it.
const TRIAL_SHARE: u64 = 16;
/// What it may spend without a match, unless the caller sets a budget.
const DEFAULT_NODES: u64 = 1 << 31;
/// The most memory for one table.
const MAX_TABLE_BYTES: usize = 900 << 20;

/// The subsets of some amounts that add up to a total. Amounts may be negative, zero or equal, and
/// each is an item of its own. Count money in cents.
///
/// ```
/// use treewise::combinatorics::SubsetSum;
///
/// let payment = SubsetSum::new([1250, 4000, 750, 2000, -300], 2000)?;
/// let matches: Vec<_> = payment.matches().collect::<Result<_, _>>()?;
/// assert_eq!(matches, [vec![3], vec![0, 2]]);
/// # Ok::<(), treewise::Error>(())
/// ```
///
/// The problem is NP-hard. With n amounts and a total T, a call costs about the least of 2^(n/2), nT
/// and the number of subsets of the sizes asked for. Where all are out of reach it gives up after
/// some tens of seconds, or when a [`Control`] with a timeout or a node budget says so.
#[doc(alias = "knapsack", alias = "reconciliation")]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SubsetSum {
    amounts: Vec<i64>,
    total: i64,
    within: u64,
    sizes: (usize, usize),
}

impl SubsetSum {
    /// The most amounts.
    pub const MAX_AMOUNTS: usize = 1_000_000;
    /// The most that the amounts may add up to, without their signs. Twice this fits an `i64`.
    pub const MAX_SUM: u64 = 4_000_000_000_000_000_000;

    /// The subsets of `amounts` whose sum is `total`. If that is 0, the empty one is among them.
    ///
    /// # Errors
    ///
    /// Past [`MAX_AMOUNTS`](Self::MAX_AMOUNTS) or [`MAX_SUM`](Self::MAX_SUM).
    pub fn new(amounts: impl IntoIterator<Item = i64>, total: i64) -> Result<Self> {
        let amounts: Vec<_> = amounts.into_iter().take(Self::MAX_AMOUNTS + 1).collect();
        Self::check_count(amounts.len())?;
        let sum = amounts.iter().map(|amount| amount.unsigned_abs()).fold(0, u64::saturating_add);
        if sum > Self::MAX_SUM {
            return Err(Error::Limit("the amounts add up to more than the limit of 4e18".into()));
        }
        Ok(Self { amounts, total, within: 0, sizes: (0, usize::MAX) })
    }

    /// Fails if `count` amounts are too many.
    #[doc(hidden)]
    pub fn check_count(count: usize) -> Result<()> {
        match count {
            ..=Self::MAX_AMOUNTS => Ok(()),
            _ => Err(Error::Limit(format!("more amounts than the limit of {}", Self::MAX_AMOUNTS))),
        }
    }

    /// Also takes sums that are up to `distance` above or below the total.
    pub fn within(self, distance: u64) -> Self {
        Self { within: distance, ..self }
    }

    /// Takes only subsets of these `sizes`.
    pub fn sizes(self, sizes: impl RangeBounds<usize>) -> Self {
        Self { sizes: inclusive(sizes), ..self }
    }

    /// The amounts, as given.
    pub fn amounts(&self) -> &[i64] {
        &self.amounts
    }

    /// The sum of the amounts at `positions`.
    ///
    /// # Panics
    ///
    /// At a position that it does not have.
    pub fn sum(&self, positions: &[u32]) -> i64 {
        positions.iter().map(|&position| self.amounts[position as usize]).sum()
    }

    /// Every match, as the rising positions of its amounts. Those with the fewest items come first,
    /// and among them those with the largest amounts. They are found as they are asked for.
    pub fn matches(&self) -> Matches {
        Matches::new(self.problem())
    }

    /// How many matches there are.
    ///
    /// # Errors
    ///
    /// When the budget runs out.
    pub fn count(&self, control: &Control) -> Result<UBig> {
        count::count(&self.problem(), control)
    }

    /// The closest sums on either side of those that match, among subsets of the sizes asked for.
    ///
    /// # Errors
    ///
    /// When the budget runs out.
    pub fn nearest(&self, control: &Control) -> Result<Nearest> {
        let (low, high) = self.interval();
        let negated = Vec::from_iter(self.amounts.iter().map(|amount| -amount));
        Ok(Nearest {
            below: nearest::largest_sum(&self.amounts, low - 1, self.sizes, control)?,
            above: nearest::largest_sum(&negated, -high - 1, self.sizes, control)?.map(|sum| -sum),
        })
    }

    /// The [`nearest`](Self::nearest) sums to go with a proven no that took `spent`. Unless the caller
    /// has set a budget, they may take little longer than it did.
    #[cfg(not(target_family = "wasm"))]
    #[doc(hidden)]
    pub fn nearest_soon(&self, spent: std::time::Duration, control: &Control) -> Result<Nearest> {
        match control.is_bounded() {
            true => self.nearest(control),
            false => self
                .nearest(&control.clone().timeout(4 * spent + std::time::Duration::from_secs(2))),
        }
    }

    /// The least and greatest sum that match, clamped to just outside what amounts can reach.
    fn interval(&self) -> (i64, i64) {
        let (total, within) = (i128::from(self.total), i128::from(self.within));
        let reach = i128::from(Self::MAX_SUM) + 1;
        ((total - within).clamp(-reach, reach) as i64, (total + within).clamp(-reach, reach) as i64)
    }

    fn problem(&self) -> Problem {
        let (low, high) = self.interval();
        Problem::new(&self.amounts, low, high, self.sizes)
    }
}

fn fits_memory(bytes: u64, control: &Control) -> bool {
    bytes <= MAX_TABLE_BYTES as u64 && control.check_memory(bytes as usize).is_ok()
}

/// Fails once `spent` nodes are past `most`, unless the caller has set a budget instead.
fn check_default_budget(spent: u64, most: u64, control: &Control) -> Result<(), Stop> {
    if spent < most || control.is_bounded() { Ok(()) } else { Err(Stop::Nodes) }
}
