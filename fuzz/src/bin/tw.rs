//! `.tw` data: the one-shot call, the stream and the archive give one answer.

#![no_main]

use std::io::{Cursor, Read};

use treewise::Control;
use treewise::huffman::tw;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let control = Control::new().max_memory(8 << 20);
    let whole = tw::decompress(data, &control);
    if matches!(whole, Err(treewise::Error::GaveUp(_))) {
        return;
    }
    let mut streamed = Vec::new();
    let ended = tw::Reader::new(data).read_to_end(&mut streamed);
    assert!(whole.as_ref().ok() == ended.ok().map(|_| &streamed));
    if let Ok(mut archive) = tw::Archive::new(Cursor::new(data), &control) {
        let middle = archive.content_len() / 2;
        let half = archive.read(middle..archive.content_len(), &control);
        if let Ok(whole) = whole {
            assert!(half.unwrap() == whole[middle as usize..]);
        }
    }
});
