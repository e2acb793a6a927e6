//! N-Queens against plain bitmask backtracking, compiled for the native CPU, and against CP-SAT.
//!
//! Ask for `queens-17` to time the baseline on 17 queens, `queens-20` to count 19 and 20, and
//! `queens-shards` to see how even shards are.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use treewise::queens::{self, Board, Completion, CountOptions, Square};
use treewise::shard::Shard;
use treewise::{Control, Random};
use treewise_bench::{
    asked_for, best, figure, once, path, python, row, stdout, treewise, wanted, with_threads,
};

/// OEIS A000170, from 18.
const LARGE_COUNTS: [u64; 3] = [666_090_624, 4_968_057_848, 39_029_188_884];
/// CP-SAT's time on a board counts only up to this, which favours it.
const PEER_SECONDS: &str = "2";

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let baseline = Baseline::compile(folder.path());
    if wanted("queens-count") {
        counting(&baseline);
    }
    if wanted("queens-list") {
        listing(&baseline);
    }
    if wanted("queens-solve") {
        million();
        completion(folder.path());
    }
    if asked_for("queens-17") {
        baseline.compare(17, Some(20.0));
    }
    if asked_for("queens-20") {
        for n in [19, 20] {
            let (seconds, count) = time_count(n, 1);
            assert_eq!(count, LARGE_COUNTS[n - 18]);
            figure(&format!("queens count {n}, 1 thread"), &format!("{seconds:.1}s"), "", "");
        }
    }
    if asked_for("queens-shards") {
        balance(18, 8);
        balance(20, 100);
        balance(22, 1000);
    }
}

struct Baseline(PathBuf);

impl Baseline {
    fn compile(folder: &Path) -> Self {
        let program = folder.join("baseline");
        let options = ["--edition=2024", "-Copt-level=3", "-Ctarget-cpu=native", "-o"];
        stdout(
            Command::new("rustc").arg(path("peers/queens_baseline.rs")).args(options).arg(&program),
        );
        Self(program)
    }

    fn command(&self, verb: &str, n: usize) -> Command {
        let mut command = Command::new(&self.0);
        command.args([verb, &n.to_string()]);
        command
    }

    /// Prints the row for counting `n` queens, and returns the baseline's seconds.
    fn compare(&self, n: usize, target: Option<f64>) -> f64 {
        let printed = String::from_utf8(stdout(&mut self.command("count", n))).unwrap();
        let (expected, theirs) = printed.trim().split_once(' ').unwrap();
        let ((ours, count), theirs) = (time_count(n, 1), theirs.parse().unwrap());
        assert_eq!(count.to_string(), expected);
        row(&format!("queens count {n}, 1 thread"), ours, "bitmask backtracking", theirs, target);
        theirs
    }
}

fn time_count(n: usize, threads: usize) -> (f64, u64) {
    with_threads(threads, || best(|| queens::count(n, &Control::new()).unwrap()))
}

fn counting(baseline: &Baseline) {
    for n in [8, 11, 13, 15] {
        baseline.compare(n, None);
    }
    let sixteen = baseline.compare(16, Some(40.0));
    let [one, two] = [1, 2].map(|threads| {
        let runs = [(); 3].map(|()| time_count(18, threads));
        assert!(runs.iter().all(|run| run.1 == LARGE_COUNTS[0]));
        runs.into_iter().map(|run| run.0).fold(f64::INFINITY, f64::min)
    });
    row("queens count 18, 1 thread", one, "bitmask backtracking, for 16", sixteen, Some(1.0));
    row("queens count 18, 2 threads", two, "treewise, 1 thread", one, Some(1.8));
}

fn listing(baseline: &Baseline) {
    for (n, target) in [(12, None), (14, Some(2.0)), (15, None)] {
        let (mut ours, mut theirs) = (treewise(), baseline.command("list", n));
        ours.args(["queens", "list", &n.to_string(), "--threads", "1"]);
        assert!(stdout(&mut ours) == stdout(&mut theirs));
        let [ours, theirs] = [ours, theirs].map(|mut command| {
            best(|| assert!(command.stdout(Stdio::null()).status().unwrap().success())).0
        });
        row(&format!("queens list {n}, 1 thread"), ours, "bitmask lister", theirs, target);
    }
}

fn million() {
    let (seconds, line) = best(|| stdout(treewise().args(["queens", "solve", "1000000"])));
    let verdict = Board::parse(&line).unwrap().check().unwrap();
    assert!(verdict.valid);
    row("queens solve 1000000", seconds, "one second", 1.0, Some(1.0));
}

fn shuffled_squares(size: usize, random: &mut Random) -> Vec<Square> {
    let numbers = || 1..=size as u32;
    let squares = numbers().flat_map(|row| numbers().map(move |column| Square { row, column }));
    let mut squares: Vec<_> = squares.collect();
    random.shuffle(&mut squares);
    squares
}

/// Random queens that leave `open` rows, or more where no further queen fits.
fn with_queens(size: usize, open: usize, random: &mut Random) -> Board {
    let mut board = Board::new(size);
    for square in shuffled_squares(size, random) {
        let is_safe = |queen: &Square| queen.line_to(square).is_none();
        if board.queens.len() < size - open && board.queens.iter().all(is_safe) {
            board.queens.push(square);
        }
    }
    board
}

/// Random blocked squares that leave an average of `open` in a row.
fn with_blocks(size: usize, open: usize, random: &mut Random) -> Board {
    Board { blocked: shuffled_squares(size, random).split_off(size * open), ..Board::new(size) }
}

/// Each size has boards on both sides of the point where completion becomes impossible.
fn completion(folder: &Path) {
    let mut random = Random::new(1);
    let (mut placed, mut blocked) = (vec![], vec![]);
    for size in [30, 50, 100, 200] {
        for open in [8, 12, 16, 20, 24, 28, size / 2, size - 5].repeat(2) {
            placed.push(with_queens(size, open, &mut random));
        }
    }
    for (size, opens) in [(30, [6, 7, 8]), (40, [6, 7, 8]), (100, [4, 12, 25]), (200, [4, 16, 50])]
    {
        for open in opens.repeat(if size <= 40 { 4 } else { 1 }) {
            blocked.push(with_blocks(size, open, &mut random));
        }
    }
    // CP-SAT is quicker on placed queens without its preparation, but needs it for blocks.
    let unprepared = ["cp_model_presolve=0", "symmetry_level=0", "cp_model_probing_level=0"];
    complete("placed queens", &placed, &unprepared, folder);
    complete("blocked squares", &blocked, &[], folder);
}

fn complete(kind: &str, boards: &[Board], settings: &[&str], folder: &Path) {
    let file = folder.join("boards.jsonl");
    let lines = boards.iter().map(|board| serde_json::to_string(board).unwrap() + "\n");
    std::fs::write(&file, lines.collect::<String>()).unwrap();
    let mut peer = python();
    peer.arg(path("peers/queens_cp_sat.py")).arg(file).arg(PEER_SECONDS).args(settings);
    let answers = String::from_utf8(stdout(&mut peer)).unwrap();
    assert_eq!(answers.lines().count(), boards.len());
    let (mut ours, mut theirs, mut ratios, mut impossible) = (0.0, 0.0, vec![], 0);
    for (board, answer) in boards.iter().zip(answers.lines()) {
        let (outcome, their_seconds) = answer.split_once(' ').unwrap();
        let their_seconds: f64 = their_seconds.parse().unwrap();
        let (seconds, completion) = once(|| queens::solve(board, 0, &Control::new()).unwrap());
        if let Completion::Solved { columns } = completion {
            let mut solved =
                Board { blocked: board.blocked.clone(), ..Board::from_columns(&columns) };
            solved.queens.extend(&board.queens);
            assert!(solved.check().unwrap().valid && outcome != "impossible");
        } else {
            assert_ne!(outcome, "solved");
            impossible += 1;
        }
        (ours, theirs) = (ours + seconds, theirs + their_seconds);
        ratios.push(their_seconds / seconds);
    }
    ratios.sort_by(f64::total_cmp);
    let (total, median) = (boards.len(), ratios[ratios.len() / 2]);
    let case = format!(
        "queens solve 30 to 200, {kind}: {total} boards, {impossible} impossible, median {median:.0}x"
    );
    let peer = format!("CP-SAT, stopped on {}", answers.matches("gave-up").count());
    row(&case, ours, &peer, theirs, Some(10.0));
}

/// Times eight evenly spaced shards, the first and the last among them.
fn balance(n: usize, shards: u64) {
    let time = |index| {
        let options =
            CountOptions { shard: Shard::new(index, shards).unwrap(), ..Default::default() };
        best(|| queens::count_with(n, &options, &Control::new()).unwrap()).0
    };
    let indices = (0..8).map(|step| 1 + step * (shards - 1) / 7);
    let seconds: Vec<f64> = with_threads(1, || indices.map(time).collect());
    let mean = seconds.iter().sum::<f64>() / seconds.len() as f64;
    let slowest = seconds.iter().copied().fold(0.0, f64::max);
    let outcome = format!("mean {mean:.2}s, slowest {:.2} times that", slowest / mean);
    figure(&format!("queens count {n}, shards of {shards}"), &outcome, "", "");
}
