//! Products of unequal axes, and items that are equal.

use treewise::combinatorics::{Equal, Family, Names, Notation, Space, Writer, product};
use treewise::{Control, UBig};

use crate::{assert_fails, big};

#[test]
fn a_product_counts_like_nested_loops() {
    let space = Space::product([2, 1, 3, 4]).unwrap();
    let expected = Vec::from_iter((0..24).map(|rank| vec![rank / 12, 0, rank / 4 % 3, rank % 4]));
    let mut visited = Vec::new();
    space.iter().visit_arrays::<4>(|tuple| visited.push(tuple.to_vec())).unwrap();
    assert_eq!(visited, expected);
    for (rank, tuple) in expected.iter().enumerate() {
        assert_eq!(space.rank(tuple).unwrap(), big(rank));
        assert!(space.slice(rank..).iter().eq(expected[rank..].iter().cloned()));
    }
    assert_fails(space.rank(&[0, 1, 0, 0]), "axis 2 is shorter");
    assert_eq!(Space::product([3, 0, 2]).unwrap().iter().count(), 0);
    assert_eq!(Vec::from_iter(Space::product([]).unwrap()), [[0; 0]]);
    assert_fails(Space::product(std::iter::repeat(1)), "limit");
}

#[test]
fn an_axis_can_have_any_length() {
    let long = UBig::from(10u8).pow(30);
    let space = Space::wide_product([big(3), long.clone(), big(2)], &Control::new()).unwrap();
    assert_eq!(*space.size(), &long * 6u8);
    let around = Vec::from_iter(space.slice(&long * 2u8 - 1u8..).iter().take(2));
    assert_eq!(product::join_cells(&around[0][1..5]), &long - 1u8);
    assert_eq!(around[1], [1, 0, 0, 0, 0, 0]);
    assert_eq!(space.rank(&around[1]).unwrap(), long * 2u8);
    assert!(space.sample(20, 1).unwrap().all(|tuple| space.contains(&tuple)));
}

#[test]
fn long_listings_of_axes_read_back() {
    let axes = ["0.1,1e-3,2.0", "a,\"b c\",d", "3.9,3.10", "true,null"].map(Names::from_list);
    let mut axes = Vec::from(axes.map(Result::unwrap));
    axes.push(Names::Numbers(700));
    let space = Space::product([3, 3, 2, 2, 700]).unwrap();
    let keys = ["lr", "x", "python", "flag", "seed"].map(String::from).into();
    for notation in [Notation::Separated(" ".into()), Notation::Json, Notation::Object(keys)] {
        let (mut writer, mut text) = (Writer::new(&axes, &notation).unwrap(), Vec::new());
        writer.list(space.iter(), &mut text, &Control::new()).unwrap();
        let text = String::from_utf8(text).unwrap();
        let read = |line| Names::indices_by_place(&axes, &notation.split(line, &axes).unwrap());
        assert!(text.lines().map(|line| read(line).unwrap()).eq(&space));
        let last = r#"{"lr":2.0,"x":"d","python":"3.10","flag":null,"seed":700}"#;
        assert_eq!(text.lines().last() == Some(last), matches!(notation, Notation::Object(_)));
    }
}

#[test]
fn equal_items_need_a_choice_where_it_changes_the_odds() {
    let settled = |equal, family| Names::from_list("a,b,a").unwrap().settled(equal, family);
    assert_eq!(settled(None, Family::Permutations(3)).unwrap().pool().kinds(), 2);
    for family in [Family::Permutations(2), Family::Combinations(3), Family::Product(2)] {
        assert_fails(settled(None, family), "\"a\" occurs more than once");
        assert_eq!(settled(Some(Equal::Merge), family).unwrap().pool().kinds(), 2);
        let kept = settled(Some(Equal::Keep), family).unwrap();
        assert_eq!([0, 1, 2].map(|index| kept.name(index)), ["a", "b", "a"]);
        assert_eq!(kept.indices(&["b".into()]).unwrap(), [1]);
        assert_fails(kept.indices(&["a".into()]), "any of several equal items");
    }
}
