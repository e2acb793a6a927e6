//! The `subsets`, `combinations`, `permutations` and `product` commands: what they accept.

mod items;
mod sums;
mod verbs;

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use treewise::UBig;
use treewise::combinatorics::{Family, SubsetOrder};
use treewise::shard::Shard;

use self::items::{Axes, Items, Source, Spelling};
use self::verbs::{Job, NO_ITEMS, Shape};
use crate::explain::Explain;
use crate::input;
use crate::session::{Exit, Session};

/// The largest file of items, arrangements or ranks.
const MAX_FILE_BYTES: u64 = 256 << 20;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// List, count, rank, unrank or sample the subsets of some items, or find those that reach a sum
    Subsets {
        /// The order of the subsets [default: lexicographic; with -k or --sum, size]
        #[arg(long, global = true, ignore_case = true, value_parser = orders())]
        order: Option<SubsetOrder>,
        /// Only these sizes: 3, 2..4 (both ends included), ..4 or 2..
        #[arg(short, global = true, value_name = "RANGE", value_parser = sizes)]
        k: Option<Sizes>,
        #[command(flatten)]
        request: Request,
        #[command(flatten)]
        sum: sums::Sum,
    },
    /// List, count, rank, unrank or sample the ways to choose K items
    Combinations {
        /// How many items to choose: 3, or a range such as 2..4 (required)
        #[arg(short, global = true, value_parser = sizes)]
        k: Option<Sizes>,
        /// An item can be chosen any number of times
        #[arg(long, global = true)]
        replacement: bool,
        #[command(flatten)]
        request: Request,
    },
    /// List, count, rank, unrank or sample the orders of some items
    Permutations {
        /// How many of the items to arrange [default: all]
        #[arg(short, global = true)]
        k: Option<usize>,
        #[command(flatten)]
        request: Request,
    },
    /// List, count, rank, unrank or sample a grid: the ways to take an item from each axis
    Product {
        /// Go through all the axes this many times
        #[arg(long, global = true, value_name = "K")]
        repeat: Option<usize>,
        #[command(flatten)]
        axes: Axes,
        #[command(flatten)]
        spelling: Spelling,
    },
}

#[derive(clap::Args)]
pub struct Request {
    #[command(flatten)]
    items: Items,
    #[command(flatten)]
    spelling: Spelling,
    #[command(subcommand)]
    verb: Verb,
}

#[derive(Clone, Copy)]
pub struct Sizes {
    fewest: usize,
    most: usize,
}

#[derive(clap::Subcommand)]
pub enum Verb {
    /// Print the arrangements in order, one a line
    #[command(after_help = "\
Examples:
  treewise subsets list --items a,b,c --order gray
  treewise combinations -k 6 list -n 49 --shard 3/8
  treewise permutations list -n 30 --start 10^30 --limit 5
  treewise product list --axis lr=0.1,0.01 --axis depth=2,4,8
  treewise subsets list --sum 1234.50 --items-from invoices.csv --column Amount --limit 1")]
    List {
        /// Skip every arrangement below this rank, in a shard too
        #[arg(long, value_name = "RANK", value_parser = number, allow_negative_numbers = true)]
        start: Option<UBig>,
        /// Print at most this many
        #[arg(long, value_name = "M", value_parser = number, allow_negative_numbers = true)]
        limit: Option<UBig>,
        /// Print only part I of N even, consecutive parts
        #[arg(long, value_name = "I/N")]
        shard: Option<Shard>,
        #[command(flatten)]
        explain: Explain,
    },
    /// Print how many arrangements there are
    #[command(after_help = "\
Examples:
  treewise combinations -k 5 count -n 52
  treewise permutations count --items b,a,n,a,n,a
  treewise product count --items a,b,c --repeat 8")]
    Count,
    /// Print the position of an arrangement, from 0
    #[command(after_help = "\
Examples:
  treewise permutations rank 2 0 3 1
  treewise subsets rank -n 5 2 4 --explain

Without other items, a permutation is ranked among its own, sorted (by value if all are numbers).")]
    Rank {
        /// The arrangement
        #[arg(value_name = "ITEM", allow_negative_numbers = true)]
        arrangement: Vec<String>,
        /// Rank each line of this file, written as `list` prints it (- for standard input)
        #[arg(long, value_name = "FILE", conflicts_with_all = ["arrangement", "explain", "picture"])]
        batch: Option<PathBuf>,
        #[command(flatten)]
        explain: Explain,
    },
    /// Print the arrangement at a position
    #[command(after_help = "\
Examples:
  treewise permutations unrank 10^30 -n 30
  treewise combinations -k 3 unrank 7 --items a,b,c,d,e --picture unrank.svg")]
    Unrank {
        /// The position, from 0 and of any size: 1000000, 10^6 or 1e6
        #[arg(value_parser = number, allow_negative_numbers = true, required_unless_present = "batch")]
        rank: Option<UBig>,
        /// Unrank each line of this file (- for standard input)
        #[arg(long, value_name = "FILE", conflicts_with_all = ["rank", "explain", "picture"])]
        batch: Option<PathBuf>,
        #[command(flatten)]
        explain: Explain,
    },
    /// Print arrangements drawn uniformly at random, without repeats
    #[command(after_help = "\
Example:
  treewise combinations -k 6 sample 10 -n 49 --seed 1")]
    Sample {
        /// How many to draw
        #[arg(value_name = "M")]
        count: usize,
        /// The same seed gives the same sample, in every release [default: a new one each time]
        #[arg(long, value_name = "S")]
        seed: Option<u64>,
    },
}

fn orders() -> impl TypedValueParser<Value = SubsetOrder> {
    let names = SubsetOrder::ALL.map(|order| PossibleValue::new(order.name()));
    PossibleValuesParser::new(
        names.into_iter().chain([PossibleValue::new("incremental").hide(true)]),
    )
    .try_map(|name| name.parse::<SubsetOrder>())
}

/// A whole number of any size, in digits or as a power.
fn number(text: &str) -> Result<UBig> {
    const MAX_POWER_BITS: usize = 1 << 24;
    let digits = |text: &str| {
        let parsed = text.trim().parse::<UBig>().ok();
        parsed.context("this is not a whole number from 0 up, such as 1000000, 10^6 or 1e6")
    };
    let power = |base: UBig, exponent| {
        let exponent = usize::try_from(digits(exponent)?).unwrap_or(usize::MAX);
        let bits = exponent.saturating_mul(8 * base.to_le_bytes().len());
        ensure!(bits <= MAX_POWER_BITS, "the power is past the limit; write the number in digits");
        Ok(base.pow(exponent))
    };
    if let Some((base, exponent)) = text.split_once('^') {
        power(digits(base)?, exponent)
    } else if let Some((factor, exponent)) = text.split_once(['e', 'E']) {
        Ok(digits(factor)? * power(10u8.into(), exponent)?)
    } else {
        digits(text.trim().strip_suffix(".0").unwrap_or(text))
    }
}

fn sizes(text: &str) -> Result<Sizes> {
    let (first, last) = text.split_once("..=").or(text.split_once("..")).unwrap_or((text, text));
    let end = |digits: &str, open: usize| match digits.trim() {
        "" if text.contains("..") => Ok(open),
        digits => digits.parse().context("this is not a size such as 3, or a range such as 2..4"),
    };
    let (fewest, most) = (end(first, 0)?, end(last, usize::MAX)?);
    ensure!(fewest <= most, "the smaller size comes first");
    Ok(Sizes { fewest, most })
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Exit> {
        let of_sizes = |Sizes { fewest, most }| Family::SubsetsOfSizes { fewest, most };
        let (shape, request) = match self {
            Self::Subsets { order, k, request, sum } => {
                let is_by_size = order.is_none_or(|order| order == SubsetOrder::Size);
                let has_sum = sum.is_asked()?;
                ensure!(is_by_size || k.is_none() && !has_sum, "-k and --sum go with --order size");
                if has_sum {
                    let source = request.items.source()?.context(NO_ITEMS)?;
                    return sum.run(source, k, &request.spelling, request.verb, session);
                }
                (Shape::Of(k.map_or(Family::Subsets(order.unwrap_or_default()), of_sizes)), request)
            }
            Self::Combinations { k, replacement, request } => {
                let k = k.context("say how many items to choose with -k K")?;
                ensure!(k.fewest == k.most || !replacement, "--replacement takes one size");
                let family = match k.fewest == k.most {
                    true if replacement => Family::CombinationsWithReplacement(k.most),
                    true => Family::Combinations(k.most),
                    false => of_sizes(k),
                };
                (Shape::Of(family), request)
            }
            Self::Permutations { k, request } => {
                (k.map_or(Shape::AllPermutations, |k| Shape::Of(Family::Permutations(k))), request)
            }
            Self::Product { repeat, axes: Axes { sources, verb }, spelling } => {
                let keys = axis_names(&sources)?;
                let is_plain =
                    repeat.is_none_or(|repeat| repeat == 1) && spelling.separator.is_none();
                ensure!(
                    keys.is_none() || is_plain,
                    "--axis goes with neither --repeat nor --separator"
                );
                let shape = Shape::Product { repeat: repeat.unwrap_or(1), keys };
                return answer(shape, &sources, spelling, verb, session);
            }
        };
        answer(shape, request.items.source()?.as_slice(), request.spelling, request.verb, session)
    }
}

/// The names of the axes of a product, if they have names.
fn axis_names(sources: &[Source]) -> Result<Option<Vec<String>>> {
    ensure!(!sources.is_empty(), "give each axis with --items A,B,C or --axis NAME=A,B,C");
    let (mut names, mut seen) = (Vec::new(), HashSet::new());
    for source in sources {
        if let Source::Named(name, _) = source {
            ensure!(seen.insert(name), "two axes are called {name:?}");
            names.push(name.clone());
        }
    }
    ensure!(
        names.is_empty() || names.len() == sources.len(),
        "name every axis with --axis, or none"
    );
    Ok(Some(names).filter(|names| !names.is_empty()))
}

fn answer(
    shape: Shape,
    sources: &[Source],
    Spelling { equal, separator }: Spelling,
    verb: Verb,
    session: &Session,
) -> Result<Exit> {
    let mut readers = sources.iter().filter(|source| source.is_standard_input()).count();
    ensure!(readers <= 1, "only one axis can come from standard input");
    if let Verb::Rank { batch: Some(file), .. } | Verb::Unrank { batch: Some(file), .. } = &verb {
        readers += usize::from(input::named(Some(file)).is_none());
    }
    ensure!(readers <= 1, "--items-from and --batch cannot both be standard input");
    let job = Job { shape, equal, separator, session };
    let read = |source: &Source| job.settled(source.names()?);
    let axes = session.strictly(|| sources.iter().map(read).collect::<Result<Vec<_>>>())?;
    job.run(verb, &axes)?;
    Ok(Exit::ANSWERED)
}
