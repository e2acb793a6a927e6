//! Any content comes back from its delta against any base, under any element type, and damage
//! to the delta gives no other content.

#![no_main]

use treewise::Control;
use treewise::huffman::tw::{Base, Element, InMemory, Options};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [kind, repeats, cut, low, high, flips, rest @ ..] = data else { return };
    let control = Control::new().max_memory(8 << 20);
    let (old, new) = rest.split_at(rest.len() * usize::from(*cut) / 255);
    // Repeats reach the lengths at which types are detected and changes sorted into classes.
    let [old, new] = [old, new].map(|part| part.repeat(1 + usize::from(*repeats) % 64));
    let Ok(base) = Base::new("old", InMemory(old), None, &control) else { return };
    let options = Options::new().element(Element::ALL.get(usize::from(kind % 8)).copied());
    for options in [options.clone(), options.base(base)] {
        // A base that is .tw data may be damaged.
        match options.compress(&new, &control) {
            Ok(mut packed) => {
                assert!(options.decompress(&packed, &control).unwrap() == new);
                let place = usize::from(u16::from_le_bytes([*low, *high])) % packed.len();
                packed[place] ^= flips;
                assert!(
                    options.decompress(&packed, &control).ok().is_none_or(|found| found == new)
                );
            }
            Err(_) => assert!(treewise::huffman::tw::is_tw(rest)),
        }
    }
});
