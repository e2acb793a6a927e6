//! Choosing an element type by the entropy that a sample has under each.

use super::Element;
use super::chunk::Items;
use crate::simd::marks;

/// The bytes in a sample.
const TRIAL: usize = 4096;

/// What a stretch consists of, and where an item starts, modulo its width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guess {
    pub items: Items,
    pub phase: usize,
}

pub const BYTES: Guess = Guess { items: Items::Elements(Element::Byte), phase: 0 };

/// The element type and alignment under which a sample of `content` has the least entropy.
/// `content` must have a kibibyte or more.
pub fn trial(content: &[u8]) -> Guess {
    let sample = Sample::of(content);
    let mut best = (u32::MAX, BYTES);
    for (plain, rotated) in [
        (Element::Byte, None),
        (Element::Bits16, Some(Element::Bf16)),
        (Element::Bits32, Some(Element::F32)),
        (Element::Bits64, None),
    ] {
        let width = plain.width();
        let planes: Vec<_> =
            (0..width).map(|place| Plane::of(&sample.plain, width, place)).collect();
        let mut choices = Vec::new();
        for last in (0..width).rev() {
            // Elements of zero cost a bit of a bitmap, and nothing in the planes.
            let (phase, count) = ((last + 1) % width, planes[0].count);
            let zeros = sample.zero_elements(width, phase);
            let bitmap = n_log_n(count) - n_log_n(zeros) - n_log_n(count - zeros);
            let cost = |place: usize| planes[place % width].cost(zeros);
            let total = bitmap + (0..width).map(cost).sum::<u32>();
            // Of equal choices, the right one ends with the byte that varies least.
            let mut add = |element, total| {
                choices.push((total, cost(last), Guess { items: Items::Elements(element), phase }));
            };
            add(plain, total);
            if let Some(rotated) = rotated {
                let top =
                    [&sample.low, &sample.high].map(|by| Plane::of(by, width, last).cost(zeros));
                add(rotated, total - cost(last) - cost(last + width - 1) + top[0] + top[1]);
            }
        }
        // Where the alignment changes little, the sample's noise must not choose it.
        let least = choices.iter().map(|choice| choice.0).min().unwrap_or(0);
        choices.retain(|choice| choice.0 <= least + least / 64);
        let choice = choices.into_iter().min_by_key(|&(total, last, _)| (last, total));
        // Likewise, a wider type must gain more than that noise.
        if let Some((.., guess)) = choice.filter(|_| least < best.0 - best.0 / 64) {
            best = (least, guess);
        }
    }
    best.1
}

const RUN: usize = 64;

/// Counts by place modulo eight: of each byte, and of the low and the high byte of the 16 rotated
/// bits that end with it.
struct Sample {
    plain: [[u16; 256]; 8],
    low: [[u16; 256]; 4],
    high: [[u16; 256]; 4],
    /// For each run of bytes, which of them are zero.
    zeros: [u64; TRIAL / RUN],
}

impl Sample {
    fn of(content: &[u8]) -> Self {
        let (plain, low, high) = ([[0; 256]; 8], [[0; 256]; 4], [[0; 256]; 4]);
        let mut sample = Self { plain, low, high, zeros: [0; TRIAL / RUN] };
        let runs = TRIAL.min(content.len() - 8) / RUN;
        for run in 0..runs {
            let start = (content.len() - 8) / runs * run / 8 * 8 + 7;
            let bytes: &[u8; RUN + 1] = content[start..].first_chunk().expect("a whole run");
            // Zeros of either sign go into bitmaps.
            let bytes = bytes.map(|byte| if byte == 0x80 { 0 } else { byte });
            for at in 0..RUN {
                let rotated = u16::from_le_bytes([bytes[at], bytes[at + 1]]).rotate_left(1);
                sample.plain[at % 8][usize::from(bytes[at + 1])] += 1;
                sample.low[at % 4][usize::from(rotated as u8)] += 1;
                sample.high[at % 4][usize::from(rotated >> 8)] += 1;
            }
            sample.zeros[run] = marks(bytes.last_chunk().expect("a run"), |byte| byte == 0);
        }
        sample
    }

    /// The element that a run's ends cut in two is taken as whole.
    fn zero_elements(&self, width: usize, phase: usize) -> u32 {
        let starts = (u64::MAX / ((1 << width) - 1)) << phase;
        let whole =
            |zeros: &u64| (0..width as u32).fold(starts, |all, at| all & zeros.rotate_right(at));
        self.zeros.iter().filter(|&&zeros| zeros != 0).map(|zeros| whole(zeros).count_ones()).sum()
    }
}

/// The sampled bytes at one place of an element.
struct Plane {
    count: u32,
    zeros: u32,
    /// The sum of [`n_log_n`] over the counts of the other bytes.
    others: u32,
    distinct: u32,
}

impl Plane {
    fn of(tallies: &[[u16; 256]], width: usize, place: usize) -> Self {
        let mut counts = [0u16; 256];
        for tally in tallies[place..].iter().step_by(width) {
            counts.iter_mut().zip(tally).for_each(|(count, more)| *count += more);
        }
        Self {
            count: counts.iter().sum::<u16>().into(),
            zeros: counts[0].into(),
            others: counts[1..].iter().map(|&count| n_log_n(count.into())).sum(),
            distinct: counts.iter().map(|&count| u16::from(count > 0)).sum::<u16>().into(),
        }
    }

    /// Its entropy in sixteenths of a bit, less `omitted` zeros. A bit more for each distinct byte
    /// makes up for how a small sample flatters noise.
    fn cost(&self, omitted: u32) -> u32 {
        let omitted = omitted.min(self.zeros);
        let known = self.others + n_log_n(self.zeros - omitted);
        (n_log_n(self.count - omitted) + 16 * self.distinct).saturating_sub(known)
    }
}

fn n_log_n(n: u32) -> u32 {
    N_LOG_N[n as usize]
}

/// 16 n log2(n), rounded down.
static N_LOG_N: [u32; TRIAL + 1] = {
    let (mut table, mut n) = ([0; TRIAL + 1], 1);
    while n <= TRIAL {
        // Each squaring of the mantissa gives a further bit of its logarithm.
        let (mut log, mut mantissa, mut bits) =
            (n.ilog2() as u64, (n as u64) << (30 - n.ilog2()), 0);
        while bits < 16 {
            mantissa = (mantissa * mantissa) >> 30;
            log = 2 * log + (mantissa >> 31);
            mantissa /= 1 + (mantissa >> 31);
            bits += 1;
        }
        table[n] = ((n as u64 * log) >> 12) as u32;
        n += 1;
    }
    table
};
