//! Lock files, bills of materials and the reports of package tools. An edge leads from a package to
//! what it needs, and dependencies come first.

mod cargo;
mod cargo_lock;
mod cruiser;
mod cyclonedx;
mod npm;
mod pipdeptree;
mod spdx;
mod uv;

use foldhash::{HashMap, HashSet};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::json::{self, Entries, Name};
use super::{Builder, Format, error_at, foreign, line_at, quoted};
use crate::graph::{First, Node};
use crate::{Error, InputKind, Result};

pub(super) fn read(builder: &mut Builder) -> Result<()> {
    builder.first = First::Target;
    match builder.format {
        Format::Cargo => cargo::read(builder),
        Format::CargoLock => cargo_lock::read(builder),
        Format::DependencyCruiser => cruiser::read(builder),
        Format::CycloneDx => cyclonedx::read(builder),
        Format::Npm => npm::read(builder),
        Format::Pipdeptree => pipdeptree::read(builder),
        Format::Spdx => spdx::read(builder),
        Format::Uv => uv::read(builder),
        other => unreachable!("{other} has a reader of its own"),
    }
}

/// Which lock file in TOML `text` is, if it is one.
pub(super) fn lock_format(text: &str) -> Result<Option<Format>> {
    let start = &text[..text.floor_char_boundary(1 << 16)];
    let has_line = |begin: &str| start.lines().any(|line| line.starts_with(begin));
    if !start.contains("[[package]]") || !has_line("[[package]]") {
        return Ok(None);
    }
    match () {
        _ if has_line("source = {") => Ok(Some(Format::Uv)),
        _ if has_line("python-versions = ") => Err(foreign::refusal(text, 0, "poetry.lock")),
        _ if has_line("lock_version = ") => Err(foreign::refusal(text, 0, "pdm.lock")),
        _ => Ok(Some(Format::CargoLock)),
    }
}

fn parse<'a, T: Deserialize<'a>>(builder: &Builder<'a>) -> Result<T> {
    json::parse(builder.text, builder.text, &builder.format.to_string())
}

fn parse_toml<T: DeserializeOwned>(builder: &Builder) -> Result<T> {
    toml::from_str(builder.text).map_err(|error| {
        let place = error.span().map_or(0, |span| span.start.min(builder.text.len()));
        error_at(builder.text, place, format!("not {}: {:.200}", builder.format, error.message()))
    })
}

/// The refusal of a `version` of the format that is not known.
fn unknown_version(builder: &Builder, version: impl std::fmt::Display) -> Error {
    let cause = format!("version {version:.20} of {} is not known", builder.format);
    InputKind::Unsupported.because(cause).on_line(1)
}

/// Packages by ID. Each is called by its name, or `name@version` if it has several.
struct Packages<'a, 'b> {
    builder: &'b mut Builder<'a>,
    /// The name and version of each node.
    names: Vec<(String, String)>,
    linked: HashSet<[Node; 2]>,
    dev_only: HashSet<[Node; 2]>,
}

impl<'a, 'b> Packages<'a, 'b> {
    /// For a format whose edges have these `kinds`.
    fn new(builder: &'b mut Builder<'a>, kinds: &[&str]) -> Result<Self> {
        builder.expect_only_kinds(kinds)?;
        Ok(Self {
            builder,
            names: vec![],
            linked: HashSet::default(),
            dev_only: HashSet::default(),
        })
    }

    /// Adds a package, unless `id` is known.
    fn add(&mut self, id: &str, name: &str, version: &str) -> Result<Node> {
        let node = self.builder.node(id)?;
        if node as usize == self.names.len() {
            self.names.push((name.into(), version.into()));
        }
        Ok(node)
    }

    fn find(&mut self, id: &str) -> Result<Node> {
        let node = self.builder.node(id)?;
        if (node as usize) < self.names.len() { Ok(node) } else { Err(self.missing(id)) }
    }

    fn missing(&self, id: &str) -> Error {
        let text = self.builder.text;
        let error =
            InputKind::NotFound.because(format!("{} is not among the packages", quoted(id)));
        error.on_line(line_at(text, text.find(&format!("\"{id}\"")).unwrap_or(0)))
    }

    fn link(&mut self, ends: [Node; 2], kind: &str) {
        if self.builder.drops_kind(kind) {
        } else if kind == "dev" && !self.builder.options.dev_dependencies {
            self.dev_only.insert(ends);
        } else if self.linked.insert(ends) {
            self.builder.ends.push(ends);
        }
    }

    fn finish(self) -> Result<()> {
        let mut versions = HashMap::<&str, usize>::default();
        self.names.iter().for_each(|(name, _)| *versions.entry(name).or_default() += 1);
        for (node, (name, version)) in (0..).zip(&self.names) {
            let is_plain = versions[name.as_str()] == 1 || version.is_empty();
            self.builder
                .labels
                .insert(node, if is_plain { name.clone() } else { format!("{name}@{version}") });
        }
        self.builder.dev_edges_left_out = self.dev_only.difference(&self.linked).count();
        Ok(())
    }
}
