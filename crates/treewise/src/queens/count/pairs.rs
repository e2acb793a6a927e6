//! Counts the pairs of halves whose keys do not meet, 64 pairs a lane at a step.
//!
//! A *block* is 64 keys for each of `N` lanes, and `[u64; N]` a set of them.

use super::half::Weighted;
use super::key::{FAR_BITS, FAR_SHIFT, Key, Layout, MAX_FAR, MAX_NEAR, PADDING, SIDES};
use crate::Control;
use crate::control::Stop;
use crate::queens::lanes::{Kernel, Lanes, Portable};
use crate::simd::{Simd, compiled_for};

const MAX_LANES: usize = 8;
const NEAR_SETS: usize = 2 << MAX_NEAR;
const FAR_SETS: usize = 1 << MAX_FAR;

/// The weighted number of pairs, one from `tabled` and one from `probes`, that make a solution.
pub struct Pairs<'a> {
    pub layout: Layout,
    pub tabled: &'a [Key],
    pub probes: &'a [Weighted<'a>],
    pub room: &'a mut TableRoom,
    pub control: &'a Control,
}

impl Pairs<'_> {
    /// Runs it on eight lanes, compiled for the instructions of `simd`.
    pub fn run_wide(self, simd: Simd) -> Result<u64, Stop> {
        compiled_for(
            simd,
            #[inline(always)]
            || self.count::<MAX_LANES, Portable<MAX_LANES>>(),
        )
    }

    #[inline(always)]
    fn count<const N: usize, L: Lanes<N>>(self) -> Result<u64, Stop> {
        let (mut tables, mut total) = (Tables::<N>::within(self.room), 0);
        for block in self.tabled.chunks(64 * N) {
            self.control.check()?;
            tables.fill::<L>(self.layout, block);
            for probes in self.probes {
                total += probes.weight * tables.count::<L>(probes);
            }
        }
        Ok(total)
    }
}

impl Kernel for Pairs<'_> {
    type Output = Result<u64, Stop>;

    #[inline(always)]
    fn run<L: Lanes<4>>(self) -> Result<u64, Stop> {
        self.count::<4, L>()
    }
}

/// Memory for the tables of any number of lanes.
#[repr(align(64))]
pub struct TableRoom([u64; 4 * (NEAR_SETS + FAR_SETS) * MAX_LANES]);

impl TableRoom {
    pub fn new() -> Box<Self> {
        Box::new(Self([0; _]))
    }
}

/// For each side and each set of its diagonals, the keys of a block that take none of them.
struct Tables<'a, const N: usize> {
    near: &'a mut [[[u64; N]; NEAR_SETS]; 4],
    far: &'a mut [[[u64; N]; FAR_SETS]; 4],
}

impl<'a, const N: usize> Tables<'a, N> {
    #[inline(always)]
    fn within(room: &'a mut TableRoom) -> Self {
        const FITS: &str = "no more than `MAX_LANES` are used";
        let (near, far) = room.0.as_chunks_mut().0.split_at_mut(4 * NEAR_SETS);
        Self {
            near: near.as_chunks_mut().0.first_chunk_mut().expect(FITS),
            far: far.as_chunks_mut().0.first_chunk_mut().expect(FITS),
        }
    }

    #[inline(always)]
    fn fill<L: Lanes<N>>(&mut self, layout: Layout, block: &[Key]) {
        let mut padded = [[PADDING; N]; 64];
        padded.as_flattened_mut()[..block.len()].copy_from_slice(block);
        let planes = bit_planes::<N, L>(&padded);
        // No half has the top bit, so this is the keys that are not padding.
        let every_key = L::splat(u64::MAX).and_not(planes[63]);
        for (side, shift) in SIDES.into_iter().enumerate() {
            let (near, far) = planes[shift as usize..].split_at(FAR_SHIFT as usize);
            tabulate(&mut self.near[side], every_key, &near[..=layout.near as usize]);
            tabulate(&mut self.far[side], every_key, &far[..layout.far as usize]);
        }
    }

    #[inline(always)]
    fn count<L: Lanes<N>>(&self, probes: &Weighted<'_>) -> u64 {
        let zero = L::splat(0);
        // Carry-save adders (Harley and Seal) leave one population count for every four probes.
        let (mut ones, mut twos, mut fours, mut rest) = (zero, zero, zero, zero);
        for run in probes.runs {
            let mut open = L::splat(u64::MAX);
            for (table, shift) in self.near.iter().zip(SIDES) {
                open = open.and(L::new(table[(run.shared >> shift) as usize % table.len()]));
            }
            if open.is_zero() {
                continue;
            }
            let (groups, last) = probes.keys[run.keys.clone()].as_chunks();
            for &[a, b, c, d] in groups {
                L::keep_loop();
                let first = add_bits(&mut ones, self.partners(open, a), self.partners(open, b));
                let second = add_bits(&mut ones, self.partners(open, c), self.partners(open, d));
                fours = fours.add(add_bits(&mut twos, first, second).count_ones());
            }
            for &key in last {
                L::keep_loop();
                rest = rest.add(self.partners(open, key).count_ones());
            }
        }
        let twos = fours.shift_left(1).add(twos.count_ones());
        twos.shift_left(1).add(ones.count_ones()).add(rest).get().iter().sum()
    }

    /// The keys among `open` that have no far diagonal in common with `key`.
    #[inline(always)]
    fn partners<L: Lanes<N>>(&self, open: L, key: Key) -> L {
        let scale = const {
            assert!(size_of::<[u64; N]>().is_multiple_of(1 << FAR_SHIFT));
            size_of::<[u64; N]>() >> FAR_SHIFT
        };
        let (offsets, mut partners) = (key & FAR_BITS, open);
        for (table, shift) in self.far.iter().zip(SIDES) {
            let offset = usize::from((offsets >> shift) as u16) * scale;
            // SAFETY: the offset is the size of a row times a number of `MAX_FAR` bits.
            partners = partners.and(L::new(unsafe { *table.as_ptr().byte_add(offset) }));
        }
        partners
    }
}

/// Adds `a` and `b` to `sum` bit by bit, and returns the carries.
#[inline(always)]
fn add_bits<const N: usize, L: Lanes<N>>(sum: &mut L, a: L, b: L) -> L {
    let either = a.xor(b);
    let carries = a.and(b).or(either.and(*sum));
    *sum = sum.xor(either);
    carries
}

/// Makes `table[set]` the keys that are in none of the planes of `set`.
#[inline(always)]
fn tabulate<const N: usize, L: Lanes<N>>(table: &mut [[u64; N]], every_key: L, planes: &[L]) {
    table[0] = every_key.get();
    for (bit, &plane) in planes.iter().enumerate() {
        let (without, with) = table.split_at_mut(1 << bit);
        for (with, without) in with.iter_mut().zip(without) {
            L::keep_loop();
            *with = L::new(*without).and_not(plane).get();
        }
    }
}

/// For each bit, the keys that have it: each lane is transposed as a matrix of 64 by 64 bits.
#[inline(always)]
fn bit_planes<const N: usize, L: Lanes<N>>(keys: &[[Key; N]; 64]) -> [L; 64] {
    let mut planes = [L::splat(0); 64];
    for first in 0..8 {
        L::keep_loop();
        let mut rows = [L::splat(0); 8];
        for (at, row) in rows.iter_mut().enumerate() {
            *row = L::new(keys[first + 8 * at]);
        }
        transpose_eight(&mut rows, 8);
        for (at, row) in rows.into_iter().enumerate() {
            planes[first + 8 * at] = row;
        }
    }
    for rows in planes.as_chunks_mut().0 {
        L::keep_loop();
        transpose_eight(rows, 1);
    }
    planes
}

/// Transposes each square of eight rows by eight fields of `width` bits.
#[inline(always)]
fn transpose_eight<const N: usize, L: Lanes<N>>(rows: &mut [L; 8], width: u32) {
    for (step, uppers) in [(4, [0, 1, 2, 3]), (2, [0, 1, 4, 5]), (1, [0, 2, 4, 6])] {
        let shift = width * step as u32;
        let low_fields = L::splat(u64::MAX / ((1 << shift) + 1));
        for upper in uppers {
            let swapped = rows[upper].shift_right(shift).xor(rows[upper + step]).and(low_fields);
            rows[upper + step] = rows[upper + step].xor(swapped);
            rows[upper] = rows[upper].xor(swapped.shift_left(shift));
        }
    }
}
