//! The textbook search, which explains counts and lists.

use super::replay::Replay;
use super::{legend, spelled};
use crate::picture::{Explanation, Mark, Scene, limits};
use crate::queens::{Board, MAX_LISTED, Solutions, Square, Step, backtrack};
use crate::shard::{Shard, ShardCount};
use crate::{Control, Error, Result};

/// The squares tried before the tally is broken off: enough for the whole search for twelve.
const MAX_SQUARES: u64 = 11_000_000;
const MAX_TALLIED: usize = 12;

const PSEUDOCODE: [&str; 7] = [
    "fill(row):",
    "  if no row is left: a solution",
    "  for each square of the row:",
    "    if a queen attacks it: skip it",
    "    else: put a queen on it",
    "      fill(row + 1)",
    "      lift that queen",
];

/// The steps of [`backtrack`] on an empty board of `n` rows, up to `limit` solutions: each square
/// tried and queen lifted, the search tree, and the work done.
///
/// It draws the start of a long search and breaks off a very long one, so it takes under a second.
///
/// # Errors
/// If `n` is above [`MAX_LISTED`].
pub fn explain_search(n: usize, limit: Option<u64>) -> Result<Explanation> {
    explain_search_within(n, limit, &Control::new())
}

/// [`explain_search`] within a budget.
#[doc(hidden)]
pub fn explain_search_within(
    n: usize,
    limit: Option<u64>,
    control: &Control,
) -> Result<Explanation> {
    let record = Record::of(n, false, limit, control)?;
    let mut explanation = record.explain();
    explanation.summary.push(match record.finished {
        true => format!("Solutions: {}", record.solutions.len()),
        false => "Solutions: not counted, as the search was broken off".into(),
    });
    explanation.add_answer(record.solutions.iter().map(|columns| spelled(columns)));
    Ok(explanation)
}

/// As [`explain_search`], ending in `counted`, which [`count_with`](crate::queens::count_with)
/// returned for this `n` and `unique`.
///
/// # Errors
/// If `n` is above [`MAX_LISTED`], or the budget runs out.
pub fn explain_count(
    n: usize,
    unique: bool,
    counted: &ShardCount,
    control: &Control,
) -> Result<Explanation> {
    let mut explanation = Record::of(n, unique, None, control)?.explain();
    let mut what = kind_of_solutions(unique).to_owned();
    if counted.shard != Shard::WHOLE {
        what += &format!(" in shard {}", counted.shard);
        explanation.notes.push("The steps are those of the whole board.".into());
    }
    explanation.summary.push(format!("{what}: {counted}"));
    explanation.add_answer([counted]);
    Ok(explanation)
}

/// As [`explain_search`], ending in the first `limit` of the [`Solutions`], which it finds.
///
/// # Errors
/// If `n` is above [`MAX_LISTED`], or the budget runs out.
pub fn explain_list(
    n: usize,
    unique: bool,
    limit: Option<u64>,
    control: &Control,
) -> Result<Explanation> {
    let mut solutions = if unique { Solutions::unique(n) } else { Solutions::all(n) }?;
    let mut explanation = Record::of(n, unique, limit, control)?.explain();
    let (mut listed, mut outcome) = (0, None);
    explanation.add_answer(std::iter::from_fn(|| {
        let next = if Some(listed) == limit { Ok(None) } else { solutions.next_within(control) };
        let Ok(Some(columns)) = next else {
            outcome = Some(next);
            return None;
        };
        listed += 1;
        Some(spelled(&columns))
    }));
    let what = kind_of_solutions(unique);
    explanation.summary.push(match outcome.transpose()? {
        Some(_) => format!("{what} listed: {listed}"),
        None => format!("{what} listed: too many to hold here"),
    });
    Ok(explanation)
}

fn kind_of_solutions(unique: bool) -> &'static str {
    if unique { "Solutions up to symmetry" } else { "Solutions" }
}

/// The start of a search, and the tally of as much as was run.
#[derive(Default)]
struct Record {
    n: usize,
    /// Each with whether it is a solution that counts.
    steps: Vec<(Step, bool)>,
    all_steps: u64,
    squares_tried: u64,
    queens_placed: u64,
    queens: Vec<Square>,
    /// Those that count.
    solutions: Vec<Vec<u32>>,
    finished: bool,
}

impl Record {
    fn of(n: usize, unique: bool, limit: Option<u64>, control: &Control) -> Result<Self> {
        if n > MAX_LISTED {
            return Err(Error::Limit(format!(
                "the search is drawn for at most {MAX_LISTED} queens"
            )));
        }
        let may_finish = n <= MAX_TALLIED || limit.is_some();
        let squares = if may_finish { MAX_SQUARES } else { limits::STEPS as u64 };
        let mut record = Self { n, finished: limit == Some(0), ..Self::default() };
        // The first of each symmetry class, and the next of those that the search will meet.
        let (mut firsts, mut next_first) =
            (unique.then(|| Solutions::unique(n)).transpose()?, None);
        let (side_search, mut outcome) = (Control::new().max_nodes(squares), Ok(()));
        let mut follow = |step: Step| -> Result<bool> {
            let columns = || record.queens.iter().map(|queen| queen.column).collect::<Vec<_>>();
            let mut solution = (step == Step::Solution).then(columns);
            if let (Some(columns), Some(firsts)) = (&solution, &mut firsts) {
                if next_first.is_none() {
                    next_first = firsts.next_within(control)?;
                }
                solution = next_first.take_if(|first| first == columns);
            }
            record.add(step, solution);
            if record.all_steps.is_multiple_of(4096) {
                control.check()?;
            }
            record.finished = Some(record.solutions.len() as u64) == limit;
            Ok(record.finished)
        };
        let mut over = limit == Some(0);
        let mut observer = |step| {
            if !over {
                over = follow(step).map_err(|error| outcome = Err(error)).unwrap_or(true);
                if over {
                    side_search.cancel();
                }
            }
        };
        let exhausted =
            backtrack(&Board::new(n), limit.filter(|_| !unique), &mut observer, &side_search);
        control.check()?;
        record.finished |= exhausted.is_ok();
        outcome.map(|()| record)
    }

    fn add(&mut self, step: Step, solution: Option<Vec<u32>>) {
        if self.steps.len() < limits::STEPS {
            self.steps.push((step, solution.is_some()));
        }
        self.all_steps += 1;
        self.solutions.extend(solution);
        match step {
            Step::Reject(_) => self.squares_tried += 1,
            Step::Place(queen) => {
                self.squares_tried += 1;
                self.queens_placed += 1;
                self.queens.push(queen);
            }
            Step::Lift(_) => _ = self.queens.pop(),
            Step::Solution => {}
        }
    }

    /// All but the answer.
    fn explain(&self) -> Explanation {
        let title = format!("Backtracking for {} queens", self.n);
        let mut explanation = Explanation::new(title).with_pseudocode(&PSEUDOCODE);
        explanation.legend = legend(&[
            (Mark::Active, "where the search is"),
            (Mark::Waiting, "on the board"),
            (Mark::Chosen, "part of a solution"),
            (Mark::Done, "lifted again: no solution below"),
            (Mark::Rejected, "in conflict"),
        ]);
        let board = Board::new(self.n);
        let mut replay = Replay::new(&board, self.steps.iter().map(|&(step, _)| step));
        self.steps.iter().for_each(|&(step, counts)| replay.show(step, counts, &mut explanation));
        let mut still = Scene::new();
        if let Some(columns) = self.solutions.first() {
            let solved = super::Drawing::of(&Board::from_columns(columns), Mark::Chosen);
            still = still.with("First solution", solved.board);
        }
        replay.finish(still, &mut explanation);

        if self.finished {
            explanation.steps_left_out = self.all_steps - explanation.steps.len() as u64;
            explanation.set_count("squares tried", self.squares_tried);
            explanation.set_count("queens placed", self.queens_placed);
            explanation.summary.push(format!("Squares tried: {}", self.squares_tried));
            explanation.summary.push(format!("Queens placed: {}", self.queens_placed));
        } else {
            explanation.steps_left_out = 0;
            explanation.notes.push(format!(
                "The steps and their cost are only the first {} of a search that was broken off.",
                explanation.steps.len()
            ));
        }
        explanation
    }
}
