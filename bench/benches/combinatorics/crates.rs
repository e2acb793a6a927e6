//! The survey of the library, beside other crates. Those rank only within a machine word.

use std::collections::HashSet;
use std::hint::black_box;

use itertools::Itertools;
use lehmer::Lehmer;
use num_bigint::BigUint;
use number_encoding::{combinadics, multinadics};
use rand::rngs::SmallRng;
use rand::seq::{SliceRandom, index};
use rand::{RngExt, SeedableRng};
use treewise::UBig;
use treewise::combinatorics::{Pool, Space, SubsetOrder, rank_small, unrank_small};
use treewise_bench::{best, figure, survey};

use crate::iteration::{Consumer, Summed};

pub fn run() {
    list();
    count();
    ranks();
    sample();
}

fn row<S>(feature: &str, peer: &str, sizes: [S; 3], compare: impl Fn(S) -> (f64, f64)) {
    survey(feature, "Rust", peer, sizes.map(compare));
}

/// `n` items, three of a kind.
fn triples(n: usize) -> Vec<u32> {
    (0..n as u32).map(|place| place / 3).collect()
}

fn with_repeats(n: usize) -> Space {
    Space::permutations(Pool::Repeated((0..n).step_by(3).map(|first| 3.min(n - first)).collect()))
        .unwrap()
}

fn walk(ours: impl Fn() -> Space, theirs: impl Fn(&mut Summed)) -> (f64, f64) {
    let (our_time, answer) = best(|| {
        let mut sums = Summed::default();
        black_box(ours()).iter().visit(|arrangement| sums.take(arrangement));
        sums
    });
    let (their_time, expected) = best(|| {
        let mut sums = Summed::default();
        theirs(&mut sums);
        sums
    });
    assert_eq!(answer, expected);
    (our_time, their_time)
}

fn list() {
    let upto = |n: usize| 0..black_box(n as u32);
    row("sum subsets: 4, 14, 17", "itertools", [4, 14, 17], |n| {
        let ours = || Space::subsets(n, SubsetOrder::Lexicographic).unwrap();
        walk(ours, |sums| upto(n).powerset().for_each(|each| sums.take(&each)))
    });
    let sizes = [(5, 2), (26, 4), (45, 4)];
    row("sum combinations: 2 of 5, 4 of 26, 4 of 45", "itertools", sizes, |(n, k)| {
        let ours = || Space::combinations(n, k).unwrap();
        walk(ours, |sums| upto(n).combinations(k).for_each(|each| sums.take(&each)))
    });
    let sizes = [(4, 4), (9, 5), (13, 5)];
    row("sum permutations: 4, 5 of 9, 5 of 13", "itertools", sizes, |(n, k)| {
        let ours = || Space::k_permutations(n, k).unwrap();
        walk(ours, |sums| upto(n).permutations(k).for_each(|each| sums.take(&each)))
    });
    row("sum permutations with repeats: 5, 9, 11", "number-encoding", [5, 9, 11], |n| {
        walk(
            || with_repeats(n),
            |sums| {
                let mut items = black_box(triples(n));
                let mut orders = multinadics::Iter::new(&mut items);
                while let Some(each) = orders.next() {
                    sums.take(each);
                }
            },
        )
    });
}

fn count() {
    let compare = |ours: &dyn Fn() -> Space, theirs: &dyn Fn() -> BigUint| {
        let ((ours, size), (theirs, expected)) = (best(|| ours().size().clone()), best(theirs));
        assert_eq!(size.to_string(), expected.to_string());
        (ours, theirs)
    };
    let factorial = |n: usize| (1..=black_box(n)).product::<BigUint>();
    let sizes = [(52, 5), (1000, 400), (10_000, 4000)];
    row("count combinations: 5 of 52, 400 of 1000, 4000 of 10000", "num", sizes, |(n, k)| {
        let theirs = || match black_box(n) {
            n @ ..64 => num_integer::binomial(n, k).into(),
            n => (0..k).fold(BigUint::from(1u8), |ways, i| ways * (n - i) / (i + 1)),
        };
        compare(&|| Space::combinations(black_box(n), k).unwrap(), &theirs)
    });
    row("count permutations: 11, 1000, 10000", "num", [11, 1000, 10_000], |n| {
        compare(&|| Space::permutations(black_box(n)).unwrap(), &|| factorial(n))
    });
}

/// Seconds a call, over many inputs so that no branch is learnt. `same` compares the answers.
fn each<A, B, X, Y>(
    ours: (&[A], impl Fn(&A) -> X),
    theirs: (&[B], impl Fn(&B) -> Y),
    same: impl Fn(X, Y) -> bool,
) -> (f64, f64) {
    fn time<T, U>((inputs, call): (&[T], impl Fn(&T) -> U)) -> f64 {
        best(|| inputs.iter().for_each(|input| drop(black_box(call(input))))).0
            / inputs.len() as f64
    }
    assert!(ours.0.iter().zip(theirs.0).all(|(a, b)| same(ours.1(a), theirs.1(b))));
    (time(ours), time(theirs))
}

/// The two rows of a space that is made once. `convert` gives an arrangement in the peer's terms,
/// and `order` a rank.
fn rank_rows<T: PartialEq>(
    (feature, peer): (&str, &str),
    spaces: [Space; 3],
    convert: impl Fn(&Space, &[u32]) -> Vec<T>,
    order: impl Fn(&Space, usize) -> usize,
    their_rank: impl Fn(&[T]) -> usize,
    their_unrank: impl Fn(usize, usize) -> Vec<T>,
) {
    let seconds = spaces.map(|space| {
        let (size, mut random) =
            (usize::try_from(space.size()).unwrap(), SmallRng::seed_from_u64(1));
        let numbers = (0..4000).map(|_| random.random_range(0..size)).collect_vec();
        let ranks = numbers.iter().map(|&rank| UBig::from(order(&space, rank))).collect_vec();
        let ours = ranks.iter().map(|rank| space.unrank(rank).unwrap()).collect_vec();
        let theirs = ours.iter().map(|each| convert(&space, each)).collect_vec();
        let width = space.width();
        let ranking = each(
            (&ours, |each: &Vec<u32>| space.rank(each).unwrap()),
            (&theirs, |each: &Vec<T>| their_rank(each)),
            |rank, expected| rank == order(&space, expected).into(),
        );
        let unranking = each(
            (&ranks, |rank: &UBig| space.unrank(rank).unwrap()),
            (&numbers, |&rank: &usize| their_unrank(rank, width)),
            |answer, expected| convert(&space, &answer) == expected,
        );
        [ranking, unranking]
    });
    survey(&format!("rank {feature}"), "Rust", peer, seconds.map(|both| both[0]));
    survey(&format!("unrank {feature}"), "Rust", peer, seconds.map(|both| both[1]));
}

fn ranks() {
    let sizes = [5, 10, 20];
    let encode = |each: &[u8]| Lehmer::from_permutation(each).to_decimal();
    let decode = |rank, n| Lehmer::from_decimal(rank, n).to_permutation();
    let bytes = |_: &Space, each: &[u32]| each.iter().map(|&item| item as u8).collect();
    let spaces = sizes.map(|n| Space::permutations(n).unwrap());
    rank_rows(("permutations: 5, 10, 20", "lehmer"), spaces, bytes, |_, rank| rank, encode, decode);

    let numbers = |n: usize| (0..4000).map(move |at| Lehmer::max_value(n) / 61 * (at * at % 61));
    row("`rank_small`: 5, 10, 20", "lehmer", sizes, |n| {
        let all = numbers(n).map(|rank| decode(rank, n)).collect_vec();
        let theirs = |each: &Vec<u8>| encode(each) as u64;
        each((&all, |each: &Vec<u8>| rank_small(each)), (&all, theirs), |a, b| a == b)
    });
    row("`unrank_small`: 5, 10, 20", "lehmer", sizes, |n| {
        let all = numbers(n).collect_vec();
        let ours = |&rank: &usize| {
            let mut order = [0; 20];
            unrank_small(rank as u64, &mut order[..n]);
            order
        };
        each((&all, ours), (&all, |&rank: &usize| decode(rank, n)), |a, b| a[..n] == b)
    });

    // The peer's order is ours backwards, with the items numbered from the other end.
    rank_rows(
        ("combinations: 2 of 6, 6 of 49, 6 of 490", "number-encoding"),
        [(6, 2), (49, 6), (490, 6)].map(|(n, k)| Space::combinations(n, k).unwrap()),
        |space, each| each.iter().rev().map(|&at| space.pool().total() - 1 - at as usize).collect(),
        |space, rank| usize::try_from(space.size()).unwrap() - 1 - rank,
        combinadics::encode,
        combinadics::decode,
    );
    let items = triples(20);
    rank_rows(
        ("permutations with repeats: 5, 10, 20", "number-encoding"),
        sizes.map(with_repeats),
        |_, each| each.to_vec(),
        |_, rank| rank,
        multinadics::encode,
        |rank, n| multinadics::decode(&items[..n], rank),
    );
}

fn sample() {
    let compare = |name, space: &dyn Fn() -> Space, draw: &dyn Fn(&mut SmallRng) -> Vec<u32>| {
        let feature = format!("sample {name}: 3, 1000, 10000");
        row(&feature, "rand, with a set", [3, 1000, 10_000], |count| {
            let (ours, sample) = best(|| space().sample(count, 1).unwrap().collect_vec());
            let (theirs, expected) = best(|| {
                let (mut random, mut drawn) =
                    (SmallRng::seed_from_u64(1), HashSet::with_capacity(count));
                while drawn.len() < count {
                    drawn.insert(draw(&mut random));
                }
                drawn
            });
            let space = space();
            assert!(sample.iter().chain(&expected).all(|each| space.contains(each)));
            assert_eq!(sample.iter().unique().count(), count);
            (ours, theirs)
        });
    };
    let shuffled = |mut items: Vec<u32>, random: &mut SmallRng| {
        items.shuffle(random);
        items
    };
    compare("subsets of 52", &|| Space::subsets(52, SubsetOrder::Binary).unwrap(), &|random| {
        let (mask, mut subset): (u64, _) = (random.random(), Vec::with_capacity(52));
        subset.extend((0..52).filter(|item| mask >> item & 1 == 1));
        subset
    });
    compare("combinations of 6 of 49", &|| Space::combinations(49, 6).unwrap(), &|random| {
        let mut chosen = index::sample_array::<_, 6>(random, 49).unwrap().map(|item| item as u32);
        chosen.sort_unstable();
        chosen.to_vec()
    });
    let deck = || Space::permutations(52).unwrap();
    compare("permutations of 52", &deck, &|random| shuffled((0..52).collect(), random));
    let name = "permutations with repeats of 52";
    compare(name, &|| with_repeats(52), &|random| shuffled(triples(52), random));

    let mut random = SmallRng::seed_from_u64(1);
    let swaps = (0..1000).map(|_| (0..52).map(|last| random.random_range(0..=last)).collect_vec());
    let (swaps, new_deck): (Vec<Vec<u8>>, _) = (swaps.collect(), || (0..52u32).collect_vec());
    let swapped = |places: &Vec<u8>| {
        let mut deck = new_deck();
        places.iter().enumerate().for_each(|(last, &place)| deck.swap(last, place.into()));
        deck
    };
    let (seconds, _) = best(|| swaps.iter().map(swapped).collect_vec());
    let case =
        "1000 permutations of 52: the vectors and swaps alone, with no random numbers or set";
    figure(case, &format!("{:.0}µs", seconds * 1e6), "", "");
}
