//! The tables that a solver keeps, and when larger ones pay.
//!
//! It is the choice between renting and buying: search on with what is there until the work done
//! and foreseen would have paid for something better.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};
use std::time::Duration;

use hashbrown::HashMap;

use super::patterns::{Family, MAX_TILES, Plan, Tables};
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
pub struct Stock {
    pub tables: Option<Tables>,
    next_price: AtomicU64,
    pub spent: AtomicU64,
    pub solved: AtomicU64,
}

impl Stock {
    /// The nodes that better tables would help with, if that is enough to pay for some. A round of
    /// `expected` nodes is next, and `waiting` more boards follow.
    pub fn outgrown(&self, expected: u64, waiting: usize) -> Option<u64> {
        // The first few boards say little about the rest.
        let share = waiting as f64 / (self.solved.load(Relaxed) + 10) as f64;
        let spent = self.spent.load(Relaxed);
        // If the next round is the last, it ends early.
        let foreseen = (spent as f64 * (1.0 + share)) as u64 + expected / 2;
        (foreseen >= self.next_price.load(Relaxed)).then_some(foreseen)
    }

    pub fn tiles(&self) -> usize {
        self.tables.as_ref().map_or(0, |tables| tables.plan.tiles)
    }
}

/// The stock of each family.
pub struct Shelf {
    pub cache: Option<PathBuf>,
    pub fixed_tiles: Option<usize>,
    pub simd: Simd,
    stocks: Mutex<HashMap<Family, Arc<Stock>>>,
    building: Mutex<()>,
}

impl Shelf {
    pub fn new(cache: Option<PathBuf>, fixed_tiles: Option<usize>, simd: Simd) -> Self {
        Self { cache, fixed_tiles, simd, stocks: Mutex::default(), building: Mutex::default() }
    }

    pub fn stock(&self, family: Family) -> Arc<Stock> {
        let next_price = if self.fixed_tiles.is_some() { 0 } else { LOWEST_PRICE };
        let empty = || Arc::new(Stock { next_price: next_price.into(), ..Stock::default() });
        Arc::clone(self.stocks().entry(family).or_insert_with(empty))
    }

    fn stocks(&self) -> MutexGuard<'_, HashMap<Family, Arc<Stock>>> {
        self.stocks.lock().unwrap_or_else(PoisonError::into_inner)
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
        let stock = self.stock(family);
        if stock.tiles() != tiles {
            return Ok(true);
        }
        let fits = |plan: &Plan| control.check_memory(plan.peak_bytes() as usize);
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
                stock.next_price.store(next_price, Relaxed);
                return Ok(next_price > foreseen);
            };
            (offers[best].0.clone(), lowest(&offers[best + 1..]).unwrap_or(u64::MAX))
        };
        let tables = Some(Tables::new(plan, self.cache.as_deref(), self.simd, control)?);
        let better = Stock { tables, next_price: next_price.into(), ..Stock::default() };
        let mut stocks = self.stocks();
        if stocks[&family].tiles() < better.tiles() {
            stocks.insert(family, Arc::new(better));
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
                Err(TryLockError::WouldBlock) if rayon::current_thread_index().is_none() => {
                    control.check()?;
                    std::thread::sleep(Duration::from_millis(1));
                }
                turn => return Ok(turn.ok()),
            }
        }
    }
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
