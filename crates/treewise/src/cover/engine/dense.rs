//! A problem of middling size, as bit sets. Each level has its own state, so nothing is undone.
//!
//! Choosing an option clears one column of bits for each of its items. The counts of most items are
//! bytes, updated by adding the rows of the options that remain or subtracting those of the options
//! that go, whichever are fewer. Items with too many options for that are counted by their columns.

use std::ops::Range;

use super::lanes::{COVERED, Kernel, LANES, Lanes, Vectors};
use super::squeeze::{Size, Subproblem};
use super::{CYCLES_A_UNIT, Choice, Engine, Node, View};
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
    /// For each option, the number of its primary items.
    covers: Vec<u32>,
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
    /// The options chosen since the latest count.
    taken: Vec<u32>,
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
        self.covers.clear();
        self.columns.clear();
        self.columns.resize(end as usize, Block::default());
        for (option, bounds) in self.starts.windows(2).enumerate() {
            let words = &mut self.columns.as_flattened_mut()[option / 64..];
            let mut covers = 0;
            for &start in &self.entries[bounds[0] as usize..bounds[1] as usize] {
                words[BLOCK_WORDS * start as usize] |= 1 << (option % 64);
                covers += u32::from((start as usize) < items * blocks);
            }
            self.covers.push(covers);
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

    /// Makes the live options at `to` those at `from` that fit with `option`.
    #[inline(always)]
    fn take(&mut self, vectors: impl Vectors, from: usize, to: usize, option: u32) {
        let bounds = &self.starts[option as usize..][..2];
        let entries = &self.entries[bounds[0] as usize..bounds[1] as usize];
        for block in 0..self.blocks {
            let mut live = self.live[from * self.blocks + block];
            for &start in entries {
                live = vectors.without(live, self.columns[start as usize + block]);
            }
            self.live[to * self.blocks + block] = live;
        }
        self.taken.push(option);
    }

    /// Takes the last option of each light item that has one at `level`, as far as they fit together,
    /// and returns the level that this leads to. One count of the rest then serves them all.
    #[inline(always)]
    fn take_units(&mut self, vectors: impl Vectors, level: usize) -> usize {
        let (blocks, groups) = (self.blocks, self.groups());
        let mut from = level;
        for group in 0..groups {
            for lane in ones(equal_to(vectors, self.counts[level * groups + group], 1)) {
                let live = self.live[from * blocks..][..blocks].as_flattened();
                let common = self
                    .column(self.light[group * GROUP + lane])
                    .iter()
                    .zip(live)
                    .map(|(a, b)| a & b);
                if let Some((word, bits)) = common.enumerate().find(|&(_, bits)| bits != 0) {
                    self.take(vectors, from, from + 1, 64 * word as u32 + bits.trailing_zeros());
                    from += 1;
                }
            }
        }
        from
    }

    /// Fills in the counts at `to` from those at `from`, and returns the least and its first item.
    #[inline(always)]
    fn count_light(&mut self, vectors: impl Vectors, from: usize, to: usize) -> (u8, u32) {
        let (options, blocks, groups) = (self.options.len(), self.blocks, self.groups());
        let recount = 2 * self.levels[to].options <= self.levels[from].options;
        let mask = if recount { 0 } else { u64::MAX };
        let before = self.live[from * blocks..][..blocks].as_flattened();
        let words = before.iter().zip(self.live[to * blocks..].as_flattened());
        let changed = words.take(options.div_ceil(64)).map(|(before, after)| before & mask ^ after);
        let count = list_bits(vectors, changed, &mut self.listed);
        let (before, after) = self.counts[from * groups..].split_at_mut((to - from) * groups);
        let mut best = (COVERED, 0);
        for group in 0..groups {
            let rows = &self.rows[group * options..][..options];
            let mut sum = NONE;
            for &listed in &self.listed[..count] {
                let row = &rows[usize::from(listed)];
                sum = [vectors.plus(sum[0], row[0]), vectors.plus(sum[1], row[1])];
            }
            let [low, high] = before[group];
            let mut counts = match recount {
                true => [
                    vectors.plus(vectors.emptied(low), sum[0]),
                    vectors.plus(vectors.emptied(high), sum[1]),
                ],
                false => [vectors.minus(low, sum[0]), vectors.minus(high, sum[1])],
            };
            for &option in &self.taken {
                let row = &rows[option as usize];
                counts = [vectors.cover(counts[0], row[0]), vectors.cover(counts[1], row[1])];
            }
            after[group] = counts;
            let least = vectors.least(counts);
            best = if least < best.0 { (least, group) } else { best };
            if least == 0 {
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

    /// Lists the heavy items at `to`, and improves on the `best` count and item unless that is 1.
    #[inline(always)]
    fn count_heavy(&mut self, from: usize, to: usize, mut best: (u32, u32)) -> (u32, u32) {
        let (width, mut kept, is_forced) = (self.heavy.len(), 0, best.0 == 1);
        let live = self.live[to * self.blocks..][..self.blocks].as_flattened();
        let (before, after) = self.open_heavy[from * width..].split_at_mut((to - from) * width);
        for &open in &before[..self.levels[from].heavy as usize] {
            let Heavy { item, words } = &self.heavy[open as usize];
            let column = self.columns[*item as usize * self.blocks..].as_flattened();
            if self
                .taken
                .iter()
                .any(|&option| column[option as usize / 64] >> (option % 64) & 1 == 1)
            {
                continue;
            }
            after[kept] = open;
            kept += 1;
            if !is_forced {
                let words = words.start as usize..words.end as usize;
                best = best.min((count_common(&column[words.clone()], &live[words]), *item));
                if best.0 == 0 {
                    break;
                }
            }
        }
        self.levels[to].heavy = kept as u32;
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
        _: View<'_>,
        choice: Choice<'_>,
        work: &mut u64,
    ) -> (Node, usize) {
        let Choice { level, option, path, .. } = choice;
        let (mut from, mut to) = (level, level + 1);
        self.taken.clear();
        self.take(vectors, from, to, option);
        loop {
            *work += self.node_cost / CYCLES_A_UNIT;
            let mut items = self.levels[from].items;
            for (&option, global) in self.taken.iter().zip(&mut path[from - level..]) {
                *global = self.options[option as usize];
                items -= self.covers[option as usize];
            }
            if items == 0 {
                return (Node::Solution, to - level);
            }
            let live = self.live[to * self.blocks..][..self.blocks].as_flattened();
            self.levels[to] = Level { options: count_common(live, live), items, heavy: 0 };
            let light = if self.light.is_empty() {
                (COVERED, 0)
            } else {
                self.count_light(vectors, from, to)
            };
            let mut best =
                if light.0 == COVERED { (u32::MAX, 0) } else { (light.0.into(), light.1) };
            if best.0 > 0 && self.levels[from].heavy > 0 {
                best = self.count_heavy(from, to, best);
            }
            if light.0 != 1 {
                return (
                    if best.0 == 0 { Node::DeadEnd(best.1) } else { Node::Branch(best.1) },
                    to - level,
                );
            }
            self.taken.clear();
            (from, to) = (to, self.take_units(vectors, to));
        }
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
