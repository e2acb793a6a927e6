//! Spaces of subsets, combinations and permutations, against brute force and known values.

mod bit_set;
mod brute_force;
mod explanations;
mod large;
mod reference;
mod sampling;
mod slices;
mod text;

use treewise::combinatorics::{Family, Space, SubsetOrder};
use treewise::{Control, UBig};

fn big(number: usize) -> UBig {
    number.into()
}

fn space(family: Family, counts: &[usize]) -> Space {
    Space::new(family, counts.to_vec(), &Control::new()).unwrap()
}

/// Every family that `total` items allow, and the first k that is too large.
fn families(total: usize) -> impl Iterator<Item = Family> {
    let sized = (0..=total + 1).flat_map(|k| [Family::Combinations(k), Family::Permutations(k)]);
    SubsetOrder::ALL.map(Family::Subsets).into_iter().chain(sized)
}

#[track_caller]
fn assert_fails<T>(result: treewise::Result<T>, cause: &str) {
    let message = result.err().expect("it should fail").to_string();
    assert!(message.contains(cause), "{message}");
}
