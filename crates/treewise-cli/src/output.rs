//! Answers on standard output, notes on standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};

use anyhow::Result;
use serde::Serialize;

/// Buffered standard output.
pub type Output = BufWriter<StdoutLock<'static>>;

/// Runs `write` on standard output and flushes it, so that a full disk is never missed.
pub fn print<T>(write: impl FnOnce(&mut Output) -> Result<T>) -> Result<T> {
    let mut output = BufWriter::with_capacity(1 << 16, io::stdout().lock());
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

/// Tells the user something that is not the answer.
pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "treewise: {}", treewise::text::printable(&message.to_string()));
}
