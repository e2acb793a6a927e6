//! {0, 1/2}-Chvátal-Gomory cuts, by Gaussian elimination modulo 2 (Caprara, Fischetti and Letchford).
//!
//! Take rows in whose sum every edge counts an even number of times, but whose demands add up to an
//! odd number. Every whole cut then meets half that sum with its demand rounded up. Shares of 1/2
//! around an odd ring of cycles do not.

use super::simplex::{Row, Simplex, is_fractional};
use crate::control::Stop;
use crate::graph::Edge;
use crate::graph::budget::Budget;

/// Sums of more rows are weak, and slow the simplex method.
const MAX_TERMS: usize = 32;
const MAX_ROWS: usize = 50;

/// A sum of rows, modulo 2. Both lists ascend.
struct Sum {
    /// The edges with a fractional share that count an odd number of times.
    odd_edges: Vec<Edge>,
    terms: Vec<u32>,
}

/// Rows that every cut meets and the shares do not: their edges and their demand.
pub(super) fn violated_rows(
    simplex: &Simplex,
    budget: &mut Budget,
) -> Result<Vec<(Vec<Edge>, u32)>, Stop> {
    let (rows, shares): (Vec<_>, _) = (simplex.binding_rows().collect(), &simplex.shares);
    let start = |(row, term): (&&Row, u32)| {
        let fractional = row.edges.iter().filter(|&&edge| is_fractional(shares[edge as usize]));
        Sum { odd_edges: odd_ones(fractional.copied().collect()), terms: vec![term] }
    };
    let mut sums: Vec<_> = rows.iter().zip(0..).map(start).collect();
    let mut found = Vec::new();
    // The smallest pivot first keeps the sums short.
    while let Some(smallest) =
        (0..sums.len()).min_by_key(|&at| sums[at].odd_edges.len() + sums[at].terms.len())
    {
        budget.spend(10 * sums.len())?;
        let pivot = sums.swap_remove(smallest);
        let Some(edge) = pivot.odd_edges.first() else {
            found.extend(halved(pivot.terms.iter().map(|&term| rows[term as usize]), shares));
            continue;
        };
        for sum in sums.iter_mut().filter(|sum| sum.odd_edges.binary_search(edge).is_ok()) {
            budget.spend(100 + 10 * (sum.odd_edges.len() + pivot.odd_edges.len()))?;
            sum.odd_edges = odd_ones([&sum.odd_edges[..], &pivot.odd_edges].concat());
            sum.terms = odd_ones([&sum.terms[..], &pivot.terms].concat());
        }
        sums.retain(|sum| sum.terms.len() <= MAX_TERMS);
    }
    found.sort_unstable_by(|a, b| (a.0.len(), a).cmp(&(b.0.len(), b)));
    found.dedup();
    found.truncate(MAX_ROWS);
    Ok(found)
}

/// The values that occur an odd number of times, ascending.
fn odd_ones(mut values: Vec<u32>) -> Vec<u32> {
    values.sort();
    values.chunk_by(u32::eq).filter(|run| run.len() % 2 == 1).map(|run| run[0]).collect()
}

/// Half the sum of `rows`, if rounding gains. An odd count is evened by the edge's nearer bound.
fn halved<'a>(rows: impl Iterator<Item = &'a Row>, shares: &[f64]) -> Option<(Vec<Edge>, u32)> {
    let (mut all, mut demand) = (Vec::new(), 0);
    for row in rows {
        all.extend_from_slice(&row.edges);
        demand += row.demand;
    }
    all.sort_unstable();
    let mut edges = Vec::new();
    for run in all.chunk_by(Edge::eq) {
        let rounds_down = run.len() % 2 == 1 && shares[run[0] as usize] > 0.5;
        demand = demand.checked_sub(rounds_down.into())?;
        edges.extend(&run[..(run.len() - usize::from(rounds_down)).div_ceil(2)]);
    }
    (demand % 2 == 1 && demand as usize <= 2 * MAX_TERMS).then(|| (edges, demand.div_ceil(2)))
}
