//! Knuth's estimate of the size of a search tree, from random paths down it.

use std::fmt;

use super::engine::Node;
use super::{Search, start};
use crate::{Control, Error, Random, Result};

/// The most probes of an estimate.
pub const MAX_PROBES: u64 = 1_000_000_000;
/// By default, the probes pass over about this many entries, which takes about a second.
const ENTRIES_PROBED: u64 = 100_000_000;
/// Estimates are cut off here, so that their squares are finite.
const ENDLESS: f64 = 1e140;

/// The estimated size of a whole search.
///
/// The estimates are unbiased, but in a lopsided tree they are mostly too low and seldom far too
/// high. A standard error near the estimate itself says so: take more probes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Estimate {
    /// The random paths taken.
    pub probes: u64,
    /// The options that the search tries, up to 1e140.
    pub nodes: f64,
    /// The standard error of `nodes`.
    pub nodes_error: f64,
    /// The solutions, up to 1e140. It is 0 if no probe met one, which proves nothing.
    pub solutions: f64,
    /// The standard error of `solutions`.
    pub solutions_error: f64,
}

/// Three lines, with two digits of each figure.
impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let figure = |value: f64, error: f64| match value {
            ..1000.0 => format!("about {value:.0} ± {error:.0}"),
            _ if value * self.probes as f64 >= ENDLESS => format!("more than {value:.0e}"),
            _ => format!("about {value:.1e} ± {:.0}%", 100.0 * error / value),
        };
        writeln!(f, "probes: {}\nnodes: {}", self.probes, figure(self.nodes, self.nodes_error))?;
        match self.solutions {
            0.0 => write!(f, "solutions: no probe met one"),
            _ => write!(f, "solutions: {}", figure(self.solutions, self.solutions_error)),
        }
    }
}

/// A running mean and sum of squared deviations, by Welford's method.
#[derive(Default)]
struct Mean {
    mean: f64,
    squares: f64,
}

impl Mean {
    fn add(&mut self, value: f64, count: u64) {
        let deviation = value - self.mean;
        self.mean += deviation / count as f64;
        self.squares += deviation * (value - self.mean);
    }

    fn error(&self, count: u64) -> f64 {
        (self.squares / (count * (count - 1)) as f64).sqrt()
    }
}

impl Search {
    /// Estimates the whole search from so many random `probes`, each of which costs one path from
    /// the root to a leaf. By default they are 10,000, or fewer on a large problem. The same
    /// `seed` always gives the same estimate.
    ///
    /// # Errors
    /// Unless there are 2 to [`MAX_PROBES`] probes, or if the budget runs out first.
    #[doc(alias = "Monte Carlo")]
    pub fn estimate(&self, probes: Option<u64>, seed: u64, control: &Control) -> Result<Estimate> {
        let probes = probes
            .unwrap_or((ENTRIES_PROBED / self.matrix.entries().max(1) as u64).clamp(10, 10_000));
        if !(2..=MAX_PROBES).contains(&probes) {
            return Err(Error::invalid(format!("an estimate takes 2 to {MAX_PROBES} probes")));
        }
        let (view, mut random, mut meter) = (self.view(), Random::new(seed), control.meter());
        let sparse = &mut self.workers(control)?[0].sparse;
        let root = start::root(view, sparse, &self.forced).unwrap_or(Node::DeadEnd(0));
        let (mut nodes, mut solutions) = (Mean::default(), Mean::default());
        for probe in 1..=probes {
            control.check()?;
            sparse.undo_to(view, self.forced.len());
            let (mut node, mut width, mut total) = (root, 1.0_f64, 0.0);
            while let Node::Branch(item) = node {
                meter.tick()?;
                let options = sparse.options_of(view, item);
                width = ENDLESS.min(width * options.len() as f64);
                total = ENDLESS.min(total + width);
                node = sparse.step(view, options[random.below(options.len())]);
            }
            nodes.add(total, probe);
            solutions.add(if node == Node::Solution { width } else { 0.0 }, probe);
            if probe.is_multiple_of(64) {
                control.report("probing", probe, Some(probes));
            }
        }
        Ok(Estimate {
            probes,
            nodes: nodes.mean,
            nodes_error: nodes.error(probes),
            solutions: solutions.mean,
            solutions_error: solutions.error(probes),
        })
    }

    /// The seconds that counting would take on the current threads, going by `estimate` and by the
    /// pace of the search in its first quarter of a second. If it ends in that time, that time.
    ///
    /// # Errors
    /// If the budget runs out first.
    #[cfg(all(feature = "files", not(all(target_family = "wasm", target_os = "unknown"))))]
    pub fn seconds(&self, estimate: &Estimate, control: &Control) -> Result<f64> {
        use std::time::{Duration, Instant};

        let mut workers = self.workers(control)?;
        let Ok(mut agenda) = self.agenda(&mut workers[0], control)? else { return Ok(0.0) };
        let (started, trial) = (Instant::now(), Control::new().timeout(Duration::from_millis(250)));
        let ended = agenda.advance(self.view(), &mut workers, 0, self.is_shared, &trial).is_ok();
        control.check()?;
        let nodes = estimate.nodes / self.shard.count() as f64;
        let trials = if ended { 1.0 } else { (nodes / agenda.nodes.max(1) as f64).max(1.0) };
        Ok(trials * started.elapsed().as_secs_f64())
    }
}
