//! Iterative-deepening A* on disjoint additive pattern databases (Korf and Felner), for boards of up
//! to 32 cells. The manual calls one database a *table*.

mod build;
#[cfg(feature = "files")]
mod cache;
mod classes;
mod database;
mod exact;
mod expand;
mod grid;
mod ida_star;
mod index;
mod move_pruning;
mod orders;
mod plan;
mod rules;
mod transpose;

use std::path::Path;
use std::sync::Arc;

use database::PatternDatabase;
pub use grid::Symmetry;
pub use ida_star::IdaStar;
use index::Index;
use move_pruning::MovePruner;
pub use orders::MAX_TILES;
use plan::Group;
pub use plan::{Family, Plan};

use crate::control::Stop;
use crate::simd::Simd;
use crate::{Control, Result, parallel};

/// Everything that an [`IdaStar`] looks up.
pub struct PatternDatabases {
    pub plan: Plan,
    tables: Vec<PatternDatabase>,
    pruner: MovePruner,
}

impl PatternDatabases {
    /// Loads each table of `plan` from `cache`, or builds it and stores it there.
    pub fn new(plan: Plan, cache: Option<&Path>, simd: Simd, control: &Control) -> Result<Self> {
        let pruner = MovePruner::new(plan.grid.size, plan.pruning_depth(), control)?;
        let mut tables: Vec<PatternDatabase> = Vec::new();
        for pattern in plan.patterns() {
            let index = match tables.last() {
                Some(last) if last.index.tiles == pattern.tiles() => Arc::clone(&last.index),
                _ => Arc::new(Index::new(plan.grid, pattern.tiles(), control)?),
            };
            let build = || build::build(&index, pattern, simd, control);
            let bits = match cache.filter(|_| plan.is_worth_storing(pattern)) {
                #[cfg(feature = "files")]
                Some(folder) => cache::Entry::new(folder, plan.grid.size, pattern)
                    .load_or_store(&index, build, control)?,
                _ => build()?,
            };
            tables.push(PatternDatabase { index, pattern, bits });
        }
        Ok(Self { plan, tables, pruner })
    }

    fn of(&self, group: &Group) -> &PatternDatabase {
        let table = self.tables.iter().find(|table| table.pattern == group.pattern);
        table.expect("each pattern of the plan has a table")
    }
}

/// The sum of what `run` returns for `tasks`. A single task starts no thread.
fn run_tasks<T: Send>(
    tasks: Vec<T>,
    run: impl Fn(T) -> u64 + Sync,
    control: &Control,
) -> Result<u64, Stop> {
    let checked = |task| control.check().map(|()| run(task));
    match tasks.len() {
        1 => tasks.into_iter().map(checked).sum(),
        _ => parallel::map(tasks, checked).into_iter().sum(),
    }
}
