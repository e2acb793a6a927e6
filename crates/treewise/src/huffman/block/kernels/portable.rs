//! Plain code, for any CPU.

use std::array::from_fn;
use std::sync::LazyLock;

use super::{
    ESCAPE_WINDOW, GROUP, Job, Kernels, Lane, bytes_by_word, eights, eights_mut, words_by_byte,
};
use crate::huffman::block::bits::{Reader, Writer, marks, ones};
use crate::huffman::block::code::Code;

#[inline(never)]
pub(super) fn run<J: Job>(job: J) -> J::Output {
    job.run(Portable)
}

#[derive(Clone, Copy)]
struct Portable;

impl Kernels for Portable {
    type Vector = [u64; 4];
    type WordTable = [u8; 256];
    type ByteTable = [u8; 256];
    type Table = [u8; 256];

    #[inline(always)]
    fn load(self, lane: &Lane) -> [u64; 4] {
        bytemuck::cast(*lane)
    }

    #[inline(always)]
    fn store(self, vector: [u64; 4], lane: &mut Lane) {
        *lane = bytemuck::cast(vector);
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> [u64; 4] {
        [u64::from_ne_bytes([byte; 8]); 4]
    }

    #[inline(always)]
    fn and(self, a: [u64; 4], b: [u64; 4]) -> [u64; 4] {
        from_fn(|at| a[at] & b[at])
    }

    #[inline(always)]
    fn or(self, a: [u64; 4], b: [u64; 4]) -> [u64; 4] {
        from_fn(|at| a[at] | b[at])
    }

    #[inline(always)]
    fn xor(self, a: [u64; 4], b: [u64; 4]) -> [u64; 4] {
        from_fn(|at| a[at] ^ b[at])
    }

    #[inline(always)]
    fn shift_left(self, vector: [u64; 4], bits: usize) -> [u64; 4] {
        vector.map(|word| word << bits)
    }

    #[inline(always)]
    fn shift_right(self, vector: [u64; 4], bits: usize) -> [u64; 4] {
        vector.map(|word| word >> bits)
    }

    fn table(self, values: &[u8; 256]) -> [u8; 256] {
        *values
    }

    #[inline(always)]
    fn look_up(self, table: &[u8; 256], keys: &[[u64; 4]; 8]) -> [[u64; 4]; 8] {
        look_up(table, bytemuck::cast_ref(keys))
    }

    fn word_table(self, code: &Code) -> [u8; 256] {
        words_by_byte(code)
    }

    #[inline(always)]
    fn words(self, table: &[u8; 256], bytes: &[u8; GROUP]) -> [[u64; 4]; 8] {
        look_up(table, bytes)
    }

    fn byte_table(self, code: &Code) -> [u8; 256] {
        bytes_by_word(code)
    }

    #[inline(always)]
    fn bytes<const WIDTH: usize>(self, table: &[u8; 256], words: &[[u64; 4]; 8]) -> [[u64; 4]; 8] {
        self.look_up(table, words)
    }

    #[inline(always)]
    fn has_escape(self, words: &[[u64; 4]; 8], escape: u8) -> bool {
        bytemuck::bytes_of(words).iter().fold(false, |found, &word| found | (word == escape))
    }

    #[inline(always)]
    fn collect_escapes(
        self,
        bytes: &[u8; GROUP],
        words: &[[u64; 4]; 8],
        escape: u8,
        list: &mut [u8; ESCAPE_WINDOW],
    ) -> usize {
        for_each_escape(words, escape, |place, index| list[index] = bytes[place])
    }

    #[inline(always)]
    fn fill_escapes(
        self,
        bytes: &mut [[u64; 4]; 8],
        words: &[[u64; 4]; 8],
        escape: u8,
        list: &[u8; ESCAPE_WINDOW],
    ) -> usize {
        let bytes: &mut [u8; GROUP] = bytemuck::cast_mut(bytes);
        for_each_escape(words, escape, |place, index| bytes[place] = list[index])
    }

    fn extract(self, lanes: &[Lane], masks: &[Lane], writer: &mut Writer) {
        BIT_TABLES.extract(lanes, masks, writer);
    }

    fn deposit(self, lanes: &mut [Lane], masks: &[Lane], reader: &mut Reader) {
        BIT_TABLES.deposit(lanes, masks, reader);
    }
}

#[inline(always)]
fn look_up(table: &[u8; 256], keys: &[u8; GROUP]) -> [[u64; 4]; 8] {
    let mut values = [[0; 4]; 8];
    for (value, &key) in bytemuck::bytes_of_mut(&mut values).iter_mut().zip(keys) {
        *value = table[usize::from(key)];
    }
    values
}

/// Calls `visit` with the place of each escape and the number before it, and counts them.
#[inline(always)]
fn for_each_escape(
    words: &[[u64; 4]; 8],
    escape: u8,
    mut visit: impl FnMut(usize, usize),
) -> usize {
    let mut count = 0;
    for (stretch, words) in bytemuck::bytes_of(words).as_chunks::<64>().0.iter().enumerate() {
        for place in ones(marks(words, |word| word == escape)) {
            visit(64 * stretch + place, count);
            count += 1;
        }
    }
    count
}

/// Extracts and deposits bits a byte at a time. The tables are indexed by mask, then by bits.
pub(super) struct BitTables {
    extracted: Box<[[u8; 256]; 256]>,
    deposited: Box<[[u8; 256]; 256]>,
    /// For each mask, how many bits it has, and that many low bits.
    sizes: [(u8, u8); 256],
}

pub(super) static BIT_TABLES: LazyLock<BitTables> = LazyLock::new(BitTables::new);

impl BitTables {
    fn new() -> Self {
        let table = || Box::<[_; 256]>::try_from(vec![[0u8; 256]; 256]).expect("it has 256 rows");
        let (mut extracted, mut deposited) = (table(), table());
        let mut sizes = [(0, 0); 256];
        for mask in 1..256usize {
            let (others, lowest) = (mask & (mask - 1), mask.trailing_zeros());
            for bits in 0..256 {
                extracted[mask][bits] = extracted[others][bits] << 1 | (bits >> lowest) as u8 & 1;
                deposited[mask][bits] = deposited[others][bits >> 1] | (bits as u8 & 1) << lowest;
            }
            sizes[mask] = (sizes[others].0 + 1, sizes[others].1 << 1 | 1);
        }
        Self { extracted, deposited, sizes }
    }

    #[inline(never)]
    pub fn extract(&self, lanes: &[Lane], masks: &[Lane], writer: &mut Writer) {
        for (bytes, masks) in eights(lanes).iter().zip(eights(masks)) {
            let (mut packed, mut count) = (0, 0);
            for (&byte, &mask) in bytes.iter().zip(masks) {
                let bits = self.extracted[usize::from(mask)][usize::from(byte & mask)];
                packed |= u64::from(bits) << count;
                count += u32::from(self.sizes[usize::from(mask)].0);
            }
            writer.put(packed, count);
        }
    }

    #[inline(never)]
    pub fn deposit(&self, lanes: &mut [Lane], masks: &[Lane], reader: &mut Reader) {
        for (bytes, masks) in eights_mut(lanes).iter_mut().zip(eights(masks)) {
            let (packed, mut count) = (reader.peek(), 0);
            for (byte, &mask) in bytes.iter_mut().zip(masks) {
                // Clearing the unused bits keeps the entries in use few enough for the cache.
                let (size, used) = self.sizes[usize::from(mask)];
                *byte =
                    self.deposited[usize::from(mask)][usize::from((packed >> count) as u8 & used)];
                count += u32::from(size);
            }
            reader.skip(count);
        }
    }
}
