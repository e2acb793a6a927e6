//! Counting the matches.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::branch::{Bounds, Branch, Outcome};
use super::problem::Problem;
use super::table::Magnitudes;
use super::{DEFAULT_NODES, TRIAL_SHARE, check_default_budget, fits_memory, meet_in_the_middle};
use crate::control::Stop;
use crate::simd::{Simd, compiled_for};
use crate::{Control, Result, UBig};

pub fn count(problem: &Problem, control: &Control) -> Result<UBig> {
    if problem.next_size(0).is_none() {
        return Ok(UBig::ZERO);
    }
    let table = CountTable::of(problem);
    let affordable = |&cost: &u64| check_default_budget(cost, 4 * DEFAULT_NODES, control).is_ok();
    let tabulating = table.cost(control).filter(affordable).unwrap_or(u64::MAX);
    let meeting = meet_in_the_middle::cost(problem).unwrap_or(u64::MAX);
    let nodes = match tabulating.min(meeting) {
        u64::MAX if control.is_bounded() => u64::MAX,
        u64::MAX => DEFAULT_NODES,
        cost => (cost / TRIAL_SHARE).min(DEFAULT_NODES / TRIAL_SHARE),
    };
    if let Some(count) = one_by_one(problem, nodes, control)? {
        Ok(count.into())
    } else if meeting < tabulating {
        let count = AtomicU64::new(0);
        meet_in_the_middle::search(problem, control, &|found| {
            count.fetch_add(found.len() as u64, Relaxed);
            ControlFlow::Continue(())
        })?;
        Ok(count.into_inner().into())
    } else if tabulating < u64::MAX {
        table.count(control)
    } else {
        Err(Stop::Nodes.into())
    }
}

/// The count by branch and bound, if that takes at most `nodes`.
fn one_by_one(problem: &Problem, mut nodes: u64, control: &Control) -> Result<Option<u64>> {
    let (mut count, mut size, mut meter) = (0, 0, control.meter());
    while let Some(mut branch) = Branch::from_size(problem, size) {
        loop {
            match branch.resume(problem, &Bounds::default(), &mut nodes, &mut meter)? {
                Outcome::Match => count += 1,
                Outcome::Exhausted => break,
                Outcome::Paused => return Ok(None),
            }
        }
        size = branch.size + 1;
    }
    Ok(Some(count))
}

/// Counts are split into digits of this many bits, a plane of the table for each. The spare bits of a
/// word take the carries of several amounts, so that planes add as plain vectors.
const DIGIT_BITS: usize = 48;

/// The number of subsets with each sum: in one row, or where sizes matter in a row for each.
pub(super) struct CountTable {
    /// None is negative, and they rise.
    amounts: Vec<u64>,
    /// The sums that match in each row.
    wanted: Vec<Range<u64>>,
    by_size: bool,
    /// No count has more bits.
    bits: usize,
}

impl CountTable {
    pub fn of(problem: &Problem) -> Self {
        let n = problem.amounts.len();
        let bits = n.min(problem.most.saturating_mul((n + 1).ilog2() as usize + 1));
        if !problem.limits_size {
            let Magnitudes { amounts, low, high, .. } = Magnitudes::of(problem);
            let wanted = std::iter::once(low..high + 1).collect();
            return Self { amounts, wanted, by_size: false, bits };
        }
        // Lowering every amount by the least lowers all sums of one size alike.
        let least = problem.amounts.last().copied().unwrap_or(0);
        let lowered = |sum: i64, size: usize| {
            (i128::from(sum) - i128::from(least) * size as i128).clamp(0, i64::MAX.into()) as u64
        };
        let wanted = (0..=problem.most).map(|size| match size < problem.fewest {
            true => 0..0,
            false => lowered(problem.low, size)..lowered(problem.high + 1, size),
        });
        let amounts = problem.amounts.iter().rev().map(|&amount| lowered(amount, 1)).collect();
        Self { amounts, wanted: wanted.collect(), by_size: true, bits }
    }

    fn width(&self) -> u64 {
        self.wanted.iter().map(|sums| sums.end).fold(1, u64::max)
    }

    fn cost(&self, control: &Control) -> Option<u64> {
        let cells = self.width().checked_mul(self.wanted.len() as u64)?;
        let planes = (self.bits / (2 * DIGIT_BITS) + 1) as u64;
        fits_memory(cells.checked_mul(8)?, control)
            .then(|| (self.amounts.len() as u64 * cells).saturating_mul(planes) / 12)
    }

    pub fn count(&self, control: &Control) -> Result<UBig> {
        let (width, rows) = (self.width() as usize, self.wanted.len());
        let mut planes = vec![vec![0u64; width * rows]];
        planes[0][0] = 1;
        let mut reach = 0;
        let amounts = self.amounts.iter().take_while(|&&amount| amount < width as u64);
        for (done, amount) in amounts.map(|&amount| amount as usize).enumerate() {
            control.report("counting by sum", done as u64, Some(self.amounts.len() as u64));
            reach = (reach + amount).min(width - 1);
            for plane in &mut planes {
                control.check()?;
                let step = usize::from(self.by_size);
                for row in (step..rows.min(done + 2)).rev() {
                    let cells = row * width + amount..row * width + reach + 1;
                    add_earlier(plane, cells, step * width + amount);
                }
            }
            if (done + 1).is_multiple_of(63 - DIGIT_BITS) {
                carry(&mut planes, control)?;
            }
        }
        let in_plane = |plane: &[u64]| -> u128 {
            let rows = plane.chunks(width).zip(&self.wanted);
            let cells = rows.flat_map(|(row, sums)| &row[sums.start as usize..sums.end as usize]);
            cells.map(|&cell| u128::from(cell)).sum()
        };
        Ok(planes.iter().rev().fold(UBig::ZERO, |sum, plane| (sum << DIGIT_BITS) + in_plane(plane)))
    }
}

/// Adds to each of `cells` what the one `distance` before it held.
fn add_earlier(plane: &mut [u64], mut cells: Range<usize>, distance: usize) {
    let mut earlier = [0; 512];
    while !cells.is_empty() {
        let start = cells.end.saturating_sub(earlier.len()).max(cells.start);
        earlier[..cells.end - start]
            .copy_from_slice(&plane[start - distance..cells.end - distance]);
        let pairs = plane[start..cells.end].iter_mut().zip(&earlier);
        compiled_for(
            Simd::active(),
            #[inline(always)]
            || pairs.for_each(|(cell, more)| *cell += more),
        );
        cells.end = start;
    }
}

fn carry(planes: &mut Vec<Vec<u64>>, control: &Control) -> Result<(), Stop> {
    for digit in 0..planes.len() {
        if digit + 1 == planes.len() {
            if planes[digit].iter().fold(0, |all, cell| all | cell) >> DIGIT_BITS == 0 {
                break;
            } else if !fits_memory(8 * (planes[0].len() as u64) * (digit as u64 + 2), control) {
                return Err(Stop::Memory);
            }
            planes.push(vec![0; planes[0].len()]);
        }
        let (lower, upper) = planes.split_at_mut(digit + 1);
        for (cell, above) in lower[digit].iter_mut().zip(&mut upper[0]) {
            *above += *cell >> DIGIT_BITS;
            *cell %= 1 << DIGIT_BITS;
        }
    }
    Ok(())
}
