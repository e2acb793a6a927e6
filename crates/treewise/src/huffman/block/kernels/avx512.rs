//! AVX-512, for the steps that move whole bytes: its permutations reach a table of 128, and it
//! packs and spreads bytes by a mask. Other steps on bit planes are those of AVX2.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_mut};

use super::avx2::Avx2;
use super::{
    GROUP, Job, Kernels, Lane, OVERSHOOT, bytes_by_word, eights, eights_mut, words_by_byte,
};
use crate::arch::{running_sums, with_avx512};
use crate::huffman::block::bits::{Reader, Writer};
use crate::huffman::block::code::{Code, NARROW};
use crate::simd::{Level, Simd};

/// Calls intrinsics that touch no memory, from a method of [`Avx512`].
macro_rules! avx512 {
    ($($body:tt)*) => {
        // SAFETY: an `Avx512` exists only where the CPU has these instructions.
        unsafe { $($body)* }
    };
}

macro_rules! as_in_avx2 {
    ($(fn $name:ident($($argument:ident: $kind:ty),*) $(-> $output:ty)?;)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $kind),*) $(-> $output)? {
            self.0.$name($($argument),*)
        }
    )*};
}

/// Every CPU with this level has a fast `pdep`.
#[derive(Clone, Copy)]
pub(in crate::huffman::block) struct Avx512(Avx2<true>);

impl Avx512 {
    pub fn new(simd: Simd) -> Option<Self> {
        Avx2::new(simd).filter(|_| simd.level() >= Level::Avx512).map(Self)
    }

    pub fn run<J: Job>(self, job: J) -> J::Output {
        avx512!(with_avx512(
            #[inline(always)]
            || job.run(self)
        ))
    }

    #[inline(always)]
    fn look_up_wide(self, table: &[__m512i; 4], mut keys: [__m512i; 4]) -> [__m256i; 8] {
        for key in &mut keys {
            *key = avx512!(crate::arch::look_up(table, *key));
        }
        cast(keys)
    }
}

impl Kernels for Avx512 {
    type Vector = __m256i;
    type WordTable = [__m512i; 4];
    type ByteTable = [__m512i; 4];
    type Table = [__m512i; 4];

    as_in_avx2! {
        fn load(lane: &Lane) -> __m256i;
        fn store(vector: __m256i, lane: &mut Lane);
        fn splat(byte: u8) -> __m256i;
        fn and(a: __m256i, b: __m256i) -> __m256i;
        fn or(a: __m256i, b: __m256i) -> __m256i;
        fn xor(a: __m256i, b: __m256i) -> __m256i;
        fn shift_left(vector: __m256i, bits: usize) -> __m256i;
        fn shift_right(vector: __m256i, bits: usize) -> __m256i;
        fn extract(lanes: &[Lane], masks: &[Lane], writer: &mut Writer);
    }

    #[inline(always)]
    fn store_group(self, vectors: &[__m256i; 8], group: &mut [u8; GROUP]) {
        let vectors: [__m512i; 4] = cast(*vectors);
        for (vector, bytes) in vectors.into_iter().zip(cast_mut::<_, [[u8; 64]; 4]>(group)) {
            *bytes = cast(vector);
        }
    }

    #[inline(always)]
    fn table(self, values: &[u8; 256]) -> [__m512i; 4] {
        cast(*values)
    }

    #[inline(always)]
    fn look_up(self, table: &[__m512i; 4], keys: &[__m256i; 8]) -> [__m256i; 8] {
        self.look_up_wide(table, cast(*keys))
    }

    #[inline(always)]
    fn word_table(self, code: &Code) -> [__m512i; 4] {
        cast(words_by_byte(code))
    }

    #[inline(always)]
    fn words(self, table: &[__m512i; 4], bytes: &[u8; GROUP]) -> [__m256i; 8] {
        self.look_up_wide(table, cast(*bytes))
    }

    #[inline(always)]
    fn byte_table(self, code: &Code) -> [__m512i; 4] {
        cast(bytes_by_word(code))
    }

    #[inline(always)]
    fn bytes<const WIDTH: usize>(self, table: &[__m512i; 4], words: &[__m256i; 8]) -> [__m256i; 8] {
        if WIDTH > NARROW {
            return self.look_up(table, words);
        }
        let mut found: [__m512i; 4] = cast(*words);
        for vector in &mut found {
            *vector = avx512!(_mm512_permutexvar_epi8(*vector, table[0]));
        }
        cast(found)
    }

    #[inline(always)]
    fn find_escapes(self, words: &[__m256i; 8], escape: u8) -> Lane {
        let (words, mut marks): ([__m512i; 4], _) = (cast(*words), [0; 4]);
        for at in 0..4 {
            marks[at] = avx512!(_mm512_cmpeq_epi8_mask(words[at], _mm512_set1_epi8(escape as i8)));
        }
        cast(marks)
    }

    #[inline(always)]
    fn collect(self, groups: &[[u8; GROUP]], marks: &[Lane], list: &mut [u8]) -> usize {
        assert!(list.len() >= size_of_val(groups) + OVERSHOOT);
        let mut count = 0;
        for (bytes, marks) in groups.as_flattened().as_chunks::<64>().0.iter().zip(eights(marks)) {
            let marks = u64::from_le_bytes(*marks);
            // SAFETY: the CPU has AVX-512. `count` is at most the number of bytes before these,
            // and `list` has room for all.
            unsafe {
                let packed = _mm512_maskz_compress_epi8(marks, cast(*bytes));
                _mm512_storeu_si512(list.as_mut_ptr().add(count).cast(), packed);
            }
            count += marks.count_ones() as usize;
        }
        count
    }

    #[inline(always)]
    fn fill(self, groups: &mut [[u8; GROUP]], stand_in: u8, list: &[u8]) -> Option<usize> {
        let mut rest = list;
        for group in groups {
            let window: &[u8; GROUP] = rest.first_chunk()?;
            let mut count = 0;
            for bytes in cast_mut::<_, [[u8; 64]; 4]>(group) {
                let next: &[u8; 64] = window[count..].first_chunk()?;
                avx512! {
                    let marks = _mm512_cmpeq_epi8_mask(cast(*bytes), _mm512_set1_epi8(stand_in as i8));
                    *bytes = cast(_mm512_mask_expand_epi8(cast(*bytes), marks, cast(*next)));
                    count += marks.count_ones() as usize;
                }
            }
            rest = &rest[count..];
        }
        Some(list.len() - rest.len())
    }

    #[inline(always)]
    fn deposit(self, lanes: &mut [Lane], masks: &[Lane], reader: &mut Reader) {
        let done = avx512!(deposit_pairs(lanes, masks, reader));
        if done < masks.len() {
            self.0.deposit(&mut lanes[done..], &masks[done..], reader);
        }
    }
}

/// Deposits two lanes at a time, short of the end of the stream, and returns how many lanes. Vectors
/// bring each word the bits that it starts at, which leaves only `pdep` to do word by word.
#[inline(never)]
#[target_feature(enable = "avx512f,avx512vbmi2,avx512vpopcntdq,bmi2")]
fn deposit_pairs(lanes: &mut [Lane], masks: &[Lane], reader: &mut Reader) -> usize {
    let (mut stream, mut done) = (*reader, 0);
    for (lanes, masks) in lanes.as_chunks_mut::<2>().0.iter_mut().zip(masks.as_chunks::<2>().0) {
        let Some((bytes, used)) = stream.ahead::<72>() else { break };
        let counts = _mm512_popcnt_epi64(cast(*masks));
        let ends = running_sums(counts);
        let starts =
            _mm512_add_epi64(_mm512_sub_epi64(ends, counts), _mm512_set1_epi64(used as i64));
        let [low, high] = [0, 8].map(|from| {
            let words = bytemuck::pod_read_unaligned(&bytes[from..from + 64]);
            _mm512_permutexvar_epi64(_mm512_srli_epi64::<6>(starts), words)
        });
        *lanes = cast(_mm512_shrdv_epi64(low, high, starts));
        stream.skip(cast::<_, [u64; 8]>(ends)[7] as u32);
        done += 2;
    }
    *reader = stream;
    for (lanes, masks) in
        lanes[..done].as_chunks_mut::<2>().0.iter_mut().zip(masks.as_chunks::<2>().0)
    {
        for (word, mask) in eights_mut(lanes).iter_mut().zip(eights(masks)) {
            *word = _pdep_u64(u64::from_le_bytes(*word), u64::from_le_bytes(*mask)).to_le_bytes();
        }
    }
    done
}
