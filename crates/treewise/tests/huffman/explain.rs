//! What the explanations say.

use treewise::Control;
use treewise::huffman::code::{Codebook, Method};
use treewise::picture::Explanation;

fn captions(explanation: &Explanation) -> Vec<&str> {
    explanation.steps.iter().map(|step| step.caption.as_str()).collect()
}

#[test]
fn a_code_is_explained_by_its_merges_and_merits() {
    let explanation =
        Codebook::of("abracadabra".chars(), Method::Textbook).unwrap().explain().unwrap();
    let merges = [
        "Merge c (1) and d (1) into node 6 (2).",
        "Merge b (2) and r (2) into node 7 (4).",
        "Merge node 6 (2) and node 7 (4) into node 8 (6).",
        "Merge a (5) and node 8 (6) into node 9 (11).",
    ];
    assert!(captions(&explanation)[2..9].iter().step_by(2).eq(&merges));
    assert_eq!(explanation.answer, ["a=0  b=110  c=100  d=101  r=111"]);
    let merits = [
        "Weighted path length: 5×1 + 2×3 + 1×3 + 1×3 + 2×3 = 23.",
        "Average length: 2.091 bits a symbol. Entropy: 2.040 bits.",
        "A fixed-width code takes 3 bits a symbol, so this one saves 30.3%.",
    ];
    assert_eq!(explanation.summary, merits);
}

#[test]
fn decoding_is_explained_bit_by_bit() {
    let book = Codebook::of("abracadabra".chars(), Method::Textbook).unwrap();
    let bits = book.encode("ca".chars(), &Control::new()).unwrap();
    let walk = [
        "Read 1: go right from the root.",
        "Read 0: go left.",
        "Read 0: go left, to a leaf. So 100 is c.",
        "Read 0: go left, to a leaf. So 0 is a.",
    ];
    assert_eq!(captions(&book.explain_decoding(&bits).unwrap()), walk);
}

#[test]
fn any_size_of_code_is_explained_and_a_large_one_says_what_is_left_out() {
    for method in
        [Method::Textbook, Method::LowerIndexLeft, Method::Canonical { max_length: Some(12) }]
    {
        for count in [0_u32, 1, 2, 36, 257] {
            let book = Codebook::new((0..count).map(|symbol| (symbol, symbol)), method).unwrap();
            let bits = book.encode(0..count, &Control::new()).unwrap();
            for explanation in
                [book.explain(), book.explain_encoding(&bits), book.explain_decoding(&bits)]
            {
                let text = explanation.unwrap().dot();
                assert_eq!(text.contains("heaviest inner nodes"), count > 256, "{text}");
            }
        }
    }
    let large = Codebook::of(0..1000, Method::Textbook).unwrap().explain().unwrap();
    assert!(captions(&large)[0].starts_with("After 968 of the merges"));
    assert_eq!(large.answer[0].matches('=').count(), 1000);
}

#[test]
fn every_merge_of_128_symbols_is_a_step() {
    let book =
        Codebook::new((0..128_u32).map(|symbol| (symbol, symbol * symbol)), Method::Textbook);
    let told = book.unwrap().explain().unwrap();
    assert_eq!((told.steps.len(), told.notes.len()), (1 + 2 * 127 + 128, 0));
}

#[test]
fn canonical_and_limited_codes_have_steps_that_end_in_their_words() {
    let weighted = || "abcdef".chars().zip([1_u32, 1, 2, 4, 8, 16]);
    let told = |max_length| {
        Codebook::new(weighted(), Method::Canonical { max_length }).unwrap().explain().unwrap()
    };
    let canonical = told(None);
    assert_eq!(captions(&canonical)[2], "Merge b (1) and a (1) into the tree of weight 2.");
    assert_eq!(captions(&canonical)[12], "Add 1 to 0, and append 0: e gets 10.");
    let limited = told(Some(3));
    let took = "Take the first 10 of list 3: a bit more for 6 symbols, and 4 packages to open.";
    assert_eq!(captions(&limited)[3], took);
    assert_eq!(captions(&limited).last(), Some(&"Add 1 to 110: d gets 111."));
}
