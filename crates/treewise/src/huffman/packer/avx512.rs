//! The packer's kernel.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{End, MAX_LANE, STEP};
use crate::arch::{look_up, running_sums};

/// What eight lanes leave to the next eight.
struct Carry {
    /// The bits in the last, open byte, in every lane.
    used: __m512i,
    /// Each lane's bits past its whole bytes: alone, and with those of the lane before.
    tails: [__m512i; 2],
}

#[target_feature(enable = "avx512f,avx512bw,avx512vbmi,avx512vbmi2,gfni,popcnt")]
pub fn pack<const HIGH_FIRST: bool>(
    tables: &[[u8; 256]; 3],
    bytes: &[u8],
    stream: &mut [u8],
    end: &mut End,
) -> usize {
    let [low, high, lengths]: [[__m512i; 4]; 3] = tables.map(cast);
    let in_order = |byte: u8| if HIGH_FIRST { byte.reverse_bits() } else { byte };
    let tail = _mm512_set1_epi64(in_order(end.last).into());
    let mut carry = Carry { used: _mm512_set1_epi64(end.bits as i64 % 8), tails: [tail; 2] };
    let (mut at, mut done, zero) = (end.bits / 8, 0, _mm512_setzero_si512());
    for step in bytes.as_chunks::<STEP>().0 {
        let Some(room) = stream.get_mut(at..at + 2 * STEP) else { break };
        // Unpacking takes from each quarter in turn; this makes it the first half, then the second.
        let keys = _mm512_permutexvar_epi64(cast([0u64, 4, 1, 5, 2, 6, 3, 7]), cast(*step));
        let [low, high, lengths] = [&low, &high, &lengths].map(|table| look_up(table, keys));
        let first = join(_mm512_unpacklo_epi8(low, high), _mm512_unpacklo_epi8(lengths, zero));
        let second = join(_mm512_unpackhi_epi8(low, high), _mm512_unpackhi_epi8(lengths, zero));
        let longest = _mm512_max_epu32(first[1], second[1]);
        if _mm512_cmpgt_epu64_mask(longest, _mm512_set1_epi64(MAX_LANE.into())) != 0 {
            break;
        }
        let mut filled = 0;
        for lanes in [first, second] {
            let (mut packed, len) = whole_bytes(lanes, &mut carry);
            if HIGH_FIRST {
                let mirror = _mm512_set1_epi64(0x8040_2010_0804_0201_u64 as i64);
                packed = _mm512_gf2p8affine_epi64_epi8::<0>(packed, mirror);
            }
            room[filled..][..STEP].copy_from_slice(bytemuck::bytes_of(&packed));
            filled += len;
        }
        (at, done) = (at + filled, done + STEP);
    }
    let [used, tails]: [[u64; 8]; 2] = [carry.used, carry.tails[1]].map(cast);
    *end = End { bits: 8 * at + used[7] as usize, last: in_order(tails[7] as u8) };
    done
}

/// Joins each four `words` of 16 bits, and adds up their `lengths`.
#[inline]
#[target_feature(enable = "avx512f,avx512bw")]
fn join(words: __m512i, lengths: __m512i) -> [__m512i; 2] {
    let first = |pairs| _mm512_and_si512(pairs, _mm512_set1_epi32(0xffff));
    let second = _mm512_sllv_epi32(_mm512_srli_epi32::<16>(words), first(lengths));
    let twos = _mm512_or_si512(first(words), second);
    let two_lengths = _mm512_madd_epi16(lengths, _mm512_set1_epi16(1));
    let first = |pairs| _mm512_and_si512(pairs, _mm512_set1_epi64(0xffff_ffff));
    let second = _mm512_sllv_epi64(_mm512_srli_epi64::<32>(twos), first(two_lengths));
    [_mm512_or_si512(first(twos), second), _mm512_sad_epu8(lengths, _mm512_setzero_si512())]
}

/// The bytes that eight lanes complete, and how many they are.
#[inline]
#[target_feature(enable = "avx512f,avx512bw,avx512vbmi2,popcnt")]
fn whole_bytes([words, lengths]: [__m512i; 2], carry: &mut Carry) -> (__m512i, usize) {
    let (sums, seven) = (running_sums(lengths), _mm512_set1_epi64(7));
    let starts = _mm512_add_epi64(_mm512_sub_epi64(sums, lengths), carry.used);
    let starts = _mm512_and_si512(starts, seven);
    let total = _mm512_permutexvar_epi64(seven, sums);
    carry.used = _mm512_and_si512(_mm512_add_epi64(carry.used, total), seven);

    let shifted = _mm512_sllv_epi64(words, starts);
    let whole = _mm512_andnot_si512(seven, _mm512_add_epi64(starts, lengths));
    // A lane has four bits or more, so at most three share a byte: tails are passed on twice.
    let mut lanes = shifted;
    for before in &mut carry.tails {
        let tails = _mm512_srlv_epi64(lanes, whole);
        lanes = _mm512_or_si512(shifted, _mm512_alignr_epi64::<7>(tails, *before));
        *before = tails;
    }
    let open = _mm512_sllv_epi64(_mm512_set1_epi64(-1), whole);
    let kept = !_mm512_movepi8_mask(open);
    (_mm512_maskz_compress_epi8(kept, lanes), kept.count_ones() as usize)
}
