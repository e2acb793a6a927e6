//! Answers on standard output, notes on standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;

/// Buffered standard output.
pub type Output = BufWriter<Stdout>;

pub struct Stdout {
    lock: StdoutLock<'static>,
    ends_with_reader: bool,
}

impl Stdout {
    fn unless_closed<T>(&self, outcome: io::Result<T>, pretended: T) -> io::Result<T> {
        match outcome {
            Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe && !self.ends_with_reader => {
                Ok(pretended)
            }
            other => other,
        }
    }
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let outcome = self.lock.write(bytes);
        self.unless_closed(outcome, bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let outcome = self.lock.flush();
        self.unless_closed(outcome, ())
    }
}

/// Runs `write` on standard output and flushes it, so that a full disk is never missed. It goes on
/// past a closed pipe, so that `cycles | head` still ends with the status of its answer.
pub fn print<T>(write: impl FnOnce(&mut Output) -> Result<T>) -> Result<T> {
    buffered(false, write)
}

/// As [`print()`], for a listing that a closed pipe should end.
pub fn list<T>(write: impl FnOnce(&mut Output) -> Result<T>) -> Result<T> {
    buffered(true, write)
}

fn buffered<T>(ends_with_reader: bool, write: impl FnOnce(&mut Output) -> Result<T>) -> Result<T> {
    let stdout = Stdout { lock: io::stdout().lock(), ends_with_reader };
    let mut output = BufWriter::with_capacity(1 << 16, stdout);
    let written = write(&mut output)?;
    output.flush()?;
    Ok(written)
}

/// Writes `value` as one line of JSON.
pub fn json_line(output: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *output, value)?;
    writeln!(output)
}

/// Prints a short answer: `value` as JSON if `json` is set, else the line `text`.
pub fn answer(json: bool, value: &impl Serialize, text: impl Display) -> Result<()> {
    print(|output| Ok(if json { json_line(output, value) } else { writeln!(output, "{text}") }?))
}

/// Writes a whole file, unless that would replace an input or another output of this run.
pub fn save(path: &Path, content: &[u8]) -> Result<()> {
    let mut sources = crate::input::sources();
    sources.guard(path)?;
    treewise::files::write_whole(path, content).with_context(|| path.display().to_string())?;
    sources.add_path(path);
    Ok(())
}

/// Tells the user something that is not the answer.
pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "treewise: {}", treewise::text::printable(&message.to_string()));
}
