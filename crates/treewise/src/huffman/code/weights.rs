//! Lists of weights, as people type them and as spreadsheets save them.

use std::borrow::Cow;

use super::prefix::{MAX_SYMBOLS, check_symbols};
use super::table::{self, SEPARATORS, Weighted, has_digit, is_separator};
use super::{Decimal, Symbol};
use crate::table::{Separator, Table, text_of};
use crate::text::quoted;
use crate::{Error, Result};

const JOINERS: [char; 3] = ['=', ':', '：'];

/// The symbols and weights in a text file, in its order. O(n). It may hold:
///
/// - numbers, such as `5,29,7`, whose symbols are named 1, 2, 3, …;
/// - pairs, such as `a=0.1, b=0.7`, or a JSON object;
/// - a table with a symbol and its weight in each row, separated by tabs, semicolons, commas, bars
///   or spaces, with or without a title and a header; or the same in two rows.
///
/// # Errors
/// If the file is none of these, a weight is negative or ambiguous, or there are too many.
pub fn parse_weights(file: &[u8]) -> Result<Weighted> {
    let text = text_of(file)?;
    let text = if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text
    };
    let unbracketed = [('[', ']'), ('{', '}')]
        .into_iter()
        .find_map(|(open, close)| text.trim().strip_prefix(open)?.strip_suffix(close));
    let text = unbracketed.unwrap_or(&text);
    let is_blank = |line: &str| line.chars().all(|c| is_separator(c) || c == '"');
    let Some(last) = text.lines().rfind(|line| !is_blank(line)) else {
        return Err(Error::invalid("there are no weights here"));
    };
    let after_joiner = last.rsplit_once(JOINERS).map(|(_, rest)| rest.trim_start());
    if after_joiner
        .is_some_and(|rest| !rest.starts_with(SEPARATORS) && !rest.trim_end().contains(['\t', '|']))
    {
        return pairs(text);
    }
    // A separator stands between two cells of the last row. The symbol `;` does not.
    let splits = |&separator: &char| {
        last.split(separator).filter(|cell| !matches!(*cell, "" | "\"")).nth(1).is_some()
    };
    let separator = ['\t', ';', '|', ','].into_iter().find(splits);
    let is_ruled = text.contains("--") && Table::detect(text).separator() == Separator::Ruled;
    let plain = separator.map_or(Separator::Spaces, |mark| Separator::Byte(mark as u8));
    table::read(text, if is_ruled { Separator::Ruled } else { plain })
}

fn pairs(text: &str) -> Result<Weighted> {
    // A name can be a joiner too.
    check_symbols(text.matches(JOINERS).take(2 * MAX_SYMBOLS + 2).count() / 2)?;
    let mut weighted = vec![];
    for (line, number) in text.lines().zip(1..) {
        let is_title = line.trim().len() > 1 && !has_digit(line) && !line.contains('=');
        let mut rest = if weighted.is_empty() && is_title { "" } else { line };
        while !rest.chars().all(is_separator) {
            let (symbol, weight) =
                pair(&mut rest).map_err(|cause| table::on_line(number, cause))?;
            weighted.push((symbol, weight));
            check_symbols(weighted.len())?;
        }
    }
    Ok(weighted)
}

/// Takes `name=weight` and the separator after it from the front of `rest`.
fn pair(rest: &mut &str) -> Result<(Symbol, Decimal)> {
    let no_weight = |name: &str| {
        Error::invalid(format!("{} is not of the form symbol=weight", quoted(name.trim())))
    };
    let trimmed = rest.trim_start();
    let mut strings = serde_json::Deserializer::from_str(trimmed).into_iter::<String>();
    let (name, after) = if trimmed.starts_with('"')
        && let Some(Ok(name)) = strings.next()
    {
        (Cow::Owned(name), trimmed[strings.byte_offset()..].trim_start())
    } else {
        // The first character is part of the name whatever it is, as in `==3` or `,=3`.
        let joiner = rest.match_indices(JOINERS).map(|(at, _)| at).find(|&at| at > 0);
        let (name, after) = rest.split_at(joiner.ok_or_else(|| no_weight(rest))?);
        let name = if name.trim().is_empty() { name } else { name.trim() };
        let unquoted = name.strip_prefix('\'').and_then(|name| name.strip_suffix('\''));
        match name.split_once(SEPARATORS) {
            Some((first, _)) if unquoted.is_none() && name.chars().count() > 1 => {
                return Err(no_weight(first));
            }
            _ => (unquoted.unwrap_or(name).into(), after),
        }
    };
    let after = after.strip_prefix(JOINERS).ok_or_else(|| no_weight(&name))?.trim_start();
    let (weight, after) = after.split_once(is_separator).unwrap_or((after, ""));
    let spaced =
        after.trim_start().strip_prefix(SEPARATORS).filter(|next| !next.starts_with(JOINERS));
    *rest = spaced.unwrap_or(after);
    Ok((name.as_ref().into(), weight.trim_matches('"').parse()?))
}
