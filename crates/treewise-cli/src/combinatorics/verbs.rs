//! What each verb does with its space.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;
use treewise::combinatorics::{Family, Names, Notation, Space, Writer};
use treewise::shard::Shard;
use treewise::{Control, Random, UBig};

use super::{MAX_FILE_BYTES, Verb, number};
use crate::explain::Explain;
use crate::session::Session;
use crate::{input, output};

const NO_ITEMS: &str = "give the items with -n N, --items A,B,C or --items-from FILE";
const ONE_ITEM: &str = "that is one item; put spaces between the items, or say what separates \
    them with --separator (--separator '' splits it into characters)";

pub struct Job<'a> {
    /// `None` for permutations of all the items, however many there are.
    pub family: Option<Family>,
    pub separator: Option<String>,
    pub session: &'a Session,
}

impl Job<'_> {
    pub fn run(&self, verb: Verb, names: Option<&Names>) -> Result<()> {
        let control = &self.session.control();
        if let Verb::Rank { arrangement, batch, explain } = verb {
            return self.rank(names, arrangement, batch.as_deref(), &explain, control);
        }
        let names = names.context(NO_ITEMS)?;
        let notation = self.notation(self.session.json);
        let mut writer = Writer::new(names, &notation)?;
        let space = self.space(names, control)?;
        match verb {
            Verb::Count => {
                let count = space.size().to_string();
                output::answer(self.session.json, &json!({ "count": count }), &count)
            }
            Verb::List { start, limit, shard, explain } => {
                let mut ranks = shard.unwrap_or(Shard::WHOLE).range(space.size());
                if let Some(start) = start {
                    // Resuming a finished run is no error.
                    if start != *space.size() {
                        space.check_rank(&start).context("--start")?;
                    }
                    ranks.start = ranks.start.max(start);
                }
                let part = space.slice(ranks);
                let part = limit.map_or(part.clone(), |limit| part.slice(..limit));
                explain.deliver(self.session, || part.explain_list(names, control))?;
                output::list(|output| Ok(writer.list(&part, output, control)?))
            }
            Verb::Unrank { rank, batch, explain } => output::list(|output| {
                let mut answer = |rank: UBig| {
                    let arrangement = space.unrank_within(&rank, control)?;
                    explain
                        .deliver(self.session, || space.explain_unrank(&rank, names, control))?;
                    let line = writer.line(&arrangement);
                    Ok(if self.session.json {
                        writeln!(output, r#"{{"rank":"{rank}","items":{}}}"#, line.trim_end())
                    } else {
                        output.write_all(line.as_bytes())
                    }?)
                };
                match rank {
                    Some(rank) => answer(rank),
                    None => {
                        // Millions of digits would take minutes to read, only to be refused.
                        let longest = 3 * space.size().to_le_bytes().len() + 100;
                        each_line(batch.as_deref(), false, control, |line| {
                            let length = line.trim().trim_start_matches('0').len();
                            anyhow::ensure!(length <= longest, "this is longer than any rank");
                            answer(number(line)?)
                        })
                    }
                }
            }),
            Verb::Sample { count, seed } => output::list(|output| {
                let mut sample = space.sample(count, seed.unwrap_or_else(Random::fresh_seed))?;
                while let Some(arrangement) = sample.next_within(control)? {
                    output.write_all(writer.line(&arrangement).as_bytes())?;
                }
                Ok(())
            }),
            Verb::Rank { .. } => unreachable!("answered above"),
        }
    }

    fn rank(
        &self,
        names: Option<&Names>,
        arguments: Vec<String>,
        batch: Option<&Path>,
        explain: &Explain,
        control: &Control,
    ) -> Result<()> {
        let is_permutation = matches!(self.family, None | Some(Family::Permutations(_)));
        anyhow::ensure!(names.is_some() || is_permutation, NO_ITEMS);
        let given = names.map(|names| self.space(names, control).map(|space| (names, space)));
        let given = given.transpose()?;
        output::list(|output| {
            let mut answer = |words: Vec<String>| {
                let own;
                let (names, space) = match given.clone() {
                    Some(given) => given,
                    None => {
                        // Alone it has rank 0, which would pass for the rank of its characters.
                        let is_run = matches!(&words[..], [only] if only.chars().nth(1).is_some());
                        anyhow::ensure!(!is_run || self.separator.is_some(), ONE_ITEM);
                        own = Names::sorted(&words);
                        (&own, self.space(&own, control)?)
                    }
                };
                let arrangement = names.indices(&words)?;
                space.check(&arrangement, |item| format!("{:?}", names.name(item)))?;
                let rank = space.rank_within(&arrangement, control)?.to_string();
                explain
                    .deliver(self.session, || space.explain_rank(&arrangement, names, control))?;
                Ok(match self.session.json {
                    true => output::json_line(output, &json!({ "rank": rank })),
                    false => writeln!(output, "{rank}"),
                }?)
            };
            if batch.is_none() {
                return answer(self.words(arguments, names)?);
            }
            let may_be_empty = given.as_ref().is_some_and(|(_, space)| space.contains(&[]));
            each_line(batch, may_be_empty, control, |line| {
                answer(
                    self.notation(self.session.json && line.starts_with('[')).split(line, names)?,
                )
            })
        })
    }

    /// The items of an arrangement, which may have come as one argument in the form that `list` prints.
    fn words(&self, arguments: Vec<String>, names: Option<&Names>) -> Result<Vec<String>> {
        let [only] = &arguments[..] else {
            anyhow::ensure!(names.is_some() || !arguments.is_empty(), "give the ITEMs to rank");
            return Ok(arguments);
        };
        let is_item = names.is_some_and(|names| names.index(only).is_some());
        Ok(if is_item { arguments } else { self.notation(false).split(only, names)? })
    }

    fn space(&self, names: &Names, control: &Control) -> Result<Space> {
        let pool = names.pool();
        Ok(Space::new(self.family.unwrap_or(Family::Permutations(pool.total())), pool, control)?)
    }

    fn notation(&self, json: bool) -> Notation {
        let separator = self.separator.as_deref().unwrap_or(" ");
        if json { Notation::Json } else { Notation::Separated(separator.into()) }
    }
}

/// Answers each line of a batch, and names the line in any error of its own.
fn each_line(
    file: Option<&Path>,
    keep_blank: bool,
    control: &Control,
    mut answer: impl FnMut(&str) -> Result<()>,
) -> Result<()> {
    let bytes = input::read(file, MAX_FILE_BYTES)?;
    let text = treewise::text::decode(&bytes).with_context(|| input::label(file))?;
    let lines = treewise::text::numbered_lines(&text);
    for (number, line) in lines.filter(|(_, line)| keep_blank || !line.trim().is_empty()) {
        control.check().map_err(treewise::Error::from)?;
        answer(line).map_err(|error| match error.is::<std::io::Error>() {
            true => error,
            false => error.context(format!("{}: line {number}", input::label(file))),
        })?;
    }
    Ok(())
}
