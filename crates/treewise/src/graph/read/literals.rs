//! Lists and strings as Python, R and JSON print them.

use std::borrow::Cow;

/// The parts of `text` between the `separators` that stand outside quotes and brackets, trimmed.
/// Empty parts are left out.
pub(super) fn split<'a>(text: &'a str, separators: &'a [u8]) -> impl Iterator<Item = &'a str> {
    let mut rest = Some(text);
    let next = move || {
        let text = rest?;
        let (mut depth, mut quote, mut escaped, mut in_word) = (0_usize, None, false, false);
        let end = text.bytes().position(|byte| {
            match (quote, byte) {
                (Some(_), _) if std::mem::take(&mut escaped) => {}
                (Some(_), b'\\') => escaped = true,
                (Some(open), _) => quote = (byte != open).then_some(open),
                (None, b'"' | b'\'') if !in_word => quote = Some(byte),
                (None, b'(' | b'[' | b'{') => depth += 1,
                (None, b')' | b']' | b'}') => depth = depth.saturating_sub(1),
                (None, _) if depth == 0 && separators.contains(&byte) => return true,
                _ => {}
            }
            in_word = byte.is_ascii_alphanumeric() || !byte.is_ascii();
            false
        });
        rest = end.map(|end| &text[end + 1..]);
        Some(text[..end.unwrap_or(text.len())].trim())
    };
    std::iter::from_fn(next).filter(|part| !part.is_empty())
}

/// What stands inside `[…]`, `{…}` or R's `c(…)`.
pub(super) fn inside_list(cell: &str) -> Option<&str> {
    match cell.as_bytes() {
        b"set()" | b"()" | b"character(0)" | b"integer(0)" | b"numeric(0)" => Some(""),
        [b'[', .., b']'] | [b'{', .., b'}'] => Some(&cell[1..cell.len() - 1]),
        [b'c', b'(', .., b')'] => Some(&cell[2..cell.len() - 1]),
        _ => None,
    }
}

pub(super) fn is_string(item: &str) -> bool {
    matches!(item.as_bytes(), [b'"', .., b'"'] | [b'\'', .., b'\''])
}

/// `item` without its quotes and escapes, or NumPy's `np.float64(…)` around it.
pub(super) fn value(item: &str) -> Cow<'_, str> {
    let wrapped = item.strip_prefix("np.").and_then(|rest| rest.strip_suffix(')')?.split_once('('));
    let item = wrapped.map_or(item, |(_, inside)| inside);
    if !is_string(item) {
        return item.into();
    }
    let inside = &item[1..item.len() - 1];
    if !inside.contains('\\') {
        return inside.into();
    }
    // Python's escapes are JSON's, but for these.
    let as_json = || {
        format!("\"{}\"", inside.replace("\\'", "'").replace('"', "\\\"").replace("\\x", "\\u00"))
    };
    let parsed = serde_json::from_str::<String>(item).or_else(|_| serde_json::from_str(&as_json()));
    parsed.map_or(inside.into(), Cow::Owned)
}

/// Whether `name` opens a bracket that it does not close, or the other way round, as the half of a
/// tuple does.
pub(super) fn is_unbalanced(name: &str) -> bool {
    [('(', ')'), ('[', ']'), ('{', '}')].into_iter().any(|(open, close)| {
        name.starts_with(open) && !name.contains(close)
            || name.ends_with(close) && !name.contains(open)
    })
}
