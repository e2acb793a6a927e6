//! Finds the two-way streets that an export lists once in each direction.

use super::{Listing, Position};
use crate::graph::Edge;
use crate::graph::postman::Way;
use crate::{InputKind, Result};

/// A listing is compared with only this many others between the same two nodes.
const CANDIDATES: usize = 64;

/// Pairs of two-way edges with opposite ends, the same length and, where drawn, the same `line`.
pub(super) fn find<'a>(
    listing: &Listing,
    ways: &[Way],
    line: impl Fn(usize) -> Option<&'a [Position]>,
) -> Result<Vec<[usize; 2]>> {
    let (graph, ends) = (&listing.graph, listing.graph.ends());
    let key = |edge: usize| (ends[edge][0].min(ends[edge][1]), ends[edge][0].max(ends[edge][1]));
    let units = |edge: usize| graph.units(edge as Edge);
    // Loops come last, when it is known whether this export lists streets twice.
    let mut edges: Vec<usize> = (0..ends.len()).filter(|&edge| ways[edge] == Way::Both).collect();
    edges.sort_by_key(|&edge| (ends[edge][0] == ends[edge][1], key(edge), units(edge)));

    let (mut twins, mut uneven) = (Vec::new(), Vec::new());
    for between in edges.chunk_by(|&a, &b| key(a) == key(b)) {
        let may_be_twins = key(between[0]).0 != key(between[0]).1 || !twins.is_empty();
        let is_same_line = |a, b| line(a).zip(line(b)).map(|(a, b)| a.iter().eq(b.iter().rev()));
        let is_opposite = |a: usize, b: usize| {
            ends[a][0] == ends[b][1] && is_same_line(a, b).unwrap_or(may_be_twins)
        };
        // The same pieces, added up in the other order, differ in the last digits.
        let is_as_long = |a, b| {
            let slack = if is_same_line(a, b).is_some() {
                units(a).div_ceil(1000).min(units(a) / 100)
            } else {
                units(a) / 1_000_000_000
            };
            units(a).abs_diff(units(b)) <= slack
        };
        let mut single: Vec<usize> = Vec::new();
        for &edge in between {
            let mut candidates = single.iter().enumerate().rev().take(CANDIDATES);
            match candidates
                .find(|&(_, &other)| is_opposite(edge, other) && is_as_long(edge, other))
            {
                Some((index, &other)) => {
                    single.remove(index);
                    twins.push([edge.min(other), edge.max(other)]);
                }
                None => single.push(edge),
            }
        }
        if let [a, b] = single[..]
            && is_opposite(a, b)
        {
            uneven.push((a.max(b), is_same_line(a, b).is_some()));
        }
    }
    let lists_twice = 4 * twins.len() > edges.len();
    match uneven.into_iter().find(|&(_, is_same_line)| is_same_line || lists_twice) {
        None => Ok(twins),
        Some((edge, _)) => {
            let cause = "this two-way street has another weight in the other direction; give both the \
                         same, or make each one-way";
            Err(listing.locate(edge, InputKind::Unsupported.because(cause)))
        }
    }
}
