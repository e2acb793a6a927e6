//! Huffman codes.

use treewise::huffman::code::{Bits, Codebook, Method, count_characters, parse_weights};
use treewise::picture::Explanation;

use crate::form::{At, Facts, Failure, Form, Result};

pub fn explain(verb: &str, form: &Form, facts: &mut Facts) -> Result<Explanation> {
    let (control, text) = (&form.control(), form.text("text").as_bytes());
    let method = match form.text("method") {
        "lower-index-left" => Method::LowerIndexLeft,
        "canonical" => Method::Canonical { max_length: None },
        "limited" => match form.required_number("max_length")? {
            limit @ 1..=128 => Method::Canonical { max_length: Some(limit) },
            _ => return Err(Failure::new("max_length", "give a limit from 1 to 128")),
        },
        _ => Method::Textbook,
    };
    let book = if form.text("source") == "weights" {
        let weighted = parse_weights(form.text("weights").as_bytes()).at("weights")?;
        facts.weights.extend(weighted.iter().map(|(s, w)| [s.to_string(), w.to_string()]));
        Codebook::new(weighted, method).at("weights")?
    } else {
        Codebook::new(count_characters(text, control).at("text")?, method).at("text")?
    };
    match verb {
        "code" => Ok(book.explain()?),
        "encode" => Ok(book.explain_encoding(&book.encode_file(text, control).at("text")?)?),
        "decode" => {
            let bits = Bits::parse(form.text("bits").as_bytes()).at("bits")?;
            book.explain_decoding(&bits).at("bits")
        }
        _ => Err(form.unknown_verb()),
    }
}
