//! Where the items come from.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, Subcommand, value_parser};
use treewise::combinatorics::{Equal, Names};

use super::{MAX_FILE_BYTES, Verb};
use crate::{input, output};

/// One list of items.
#[derive(Clone)]
pub enum Source {
    Numbers(usize),
    List(String),
    File(PathBuf),
    /// An axis with a name, and its list.
    Named(String, String),
}

impl Source {
    pub fn is_standard_input(&self) -> bool {
        matches!(self, Self::File(file) if input::named(Some(file)).is_none())
    }

    pub fn names(&self) -> Result<Names> {
        match self {
            Self::Numbers(n) => Ok(Names::Numbers(*n)),
            Self::List(list) => Names::from_list(list).context("--items"),
            Self::Named(name, list) => Names::from_list(list).context(format!("--axis {name}")),
            Self::File(file) => {
                let names = input::parse(Some(file), MAX_FILE_BYTES, Names::from_lines)?;
                let (total, label) = (names.pool().total(), input::label(Some(file)));
                if total == 0 {
                    output::note(format_args!("{label} holds no items"));
                } else if total == 1 && names.name(0).contains([',', ';', '\t']) {
                    bail!(
                        "{label}: this one line looks like a list; write one item a line, or use --items"
                    );
                }
                Ok(names)
            }
        }
    }
}

// The one list of a space that is no product. (A doc comment would become its help.)
#[derive(Args)]
#[command(next_help_heading = "Items")]
pub struct Items {
    /// The items are the numbers 1 to N
    #[arg(short, global = true)]
    n: Option<usize>,
    /// The items, separated by commas
    #[arg(long, global = true, value_name = "A,B,C", allow_hyphen_values = true)]
    items: Option<String>,
    /// A file with one item a line, or - for standard input
    #[arg(long, global = true, value_name = "FILE")]
    items_from: Option<PathBuf>,
}

impl Items {
    pub fn source(self) -> Result<Option<Source>> {
        Ok(match (self.n, self.items, self.items_from) {
            (None, None, None) => None,
            (Some(n), None, None) => Some(Source::Numbers(n)),
            (None, Some(list), None) => Some(Source::List(list)),
            (None, None, Some(file)) => Some(Source::File(file)),
            _ => bail!("give only one of -n, --items and --items-from"),
        })
    }
}

#[derive(Args)]
#[command(next_help_heading = "Items")]
pub struct Spelling {
    /// Equal items: keep each as an item of its own, or merge them so that no two lines are the same
    #[arg(long, global = true, value_name = "HOW", ignore_case = true,
          value_parser = PossibleValuesParser::new(["keep", "merge"]).try_map(|how| how.parse::<Equal>()))]
    pub equal: Option<Equal>,
    /// What stands between items; an item that could be misread is quoted [default: a space]
    #[arg(long, global = true, value_name = "TEXT", allow_hyphen_values = true)]
    pub separator: Option<String>,
}

/// The axes of a product in the order given, and the verb among them. A derived parser would lose
/// the order of different options, and a global option would lose the axes before the verb.
pub struct Axes {
    pub sources: Vec<Source>,
    pub verb: Verb,
}

const AXIS_OPTIONS: [&str; 4] = ["items", "items-from", "n", "axis"];

fn with_axis_options(command: Command) -> Command {
    let [items, file, n, axis] =
        AXIS_OPTIONS.map(|id| Arg::new(id).action(ArgAction::Append).help_heading("Axes"));
    let named = |text: &str| match text.split_once('=') {
        Some((name, list)) if !name.trim().is_empty() => {
            Ok(Source::Named(name.trim().into(), list.into()))
        }
        _ => Err("write NAME=A,B,C"),
    };
    command.args([
        (items.long("items").value_name("A,B,C").allow_hyphen_values(true))
            .value_parser(clap::builder::StringValueParser::new().map(Source::List))
            .help("An axis: its items, separated by commas"),
        (file.long("items-from").value_name("FILE"))
            .value_parser(clap::builder::PathBufValueParser::new().map(Source::File))
            .help("An axis: a file with one item a line, or - for standard input"),
        (n.short('n').value_name("N"))
            .value_parser(value_parser!(u32).map(|n| Source::Numbers(n as usize)))
            .help("An axis: the numbers 1 to N"),
        (axis.long("axis").value_name("NAME=A,B,C").value_parser(named))
            .help("An axis with a name; each line is then a JSON object"),
    ])
}

fn sources_in(matches: &ArgMatches) -> impl Iterator<Item = Source> {
    let given = |id| Some(matches.indices_of(id)?.zip(matches.get_many::<Source>(id)?));
    let mut sources: Vec<_> = AXIS_OPTIONS.into_iter().filter_map(given).flatten().collect();
    sources.sort_by_key(|&(place, _)| place);
    sources.into_iter().map(|(_, source)| source.clone())
}

impl FromArgMatches for Axes {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let after_verb = matches.subcommand().into_iter().flat_map(|(_, after)| sources_in(after));
        let sources = sources_in(matches).chain(after_verb).collect();
        Ok(Self { sources, verb: Verb::from_arg_matches(matches)? })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|axes| *self = axes)
    }
}

impl Args for Axes {
    fn augment_args(command: Command) -> Command {
        let command = Verb::augment_subcommands(command).mut_subcommands(with_axis_options);
        with_axis_options(command).subcommand_required(true).arg_required_else_help(true)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}
