//! `treewise puzzle solve`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use treewise::Control;
use treewise::puzzle::{self, Method, Outcome, Solver, Visited};

use super::answer::{Answer, Show};
use super::{MAX_BOARD_BYTES, MAX_LIST_BYTES, Target, text_or_stdin};
use crate::explain::Explain;
use crate::session::{Exit, Session};
use crate::{input, output};

/// Breadth-first search gives up here, rather than fill the machine.
const MAX_VISITED_BYTES: usize = 1 << 30;

/// A batch is read this many lines at a time.
const LINES_AT_ONCE: usize = 1 << 14;

/// Find the moves from a board to the goal
///
/// The solution is proven shortest for up to 15 cells and for 4x4. A larger board gets a short
/// solution and a lower bound at once, unless --optimal is given.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  treewise puzzle solve 264137058 --goal 815736402
  treewise puzzle solve '5 1 2 3/9 6 7 4/13 10 11 8/0 14 15 12' --show boards
  treewise puzzle solve --batch boards.txt --json

Tables are cached in TREEWISE_CACHE, or else in the user's cache folder.")]
pub struct Solve {
    /// 264137058, or tiles row by row, separated by spaces, commas, / or line ends; the blank is 0,
    /// _ or x [default: standard input]
    start: Option<String>,
    #[command(flatten)]
    target: Target,
    /// Solve a board a line, on all cores, and answer in order
    #[arg(long, value_name = "FILE", conflicts_with_all = ["start", "explain", "picture"])]
    batch: Option<PathBuf>,
    /// Prove a shortest solution on a board of any size, however long that takes
    #[arg(long, group = "method")]
    optimal: bool,
    /// Settle for a short solution on a board of any size
    #[arg(long, group = "method")]
    quick: bool,
    /// Search breadth-first, with this kind of visited set
    #[arg(long, value_name = "VISITED", group = "method")]
    breadth_first: Option<VisitedSet>,
    /// How to show the moves
    #[arg(long, value_name = "HOW", default_value = "directions")]
    show: Show,
    /// Use pattern tables of up to K tiles, at most 8 [default: those that pay for the job]
    #[arg(long, value_name = "K", conflicts_with_all = ["quick", "breadth_first", "explain", "picture"])]
    table_tiles: Option<usize>,
    /// Neither read nor write cached tables
    #[arg(long)]
    no_cache: bool,
    #[command(flatten)]
    explain: Explain,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum VisitedSet {
    /// An array indexed by permutation rank, for up to 10 cells
    Dense,
    /// A hash table, for up to 16 cells
    Hashed,
}

impl Solve {
    pub fn run(mut self, session: &Session) -> Result<Exit> {
        if let Some(file) = &self.batch {
            return self.run_batch(file, session);
        }
        let start = text_or_stdin(self.start.take(), MAX_BOARD_BYTES)?;
        let puzzle = self.target.puzzle(&start)?;
        let outcome = if self.explain.wanted() {
            let (outcome, explanation) =
                puzzle::explain(&puzzle, self.method(), &self.control(session))?;
            self.explain.deliver(session, || Ok(explanation))?;
            outcome
        } else {
            self.solver()?.solve(&puzzle, self.method(), &self.control(session))?
        };
        let (exit, answer) = (exit(&outcome), Answer::new(&puzzle, outcome, self.show)?);
        output::answer(session.json, &answer, format_args!("{answer:#}"))?;
        Ok(exit)
    }

    fn run_batch(&self, file: &Path, session: &Session) -> Result<Exit> {
        let (bytes, solver) = (input::read(Some(file), MAX_LIST_BYTES)?, self.solver()?);
        let (text, control) = (puzzle::decode_batch(&bytes), self.control(session));
        let mut lines = puzzle::batch_lines(&text).peekable();
        let name = input::label(Some(file));
        if lines.peek().is_none() {
            output::note(format_args!("{name} holds no boards"));
        }
        for (line, _) in puzzle::batch_titles(&text) {
            output::note(format_args!("{name}: line {line} is taken as a title"));
        }
        let (mut worst, mut has_bad_line) = (Exit::ANSWERED, false);
        while lines.peek().is_some() {
            let mut puzzles = Vec::new();
            let read =
                |(line, text)| (line, self.target.puzzle(text).map(|read| puzzles.push(read)));
            let readings: Vec<_> = lines.by_ref().take(LINES_AT_ONCE).map(read).collect();
            let mut solved =
                puzzles.iter().zip(solver.solve_all(&puzzles, self.method(), &control));
            for (line, reading) in readings {
                let answer = reading.map_err(anyhow::Error::from).and_then(|()| {
                    let (puzzle, outcome) = solved.next().expect("each puzzle has an outcome");
                    let outcome = outcome?;
                    worst = worst.max(exit(&outcome));
                    Answer::new(puzzle, outcome, self.show)
                });
                has_bad_line |= answer.is_err();
                print_line(line, answer, &name, session)?;
            }
        }
        Ok(if has_bad_line { Exit::BAD_INPUT } else { worst })
    }

    fn method(&self) -> Method {
        match self.breadth_first {
            Some(VisitedSet::Dense) => Method::BreadthFirst(Visited::Dense),
            Some(VisitedSet::Hashed) => Method::BreadthFirst(Visited::Hashed),
            None if self.optimal => Method::Optimal,
            None if self.quick => Method::Quick,
            None => Method::Auto,
        }
    }

    fn solver(&self) -> treewise::Result<Solver> {
        let solver = Solver::new(puzzle::default_cache().filter(|_| !self.no_cache));
        self.table_tiles.into_iter().try_fold(solver, Solver::table_tiles)
    }

    fn control(&self, session: &Session) -> Control {
        match self.breadth_first {
            Some(_) => session.control().max_memory(MAX_VISITED_BYTES),
            None => session.control(),
        }
    }
}

/// Prints at once, so that a run that is stopped loses no answer. A bad line keeps its place.
fn print_line(line: usize, answer: Result<Answer>, file: &str, session: &Session) -> Result<()> {
    let answer = answer.unwrap_or_else(|error| {
        output::note(format_args!("{file}: line {line}: {error}"));
        Answer::bad_line(line, &error)
    });
    output::list(|output| match session.json {
        true => Ok(output::json_line(output, &answer)?),
        false => Ok(writeln!(output, "{answer}")?),
    })
}

fn exit(outcome: &Outcome) -> Exit {
    match outcome {
        Outcome::Solved(_) => Exit::ANSWERED,
        Outcome::Unsolvable(_) => Exit::PROVEN_NO,
        Outcome::GaveUp { .. } => Exit::GAVE_UP,
    }
}
