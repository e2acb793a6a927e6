//! Move pruning by a finite-state machine (Taylor and Korf). It forbids runs of moves with the same
//! effect as a shorter or alphabetically earlier run; the first shortest solution contains none.

use std::collections::VecDeque;

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;

use crate::puzzle::Size;
use crate::{Control, Random, Result};

/// The longest run that can be examined.
const MAX_RUN: usize = 15;

/// Runs start in the middle of a square too wide for them to leave.
const SIDE: usize = 2 * (MAX_RUN + 1);

/// Up to [`MAX_RUN`] moves of two bits each, under a leading 1.
#[derive(Clone, Copy)]
struct Run(u32);

impl Run {
    const EMPTY: Self = Self(1);

    fn then(self, step: usize) -> Self {
        Self(self.0 << 2 | step as u32)
    }

    fn steps(self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.0.ilog2() / 2).rev().map(move |place| (self.0 >> (2 * place) & 3) as usize)
    }

    /// The cells that the blank visits after its first.
    fn cells(self) -> impl Iterator<Item = usize> {
        self.steps().scan(START, |cell, step| {
            *cell = cell.wrapping_add_signed(OFFSETS[step]);
            Some(*cell)
        })
    }

    fn end(self) -> usize {
        self.cells().last().unwrap_or(START)
    }

    /// The rows and the columns that the blank visits, as bits.
    fn extent(self) -> (u32, u32) {
        self.cells().chain([START]).fold((0, 0), |(rows, columns), cell| {
            (rows | 1 << (cell / SIDE), columns | 1 << (cell % SIDE))
        })
    }

    /// Where the tile that ends in `cell` began.
    fn origin(self, mut cell: usize) -> usize {
        let mut blank = self.end();
        for step in self.steps().rev() {
            let before = blank.wrapping_add_signed(-OFFSETS[step]);
            cell = if cell == before {
                blank
            } else if cell == blank {
                before
            } else {
                cell
            };
            blank = before;
        }
        cell
    }

    /// Whether it can stand in for `other` on every board.
    fn replaces(self, other: Self) -> bool {
        let (own, others) = (self.extent(), other.extent());
        own.0 & !others.0 == 0
            && own.1 & !others.1 == 0
            && (self.cells().chain(other.cells()).chain([START]))
                .all(|cell| self.origin(cell) == other.origin(cell))
    }
}

const START: usize = SIDE / 2 * (SIDE + 1);
const OFFSETS: [isize; 4] = [SIDE as isize, -1, 1, -(SIDE as isize)];

/// A state of the automaton, with the moves that it allows in its four lowest bits.
#[derive(Clone, Copy, Default)]
pub struct History(u32);

impl History {
    #[inline(always)]
    pub fn allowed(self) -> usize {
        (self.0 & 15) as usize
    }
}

/// The Aho-Corasick automaton of the forbidden runs.
pub struct MovePruner(Vec<[History; 4]>);

impl MovePruner {
    /// Before the first move.
    pub const START: History = History(15);

    /// Finds the forbidden runs of up to `length` moves that fit on a board of `size`, either way up.
    pub fn new(size: Size, length: usize, control: &Control) -> Result<Self> {
        let key = |tile: usize, cell: usize| Random::new((tile << 16 | cell) as u64).bits();
        let (mut forbidden, mut pruner) = (Vec::new(), Self::forbidding(&[]));
        let mut first_by_effect: HashMap<u64, Run> = HashMap::from([(0, Run::EMPTY)]);
        let mut level = vec![(Run::EMPTY, 0)];
        for _ in 0..length.min(MAX_RUN) {
            for (number, (run, effect)) in std::mem::take(&mut level).into_iter().enumerate() {
                if number % 4096 == 0 {
                    control.check()?;
                }
                let history = run.steps().fold(Self::START, |now, step| pruner.after(now, step));
                let (blank, (rows, columns)) = (run.end(), run.extent());
                for step in (0..4).filter(|step| history.allowed() >> step & 1 == 1) {
                    let cell = blank.wrapping_add_signed(OFFSETS[step]);
                    let rows = (rows | 1 << (cell / SIDE)).count_ones() as usize;
                    let columns = (columns | 1 << (cell % SIDE)).count_ones() as usize;
                    if rows.max(columns) > size.rows || rows.min(columns) > size.columns {
                        continue;
                    }
                    let (tile, longer) = (run.origin(cell), run.then(step));
                    let effect = effect ^ key(tile, cell) ^ key(tile, blank);
                    match first_by_effect.entry(effect) {
                        Entry::Occupied(first) if first.get().replaces(longer) => {
                            forbidden.push(longer);
                        }
                        entry => {
                            entry.or_insert(longer);
                            level.push((longer, effect));
                        }
                    }
                }
            }
            pruner = Self::forbidding(&forbidden);
        }
        Ok(pruner)
    }

    /// None of `runs` may contain another.
    fn forbidding(runs: &[Run]) -> Self {
        const DEAD: usize = usize::MAX;
        let mut next = vec![[0; 4]];
        for run in runs {
            let mut state = 0;
            for step in Run(run.0 >> 2).steps() {
                if next[state][step] == 0 {
                    next[state][step] = next.len();
                    next.push([0; 4]);
                }
                state = next[state][step];
            }
            next[state][run.0 as usize & 3] = DEAD;
        }
        let mut with_suffixes = VecDeque::from([(0, 0)]);
        while let Some((state, suffix)) = with_suffixes.pop_front() {
            let fallbacks = if state == 0 { [0; 4] } else { next[suffix] };
            for (target, fallback) in next[state].iter_mut().zip(fallbacks) {
                match *target {
                    0 => *target = fallback,
                    DEAD => {}
                    child => with_suffixes.push_back((child, fallback)),
                }
            }
        }
        let history = |state: usize| {
            let Some(targets) = next.get(state) else { return History(0) };
            let allowed: usize =
                (0..4).map(|step| usize::from(targets[step] != DEAD) << step).sum();
            History((state << 4 | allowed) as u32)
        };
        Self(next.iter().map(|targets| targets.map(history)).collect())
    }

    /// The state after `step`, which `history` must allow.
    #[inline(always)]
    pub fn after(&self, history: History, step: usize) -> History {
        self.0[(history.0 >> 4) as usize][step]
    }
}
