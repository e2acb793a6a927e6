//! Edge lists: names separated by white space.

use foldhash::HashSet;

use super::{Builder, Format, Remedies, Role, Weights, doubt_at, error_at, line_at};
use super::{lists, literals, networkx, quoted, stray};
use crate::graph::First;
use crate::graph::words::for_each_word;
use crate::table::{is_comment, is_number};
use crate::{Error, Result};

const ROLES: [Role; 2] = [Role::Source, Role::Target];

fn is_space(byte: u8) -> bool {
    (byte == b' ') | (byte.wrapping_sub(b'\t') <= b'\r' - b'\t')
}

/// The lines that are neither empty nor comments.
pub(super) fn content(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    text.lines().filter(|line| !line.trim().is_empty() && !is_comment(line))
}

/// The words of `line`, before any comment.
pub(super) fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.split_ascii_whitespace().take_while(|word| !is_comment(word))
}

/// Takes names two at a time, wherever the lines end, as `tsort` does.
pub(super) fn read_stream(builder: &mut Builder) -> Result<()> {
    builder.expect_only_kinds(&[])?;
    let (text, mut count, mut last) = (builder.text, 0, 0..0);
    for_each_word(text.as_bytes(), is_space, |word| {
        (last, count) = (word.clone(), count + 1);
        builder.queue_word(word, ROLES[(count - 1) % 2])
    })?;
    if count % 2 == 1 {
        return Err(error_at(text, last.start, format!("{} has no partner", quoted(&text[last]))));
    }
    builder.flush();
    builder.ends.retain(|[from, to]| from != to);
    Ok(())
}

/// Takes whole pairs from each line, or a pair and a weight from every line. Where the caller says
/// that these are pairs, one may also run across a line end.
pub(super) fn read(builder: &mut Builder) -> Result<()> {
    let text = builder.text;
    let first = content(text).next().unwrap_or_default();
    if networkx::has_attributes(first) {
        return networkx::read_edge_list(builder);
    } else if lists::has_arrow(first) {
        return lists::read(builder);
    } else if builder.format == Format::Go {
        builder.first = First::Target;
    }
    builder.expect_only_kinds(&[])?;
    let is_weighted = |line: &str| matches!(words(line).take(4).collect::<Vec<_>>()[..], [_, _, weight] if is_number(weight));
    let (weighted, told) = (is_weighted(first), builder.was_told());
    let (mut line, mut count, mut comment, mut names, mut widest) = (0..0, 0, false, 0, 0);
    let check_line = |line: &str, start, count: usize| match count {
        0 => Ok(()),
        3 if weighted => Ok(()),
        _ if weighted => Err(error_at(text, start, "expected two names and a weight, as above")),
        _ if count.is_multiple_of(2) || told && !is_weighted(line) => Ok(()),
        _ => Err(odd_line(text, start, count)),
    };
    for_each_word(text.as_bytes(), is_space, |word| {
        let starts_line = match &text.as_bytes()[line.end..word.start] {
            _ if line.end == 0 => true,
            [gap] => *gap == b'\n',
            gap => gap.contains(&b'\n'),
        };
        if starts_line {
            if count != 2 + usize::from(weighted) {
                check_line(&text[line.clone()], line.start, count)?;
                widest = widest.max(count);
            }
            (line.start, count, comment) = (word.start, 0, false);
        }
        line.end = word.end;
        comment |= text.as_bytes()[word.start] == b'#' && is_comment(&text[word.start..]);
        if comment {
            return Ok(());
        }
        count += 1;
        if weighted && count == 3 {
            if builder.options.weights == Weights::Usual {
                let weight =
                    text[word].parse().map_err(|e: Error| e.on_line(line_at(text, line.start)))?;
                builder.weigh(builder.edge_count() - 1, weight);
            }
            return Ok(());
        }
        names += 1;
        builder.queue_word(word, ROLES[(names - 1) % 2])
    })
    .and_then(|()| check_line(&text[line.clone()], line.start, count))
    // Syntax among the names says more than a line of the wrong length.
    .or_else(|error| check_names(builder).and(Err(error)))?;
    check_names(builder)?;
    if names % 2 == 1 {
        return Err(error_at(text, line.start, "the last name has no partner"));
    }
    if !told && !weighted && widest.max(count) > 2 {
        stray::check_wide_lines(text)?;
    }
    if told || builder.counted { Ok(()) } else { stray::check_ends(text) }
}

/// Why the line at `start`, which has an odd `count` of names, is refused.
fn odd_line(text: &str, start: usize, count: usize) -> Error {
    let found = match count {
        1 => "two names, but found one".into(),
        _ => format!("pairs, but found {count} names"),
    };
    let error = error_at(text, start, format!("expected {found}"));
    if stray::could_be_adjacency(text) {
        error.or_format("if each line is a node and its neighbors", "adjacency")
    } else if content(&text[..start]).next().is_none()
        && content(text).skip(1).take(3).any(|line| words(line).nth(1).is_some())
    {
        error.or_skip("if this is a title or count", line_at(text, start))
    } else {
        error
    }
}

/// Refuses names that give away another format.
fn check_names(builder: &mut Builder) -> Result<()> {
    let (text, told) = (builder.text, builder.was_told());
    let is_plain = |name: &&str| name.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let unusual: Vec<_> = builder.names().filter(|name| !is_plain(name)).collect();
    let suspect = |name: &&&str| joins_names(name) || is_syntax(name);
    let mut suspects: Vec<String> =
        unusual.iter().filter(suspect).map(|&name| name.into()).collect();
    let has_hash = unusual.iter().any(|name| name.starts_with('#'));
    if told && !suspects.is_empty() {
        let names: HashSet<_> = builder.names().collect();
        let hides_name = |name: &str| {
            let bare = name.trim_matches([',', ';', ':', '"']);
            bare != name && names.contains(bare)
        };
        suspects
            .retain(|name| joins_names(name) || hides_name(name) || literals::is_unbalanced(name));
    }
    if let Some(name) = suspects.first() {
        let word = content(text).flat_map(words).find(|word| word == name).unwrap_or(text);
        let cause = format!("{} does not look like a name", quoted(name));
        return Err(error_at(text, super::start_of(text, word), cause));
    }
    let is_target = |line: &str| words(line).skip(1).any(|word| word.starts_with('#'));
    if has_hash && !told && !content(text).any(is_target) {
        let line = content(text).find(|line| line.trim_start().starts_with('#')).unwrap_or(text);
        let cause = "this could be a comment or an edge; start a comment with `# `";
        return Err(doubt_at(text, super::start_of(text, line), cause)
            .or_format("if it is an edge", "pairs"));
    }
    Ok(())
}

/// Whether `word` has an arrow or an unusual space in it. `Vec<T>` and `six>=1.5` are names.
fn joins_names(word: &str) -> bool {
    let has_arrow = || word.contains("->") || !word.contains('<') && !word.contains(">=");
    word.as_bytes().contains(&b'>') && has_arrow()
        || !word.is_ascii() && word.contains(|c: char| c == '→' || c.is_whitespace())
}

/// Whether a word is part of an arrow, a comment, a list, a tuple or a drawn tree.
fn is_syntax(word: &str) -> bool {
    match word.as_bytes() {
        [.., b':', b':'] => false,
        [.., b',' | b';' | b':' | b'{'] | [b'}' | b'"' | b'%', ..] | b"//" => true,
        bytes @ [b'-' | b'=' | b'<' | b'>' | b'|' | b'+' | b'\\' | b'`', ..] => {
            bytes.iter().all(|byte| b"-=<>|+\\`".contains(byte)) && bytes != b"+"
        }
        // In UTF-8: the arrows from U+2180 and the box drawing from U+2500.
        [0xe2, 0x86 | 0x87 | 0x94, ..] => true,
        _ => literals::is_unbalanced(word),
    }
}
