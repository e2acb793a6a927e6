//! A decoder that follows docs/block-format.md a bit at a time, and shares nothing with the library.

use std::collections::BTreeMap;

/// Stands for the escape among bytes, and sorts after them.
pub const ESCAPE: usize = 256;

pub fn decode(block: &[u8], n: usize) -> Option<Vec<u8>> {
    nested(block, n, 8)
}

fn nested(block: &[u8], n: usize, room: usize) -> Option<Vec<u8>> {
    let (&kind, mut rest) = block.split_first()?;
    match kind {
        0 => (rest.len() == n).then(|| rest.to_vec()),
        1 => (rest.len() == 1).then(|| vec![rest[0]; n]),
        2 if room > 0 => sliced(rest, n, None),
        3 if room > 0 => {
            let mut number = || {
                let bytes = rest.split_off(..field_size(n))?;
                Some(bytes.iter().rev().fold(0, |number, &byte| 256 * number + usize::from(byte)))
            };
            let (size, escapes) = (number()?, number().filter(|&escapes| escapes <= n)?);
            let stream = rest.split_off(..size)?;
            sliced(stream, n, Some(nested(rest, escapes, room - 1)?))
        }
        4 if room > 0 => {
            let m = n - n % 256;
            let (table, places) = (rest.split_off(..128)?, rest.split_off(..m / 2)?);
            let last = rest.split_off(..n % 256)?;
            let mut classes = vec![Vec::new(); 16];
            for byte in 0..256 {
                classes[nibble(table[byte / 2], byte % 2)].push(byte as u8);
            }
            classes.iter().all(|class| class.len() == 16).then_some(())?;
            let content = nested(rest, m, room - 1)?.into_iter().enumerate().map(|(at, class)| {
                classes[nibble(class, 0)][nibble(places[at / 256 * 128 + at % 128], at / 128 % 2)]
            });
            Some(content.chain(last.iter().copied()).collect())
        }
        _ => None,
    }
}

pub fn field_size(n: usize) -> usize {
    match n {
        ..256 => 1,
        256..65536 => 2,
        _ => 3,
    }
}

fn nibble(byte: u8, half: usize) -> usize {
    usize::from(byte >> (4 * half) & 15)
}

fn sliced(stream: &[u8], n: usize, escaped: Option<Vec<u8>>) -> Option<Vec<u8>> {
    let mut position = 0usize;
    let mut read = |bits: usize| {
        (0..bits).try_fold(0, |number, bit| {
            let value = stream.get(position / 8)? >> (position % 8) & 1;
            position += 1;
            Some(number | usize::from(value) << bit)
        })
    };
    let mut lengths = Vec::new();
    if escaped.is_some() {
        lengths.push((read(3)? + 1, ESCAPE));
    }
    let (shortest, extra, rows) = (read(3)? + 1, read(2)?, read(16)?);
    let mut bytes = Vec::new();
    for r in (0..16).filter(|r| rows >> r & 1 == 1) {
        let row = read(16)?;
        bytes.extend((0..16).filter(|c| row >> c & 1 == 1).map(|c| 16 * r + c));
    }
    for byte in bytes {
        lengths.push((Some(shortest + read(extra)?).filter(|&length| length <= 8)?, byte));
    }
    (lengths.iter().map(|(length, _)| 1 << (8 - length)).sum::<usize>() == 256).then_some(())?;
    let symbols = words(lengths);

    let mut so_far = vec![(0, 0); n];
    for at in stream_order(n) {
        let (length, word) = so_far[at];
        if !symbols.contains_key(&(length, word)) {
            so_far[at] = (length + 1, 2 * word + read(1)?);
        }
    }
    let mut escaped = escaped.unwrap_or_default().into_iter();
    let content =
        so_far.iter().map(|word| u8::try_from(symbols[word]).ok().or_else(|| escaped.next()));
    let content = content.collect::<Option<_>>()?;
    (position.div_ceil(8) == stream.len() && escaped.next().is_none()).then_some(content)
}

/// The symbol of each length and word, from each length and symbol.
pub fn words(mut lengths: Vec<(usize, usize)>) -> BTreeMap<(usize, usize), usize> {
    lengths.sort_unstable();
    let (mut next, mut last_length) = (0, 0);
    let words = lengths.into_iter().map(|(length, symbol)| {
        let word = next << (length - last_length);
        (next, last_length) = (word + 1, length);
        ((length, word), symbol)
    });
    words.collect()
}

/// Each place in the content once for each level, in the order in which they may have a bit.
pub fn stream_order(n: usize) -> Vec<usize> {
    let mut order = Vec::new();
    for piece in (0..n).step_by(8192) {
        for _level in 0..8 {
            for group in (piece..n.min(piece + 8192)).step_by(256) {
                for p in 0..32 {
                    order.extend((0..8).map(|v| group + 32 * v + p).filter(|&at| at < n));
                }
            }
        }
    }
    order
}
