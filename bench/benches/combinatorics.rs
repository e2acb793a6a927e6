//! Iteration against itertools, `list` against a Python loop, and ranks against more-itertools.

use std::hint::black_box;
use std::process::{Command, Stdio};

use itertools::Itertools;
use treewise::combinatorics::{Family, Space, SubsetOrder};
use treewise::{Control, UBig};
use treewise_bench::{
    asked_for, best, figure, once, path, python, row, stdout, treewise, wanted, with_threads,
};

fn main() {
    with_threads(1, || {
        if wanted("iteration") {
            iteration();
        }
        if wanted("list") {
            list("permutations", 10, 10, Some(30.0));
            list("combinations", 32, 7, Some(30.0));
            list("combinations", 1500, 2, None);
            list("permutations", 4, 4, None);
        }
        if wanted("ranks") {
            ranks("permutations", 10_000, 10_000, Some(20.0));
            ranks("combinations", 3000, 1500, None);
            for (n, k) in [(9, 9), (100, 100), (100_000, 50)] {
                ranks("permutations", n, k, None);
            }
            for (n, k) in [(52, 5), (200, 100), (100_000, 50)] {
                ranks("combinations", n, k, None);
            }
        }
        // more-itertools takes many seconds to rank this one.
        if asked_for("long") {
            ranks("combinations", 10_000, 5000, Some(20.0));
        }
        if wanted("million") {
            million("permutation", Family::Permutations(1_000_000));
            million("half-size combination", Family::Combinations(500_000));
        }
    });
}

/// What both sides do with each arrangement: all of it must be in memory, and is counted and sampled.
#[derive(Debug, Default, PartialEq)]
struct Handed(u64, u64);

/// The same, adding up every element.
#[derive(Debug, Default, PartialEq)]
struct Summed(u64, u64);

trait Consumer: Default + PartialEq + std::fmt::Debug {
    const NAME: &str;
    fn take(&mut self, arrangement: &[u32]);
}

impl Consumer for Handed {
    const NAME: &str = "each to black_box";

    #[inline(always)]
    fn take(&mut self, arrangement: &[u32]) {
        black_box(arrangement.as_ptr());
        *self = Self(self.0 + 1, self.1 + u64::from(arrangement.last().copied().unwrap_or(0)));
    }
}

impl Consumer for Summed {
    const NAME: &str = "each summed";

    #[inline(always)]
    fn take(&mut self, arrangement: &[u32]) {
        let sum: u32 = arrangement.iter().sum();
        *self = Self(self.0 + 1, self.1 + u64::from(sum * sum));
    }
}

/// `K` is the length for `visit_arrays`, or 0 for `visit`.
fn iterate<C: Consumer, const K: usize, A: AsRef<[u32]>, I: Iterator<Item = A>>(
    case: &str,
    space: impl Fn() -> treewise::Result<Space>,
    peer: &str,
    theirs: impl Fn() -> I,
    target: Option<f64>,
) {
    let (our_time, ours) = best(|| {
        let mut consumer = C::default();
        let mut cursor = black_box(space().unwrap()).iter();
        match K {
            0 => cursor.visit(|arrangement| consumer.take(arrangement)),
            _ => cursor.visit_arrays::<K>(|arrangement| consumer.take(arrangement)).unwrap(),
        }
        consumer
    });
    let (their_time, theirs) = best(|| {
        let mut consumer = C::default();
        theirs().for_each(|arrangement| consumer.take(arrangement.as_ref()));
        consumer
    });
    assert_eq!(ours, theirs, "{case}");
    let method = if K == 0 { "visit" } else { "visit_arrays" };
    row(&format!("{case}, `{method}`, {}", C::NAME), our_time, peer, their_time, target);
}

fn iteration() {
    /// `TEN` and `SIX` are those lengths, or 0.
    fn targets<C: Consumer, const TEN: usize, const SIX: usize>() {
        let upto = |n: u32| 0..black_box(n);
        let (peer, ten) = ("itertools", Some(10.0));
        let (ours, theirs) = (|| Space::permutations(10), || upto(10).permutations(10));
        iterate::<C, TEN, _, _>("Permutations of 10", ours, peer, theirs, ten);
        let (ours, theirs) = (|| Space::k_permutations(14, 6), || upto(14).permutations(6));
        iterate::<C, SIX, _, _>("6-permutations of 14", ours, peer, theirs, ten);
        let (ours, theirs) = (|| Space::combinations(40, 6), || upto(40).combinations(6));
        iterate::<C, SIX, _, _>("6-combinations of 40", ours, peer, theirs, ten);
        let theirs = || upto(40).array_combinations::<6>();
        iterate::<C, SIX, _, _>(
            "6-combinations of 40",
            ours,
            "itertools, arrays",
            theirs,
            Some(4.0),
        );
        let ours = || Space::subsets(22, SubsetOrder::Lexicographic);
        iterate::<C, 0, _, _>("Subsets of 22", ours, peer, || upto(22).powerset(), ten);
    }
    targets::<Handed, 0, 0>();
    targets::<Summed, 10, 6>();
    let (ours, theirs) = (|| Space::permutations(10), || (0..black_box(10)).permutations(10));
    iterate::<Summed, 0, _, _>("Permutations of 10", ours, "itertools", theirs, None);
    let (ours, theirs) = (|| Space::permutations(4), || (0..black_box(4)).permutations(4));
    iterate::<Handed, 0, _, _>("Permutations of 4", ours, "itertools", theirs, None);
    let (ours, theirs) = (|| Space::combinations(24, 12), || (0..black_box(24)).combinations(12));
    iterate::<Handed, 0, _, _>("12-combinations of 24", ours, "itertools", theirs, None);
    let (ours, theirs) =
        (|| Space::k_permutations(1500, 2), || (0..black_box(1500)).permutations(2));
    iterate::<Handed, 0, _, _>("2-permutations of 1500", ours, "itertools", theirs, None);
}

fn peer(verb: &str, family: &str, n: usize, k: usize) -> Command {
    let mut command = python();
    command.arg(path("peers/combinatorics.py")).env_remove("PYTHONUNBUFFERED");
    command.args([verb, family, &n.to_string(), &k.to_string()]);
    command
}

fn list(family: &str, n: usize, k: usize, target: Option<f64>) {
    let command = || {
        let mut command = treewise();
        command.args([family, "list", "-n", &n.to_string(), "-k", &k.to_string()]);
        command
    };
    assert!(stdout(&mut command()) == stdout(&mut peer("list", family, n, k)));
    let time = |mut command: Command| {
        best(|| assert!(command.stdout(Stdio::null()).status().unwrap().success())).0
    };
    let (ours, theirs) = (time(command()), time(peer("list", family, n, k)));
    let case = format!("`{family} list -n {n} -k {k}` to /dev/null");
    row(&case, ours, "Python itertools, print", theirs, target);
}

/// Each of our calls builds its space anew, as each of the peer's starts from the items.
fn ranks(name: &str, n: usize, k: usize, target: Option<f64>) {
    let report = String::from_utf8(stdout(&mut peer("rank", name, n, k))).unwrap();
    let words: Vec<&str> = report.split_whitespace().collect();
    let [their_unrank, their_rank] = [words[0], words[1]].map(|word| word.parse().unwrap());
    let rank = UBig::from_str_radix(words[2], 16).unwrap();
    let arrangement: Vec<u32> = words[3..].iter().map(|word| word.parse().unwrap()).collect();

    let family =
        if name == "permutations" { Family::Permutations(k) } else { Family::Combinations(k) };
    let space = || Space::new(family, black_box(n), &Control::new()).unwrap();
    let (our_unrank, unranked) = best(|| space().unrank(&rank).unwrap());
    let (our_rank, ranked) = best(|| space().rank(&arrangement).unwrap());
    assert!(unranked == arrangement && ranked == rank);
    row(&format!("Rank, {k}-{name} of {n}"), our_rank, "more-itertools", their_rank, target);
    row(&format!("Unrank, {k}-{name} of {n}"), our_unrank, "more-itertools", their_unrank, target);
}

fn million(name: &str, family: Family) {
    let (making, space) = once(|| Space::new(family, 1_000_000, &Control::new()).unwrap());
    let arrangement = space.sample(1, 1).unwrap().next().unwrap();
    let (ranking, rank) = once(|| space.rank(&arrangement).unwrap());
    let (unranking, unranked) = once(|| space.unrank(&rank).unwrap());
    assert!(unranked == arrangement);
    let times = format!("{making:.2} s, {ranking:.2} s, {unranking:.2} s");
    figure(&format!("Size, rank and unrank of a {name} of 1,000,000"), &times, "", "");
}
