//! Makes text printable and short enough to draw, keeping different labels different.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The texts that are too wide, each with the columns that it may take.
#[derive(Default)]
pub struct Overlong(BTreeSet<(usize, String)>);

impl Overlong {
    /// Makes `text` printable, and remembers it if it is wider than `cap`.
    pub fn check(&mut self, text: &mut String, cap: usize) {
        make_printable(text);
        if text.len() > cap && text.width() > cap {
            self.0.insert((cap, text.clone()));
        }
    }

    /// The short form of each. It loses its middle, but for the part that tells it from others.
    pub fn shortened(self) -> HashMap<(usize, String), String> {
        let mut alike: BTreeMap<_, Vec<String>> = BTreeMap::new();
        for (cap, text) in self.0 {
            let short = format!("{}…{}", head(&text, cap / 2), tail(&text, cap / 2));
            alike.entry((cap, short)).or_default().push(text);
        }
        let (mut forms, mut uses) = (HashMap::new(), HashMap::new());
        for ((cap, short), texts) in alike {
            for (index, text) in texts.iter().enumerate() {
                // They are sorted, so the nearest one is next to it.
                let neighbours = [index.wrapping_sub(1), index + 1].map(|at| texts.get(at));
                let fork = neighbours.into_iter().flatten().map(|other| fork(text, other)).max();
                let mut form = fork.map_or_else(|| short.clone(), |fork| around(text, fork, cap));
                let uses = uses.entry(form.clone()).or_insert(0);
                *uses += 1;
                if *uses > 1 {
                    form += &format!(" #{uses}");
                }
                forms.insert((cap, text.clone()), form);
            }
        }
        forms
    }
}

pub fn make_printable(text: &mut String) {
    if !text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        // XML has no way to write these two.
        *text = crate::text::printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    }
}

/// Where `text` first differs from `other`.
fn fork(text: &str, other: &str) -> usize {
    text.floor_char_boundary(text.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count())
}

/// The ends of `text`, and between them its part around `fork`.
fn around(text: &str, fork: usize, cap: usize) -> String {
    let (before, after) = text.split_at(fork);
    let word = tail(before, cap / 4).rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or("");
    let middle = head(&text[fork - word.len()..], cap / 2);
    format!("{}…{middle}…{}", head(text, cap / 4), tail(after, cap / 4))
}

/// The bytes of as many `characters` as take less than `width` columns.
fn bytes_within(characters: impl Iterator<Item = char>, width: usize) -> usize {
    let mut used = 0;
    let kept = characters.take_while(|c| {
        used += c.width().unwrap_or(0).max(1);
        used < width
    });
    kept.map(char::len_utf8).sum()
}

fn head(text: &str, width: usize) -> &str {
    &text[..bytes_within(text.chars(), width)]
}

fn tail(text: &str, width: usize) -> &str {
    &text[text.len() - bytes_within(text.chars().rev(), width)..]
}
