//! Times treewise beside a peer in the same run, and prints the ratios as Markdown tables.

use std::hint::black_box;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::time::{Duration, Instant};

mod table;

pub use table::{figure, print_sent, row, survey};

/// Whether to run the cases of `group`: all do, unless the command line names some.
pub fn wanted(group: &str) -> bool {
    let filters = filters();
    filters.is_empty() || filters.iter().any(|filter| group.contains(filter))
}

/// Whether the command line names `group`, for cases too long to run by default.
pub fn asked_for(group: &str) -> bool {
    filters().iter().any(|filter| filter == group)
}

fn filters() -> Vec<String> {
    std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect()
}

/// Seconds for one call of `work`, and its result.
pub fn once<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let started = Instant::now();
    let result = black_box(work());
    (started.elapsed().as_secs_f64(), result)
}

static MEASURING_TIME: Mutex<Option<Duration>> = Mutex::new(None);

/// Sets how long [`best`] goes on calling from now on, in Python too, for a part with many rows.
pub fn measure_for(time: Duration) {
    *MEASURING_TIME.lock().unwrap() = Some(time);
}

/// The best seconds a call of `work` takes over about 0.3 s of calls, and its result.
/// Short calls are timed in batches, so that the clock's own cost does not count.
pub fn best<T>(mut work: impl FnMut() -> T) -> (f64, T) {
    let started = Instant::now();
    let (mut best, result) = once(&mut work);
    let time = MEASURING_TIME.lock().unwrap().unwrap_or(Duration::from_millis(300));
    while started.elapsed() < time {
        let batch = (1e-4 / best.max(1e-9)).ceil() as u32;
        let (seconds, ()) = once(|| (0..batch).for_each(|_| drop(black_box(work()))));
        best = best.min(seconds / f64::from(batch));
    }
    (best, result)
}

/// Runs `work` with exactly `threads` threads for treewise's parallel calls.
pub fn with_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// A path inside `bench/`.
pub fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// An input file: in `BENCH_DATA` if that is set, else in `bench/data/`.
pub fn data(name: &str) -> PathBuf {
    std::env::var_os("BENCH_DATA").map_or_else(|| path("data"), PathBuf::from).join(name)
}

/// The release build of the command.
pub fn treewise() -> Command {
    Command::new(path("../target/release/treewise"))
}

/// The Python that has the peers installed: `BENCH_PYTHON`, or the one that `bench/run` sets up.
pub fn python() -> Command {
    Command::new(
        std::env::var_os("BENCH_PYTHON").map_or_else(|| path(".venv/bin/python"), PathBuf::from),
    )
}

/// The standard output of `command`, which must succeed.
pub fn stdout(command: &mut Command) -> Vec<u8> {
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .unwrap_or_else(|cause| panic!("{command:?}: {cause}"));
    assert!(output.status.success(), "{command:?}: {}", output.status);
    output.stdout
}

/// The best seconds that `command` takes as a whole process, and its standard output.
/// The timed runs write to the null device, so that reading a pipe does not count.
pub fn best_process(command: &mut Command) -> (f64, Vec<u8>) {
    let (first, output) = once(|| command.stdout(Stdio::piped()).output().unwrap());
    let run = |command: &mut Command| assert_eq!(command.status().unwrap(), output.status);
    command.stdout(Stdio::null()).stderr(Stdio::null());
    (if first > 2.0 { first } else { best(|| run(command)).0 }, output.stdout)
}

/// Runs `bench/python/{script}.py` on one thread, as its peers do, and prints its rows.
pub fn python_rows(script: &str, arguments: &[&str]) {
    let mut command = python();
    command.arg(path(&format!("python/{script}.py"))).args(arguments);
    command.env("BENCH_DATA", data("")).env("RAYON_NUM_THREADS", "1");
    let time = *MEASURING_TIME.lock().unwrap();
    command.envs(time.map(|time| ("BENCH_SECONDS", time.as_secs_f64().to_string())));
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    for line in BufReader::new(child.stdout.take().unwrap()).lines() {
        print_sent(&line.unwrap());
    }
    assert!(child.wait().unwrap().success(), "{command:?}");
}
