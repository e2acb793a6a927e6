//! Names separated by white space.

use super::{Builder, Weights, error_at, quoted};
use crate::Result;
use crate::graph::interner::BATCH;
use crate::graph::words::for_each_word;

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
    let first = text.lines().find(|line| !line.trim().is_empty() && !is_comment(line));
    let first: Vec<_> = first.unwrap_or_default().split_ascii_whitespace().take(4).collect();
    let weighted = matches!(first[..], [_, _, weight] if weight.parse::<f64>().is_ok());

    let mut arrows = memchr::memmem::find_iter(text.as_bytes(), "->").peekable();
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
            comment = text.as_bytes()[word.start] == b'#' && is_comment(&text[word.start..]);
            (line.start, count) = (word.start, 0);
        }
        line.end = word.end;
        let has_arrow =
            std::iter::from_fn(|| arrows.next_if(|&place| place < word.end)).count() > 0;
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
        if is_syntax(name) || has_arrow {
            let cause = format!("{} does not look like a name; {ADVICE}", quoted(&text[word]));
            return Err(error_at(text, line.start, cause));
        }
        add_name(builder, &mut names, name)
    })?;
    check_line(line.start, count)?;
    flush(builder, &mut names)?;
    if !weighted {
        builder.ends.retain(|[from, to]| from != to);
    }
    Ok(())
}

/// Whether a word gives away another format: an arrow, a brace, a list or a drawn tree.
#[inline]
fn is_syntax(word: &[u8]) -> bool {
    match word {
        [.., b':', b':'] => false,
        [.., b',' | b';' | b':' | b'{'] | [b'}' | b'"', ..] => true,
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
