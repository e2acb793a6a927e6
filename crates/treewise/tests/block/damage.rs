//! Damaged blocks give an error, or just what the specification makes of them.

use treewise::Random;

use crate::{SHAPES, decode, drawn, encode, naive};

#[test]
fn mutated_blocks_decode_as_the_specification_says() {
    let mut random = Random::new(3);
    let (mut accepted, mut refused) = (0, 0);
    for shape in SHAPES {
        for (len, mutations) in [(100, 300), (700, 200), (9000, 30)] {
            let block = encode(&drawn(&mut random, len, shape));
            for _ in 0..mutations {
                let (mut block, mut len) = (block.clone(), len);
                let (early, anywhere) =
                    (random.below(block.len().min(24)), random.below(block.len()));
                match random.below(5) {
                    0 => block[early] ^= 1 << random.below(8),
                    1 => block[early] = random.bits() as u8,
                    2 => block[anywhere] ^= 1 << random.below(8),
                    3 => block[anywhere..].fill([0, 255][random.below(2)]),
                    _ => len = random.below(3 * len),
                }
                let content = decode(&block, len);
                assert!(content == naive::decode(&block, len), "{len} bytes from {block:?}");
                *if content.is_some() { &mut accepted } else { &mut refused } += 1;
            }
        }
    }
    assert!(accepted > 500 && refused > 500, "{accepted} accepted, {refused} refused");
}

#[test]
fn a_block_cut_short_or_lengthened_is_refused() {
    let mut random = Random::new(4);
    for shape in SHAPES {
        for len in [300, 9000] {
            let block = encode(&drawn(&mut random, len, shape));
            for size in (0..block.len()).filter(|size| size % 97 < 9 || block.len() - size < 40) {
                assert_eq!(decode(&block[..size], len), None, "{size} of {} bytes", block.len());
            }
            assert_eq!(decode(&[&block[..], &[0]].concat(), len), None);
        }
    }
}
