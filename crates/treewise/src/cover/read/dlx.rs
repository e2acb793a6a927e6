//! The text that Knuth's DLX and SSXCC programs read. Names and colours may be longer than there.

use hashbrown::HashMap;

use super::TextProblem;
use crate::cover::{Matrix, Problem};
use crate::text::{numbered_lines, quoted};
use crate::{Error, InputKind, Result};

/// As C's `isspace`.
fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t'..='\r')
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_space).filter(|word| !word.is_empty())
}

pub fn read(text: &str) -> Result<TextProblem> {
    let lines =
        numbered_lines(text).map(|(number, line)| (number, line.trim_start_matches(is_space)));
    let mut lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('|'));
    let Some((number, items)) = lines.next() else {
        return Err(InputKind::Malformed.because("there is no line of items"));
    };
    let mut problem = read_items(items).map_err(|error| error.on_line(number))?;
    let (mut colours, mut entries) = (HashMap::new(), Vec::new());
    for (line_number, line) in lines {
        entries.clear();
        let mut add = || {
            for word in words(line) {
                Matrix::check_size(0, 0, entries.len())?;
                let (name, colour) = match word.split_once(':') {
                    None => (word, None),
                    Some(("", _) | (_, "")) => {
                        let cause = format!("{} is neither ITEM nor ITEM:COLOUR", quoted(word));
                        return Err(InputKind::Malformed.because(cause));
                    }
                    Some((name, colour)) => {
                        let number = || problem.colour_number(colour.into());
                        (name, Some(*colours.entry(colour).or_insert_with(number)))
                    }
                };
                let Some(item) = problem.number_of(name) else {
                    let cause = format!("{} is not among the items of line {number}", quoted(name));
                    return Err(InputKind::NotFound.because(cause));
                };
                entries.push((item, colour));
            }
            problem.push(String::new(), &entries)
        };
        add().map_err(|error| error.on_line(line_number))?;
    }
    Ok(problem)
}

fn read_items(line: &str) -> Result<TextProblem> {
    let mut bars = line.match_indices('|').filter(|&(at, _)| line[..at].ends_with(is_space));
    let (primary, secondary) =
        bars.next().map_or((line, ""), |(at, _)| (&line[..at], &line[at + 1..]));
    if bars.next().is_some() {
        return Err(InputKind::Malformed.because("the line of items has | twice"));
    }
    if let Some(name) =
        words(primary).chain(words(secondary)).find(|name| name.contains([':', '|']))
    {
        return Err(bad_name(name));
    }
    Problem::with_colours(words(primary).map(String::from), words(secondary).map(String::from))
}

fn bad_name(name: &str) -> Error {
    let is_bounds = |text: &str| text.split(':').all(|bound| bound.parse::<u32>().is_ok());
    match name.split_once('|') {
        Some((bounds, _)) if is_bounds(bounds) => InputKind::Unsupported.because(format!(
            "{} gives an item a multiplicity, but a primary item is covered exactly once",
            quoted(name)
        )),
        _ => InputKind::Malformed.because(format!("the item name {} holds : or |", quoted(name))),
    }
}
