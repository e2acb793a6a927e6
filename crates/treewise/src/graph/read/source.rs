//! From the bytes of a file to its text.

use std::borrow::Cow;
use std::io::Read;

use super::{MAX_INPUT_BYTES, error_at, foreign};
use crate::table::text_of;
use crate::{Control, Error, InputKind, Result};

/// `bytes`, unpacked if they are gzip.
pub fn unpacked<'a>(bytes: &'a [u8], control: &Control) -> Result<Cow<'a, [u8]>> {
    check_size(bytes.len() as u64)?;
    if !bytes.starts_with(b"\x1f\x8b") {
        return Ok(bytes.into());
    }
    let (mut decoder, mut content) = (flate2::bufread::MultiGzDecoder::new(bytes), Vec::new());
    let damaged = |cause| InputKind::Damaged.because(format!("this gzip file is damaged: {cause}"));
    while decoder.by_ref().take(1 << 22).read_to_end(&mut content).map_err(damaged)? > 0 {
        control.check()?;
        check_size(content.len() as u64).map_err(|error| error.in_file("unpacked"))?;
    }
    Ok(content.into())
}

/// The text of a file, with a line feed in every line end.
pub fn text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    foreign::refuse_binary(bytes)?;
    let text = match text_of(bytes) {
        Err(_) if declares_latin1(bytes) => encoding_rs::mem::decode_latin1(bytes),
        decoded => decoded?,
    };
    match memchr::memchr(0, text.as_bytes()) {
        Some(place) => Err(error_at(&text, place, "this is not UTF-8 text: it has a NUL byte")),
        None => Ok(text),
    }
}

/// Whether DOT's `charset` has one of Graphviz's names for ISO 8859-1.
fn declares_latin1(bytes: &[u8]) -> bool {
    memchr::memmem::find_iter(bytes, b"charset").any(|place| {
        let rest = bytes[place + 7..].iter().take(32).filter(|byte| !b" \t\"-_".contains(byte));
        let rest: Vec<_> = rest.map(u8::to_ascii_lowercase).collect();
        ["=latin1", "=l1", "=iso88591", "=isoir100"].iter().any(|name| {
            rest.strip_prefix(name.as_bytes())
                .is_some_and(|after| !after.first().is_some_and(u8::is_ascii_digit))
        })
    })
}

pub fn check_size(bytes: u64) -> Result<()> {
    if bytes > MAX_INPUT_BYTES {
        return Err(Error::Limit("larger than the limit of 512 MiB".into()));
    }
    Ok(())
}
