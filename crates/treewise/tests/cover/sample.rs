//! Problems, and slow ways to solve them.

use treewise::Random;
use treewise::cover::Problem;

pub type Entries = Vec<(usize, Option<usize>)>;

pub struct Sample {
    pub primary: usize,
    pub secondary: usize,
    pub options: Vec<Entries>,
}

impl Sample {
    /// Each option has `lengths[0]` primary items at most and `lengths[1]` secondary ones, which
    /// lie within `reach` of a random place.
    pub fn random(
        random: &mut Random,
        [primary, secondary, options, colours]: [usize; 4],
        lengths: [std::ops::RangeInclusive<usize>; 2],
        reach: usize,
    ) -> Self {
        let mut option = || {
            let (place, mut entries) = (random.below(primary.max(1)), Entries::new());
            for (first, count, length) in
                [(0, primary, &lengths[0]), (primary, secondary, &lengths[1])]
            {
                let mut near: Vec<_> = (0..reach.min(count))
                    .map(|at| (place * count / primary.max(1) + at) % count)
                    .collect();
                random.shuffle(&mut near);
                near.truncate(length.start() + random.below(length.end() - length.start() + 1));
                for item in near {
                    let is_coloured = first == primary
                        && first + item >= primary
                        && colours > 0
                        && random.below(8) > 0;
                    entries.push((first + item, is_coloured.then(|| random.below(colours))));
                }
            }
            entries
        };
        Self { primary, secondary, options: (0..options).map(|_| option()).collect() }
    }

    pub fn queens(n: usize) -> Self {
        let lines = |at: usize| (at / n, at % n);
        let option =
            |(r, c)| [r, n + c, 2 * n + r + c, 5 * n + r - c].map(|item| (item, None)).into();
        Self {
            primary: 2 * n,
            secondary: 4 * n,
            options: (0..n * n).map(lines).map(option).collect(),
        }
    }

    pub fn dominoes(height: usize, width: usize) -> Self {
        let cells = height * width;
        let across = (0..cells).filter(|at| (at + 1) % width > 0).map(|at| [at, at + 1]);
        let pairs = across.chain((width..cells).map(|at| [at - width, at]));
        Self {
            primary: cells,
            secondary: 0,
            options: pairs.map(|pair| pair.map(|at| (at, None)).into()).collect(),
        }
    }

    pub fn problem(&self) -> Problem<usize, usize, usize> {
        let all = self.primary + self.secondary;
        let mut problem = Problem::with_colours(0..self.primary, self.primary..all).unwrap();
        for (label, entries) in self.options.iter().enumerate() {
            let plain = entries.iter().filter(|entry| entry.1.is_none()).map(|entry| entry.0);
            let coloured = entries.iter().filter_map(|&(item, colour)| Some((item, colour?)));
            assert_eq!(problem.add_coloured_option(label, plain, coloured).unwrap(), label);
        }
        problem
    }

    pub fn clash(&self, one: usize, other: usize) -> bool {
        let differs = |a: &(usize, Option<usize>), b: &(usize, Option<usize>)| {
            a.0 == b.0 && (a.1.is_none() || a.1 != b.1)
        };
        self.options[one].iter().any(|a| self.options[other].iter().any(|b| differs(a, b)))
    }

    /// By the definition: every subset of the options.
    pub fn brute_force(&self, forced: &[usize]) -> Vec<Vec<usize>> {
        let count = self.options.len();
        let subsets = (0..1_u32 << count)
            .map(|bits| Vec::from_iter((0..count).filter(|at| bits >> at & 1 == 1)));
        let primaries = |&option: &usize| {
            self.options[option].iter().filter(|entry| entry.0 < self.primary).count()
        };
        let is_solution = |chosen: &Vec<usize>| {
            chosen.iter().map(primaries).sum::<usize>() == self.primary
                && forced.iter().all(|option| chosen.contains(option))
                && chosen.iter().all(|option| primaries(option) > 0 || forced.contains(option))
                && chosen.iter().all(|&a| chosen.iter().all(|&b| a == b || !self.clash(a, b)))
        };
        subsets.filter(is_solution).collect()
    }

    /// The first `limit` solutions in the documented order.
    pub fn algorithm_x(&self, limit: usize) -> Vec<Vec<usize>> {
        let (mut found, live) = (Vec::new(), Vec::from_iter(0..self.options.len()));
        self.extend(&mut Vec::new(), &live, limit, &mut found);
        found
    }

    fn extend(
        &self,
        chosen: &mut Vec<usize>,
        live: &[usize],
        limit: usize,
        found: &mut Vec<Vec<usize>>,
    ) {
        let items = |&option: &usize| self.options[option].iter().map(|entry| entry.0);
        let mut counts = vec![0; self.primary + self.secondary];
        live.iter().flat_map(items).for_each(|item| counts[item] += 1);
        chosen.iter().flat_map(items).for_each(|item| counts[item] = usize::MAX);
        let open = (0..self.primary).filter(|&item| counts[item] < usize::MAX);
        let Some(item) = open.min_by_key(|&item| counts[item]) else {
            found.push(chosen.clone());
            return found.last_mut().unwrap().sort_unstable();
        };
        for &option in live.iter().filter(|option| items(option).any(|has| has == item)) {
            if found.len() < limit {
                let rest = Vec::from_iter(
                    live.iter().copied().filter(|&other| !self.clash(option, other)),
                );
                chosen.push(option);
                self.extend(chosen, &rest, limit, found);
                chosen.pop();
            }
        }
    }
}
