//! Lines in well-known text.

use super::Position;
use crate::text::quoted;
use crate::{InputKind, Result};

/// The positions of a `LINESTRING`, or of a `MULTILINESTRING` whose parts follow each other. Heights,
/// measures and a leading `SRID=…;` are passed over. An empty line has no positions.
pub(super) fn line(text: &str) -> Result<Vec<Position>> {
    let refuse =
        |why: &str| InputKind::Malformed.because(format!("the geometry {} {why}", quoted(text)));
    let whole = text.split_once(';').map_or(text, |(_, rest)| rest).trim();
    let (kind, body) = whole.split_at(whole.find('(').unwrap_or(whole.len()));
    let kind = kind.to_ascii_uppercase();
    if !kind.strip_prefix("MULTI").unwrap_or(&kind).starts_with("LINESTRING") {
        return Err(refuse("is not a LINESTRING in well-known text"));
    }
    if body.is_empty() && kind.ends_with("EMPTY") {
        return Ok(Vec::new());
    }
    if !body.ends_with(')') || body.matches('(').count() != body.matches(')').count() {
        return Err(refuse("is cut short"));
    }
    let mut positions = Vec::new();
    for point in body.split(',').map(str::trim_start) {
        let mut numbers = point.trim_matches(['(', ')', ' ']).split_whitespace().map(coordinate);
        let (Some(Some(x)), Some(Some(y))) = (numbers.next(), numbers.next()) else {
            return Err(refuse("has a point that is not two numbers"));
        };
        match positions.last() {
            Some(&last) if point.starts_with('(') && last != [x, y] => {
                return Err(refuse("has parts that do not join"));
            }
            Some(_) if point.starts_with('(') => {}
            _ => positions.push([x, y]),
        }
    }
    if positions.len() < 2 { Err(refuse("has only one point")) } else { Ok(positions) }
}

pub(super) fn coordinate(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|&number| is_coordinate(number))
}

/// Whether `number` is small enough for distances to stay finite, and exact to the thousandth.
pub(super) fn is_coordinate(number: f64) -> bool {
    number.abs() < 1e12
}
