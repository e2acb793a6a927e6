//! Spaces of subsets, combinations, permutations and products, against brute force and known values.

mod bit_set;
mod brute_force;
mod explanations;
mod large;
mod products;
mod reference;
mod sampling;
mod slices;
mod sums;
mod text;

use treewise::combinatorics::{Family, Pool, Space, SubsetOrder};
use treewise::{Control, UBig};

fn big(number: usize) -> UBig {
    number.into()
}

fn space(family: Family, counts: &[usize]) -> Space {
    Space::new(family, Pool::Repeated(counts.to_vec()), &Control::new()).unwrap()
}

/// Every family that `total` items allow, and the first k that is too large.
fn families(total: usize) -> impl Iterator<Item = Family> {
    let sized = (0..=total + 1).flat_map(|k| [Family::Combinations(k), Family::Permutations(k)]);
    let replacing =
        (0..=3).flat_map(|k| [Family::CombinationsWithReplacement(k), Family::Product(k)]);
    let ranges = [(1, 2), (2, usize::MAX), (4, 4), (3, 2)]
        .map(|(fewest, most)| Family::SubsetsOfSizes { fewest, most });
    SubsetOrder::ALL.map(Family::Subsets).into_iter().chain(sized).chain(replacing).chain(ranges)
}

#[track_caller]
fn assert_fails<T>(result: treewise::Result<T>, cause: &str) {
    let message = result.err().expect("it should fail").to_string();
    assert!(message.contains(cause), "{message}");
}
