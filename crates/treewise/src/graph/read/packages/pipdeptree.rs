//! The output of `pipdeptree --json` and `--json-tree`.

use foldhash::HashSet;
use serde::Deserialize;

use super::{Builder, parse};
use crate::Result;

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

pub(super) fn read(builder: &mut Builder) -> Result<()> {
    builder.expect_only_kinds(&[])?;
    let packages: Vec<Package> = parse(builder)?;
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
