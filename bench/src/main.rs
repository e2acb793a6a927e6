//! Turns the rows that a script in `python/` sends as JSON into tables. Other lines pass through.

fn main() {
    for line in std::io::stdin().lines().map(Result::unwrap) {
        if line.starts_with("[\"") { treewise_bench::print_sent(&line) } else { println!("{line}") }
    }
}
