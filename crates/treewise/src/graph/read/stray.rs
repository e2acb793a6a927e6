//! Lines that would pass for pairs, but may be something else. Without a header, nothing proves a
//! title, so these are refused. Only the shape of words counts, never their meaning.

use foldhash::HashSet;

use super::pairs::{content, words};
use super::{Remedies, columns, doubt_at, line_at, start_of};
use crate::table::{Separator, Table, is_number, title_rows};
use crate::{Result, Setting};

/// How many lines show what the names of a file look like.
const SAMPLE_LINES: usize = 50;

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Number,
    Lowercase,
    Capitalised,
    /// Letters, and the mark that ends a sentence.
    Closing,
    /// Like `lib2` or `a.c`.
    Code,
}

fn shape(word: &str) -> Shape {
    let letters = word.trim_end_matches(['.', '!', '?']);
    match letters.trim_end_matches("'s") {
        _ if is_number(word) => Shape::Number,
        bare if bare.is_empty() || !bare.chars().all(char::is_alphabetic) => Shape::Code,
        _ if letters.len() < word.len() => Shape::Closing,
        _ if word.starts_with(char::is_uppercase) => Shape::Capitalised,
        _ => Shape::Lowercase,
    }
}

/// Refuses a first or last line that stands out from the others, if none of its words comes again.
pub(super) fn check_ends(text: &str) -> Result<()> {
    let mut lines = content(text);
    let (Some(first), Some(last)) = (lines.next(), lines.next_back()) else { return Ok(()) };
    let (first_start, last_start) = (start_of(text, first), start_of(text, last));
    let (below, above) = (&text[first_start + first.len()..], &text[..last_start]);
    let is_set_apart = || {
        let top = Table::bare(text, Separator::Spaces).sample();
        title_rows(text, &top) > 0
            && words(first).all(|word| shape(word) != Shape::Code && !is_number(word))
    };
    let could_head_columns = || {
        columns::ends(words(first).take(3)).is_some()
            || first.contains('\t') && !words(first).any(is_number)
    };
    let what = match () {
        _ if could_head_columns() => "header",
        _ if stands_out(first, below) || is_set_apart() => "title",
        _ => "",
    };
    if !what.is_empty() && !comes_again(first, below) {
        let error = doubt_at(text, first_start, format!("this could be a {what} or an edge"));
        let error = error.or_skip("to leave it out", line_at(text, first_start));
        return Err(error.or_format("if it is an edge", "pairs"));
    }
    let is_lowercase = words(last).all(|word| shape(word) == Shape::Lowercase);
    if lines.next().is_some()
        && !is_lowercase
        && stands_out(last, above)
        && !comes_again(last, above)
    {
        let cause = "this could be a note or an edge; put `# ` before a note";
        return Err(doubt_at(text, last_start, cause).or_format("if it is an edge", "pairs"));
    }
    // `main.o:main.c util.h` is a rule of make.
    let colons =
        |line| words(line).map(|word| word.matches(':').count()).take(2).collect::<Vec<_>>();
    if content(text).take(SAMPLE_LINES).all(|line| colons(line) == [1, 0]) {
        let error = doubt_at(text, first_start, "this could be pairs or rules of make");
        return Err(error
            .or_format("if a colon ends a target", "make")
            .or_format("if not", "pairs"));
    }
    Ok(())
}

/// Whether `line` is written in words, and unlike the `others`.
fn stands_out(line: &str, others: &str) -> bool {
    let sample = || content(others).take(SAMPLE_LINES);
    let usual: Vec<_> = sample().flat_map(|line| words(line).take(2)).map(shape).collect();
    let own: Vec<_> = words(line).take(SAMPLE_LINES).map(shape).collect();
    let width = |line| words(line).count();
    let is_new = |shape: &Shape| match shape {
        _ if usual.contains(shape) => false,
        // Among a few file names, two plain words are nothing special.
        Shape::Lowercase => usual.len() > 6 || usual.iter().all(|&shape| shape == Shape::Number),
        _ => true,
    };
    let names = if own.len() == 3 { &own[..2] } else { &own };
    !own.contains(&Shape::Code)
        && own.iter().any(|&shape| shape != Shape::Number)
        && (names.iter().any(is_new) || sample().map(width).max() < Some(width(line)))
}

/// Whether a word of `line`, other than a number, is among those of the `others`.
fn comes_again(line: &str, others: &str) -> bool {
    let own: Vec<_> = words(line).filter(|word| !is_number(word)).take(SAMPLE_LINES).collect();
    content(others).flat_map(words).any(|word| own.contains(&word))
}

/// Refuses lines of several pairs that are more likely edges with further columns, or adjacency
/// lists.
pub(super) fn check_wide_lines(text: &str) -> Result<()> {
    let lines = || content(text);
    let wide = lines().find(|line| words(line).nth(2).is_some()).unwrap_or(text);
    let place = start_of(text, wide);
    if lines().nth(1).is_some() && has_line_for_each_name(text) {
        let error = doubt_at(text, place, "this could be pairs, or a node and its neighbors");
        return Err(error.or_format("for pairs", "pairs").or_format("for neighbors", "adjacency"));
    }
    let numbers: Vec<_> = words(wide).take(4).map(is_number).collect();
    let width = words(wide).count();
    let is_even = lines().nth(1).is_some() && lines().all(|line| words(line).count() == width);
    if is_even || matches!(numbers[..], [false, false, true, _]) {
        let ends = Setting::List(vec!["1".into(), "2".into()]);
        let error =
            doubt_at(text, place, "this could be several pairs, or one edge with more columns");
        return Err(error.remedy("for one edge", "columns", ends).or_format("for pairs", "pairs"));
    }
    Ok(())
}

/// The first word of each line, if no two are the same.
fn distinct_heads(text: &str) -> Option<HashSet<&str>> {
    let mut heads = HashSet::default();
    content(text)
        .filter_map(|line| words(line).next())
        .all(|head| heads.insert(head))
        .then_some(heads)
}

fn has_line_for_each_name(text: &str) -> bool {
    distinct_heads(text)
        .is_some_and(|heads| content(text).flat_map(words).all(|word| heads.contains(word)))
}

/// Whether the lines could each be a node and its neighbors: they differ in length, and the first
/// is linked to the others.
pub(super) fn could_be_adjacency(text: &str) -> bool {
    let first = content(text).next().unwrap_or(text);
    let below = &text[start_of(text, first) + first.len()..];

    let is_named = || {
        words(first).next().is_some_and(|head| {
            content(below).flat_map(|line| words(line).skip(1)).any(|word| word == head)
        })
    };
    let width = words(first).count();
    content(below).any(|line| words(line).count() != width)
        && distinct_heads(text).is_some_and(|heads| {
            words(first).skip(1).any(|word| heads.contains(word)) || is_named()
        })
}
