//! Numbers for names, by first mention.

use std::hash::{BuildHasher, Hasher};
use std::hint::black_box;

use foldhash::fast::RandomState;

use super::Node;

/// How many names [`Interner::numbers`] should be given at once.
pub(super) const BATCH: usize = 256;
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

    #[inline]
    fn record(&self, start: u32) -> (Node, &[u8]) {
        let (head, rest) = self.records[start as usize - HEAD..].split_at(HEAD);
        let [node, len]: [u32; 2] = bytemuck::pod_read_unaligned(head);
        (node, &rest[..len as usize])
    }

    #[inline]
    fn push(&mut self, name: &[u8]) -> u32 {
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
            let (mut hashes, mut starts) = ([0; BATCH], [0; BATCH]);
            hashes.iter_mut().zip(batch).for_each(|(hash, name)| *hash = self.hash(name));
            // Two short loops of loads that do not wait for each other warm the cache.
            let hashes = &hashes[..batch.len()];
            for (start, &hash) in starts.iter_mut().zip(hashes) {
                let home = self.home(hash);
                let [first, second] =
                    [home, (home + 1) & (self.slots.len() - 1)].map(|at| self.slots[at]);
                *start = if first[0] == hash { first[1] } else { 0 }
                    | if second[0] == hash { second[1] } else { 0 };
            }
            let first_byte =
                |&start: &u32| self.names.records.get(start as usize).map_or(0, |&b| b);
            black_box(starts[..batch.len()].iter().map(first_byte).fold(0, |a, b| a ^ b));
            numbers
                .extend(batch.iter().zip(hashes).map(|(name, &hash)| self.find_or_add(name, hash)));
        }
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
                if known == name {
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
        for slot in std::mem::replace(&mut self.slots, vec![[0; 2]; size]) {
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
