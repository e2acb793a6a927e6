//! The two kinds of Markdown table: targets, and the survey of a feature at three sizes.

use std::sync::Mutex;
use std::time::Duration;

const TARGETS: &str = "| Case | treewise | Peer | Peer took | Ratio | Target |";
const SURVEY: &str = "| Feature | Through | Peer | Tiny | Usual | Ten times usual |";

/// Prints a row, under a new header if the last row was of the other kind.
fn print(header: &'static str, cells: [&str; 6]) {
    static OPEN: Mutex<&str> = Mutex::new("");
    if std::mem::replace(&mut *OPEN.lock().unwrap(), header) != header {
        println!("\n{header}\n|---|---|---|---|---|---|");
    }
    println!("| {} |", cells.join(" | "));
}

fn shown(seconds: f64) -> String {
    format!("{:.2?}", Duration::from_secs_f64(seconds))
}

/// Prints one row. Times are in seconds; `target` is the ratio that treewise should reach.
pub fn row(case: &str, ours: f64, peer: &str, theirs: f64, target: Option<f64>) {
    let ratio = theirs / ours;
    let verdict = target.map_or(String::new(), |target| {
        format!("{target}x {}", if ratio >= target { "met" } else { "**missed**" })
    });
    print(TARGETS, [case, &shown(ours), peer, &shown(theirs), &format!("{ratio:.2}x"), &verdict]);
}

/// Prints a row for a figure that is not a ratio of times, such as a size.
pub fn figure(case: &str, ours: &str, peer: &str, theirs: &str) {
    print(TARGETS, [case, ours, peer, theirs, "", ""]);
}

/// Prints a feature's ratios `through` Rust, the command or Python. `seconds` holds our time and
/// the peer's on a tiny, a usual and a ten times larger input. A ratio under 2 is bold.
pub fn survey(feature: &str, through: &str, peer: &str, seconds: [(f64, f64); 3]) {
    let [tiny, usual, large] = seconds.map(|(ours, theirs)| {
        let ratio = theirs / ours;
        let mark = if ratio < 2.0 { "**" } else { "" };
        let digits = if ratio < 2.0 { 2 } else { usize::from(ratio < 20.0) };
        format!("{mark}{ratio:.digits$}x{mark} ({})", shown(ours))
    });
    print(SURVEY, [feature, through, peer, &tiny, &usual, &large]);
}

/// Prints a row that `python/harness.py` sent as a line of JSON.
pub fn print_sent(line: &str) {
    if let Ok((feature, peer, seconds)) = serde_json::from_str::<(String, String, _)>(line) {
        return survey(&feature, "Python", &peer, seconds);
    }
    let (case, ours, peer, theirs, target): (String, _, String, _, _) =
        serde_json::from_str(line).unwrap_or_else(|cause| panic!("{line}: {cause}"));
    row(&case, ours, &peer, theirs, target);
}
