//! Items and arrangements as text.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Write;

use dashu_int::IBig;
use serde_json::value::RawValue;

use super::{Equal, Family, Items, Pool};
use crate::text::{printable, quoted};
use crate::{Error, InputKind, Result};

/// What the items are called. Use it with a space made from its [`pool`](Self::pool): like a slice, it
/// panics on an index that it does not have.
#[derive(Clone, Debug)]
pub enum Names {
    /// The numbers from 1 to this.
    Numbers(usize),
    /// Any text.
    Words(Items<String>),
}

impl Names {
    /// The most lines that [`from_lines`](Self::from_lines) takes.
    const MAX_LINES: usize = 2_000_000;

    /// The items of a list such as `a, b, "c, d"`. O(n).
    ///
    /// # Errors
    ///
    /// At an empty item or a broken quote.
    pub fn from_list(list: &str) -> Result<Self> {
        Ok(Self::Words(Notation::Separated(",".into()).split(list, &[])?.into_iter().collect()))
    }

    /// The items of a file, one a line. Blank lines and space around an item are dropped. O(n).
    ///
    /// # Errors
    ///
    /// If it is not text, or has more than 2,000,000 items.
    #[cfg(feature = "readers")]
    pub fn from_lines(bytes: &[u8]) -> Result<Self> {
        let text = crate::text::decode(bytes)?;
        let lines = crate::text::numbered_lines(&text).map(|(_, line)| line.trim());
        let lines: Vec<_> =
            lines.filter(|line| !line.is_empty()).take(Self::MAX_LINES + 1).collect();
        if lines.len() > Self::MAX_LINES {
            return Err(too_many_items(Self::MAX_LINES));
        }
        Ok(Self::Words(lines.into_iter().map(str::to_owned).collect()))
    }

    /// The items `words` in sorted order: by value if all are numbers, else by code point. O(n log n).
    pub fn sorted(words: &[String]) -> Self {
        let value =
            |word: &str| word.parse::<f64>().ok().filter(|_| word.contains(char::is_numeric));
        let mut words: Vec<&String> = words.iter().collect();
        if words.iter().all(|word| value(word).is_some()) {
            // The bits of a float sort like its value once negative ones are turned round.
            let ordered = |bits: i64| if bits < 0 { i64::MIN - bits } else { bits };
            let rounded = |word: &str| value(word).map(|value| ordered(value.to_bits() as i64));
            words.sort_by_cached_key(|&word| (rounded(word), word.parse::<IBig>().ok(), word));
        } else {
            words.sort_unstable();
        }
        Self::Words(words.into_iter().cloned().collect())
    }

    /// These names, with equal ones merged or kept apart. O(n).
    ///
    /// # Errors
    ///
    /// If some are equal, `equal` is `None`, and the choice matters to the odds in `family`.
    pub fn settled(self, equal: Option<Equal>, family: Family) -> Result<Self> {
        let Self::Words(items) = self else { return Ok(self) };
        let equal = match (equal, items.repeated()) {
            (None, Some(word)) => Equal::default_for(family, items.pool().total(), quoted(word))?,
            (equal, _) => equal.unwrap_or(Equal::Merge),
        };
        Ok(Self::Words(if equal == Equal::Keep { items.kept_apart() } else { items }))
    }

    /// How many there are of each item. O(n).
    pub fn pool(&self) -> Pool {
        match self {
            Self::Numbers(n) => Pool::Distinct(*n),
            Self::Words(items) => items.pool(),
        }
    }

    /// The name of the item `index`. O(1).
    pub fn name(&self, index: u32) -> Cow<'_, str> {
        match self {
            Self::Numbers(_) => (u64::from(index) + 1).to_string().into(),
            Self::Words(items) => items.values()[index as usize].as_str().into(),
        }
    }

    /// The index of the item called `name`. O(1).
    pub fn index(&self, name: &str) -> Option<u32> {
        match self {
            Self::Numbers(n) => {
                let digits = name.strip_suffix(".0").unwrap_or(name);
                digits.parse::<u32>().ok()?.checked_sub(1).filter(|&index| (index as usize) < *n)
            }
            Self::Words(items) => items.index(name),
        }
    }

    /// The indices of the items called `words`. O(n).
    ///
    /// # Errors
    ///
    /// At the first that is not an item, or that could be any of several equal ones.
    pub fn indices(&self, words: &[String]) -> Result<Vec<u32>> {
        Self::indices_by_place(self.as_ref(), words)
    }

    /// The same, where the places take their names from each of `axes` in turn.
    #[doc(hidden)]
    pub fn indices_by_place(axes: &[Self], words: &[String]) -> Result<Vec<u32>> {
        let index = |(place, (word, names)): (usize, (&String, &Self))| {
            let range = match (names, names.index(word)) {
                (Self::Words(items), Some(index)) if items.is_tied(index) => {
                    return Err(Equal::has_no_rank(quoted(word)));
                }
                (_, Some(index)) => return Ok(index),
                _ if axes.len() > 1 => format!(" of axis {}", place % axes.len() + 1),
                (Self::Numbers(n), None) => format!(" 1 to {n}"),
                (Self::Words(_), None) => String::new(),
            };
            let cause =
                format!("not in the space: {} is not one of the items{range}", quoted(word));
            Err(InputKind::NotFound.because(cause))
        };
        words.iter().zip(axes.iter().cycle()).enumerate().map(index).collect()
    }

    /// How many different items there are.
    pub(super) fn kinds(&self) -> usize {
        match self {
            Self::Numbers(n) => *n,
            Self::Words(items) => items.values().len(),
        }
    }

    /// Whether one name starts another, so that names run together could be read in two ways.
    pub(super) fn overlap(&self) -> bool {
        match self {
            Self::Numbers(n) => *n >= 10,
            Self::Words(items) => {
                let mut words: Vec<&str> = items.values().iter().map(String::as_str).collect();
                words.sort_unstable();
                words.windows(2).any(|pair| pair[1].starts_with(pair[0]))
            }
        }
    }
}

/// How an arrangement is written on one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notation {
    /// A JSON object with these keys, one for each place. An axis whose names are all numbers,
    /// `true`, `false` or `null` has them bare.
    Object(Vec<String>),
    /// The names, with this between them. A name that could be misread is written as a JSON string:
    /// one that is empty, or holds the separator, a quote or a control character, or starts or ends
    /// with space.
    Separated(String),
    /// A JSON array of numbers or strings.
    Json,
}

impl Notation {
    /// The names on `line`, which may be quoted and have space around them. With an empty separator a
    /// bare name is the shortest that its place has in `axes`, or else one character. O(n).
    pub fn split(&self, line: &str, axes: &[Names]) -> Result<Vec<String>> {
        let line = line.trim();
        let (separator, mut rest) = match self {
            Self::Separated(separator) => (separator.as_str(), line),
            Self::Object(keys) => return split_object(line, keys),
            Self::Json => {
                let inside = line.strip_prefix('[').and_then(|line| line.strip_suffix(']'));
                (
                    ",",
                    inside
                        .ok_or_else(|| InputKind::Malformed.because("this is not a JSON array"))?
                        .trim(),
                )
            }
        };
        // Borrowed at first, so that a line past the limit is refused quickly.
        let mut words: Vec<Cow<str>> = Vec::new();
        let mut expected = !rest.is_empty();
        while expected {
            let number = words.len() + 1;
            if number > Pool::MAX_ITEMS {
                return Err(too_many_items(Pool::MAX_ITEMS));
            }
            let refuse =
                |cause: &str| InputKind::Malformed.because(format!("item {number} {cause}"));
            let after;
            if rest.starts_with('"') {
                let mut strings = serde_json::Deserializer::from_str(rest).into_iter();
                let word = strings.next().and_then(Result::ok);
                words.push(word.ok_or_else(|| refuse("opens a quote but is no JSON string"))?);
                after = &rest[strings.byte_offset()..];
            } else {
                let (word, names);
                names = words.len().checked_rem(axes.len()).map(|axis| &axes[axis]);
                (word, after) = rest.split_at(bare_length(rest, separator, names));
                if word.is_empty() {
                    return Err(refuse("is empty; write \"\" if an empty item is meant"));
                }
                words.push(word.trim_end().into());
            }
            expected = !after.is_empty();
            let next = after.strip_prefix(separator).or(after.trim_start().strip_prefix(separator));
            rest = match next {
                None if expected => return Err(refuse("goes on after its closing quote")),
                next => next.unwrap_or_default().trim_start(),
            };
        }
        Ok(words.into_iter().map(Cow::into_owned).collect())
    }

    /// What opens a line, stands between names, and closes the line.
    pub(super) fn punctuation(&self) -> Result<[&str; 3]> {
        match self {
            Self::Json => Ok(["[", ",", "]\n"]),
            Self::Object(_) => Ok(["{", ",", "}\n"]),
            Self::Separated(separator) if separator.contains(['"', '\n', '\r']) => {
                Err(Error::invalid("a separator cannot hold a quote or a line end"))
            }
            Self::Separated(separator) => Ok(["", separator, "\n"]),
        }
    }

    /// Appends an item's `name`, quoted if need be. `run_together` says that bare names of several
    /// characters could be misread.
    pub(super) fn spell(&self, name: &str, run_together: bool, line: &mut String) {
        let bare = match self {
            Self::Json | Self::Object(_) => false,
            Self::Separated(separator) => {
                let end = line.len() + name.len();
                line.extend([name, separator.as_str()]);
                let ends_early = !separator.is_empty()
                    && line[end - name.len()..].find(separator.as_str()) != Some(name.len());
                line.truncate(end - name.len());
                !(ends_early || run_together && name.chars().nth(1).is_some() || is_unclear(name))
            }
        };
        if bare { line.push_str(name) } else { quote(name, line) }
    }
}

/// One list of names serves every place of an arrangement.
impl AsRef<[Names]> for Names {
    fn as_ref(&self) -> &[Names] {
        std::slice::from_ref(self)
    }
}

fn split_object(line: &str, keys: &[String]) -> Result<Vec<String>> {
    let malformed = |cause| InputKind::Malformed.because(format!("not a JSON object: {cause}"));
    let mut fields: BTreeMap<String, &RawValue> = serde_json::from_str(line).map_err(malformed)?;
    let word = |key: &String| match fields.remove(key).map(RawValue::get) {
        Some(json) => Ok(serde_json::from_str(json).unwrap_or_else(|_| json.to_owned())),
        None => Err(InputKind::NotFound.because(format!("the axis {} is missing", quoted(key)))),
    };
    let words = keys.iter().map(word).collect::<Result<_>>()?;
    match fields.keys().next() {
        Some(key) => Err(InputKind::NotFound.because(format!("there is no axis {}", quoted(key)))),
        None => Ok(words),
    }
}

/// Whether `name` is a JSON value that loses nothing when it is read. The version `3.10`, the code
/// `007` and an id of twenty digits would.
pub(super) fn is_json_literal(name: &str) -> bool {
    let mantissa = name.split(['e', 'E']).next().unwrap_or(name);
    let is_padded = mantissa.contains('.') && mantissa.ends_with('0') && !mantissa.ends_with(".0");
    let digits = mantissa.trim_start_matches(['-', '0', '.']).replace('.', "").len();
    let is_short = digits <= if mantissa.contains('.') { 17 } else { 15 };
    let is_number = name.trim() == name && name.parse::<serde_json::Number>().is_ok();
    matches!(name, "true" | "false" | "null") || is_number && is_short && !is_padded
}

fn too_many_items(limit: usize) -> Error {
    Error::Limit(format!("more items than the limit of {limit}"))
}

/// The length of the unquoted name that starts `text`.
fn bare_length(text: &str, separator: &str, names: Option<&Names>) -> usize {
    /// Keeps a line that starts with no name from being searched to its end.
    const LONGEST: usize = 4096;
    if !separator.is_empty() {
        return text.find(separator).unwrap_or(text.len());
    }
    let mut ends = text.char_indices().map(|(at, c)| at + c.len_utf8()).take(LONGEST);
    let known = |&end: &usize| names.is_none_or(|names| names.index(&text[..end]).is_some());
    ends.find(known).unwrap_or(text.len())
}

fn is_unclear(name: &str) -> bool {
    name.is_empty() || name.trim() != name || name.contains('"') || name.contains(is_hidden)
}

/// Whether `c` could steer a terminal, end a line, or be taken for a byte order mark.
fn is_hidden(c: char) -> bool {
    matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}')
        || matches!(printable(c.encode_utf8(&mut [0; 4])), Cow::Owned(_))
}

fn quote(name: &str, line: &mut String) {
    for c in serde_json::Value::from(name).to_string().chars() {
        if is_hidden(c) {
            let _ = write!(line, "\\u{:04x}", u32::from(c));
        } else {
            line.push(c);
        }
    }
}
