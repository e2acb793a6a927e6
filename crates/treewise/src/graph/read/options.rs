//! What a caller can say about a file.

use std::fmt;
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
    /// In a table or a JSON list, the source and target columns: by name or, where they have none,
    /// by number from 1.
    pub columns: Option<[String; 2]>,
    /// In DOT, GraphML and Mermaid, what nodes are called.
    pub dot_names: DotNames,
    /// Whether to keep the dev-dependencies of packages, which may form cycles legally.
    pub dev_dependencies: bool,
    /// Whether the numbers in a table of tasks are their durations, and not weights of edges.
    pub durations: bool,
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
    /// An edge list: two names on a line, perhaps with a weight or networkx's attributes.
    Pairs,
    /// Names taken two at a time, wherever the lines end. `a a` only declares `a`.
    Tsort,
    /// Adjacency lists: `a: b c`, `a -> b, c` or `a b c`.
    Adjacency,
    /// An adjacency matrix.
    Matrix,
    /// A table separated by commas, semicolons, tabs, bars or spaces.
    Csv,
    /// Graphviz's language.
    Dot,
    /// GraphML.
    Graphml,
    /// A Mermaid flowchart.
    Mermaid,
    /// `{"name": ["dependency"]}`, node-link JSON, a list of edges, or any other JSON format here.
    Json,
    /// The output of `cargo metadata`.
    Cargo,
    /// `Cargo.lock`.
    CargoLock,
    /// `package-lock.json`.
    Npm,
    /// `uv.lock`.
    Uv,
    /// The output of `pipdeptree --json` or `--json-tree`.
    Pipdeptree,
    /// The JSON of dependency-cruiser.
    DependencyCruiser,
    /// A CycloneDX bill of materials in JSON.
    CycloneDx,
    /// An SPDX 2 document in JSON.
    Spdx,
    /// Make rules without variables, as from `cc -M`.
    Make,
    /// The output of `go mod graph`.
    Go,
}

/// Each format with its names, the usual one first, and what messages call it.
const FORMATS: [(Format, &[&str], &str); 19] = [
    (Format::Pairs, &["pairs", "edgelist"], "pairs"),
    (Format::Tsort, &["tsort"], "tsort's pairs"),
    (Format::Adjacency, &["adjacency", "adjlist"], "adjacency lists"),
    (Format::Matrix, &["matrix"], "an adjacency matrix"),
    (Format::Csv, &["csv", "tsv", "markdown"], "a table"),
    (Format::Dot, &["dot", "gv"], "DOT"),
    (Format::Graphml, &["graphml"], "GraphML"),
    (Format::Mermaid, &["mermaid"], "Mermaid"),
    (Format::Json, &["json", "madge", "node-link"], "JSON"),
    (Format::Cargo, &["cargo"], "cargo metadata"),
    (Format::CargoLock, &["cargo-lock"], "Cargo.lock"),
    (Format::Npm, &["npm"], "package-lock.json"),
    (Format::Uv, &["uv"], "uv.lock"),
    (Format::Pipdeptree, &["pipdeptree"], "pipdeptree's JSON"),
    (Format::DependencyCruiser, &["depcruise", "dependency-cruiser"], "dependency-cruiser's JSON"),
    (Format::CycloneDx, &["cyclonedx"], "CycloneDX"),
    (Format::Spdx, &["spdx"], "SPDX"),
    (Format::Make, &["make", "depfile"], "make rules"),
    (Format::Go, &["go"], "go mod graph"),
];

impl Format {
    fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?.to_ascii_lowercase();
        let name = name.strip_suffix(".gz").unwrap_or(&name);
        match name.rsplit_once('.').map(|(_, extension)| extension) {
            Some("csv" | "tsv") => Some(Self::Csv),
            Some("dot" | "gv") => Some(Self::Dot),
            Some("graphml") => Some(Self::Graphml),
            Some("mmd" | "mermaid") => Some(Self::Mermaid),
            Some("json") => Some(Self::Json),
            Some("adjlist") => Some(Self::Adjacency),
            Some("d" | "mk") => Some(Self::Make),
            _ => (name == "makefile").then_some(Self::Make),
        }
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let lower = name.to_ascii_lowercase();
        let found = FORMATS.iter().find(|(_, names, _)| names.contains(&lower.as_str()));
        found.map(|&(format, ..)| format).ok_or_else(|| {
            let known = FORMATS.map(|(_, names, _)| names[0]).join(", ");
            Error::invalid(format!("{name:?} is no format; use one of {known}"))
        })
    }
}

/// What people call it: `DOT`, `a table`.
impl fmt::Display for Format {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let found = FORMATS.iter().find(|(format, ..)| format == self);
        out.write_str(found.expect("every format is listed").2)
    }
}

/// Where weights come from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Weights {
    /// DOT's `weight`, a column such as `weight`, `cost` or `length`, or a number after each pair.
    #[default]
    Usual,
    /// This attribute or column.
    Named(String),
    /// Nowhere: they are not even checked.
    Ignored,
}

/// What the nodes of DOT, GraphML and Mermaid are called. Repeated labels are numbered: `phony`, `phony #2`.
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

/// Edges to leave out, written `KEY=VALUE`, or `VALUE` for `kind=VALUE`. The key is an
/// attribute, a column, or `kind` for packages and make. Letter case does not matter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DropRule {
    pub(in crate::graph) key: String,
    pub(super) value: String,
}

impl DropRule {
    pub(in crate::graph) fn is_about(&self, key: &str) -> bool {
        self.key.eq_ignore_ascii_case(key)
    }

    /// Whether `value` is the one to drop, or lists it as in `style="dashed,bold"`.
    pub(in crate::graph) fn matches(&self, value: &str) -> bool {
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
