//! The exact cover commands.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use treewise::Control;
use treewise::cover::{
    self, Asked, Format, Obstacle, Outcome, Problem, ReadOptions, Search, TextProblem,
};
use treewise::shard::Shard;

use crate::explain::Explain;
use crate::output::Output;
use crate::session::{Exit, Session};
use crate::{input, output};

const MAX_FILE_BYTES: u64 = 512 << 20;
/// The puzzles of a batch whose answers are printed together.
const BATCH_STEP: usize = 4096;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Solve exact cover problems: tilings, Sudoku, word grids, rosters
    Cover {
        #[command(subcommand)]
        verb: Verb,
    },
}

#[derive(clap::Subcommand)]
pub enum Verb {
    Solve(Solve),
    Count(Count),
    List(List),
    Estimate(Estimate),
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Exit> {
        let Self::Cover { verb } = self;
        match verb {
            Verb::Solve(solve) => solve.run(session),
            Verb::Count(count) => count.run(session),
            Verb::List(list) => list.run(session),
            Verb::Estimate(estimate) => estimate.run(session),
        }
    }
}

#[derive(clap::Args)]
struct Source {
    /// Knuth's DLX text, or a 0/1 matrix with a row for each option [default: standard input]
    file: Option<PathBuf>,
    /// dlx or matrix [default: by its syntax]
    #[arg(long)]
    format: Option<Format>,
    /// The last N columns of a matrix are secondary items, covered at most once
    #[arg(long, value_name = "N", default_value_t = 0)]
    secondary: usize,
    /// Options that every solution must have, numbered from 1
    #[arg(long, value_name = "OPTION,...", value_delimiter = ',')]
    force: Vec<String>,
}

impl Source {
    fn read(&self, session: &Session) -> Result<(TextProblem, Search)> {
        let options = ReadOptions { format: self.format, secondary: self.secondary };
        let parse = |bytes: &[u8]| Problem::parse(bytes, options);
        let problem =
            session.strictly(|| input::parse(self.file.as_deref(), MAX_FILE_BYTES, parse))?;
        let forced =
            self.force.iter().map(|word| cover::option_number(word, problem.option_count()));
        let forced: Vec<_> = forced.collect::<Result<_, _>>()?;
        let matrix = problem.matrix().clone();
        let mut idle = matrix.idle_options().filter(|option| !forced.contains(option));
        if let Some(first) = idle.next() {
            let more = Some(idle.count()).filter(|&more| more > 0);
            let more = more.map_or(String::new(), |more| format!(", like {more} more"));
            output::note(format!(
                "option {} has no primary item, so it is never chosen{more}",
                first + 1
            ));
        }
        let search = problem.search().force(forced.iter().copied())?;
        Ok((problem, search))
    }

    /// Prints the answer to each puzzle of the `batch` file, and returns the worst status.
    fn each<T>(
        &self,
        batch: &std::path::Path,
        problem: &TextProblem,
        answer: impl Fn(&[Vec<usize>]) -> Vec<treewise::Result<T>>,
        mut write: impl FnMut(&mut Output, T) -> io::Result<Exit>,
    ) -> Result<Exit> {
        let from_file = input::named(Some(batch)).or(input::named(self.file.as_deref()));
        ensure!(from_file.is_some(), "the problem and the batch cannot both be standard input");
        let parse = |bytes: &[u8]| cover::read_batch(bytes, problem.option_count());
        let puzzles = input::parse(Some(batch), MAX_FILE_BYTES, parse)?;
        output::print(|output| {
            let mut exit = Exit::ANSWERED;
            for (number, answer) in (1..).zip(puzzles.chunks(BATCH_STEP).flat_map(answer)) {
                exit =
                    exit.max(write(output, answer.with_context(|| format!("puzzle {number}"))?)?);
            }
            Ok(exit)
        })
    }
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Show {
    /// The numbers of a solution's options, from 1, on one line
    Numbers,
    /// The options themselves, a line each, with a blank line between solutions
    Options,
}

/// Writes solutions one after another.
struct Printer<'a> {
    problem: &'a TextProblem,
    show: Show,
    json: bool,
    is_first: bool,
    line: Vec<u8>,
}

impl<'a> Printer<'a> {
    fn new(problem: &'a TextProblem, show: Show, session: &Session) -> Self {
        Self { problem, show, json: session.json, is_first: true, line: Vec::new() }
    }

    fn json(&self, options: impl Iterator<Item = usize>) -> Value {
        match self.show {
            Show::Numbers => options.map(|option| option + 1).collect(),
            Show::Options => options.map(|option| self.problem.option_text(option)).collect(),
        }
    }

    fn separate(&mut self, output: &mut Output) -> io::Result<()> {
        let is_first = std::mem::replace(&mut self.is_first, false);
        if is_first || self.show == Show::Numbers { Ok(()) } else { writeln!(output) }
    }

    fn solution(
        &mut self,
        output: &mut Output,
        options: impl Iterator<Item = usize>,
    ) -> io::Result<()> {
        match self.show {
            Show::Options if self.json => output::json_line(output, &self.json(options)),
            Show::Options => {
                self.separate(output)?;
                let mut lines = options.map(|option| self.problem.option_text(option));
                lines.try_for_each(|line| writeln!(output, "{line}"))
            }
            Show::Numbers => {
                self.line.clear();
                cover::write_numbers(&mut self.line, options, self.json);
                output.write_all(&self.line)
            }
        }
    }

    fn outcome(&mut self, output: &mut Output, outcome: Outcome) -> io::Result<Exit> {
        match outcome {
            Outcome::Solved { options } if self.json => {
                output::json_line(output, &json!({ "options": self.json(options.into_iter()) }))?;
            }
            Outcome::Solved { options } => self.solution(output, options.into_iter())?,
            Outcome::Impossible(obstacle) => {
                if self.json {
                    output::json_line(output, &self.proof(obstacle))?;
                } else {
                    self.separate(output)?;
                    writeln!(output, "impossible: {}", obstacle.worded(self.problem))?;
                }
                return Ok(Exit::PROVEN_NO);
            }
        }
        Ok(Exit::ANSWERED)
    }

    /// With its item by name, and its options as in a solution.
    fn proof(&self, obstacle: Obstacle) -> Value {
        let mut proof = json!(obstacle);
        if let Some(item) = proof["item"].as_u64() {
            proof["item"] = json!(self.problem.items()[item as usize]);
        }
        if let Obstacle::Clash { options, .. } = obstacle {
            proof["options"] = self.json(options.into_iter());
        }
        proof
    }
}

/// The status of a count or list. One shard without a solution proves nothing.
fn status(is_empty: bool, shard: Shard, problem: &TextProblem, search: &Search) -> Exit {
    if !is_empty || shard != Shard::WHOLE {
        return Exit::ANSWERED;
    }
    let obstacle = search.obstacle().unwrap_or(Obstacle::Exhausted);
    output::note(format!("impossible: {}", obstacle.worded(problem)));
    Exit::PROVEN_NO
}

/// Find the first solution, or prove that there is none
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  printf 'a b c\\na b\\nb c\\nc\\n' | treewise cover solve --show options
  treewise cover solve sudoku.dlx --batch clues.txt

DLX text has a line of items, with | before the secondary ones, and then a line for each option,
with ITEM:COLOUR for a colour. Exit status: 0 solved, 1 proven impossible, 3 gave up.")]
pub struct Solve {
    #[command(flatten)]
    source: Source,
    /// What to print of a solution
    #[arg(long, value_enum, default_value_t = Show::Numbers)]
    show: Show,
    /// Solve once for each line of this file, which holds the numbers of options to force
    #[arg(long, value_name = "FILE", conflicts_with_all = ["explain", "picture"])]
    batch: Option<PathBuf>,
    #[command(flatten)]
    explain: Explain,
}

impl Solve {
    fn run(self, session: &Session) -> Result<Exit> {
        let ((problem, search), control) = (self.source.read(session)?, session.control());
        let mut printer = Printer::new(&problem, self.show, session);
        if let Some(batch) = &self.batch {
            let solve = |puzzles: &[_]| search.solve_each(puzzles, &control);
            return self
                .source
                .each(batch, &problem, solve, |output, outcome| printer.outcome(output, outcome));
        }
        self.explain
            .deliver(session, || search.explain(&problem, Asked::Solutions(Some(1)), &control))?;
        let outcome = ended(control, |control| search.solve(control))?;
        output::print(|output| Ok(printer.outcome(output, outcome)?))
    }
}

/// Runs `work`, and clears the progress line before the answer is printed.
fn ended<T>(control: Control, work: impl FnOnce(&Control) -> T) -> T {
    work(&control)
}

/// Count the solutions
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  treewise cover count pentominoes.dlx
  treewise cover count pentominoes.dlx --shard 3/100 --json > 3.json")]
pub struct Count {
    #[command(flatten)]
    source: Source,
    /// Do only part I of N; `treewise merge` adds up the --json results
    #[arg(long, value_name = "I/N", conflicts_with = "batch")]
    shard: Option<Shard>,
    /// Count once for each line of this file, which holds the numbers of options to force
    #[arg(long, value_name = "FILE", conflicts_with_all = ["explain", "picture"])]
    batch: Option<PathBuf>,
    #[command(flatten)]
    explain: Explain,
}

impl Count {
    fn run(self, session: &Session) -> Result<Exit> {
        let ((problem, search), control) = (self.source.read(session)?, session.control());
        if let Some(batch) = &self.batch {
            let count = |puzzles: &[_]| search.count_each(puzzles, &control);
            return self.source.each(batch, &problem, count, |output, count| {
                match session.json {
                    true => output::json_line(output, &json!({ "count": count.to_string() })),
                    false => writeln!(output, "{count}"),
                }?;
                Ok(if count == 0 { Exit::PROVEN_NO } else { Exit::ANSWERED })
            });
        }
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        let search = search.shard(shard);
        let counted = ended(control, |control| search.count_shard(control))?;
        let count = u64::try_from(&counted.count)?;
        self.explain.deliver(session, || {
            search.explain(&problem, Asked::Given(None, &[count.to_string()]), &session.control())
        })?;
        output::answer(session.json, &counted, count)?;
        Ok(status(count == 0, shard, &problem, &search))
    }
}

/// List the solutions, in the same order on any CPU and with any number of threads
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  treewise cover list pentominoes.dlx --limit 10
  treewise cover list roster.csv --secondary 3 --show options")]
pub struct List {
    #[command(flatten)]
    source: Source,
    /// What to print of a solution
    #[arg(long, value_enum, default_value_t = Show::Numbers)]
    show: Show,
    /// Stop after this many
    #[arg(long, value_name = "M")]
    limit: Option<u64>,
    /// List only part I of N
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    explain: Explain,
}

impl List {
    fn run(self, session: &Session) -> Result<Exit> {
        let ((problem, search), control) = (self.source.read(session)?, session.control());
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        let search = search.shard(shard);
        self.explain.deliver(session, || {
            search.explain(&problem, Asked::Solutions(self.limit), &control)
        })?;
        let mut printer = Printer::new(&problem, self.show, session);
        let mut solutions = search.solutions().limit(self.limit.unwrap_or(u64::MAX));
        let mut is_empty = self.limit != Some(0);
        output::list(move |output| {
            while solutions.find_more(&control)? {
                is_empty = false;
                while let Some(options) = solutions.next_found() {
                    printer.solution(output, options.iter().map(|&option| option as usize))?;
                }
                output.flush()?;
            }
            Ok(is_empty)
        })
        .map(|is_empty| status(is_empty, shard, &problem, &search))
    }
}

/// Estimate the size and time of a whole search, by Knuth's random probes
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  treewise cover estimate pentominoes.dlx --probes 100000")]
pub struct Estimate {
    #[command(flatten)]
    source: Source,
    /// How many random paths to take down the search tree [default: 10000, or fewer if they are long]
    #[arg(long, value_name = "N")]
    probes: Option<u64>,
    /// Picks the paths
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
}

impl Estimate {
    fn run(self, session: &Session) -> Result<Exit> {
        let (_, search) = self.source.read(session)?;
        let (estimate, seconds) = ended(session.control(), |control| {
            let estimate = search.estimate(self.probes, self.seed, control)?;
            search.seconds(&estimate, control).map(|seconds| (estimate, seconds))
        })?;
        let mut fields = json!(estimate);
        fields["seconds"] = json!(seconds);
        output::answer(
            session.json,
            &fields,
            format!("{estimate}\ntime to count: {}", duration(seconds)),
        )?;
        Ok(Exit::ANSWERED)
    }
}

fn duration(seconds: f64) -> String {
    const YEAR: f64 = 365.25 * 86_400.0;
    match seconds {
        ..1.0 => "under a second".into(),
        ..YEAR => format!(
            "about {}",
            indicatif::HumanDuration(std::time::Duration::from_secs_f64(seconds))
        ),
        _ if seconds < 1e6 * YEAR => format!("about {:.1} years", seconds / YEAR),
        _ => format!("about {:.0e} years", seconds / YEAR),
    }
}
