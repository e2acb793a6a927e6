//! Text coming from users' files, and going to their terminals.

use std::borrow::Cow;

#[cfg(feature = "readers")]
use crate::{Error, Result};

/// The text of a file: UTF-8, or UTF-16 with a byte order mark, which is dropped. O(n).
#[cfg(feature = "readers")]
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        let before = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        let cause = format!("this is not {} text; save the file as UTF-8", encoding.name());
        return Err(Error::at_line(before.matches('\n').count() + 1, cause));
    }
    Ok(text)
}

/// The lines of `text`, numbered from 1. They end in LF, CR LF or CR. O(n).
pub fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines().flat_map(|line| line.split('\r')))
}

/// Whether `label` is what a spreadsheet calls the row that adds up the others.
pub(crate) fn is_total(label: &str) -> bool {
    let label = label.trim_end_matches(':');
    ["total", "totals", "grand total", "sum", "合计"]
        .iter()
        .any(|word| word.eq_ignore_ascii_case(label))
}

/// `text` in quotes and with escapes, for a message. A long one is cut short.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// `text` with control characters spelled out (`\n`, `\u{1b}`), so that it stays on one line and
/// cannot steer a terminal. O(n).
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(steers) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if steers(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    Cow::Owned(shown)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(feature = "readers")]
    #[test]
    fn byte_order_marks_are_understood() {
        assert_eq!(decode(b"\xef\xbb\xbfab").unwrap(), "ab");
        assert_eq!(decode(b"\xff\xfea\0b\0").unwrap(), "ab");
    }

    #[cfg(feature = "readers")]
    #[test]
    fn other_encodings_are_refused_with_their_line() {
        assert!(decode(b"a\ncaf\xe9").unwrap_err().to_string().starts_with("line 2: "));
    }

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(printable("树\n\x1b[2J"), "树\\n\\u{1b}[2J");
    }
}
