//! `.tw` data: the one-shot call, the stream and the archive give one answer.

#![no_main]

use std::io::Read;

use treewise::Control;
use treewise::huffman::tw::{Base, InMemory, Options};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let control = Control::new().max_memory(8 << 20);
    // The base of the seeds that are deltas.
    let base = InMemory(include_bytes!("../../../crates/treewise/tests/tw/samples/2-base.tw"));
    let options = Options::new().base(Base::new("model", base, None, &control).unwrap());
    let whole = options.decompress(data, &control);
    if matches!(whole, Err(treewise::Error::GaveUp(_))) {
        return;
    }
    let mut streamed = Vec::new();
    let ended = options.reader(data).read_to_end(&mut streamed);
    assert!(whole.as_ref().ok() == ended.ok().map(|_| &streamed));
    let half = options.open(InMemory(data.to_vec()), &control).and_then(|archive| {
        archive.read(archive.content_len() / 2..archive.content_len(), &control)
    });
    if let Ok(whole) = whole {
        assert!(half.unwrap() == whole[whole.len() / 2..]);
    }
});
