//! Where blocks end, and what bytes to expect in each, judged from samples.

use crate::huffman::block::sample;

/// Content is sampled in parts of this length, and parts that look alike share a block.
pub const PART: usize = 128 << 10;
/// A block should still be in the cache when its checksum is taken.
pub const MAX_BLOCK: usize = 4 * PART;

/// Below this, counting every byte costs less than a code for bytes that never occur.
const MIN_SAMPLED: usize = 32 << 10;
/// The bytes sampled in a part.
const SAMPLE: usize = 8 << 10;

/// The content of one block, with estimated counts of its bytes unless it is short.
pub struct Block<'a> {
    pub content: &'a [u8],
    pub estimate: Option<[u32; 256]>,
}

/// Cuts `content` into blocks.
pub fn blocks(mut content: &[u8]) -> impl Iterator<Item = Block<'_>> {
    let sample_of = |part: &[u8]| (part.len() >= MIN_SAMPLED).then(|| sample(part, SAMPLE));
    let mut parts = content.chunks(PART).map(move |part| (part.len(), sample_of(part))).peekable();
    std::iter::from_fn(move || {
        let (mut len, first) = parts.next()?;
        let estimate = first.map(|first| {
            let mut counts = first;
            while len < MAX_BLOCK
                && let Some((more, Some(next))) =
                    parts.next_if(|(_, next)| next.is_some_and(|next| look_alike(&first, &next)))
            {
                len += more;
                counts.iter_mut().zip(next).for_each(|(count, next)| *count += next);
            }
            let total = u64::from(counts.iter().sum::<u32>());
            counts.map(|count| (u64::from(count) * len as u64 / total) as u32)
        });
        Some(Block { content: content.split_off(..len)?, estimate })
    })
}

/// Pearson's test. Chance alone adds about one for each byte that occurs, and the margin stands
/// for about a hundredth of a bit a byte.
fn look_alike(first: &[u32; 256], second: &[u32; 256]) -> bool {
    const MARGIN: u32 = 150;
    let occurring = first.iter().zip(second).filter(|&(a, b)| a + b > 0);
    let (distance, chance) = occurring.fold((0, 0), |(distance, chance), (&a, &b)| {
        (distance + a.abs_diff(b).pow(2) / (a + b), chance + 1)
    });
    distance <= chance + MARGIN
}
