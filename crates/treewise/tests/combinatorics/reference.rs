//! Values that were worked out independently.

use treewise::UBig;
use treewise::combinatorics::{Items, Space, SubsetOrder};

use crate::{assert_fails, big};

fn digits(text: &str) -> Vec<u32> {
    text.chars().map(|digit| digit.to_digit(10).unwrap()).collect()
}

#[test]
fn subsets_of_three_in_each_order() {
    let listed = SubsetOrder::ALL.map(|order| {
        let spell = |subset: Vec<u32>| subset.iter().map(|item| (item + 1).to_string()).collect();
        Space::subsets(3, order).unwrap().iter().map(spell).collect::<Vec<String>>().join(",")
    });
    let expected = [
        ",1,12,123,13,2,23,3",
        "123,12,13,1,23,2,3,",
        ",1,2,12,3,13,23,123",
        ",1,12,2,23,123,13,3",
        ",1,2,3,12,13,23,123",
    ];
    assert_eq!(listed, expected);
}

#[test]
fn ranks_of_permutations() {
    for (text, rank) in [
        ("021", 1),
        ("2031", 13),
        ("123456780", 46233),
        ("264137058", 108156),
        ("815736402", 331150),
        ("876543210", 362879),
        ("247815603", 100000),
    ] {
        let space = Space::permutations(text.len()).unwrap();
        assert_eq!(space.rank(&digits(text)).unwrap(), big(rank));
        assert_eq!(space.unrank(big(rank)).unwrap(), digits(text));
    }
    let descending: Vec<u32> = (0..13).rev().collect();
    let rank = Space::permutations(13).unwrap().rank(&descending).unwrap();
    assert_eq!(rank, UBig::from(6227020799u64));
}

#[test]
fn known_sizes() {
    let letters = "mississippi".chars().collect::<Items<_>>().pool();
    for (space, size) in [
        (Space::permutations(letters.clone()), "34650"),
        (Space::k_permutations(letters.clone(), 4), "176"),
        (Space::combinations(letters.clone(), 4), "21"),
        (Space::subsets(letters, SubsetOrder::Gray), "150"),
        (Space::combinations(100, 50), "100891344545564193334812497256"),
        (Space::permutations(25), "15511210043330985984000000"),
    ] {
        assert_eq!(space.unwrap().size().to_string(), size);
    }
}

#[test]
fn errors_name_the_cause() {
    let space = Space::permutations(3).unwrap();
    assert_fails(space.unrank(big(6)), "rank 6 is past the end: the size of the space is 6");
    assert_fails(space.unrank(big(10).pow(500)), "rank about 1.000e500 is past the end");
    assert_fails(space.rank(&[0, 1]), "its length is 2, and must be 3");
    assert_fails(space.rank(&[0, 1, 3]), "no item with the index 3");
    assert_fails(space.rank(&[1, 0, 1]), "index 1 occurs 2 times");
    assert_fails("grey code".parse::<SubsetOrder>(), "lexicographic, bit-vector, binary, gray");
}
