//! Numbers for names, by first mention.

use std::hash::{BuildHasher, Hasher};
use std::hint::select_unpredictable;

use foldhash::fast::RandomState;

use super::Node;
use super::compact::{reserve, zeroed};
use crate::memory::prefetch;

/// How many names [`Interner::numbers`] should be given at once.
pub(super) const BATCH: usize = 256;
/// Nearly every name is within this many slots of its home.
const NEAR: usize = 3;
/// A record starts with its node and the length of its name.
const HEAD: usize = 8;

/// A name's hash, and where its record's name starts. All zero where the slot is free.
type Slot = [u32; 2];

/// A hash table made for look-ups in batches, whose cache misses overlap. It holds up to 4 GiB,
/// more than the names of the largest input need.
pub(super) struct Interner {
    hasher: RandomState,
    /// Open addressing by the top bits of the hash, so that growing writes in order.
    slots: Vec<Slot>,
    names: ByteNames,
}

/// The name of each node, as bytes.
#[derive(Clone, Debug, Default)]
pub(super) struct ByteNames {
    records: Vec<u8>,
    starts: Vec<u32>,
}

impl ByteNames {
    pub fn len(&self) -> usize {
        self.starts.len()
    }

    #[inline]
    pub fn get(&self, node: Node) -> &[u8] {
        self.record(self.starts[node as usize]).1
    }

    /// The names of `nodes`, each fetched a little before its turn.
    pub fn of<'a>(&'a self, nodes: &'a [Node]) -> impl ExactSizeIterator<Item = &'a [u8]> {
        nodes.iter().enumerate().map(|(place, &node)| {
            if let (Some(&near), Some(&far)) = (nodes.get(place + 16), nodes.get(place + 32)) {
                prefetch(&self.starts[far as usize]);
                prefetch(&self.records[self.starts[near as usize] as usize - 1]);
            }
            self.get(node)
        })
    }

    #[inline]
    fn record(&self, start: u32) -> (Node, &[u8]) {
        let (head, rest) = self.records[start as usize - HEAD..].split_at(HEAD);
        let [node, len]: [u32; 2] = bytemuck::pod_read_unaligned(head);
        (node, &rest[..len as usize])
    }

    #[inline]
    fn push(&mut self, name: &[u8]) -> u32 {
        reserve(&mut self.records, HEAD + name.len());
        reserve(&mut self.starts, 1);
        self.records.extend_from_slice(bytemuck::bytes_of(&[self.len() as u32, name.len() as u32]));
        let start = self.records.len() as u32;
        self.starts.push(start);
        self.records.extend_from_slice(name);
        start
    }
}

impl Interner {
    pub fn new() -> Self {
        Self {
            hasher: RandomState::default(),
            slots: vec![[0; 2]; 64],
            names: ByteNames::default(),
        }
    }

    pub fn names(&self) -> &ByteNames {
        &self.names
    }

    pub fn into_names(self) -> ByteNames {
        self.names
    }

    /// The number of `name`, which is the next one if the name is new.
    pub fn number(&mut self, name: &[u8]) -> Node {
        self.make_room(1);
        self.find_or_add(name, self.hash(name))
    }

    /// Appends the [`Interner::number`] of each of `names` to `numbers`.
    pub fn numbers(&mut self, names: &[&[u8]], numbers: &mut Vec<Node>) {
        for batch in names.chunks(BATCH) {
            self.make_room(batch.len());
            let hashes = self.fetch(batch);
            numbers.reserve(batch.len());
            for (name, &hash) in batch.iter().zip(&hashes) {
                numbers.push(self.find_or_add(name, hash));
            }
        }
    }

    /// Starts to load the slots and then the records of up to [`BATCH`] names, so that looking
    /// them up soon after is quick. Returns their hashes.
    #[inline]
    pub fn fetch(&self, batch: &[&[u8]]) -> [u32; BATCH] {
        let mut hashes = [0; BATCH];
        for (hash, name) in hashes.iter_mut().zip(batch) {
            *hash = self.hash(name);
            let home = self.slots.as_ptr().wrapping_add(self.home(*hash));
            prefetch(home);
            prefetch(home.wrapping_add(NEAR - 1));
        }
        for (&hash, name) in hashes.iter().zip(batch) {
            let near = self.slots[self.home(hash)..].first_chunk().unwrap_or(&[[0; 2]; NEAR]);
            let pick = |start, slot: &Slot| select_unpredictable(slot[0] == hash, slot[1], start);
            let record =
                self.names.records.as_ptr().wrapping_add(near.iter().fold(0, pick) as usize);
            prefetch(record.wrapping_sub(HEAD));
            prefetch(record.wrapping_add(name.len()));
        }
        hashes
    }

    #[inline]
    fn hash(&self, name: &[u8]) -> u32 {
        let mut hasher = self.hasher.build_hasher();
        hasher.write(name);
        // One more multiplication spreads names that differ in one digit over the top bits.
        let hash = hasher.finish();
        ((hash ^ (hash >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
    }

    #[inline]
    fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.slots.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    fn find_or_add(&mut self, name: &[u8], hash: u32) -> Node {
        let mut at = self.home(hash);
        loop {
            let [slot_hash, start] = self.slots[at];
            if start == 0 {
                self.slots[at] = [hash, self.names.push(name)];
                return self.names.len() as Node - 1;
            }
            if slot_hash == hash {
                let (node, known) = self.names.record(start);
                if same(known, name) {
                    return node;
                }
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }

    /// Keeps the table at most half full with `more` names in it.
    #[inline]
    fn make_room(&mut self, more: usize) {
        let needed = 2 * (self.names.len() + more);
        if needed > self.slots.len() {
            self.grow(needed.next_power_of_two());
        }
    }

    #[cold]
    fn grow(&mut self, size: usize) {
        for slot in std::mem::replace(&mut self.slots, zeroed(size)) {
            if slot[1] != 0 {
                let mut at = self.home(slot[0]);
                while self.slots[at][1] != 0 {
                    at = (at + 1) & (size - 1);
                }
                self.slots[at] = slot;
            }
        }
    }
}

/// `a == b`, without a call for the usual short names.
#[inline(always)]
fn same(a: &[u8], b: &[u8]) -> bool {
    fn ends<const N: usize>(name: &[u8]) -> Option<[&[u8; N]; 2]> {
        Some([name.first_chunk()?, name.last_chunk()?])
    }
    a.len() == b.len()
        && match a.len() {
            4..8 => ends::<4>(a) == ends(b),
            8..=16 => ends::<8>(a) == ends(b),
            _ => a == b,
        }
}
