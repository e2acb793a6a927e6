//! One shuffle, looked up by a byte of the bitmap, moves eight elements of up to four bytes.
//! Single bytes are unpacked 32 at a time, by a shuffle that is computed.
//!
//! The kernels stop before a word whose vectors would not fit. They return how many words they
//! did, and how many bytes of the list.

use std::arch::x86_64::*;

use bytemuck::{bytes_of, pod_read_unaligned};

use super::{Background, OVERSHOOT, Word};
use crate::arch::running_counts;
use crate::memory::prefetch_later;

/// For each byte of a bitmap, where each lane of a vector comes from. A lane is a byte, or for
/// four-byte elements an element. Its high bit selects nothing.
struct Shuffles<const W: usize>;

impl<const W: usize> Shuffles<W> {
    const PACKING: &[[u8; 16]; 256] = &Self::table(true);
    const UNPACKING: &[[u8; 16]; 256] = &Self::table(false);

    const fn table(packs: bool) -> [[u8; 16]; 256] {
        let lanes = if W == 2 { 2 } else { 1 };
        let (mut table, mut bits) = ([[0x80; 16]; 256], 0);
        while bits < 256 {
            let (mut spread, mut packed) = (0, 0);
            while spread < 8 * lanes {
                if bits >> (spread / lanes) & 1 == 1 {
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

#[target_feature(enable = "avx2,popcnt")]
pub fn pack<const W: usize>(values: &[u8], bitmap: &[Word], list: &mut [u8]) -> (usize, usize) {
    let (mut words, mut len) = (0, 0);
    for (group, word) in values.chunks_exact(64 * W).zip(bitmap) {
        let count = u64::from_le_bytes(*word).count_ones() as usize;
        if W > 4 || len + count * W + OVERSHOOT > list.len() {
            break;
        }
        prefetch_later(group);
        if count > 0 {
            for (part, &bits) in group.chunks_exact(8 * W).zip(word) {
                let shuffle = load(&Shuffles::<W>::PACKING[usize::from(bits)]);
                // SAFETY: the list has room for this word's elements and one more vector.
                unsafe {
                    let target = list.as_mut_ptr().add(len);
                    if W == 4 {
                        let (part, shuffle) =
                            (pod_read_unaligned(part), _mm256_cvtepi8_epi32(shuffle));
                        _mm256_storeu_si256(
                            target.cast(),
                            _mm256_permutevar8x32_epi32(part, shuffle),
                        );
                    } else {
                        _mm_storeu_si128(target.cast(), _mm_shuffle_epi8(load(part), shuffle));
                    }
                }
                len += bits.count_ones() as usize * W;
            }
        }
        words += 1;
    }
    (words, len)
}

#[target_feature(enable = "avx2,popcnt")]
pub fn unpack<const W: usize>(
    list: &[u8],
    bitmap: &[Word],
    background: Background<'_>,
    values: &mut [u8],
) -> (usize, usize) {
    let (mut words, mut len) = (0, 0);
    for (group, word) in values.chunks_exact_mut(64 * W).zip(bitmap) {
        let count = u64::from_le_bytes(*word).count_ones() as usize;
        if W > 4 || len + count * W + OVERSHOOT > list.len() {
            break;
        }
        prefetch_later(group);
        let others = &background.at::<W>(words)[..64 * W];
        let parts = group.chunks_exact_mut(32).zip(others.chunks_exact(32));
        let mut next = |bits: u8| {
            let source = list.as_ptr().wrapping_add(len);
            len += bits.count_ones() as usize * W;
            (source, load(&Shuffles::<W>::UNPACKING[usize::from(bits)]))
        };
        // SAFETY: the list holds this word's elements and one more vector.
        unsafe {
            match W {
                1 => {
                    for (parts, &bits) in parts.zip(word.as_chunks().0) {
                        let (bits, low) = (u32::from_le_bytes(bits), list.as_ptr().add(len));
                        let high = low.add((bits as u16).count_ones() as usize);
                        len += bits.count_ones() as usize;
                        let (packed, shuffle) =
                            (_mm256_loadu2_m128i(high.cast(), low.cast()), byte_shuffle(bits));
                        merge(_mm256_shuffle_epi8(packed, shuffle), shuffle, parts);
                    }
                }
                2 => {
                    for (parts, &[low, high]) in parts.zip(word.as_chunks().0) {
                        let (low, high) = (next(low), next(high));
                        let packed = _mm256_loadu2_m128i(high.0.cast(), low.0.cast());
                        let shuffle = _mm256_set_m128i(high.1, low.1);
                        merge(_mm256_shuffle_epi8(packed, shuffle), shuffle, parts);
                    }
                }
                _ => {
                    for (parts, &bits) in parts.zip(word) {
                        let (source, shuffle) = next(bits);
                        let (packed, shuffle) =
                            (_mm256_loadu_si256(source.cast()), _mm256_cvtepi8_epi32(shuffle));
                        merge(_mm256_permutevar8x32_epi32(packed, shuffle), shuffle, parts);
                    }
                }
            }
        }
        words += 1;
    }
    (words, len)
}

/// The shuffle that unpacks 16 bytes in each half. For bytes, that is quicker than four look-ups.
#[inline]
#[target_feature(enable = "avx2")]
fn byte_shuffle(bits: u32) -> __m256i {
    let own_byte = bytemuck::cast([[0_u8; 8], [1; 8], [2; 8], [3; 8]]);
    let own_bit = bytemuck::cast([[1_u8, 2, 4, 8, 16, 32, 64, 128]; 4]);
    let bytes = _mm256_shuffle_epi8(_mm256_set1_epi32(bits as i32), own_byte);
    let marked = _mm256_cmpeq_epi8(_mm256_and_si256(bytes, own_bit), own_bit);
    _mm256_add_epi8(_mm256_and_si256(running_counts(marked), marked), _mm256_set1_epi8(-1))
}

/// Fills `part` with the bytes of `spread` that `shuffle` selected, and else those of `others`.
#[inline]
#[target_feature(enable = "avx2")]
fn merge(spread: __m256i, shuffle: __m256i, (part, others): (&mut [u8], &[u8])) {
    let merged = _mm256_blendv_epi8(spread, pod_read_unaligned(others), shuffle);
    part.copy_from_slice(bytes_of(&merged));
}
