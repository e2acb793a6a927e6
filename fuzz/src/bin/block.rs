//! Raw blocks: every vector level agrees, on any block and on any content.

#![no_main]

use treewise::huffman::block::{Decoder, Encoder, bound};
use treewise::simd::Simd;

fn decode(simd: Simd, block: &[u8], len: usize) -> Option<Vec<u8>> {
    let mut content = vec![0; len];
    Decoder::with_simd(simd).decode(block, &mut content).ok().map(|()| content)
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [low, high, rest @ ..] = data else { return };
    let len = usize::from(u16::from_le_bytes([*low, *high]));
    let content: Vec<u8> = rest.iter().cycle().take(len).copied().collect();
    let (expected, mut first_block) = (decode(Simd::PORTABLE, rest, len), None);
    for simd in Simd::available() {
        assert!(decode(simd, rest, len) == expected);
        let mut block = vec![0; bound(content.len())];
        let used = Encoder::with_simd(simd).encode(&content, &mut block).unwrap();
        block.truncate(used);
        assert!(*first_block.get_or_insert(block.clone()) == block);
        assert!(decode(simd, &block, content.len()).as_ref() == Some(&content));
        // Damage to a real block reaches deeper than noise does.
        if let Some(byte) = block.get_mut(usize::from(*low) * used / 256) {
            *byte ^= high | 1;
            decode(simd, &block, content.len());
        }
    }
});
