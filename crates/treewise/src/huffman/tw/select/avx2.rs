//! One byte shuffle, looked up by its bits of the bitmap, moves up to eight elements.
//!
//! The kernels stop before a word whose vectors would not fit. They return how many words they
//! did, and how many bytes of the list.

use std::arch::x86_64::*;

use super::{OVERSHOOT, Word};

struct Shuffles<const W: usize>;

impl<const W: usize> Shuffles<W> {
    /// The elements that one shuffle moves.
    const STEP: usize = if W == 1 { 8 } else { 16 / W };
    const PACKING: &[[u8; 16]; 256] = &Self::table(true);
    const UNPACKING: &[[u8; 16]; 256] = &Self::table(false);

    /// A byte with its high bit set selects nothing.
    const fn table(packs: bool) -> [[u8; 16]; 256] {
        let (mut table, mut bits) = ([[0x80; 16]; 256], 0);
        while bits < 1 << Self::STEP {
            let (mut spread, mut packed) = (0, 0);
            while spread < Self::STEP * W {
                if bits >> (spread / W) & 1 == 1 {
                    let (to, from) = if packs { (packed, spread) } else { (spread, packed) };
                    table[bits][to] = from as u8;
                    packed += 1;
                }
                spread += 1;
            }
            bits += 1;
        }
        table
    }
}

/// Up to 16 bytes as a vector.
#[inline(always)]
fn load(bytes: &[u8]) -> __m128i {
    let mut vector = [0; 16];
    vector[..bytes.len()].copy_from_slice(bytes);
    bytemuck::cast(vector)
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
pub fn pack<const W: usize>(values: &[u8], bitmap: &[Word], list: &mut [u8]) -> (usize, usize) {
    let (step, mut words, mut len) = (Shuffles::<W>::STEP, 0, 0);
    for (group, word) in values.chunks_exact(64 * W).zip(bitmap) {
        let mut word = u64::from_le_bytes(*word);
        if len + word.count_ones() as usize * W + OVERSHOOT > list.len() {
            break;
        }
        if word != 0 {
            for part in group.chunks_exact(step * W) {
                let bits = word as usize % (1 << step);
                let packed = _mm_shuffle_epi8(load(part), load(&Shuffles::<W>::PACKING[bits]));
                // SAFETY: the list has room for this word's elements and one more vector.
                unsafe { _mm_storeu_si128(list.as_mut_ptr().add(len).cast(), packed) };
                len += bits.count_ones() as usize * W;
                word >>= step;
            }
        }
        words += 1;
    }
    (words, len)
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
pub fn unpack<const W: usize>(list: &[u8], bitmap: &[Word], values: &mut [u8]) -> (usize, usize) {
    let (step, mut words, mut len) = (Shuffles::<W>::STEP, 0, 0);
    for (group, word) in values.chunks_exact_mut(64 * W).zip(bitmap) {
        let mut word = u64::from_le_bytes(*word);
        if len + word.count_ones() as usize * W + OVERSHOOT > list.len() {
            break;
        }
        if word != 0 {
            for part in group.chunks_exact_mut(step * W) {
                let bits = word as usize % (1 << step);
                let shuffle = load(&Shuffles::<W>::UNPACKING[bits]);
                // SAFETY: the list holds this word's elements and one more vector.
                let packed = unsafe { _mm_loadu_si128(list.as_ptr().add(len).cast()) };
                let merged =
                    _mm_blendv_epi8(_mm_shuffle_epi8(packed, shuffle), load(part), shuffle);
                part.copy_from_slice(&bytemuck::bytes_of(&merged)[..step * W]);
                len += bits.count_ones() as usize * W;
                word >>= step;
            }
        }
        words += 1;
    }
    (words, len)
}
