//! N-Queens, against the textbook search and published counts.

mod completions;
mod count;
mod explain;
mod list;
mod read;
mod solve;

use treewise::Control;
use treewise::queens::{Board, Step, backtrack};

/// OEIS A000170, from 0.
const ALL: [u64; 17] =
    [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512];
/// OEIS A002562, from 0.
const UNIQUE: [u64; 16] = [1, 1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233, 45752, 285053];

/// Every solution of an empty board, by the textbook search.
fn textbook_solutions(n: usize) -> Vec<Vec<u32>> {
    let (mut columns, mut solutions) = (vec![], vec![]);
    let mut follow = |step| match step {
        Step::Place(queen) => columns.push(queen.column),
        Step::Lift(_) => _ = columns.pop(),
        Step::Solution => solutions.push(columns.clone()),
        Step::Reject(_) => {}
    };
    backtrack(&Board::new(n), None, &mut follow, &Control::new()).unwrap();
    solutions
}

fn with_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// `bytes` with a few of them changed, added or dropped.
fn mutated(bytes: &[u8], random: &mut treewise::Random) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..=random.below(3) {
        let signs = b"Qx.0129,; \t\n\r|[]{}\"#a\xff";
        let (at, sign) = (random.below(bytes.len()), signs[random.below(signs.len())]);
        match random.below(3) {
            0 => bytes[at] = sign,
            1 => bytes.insert(at, sign),
            _ => _ = bytes.remove(at),
        }
    }
    bytes
}
