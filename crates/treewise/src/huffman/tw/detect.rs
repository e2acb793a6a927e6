//! Finding arrays in content that does not say where they are, such as a zip, a tar or ONNX.
//!
//! A cheap probe in every 64 KiB tells whether bytes differ by their place modulo eight. Each group
//! of like probes then gets a trial of every element type and alignment on a sample, and bisection
//! finds where one group gives way to the next. All of it is in integers, so every CPU agrees.

use super::chunk::Items;
use super::records::Records;
use super::trial::{BYTES, Guess, trial};
use crate::simd::{Simd, compiled_for};

/// There is one probe, and so at most one stretch, for this many bytes.
pub const CELL: usize = 64 << 10;
/// The bytes that a probe compares, each with eight later ones.
const PROBE: usize = 1024;
const PROBE_REACH: usize = PROBE + 64;
/// The blocks of GGUF's Q4_0, Q5_0 and Q8_0, which start with an f16 scale.
const RECORD_WIDTHS: [usize; 3] = [18, 22, 34];

#[derive(Clone, Copy)]
enum Probe {
    /// Nearly all zeros, which suit any type.
    Blank,
    Settled(Guess),
    /// For each place modulo eight, how often bytes are equal, and then how often zeros start or
    /// end. Each is a square root in quarters, whose noise is about the same at any size.
    Uneven([u32; 16]),
}

impl Probe {
    /// Looks at the bytes from `start`, a multiple of eight.
    fn at(content: &[u8], start: usize) -> Self {
        let Some(bytes) = content[start..].first_chunk() else { return Self::Blank };
        let (counts, zeros) = compiled_for(
            Simd::active(),
            #[inline(always)]
            || count_by_place(bytes),
        );
        if zeros > PROBE * 31 / 32 {
            return Self::Blank;
        }
        let profile = counts.map(|count| (16 * count).isqrt());
        let spread = |half: &[u32]| {
            let mean = half.iter().sum::<u32>() / 8;
            half.iter().map(|root| root.abs_diff(mean).pow(2)).sum::<u32>() > 200 + mean * mean / 8
        };
        if profile.chunks(8).any(spread) {
            return Self::Uneven(profile);
        }
        let is_nearly_noise = counts[..8].iter().sum::<u32>() < 8 * PROBE as u32 / 64;
        let records =
            (is_nearly_noise && content.len() >= CELL).then(|| records_at(content, start));
        Self::Settled(records.flatten().unwrap_or(BYTES))
    }

    fn is_like(self, other: Self) -> bool {
        match (self, other) {
            (Self::Blank, _) | (_, Self::Blank) => true,
            (Self::Settled(a), Self::Settled(b)) => a == b,
            (Self::Uneven(a), Self::Uneven(b)) => {
                a.iter().zip(b).map(|(a, b)| a.abs_diff(b).pow(2)).sum::<u32>() < 800
            }
            _ => false,
        }
    }
}

/// The counts behind [`Probe::Uneven`], and the number of zeros.
#[inline(always)]
fn count_by_place(bytes: &[u8; PROBE_REACH]) -> ([u32; 16], usize) {
    let (mut equal, mut edges, mut zeros) = ([[0u8; 32]; 2], [0u8; 32], [0u8; 32]);
    for start in (0..PROBE).step_by(32) {
        let row = &bytes[start..][..96];
        for lag in 1..=8 {
            for at in 0..32 {
                equal[lag % 2][at] += u8::from(row[at] == row[at + 8 * lag]);
            }
        }
        for at in 0..32 {
            edges[at] += u8::from((row[at] == 0) != (row[at + 1] == 0));
            zeros[at] += u8::from(row[at] == 0);
        }
    }
    let mut counts = [0; 16];
    for at in 0..32 {
        counts[at % 8] += u32::from(equal[0][at]) + u32::from(equal[1][at]);
        counts[8 + at % 8] += u32::from(edges[at]);
    }
    (counts, zeros.iter().map(|&count| usize::from(count)).sum())
}

/// The records in which one byte, the high one of the scale, often equals that of a near record.
fn records_at(content: &[u8], start: usize) -> Option<Guess> {
    const COUNT: usize = 60;
    const LAGS: usize = 4;
    let bytes = content.get(start..start + (COUNT + LAGS) * 34 + 48)?;
    RECORD_WIDTHS.into_iter().find_map(|width| {
        let mut equal = [0u8; 48];
        for record in 0..COUNT {
            let row = &bytes[record * width..][..48];
            for lag in 1..=LAGS {
                let other = &bytes[(record + lag) * width..][..48];
                (0..48).for_each(|at| equal[at] += u8::from(row[at] == other[at]));
            }
        }
        let (high, &most) = equal[..width].iter().enumerate().max_by_key(|&(_, count)| count)?;
        let others = equal[..width].iter().map(|&count| usize::from(count)).sum::<usize>();
        let stands_out = usize::from(most) >= 8 + 3 * (others - usize::from(most)) / width;
        let items = Items::Records(Records { width: width as u8, apart: 2 });
        stands_out.then_some(Guess { items, phase: (start + high + width - 1) % width })
    })
}

/// Gives `each` stretch of `content`, in order, with its guess.
pub fn stretches(content: &[u8], mut each: impl FnMut(std::ops::Range<usize>, Guess)) {
    let cells = (content.len() / CELL).max(1);
    let edge = |cell: usize| if cell == cells { content.len() } else { cell * CELL };
    let place = |cell: usize| (edge(cell) + edge(cell + 1)).saturating_sub(PROBE_REACH) / 16 * 8;
    if cells > 1 {
        for line in (0..cells).flat_map(|cell| (place(cell)..).step_by(64).take(PROBE_REACH / 64)) {
            crate::memory::prefetch(content.as_ptr().wrapping_add(line));
        }
    }
    let mut probes = (0..cells).map(|cell| Probe::at(content, place(cell))).peekable();
    let (mut start, mut cell, mut open) = (0, 0, None);
    while let Some(mut probe) = probes.next() {
        let first = cell;
        cell += 1;
        while let Some(next) = probes.next_if(|next| probe.is_like(*next)) {
            probe = if matches!(next, Probe::Blank) { probe } else { next };
            cell += 1;
        }
        let guess = match probe {
            Probe::Blank => BYTES,
            Probe::Settled(guess) => guess,
            Probe::Uneven(_) => trial(&content[edge(first)..edge(cell)]),
        };
        if let Some((before, guess_before)) = open.filter(|&(_, before)| before != guess) {
            let end = boundary(content, before, place(first - 1), place(first));
            each(start..end, guess_before);
            start = end;
        }
        open = Some((probe, guess));
    }
    each(start..content.len(), open.map_or(BYTES, |(_, guess)| guess));
}

/// Where content stops being like `probe`, which it is at `like` and is not at `unlike`.
fn boundary(content: &[u8], probe: Probe, mut like: usize, mut unlike: usize) -> usize {
    while unlike - like > PROBE / 2 {
        let middle = (like + unlike) / 16 * 8;
        *if probe.is_like(Probe::at(content, middle)) { &mut like } else { &mut unlike } = middle;
    }
    like + PROBE / 2
}
