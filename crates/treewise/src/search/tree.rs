//! The states that a search has reached, each with the state that it came from.

use super::step::{Arrival, Step, StepObserver};
use super::visited::Index;
use crate::control::Stop;
use crate::memory::prefer_huge_pages;
use crate::{Control, Error, Result};

/// Successors gathered before any is looked up, so that their cache misses overlap.
pub(super) const BATCH: usize = 64;
pub(super) const FIRST_CAPACITY: usize = 128;
/// Up to here a tree grows fourfold, which saves more time than the room is worth.
const FEW_STATES: usize = 1 << 13;
/// Positions are 32 bits wide.
const MAX_STATES: usize = u32::MAX as usize - 1;

pub(super) fn no_memory<Cause>(_: Cause) -> Error {
    Stop::Memory.into()
}

/// States are numbered in the order they are added. A root is its own parent.
pub(super) struct Tree<'a, S, V> {
    pub states: Vec<S>,
    pub parents: Vec<u32>,
    pub index: V,
    capacity: usize,
    /// How many trees like it share the memory budget.
    pub shares: usize,
    /// What the search keeps beside each state, for the memory budget.
    extra_bytes: usize,
    control: &'a Control,
}

impl<'a, S: Clone + Eq, V: Index<S>> Tree<'a, S, V> {
    pub fn empty(index: V, extra_bytes: usize, control: &'a Control) -> Self {
        Self {
            states: Vec::new(),
            parents: Vec::new(),
            index,
            capacity: 0,
            shares: 1,
            extra_bytes,
            control,
        }
    }

    pub fn new(root: S, index: V, extra_bytes: usize, control: &'a Control) -> Result<Self> {
        let mut tree = Self::empty(index, extra_bytes, control);
        tree.reserve(1)?;
        tree.find_or_insert(tree.index.key(&root), root, 0)?;
        Ok(tree)
    }

    #[inline(always)]
    pub fn len(&self) -> u32 {
        self.states.len() as u32
    }

    /// Must come before `more` calls of `find_or_insert`.
    #[inline(always)]
    pub fn reserve(&mut self, more: usize) -> Result<()> {
        if self.states.len() + more > self.capacity {
            self.grow(self.states.len() + more)
        } else {
            Ok(())
        }
    }

    #[cold]
    fn grow(&mut self, needed: usize) -> Result<()> {
        if needed > MAX_STATES {
            return Err(Error::Limit(format!("a search can remember at most {MAX_STATES} states")));
        }
        let growth = if self.capacity < FEW_STATES { 4 } else { 2 };
        let capacity = needed
            .checked_next_power_of_two()
            .unwrap_or(MAX_STATES)
            .max(self.capacity.saturating_mul(growth))
            .clamp(FIRST_CAPACITY, MAX_STATES);
        let each = size_of::<S>() + size_of::<u32>() + self.extra_bytes;
        let bytes = self.index.bytes_for(capacity).saturating_add(capacity.saturating_mul(each));
        self.control.check_memory(bytes.saturating_mul(self.shares))?;
        self.control.report("states reached", self.states.len() as u64 * self.shares as u64, None);
        self.states.try_reserve_exact(capacity - self.states.len()).map_err(no_memory)?;
        self.parents.try_reserve_exact(capacity - self.parents.len()).map_err(no_memory)?;
        prefer_huge_pages(&self.states);
        prefer_huge_pages(&self.parents);
        self.capacity = capacity;
        self.index.reserve(&self.states, capacity, self.control)
    }

    /// Adds `state`, or returns the number that it already has.
    #[inline(always)]
    pub fn find_or_insert(&mut self, key: u64, state: S, parent: u32) -> Result<Option<u32>> {
        let known = self
            .index
            .find_or_insert(key, self.len(), |position| self.states[position] == state)?;
        if known.is_none() {
            self.states.push(state);
            self.parents.push(parent);
        }
        Ok(known)
    }

    /// Tells `observer` that a move has led to `node`.
    #[inline(always)]
    pub fn tell<C, O: StepObserver<S, C>>(
        &self,
        observer: &mut O,
        node: u32,
        arrival: Arrival,
        cost: Option<C>,
    ) {
        if O::LISTENS {
            let (state, slots) = (&self.states[node as usize], self.index.slot(0).0.len());
            observer.observe(Step::Reach { state, arrival, cost, slots });
        }
    }

    /// The states from the root down to `node`.
    pub fn path_to(&self, node: u32) -> Vec<S> {
        let parent = |&node: &u32| Some(self.parents[node as usize]).filter(|&up| up != node);
        let ancestry = std::iter::successors(Some(node), parent);
        let mut path: Vec<S> = ancestry.map(|node| self.states[node as usize].clone()).collect();
        path.reverse();
        path
    }
}
