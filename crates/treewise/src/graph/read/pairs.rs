//! Names separated by white space.

use super::header::{self, is_number};
use super::{Builder, Weights, error_at, quoted};
use crate::graph::interner::BATCH;
use crate::graph::words::for_each_word;
use crate::{Error, Result};

const ADVICE: &str = "if these are pairs all the same, say --format pairs";

fn is_space(byte: u8) -> bool {
    (byte == b' ') | (byte.wrapping_sub(b'\t') <= b'\r' - b'\t')
}

/// A name may start with `#`, so a comment needs more: `# text` or `##`.
pub(super) fn is_comment(line: &str) -> bool {
    matches!(line.trim_start().as_bytes(), [b'#'] | [b'#', b' ' | b'\t' | b'\r' | b'\n' | b'#', ..])
}

/// Takes names two at a time, wherever the lines end, as `tsort` does.
pub(super) fn read_stream(builder: &mut Builder) -> Result<()> {
    builder.expect_only_kinds(&[])?;
    let (text, mut names, mut last) = (builder.text, Vec::new(), 0..0);
    for_each_word(text.as_bytes(), is_space, |word| {
        last = word.clone();
        add_name(builder, &mut names, &text.as_bytes()[word])
    })?;
    if names.len() % 2 == 1 {
        return Err(error_at(text, last.start, format!("{} has no partner", quoted(&text[last]))));
    }
    flush(builder, &mut names)?;
    builder.ends.retain(|[from, to]| from != to);
    Ok(())
}

/// Takes whole pairs from each line, or a pair and a weight from every line. This is for input
/// that was only guessed to be pairs, and so refuses what looks like any other format.
pub(super) fn read_lines(builder: &mut Builder) -> Result<()> {
    builder.expect_only_kinds(&[])?;
    let text = builder.text;
    let header_end = header_end(text)?;
    let first = first_words(content(&text[header_end..]).next().unwrap_or_default());
    let weighted = matches!(first[..], [_, _, weight] if weight.parse::<f64>().is_ok());

    let (mut names, mut line, mut count, mut comment) = (Vec::new(), 0..0, 0, false);
    let check_line = |start, count: usize| match count {
        0 => Ok(()),
        3 if weighted => Ok(()),
        _ if weighted => Err(error_at(text, start, "expected two names and a weight, as above")),
        _ if count.is_multiple_of(2) => Ok(()),
        1 => Err(error_at(text, start, format!("expected two names, but found one; {ADVICE}"))),
        _ => {
            Err(error_at(text, start, format!("expected pairs, but found {count} names; {ADVICE}")))
        }
    };
    for_each_word(text.as_bytes(), is_space, |word| {
        if line.end == 0 || text.as_bytes()[line.end..word.start].contains(&b'\n') {
            check_line(line.start, count)?;
            (line.start, count, comment) = (word.start, 0, word.start < header_end);
        }
        line.end = word.end;
        comment |= text.as_bytes()[word.start] == b'#' && is_comment(&text[word.start..]);
        if comment {
            return Ok(());
        }
        count += 1;
        let name = &text.as_bytes()[word.clone()];
        if weighted && count == 3 {
            if builder.options.weights == Weights::Usual {
                let weight =
                    text[word].parse().map_err(|cause| error_at(text, line.start, cause))?;
                builder.weigh(builder.ends.len() + names.len() / 2 - 1, weight);
            }
            return Ok(());
        }
        if is_syntax(name) {
            return Err(no_name(text, line.start, &text[word]));
        }
        add_name(builder, &mut names, name)
    })?;
    check_line(line.start, count)?;
    flush(builder, &mut names)?;
    if let Some(name) = builder.names().find(|name| joins_names(name)) {
        return Err(no_name(text, text.find(name).unwrap_or(0), name));
    }
    if !weighted {
        builder.ends.retain(|[from, to]| from != to);
    }
    Ok(())
}

/// The lines that are neither empty nor comments.
pub(super) fn content(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.trim().is_empty() && !is_comment(line))
}

/// Up to four words of `line`, before any comment.
fn first_words(line: &str) -> Vec<&str> {
    line.split_ascii_whitespace().take_while(|word| !is_comment(word)).take(4).collect()
}

/// Where a header such as `source target` ends, or 0 without one. Refuses a first line that may be
/// another header: its words never come again, and are names of columns, or stand above numbers, or
/// are separated by a tab.
fn header_end(text: &str) -> Result<usize> {
    let mut lines = content(text);
    let (Some(line), Some(second)) = (lines.next(), lines.next()) else { return Ok(0) };
    let words = first_words(line);
    let row = words.iter().collect();
    let names = match words[..] {
        [source, target] => [source, target],
        [source, target, _] if header::weight(&row) == Some(2) => [source, target],
        _ => return Ok(0),
    };
    let ends = header::ends(&row);
    let apart = line.contains('\t') || first_words(second).into_iter().all(is_number);
    if ends.is_none() && !(apart && header::could_be_unknown(names)) {
        return Ok(0);
    }
    let start = line.as_ptr().addr() - text.as_ptr().addr();
    let end = start + line.len();
    if content(&text[end..]).flat_map(str::split_ascii_whitespace).any(|word| names.contains(&word))
    {
        return Ok(0);
    }
    let in_order = ends.is_some_and(|ends| ends.columns == [0, 1] && !ends.depends);
    if in_order && names.into_iter().all(header::is_unmistakable) {
        return Ok(end);
    }
    let cause =
        format!("this could be a header or an edge; put `# ` before a header, and {ADVICE}");
    Err(error_at(text, start, cause))
}

fn no_name(text: &str, place: usize, word: &str) -> Error {
    error_at(text, place, format!("{} does not look like a name; {ADVICE}", quoted(word)))
}

/// Whether `word` has an arrow or an unusual space in it. `Vec<T>` and `six>=1.5` are names.
fn joins_names(word: &str) -> bool {
    let has_arrow = || word.contains("->") || !word.contains('<') && !word.contains(">=");
    word.as_bytes().contains(&b'>') && has_arrow()
        || !word.is_ascii() && word.contains(|c: char| c == '→' || c.is_whitespace())
}

/// Whether a word gives away another format: an arrow, a brace, a comment, a list or a
/// drawn tree.
#[inline]
fn is_syntax(word: &[u8]) -> bool {
    match word {
        [.., b':', b':'] => false,
        [.., b',' | b';' | b':' | b'{'] | [b'}' | b'"', ..] | b"%" | b"//" => true,
        [b'-' | b'=' | b'<' | b'>' | b'|' | b'+' | b'\\' | b'`', ..] => {
            word.iter().all(|byte| b"-=<>|+\\`".contains(byte)) && word != b"+"
        }
        // In UTF-8: the arrows from U+2180 and the box drawing from U+2500.
        [0xe2, 0x86 | 0x87 | 0x94, ..] => true,
        _ => false,
    }
}

#[inline]
fn add_name<'a>(builder: &mut Builder, names: &mut Vec<&'a [u8]>, name: &'a [u8]) -> Result<()> {
    names.push(name);
    if names.len() == BATCH { flush(builder, names) } else { Ok(()) }
}

fn flush(builder: &mut Builder, names: &mut Vec<&[u8]>) -> Result<()> {
    let mut numbers = Vec::with_capacity(BATCH);
    builder.interner.numbers(names, &mut numbers);
    builder.ends.extend_from_slice(numbers.as_chunks().0);
    Ok(names.drain(..).try_for_each(|_| builder.meter.tick())?)
}
