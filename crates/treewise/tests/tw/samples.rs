//! Files of each format version, which every later release must open. Never write them again.

use treewise::Control;
use treewise::huffman::tw;

use crate::deltas::base;

/// Each file, with the length and CRC-32 of its content.
const VERSION_1: [(&[u8], usize, u32); 5] = [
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

const VERSION_2: [(&[u8], usize, u32); 8] = [
    // No content.
    (include_bytes!("samples/2-empty.tw"), 0, 0x0000_0000),
    // Every element type, runs and an index.
    (include_bytes!("samples/2-model.tw"), 7_209, 0xbb90_14b3),
    // Eight-byte elements with sparse planes.
    (include_bytes!("samples/2-sparse.tw"), 18_003, 0xdbf1_09a7),
    // Long fields, several pieces, and bitmaps of bitmaps.
    (include_bytes!("samples/2-long.tw"), 1_100_000, 0xb77b_b072),
    // Records with a lead.
    (include_bytes!("samples/2-records.tw"), 66_603, 0xab4f_1db6),
    // A delta by name against `model.tw`, in every element type.
    (include_bytes!("samples/2-delta.tw"), 7_209, 0xe200_2dc8),
    // The base of the next.
    (include_bytes!("samples/2-base.tw"), 16_221, 0xb120_5f66),
    // A bitmap of changes in classes, grids of each float with escapes, and plain differences.
    (include_bytes!("samples/2-moves.tw"), 16_221, 0x89e3_62e5),
];

#[test]
fn files_of_version_2_give_their_content() {
    for (index, (file, len, crc)) in VERSION_2.into_iter().enumerate() {
        let old = if index == 7 { VERSION_2[6].0 } else { VERSION_1[1].0 };
        let (options, control) = (tw::Options::new().base(base("old", old)), &Control::new());
        let content = options.decompress(file, control).unwrap();
        assert_eq!((content.len(), crc32fast::hash(&content)), (len, crc));
        let archive = options.open(tw::InMemory(file), control).unwrap();
        assert!(archive.read(0..len as u64, control).unwrap() == content);
    }
}

#[test]
fn the_versions_can_be_joined() {
    let (joined, control) = ([VERSION_1[2].0, VERSION_2[1].0].concat().repeat(2), &Control::new());
    let content = tw::decompress(&joined, control).unwrap();
    assert_eq!(content.len(), 2 * (VERSION_1[2].1 + VERSION_2[1].1));
    let archive = tw::Archive::new(std::io::Cursor::new(joined), control).unwrap();
    assert!(archive.read(0..archive.content_len(), control).unwrap() == content);
}

#[test]
fn files_of_version_1_give_their_content() {
    for (file, len, crc) in VERSION_1 {
        let content = tw::decompress(file, &Control::new()).unwrap();
        assert_eq!((content.len(), crc32fast::hash(&content)), (len, crc));
    }
}

#[test]
fn they_cover_every_block_layout() {
    let all = VERSION_1.map(|(file, ..)| file).concat();
    let blocks = tw::inspect(&all[..], None, &Control::new()).unwrap().blocks;
    assert!(blocks.into_keys().eq(["single-byte", "sliced", "split", "stored"]));
}
