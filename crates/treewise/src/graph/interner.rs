//! A string interner: numbers for names, by first mention.

use std::hash::{BuildHasher, Hasher};
use std::hint::select_unpredictable;
use std::ops::Range;

use foldhash::fast::RandomState;

use super::huge_pages::{reserve, zeroed};
use super::{Names, Node};
use crate::memory::prefetch;
use crate::simd::{Simd, compiled_for, marks, ones};

/// How many names [`Interner::numbers`] takes at once.
pub(super) const BATCH: usize = 256;
/// Stands for a number that is still to be looked up.
pub(super) const UNKNOWN: Node = Node::MAX;
/// Nearly every name is within this many slots of its home.
const NEAR: usize = 4;
/// A table of up to this many slots stays in the cache, and grows fourfold.
const SMALL: usize = 1 << 18;

/// A name of up to [`SHORT`] bytes is its own key: its bytes, zeros, and its length in the last byte.
/// The key of a longer one holds its start and length in [`ByteNames::long`], its hash, and [`LONG`].
type Key = [u8; 16];
const SHORT: usize = 15;
const LONG: u32 = u32::MAX;

/// The name of each node, as bytes. Together they can have 4 GiB, more than the largest input.
#[derive(Clone, Debug, Default)]
pub(super) struct ByteNames {
    keys: Vec<Key>,
    long: Vec<u8>,
}

impl ByteNames {
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    #[inline]
    pub fn get(&self, node: Node) -> &[u8] {
        let key = &self.keys[node as usize];
        match bytemuck::cast::<Key, [u32; 4]>(*key) {
            [start, len, _, LONG] => &self.long[start as usize..][..len as usize],
            _ => &key[..key[SHORT] as usize],
        }
    }

    /// All names, which must be UTF-8.
    pub fn to_names(&self) -> Names {
        let mut text = Vec::with_capacity(self.long.len() + size_of_val(&self.keys[..]));
        let ends = (0..self.len() as Node).map(|node| {
            text.extend_from_slice(self.get(node));
            text.len()
        });
        let ends = ends.collect();
        Names { text: String::from_utf8(text).expect("names were text"), ends }
    }

    /// The names of `nodes`, each fetched a little before its turn.
    pub fn of<'a>(&'a self, nodes: &'a [Node]) -> impl ExactSizeIterator<Item = &'a [u8]> {
        nodes.iter().enumerate().map(|(place, &node)| {
            if let (Some(&near), Some(&far)) = (nodes.get(place + 16), nodes.get(place + 32)) {
                prefetch(&self.keys[far as usize]);
                prefetch(self.get(near).as_ptr());
            }
            self.get(node)
        })
    }

    /// Whether `node` exists and has this `name` or, if it is short, this `key`.
    #[inline(always)]
    fn is(&self, node: Node, key: Key, name: &[u8]) -> bool {
        match self.keys.get(node as usize) {
            Some(&known) if name.len() <= SHORT => known == key,
            Some(_) => same(self.get(node), name),
            None => false,
        }
    }

    #[inline]
    fn push(&mut self, mut key: Key, name: &[u8]) {
        if name.len() > SHORT {
            key[..4].copy_from_slice(&(self.long.len() as u32).to_ne_bytes());
            reserve(&mut self.long, name.len());
            self.long.extend_from_slice(name);
        }
        reserve(&mut self.keys, 1);
        self.keys.push(key);
    }
}

/// What is known of the words of a batch before any is compared.
struct Batch {
    keys: [Key; BATCH],
    hashes: [u32; BATCH],
    /// The likely node of each.
    nodes: [Node; BATCH],
    /// The places of the long ones.
    long: [u8; BATCH],
    long_count: usize,
}

impl Batch {
    const EMPTY: Self = Self {
        keys: [[0; 16]; BATCH],
        hashes: [0; BATCH],
        nodes: [0; BATCH],
        long: [0; BATCH],
        long_count: 0,
    };
}

/// A hash table made for look-ups in batches, whose cache misses overlap.
pub(super) struct Interner {
    hasher: RandomState,
    /// Open addressing by the low bits of a hash. A slot is zero, or holds the high bits of that
    /// hash and, in place of the low ones, its node plus one.
    slots: Vec<u32>,
    names: ByteNames,
}

impl Interner {
    pub fn new() -> Self {
        Self { hasher: RandomState::default(), slots: Vec::new(), names: ByteNames::default() }
    }

    pub fn names(&self) -> &ByteNames {
        &self.names
    }

    pub fn into_names(self) -> ByteNames {
        self.names
    }

    /// The number of `name`, which is the next one if the name is new.
    pub fn number(&mut self, name: &[u8]) -> Node {
        self.reserve_slots(1);
        let short = short_key(name, 0, SHORT.min(name.len()));
        let (key, hash) = match name.len() {
            ..=SHORT => (short, self.short_hash(short)),
            _ => self.long_key(name),
        };
        self.find_or_insert(key, hash, name)
    }

    /// The [`Interner::number`] of each of up to [`BATCH`] `words` of `text`, then zeros.
    pub fn numbers(&mut self, text: &[u8], words: &[Range<usize>]) -> [Node; BATCH] {
        self.reserve_slots(words.len());
        reserve(&mut self.names.keys, words.len());
        let mut batch = Batch::EMPTY;
        self.recognise(text, words, &mut batch);
        let Batch { keys, hashes, nodes, .. } = &mut batch;
        for (stretch, nodes) in nodes.as_chunks_mut::<64>().0.iter_mut().enumerate() {
            let unknown = marks(&nodes.map(|node| u8::from(node == UNKNOWN)), |flag| flag != 0);
            for place in ones(unknown) {
                let at = 64 * stretch + place;
                nodes[place] = self.find_or_insert(keys[at], hashes[at], &text[words[at].clone()]);
            }
        }
        batch.nodes
    }

    /// The numbers of up to [`BATCH`] `words`, with [`UNKNOWN`] for new ones and a few others.
    pub fn known_numbers(&mut self, text: &[u8], words: &[Range<usize>]) -> [Node; BATCH] {
        self.reserve_slots(words.len());
        let mut batch = Batch::EMPTY;
        self.recognise(text, words, &mut batch);
        batch.nodes
    }

    fn recognise(&self, text: &[u8], words: &[Range<usize>], batch: &mut Batch) {
        compiled_for(
            Simd::active(),
            #[inline(always)]
            || {
                self.guess(text, words, batch);
                self.confirm(text, words, batch);
            },
        );
    }

    /// Turns wrong guesses into [`UNKNOWN`].
    #[inline(always)]
    fn confirm(&self, text: &[u8], words: &[Range<usize>], batch: &mut Batch) {
        let Batch { keys, nodes, long, long_count, .. } = batch;
        let guesses = *nodes;
        // Short and long names have loops of their own, since a branch between them is a toss-up.
        for (node, key) in nodes.iter_mut().zip(&keys[..words.len()]) {
            let is_right = self.names.keys.get(*node as usize) == Some(key);
            *node = select_unpredictable(is_right, *node, UNKNOWN);
        }
        for at in long[..*long_count].iter().map(|&at| usize::from(at)) {
            let is_right = self.names.is(guesses[at], keys[at], &text[words[at].clone()]);
            nodes[at] = select_unpredictable(is_right, guesses[at], UNKNOWN);
        }
    }

    /// Fills the `batch` without a branch that depends on a name.
    #[inline(always)]
    fn guess(&self, text: &[u8], words: &[Range<usize>], batch: &mut Batch) {
        let Batch { keys, hashes, nodes, long, .. } = batch;
        let mut long_count = 0;
        for (at, word) in words.iter().enumerate().take(BATCH) {
            keys[at] = short_key(text, word.start, SHORT.min(word.end - word.start));
            hashes[at] = self.short_hash(keys[at]);
            long[long_count % BATCH] = at as u8;
            long_count += usize::from(word.end - word.start > SHORT);
        }
        batch.long_count = long_count;
        let long = long[..long_count].iter().map(|&at| usize::from(at));
        for at in long.clone() {
            (keys[at], hashes[at]) = self.long_key(&text[words[at].clone()]);
        }
        let (hashes, low) = (&hashes[..words.len()], self.slots.len() as u32 - 1);
        if self.slots.len() > SMALL / 4 {
            hashes.iter().for_each(|hash| prefetch(&self.slots[(hash & low) as usize]));
        }
        for (node, hash) in nodes.iter_mut().zip(hashes) {
            let near = self.slots[(hash & low) as usize..].first_chunk().unwrap_or(&[0; NEAR]);
            // Only where the high bits agree do they cancel.
            let least = near.iter().fold(u32::MAX, |least, slot| least.min(slot ^ hash & !low));
            *node = least.wrapping_sub(1);
            prefetch(self.names.keys.as_ptr().wrapping_add((*node & low) as usize));
        }
        if self.names.long.len() > SMALL / 8 {
            for node in long.map(|at| nodes[at]).filter(|&node| (node as usize) < self.names.len())
            {
                let name = self.names.get(node).as_ptr_range();
                prefetch(name.start);
                prefetch(name.end);
            }
        }
    }

    /// The key of a long `name`, without its start, and its hash.
    #[inline(always)]
    fn long_key(&self, name: &[u8]) -> (Key, u32) {
        let mut hasher = self.hasher.build_hasher();
        hasher.write(name);
        let hash = spread(hasher.finish());
        (bytemuck::cast([0, name.len() as u32, hash, LONG]), hash)
    }

    #[inline(always)]
    fn short_hash(&self, key: Key) -> u32 {
        spread(self.hasher.hash_one(u128::from_le_bytes(key)))
    }

    #[inline(always)]
    fn find_or_insert(&mut self, key: Key, hash: u32, name: &[u8]) -> Node {
        let low = self.slots.len() as u32 - 1;
        let mut at = hash & low;
        loop {
            let slot = self.slots[at as usize];
            if slot == 0 {
                self.names.push(key, name);
                self.slots[at as usize] = hash & !low | self.names.len() as u32;
                return self.names.len() as Node - 1;
            }
            let node = (slot ^ hash & !low).wrapping_sub(1);
            if self.names.is(node, key, name) {
                return node;
            }
            at = (at + 1) & low;
        }
    }

    /// Keeps the table less than half full with `more` names in it.
    #[inline]
    fn reserve_slots(&mut self, more: usize) {
        let needed = 2 * (self.names.len() + more + 1);
        if needed > self.slots.len() {
            self.grow(needed.next_power_of_two() << u32::from(needed < SMALL));
        }
    }

    #[cold]
    fn grow(&mut self, size: usize) {
        self.slots = Vec::new();
        let (mut slots, low, mut count) = (zeroed::<u32>(size), size as u32 - 1, 0);
        let mut hashes = [0; BATCH];
        for keys in self.names.keys.chunks(BATCH) {
            for (hash, &key) in hashes.iter_mut().zip(keys) {
                *hash = match bytemuck::cast::<Key, [u32; 4]>(key) {
                    [_, _, hash, LONG] => hash,
                    _ => self.short_hash(key),
                };
                prefetch(&slots[(*hash & low) as usize]);
            }
            for hash in &hashes[..keys.len()] {
                let mut at = hash & low;
                while slots[at as usize] != 0 {
                    at = (at + 1) & low;
                }
                count += 1;
                slots[at as usize] = hash & !low | count;
            }
        }
        self.slots = slots;
    }
}

/// The key of the `len` bytes at `start`. Reading past them and masking takes no branch on `len`.
#[inline(always)]
fn short_key(text: &[u8], start: usize, len: usize) -> Key {
    const MASKS: [[u8; 16]; 2] = [[u8::MAX; 16], [0; 16]];
    let mut padded = [0; 16];
    let bytes = match text[start..].first_chunk() {
        Some(bytes) => bytes,
        None => {
            padded[..len].copy_from_slice(&text[start..][..len]);
            &padded
        }
    };
    let mask = MASKS.as_flattened()[16 - len..].first_chunk().expect("a mask for each length");
    (u128::from_le_bytes(*bytes) & u128::from_le_bytes(*mask) | (len as u128) << 120).to_le_bytes()
}

/// One more multiplication spreads names that differ in one digit over all bits.
#[inline(always)]
fn spread(hash: u64) -> u32 {
    (hash.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}

/// `a == b`, without a call for the usual long names.
#[inline(always)]
fn same(a: &[u8], b: &[u8]) -> bool {
    match a.len() {
        16..=32 if a.len() == b.len() => {
            a.first_chunk::<16>() == b.first_chunk() && a.last_chunk::<16>() == b.last_chunk()
        }
        _ => a == b,
    }
}
