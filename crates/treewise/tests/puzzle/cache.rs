use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use treewise::puzzle::{Board, Method, Outcome, Solver};
use treewise::{Control, Random};

use crate::{size, solve, walked};

fn solver(cache: Option<&Path>) -> Solver {
    Solver::new(cache.map(Path::to_owned)).table_tiles(6).unwrap()
}

fn run(cache: &Path) -> (Outcome, bool) {
    run_on(&solver(Some(cache)))
}

/// Solves a fixed board, and says whether a table of six tiles had to be built.
fn run_on(solver: &Solver) -> (Outcome, bool) {
    let built = Arc::new(AtomicBool::new(false));
    let seen = Arc::clone(&built);
    let control = Control::new().on_progress(move |progress| {
        seen.fetch_or(progress.stage == "building a table of 6 tiles", Relaxed);
    });
    let puzzle = walked(Board::ordered(size("4x4")), 60, &mut Random::new(1));
    (solver.solve(&puzzle, Method::Auto, &control).unwrap(), built.load(Relaxed))
}

fn files(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect();
    files.sort();
    files
}

#[test]
fn tables_are_stored_reused_and_rebuilt_when_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let cache = &folder.path().join("made/on/demand");
    // Two solvers race to fill it.
    let (first, second) = std::thread::scope(|scope| {
        let other = scope.spawn(|| run(cache));
        (run(cache), other.join().unwrap())
    });
    let (answer, stored) = (first.0, files(cache));
    assert!(answer == second.0 && (first.1 || second.1) && stored.len() == 2);
    assert_eq!(run(cache), (answer.clone(), false));

    let mut flipped = stored[0].1.clone();
    flipped[100_000] ^= 4;
    // The second has another table's content, whole and with its checksum.
    fs::write(&stored[0].0, flipped).unwrap();
    fs::write(&stored[1].0, &stored[0].1).unwrap();
    assert_eq!(run(cache), (answer, true));
    assert!(files(cache) == stored);
}

#[test]
fn a_cache_that_cannot_be_written_does_no_harm() {
    let not_a_folder = tempfile::NamedTempFile::new().unwrap();
    let (outcome, built) = run(not_a_folder.path());
    assert!(built && outcome.solution().unwrap().optimal);
}

#[test]
fn an_easy_board_waits_for_no_stored_table() {
    let folder = tempfile::tempdir().unwrap();
    let puzzle = walked(Board::ordered(size("4x4")), 35, &mut Random::new(2));
    assert!(solve(&Solver::new(Some(folder.path().to_owned())), &puzzle, Method::Auto).optimal);
    assert!(files(folder.path()).is_empty());
}

#[test]
fn a_solver_keeps_its_tables_between_calls() {
    let solver = solver(None);
    assert_eq!([run_on(&solver).1, run_on(&solver).1], [true, false]);
}
