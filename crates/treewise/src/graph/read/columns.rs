//! What the names of columns and edge attributes mean, in every format and in Python.

use super::Weights;
use crate::table::is_number;
use crate::text::quoted;
use crate::{Error, InputKind, Result, Setting};

const SOURCES: &str = "source from src origin start u node1 vertex1 parent before predecessor tail \
    caller importer upstream dependent";
const TARGETS: &str = "target to dst dest destination tgt end v node2 vertex2 child after successor \
    head callee imported downstream";
/// What a row is about, where another column lists what it needs.
const SUBJECTS: &str = "task activity package pkg module job file name node id";
const DEPENDENCIES: &str = "dependson dependency dependencies depends requires needs imports \
    prerequisite prerequisites predecessors immediatepredecessors immediatepredecessor deps dep \
    blockedby";
/// Words in the name of a further column that may hold edges too.
const RELATIONS: &str = "successor successors predecessor blocks dependents target targets";
/// The most telling first.
const WEIGHTS: &str =
    "weight cost length distance dist len w meters metres km miles duration time minutes value";
const DURATIONS: &str = "duration days weeks hours minutes seconds time";
const IDENTIFIERS: &str = "id key index osmid gid fid uid uuid objectid unnamed";

fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

/// The columns that hold the two ends of an edge.
#[derive(Clone, Copy, Debug)]
pub struct Ends {
    /// The source, then the target.
    pub columns: [usize; 2],
    /// Whether the header says that the first depends on the second.
    pub depends: bool,
}

/// The ends of edges, if a header with these `names` has them.
pub fn ends<'a>(names: impl IntoIterator<Item = &'a str>) -> Option<Ends> {
    let stems: Vec<_> = names.into_iter().map(stem).collect();
    let find = |list: &str| list.split(' ').find_map(|name| stems.iter().position(|s| s == name));
    let needed = find(DEPENDENCIES).or_else(|| stems.iter().position(|s| lists_dependencies(s)));
    let depending = |subject, needed| Some(Ends { columns: [subject, needed], depends: true });
    let (source, target, subject) = (find(SOURCES), find(TARGETS), find(SUBJECTS));
    // In a schedule, `start` and `end` are times.
    let source = source.filter(|&at| stems[at] != "start" || subject.zip(needed).is_none());
    match (source, target, needed) {
        (Some(source), Some(target), _) => Some(Ends { columns: [source, target], depends: false }),
        (_, _, Some(needed)) if find("start").is_some() => depending(subject.or(source)?, needed),
        (_, _, Some(needed)) => depending(source.or(target).or(subject)?, needed),
        (Some(needed), None, None) if stems[needed] == "predecessor" => depending(subject?, needed),
        _ => None,
    }
}

/// Whether `name` heads dependencies: `needs`, `Depends on 2`.
pub fn lists_dependencies(name: &str) -> bool {
    has(DEPENDENCIES, stem(name).trim_end_matches(|c: char| c.is_ascii_digit()))
}

/// Whether a column called `name`, if its cells name nodes, most likely holds further edges.
pub(super) fn may_hold_edges(name: &str, target: &str) -> bool {
    let bare = |text: &str| text.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
    bare(&stem(name)) == bare(&stem(target))
        || words(name).any(|word| has(DEPENDENCIES, &bare(&word)) || has(RELATIONS, &bare(&word)))
}

/// Whether `name` may head what a row is about.
pub(super) fn is_subject(name: &str) -> bool {
    has(SUBJECTS, &stem(name)) || is_identifier(name) && !name.is_empty()
}

/// Whether the column of an end is called what hardly any edge's node is.
pub(super) fn is_unmistakable(name: &str) -> bool {
    has("source target from to", &stem(name))
}

/// The column of weights: `length`, `Length (m)`, `length_m` and the like.
pub fn weight<'a>(names: impl IntoIterator<Item = &'a str>) -> Option<usize> {
    first_of(WEIGHTS, names)
}

/// The column of a task's duration.
pub(super) fn duration<'a>(names: impl IntoIterator<Item = &'a str>) -> Option<usize> {
    first_of(DURATIONS, names)
}

fn first_of<'a>(list: &str, names: impl IntoIterator<Item = &'a str>) -> Option<usize> {
    let names: Vec<_> = names.into_iter().collect();
    let exact = |word| names.iter().position(|name| name.eq_ignore_ascii_case(word));
    let within = |word| names.iter().position(|name| words(name).any(|own| own == word));
    list.split(' ').find_map(|word| exact(word).or_else(|| within(word)))
}

/// Which of the edges' attributes holds their weights, if any does. `first_values` gives a value of
/// each, and is only called if no name settles it.
///
/// # Errors
/// If a named one is missing, or if an attribute with an unknown name holds numbers.
pub fn choose_weight(
    names: &[&str],
    weights: &Weights,
    first_values: impl FnOnce() -> Result<Vec<String>>,
) -> Result<Option<usize>> {
    let column = match weights {
        Weights::Ignored => return Ok(None),
        Weights::Named(name) => return named(names, name).map(Some),
        Weights::Usual => weight(names.iter().copied()),
    };
    if let Some(column) = column {
        return named(names, names[column]).map(Some);
    }
    if names.iter().all(|name| is_identifier(name)) {
        return Ok(None);
    }
    let is_amount = |value: &str| is_number(without_unit(value).0);
    let mut columns = names.iter().zip(first_values()?);
    match columns.find(|(name, value)| is_amount(value) && !is_identifier(name)) {
        Some((name, _)) => Err(may_be_weights(name)),
        None => Ok(None),
    }
}

/// Why numbers under an unknown `name` are neither taken nor left aside.
pub(super) fn may_be_weights(name: &str) -> Error {
    InputKind::Ambiguous
        .because(format!("{} has numbers that may be weights", quoted(name)))
        .remedy("if they are", "weight", Setting::Text(name.into()))
        .remedy("to count edges", "unweighted", Setting::On)
}

/// The one column called `name`, in any letter case unless that leaves several.
pub(super) fn named(names: &[&str], name: &str) -> Result<usize> {
    let all = |same: fn(&str, &str) -> bool| -> Vec<_> {
        (0..names.len()).filter(|&column| same(names[column], name)).collect()
    };
    match (&all(|a, b| a == b)[..], &all(|a, b| a.to_lowercase() == b.to_lowercase())[..]) {
        (&[column], _) | (_, &[column]) => Ok(column),
        (_, []) => {
            let known = names.iter().filter(|name| !name.is_empty()).take(30);
            let known: Vec<_> = known.map(|name| quoted(name)).collect();
            let rest = if known.is_empty() { "nor any other" } else { "only " };
            let (name, known) = (quoted(name), known.join(", "));
            let cause = format!("there is no column or attribute {name}, {rest}{known}");
            Err(InputKind::NotFound.because(cause))
        }
        _ => Err(InputKind::Ambiguous
            .because(format!("two columns are called {}; rename one", quoted(name)))),
    }
}

/// `5 km` as `5`, and `km` with its space.
pub(super) fn without_unit(cell: &str) -> (&str, &str) {
    let number = cell.trim_end_matches(char::is_alphabetic);
    match number.trim_end().ends_with(|c: char| c.is_ascii_digit()) {
        true => (number.trim_end(), &cell[number.trim_end().len()..]),
        false => (cell, ""),
    }
}

/// Whether a column of numbers only tells rows apart.
fn is_identifier(name: &str) -> bool {
    name.ends_with("Id")
        || name.ends_with("ID")
        || words(name).next().is_none()
        || words(name).any(|word| has(IDENTIFIERS, &word))
}

fn words(name: &str) -> impl Iterator<Item = String> {
    name.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
}

/// `From Node ID` becomes `from`.
pub(super) fn stem(name: &str) -> String {
    let mut stem: String = name.chars().take(80).filter(|c| c.is_alphanumeric()).collect();
    stem.make_ascii_lowercase();
    for suffix in ["id", "name", "node", "vertex", "state", "task", "module", "package", "file"] {
        if stem.len() > suffix.len() && stem.ends_with(suffix) {
            stem.truncate(stem.len() - suffix.len());
        }
    }
    stem
}
