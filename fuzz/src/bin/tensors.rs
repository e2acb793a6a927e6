//! Content that may be safetensors comes back whole, and its tensors are where it says.

#![no_main]

use treewise::Control;
use treewise::huffman::{gzip, tw};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let control = Control::new();
    let packed = tw::compress(data, None, &control).unwrap();
    assert!(tw::decompress(&packed, &control).unwrap() == data);
    let archive = tw::Archive::new(std::io::Cursor::new(packed), &control).unwrap();
    for listed in archive.tensors(&control).unwrap().to_vec() {
        if let Ok(tw::Tensor { range, .. }) = archive.tensor(&listed.name, &control) {
            let expected = &data[range.start as usize..range.end as usize];
            assert!(archive.read(range, &control).unwrap() == expected);
        }
    }
    assert!(gzip::decompress(&gzip::compress(data, &control).unwrap(), &control).unwrap() == data);
});
