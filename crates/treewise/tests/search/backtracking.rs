use treewise::search::{Backtrack, Choices, choices};
use treewise::shard::Shard;
use treewise::{Control, Error};

/// The ways to write `total` as an ordered sum of 2s, 3s and 7s: solutions lie at many depths.
fn sums(total: u32) -> impl Choices<State = u32, Choice = u32, Error = Error> + Sync {
    choices(
        move |&sum: &u32, offer| {
            [2, 3, 7].into_iter().filter(|part| sum + part <= total).for_each(offer)
        },
        |sum, part| *sum += part,
        |sum, part| *sum -= part,
        move |&sum| sum == total,
    )
}

fn brute_force(total: u32) -> Vec<Vec<u32>> {
    if total == 0 {
        return vec![vec![]];
    }
    let starting_with =
        |part| brute_force(total - part).into_iter().map(move |rest| [vec![part], rest].concat());
    [2, 3, 7].into_iter().filter(|&part| part <= total).flat_map(starting_with).collect()
}

pub fn with_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

#[test]
fn threads_and_shards_find_each_solution_once() {
    for total in [0, 1, 2, 9, 20, 33] {
        let (problem, expected) = (sums(total), brute_force(total));
        for shards in [1, 3, 10] {
            let mut all = Vec::new();
            for index in 1..=shards {
                let search = Backtrack::new(&problem, 0).shard(Shard::new(index, shards).unwrap());
                let listed: Vec<_> =
                    search.solutions().unwrap().map(|found| found.unwrap().choices).collect();
                assert!(listed.is_sorted());
                for threads in [1, 4] {
                    let (tally, first) = with_threads(threads, || {
                        (search.count().unwrap(), search.first().unwrap())
                    });
                    assert_eq!(tally.count, listed.len() as u64);
                    assert_eq!(first.map(|found| found.choices).as_ref(), listed.first());
                }
                all.extend(listed);
            }
            all.sort();
            assert_eq!(all, expected);
        }
    }
}

#[test]
fn extended_solutions_are_each_found_once() {
    // The textbook method: every subset is a solution, and grows by a larger member.
    for items in [0, 3, 13] {
        let subsets = choices(
            move |set: &Vec<u8>, offer| {
                (set.last().map_or(0, |last| last + 1)..items).for_each(offer)
            },
            |set, &item| set.push(item),
            |set, _| _ = set.pop(),
            |set| set.len() != 2,
        );
        let members = |bits: u32| Vec::from_iter((0..items).filter(|item| bits >> item & 1 == 1));
        let mut expected =
            Vec::from_iter((0..1 << items).map(members).filter(|set| set.len() != 2));
        expected.sort();
        assert_eq!(Backtrack::new(&subsets, vec![]).count().unwrap().count, 1);
        for shards in [1, 2, 5] {
            let mut all = Vec::new();
            for index in 1..=shards {
                let shard = Shard::new(index, shards).unwrap();
                let search = Backtrack::new(&subsets, vec![]).extend_solutions(true).shard(shard);
                let listed = Vec::from_iter(search.solutions().unwrap().map(|s| s.unwrap().state));
                let (tally, first) = with_threads(3, || (search.count(), search.first()));
                assert_eq!(tally.unwrap().count, listed.len() as u64);
                assert_eq!(first.unwrap().map(|found| found.state).as_ref(), listed.first());
                all.extend(listed);
            }
            all.sort();
            assert_eq!(all, expected);
        }
    }
}

#[test]
fn a_node_budget_is_exact() {
    let problem = sums(30);
    let within = |nodes| {
        let control = Control::new().max_nodes(nodes);
        with_threads(1, || Backtrack::new(&problem, 0).control(&control).count())
    };
    let nodes = within(u64::MAX).unwrap().nodes;
    assert_eq!(nodes as usize, (0..=30).map(|sum| brute_force(sum).len()).sum::<usize>());
    assert!(within(nodes).is_ok() && within(nodes - 1).is_err());
}

#[test]
fn threads_return_the_earliest_of_rare_solutions() {
    let problem = choices(
        |&node: &u32, offer| (0..2).filter(|_| node < 1 << 17).for_each(offer),
        |node, bit| *node = *node * 2 + bit,
        |node, _| *node /= 2,
        |&node| node > 150_000 && node % 101 == 0,
    );
    let first = with_threads(4, || Backtrack::new(&problem, 1).first()).unwrap().unwrap();
    assert_eq!(first.state, 150_086);
}

#[test]
fn listing_is_lazy_and_a_budget_ends_a_count() {
    let problem = sums(2_000_000);
    let first = Backtrack::new(&problem, 0).solutions().unwrap().next().unwrap().unwrap();
    assert_eq!((first.state, first.choices.len()), (2_000_000, 1_000_000));
    let control = Control::new().max_nodes(50_000);
    assert!(matches!(Backtrack::new(&problem, 0).control(&control).count(), Err(Error::GaveUp(_))));
}
