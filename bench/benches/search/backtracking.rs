//! Backtracking beside a recursive function with the same four steps written in.

use treewise::search::{Backtrack, Choices, choices};
use treewise_bench::{best, row, with_threads};

const COLOURS: u8 = 4;

/// Races `Backtrack` against recursion on one problem, given as its steps. `candidates` are tried
/// in order, and those that `fit` are the choices.
#[inline(always)]
fn race<S: Clone + Send + Sync, C: Copy + Send, I: Iterator<Item = C>>(
    name: &str,
    start: S,
    candidates: impl Fn(&S) -> I + Sync,
    fits: impl Fn(&S, C) -> bool + Sync,
    apply: impl Fn(&mut S, &C) + Sync,
    undo: impl Fn(&mut S, &C) + Sync,
    is_solution: impl Fn(&S) -> bool + Sync,
) {
    fn recurse<S, C: Copy, I: Iterator<Item = C>>(
        state: &mut S,
        candidates: &impl Fn(&S) -> I,
        fits: &impl Fn(&S, C) -> bool,
        rest: &impl Choices<State = S, Choice = C, Error = treewise::Error>,
    ) -> u64 {
        if rest.is_solution(state).unwrap() {
            return 1;
        }
        let mut count = 0;
        for choice in candidates(state) {
            if fits(state, choice) {
                rest.apply(state, &choice).unwrap();
                count += recurse(state, candidates, fits, rest);
                rest.undo(state, &choice).unwrap();
            }
        }
        count
    }
    let offers = |state: &S, offer: &mut dyn FnMut(C)| {
        candidates(state).filter(|&choice| fits(state, choice)).for_each(offer)
    };
    let problem = choices(offers, apply, undo, is_solution);
    let (theirs, expected) = best(|| recurse(&mut start.clone(), &candidates, &fits, &problem));
    let count = || Backtrack::new(&problem, start.clone()).count().unwrap().count;
    let [one, two] = [1, 2].map(|threads| with_threads(threads, || best(count)));
    assert_eq!([one.1, two.1], [expected; 2], "{name}");
    row(&format!("backtracking, {name}"), one.0, "plain recursion", theirs, Some(0.9));
    row(&format!("backtracking, {name}, two threads"), two.0, "one thread", one.0, None);
}

fn colourings(nodes: usize) {
    let mut earlier: Vec<_> = (0..nodes).map(|node| Vec::from_iter(node.checked_sub(1))).collect();
    earlier[nodes - 1].push(0);
    race(
        &format!("colourings of a ring of {nodes}"),
        Vec::new(),
        |_| 0..COLOURS,
        |colours: &Vec<u8>, colour| earlier[colours.len()].iter().all(|&at| colours[at] != colour),
        |colours, &colour| colours.push(colour),
        |colours, _| colours.truncate(colours.len() - 1),
        |colours| colours.len() == earlier.len(),
    );
}

fn queens(n: usize) {
    let lines = |row: usize, column: usize| [column, 32 + row + column, 96 + row - column];
    race(
        &format!("{n} queens on arrays"),
        (0, [false; 128]),
        |_| 0..n,
        |&(row, ref taken), column| lines(row, column).iter().all(|&line| !taken[line]),
        |(row, taken), &column| {
            lines(*row, column).iter().for_each(|&line| taken[line] = true);
            *row += 1;
        },
        |(row, taken), &column| {
            *row -= 1;
            lines(*row, column).iter().for_each(|&line| taken[line] = false);
        },
        |&(row, _)| row == n,
    );
}

fn knight_walks(length: usize) {
    const JUMPS: [isize; 8] = [-21, -19, -12, -8, 8, 12, 19, 21];
    let is_closed = |at: usize| !(2..8).contains(&(at / 10)) || !(2..8).contains(&(at % 10));
    race(
        &format!("knight's walks of {length} moves"),
        (22_usize, 0, Vec::from_iter((0..100).map(is_closed))),
        |_| JUMPS.into_iter(),
        |(at, _, closed), jump| !closed[at.wrapping_add_signed(jump)],
        |(at, moves, closed), &jump| {
            closed[*at] = true;
            (*at, *moves) = (at.wrapping_add_signed(jump), *moves + 1);
        },
        |(at, moves, closed), &jump| {
            (*at, *moves) = (at.wrapping_add_signed(-jump), *moves - 1);
            closed[*at] = false;
        },
        |&(_, moves, _)| moves == length,
    );
}

fn words(length: usize) {
    race(
        &format!("words of {length} different letters"),
        (0, [false; 26]),
        |_| 0..26,
        |(_, used), letter: usize| !used[letter],
        |(letters, used), &letter| (*letters, used[letter]) = (*letters + 1, true),
        |(letters, used), &letter| (*letters, used[letter]) = (*letters - 1, false),
        |&(letters, _)| letters == length,
    );
}

pub fn against_recursion() {
    words(std::hint::black_box(5));
    colourings(std::hint::black_box(13));
    queens(std::hint::black_box(11));
    knight_walks(std::hint::black_box(13));
}
