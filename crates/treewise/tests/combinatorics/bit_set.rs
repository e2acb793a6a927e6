//! The bit set against the standard library's set.

use std::collections::BTreeSet;

use treewise::Random;
use treewise::combinatorics::{BitSet, Space, SubsetOrder};

#[test]
fn operations_match_a_tree_set() {
    let mut random = Random::new(4);
    for _ in 0..500 {
        let [a, b] = [(); 2].map(|()| {
            let bound = 1 + random.below(260);
            (0..random.below(40)).map(|_| random.below(bound) as u32).collect::<BTreeSet<_>>()
        });
        let bits = |set: &BTreeSet<u32>| set.iter().copied().collect::<BitSet>();
        let (mut x, y, n) = (bits(&a), bits(&b), random.below(200) as u32);
        assert!(x.iter().eq(a.iter().copied()));
        assert_eq!((x.len(), x.is_empty()), (a.len(), a.is_empty()));
        assert_eq!(&x | &y, bits(&(&a | &b)));
        assert_eq!(x.clone() & y.clone(), bits(&(&a & &b)));
        assert_eq!(&x - &y, bits(&(&a - &b)));
        assert_eq!(&x ^ &y, bits(&(&a ^ &b)));
        assert_eq!(x.complement(n), (0..n).filter(|i| !a.contains(i)).collect());
        assert_eq!(x.is_subset(&y), a.is_subset(&b));
        assert!(b.iter().all(|&number| x.remove(number) == a.contains(&number)));
        assert_eq!(x, bits(&(&a - &b)));
        assert!(x.insert(300) && !x.insert(300) && x.contains(300) && !x.contains(9999));
    }
}

#[test]
fn subsets_of_a_subset_carry_across_words() {
    let members = [0, 5, 63, 64, 200, 255, 256];
    let space = Space::subsets(members.len(), SubsetOrder::Binary).unwrap();
    let expected = space.iter().map(|subset| subset.iter().map(|&i| members[i as usize]).collect());
    assert_eq!(BitSet::from_iter(members).subsets().collect::<Vec<_>>(), Vec::from_iter(expected));
    assert_eq!(BitSet::new().subsets().count(), 1);
}
