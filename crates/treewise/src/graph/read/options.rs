//! What a caller can say about a file.

use std::path::Path;
use std::str::FromStr;

use crate::{Error, Result};

/// How to read a graph. The default finds the format and takes the usual weights.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The format, if it should not follow from the content.
    pub format: Option<Format>,
    /// How many lines to leave out at the start, such as a title.
    pub skip: usize,
    /// Whether edges lead both ways. Those of a DOT `graph` always do.
    pub undirected: bool,
    /// Where weights come from.
    pub weights: Weights,
    /// Edges that match any of these are left out. Their nodes stay.
    pub drop: Vec<DropRule>,
    /// In CSV, the source and target columns: by header or, where there is none, by number from 1.
    /// Without a `format`, they say that the text is CSV.
    pub columns: Option<[String; 2]>,
    /// In DOT, what nodes are called.
    pub dot_names: DotNames,
    /// In `cargo metadata`, whether to keep dev-dependencies, which may form cycles legally.
    pub dev_dependencies: bool,
}

impl ReadOptions {
    /// The same options, with the format that the extension of `path` stands for if they name none.
    pub fn for_file(self, path: &Path) -> Self {
        Self { format: self.format.or_else(|| Format::of(path)), ..self }
    }
}

/// A file format for graphs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Names separated by white space and taken two at a time, as by `tsort`.
    Pairs,
    /// A table separated by commas, semicolons, tabs or bars.
    Csv,
    /// Graphviz's language.
    Dot,
    /// `{"name": ["dependency"]}`, as from `madge --json`, or either of the next two.
    Json,
    /// The output of `cargo metadata`.
    Cargo,
    /// The output of `pipdeptree --json` or `--json-tree`.
    Pipdeptree,
    /// Make rules without variables, as from `cc -M`.
    Make,
    /// The output of `go mod graph`.
    Go,
}

impl Format {
    fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "csv" | "tsv" => Some(Self::Csv),
            "dot" | "gv" => Some(Self::Dot),
            "json" => Some(Self::Json),
            "d" | "mk" => Some(Self::Make),
            _ => None,
        }
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name.to_ascii_lowercase().as_str() {
            "pairs" | "tsort" => Ok(Self::Pairs),
            "csv" | "tsv" => Ok(Self::Csv),
            "dot" | "gv" => Ok(Self::Dot),
            "json" | "madge" => Ok(Self::Json),
            "cargo" => Ok(Self::Cargo),
            "pipdeptree" => Ok(Self::Pipdeptree),
            "make" | "depfile" => Ok(Self::Make),
            "go" => Ok(Self::Go),
            _ => Err(Error::invalid(format!(
                "{name:?} is no format; use pairs, csv, tsv, dot, json, cargo, pipdeptree, make or go"
            ))),
        }
    }
}

/// Where weights come from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Weights {
    /// DOT's `weight`, a column such as `weight`, `cost` or `length`, or a number after each pair.
    #[default]
    Usual,
    /// This DOT attribute or CSV column.
    Named(String),
    /// Nowhere: they are not even checked.
    Ignored,
}

/// What the nodes of a DOT file are called. Repeated labels are numbered: `phony`, `phony #2`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DotNames {
    /// By label where the ID is only a serial number or address (`7`, `node7`, `0x7f`), else by ID.
    #[default]
    Auto,
    /// By ID.
    Id,
    /// By the first line of the label, where there is one.
    Label,
}

impl FromStr for DotNames {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "auto" => Ok(Self::Auto),
            "id" => Ok(Self::Id),
            "label" => Ok(Self::Label),
            _ => Err(Error::invalid(format!("{name:?} is not auto, id or label"))),
        }
    }
}

/// Edges to leave out, written `KEY=VALUE`, or `VALUE` for `kind=VALUE`. The key is a DOT
/// attribute, a CSV column, or `kind` in Cargo and make. Letter case does not matter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DropRule {
    pub(super) key: String,
    pub(super) value: String,
}

impl DropRule {
    pub(super) fn is_about(&self, key: &str) -> bool {
        self.key.eq_ignore_ascii_case(key)
    }

    /// Whether `value` is the one to drop, or lists it as in `style="dashed,bold"`.
    pub(super) fn matches(&self, value: &str) -> bool {
        value.split(',').chain([value]).any(|item| item.trim().eq_ignore_ascii_case(&self.value))
    }
}

impl FromStr for DropRule {
    type Err = Error;

    fn from_str(rule: &str) -> Result<Self> {
        match rule.split_once('=').unwrap_or(("kind", rule)) {
            ("", _) => Err(Error::invalid(format!("{rule:?} is not KEY=VALUE"))),
            (key, value) => Ok(Self { key: key.trim().into(), value: value.trim().into() }),
        }
    }
}
