//! Files of format version 1, which every later release must open. Never write them again.

use treewise::Control;
use treewise::huffman::tw;

/// Each file, with the length and CRC-32 of its content.
const SAMPLES: [(&[u8], usize, u32); 5] = [
    (include_bytes!("samples/empty.tw"), 0, 0),
    // safetensors with every element type, in stored, single-byte and sliced blocks.
    (include_bytes!("samples/model.tw"), 7209, 0xbb90_14b3),
    // Two chunks, with long fields, several pieces, a tail and a total.
    (include_bytes!("samples/long.tw"), 1_049_977, 0x559e_efd3),
    // A sliced block with an escape.
    (include_bytes!("samples/skewed.tw"), 17_000, 0x3922_f235),
    // A split block.
    (include_bytes!("samples/wide.tw"), 16_500, 0xd582_c46b),
];

#[test]
fn stored_files_give_their_content() {
    for (file, len, crc) in SAMPLES {
        let content = tw::decompress(file, &Control::new()).unwrap();
        assert_eq!((content.len(), crc32fast::hash(&content)), (len, crc));
    }
}

#[test]
fn they_cover_every_block_layout() {
    let all = SAMPLES.map(|(file, ..)| file).concat();
    let blocks = tw::inspect(&all[..], None, &Control::new()).unwrap().blocks;
    assert!(blocks.into_keys().eq(["single-byte", "sliced", "split", "stored"]));
}
