//! The queens commands.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use treewise::queens::{self, Board, Completion, Completions, CountOptions, LineFormat, Square};
use treewise::shard::Shard;

use crate::explain::Explain;
use crate::session::{Exit, Session};
use crate::{input, output};

const MAX_FILE_BYTES: u64 = 256 << 20;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Count, list, find and check placements of N queens
    Queens {
        #[command(subcommand)]
        verb: Verb,
    },
}

#[derive(clap::Subcommand)]
pub enum Verb {
    Count(Count),
    List(List),
    Solve(Solve),
    Check(Check),
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Exit> {
        let Self::Queens { verb } = self;
        match verb {
            Verb::Count(count) => count.run(session),
            Verb::List(list) => list.run(session),
            Verb::Solve(solve) => solve.run(session),
            Verb::Check(check) => session.strictly(|| check.run(session)),
        }
    }
}

// The board that a verb starts from. (A doc comment would become its help.)
#[derive(clap::Args)]
struct Given {
    /// The number of queens, and of rows and columns [default: as in the board file]
    #[arg(required_unless_present = "board")]
    n: Option<usize>,
    /// Queens that must stay, with rows and columns from 1
    #[arg(long, value_name = "ROW:COL,...", value_delimiter = ',')]
    place: Vec<Square>,
    /// Squares on which no queen may stand
    #[arg(long, value_name = "ROW:COL,...", value_delimiter = ',')]
    block: Vec<Square>,
    /// The board to complete
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,
}

impl Given {
    fn board(&self) -> Result<Board> {
        let file = self.board.as_deref();
        let mut board = match file {
            Some(_) => input::parse(file, MAX_FILE_BYTES, Board::parse)?,
            None => Board::new(self.n.unwrap_or_default()),
        };
        let (n, size) = (self.n.unwrap_or(board.size), board.size);
        ensure!(n == size, "{}: the board has {size} rows, not {n}", input::label(file));
        board.queens.extend(&self.place);
        board.blocked.extend(&self.block);
        Ok(board)
    }
}

/// Count the solutions
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  treewise queens count 16
  treewise queens count 8 --block 3:3,6:6,6:7,7:4
  treewise queens count 22 --shard 3/100 --checkpoint 3.checkpoint --json > 3.json")]
pub struct Count {
    #[command(flatten)]
    given: Given,
    /// Count solutions that are turns or reflections of one another as one
    #[arg(long)]
    unique: bool,
    /// Do only part I of N; `treewise merge` adds up the --json results
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Save progress in this file every second, and resume from it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    #[command(flatten)]
    explain: Explain,
}

impl Count {
    fn run(self, session: &Session) -> Result<Exit> {
        let Self { given, unique, shard, checkpoint, explain } = self;
        let board = session.strictly(|| given.board())?;
        let shard = shard.unwrap_or(Shard::WHOLE);
        checkpoint.as_deref().map(guard_checkpoint).transpose()?;
        let options = CountOptions { unique, shard, checkpoint, ..CountOptions::default() };
        let counted = queens::count_completions(&board, &options, &session.control())?;
        // Each save is a new file, so only the last can be protected from the picture.
        options.checkpoint.iter().for_each(|path| input::sources().add_path(path));
        explain.deliver(session, || {
            queens::explain_completion_count(&board, unique, &counted, &session.control())
        })?;
        output::answer(session.json, &counted, &counted)?;
        Ok(Exit::ANSWERED)
    }
}

/// A checkpoint replaces its file, which must be neither an input nor where the answer goes.
fn guard_checkpoint(path: &Path) -> Result<()> {
    let mut sources = input::sources().clone();
    sources.add(&input::duplicate(std::io::stdout())?);
    Ok(sources.guard(path)?)
}

/// List the solutions in lexicographic order: each row's column, from 1
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  treewise queens list 8 --unique")]
pub struct List {
    #[command(flatten)]
    given: Given,
    /// List only the first of solutions that are turns or reflections of one another
    #[arg(long)]
    unique: bool,
    /// Stop after this many
    #[arg(long, value_name = "M")]
    limit: Option<u64>,
    #[command(flatten)]
    explain: Explain,
}

impl List {
    fn run(self, session: &Session) -> Result<Exit> {
        let Self { given, unique, limit, explain } = self;
        let (board, control) = (session.strictly(|| given.board())?, session.control());
        let mut solutions = Completions::new(&board, unique)?;
        explain
            .deliver(session, || queens::explain_completions(&board, unique, limit, &control))?;
        let format = if session.json { LineFormat::Json } else { LineFormat::Text };
        output::list(|output| Ok(solutions.write(output, format, limit, &control)?))?;
        Ok(Exit::ANSWERED)
    }
}

/// Find one solution, or complete a board, or prove that impossible
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  treewise queens solve 1000000 --seed 7
  treewise queens solve 8 --place 1:4,5:1 --block 2:2

A board file is a grid of Q (queen), x or * (blocked) and . (open), or each row's column with 0 for an
open row. Exit status: 0 solved, 1 proven impossible, 3 gave up.")]
pub struct Solve {
    #[command(flatten)]
    given: Given,
    /// Picks the solution
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    explain: Explain,
}

impl Solve {
    fn run(self, session: &Session) -> Result<Exit> {
        let board = session.strictly(|| self.given.board())?;
        let completion = if self.explain.wanted() {
            let (completion, explanation) =
                queens::explain_solve(&board, self.seed, &session.control())?;
            self.explain.deliver(session, || Ok(explanation))?;
            completion
        } else {
            session.strictly(|| queens::solve(&board, self.seed, &session.control()))?
        };
        match &completion {
            _ if session.json => output::answer(true, &completion, "")?,
            Completion::Solved { columns } => output::print(|output| {
                let mut separator = "";
                for column in columns {
                    write!(output, "{separator}{column}")?;
                    separator = " ";
                }
                Ok(writeln!(output)?)
            })?,
            Completion::Impossible(obstacle) => {
                output::answer(false, &completion, format!("impossible: {obstacle}"))?;
            }
        }
        Ok(match completion {
            Completion::Solved { .. } => Exit::ANSWERED,
            Completion::Impossible(_) => Exit::PROVEN_NO,
        })
    }
}

/// Say whether a placement is a solution, or name two queens that attack each other
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  echo 2 4 1 3 | treewise queens check
  treewise queens list 8 | treewise queens check")]
pub struct Check {
    /// Each row's column, a placement a line; or a grid of Q and . [default: standard input]
    file: Option<PathBuf>,
    #[command(flatten)]
    explain: Explain,
}

impl Check {
    fn run(self, session: &Session) -> Result<Exit> {
        let (file, control) = (self.file.as_deref(), session.control());
        let bytes = input::read(file, MAX_FILE_BYTES)?;
        if self.explain.wanted() {
            let board = board_to_explain(&bytes).with_context(|| input::label(file))?;
            self.explain.deliver(session, || queens::explain_check(&board))?;
        }
        let mut exit = Exit::ANSWERED;
        output::print(|output| {
            let judge = |board: Board| {
                control.check()?;
                let verdict = board.check()?;
                if !verdict.valid {
                    exit = Exit::PROVEN_NO;
                }
                Ok(match &verdict.obstacle {
                    _ if session.json => output::json_line(output, &verdict),
                    None => writeln!(output, "a solution"),
                    Some(obstacle) => writeln!(output, "not a solution: {obstacle}"),
                }?)
            };
            queens::read_placements(&bytes, judge).with_context(|| input::label(file))
        })?;
        Ok(exit)
    }
}

/// The first placement that is no solution, or else the last.
fn board_to_explain(bytes: &[u8]) -> treewise::Result<Board> {
    let mut chosen = Board::new(0);
    let mut is_faulty = false;
    queens::read_placements(bytes, |board| {
        if !is_faulty {
            (is_faulty, chosen) = (!board.check()?.valid, board);
        }
        Ok(())
    })?;
    Ok(chosen)
}
