//! The pattern databases that a solver keeps, and when larger ones pay.
//!
//! It is the ski-rental problem: search on with the heuristic at hand until the work done and
//! foreseen would have paid for a better one.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};
use std::time::Duration;

use hashbrown::HashMap;

use super::pattern_database::{Family, MAX_TILES, PatternDatabases, Plan};
use crate::control::Stop;
use crate::simd::Simd;
use crate::{Control, Error, Result};

/// What any tables cost besides their own price, in nodes. Easier boards do not even ask for it.
const LOWEST_PRICE: u64 = 30_000;

/// Smaller patterns know little more than the estimate without tables.
const MIN_TILES: usize = 4;

/// The most memory for tables that the solver picks: up to 16 cells, and beyond.
const MAX_PICKED_BYTES: [u64; 2] = [88 << 20, 512 << 20];

/// The most memory for tables that the caller picks.
const MAX_FIXED_BYTES: u64 = 8 << 30;

/// The best tables so far for one family, and the work done with them.
#[derive(Default)]
pub struct Heuristic {
    pub tables: Option<PatternDatabases>,
    next_price: AtomicU64,
    pub spent: AtomicU64,
    pub solved: AtomicU64,
}

impl Heuristic {
    /// The nodes that better tables would help with, if that is enough to pay for some. An iteration of
    /// `expected` nodes is next, and `waiting` more boards follow.
    pub fn outgrown(&self, expected: u64, waiting: usize) -> Option<u64> {
        // The first few boards say little about the rest.
        let share = waiting as f64 / (self.solved.load(Relaxed) + 10) as f64;
        let spent = self.spent.load(Relaxed);
        // If the next iteration is the last, it ends early.
        let foreseen = (spent as f64 * (1.0 + share)) as u64 + expected / 2;
        (foreseen >= self.next_price.load(Relaxed)).then_some(foreseen)
    }

    pub fn tiles(&self) -> usize {
        self.tables.as_ref().map_or(0, |tables| tables.plan.tiles)
    }
}

/// The heuristic of each family.
pub struct HeuristicStore {
    pub cache: Option<PathBuf>,
    pub fixed_tiles: Option<usize>,
    pub simd: Simd,
    heuristics: Mutex<HashMap<Family, Arc<Heuristic>>>,
    building: Mutex<()>,
}

impl HeuristicStore {
    pub fn new(cache: Option<PathBuf>, fixed_tiles: Option<usize>, simd: Simd) -> Self {
        Self { cache, fixed_tiles, simd, heuristics: Mutex::default(), building: Mutex::default() }
    }

    pub fn heuristic(&self, family: Family) -> Arc<Heuristic> {
        let next_price = if self.fixed_tiles.is_some() { 0 } else { LOWEST_PRICE };
        let empty =
            || Arc::new(Heuristic { next_price: next_price.into(), ..Heuristic::default() });
        Arc::clone(self.heuristics().entry(family).or_insert_with(empty))
    }

    fn heuristics(&self) -> MutexGuard<'_, HashMap<Family, Arc<Heuristic>>> {
        self.heuristics.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Replaces tables of `tiles` by the largest that `foreseen` nodes pay for. Returns false if the
    /// memory budget stands in the way.
    pub fn upgrade(
        &self,
        family: Family,
        tiles: usize,
        foreseen: u64,
        control: &Control,
    ) -> Result<bool> {
        let _turn = self.wait_for_builder(control)?;
        let heuristic = self.heuristic(family);
        if heuristic.tiles() != tiles {
            return Ok(true);
        }
        let fits = |plan: &Plan| match isize::try_from(plan.peak_bytes()) {
            Ok(bytes) => control.check_memory(bytes as usize),
            Err(_) => Err(Stop::Memory),
        };
        let (plan, next_price) = if let Some(tiles) = self.fixed_tiles {
            let plan = fixed_plan(family, tiles)?;
            fits(&plan)?;
            (plan, u64::MAX)
        } else {
            let offers = self.offers(family, tiles);
            let lowest = |offers: &[(Plan, u64)]| offers.iter().map(|offer| offer.1).min();
            // Once anything pays, it is worth reaching for tables that would soon replace it.
            let reach = if lowest(&offers).is_some_and(|price| price <= foreseen) { 2 } else { 1 };
            let pays =
                |(plan, price): &(Plan, u64)| price / reach <= foreseen && fits(plan).is_ok();
            let Some(best) = offers.iter().rposition(pays) else {
                let next_price = lowest(&offers).unwrap_or(u64::MAX);
                heuristic.next_price.store(next_price, Relaxed);
                return Ok(next_price > foreseen);
            };
            (offers[best].0.clone(), lowest(&offers[best + 1..]).unwrap_or(u64::MAX))
        };
        let tables = Some(PatternDatabases::new(plan, self.cache.as_deref(), self.simd, control)?);
        let better = Heuristic { tables, next_price: next_price.into(), ..Heuristic::default() };
        let mut heuristics = self.heuristics();
        if heuristics[&family].tiles() < better.tiles() {
            heuristics.insert(family, Arc::new(better));
        }
        Ok(true)
    }

    /// The plans with patterns of more than `tiles`, smallest first, with their prices.
    fn offers(&self, family: Family, tiles: usize) -> Vec<(Plan, u64)> {
        let cells = family.size.cells();
        (MIN_TILES.max(tiles + 1)..cells.min(MAX_TILES + 1))
            .filter_map(|tiles| Plan::new(family, tiles))
            .filter(|plan| plan.peak_bytes() <= MAX_PICKED_BYTES[usize::from(cells > 16)])
            .map(|plan| (plan.clone(), LOWEST_PRICE + plan.price(self.cache.as_deref())))
            .collect()
    }

    /// Keeps callers' threads from building the same tables side by side. A rayon thread never
    /// waits, because the builder may be a task that it has set aside.
    fn wait_for_builder(&self, control: &Control) -> Result<Option<MutexGuard<'_, ()>>> {
        loop {
            match self.building.try_lock() {
                Err(TryLockError::WouldBlock) if !is_pool_thread() => {
                    control.check()?;
                    std::thread::sleep(Duration::from_millis(1));
                }
                turn => return Ok(turn.ok()),
            }
        }
    }
}

fn is_pool_thread() -> bool {
    #[cfg(feature = "threads")]
    return rayon::current_thread_index().is_some();
    #[cfg(not(feature = "threads"))]
    false
}

fn fixed_plan(family: Family, tiles: usize) -> Result<Plan> {
    let Family { size, .. } = family;
    let refusal =
        |fault| Error::Limit(format!("tables of {tiles} tiles are {fault} for {size} boards"));
    let plan =
        Plan::new(family, tiles.min(size.cells() - 1)).ok_or_else(|| refusal("too small"))?;
    if plan.peak_bytes() > MAX_FIXED_BYTES {
        return Err(refusal("past the limit of 8 GiB"));
    }
    Ok(plan)
}
