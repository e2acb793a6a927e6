//! `treewise puzzle solve --batch`.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use treewise::Control;
use treewise::puzzle::{self, Method, Solver};

use super::answer::{Answer, Show};
use super::{Target, note_titles};
use crate::input;
use crate::output::{self, Output};
use crate::session::{Exit, Session};

const MAX_BYTES: u64 = 256 << 20;

/// Boards are read in parts of this many lines or bytes, so that a timeout soon ends the run.
const PART_LINES: usize = 1 << 14;
const PART_BYTES: usize = 2 << 20;

pub struct Batch<'a> {
    pub target: &'a Target,
    pub solver: Solver,
    pub method: Method,
    pub show: Show,
    pub control: Control,
    pub session: &'a Session,
}

impl Batch<'_> {
    pub fn run(&self, file: &Path) -> Result<Exit> {
        let (session, name) = (self.session, input::label(Some(file)));
        let bytes = session.strictly(|| input::read(Some(file), MAX_BYTES))?;
        let text = session.strictly(|| puzzle::decode_batch(&bytes));
        let mut lines = session.strictly(|| {
            note_titles(&text, &name);
            puzzle::batch_lines(&text)
        });
        let (mut part, mut worst) = (session.strictly(|| next_part(&mut lines)), Exit::ANSWERED);
        if part.is_empty() {
            output::note(format_args!("{name} holds no boards"));
        }
        while !part.is_empty() {
            worst = worse(worst, output::list(|output| self.answer(&part, &name, output))?);
            part = session.strictly(|| next_part(&mut lines));
            if let (Some((line, _)), Err(cause)) = (part.first(), self.control.check()) {
                output::note(format_args!("{name}: gave up before line {line}: {cause}"));
                return Ok(worse(worst, Exit::GAVE_UP));
            }
        }
        Ok(worst)
    }

    /// Prints an answer for each line, a bad one too.
    fn answer(&self, lines: &[(usize, &str)], name: &str, output: &mut Output) -> Result<Exit> {
        let mut puzzles = Vec::new();
        let read = |&(line, text)| (line, self.target.puzzle(text).map(|read| puzzles.push(read)));
        let readings: Vec<_> = lines.iter().map(read).collect();
        let mut outcomes = self.solver.solve_all(&puzzles, self.method, &self.control);
        let (mut puzzles, mut worst) = (puzzles.iter(), Exit::ANSWERED);
        for (line, reading) in readings {
            // A run that is stopped during a search loses no earlier answer.
            if !outcomes.is_ready() {
                output.flush()?;
            }
            let answer = reading.map_err(anyhow::Error::from).and_then(|()| {
                let (puzzle, outcome) = puzzles.next().zip(outcomes.next()).expect("one for each");
                Answer::new(puzzle, outcome?, self.show)
            });
            let answer = answer.unwrap_or_else(|error| {
                output::note(format_args!(
                    "{name}: line {line}: {}",
                    crate::failure::message(error.as_ref())
                ));
                Answer::bad_line(line, &error)
            });
            worst = worse(worst, answer.exit());
            match self.session.json {
                true => output::json_line(output, &answer),
                false => writeln!(output, "{answer}"),
            }?;
        }
        Ok(worst)
    }
}

fn next_part<'a>(lines: &mut impl Iterator<Item = (usize, &'a str)>) -> Vec<(usize, &'a str)> {
    let (mut part, mut bytes) = (Vec::new(), 0);
    while part.len() < PART_LINES
        && bytes < PART_BYTES
        && let Some(line) = lines.next()
    {
        bytes += line.1.len();
        part.push(line);
    }
    part
}

/// A bad line outweighs giving up.
fn worse(one: Exit, other: Exit) -> Exit {
    std::cmp::max_by_key(one, other, |&exit| (exit == Exit::BAD_INPUT, exit))
}
