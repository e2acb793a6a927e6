//! Reading problems: Knuth's DLX text, and matrices of 0 and 1.

mod dlx;
mod grid;

use std::str::FromStr;

use super::{Names, Problem};
use crate::table::text_of;
use crate::text::{numbered_lines, printable, quoted};
use crate::{Error, InputKind, Result, Setting};

/// A problem read from text. An option's label is its row's name in a matrix, or else empty.
pub type TextProblem = Problem<String, String, String>;

/// How a problem is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Knuth's: a line of items, with `|` before the secondary ones, then a line for each option.
    Dlx,
    /// A row of 0 and 1 for each option, with a column for each item.
    Matrix,
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name.to_ascii_lowercase().as_str() {
            "dlx" => Ok(Self::Dlx),
            "matrix" => Ok(Self::Matrix),
            _ => Err(Error::invalid(format!("{} is no format; use dlx or matrix", quoted(name)))),
        }
    }
}

/// How to read a problem. By default its syntax decides.
#[derive(Clone, Copy, Debug, Default)]
pub struct ReadOptions {
    /// Its format.
    pub format: Option<Format>,
    /// So many of the last columns of a matrix are secondary items.
    pub secondary: usize,
}

impl TextProblem {
    /// Reads a problem. O(n).
    ///
    /// # Errors
    /// If the text is malformed, with its line; if it is a problem in both formats, and `options`
    /// name neither; or if the problem is past a limit.
    ///
    /// ```
    /// use treewise::cover::{Problem, ReadOptions};
    /// let text = "p q | x\np x:A\nq x:A\nq x:B\n";
    /// let problem = Problem::parse(text.as_bytes(), ReadOptions::default())?;
    /// assert!(problem.search().solutions().eq([[0, 1]]));
    /// # Ok::<(), treewise::Error>(())
    /// ```
    pub fn parse(bytes: &[u8], options: ReadOptions) -> Result<Self> {
        let text = text_of(bytes)?;
        let as_matrix = || grid::read(&text, options.secondary);
        let problem = match options.format {
            Some(Format::Matrix) => return as_matrix(),
            Some(Format::Dlx) => dlx::read(&text)?,
            None => match dlx::read(&text) {
                Ok(problem) if problem.option_count() == 0 && grid::has_shape(&text) => {
                    return as_matrix();
                }
                Ok(problem)
                    if problem.items().iter().all(|item| grid::is_bits(item))
                        && as_matrix().is_ok() =>
                {
                    return Err(ambiguous());
                }
                Ok(problem) => problem,
                Err(error) if !grid::has_shape(&text) => return Err(error),
                // The format that reads further is the one that was meant.
                Err(error) => {
                    let further = |other| if line(&other) >= line(&error) { other } else { error };
                    return as_matrix().map_err(further);
                }
            },
        };
        if options.secondary > 0 {
            let cause = "DLX text names its own secondary items, after a | in its first line";
            return Err(Error::invalid(cause));
        }
        Ok(problem)
    }

    /// An option as DLX text has it, after its label if it has one. Control characters are spelled out.
    ///
    /// # Panics
    /// If there is no such option.
    pub fn option_text(&self, option: usize) -> String {
        let label = Some(self.label(option)).filter(|label| !label.is_empty());
        let entries = self.option(option).map(|(item, colour)| match colour {
            Some(colour) => format!("{item}:{colour}"),
            None => item.clone(),
        });
        let words: Vec<_> =
            label.map(|label| format!("{label}:")).into_iter().chain(entries).collect();
        printable(&words.join(" ")).into_owned()
    }
}

/// Options go by their numbers, from 1.
impl Names for TextProblem {
    fn item(&self, item: usize) -> String {
        printable(&self.items()[item]).into_owned()
    }

    fn option(&self, option: usize) -> String {
        (option + 1).to_string()
    }

    fn colour(&self, colour: usize) -> String {
        printable(&self.colours()[colour]).into_owned()
    }
}

fn line(error: &Error) -> usize {
    match error {
        Error::Input(error) => error.place().line.unwrap_or(usize::MAX),
        _ => usize::MAX,
    }
}

fn ambiguous() -> Error {
    InputKind::Ambiguous
        .because("the first line could be a row of a matrix, or name the items of DLX text")
        .remedy("if it is a row", "format", Setting::Text("matrix".into()))
        .remedy("if it names items", "format", Setting::Text("dlx".into()))
}

/// Reads lists of option numbers, a list a line, which count from 1 among so many `options`.
/// Returns them counted from 0. Blank lines, and comments after `|` or `#`, are skipped. O(n).
///
/// # Errors
/// If a word is not the number of an option, with its line.
#[doc(hidden)]
pub fn read_batch(bytes: &[u8], options: usize) -> Result<Vec<Vec<usize>>> {
    let (text, mut batch) = (text_of(bytes)?, Vec::new());
    for (number, line) in numbered_lines(&text) {
        if line.trim_start().starts_with(['|', '#']) {
            continue;
        }
        let words = line.split(|c: char| c.is_whitespace() || ",;[]\"".contains(c));
        let forced = words.filter(|word| !word.is_empty()).map(|word| option_number(word, options));
        let forced: Vec<_> =
            forced.collect::<Result<_>>().map_err(|error| error.on_line(number))?;
        if !forced.is_empty() || line.contains("[]") {
            batch.push(forced);
        }
    }
    Ok(batch)
}

/// The option that `word` numbers from 1 among so many `options`, counted from 0.
///
/// # Errors
/// If there is none.
#[doc(hidden)]
pub fn option_number(word: &str, options: usize) -> Result<usize> {
    match word.trim().parse() {
        Ok(number) if (1..=options).contains(&number) => Ok(number - 1),
        _ => Err(InputKind::NotFound.because(format!(
            "there is no option {}: they are numbered from 1 to {options}",
            quoted(word)
        ))),
    }
}
