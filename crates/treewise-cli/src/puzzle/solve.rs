//! `treewise puzzle solve`.

use std::path::PathBuf;

use anyhow::Result;
use treewise::Control;
use treewise::puzzle::{self, Method, Solver, Visited};

use super::answer::{Answer, Show};
use super::batch::Batch;
use super::{MAX_BOARD_BYTES, Target, note_titles, text_or_stdin};
use crate::explain::Explain;
use crate::output;
use crate::session::{Exit, Session};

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
    /// _ or x. A goal may follow [default: standard input]
    start: Option<String>,
    #[command(flatten)]
    target: Target,
    /// Solve a board, or a start and a goal, a line, on all cores, and answer in order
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
    /// Use pattern databases of up to K tiles, at most 8 [default: those that pay for the job]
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
            let Self { ref target, show, .. } = self;
            let (solver, method, control) = (self.solver()?, self.method(), self.control(session));
            return Batch { target, solver, method, show, control, session }.run(file);
        }
        let start = session.strictly(|| text_or_stdin(self.start.take(), MAX_BOARD_BYTES))?;
        let puzzle = self.target.puzzle(&start)?;
        note_titles(&start, "start");
        let outcome = if self.explain.wanted() {
            let (outcome, explanation) =
                puzzle::explain(&puzzle, self.method(), &self.control(session))?;
            self.explain.deliver(session, || Ok(explanation))?;
            outcome
        } else {
            self.solver()?.solve(&puzzle, self.method(), &self.control(session))?
        };
        let answer = Answer::new(&puzzle, outcome, self.show)?;
        output::answer(session.json, &answer, format_args!("{answer:#}"))?;
        Ok(answer.exit())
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
            Some(_) => session.control().max_memory(puzzle::MAX_VISITED_BYTES),
            None => session.control(),
        }
    }
}
