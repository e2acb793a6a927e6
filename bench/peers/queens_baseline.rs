//! Plain bitmask backtracking, which the benchmark compiles for the native CPU.
//!
//! `count N` uses mirror symmetry, and prints the count and its best time in seconds.
//! `list N` prints every solution through a buffer.

use std::hint::black_box;
use std::io::{BufWriter, Write};
use std::time::Instant;

fn count(all: u32, columns: u32, left: u32, right: u32) -> u64 {
    if columns == all {
        return 1;
    }
    let (mut free, mut total) = (all & !(columns | left | right), 0);
    while free != 0 {
        let queen = free & free.wrapping_neg();
        free ^= queen;
        total += count(all, columns | queen, (left | queen) << 1, (right | queen) >> 1);
    }
    total
}

fn count_mirrored(n: u32) -> u64 {
    let from = |column: u32| count((1 << n) - 1, 1 << column, 2 << column, 1 << column >> 1);
    2 * (0..n / 2).map(from).sum::<u64>() + if n % 2 == 1 { from(n / 2) } else { 0 }
}

struct Lister<W> {
    all: u32,
    queens: Vec<u8>,
    line: Vec<u8>,
    output: W,
}

impl<W: Write> Lister<W> {
    fn list(&mut self, row: usize, columns: u32, left: u32, right: u32) {
        if columns == self.all {
            return self.print();
        }
        let mut free = self.all & !(columns | left | right);
        while free != 0 {
            let queen = free & free.wrapping_neg();
            free ^= queen;
            self.queens[row] = queen.trailing_zeros() as u8 + 1;
            self.list(row + 1, columns | queen, (left | queen) << 1, (right | queen) >> 1);
        }
    }

    #[inline(never)]
    fn print(&mut self) {
        self.line.clear();
        for &column in &self.queens {
            if column >= 10 {
                self.line.push(b'0' + column / 10);
            }
            self.line.extend([b'0' + column % 10, b' ']);
        }
        self.line.pop();
        self.line.push(b'\n');
        self.output.write_all(&self.line).unwrap();
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let n: u32 = arguments[2].parse().unwrap();
    if arguments[1] == "list" {
        let output = BufWriter::with_capacity(1 << 16, std::io::stdout().lock());
        let queens = vec![0; n as usize];
        let mut lister = Lister { all: (1 << n) - 1, queens, line: vec![], output };
        lister.list(0, 0, 0, 0);
        return lister.output.flush().unwrap();
    }
    let (begun, mut best, mut total) = (Instant::now(), f64::INFINITY, 0);
    while begun.elapsed().as_secs_f64() < 0.3 {
        let started = Instant::now();
        total = black_box(count_mirrored(black_box(n)));
        best = best.min(started.elapsed().as_secs_f64());
    }
    println!("{total} {best}");
}
