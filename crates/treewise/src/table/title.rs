//! The one detector of titles. It goes by shape, and knows no words.

use super::{Row, is_comment};

/// How many of the leading `rows` of `text` are shaped like a title above the others: comments,
/// rows with fewer cells than the table is wide, and whatever stands above the only empty row.
///
/// Shape alone proves a title only above a header. Without one, the caller decides whether such a
/// row could be data, and refuses it if so.
pub fn title_rows(text: &str, rows: &[Row]) -> usize {
    let is_apart =
        |pair: &[Row]| text[pair[0].span.end..pair[1].span.start].matches('\n').count() > 1;
    let mut gaps = (1..).zip(rows.windows(2)).filter(|(_, pair)| is_apart(pair));
    let above_gap = match (gaps.next(), gaps.next()) {
        (Some((above, _)), None) if 2 * above < rows.len() => above,
        _ => 0,
    };
    let is_note = |row: &Row| is_comment(&text[row.span.clone()]) && &row[0] != "#";
    let below = || rows[above_gap..].iter();
    let mut widths: Vec<_> = below().filter(|row| !is_note(row)).map(Row::filled).collect();
    widths.sort_unstable();
    // The commonest width of two or more, so that neither a wordy title nor a stray row sets it.
    let runs = widths.chunk_by(|a, b| a == b);
    let usual = runs.max_by_key(|run| (run[0] > 1, run.len())).map_or(0, |run| run[0]);
    // A header may leave its corner empty.
    let is_narrow = |row: &Row| row.width() < usual || row.filled() + 1 < usual;
    above_gap + below().take_while(|row| is_note(row) || is_narrow(row)).count()
}

/// Whether a line of these `words` is a title above bare values, such as the tiles of a board.
///
/// Width cannot tell there: `Puzzle number 1` is as wide as a row of three. A title starts like
/// text, with letters other than the `signs` that stand for values, and is not mostly values. So a
/// damaged row is not taken for one.
pub fn is_title_of_values<'a>(
    words: impl Iterator<Item = &'a str> + Clone,
    signs: &str,
    is_value: impl Fn(&str) -> bool,
) -> bool {
    const MAX_WORDS: usize = 1000;
    let is_text = |word: &&str| {
        let start = || word.chars().take(MAX_WORDS);
        let letters = start().filter(|&c| c.is_alphabetic() && !signs.contains(c)).count();
        letters >= start().filter(|c| c.is_numeric()).count().max(1)
    };
    let words = words.take(MAX_WORDS);
    words.clone().take(2).any(|word| is_text(&word))
        && words.clone().filter(|word| is_value(word)).count()
            <= words.filter(is_text).count().max(2)
}
