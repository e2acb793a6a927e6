//! The library against docs/block-format.md.

use treewise::Random;

use crate::naive::{self, ESCAPE};
use crate::{SHAPES, decode, drawn, encode};

#[test]
fn the_documented_example_decodes() {
    let page = include_str!("../../../../docs/block-format.md");
    let line = page.lines().find(|line| line.starts_with("02 ")).unwrap();
    let block: Vec<u8> = line.split(' ').map(|hex| u8::from_str_radix(hex, 16).unwrap()).collect();
    let content = b"aaaabbcd".repeat(5);
    assert_eq!(encode(&content), block);
    assert_eq!(naive::decode(&block, 40), Some(content));
}

#[test]
fn a_decoder_written_from_the_page_reads_every_layout() {
    let mut random = Random::new(1);
    let mut kinds = [false; 5];
    for len in [0, 1, 200, 3000, 20_001, 66_000] {
        for content in
            SHAPES.iter().map(|shape| drawn(&mut random, len, shape)).chain([vec![7; len]])
        {
            let block = encode(&content);
            kinds[usize::from(block[0])] = true;
            assert!(
                naive::decode(&block, len) == Some(content),
                "{len} bytes of kind {}",
                block[0]
            );
        }
    }
    assert_eq!(kinds, [true; 5]);
}

/// A valid sliced block with a code that the encoder would never choose, and its content.
fn arbitrary_block(random: &mut Random, n: usize) -> (Vec<u8>, Vec<u8>) {
    let (mut depths, limit) = (vec![1, 1], 1 + random.below(8));
    for _ in 0..[3, 30, 300, 3000][random.below(4)] {
        let leaf = random.below(depths.len());
        if depths[leaf] < limit {
            depths[leaf] += 1;
            depths.push(depths[leaf]);
        }
    }
    let mut symbols: Vec<usize> = (0..256).collect();
    random.shuffle(&mut symbols);
    symbols.truncate(depths.len());
    let has_escape = random.below(2) == 1;
    if has_escape {
        symbols[0] = ESCAPE;
    }
    symbols.sort_unstable();
    random.shuffle(&mut depths);

    let mut bits = Vec::new();
    let mut write =
        |number: usize, count: usize| bits.extend((0..count).map(|bit| number >> bit & 1));
    if has_escape {
        write(depths[depths.len() - 1] - 1, 3);
    }
    write(0, 3);
    write(3, 2);
    write(0xffff, 16);
    (0..256).for_each(|byte| write(symbols.contains(&byte).into(), 1));
    depths[..depths.len() - usize::from(has_escape)].iter().for_each(|depth| write(depth - 1, 3));
    let words = Vec::from_iter(naive::words(depths.into_iter().zip(symbols).collect()));
    let chosen: Vec<_> = (0..n).map(|_| words[random.below(words.len())]).collect();
    let mut left: Vec<_> = chosen.iter().map(|&(word, _)| word).collect();
    for at in naive::stream_order(n) {
        if let (length @ 1.., word) = &mut left[at] {
            *length -= 1;
            write(*word >> *length, 1);
        }
    }
    let stream =
        bits.chunks(8).map(|bits| bits.iter().rev().fold(0, |byte, &bit| 2 * byte + bit as u8));

    let mut escaped = Vec::new();
    let content = chosen.iter().map(|&(_, symbol)| {
        u8::try_from(symbol).unwrap_or_else(|_| {
            escaped.push(random.bits() as u8);
            escaped[escaped.len() - 1]
        })
    });
    let content = content.collect();
    if !has_escape {
        return ([2].into_iter().chain(stream).collect(), content);
    }
    let field = |number: usize| number.to_le_bytes()[..naive::field_size(n)].to_vec();
    let parts =
        [vec![3], field(stream.len()), field(escaped.len()), stream.collect(), vec![0], escaped];
    (parts.concat(), content)
}

#[test]
fn every_code_that_the_page_allows_decodes() {
    let mut random = Random::new(2);
    for case in 0..600 {
        let n = if case % 3 == 0 { random.below(90) } else { 256 + random.below(9000) };
        let (block, content) = arbitrary_block(&mut random, n);
        assert!(decode(&block, n) == Some(content), "case {case}");
    }
}

#[test]
fn blocks_nest_eight_deep_and_no_deeper() {
    // With no content, a split block is its table and a nested block.
    let table = (0..128).map(|pair| pair / 8 * 0x11);
    let split: Vec<u8> = [4].into_iter().chain(table).collect();
    for (depth, expected) in [(8, Some(Vec::new())), (9, None), (10_000, None)] {
        let block = [split.repeat(depth), vec![0]].concat();
        assert_eq!(decode(&block, 0), expected);
        assert_eq!(naive::decode(&block, 0), expected);
    }
}
