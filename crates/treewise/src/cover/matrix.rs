//! A problem in numbers: the sparse matrix with a row for each option and a column for each item.

use std::ops::Range;
use std::sync::OnceLock;

use hashbrown::HashMap;

use crate::{Error, Random, Result};

/// The most items of a problem, primary and secondary together.
pub const MAX_ITEMS: usize = 10_000_000;
/// The most options of a problem.
pub const MAX_OPTIONS: usize = 10_000_000;
/// The most items in all options together.
pub const MAX_ENTRIES: usize = 100_000_000;

/// One item of an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub item: u32,
    /// `item` again if it has no colour. Each pair of item and colour has a number past the items.
    pub key: u32,
}

impl Entry {
    #[inline(always)]
    pub fn is_coloured(self) -> bool {
        self.key != self.item
    }
}

/// Lists of varying length, in compressed sparse row (CSR) form.
#[derive(Clone, Debug)]
struct Csr<T> {
    starts: Vec<u32>,
    values: Vec<T>,
}

impl<T> Csr<T> {
    fn new() -> Self {
        Self { starts: vec![0], values: Vec::new() }
    }

    fn end_list(&mut self) {
        self.starts.push(self.values.len() as u32);
    }

    #[inline(always)]
    fn list(&self, index: u32) -> &[T] {
        let bounds = &self.starts[index as usize..][..2];
        &self.values[bounds[0] as usize..bounds[1] as usize]
    }
}

/// Items are numbered from 0, the primary ones first. So are options, and colours.
#[derive(Clone, Debug)]
pub struct Matrix {
    primary: u32,
    items: u32,
    rows: Csr<Entry>,
    keys: HashMap<(u32, u32), u32>,
    /// The colour of each key past the items.
    colours: Vec<u32>,
    /// For each item, the last attempt at an option that named it.
    last_named: Vec<u64>,
    attempts: u64,
    index: OnceLock<Index>,
}

/// The views of a [`Matrix`] that a search needs.
#[derive(Clone, Debug)]
pub struct Index {
    /// Each option's primary items in pairs, so that loops over them are unrolled. The last pair is
    /// filled up with the number past the primary items.
    primaries: Csr<[u32; 2]>,
    columns: Csr<Cell>,
}

/// An option in an item's column, with the key that it gives the item.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cell {
    pub option: u32,
    pub key: u32,
}

impl Index {
    /// The primary items of `option`, and padding.
    #[inline(always)]
    pub fn primaries(&self, option: u32) -> &[[u32; 2]] {
        self.primaries.list(option)
    }

    /// The options of `item`, ascending.
    #[inline(always)]
    pub fn column(&self, item: u32) -> &[Cell] {
        self.columns.list(item)
    }
}

impl Matrix {
    /// These many items, and no options yet.
    ///
    /// # Errors
    /// Past [`MAX_ITEMS`].
    pub fn new(primary: usize, secondary: usize) -> Result<Self> {
        let items = primary.saturating_add(secondary);
        Self::check_size(items, 0, 0)?;
        Ok(Self {
            primary: primary as u32,
            items: items as u32,
            rows: Csr::new(),
            keys: HashMap::new(),
            colours: Vec::new(),
            last_named: vec![0; items],
            attempts: 0,
            index: OnceLock::new(),
        })
    }

    /// Refuses a problem of this size, if it is past a limit.
    ///
    /// # Errors
    /// Past [`MAX_ITEMS`], [`MAX_OPTIONS`] or [`MAX_ENTRIES`].
    #[inline]
    pub fn check_size(items: usize, options: usize, entries: usize) -> Result<()> {
        let (most, what) = match () {
            () if items > MAX_ITEMS => (MAX_ITEMS, "items"),
            () if options > MAX_OPTIONS => (MAX_OPTIONS, "options"),
            () if entries > MAX_ENTRIES => (MAX_ENTRIES, "items in all its options together"),
            () => return Ok(()),
        };
        Err(Error::Limit(format!("a problem has at most {most} {what}")))
    }

    /// Adds an option of these items, each with its colour if any, and returns its number.
    ///
    /// # Errors
    /// If an item is repeated, or primary and coloured; messages call it by its `name`. The
    /// option is then not added.
    ///
    /// # Panics
    /// If the matrix has no such item.
    pub fn push(
        &mut self,
        entries: &[(u32, Option<u32>)],
        name: impl FnOnce(u32) -> String,
    ) -> Result<usize> {
        Self::check_size(0, self.options() + 1, self.entries() + entries.len())?;
        self.attempts += 1;
        for &(item, colour) in entries {
            let last = std::mem::replace(&mut self.last_named[item as usize], self.attempts);
            if last == self.attempts {
                return Err(Error::invalid(format!("item {} is in the option twice", name(item))));
            }
            if colour.is_some() && item < self.primary {
                let cause = "has a colour, which only a secondary item can have";
                return Err(Error::invalid(format!("primary item {} {cause}", name(item))));
            }
        }
        for &(item, colour) in entries {
            let key = colour.map_or(item, |colour| {
                *self.keys.entry((item, colour)).or_insert_with(|| {
                    self.colours.push(colour);
                    self.items + self.colours.len() as u32 - 1
                })
            });
            self.rows.values.push(Entry { item, key });
        }
        self.rows.end_list();
        self.index.take();
        Ok(self.options() - 1)
    }

    /// The number of primary items.
    #[inline(always)]
    pub fn primary(&self) -> usize {
        self.primary as usize
    }

    /// The number of items.
    pub fn items(&self) -> usize {
        self.items as usize
    }

    /// The number of options.
    pub fn options(&self) -> usize {
        self.rows.starts.len() - 1
    }

    /// The number of items in all options together.
    pub fn entries(&self) -> usize {
        self.rows.values.len()
    }

    /// The items of `option` as they were given, each with its colour.
    ///
    /// # Panics
    /// If there is no such option.
    pub fn option(&self, option: usize) -> impl Iterator<Item = (u32, Option<u32>)> {
        self.row(option as u32).iter().map(|entry| {
            let colour = entry.key.checked_sub(self.items);
            (entry.item, colour.map(|pair| self.colours[pair as usize]))
        })
    }

    /// The options without a primary item, which are in no solution unless they are forced.
    pub fn idle_options(&self) -> impl Iterator<Item = usize> {
        let is_idle = |&option: &usize| self.option(option).all(|(item, _)| item >= self.primary);
        (0..self.options()).filter(is_idle)
    }

    pub(super) fn keys(&self) -> usize {
        self.items() + self.colours.len()
    }

    #[inline(always)]
    pub(super) fn row(&self, option: u32) -> &[Entry] {
        self.rows.list(option)
    }

    pub(super) fn primary_items(&self) -> Range<u32> {
        0..self.primary
    }

    /// An item that keeps two options from being chosen together.
    pub(super) fn clash(&self, one: u32, other: u32) -> Option<u32> {
        let column = |item| self.index().column(item);
        let rival = |item| {
            let place = column(item).binary_search_by_key(&other, |cell| cell.option);
            place.ok().map(|place| column(item)[place].key)
        };
        let clashes = |entry: &&Entry| {
            rival(entry.item).is_some_and(|key| key != entry.key || !entry.is_coloured())
        };
        self.row(one).iter().find(clashes).map(|entry| entry.item)
    }

    /// The same for two matrices with the same search tree, given the same `forced` options.
    /// Shard results store it, so it must not change.
    pub(super) fn fingerprint(&self, forced: &[u32]) -> u64 {
        let mix = |hash: u64, value: u64| Random::new(hash ^ value).bits();
        // A sum, since the order within an option means nothing.
        let of_option = |option| {
            let entry = |(item, colour): (u32, Option<u32>)| {
                mix(u64::from(item) << 32, colour.map_or(0, |colour| u64::from(colour) + 1))
            };
            self.option(option).map(entry).fold(0, u64::wrapping_add)
        };
        let sizes = [self.primary(), self.items(), self.options()].map(|size| size as u64);
        let (options, forced) = ((0..self.options()).map(of_option), forced.iter());
        sizes.into_iter().chain(options).chain(forced.map(|&option| option.into())).fold(0, mix)
    }

    pub(super) fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let mut starts = vec![0; self.items() + 1];
            self.rows.values.iter().for_each(|entry| starts[entry.item as usize + 1] += 1);
            (1..starts.len()).for_each(|item| starts[item] += starts[item - 1]);
            let (mut ends, mut values) = (starts.clone(), vec![Cell::default(); self.entries()]);
            let (mut primaries, mut own) = (Csr::new(), Vec::new());
            for option in 0..self.options() as u32 {
                for &Entry { item, key } in self.row(option) {
                    values[ends[item as usize] as usize] = Cell { option, key };
                    ends[item as usize] += 1;
                    if item < self.primary {
                        own.push(item);
                    }
                }
                own.resize(own.len().next_multiple_of(2), self.primary);
                primaries.values.extend(own.as_chunks().0);
                primaries.end_list();
                own.clear();
            }
            Index { primaries, columns: Csr { starts, values } }
        })
    }
}
