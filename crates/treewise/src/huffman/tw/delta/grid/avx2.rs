//! The arithmetic of [`cells`](super::cells), on eight floats at once.

use std::arch::x86_64::*;

use bytemuck::{bytes_of, cast, pod_read_unaligned};

use super::cells::{ESCAPE, Floats, TILE, Tile};
use crate::huffman::block::MASKED;

/// The plain bits of a batch, and what its last loads overshoot them by.
const READ: usize = MASKED + 64;

#[inline]
#[target_feature(enable = "avx2")]
fn splat(value: u32) -> __m256i {
    _mm256_set1_epi32(value as i32)
}

/// The first eight `floats`, with their signs extended.
#[inline]
#[target_feature(enable = "avx2")]
fn load<const W: usize>(floats: &[[u8; W]]) -> __m256i {
    let bytes = floats[..8].as_flattened();
    if W == 2 {
        _mm256_cvtepi16_epi32(pod_read_unaligned(bytes))
    } else {
        pod_read_unaligned(bytes)
    }
}

/// Stores the low `W` bytes of 16 lanes.
#[inline]
#[target_feature(enable = "avx2")]
fn store<const W: usize>(vectors: [__m256i; 2], floats: &mut [[u8; W]]) {
    let low = |half: usize| _mm256_and_si256(vectors[half], splat(0xffff));
    let narrowed = _mm256_permute4x64_epi64::<0xd8>(_mm256_packus_epi32(low(0), low(1)));
    let bytes = if W == 2 { bytes_of(&narrowed) } else { bytes_of(&vectors) };
    floats[..16].as_flattened_mut().copy_from_slice(bytes);
}

#[inline]
#[target_feature(enable = "avx2")]
fn cells<const W: usize, const M: u32>(floats: __m256i, pitch: u32) -> (__m256i, __m256i) {
    let magnitudes = _mm256_and_si256(floats, splat(Floats::<W, M>::SIGN - 1));
    let within = _mm256_subs_epu16(splat(pitch), _mm256_srlv_epi32(magnitudes, splat(M)));
    let lowered = _mm256_add_epi32(magnitudes, splat(1_u32.wrapping_sub(pitch) << M));
    let linear = _mm256_add_epi32(lowered, _mm256_sllv_epi32(within, splat(M)));
    let signs = _mm256_or_si256(floats, splat(1));
    (_mm256_sign_epi32(_mm256_srlv_epi32(linear, within), signs), within)
}

/// As [`Floats::measure`].
#[target_feature(enable = "avx2")]
pub fn measure<const W: usize, const M: u32>(
    (values, base): (&Tile<W>, &Tile<W>),
    pitch: u32,
    steps: &mut [u8; TILE],
    masks: &mut Tile<W>,
) {
    let eight = |at: usize| {
        let (cell, within) = cells::<W, M>(load(&values[at..]), pitch);
        let moved = _mm256_sub_epi32(cell, cells::<W, M>(load(&base[at..]), pitch).0);
        let escapes = _mm256_cmpgt_epi32(
            _mm256_add_epi32(moved, splat((1 << 31) + 127)),
            splat((1 << 31) + 254),
        );
        let is_whole = _mm256_or_si256(escapes, _mm256_cmpeq_epi32(cell, splat(0)));
        let known = _mm256_sllv_epi32(splat(u32::MAX), _mm256_or_si256(within, is_whole));
        let moved = _mm256_blendv_epi8(moved, splat(ESCAPE as u32), escapes);
        (moved, _mm256_xor_si256(known, splat(u32::MAX)))
    };
    for at in (0..TILE).step_by(16) {
        let (low, high) = (eight(at), eight(at + 8));
        store([low.1, high.1], &mut masks[at..]);
        let moved = _mm256_packs_epi32(low.0, high.0);
        let moved =
            _mm_packs_epi16(_mm256_castsi256_si128(moved), _mm256_extracti128_si256::<1>(moved));
        steps[at..][..16].copy_from_slice(bytes_of(&_mm_shuffle_epi32::<0xd8>(moved)));
    }
}

/// Eight floats but for their open bits.
#[derive(Clone, Copy)]
struct Corners {
    floats: __m256i,
    /// The number of open bits of each.
    within: __m256i,
    /// In each half, the sum of those numbers up to and with each.
    ends: [u32; 8],
}

/// As [`Floats::walk`].
#[inline]
#[target_feature(enable = "avx2")]
fn walk<const W: usize, const M: u32>(steps: &[u8], base: &[[u8; W]], pitch: u32) -> Corners {
    let moved = _mm256_cvtepi8_epi32(_mm_cvtsi64_si128(pod_read_unaligned(&steps[..8])));
    let cell = _mm256_add_epi32(cells::<W, M>(load(base), pitch).0, moved);
    let cell = _mm256_andnot_si256(_mm256_cmpeq_epi32(moved, splat(ESCAPE as u32)), cell);
    let number = _mm256_abs_epi32(cell);
    let low = _mm256_min_epu32(number, splat(1 << M));
    let normalised = _mm256_castps_si256(_mm256_cvtepi32_ps(low));
    let within = _mm256_sub_epi32(splat(127 + M), _mm256_srli_epi32::<23>(normalised));
    let within = _mm256_min_epu32(within, splat(8 * W as u32));
    let magnitude = _mm256_add_epi32(
        _mm256_add_epi32(_mm256_srlv_epi32(normalised, splat(23 - M)), number),
        _mm256_sub_epi32(splat(pitch.wrapping_sub(127 + M) << M), low),
    );
    let sign = _mm256_srlv_epi32(_mm256_and_si256(cell, splat(1 << 31)), splat(32 - 8 * W as u32));
    let ends = _mm256_add_epi32(within, _mm256_slli_si256::<4>(within));
    let ends = _mm256_add_epi32(ends, _mm256_slli_si256::<8>(ends));
    Corners { floats: _mm256_or_si256(magnitude, sign), within, ends: cast(ends) }
}

/// Restores a batch of `values`, with their open bits from `position` in `bits`, which is under 8.
/// Returns where those end.
#[target_feature(enable = "avx2")]
pub fn restore<const W: usize, const M: u32>(
    (steps, base): (&[[u8; TILE]], &[Tile<W>]),
    pitches: &[u8],
    bits: &[u8; READ],
    mut position: usize,
    values: &mut [Tile<W>],
) -> usize {
    assert!(position < 8 && size_of_val(values) == MASKED);
    let mut corners = [Corners { floats: splat(0), within: splat(0), ends: [0; 8] }; TILE / 8];
    for (((values, steps), base), &pitch) in values.iter_mut().zip(steps).zip(base).zip(pitches) {
        // In one loop, each round would be too long for the CPU to start on the next.
        for (at, corners) in corners.iter_mut().enumerate() {
            *corners = walk::<W, M>(&steps[8 * at..], &base[8 * at..], pitch.into());
        }
        for (at, [low, high]) in corners.as_chunks().0.iter().enumerate() {
            // SAFETY: no float takes more than its own bits, so the rest of `bits` has 64 bytes.
            let mut filled = |corners| unsafe { fill::<W>(corners, bits.as_ptr(), &mut position) };
            store([filled(low), filled(high)], &mut values[16 * at..]);
        }
    }
    position
}

/// Completes eight floats with the `bits` from `position`.
///
/// # Safety
/// `corners` come from [`walk`], and 40 bytes can be read from the one that holds `position`.
#[inline]
#[target_feature(enable = "avx2")]
unsafe fn fill<const W: usize>(
    corners: &Corners,
    bits: *const u8,
    position: &mut usize,
) -> __m256i {
    // Each half of the vector has a load of its own, and its lanes' places count from there.
    let (low, high) = (*position, *position + corners.ends[3] as usize);
    *position = high + corners.ends[7] as usize;
    let skipped = _mm256_set_m128i(_mm_set1_epi32(high as i32), _mm_set1_epi32(low as i32));
    let starts = _mm256_sub_epi32(cast(corners.ends), corners.within);
    let starts = _mm256_add_epi32(starts, _mm256_and_si256(skipped, splat(7)));
    let spread = cast([[0, 0x0404_0404, 0x0808_0808, 0x0c0c_0c0c_u32]; 2]);
    let first_bytes = _mm256_shuffle_epi8(_mm256_srli_epi32::<3>(starts), spread);
    let shuffle = _mm256_add_epi8(first_bytes, splat(0x0302_0100));
    let from = |byte: usize| {
        // SAFETY: the high half starts 16 bytes on at most.
        let halves = unsafe {
            _mm256_loadu2_m128i(bits.add(high / 8 + byte).cast(), bits.add(low / 8 + byte).cast())
        };
        _mm256_shuffle_epi8(halves, shuffle)
    };
    let shifts = _mm256_and_si256(starts, splat(7));
    let mut open = _mm256_srlv_epi32(from(0), shifts);
    if W > 2 {
        open =
            _mm256_or_si256(open, _mm256_sllv_epi32(from(1), _mm256_sub_epi32(splat(8), shifts)));
    }
    let known = _mm256_sllv_epi32(splat(u32::MAX), corners.within);
    _mm256_or_si256(_mm256_and_si256(known, corners.floats), _mm256_andnot_si256(known, open))
}
