//! Arm NEON, which every aarch64 CPU has.

use std::arch::aarch64::*;

use bytemuck::cast;

use super::{GROUP, Kernels, Lane, OVERSHOOT, bytes_by_word, packing, words_by_byte};
use crate::huffman::block::bits::{Reader, Writer};
use crate::huffman::block::code::{Code, NARROW};
use crate::huffman::block::planes::GROUPS;
use crate::simd::{Level, Simd};

/// Calls intrinsics that touch no memory.
macro_rules! neon {
    ($($body:tt)*) => {
        // SAFETY: NEON is part of aarch64.
        unsafe { $($body)* }
    };
}

type Pair = [uint8x16_t; 2];
type Table = [uint8x16x4_t; 4];

#[derive(Clone, Copy)]
pub(in crate::huffman::block) struct Neon(());

impl Neon {
    pub fn new(simd: Simd) -> Option<Self> {
        (simd.level() == Level::Neon).then_some(Self(()))
    }
}

impl Kernels for Neon {
    type Vector = Pair;
    type WordTable = Table;
    type ByteTable = Table;
    type Table = Table;

    #[inline(always)]
    fn load(self, lane: &Lane) -> Pair {
        cast(*lane)
    }

    #[inline(always)]
    fn store(self, vector: Pair, lane: &mut Lane) {
        *lane = cast(vector);
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Pair {
        [neon!(vdupq_n_u8(byte)); 2]
    }

    #[inline(always)]
    fn and(self, a: Pair, b: Pair) -> Pair {
        neon!([vandq_u8(a[0], b[0]), vandq_u8(a[1], b[1])])
    }

    #[inline(always)]
    fn or(self, a: Pair, b: Pair) -> Pair {
        neon!([vorrq_u8(a[0], b[0]), vorrq_u8(a[1], b[1])])
    }

    #[inline(always)]
    fn xor(self, a: Pair, b: Pair) -> Pair {
        neon!([veorq_u8(a[0], b[0]), veorq_u8(a[1], b[1])])
    }

    #[inline(always)]
    fn shift_left(self, vector: Pair, bits: usize) -> Pair {
        vector.map(|half| neon!(vshlq_u8(half, vdupq_n_s8(bits as i8))))
    }

    #[inline(always)]
    fn shift_right(self, vector: Pair, bits: usize) -> Pair {
        vector.map(|half| neon!(vshlq_u8(half, vdupq_n_s8(-(bits as i8)))))
    }

    fn table(self, values: &[u8; 256]) -> Table {
        cast(*values)
    }

    #[inline(always)]
    fn look_up(self, table: &Table, keys: &[Pair; 8]) -> [Pair; 8] {
        let mut found = *keys;
        for vector in found.as_flattened_mut() {
            let mut keys = *vector;
            *vector = neon!(vqtbl4q_u8(table[0], keys));
            for &quarter in &table[1..] {
                keys = neon!(vsubq_u8(keys, vdupq_n_u8(64)));
                *vector = neon!(vqtbx4q_u8(*vector, quarter, keys));
            }
        }
        found
    }

    fn word_table(self, code: &Code) -> Table {
        self.table(&words_by_byte(code))
    }

    #[inline(always)]
    fn words(self, table: &Table, bytes: &[u8; GROUP]) -> [Pair; 8] {
        self.look_up(table, &self.load_group(bytes))
    }

    fn byte_table(self, code: &Code) -> Table {
        self.table(&bytes_by_word(code))
    }

    #[inline(always)]
    fn bytes<const WIDTH: usize>(self, table: &Table, words: &[Pair; 8]) -> [Pair; 8] {
        if WIDTH > NARROW {
            return self.look_up(table, words);
        }
        let mut found = *words;
        for vector in found.as_flattened_mut() {
            *vector = neon!(vqtbl1q_u8(table[0].0, *vector));
        }
        found
    }

    #[inline(always)]
    fn find_escapes(self, words: &[Pair; 8], escape: u8) -> Lane {
        let bits = cast([[1u8, 2, 4, 8, 16, 32, 64, 128]; 2]);
        let mut marks: [uint8x16_t; 16] = cast(*words);
        for marks in &mut marks {
            *marks = neon!(vandq_u8(vceqq_u8(*marks, vdupq_n_u8(escape)), bits));
        }
        for left in [8, 4, 2] {
            for at in 0..left {
                marks[at] = neon!(vpaddq_u8(marks[2 * at], marks[2 * at + 1]));
            }
        }
        cast([marks[0], marks[1]])
    }

    #[inline(always)]
    fn collect(self, groups: &[[u8; GROUP]], marks: &[Lane], list: &mut [u8]) -> usize {
        let mut count = 0;
        let sixteens = groups.as_flattened().as_chunks::<16>().0;
        for (&bytes, &[low, high]) in sixteens.iter().zip(marks.as_flattened().as_chunks().0) {
            let [first, second] = cast(packing::halves(low, high));
            let packed: [u8; 16] = cast(neon!(vqtbl1q_u8(cast(bytes), vorrq_u8(first, second))));
            list[count..count + OVERSHOOT].copy_from_slice(&packed);
            count += u16::from_le_bytes([low, high]).count_ones() as usize;
        }
        count
    }

    #[inline(always)]
    fn fill(self, groups: &mut [[u8; GROUP]], stand_in: u8, list: &[u8]) -> Option<usize> {
        let mut count = 0;
        for slot in groups.as_flattened_mut().as_chunks_mut::<16>().0 {
            let (bytes, next) =
                (cast(*slot), cast(*list.get(count..)?.first_chunk::<OVERSHOOT>()?));
            neon! {
                let (escaped, zero) = (vceqq_u8(bytes, vdupq_n_u8(stand_in)), vdupq_n_u8(0));
                // Running counts: within four bytes by a product, then across them.
                let counts = cast(vmulq_n_u32(cast(vshrq_n_u8::<7>(escaped)), 0x0101_0101));
                let fourths = vqtbl1q_u8(counts, cast([[16u8; 4], [3; 4], [7; 4], [11; 4]]));
                let carried = vaddq_u8(fourths, vextq_u8::<12>(zero, fourths));
                let counts = vaddq_u8(counts, vaddq_u8(carried, vextq_u8::<8>(zero, carried)));
                *slot = cast(vbslq_u8(escaped, vqtbl1q_u8(next, vaddq_u8(counts, escaped)), bytes));
                count += usize::from(vgetq_lane_u8::<15>(counts));
            }
        }
        Some(count)
    }

    fn extract(self, lanes: &[Lane], masks: &[Lane], writer: &mut Writer) {
        let mut packed = [[0; 32]; GROUPS];
        packed[..masks.len()].copy_from_slice(&lanes[..masks.len()]);
        in_place(&mut packed, masks, pack);
        writer.drain(&packed, masks, |bits, _| bits);
    }

    fn deposit(self, lanes: &mut [Lane], masks: &[Lane], reader: &mut Reader) {
        reader.feed(lanes, masks, |bits, _| bits);
        in_place(lanes, masks, spread);
    }
}

#[inline(always)]
fn in_place(
    lanes: &mut [Lane],
    masks: &[Lane],
    step: impl Fn(uint8x16_t, uint8x16_t) -> uint8x16_t,
) {
    let masks = masks.as_flattened().as_chunks::<16>().0;
    for (bits, &mask) in lanes.as_flattened_mut().as_chunks_mut::<16>().0.iter_mut().zip(masks) {
        *bits = cast(step(cast(*bits), cast(mask)));
    }
}

/// How far the upper half of each field lies from its packed place: the zeros of the mask in the
/// lower half. Shifts read only the lowest byte of a count.
struct Gaps {
    /// The upper bits of pairs whose lower bit is not selected.
    of_pairs: uint8x16_t,
    /// Within bytes: the bits of an upper half, and its gap. The smallest fields come first.
    in_bytes: [(uint8x16_t, int8x16_t); 3],
    /// For fields of 16, 32 and 64 bits.
    wide: [int8x16_t; 3],
}

impl Gaps {
    #[inline(always)]
    fn of(mask: uint8x16_t) -> Self {
        neon! {
            let zeros = |lower| cast(vcntq_u8(vbicq_u8(vdupq_n_u8(lower), mask)));
            let in_bytes = zeros(0xff);
            let in_sixteens = vpaddlq_s8(in_bytes);
            Self {
                of_pairs: vbicq_u8(vdupq_n_u8(0xaa), vshlq_n_u8::<1>(mask)),
                in_bytes: [(0x0c, 0x03), (0xc0, 0x30), (0xf0, 0x0f)]
                    .map(|(upper, lower)| (vdupq_n_u8(upper), zeros(lower))),
                wide: [in_bytes, cast(in_sixteens), cast(vpaddlq_s16(in_sixteens))],
            }
        }
    }
}

/// The upper halves of fields of 16, 32 and 64 bits.
const UPPER: [[u64; 2]; 3] =
    [[0xff00_ff00_ff00_ff00; 2], [0xffff_0000_ffff_0000; 2], [0xffff_ffff_0000_0000; 2]];

/// Shifts fields of 16 << `size` bits to the left, or to the right where `by` is negative.
#[inline(always)]
fn shift(size: usize, bits: uint8x16_t, by: int8x16_t) -> uint8x16_t {
    match size {
        0 => cast(neon!(vshlq_u16(cast(bits), cast(by)))),
        1 => cast(neon!(vshlq_u32(cast(bits), cast(by)))),
        _ => cast(neon!(vshlq_u64(cast(bits), cast(by)))),
    }
}

/// Packs the bits that `mask` selects in each 64, by closing the gaps from small fields to large.
#[inline(always)]
fn pack(bits: uint8x16_t, mask: uint8x16_t) -> uint8x16_t {
    let gaps = Gaps::of(mask);
    neon! {
        let mut bits = vandq_u8(bits, mask);
        let moved = vshrq_n_u8::<1>(vandq_u8(bits, gaps.of_pairs));
        bits = vorrq_u8(vbicq_u8(bits, gaps.of_pairs), moved);
        for (upper, gap) in gaps.in_bytes {
            bits = vorrq_u8(vbicq_u8(bits, upper), vshlq_u8(vandq_u8(bits, upper), vnegq_s8(gap)));
        }
        for (size, (upper, gap)) in UPPER.map(cast).into_iter().zip(gaps.wide).enumerate() {
            bits = vorrq_u8(vbicq_u8(bits, upper), shift(size, vandq_u8(bits, upper), vnegq_s8(gap)));
        }
        bits
    }
}

/// The reverse of [`pack`].
#[inline(always)]
fn spread(mut bits: uint8x16_t, mask: uint8x16_t) -> uint8x16_t {
    let gaps = Gaps::of(mask);
    neon! {
        for size in [2, 1, 0] {
            bits = vbslq_u8(cast(UPPER[size]), shift(size, bits, gaps.wide[size]), bits);
        }
        for (upper, gap) in gaps.in_bytes.into_iter().rev() {
            bits = vbslq_u8(upper, vshlq_u8(bits, gap), bits);
        }
        vandq_u8(vbslq_u8(gaps.of_pairs, vshlq_n_u8::<1>(bits), bits), mask)
    }
}
