//! JSON adjacency lists and pipdeptree's output.

use std::borrow::Cow;
use std::fmt;

use foldhash::HashSet;
use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, Visitor};

use super::{Builder, Format, Role};
use crate::{Error, Result};

/// Which of the JSON formats `text` is.
pub(super) fn shape(text: &str) -> Format {
    if text.trim_start().starts_with('[') {
        Format::Pipdeptree
    } else if text.contains("\"workspace_members\"") && text.contains("\"workspace_root\"") {
        Format::Cargo
    } else {
        Format::Json
    }
}

/// Reads `text` as a `T`, which people know as `format`.
pub(super) fn parse<'a, T: Deserialize<'a>>(text: &'a str, format: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
        Error::at_line(error.line(), format!("not {format}: {cause}, at column {}", error.column()))
    })
}

/// A string, or a whole number that stands for its digits.
struct Name<'a>(Cow<'a, str>);

impl<'de> Deserialize<'de> for Name<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NameVisitor).map(Name)
    }
}

struct NameVisitor;

impl<'de> Visitor<'de> for NameVisitor {
    type Value = Cow<'de, str>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a name")
    }

    fn visit_borrowed_str<E: de::Error>(self, name: &'de str) -> Result<Self::Value, E> {
        Ok(name.into())
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Self::Value, E> {
        Ok(name.to_owned().into())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Self::Value, E> {
        Ok(number.to_string().into())
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Self::Value, E> {
        Ok(number.to_string().into())
    }
}

/// An object's entries in the file's order, repeated keys included.
#[derive(Default)]
struct Adjacency<'a>(Vec<Dependent<'a>>);

/// A name and its dependencies.
type Dependent<'a> = (Name<'a>, Option<Vec<Name<'a>>>);

impl<'de> Deserialize<'de> for Adjacency<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Adjacency<'de> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some(entry) = entries.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}

pub(super) fn read_adjacency(builder: &mut Builder) -> Result<()> {
    builder.expect_only_kinds(&[])?;
    let Adjacency(entries) = parse(builder.text, r#"JSON like {"name": ["dependency"]}"#)?;
    if lists_parts(&entries) {
        let cause = r#"these are lists of nodes or edges, not JSON like {"name": ["dependency"]}"#;
        return Err(Error::at_line(1, cause));
    }
    for (Name(name), dependencies) in entries {
        builder.queue(&name, Role::Source)?;
        for Name(dependency) in dependencies.into_iter().flatten() {
            builder.queue(&dependency, Role::Target(None))?;
        }
    }
    Ok(())
}

/// Whether the keys are those of `{"nodes": […], "edges": […]}` or the like, and not nodes.
fn lists_parts(entries: &[Dependent]) -> bool {
    let pairs = [["nodes", "edges"], ["nodes", "links"], ["source", "target"], ["from", "to"]];
    let is_key = |word: &str| entries.iter().any(|(Name(key), _)| key == word);
    let mut listed = entries.iter().flat_map(|(_, list)| list.iter().flatten());
    entries.len() <= 3
        && pairs.iter().any(|pair| pair.iter().all(|word| is_key(word)))
        && !listed.any(|Name(name)| is_key(name))
}

/// An entry of either form: `--json` wraps its key in `package`, and `--json-tree` nests.
#[derive(Deserialize)]
#[serde(try_from = "Entry")]
struct Package {
    key: String,
    dependencies: Vec<Package>,
}

#[derive(Deserialize)]
#[serde(expecting = "a package")]
struct Entry {
    #[serde(flatten)]
    identity: Identity,
    package: Option<Identity>,
    dependencies: Option<Vec<Package>>,
}

#[derive(Deserialize)]
struct Identity {
    key: Option<String>,
    package_name: Option<String>,
}

impl TryFrom<Entry> for Package {
    type Error = &'static str;

    fn try_from(entry: Entry) -> Result<Self, Self::Error> {
        let lists_dependencies = entry.package.is_none() || entry.dependencies.is_some();
        let Identity { key, package_name } = entry.package.unwrap_or(entry.identity);
        match key.or(package_name) {
            None => Err("a package has no `key`"),
            Some(_) if !lists_dependencies => Err("a package has no `dependencies`"),
            Some(key) => Ok(Self { key, dependencies: entry.dependencies.unwrap_or_default() }),
        }
    }
}

pub(super) fn read_pipdeptree(builder: &mut Builder) -> Result<()> {
    builder.expect_only_kinds(&[])?;
    let packages: Vec<Package> = parse(builder.text, "the JSON of pipdeptree")?;
    let mut pending: Vec<_> = packages.iter().rev().map(|package| (None, package)).collect();
    // A tree repeats a package under everything that needs it.
    let mut seen = HashSet::default();
    while let Some((dependent, package)) = pending.pop() {
        // To Python, names that differ only in case or in `-`, `_` and `.` are one package.
        let node = builder.node(&package.key.to_lowercase().replace(['_', '.'], "-"))?;
        builder.labels.entry(node).or_insert_with(|| package.key.clone());
        builder.ends.extend(dependent.map(|from| [from, node]).filter(|&ends| seen.insert(ends)));
        pending.extend(package.dependencies.iter().rev().map(|next| (Some(node), next)));
    }
    Ok(())
}
