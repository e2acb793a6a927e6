//! `uv.lock`. It covers every platform, so an edge that holds on any of them is kept.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::Deserialize;

use super::{Builder, Packages, parse_toml, unknown_version};
use crate::Result;

type Source = BTreeMap<String, String>;

#[derive(Deserialize)]
struct Lock {
    version: u32,
    package: Vec<Package>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Package {
    name: String,
    /// Missing where a project computes it.
    #[serde(default)]
    version: String,
    source: Source,
    #[serde(default)]
    dependencies: Vec<Dependency>,
    /// By extra. Only those that something asks for are locked.
    #[serde(default)]
    optional_dependencies: BTreeMap<String, Vec<Dependency>>,
    #[serde(default, alias = "dependency-groups")]
    dev_dependencies: BTreeMap<String, Vec<Dependency>>,
}

/// It has a version and a source only where its name is not unique.
#[derive(Deserialize)]
struct Dependency {
    name: String,
    #[serde(default)]
    version: String,
    source: Option<Source>,
}

pub(super) fn read(builder: &mut Builder) -> Result<()> {
    let Lock { version, package: packages } = parse_toml(builder)?;
    if version != 1 {
        return Err(unknown_version(builder, version));
    }
    let id = |name: &str, version: &str, source: &Source| format!("{name} {version} {source:?}");
    let mut all = Packages::new(builder, &["normal", "optional", "dev"])?;
    let (mut nodes, mut by_name) = (vec![], HashMap::default());
    for Package { name, version, source, .. } in &packages {
        let node = all.add(&id(name, version, source), name, version)?;
        by_name.entry(name).and_modify(|only| *only = None).or_insert(Some(node));
        nodes.push(node);
    }
    for (package, from) in packages.iter().zip(nodes) {
        let groups =
            [("optional", &package.optional_dependencies), ("dev", &package.dev_dependencies)];
        let groups =
            groups.into_iter().flat_map(|(kind, all)| all.values().map(move |list| (kind, list)));
        for (kind, list) in [("normal", &package.dependencies)].into_iter().chain(groups) {
            for Dependency { name, version, source } in list {
                let to = match (by_name.get(name), source) {
                    (Some(&Some(only)), _) => only,
                    (Some(None), Some(source)) => all.find(&id(name, version, source))?,
                    _ => return Err(all.missing(name)),
                };
                // A package may ask for its own extras.
                if from != to {
                    all.link([from, to], kind);
                }
            }
        }
    }
    all.finish()
}
