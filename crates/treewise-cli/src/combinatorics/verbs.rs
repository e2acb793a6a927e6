//! What each verb does with its space.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;
use treewise::combinatorics::{Equal, Family, Names, Notation, Space, Writer};
use treewise::shard::Shard;
use treewise::{Control, Random, UBig};

use super::{MAX_FILE_BYTES, Verb, number};
use crate::explain::Explain;
use crate::output::Output;
use crate::session::Session;
use crate::{input, output};

pub const NO_ITEMS: &str = "give the items with -n N, --items A,B,C or --items-from FILE";
const ONE_ITEM: &str = "that is one item; put spaces between the items, or say what separates \
    them with --separator (--separator '' splits it into characters)";

/// With more items or characters than this, one answer can outlast a timeout.
const LONG: usize = 10_000;

/// Which space to make of the items.
pub enum Shape {
    Of(Family),
    /// Of all the items, however many there are.
    AllPermutations,
    Product {
        repeat: usize,
        keys: Option<Vec<String>>,
    },
}

pub struct Job<'a> {
    pub shape: Shape,
    pub equal: Option<Equal>,
    pub separator: Option<String>,
    pub session: &'a Session,
}

impl Job<'_> {
    /// `names` holds the items, if they were given; for a product, those of each axis.
    pub fn run(&self, verb: Verb, names: &[Names]) -> Result<()> {
        let control = &self.session.control();
        if let Verb::Rank { arrangement, batch, explain } = verb {
            return self.rank(names, arrangement, batch.as_deref(), &explain, control);
        }
        anyhow::ensure!(!names.is_empty(), NO_ITEMS);
        let notation = self.notation(self.session.json);
        let mut writer = Writer::new(names, &notation)?;
        let session = self.session;
        let space = session.strictly(|| self.space(names, control))?;
        match verb {
            Verb::Count => {
                let count = session.strictly(|| space.size_within(control).map(UBig::to_string))?;
                output::answer(session.json, &json!({ "count": count }), &count)
            }
            Verb::List { start, limit, shard, explain } => {
                let cursor = session.strictly(|| {
                    let part = part_of(space, shard, start, limit, control)?;
                    explain.deliver(session, || part.explain_list(names, control))?;
                    anyhow::Ok(part.iter_within(control)?)
                })?;
                output::list(|output| Ok(writer.list(cursor, output, control)?))
            }
            Verb::Unrank { rank, batch, explain } => {
                let mut answer = |rank: UBig| {
                    let arrangement = space.unrank_within(&rank, control)?;
                    explain.deliver(session, || space.explain_unrank(&rank, names, control))?;
                    let line = writer.line(&arrangement);
                    anyhow::Ok(match session.json {
                        true => format!("{{\"rank\":\"{rank}\",\"items\":{}}}\n", line.trim_end()),
                        false => line.to_owned(),
                    })
                };
                if let Some(rank) = rank {
                    return print(session.strictly(|| answer(rank))?);
                }
                // Millions of digits would take minutes to read, only to be refused.
                let size = session.strictly(|| space.size_within(control))?;
                let longest = 3 * size.to_le_bytes().len() + 100;
                self.each_line(batch.as_deref(), false, space.width(), control, |line| {
                    let length = line.trim().trim_start_matches('0').len();
                    anyhow::ensure!(length <= longest, "this is longer than any rank");
                    answer(number(line)?)
                })
            }
            Verb::Sample { count, seed } => output::list(|output| {
                let mut sample = space.sample(count, seed.unwrap_or_else(Random::fresh_seed))?;
                for _ in 0..count {
                    let drawn = self.on_time(space.width(), output, || {
                        let drawn = sample.next_within(control)?.expect("there are `count`");
                        Ok(writer.line(&drawn))
                    })?;
                    output.write_all(drawn.as_bytes())?;
                }
                Ok(())
            }),
            Verb::Rank { .. } => unreachable!("answered above"),
        }
    }

    fn rank(
        &self,
        names: &[Names],
        arguments: Vec<String>,
        batch: Option<&Path>,
        explain: &Explain,
        control: &Control,
    ) -> Result<()> {
        let is_permutation =
            matches!(self.shape, Shape::AllPermutations | Shape::Of(Family::Permutations(_)));
        anyhow::ensure!(!names.is_empty() || is_permutation, NO_ITEMS);
        let space_of = |names| self.session.strictly(|| self.space(names, control));
        let given = (!names.is_empty()).then(|| space_of(names)).transpose()?;
        let answer = |words: Vec<String>| {
            let own;
            let (names, space) = match &given {
                Some(space) => (names, space),
                None => {
                    // Alone it has rank 0, which would pass for the rank of its characters.
                    let is_run = matches!(&words[..], [only] if only.chars().nth(1).is_some());
                    anyhow::ensure!(!is_run || self.separator.is_some(), ONE_ITEM);
                    let names = [self.settled(Names::sorted(&words))?];
                    own = (self.space(&names, control)?, names);
                    (&own.1[..], &own.0)
                }
            };
            let arrangement = Names::indices_by_place(names, &words)?;
            space.check(&arrangement, |item| format!("{:?}", names[0].name(item)))?;
            let rank = space.rank_within(&arrangement, control)?;
            explain.deliver(self.session, || space.explain_rank(&arrangement, names, control))?;
            Ok(match self.session.json {
                true => format!("{{\"rank\":\"{rank}\"}}\n"),
                false => format!("{rank}\n"),
            })
        };
        if batch.is_none() {
            return print(self.session.strictly(|| answer(self.words(arguments, names)?))?);
        }
        let may_be_empty = given.as_ref().is_some_and(|space| space.contains(&[]));
        let width = given.as_ref().map_or(0, Space::width);
        let [plain, json] = [false, self.session.json].map(|json| self.notation(json));
        self.each_line(batch, may_be_empty, width, control, |line| {
            answer(if line.starts_with('[') { &json } else { &plain }.split(line, names)?)
        })
    }

    /// The items of an arrangement, which may have come as one argument in the form that `list` prints.
    fn words(&self, arguments: Vec<String>, names: &[Names]) -> Result<Vec<String>> {
        let [only] = &arguments[..] else {
            anyhow::ensure!(!names.is_empty() || !arguments.is_empty(), "give the ITEMs to rank");
            return Ok(arguments);
        };
        let is_item = names.first().is_some_and(|names| names.index(only).is_some());
        Ok(if is_item { arguments } else { self.notation(false).split(only, names)? })
    }

    fn family(&self, names: &Names) -> Family {
        match self.shape {
            Shape::Of(family) => family,
            Shape::AllPermutations => Family::Permutations(names.pool().total()),
            Shape::Product { repeat, .. } => Family::Product(repeat),
        }
    }

    /// `names`, with equal ones merged or kept apart.
    pub fn settled(&self, names: Names) -> Result<Names> {
        let family = self.family(&names);
        Ok(names.settled(self.equal, family)?)
    }

    fn space(&self, names: &[Names], control: &Control) -> Result<Space> {
        let Shape::Product { repeat, .. } = self.shape else {
            return Ok(Space::new(self.family(&names[0]), names[0].pool(), control)?);
        };
        let lengths = Vec::from_iter(names.iter().map(|axis| UBig::from(axis.pool().kinds())));
        Ok(Space::wide_product((0..repeat).flat_map(|_| lengths.iter().cloned()), control)?)
    }

    fn notation(&self, json: bool) -> Notation {
        if let Shape::Product { keys: Some(keys), .. } = &self.shape {
            return Notation::Object(keys.clone());
        }
        let separator = self.separator.as_deref().unwrap_or(" ");
        if json { Notation::Json } else { Notation::Separated(separator.into()) }
    }

    /// Prints the answer to each line of a batch, and names the line in any error.
    fn each_line(
        &self,
        file: Option<&Path>,
        keep_blank: bool,
        width: usize,
        control: &Control,
        mut answer: impl FnMut(&str) -> Result<String>,
    ) -> Result<()> {
        let bytes = self.session.strictly(|| input::read(file, MAX_FILE_BYTES))?;
        let text = treewise::text::decode(&bytes).with_context(|| input::label(file))?;
        let lines = treewise::text::numbered_lines(&text);
        output::list(|output| {
            for (number, line) in lines.filter(|(_, line)| keep_blank || !line.trim().is_empty()) {
                control.check().map_err(treewise::Error::from)?;
                let place = || format!("{}: line {number}", input::label(file));
                let work = || answer(line).with_context(place);
                let text = self.on_time(width.max(line.len()), output, work)?;
                output.write_all(text.as_bytes())?;
            }
            Ok(())
        })
    }

    /// Works out one of many answers, of about `length` items, without losing the earlier ones.
    fn on_time<T>(
        &self,
        length: usize,
        output: &mut Output,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if length <= LONG {
            return work();
        }
        output.flush()?;
        self.session.strictly(work)
    }
}

/// What `list` is asked to print.
fn part_of(
    space: Space,
    shard: Option<Shard>,
    start: Option<UBig>,
    limit: Option<UBig>,
    control: &Control,
) -> Result<Space> {
    if shard.is_none() && start.is_none() && limit.is_none() {
        return Ok(space);
    }
    let mut ranks = shard.unwrap_or(Shard::WHOLE).range(space.size_within(control)?);
    if let Some(start) = start {
        // Resuming a finished run is no error.
        if start != *space.size() {
            space.check_rank(&start).context("--start")?;
        }
        ranks.start = ranks.start.max(start);
    }
    let part = space.slice(ranks);
    Ok(limit.map_or(part.clone(), |limit| part.slice(..limit)))
}

fn print(text: String) -> Result<()> {
    output::print(|output| Ok(output.write_all(text.as_bytes())?))
}
