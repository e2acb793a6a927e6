//! `subsets --sum`.

use std::io::{self, Write};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;
use treewise::combinatorics::{Equal, Family, Scale, Sheet, SubsetSum};
use treewise::table::{self, Numeral};
use treewise::{Control, Error};

use super::items::{Source, Spelling};
use super::{MAX_FILE_BYTES, Sizes, Verb};
use crate::output::Output;
use crate::session::{Exit, Session};
use crate::{input, output};

#[derive(clap::Args)]
#[command(next_help_heading = "Subsets that reach a sum (list and count)")]
pub struct Sum {
    /// Only the subsets that add up to this, fewest items first
    #[arg(long, global = true, value_name = "TOTAL", allow_hyphen_values = true)]
    sum: Option<String>,
    /// Allow the sum to be this far off
    #[arg(long, global = true, value_name = "D")]
    within: Option<String>,
    /// The column of --items-from that holds the amounts, by name or, without a header, by number
    #[arg(long, global = true, value_name = "NAME")]
    column: Option<String>,
    /// Leave out so many lines at the top of that table
    #[arg(long, global = true, value_name = "LINES")]
    skip: Option<usize>,
}

/// What a match is printed as.
enum Labels<'a> {
    /// Its amounts as they were typed, with this between them.
    Amounts(Vec<String>, &'a str),
    Rows(Sheet<'a>),
}

impl Sum {
    pub fn is_asked(&self) -> Result<bool> {
        let has_options = self.within.is_some() || self.column.is_some() || self.skip.is_some();
        ensure!(self.sum.is_some() || !has_options, "--within, --column and --skip need --sum");
        Ok(self.sum.is_some())
    }

    pub fn run(
        &self,
        source: Source,
        sizes: Option<Sizes>,
        spelling: &Spelling,
        verb: Verb,
        session: &Session,
    ) -> Result<Exit> {
        ensure!(
            spelling.equal != Some(Equal::Merge),
            "with --sum, equal amounts never merge: each is an item of its own"
        );
        let listing = match verb {
            Verb::Count => None,
            Verb::List { start: None, shard: None, limit, explain } => Some((limit, explain)),
            _ => bail!("--sum goes with count, and with list without --start or --shard"),
        };
        let total = Numeral::parse(self.sum.as_deref().unwrap_or_default().trim(), "total");
        let total = total.context("--sum takes a plain number, such as 1234.50")?;
        let within = Numeral::parse(self.within.as_deref().unwrap_or("0").trim(), "distance")?;

        let text;
        let (amounts, labels) = match source {
            Source::File(file) => {
                let label = input::label(Some(&file));
                let bytes = session.strictly(|| input::read(Some(&file), MAX_FILE_BYTES))?;
                text = self.below_skipped(&table::text_of(&bytes).context(label.clone())?);
                let mut sheet =
                    Sheet::read(&text, self.column.as_deref()).context(label.clone())?;
                note_lines(&label, &sheet.blank, "without an amount");
                note_lines(&label, &sheet.totals, "adding up the rows above");
                (std::mem::take(&mut sheet.amounts), Labels::Rows(sheet))
            }
            typed => {
                ensure!(
                    self.column.is_none() && self.skip.is_none(),
                    "--column and --skip need --items-from"
                );
                let words = words(typed)?;
                let amounts = words.iter().map(|word| Numeral::parse(word, "amount"));
                let separator = spelling.separator.as_deref().unwrap_or(" ");
                (amounts.collect::<Result<_, _>>()?, Labels::Amounts(words, separator))
            }
        };
        let (mut problem, scale) = SubsetSum::of_decimals(&amounts, &total, &within)?;
        if let Some(Sizes { fewest, most }) = sizes {
            problem = problem.sizes(fewest..=most);
        }
        let job = Job {
            problem,
            scale,
            labels,
            session,
            control: session.control(),
            started: Instant::now(),
        };
        let Some((limit, explain)) = listing else { return job.count() };
        explain.deliver(session, || job.problem.explain(scale.0, &job.control))?;
        job.list(limit.map_or(u64::MAX, |limit| u64::try_from(limit).unwrap_or(u64::MAX)))
    }

    /// `text` with the skipped lines left empty, so that the others keep their numbers.
    fn below_skipped(&self, text: &str) -> String {
        let lines = text.split_inclusive('\n').enumerate();
        lines.map(|(at, line)| if at < self.skip.unwrap_or(0) { "\n" } else { line }).collect()
    }
}

fn words(source: Source) -> Result<Vec<String>> {
    if let Source::Numbers(n) = source {
        SubsetSum::check_count(n)?;
    }
    let keep = Some(Equal::Keep);
    let names = source.names()?.settled(keep, Family::Combinations(0))?;
    let words =
        Vec::from_iter((0..names.pool().total() as u32).map(|at| names.name(at).into_owned()));
    // Split at its comma, 1,050.00 would pass for two amounts.
    let is_group = |word: &&String| {
        word.starts_with('0') && word.split('.').next().is_some_and(|whole| whole.len() > 1)
    };
    if let Some(word) = words.iter().find(is_group) {
        bail!(
            "--items: {word:?} looks like the end of a number; write amounts as 1050.00, without commas in them"
        );
    }
    Ok(words)
}

fn note_lines(file: &str, lines: &[usize], reason: &str) {
    let first = Vec::from_iter(lines.iter().take(5).map(usize::to_string)).join(", ");
    match lines.len() {
        0 => {}
        1 => output::note(format_args!("{file}: left out line {first}, {reason}")),
        2..=5 => output::note(format_args!("{file}: left out lines {first}, {reason}")),
        all => output::note(format_args!("{file}: left out {all} lines, {reason}: {first}, …")),
    }
}

struct Job<'a> {
    problem: SubsetSum,
    scale: Scale,
    labels: Labels<'a>,
    session: &'a Session,
    control: Control,
    started: Instant,
}

impl Job<'_> {
    fn count(&self) -> Result<Exit> {
        let count = self.problem.count(&self.control).inspect_err(advise)?;
        if count.is_zero() && self.session.json {
            return self.no_match(json!({ "count": "0" }));
        }
        output::answer(self.session.json, &json!({ "count": count.to_string() }), &count)?;
        if count.is_zero() { self.no_match(json!({})) } else { Ok(Exit::ANSWERED) }
    }

    fn list(&self, limit: u64) -> Result<Exit> {
        let (mut matches, mut listed) = (self.problem.matches(), 0);
        output::list(|output| {
            while listed < limit {
                // The next search can be long, so the first matches go out at once.
                if listed < 1000 && !matches.is_ready() {
                    output.flush()?;
                }
                let Some(found) = matches.advance(&self.control).inspect_err(advise)? else {
                    break;
                };
                if found.is_empty() {
                    output::note("the empty subset matches; -k 1.. leaves it out");
                }
                self.write(found, listed == 0, output)?;
                listed += 1;
            }
            Ok(())
        })?;
        if listed == 0 && limit > 0 { self.no_match(json!({})) } else { Ok(Exit::ANSWERED) }
    }

    fn write(&self, found: &[u32], is_first: bool, output: &mut Output) -> io::Result<()> {
        let positions = found.iter().map(|&position| position as usize);
        let sum = || self.scale.text(self.problem.sum(found));
        match (&self.labels, self.session.json) {
            (Labels::Amounts(words, separator), false) => {
                for (place, position) in positions.enumerate() {
                    output.write_all(if place > 0 { separator.as_bytes() } else { b"" })?;
                    output.write_all(words[position].as_bytes())?;
                }
                writeln!(output)
            }
            (Labels::Amounts(words, _), true) => {
                let items = Vec::from_iter(positions.map(|position| &words[position]));
                let positions = Vec::from_iter(found.iter().map(|position| position + 1));
                let fields = json!({ "sum": sum(), "items": items, "positions": positions });
                output::json_line(output, &fields)
            }
            (Labels::Rows(sheet), false) => {
                match &sheet.header {
                    Some((header, _)) if is_first => write_row(header, output)?,
                    _ if is_first => {}
                    _ => writeln!(output)?,
                }
                positions.into_iter().try_for_each(|at| write_row(sheet.rows[at].1, output))
            }
            (Labels::Rows(sheet), true) => {
                let lines = Vec::from_iter(positions.clone().map(|at| sheet.rows[at].0));
                let rows = Vec::from_iter(positions.map(|at| row_json(sheet, at)));
                output::json_line(output, &json!({ "sum": sum(), "lines": lines, "rows": rows }))
            }
        }
    }

    /// The proven no. It stands even if the search for the nearest sums gives up.
    fn no_match(&self, mut fields: serde_json::Value) -> Result<Exit> {
        let nearest = self.problem.nearest_soon(self.started.elapsed(), &self.control).ok();
        if self.session.json {
            let text = |sum: Option<i64>| sum.map(|sum| self.scale.text(sum));
            let sums =
                nearest.map(|sums| json!({ "below": text(sums.below), "above": text(sums.above) }));
            fields["nearest"] = json!(sums);
            output::answer(true, &fields, "")?;
        } else {
            output::note(self.problem.no_match(nearest, self.scale));
        }
        Ok(Exit::PROVEN_NO)
    }
}

/// An object where every cell has a name of its own, else an array.
fn row_json(sheet: &Sheet, position: usize) -> serde_json::Value {
    let cells = sheet.cells(position);
    let names = sheet.header.iter().flat_map(|(_, names)| names).cloned();
    let named: serde_json::Map<_, _> = names.zip(cells.iter().map(|cell| json!(cell))).collect();
    if named.len() == cells.len() { named.into() } else { cells.into() }
}

/// A row as it was written, but for characters that could steer a terminal.
fn write_row(row: &str, output: &mut Output) -> io::Result<()> {
    for piece in row.split_inclusive(['\t', '\n']) {
        let text = piece.trim_end_matches(['\t', '\n', '\r']);
        output.write_all(treewise::text::printable(text).as_bytes())?;
        output.write_all(piece[text.len()..].trim_start_matches('\r').as_bytes())?;
    }
    writeln!(output)
}

fn advise(error: &Error) {
    if let Error::GaveUp(_) = error {
        output::note("the search is not complete; narrow it with -k, or allow more with --timeout");
    }
}
