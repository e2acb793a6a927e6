//! A problem of middling size, as bit sets. Each level has its own state, so nothing is undone.
//!
//! Choosing an option clears one column of bits for each of its items. The counts of most items are
//! bytes, updated by adding the rows of the options that remain or subtracting those of the options
//! that go, whichever are fewer. Items with too many options for that are counted by their columns.

use std::ops::Range;

use super::lanes::{COVERED, Kernel, LANES, Lanes, Vectors};
use super::squeeze::{Size, Subproblem};
use super::{CYCLES_A_UNIT, Engine, Node, View};
use crate::cover::matrix::Entry;
use crate::simd::ones;

/// The options that are worked on together.
pub const BLOCK_BITS: usize = 256;
const BLOCK_WORDS: usize = BLOCK_BITS / 64;
type Block = [u64; BLOCK_WORDS];

/// The items whose counts are worked on together.
pub const GROUP: usize = 2 * LANES;
type Counts = [Lanes; 2];
const NONE: Counts = [Lanes::ZERO; 2];

/// No local number, in the table of them.
pub const UNNUMBERED: u32 = u32::MAX;

/// The positions of the set bits of each byte.
static BIT_POSITIONS: [[u16; 8]; 256] = {
    let (mut table, mut at) = ([[0; 8]; 256], 0);
    while at < 256 * 8 {
        let (byte, bit) = (at / 8, at % 8);
        if byte >> bit & 1 == 1 {
            table[byte][(byte & ((1 << bit) - 1)).count_ones() as usize] = bit as u16;
        }
        at += 1;
    }
    table
};

/// An item that is counted by its column.
#[derive(Clone, Debug)]
struct Heavy {
    item: u32,
    /// The words of its column outside these are 0.
    words: Range<u32>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Level {
    options: u32,
    items: u32,
    heavy: u32,
}

#[derive(Debug, Default)]
pub struct Dense {
    /// The whole problem's numbers of the options and of the primary items.
    options: Vec<u32>,
    items: Vec<u32>,
    blocks: usize,
    node_cost: u64,
    /// For each key, the options that clash with one that has it. The primary items come first.
    columns: Vec<Block>,
    /// While loading, an entry for each key past the primary items.
    keys: Vec<Entry>,
    /// For each option, where its columns start in `columns`; and where its list starts.
    entries: Vec<u32>,
    starts: Vec<u32>,
    /// The item in each lane.
    light: Vec<u32>,
    /// For each group of lanes, each option's row.
    rows: Vec<Counts>,
    heavy: Vec<Heavy>,
    /// Then for each level: its sizes, live options, counts, and heavy items that are not covered.
    levels: Vec<Level>,
    live: Vec<Block>,
    counts: Vec<Counts>,
    open_heavy: Vec<u32>,
    /// Room for a list of options.
    listed: Vec<u16>,
}

/// About the CPU cycles that a node takes, with so many `light` items, but for adding rows.
pub fn node_cost(options: usize, light: usize, length: usize, heavy_words: usize) -> u64 {
    let (blocks, groups) = (options.div_ceil(BLOCK_BITS), light.div_ceil(GROUP));
    let counting = if groups == 0 { 0 } else { 30 * blocks + 50 * groups };
    (120 + blocks * (10 + 2 * length) + counting + 3 * heavy_words / 2) as u64
}

fn grow<T: Clone>(values: &mut Vec<T>, length: usize, filler: T) {
    values.resize(values.len().max(length), filler);
}

#[inline(always)]
fn count_common(one: &[u64], other: &[u64]) -> u32 {
    one.iter().zip(other).map(|(one, other)| (one & other).count_ones()).sum()
}

/// Makes `dense` hold `rest`. `numbers` is all [`UNNUMBERED`], before and after.
pub struct Loading<'l> {
    pub dense: &'l mut Dense,
    pub view: View<'l>,
    pub rest: &'l Subproblem,
    pub numbers: &'l mut [u32],
}

impl Kernel for Loading<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, vectors: impl Vectors) {
        self.dense.load(vectors, self.view, self.rest, self.numbers);
    }
}

impl Dense {
    #[inline(always)]
    fn load(
        &mut self,
        vectors: impl Vectors,
        view: View<'_>,
        rest: &Subproblem,
        numbers: &mut [u32],
    ) {
        self.options.clone_from(&rest.options);
        self.items.clone_from(&rest.items);
        self.blocks = rest.options.len().div_ceil(BLOCK_BITS);
        self.fill_columns(view, numbers);
        self.classify_items();
        let (options, items, groups) = (self.options.len(), self.items.len(), self.groups());
        grow(&mut self.levels, items + 1, Level::default());
        grow(&mut self.live, (items + 1) * self.blocks, Block::default());
        grow(&mut self.counts, (items + 1) * groups, NONE);
        grow(&mut self.open_heavy, (items + 1) * self.heavy.len(), 0);
        let heavy = self.heavy.len() as u32;
        self.levels[0] = Level { options: options as u32, items: items as u32, heavy };
        (0..heavy).zip(&mut self.open_heavy).for_each(|(at, open)| *open = at);
        for (word, live) in self.live[..self.blocks].as_flattened_mut().iter_mut().enumerate() {
            *live = !u64::MAX.unbounded_shl(options.saturating_sub(64 * word) as u32);
        }
        self.fill_rows(vectors);
        let heavy_words = self.heavy.iter().map(|heavy| 8 + heavy.words.len()).sum();
        let length = self.starts[options] as usize / options;
        self.node_cost = node_cost(options, self.light.len(), length, heavy_words);
    }

    pub fn node_cost(&self) -> u64 {
        self.node_cost
    }

    /// The size of its tables.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.columns[..]) + size_of_val(&self.rows[..])
    }

    /// The local number of an option of the whole problem.
    pub fn local(&self, option: u32) -> u32 {
        self.options.partition_point(|&other| other < option) as u32
    }

    #[inline(always)]
    fn groups(&self) -> usize {
        self.light.len().div_ceil(GROUP)
    }

    #[inline(always)]
    fn column(&self, item: u32) -> &[u64] {
        self.columns[item as usize * self.blocks..][..self.blocks].as_flattened()
    }

    #[inline(always)]
    fn fill_columns(&mut self, View { matrix, .. }: View<'_>, numbers: &mut [u32]) {
        let (blocks, items) = (self.blocks, self.items.len());
        self.starts.clear();
        self.starts.push(0);
        let mut length = 0;
        self.starts.extend(self.options.iter().map(|&option| {
            length += matrix.row(option).len();
            length as u32
        }));
        grow(&mut self.entries, length, 0);
        grow(&mut self.keys, length + 1, Entry { item: 0, key: 0 });
        (0..).zip(&self.items).for_each(|(at, &item)| numbers[item as usize] = at * blocks as u32);
        // New keys come in no pattern, so they are numbered without a branch.
        let (keys, mut key_count, mut end) = (&mut self.keys[..], 0, (items * blocks) as u32);
        for (&option, &start) in self.options.iter().zip(&self.starts) {
            for (&entry, local) in
                matrix.row(option).iter().zip(&mut self.entries[start as usize..])
            {
                let number = &mut numbers[entry.key as usize];
                let is_new = *number == UNNUMBERED;
                *number = end.min(*number);
                (*local, keys[key_count]) = (*number, entry);
                key_count += usize::from(is_new);
                end += blocks as u32 * u32::from(is_new);
            }
        }
        let keys = &keys[..key_count];
        for entry in keys {
            let number = &mut numbers[entry.item as usize];
            let is_new = *number == UNNUMBERED;
            *number = end.min(*number);
            end += blocks as u32 * u32::from(is_new);
        }
        self.columns.clear();
        self.columns.resize(end as usize, Block::default());
        for (option, bounds) in self.starts.windows(2).enumerate() {
            let words = &mut self.columns.as_flattened_mut()[option / 64..];
            for &start in &self.entries[bounds[0] as usize..bounds[1] as usize] {
                words[BLOCK_WORDS * start as usize] |= 1 << (option % 64);
            }
        }
        // So far each column holds the options with its key. An item's gets those of all its
        // colours, and then a colour's becomes the rest of its item's.
        for from_colour in [true, false] {
            for entry in keys.iter().filter(|entry| entry.is_coloured()) {
                let (from, to) =
                    if from_colour { (entry.key, entry.item) } else { (entry.item, entry.key) };
                let [from, to] = [from, to].map(|key| numbers[key as usize] as usize);
                let both = self.columns.get_disjoint_mut([from..from + blocks, to..to + blocks]);
                let [from, to] = both.expect("each key has its own column");
                for (to, from) in to.iter_mut().zip(from) {
                    (0..BLOCK_WORDS).for_each(|word| to[word] ^= from[word]);
                }
            }
        }
        for entry in keys {
            (numbers[entry.key as usize], numbers[entry.item as usize]) = (UNNUMBERED, UNNUMBERED);
        }
        self.items.iter().for_each(|&item| numbers[item as usize] = UNNUMBERED);
    }

    #[inline(always)]
    fn classify_items(&mut self) {
        self.heavy.clear();
        self.light.clear();
        let options = self.options.len();
        let few_items = 16 * self.items.len() < options;
        let mut column_cost = 0;
        for item in 0..self.items.len() as u32 {
            let column = self.column(item);
            let is_light = count_common(column, column) < COVERED.into();
            if few_items || !is_light {
                let start = column.iter().position(|&word| word != 0).unwrap_or(0);
                let end = column.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
                column_cost += 8 + end - start;
                self.heavy.push(Heavy { item, words: start as u32..end as u32 });
            }
            if is_light {
                self.light.push(item);
            }
        }
        if few_items && 2 * column_cost < options || options > u16::MAX.into() {
            self.light.clear();
        } else if few_items {
            self.heavy.retain(|heavy| self.light.binary_search(&heavy.item).is_err());
        }
    }

    #[inline(always)]
    fn fill_rows(&mut self, vectors: impl Vectors) {
        let (options, groups) = (self.options.len(), self.groups());
        self.rows.clear();
        self.rows.resize(groups * options, NONE);
        grow(&mut self.listed, options + 72, 0);
        for (group, items) in self.light.chunks(GROUP).enumerate() {
            let rows = &mut self.rows[group * options..][..options];
            let mut counts =
                [Lanes::open(items.len()), Lanes::open(items.len().saturating_sub(LANES))];
            for (lane, &item) in items.iter().enumerate() {
                let column = &self.columns[item as usize * self.blocks..][..self.blocks];
                let count =
                    list_bits(vectors, column.as_flattened().iter().copied(), &mut self.listed);
                self.listed[..count]
                    .iter()
                    .for_each(|&at| rows[usize::from(at)][lane / LANES].0[lane % LANES] = 1);
                counts[lane / LANES].0[lane % LANES] = count as u8;
            }
            self.counts[group] = counts;
        }
    }

    /// Fills in the counts of the level after `level`, and returns the least and its first item.
    #[inline(always)]
    fn count_light(&mut self, vectors: impl Vectors, level: usize, option: usize) -> (u8, u32) {
        let (options, blocks, groups) = (self.options.len(), self.blocks, self.groups());
        let (before, after) = self.live[level * blocks..][..2 * blocks].split_at(blocks);
        let recount = 2 * self.levels[level + 1].options <= self.levels[level].options;
        let mask = if recount { 0 } else { u64::MAX };
        let words = before.as_flattened().iter().zip(after.as_flattened());
        let changed = words.take(options.div_ceil(64)).map(|(before, after)| before & mask ^ after);
        let count = list_bits(vectors, changed, &mut self.listed);
        let (before, after) = self.counts[level * groups..][..2 * groups].split_at_mut(groups);
        let mut best = (COVERED, 0);
        for group in 0..groups {
            let rows = &self.rows[group * options..][..options];
            let mut sum = NONE;
            for &listed in &self.listed[..count] {
                let row = &rows[usize::from(listed)];
                sum = [vectors.plus(sum[0], row[0]), vectors.plus(sum[1], row[1])];
            }
            for half in 0..2 {
                let counts = match recount {
                    true => vectors.plus(vectors.emptied(before[group][half]), sum[half]),
                    false => vectors.minus(before[group][half], sum[half]),
                };
                after[group][half] = vectors.cover(counts, rows[option][half]);
            }
            let least = vectors.least(after[group]);
            best = if least < best.0 { (least, group) } else { best };
            if best.0 == 0 {
                return (0, 0);
            }
        }
        let (least, group) = best;
        if least == COVERED {
            return (COVERED, 0);
        }
        (
            least,
            self.light
                [group * GROUP + equal_to(vectors, after[group], least).trailing_zeros() as usize],
        )
    }

    /// Lists the heavy items of the level after `level`, and improves on the `best` count and item.
    #[inline(always)]
    fn count_heavy(&mut self, level: usize, option: usize, mut best: (u32, u32)) -> (u32, u32) {
        let (width, mut kept) = (self.heavy.len(), 0);
        let live = self.live[(level + 1) * self.blocks..][..self.blocks].as_flattened();
        let (before, after) = self.open_heavy[level * width..][..2 * width].split_at_mut(width);
        for &open in &before[..self.levels[level].heavy as usize] {
            let Heavy { item, words } = &self.heavy[open as usize];
            let column = self.columns[*item as usize * self.blocks..].as_flattened();
            if column[option / 64] >> (option % 64) & 1 == 1 {
                continue;
            }
            after[kept] = open;
            kept += 1;
            let words = words.start as usize..words.end as usize;
            best = best.min((count_common(&column[words.clone()], &live[words]), *item));
            if best.0 == 0 {
                break;
            }
        }
        self.levels[level + 1].heavy = kept as u32;
        best
    }
}

#[inline(always)]
fn equal_to(vectors: impl Vectors, [low, high]: Counts, count: u8) -> u64 {
    u64::from(vectors.equal_to(low, count)) | u64::from(vectors.equal_to(high, count)) << LANES
}

/// Writes the positions of the set bits to `list`, which has room for 72 more, and returns how many.
#[inline(always)]
fn list_bits(vectors: impl Vectors, words: impl Iterator<Item = u64>, list: &mut [u16]) -> usize {
    let mut count = 0;
    for (place, word) in words.enumerate() {
        if word == 0 {
            continue;
        }
        let room: &mut [u16; 72] = list[count..].first_chunk_mut().expect("the list has room");
        for (at, byte) in word.to_le_bytes().into_iter().enumerate() {
            let before = (word & ((1 << (8 * at)) - 1)).count_ones() as usize;
            let positions = vectors.offset(BIT_POSITIONS[usize::from(byte)], 8 * at as u16);
            room[before..before + 8].copy_from_slice(&vectors.offset(positions, 64 * place as u16));
        }
        count += word.count_ones() as usize;
    }
    count
}

impl Engine for Dense {
    #[inline(always)]
    fn choose(
        &mut self,
        vectors: impl Vectors,
        view: View<'_>,
        level: usize,
        option: u32,
        work: &mut u64,
    ) -> Node {
        let (blocks, option) = (self.blocks, option as usize);
        *work += self.node_cost / CYCLES_A_UNIT;
        let covered = view.index.primaries(self.options[option]).len() as u32;
        let items = self.levels[level].items - covered;
        if items == 0 {
            return Node::Solution;
        }
        let entries = &self.entries[self.starts[option] as usize..self.starts[option + 1] as usize];
        let (before, after) = self.live[level * blocks..][..2 * blocks].split_at_mut(blocks);
        for block in 0..blocks {
            let mut live = before[block];
            for &start in entries {
                live = vectors.without(live, self.columns[start as usize + block]);
            }
            after[block] = live;
        }
        let options = count_common(after.as_flattened(), after.as_flattened());
        self.levels[level + 1] = Level { options, items, heavy: 0 };
        let mut best = (u32::MAX, 0);
        if !self.light.is_empty() {
            match self.count_light(vectors, level, option) {
                (0, item) => return Node::DeadEnd(item),
                (COVERED, _) => {}
                (least, item) => best = (least.into(), item),
            }
        }
        if self.levels[level].heavy > 0 {
            best = self.count_heavy(level, option, best);
        }
        if best.0 == 0 { Node::DeadEnd(best.1) } else { Node::Branch(best.1) }
    }

    #[inline(always)]
    fn options(&self, _: View<'_>, level: usize, item: u32, mut visit: impl FnMut(u32)) {
        let live = self.live[level * self.blocks..][..self.blocks].as_flattened();
        for (word, (column, live)) in self.column(item).iter().zip(live).enumerate() {
            for bit in ones(column & live) {
                visit((64 * word + bit) as u32);
            }
        }
    }

    #[inline(always)]
    fn global(&self, option: u32) -> u32 {
        self.options[option as usize]
    }

    #[inline(always)]
    fn size(&self, level: usize) -> Size {
        let Level { options, items, .. } = self.levels[level];
        let (options, items) = (options as usize, items as usize);
        Size { options, items, within: self.options.len(), node_cost: Some(self.node_cost) }
    }

    #[inline(always)]
    fn gather(&self, vectors: impl Vectors, level: usize, into: &mut Subproblem) {
        let live = self.live[level * self.blocks..][..self.blocks].as_flattened();
        for (options, &word) in self.options.chunks(64).zip(live) {
            for bit in ones(word) {
                into.options.push(options[bit]);
            }
        }
        let counts = &self.counts[level * self.groups()..];
        for (items, counts) in self.light.chunks(GROUP).zip(counts) {
            let open = ones(!equal_to(vectors, *counts, COVERED));
            for lane in open {
                into.items.push(self.items[items[lane] as usize]);
            }
        }
        let heavy =
            &self.open_heavy[level * self.heavy.len()..][..self.levels[level].heavy as usize];
        if !heavy.is_empty() {
            let items = heavy.iter().map(|&open| self.heavy[open as usize].item);
            into.items.extend(items.map(|item| self.items[item as usize]));
            into.items.sort_unstable();
        }
    }
}
