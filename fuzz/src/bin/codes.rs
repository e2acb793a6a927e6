//! Saved codes, lists of weights and strings of bits.

#![no_main]

use treewise::Control;
use treewise::huffman::code::{Bits, Codebook, Method, parse_weights};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (control, bits) = (Control::new(), Bits::new(data, data.len() * 8).unwrap());
    let built = parse_weights(data).and_then(|weighted| Codebook::new(weighted, Method::Textbook));
    for book in [Codebook::load(data), built].into_iter().flatten() {
        if let Ok(symbols) = book.decode(&bits, &control) {
            assert!(book.encode(&symbols, &control).unwrap() == bits);
        }
        let _ = book.decode_file(&bits, &control);
    }
    let _ = Bits::parse(data);
});
