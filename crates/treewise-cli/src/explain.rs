//! `--explain` and `--picture`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PathBufValueParser, TypedValueParser};
use treewise::picture::{Explanation, Format};

use crate::output;
use crate::session::Session;

// The options of a command that can explain its answer. (A doc comment would become its help.)
#[derive(clap::Args)]
pub struct Explain {
    /// Show the steps, as text before the answer (with --json: on standard error)
    #[arg(long)]
    explain: bool,
    /// Draw the answer as OUT.svg or OUT.dot, or the steps as a page to play, OUT.html
    #[arg(long, value_name = "OUT", value_parser = PathBufValueParser::new().try_map(picture_path))]
    picture: Option<PathBuf>,
}

fn picture_path(path: PathBuf) -> treewise::Result<PathBuf> {
    Format::of(&path).map(|_| path)
}

impl Explain {
    /// Whether either option was given.
    pub fn wanted(&self) -> bool {
        self.explain || self.picture.is_some()
    }

    /// As [`deliver`](Self::deliver), for a `build` that takes no control: `--timeout` ends it.
    pub fn deliver_strictly(
        &self,
        session: &Session,
        build: impl FnOnce() -> treewise::Result<Explanation>,
    ) -> Result<()> {
        self.deliver(session, || session.strictly(build))
    }

    /// Builds the explanation if it is wanted, saves its picture and prints its steps. Call it
    /// before printing the answer, so that the answer comes last.
    pub fn deliver(
        &self,
        session: &Session,
        build: impl FnOnce() -> treewise::Result<Explanation>,
    ) -> Result<()> {
        if !self.wanted() {
            return Ok(());
        }
        let mut explanation = build()?;
        if let Some(path) = &self.picture {
            output::save(path, explanation.render(Format::of(path)?).as_bytes())?;
        }
        // The command prints the answer itself.
        explanation.answer.clear();
        if self.explain && session.json {
            io::stderr().write_all(explanation.text(takes_colour(io::stderr())).as_bytes())?;
        } else if self.explain {
            let text = explanation.text(takes_colour(io::stdout()));
            output::print(|output| Ok(writeln!(output, "{text}")?))?;
        }
        Ok(())
    }
}

fn takes_colour(stream: impl IsTerminal) -> bool {
    stream.is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}
