//! The last rows, a row at a time for many boards at once. Backtracking spends its time on
//! mispredicted branches, and this has next to none.

use super::starts::{Row, Start};
use super::{Columns, MAX_LISTED, last_rows};
use crate::queens::lanes::{Kernel, Lanes, make_room};
use crate::simd::Simd;

const COLUMN_BITS: usize = 5;
const LOW_HALF: u64 = u32::MAX as u64;

/// Boards with the same number of queens, three words each.
#[derive(Debug, Default)]
struct Level {
    /// The unused columns in the high half, and the untried squares of the next row in the low.
    squares: Vec<u64>,
    /// The squares of the next row that falling diagonals attack, and rising ones.
    diagonals: Vec<u64>,
    /// The number of its start and then its later columns, so that it sorts in order.
    paths: Vec<u64>,
    len: usize,
}

impl Level {
    /// The three arrays, with room for `more` boards and a vector.
    #[inline(always)]
    fn words(&mut self, more: usize) -> [&mut [u64]; 3] {
        let room = self.len + more + 4;
        let Self { squares, diagonals, paths, .. } = self;
        [squares, diagonals, paths]
            .map(|words| &mut make_room(words, room.next_multiple_of(128))[..room])
    }

    fn push(&mut self, row: Row, path: u64) {
        let pair = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
        let at = self.len;
        let [squares, diagonals, paths] = self.words(1);
        squares[at] = pair(row.unused_columns, row.untried);
        diagonals[at] = pair(row.falling, row.rising);
        paths[at] = path;
        self.len += 1;
    }
}

/// Tries one more square on each board of `level`, and drops the boards that have none left.
struct Advance<'a> {
    level: &'a mut Level,
    below: &'a mut Level,
    /// Whether at least two rows will be left, so that a board with a closed second row is dead.
    looks_ahead: bool,
}

impl Kernel for Advance<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes<4>>(self) {
        let (len, mut kept, mut added) = (self.level.len, 0, self.below.len);
        let [squares, diagonals, paths] = self.level.words(0);
        let [squares_below, diagonals_below, paths_below] = self.below.words(len);
        // A board without an unused column leads nowhere, so it can fill the last vector.
        squares[len..].fill(0);
        let (low, minus_one) = (L::splat(LOW_HALF), L::splat(u64::MAX));
        for at in (0..len).step_by(4) {
            let load = |words: &[u64]| *words[at..].first_chunk().expect("there is room");
            let own = L::new(load(squares));
            let (attacked, path) = (L::new(load(diagonals)), L::new(load(paths)));
            let before = own.add(minus_one).and_not(own);
            let queen = own.and_not(own.add(minus_one));
            let both = queen.or(queen.shift_left(32));
            let falling = attacked.or(both).shift_right(32).shift_left(1);
            let rising = attacked.or(both).and(low).shift_right(1);
            let unused = own.xor(both).shift_right(32);
            let untried = unused.and_not(falling.or(rising));
            let mut dead = untried.zero_lanes();
            if self.looks_ahead {
                dead |=
                    unused.and_not(falling.shift_left(1).or(rising.shift_right(1))).zero_lanes();
            }
            let (alive, unfinished) = (dead ^ 0xf, own.xor(queen).and(low).zero_lanes() ^ 0xf);

            unused.shift_left(32).or(untried).append(alive, squares_below, added);
            falling.shift_left(32).or(rising).append(alive, diagonals_below, added);
            let longer = path.shift_left(COLUMN_BITS as u32).or(before.count_ones());
            added = longer.append(alive, paths_below, added);
            own.xor(queen).append(unfinished, squares, kept);
            attacked.append(unfinished, diagonals, kept);
            kept = path.append(unfinished, paths, kept);
        }
        (self.level.len, self.below.len) = (kept, added);
    }
}

/// Finds the solutions that begin with given starts.
#[derive(Debug)]
pub struct Finisher {
    pub n: usize,
    pub unique: bool,
    pub simd: Simd,
    levels: [Level; 2],
}

impl Finisher {
    pub fn new(n: usize, unique: bool, simd: Simd) -> Self {
        Self { n, unique, simd, levels: Default::default() }
    }

    /// The solutions of `starts`, in order.
    pub fn finish(&mut self, starts: &[Start]) -> Vec<Columns> {
        let n = self.n;
        if n == 0 {
            return starts.iter().map(|start| start.columns).collect();
        }
        let last_rows = last_rows(n);
        let [mut level, mut below] = self.levels.each_mut();
        for (number, start) in (0..).zip(starts).filter(|(_, start)| start.next.untried != 0) {
            level.push(start.next, number);
        }
        for rows_left in (1..last_rows).rev() {
            while level.len > 0 {
                Advance { level, below, looks_ahead: rows_left >= 2 }.run_at(self.simd);
            }
            (level, below) = (below, level);
        }
        let paths = &mut level.paths[..std::mem::take(&mut level.len)];
        for (path, squares) in paths.iter_mut().zip(&level.squares) {
            *path = *path << COLUMN_BITS | u64::from(squares.trailing_zeros());
        }
        paths.sort_unstable();
        let solutions = paths.iter().map(|&(mut path)| {
            let mut columns = starts[(path >> (COLUMN_BITS * last_rows)) as usize].columns;
            for column in columns[n - last_rows..n].iter_mut().rev() {
                *column = (path % (1 << COLUMN_BITS)) as u8;
                path >>= COLUMN_BITS;
            }
            columns
        });
        solutions.filter(|columns| !self.unique || is_first_of_class(&columns[..n])).collect()
    }
}

/// Whether no rotation or reflection of a solution comes before it.
fn is_first_of_class(columns: &[u8]) -> bool {
    let (n, last) = (columns.len(), columns.len() as u8 - 1);
    let mut rows = [0; MAX_LISTED];
    (0..).zip(columns).for_each(|(row, &column)| rows[usize::from(column)] = row);
    [columns, &rows[..n]].into_iter().all(|image| {
        let (own, image) = (|| columns.iter().copied(), image.iter().copied());
        let mirrored = image.clone().map(|column| last - column);
        own().le(image.clone())
            && own().le(image.rev())
            && own().le(mirrored.clone())
            && own().le(mirrored.rev())
    })
}
