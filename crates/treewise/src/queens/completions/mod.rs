//! Counting and listing the solutions of a board with queens or blocked squares, as an exact cover.

#[cfg(feature = "pictures")]
mod explain;

use std::io::Write;

use hashbrown::HashSet;

#[cfg(feature = "pictures")]
pub use self::explain::{explain_completion_count, explain_completions};
use super::{Board, CountOptions, Line, LineFormat, Solutions, Square, count_with};
use crate::cover::{Problem, Search, write_numbers};
use crate::shard::ShardCount;
use crate::{Control, Error, Result};

/// The most rows without a queen of a board whose completions are counted or listed.
pub const MAX_OPEN_ROWS: usize = 1000;
/// So many solutions are sorted together. With more, the next row's queens are tried in turn.
const SORTED: u64 = 1 << 13;

/// A line, by its place in [`Line::ALL`] and its number.
type Item = (usize, usize);

fn is_empty(board: &Board) -> bool {
    board.queens.is_empty() && board.blocked.is_empty()
}

fn only_if_empty(is_asked: bool, what: &str) -> Result<()> {
    let refusal =
        || Error::invalid(format!("{what} needs a board with no queens or blocked squares"));
    if is_asked { Err(refusal()) } else { Ok(()) }
}

/// The open rows and columns are primary items, the diagonals secondary, and the open squares are
/// the options, row by row. If the given queens are at fault, no square is open.
fn as_cover(board: &Board) -> Result<Problem<Item, Square>> {
    board.validate()?;
    let taken = match board.taken_lines() {
        Ok(taken) => taken,
        Err(_) => return Problem::new([(0, board.queens[0].row as usize)], []),
    };
    let [rows, columns] = [Line::Row, Line::Column].map(|line| Vec::from_iter(taken.open(line)));
    if rows.len() > MAX_OPEN_ROWS {
        let cause =
            format!("counting and listing take at most {MAX_OPEN_ROWS} rows without a queen");
        return Err(Error::Limit(cause));
    }
    let blocked: HashSet<_> = board.blocked.iter().collect();
    let all =
        rows.iter().flat_map(|&row| columns.iter().map(move |&column| Square { row, column }));
    let open = all.filter(|square| !taken.attack_diagonally(*square) && !blocked.contains(square));
    let items = |square: Square| square.lines(board.size).into_iter().enumerate();
    let lines = [&rows, &columns].into_iter().enumerate();
    let mut primary = Vec::from_iter(
        lines.flat_map(|(line, all)| all.iter().map(move |&at| (line, at as usize))),
    );
    // Ties go to the middle lines, whose queens attack the most.
    primary.sort_by_key(|&(_, number)| (2 * number).abs_diff(board.size + 1));
    let mut seen = HashSet::new();
    let diagonals = open.clone().flat_map(|square| items(square).skip(2));
    let mut problem = Problem::new(primary, diagonals.filter(|&item| seen.insert(item)))?;
    for square in open {
        problem.add_option(square, items(square))?;
    }
    Ok(problem)
}

/// The number of solutions that keep the queens of `board` and avoid its blocked squares.
///
/// # Errors
/// If a square is off the board, or more than [`MAX_OPEN_ROWS`] rows are open; if `options` ask for
/// symmetry classes or a checkpoint and the board is not empty; or if the budget runs out.
///
/// ```
/// use treewise::queens::{Board, CountOptions, Square, count_completions};
/// let board = Board { queens: vec![Square::new(1, 1)], ..Board::new(8) };
/// let counted = count_completions(&board, &CountOptions::default(), &treewise::Control::new())?;
/// assert_eq!(counted.to_string(), "4");
/// # Ok::<(), treewise::Error>(())
/// ```
pub fn count_completions(
    board: &Board,
    options: &CountOptions,
    control: &Control,
) -> Result<ShardCount> {
    if is_empty(board) {
        return count_with(board.size, options, control);
    }
    only_if_empty(options.unique, "counting up to symmetry")?;
    #[cfg(feature = "files")]
    only_if_empty(options.checkpoint.is_some(), "a checkpoint")?;
    let search = as_cover(board)?.search().shard(options.shard).with_simd(options.simd);
    let counted = search.count_shard(control)?;
    Ok(ShardCount {
        problem: format!("queens count {} as {}", board.size, counted.problem),
        ..counted
    })
}

/// The solutions that keep the queens of a [`Board`] and avoid its blocked squares, in
/// lexicographic order, found as they are asked for.
#[derive(Debug)]
pub struct Completions(Listing);

#[derive(Debug)]
enum Listing {
    Empty(Box<Solutions>),
    Cover(Box<InOrder>),
}

/// The exact cover search has an order of its own, so its solutions are sorted, a part at a time.
#[derive(Debug)]
struct InOrder {
    problem: Problem<Item, Square>,
    given: Vec<u32>,
    /// The parts still to search, last first: each one's options for the top open rows.
    parts: Vec<Vec<usize>>,
    /// Solutions not yet given out, last first.
    found: Vec<Vec<usize>>,
}

impl InOrder {
    fn next_within(&mut self, control: &Control) -> Result<Option<Vec<u32>>> {
        while self.found.is_empty()
            && let Some(top) = self.parts.last().cloned()
        {
            let found =
                first_solutions(&self.problem.search().force(top.iter().copied())?, control)?;
            self.parts.pop();
            if found.len() as u64 <= SORTED {
                self.found = found;
                self.found.sort_unstable_by(|one, other| other.cmp(one));
                continue;
            }
            let square = |option: usize| *self.problem.label(option);
            let row = square(found[0][top.len()]).row;
            let is_safe =
                |at: usize| top.iter().all(|&queen| square(queen).line_to(square(at)).is_none());
            let next = (0..self.problem.option_count())
                .rev()
                .filter(|&at| square(at).row == row && is_safe(at));
            self.parts.extend(next.map(|option| [&top[..], &[option]].concat()));
        }
        Ok(self.found.pop().map(|options| {
            let mut columns = self.given.clone();
            self.problem.labels(&options).for_each(|at| columns[at.row as usize - 1] = at.column);
            columns
        }))
    }
}

/// One more than are sorted together, or all.
fn first_solutions(search: &Search, control: &Control) -> Result<Vec<Vec<usize>>> {
    let mut solutions = search.solutions().limit(SORTED + 1);
    std::iter::from_fn(|| solutions.next_within(control).transpose()).collect()
}

impl Completions {
    /// Those of `board`; or if `unique`, the first of each symmetry class of an empty board.
    ///
    /// # Errors
    /// If a square is off the board, or more than [`MAX_OPEN_ROWS`] rows are open; if the board is
    /// empty and past [`MAX_LISTED`](super::MAX_LISTED); or if it is not empty and `unique` is set.
    pub fn new(board: &Board, unique: bool) -> Result<Self> {
        if is_empty(board) {
            let all =
                if unique { Solutions::unique(board.size) } else { Solutions::all(board.size) };
            return Ok(Self(Listing::Empty(Box::new(all?))));
        }
        only_if_empty(unique, "listing up to symmetry")?;
        let (problem, given) = (as_cover(board)?, board.columns());
        Ok(Self(Listing::Cover(Box::new(InOrder {
            problem,
            given,
            parts: vec![vec![]],
            found: vec![],
        }))))
    }

    /// As [`Iterator::next`], within a budget.
    ///
    /// # Errors
    /// If the budget runs out first. It can then go on with a new one.
    pub fn next_within(&mut self, control: &Control) -> Result<Option<Vec<u32>>> {
        match &mut self.0 {
            Listing::Empty(solutions) => solutions.next_within(control),
            Listing::Cover(solutions) => solutions.next_within(control),
        }
    }

    /// Writes the next `limit` solutions, or all that are left, a line each.
    #[doc(hidden)]
    pub fn write(
        &mut self,
        output: &mut impl Write,
        format: LineFormat,
        limit: Option<u64>,
        control: &Control,
    ) -> Result<()> {
        let solutions = match &mut self.0 {
            Listing::Empty(solutions) => {
                return solutions.write(output, format, limit, control).map(drop);
            }
            Listing::Cover(solutions) => solutions,
        };
        let mut line = Vec::new();
        for _ in 0..limit.unwrap_or(u64::MAX) {
            let Some(columns) = solutions.next_within(control)? else { break };
            line.clear();
            write_numbers(
                &mut line,
                columns.iter().map(|&at| at as usize - 1),
                format == LineFormat::Json,
            );
            output.write_all(&line)?;
            if solutions.found.is_empty() {
                output.flush()?;
            }
        }
        Ok(())
    }
}

impl Iterator for Completions {
    type Item = Vec<u32>;

    fn next(&mut self) -> Option<Vec<u32>> {
        self.next_within(&Control::new()).expect("there is no budget to run out")
    }
}
